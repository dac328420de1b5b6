"""Moves, spaces and doors, as creatures meet them."""

import pytest
from common import get_creature_view
from engine.tables import SWORD, assert_refused, play_actions, start_table

from fracas.board.paths import PathFinder

rule = pytest.mark.rule
BOW = {"id": "bow", "kind": "ranged", "damage": 1}


def capture_move_path(fight, action):
    return " ".join(next(e.squares for e in fight.act(action) if e.kind == "move"))


@rule("board.move")
def test_a_move_takes_the_cheapest_path_or_the_waypoints():
    rows = "....\n~~~.\n...."
    two = {"rows": rows, "b": {"at": "D1"}, "c": None, "top": {"options": {"diagonals": "two"}}}
    assert capture_move_path(start_table(**two), "a move A3") == "A1 A2 A3"
    assert capture_move_path(start_table(**two), "a move C1 C3") == "A1 B1 C1 C2 C3"
    assert assert_refused(start_table(**two), "a move C1 C3 A3").rule == "board.move"


@rule("board.move")
@pytest.mark.parametrize(("rows", "cost"), [("....", 3), (".~..", 4), (".%~.", 5)])
def test_a_move_is_limited_by_speed(rows, cost):
    ends = {"rows": rows + ".", "b": {"at": "E1"}, "c": None}
    assert capture_move_path(start_table(a={"speed": cost}, **ends), "a move D1") == "A1 B1 C1 D1"
    assert_refused(start_table(a={"speed": cost - 1}, **ends), "a move D1", f"costs {cost} squares")


@rule("board.move")
def test_routing_stops_at_the_waypoint_where_the_movement_is_spent(monkeypatch):
    searches, search = [], PathFinder._search_arrivals
    monkeypatch.setattr(
        PathFinder, "_search_arrivals", lambda *args: searches.append(args) or search(*args)
    )
    fight = start_table("." * 26, a={"speed": 6}, b={"at": "Z1"}, c=None)
    assert_refused(
        fight, "a move D1 A1" + " Y1 A1" * 249, "the way to Y1 costs 30 squares, and A has 6"
    )
    assert len(searches) == 3
    assert_refused(fight, "a move D1 A1 B1 Y1", "the way to B1 costs 7 squares")
    assert capture_move_path(fight, "a move D1 A1") == "A1 B1 C1 D1 C1 B1 A1"


@rule("board.move")
def test_a_forced_move_is_routed_to_its_end():
    fight = start_table("." * 26, a={"speed": 6}, b={"at": "Z1"}, c=None)
    fight.act("a move Y1 A1 C1", force=True)
    assert get_creature_view(fight, "a")["at"] == "C1"


@rule("board.move")
def test_a_move_does_not_cut_a_walls_corner():
    fight = start_table(".#.\n...", b={"at": "C1"}, c=None)
    assert capture_move_path(fight, "a move B2") == "A1 A2 B2"
    assert assert_refused(fight, "a move B1", force=True).rule == "board.move"
    assert (
        assert_refused(start_table(".#.\n#..", b={"at": "C1"}, c=None), "a move B2").rule
        == "board.move"
    )


@rule("board.move", "board.space")
def test_allies_and_the_fallen_can_be_passed_but_not_enemies():
    fight = start_table(".....", b={"at": "D1"}, c={"at": "B1"})
    assert assert_refused(fight, "a move B1").rule == "board.space"
    assert assert_refused(fight, "a move D1").rule == "board.space"
    assert assert_refused(fight, "a move E1").rule == "board.move"
    assert capture_move_path(fight, "a move C1") == "A1 B1 C1"
    fight.act("gm damage b 99")
    assert capture_move_path(fight, "a move D1") == "C1 D1"


@rule("board.move")
def test_a_move_to_a_creature_ends_beside_it():
    fight = start_table(".....", b={"at": "E1"}, c=None)
    assert capture_move_path(fight, "a move b") == "A1 B1 C1 D1"
    assert_refused(fight, "a move b", "there already")


@rule("board.move")
def test_a_square_is_not_mistaken_for_a_creature_of_that_name():
    assert (
        capture_move_path(start_table(a3={"side": "blue", "at": "E5"}), "a move A3") == "A1 A2 A3"
    )


@rule("board.space")
def test_a_large_creature_needs_room_for_all_of_it():
    rows = "...#...\n.......\n...#...\n...#..."
    fight = start_table(rows, a={"space": 2}, b={"at": "C4"}, c=None)
    assert assert_refused(fight, "a move E1").rule == "board.move"
    assert assert_refused(fight, "a move B3").rule == "board.space"
    assert assert_refused(fight, "a move A4").rule == "board.move"
    assert capture_move_path(fight, "a move A3") == "A1 A2 A3"


@rule("board.space", "board.distance")
def test_reach_runs_between_the_nearest_squares():
    start_table(a={"space": 2}, b={"space": 2, "at": "C1"}).act("a attack b")
    assert_refused(
        start_table(a={"space": 2}, b={"space": 2, "at": "D1"}), "a attack b", "2 squares away"
    )


@rule("board.space")
def test_a_move_cut_short_does_not_end_on_an_ally():
    snare = {"id": "snare", "save": "will", "dc": 99, "effects": ["grappled"], "squares": ["C1"]}
    fight = start_table(".....", top={"hazards": [snare]}, b={"at": "E1"}, c={"at": "C1"})
    fight.act("a move D1")
    assert get_creature_view(fight, "a")["at"] == "B1"


@rule("board.creatures")
def test_creatures_block_no_line_and_give_no_cover():
    between = {"side": "blue", "at": "C1"}
    fight = start_table("....", a={"weapons": [BOW]}, b={"at": "D1"}, c={"at": "B1"}, d=between)
    fight.act("a attack b", dice=[10])
    assert get_creature_view(fight, "b")["hp"] == 19


@rule("board.move")
def test_a_door_is_worked_from_beside_it_and_takes_a_move():
    fight = start_table("..+..", a={"weapons": [BOW]}, b={"at": "E1"}, c=None)
    assert assert_refused(fight, "a door").rule == "board.move"
    assert assert_refused(fight, "a attack b").rule == "board.sight"
    play_actions(fight, "a move B1", "a door C1")
    assert get_creature_view(fight, "a")["actions"] == []
    play_actions(fight, "a end", "b move C1", "b end")
    assert assert_refused(fight, "a door").rule == "board.space"


@rule("board.move", "homebrew.effect")
@pytest.mark.parametrize(
    ("effect", "start", "c", "end"),
    [
        ({"push": 2}, "B1", "H5", "D1"),
        ({"push": 2}, "B2", "H5", "D4"),
        ({"push": 3}, "B1", "D1", "C1"),
        ({"push": 9}, "B1", "H5", "H1"),
        ({"pull": 1}, "D1", "H5", "C1"),
        ({"pull": 9}, "D1", "H5", "B1"),
    ],
)
def test_forced_movement_is_straight_and_stops_at_what_is_in_the_way(effect, start, c, end):
    hook = SWORD | {"reach": 3, "effects": [effect]}
    fight = start_table(a={"weapons": [hook]}, b={"at": start}, c={"at": c})
    fight.act("a attack b", dice=[20])
    assert get_creature_view(fight, "b")["at"] == end
