"""Which nearby barriers are on a square's own side of the thin walls around it."""

from collections.abc import Callable, Sequence

from fracas.board.limits import store_bounded
from fracas.board.squares import Square, list_squares
from fracas.board.visibility_polygon import Sector, build_sector, clip_sector, compute_sectors
from fracas.board.walls import STAND_X, UNIT, Barrier, Segment, WallIndex

#: A segment up to this many `UNIT`s behind a barrier lies on it. Clipping rounds coordinates.
_TOLERANCE = 4
#: 1/64 of a segment is ignored at each end, where it may touch the back of a barrier.
_END_DIVISOR = 64


class Exposure:
    """Tests segments against the visibility polygon of a square and half a square around it."""

    def __init__(self, index: WallIndex, is_blocker: Callable[[Barrier], bool]) -> None:
        self._index = index
        self._is_blocker = is_blocker
        self._sectors: dict[Square, Sequence[Sector]] = {}

    def is_exposed(self, segment: Segment, square: Square) -> bool:
        """Return whether an unblocked line from the standing point of `square` meets `segment`."""
        x1, y1, x2, y2 = segment
        dx, dy = (x2 - x1) // _END_DIVISOR, (y2 - y1) // _END_DIVISOR
        middle = Segment(x1 + dx, y1 + dy, x2 - dx, y2 - dy)
        candidate = build_sector(self._index.get_standing_point(square), middle)
        return candidate is not None and any(
            clip_sector(candidate, sector) for sector in self._get_sectors(square)
        )

    def _get_sectors(self, square: Square) -> Sequence[Sector]:
        if (sectors := self._sectors.get(square)) is not None:
            return sectors
        x, y = square
        blockers = dict.fromkeys(
            barrier
            for neighbor in list_squares((x - 1, y - 1), 3)
            for barrier in self._index.by_square.get(neighbor, ())
            if self._is_blocker(barrier)
        )
        left, top, side = x * UNIT - STAND_X, y * UNIT - STAND_X, UNIT + 2 * STAND_X
        box = left, top, left + side, top + side
        sectors = []
        for sector in compute_sectors(self._index.get_standing_point(square), box, blockers):
            a, b, c = sector.line
            sectors.append(sector._replace(line=(a, b, c + _TOLERANCE * (abs(a) + abs(b)))))
        return store_bounded(self._sectors, square, sectors)
