"""Terrain written back as a map's `rows` and `legend`."""

from collections.abc import Mapping, Sequence
from itertools import chain
from string import ascii_letters
from typing import Any

from fracas.board import TERRAIN, Board, Terrain
from fracas.files.maps.section import serialize_terrain
from fracas.files.yaml_writer import Inline, Lines


def build_terrain_grid(board: Board) -> list[list[Terrain]]:
    return [[board.get_terrain((x, y)) for x in range(board.width)] for y in range(board.height)]


def deserialize_terrain(tile: Mapping[str, Any]) -> Terrain:
    return Terrain(tile["terrain"], **{k: v for k, v in tile.items() if k != "terrain"})


def is_all_floor(grid: Sequence[Sequence[Terrain]]) -> bool:
    return {*row for row in grid} == {Terrain()}


def serialize_grid(grid: Sequence[Sequence[Terrain]], legend: Mapping[str, Any]) -> dict[str, Any]:
    """Return `rows` and `legend`, reusing the non-stock, non-space characters of `legend`."""
    chars = {terrain: char for char, terrain in TERRAIN.items()}
    for char, tile in legend.items():
        if char not in TERRAIN and not char.isspace():
            chars.setdefault(deserialize_terrain(tile), char)
    candidates = chain(ascii_letters, map(chr, range(0x4E00, 0x9FFF)))
    unused_chars = (char for char in candidates if char not in legend)
    used_terrains = dict.fromkeys([*row for row in grid])
    chars |= {terrain: next(unused_chars) for terrain in used_terrains if terrain not in chars}
    rows = Lines("".join("".join(map(chars.__getitem__, row)) + "\n" for row in grid))
    legend_entries = {
        chars[t]: Inline(serialize_terrain(t)) for t in used_terrains if chars[t] not in TERRAIN
    }
    return {"rows": rows} | ({"legend": legend_entries} if legend_entries else {})
