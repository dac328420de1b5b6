"""Runs `fracas` in this process, in an empty folder."""

import io
import json
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest

from fracas.cli import main

# Mira hits Guard's Dodge of 10 on a d20 of 10 or more, for 1d8.
DUEL = """\
ruleset: dodge-parry
name: Duel
map:
  rows: |
    ......
    ...#..
    ...+..
    .%.#..
combatants:
  - {id: mira, side: party, at: A1, hp: 30, initiative: 20,
     weapons: [{id: sword, kind: melee, damage: 1d8}, {id: axe, kind: melee, damage: 1d6}],
     specials: [{id: bomb, save: reflex, dc: 14, damage: 2d6, range: 6, area: {burst: 1}}]}
  - {id: guard, side: watch, at: B1, hp: 12, initiative: 10,
     weapons: [{id: club, kind: melee, damage: 1d4}]}
  - {id: sniper, side: watch, at: F4, hp: 77, initiative: 5, hidden: true}
"""


class CommandResult(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def fracas(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    for name in ("COLUMNS", "FORCE_COLOR", "TTY_COMPATIBLE", "FRACAS_DEBUG"):
        monkeypatch.delenv(name, raising=False)

    def run_command(*args, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        with pytest.raises(SystemExit) as stopped:
            main([str(arg) for arg in args])
        return CommandResult(stopped.value.code, *capsys.readouterr())

    return run_command


@pytest.fixture
def duel(fracas):
    path = Path("duel.yaml")
    path.write_text(DUEL)
    return path


@pytest.fixture
def fight(fracas, duel):
    assert fracas("start", duel, "duel.fight", "--seed", 1).status == 0
    return Path("duel.fight")
