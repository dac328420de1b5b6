"""Saga's stock abilities, each against an enumeration of the dice written from its text."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from common import capture_refusal_rule, get_creature
from rules.saga.helpers import (
    GUN,
    SWORD,
    build_armed_sheet,
    build_duel,
    build_enemy,
    compute_odds,
    end_round,
    list_reactors,
    measure_attack_bonus,
    measure_damage,
    start_duel,
)

import fracas
from fracas.engine.ruleset import load_ruleset

pytestmark = pytest.mark.rule("homebrew.stock")
SABER = SWORD | {"traits": ["lightsaber"]}
BOMB = {"id": "bomb", "kind": "thrown", "damage": "1d8", "area": {"splash": 0}}
FLAT = {"conditions": ["flat-footed"]}


def enumerate_outcomes(outcome, *sides):
    """The distribution of `outcome(face, …)` over every way that these dice can fall."""
    falls = [*product(*[range(1, side_count + 1) for side_count in sides])]
    counts = Counter(outcome(*faces) for faces in falls)
    return {value: Fraction(count, len(falls)) for value, count in sorted(counts.items())}


def compute_damage(face, to_hit, damage):
    """Against Reflex 10. A 20 doubles the damage."""
    return 0 if face + to_hit < 10 else damage * (2 if face == 20 else 1)


@pytest.mark.parametrize(("at", "extra", "penalty"), [("F2", 1, 0), ("G2", 0, -2)])
def test_point_blank_shot_ends_with_the_first_band(at, extra, penalty):
    shooter = build_armed_sheet(GUN, {"feats": ["point-blank-shot"]}, range=4)
    expected = enumerate_outcomes(
        lambda d20, d8: compute_damage(d20, extra + penalty, d8 + extra), 20, 8
    )
    assert compute_odds(build_duel(shooter, {"at": at})).damage == expected


@pytest.mark.parametrize(("feat", "weapon"), [("rapid-shot", GUN), ("rapid-strike", SWORD)])
def test_a_rapid_attack_adds_one_of_the_weapons_dice(feat, weapon):
    encounter = build_duel(build_armed_sheet(weapon, {"feats": [feat]}, damage="2d4"))
    expected = enumerate_outcomes(
        lambda d20, *dice: compute_damage(d20, -2, sum(dice)), 20, 4, 4, 4
    )
    assert compute_odds(encounter, f"a attack b with={feat}").damage == expected
    assert compute_odds(encounter).damage == enumerate_outcomes(
        lambda d20, *dice: compute_damage(d20, 0, sum(dice)), 20, 4, 4
    )
    assert f"a attack b with={feat}" in [choice.action for choice in fracas.choices(encounter, "a")]


def test_rapid_shot_is_for_a_single_ranged_attack():
    played = start_duel({"weapons": [GUN | {"burstfire": 2}, SWORD], "feats": ["rapid-shot"]})
    assert capture_refusal_rule(played, "a burstfire b with=rapid-shot")
    assert capture_refusal_rule(played, "a attack b weapon=sword with=rapid-shot")


@pytest.mark.parametrize(("hands", "more"), [(1, 3), (2, 6)])
def test_power_attack(hands, more):
    encounter = build_duel({"bab": 3, "feats": ["power-attack"]})
    action = f"a attack b hands={hands} with=power-attack(3)"
    assert compute_odds(encounter, action).damage == enumerate_outcomes(
        lambda d20, d8: compute_damage(d20, 0, d8 + more), 20, 8
    )
    with pytest.raises(fracas.InputError):
        fracas.odds(encounter, "a attack b with=power-attack(4)")


@pytest.mark.parametrize(
    ("target", "dice"), [(FLAT | {"at": "H2"}, 2), (FLAT | {"at": "I2"}, 0), ({"at": "H2"}, 0)]
)
def test_sneak_attack(target, dice):
    encounter = build_duel(build_armed_sheet(GUN, {"talents": ["sneak-attack(2)"]}), target)
    expected = enumerate_outcomes(
        lambda d20, *rolled: compute_damage(d20, 0, sum(rolled)), 20, 8, *[6] * dice
    )
    assert compute_odds(encounter).damage == expected


def test_dice_that_depend_on_the_target_are_rolled_for_that_target_of_an_area():
    thrower = build_armed_sheet(BOMB, {"talents": ["sneak-attack(1)"]}, area={"splash": 1})
    played = start_duel(thrower, {"at": "F2"}, build_enemy("c", "F3", **FLAT))
    played.act("a attack F2", dice=[15, 5, 4])
    assert (get_creature(played).hp, get_creature(played, "c").hp) == (95, 91)


@pytest.mark.parametrize(("target", "steps"), [(FLAT, 1), ({}, 0)])
def test_dastardly_strike(target, steps):
    encounter = build_duel({"talents": ["dastardly-strike"]}, target | {"dr": 4, "threshold": 4})

    def count_steps(d20, d8):
        through = max(0, compute_damage(d20, 0, d8) - 4)
        return (through >= 4) + (steps if through else 0)

    expected = {
        f"track-{step}": p for step, p in enumerate_outcomes(count_steps, 20, 8).items() if step
    }
    result = compute_odds(encounter).conditions
    assert {name: p for name, p in result.items() if name != "flat-footed"} == expected


def test_cleave_follows_a_felling_blow_once_a_round():
    crowd = (
        {"feats": ["cleave"]},
        {"hp": 5},
        build_enemy("c", "C3", hp=5),
        build_enemy("d", "B3", hp=5),
    )
    fells = enumerate_outcomes(lambda d20, d8: compute_damage(d20, 0, d8) >= 5, 20, 8)[True]
    targets = fracas.odds(build_duel(*crowd), "a attack b").targets
    assert targets["b"].down == fells
    assert sum(targets[name].down for name in "cd" if name in targets) == fells * fells
    played = start_duel(*crowd)
    played.act("a attack b", dice=[15, 8, 15, 8])
    assert sum(get_creature(played, name).up for name in "bcd") == 1


@pytest.mark.parametrize(("talent", "weapon"), [("deflect", GUN), ("block", SWORD)])
def test_a_check_that_meets_the_attacks_total_cancels_the_hit(talent, weapon):
    jedi = build_armed_sheet(SABER, {"talents": [talent], "use_the_force": 4})
    expected = enumerate_outcomes(lambda d20, check: d20 + 2 >= 10 and check + 4 < d20 + 2, 20, 20)[
        True
    ]
    assert compute_odds(build_duel(build_armed_sheet(weapon, {"bab": 2}), jedi)).hit == expected
    other = SWORD if weapon is GUN else GUN
    for attacker, target in (
        (other, jedi),
        (weapon, jedi | FLAT),
        (weapon, jedi | build_armed_sheet(SWORD)),
    ):
        assert compute_odds(
            build_duel(build_armed_sheet(attacker, {"bab": 2}), target)
        ).hit == Fraction(13, 20)


@pytest.mark.parametrize(("second_check", "taken"), [(17, 0), (16, 3)])
def test_each_earlier_try_to_deflect_is_minus_five(second_check, taken):
    played = start_duel(
        build_armed_sheet(GUN, burstfire=2), build_armed_sheet(SABER, {"talents": ["deflect"]})
    )
    # The shots come to 12 each, at −2 and −4.
    dice = [14, 12, 16, second_check, *([3] if taken else [])]
    assert measure_damage(played, dice, "a burstfire b") == taken


def test_deflect_is_a_question():
    played = start_duel(build_armed_sheet(GUN), build_armed_sheet(SABER, {"talents": ["deflect"]}))
    played.act("a attack b", dice=[15], react="ask")
    assert (played.question.who, played.question.options) == ("b", ("yes", "no"))
    played.act("answer no", dice=[6])
    assert get_creature(played).hp == 94


def test_evasion_halves_an_area_hit_and_no_other():
    target = {"at": "F2", "talents": ["evasion"]}
    expected = enumerate_outcomes(lambda d20, d8: d8 // 2 if d20 >= 10 else 0, 20, 8)
    assert (
        compute_odds(build_duel(build_armed_sheet(BOMB), target), "a attack F2").damage == expected
    )
    assert compute_odds(build_duel(build_armed_sheet(GUN), target)).damage == enumerate_outcomes(
        lambda a, d: compute_damage(a, 0, d), 20, 8
    )


def test_second_wind():
    sheet = {"hp": 43, "feats": ["second-wind"]}
    assert capture_refusal_rule(start_duel(sheet | {"now": {"hp": 22}}), "a use second-wind")
    played = start_duel(sheet | {"now": {"hp": 21}})
    played.act("a use second-wind")
    assert (get_creature(played, "a").hp, get_creature(played, "a").actions) == (
        31,
        ("standard", "move"),
    )
    played.act("gm damage a 20")
    end_round(played)
    assert capture_refusal_rule(played, "a use second-wind") == "homebrew.uses"
    played.act("gm rest red")
    played.act("gm damage a 30")
    played.act("a use second-wind")
    assert get_creature(played, "a").hp == 23


def test_a_force_point_is_spent_after_seeing_the_roll():
    hero = {"feats": ["force-point"], "pools": {"force-points": 1}}
    expected = enumerate_outcomes(lambda d20, d6: d20 + d6 >= 10, 20, 6)[True]
    assert compute_odds(build_duel(hero)).hit == expected
    assert compute_odds(build_duel(hero | {"pools": {"force-points": 0}})).hit == Fraction(11, 20)
    played = start_duel(hero)
    assert measure_damage(played, [7, 3, 5]) == 5
    end_round(played)
    assert measure_damage(played, [7]) == 0


def test_stun():
    encounter = build_duel(build_armed_sheet(GUN, traits=["stun"]), {"threshold": 7})
    stunned = compute_odds(encounter, "a attack b with=stun")
    assert stunned.damage == enumerate_outcomes(
        lambda d20, d8: compute_damage(d20, 0, d8) // 2, 20, 8
    )
    assert stunned.conditions == {
        "track-2": enumerate_outcomes(lambda a, d: compute_damage(a, 0, d) >= 7, 20, 8)[True]
    }
    assert set(compute_odds(encounter).conditions) == {"track-1"}


def test_shields_come_before_dr_and_fall_when_exceeded():
    target = {"items": ["shields(6)"], "dr": 1}
    expected = enumerate_outcomes(lambda d20, d8: max(0, compute_damage(d20, 0, d8) - 7), 20, 8)
    assert compute_odds(build_duel(None, target)).damage == expected
    played = start_duel(None, target)
    taken = []
    for rolled in (6, 7, 7, 7):
        taken.append(measure_damage(played, [15, rolled]))
        end_round(played)
    assert taken == [0, 0, 5, 6]


def test_inspire_helps_allies_while_its_user_is_up():
    played = start_duel(
        {"talents": ["inspire"]}, None, build_enemy("c", "C3", side="red", weapons=[SWORD])
    )
    assert compute_odds(played, "c attack b").hit == Fraction(11, 20)
    played.act("a use inspire")
    assert compute_odds(played, "c attack b").hit == Fraction(12, 20)
    assert compute_odds(played).hit == Fraction(11, 20)
    played.act("gm damage a 100")
    assert compute_odds(played, "c attack b").hit == Fraction(11, 20)


@pytest.mark.parametrize("at", ["B3", "C3"])
def test_a_medpac_heals_the_level_plus_the_margin_and_is_used_up(at):
    medic = {"items": ["medpac"], "skills": {"treat-injury": 5}}
    patient = build_enemy("c", at, side="red", level=3, now={"hp": 10})
    for d20 in range(1, 21):
        played = start_duel(medic, None, patient)
        assert -measure_damage(played, [d20], "a use medpac c", "c") == (
            0 if d20 < 10 else 3 + d20 - 10
        )
    end_round(played)
    assert capture_refusal_rule(played, "a use medpac c") == "homebrew.uses"
    assert capture_refusal_rule(start_duel(medic, None, patient | {"at": "B4"}), "a use medpac c")


def test_a_feats_dice_do_not_improve_an_attack_of_opportunity():
    brutal = {"id": "brutal", "modifiers": [{"to": "damage", "value": "1d6"}]}
    played = start_duel(
        None, build_armed_sheet(SWORD, {"feats": ["brutal"]}), define={"feats": [brutal]}
    )
    assert list_reactors(played.act("a move A2", dice=[15, 4])) == ["b"]
    assert get_creature(played, "a").hp == 96


@pytest.mark.parametrize(
    ("modifier", "expected"),
    [
        ({"to": "threat", "value": -1}, lambda a, d: d * 2 if a == 19 else compute_damage(a, 0, d)),
        (
            {"to": "critical-multiplier", "value": 1},
            lambda a, d: compute_damage(a, 0, d) + d * (a == 20),
        ),
        ({"to": "damage", "least_face": 3}, lambda a, d: compute_damage(a, 0, max(3, d))),
    ],
)
def test_a_groups_own_feat_can_change_any_number(modifier, expected):
    define = {"feats": [{"id": "knack", "modifiers": [modifier]}]}
    assert compute_odds(
        build_duel({"feats": ["knack"]}, define=define)
    ).damage == enumerate_outcomes(expected, 20, 8)


def test_a_feat_can_lengthen_reach():
    define = {"feats": [{"id": "long", "modifiers": [{"to": "reach", "value": 1}]}]}
    assert measure_attack_bonus(start_duel({"feats": ["long"]}, {"at": "D2"}, define=define)) == 0
    assert capture_refusal_rule(
        start_duel({"feats": ["long"]}, {"at": "E2"}, define=define), "a attack b"
    )


def test_the_party_loads_without_a_warning_and_fights(tmp_path):
    (tmp_path / "party.yaml").write_text(load_ruleset("saga").read_resource("party.yaml"), "utf-8")
    troopers = "combatants: [{id: trooper, like: trooper, count: 4, side: law}]"
    (tmp_path / "raid.yaml").write_text(f"ruleset: saga\ninclude: [party.yaml]\n{troopers}")
    encounter = fracas.load(tmp_path / "raid.yaml")
    assert (len(encounter.sheets), list(encounter.warnings)) == (8, [])
    assert fracas.simulate(encounter, 5, tactics="basic").wins["party"] > 0.5


@pytest.mark.parametrize(("formula", "value"), [("10 - level/2", 7), ("-level/2", -3)])
def test_a_half_that_is_taken_away_rounds_down_first(formula, value):
    define = {"feats": [{"id": "knack", "modifiers": [{"to": "attack", "value": formula}]}]}
    assert (
        measure_attack_bonus(
            start_duel({"feats": ["knack"], "level": 7, "bab": 0}, {"reflex": 30}, define=define)
        )
        == value
    )
