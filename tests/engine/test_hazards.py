"""Hazards, in every ruleset."""

from fractions import Fraction

import pytest

import fracas
from fracas.files.encounters.export import export_encounter
from fracas.files.encounters.loading import read_encounter

pytestmark = pytest.mark.rule("board.hazard")
GAMES = ("crusade", "dodge-parry", "saga", "startroid")
BURN = {"damage": 2, "direct": True}


def build_pit_encounter(game, effects=(BURN,), sheet=(), **top):
    combatants = [
        {"id": "a", "side": "us", "at": "A1", "initiative": 2, "hp": 20} | dict(sheet),
        {"id": "b", "side": "them", "at": "H8", "initiative": 1, "hp": 20},
    ]
    hazard = {"id": "fire", "squares": ["B1", "C1"], "effects": list(effects)}
    return {"ruleset": game, "hazards": [hazard], "combatants": combatants} | top


def get_hp(fight):
    return fight.scene.creatures["a"].hp


@pytest.mark.parametrize("game", GAMES)
def test_it_strikes_on_the_way_in_and_as_a_turn_starts(game):
    fight = fracas.start(build_pit_encounter(game), seed=1)
    assert fight.state("them")["zones"] == [
        {"label": "fire", "owner": None, "squares": ["B1", "C1"]}
    ]
    assert "The fire strikes A" in [event.text for event in fight.act("a move B1 C1")]
    assert get_hp(fight) == 18
    fight.act("a end")
    fight.act("b end")
    assert get_hp(fight) == 16
    exported = fracas.start(read_encounter(export_encounter(fight.scene)))
    assert get_hp(exported) == 16
    exported.act("a end")
    exported.act("b end")
    assert get_hp(exported) == 14
    fight.act("a move D1")
    assert get_hp(fight) == 16


@pytest.mark.parametrize("game", GAMES)
def test_it_may_strike_at_each_square(game):
    fight = fracas.start(build_pit_encounter(game, options={"hazard_each_square": True}), seed=1)
    fight.act("a move B1 C1")
    assert get_hp(fight) == 16


@pytest.mark.parametrize(
    ("game", "sheet", "test", "fails"),
    [
        ("dodge-parry", {"saves": {"reflex": 3}}, {"name": "reflex", "dc": 14}, Fraction(10, 20)),
        ("saga", {"skills": {"acrobatics": 4}}, {"name": "acrobatics", "dc": 10}, Fraction(5, 20)),
        ("crusade", {"ag": 40}, {"name": "agility", "bonus": -10}, Fraction(70, 100)),
        ("startroid", {}, {"dice": "d6", "dc": 5}, Fraction(4, 6)),
    ],
)
def test_exact_odds_of_its_test(game, sheet, test, fails):
    data = build_pit_encounter(game, [{"test": test, "failure": BURN}], sheet)
    odds = fracas.odds(data, "a move B1").to_data()
    assert odds["exact"]
    assert odds["targets"]["a"]["mean_damage"] == pytest.approx(2 * fails)


def test_its_faults_are_reported():
    with pytest.raises(fracas.FileError, match="C1 is off the map"):
        fracas.load(build_pit_encounter("saga", map={"size": [2, 9]}, combatants=[]))
    with pytest.raises(fracas.FileError, match="unknown condition 'pron'"):
        fracas.load(build_pit_encounter("saga", ["pron"]))
    with pytest.raises(fracas.FileError, match="both save and dc"):
        fracas.load(
            build_pit_encounter(
                "dodge-parry", hazards=[{"id": "x", "squares": ["B1"], "damage": 3}]
            )
        )
