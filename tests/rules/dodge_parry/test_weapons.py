"""Weapon attacks: the roll, abilities, damage and range."""

from fractions import Fraction

import icepool
import pytest
from common import capture_refusal_rule, get_creature_view
from rules.dodge_parry.duels import (
    BOW,
    RAPIER,
    SPEAR,
    SWORD,
    build_duel,
    get_min_face,
    measure_damage,
    start_duel,
)

import fracas

rule = pytest.mark.rule
NIMBLE = {"str": 1, "dex": 4, "weapons": [RAPIER]}


@rule("dp.weapon")
def test_meeting_the_dc_deals_damage_and_effects_and_less_does_nothing():
    a = {"attack": 2, "weapons": [SWORD | {"effects": ["slowed"]}]}
    for dice, hp, conditions in (((11, 5), 25, ["slowed"]), ((10,), 30, [])):
        played = start_duel(a, {"dex": 3})
        played.act("a attack b", dice=dice)
        assert (get_creature_view(played)["hp"], get_creature_view(played)["conditions"]) == (
            hp,
            conditions,
        )


@rule("dp.weapon")
def test_odds_agree_with_icepool():
    a = {"attack": 3, "str": 2, "weapons": [SWORD | {"damage": "2d6-5", "hands": 2}]}
    odds = fracas.odds(build_duel(a, {"dex": 4, "hp": 8}), "a attack b").targets["b"]
    damage = (icepool.d20 + 5 >= 14).if_else((2 @ icepool.d6 - 5 + 4).clip(1, None), 0)
    assert odds.damage == {n: damage.probability(n) for n in damage.outcomes()}
    assert odds.down == damage.probability(">=", 8)


@rule("dp.weapon")
@pytest.mark.parametrize(("reach", "near", "far"), [(1, "B2", "C1"), (2, "C3", "D1")])
def test_reach(reach, near, far):
    a = {"weapons": [SWORD | {"reach": reach}]}
    assert get_min_face(build_duel(a, {"at": near})) == 10
    assert capture_refusal_rule(start_duel(a, {"at": far}), "a attack b") == "dp.weapon"


@rule("dp.weapon")
def test_the_weapon_last_used_stays_in_hand():
    played = start_duel({"weapons": [SWORD, BOW]})
    assert get_creature_view(played, "a")["stats"]["holds"] == "sword"
    played.act("a attack b weapon=bow")
    assert get_creature_view(played, "a")["stats"]["holds"] == "bow"
    assert capture_refusal_rule(start_duel({"weapons": []}), "a attack b") == "dp.weapon"


@rule("dp.ability")
@pytest.mark.parametrize(("weapon", "ability"), [(SWORD, 2), (BOW, 4)])
def test_melee_adds_strength_and_ranged_dexterity(weapon, ability):
    data = build_duel({"str": 2, "dex": 4, "weapons": [weapon]})
    assert get_min_face(data) == 10 - ability
    assert measure_damage(data, "a attack b", 20, 3) == 3 + ability


@rule("dp.two-handed")
@pytest.mark.parametrize(
    ("weapon", "grip", "bonus"),
    [
        (SWORD, "", 2),
        (SWORD, "hands=2", 4),
        (SWORD | {"hands": 2}, "", 4),
        (BOW | {"hands": 2}, "", 6),
        (RAPIER, "hands=2", 6),
    ],
)
def test_two_hands_double_the_ability_bonus_to_damage(weapon, grip, bonus):
    data = build_duel(
        {"str": 2, "dex": 3, "weapons": [weapon], "bonuses": [{"to": "damage", "value": 1}]}
    )
    assert measure_damage(data, f"a attack b {grip}", 20, 3) == 3 + bonus + 1
    assert get_min_face(data, f"a attack b {grip}") == get_min_face(data)


@rule("dp.two-handed")
def test_a_two_handed_weapon_cannot_be_used_in_one():
    played = start_duel({"weapons": [SWORD | {"hands": 2}]})
    assert capture_refusal_rule(played, "a attack b hands=1") == "dp.two-handed"


@rule("dp.shield")
def test_a_shield_takes_a_hand_but_a_buckler_does_not():
    assert (
        measure_damage(build_duel({"str": 2, "shield": "buckler"}), "a attack b hands=2", 20, 1)
        == 5
    )
    assert (
        capture_refusal_rule(start_duel({"shield": "light"}), "a attack b hands=2") == "dp.shield"
    )


@rule("dp.finesse")
@pytest.mark.parametrize(
    "a",
    [
        {},
        {"weapons": [SWORD | {"traits": ["light"]}]},
        {"armor": "light"},
        {"shield": "buckler"},
    ],
)
def test_finesse_uses_dexterity(a):
    assert get_min_face(build_duel(NIMBLE | a)) == 6
    assert measure_damage(build_duel(NIMBLE | a), "a attack b", 6, 2) == 6


@rule("dp.finesse")
@pytest.mark.parametrize(
    "a",
    [
        {"weapons": [SWORD]},
        *({"armor": each} for each in ("medium", "heavy")),
        *({"shield": each} for each in ("light", "heavy", "tower")),
        *({"load": each} for each in ("medium", "heavy")),
        *({"conditions": [each]} for each in ("off-guard", "grappled", "staggered", "slowed")),
    ],
    ids=str,
)
def test_what_bars_finesse(a):
    assert get_min_face(build_duel(NIMBLE | a)) == 9
    assert measure_damage(build_duel(NIMBLE | a), "a attack b", 9, 2) == 3
    assert capture_refusal_rule(start_duel(NIMBLE | a), "a attack b ability=dex") == "dp.finesse"


@rule("dp.thrown")
def test_strength_serves_a_throw_within_the_first_increment():
    a = {"str": 4, "dex": 1, "weapons": [SPEAR]}
    assert get_min_face(build_duel(a, {"at": "C1"}), "a attack b throw=yes") == 6
    assert measure_damage(build_duel(a, {"at": "C1"}), "a attack b throw=yes", 20, 2) == 6
    assert get_min_face(build_duel(a, {"at": "D1"}), "a attack b throw=yes") == 11
    assert measure_damage(build_duel(a, {"at": "D1"}), "a attack b throw=yes", 20, 2) == 3
    assert (
        capture_refusal_rule(start_duel(a, {"at": "D1"}), "a attack b throw=yes ability=str")
        == "dp.thrown"
    )


@rule("dp.thrown")
def test_only_a_thrown_weapon_is_thrown():
    assert capture_refusal_rule(start_duel(), "a attack b throw=yes") == "dp.thrown"
    assert (
        capture_refusal_rule(start_duel({"weapons": [BOW]}), "a attack b ability=str")
        == "dp.thrown"
    )
    assert (
        get_min_face(build_duel({"str": 4, "weapons": [SPEAR | {"kind": "ranged"}]}, {"at": "C1"}))
        == 6
    )


@rule("dp.best-ability")
def test_the_higher_ability_is_used_unless_the_action_says_otherwise():
    assert get_min_face(build_duel(NIMBLE | {"str": 5})) == 5
    assert get_min_face(build_duel(NIMBLE), "a attack b ability=str") == 9
    assert measure_damage(build_duel(NIMBLE), "a attack b ability=str", 20, 2) == 3
    assert get_min_face(build_duel(NIMBLE, options={"best_ability": False})) == 9
    assert (
        get_min_face(build_duel(NIMBLE, options={"best_ability": False}), "a attack b ability=dex")
        == 6
    )


@rule("dp.best-ability")
def test_throwing_a_melee_weapon_is_a_ranged_attack():
    data = build_duel({"str": 1, "dex": 4, "armor": "heavy", "weapons": [SPEAR]})
    assert (get_min_face(data), get_min_face(data, "a attack b throw=yes")) == (9, 6)


@rule("dp.damage")
def test_a_hit_deals_at_least_one_and_says_so():
    a = {"str": -3, "weapons": [SWORD | {"damage": "1d4"}]}
    assert [measure_damage(build_duel(a), "a attack b", 20, face) for face in (1, 3, 4)] == [
        1,
        1,
        1,
    ]
    assert measure_damage(build_duel(a, options={"minimum_damage": 0}), "a attack b", 20, 1) == 0
    assert any("−2, raised to 1" in e.text for e in start_duel(a).act("a attack b", dice=[20, 1]))


@rule("dp.damage")
def test_a_negative_ability_is_not_doubled():
    assert measure_damage(build_duel({"str": -2}), "a attack b hands=2", 20, 8) == 6
    options = {"double_negative_ability": True}
    assert (
        measure_damage(build_duel({"str": -2}, options=options), "a attack b hands=2", 20, 8) == 4
    )


@rule("dp.damage")
@pytest.mark.parametrize(
    ("attack", "natural", "hit"),
    [(9, False, 20), (9, True, 19), (-11, False, 0), (-11, True, 1), (0, True, 11)],
)
def test_natural_rolls(attack, natural, hit):
    data = build_duel({"attack": attack}, options={"natural_rolls": natural})
    assert fracas.odds(data, "a attack b").targets["b"].hit == Fraction(hit, 20)


@rule("dp.damage")
def test_a_natural_roll_that_decides_is_explained():
    played = start_duel({"attack": 30}, options={"natural_rolls": True})
    assert any("a natural 1" in event.text for event in played.act("a attack b", dice=[1]))


@rule("dp.damage")
@pytest.mark.parametrize(("face", "hp", "up"), [(4, 1, True), (5, 0, False), (8, 0, False)])
def test_down_at_zero(face, hp, up):
    played = start_duel({}, {"hp": 5})
    played.act("a attack b", dice=[20, face])
    assert (get_creature_view(played)["hp"], get_creature_view(played)["up"]) == (hp, up)


@rule("dp.range")
@pytest.mark.parametrize(("at", "penalty"), [("C1", 0), ("D1", 2), ("E1", 2), ("F1", 4), ("C3", 2)])
def test_each_further_increment_costs_two(at, penalty):
    assert get_min_face(build_duel({"weapons": [BOW]}, {"at": at})) == 10 + penalty


@rule("dp.range")
@pytest.mark.parametrize(
    ("weapon", "options", "last", "penalty", "beyond"),
    [
        (BOW, {}, "U1", 18, "V1"),
        (SPEAR, {}, "K1", 8, "L1"),
        (BOW, {"ranged_increments": 2, "range_penalty": -5}, "E1", 5, "F1"),
        (SPEAR, {"thrown_increments": 1}, "C1", 0, "D1"),
        (SWORD | {"traits": ["thrown"]}, {"increment": 1}, "F1", 8, "G1"),
    ],
)
def test_the_last_increment(weapon, options, last, penalty, beyond):
    a, action = {"attack": 9, "weapons": [weapon]}, "a attack b" + " throw=yes" * (weapon != BOW)
    assert get_min_face(build_duel(a, {"at": last}, options=options), action) == 1 + penalty
    assert (
        capture_refusal_rule(start_duel(a, {"at": beyond}, options=options), action) == "dp.range"
    )


@rule("dp.range")
def test_cover_adds_two_to_the_dc():
    a, b = {"weapons": [BOW | {"increment": 9}]}, {"at": "D1"}
    assert get_min_face(build_duel(a, b, rows="..%.")) == 12
    assert get_min_face(build_duel(a, b, rows=".%..")) == 10
    assert get_min_face(build_duel(a, b, rows="..%.", options={"cover_bonus": 4})) == 14
    assert capture_refusal_rule(start_duel(a, b, rows=".#.."), "a attack b") == "board.sight"
    assert capture_refusal_rule(start_duel(a, b, rows=".*.."), "a attack b") == "board.sight"
    assert capture_refusal_rule(start_duel(a, b, rows=".=.."), "a attack b") == "board.effect"


@rule("dp.range")
@pytest.mark.parametrize("face", [1, 20])
def test_a_thrown_weapon_lands_on_the_target_until_picked_up(face):
    played = start_duel({"weapons": [SPEAR]}, {"at": "D1"})
    played.act("a attack b throw=yes", dice=[face])
    assert played.state()["marks"] == [{"kind": "dropped", "at": "D1", "label": "spear"}]
    assert capture_refusal_rule(played, "a pick-up") == "dp.maneuver-kinds"
    for action in ("a move C1", "a end", "b end"):
        played.act(action)
    assert capture_refusal_rule(played, "a attack b") == "dp.weapon"
    played.act("a pick-up")
    played.act("a attack b")
    assert played.state()["marks"] == []


def test_the_gm_can_change_weapons_and_what_is_held():
    played = start_duel({"weapons": [SPEAR, SWORD, BOW]})
    played.act("a attack b throw=yes")
    played.act("gm set a weapons.spear.damage=2d6")
    assert get_creature_view(played, "a")["stats"]["holds"] == "nothing"
    played.act("gm set a held=Spear")
    assert (get_creature_view(played, "a")["stats"]["holds"], played.state()["marks"]) == (
        "spear",
        [],
    )
    played.act("gm set a held=bow")
    played.act("gm set a weapons.bow.damage=2d6")
    assert get_creature_view(played, "a")["stats"]["holds"] == "bow"
    with pytest.raises(fracas.InputError, match="did you mean 'sword'"):
        played.act("gm set a held=swrod")
    played.act("gm set a weapons=[club]")
    assert get_creature_view(played, "a")["stats"]["holds"] == "club"
    with pytest.raises(fracas.FileError, match="did you mean 'sword'"):
        start_duel({"now": {"held": "swrod"}})
