"""board.thin-walls: the footprint of a creature on a square that a thin wall crosses.

The footprint is the part of the square that straight lines from its standing point reach.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from fracas.board.limits import store_bounded
from fracas.board.shadows import Quadrant, Shadow, compute_segment_shadow
from fracas.board.squares import Square
from fracas.board.terrain import OPAQUE, SOLID
from fracas.board.visibility_polygon import compute_sectors
from fracas.board.walls import UNIT, Barrier, Obstacles, crosses_square

#: (x, y, weight) for the point (x / weight, y / weight) in `UNIT`s, where weight > 0.
type _Vertex = tuple[int, int, int]


class FootprintEdge(NamedTuple):
    """An edge of a footprint. The interior is where ax + by + c > 0, for `line` (a, b, c)."""

    start: _Vertex
    end: _Vertex
    line: tuple[int, int, int]
    bits: int  # of the barrier that it lies on, or 0


class Footprints:
    """Computes and caches footprints under one layout."""

    def __init__(self, obstacles: Obstacles) -> None:
        _, _, self._bits, self._walls, self._opened = obstacles
        self._barriers: dict[Square, list[Barrier]] = {}
        self._outlines: dict[Square, list[FootprintEdge]] = {}

    def get_crossing_barriers(self, square: Square) -> Sequence[Barrier]:
        """Return the closed barriers that pass through the interior of `square`.

        A solid square has none: its terrain fills it on both sides of a thin wall.
        """
        candidates = self._walls.by_square.get(square)
        if candidates is None or self._bits.get(square, 0) & SOLID:
            return ()
        if (barriers := self._barriers.get(square)) is None:
            barriers = [
                barrier
                for barrier in candidates
                if barrier.door not in self._opened and crosses_square(barrier.segment, square)
            ]
            store_bounded(self._barriers, square, barriers)
        return barriers

    def iter_entrances(
        self, square: Square, quadrant: Quadrant, skipped_bits: int = 0
    ) -> Iterator[tuple[Shadow, FootprintEdge | None]]:
        """Yield the span of each edge through which lines in `quadrant` enter a footprint.

        The edge is None if the origin is a vertex, so that the lines start inside the footprint.
        """
        origin_x, origin_y = quadrant[:2]
        outline = self._get_outline(square)
        for index, edge in enumerate(outline):
            start, end, (a, b, c), bits = edge
            side = a * origin_x + b * origin_y + c
            if side < 0:
                if not bits & skipped_bits and (span := _compute_span(start, end, quadrant)):
                    yield span, edge
            elif not side and _is_same_point(start, (origin_x, origin_y, 1)):  # noqa: SIM102
                if span := _compute_span(outline[index - 1].start, end, quadrant):
                    yield span, None

    def list_blockers(
        self, square: Square, quadrant: Quadrant, span: Shadow, edge: FootprintEdge | None
    ) -> list[tuple[Shadow, int]]:
        """Return the shadow and bits of each barrier in `square` that obstructs an entrance."""
        if edge is None:
            return []
        if edge.bits & OPAQUE:
            return [(span, edge.bits)]
        blockers = []
        for (x1, y1, x2, y2), bits, _ in self.get_crossing_barriers(square):
            start, end = (x1, y1, 1), (x2, y2, 1)
            if _is_in_front(start, end, edge, quadrant):
                shadow = _compute_span(start, end, quadrant)
                if shadow and shadow[0] < span[1] and shadow[1] > span[0]:
                    blockers.append((shadow, bits))
        return blockers

    def _get_outline(self, square: Square) -> list[FootprintEdge]:
        """Return the edges of the footprint on `square`, in order."""
        if (outline := self._outlines.get(square)) is not None:
            return outline
        origin_x, origin_y = origin = self._walls.get_standing_point(square)
        left, top = square[0] * UNIT, square[1] * UNIT
        box = left, top, left + UNIT, top + UNIT
        vertices = []
        for sector in compute_sectors(origin, box, self.get_crossing_barriers(square)):
            a, b, c = sector.line
            for (dx, dy), bits in ((sector.start, 0), (sector.end, sector.bits)):
                weight = a * dx + b * dy
                vertex = origin_x * weight + dx * c, origin_y * weight + dy * c, weight
                vertices.append((vertex, bits))
        outline = [
            FootprintEdge(start, end, line, bits)
            for (start, _), (end, bits) in pairwise([vertices[-1], *vertices])
            if any(line := _compute_line(start, end))
        ]
        return store_bounded(self._outlines, square, outline)


def _is_same_point(a: _Vertex, b: _Vertex) -> bool:
    return a[0] * b[2] == b[0] * a[2] and a[1] * b[2] == b[1] * a[2]


def _compute_line(start: _Vertex, end: _Vertex) -> tuple[int, int, int]:
    """Return the coefficients of the line through two points, which are all 0 if they coincide."""
    (x1, y1, w1), (x2, y2, w2) = start, end
    return y1 * w2 - w1 * y2, w1 * x2 - x1 * w2, x1 * y2 - y1 * x2


def _compute_span(start: _Vertex, end: _Vertex, quadrant: Quadrant) -> Shadow | None:
    origin_x, origin_y, sign_x, sign_y = quadrant[:4]
    (x1, y1, w1), (x2, y2, w2) = start, end
    return compute_segment_shadow(
        (x1 - origin_x * w1) * sign_x,
        (y1 - origin_y * w1) * sign_y,
        (x2 - origin_x * w2) * sign_x,
        (y2 - origin_y * w2) * sign_y,
    )


def _is_in_front(start: _Vertex, end: _Vertex, edge: FootprintEdge, quadrant: Quadrant) -> bool:
    """Return whether the barrier from `start` to `end` is before or on an edge facing the origin.

    No barrier crosses an edge, so their order is the same on every bearing that they share.
    """
    a, b, c = edge.line
    depths = a * start[0] + b * start[1] + c, a * end[0] + b * end[1] + c
    if max(depths) <= 0 or min(depths) >= 0:
        return max(depths) <= 0
    a, b, c = _compute_line(start, end)
    origin_side = a * quadrant[0] + b * quadrant[1] + c
    return any((a * x + b * y + c * weight) * origin_side < 0 for x, y, weight in edge[:2])
