"""The square sizes that a picture's file name suggests, as in `crypt 30x20` or `crypt 140ppi`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_DIMENSIONS = re.compile(r"(?<![\d.])(\d{1,3}) ?(?:ft|['′])? ?[x×] ?(\d{1,3})(?!\d)")
_RESOLUTION = re.compile(r"(?<![\d.x×])(\d{2,3})[ _-]?(?:px|p[px][igs]|dpi)(?![a-z])")
_FEET_PER_SQUARE = 5
_MIN_SQUARES_IN_FEET = 4
#: Dimensions that could be feet are read as feet first if they would give a smaller square.
_MIN_USUAL_SQUARE_PIXELS = 32
_MAX_MARGIN_SQUARES = 3


class NamedGrid(NamedTuple):
    """`margin` counts the squares on each side that the name leaves out."""

    square: float
    margin: int = 0
    is_likely: bool = True
    is_feet: bool = False


def parse_named_grids(name: str, width: int, height: int) -> Iterator[NamedGrid]:
    """Yield each reading of `name` that fits a picture of `width` by `height` pixels."""
    name = name.casefold()
    for numbers in _DIMENSIONS.findall(name):
        first, second = map(int, numbers)
        if not first or not second or (first, second) == (width, height):
            continue
        has_small_squares = max(width, height) / max(first, second) < _MIN_USUAL_SQUARE_PIXELS
        may_be_feet = (
            first % _FEET_PER_SQUARE == second % _FEET_PER_SQUARE == 0
            and min(first, second) >= _FEET_PER_SQUARE * _MIN_SQUARES_IN_FEET
        )
        prefers_feet = may_be_feet and has_small_squares
        for unit in (1, _FEET_PER_SQUARE) if may_be_feet else (1,):
            for square, margin in _fit_dimensions(first // unit, second // unit, width, height):
                is_feet = unit == _FEET_PER_SQUARE
                yield NamedGrid(square, margin, is_feet == prefers_feet, is_feet)
    for pixel_count in _RESOLUTION.findall(name):
        # It may be a print resolution, unless it divides the picture into whole squares.
        if square := int(pixel_count):
            yield NamedGrid(square, is_likely=width % square == height % square == 0)


def _fit_dimensions(
    first: int, second: int, width: int, height: int
) -> Iterator[tuple[float, int]]:
    """Yield (square, margin). A name may give the height first."""
    for margin in range(_MAX_MARGIN_SQUARES + 1):
        for columns, rows in dict.fromkeys([(first, second), (second, first)]):
            square = width / (columns + 2 * margin)
            height_error = abs((rows + 2 * margin) * square - height)
            if height_error < square / 4 and (not margin or square.is_integer()):
                yield square, margin
