"""Faults are reported at their line when the file loads."""

from pathlib import Path

import pytest
from common import format_events
from rules.startroid.firing_range import build_encounter

import fracas

rule = pytest.mark.rule
cases = pytest.mark.parametrize


SHARED = Path(__file__).resolve().parents[4] / "shared" / "encounters" / "cargo-bay.yaml"
FILE = """\
ruleset: startroid
combatants:
  - id: a
    side: red
    hp: 10
    weapons: [{{id: blade, damage: 1d6}}]
    {}
      - {}
"""


@cases(
    "key, entry, says",
    [
        ("powers", "{id: p, damage: '2[X]+3'}", r"2\[W\]\+3"),
        ("powers", "{id: p, damage: '[W]*2'}", r"2\[W\]\+3"),
        ("powers", "{id: p, damage: '5-[W]'}", r"2\[W\]\+3"),
        ("powers", "{id: p, damage: 2d}", "sides"),
        ("powers", "{id: p, kind: ranged}", "needs a range"),
        ("powers", "{id: p, kind: close}", "needs an area"),
        ("powers", "{id: p, kind: close, area: {line: 1}}", "needs a range"),
        ("powers", "{id: p, kind: melee, area: {burst: 1}}", "has no area"),
        ("powers", "{id: p, kind: melee, range: sight}", "in squares"),
        ("powers", "{id: p, area: {burst: 1, blast: 2}}", "one of"),
        ("powers", "{id: p, area: {burst: 1}, attacks: 2}", "several attacks"),
        ("powers", "{id: p, area: {burst: 5000}}", "at most"),
        ("powers", "{id: p, attacks: 0}", "at least"),
        ("powers", "{id: p, attacks: 2, targets: 3}", "cannot reach"),
        ("powers", "{id: p, damage: none}", "needs effects"),
        ("powers", "{id: p, range: personal, targets: 2}", "only its user"),
        ("powers", "{id: p, range: far}", "personal"),
        ("powers", "{id: p, ability: cha}", "wis"),
        ("powers", "{id: p, action: swift}", "minor"),
        ("powers", "{id: p, weapon: gun}", "needs the weapon"),
        ("powers", "{id: p, weapon: none}", "without"),
        ("powers", "{id: p, crit: 21}", "at most 20"),
        ("powers", "{id: p, type: psionc}", "did you mean 'psionic'"),
        ("powers", "{id: p, ongoing: {damage: 2, type: fire}}", "unknown damage type"),
        ("powers", "{id: p, effects: [{damage: 2, type: fire}]}", "unknown damage type"),
        ("powers", "{id: p, bonuses: [{to: save, value: 1}]}", "under effects"),
        ("bonuses", "{to: damage, value: 1, type: enhancment}", "did you mean 'enhancement'"),
        ("bonuses", "{to: attack, value: 1}", "unknown bonus target"),
        ("vulnerabilities", "{type: anima, value: 5}", "write -5"),
        ("vulnerabilities", "{value: -5}", "needs a type"),
        ("gear", "{id: helpless}", "also a condition"),
    ],
)
def test_a_fault_is_reported_at_its_line(tmp_path, key, entry, says):
    path = tmp_path / "bad.yaml"
    path.write_text(FILE.format(f"{key}:", entry))
    with pytest.raises(fracas.FileError, match=says) as caught:
        fracas.load(path)
    assert [fault.line for fault in caught.value.faults] == [8]


@cases(
    "fields",
    [
        {"action": "swift", "effects": ["helpless"]},
        {"defense": "dodge", "effects": ["helpless"]},
        {"action": "none", "effects": [{"heal": 1}]},
    ],
)
def test_a_maneuver_that_the_game_cannot_use_is_refused(fields):
    with pytest.raises(fracas.FileError, match="maneuvers"):
        fracas.load(build_encounter(define={"maneuvers": [{"id": "m"} | fields]}))


def test_a_resistance_is_given_once():
    with pytest.raises(fracas.FileError, match="twice"):
        fracas.load(build_encounter({"armor": {"pie": 1, "pierce": 2}}))


@cases("sheet", ["example", "shared"])
def test_cargo_bay_plays_to_its_end(sheet):
    if sheet == "shared" and not SHARED.is_file():
        pytest.skip("the shared encounters are not beside this checkout")
    fight = fracas.start(SHARED if sheet == "shared" else fracas.example("startroid"), seed=3)
    assert "The fight is decided" in format_events(list(fight.play_out())[-1])
