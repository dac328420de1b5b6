"""What depends only on a map's size and its rule for diagonals: distances and areas."""

from fractions import Fraction
from typing import get_args

from fracas.board import areas
from fracas.board.areas import Area
from fracas.board.squares import Diagonals, Square, compute_distance, compute_offsets
from fracas.board.terrain import check_size
from fracas.errors import InputError, format_suggestion


class BoardGrid:
    """An empty map. Areas come in reading order, cut to the map but not by line of effect."""

    def __init__(self, width: int, height: int, diagonals: Diagonals) -> None:
        check_size(width, height)
        if diagonals not in (choices := get_args(Diagonals)):
            hint = format_suggestion(diagonals, choices)
            raise InputError(f"unknown diagonals {diagonals!r}{hint}")
        self.width = width
        self.height = height
        self.diagonals = diagonals
        self._bounds = width, height

    def has_square(self, square: Square) -> bool:
        return 0 <= square[0] < self.width and 0 <= square[1] < self.height

    def distance(self, a: Square, b: Square, a_size: int = 1, b_size: int = 1) -> int:
        """Return the distance in squares between two spaces. A Euclidean one is rounded up."""
        if a_size == b_size == 1:
            return compute_distance(abs(b[0] - a[0]), abs(b[1] - a[1]), self.diagonals)
        return compute_distance(*compute_offsets(a, b, a_size, b_size), self.diagonals)

    def compute_squared_distance(
        self, a: Square, b: Square, a_size: int = 1, b_size: int = 1
    ) -> int:
        """Return the exact distance squared, for comparisons without rounding."""
        dx, dy = compute_offsets(a, b, a_size, b_size)
        if self.diagonals == "euclidean":
            return dx * dx + dy * dy
        return compute_distance(dx, dy, self.diagonals) ** 2

    def is_within(
        self, a: Square, b: Square, limit: int | Fraction, a_size: int = 1, b_size: int = 1
    ) -> bool:
        """Whether the exact distance is `limit` or less."""
        return limit >= 0 and self.compute_squared_distance(a, b, a_size, b_size) <= limit * limit

    def block(self, top_left: Square, width: int, height: int) -> Area:
        return areas.compute_block(self._bounds, top_left, width, height)

    def burst(self, origin: Square, radius: int, size: int = 1) -> Area:
        """Return the squares within Chebyshev distance `radius` of the space at `origin`."""
        return areas.compute_burst(self._bounds, origin, radius, size)

    def disc(self, origin: Square, radius: int | Fraction) -> Area:
        """Return the squares within Euclidean distance `radius` of `origin`."""
        return areas.compute_disc(self._bounds, origin, radius)

    def cone(self, at: Square, toward: Square, length: int, size: int = 1) -> Area:
        """Return `length` rows of 1, 3, 5… squares, or on a diagonal a block of side `length`."""
        return areas.compute_cone(self._bounds, at, toward, length, size)

    def line(
        self, origin: Square, toward: Square, length: int, width: int = 1, size: int = 1
    ) -> Area:
        """Return `length` steps from `origin` through `toward`, excluding the space at `origin`."""
        return areas.compute_line(self._bounds, origin, toward, length, width, size)

    def arc(
        self, origin: Square, toward: Square, degrees: int, reach: int | Fraction, size: int = 1
    ) -> Area:
        """Return a circular sector of `degrees`, excluding the space at `origin`."""
        return areas.compute_arc(self._bounds, origin, toward, degrees, reach, size)
