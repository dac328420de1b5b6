"""The board: squares, distance, barriers, sight, areas and paths."""

from fracas.board.board import Board
from fracas.board.limits import MAX_SEGMENTS, MAX_SIDE, MAX_WALL_LENGTH
from fracas.board.sight import View
from fracas.board.squares import (
    Diagonals,
    Square,
    compute_direction,
    compute_gap,
    format_square,
    is_square,
    list_squares,
    parse_square,
)
from fracas.board.terrain import TERRAIN, Layout, Terrain, parse_terrain, read_rows
from fracas.board.walls import UNIT, Door, Segment
from fracas.rule_text import read_rules

#: The rules that every ruleset shares.
BOARD_RULES = read_rules(__name__)

__all__ = [
    "BOARD_RULES",
    "MAX_SEGMENTS",
    "MAX_SIDE",
    "MAX_WALL_LENGTH",
    "TERRAIN",
    "UNIT",
    "Board",
    "Diagonals",
    "Door",
    "Layout",
    "Segment",
    "Square",
    "Terrain",
    "View",
    "compute_direction",
    "compute_gap",
    "format_square",
    "is_square",
    "list_squares",
    "parse_square",
    "parse_terrain",
    "read_rows",
]
