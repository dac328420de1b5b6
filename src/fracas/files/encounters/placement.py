"""Squares for creatures that were given none: each side together, and the sides apart."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from math import dist, isqrt

from fracas.board import MAX_SIDE, Board, Layout, Square, list_squares
from fracas.engine.model.sheet import Sheet

_MARGIN = 6
_MAX_PLACED_SQUARES = 20_000  # squares
_SEARCH_MARGIN = 2_500  # squares, beyond those that the creatures need
# Each side's anchor, in quarters of the region: opposite each other first, then around the edge.
_ANCHORS = ((1, 2), (3, 2), (2, 0), (2, 4), (0, 0), (4, 4), (4, 0), (0, 4), (2, 2))
_STEPS = ((0, -1), (0, 1), (-1, 0), (1, 0))


def compute_field_size(sheets: Sequence[Sheet]) -> tuple[int, int]:
    """Return the size of an open field that fits all `sheets`, with a margin."""
    unplaced = [sheet.space for sheet in sheets if sheet.at is None]
    area = sum(sheet.space**2 for sheet in sheets) if unplaced else 0
    min_side = max(12, 3 * isqrt(area) + 2 * max(unplaced, default=0) + 4)
    width, height = (
        min(MAX_SIDE, max([min_side, *(s.at[axis] + s.space + _MARGIN for s in sheets if s.at)]))
        for axis in (0, 1)
    )
    return width, height


def assign_squares(board: Board, sheets: Sequence[Sheet]) -> list[Square | None]:
    """Return a square for each sheet: its own, a free one, or None where there is no room."""
    squares = [sheet.at for sheet in sheets]
    required_area = sum(sheet.space**2 for sheet in sheets if not sheet.at)
    if not 0 < required_area <= min(board.width * board.height, _MAX_PLACED_SQUARES):
        return squares
    placed = [(s, s.at) for s in sheets if s.at and board.can_fit(s.at, s.space)]
    taken = {*list_squares(at, sheet.space) for sheet, at in placed}
    doors = frozenset(door.id for door in board.doors if not door.window)
    open_board = board.under(Layout(doors))
    start = placed[0][1] if placed else None
    region = _find_region(open_board, start, _SEARCH_MARGIN + 4 * len(sheets))
    if not region:
        return squares
    free_anchors = _list_anchors(region)
    anchors = {sheet.side: at for sheet, at in reversed(placed)}
    searches: dict[tuple[Square, int], Iterator[Square]] = {}
    for index, sheet in enumerate(sheets):
        if sheet.at:
            continue
        if sheet.side not in anchors:
            anchors[sheet.side] = _choose_anchor(free_anchors, list(anchors.values()), bool(placed))
        anchor, size = anchors[sheet.side], sheet.space
        for at in searches.setdefault((anchor, size), _iter_reachable_squares(open_board, anchor)):
            corners = ((at[0] + dx, at[1] + dy) for dx in (0, size - 1) for dy in (0, size - 1))
            is_free = taken.isdisjoint(corners) and taken.isdisjoint(list_squares(at, size))
            if is_free and board.can_fit(at, size):
                squares[index] = at
                taken.update(list_squares(at, size))
                break
    return squares


def _iter_reachable_squares(board: Board, start: Square) -> Iterator[Square]:
    """Yield the squares reachable from `start`, nearest first."""
    seen, queue = {start}, deque([start])
    while queue:
        x, y = square = queue.popleft()
        yield square
        for dx, dy in _STEPS:
            if (neighbor := (x + dx, y + dy)) not in seen and board.can_step(square, neighbor):
                seen.add(neighbor)
                queue.append(neighbor)


def _find_region(board: Board, start: Square | None, max_squares: int) -> list[Square]:
    """Return the connected squares around `start`, or else the largest such region."""
    if start:
        return list(islice(_iter_reachable_squares(board, start), max_squares))
    largest: list[Square] = []
    seen: set[Square] = set()
    centre = board.width // 2, board.height // 2
    all_squares = ((x, y) for y in range(board.height) for x in range(board.width))
    for seed in chain([centre], all_squares):
        if seed not in seen and board.can_fit(seed):
            region = list(islice(_iter_reachable_squares(board, seed), max_squares))
            seen.update(region)
            largest = max(largest, region, key=len)
            if len(seen) >= max_squares:
                break
    return largest


def _list_anchors(region: list[Square]) -> list[Square]:
    xs, ys = zip(*region, strict=True)
    left, top, width, height = min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
    quarters = _ANCHORS if width >= height else [(y, x) for x, y in _ANCHORS]
    points = [(left + (width * x + 2) // 4, top + (height * y + 2) // 4) for x, y in quarters]
    return [min(region, key=partial(dist, point)) for point in points]


def _choose_anchor(anchors: list[Square], used: list[Square], prefers_distant: bool) -> Square:
    if prefers_distant and len(used) < 4:
        return max(anchors[:4], key=lambda anchor: min(dist(anchor, square) for square in used))
    return anchors[len(used) % len(anchors)]
