"""Finds a free square for a creature whose own square is taken."""

from collections.abc import Iterator, Set
from itertools import product

from fracas.board.board import Board
from fracas.board.squares import Square, get_reading_order, list_squares


def find_nearest_free(board: Board, at: Square, size: int, occupied: Set[Square]) -> Square | None:
    """Return the free square nearest `at`. One beyond a wall is a last resort."""

    def get_sort_key(square: Square) -> tuple[object, ...]:
        return (square[0] - at[0]) ** 2 + (square[1] - at[1]) ** 2, get_reading_order(square)

    def iter_rings() -> Iterator[list[Square]]:
        ring, seen = [at], {at}
        while ring:
            yield ring
            steps = ((a, b) for a in ring for b in board.burst(a, 1) if b not in seen)
            ring = list({b for a, b in steps if board.can_step(a, b)})
            seen.update(ring)
        yield list(product(range(board.width), range(board.height)))

    for square in (*sorted(ring, key=get_sort_key) for ring in iter_rings()):
        if board.can_fit(square, size) and occupied.isdisjoint(list_squares(square, size)):
            return square
    return None
