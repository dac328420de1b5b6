"""The numbers of the core rules as house rules, and what the helpless and the fallen do not do."""

from fractions import Fraction

import pytest
from common import format_events, get_creature_view
from rules.startroid.firing_range import (
    BLADE,
    assert_refused,
    build_encounter,
    build_red_sheet,
    define_power,
    measure_damage,
    start_fight,
)

import fracas

rule = pytest.mark.rule
cases = pytest.mark.parametrize


@rule("st.process")
def test_the_action_that_an_attack_takes():
    fight = start_fight(define_power(action="standard"), options={"attack_action": "minor"})
    fight.act("a attack b")
    assert get_creature_view(fight, "a")["actions"] == ["standard", "move"]
    fight.act("a attack b power=p")
    assert get_creature_view(fight, "a")["actions"] == ["move"]


@rule("st.melee")
def test_everybodys_reach():
    sheet, options = {"weapons": [BLADE]}, {"melee_reach": 3}
    assert measure_damage(start_fight(sheet, options=options)) == 10
    assert_refused(start_fight(sheet, {"at": "E1"}, options=options), "a attack b", "st.melee")


@rule("st.resistance", "st.minimum")
@cases(
    "options, target, damage, cited",
    [
        ({"levels_per_resistance": 3}, {"level": 8}, 8, "st.resistance"),
        ({"levels_per_resistance": 1}, {"level": 8}, 2, "st.resistance"),
        ({"minimum_damage": 3}, {"str": 20}, 3, "st.minimum"),
        ({"minimum_damage": 0}, {"str": 20}, 0, "st.minimum"),
    ],
)
def test_a_changed_number_counts_and_is_marked(options, target, damage, cited):
    fight = start_fight({}, target, options=options)
    events = fight.act("a attack b")
    assert get_creature_view(fight)["hp"] == 100 - damage
    assert any(cited in event.house_rules for event in events)


@rule("st.verdict")
@cases("most, verdict", [(2, " effective"), (3, "ineffective")])
def test_the_damage_that_is_ineffective(most, verdict):
    fight = start_fight({}, {"str": 7}, options={"ineffective_damage": most})
    assert f"{verdict} against B" in format_events(fight.act("a attack b"))


@rule("st.maneuvers")
@cases("conditions, damage", [([], 20), (["helpless"], 10)])
def test_a_helpless_ally_flanks_nobody(conditions, damage):
    ally = build_red_sheet("c", "C1", conditions=conditions)
    assert measure_damage(start_fight({"weapons": [BLADE]}, {"at": "B1"}, ally)) == damage


@rule("st.ongoing")
def test_the_fallen_roll_no_saves():
    burning = {"hp": 1, "life": 1, "now": {"ongoing": [{"type": "void", "damage": 5}]}}
    fight = start_fight(burning, {}, build_red_sheet("c", "A3"))
    events = fight.act("a begin")
    assert "down" in get_creature_view(fight, "a")["conditions"]
    assert not [event for event in events if event.label == "save"]


@rule("st.ongoing")
def test_in_ones_own_turn_a_save_comes_before_the_expected_damage():
    gun = {"kind": "area", "area": {"burst": 1}, "ongoing": {"damage": 11}}
    targets = fracas.odds(build_encounter({}, {"at": "B1"}, gun=gun), "a attack B1").targets
    assert targets["b"].means["mean_ongoing"] == 20
    assert targets["a"].means["mean_ongoing"] == 20 * Fraction(9, 20)


def test_a_sheet_takes_any_skill():
    sheet = fracas.load(build_encounter({"skills": {"Zero G": 3}})).sheets[0]
    assert sheet.skills == {"zero-g": 3}
