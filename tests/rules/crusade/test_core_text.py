"""Clauses of the core rules that no default may override."""

import pytest
from common import get_conditions, get_creature
from rules.crusade.helpers import (
    FRAG,
    GUN,
    KNIFE,
    MISS,
    PISTOL,
    SWORD,
    assert_refused,
    build_ally,
    build_enemy,
    build_rows,
    get_square,
    get_target_number,
    list_target_numbers,
    list_verbs,
    start_duel,
    start_melee,
    start_shootout,
    take_action,
)
from rules.crusade.test_overwatch import CALM, list_shooters, start_overwatch, start_pinned_turn

rule = pytest.mark.rule
cases = pytest.mark.parametrize
asleep = cases("state", ["sleeping", "unconscious", "helpless"])


def start_grapple(a=(), b=(), *more, **settings):
    """`a` controls a grapple with `b`, and it is b's turn."""
    fight = start_duel(a, b, *more, **settings)
    take_action(fight, "a grapple b", 5), take_action(fight, "a end")
    return fight


@rule("cr.grapple-target")
@cases("then", ["attack a", "grapple a", "knock-down a"])
@cases(("option", "dice"), [("break", (1, MISS)), ("slip", (1,))])
def test_any_half_action_may_follow_getting_free(option, dice, then):
    fight = start_grapple()
    take_action(fight, f"b grapple option={option}", *dice)
    fight.act(f"b {then}", react="never")
    assert get_creature(fight, "b").actions == ()


@rule("cr.grapple-control")
@cases(
    ("toward", "ag", "end"),
    [
        ("", 30, "G3"),
        ("toward=D9", 30, "D6"),
        ("toward=D4", 30, "D6"),
        # Two diagonal squares are 2.8 metres, and three are 4.2.
        ("toward=H7", 30, "F5"),
        ("toward=H7", 40, "F5"),
        ("toward=H7", 50, "G6"),
        ("toward=H7", 10, "E4"),
        ("toward=A3", 30, "D3"),
    ],
)
def test_a_push_goes_where_the_controller_picks_and_is_held_in_metres(toward, ag, end):
    fight = start_grapple({"s": 80, "ag": ag})
    take_action(fight, "b end"), take_action(fight, f"a grapple option=push {toward}", 1, MISS)
    assert get_square(fight, "b") == end


@rule("cr.grapple-control")
@cases("words", ["option=push toward=D3", "option=throw toward=H3"])
def test_toward_must_give_a_push_a_direction(words):
    fight = start_grapple()
    take_action(fight, "b end")
    with assert_refused("cr.grapple-control"):
        fight.act(f"a grapple {words}")


@rule("cr.overwatch")
def test_a_move_and_an_attack_draw_a_shot_each():
    fight = start_overwatch()
    assert list_shooters(take_action(fight, "b move J3", MISS, CALM, react="always")) == "a"
    assert list_shooters(take_action(fight, "b attack a", MISS, MISS, react="always")) == "ab"


@rule("cr.overwatch")
@cases(("answer", "dice", "left"), [("attack", (MISS,), []), ("pass", (), ["overwatch"])])
def test_a_free_attack_ends_the_overwatch(answer, dice, left):
    fight = start_overwatch("trigger=call", {"at": "E3"})
    take_action(fight, "gm place b D3"), take_action(fight, "b move F3", react="ask")
    take_action(fight, answer, *dice)
    assert get_conditions(fight, "a") == left


@rule("cr.fog")
@cases(
    ("marks", "number"),
    [
        ({"F3": "*"}, 30),
        ({"F7": "*"}, 50),
        ({"F3": "*", "H3": "*"}, 30),
        ({"F3": "*", "H3": "d"}, 0),
    ],
)
def test_a_target_behind_smoke_is_at_minus_twenty_once(marks, number):
    smoke = {f"F{y}": "*" for y in (2, 4)} if "F3" in marks else {}
    assert get_target_number(start_shootout(rows=build_rows(**smoke, **marks))) == number


@rule("cr.ready")
def test_stowing_is_a_ready_of_its_own_and_dropping_is_free():
    fight = start_shootout({"weapons": [GUN, GUN | {"id": "spare"}]})
    with assert_refused("cr.ready"):
        fight.act("a ready spare")
    take_action(fight, "a ready gun"), take_action(fight, "a ready spare")
    assert (get_creature(fight, "a").primary, get_creature(fight, "a").actions) == ("spare", ())
    fight.undo(), fight.undo()
    take_action(fight, "a drop"), take_action(fight, "a ready spare")
    assert get_creature(fight, "a").actions == ("half",)


@rule("cr.ready", "cr.turn")
def test_drawing_to_attack_takes_a_free_hand_or_drops_what_is_held():
    fight = start_shootout({"weapons": [SWORD, PISTOL]})
    assert list_target_numbers(take_action(fight, "a attack b weapon=pistol", MISS)) == [
        40 + 10 - 20
    ]
    assert (get_creature(fight, "a").primary, get_creature(fight, "a").secondary) == (
        "sword",
        "pistol",
    )
    fight = start_shootout({"weapons": [GUN, PISTOL]})
    assert list_target_numbers(take_action(fight, "a attack b weapon=pistol", MISS)) == [50]
    assert [mark.label for mark in fight.scene.table.marks] == ["gun"]
    with assert_refused("cr.ready"):
        start_shootout({"weapons": [GUN, FRAG]}, drop_to_attack=False).act("a attack b weapon=frag")


@rule("cr.ready", "cr.turn")
def test_suppressive_fire_that_the_gm_allows_with_a_stowed_gun_drops_what_is_held():
    fight = start_shootout({"weapons": [GUN, GUN | {"id": "spare"}]})
    with assert_refused("cr.ready"):
        fight.act("a suppress b weapon=spare")
    fight.act("a suppress b weapon=spare", force=True)
    assert [mark.label for mark in fight.scene.table.marks] == ["gun"]


@rule("cr.helpless", "cr.engaged")
@asleep
def test_the_helpless_engage_nobody(state):
    fight = start_shootout({}, {}, build_enemy("c", "C4", conditions=[state]))
    assert get_target_number(fight) == 50
    assert "hide" in list_verbs(fight, "a") and "disengage" not in list_verbs(fight, "a")
    assert (
        get_target_number(start_shootout({}, {}, build_ally("c", "H4", conditions=[state]))) == 50
    )
    assert get_target_number(start_shootout({}, {}, build_ally("c", "H4"))) == 30


@rule("cr.helpless", "cr.ganging")
@asleep
def test_the_helpless_outnumber_nobody(state):
    assert get_target_number(start_melee({}, {}, build_ally("c", "D4", conditions=[state]))) == 50
    assert (
        get_target_number(
            start_melee({}, {}, build_ally("c", "D4"), build_enemy("d", "C4", conditions=[state]))
        )
        == 60
    )


@rule("cr.helpless", "cr.pinning")
@asleep
def test_the_helpless_shelter_nobody_from_pinning_and_make_no_test(state):
    fight = start_shootout({}, {}, build_ally("c", "I3", conditions=[state]))
    take_action(fight, "a suppress b", MISS, MISS)
    assert (get_conditions(fight, "b"), get_conditions(fight, "c")) == (["pinned"], [state])
    fight = start_duel({"conditions": [state, "pinned"]})
    take_action(fight, "a end")
    assert "pinned" in get_conditions(fight, "a")


@rule("cr.helpless", "cr.opposed")
@asleep
@cases("roll", [30, MISS])
def test_the_helpless_lose_opposed_tests_without_a_roll(state, roll):
    fight = start_duel({}, {"s": 99, "conditions": [state]})
    take_action(fight, "a knock-down b", roll)
    assert "prone" in get_conditions(fight, "b")


@rule("cr.pinning", "cr.overwatch")
@cases(("action", "end"), [("run H9", "H9"), ("charge a", "D3"), ("move N3", "N3")])
def test_pinning_stops_a_full_action(action, end):
    fight = start_overwatch("trigger=moves", {"weapons": [KNIFE]})
    take_action(fight, f"b {action}", MISS, MISS, react="always")
    assert (
        get_square(fight, "b"),
        get_conditions(fight, "b"),
        get_creature(fight, "b").actions,
    ) == (
        "H3",
        ["pinned"],
        (),
    )
    fight.undo()
    fight.act(f"b {action}", dice=[MISS, CALM], react="always")
    assert get_square(fight, "b") == end


@rule("cr.pinning", "cr.overwatch")
@cases(("words", "dice", "order"), [("", (MISS,), "ab"), ("location=head", (), "a")])
def test_pinning_stops_a_full_attack_but_not_a_half_one(words, dice, order):
    assert (
        list_shooters(
            take_action(start_overwatch(), f"b attack a {words}", MISS, MISS, *dice, react="always")
        )
        == order
    )


@rule("cr.pinning")
@cases(
    ("square", "options", "legal"),
    [("J4", {}, True), ("M3", {}, True), ("K1", {}, False), ("J4", {"near_cover": 3}, False)],
)
def test_the_pinned_may_make_for_cover_beyond_a_half_move(square, options, legal):
    fight = start_pinned_turn({"at": "L3"}, rows=build_rows(G7="%"), **options)
    if legal:
        take_action(fight, f"b move {square}")
    else:
        with assert_refused("cr.pinning"):
            fight.act(f"b move {square}")
