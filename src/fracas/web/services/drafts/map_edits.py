"""The edits that change a draft's terrain, walls, doors and base map."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from math import hypot
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from fracas.board import MAX_SIDE, UNIT, Board, Segment, Terrain, list_squares, parse_square
from fracas.errors import FileError, InputError
from fracas.files.encounters.editable import Data, read_data
from fracas.files.maps.rows import (
    build_terrain_grid,
    deserialize_terrain,
    is_all_floor,
    serialize_grid,
)
from fracas.files.maps.section import SEGMENT_KEYS, Tile
from fracas.files.maps.uvtt import read_segments, serialize_segment
from fracas.web.services.drafts.edit import DraftState, Edit

Endpoints = Annotated[list[float], Field(min_length=4, max_length=4)]
#: A door within this distance of a wall, and along it, cuts a gap in the wall.
_DOOR_TOLERANCE = UNIT // 5
_BASE_MAP_KEYS = ("file", "picture")


def check_inside_directory(directory: Path, name: object) -> None:
    """Raise InputError unless the file `name` resolves to a path inside `directory`."""
    with suppress(OSError, ValueError):
        path = directory / str(name).strip().replace("\\", "/")
        if path.resolve().is_relative_to(directory.resolve()):
            return
    raise InputError(f"{str(name)[:80]!r} is not in the table's folder")


def _drop_empty_values(section: Data) -> Data:
    return {key: value for key, value in section.items() if value}


def _replace_terrain(section: Data, grid: list[list[Terrain]], legend: Data) -> Data:
    section = section | {"rows": None, "legend": None}
    if not section.keys() & {*_BASE_MAP_KEYS, "imported"}:
        section["size"] = [len(grid[0]), len(grid)] if is_all_floor(grid) else None
    if not is_all_floor(grid):
        section |= serialize_grid(grid, legend)
    return _drop_empty_values(section)


def _build_board(state: DraftState, section: Data) -> Board:
    data = {"ruleset": state.data["ruleset"], "map": _drop_empty_values(section | {"open": None})}
    return read_data(data, state.directory).board


def _replace_map(state: DraftState, section: Data) -> Data:
    """Return data with the map `section`. Open doors are matched by location, as ids may shift."""
    old_board, layout = state.encounter.board, state.encounter.layout
    if layout.toggled:
        locations = {d.segment or d.square for d in old_board.doors if d.id in layout.toggled}
        doors = _build_board(state, section).doors
        section = section | {"open": [d.id for d in doors if (d.segment or d.square) in locations]}
    return state.data | {"map": _drop_empty_values(section)}


class PaintEdit(Edit):
    """Paints `squares` with `tile`. Blocking terrain skips occupied squares."""

    do: Literal["paint"]
    squares: list[str]
    tile: dict[str, Any]

    def apply_edit(self, state: DraftState) -> Data:
        try:
            tile = Tile.model_validate({"terrain": "floor"} | self.tile)
            terrain = deserialize_terrain(tile.model_dump())
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"{fault['loc'][0]}: {fault['msg'].lower()}") from None
        board, sheets = state.encounter.board, state.encounter.sheets
        occupied = {square for s in sheets if s.at for square in list_squares(s.at, s.space)}
        grid = build_terrain_grid(board)
        for x, y in map(parse_square, self.squares):
            if board.has_square((x, y)) and not (terrain.blocks_move and (x, y) in occupied):
                grid[y][x] = terrain
        legend = state.encounter.source["map"].get("legend", {})
        return _replace_map(state, _replace_terrain(state.data["map"], grid, legend))


def _erase_segments(section: Data, segments: Collection[Segment], board: Board) -> Data:
    """Remove drawn `segments` from their lists, and add imported ones to `erased`."""
    bounds, drawn, remaining = (0, 0, board.width * UNIT, board.height * UNIT), set(), {}
    for key in SEGMENT_KEYS[1:]:
        lines = [line.clip_to_box(*bounds) for line in read_segments(section.get(key), key)]
        remaining[key] = [serialize_segment(s) for s in lines if s and s not in segments]
        drawn.update(lines)
    imported = [line for line in segments if line not in drawn]
    return _add_segments(section | remaining, "erased", imported)


def _split_wall(wall: Segment, door: Segment) -> Iterator[Segment]:
    """Yield the parts of `wall` that `door` does not cover."""
    dx, dy = wall.x2 - wall.x1, wall.y2 - wall.y1
    length = hypot(dx, dy)
    ends = sorted(
        (
            ((x - wall.x1) * dx + (y - wall.y1) * dy) / length,
            abs((x - wall.x1) * dy - (y - wall.y1) * dx) / length,
            (x, y),
        )
        for x, y in ((door.x1, door.y1), (door.x2, door.y2))
    )
    (start, start_offset, first), (end, end_offset, last) = ends
    if max(start_offset, end_offset) > _DOOR_TOLERANCE or min(end, length) - max(start, 0) < 1:
        yield wall
        return
    if start > 0:
        yield Segment(wall.x1, wall.y1, *first)
    if end < length:
        yield Segment(*last, wall.x2, wall.y2)


def _add_segments(section: Data, key: str, segments: Collection[Segment]) -> Data:
    return section | {key: [*section.get(key, ()), *map(serialize_segment, segments)]}


class DrawEdit(Edit):
    """Adds a segment. A door or window along a wall cuts a gap in that wall."""

    do: Literal["draw"]
    kind: Literal["walls", "doors", "windows"]
    ends: Endpoints

    def apply_edit(self, state: DraftState) -> Data:
        board, section = state.encounter.board, state.data["map"]
        (segment,) = read_segments([self.ends], "the line")
        if not (line := segment.clip_to_box(0, 0, board.width * UNIT, board.height * UNIT)):
            raise InputError("draw from one point of the map to another")
        if self.kind != "walls":
            splits = {w: parts for w in board.walls if (parts := [*_split_wall(w, line)]) != [w]}
            pieces = [*parts for parts in splits.values()]
            section = _add_segments(_erase_segments(section, splits, board), "walls", pieces)
        return _replace_map(state, _add_segments(section, self.kind, [line]))


class EraseEdit(Edit):
    """Removes the walls and doors whose endpoints are in `lines`."""

    do: Literal["erase"]
    lines: list[Endpoints]

    def apply_edit(self, state: DraftState) -> Data:
        board, requested = state.encounter.board, set(read_segments(self.lines, "lines"))
        doors = [door for door in board.doors if door.segment in requested]
        segments = [wall for wall in board.walls if wall in requested]
        parts = [*board.get_door_parts(door) for door in doors]
        segments += [part.segment for part in parts if part.segment]
        return _replace_map(state, _erase_segments(state.data["map"], segments, board))


class ToggleDoorEdit(Edit):
    """Toggles whether `door` starts open."""

    do: Literal["swing"]
    door: str

    def apply_edit(self, state: DraftState) -> Data:
        if not (door := state.encounter.board.find_door(self.door)):
            raise InputError(f"there is no door {self.door[:40]!r}")
        open_ids = sorted(state.encounter.layout.toggle(door.id).toggled)
        return state.data | {"map": _drop_empty_values(state.data["map"] | {"open": open_ids})}


class BaseMapEdit(Edit):
    """Sets a blank grid, an imported map or a picture. Creatures that no longer fit are moved."""

    do: Literal["ground"]
    size: Annotated[list[int], Field(min_length=2, max_length=2)] | None = None
    file: str | None = None
    picture: str | None = None
    grid: dict[str, int | float] | None = None
    #: Whether painted terrain and drawn segments are kept.
    keep: bool = False

    def apply_edit(self, state: DraftState) -> Data:
        old_section = state.data["map"]
        section = _drop_empty_values(self.model_dump(exclude={"do", "keep"}))
        if not section:
            raise InputError("give a size, a file or a picture")
        for key in _BASE_MAP_KEYS:
            if key in section and section[key] != old_section.get(key):
                check_inside_directory(state.directory, section[key])
        if self.size and not all(1 <= side <= MAX_SIDE for side in self.size):
            raise InputError(f"each side of a map is from 1 to {MAX_SIDE} squares")
        board = _build_board(state, section)
        if self.keep:
            floor, rows = [Terrain()] * board.width, build_terrain_grid(state.encounter.board)
            grid = [(row + floor)[: board.width] for row in rows + [[]] * board.height]
            legend = state.encounter.source["map"].get("legend", {})
            section = _replace_terrain(section, grid[: board.height], legend)
            section |= {key: old_section[key] for key in SEGMENT_KEYS[1:] if key in old_section}
            board = _build_board(state, section)
        sheets = state.encounter.sheets
        displaced = {s.id for s in sheets if not (s.at and board.can_fit(s.at, s.space))}
        if displaced and not self.keep:  # Placing all again separates the sides.
            displaced = {sheet.id for sheet in sheets}
        entries = [
            e | {"at": None} if e.get("id") in displaced else e for e in state.data["combatants"]
        ]
        data = _replace_map(state, section) if self.keep else state.data | {"map": section}
        try:
            read_data(data := data | {"combatants": entries}, state.directory)
        except FileError as error:
            if "no room was found" in str(error):
                raise InputError("that map has no room for all the creatures") from None
            raise
        return data
