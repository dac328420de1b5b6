"""Line of sight, line of effect, cover and concealment."""

from dataclasses import dataclass
from functools import lru_cache
from math import sumprod
from operator import itemgetter
from typing import NamedTuple

from fracas.board.footprints import Footprints
from fracas.board.limits import store_bounded
from fracas.board.shadows import (
    QUARTER,
    Quadrant,
    Shadow,
    compute_square_shadow,
    get_beam,
    has_clear_line,
    list_wall_shadows,
    narrow_span,
)
from fracas.board.squares import Square, compute_gap, compute_offsets, list_squares
from fracas.board.terrain import HAZE, LOW, OPAQUE, SMOKE, SOLID, WORN
from fracas.board.viewpoints import Viewpoint, Viewpoints
from fracas.board.walls import UNIT, Obstacles, Segment, separates_spaces


class View(NamedTuple):
    """How one space looks from another, from the best viewpoint."""

    sight: bool
    effect: bool
    cover: bool
    concealment: bool
    cover_from: tuple[Square, ...] = ()  # nearest the target first


_OBSTRUCTIONS = OPAQUE | SOLID | LOW | SMOKE
_CLEAR = View(True, True, False, False)
_HIDDEN = View(False, False, False, False)
_get_square_shadow = lru_cache(maxsize=2048)(compute_square_shadow)
#: Equal views share one instance, which saves memory in `Sight.views`.
_intern_view = lru_cache(maxsize=4096)(View)


@dataclass(slots=True)
class _SightQuery:
    """The two spaces of a sight query, and the bits that block sight between them."""

    a: Square
    b: Square
    a_size: int
    b_size: int
    blinding: int
    #: The opaque thin walls that were in the way from earlier viewpoints.
    occluders: dict[Segment, None]


#: The shadows on one square that stop sight, that stop effect, of smoke, and that give cover.
type _Shadows = tuple[list[Shadow], list[Shadow], list[Shadow], list[tuple[Shadow, Square]]]


class Sight:
    """Computes and caches views under one layout."""

    def __init__(self, obstacles: Obstacles) -> None:
        self.obstacles = obstacles
        self.views: dict[tuple[Square, Square, int, int], View] = {}
        self._has_thin_walls = bool(obstacles.walls.by_square)
        self.is_empty = not (obstacles.bits or self._has_thin_walls)
        self.footprints = Footprints(obstacles)
        self.viewpoints = Viewpoints(obstacles, self.footprints)

    def get_view(self, a: Square, b: Square, a_size: int, b_size: int) -> View:
        key = a, b, a_size, b_size
        return self.views.get(key) or store_bounded(self.views, key, self._compute_view(*key))

    def _compute_view(self, a: Square, b: Square, a_size: int, b_size: int) -> View:
        width, height, bits, _, _ = self.obstacles
        if not (
            0 <= a[0] < width and 0 <= a[1] < height and 0 <= b[0] < width and 0 <= b[1] < height
        ):
            return _HIDDEN
        if self.is_empty:
            return _CLEAR
        targets = list_squares(b, b_size)
        target_bits = 0
        for square in targets:
            target_bits |= bits.get(square, 0)
        obscured = bool(target_bits & (SMOKE | HAZE))
        distance = compute_gap(a, b, a_size, b_size)
        if not distance:
            return View(True, True, False, obscured)
        # A creature in smoke is seen from beside it, however thick the cloud.
        blinding = OPAQUE | (0 if distance == 1 and target_bits & SMOKE else SMOKE)
        query = _SightQuery(a, b, a_size, b_size, blinding, {})
        # Each option is (rank, sources of cover), and the lowest rank is the best view.
        options, has_sight = [], False
        for viewpoint in self.viewpoints.iter_viewpoints(a, a_size):
            sight = effect = False
            concealed = obscured
            cover: set[Square] = set()
            for square in targets:
                for quadrant in viewpoint.list_quadrants(square):
                    seen, reached, smoky = self._trace_target(
                        viewpoint, quadrant, square, query, cover
                    )
                    sight, effect, concealed = sight or seen, effect or reached, concealed or smoky
            if not (sight or effect):
                # The last wall that was met often hides the target from every other viewpoint too.
                wall = next(reversed(query.occluders)) if query.occluders else None
                if wall and separates_spaces(wall, a, b, a_size, b_size):
                    return _HIDDEN
                continue
            sources = [square for square in cover if not bits.get(square, 0) & WORN]
            if sight and effect and not sources and concealed == obscured:
                return _intern_view(True, True, False, obscured, ())
            has_sight = has_sight or sight
            options.append(
                ((not effect, not sight, bool(sources), concealed, len(sources)), sources)
            )
        if not options:
            return _HIDDEN
        (lacks_effect, _, has_cover, concealed, _), sources = min(options, key=itemgetter(0))
        if len(sources) > 1:
            sources.sort(key=lambda s: (sumprod(d := compute_offsets(s, b, 1, b_size), d), s[::-1]))
        return _intern_view(has_sight, not lacks_effect, has_cover, concealed, tuple(sources))

    def _trace_target(
        self,
        viewpoint: Viewpoint,
        quadrant: Quadrant,
        target: Square,
        query: _SightQuery,
        cover: set[Square],
    ) -> tuple[bool, bool, bool]:
        """Return (sight, effect, smoke) to the footprint on `target`, within one quadrant.

        Add the squares that give it cover to `cover`.
        """
        _, _, sx, sy, x0, y0, offset_x, offset_y = quadrant
        x, y = (target[0] - x0) * sx, (target[1] - y0) * sy
        full_span = _get_square_shadow(x, y, offset_x, offset_y)
        # A hidden piece of a target still gives cover, so only an undivided one can exit early.
        is_undivided = query.b_size == 1 and (not offset_x or (x > 0 and y > 0))
        shadows = self._cast_shadows(quadrant, target, query, full_span if is_undivided else None)
        if shadows is None:
            return False, False, False
        unseen, unreached, smoke, covering = shadows
        if spokes := viewpoint.spokes:
            blinded, behind = viewpoint.compute_spoke_shadows(
                quadrant, full_span, query.blinding, target
            )
            unseen += blinded
            if behind:
                unreached += behind
                source = next((s.square for s in spokes if s.square and s.bits & SOLID), (x0, y0))
                covering += [(shadow, source) for shadow in behind]
        seen = not unseen or has_clear_line(unseen, full_span)
        reached = seen if unreached == unseen else has_clear_line(unreached, full_span)
        if is_undivided and not (seen or reached):
            return False, False, False
        if self._has_thin_walls and self.footprints.get_crossing_barriers(target):
            return self._trace_footprint(quadrant, target, shadows, cover)
        for _, square in covering:
            cover.add(square)
        return seen, reached, bool(smoke) or (reached and not seen)

    def _trace_footprint(
        self, quadrant: Quadrant, target: Square, shadows: _Shadows, cover: set[Square]
    ) -> tuple[bool, bool, bool]:
        """Return the result of `_trace_target` for a `target` that a thin wall crosses."""
        unseen, unreached, smoke, covering = shadows
        seen = reached = smoky = False
        for span, edge in self.footprints.iter_entrances(target, quadrant):
            start, end = span
            smoky = smoky or any(low < end and high > start for low, high in smoke)
            cover.update(s for (low, high), s in covering if low < end and high > start)
            if seen and reached and target in cover:
                continue  # The square's own barriers can change nothing more.
            blockers = self.footprints.list_blockers(target, quadrant, span, edge)
            opaque = [shadow for shadow, bits in blockers if bits & OPAQUE]
            solid = [shadow for shadow, _ in blockers]
            seen = seen or has_clear_line(unseen + opaque, span)
            reached = reached or has_clear_line(unreached + solid, span)
            if blockers:
                cover.add(target)
        return seen, reached, smoky or (reached and not seen)

    def _cast_shadows(
        self, quadrant: Quadrant, target: Square, query: _SightQuery, exit_span: Shadow | None
    ) -> _Shadows | None:
        """Return the shadows on `target` of all that is between it and the quadrant's origin.

        Return None as soon as opaque obstructions are known to cover all of `exit_span`.
        """
        _, _, bits, walls, opened = self.obstacles
        barriers, blinding = walls.by_square, query.blinding
        px, py, sx, sy, x0, y0, offset_x, offset_y = quadrant
        x, y = (target[0] - x0) * sx, (target[1] - y0) * sy
        right, bottom = (x + 1) * UNIT - offset_x, (y + 1) * UNIT - offset_y
        box = right - UNIT if x else 0, bottom - UNIT if y else 0, right, bottom
        start, end = exit_span or (-1, QUARTER + 1)  # No shadow reaches these bearings.
        # What hid the target from one viewpoint usually hides it from the next, so test that first.
        for x1, y1, x2, y2 in query.occluders if exit_span else ():
            for shadow in list_wall_shadows(
                (x1 - px) * sx, (y1 - py) * sy, (x2 - px) * sx, (y2 - py) * sy, box
            ):
                start, end = narrow_span(start, end, shadow)
            if start >= end:
                return None
        shadows: _Shadows
        unseen, unreached, smoke, cover = shadows = [], [], [], []
        visited, near_column, near_row = set(), x - query.b_size, y - query.b_size
        for column, row in get_beam(x, y, offset_x, offset_y):
            square = x0 + column * sx, y0 + row * sy
            flags = bits[square] & _OBSTRUCTIONS if square in bits else 0
            if flags == LOW and (column < near_column or row < near_row):
                flags = 0  # Low cover counts only beside the target.
            if flags and compute_gap(query.a, square, query.a_size):
                shadow = _get_square_shadow(column, row, offset_x, offset_y)
                # A wall's own face can be seen.
                if flags & blinding and not (flags & OPAQUE and square == target):
                    if flags & OPAQUE:
                        start, end = narrow_span(start, end, shadow)
                        if start >= end:
                            return None
                    unseen.append(shadow)
                if flags & SOLID:
                    unreached.append(shadow)
                if flags & SOLID or (
                    flags & LOW and compute_gap(square, query.b, 1, query.b_size) <= 1
                ):
                    cover.append((shadow, square))
                if flags & SMOKE:
                    smoke.append(shadow)
            if not (barriers and square in barriers):
                continue
            for barrier in barriers[square]:
                if barrier in visited or barrier.door in opened:
                    continue
                visited.add(barrier)
                x1, y1, x2, y2 = barrier.segment
                for shadow in list_wall_shadows(
                    (x1 - px) * sx, (y1 - py) * sy, (x2 - px) * sx, (y2 - py) * sy, box
                ):
                    if barrier.bits & OPAQUE:
                        start, end = narrow_span(start, end, shadow)
                        unseen.append(shadow)
                        query.occluders[barrier.segment] = None
                    unreached.append(shadow)
                    cover.append((shadow, square))
            if start >= end:
                return None
        return shadows
