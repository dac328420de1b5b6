"""A square that a thin wall crosses is on one side of it, for every question asked of the board."""

from itertools import pairwise, product
from math import cos, sin, tau

import pytest
from board.scenes import build_board, format_squares, parse_squares

import fracas
from fracas.board import Layout, Segment, list_squares
from fracas.board.explored import build_explored_board, list_door_squares
from fracas.board.regions import list_region_squares
from fracas.errors import IllegalAction

pytestmark = pytest.mark.rule("board.thin-walls")

CLEAR, COVERED, HIDDEN = (True, True, False), (True, True, True), (False, False, False)
CIRCLE = [(3.4 + 2.3 * cos(n * tau / 40), 2.9 + 2.3 * sin(n * tau / 40)) for n in range(40)]
#: Polylines that divide a 7 × 6 map in two.
DIVIDERS = {
    "left of the centres": [(3.25, 0), (3.25, 6)],
    "through the centres": [(3.5, 0), (3.5, 6)],
    "level through the centres": [(0, 2.5), (7, 2.5)],
    "a millionth off the centres": [(3.500001, 0), (3.500001, 6)],
    "through the standing points": [(3.500013, 0), (3.500013, 6)],
    "along the offset of a standing point": [(-3, -1), (10, 6)],
    "diagonal": [(0, 0), (6, 6)],
    "antidiagonal": [(0, 6), (6, 0)],
    "zigzag": [(2, 0), (4.5, 1.5), (2.2, 2.9), (3.5, 3.5), (3, 4), (5.1, 6)],
    "circle": [*CIRCLE, CIRCLE[0]],
}


def get_view(board, pair):
    return board.view(*parse_squares(pair))[:3]


@pytest.mark.parametrize("kind", ["walls", "doors", "windows"])
@pytest.mark.parametrize("divider", DIVIDERS)
def test_sight_effect_and_movement_agree_on_the_side_of_each_square(divider, kind):
    segments = [(*start, *end) for start, end in pairwise(DIVIDERS[divider])]
    board = build_board(["." * 7] * 6, **{kind: segments})
    squares = board.block((0, 0), 7, 6)
    first_side = board.compute_reachable((0, 5), 99).keys()
    assert 0 < len(first_side) < len(squares)
    for viewer, size in [*product(squares[::3], [1]), *product(squares[::8], [2])]:
        if not board.can_fit(viewer, size):
            continue
        visible = set(list_region_squares(board.get_field_of_view(viewer, size), 7))
        for target in squares:
            view = board.view(viewer, target, size)
            assert view.sight == (target in visible), (viewer, size, target)
            if (viewer in first_side) != (target in first_side):
                assert (view.sight, view.effect) == (kind == "windows", False), (viewer, target)
            elif any(board.can_step(own, target) for own in list_squares(viewer, size)):
                assert (view.sight, view.effect) == (True, True), (viewer, size, target)


@pytest.mark.parametrize(("x", "same_side", "other_side"), [(2.25, "E1", "A1"), (2.75, "A1", "E1")])
def test_the_wall_behind_a_creature_gives_no_cover(x, same_side, other_side):
    board = build_board(".....", [(x, 0, x, 1)])
    assert get_view(board, f"{same_side} C1") == get_view(board, f"C1 {same_side}") == CLEAR
    assert get_view(board, f"{other_side} C1") == get_view(board, f"C1 {other_side}") == HIDDEN


def test_a_wall_that_hides_part_of_the_footprint_gives_cover():
    board = build_board(".....", [(2.25, 0, 2.25, 0.4)])
    assert get_view(board, "A1 C1") == COVERED


def test_a_creature_sees_along_a_corridor_narrower_than_its_square():
    board = build_board("..... ..... .....", [(0, 1.2, 5, 1.2), (0, 1.8, 5, 1.8)])
    assert (
        format_squares(list_region_squares(board.get_field_of_view((2, 1)), 5)) == "A2 B2 C2 D2 E2"
    )
    assert get_view(board, "C2 A2") == CLEAR


def test_a_solid_square_is_seen_from_both_sides_of_a_thin_wall():
    board = build_board("..#..", [(2.25, 0, 2.25, 1)])
    assert format_squares(list_region_squares(board.get_field_of_view((0, 0)), 5)) == "A1 B1 C1"
    assert format_squares(list_region_squares(board.get_field_of_view((4, 0)), 5)) == "C1 D1 E1"


def test_an_open_door_divides_no_square():
    board = build_board(".....", doors=[(2.25, 0, 2.25, 1)])
    assert get_view(board, "B1 C1") == HIDDEN
    assert get_view(board.under(Layout().toggle("door-1")), "B1 C1") == CLEAR


def test_a_door_behind_a_thin_wall_cannot_be_opened():
    board = build_board(".... ....", [(1.7, 0, 1.7, 2)], doors=[(1.7, 1, 3, 1)])
    assert [door.id for door in board.list_doors_beside((2, 0))] == ["door-1"]
    assert board.list_doors_beside((1, 0)) == ()
    board = build_board("..+.", [(1.7, 0, 1.7, 1)])
    assert [len(board.list_doors_beside(square)) for square in parse_squares("B1 D1")] == [0, 1]


def test_a_room_is_explored_with_its_walls_and_doors_and_nothing_behind_them():
    room_walls = [(2.2, 0, 2.2, 1), (2.2, 2, 2.2, 3)]
    board = build_board(".... .... ....", [*room_walls, (2.3, 0, 2.3, 3)], doors=[(2.2, 1, 2.2, 2)])
    region = board.get_field_of_view((0, 1))
    assert format_squares(list_region_squares(region, 4)) == "A1 B1 A2 B2 A3 B3"
    explored = build_explored_board(board, region)
    assert explored.walls == tuple(Segment.from_squares(*wall) for wall in room_walls)
    assert explored.doors == board.doors
    assert (1, 1) in list_door_squares(board, board.doors[0])


def test_in_a_fight_only_the_creature_on_the_same_side_sees_and_attacks():
    fighter = {"hp": 20, "weapons": ["longsword"]}
    combatants = [
        fighter | {"id": "west", "side": "red", "at": "B1", "initiative": 3},
        fighter | {"id": "east", "side": "green", "at": "D1", "initiative": 2},
        fighter | {"id": "guard", "side": "blue", "at": "C1", "initiative": 1},
    ]
    encounter = {
        "ruleset": "dodge-parry",
        "map": {"rows": ["....."], "walls": [[2.25, 0, 2.25, 1]]},
        "combatants": combatants,
    }
    fight = fracas.start(fracas.load(encounter), seed=1)
    fight.act("gm fog on")
    assert list(fight.state("red")["combatants"]) == ["west"]
    assert list(fight.state("blue")["combatants"]) == ["east", "guard"]
    with pytest.raises(IllegalAction):
        fight.act("west attack guard")
    fight.act("west end")
    fight.act("east attack guard", dice=[20, 4])
    assert fight.state()["combatants"]["guard"]["hp"] < 20
