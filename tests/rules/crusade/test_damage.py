"""Damage, Zealous Hatred, going down, and cover."""

import pytest
from common import get_conditions, get_creature
from rules.crusade.helpers import (
    FAR,
    GUN,
    MISS,
    SWORD,
    assert_refused,
    build_rows,
    get_hp_lost,
    get_target_number,
    list_hit_locations,
    list_target_numbers,
    start_duel,
    start_melee,
    start_shootout,
    take_action,
)

rule = pytest.mark.rule
cases = pytest.mark.parametrize

CRATE = build_rows(G3="%")
BODY, HEAD = 5, 10


def get_cover_ap(fight, square=(6, 2)):
    return fight.scene.board.get_terrain(square).cover_ap


@rule("cr.damage")
def test_strength_counts_in_melee_and_throws_but_not_in_shots_or_blasts():
    dart = {"id": "dart", "kind": "thrown", "damage": "1d10+3", "range": 10}
    for weapon, square, options, damage in (
        (GUN, FAR, {}, 8),
        (SWORD | {"damage": "1d10+3"}, "D3", {}, 12),
        (dart, FAR, {}, 12),
        (dart, FAR, {"thrown_strength": False}, 8),
        (dart | {"blast": 1}, FAR, {}, 8),
    ):
        fight = start_duel({"s": 40, "weapons": [weapon]}, {"t": 5, "at": square}, **options)
        take_action(fight, "a attack b", BODY, 5)
        assert get_hp_lost(fight) == damage


@rule("cr.damage")
@cases(
    ("damage", "pen", "armor", "t", "taken"),
    [
        (1, 10, 5, 5, 1),
        (9, 2, 5, 30, 3),
        (9, 5, 5, 39, 6),
        (9, 0, 6, 30, 0),
        (9, 0, 7, 30, 0),
        (9, 0, 5, 40, 0),
    ],
)
def test_armour_less_penetration_then_toughness(damage, pen, armor, t, taken):
    fight = start_shootout(
        {"weapons": [GUN | {"damage": damage, "pen": pen}]}, {"armor": armor, "t": t}
    )
    take_action(fight, "a attack b", BODY)
    assert get_hp_lost(fight) == taken


@rule("cr.damage")
@cases(("roll", "taken"), [(BODY, 5), (HEAD, 9), (12, 8)])
def test_armour_is_by_location(roll, taken):
    fight = start_shootout({}, {"armor": {"body": 4, "left-arm": 1}})
    take_action(fight, "a attack b", roll, 9)
    assert get_hp_lost(fight) == taken


@rule("cr.damage")
@cases(("on", "face", "taken"), [(False, 2, 2), (True, 2, 5), (True, 6, 6)])
def test_degrees_may_replace_a_die_in_plain_sight(on, face, taken):
    fight = start_shootout(dos_damage=on)
    events = take_action(fight, "a attack b", BODY, face)
    assert get_hp_lost(fight) == taken
    assert any("5 DoS in place of a die" in event.text for event in events) == (taken != face)


@rule("cr.zealous")
@cases(
    ("face", "armor", "options", "more", "taken"),
    [
        (9, 20, {}, [], 0),
        (10, 20, {}, [], 1),
        (10, 10, {}, [], 1),
        (10, 9, {}, [7], 1),
        (9, 0, {}, [], 9),
        (10, 20, {"zealous_damage": 2}, [], 2),
        (10, 20, {"zealous_hatred": False}, [], 0),
    ],
)
def test_a_ten_deals_one_or_a_critical_effect(face, armor, options, more, taken):
    fight = start_shootout({}, {"armor": armor}, **options)
    events = take_action(fight, "a attack b", BODY, face, *more)
    assert get_hp_lost(fight) == taken
    assert any("critical effect 4 on B's body" in event.text for event in events) == bool(more)


@rule("cr.zealous")
def test_it_happens_once_a_hit_and_only_for_a_kept_die():
    take_action(
        start_shootout({"weapons": [GUN | {"damage": "2d10"}]}), "a attack b", BODY, 10, 10, 1
    )
    take_action(
        start_shootout({"weapons": [GUN | {"damage": "2d10kl1"}]}), "a attack b", BODY, 10, 9
    )


@rule("cr.zealous")
@cases(("roll", "face", "stunned"), [(HEAD, 9, True), (HEAD, 8, False), (BODY, 9, False)])
def test_a_critical_table_gives_effects(roll, face, stunned):
    fight = start_shootout(critical_table=[{"roll": 5, "location": "head", "effects": ["stunned"]}])
    take_action(fight, "a attack b", roll, 10, face)
    assert get_conditions(fight, "b") == ["stunned"] * stunned


@rule("cr.down")
@cases(
    ("damage", "options", "critical", "up"),
    [
        (10, {}, 0, True),
        (11, {}, 1, False),
        (17, {"critical_limit": 8}, 7, True),
        (18, {"critical_limit": 8}, 8, False),
    ],
)
def test_damage_past_zero_is_critical(damage, options, critical, up):
    fight = start_duel({}, {"hp": 10}, **options)
    take_action(fight, f"gm damage b {damage}")
    b = get_creature(fight, "b")
    assert (b.hp, b.critical, b.up) == (0, critical, up)
    take_action(fight, "gm heal b 9")
    b = get_creature(fight, "b")
    assert (b.hp, b.critical, b.up) == (9 - critical, 0, True)


@rule("cr.down")
@cases(
    ("fatigue", "options", "up"), [(2, {}, True), (3, {}, False), (3, {"fatigue_limit": 1}, True)]
)
def test_fatigue_above_tb_is_down(fatigue, options, up):
    fight = start_duel({}, {"fatigue": fatigue}, **options)
    take_action(fight, "a attack b", BODY, 5)
    assert get_creature(fight, "b").up == up


@rule("cr.cover", "cr.cover-ap")
@cases(("roll", "taken"), [(BODY, 1), (17, 1), (19, 1), (HEAD, 9), (11, 9), (12, 9)])
def test_cover_leaves_bs_alone_and_hides_body_and_legs(roll, taken):
    fight = start_shootout(rows=CRATE)
    assert list_target_numbers(take_action(fight, "a attack b", roll, 9)) == [50]
    assert get_hp_lost(fight) == taken


@rule("cr.cover")
@cases(
    ("shows", "roll", "taken"),
    [("body", BODY, 9), ("body", HEAD, 1), ("none", 11, 1), ("legs head", 19, 9)],
)
def test_the_target_picks_what_is_exposed(shows, roll, taken):
    fight = start_shootout(rows=CRATE)
    take_action(fight, f"b expose {shows}")
    take_action(fight, "a attack b", roll, 9)
    assert get_hp_lost(fight) == taken


@rule("cr.cover", "cr.cover-ap")
@cases(("on", "exposed"), [(True, ("head", "left-arm", "right-arm")), (False, ())])
def test_firing_shows_head_and_arms(on, exposed):
    fight = start_shootout(firing_exposes=on)
    take_action(fight, "a expose none")
    take_action(fight, "a attack b", MISS)
    assert get_creature(fight, "a").exposed == exposed


@rule("cr.cover-damage", "cr.damage")
@cases(
    ("roll", "face", "pen", "options", "left", "taken"),
    [
        (BODY, 5, 0, {}, None, 0),
        (BODY, 6, 0, {}, 7, 0),
        (HEAD, 9, 0, {}, None, 5),
        (BODY, 2, 3, {}, None, 0),
        (BODY, 3, 3, {}, 7, 0),
        (BODY, 9, 3, {}, 7, 0),
        (BODY, 9, 10, {}, 7, 7),
        (BODY, 3, 3, {"pen_lowers_cover": False}, None, 0),
        (BODY, 9, 10, {"pen_lowers_cover": False}, 7, 1),
    ],
)
def test_a_hit_that_exceeds_cover_wears_it(roll, face, pen, options, left, taken):
    fight = start_shootout({"weapons": [GUN | {"pen": pen}]}, {"armor": 4}, rows=CRATE, **options)
    take_action(fight, "a attack b", roll, face)
    assert (get_cover_ap(fight), get_hp_lost(fight)) == (left, taken)


@rule("cr.cover-damage", "cr.cover-ap")
def test_cover_wears_within_a_burst_and_then_is_gone():
    fight = start_shootout(rows=CRATE)
    take_action(fight, "a attack b mode=full", 14, 9, 9)
    assert (get_cover_ap(fight), get_hp_lost(fight)) == (6, 1 + 2)
    fight = start_shootout(rows=build_rows(G3="1"))
    take_action(fight, "a attack b mode=full", 14, 9, 9)
    assert (fight.scene.board.get_terrain((6, 2)).name, get_hp_lost(fight)) == ("floor", 8 + 9)


@rule("cr.cover-ap")
@cases(("char", "options", "taken"), [("#", {}, 11), ("#", {"wall_ap": 20}, 7), ("w", {}, 26)])
def test_a_walls_edge_has_sixteen_and_stays_a_wall(char, options, taken):
    gun = {"weapons": [GUN | {"damage": 30}]}
    fight = start_shootout(gun, {"at": "H5"}, rows=build_rows(G5=char), **options)
    take_action(fight, "a attack b", BODY)
    assert get_hp_lost(fight) == taken
    board = fight.scene.board
    assert not board.can_fit((6, 4))
    assert board.view((2, 2), (7, 4)).cover == (char == "#")


@rule("cr.cover-ap")
def test_what_cover_is_and_hides_are_options():
    fight = start_shootout(rows=CRATE, low_cover_ap=2, hidden_locations=["head"])
    take_action(fight, "a attack b", HEAD, 9)
    assert get_hp_lost(fight) == 7
    for on, taken in ((False, 9), (True, 1)):
        fight = start_melee(rows=build_rows(D3="%"), cover_in_melee=on)
        take_action(fight, "a attack b", BODY, 9)
        assert get_hp_lost(fight) == taken


@rule("cr.cover")
@cases(("rows", "ruling", "taken"), [(CRATE, "waive=cover", 9), (None, "add=cover", 1)])
def test_the_gm_adds_or_waives_cover(rows, ruling, taken):
    fight = start_shootout(rows=rows)
    take_action(fight, f"a attack b {ruling}", BODY, 9)
    assert (get_cover_ap(fight), get_hp_lost(fight)) == (None, taken)


@rule("cr.cover-ap")
def test_a_shot_goes_through_smoke_but_not_a_forcefield():
    smoke, screen = (build_rows(**{f"F{y}": char for y in range(1, 10)}) for char in "*=")
    assert get_target_number(start_shootout(rows=smoke)) == 30
    assert get_target_number(start_shootout(rows=smoke, smoke_between=False)) == 50
    with assert_refused("board.sight"):
        start_shootout(rows=smoke, shots_need_sight=True).act("a attack b")
    with assert_refused("board.effect"):
        start_shootout(rows=screen).act("a attack b")


@rule("cr.qualities")
@cases(("spare", "faces", "taken"), [(1, (2, 7), 7), (1, (7, 2), 7), (2, (1, 2, 4), 4)])
def test_tearing_drops_the_lowest(spare, faces, taken):
    fight = start_melee({"weapons": [SWORD | {"qualities": ["tearing"]}]}, tearing_dice=spare)
    take_action(fight, "a attack b", BODY, *faces)
    assert get_hp_lost(fight) == taken


@rule("cr.helpless", "cr.readings")
@cases("state", ["helpless", "sleeping", "unconscious"])
def test_the_helpless_are_hit_without_a_roll_for_twice_the_dice(state):
    sword = {"weapons": [SWORD | {"damage": "1d10+2"}]}
    for options, taken in (({}, 4 + 5 + 2), ({"helpless_doubles_bonuses": True}, 4 + 5 + 4 + 3)):
        fight = start_melee(sword, {"conditions": [state]}, **options)
        assert list_hit_locations(take_action(fight, "a attack b", 4, 5, react="always")) == [
            "body"
        ]
        assert get_hp_lost(fight) == taken


@rule("cr.helpless", "cr.readings")
def test_the_helpless_take_the_most_blows_but_shots_are_rolled():
    helpless, quick = {"conditions": ["helpless"]}, {"talents": ["swift-attack"]}
    take_action(start_melee(quick, helpless), "a attack b mode=swift", *[1] * 8)
    fight = start_melee(quick, helpless, helpless_most_hits=False, unrolled_location="head")
    assert list_hit_locations(take_action(fight, "a attack b mode=swift", 1, 1)) == ["head"]
    take_action(start_shootout({}, helpless), "a attack b", BODY, 1)
    take_action(start_shootout({}, helpless, helpless_shots=True), "a attack b", BODY, 1, 1)
    take_action(start_melee({}, helpless), "a attack b waive=helpless", BODY, 1)
    take_action(start_melee(), "a attack b add=helpless", 1, 1, react="always")


@rule("cr.zealous", "cr.down")
def test_the_gm_sees_critical_damage_and_effects():
    fight = start_shootout({}, {"hp": 12})
    take_action(fight, "a attack b", BODY, 10, 7)
    assert fight.state()["combatants"]["b"]["stats"]["critical effects"] == "body 4"
    take_action(fight, "a attack b", HEAD, 10, 1, force=True)
    assert fight.state()["combatants"]["b"]["stats"] == {
        "critical damage": 8,
        "critical effects": "body 4; head 1",
    }
    fight.undo()
    take_action(fight, "gm set b critical_effects=[]")
    assert "critical effects" not in fight.state()["combatants"]["b"]["stats"]
