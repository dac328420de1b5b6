"""A player cannot find a hidden creature without paying for it."""

import pytest
from common import get_creature_view
from engine.tables import BySide, assert_refused, start_table

import fracas

pytestmark = pytest.mark.rule("board.hidden")
WIDE = "\n".join(["." * 20] * 5)
FAR = {"at": "H1"}


def build_lurker(at, **more):
    return {"name": "Lurker", "side": "blue", "at": at, "hidden": True, "initiative": 1} | more


@pytest.mark.parametrize("hidden", [True, False])
def test_distance_is_refused_first(hidden):
    fight = start_table(WIDE, b=FAR, lurker=build_lurker("T5", hidden=hidden))
    assert "squares, and A has" in assert_refused(fight, "a move T5", side="red").reason


@pytest.mark.parametrize(
    ("action", "at", "ends"),
    [
        ("a move A2", "A2", "A1"),
        ("a move A4", "A4", "A3"),
        ("a move A2 A3 A4 A5", "A3", "A2"),
        ("a move A2 A3 A4", "B3", "A4"),
    ],
)
@pytest.mark.parametrize("side", ["red", None])
def test_a_move_that_meets_a_hidden_creature_is_taken_and_stops(action, at, ends, side):
    fight = start_table(b=FAR, lurker=build_lurker(at))
    before = get_creature_view(fight, "a")["actions"]
    events = fight.act(action, side=side, react="never", reactions={"lurker": "never"})
    assert get_creature_view(fight, "a")["at"] == ends
    assert len(get_creature_view(fight, "a")["actions"]) == len(before) - 1
    stopped = f"A stops at {ends}: somebody unseen is in the way"
    assert (stopped in [event.text for event in events]) == (at != "B3")


def test_no_route_goes_round_a_hidden_creature():
    fight = start_table(".....\n.#.#.\n.....", b={"at": "E3"}, c=None, lurker=build_lurker("B1"))
    fight.act("a move C1", side="red", reactions={"lurker": "never"})
    assert get_creature_view(fight, "a")["at"] == "A1"


def test_a_stopped_move_does_not_end_on_an_ally():
    fight = start_table(b=FAR, c={"at": "A3"}, lurker=build_lurker("A4"))
    fight.act("a move A2 A3 A4 A5", side="red", reactions={"lurker": "never"})
    assert get_creature_view(fight, "a")["at"] == "A2"


def test_its_own_side_goes_round_it():
    fight = start_table(b=FAR, lurker=build_lurker("A3", side="red"))
    assert_refused(fight, "a move A3", "Lurker is at A3", side="red")


def test_a_door_that_a_hidden_creature_blocks_costs_the_action():
    fight = start_table(".+...", b={"at": "E1"}, c=None, lurker=build_lurker("C1"))
    for ruling in ("gm door B1 open", "gm place lurker B1"):
        fight.act(ruling)
    assert_refused(fight, "a door", "Lurker is in the doorway")
    before, layout = get_creature_view(fight, "a")["actions"], fight.scene.table.layout
    events = fight.act("a door", side="red")
    assert [event.text for event in events] == ["A tries to act, but somebody unseen prevents it"]
    assert fight.log()[-1].events[-1].text == "Lurker is in the doorway"
    assert fight.scene.table.layout == layout
    assert len(get_creature_view(fight, "a")["actions"]) == len(before) - 1


def test_spare_dice_do_not_find_a_hidden_watcher():
    def capture_refusal(at):
        sword = {"id": "sword", "kind": "melee", "damage": "1d8"}
        sheets = [
            {"id": "a", "side": "red", "at": "B2", "hp": 50, "initiative": 9},
            build_lurker(at, hp=9, weapons=[sword]),
        ]
        fight = fracas.start({"ruleset": "saga", "combatants": sheets})
        return str(
            assert_refused(fight, "a move A2", dice=[3], side="red", reactions={"lurker": "ask"})
        )

    assert capture_refusal("C2") == capture_refusal("H8")


def test_a_hidden_member_does_not_show_in_its_sides_turn():
    sheets = {"a": {"hidden": True}, "b": FAR}
    fight = start_table(ruleset=BySide, **sheets)
    state = fight.state("blue")
    assert (state["turn"], state["may_act"], state["order"]) == ("c", ["c"], ["c", "b"])
    assert_refused(fight, "b end", "it is C's turn", side="blue")


def start_crusade_fight(**hidden):
    scores = dict.fromkeys(("ws", "bs", "s", "t", "ag", "wp"), 40) | {"hp": 10}
    sheets = [
        {"id": "a", "side": "red", "at": "B2", "initiative": 9} | scores,
        {"id": "b", "side": "blue", "at": "H8", "initiative": 5} | scores,
        build_lurker(**hidden) | scores,
    ]
    return fracas.start({"ruleset": "crusade", "combatants": sheets}, seed=1)


def test_an_action_that_only_a_hidden_creature_would_allow_is_refused():
    assert_refused(start_crusade_fight(at="C2"), "a disengage A2", "not engaged", side="red")


def test_one_held_by_a_hidden_creature_can_struggle():
    fight = start_crusade_fight(at="C2", initiative=20)
    fight.act("lurker grapple a", dice=[1], react="never")
    fight.act("lurker end")
    assert "grappled" in get_creature_view(fight, "a")["conditions"]
    assert any(event.kind == "roll" for event in fight.act("a grapple", side="red"))
