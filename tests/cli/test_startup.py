"""What the `fracas` command imports at startup."""

import subprocess
import sys


def test_help_does_not_import_the_engine():
    command = [sys.executable, "-X", "importtime", "-m", "fracas", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "simulate" in result.stdout
    assert "fracas.cli" in result.stderr
    assert "fracas.engine" not in result.stderr
    assert "pydantic" not in result.stderr
