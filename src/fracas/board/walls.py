"""Thin walls, doors and windows: segments at any angle, in whole millionths of a square."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from fracas.board.limits import MAX_SEGMENTS, MAX_WALL_LENGTH
from fracas.board.squares import Square
from fracas.board.terrain import OPAQUE, SOLID
from fracas.errors import InputError

UNIT = 1_000_000  # the finest that map editors write
# A creature stands slightly right of and below the centre of its square, so that a centre exactly
# on a thin wall belongs to one side of it.
STAND_X, STAND_Y = UNIT // 2 + 13, UNIT // 2 + 7

#: (x, y) in `UNIT`s from the map's top-left corner.
type Point = tuple[int, int]
#: (left, top, right, bottom) in `UNIT`s.
type Box = tuple[int, int, int, int]


class Segment(NamedTuple):
    """A thin wall. Its ends are in `UNIT`s from the map's top-left corner."""

    x1: int
    y1: int
    x2: int
    y2: int

    @classmethod
    def from_squares(cls, x1: float, y1: float, x2: float, y2: float) -> Segment:
        """Build a segment from coordinates in squares."""
        return cls(round(x1 * UNIT), round(y1 * UNIT), round(x2 * UNIT), round(y2 * UNIT))

    def to_squares(self) -> tuple[float, float, float, float]:
        """Return the coordinates in squares."""
        return self.x1 / UNIT, self.y1 / UNIT, self.x2 / UNIT, self.y2 / UNIT

    def clip_to_box(self, left: int, top: int, right: int, bottom: int) -> Segment | None:
        """Return the part inside the box, edges included, or None if it has no length."""
        x1, y1, x2, y2 = self
        if max(x1, x2) < left or min(x1, x2) > right or max(y1, y2) < top or min(y1, y2) > bottom:
            return None
        dx, dy = x2 - x1, y2 - y1
        is_within_columns = left <= x1 <= right and left <= x2 <= right
        if is_within_columns and top <= y1 <= bottom and top <= y2 <= bottom:
            return self if dx or dy else None
        start, end, scale = self.compute_clip_range(left, top, right, bottom)
        if start >= end:
            return None
        half = scale // 2
        first = x1 + (start * dx + half) // scale, y1 + (start * dy + half) // scale
        last = x1 + (end * dx + half) // scale, y1 + (end * dy + half) // scale
        return Segment(*first, *last) if first != last else None

    def compute_clip_range(self, left: int, top: int, right: int, bottom: int) -> tuple[int, ...]:
        """Return (start, end, scale) of the part inside a box that the segment touches.

        Positions along the segment run from 0 to `scale`, so that every crossing is an integer.
        """
        x1, y1, x2, y2 = self
        dx, dy = x2 - x1, y2 - y1
        scale = abs((dx or 1) * (dy or 1))
        start, end = 0, scale
        for origin, delta, low, high in ((x1, dx, left, right), (y1, dy, top, bottom)):
            if delta:
                a, b = (low - origin) * scale // delta, (high - origin) * scale // delta
                start, end = max(start, min(a, b)), min(end, max(a, b))
        return start, end, scale


class Door(NamedTuple):
    """A door that fills a `square`, or a thin one along a `segment`. All start closed.

    A closed window stops movement and effect, not sight.
    """

    id: str
    segment: Segment | None = None
    square: Square | None = None
    window: bool = False

    @property
    def label(self) -> str:
        """The display name: 'door C4', or 'door 2' for the thin door with id `door-2`."""
        return f"door {self.id.removeprefix('door-')}"


def check_segments(segments: Sequence[Segment]) -> None:
    if len(segments) > MAX_SEGMENTS:
        raise InputError(f"the map has {len(segments):,} walls; the limit is {MAX_SEGMENTS:,}")
    if sum(max(abs(x2 - x1), abs(y2 - y1)) for x1, y1, x2, y2 in segments) > MAX_WALL_LENGTH * UNIT:
        raise InputError(f"the map's walls run for over {MAX_WALL_LENGTH:,} squares, the limit")


def has_intersection(wall: Segment, ax: int, ay: int, bx: int, by: int) -> bool:
    """Whether `wall` crosses or touches the segment from a to b, which may be a point."""
    x1, y1, x2, y2 = wall
    dx, dy, ex, ey = x2 - x1, y2 - y1, bx - ax, by - ay
    return (
        (dx * (ay - y1) - dy * (ax - x1)) * (dx * (by - y1) - dy * (bx - x1)) <= 0
        and (ex * (y1 - ay) - ey * (x1 - ax)) * (ex * (y2 - ay) - ey * (x2 - ax)) <= 0
        and min(x1, x2) <= max(ax, bx)
        and min(ax, bx) <= max(x1, x2)
        and min(y1, y2) <= max(ay, by)
        and min(ay, by) <= max(y1, y2)
    )


def separates_spaces(wall: Segment, a: Square, b: Square, a_size: int, b_size: int) -> bool:
    """Return whether `wall` is clear of two spaces, and meets every line from one to the other."""
    x1, y1, x2, y2 = wall
    dx, dy, first_side = x2 - x1, y2 - y1, 0
    # The lines between matching corners bound all the others.
    for i, j in ((1, 0), (0, 1), (0, 0), (1, 1)):
        ax, ay = (a[0] + i * a_size) * UNIT - x1, (a[1] + j * a_size) * UNIT - y1
        bx, by = (b[0] + i * b_size) * UNIT - x1, (b[1] + j * b_size) * UNIT - y1
        side = dx * ay - dy * ax
        first_side = first_side or side
        if side * first_side <= 0 or side * (dx * by - dy * bx) >= 0:
            return False
        if (ax * by - ay * bx) * ((ax - dx) * (by - dy) - (ay - dy) * (bx - dx)) > 0:
            return False
    return True


def crosses_square(wall: Segment, square: Square) -> bool:
    """Return whether `wall` passes through the interior of `square`."""
    left, top = square[0] * UNIT, square[1] * UNIT
    x1, y1, x2, y2 = wall.x1 - left, wall.y1 - top, wall.x2 - left, wall.y2 - top
    if max(x1, x2) <= 0 or min(x1, x2) >= UNIT or max(y1, y2) <= 0 or min(y1, y2) >= UNIT:
        return False
    dx, dy = x2 - x1, y2 - y1
    return abs(dx * (UNIT - 2 * y1) - dy * (UNIT - 2 * x1)) < (abs(dx) + abs(dy)) * UNIT


def iter_touched_squares(segment: Segment) -> Iterator[Square]:
    """Yield every square that `segment` touches, if only at a corner."""
    x1, y1, x2, y2 = segment
    if x1 > x2:
        x1, y1, x2, y2 = x2, y2, x1, y1
    dx, dy = x2 - x1, y2 - y1
    for column in range((x1 - 1) // UNIT, x2 // UNIT + 1):
        if dx:
            enter = y1 * dx + dy * (max(x1, column * UNIT) - x1)
            leave = y1 * dx + dy * (min(x2, (column + 1) * UNIT) - x1)
            scale = dx * UNIT
        else:
            enter, leave, scale = y1, y2, UNIT
        for row in range((min(enter, leave) - 1) // scale, max(enter, leave) // scale + 1):
            yield column, row


@lru_cache(MAX_SEGMENTS)
def split_by_square(segment: Segment) -> tuple[tuple[Square, Segment], ...]:
    """Return the part of `segment` in each square, in order. Edges count as inside."""
    parts = [
        ((x, y), piece)
        for x, y in iter_touched_squares(segment)
        if (piece := segment.clip_to_box(x * UNIT, y * UNIT, (x + 1) * UNIT, (y + 1) * UNIT))
    ]
    x1, y1 = segment[:2]
    return tuple(sorted(parts, key=lambda item: abs(item[1].x1 - x1) + abs(item[1].y1 - y1)))


class Barrier(NamedTuple):
    """A thin wall, door or window as sight and movement meet it."""

    segment: Segment
    bits: int
    door: str | None


def _is_on_barrier(x: int, y: int, barriers: Sequence[Barrier]) -> bool:
    for segment, _, _ in barriers:
        x1, y1, x2, y2 = segment
        if (x2 - x1) * (y - y1) == (y2 - y1) * (x - x1) and has_intersection(segment, x, y, x, y):
            return True
    return False


class WallIndex:
    """The barriers that touch each square. Built on first use, and shared by all layouts."""

    def __init__(self, walls: Sequence[Segment], doors: Sequence[Door]) -> None:
        self._walls = walls
        self._doors = doors
        self._standing_points: dict[Square, Point] = {}

    def get_standing_point(self, square: Square) -> Point:
        """Return the point that decides which side of a thin wall `square` is on.

        It is next to the centre, and on no barrier, whether open or closed.
        """
        x, y = square[0] * UNIT + STAND_X, square[1] * UNIT + STAND_Y
        if (barriers := self.by_square.get(square)) is None:
            return x, y
        if (point := self._standing_points.get(square)) is None:
            # The candidates are on a parabola, so each barrier rules out at most two.
            point, offset = (x, y), 0
            while _is_on_barrier(*point, barriers):
                offset += 1
                point = x + offset, y + offset * offset
            self._standing_points[square] = point
        return point

    @cached_property
    def by_square(self) -> dict[Square, list[Barrier]]:
        barriers = [Barrier(wall, OPAQUE | SOLID, None) for wall in self._walls]
        barriers += [
            Barrier(door.segment, SOLID if door.window else OPAQUE | SOLID, door.id)
            for door in self._doors
            if door.segment
        ]
        index: dict[Square, list[Barrier]] = {}
        for barrier in barriers:
            for square in iter_touched_squares(barrier.segment):
                index.setdefault(square, []).append(barrier)
        return index


class Obstacles(NamedTuple):
    """Everything that obstructs sight or movement under one layout."""

    width: int
    height: int
    bits: dict[Square, int]  # plain floor is left out
    walls: WallIndex
    opened: frozenset[str]
