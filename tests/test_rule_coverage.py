"""Every declared rule has a test, and is the rule that `docs/rules/` states."""

import json
import os
import re
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest

from fracas.board import BOARD_RULES
from fracas.engine.ruleset import ENTRY_POINT_GROUP, SHARED_RULES, load_ruleset

ROOT = Path(__file__).parent.parent
SHIPPED = sorted(distribution("fracas").entry_points.select(group=ENTRY_POINT_GROUP).names)


def collect_marks(tests, folder):
    """Collects afresh, since this run may have been given one file, `-k` or an xdist share."""
    file = folder / "marks.json"
    command = ["-m", "pytest", "--collect-only", "-qq", "-p", "no:cacheprovider", str(tests)]
    done = subprocess.run(
        [sys.executable, *command, f"--rule-marks={file}"],
        cwd=tests.parent,
        env={name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr
    return json.loads(file.read_text(encoding="utf-8"))


def test_each_rule_has_a_marked_test_and_each_mark_a_rule(tmp_path):
    marks = collect_marks(ROOT / "tests", tmp_path)
    rules = [*SHARED_RULES, *(rule for name in SHIPPED for rule in load_ruleset(name).rules)]
    declared = {rule.id for rule in rules}
    untested = sorted(declared - marks.keys())
    unknown = {rule: tests[0] for rule, tests in marks.items() if rule not in declared}
    assert not untested, f"no test is marked with {', '.join(untested)}"
    assert not unknown, f"these marks name no rule: {unknown}"


def test_only_tests_that_run_count_as_cover(tmp_path):
    tests = tmp_path / "tests"
    tests.mkdir()
    (tests / "conftest.py").write_bytes((ROOT / "tests/conftest.py").read_bytes())
    (tests / "test_some.py").write_text(
        "import pytest\n"
        "pytestmark = pytest.mark.rule('module')\n"
        "@pytest.mark.parametrize('n', [pytest.param(1, marks=pytest.mark.rule('a', 'b'))])\n"
        "def test_runs(n): pass\n"
        "@pytest.mark.skip\n"
        "@pytest.mark.rule('skipped')\n"
        "def test_skipped(): pass\n"
    )
    assert collect_marks(tests, tmp_path).keys() == {"module", "a", "b"}


@pytest.mark.parametrize("name", ["board", *SHIPPED])
def test_declared_rules_are_those_of_the_rule_text(name):
    text = (ROOT / "docs" / "rules" / f"{name}.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| *`?([\w-]+\.[\w.-]+)`? *\| *([CD]) *\|", text, re.MULTILINE)
    rules = BOARD_RULES if name == "board" else load_ruleset(name).rules
    assert sorted((rule, "C" if core else "D") for rule, core, _ in rules) == sorted(rows)
