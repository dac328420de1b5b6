"""The attack formulas, grips, range and damage."""

import pytest
from common import capture_refusal_rule, get_conditions, get_creature, get_creature_view
from rules.saga.helpers import (
    GUN,
    SWORD,
    build_armed_sheet,
    build_duel,
    build_enemy,
    compute_odds,
    get_defense,
    list_bonuses,
    measure_attack_bonus,
    measure_damage,
    start_duel,
    to_d20_chance,
)

rule = pytest.mark.rule
HERO = {"bab": 4, "str": 3, "dex": 5, "maneuver_bonus": 7, "use_the_force": 9}
BOLT = {"id": "bolt", "defense": "will", "damage": "1d6", "range": 3}


@rule("saga.attack")
@pytest.mark.parametrize(("dice", "damage"), [([14], 0), ([15, 6], 6)])
def test_a_roll_must_meet_the_defence(dice, damage):
    assert measure_damage(start_duel(None, {"reflex": 15}), dice) == damage


@rule("saga.attack")
def test_an_attack_needs_sight_effect_and_somebody_else():
    for row, broken in (("..#..", "board.sight"), ("..=..", "board.effect")):
        walled = start_duel(build_armed_sheet(GUN), {"at": "E2"}, rows=[row] * 3)
        assert capture_refusal_rule(walled, "a attack b") == broken
    assert capture_refusal_rule(start_duel(), "a attack a") == "saga.attack"
    assert capture_refusal_rule(start_duel(), "a attack A1") == "saga.attack"
    assert measure_damage(start_duel(), [10, 4], "a attack C2") == 4


@rule("saga.melee", "saga.ranged")
@pytest.mark.parametrize(
    ("kind", "ability"),
    [("melee", 3), ("improvised", 3), ("unarmed", 3), ("ranged", 5), ("thrown", 5)],
)
def test_bab_ability_upgrade_and_the_situation_add(kind, ability):
    hero = build_armed_sheet(SWORD, HERO, kind=kind, upgrade=2)
    assert measure_attack_bonus(start_duel(hero), "a attack b bonus=-1") == 4 + ability + 2 - 1


@rule("saga.melee")
def test_reach_counts_a_diagonal_as_one():
    assert measure_attack_bonus(start_duel(None, {"at": "C3"})) == 0
    assert capture_refusal_rule(start_duel(None, {"at": "D2"}), "a attack b") == "saga.melee"
    assert measure_attack_bonus(start_duel(build_armed_sheet(SWORD, reach=2), {"at": "D4"})) == 0
    assert (
        capture_refusal_rule(
            start_duel(build_armed_sheet(SWORD, reach=2), {"at": "E2"}), "a attack b"
        )
        == "saga.melee"
    )


@rule("saga.maneuver")
@pytest.mark.parametrize(("face", "after"), [(7, []), (8, ["prone"])])
def test_a_maneuver_adds_only_its_own_bonus(face, after):
    match = start_duel(HERO, {"fortitude": 15, "reflex": 30})
    assert list_bonuses(match.act("a maneuver b kind=trip", dice=[face])) == [7]
    assert get_conditions(match) == after


@rule("saga.force")
@pytest.mark.parametrize(("dice", "damage"), [([5], 0), ([6, 4], 4), ([20, 4], 4)])
def test_a_force_power_adds_use_the_force_and_deals_its_dice_alone(dice, damage):
    match = start_duel(HERO | {"level": 8, "powers": [BOLT]}, {"will": 15})
    assert measure_damage(match, dice, "a force b power=bolt") == damage


@rule("saga.force", "saga.range", "homebrew.uses")
def test_a_power_has_a_range_and_may_have_uses():
    mage = {"powers": [BOLT | {"uses": 1}]}
    assert capture_refusal_rule(start_duel(mage, {"at": "F2"}), "a force b") == "saga.range"
    assert capture_refusal_rule(start_duel(), "a force b") == "saga.force"
    match = start_duel(mage, {"at": "E2"})
    match.act("a force b")
    match.act("a end")
    match.act("b end")
    assert capture_refusal_rule(match, "a force b") == "homebrew.uses"


@rule("saga.attack")
@pytest.mark.parametrize(("reach", "added"), [(1, 4 + 3), (2, 4 + 5)])
def test_an_ability_rolls_as_a_melee_or_a_ranged_attack(reach, added):
    match = start_duel(HERO | {"abilities": [BOLT | {"range": reach, "effects": ["prone"]}]})
    assert list_bonuses(match.act("a ability b use=bolt", dice=[10, 2])) == [added]
    assert (get_creature(match).hp, get_conditions(match)) == (98, ["prone"])


@rule("saga.double-grip", "saga.single-grip", "saga.rounding")
@pytest.mark.parametrize(
    ("weapon", "built_for", "hands", "ability", "added"),
    [
        (SWORD, 1, 1, 3, 3),
        (SWORD, 1, 2, 3, 4),
        (SWORD, 1, 2, 4, 6),
        (SWORD, 1, 2, -1, -2),
        (GUN, 1, 2, 3, 6),
        (GUN, 1, 2, -1, -2),
        (SWORD, 2, 2, 3, 3),
        (SWORD, 2, 1, 3, 1 - 10),
        (SWORD, 2, 1, -1, -1 - 10),
        (GUN, 2, 2, 3, 3),
        (GUN, 2, 1, 3, 1 - 5),
        (GUN, 2, 1, 4, 2 - 5),
    ],
)
def test_grips(weapon, built_for, hands, ability, added):
    hero = build_armed_sheet(
        weapon, {"str" if weapon is SWORD else "dex": ability}, hands=built_for
    )
    assert measure_attack_bonus(start_duel(hero), f"a attack b hands={hands}") == added


@rule("saga.damage")
@pytest.mark.parametrize(
    ("kind", "sheet", "damage"),
    [
        ("melee", {"level": 5, "str": 3}, 4 + 2 + 3),
        ("melee", {"level": 6, "str": 3}, 4 + 3 + 3),
        ("thrown", {"level": 5, "str": 3}, 4 + 2 + 3),
        ("ranged", {"level": 5, "str": 3, "dex": 4}, 4 + 2),
        ("melee", {"str": -2}, 2),
        ("melee", {"str": -6}, 1),
    ],
)
def test_damage_whatever_the_grip_or_upgrade(kind, sheet, damage):
    hero = build_armed_sheet(SWORD, sheet | {"bab": 10}, kind=kind, upgrade=3)
    assert measure_damage(start_duel(hero), [15, 4], "a attack b hands=2") == damage


@rule("saga.damage")
@pytest.mark.parametrize(
    ("face", "dr", "damage"), [(18, 0, 7), (19, 0, 14), (19, 5, 9), (18, 6, 1), (18, 9, 0)]
)
def test_a_critical_hit_doubles_before_dr(face, dr, damage):
    assert (
        measure_damage(
            start_duel(build_armed_sheet(SWORD, {"str": 3}, crit=19), {"dr": dr}), [face, 4]
        )
        == damage
    )


@rule("saga.damage")
@pytest.mark.parametrize(("natural", "low", "high"), [(False, 20, 0), (True, 19, 1)])
def test_natural_rolls(natural, low, high):
    for reflex, hits in ((-5, low), (40, high)):
        encounter = build_duel(None, {"reflex": reflex}, options={"natural_rolls": natural})
        assert compute_odds(encounter).hit == to_d20_chance(hits)


@rule("saga.damage")
def test_unarmed_damage_is_1d4_and_0_hp_is_down():
    result = compute_odds(build_duel({"weapons": []}, {"hp": 4}))
    assert result.mean_damage == (to_d20_chance(10) + 2 * to_d20_chance(1)) * 5 / 2
    assert result.down == to_d20_chance(10) / 4 + to_d20_chance(1) * 3 / 4


@rule("saga.range")
@pytest.mark.parametrize(
    ("changes", "ends"),
    [
        ({}, (20, 40, 60, 80)),
        ({"range": 3}, (3, 6, 9, 12)),
        ({"kind": "thrown"}, (6, 8, 10, 12)),
        ({"bands": [2, 5, 7, 11]}, (2, 5, 7, 11)),
    ],
)
def test_range_bands(changes, ends):
    def start_ranged_duel(distance):
        return start_duel(build_armed_sheet(GUN, **changes), {"at": [1 + distance, 1]}, rows=None)

    assert [measure_attack_bonus(start_ranged_duel(end)) for end in ends] == [0, -2, -5, -10]
    assert [measure_attack_bonus(start_ranged_duel(end + 1)) for end in ends[:3]] == [-2, -5, -10]
    assert capture_refusal_rule(start_ranged_duel(ends[3] + 1), "a attack b") == "saga.range"


@rule("saga.range", "board.diagonals")
def test_a_diagonal_is_two_squares_of_range():
    assert measure_attack_bonus(start_duel(build_armed_sheet(GUN, range=3), {"at": "D4"})) == -2


@rule("saga.range")
def test_cover_adds_to_reflex_alone_and_concealment_hinders():
    sniper, rows = build_armed_sheet(GUN, {"powers": [BOLT]}), ["...%.."] * 3
    assert get_defense(start_duel(sniper, {"at": "E2"}, rows=rows)) == 15
    assert get_defense(start_duel(sniper, {"at": "E2"}, rows=rows), "a force b") == 10
    assert measure_attack_bonus(start_duel(sniper, None, rows=["....", "..*.", "...."])) == -2


@rule("saga.attacks")
@pytest.mark.parametrize(("bab", "added"), [(6, [6, 1]), (11, [11, 6]), (12, [12, 7, 2])])
def test_a_multi_attack_takes_a_further_5_each_roll(bab, added):
    match = start_duel({"bab": bab}, {"reflex": 40})
    assert list_bonuses(match.act("a multi b")) == added
    assert capture_refusal_rule(match, "a move B3") == "saga.turn"


@rule("saga.attacks")
def test_a_multi_attack_needs_the_attacks_and_the_whole_round():
    assert capture_refusal_rule(start_duel({"bab": 5}), "a multi b") == "saga.attacks"
    assert capture_refusal_rule(start_duel({"bab": 11}), "a multi b b b") == "saga.attacks"
    match = start_duel({"bab": 6})
    match.act("a move B3")
    assert capture_refusal_rule(match, "a multi b b") == "saga.turn"


@rule("saga.attacks")
def test_a_multi_attack_changes_target_freely_and_passes_over_the_fallen():
    match = start_duel({"bab": 12}, {"hp": 1}, build_enemy("c", "B3"))
    assert list_bonuses(match.act("a multi b b c", dice=[10, 3, 10, 5])) == [12, 2]
    assert get_creature(match, "c").hp == 95


@rule("saga.heavy")
@pytest.mark.parametrize(
    ("tier", "bab", "n"), [("normal", 6, 2), ("improved", 12, 3), ("master", 18, 4)]
)
def test_heavy_attacks_multiply_only_the_dice(tier, bab, n):
    action = f"a attack b heavy={tier}"
    assert capture_refusal_rule(start_duel({"bab": bab - 1}), action) == "saga.heavy"
    match = start_duel(build_armed_sheet(SWORD, {"bab": bab, "str": 2, "level": 6}, damage="1d8+1"))
    assert list_bonuses(match.act(action, dice=[8] + [5] * n)) == [2]
    assert get_creature(match).hp == 100 - (5 * n + 1 + 2 + 3)
    assert get_creature_view(match, "a")["actions"] == []


@rule("saga.heavy", "saga.attacks")
def test_a_heavy_attack_costs_attacks_of_a_multi_attack():
    assert (
        capture_refusal_rule(start_duel({"bab": 11}), "a multi b b heavy=normal") == "saga.attacks"
    )
    match = start_duel({"bab": 12}, {"reflex": 40})
    assert list_bonuses(match.act("a multi b b heavy=normal")) == [6, 7]


@rule("saga.heavy", "saga.track")
def test_the_track_lowers_the_roll_and_not_the_bab():
    hurt = {"bab": 6, "now": {"track": 1}}
    assert measure_attack_bonus(start_duel(hurt)) == 5
    assert measure_attack_bonus(start_duel(hurt), "a attack b heavy=normal") == -1


@rule("saga.injury", "saga.injury-table")
@pytest.mark.parametrize(
    ("tier", "dice", "damage", "steps"),
    [
        ("normal", [18, 4, 4], 8, 0),
        ("normal", [19, 4, 4, 1, 1], 8, 1),
        ("normal", [19, 4, 4, 20, 19], 8, 1),
        ("normal", [19, 4, 4, 20, 20], 8, 2),
        ("normal", [19, 8, 8, 20, 20], 16, 3),
        ("improved", [20, 1, 1, 1, 20, 20, 20], 3, 3),
        ("master", [20, 1, 1, 1, 1, 20, 20, 20, 20], 4, 4),
    ],
)
def test_a_heavy_threat_injures_in_place_of_critical_damage(tier, dice, damage, steps):
    match = start_duel(build_armed_sheet(SWORD, {"bab": 18}, crit=19), {"threshold": 15})
    assert measure_damage(match, dice, f"a attack b heavy={tier}") == damage
    assert get_creature(match).track == steps


@rule("saga.injury")
def test_a_threat_that_misses_injures_nobody():
    result = compute_odds(build_duel({"bab": 6}, {"reflex": 21}), "a attack b heavy=normal")
    assert (result.hit, result.conditions) == (0, {})


@rule("saga.injury-table")
@pytest.mark.parametrize(
    ("injury", "after"),
    [([5, 4], []), ([5, 5], ["prone"]), ([15, 15], ["prone"]), ([15, 16], ["track-3"])],
)
def test_a_group_s_own_injury_table(injury, after):
    table = [{"from": 10, "to": 30, "effects": ["prone"]}, {"from": 31, "steps": 3}]
    match = start_duel({"bab": 6}, options={"injury_table": table})
    match.act("a attack b heavy=normal", dice=[20, 1, 1, *injury])
    assert get_conditions(match) == after
