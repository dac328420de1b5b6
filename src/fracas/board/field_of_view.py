"""Fields of view: all the squares that a space sees, found at once.

The answer for each square is that of `Sight.get_view`. From each viewpoint of the space,
each quadrant is swept outward a diagonal at a time. Every line from the viewpoint passes through
just one square of a diagonal, so the sweep need only keep the bearings that are still lit.
"""

from collections.abc import Iterable
from functools import cached_property

from fracas.board.limits import store_bounded
from fracas.board.regions import Region
from fracas.board.shadows import (
    QUARTER,
    Quadrant,
    Shadow,
    compute_segment_shadow,
    compute_square_shadow,
    has_clear_line,
)
from fracas.board.sight import Sight
from fracas.board.squares import Square, list_squares
from fracas.board.terrain import OPAQUE, SMOKE
from fracas.board.viewpoints import Viewpoint
from fracas.board.walls import UNIT, Segment

#: The approximate size limit of the field cache of one layout.
_CACHE_BYTES = 2**21
_SHIFT = QUARTER.bit_length() - 1
_BLOCK, _THIN_WALL = 1, 2
_UNSEEN, _SEEN = b"01"

#: The part of a thin wall inside one square. Its ends are in `UNIT`s, times the last number.
_Piece = tuple[int, int, int, int, int]


class FieldOfViewCache:
    """Computes and caches fields of view under one layout."""

    def __init__(self, sight: Sight) -> None:
        self._sight = sight
        self._width, self._height, self._bits = sight.obstacles[:3]
        self._max_entries = _CACHE_BYTES // (200 + self._width * self._height // 8)
        self._cache: dict[object, Region] = {}
        self._pieces: dict[Square, list[_Piece]] = {}

    def get_field(self, at: Square, size: int) -> Region:
        if (field := self._cache.get((at, size))) is not None:
            return field
        own_squares = list_squares(at, size)
        # Smoke on its own squares does not blind it.
        ignored = tuple(s for s in own_squares if self._bits.get(s, 0) & (OPAQUE | SMOKE))
        field = 0
        for viewpoint in self._sight.viewpoints.iter_viewpoints(at, size):
            field |= self._compute_viewpoint_field(viewpoint, ignored)
        field &= ~self._smoke
        # Walls and smoke right beside a space have rules of their own.
        for x, y in list_squares((at[0] - 1, at[1] - 1), size + 2):
            if (x, y) in own_squares or self._bits.get((x, y), 0) & (OPAQUE | SMOKE):
                seen = self._sight.get_view(at, (x, y), size, 1).sight
                bit = 1 << y * self._width + x
                field = field | bit if seen else field & ~bit
        return store_bounded(self._cache, (at, size), field, self._max_entries)

    @cached_property
    def _smoke(self) -> Region:
        digits = bytearray([_UNSEEN]) * (self._width * self._height)
        for (x, y), kind_bits in self._bits.items():
            if kind_bits & SMOKE:
                digits[y * self._width + x] = _SEEN
        return int(digits[::-1], 2)

    @cached_property
    def _occluder_flags(self) -> bytes:
        """For each square in reading order, whether anything on it casts a shadow."""
        flags = bytearray(self._width * self._height)
        for x, y in self._sight.obstacles.walls.by_square:
            if 0 <= x < self._width and 0 <= y < self._height:
                flags[y * self._width + x] = _THIN_WALL
        for (x, y), kind_bits in self._bits.items():
            if kind_bits & (OPAQUE | SMOKE):
                flags[y * self._width + x] |= _BLOCK
        return bytes(flags)

    def _compute_viewpoint_field(self, viewpoint: Viewpoint, ignored: tuple[Square, ...]) -> Region:
        """Return the field of `viewpoint`. Four squares share that of a corner on no barrier."""
        is_on_barrier = any(spoke.bits & (OPAQUE | SMOKE) for spoke in viewpoint.spokes)
        key = viewpoint[: 3 if is_on_barrier else 2], ignored
        if (field := self._cache.get(key)) is not None:
            return field
        digits = bytearray([_UNSEEN]) * (self._width * self._height)
        for quadrant in viewpoint.quadrants:
            lit = [(0, QUARTER)]
            if is_on_barrier:
                behind, _ = viewpoint.compute_spoke_shadows(quadrant, lit[0], OPAQUE | SMOKE)
                lit = _subtract_shadows(lit, behind)
            self._sweep_quadrant(quadrant, lit, ignored, digits)
        return store_bounded(self._cache, key, int(digits[::-1], 2), self._max_entries)

    def _sweep_quadrant(
        self, quadrant: Quadrant, lit: list[Shadow], ignored: tuple[Square, ...], digits: bytearray
    ) -> None:
        """Mark the visible squares in `digits`. Square j of diagonal k is (k - j, j), mirrored."""
        width, occluders = self._width, self._occluder_flags
        _, _, sx, sy, x0, y0, offset_x, offset_y = quadrant
        if not (0 <= x0 < width and 0 <= y0 < self._height):
            return
        last_x = width - 1 - x0 if sx > 0 else x0
        last_y = self._height - 1 - y0 if sy > 0 else y0
        step, base = sy * width - sx, (offset_y << _SHIFT) - 1
        for k in range(last_x + last_y + 1):
            shadows: list[Shadow] = []
            origin, untouched, still_lit = y0 * width + x0 + k * sx, max(0, k - last_x), []
            length = (k + 1) * UNIT - offset_x - offset_y
            for low, high in lit:
                first = ((base + (low + 1) * length) >> _SHIFT) // UNIT
                last = ((base + high * length) >> _SHIFT) // UNIT
                if last < k - last_x or first > last_y:
                    continue  # These lines have left the map.
                still_lit.append((low, high))
                for j in range(max(first, untouched), min(last, last_y) + 1):
                    untouched, index = j + 1, origin + j * step
                    if not (kind_bits := occluders[index]):
                        digits[index] = _SEEN
                        continue
                    square = x0 + (k - j) * sx, y0 + j * sy
                    if not kind_bits & _THIN_WALL or self._is_footprint_lit(square, quadrant, lit):
                        digits[index] = _SEEN
                    if kind_bits & _BLOCK and square not in ignored:
                        shadows.append(compute_square_shadow(k - j, j, offset_x, offset_y))
                    else:
                        shadows += self._list_wall_shadows(square, quadrant)
            if not (lit := _subtract_shadows(still_lit, shadows) if shadows else still_lit):
                return

    def _is_footprint_lit(self, square: Square, quadrant: Quadrant, lit: list[Shadow]) -> bool:
        """Return whether a bearing in `lit` reaches the footprint on `square`, which is lit."""
        footprints = self._sight.footprints
        if not footprints.get_crossing_barriers(square):
            return True
        for span, edge in footprints.iter_entrances(square, quadrant, OPAQUE):
            for low, high in lit:
                if low < span[1] and high > span[0]:
                    blockers = footprints.list_blockers(square, quadrant, span, edge)
                    opaque = [shadow for shadow, bits in blockers if bits & OPAQUE]
                    if has_clear_line(opaque, (max(low, span[0]), min(high, span[1]))):
                        return True
        return False

    def _list_wall_shadows(self, square: Square, quadrant: Quadrant) -> list[Shadow]:
        if (pieces := self._pieces.get(square)) is None:
            walls, opened = self._sight.obstacles[3:]
            pieces = self._pieces[square] = [
                piece
                for segment, kind_bits, door in walls.by_square.get(square, ())
                if kind_bits & OPAQUE
                and door not in opened
                and (piece := _clip_to_square(segment, square))
            ]
        origin_x, origin_y, sx, sy = quadrant[:4]
        shadows = []
        for x1, y1, x2, y2, scale in pieces:
            px, py = origin_x * scale, origin_y * scale
            ax, ay, bx, by = (x1 - px) * sx, (y1 - py) * sy, (x2 - px) * sx, (y2 - py) * sy
            if shadow := compute_segment_shadow(ax, ay, bx, by):
                shadows.append(shadow)
        return shadows


def _clip_to_square(wall: Segment, square: Square) -> _Piece | None:
    """Return the part of `wall` inside `square`, without rounding."""
    left, top = square[0] * UNIT, square[1] * UNIT
    start, end, scale = wall.compute_clip_range(left, top, left + UNIT, top + UNIT)
    if start >= end:
        return None
    x1, y1, dx, dy = wall.x1 * scale, wall.y1 * scale, wall.x2 - wall.x1, wall.y2 - wall.y1
    return x1 + start * dx, y1 + start * dy, x1 + end * dx, y1 + end * dy, scale


def _subtract_shadows(lit: list[Shadow], shadows: Iterable[Shadow]) -> list[Shadow]:
    """Return the spans of `lit` that are outside all `shadows`, in order."""
    for shadow_start, shadow_end in shadows:
        remaining = []
        for span in lit:
            low, high = span
            if high <= shadow_start or low >= shadow_end or shadow_start == shadow_end:
                remaining.append(span)
                continue
            if low < shadow_start:
                remaining.append((low, shadow_start))
            if shadow_end < high:
                remaining.append((shadow_end, high))
        lit = remaining
    return lit
