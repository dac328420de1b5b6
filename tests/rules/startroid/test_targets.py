"""Which attacks can be made, and on whom."""

import pytest
from common import get_creature_view
from rules.startroid.firing_range import (
    BLADE,
    GUN,
    HP,
    assert_refused,
    build_blue_sheet,
    build_bonus,
    build_red_sheet,
    define_power,
    measure_damage,
    measure_losses,
    start_fight,
)

rule = pytest.mark.rule
cases = pytest.mark.parametrize

SMOKE, FIELD, WALL = ["..*....."], ["..=....."], ["..#....."]


@rule("st.process")
def test_an_attack_takes_the_standard_action_and_rolls_only_damage():
    fight = start_fight(gun={"damage": "4+1d6"})
    events = fight.act("a attack b", dice=[3])
    assert [event.dice for event in events if event.dice] == [(3,)]
    assert get_creature_view(fight)["hp"] == HP - 7
    assert get_creature_view(fight, "a")["actions"] == ["move", "minor"]
    assert_refused(fight, "a attack b", "st.turn")


@rule("st.process", "st.weapon-dice")
@cases("options, damage", [({}, 3), ({"unarmed_damage": 5}, 7)])
def test_everybody_has_a_basic_attack(options, damage):
    assert (
        measure_damage(start_fight({"weapons": [], "str": 2}, {"at": "B1"}, options=options))
        == damage
    )


@rule("st.melee")
@cases(
    "sheet, params, reach",
    [
        ({}, "", 1),
        ({"reach": 2}, "", 2),
        ({"weapons": [BLADE | {"reach": 3}]}, "", 3),
        ({"weapons": [BLADE | {"range": 2}]}, "", 2),
        ({"bonuses": [build_bonus("reach", 1, "feat"), build_bonus("reach", 2, "feat")]}, "", 3),
        (define_power(range=2), "power=p", 2),
        (define_power(kind="melee") | {"weapons": [GUN]}, "power=p", 1),
    ],
)
def test_reach(sheet, params, reach):
    sheet, action = {"weapons": [BLADE]} | sheet, f"a attack b {params}"
    assert measure_damage(start_fight(sheet, {"at": [reach, reach]}), action) == 10
    assert_refused(start_fight(sheet, {"at": [reach + 1, 0]}), action, "st.melee")


@rule("st.ranged")
@cases("fields, squares", [({}, 6), ({"range": "weapon"}, 6), ({"range": 3}, 3), ({"range": 9}, 9)])
def test_range(fields, squares):
    assert (
        measure_damage(
            start_fight(define_power(**fields), {"at": [squares, squares]}), "a attack b power=p"
        )
        == 10
    )
    assert_refused(
        start_fight(define_power(**fields), {"at": [squares + 1, 0]}),
        "a attack b power=p",
        "st.ranged",
    )


@rule("st.ranged")
def test_a_power_reaches_anything_in_sight():
    assert (
        measure_damage(
            start_fight(define_power(range="sight"), {"at": "L12"}), "a attack b power=p"
        )
        == 10
    )
    assert_refused(
        start_fight(define_power(range="sight"), rows=SMOKE), "a attack D1 power=p", "st.ranged"
    )


@rule("st.multiple")
@cases(
    "fields, targets, lost",
    [
        ({"attacks": 2}, "b", {"b": 7}),
        ({"attacks": 2}, "c b", {"c": 2, "b": 5}),
        ({"attacks": 2, "targets": 1}, "b b", {"b": 7}),
        ({"targets": 3}, "b c", {"b": 2, "c": 5}),
    ],
)
def test_each_of_several_attacks_has_its_own_roll(fields, targets, lost):
    fight = start_fight(
        define_power(**fields), {}, build_blue_sheet("c", "A3"), gun={"damage": "1d6"}
    )
    assert measure_losses(fight, f"a attack {targets} power=p", dice=[2, 5]) == lost


@rule("st.multiple")
@cases(
    "fields, targets, broken",
    [
        ({"attacks": 2}, "b b c", "st.multiple"),
        ({"attacks": 2, "targets": 1}, "b c", "st.multiple"),
        ({"targets": 2}, "b b", "st.multiple"),
        ({"attacks": 2}, "b far", "st.ranged"),
    ],
)
def test_every_target_must_be_eligible(fields, targets, broken):
    fight = start_fight(
        define_power(**fields), {}, build_blue_sheet("c", "A3"), build_blue_sheet("far", "H1")
    )
    assert_refused(fight, f"a attack {targets} power=p", broken)


@rule("st.multiple", "st.resistance")
def test_each_of_several_attacks_is_resisted():
    assert (
        measure_damage(start_fight(define_power(attacks=3), {"str": 4}), "a attack b power=p") == 18
    )


@rule("st.two-weapons")
def test_two_weapons_give_one_attack():
    sheet = {"weapons": [GUN, GUN | {"id": "cannon", "damage": 20}]}
    assert measure_damage(start_fight(sheet)) == 10
    fight = start_fight(sheet)
    assert_refused(fight, "a attack b b", "st.two-weapons")
    assert measure_damage(fight, "a attack b weapon=cannon") == 20
    assert_refused(fight, "a attack b weapon=gun", "st.turn")


@rule("st.two-weapons", "st.process")
def test_a_power_takes_the_first_weapon_that_suits_it():
    sheet = define_power(kind="ranged", damage="[W]+1") | {"weapons": [BLADE | {"damage": 3}, GUN]}
    assert measure_damage(start_fight(sheet), "a attack b power=p") == 11
    assert_refused(start_fight(sheet), "a attack b power=p weapon=blade", "st.process")


@rule("st.targeting")
@cases("rows", [SMOKE, FIELD, WALL])
def test_a_target_needs_sight_and_effect(rows):
    assert_refused(start_fight(rows=rows), "a attack b", "st.targeting")


@rule("st.targeting", "st.cm")
def test_a_guess_needs_only_effect_and_counts_as_concealed():
    assert measure_damage(start_fight(rows=SMOKE), "a attack D1") == 7
    assert (
        measure_damage(
            start_fight({}, {"hidden": True}, options={"guess_conceals": False}), "a attack D1"
        )
        == 10
    )
    assert_refused(start_fight(rows=FIELD), "a attack D1", "st.targeting")
    assert_refused(start_fight(), "a attack H1", "st.ranged")


@rule("st.targeting")
def test_the_square_of_an_enemy_in_sight_is_no_guess():
    assert measure_damage(start_fight(), "a attack D1") == 10
    assert measure_damage(start_fight({}, {"space": 2}), "a attack E2") == 10
    assert_refused(start_fight(define_power(targets=2)), "a attack b D1 power=p", "st.multiple")


@rule("st.multiple")
def test_an_attacker_that_falls_makes_no_more_attacks():
    recoil = {"effects": [{"to": "self", "damage": 2}]}
    for life, damage in ((1, 10), (2, 20)):
        fight = start_fight(define_power(attacks=2) | {"hp": 1, "life": life}, gun=recoil)
        assert measure_damage(fight, "a attack b power=p") == damage


@rule("st.targeting")
def test_a_hidden_enemy_must_be_guessed_at():
    fight = start_fight({}, {"hidden": True})
    assert_refused(fight, "a attack b", "st.targeting")
    assert measure_damage(fight, "a attack D1") == 7


@rule("st.targeting")
def test_a_wrong_guess_spends_the_action_and_the_dice():
    fight = start_fight(gun={"damage": "1d6", "crit": 20})
    assert measure_losses(fight, "a attack E1", dice=[4, 20]) == {}
    assert_refused(fight, "a attack D1", "st.turn")


@rule("st.targeting")
def test_a_personal_power_affects_only_its_user():
    fight = start_fight(define_power(range="personal", effects=[{"heal": 5}]) | {"now": {"hp": 50}})
    assert_refused(fight, "a attack b power=p", "st.targeting")
    assert measure_losses(fight, "a attack power=p") == {"a": -5}


@rule("st.targeting")
def test_a_power_without_damage_has_only_its_effects():
    aid = define_power(
        damage="none", affects="allies", uses=1, action="minor", effects=[{"heal": 5}]
    )
    fight = start_fight(
        aid, {}, build_red_sheet("c", "A3", now={"hp": 50}), gun={"ongoing": {"damage": 3}}
    )
    assert_refused(fight, "a attack b power=p", "st.targeting")
    assert measure_losses(fight, "a attack c power=p") == {"c": -5}
    assert get_creature_view(fight, "c")["conditions"] == []
    assert_refused(fight, "a attack c power=p", "homebrew.uses")


@rule("st.targeting")
def test_a_personal_power_may_be_left_to_the_story():
    fight = start_fight(define_power(range="personal"))
    assert_refused(fight, "a attack b power=p", "st.targeting")
    assert measure_losses(fight, "a attack power=p") == {}
    assert_refused(fight, "a attack b", "st.turn")
