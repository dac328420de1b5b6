"""The grapple, from the first hold to the last."""

import pytest
from common import get_conditions, get_creature
from rules.crusade.helpers import (
    FAR,
    GUN,
    KNIFE,
    MISS,
    PISTOL,
    SWORD,
    assert_refused,
    build_ally,
    build_enemy,
    build_rows,
    get_hp_lost,
    get_square,
    list_target_numbers,
    list_verbs,
    start_duel,
    take_action,
)

rule = pytest.mark.rule
cases = pytest.mark.parametrize


def start_grapple(a=(), b=(), *more, **settings):
    """`a` has `b` in a grapple, and it is a's next turn."""
    fight = start_duel(a, b, *more, **settings)
    take_action(fight, "a grapple b", 1)
    for name in fight.state()["order"]:
        take_action(fight, f"{name} end")
    return fight


def start_victim_turn(*sheets, **settings):
    fight = start_grapple(*sheets, **settings)
    take_action(fight, "a grapple option=hold"), take_action(fight, "a end")
    return fight


def list_grapplers(fight):
    return [name for name in "ab" if {"grappled", "grappling"} & set(get_conditions(fight, name))]


@rule("cr.grapple-start")
@cases(("dice", "holds"), [((31,), False), ((30, 10), False), ((30, 11), True)])
def test_an_unarmed_hit_that_is_not_evaded_starts_it(dice, holds):
    fight = start_duel({}, {"weapons": [GUN]})
    assert list_target_numbers(take_action(fight, "a grapple b", *dice, react="always")) == [30]
    assert (get_conditions(fight, "a"), get_conditions(fight, "b"), get_hp_lost(fight)) == (
        ["grappling"] * holds,
        ["grappled"] * holds,
        0,
    )


@rule("cr.grapple-start")
def test_a_charge_starts_one_and_the_controller_ends_it_at_any_time():
    fight = start_duel({}, {"at": FAR})
    assert list_target_numbers(take_action(fight, "a grapple b mode=charge", 60)) == [60]
    take_action(fight, "a end")
    assert list_verbs(fight, "a") == {"grapple"}
    with assert_refused("cr.grapple-start"):
        fight.act("b grapple option=release")
    take_action(fight, "a grapple option=release")
    assert not list_grapplers(fight)


@rule("cr.grapple-state", "cr.prone")
def test_grapplers_only_grapple():
    for fight, name, other in ((start_grapple(), "a", "b"), (start_victim_turn(), "b", "a")):
        assert list_verbs(fight, name) == {"grapple", "end"}
        for action in (f"attack {other}", "move C5", "aim"):
            with assert_refused("cr.grapple-state"):
                fight.act(f"{name} {action}")
        with assert_refused("cr.prone"):
            fight.act(f"{name} prone")


@rule("cr.grapple-state")
def test_others_get_twenty_and_meet_no_reaction():
    fight = start_victim_turn({}, {}, build_enemy("c", "B3", weapons=[SWORD]))
    take_action(fight, "b end")
    with assert_refused("cr.grapple-state"):
        fight.act("c grapple a")
    assert list_target_numbers(
        take_action(fight, "c attack a waive=ganging", 5, 4, react="always")
    ) == [60]


@rule("cr.grapple-state", "cr.opposed")
@cases(
    ("options", "number", "left"),
    [({}, 50, 1), ({"assist_bonus": 5, "assist_action": "full"}, 40, 0)],
)
def test_two_may_assist_each(options, number, left):
    fight = start_victim_turn(
        {},
        {},
        build_ally("c", "B3"),
        build_ally("d", "E3"),
        build_ally("e", "C4"),
        build_ally("f", "A3"),
        **options,
    )
    take_action(fight, "b end"), take_action(fight, "c assist a")
    assert len(get_creature(fight, "c").actions) == left
    take_action(fight, "c end"), take_action(fight, "d assist"), take_action(fight, "d end")
    for action in ("e assist a", "f assist b"):
        with assert_refused("cr.grapple-state"):
            fight.act(action)
        take_action(fight, f"{action[0]} end")
    assert list_target_numbers(
        take_action(fight, "a grapple option=throw", MISS, MISS), "strength"
    ) == [number, 30]
    take_action(fight, "a end")
    assert list_target_numbers(
        take_action(fight, "b grapple option=break", MISS, MISS), "strength"
    ) == [30, number]


@rule("cr.grapple-control")
def test_it_ends_unless_the_controller_spends_its_turn():
    fight = start_grapple()
    take_action(fight, "a end")
    assert not list_grapplers(fight)
    assert list_grapplers(start_victim_turn()) == ["a", "b"]


@rule("cr.grapple-control")
@cases("wins", [True, False])
def test_damage_and_throw(wins):
    rolls = (30, 31) if wins else (31, 30)
    fight = start_grapple({"s": 30}, {"armor": {"head": 9, "body": 1}})
    take_action(fight, "a grapple option=damage", *rolls, *[9] * wins)
    assert (get_hp_lost(fight), get_creature(fight, "b").fatigue, list_grapplers(fight)) == (
        wins,
        wins,
        ["a", "b"],
    )
    assert not get_creature(fight, "a").actions
    fight.undo()
    take_action(fight, "a grapple option=throw", *rolls)
    assert get_conditions(fight, "b") == ["grappled"] + ["prone"] * wins


@rule("cr.grapple-control", "cr.readings")
@cases(
    ("rolls", "ag", "options", "square"),
    [
        ((30, MISS), 50, {}, "F3"),
        ((10, 20), 50, {}, "H3"),
        ((10, 20), 30, {}, "G3"),
        ((10, 20), 50, {"push_by": "margin"}, "F3"),
        ((MISS, 30), 50, {}, "D3"),
    ],
)
def test_a_push_goes_a_metre_and_one_for_each_degree(rolls, ag, options, square):
    fight = start_grapple({"ag": ag}, **options)
    take_action(fight, "a grapple option=push", *rolls)
    assert (get_square(fight, "a"), get_square(fight, "b"), list_grapplers(fight)) == (
        chr(ord(square[0]) - 1) + "3",
        square,
        ["a", "b"],
    )


@rule("cr.grapple-control")
def test_the_pusher_may_let_go_and_stay_and_a_wall_stops_the_push():
    fight = start_grapple(rows=build_rows(F3="#"))
    take_action(fight, "a grapple option=push", 10, MISS, react="ask")
    assert fight.question.options == ("follow", "stay")
    take_action(fight, "stay")
    assert (get_square(fight, "a"), get_square(fight, "b"), list_grapplers(fight)) == (
        "C3",
        "E3",
        [],
    )


@rule("cr.grapple-control")
@cases(("rolls", "still_down"), [((30, MISS), False), ((MISS, 30), True)])
def test_standing_when_both_are_down(rolls, still_down):
    fight = start_grapple({"conditions": ["prone"]})
    with assert_refused("cr.grapple-control"):
        fight.act("a grapple option=stand")
    take_action(fight, "gm condition b prone")
    take_action(fight, "a grapple option=stand alone=yes")
    assert get_conditions(fight, "b") == ["grappled", "prone"]
    fight.undo()
    take_action(fight, "a grapple option=stand", *rolls)
    assert (get_conditions(fight, "a"), "prone" in get_conditions(fight, "b")) == (
        ["grappling"],
        still_down,
    )


@rule("cr.grapple-control")
def test_ready_then_use():
    fight = start_grapple({"weapons": [GUN, KNIFE]})
    with assert_refused("cr.grapple-control"):
        fight.act("a grapple option=use item=knife")
    with assert_refused("cr.ready"):
        fight.act("a grapple option=ready item=knife")
    take_action(fight, "a drop gun")
    (
        take_action(fight, "a grapple option=ready item=knife"),
        take_action(fight, "a end"),
        take_action(fight, "b end"),
    )
    assert list_target_numbers(
        take_action(fight, "a grapple option=use", 5, 8, react="always")
    ) == [50]
    assert get_hp_lost(fight) == 4


@rule("cr.grapple-control")
def test_the_opponents_item_takes_the_gms_leave():
    fight = start_grapple({}, {"weapons": [PISTOL], "now": {"ammo": {"pistol": 2}}})
    with assert_refused("cr.grapple-control"):
        fight.act("a grapple option=ready weapon=pistol")
    take_action(fight, "a grapple option=ready item=b.pistol", force=True)
    take_action(fight, "a grapple option=release"), take_action(fight, "a end")
    with assert_refused("cr.ready"):
        fight.act("b ready pistol")
    take_action(fight, "b end"), take_action(fight, "a attack b", 5, 4)
    assert (get_hp_lost(fight), get_creature(fight, "a").ammo) == (4, (("b.pistol", 1),))


@rule("cr.grapple-target", "cr.test")
@cases(
    ("option", "rolls", "options", "free"),
    [
        ("break", (30, MISS), {}, True),
        ("break", (MISS, MISS), {}, False),
        ("slip", (40,), {}, True),
        ("slip", (41,), {}, False),
        ("slip", (31,), {"contortionist_uses": "s"}, False),
    ],
)
def test_breaking_or_slipping_leaves_a_half_action(option, rolls, options, free):
    fight = start_victim_turn({}, {"ag": 40, "skills": {"contortionist": 0}}, **options)
    take_action(fight, f"b grapple option={option}", *rolls)
    assert (not list_grapplers(fight), "move" in list_verbs(fight, "b")) == (free, free)
    assert ("grapple" in list_verbs(fight, "b")) == ("attack" in list_verbs(fight, "b")) == free


@rule("cr.grapple-target")
def test_taking_control_swaps_the_roles_and_an_option_follows():
    fight = start_victim_turn()
    with assert_refused("cr.grapple-target"):
        fight.act("b grapple option=throw")
    take_action(fight, "b grapple option=control", MISS, 30)
    assert get_conditions(fight, "b") == ["grappled"]
    fight.undo()
    take_action(fight, "b grapple option=control then=throw", 30, MISS, 30, MISS)
    assert (
        get_conditions(fight, "a"),
        get_conditions(fight, "b"),
        get_creature(fight, "b").actions,
    ) == (
        ["grappled", "prone"],
        ["grappling"],
        (),
    )
    fight.undo()
    take_action(fight, "b grapple option=control", 30, MISS, react="ask")
    take_action(fight, "hold"), take_action(fight, "b end")
    assert get_conditions(fight, "b") == ["grappling"]


@rule("cr.grapple-size")
@cases(
    ("ours", "theirs", "rolls", "wins"),
    [
        (4, 4, (30, 20), False),
        (6, 4, (30, 20), True),
        (5, 4, (30, 20), False),
        (9, 4, (31, MISS), False),
        (4, 6, (20, 30), False),
        (4, 9, (30, 31), True),
    ],
)
def test_size_adds_degrees_only_to_a_success(ours, theirs, rolls, wins):
    fight = start_grapple({"size": ours}, {"size": theirs})
    take_action(fight, "a grapple option=throw", *rolls)
    assert ("prone" in get_conditions(fight, "b")) == wins


@rule("cr.grapple-state")
@cases(
    "ruling",
    [
        "remove a",
        "damage a 200",
        "place a H8",
        "condition a stunned",
        "condition a -grappling",
        "condition b -grappled",
    ],
)
def test_nobody_is_held_by_somebody_who_cannot_hold(ruling):
    fight = start_grapple({}, {}, build_ally("c", "T9"))
    take_action(fight, f"gm {ruling}")
    assert all(
        "grappl" not in str(combatant["conditions"])
        for combatant in fight.state()["combatants"].values()
    )


@rule("cr.grapple-control")
def test_a_prone_controller_can_push_but_not_follow():
    fight = start_duel()
    take_action(fight, "a grapple b", 5)
    for action in ("a end", "b end", "gm condition a prone"):
        take_action(fight, action)
    take_action(fight, "a grapple option=push", 30, MISS, react="ask")
    assert (get_square(fight, "a"), get_square(fight, "b"), get_conditions(fight, "b")) == (
        "C3",
        "F3",
        [],
    )
