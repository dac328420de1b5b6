"""Squares, their names, and the distances between spaces."""

import re
from math import isqrt
from typing import Literal

from fracas.errors import InputError

Square = tuple[int, int]
Diagonals = Literal["one", "two", "alternate", "euclidean"]

_NAME = re.compile(r"([A-Za-z]{1,3})0{0,3}([1-9][0-9]{0,4})")


def is_square(text: str) -> bool:
    """Whether `text` has the form of a square's name, on the map or not."""
    return _NAME.fullmatch(text.strip()) is not None


def parse_square(text: str) -> Square:
    """Parse a name such as `B2` or `aa10`."""
    match = _NAME.fullmatch(text.strip())
    if match is None:
        raise InputError(
            f"{text[:40]!r} is not a square; write a column letter and a row number, such as B2"
        )
    column = 0
    for letter in match[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return column - 1, int(match[2]) - 1


def format_square(square: Square) -> str:
    """Return `B2` for (1, 1), or `[x, y]` for a square above or left of the map."""
    x, y = square
    if x < 0 or y < 0:
        return f"[{x}, {y}]"
    letters = ""
    while x >= 0:
        letters = chr(ord("A") + x % 26) + letters
        x = x // 26 - 1
    return f"{letters}{y + 1}"


def list_squares(at: Square, size: int = 1) -> tuple[Square, ...]:
    """Return the squares of the space with top-left square `at`, in reading order."""
    if size == 1:
        return (at,)
    x, y = at
    return tuple((x + i, y + j) for j in range(size) for i in range(size))


def get_reading_order(square: Square) -> tuple[int, int]:
    """Return a row-major sort key."""
    return square[1], square[0]


def compute_offsets(a: Square, b: Square, a_size: int = 1, b_size: int = 1) -> tuple[int, int]:
    """Return the (columns, rows) between the nearest squares of two spaces."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    dx = dx - a_size + 1 if dx > 0 else 1 - dx - b_size
    dy = dy - a_size + 1 if dy > 0 else 1 - dy - b_size
    return dx if dx > 0 else 0, dy if dy > 0 else 0


def compute_gap(a: Square, b: Square, a_size: int = 1, b_size: int = 1) -> int:
    """Return the Chebyshev distance between two spaces: 1 is adjacent, 0 overlapping."""
    if a_size == b_size == 1:
        dx, dy = abs(b[0] - a[0]), abs(b[1] - a[1])
    else:
        dx, dy = compute_offsets(a, b, a_size, b_size)
    return dx if dx > dy else dy


def compute_distance(dx: int, dy: int, diagonals: Diagonals) -> int:
    """Return the distance across `dx` columns and `dy` rows. A euclidean one is rounded up."""
    if dx < dy:
        dx, dy = dy, dx
    if diagonals == "one" or not dy:
        return dx
    if diagonals == "two":
        return dx + dy
    if diagonals == "alternate":
        return dx + dy // 2
    return isqrt(dx * dx + dy * dy - 1) + 1


def compute_direction(a: Square, b: Square) -> tuple[int, int]:
    """Return the nearest of the eight unit steps from `a` to `b`; (0, 0) if equal."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    # An axis counts when the line is over 22.5° off the other one, and tan 22.5° is √2 − 1.
    threshold = (abs(dx) + abs(dy)) ** 2
    return (
        (1 if dx > 0 else -1) if threshold > 2 * dy * dy else 0,
        (1 if dy > 0 else -1) if threshold > 2 * dx * dx else 0,
    )
