"""Overwatch, suppressive fire and pinning."""

import json
from fractions import Fraction

import pytest
from common import get_conditions, get_creature
from rules.crusade.helpers import (
    FRAG,
    GUN,
    MISS,
    assert_refused,
    build_ally,
    build_enemy,
    build_rows,
    get_hp_lost,
    get_square,
    get_target_number,
    list_target_numbers,
    list_verbs,
    start_shootout,
    take_action,
)

import fracas
from fracas.cli import main

rule = pytest.mark.rule
cases = pytest.mark.parametrize

CALM = 1


def start_overwatch(order="", b=(), *more, a=(), **settings):
    """`a` watches along row 3, and it is b's turn. At H, the zone is rows 1 to 5."""
    fight = start_shootout({"ag": 40} | dict(a), {"weapons": [GUN]} | dict(b), *more, **settings)
    take_action(fight, f"a overwatch T3 {order}"), take_action(fight, "a end")
    return fight


def list_shooters(events):
    return "".join(
        event.who for event in events if event.kind == "roll" and event.label == "attack"
    )


def start_pinned_turn(b=(), *more, **settings):
    """`b` is pinned by `a`, and it is b's turn."""
    fight = start_shootout({}, {"weapons": [GUN]} | dict(b), *more, **settings)
    take_action(fight, "a suppress b", MISS, MISS), take_action(fight, "a end")
    return fight


@rule("cr.overwatch")
@cases(
    ("trigger", "deed", "fires"),
    [
        (trigger, deed, deed in sets_off)
        for trigger, sets_off in {
            "any": ["enters", "moves", "attacks"],
            "enters": ["enters"],
            "moves": ["enters", "moves"],
            "attacks": ["attacks"],
            "call": [],
        }.items()
        for deed in ("enters", "moves", "attacks", "skirts", "snipes")
    ],
)
def test_triggers(trigger, deed, fires):
    square, action = {
        "enters": ("H6", "move H5"),
        "moves": ("H3", "move H4"),
        "attacks": ("H5", "attack a"),
        "skirts": ("H7", "move H6"),
        "snipes": ("H6", "attack a"),
    }[deed]
    events = start_overwatch(f"trigger={trigger}", {"at": square}).act(
        f"b {action}", react="always"
    )
    assert ("a" in list_shooters(events)) == fires


@rule("cr.overwatch")
def test_the_shot_is_a_question_and_uses_the_named_mode():
    fight = start_overwatch("mode=full", {"at": "H7"})
    take_action(fight, "b move H4", react="ask")
    assert (fight.question.who, fight.question.options, get_square(fight, "b")) == (
        "a",
        ("fire", "hold"),
        "H5",
    )
    events = take_action(fight, "fire", 20, 1, 1, 30)
    assert (
        list_target_numbers(events),
        list_target_numbers(events, "pinning"),
        get_square(fight, "b"),
    ) == ([30], [30], "H4")
    fight.undo()
    take_action(fight, "hold", react="ask")
    assert (fight.question, get_square(fight, "b"), get_creature(fight, "a").ammo) == (
        None,
        "H4",
        (),
    )


@rule("cr.overwatch")
def test_the_gm_calls_a_trigger_within_the_zone():
    fight = start_overwatch("trigger=call", {}, build_enemy("c", "H7"))
    with assert_refused("cr.overwatch"):
        fight.act("a trigger c")
    take_action(fight, "a trigger b", 5, 4, 31)
    assert (get_hp_lost(fight), get_conditions(fight, "b")) == (4, ["pinned"])
    with assert_refused("cr.overwatch"):
        start_shootout().act("a trigger b")


@rule("cr.overwatch")
@cases("trigger", ["attacks", "call"])
def test_a_player_cannot_call_the_trigger(trigger):
    fight = start_shootout()
    fight.act(f"a overwatch b trigger={trigger}", side="x")
    with assert_refused("cr.overwatch"):
        fight.act("a trigger b", side="x")
    assert get_creature(fight, "a").ammo == ()


@cases("action", ["attack b evasion=-60", "suppress b pinning=-60"])
def test_only_the_gm_modifies_the_roll_of_an_opponent(action):
    with pytest.raises(fracas.InputError, match="only the GM"):
        start_shootout().act(f"a {action}", side="x")


@rule("cr.overwatch-order")
@cases(("watcher_bonus", "attacker_bonus", "expected"), [(30, 0, "ab"), (30, 30, "ba")])
def test_the_order_compares_agility_with_its_modifiers(watcher_bonus, attacker_bonus, expected):
    watcher = {"ag": 30, "bonuses": [{"to": "ag", "value": watcher_bonus}]}
    attacker = {"ag": 40, "bonuses": [{"to": "ag", "value": attacker_bonus}]}
    events = start_overwatch("", attacker, a=watcher).act(
        "b attack a", dice=[MISS, 1], react="always"
    )
    assert list_shooters(events) == expected


@rule("cr.overwatch")
def test_it_is_a_full_attack_action_that_a_reaction_or_the_next_turn_ends():
    fight = start_shootout()
    take_action(fight, "a overwatch b")
    assert list_verbs(fight, "a") == {"trigger", "drop", "prone", "expose", "end"}
    fight = start_overwatch("trigger=call")
    take_action(fight, "a prone"), take_action(fight, "b attack a", 5, 1)
    assert fight.state()["zones"] and not fight.state("y")["zones"]
    fight.undo()
    take_action(fight, "b attack a", 5, 1, react="always")
    assert get_conditions(fight, "a") == ["prone"]
    fight.undo()
    take_action(fight, "b end")
    assert (get_conditions(fight, "a"), fight.state()["zones"]) == (["prone"], [])


@rule("cr.readings", "cr.overwatch")
@cases(
    ("options", "again", "other", "tests"),
    [
        ({}, "ab", "ac", [2, 0]),
        ({"overwatch_fires": "once"}, "b", "c", [2, 0]),
        ({"overwatch_fires": "each"}, "b", "ac", [2, 0]),
        ({"overwatch_pins_zone": False}, "ab", "ac", [1, 1]),
        ({"overwatch_pins_once": False}, "ab", "ac", [2, 2]),
    ],
)
def test_a_shot_each_time_and_one_pinning_test_a_round(options, again, other, tests):
    brave = {"wp": 200, "weapons": [GUN], "bs": 0}
    fight = start_overwatch(
        "",
        brave,
        build_enemy("c", "K3", **brave),
        build_enemy("out", "H8"),
        a={"bs": 0, "skills": {}},
        always_fails=101,
        always_succeeds=0,
        jam=101,
        modes={"standard": 0},
        **options,
    )
    first = fight.act("b move I3", react="always")
    assert list_shooters(fight.act("b attack a", react="always")) == again
    take_action(fight, "b end")
    second = fight.act("c attack a", react="always")
    assert list_shooters(second) == other
    assert [len(list_target_numbers(events, "pinning")) for events in (first, second)] == tests


@rule("cr.overwatch-order")
@cases(
    ("ag", "dice", "order"),
    [
        (39, (MISS, CALM, MISS), "ab"),
        (41, (MISS, MISS, CALM), "ba"),
        (40, (30, 31, MISS, CALM, MISS), "ab"),
        (40, (31, 30, MISS, MISS, CALM), "ba"),
    ],
)
def test_higher_agility_goes_first(ag, dice, order):
    assert (
        list_shooters(
            take_action(start_overwatch("", {"ag": ag}), "b attack a", *dice, react="always")
        )
        == order
    )


@rule("cr.overwatch-order")
def test_going_first_can_stop_the_other():
    fight = start_overwatch("", {"hp": 1})
    assert list_shooters(take_action(fight, "b attack a", 5, 9, react="always")) == "a"
    take_action(start_overwatch("", {"at": "H5", "ag": 41}), "b move H6", react="always")
    take_action(
        start_overwatch("", {"at": "H5", "ag": 39}), "b move H6", MISS, CALM, react="always"
    )


@rule("cr.modes", "cr.pinning")
@cases(
    ("mode", "options", "tests"),
    [
        ("semi", {}, [20, 20]),
        ("full", {}, [10, 10, 10]),
        ("semi", {"semi_arc": 45, "semi_pinning": 0}, [30] * 3),
        ("full", {"full_arc": 30, "full_pinning": -5}, [25] * 2),
    ],
)
def test_suppressive_fire_covers_an_arc(mode, options, tests):
    fight = start_shootout(
        {}, {}, build_enemy("c", "H4"), build_ally("d", "K6"), build_enemy("e", "H6"), **options
    )
    events = take_action(
        fight, f"a suppress b mode={mode}", MISS, tests[0], *[tests[0] + 1] * (len(tests) - 1)
    )
    assert (list_target_numbers(events), list_target_numbers(events, "pinning")) == ([20], tests)
    assert (
        get_conditions(fight, "b"),
        get_conditions(fight, "c"),
        get_creature(fight, "a").actions,
    ) == (
        [],
        ["pinned"],
        (),
    )


@rule("cr.pinning", "cr.unpinning")
def test_pinning_and_recovery_take_a_situational_modifier():
    fight = start_shootout()
    assert list_target_numbers(
        take_action(fight, "a suppress b mode=full pinning=15", MISS, 26), "pinning"
    ) == [25]
    take_action(fight, "a end")
    assert list_target_numbers(take_action(fight, "b end bonus=5", 35), "recover") == [35]
    assert not get_conditions(fight, "b")


@rule("cr.modes")
@cases(("options", "hits"), [({}, 2), ({"suppress_degrees": 1}, 3)])
def test_suppressive_fire_can_hit(options, hits):
    fight = start_shootout({"bs": 50}, **options)
    take_action(fight, "a suppress I3", 5, *[4] * hits, CALM)
    assert get_hp_lost(fight) == 4 * hits


@rule("cr.pinning", "cr.turn")
@cases("halves", [1, 2])
def test_the_pinned_take_only_half_actions_and_shoot_badly(halves):
    fight = start_pinned_turn(rows=build_rows(G3="%"), pinned_half_actions=halves)
    for action in ("aim full", "overwatch a", "run T3", "suppress a"):
        with assert_refused("cr.pinning"):
            fight.act(f"b {action}")
    assert not list_verbs(fight, "b") & {"run", "overwatch", "suppress", "charge", "advance"}
    assert list_target_numbers(take_action(fight, "b attack a", MISS)) == [20]
    assert ("aim" in list_verbs(fight, "b")) == (halves == 2)


@rule("cr.pinning")
@cases(
    ("marks", "square", "legal"),
    [
        ({"G3": "%", "H3": "%"}, "I3", True),
        ({"G3": "%"}, "I3", False),
        ({"G3": "%", "F3": "%"}, "G3", False),
        ({"G5": "%"}, "H5", True),
        ({"G5": "%"}, "K3", False),
        ({"G9": "%"}, "I3", True),
        ({}, "G3", False),
    ],
)
def test_the_pinned_keep_to_cover_or_make_for_it(marks, square, legal):
    fight = start_pinned_turn(rows=build_rows(**marks))
    if legal:
        take_action(fight, f"b move {square}")
    else:
        with assert_refused("cr.pinning"):
            fight.act(f"b move {square}")


@rule("cr.pinning")
def test_in_the_open_the_turn_goes_on_moving():
    fight = start_pinned_turn()
    with assert_refused("cr.pinning"):
        fight.act("b attack a")
    assert list_verbs(fight, "b") == {"move", "drop", "prone", "expose", "end"}


@rule("cr.unpinning")
@cases(("marks", "number"), [({}, 30), ({"G3": "%"}, 60)])
def test_recovering_at_the_end_of_the_turn(marks, number):
    fight = start_pinned_turn(rows=build_rows(**marks))
    assert list_target_numbers(take_action(fight, "b end", number), "recover") == [number]
    assert not get_conditions(fight, "b")
    fight.undo()
    take_action(fight, "b end", number + 1), take_action(fight, "a end")
    assert list_target_numbers(take_action(fight, "b end", MISS), "recover") == [60]
    take_action(fight, "a attack b", MISS), take_action(fight, "a end")
    assert list_target_numbers(take_action(fight, "b end", MISS), "recover") == [number]


@rule("cr.unpinning")
@cases(("square", "left"), [("F3", ["pinned"]), ("G3", [])])
def test_melee_frees_at_once(square, left):
    fight = start_pinned_turn()
    take_action(fight, "b end", MISS), take_action(fight, f"a move {square}")
    assert get_conditions(fight, "b") == left


@rule("cr.overwatch")
def test_a_called_trigger_takes_a_bonus_and_has_odds():
    fight = start_shootout()
    take_action(fight, "a overwatch b trigger=call bonus=5"), take_action(fight, "a end")
    assert get_target_number(fight, "a trigger b bonus=10") == 65
    # It is b's own turn, so there is no evasion. It fails Willpower 30 seven times in ten.
    odds = fracas.odds(fight, "a trigger b").targets["b"]
    assert (odds.hit, odds.conditions["pinned"]) == (Fraction(55, 100), Fraction(7, 10))


@rule("cr.overwatch")
def test_a_called_trigger_has_a_preview(tmp_path, capsys):
    with start_overwatch("trigger=call") as fight:
        fight.save(path := tmp_path / "a.fight")
    with pytest.raises(SystemExit, match="0"):
        main(["show", str(path), "--preview", "a trigger b", "--json"])
    assert "b" in json.loads(capsys.readouterr().out)["preview"]["creatures"]


@rule("cr.pinning")
@cases(("marks", "reminded"), [({}, True), ({"G3": "%"}, False)])
def test_ending_a_turn_pinned_in_the_open_is_pointed_out(marks, reminded):
    events = take_action(start_pinned_turn(rows=build_rows(**marks)), "b end", MISS)
    assert any("should have moved" in event.text for event in events) == reminded


@rule("cr.unpinning")
@cases(("square", "dice", "number"), [("I3", (1, 1), 30), ("K3", (), 60)])
def test_one_caught_in_a_blast_has_been_shot_at(square, dice, number):
    fight = start_shootout({"weapons": [FRAG]}, {"conditions": ["pinned"]})
    take_action(fight, f"a attack {square}", 5, *dice), take_action(fight, "a end")
    assert list_target_numbers(take_action(fight, "b end", MISS), "recover") == [number]


@rule("cr.modes")
@cases(("square", "victim"), [("F3", "b"), ("E3", "pal")])
def test_suppressive_fire_hits_an_ally_only_when_aimed_at_it(square, victim):
    fight = start_shootout({}, {}, build_ally("pal", "E3"))
    take_action(fight, f"a suppress {square} waive=range", 15, 4, CALM, CALM)
    assert {name: get_hp_lost(fight, name) for name in ("b", "pal")} == {"b": 0, "pal": 0} | {
        victim: 4
    }
