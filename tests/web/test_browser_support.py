"""The check of the page against the oldest supported browsers, which `make test` runs."""

import json
import re
import runpy
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TOOLS = runpy.run_path(str(ROOT / "scripts/browser-tools"))


@pytest.mark.parametrize(
    ("checker", "file_name", "source", "expected_features"),
    [
        (
            "ESLINT",
            "js/new.js",
            "/(?<=a)b/.test(''); requestIdleCallback(alert); class A { static {} }",
            ["Lookbehind", "requestIdleCallback", "Static blocks"],
        ),
        (
            "STYLELINT",
            "css/new.css",
            "a { & b { color: color-mix(in srgb, red, blue); } }",
            ["css-nesting", "color-mix"],
        ),
    ],
    ids=["JavaScript", "CSS"],
)
def test_a_feature_that_an_old_browser_lacks_fails_the_check(
    checker, file_name, source, expected_features
):
    node, _ = TOOLS["find_node_commands"]()
    path = f"{TOOLS['STATIC']}/{file_name}"
    command = [*node, TOOLS[checker], "--stdin", "--stdin-filename", path]
    result = subprocess.run(
        command, cwd=ROOT, input=source, capture_output=True, text=True, check=False
    )
    output = result.stdout + result.stderr
    assert result.returncode != 0
    assert [feature for feature in expected_features if feature not in output] == [], output


def test_the_manual_states_the_versions_that_are_checked():
    manual = (ROOT / "docs/reference/table.md").read_text(encoding="utf-8")
    for query in json.loads((ROOT / "package.json").read_bytes())["browserslist"]:
        browser, version = query.replace("ios_saf", "iOS").split(" >= ")
        assert re.search(rf"(?im)^\|[^|]*{browser}[^|]*\| {re.escape(version)} \|$", manual), query
