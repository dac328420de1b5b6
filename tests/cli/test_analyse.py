import csv
import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from analysis import arena
from pytest import approx


@pytest.fixture
def file(fracas):
    def write_file(data=None, name="duel.json"):
        Path(name).write_text(json.dumps(data or arena.build_duel()))
        return name

    return write_file


@pytest.mark.order_search
def test_order_search_can_be_turned_off(fracas, file):
    path = file(arena.build_ritual_duel())
    for command in (["simulate"], ["compare", path], ["sweep", "--vary", "ogre.hp=60"]):
        arguments = *command, path, "-n", 2, "--workers", 1
        assert arena.RITUAL_SENTENCE in fracas(*arguments).out
        assert "Trial fights" not in fracas(*arguments, "--no-order-search").out
    assert "party won" in fracas("simulate", path, "--replay", 1).out
    assert "wild won" in fracas("simulate", path, "--replay", 1, "--no-order-search").out
    shown = fracas("simulate", path, "-n", 2, "--csv")
    assert (len(shown.out.splitlines()), shown.err.strip()) == (3, arena.RITUAL_SENTENCE)


def test_simulate(fracas, file):
    data = fracas("simulate", file(), "-n", 300, "--seed", 2, "--json").json
    assert {"wins", "draw", "mean_rounds", "intervals", "attacks"} < data.keys()
    assert (data["exact"], data["fights"]) == (False, 300)
    assert data == fracas("simulate", file(), "-n", 300, "--seed", 2, "--workers", 2, "--json").json
    shown = fracas("simulate", file(), "-n", 300, "--seed", 2)
    assert f"{data['wins']['red']:.1%}" in shown.out and "█" in shown.out
    assert shown.err == ""
    output = fracas("simulate", file(), "--seed", 2, "--replay", data["first_win"]["blue"]).out
    assert "d20 [" in output and output.endswith("blue won\n")


def test_a_row_for_each_fight(fracas, file):
    name = file(arena.build_duel(red={"side": "žluť"}))
    out = fracas("simulate", name, "-n", 40, "--csv").out
    assert out == fracas("simulate", name, "-n", 40, "--csv", "--workers", 2).out
    assert out.count("\ufeff") == 1
    rows = list(csv.DictReader(io.StringIO(out.removeprefix("\ufeff"))))
    assert [row["fight"] for row in rows] == [str(number) for number in range(1, 41)]
    assert {row["winner"] for row in rows} == {"žluť", "blue"}
    assert "incompatible" in fracas("simulate", name, "--csv", "--json").err


def test_precision_as_a_percentage(fracas, file):
    low, high = fracas("simulate", file(), "--precision", "5%", "--json").json["intervals"]["red"]
    assert 0.08 < high - low <= 0.1


def test_tactics_for_a_side(fracas, file):
    arms = [{"id": "twig", "damage": 1}, {"id": "axe", "damage": 9}]
    path = file(arena.build_duel(hp=9, attack=9, weapons=arms))
    for options, winner in (([], "red"), (["--tactics", "blue=smart"], "blue")):
        assert fracas("simulate", path, "-n", 3, "--json", *options).json["wins"][winner] == 1


def test_a_saved_fight(fracas, fight):
    fracas("act", fight, "gm remove sniper")
    fracas("act", fight, "gm damage guard 99")
    assert fracas("simulate", fight, "-n", 3, "--json").json["wins"]["party"] == 1


def test_odds_of_the_fight(fracas, file):
    data = fracas("odds", file(), "--fight", "--json").json
    assert (data["exact"], data["wins"]["red"]) == (True, approx(2 / 3))
    assert "0.666666666667" in fracas("odds", file(), "--fight").out


def test_sweep_as_a_table_json_and_csv(fracas, file):
    command = ("sweep", file(), "red", "attack", "blue", "--vary", "red.str=-2..0")
    assert "45.0%" in fracas(*command).out
    cells = fracas(*command, "--json").json["cells"]
    assert (cells[0]["values"], cells[0]["targets"]["blue"]["hit"]) == ({"red.str": -2}, 0.4)
    rows = list(csv.DictReader(io.StringIO(fracas(*command, "--csv").out)))
    assert [(row["red.str"], row["hit"]) for row in rows][::2] == [("-2", "0.4"), ("0", "0.5")]


def test_csv_has_a_byte_order_mark_only_where_a_spreadsheet_needs_one(fracas, file):
    for name, start in (("Emile", "red.name,"), ("Émile", "\ufeffred.name,")):
        out = fracas("sweep", file(), "--vary", f"red.name={name}", "-n", 1, "--csv").out
        assert out.startswith(start)


def test_text_stays_text_in_csv(fracas, file):
    out = fracas("sweep", file(), "--vary", "red.name==1+1,@x", "-n", 2, "--csv").out
    assert [line.split(",")[0] for line in out.splitlines()[1:]] == ["'=1+1", "'@x"]


def test_until(fracas, file):
    out = fracas("sweep", file(), "--fight", "--vary", "red.attack=-5..9", "--until", "red=75%").out
    assert "red.attack=1 comes nearest to 75.0%" in out


def test_advise(fracas, duel):
    assert "mira attack guard" in fracas("advise", duel, "Mira").out
    assert fracas("advise", duel, "mira", "--json").json["choices"][0]["action"].startswith("mira ")
    assert "no legal attack" in fracas("advise", duel, "sniper").out


def test_compare_with_a_report(fracas, file):
    a, b = (
        file(arena.build_duel(attack=9)),
        file(arena.build_duel({"attack": -30}, attack=9), "b.json"),
    )
    assert "B favours blue" in fracas("compare", a, b, "-n", 20).out
    data = fracas("compare", a, b, "-n", 20, "--json", "--report", "r.html").json
    assert data["difference"]["wins"] == {"red": -1, "blue": 1}
    assert "data:image/svg+xml" in Path("r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("simulate -n 0", "number of fights"),
        ("simulate --precision fine", "0.05 or 5%"),
        ("simulate --tactics red=", "no tactics"),
        ("simulate --replay 0", "numbered from 1"),
        ("simulate --report duel.json", "must end in .html"),
        ("simulate --report nowhere/r.html", "directory nowhere not found"),
        ("sweep --vary red.str", "invalid --vary"),
        ("sweep --vary red.sttr=0..5", "did you mean 'str'"),
        ("sweep --vary red.str=1 --vary red.str=2", "the same path"),
        ("sweep --vary red.str=1 --until red", "invalid --until"),
        ("sweep --vary red.str=0..500000000000", "within ±1,000,000"),
        ("sweep --vary red.hp=0...9 --until rde=0.5", "no side 'rde'"),
        ("sweep --vary red.str=1 --csv --json", "incompatible"),
        ("advise nobody", "no creature"),
        ("advise red --by luck", "damage or down"),
        ("compare missing.yaml", "missing.yaml"),
    ],
)
def test_bad_input(fracas, file, command, message):
    name, *rest = command.split()
    result = fracas(name, file(), *rest)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_ctrl_c_prints_what_is_done(file):
    import pty

    terminal, far_end = pty.openpty()
    command = [sys.executable, "-c", "from fracas.cli import main; main()", "simulate", file()]
    command += ["-n", "100000000", "--workers", "2", "--json"]
    settings = {"stdout": subprocess.PIPE, "stderr": far_end, "start_new_session": True}
    with subprocess.Popen(command, env=os.environ | {"TERM": "xterm"}, **settings) as run:
        os.close(far_end)
        try:
            shown = b""
            while b"/100000000" not in shown:  # the progress bar
                shown += os.read(terminal, 4096)
            os.killpg(run.pid, signal.SIGINT)  # As a terminal does, to the workers too.
            data = json.loads(run.communicate(timeout=60)[0])
            shown += os.read(terminal, 65536)
        finally:
            run.kill()
            os.close(terminal)
    assert run.returncode == 1 and b"Traceback" not in shown
    assert data["stopped"] and 0 < data["fights"] < 10**8
