"""The visibility polygon of a point: the part of a box that straight lines from it reach.

All arithmetic is in integers, and coordinates are relative to that point.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fracas.board.walls import Barrier, Box, Point, Segment

type Direction = tuple[int, int]
#: (a, b, c) for the line ax + by = c, where c > 0.
type Line = tuple[int, int, int]


class Sector(NamedTuple):
    """The triangle between the origin and `line`, from direction `start` to direction `end`."""

    start: Direction
    end: Direction
    line: Line
    bits: int  # of the barrier on `line`, or 0 for a side of the box


def compute_sectors(origin: Point, box: Box, barriers: Iterable[Barrier]) -> Iterator[Sector]:
    """Yield the visibility polygon of `origin` within `box` as sectors, in angular order."""
    left, top, right, bottom = box
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    sides = (Segment(*corners[index - 1], *corners[index]) for index in (3, 2, 1, 0))
    blockers = [s for barrier in barriers if (s := build_sector(origin, *barrier[:2]))]
    stack = [(sector, blockers) for side in sides if (sector := build_sector(origin, side))]
    while stack:
        sector, blockers = stack.pop()
        blockers = [clipped for blocker in blockers if (clipped := clip_sector(blocker, sector))]
        if not blockers:
            yield sector
            continue
        # As in quicksort, the middle pivot keeps a finely divided curve at O(n log n).
        pivot = blockers.pop(len(blockers) // 2)
        for part in (sector._replace(start=pivot.end), pivot, sector._replace(end=pivot.start)):
            if part.start[0] * part.end[1] > part.start[1] * part.end[0]:
                stack.append((part, blockers))


def build_sector(origin: Point, segment: Segment, bits: int = 0) -> Sector | None:
    """Return the triangle between `origin` and `segment`, or None if they are collinear."""
    x, y = origin
    ax, ay, bx, by = segment.x1 - x, segment.y1 - y, segment.x2 - x, segment.y2 - y
    cross = ax * by - ay * bx
    if cross < 0:
        ax, ay, bx, by, cross = bx, by, ax, ay, -cross
    return Sector((ax, ay), (bx, by), (by - ay, ax - bx, cross), bits) if cross else None


def clip_sector(blocker: Sector, sector: Sector) -> Sector | None:
    """Return `blocker` narrowed to the directions of `sector` in which it is strictly nearer."""
    start, end, (a, b, c), _ = sector
    first, last, (blocker_a, blocker_b, blocker_c), _ = blocker
    nearer = c * blocker_a - blocker_c * a, c * blocker_b - blocker_c * b
    for normal_x, normal_y in ((-first[1], first[0]), (last[1], -last[0]), nearer):
        at_start = normal_x * start[0] + normal_y * start[1]
        at_end = normal_x * end[0] + normal_y * end[1]
        if at_start <= 0 and at_end <= 0:
            return None
        if at_start < 0:
            start = normal_y, -normal_x
        elif at_end < 0:
            end = -normal_y, normal_x
    return Sector(start, end, blocker.line, blocker.bits)
