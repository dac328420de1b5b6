"""Thin doors that fill one doorway are one door.

Map editors may draw a door twice, as two narrow leaves, as the outline of a thick one, or
over a window that serves as its frame.
"""

from collections.abc import Sequence
from itertools import product
from math import hypot
from typing import NamedTuple

from fracas.board.walls import UNIT, Door, Segment, iter_touched_squares

_THICKNESS = 0.4 * UNIT
_MAX_IN_SQUARE = 8  # doorways to compare with, which bounds the time for stacked doors


class Doorway(NamedTuple):
    """`door` spans all `parts`. It has the id of the first door among them, else of the first."""

    door: Door
    parts: tuple[Door, ...]


def group_doorways(doors: Sequence[Door]) -> list[Doorway]:
    """Group each door with a longer one that it lies along, in order of first parts."""
    segments = {index: door.segment for index, door in enumerate(doors) if door.segment}
    groups: dict[int, list[int]] = {}
    crossing: dict[tuple[int, int], list[int]] = {}
    for index, segment in sorted(segments.items(), key=lambda item: -_compute_length(item[1])):
        columns, rows = (
            sorted({int(middle + side * _THICKNESS) // UNIT for side in (-1, 1)})
            for middle in _compute_midpoint(segment)
        )
        nearby = (i for x, y in product(columns, rows) for i in crossing.get((x, y), ()))
        # A window beside a door is separate, so those two must overlap.
        margins = ((i, _THICKNESS * (doors[i].window == doors[index].window)) for i in nearby)
        longer = next((i for i, m in margins if _is_along_line(segment, segments[i], m)), index)
        groups.setdefault(longer, []).append(index)
        if longer == index:
            for x, y in iter_touched_squares(segment):
                if len(indexes := crossing.setdefault((x, y), [])) < _MAX_IN_SQUARE:
                    indexes.append(index)
    return [
        Doorway(
            min((doors[i] for i in sorted(group)), key=lambda door: door.window)._replace(
                segment=_merge_segments([segments[i] for i in group])
            ),
            tuple(doors[i] for i in sorted(group)),
        )
        for group in sorted(groups.values(), key=min)
    ]


def _compute_length(segment: Segment) -> float:
    return hypot(segment.x2 - segment.x1, segment.y2 - segment.y1)


def _compute_midpoint(segment: Segment) -> tuple[float, float]:
    return (segment.x1 + segment.x2) / 2, (segment.y1 + segment.y2) / 2


def _project_point(line: Segment, x: float, y: float) -> tuple[float, float]:
    """Return the distance of (`x`, `y`) along `line` from its first end, and across it."""
    dx, dy, length = line.x2 - line.x1, line.y2 - line.y1, _compute_length(line)
    x, y = x - line.x1, y - line.y1
    return (x * dx + y * dy) / length, abs(x * dy - y * dx) / length


def _is_along_line(part: Segment, line: Segment, margin: float) -> bool:
    """Whether `part` lies along `line`, with its midpoint less than `margin` past an end."""
    along, _ = _project_point(line, *_compute_midpoint(part))
    across = max(_project_point(line, *end)[1] for end in (part[:2], part[2:]))
    return across < _THICKNESS and -margin < along < _compute_length(line) + margin


def _merge_segments(parts: Sequence[Segment]) -> Segment:
    """Return `parts[0]`, extended along its own line to cover the other parts."""
    x1, y1, x2, y2 = line = parts[0]
    length = _compute_length(line)
    ends = [
        _project_point(line, *end)[0] / length for part in parts for end in (part[:2], part[2:])
    ]
    first, last = (
        (round(x1 + fraction * (x2 - x1)), round(y1 + fraction * (y2 - y1)))
        for fraction in (min(ends), max(ends))
    )
    return Segment(*first, *last)
