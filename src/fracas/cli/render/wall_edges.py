"""Maps thin walls at any angle to the square edges that they separate."""

from typing import NamedTuple

from fracas.board import UNIT, Board, Square
from fracas.board.walls import WallIndex, has_intersection

# A corner's index adds up the walls that meet there: up 1, down 2, left 4, right 8.
_CORNERS = " │││─┘┐┤─└┌├─┴┬┼"
_ASCII_CORNERS = " |||" + "-" * 12


class EdgeGlyph(NamedTuple):
    vertical: str
    horizontal: str
    style: str
    meaning: str


_DOOR = EdgeGlyph("+", "+", "bold yellow", "door")
_OPEN_DOOR = EdgeGlyph("/", "/", "green", "open door")
_WINDOW = EdgeGlyph("=", "=", "bold cyan", "window")


class WallEdges:
    def __init__(self, board: Board, ascii_only: bool) -> None:
        doors = [door for door in board.doors if door.segment]
        self.has_walls = bool(board.walls or doors)
        self._barriers_by_square = WallIndex(board.walls, doors).by_square
        self._glyphs: dict[str | None, EdgeGlyph] = {
            door.id: _OPEN_DOOR if board.is_open(door.id) else _WINDOW if door.window else _DOOR
            for door in doors
        }
        vertical, horizontal = "|-" if ascii_only else "│─"
        self._glyphs[None] = EdgeGlyph(vertical, horizontal, "", "thin wall")
        self._corners = _ASCII_CORNERS if ascii_only else _CORNERS
        self._cache: dict[tuple[Square, Square], EdgeGlyph | None] = {}
        #: Each door that was drawn, and a square beside it.
        self.doors: dict[str, Square] = {}

    def find_left_edge(self, x: int, y: int) -> EdgeGlyph | None:
        return self._find_edge((x - 1, y), (x, y))

    def find_top_edge(self, x: int, y: int) -> EdgeGlyph | None:
        return self._find_edge((x, y - 1), (x, y))

    def get_corner(self, x: int, y: int) -> str:
        """Return the character at the top left of the square (`x`, `y`)."""
        arms = (
            self.find_left_edge(x, y - 1),
            self.find_left_edge(x, y),
            self.find_top_edge(x - 1, y),
            self.find_top_edge(x, y),
        )
        return self._corners[sum(1 << index for index, arm in enumerate(arms) if arm)]

    @property
    def drawn_glyphs(self) -> list[EdgeGlyph]:
        return [edge for edge in dict.fromkeys(self._cache.values()) if edge]

    def _find_edge(self, start: Square, end: Square) -> EdgeGlyph | None:
        if (key := (start, end)) not in self._cache:
            barriers = [*self._barriers_by_square.get(square, ()) for square in key]
            line = (*_get_offset_center(start), *_get_offset_center(end))
            ids = [barrier.door for barrier in barriers if has_intersection(barrier.segment, *line)]
            self._cache[key] = self._glyphs[None if None in ids else ids[0]] if ids else None
            for door in filter(None, ids):
                self.doors.setdefault(door, start if min(start) >= 0 else end)
        return self._cache[key]


def _get_offset_center(square: Square) -> tuple[int, int]:
    """Return a point just off center, so that a wall through the center crosses only one edge."""
    return square[0] * UNIT + UNIT // 2 + 1, square[1] * UNIT + UNIT // 2 + 3
