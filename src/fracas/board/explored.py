"""The part of a map that lies in a region, as a board of its own."""

from collections.abc import Callable, Iterator

from fracas.board.board import Board
from fracas.board.regions import Region, list_region_squares
from fracas.board.squares import Square
from fracas.board.terrain import FLOOR
from fracas.board.walls import Door, Segment, crosses_square, split_by_square


def list_door_squares(board: Board, door: Door) -> list[Square]:
    """Return the square that `door` fills, or those that it touches and that face it."""
    if door.square:
        return [door.square]
    segments = (part.segment for part in board.get_door_parts(door) if part.segment)
    all_pieces = [*split_by_square(segment) for segment in segments]
    squares = [square for square, _ in all_pieces]
    for square, piece in all_pieces:
        squares += _iter_facing_squares(board, square, piece, board.has_square)
    return [square for square in dict.fromkeys(squares) if board.has_square(square)]


def _iter_facing_squares(
    board: Board, square: Square, piece: Segment, is_candidate: Callable[[Square], bool]
) -> Iterator[Square]:
    """Yield the neighbors of `square` that face a `piece` of a barrier inside it.

    A square is seen only from its own side of a barrier, but the barrier is seen from both.
    """
    if crosses_square(piece, square):
        for neighbor in board.burst(square, 1):
            if is_candidate(neighbor) and board.is_facing(neighbor, piece):
                yield neighbor


def build_explored_board(board: Board, region: Region) -> Board:
    """Return `board` with open floor outside `region`, and with its doors closed."""
    known = frozenset(list_region_squares(region, board.width))
    terrain = {square: tile for square in known if (tile := board.get_terrain(square)) != FLOOR}
    walls = [*_clip_wall(board, wall, known) for wall in board.walls]
    doors = [door for door in board.doors if not known.isdisjoint(list_door_squares(board, door))]
    thin_doors = [part for door in doors for part in board.get_door_parts(door) if part.segment]
    return Board(board.width, board.height, terrain, walls, thin_doors, board.diagonals)


def _clip_wall(board: Board, wall: Segment, known: frozenset[Square]) -> list[Segment]:
    """Return the parts of `wall` that are visible from `known`, with adjacent ones joined."""
    parts: list[Segment] = []
    known_pieces = dict.fromkeys(
        piece
        for square, piece in split_by_square(wall)
        if square in known or any(_iter_facing_squares(board, square, piece, known.__contains__))
    )
    for piece in known_pieces:
        if parts and parts[-1][2:] == piece[:2]:
            piece = Segment(*parts.pop()[:2], *piece[2:])
        parts.append(piece)
    return parts
