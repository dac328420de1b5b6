"""Encounters and commands as the rule text alone would lead a GM to write them."""

from fractions import Fraction

import pytest
from common import capture_refusal_rule, get_conditions
from rules.saga.helpers import (
    GUN,
    SWORD,
    build_armed_sheet,
    build_duel,
    build_enemy,
    compute_odds,
    get_defense,
    list_bonuses,
    list_reactors,
    measure_attack_bonus,
    start_duel,
    to_d20_chance,
)

from fracas.files.rosters.rows import write_roster

rule = pytest.mark.rule
ADEPT = {"bab": 6, "powers": [{"id": "zap", "damage": "1d6"}]}


@rule("saga.attack")
@pytest.mark.parametrize(
    ("action", "added"),
    [
        ("attack {}", [6]),
        ("multi {0} {0}", [6, 1]),
        ("autofire {} shots=2", [3, 0]),
        ("burstfire {} b", [4, 2]),
        ("maneuver {} kind=trip", [0]),
        ("force {}", [0]),
    ],
)
def test_a_square_stands_for_whoever_is_on_it(action, added):
    match = start_duel(build_armed_sheet(GUN, ADEPT, autofire=2, burstfire=2))
    assert capture_refusal_rule(match, "a " + action.format("C3")) == "saga.attack"
    assert list_bonuses(match.act("a " + action.format("C2"), dice=[1] * len(added))) == added


@rule("saga.attacks")
@pytest.mark.parametrize(("adds_up", "added"), [(True, [12, 7, 2]), (False, [12, 7, 7])])
def test_whether_a_multi_attack_s_penalty_adds_up(adds_up, added):
    match = start_duel({"bab": 12}, {"reflex": 40}, options={"multi_adds_up": adds_up})
    assert list_bonuses(match.act("a multi b b b")) == added


@rule("saga.opportunity", "saga.opportunity-details")
@pytest.mark.parametrize(
    ("options", "made"), [({}, [1, 0, 1, 0]), ({"reactions_return": "turn"}, [1, 1, 0, 1])]
)
def test_one_a_round_on_either_side_of_its_own_turn(options, made):
    """The order is a, b, c, and both a and c provoke b in each of two rounds."""
    match = start_duel(
        None, build_armed_sheet(SWORD), build_enemy("c", "D2", side="red"), options=options
    )
    counts = []
    for name in "abcabc":
        if name != "b":
            counts.append(len(list_reactors(match.act(f"{name} skill"))))
        match.act(f"{name} end")
    assert counts == made


@rule("saga.force")
@pytest.mark.parametrize(("action", "added"), [("force b", 2), ("maneuver b kind=trip", 0)])
def test_a_bonus_to_force_attacks(action, added):
    assert (
        measure_attack_bonus(
            start_duel(ADEPT | {"bonuses": [{"to": "force", "value": 2}]}), f"a {action}"
        )
        == added
    )


@rule("saga.limb")
@pytest.mark.parametrize("limbs", ["Head, Left-Arm", "left arm"])
def test_limbs_on_one_line(limbs):
    match = start_duel(None, {"limbs": limbs})
    assert capture_refusal_rule(match, "a attack b limb=right-arm") == "saga.limb"
    assert get_defense(match, "a attack b limb=left-arm") == 13


@rule("saga.limb-effect", "saga.injury")
def test_a_heavy_threat_to_the_head_blinds():
    match = start_duel({"bab": 6}, {"threshold": 8})
    match.act("a attack b limb=head heavy=normal", dice=[20, 4, 4, 1, 1])
    assert get_conditions(match) == ["blinded", "head-1", "staggered", "track-1"]


@rule("saga.sizes", "saga.object")
def test_odds_give_a_held_weapon_s_damage_apart_from_its_holder_s():
    """Reflex 20 against +10: ten plain hits of 1d4 − 1, and one critical of 2 × 1d4 − 1."""
    a = build_armed_sheet(SWORD, {"bab": 10}, damage="1d4")
    result = compute_odds(build_duel(a, build_armed_sheet(GUN, dr=1)), "a attack b.weapon")
    in_80 = {0: 36 + 10, 1: 10 + 1, 2: 10, 3: 10 + 1, 5: 1, 7: 1}
    assert result.tallies["weapon_damage"] == {n: Fraction(w, 80) for n, w in in_80.items()}
    assert result.damage == {0: 1}
    assert compute_odds(build_duel(a, build_armed_sheet(GUN))).tallies["weapon_damage"] == {0: 1}


@rule("saga.conditions")
def test_odds_take_the_actor_s_surprise_to_be_over():
    a = {"conditions": ["surprised"], "dex": 3}
    assert compute_odds(
        build_duel(a, build_armed_sheet(SWORD)), "a move A2", "a"
    ).hit == to_d20_chance(11)


@rule("saga.conditions")
def test_surprise_is_not_carried_to_the_next_fight():
    match = start_duel(None, {"conditions": ["surprised"]})
    assert b"surprised" in write_roster(match.scene, "csv")
    match.act("a end")
    assert b"surprised" not in write_roster(match.scene, "csv")
