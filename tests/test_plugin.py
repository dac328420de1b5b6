"""A ruleset in its own package is installed with pip, and then works in every command."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "examples" / "scuffle"
FRACAS = (sys.executable, "-m", "fracas")
#: Whoever attacks first wins with 7/8 a swing, and has two swings a turn.
DUEL = """
ruleset: scuffle
combatants:
  - {id: ann, side: house, at: A1, hp: 1, luck: 0, initiative: 9}
  - {id: bo, side: guests, at: B1, hp: 1, luck: 0, initiative: 1}
"""
FIRST_WINS = (63 / 64) / (1 - 1 / 64**2)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    directory = tmp_path_factory.mktemp("plugin")
    shutil.copytree(EXAMPLE, directory / "source")
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check")
    pip = (sys.executable, "-m", "pip", "install", *offline, "--no-cache-dir")
    run_subprocess((*pip, "--target", directory / "site", directory / "source"))
    return directory / "site"


@pytest.fixture
def fracas(site, tmp_path, monkeypatch):
    """Runs a command in a folder that holds `duel.yaml`, and returns its JSON."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    Path("duel.yaml").write_text(DUEL)
    return lambda *words: json.loads(run_subprocess((*FRACAS, *words, "--json")))


def run_subprocess(command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_fracas_itself_does_not_know_the_game():
    sources = (path for path in (ROOT / "src").rglob("*.py"))
    assert [path for path in sources if "scuffle" in path.read_text("utf-8").lower()] == []


def test_its_own_tests_pass_with_the_generic_suite(fracas, site):
    report = run_subprocess((sys.executable, "-m", "pytest", "-v", site.parent / "source"))
    assert "test_generic[scuffle-odds-sampled] PASSED" in report


def test_writing_an_encounter(fracas):
    run_subprocess((*FRACAS, "new", "scuffle", "inn.yaml"))
    run_subprocess((*FRACAS, "check", "inn.yaml"))
    assert "brawl" in run_subprocess((*FRACAS, "schema", "scuffle"))
    assert "success_on" in json.dumps(fracas("rules", "scuffle.success"))
    assert "fiddler" in json.dumps(fracas("stock", "scuffle"))
    assert fracas("sight", "inn.yaml", "landlady", "cook")["sight"] is False


def test_a_fight_is_played_saved_and_exported(fracas):
    Path("duel.yaml").write_text(DUEL.replace("hp: 1, luck: 0", "hp: 9"))
    assert fracas("start", "duel.yaml", "a.fight", "--seed", "1")["turn"] == "ann"
    asked = fracas("act", "a.fight", "ann attack bo", "--dice", "6,6,1", "--react", "ask")
    assert asked["question"]["options"] == ["duck", "stand"]
    assert fracas("act", "a.fight", "duck", "--dice", "3")["combatants"]["bo"]["hp"] == 5
    fracas("undo", "a.fight")
    assert fracas("show", "a.fight")["combatants"]["bo"]["hp"] == 9
    fracas("redo", "a.fight")
    assert "for two sixes" in run_subprocess((*FRACAS, "log", "a.fight"))
    assert "Bo takes 4" in run_subprocess((*FRACAS, "export", "a.fight", "--format", "markdown"))
    assert "bo,,guests,9,5" in run_subprocess((*FRACAS, "export", "a.fight", "--format", "csv"))
    assert "is decided" in run_subprocess((*FRACAS, "play", "scuffle", "--auto", "--seed", "1"))


def test_odds(fracas):
    assert fracas("odds", "duel.yaml", "ann attack bo")["targets"]["bo"]["down"] == 7 / 8
    whole = fracas("odds", "duel.yaml", "--fight")
    assert (whole["exact"], whole["wins"]["house"]) == (True, pytest.approx(FIRST_WINS))
    assert "ann attack bo" in json.dumps(fracas("advise", "duel.yaml", "ann"))
    swept = json.dumps(fracas("sweep", "duel.yaml", "ann attack bo", "--vary", "ann.brawl=1..2"))
    assert re.findall(r'"hit": ([\d.]+)', swept) == ["0.5", "0.75"]


def test_simulation(fracas):
    simulated = fracas("simulate", "duel.yaml", "-n", "2000", "--workers", "2")
    assert simulated["wins"]["house"] == pytest.approx(FIRST_WINS, abs=0.015)
    Path("rigged.yaml").write_text(DUEL.replace("initiative: 1}", "initiative: 1, guard: 9}"))
    compared = fracas("compare", "duel.yaml", "rigged.yaml", "-n", "200", "--workers", "1")
    assert compared["b"]["wins"]["house"] == 0 < compared["a"]["wins"]["house"]


def test_the_browser_table(fracas):
    command = (*FRACAS, "serve", "duel.yaml", "--port", "0", "--no-open")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            [link] = re.findall(r"http://127\.0\.0\.1:\S+", server.stdout.readline())
            direct = build_opener(ProxyHandler({}))
            with direct.open(f"{link}api/state", timeout=60) as response:
                state = json.load(response)
        finally:
            server.terminate()
    assert state["state"]["combatants"]["bo"]["stats"] == {"luck": 0}


def test_the_guide_quotes_the_example_as_it_is():
    guide = (ROOT / "docs" / "contributing" / "rulesets.md").read_text(encoding="utf-8")
    files = [EXAMPLE / "pyproject.toml", *EXAMPLE.rglob("*.py")]
    sources = "".join(path.read_text(encoding="utf-8") for path in files)
    quoted = re.findall(r"^```(?:python|toml)\n(.*?)^```", guide, re.MULTILINE | re.DOTALL)
    assert len(quoted) > 3
    assert [block for block in quoted if block not in sources] == []
