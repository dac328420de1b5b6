"""The numbers of the core rules as house rules, and what the fallen do not do."""

from fractions import Fraction

import pytest
from common import capture_refusal_rule, get_creature_view
from rules.dodge_parry.duels import SPEAR, build_duel, get_min_face, measure_damage, start_duel

import fracas

rule = pytest.mark.rule
cases = pytest.mark.parametrize

BOLT = {"id": "bolt", "save": "will", "dc": 10, "damage": 6, "on_save": "none"}


@rule("dp.weapon", "dp.maneuver", "dp.save")
@cases(
    "option, action, hit",
    [
        ("attack_die", "a attack b", Fraction(1, 6)),
        ("maneuver_die", "a maneuver b kind=trip", Fraction(1, 6)),
        ("save_die", "a special b", Fraction(5, 6)),
        ("attack_die", "a maneuver b kind=trip", Fraction(11, 20)),
    ],
)
def test_each_roll_has_its_own_dice(option, action, hit):
    data = build_duel({"specials": [BOLT]}, options={option: "2d6"})
    assert fracas.odds(data, action).targets["b"].hit == hit


@rule("dp.damage")
@cases("attack, hit", [(50, Fraction(35, 36)), (-50, Fraction(1, 36))])
def test_other_dice_have_their_own_natural_rolls(attack, hit):
    data = build_duel({"attack": attack}, options={"attack_die": "2d6", "natural_rolls": True})
    assert fracas.odds(data, "a attack b").targets["b"].hit == hit


@rule("dp.two-handed")
@cases("multiplier, damage", [(1, 7), (1.5, 8), (2, 10), (3, 13)])
def test_what_two_hands_multiply_by(multiplier, damage):
    played = start_duel({"str": 3}, options={"two_handed_multiplier": multiplier})
    events = played.act("a attack b hands=2", dice=[20, 4])
    assert get_creature_view(played)["hp"] == 30 - damage
    assert any("dp.two-handed" in event.house_rules for event in events) == (multiplier != 2)


@rule("dp.thrown")
@cases("at, damage", [("E1", 7), ("F1", 4)])
def test_how_far_a_throw_may_use_strength(at, damage):
    options = {"thrown_strength_increments": 2}
    data = build_duel({"str": 3, "weapons": [SPEAR]}, {"at": at}, options=options)
    assert measure_damage(data, "a attack b throw=yes", 20, 4) == damage


@rule("dp.conditions", "dp.weapon-defense")
@cases("hp, face", [(1, 15), (0, 10)])
def test_the_fallen_do_not_parry(hp, face):
    target = {"str": 3, "shield": "heavy", "now": {"hp": hp}}
    assert get_min_face(build_duel({}, target, {"id": "c", "at": "H8"})) == face


@rule("dp.save")
@cases("hp, rolls", [(1, 1), (0, 0)])
def test_the_fallen_roll_no_save(hp, rolls):
    played = start_duel({"specials": [BOLT]}, {"now": {"hp": hp}}, {"id": "c", "at": "H8"})
    assert [event.label for event in played.act("a special b")].count("save") == rolls


@rule("dp.maneuver-kinds")
def test_a_grapple_ends_when_the_grappler_falls():
    played = start_duel({}, {}, {"id": "c", "side": "red", "at": "H8"})
    played.act("a maneuver b kind=grapple", dice=[20])
    played.act("a end")
    played.act("gm damage c 30")
    played.act("gm damage a 29")
    assert capture_refusal_rule(played, "b move B3") == "dp.conditions"
    played.act("b attack a", dice=[20, 1])
    assert get_creature_view(played)["conditions"] == []


def test_a_sheet_takes_every_ability_and_any_skill():
    supplied = {"con": 1, "int": 2, "wis": 3, "cha": -1, "skills": {"Sleight of Hand": 4}}
    data = fracas.load(build_duel(supplied)).sheets[0].to_data()
    assert {key: data[key] for key in supplied} == supplied | {"skills": {"sleight-of-hand": 4}}
