"""An ability's asked reaction is a reaction for crusade's own rules."""

import pytest
from common import get_conditions, get_creature
from rules.crusade.helpers import GUN, SWORD, build_enemy, get_hp_lost, start_duel, take_action

rule = pytest.mark.rule

DUCK = {"id": "duck", "triggers": [{"on": "being-hit", "ask": True, "effects": [{"cancel": True}]}]}


def start_fight(**sheet):
    """`a` can duck, `b` is beside it, and `c` has a sword."""
    swordsman = build_enemy("c", "C4", weapons=[SWORD], initiative=15)
    return start_duel({"talents": ["duck"]} | sheet, {}, swordsman, define={"talents": [DUCK]})


@rule("cr.grapple-state")
@pytest.mark.parametrize("setup", ["a grapple b", "gm condition a stunned"])
def test_a_grappler_and_the_stunned_are_not_asked(setup):
    fight = start_fight()
    fight.act(setup, dice=[1] if "grapple" in setup else [], react="never")
    take_action(fight, "a end")
    take_action(fight, "c attack a", 1, 9, react="ask")
    assert (fight.question, get_hp_lost(fight, "a")) == (None, 9)


@rule("cr.modes")
@pytest.mark.parametrize(("answer", "dice", "expected_aim"), [("yes", [], 0), ("no", [1], 10)])
def test_it_spoils_an_aim(answer, dice, expected_aim):
    fight = start_fight()
    take_action(fight, "a aim"), take_action(fight, "a end")
    take_action(fight, "c attack a", 1, react="ask"), take_action(fight, "none", react="ask")
    take_action(fight, answer, *dice)
    assert get_creature(fight, "a").aim == expected_aim


@rule("cr.overwatch")
def test_it_ends_an_overwatch():
    shooter = {"at": "H3", "weapons": [GUN]}
    fight = start_duel({"talents": ["duck"], "weapons": [GUN]}, shooter, define={"talents": [DUCK]})
    take_action(fight, "a overwatch b trigger=call"), take_action(fight, "a end")
    (
        take_action(fight, "b attack a", 1, react="ask"),
        take_action(fight, "none", react="ask"),
        take_action(fight, "yes"),
    )
    assert (get_conditions(fight, "a"), get_hp_lost(fight, "a")) == ([], 0)


@rule("cr.grapple-state")
def test_a_grappler_may_still_reroll_its_own_test():
    fight = start_fight(talents=["infamy(1)"])
    take_action(fight, "a grapple b", 1)
    fight.act("a test strength", dice=[99], react="ask")
    assert fight.question.who == "a"
