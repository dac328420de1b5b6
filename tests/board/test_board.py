import pickle

import pytest
from board.scenes import build_board, parse_squares
from pydantic import TypeAdapter

from fracas.board import (
    MAX_SEGMENTS,
    MAX_SIDE,
    TERRAIN,
    Board,
    Layout,
    Segment,
    Terrain,
    parse_terrain,
)
from fracas.board.terrain import OPAQUE, SLOW, SMOKE, get_terrain_bits
from fracas.errors import InputError


def test_the_terrain_table():
    def format_symbols(predicate):
        return "".join(char for char, terrain in TERRAIN.items() if predicate(terrain))

    assert (
        format_symbols(lambda t: t.blocks_move)
        == format_symbols(lambda t: t.blocks_effect)
        == "#+="
    )
    assert format_symbols(lambda t: get_terrain_bits(t) & (OPAQUE | SMOKE)) == "#+*"
    assert format_symbols(lambda t: get_terrain_bits(t) & SLOW) == "%~"
    assert parse_terrain("Low cover") == parse_terrain("low_cover") == TERRAIN["%"]
    assert build_board(".a", legend={"a": Terrain(arduous=True)}).path_cost((0, 0), [(1, 0)]) == 4


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: parse_terrain("wal"), "did you mean 'wall'"),
        (lambda: Board.from_rows(["..", ".x"]), "'x' at B2"),
        (lambda: Board.from_rows(["..", "."]), "row 2"),
        (lambda: Board.from_rows([]), "0 × 0"),
        (lambda: Board(MAX_SIDE + 1, 1), f"1 to {MAX_SIDE}"),
        (lambda: Board(2, 2, diagonals="euclidian"), "did you mean 'euclidean'"),
        (lambda: Board(2, 2, {(2, 0): TERRAIN["#"]}), "C1 is off"),
        (lambda: Board(2, 2, walls=[Segment(0, 0, 1, 1)] * (MAX_SEGMENTS + 1)), "limit"),
        (lambda: Board(500, 500, walls=[Segment.from_squares(0, 0, 500, 500)] * 501), "limit"),
    ],
)
def test_bad_maps_are_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_a_layout_is_the_same_however_it_was_reached():
    wall, smoke = TERRAIN["#"], Terrain("smoke", height=2)
    one = (
        Layout()
        .paint_square((0, 0), smoke)
        .paint_square((1, 0), smoke)
        .paint_square((0, 0), wall)
        .toggle("C1")
    )
    assert one == Layout().toggle("C1").paint_square((1, 0), smoke).paint_square((0, 0), wall)
    assert Layout().toggle("C1").toggle("C1") == Layout()
    adapter = TypeAdapter(Layout)
    assert adapter.validate_json(adapter.dump_json(one)) == one


@pytest.mark.rule("board.sight", "board.move")
def test_a_layout_changes_its_own_board_and_no_other():
    board = build_board("..+..")
    assert not board.sees(*parse_squares("A1 E1"))
    opened = board.under(Layout().toggle("C1"))
    smoky = board.under(opened.layout.paint_square((3, 0), TERRAIN["*"]))
    assert [b.is_open("C1") for b in (board, opened, smoky)] == [False, True, True]
    assert [b.can_fit((2, 0)) for b in (board, opened, smoky)] == [False, True, True]
    assert [b.sees(*parse_squares("A1 E1")) for b in (board, opened, smoky)] == [False, True, False]
    assert board.under(Layout()) is board
    assert board.under(Layout().paint_square((2, 0), TERRAIN["."])).doors == ()


def test_which_doors_are_at_hand():
    board = build_board("+.... ..... .....", doors=[(3, 1, 3, 2)])

    def list_door_ids(name, size=1):
        return [door.id for door in board.list_doors_beside(*parse_squares(name), size)]

    assert (list_door_ids("B2"), list_door_ids("C1"), list_door_ids("D2"), list_door_ids("E2")) == (
        ["A1"],
        ["door-1"],
        ["door-1"],
        [],
    )
    assert list_door_ids("B2", 2) == ["A1", "door-1"]
    result = {s: [door.id for door in board.list_doors_at(s)] for s in board.block((0, 0), 5, 3)}
    assert {s: ids for s, ids in result.items() if ids} == {
        (0, 0): ["A1"],
        (2, 1): ["door-1"],
        (3, 1): ["door-1"],
    }


def test_a_pickle_holds_the_map_and_not_what_was_worked_out():
    board = build_board("..+..", doors=[(4, 0, 4, 1)], diagonals="two").under(Layout().toggle("C1"))
    size = len(pickle.dumps(board))
    assert board.route((0, 0), [(3, 0)])
    assert len(pickle.dumps(board)) == size
    copy = pickle.loads(pickle.dumps(board))
    assert (copy.diagonals, copy.doors) == ("two", board.doors)
    assert (copy.sees(*parse_squares("A1 D1")), copy.sees(*parse_squares("A1 E1"))) == (True, False)
