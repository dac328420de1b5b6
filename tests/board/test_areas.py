from fractions import Fraction
from math import atan2, degrees, hypot

import pytest
from board.scenes import format_squares, parse_squares

from fracas.board import Board, list_squares
from fracas.board.limits import CACHED_AREA_SQUARES
from fracas.errors import InputError

pytestmark = pytest.mark.rule("board.shapes")
BOARD = Board(11, 11)
ALL = BOARD.block((0, 0), 11, 11)


def test_the_cache_of_areas_is_limited_by_their_total_of_squares():
    board = Board(200, 200)
    first = board.block((0, 0), 200, 100)
    for top in range(1, CACHED_AREA_SQUARES // len(first) + 3):
        assert board.block((0, top), 200, 100) is board.block((0, top), 200, 100)
    assert (rebuilt := board.block((0, 0), 200, 100)) == first
    assert rebuilt is not first


def test_bursts_and_blocks_are_cut_to_the_map():
    assert format_squares(BOARD.burst((1, 1), 1)) == "A1 B1 C1 A2 B2 C2 A3 B3 C3"
    assert format_squares(BOARD.burst((0, 0), 1)) == "A1 B1 A2 B2"
    assert len(BOARD.burst((4, 4), 1, size=2)) == 16
    assert format_squares(BOARD.block((9, 9), 4, 1)) == "J10 K10"
    assert len(BOARD.burst((4, 4), 10**9)) == len(BOARD.disc((4, 4), 10**9)) == 121


def test_a_disc_includes_its_boundary():
    assert format_squares(BOARD.disc((1, 1), 1)) == "B1 A2 B2 C2 B3"
    assert (3, 4) in BOARD.disc((0, 0), 5)
    assert (3, 4) not in BOARD.disc((0, 0), Fraction(499, 100))


def test_cones():
    assert format_squares(BOARD.cone(*parse_squares("A3 H4"), 3)) == "D1 C2 D2 B3 C3 D3 C4 D4 D5"
    assert format_squares(BOARD.cone(*parse_squares("C3 C1"), 2)) == "B1 C1 D1 C2"
    assert format_squares(BOARD.cone(*parse_squares("C3 E1"), 2)) == "D1 E1 D2 E2"
    assert format_squares(BOARD.cone(*parse_squares("A1 F2"), 1, size=2)) == "C2"
    assert format_squares(BOARD.cone(*parse_squares("A1 F6"), 2, size=2)) == "C3 D3 C4 D4"


def test_lines():
    assert format_squares(BOARD.line(*parse_squares("A1 B1"), 5)) == "B1 C1 D1 E1 F1"
    assert format_squares(BOARD.line(*parse_squares("A1 D2"), 6)) == "B1 C2 D2 E2 F3 G3"
    assert format_squares(BOARD.line(*parse_squares("C3 B2"), 10**9)) == "A1 B2"
    assert format_squares(BOARD.line(*parse_squares("A1 F2"), 2, size=2)) == "C2 D2"


@pytest.mark.parametrize(
    ("toward", "two", "three"),
    [("E3", "D3 D4", "D2 D3 D4"), ("C1", "C2 D2", "B2 C2 D2"), ("A3", "B2 B3", "B2 B3 B4")],
)
def test_a_line_widens_to_the_right_first(toward, two, three):
    assert format_squares(BOARD.line(*parse_squares(f"C3 {toward}"), 1, width=2)) == two
    assert format_squares(BOARD.line(*parse_squares(f"C3 {toward}"), 1, width=3)) == three


def test_a_line_keeps_its_shape_when_turned():
    for x, y in set(ALL) - {(5, 5)}:
        turned = {(10 - j, i) for i, j in BOARD.line((5, 5), (x, y), 4, width=2)}
        assert set(BOARD.line((5, 5), (10 - y, x), 4, width=2)) == turned


@pytest.mark.parametrize("width", [30, 45, 60, 90, 180, 360])
@pytest.mark.parametrize("size", [1, 2])
def test_arcs_agree_with_trigonometry(width, size):
    centre = 5 + (size - 1) / 2
    others = [square for square in ALL if square not in list_squares((5, 5), size)]
    heading = {(x, y): degrees(atan2(y - centre, x - centre)) for x, y in others}
    for toward in others:
        assert list(BOARD.arc((5, 5), toward, width, 5, size)) == [
            (x, y)
            for x, y in others
            if hypot(x - centre, y - centre) <= 5
            and abs((heading[x, y] - heading[toward] + 180) % 360 - 180) <= width / 2 + 1e-9
        ]


def test_a_shape_needs_a_direction():
    for shape in (
        BOARD.cone,
        BOARD.line,
        lambda a, b, n: BOARD.arc(a, b, 30, n),
    ):
        with pytest.raises(InputError, match="B2 gives no direction"):
            shape((1, 1), (1, 1), 3)
