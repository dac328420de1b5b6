"""Exact shadows, as seen from a viewpoint.

The viewpoint is the origin, and the board is mirrored so that the target has x, y ≥ 0.
A direction (dx, dy) in that quarter has the bearing dy / (dx + dy), from 0 to 1. Every obstruction
hides a closed interval of bearings, and a line exists when these leave part of the target's open.

A bearing is held as that fraction times 2¹²⁸, rounded down. Equal fractions stay equal and none
change order, so rounding never opens a gap between two shadows.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from fracas.board.walls import UNIT, Box

Shadow = tuple[int, int]

QUARTER = 1 << 128
_TURN = 4 * QUARTER
#: The beams from a grid corner are cached up to this many columns plus rows.
_MAX_CACHED_BEAM = 40


#: A quarter of the plane around an origin: (origin_x, origin_y, sign_x, sign_y, column, row,
#: offset_x, offset_y). Its square (0, 0) is at (column, row) on the map, and the offsets locate the
#: origin within that square after mirroring. It is a plain tuple because many are built.
type Quadrant = tuple[int, int, int, int, int, int, int, int]


def build_quadrants(x: int, y: int) -> tuple[Quadrant, ...]:
    """Return the quadrants around (`x`, `y`), with signs (+, +), (+, -), (-, +) and (-, -)."""
    (right, right_offset), (down, down_offset) = divmod(x, UNIT), divmod(y, UNIT)
    left, left_offset, up, up_offset = (x - 1) // UNIT, -x % UNIT, (y - 1) // UNIT, -y % UNIT
    return (
        (x, y, 1, 1, right, down, right_offset, down_offset),
        (x, y, 1, -1, right, up, right_offset, up_offset),
        (x, y, -1, 1, left, down, left_offset, down_offset),
        (x, y, -1, -1, left, up, left_offset, up_offset),
    )


def compute_bearing(dx: int, dy: int) -> int:
    """Return the bearing of (`dx`, `dy`), from 0 to 4 × `QUARTER`."""
    quarters = 0
    while dx <= 0 or dy < 0:
        dx, dy, quarters = dy, -dx, quarters + 1
    return quarters * QUARTER + dy * QUARTER // (dx + dy)


def compute_square_shadow(x: int, y: int, offset_x: int, offset_y: int) -> Shadow:
    """Return the bearings of square (`x`, `y`) of a quadrant with the given offsets."""
    top, diagonal = y * UNIT - offset_y, (x + y + 1) * UNIT - offset_x - offset_y
    return (
        top * QUARTER // diagonal if y else 0,
        (top + UNIT) * QUARTER // diagonal if x else QUARTER,
    )


def get_beam(x: int, y: int, offset_x: int, offset_y: int) -> Iterable[tuple[int, int]]:
    """Return the squares of a quadrant that some line to square (`x`, `y`) crosses, far to near."""
    if offset_x or x + y > _MAX_CACHED_BEAM:
        return _iter_beam(x, y, offset_x, offset_y)
    return _list_beam(x, y, offset_y)


@lru_cache(maxsize=1024)
def _list_beam(x: int, y: int, offset_y: int) -> tuple[tuple[int, int], ...]:
    return tuple(_iter_beam(x, y, 0, offset_y))


def _iter_beam(x: int, y: int, offset_x: int, offset_y: int) -> Iterator[tuple[int, int]]:
    # From a grid corner all lengths are whole squares, and small integers are faster.
    unit = UNIT if offset_x else 1
    # The line with bearing t meets the diagonal x + y = length at y = t × length.
    length = (x + y + 1) * unit - offset_x - offset_y
    low, high = y * unit - offset_y if y else 0, (y + 1) * unit - offset_y if x else length
    first, last = offset_y * length + low * length, offset_y * length + high * length - 1
    scale, low, high = unit * length, low * unit, high * unit
    for diagonal in range(x + y, -1, -1):
        for row in range(first // scale, last // scale + 1):
            yield diagonal - row, row
        first, last = first - low, last - high


def compute_segment_shadow(ax: int, ay: int, bx: int, by: int) -> Shadow | None:
    """Return the bearings between directions a and b, or None if the quadrant has none of them."""
    turn = ax * by - ay * bx
    if turn < 0:
        ax, ay, bx, by = bx, by, ax, ay
    if not turn or (ax <= 0 if ay >= 0 else by <= 0):
        return None
    low = ay * QUARTER // (ax + ay) if ay > 0 else 0
    return low, by * QUARTER // (bx + by) if bx > 0 else QUARTER


def list_wall_shadows(ax: int, ay: int, bx: int, by: int, box: Box) -> list[Shadow]:
    """Return the shadows on `box` of the parts of the wall from a to b that are in front of it."""
    turn = ax * by - ay * bx
    if turn < 0:
        ax, ay, bx, by, turn = bx, by, ax, ay, -turn
    if not turn or _is_outside_box(ax, ay, bx, by, box):
        return []  # The wall is edge on, or off to one side.
    left, top, right, bottom = box
    if (ax <= left and bx <= left) or (ay <= top and by <= top):
        return _list_overlapping_span(ax, ay, bx, by, box)
    dx, dy = bx - ax, by - ay
    if (ax >= right and bx >= right) or (ay >= bottom and by >= bottom):
        return []
    if turn >= max(right * dy - top * dx, right * dy - bottom * dx, left * dy - bottom * dx):
        return []  # The whole box is on the near side of the wall.
    # Only the parts short of the box's two near edges hide it.
    shadows = []
    for a, b, edge in ((ax, bx, left), (ay, by, top)):
        if a < edge or b < edge:
            weight_a, weight_b = abs(b - edge), abs(a - edge)
            cut = ax * weight_a + bx * weight_b, ay * weight_a + by * weight_b
            shadows += (
                _list_overlapping_span(ax, ay, *cut, box)
                if a < edge
                else _list_overlapping_span(*cut, bx, by, box)
            )
    return shadows


def _is_outside_box(ax: int, ay: int, bx: int, by: int, box: Box) -> bool:
    """Whether the bearings from a to b, under half a turn, miss `box`."""
    left, top, right, bottom = box
    b_past_start = by * right > bx * top
    if ax * bottom > ay * left:  # a is short of the box's last bearing
        return not b_past_start and ay * right <= ax * top
    return not b_past_start or bx * bottom <= by * left


def _list_overlapping_span(ax: int, ay: int, bx: int, by: int, box: Box) -> list[Shadow]:
    """Return the span of bearings from a to b, if it overlaps that of `box`."""
    shadow = not _is_outside_box(ax, ay, bx, by, box) and compute_segment_shadow(ax, ay, bx, by)
    return [shadow] if shadow else []


def list_sector_shadows(viewer_bearing: int, spokes: Iterable[int]) -> list[Shadow]:
    """Return the shadows of the barriers that pass through a corner viewpoint.

    `spokes` are the bearings along which these leave the corner. Only the sector that holds
    `viewer_bearing`, the direction of the viewer's centre, is open.
    """
    turns = [turn for spoke in spokes if (turn := (spoke - viewer_bearing) % _TURN)]
    if not turns or min(turns) == max(turns):
        return []
    first, last = viewer_bearing + min(turns), viewer_bearing + max(turns)
    arcs = (first, last), (first - _TURN, last - _TURN)
    return [(low, high) for low, high in arcs if low < QUARTER and high > 0]


def narrow_span(start: int, end: int, shadow: Shadow) -> Shadow:
    """Return the span from `start` to `end`, less `shadow` if that covers either of its ends."""
    low, high = shadow
    return high if low <= start < high else start, low if low < end <= high else end


def has_clear_line(shadows: list[Shadow], target: Shadow) -> bool:
    """Whether some bearing of `target` is outside all the shadows."""
    reached, end = target
    for low, high in sorted(shadows):
        if low > reached:
            break
        if high > reached:
            reached = high
    return reached < end
