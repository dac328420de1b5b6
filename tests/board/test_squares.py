from fractions import Fraction
from itertools import product
from math import atan2, cos, pi, sin

import pytest
from board.scenes import parse_squares

from fracas.board import (
    Board,
    compute_direction,
    compute_gap,
    format_square,
    is_square,
    list_squares,
    parse_square,
)
from fracas.errors import InputError

rule = pytest.mark.rule


@pytest.mark.parametrize(
    ("name", "square"), [("A1", (0, 0)), ("Z10", (25, 9)), ("AA1", (26, 0)), ("BA3", (52, 2))]
)
def test_names(name, square):
    assert parse_square(name) == parse_square(f" {name.lower()} ") == square
    assert format_square(square) == name


@pytest.mark.parametrize("text", ["", "A", "7", "A0", "2B", "A-1", "é1", "A١", "A" + "9" * 5000])
def test_what_is_not_a_square(text):
    assert not is_square(text)
    with pytest.raises(InputError, match="not a square"):
        parse_square(text)


@rule("board.distance")
def test_distance_runs_between_nearest_squares():
    board = Board(9, 9, diagonals="two")
    assert board.distance(*parse_squares("A1 C1"), 2, 2) == 1
    for b, a_size, b_size in product(board.block((0, 0), 7, 7), (1, 2, 3), (1, 2, 3)):
        pairs = product(list_squares((3, 3), a_size), list_squares(b, b_size))
        steps = [(abs(p[0] - q[0]), abs(p[1] - q[1])) for p, q in pairs]
        assert board.distance((3, 3), b, a_size, b_size) == min(map(sum, steps))
        assert compute_gap((3, 3), b, a_size, b_size) == min(map(max, steps))


@rule("board.diagonals")
@pytest.mark.parametrize(
    ("diagonals", "expected"),
    [
        ("one", [1, 2, 3, 4]),
        ("two", [2, 4, 6, 7]),
        ("alternate", [1, 3, 4, 5]),
        ("euclidean", [2, 3, 5, 5]),
    ],
)
def test_diagonals(diagonals, expected):
    board = Board(9, 9, diagonals=diagonals)
    assert [board.distance((0, 0), square) for square in parse_squares("B2 C3 D4 E4")] == expected
    assert board.is_within((0, 0), (4, 3), expected[3])
    assert not board.is_within((0, 0), (4, 3), expected[3] - Fraction(1, 1000))
    assert len(board.burst((4, 4), 1)) == 9


@rule("board.diagonals")
def test_euclidean_ranges_are_not_rounded():
    board = Board(9, 9, diagonals="euclidean")
    assert board.compute_squared_distance((0, 0), (1, 1)) == 2
    assert board.is_within((0, 0), (1, 1), Fraction(142, 100))
    assert not board.is_within((0, 0), (1, 1), Fraction(141, 100))


def test_direction_is_the_nearest_of_eight():
    assert compute_direction((1, 1), (1, 1)) == (0, 0)
    for dx, dy in set(product(range(-30, 31), repeat=2)) - {(0, 0)}:
        angle = round(atan2(dy, dx) / (pi / 4)) * pi / 4
        assert compute_direction((0, 0), (dx, dy)) == (round(cos(angle)), round(sin(angle)))
