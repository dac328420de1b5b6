"""A built wheel holds everything, and works away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PLAY = """
import fracas, sys
from fracas.engine.ruleset import list_ruleset_names
assert fracas.__file__.startswith(sys.argv[1]), fracas.__file__
for name in list_ruleset_names():
    print(fracas.simulate(fracas.example(name), 1, tactics="basic").fights)
"""


def test_the_wheel_ships_every_file_and_plays_each_example(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
        shipped = set(wheel.namelist())
    sources = (path for path in (ROOT / "src").rglob("*") if path.is_file())
    expected = {p.relative_to(ROOT / "src").as_posix() for p in sources if p.suffix != ".pyc"}
    assert expected - shipped == set()

    played = subprocess.run(
        [sys.executable, "-c", PLAY, site],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert played.stdout.split() == ["1"] * 4, played.stderr
