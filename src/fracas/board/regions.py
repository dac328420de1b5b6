"""Regions: sets of squares as the bits of one number, so that joining two is a single `|`.

The square (x, y) of a map that is `width` across is bit y × width + x.
"""

import re

from fracas.board.squares import Square

Region = int
#: Consecutive squares of a row: (x, y, length).
Run = tuple[int, int, int]
_ONES = re.compile("1+")


def has_square(region: Region, square: Square, width: int) -> bool:
    x, y = square
    return 0 <= x < width and y >= 0 and bool(region >> y * width + x & 1)


def build_rectangle(a: Square, b: Square, width: int) -> Region:
    """Return the region with opposite corners `a` and `b`."""
    (left, right), (top, bottom) = sorted((a[0], b[0])), sorted((a[1], b[1]))
    row = (1 << right + 1) - (1 << left)
    return sum(row << y * width for y in range(top, bottom + 1))


def list_runs(region: Region, width: int) -> list[Run]:
    digits = f"{region:b}"[::-1]
    return [
        (run.start(), start // width, run.end() - run.start())
        for start in range(0, len(digits), width)
        for run in _ONES.finditer(digits[start : start + width])
    ]


def list_region_squares(region: Region, width: int) -> list[Square]:
    return [(x + i, y) for x, y, length in list_runs(region, width) for i in range(length)]
