"""Turns by side, exhaustion and ongoing damage."""

import pytest
from common import get_creature_view
from rules.startroid.firing_range import (
    HP,
    assert_refused,
    build_blue_sheet,
    build_bonus,
    define_power,
    measure_damage,
    measure_losses,
    start_fight,
)

import fracas

rule = pytest.mark.rule
cases = pytest.mark.parametrize


def start_ongoing_damage(*ongoing, b=None, gun=None, **top):
    """`b` has been shot once for each (damage, type), and its turn starts as `a`'s ends."""
    powers = [
        {"id": f"p{n}", "action": "free", "ongoing": {"damage": damage, "type": kind}}
        for n, (damage, kind) in enumerate(ongoing)
    ]
    fight = start_fight({"powers": powers}, b, gun=gun, **top)
    for power in powers:
        fight.act(f"a attack b power={power['id']} cm=1")
    return fight


@rule("st.ongoing", "st.ongoing-details")
@cases(
    "face, sheet, action, options, ends",
    [
        (9, {}, "b end", {}, False),
        (10, {}, "b end", {}, True),
        (7, {"bonuses": [build_bonus("save", 2)]}, "b end", {}, False),
        (8, {"bonuses": [build_bonus("save", 2)]}, "b end", {}, True),
        (10, {}, "b end bonus=-1", {}, False),
        (9, {}, "b end bonus=1", {}, True),
        (14, {}, "b end", {"save_target": 15}, False),
    ],
)
def test_damage_as_the_turn_starts_and_a_save_as_it_ends(face, sheet, action, options, ends):
    fight = start_ongoing_damage(("1d6", "void"), b=sheet, options=options)
    assert get_creature_view(fight)["hp"] == HP - 20
    assert measure_damage(fight, "a end", dice=[4]) == 4
    assert measure_damage(fight, action, dice=[face]) == 0
    assert get_creature_view(fight)["conditions"] == ([] if ends else ["ongoing-void"])
    assert measure_damage(fight, "a end", dice=[] if ends else [6]) == (0 if ends else 6)


@rule("st.ongoing")
@cases("first, second", [(5, 3), (3, 5), (5, 5)])
def test_within_a_type_only_the_higher_applies(first, second):
    assert measure_damage(start_ongoing_damage((first, "anima"), (second, "ani")), "a end") == 5


@rule("st.ongoing", "st.ongoing-details")
def test_types_apply_and_are_saved_against_separately():
    fight = start_ongoing_damage((5, "anima"), (4, "acid"), b={"int": 1})
    assert measure_damage(fight, "a end") == 7
    fight.act("b end", dice=[10, 9])
    assert get_creature_view(fight)["conditions"] == ["ongoing-anima"]


@rule("st.ongoing-details")
@cases(
    "dice, options, kept",
    [("1d6", {}, "4"), ("1d8", {}, "1d8"), ("1d6", {"ongoing_compared_by": "maximum"}, "1d6")],
)
def test_dice_are_compared_by_their_mean(dice, options, kept):
    fight = start_ongoing_damage((4, "void"), (dice, "void"), options=options)
    assert get_creature_view(fight)["stats"]["ongoing void"] == kept


@rule("st.ongoing-details")
@cases(
    "kind, con, options, damage",
    [
        ("void", 3, {}, 2),
        ("void", 5, {}, 1),
        ("void", 5, {"ongoing_minimum": 0}, 0),
        ("void", 3, {"ongoing_resisted": False}, 5),
        ("rot", 3, {"extra_types": {"rot": "void"}}, 2),
    ],
)
def test_resistance_applies(kind, con, options, damage):
    assert (
        measure_damage(start_ongoing_damage((5, kind), b={"con": con}, options=options), "a end")
        == damage
    )


@rule("st.ongoing-details", "st.vulnerability")
@cases("keeps, damage", [(True, 8), (False, 3)])
def test_fire_goes_on_being_fire(keeps, damage):
    b = {"vulnerabilities": [{"type": "anima", "tag": "fire", "value": -5}]}
    fight = start_ongoing_damage(
        (3, "anima"), b=b, gun={"tags": "fire"}, options={"ongoing_keeps_tags": keeps}
    )
    assert measure_damage(fight, "a end") == damage


@rule("st.ongoing", "st.turn")
def test_where_a_side_has_a_choice_the_turn_starts_when_it_is_claimed():
    fight = start_fight(
        {}, {"hp": 20}, build_blue_sheet("c", "F1"), gun={"ongoing": {"damage": 50}}
    )
    fight.act("a attack b")
    assert measure_losses(fight, "a end") == {}
    assert fight.suggest() == "b begin"
    assert measure_losses(fight, "b attack a") == {"b": 10}  # It falls, and so does not act.
    assert (get_creature_view(fight)["up"], fight.state()["turn"]) == (False, "c")


@rule("st.ongoing")
@cases("face, taken", [(9, 13), (10, 10)])
def test_damage_gained_in_ones_own_turn_is_saved_against_as_it_ends(face, taken):
    grenade = {"kind": "area", "area": {"burst": 1}, "ongoing": {"damage": 3}}
    fight = start_fight(gun=grenade)
    assert measure_losses(fight, "a attack A2") == {"a": 10}
    fight.act("a end", dice=[face])
    fight.act("b end")
    assert get_creature_view(fight, "a")["hp"] == HP - taken


def build_squads(**top):
    names = {"a": "red", "b": "blue", "c": "red", "d": "blue"}
    sheets = [{"id": name, "side": side, "hp": 5} for name, side in names.items()]
    return {"ruleset": "startroid", "combatants": sheets, **top}


@rule("st.turn")
@cases("coin, order", [(1, "acbd"), (2, "bdac")])
def test_a_coin_picks_the_first_side(coin, order):
    assert fracas.start(build_squads(), dice=[coin]).state()["order"] == list(order)


@rule("st.turn")
def test_without_a_coin():
    data = build_squads(options={"coin_flip": False})
    assert {fracas.start(data, seed=seed).state()["turn"] for seed in range(8)} == {"a"}
    data = build_squads()
    for sheet, initiative in zip(data["combatants"], (8, 1, 7, 9), strict=True):
        sheet["initiative"] = initiative
    assert fracas.start(data).state()["order"] == list("dbac")


@rule("st.turn")
def test_a_side_chooses_its_order_each_round():
    fight = fracas.start(build_squads(), dice=[1])
    assert_refused(fight, "b end", "board.turns")
    fight.act("c maneuver brace")
    assert_refused(fight, "a end", "board.turns")
    fight.act("c end")
    assert_refused(fight, "c end", "board.turns")
    for name in "adb":
        fight.act(f"{name} end")
    assert (fight.state()["round"], fight.state()["may_act"]) == (2, ["a", "c"])


@rule("st.turn")
def test_actions_trade_down_and_not_up():
    fight = start_fight(define_power(action="minor"))
    for _ in range(3):
        assert measure_damage(fight, "a attack b power=p") == 10
    assert_refused(fight, "a attack b power=p", "st.turn")
    fight = start_fight()
    assert_refused(fight, "a move A8", "board.move")
    fight.act("a move A7")
    fight.act("a move A1")
    assert_refused(fight, "a move A2", "st.turn")
    assert_refused(fight, "a attack b", "st.turn")
    fight = start_fight(options={"turn_actions": ["standard", "standard"]})
    assert measure_damage(fight) + measure_damage(fight) == 20


@rule("st.turn")
@cases(
    "sheet, options, life, conditions",
    [
        ({"hp": 11}, {}, 10, []),
        ({"hp": 10}, {}, 10, ["exhausted"]),
        ({"hp": 9}, {}, 9, ["exhausted", "injured"]),
        ({"hp": 9}, {"overflow": False}, 10, ["exhausted"]),
        ({"hp": 1}, {}, 1, ["exhausted", "injured"]),
        ({"now": {"hp": 0}}, {"overflow": False}, 0, ["exhausted", "injured", "down"]),
        ({"conditions": ["exhausted"], "life": 11}, {}, 1, ["exhausted", "injured"]),
    ],
)
def test_past_0_hp_damage_comes_off_life(sheet, options, life, conditions):
    fight = start_fight({}, sheet, options=options)
    fight.act("a attack b")
    assert (get_creature_view(fight)["stats"]["life"], get_creature_view(fight)["conditions"]) == (
        life,
        conditions,
    )


@rule("st.turn")
def test_the_exhausted_fight_on_and_healing_ends_it():
    define = {"conditions": [{"id": "exhausted", "modifiers": [build_bonus("damage", -2)]}]}
    fight = start_fight({"now": {"hp": 0}}, define=define)
    assert measure_damage(fight) == 8
    fight.act("gm heal a 1")
    assert get_creature_view(fight, "a")["conditions"] == []


@rule("st.two-weapons", "homebrew.effect")
def test_a_disarmed_creature_picks_its_weapon_up():
    fight = start_fight(gun={"effects": [{"disarm": True}]})
    fight.act("a attack b")
    fight.act("a end")
    assert_refused(fight, "b attack a weapon=gun", "st.two-weapons")
    assert fight.suggest() == "b pick-up gun"
    fight.act("b pick-up")
    assert measure_losses(fight, "b attack a") == {"a": 10}
