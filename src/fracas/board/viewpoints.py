"""The points that a space looks from, and the barriers that pass through them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from fracas.board.footprints import Footprints
from fracas.board.limits import store_bounded
from fracas.board.shadows import (
    Quadrant,
    Shadow,
    build_quadrants,
    compute_bearing,
    list_sector_shadows,
)
from fracas.board.squares import Square
from fracas.board.terrain import OPAQUE, SMOKE, SOLID
from fracas.board.walls import UNIT, Obstacles, Point, has_intersection

_CORNERS = (0, 0), (1, 0), (0, 1), (1, 1)


class Spoke(NamedTuple):
    """An edge of a barrier, running out from a corner."""

    dx: int
    dy: int
    bits: int
    square: Square | None


class Viewpoint(NamedTuple):
    """A point that lines of sight and effect start from, in `UNIT`s."""

    x: int
    y: int
    #: The vector from here to the viewer's standing point.
    inward: Point
    spokes: tuple[Spoke, ...]
    #: In the order of `build_quadrants`.
    quadrants: Sequence[Quadrant]

    def list_quadrants(self, target: Square) -> Sequence[Quadrant]:
        """Return the quadrants that overlap `target`: two if it is level with this point."""
        dx, dy = target[0] * UNIT - self.x, target[1] * UNIT - self.y
        index = 2 * (dx < 0) + (dy < 0)
        if -UNIT < dx < 0:
            return self.quadrants[index], self.quadrants[index - 2]
        return self.quadrants[index - (-UNIT < dy < 0) : index + 1]

    def compute_spoke_shadows(
        self, quadrant: Quadrant, span: Shadow, blinding: int, target: Square | None = None
    ) -> tuple[list[Shadow], list[Shadow]]:
        """Return the shadows on `span` of the spokes with a bit of `blinding`, and of solid ones.

        The edges of `target` cast none.
        """
        _, _, sign_x, sign_y, column, row, _, _ = quadrant
        if target and (abs(target[0] - column) > 1 or abs(target[1] - row) > 1):
            target = None  # It does not touch this corner.
        opaque, solid = _list_spoke_shadows(
            self.spokes, self.inward, sign_x, sign_y, blinding, target
        )
        start, end = span
        return (
            [shadow for shadow in opaque if shadow[0] < end and shadow[1] > start],
            [shadow for shadow in solid if shadow[0] < end and shadow[1] > start],
        )


@lru_cache(maxsize=4096)
def _list_spoke_shadows(
    spokes: tuple[Spoke, ...],
    inward: Point,
    sign_x: int,
    sign_y: int,
    blinding: int,
    target: Square | None,
) -> tuple[list[Shadow], list[Shadow]]:
    """Return the result of `Viewpoint.compute_spoke_shadows` for a whole quadrant."""
    opaque, solid = [], []
    for dx, dy, bits, square in spokes:
        if square is None or square != target:
            direction = compute_bearing(dx * sign_x, dy * sign_y)
            if bits & blinding:
                opaque.append(direction)
            if bits & SOLID:
                solid.append(direction)
    viewer = compute_bearing(inward[0] * sign_x, inward[1] * sign_y)
    return list_sector_shadows(viewer, opaque), list_sector_shadows(viewer, solid)


class Viewpoints:
    """Computes and caches viewpoints under one layout."""

    def __init__(self, obstacles: Obstacles, footprints: Footprints) -> None:
        self._obstacles = obstacles
        self._footprints = footprints
        self._cache: dict[tuple[Square, int, int], Viewpoint | None] = {}

    def iter_viewpoints(self, at: Square, size: int) -> Iterator[Viewpoint]:
        """board.thin-walls: yield each corner of a space that is on the viewer's side of all walls.

        Then yield the standing point of each corner square that a thin wall crosses.
        """
        cache = self._cache
        corner_squares: dict[Square, None] = {}
        for i, j in _CORNERS:
            square = at[0] + i * (size - 1), at[1] + j * (size - 1)
            corner_squares[square] = None
            if (key := (square, i, j)) not in cache:
                corner = None if self._is_cut_off(*key) else self._build_corner(*key)
                store_bounded(cache, key, corner)
            if viewpoint := cache[key]:
                yield viewpoint
        for square in corner_squares if self._obstacles.walls.by_square else ():
            if self._footprints.get_crossing_barriers(square):
                x, y = self._obstacles.walls.get_standing_point(square)
                yield Viewpoint(x, y, (0, 0), (), build_quadrants(x, y))

    def _is_cut_off(self, square: Square, i: int, j: int) -> bool:
        """Return whether a thin wall is between corner (`i`, `j`) and the standing point."""
        x, y = (square[0] + i) * UNIT, (square[1] + j) * UNIT
        for wall, _, _ in self._footprints.get_crossing_barriers(square):
            point = self._obstacles.walls.get_standing_point(square)
            if has_intersection(wall, *point, x, y) and not has_intersection(wall, x, y, x, y):
                return True
        return False

    def _build_corner(self, own_square: Square, i: int, j: int) -> Viewpoint:
        """Return corner (`i`, `j`) of `own_square`. The map's edge counts as a barrier."""
        width, height, bits, walls, opened = self._obstacles
        x, y, in_x, in_y = own_square[0] + i, own_square[1] + j, 1 - 2 * i, 1 - 2 * j
        spokes = []
        for dx, dy in ((-in_x, in_y), (in_x, -in_y), (-in_x, -in_y)):
            square = x + (dx - 1) // 2, y + (dy - 1) // 2
            on_map = 0 <= square[0] < width and 0 <= square[1] < height
            flags = bits.get(square, 0) if on_map else OPAQUE | SOLID
            if flags & (SOLID | SMOKE):
                source = square if on_map else None
                spokes += [Spoke(dx, 0, flags, source), Spoke(0, dy, flags, source)]
        px, py = x * UNIT, y * UNIT
        standing_x, standing_y = walls.get_standing_point(own_square)
        inward = standing_x - px, standing_y - py
        for segment, flags, door in walls.by_square.get((x, y), ()):
            if door in opened or not has_intersection(segment, px, py, px, py):
                continue
            for dx, dy in ((segment.x1 - px, segment.y1 - py), (segment.x2 - px, segment.y2 - py)):
                if dx or dy:
                    spokes.append(Spoke(dx, dy, flags, None))
                # From alongside a wall, a corner sees past its end but not back round behind it.
                if dx * in_x + dy * in_y > 0 and (side := inward[0] * dy - inward[1] * dx):
                    across = (-dy, dx) if side > 0 else (dy, -dx)
                    spokes.append(Spoke(*across, flags, None))
        return Viewpoint(px, py, inward, tuple(spokes), build_quadrants(px, py))
