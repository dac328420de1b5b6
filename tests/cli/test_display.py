"""What reaches the screen: maps, events, histograms, and errors of every kind."""

import json
import os
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from fracas.analysis.formatting import format_percent
from fracas.api.fight import Fight
from fracas.cli.output import render_histogram
from fracas.cli.render.tokens import assign_tokens
from fracas.engine.ruleset import list_ruleset_names


def run_process(*args, stdout=subprocess.PIPE, **env):
    command = [sys.executable, "-m", "fracas", *map(str, args)]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | env)


def test_the_map_shows_everything_without_colour(fracas, fight):
    for ruling in ("door D3", "damage guard 12", "add ogre E1 like=guard space=2"):
        assert fracas("act", fight, f"gm {ruling}").status == 0
    out = fracas("show", fight).out
    assert out.splitlines()[2:7] == [
        "   A  B  C  D  E  F",
        "1  Mi gu .  .  Og_Og",
        "2  .  .  .  ## Og_Og",
        "3  .  .  .  /  .  .",
        "4  .  %  .  ## .  Sn",
    ]
    assert all(part in out for part in ("/ open door", "% low cover", "hidden", "> Mi  mira"))


def test_thin_walls_and_doors_are_drawn_between_squares(fracas):
    def list_points(*ends):
        return [{"x": x, "y": y} for x, y in ends]

    size = {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 3, "y": 2}, "pixels_per_grid": 50}
    door = {
        "bounds": list_points((1.1, 1), (1.1, 2)),
        "position": {"x": 1.1, "y": 1.5},
        "closed": True,
    }
    walls = [list_points((1.1, 0), (1.1, 1), (3, 1))]
    vtt = {"format": 0.3, "resolution": size, "line_of_sight": walls, "portals": [door]}
    Path("m.dd2vtt").write_text(json.dumps(vtt))
    Path("a.yaml").write_text(
        "ruleset: dodge-parry\nmap: {file: m.dd2vtt}\ncombatants: [{id: al,side: x,at: A1,hp: 9}]"
    )
    out = fracas("show", "a.yaml").out
    assert out.splitlines()[4:7] == ["1  Al│.  .", "     ├──────", "2  . +.  ."]
    assert "door-1 by A2" in out


def test_a_preview_marks_the_area_and_changes_nothing(fracas, fight):
    before = fight.read_bytes()
    result = fracas("show", fight, "--preview", "mira special B2", "--json").json["preview"]
    assert sorted(result["squares"]) == [f"{x}{y}" for x in "ABC" for y in "123"]
    assert result["creatures"] == ["mira", "guard"]
    out = fracas("show", fight, "--preview", "mira special B2").out
    assert out.splitlines()[3:5] == ["1  Mi!Gu!.! .  .  .", "2  .! .! .! ## .  ."]
    result = fracas("show", fight, "--preview", "mira move A2 A3", "--json").json["preview"]
    assert result["path"][-2:] == ["A2", "A3"]
    assert fight.read_bytes() == before


def test_a_large_map_is_cropped_to_its_creatures_or_drawn_in_strips(fracas):
    rows = "\n".join(["." * 100] * 100)
    creatures = [{"id": "al", "side": "x", "at": "BA70", "hp": 9}]
    data = {"ruleset": "dodge-parry", "map": {"rows": rows}, "combatants": creatures}
    Path("a.json").write_text(json.dumps(data))
    part, whole = fracas("show", "a.json").out, fracas("show", "a.json", "--whole").out
    assert re.search(r"^ 70 .* Al ", part, re.M)
    assert len(part.splitlines()) < 60
    assert len(re.findall(r"(?<= )\.(?= |$)", whole, re.M)) == 100 * 100 - 1
    assert max(map(len, (part + whole).splitlines())) <= 80


def test_tokens_are_two_cells_wide_and_unique():
    names = ["guard", "gunner", "ガード", "ключ", "émile", *(f"guard-{n}" for n in range(1, 60))]
    tokens = assign_tokens({name: {"side": "x", "up": True} for name in names})
    assert [tokens[name].plain for name in ("guard", "émile", "guard-1")] == ["Gu", "Em", "G1"]
    assert len({token.plain.lower() for token in tokens.values()}) == len(names)
    assert {token.cell_len for token in tokens.values()} == {2}


def test_events_cite_their_rules_and_mark_defaults(fracas, fight):
    out = fracas("act", fight, "mira attack guard", "--dice", "13,5").out
    assert out.startswith("Mira hits Guard for 5.\nMira attacks Guard")
    assert re.search(r"^  attack     d20 \[13\] = 13 \(typed\) +dp\.weapon$", out, re.M)
    assert re.search(r"^  hp         Guard takes 5: 12 → 7 +dp\.damage, default$", out, re.M)


@pytest.mark.parametrize("ruleset", list_ruleset_names())
def test_a_fight_fits_80_columns(fracas, monkeypatch, ruleset):
    monkeypatch.setenv("COLUMNS", "80")
    status, out, _ = fracas("play", ruleset, "--auto", "--seed", 1, "--rounds", 1)
    assert status == 0
    assert max(map(len, out.splitlines())) <= 80


def test_users_text_is_neither_markup_nor_escapes(fracas, fight):
    name = "A[red]a[/b] :smile:"
    assert fracas("act", fight, f"gm set guard name='{name}'").status == 0
    assert name in fracas("act", fight, "mira attack guard").out
    assert name in fracas("show", fight).out
    for args in (["show", "\x1b[31mx"], ["log", fight, "\x1b]0;x\x07"], ["act", fight, "--\x9b2J"]):
        status, out, err = fracas(*args)
        assert status == 2
        assert not re.search("[\x1b\x07\x9b]", out + err)


def test_colour_is_used_on_a_terminal_alone(fracas, fight, monkeypatch):
    assert "\x1b" not in fracas("show", fight).out
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[7;36mMi" in fracas("show", fight).out


def test_a_histogram_groups_values_and_keeps_a_miss_apart():
    chances = {0: Fraction(1, 2)} | dict.fromkeys(range(1, 11), Fraction(1, 20))
    rows = [line.split()[:3] for line in render_histogram(chances, rows=3).plain.splitlines()[1:]]
    assert rows == [["0", "50.0%", "100%"], ["1-5", "25.0%", "50.0%"], ["6-10", "25.0%", "25.0%"]]
    assert [*map(format_percent, (0, 1e-9, 1 - 1e-9, 1))] == ["0%", "<0.1%", ">99.9%", "100%"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [(ZeroDivisionError, "FRACAS_DEBUG=1"), (KeyboardInterrupt, "interrupted")],
)
def test_anything_else_exits_with_1_and_no_traceback(fracas, fight, monkeypatch, fault, message):
    def raise_fault(*args):
        raise fault

    before = fight.read_bytes()
    monkeypatch.setattr(Fight, "state", raise_fault)
    status, out, err = fracas("act", fight, "mira end")
    assert (status, out, len(err.splitlines()), fight.read_bytes()) == (1, "", 1, before)
    assert message in err
    if fault is ZeroDivisionError:
        monkeypatch.setenv("FRACAS_DEBUG", "1")
        assert "Traceback" in fracas("act", fight, "mira end").err


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe_is_quiet(flags):
    reading, writing = os.pipe()
    os.close(reading)
    done = run_process("roll", "3d6", "--odds", *flags, stdout=writing, PYTHONUNBUFFERED="")
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_terminal_without_unicode_gets_plain_spelling(fracas, fight):
    fracas("act", fight, "gm set guard name=Émile")
    done = run_process(
        "act", fight, "mira attack guard", "--dice", "13,5", PYTHONIOENCODING="ascii"
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert rb"\xc9mile takes 5: 12 -> 7" in done.stdout


def test_act_imports_nothing_that_it_does_not_need(fight):
    done = run_process("act", fight, "mira end", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert (done.returncode, "sqlite3" in imported) == (0, True)
    assert not imported & {"prompt_toolkit", "fastapi", "matplotlib", "openpyxl", "yaml"}


def test_the_summary_is_in_the_json_the_log_and_the_markdown(fracas, fight, tmp_path):
    said = "Mira hits Guard for 5."
    acted = json.loads(fracas("act", fight, "mira attack guard", "--dice", "13,5", "--json").out)
    assert acted["summary"]["text"] == said
    assert (
        json.loads(fracas("log", fight, "--json").out)["entries"][-1]["summary"] == acted["summary"]
    )
    assert said in fracas("log", fight).out.splitlines()
    fracas("export", fight, "--output", tmp_path / "told.md")
    assert said in (tmp_path / "told.md").read_text(encoding="utf-8").splitlines()
