"""The `map` of an encounter: rows of characters, an imported map, or both."""

import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from pydantic import Field, model_validator

from fracas.board import MAX_SIDE, TERRAIN, Board, Diagonals, Layout, Square, Terrain, format_square
from fracas.board.terrain import FLOOR, parse_terrain
from fracas.engine.model.fields import Count, Model, Text
from fracas.errors import Fault, InputError, format_suggestion
from fracas.files.maps import pictures
from fracas.files.maps.embedded_picture import attach_embedded_picture
from fracas.files.maps.uvtt import MAX_MAP_BYTES, ImportedMap, read_segments, read_uvtt
from fracas.files.parsing.access import FileResolver
from fracas.files.parsing.normalization import NodeNormalizer
from fracas.files.parsing.shapes import build_shape
from fracas.files.parsing.text import MAP_SUFFIXES, normalize_dashes, quote_value
from fracas.files.parsing.tree import FaultCollector, Node
from fracas.files.parsing.validation import validate_node
from fracas.files.pictures.source import SourcePicture

Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]
Pixels = Annotated[float, Field(ge=-100_000, le=100_000, allow_inf_nan=False)]
Ends = tuple[tuple[float, float, float, float], ...]
#: The lists of thin lines that are drawn on a map, and of those that are taken off it.
SEGMENT_KEYS = ("erased", "walls", "doors", "windows")
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
_TERRAIN_NAMES = [terrain.name for terrain in TERRAIN.values()]


class Tile(Model):
    """What a character of the map stands for. A bare word is its terrain."""

    terrain: Text | None = Field(None, description="What it is like.", examples=_TERRAIN_NAMES)
    height: int = Field(0, ge=-1000, le=1000)
    dark: bool = False
    fog: bool = False
    arduous: bool = False
    cover_ap: Count | None = Field(None, description="The armour points of cover.")

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, data: Any) -> Any:
        return {"terrain": data} if isinstance(data, str) else data


class Grid(Model):
    """Where a picture's squares are, in pixels. A bare number is the side of a square."""

    square: float = Field(ge=2, le=100_000, description="The side of one square.")
    left: Pixels = Field(0, description="How far from the left edge an upright line is.")
    top: Pixels = Field(0, description="How far from the top edge a level line is.")

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, data: Any) -> Any:
        return data if isinstance(data, dict) else {"square": data}


class MapSpec(Model):
    """Without one, the fight is on an open field."""

    rows: str | tuple[str | None, ...] | None = Field(
        None, description="One character a square: . # + = * % ~ or one from the legend."
    )
    legend: dict[str, Tile] = Field(default_factory=dict, description="More characters.")
    file: Text | None = Field(None, description="A Universal VTT map, which rows may lie over.")
    size: tuple[Side, Side] | None = Field(None, description="Width and height, in squares.")
    picture: Text | None = Field(None, description="A PNG, JPEG or WebP, with grid or size.")
    grid: Grid | None = Field(None, description="Where the picture's squares are.")
    walls: Ends = Field((), description="Thin walls, each [x1, y1, x2, y2] in squares.")
    doors: Ends = Field((), description="Thin doors, written as walls are.")
    windows: Ends = Field((), description="Windows, written as walls are.")
    erased: Ends = Field((), description="The imported walls, doors and windows to leave out.")
    open: tuple[Text, ...] = Field((), description="The doors that start open.")
    imported: dict[str, Any] | None = Field(None, description="An imported map's own walls.")


class Map(NamedTuple):
    board: Board
    layout: Layout
    source: dict[str, Any]
    picture: tuple[bytes, str] | None = None
    warnings: tuple[Fault, ...] = ()


def build_open_field(width: int, height: int, diagonals: Diagonals) -> Map:
    return Map(Board(width, height, diagonals=diagonals), Layout(), {"size": [width, height]})


def read_map(
    node: Node, diagonals: Diagonals, access: FileResolver, faults: FaultCollector
) -> Map | None:
    """Return None if the map is too faulty to check creatures' squares against."""
    if not isinstance(node.value, dict):
        name = node.value.casefold() if isinstance(node.value, str) else ""
        key = "picture" if name.endswith(_PICTURE_SUFFIXES) else "rows"
        node = node.replace_value({"file" if name.endswith(MAP_SUFFIXES) else key: node})
        node = NodeNormalizer(faults).normalize_node(node, build_shape(MapSpec), ("map",))
    spec, node, faulty = validate_node(MapSpec, build_shape(MapSpec), node, ("map",), faults)
    if spec is None:
        return None
    legend = _read_legend(spec, node, faults)
    rows = _read_rows(node, legend, faults)
    imported = None if "grid" in faulty else _import_map(spec, node, access, faults)
    if (spec.file or spec.imported or spec.picture) and not imported:
        return None
    drawn = max((len(row.value) for row in rows), default=0), len(rows)
    width, height = (imported.width, imported.height) if imported else spec.size or drawn
    location = node.find_field("rows") or node
    if not width and not faulty:
        cause = "needs rows, a file or a size; write rows under 'rows: |'"
        faults.add_fault(location, ("map",), cause)
    elif max(drawn) > MAX_SIDE:
        faults.add_fault(location, ("map", "rows"), f"each side can be at most {MAX_SIDE} squares")
    elif drawn[0] > width or drawn[1] > height:
        cause = f"{drawn[0]} × {drawn[1]} squares do not fit the {width} × {height} map"
        faults.add_fault(location, ("map", "rows"), cause)
    elif width and not faulty & {"rows", "file", "size", "imported", "picture"}:
        base = imported or ImportedMap(width, height)
        if any(getattr(spec, key) for key in SEGMENT_KEYS):
            with faults.catch_errors(node, ("map",)):
                segments = (read_segments(getattr(spec, key), key) for key in SEGMENT_KEYS)
                imported = base = base.edit_segments(*segments)
        terrain = _read_terrain(rows, legend, faults, reports_unknown="legend" not in faulty)
        board = base.build_board(diagonals, terrain)
        layout = _read_open_doors(spec, node, board, faults)
        source = {
            "size": None if imported or drawn == (width, height) else [width, height],
            "rows": [row.value.ljust(drawn[0], _get_padding_char(legend)) for row in rows],
            "legend": {char: serialize_terrain(terrain) for char, terrain in legend.items()},
            "open": sorted(layout.toggled),
            "imported": imported and imported.to_data(),
        }
        picture = (base.image, base.media_type) if base.image and base.media_type else None
        source = {key: value for key, value in source.items() if value}
        return Map(board, layout, source, picture, base.warnings)
    return None


def serialize_terrain(terrain: Terrain) -> dict[str, Any]:
    values = {name: getattr(terrain, name) for name in Tile.model_fields if name != "terrain"}
    return {"terrain": terrain.name} | {k: v for k, v in values.items() if v != getattr(FLOOR, k)}


def _normalize_characters(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\ufe0f", "")


def _get_padding_char(legend: Mapping[str, Terrain]) -> str:
    return " " if " " in legend else "."


def _read_legend(spec: MapSpec, node: Node, faults: FaultCollector) -> dict[str, Terrain]:
    legend = {}
    for key, tile in spec.legend.items():
        char = _normalize_characters(key)
        legend[char] = base = TERRAIN.get(char, Terrain())
        with faults.catch_errors(node.value["legend"].value[key], ("map", "legend", key[:40])):
            if len(char) != 1 or not char.isprintable():
                raise InputError("each key of the legend must be a single character")
            base = parse_terrain(normalize_dashes(tile.terrain)) if tile.terrain else base
            legend[char] = replace(base, **tile.model_dump(exclude={"terrain"}))
    return legend


def _read_rows(node: Node, legend: Mapping[str, Terrain], faults: FaultCollector) -> list[Node]:
    if not (rows_node := node.find_field("rows")):
        return []
    if isinstance(rows_node.value, list):
        rows = rows_node.value
        for row in rows:
            if row.value is None:
                cause = "a row is empty; quote one that starts with #"
                faults.add_fault(row, ("map", "rows"), cause)
    else:
        line, is_block = rows_node.line, type(rows_node.value) is not str
        rows = [
            Node(text, rows_node.file, line + 1 + y if line and is_block else line)
            for y, text in enumerate(rows_node.value.split("\n")[: 100 * MAX_SIDE])
        ]
    trailing = "\t\r" if " " in legend else None
    rows = [r.replace_value(_normalize_characters(r.value or "").rstrip(trailing)) for r in rows]
    if "…" not in legend:
        rows = [row.replace_value(row.value.replace("…", "...")) for row in rows]
    return [row for row in rows if row.value]


def _read_terrain(
    rows: list[Node], legend: Mapping[str, Terrain], faults: FaultCollector, reports_unknown: bool
) -> dict[Square, Terrain]:
    terrain_by_char = {**TERRAIN, **legend}
    floors = {char for char, terrain in terrain_by_char.items() if terrain == Terrain()}
    width = max((len(row.value) for row in rows), default=0)
    squares = {}
    for y, row in enumerate(rows):
        for x, char in enumerate(row.value.ljust(width, _get_padding_char(legend))):
            if char in floors:
                continue
            if char in terrain_by_char:
                squares[x, y] = terrain_by_char[char]
                continue
            floors.add(char)
            fix = f"use one of {' '.join(terrain_by_char)} or add it to the legend"
            if char.isspace():
                fix = "write . for floor, and one row a line under 'rows: |'"
            if reports_unknown:
                cause = f"unknown character {char!r} at {format_square((x, y))}; {fix}"
                faults.add_fault(row, ("map", "rows"), cause)
    return squares


def _import_map(
    spec: MapSpec, node: Node, access: FileResolver, faults: FaultCollector
) -> ImportedMap | None:
    extent_key = "picture" if spec.picture else "size"
    keys = [key for key in ("file", "imported", extent_key) if node.find_field(key)]
    keys = ["grid", "size"] if spec.grid and spec.size else keys
    if len(keys) > 1:
        faults.add_fault(node.value[keys[1]], ("map",), f"give {keys[0]} or {keys[1]}, not both")
    elif spec.grid and not spec.picture:
        faults.add_fault(node.value["grid"], ("map", "grid"), "requires a picture")
    elif spec.picture:
        child = node.value["picture"]
        with faults.catch_errors(child, ("map", "picture")):
            data = access.open_file(spec.picture, child.file, MAX_MAP_BYTES)[2]
            return _import_picture(SourcePicture(data, spec.picture), spec)
    elif spec.file:
        child = node.value["file"]
        with faults.catch_errors(child, ("map", "file")):
            name, _, data = access.open_file(spec.file, child.file, MAX_MAP_BYTES)
            return read_uvtt(data, name)
    elif spec.imported:
        child = node.value["imported"]
        with faults.catch_errors(child, ("map", "imported")):
            fields = parse_numbers(spec.imported)
            image = fields.pop("image", None)
            imported = ImportedMap.from_data(fields, child.file, child.line)
            return attach_embedded_picture(imported, image) if image else imported
    return None


def _import_picture(source: SourcePicture, spec: MapSpec) -> ImportedMap:
    if spec.grid:
        placement = pictures.place_on_grid(source, pictures.GridLines(**spec.grid.model_dump()))
    elif spec.size:
        placement = pictures.place_over_squares(source, *spec.size)
    else:
        raise InputError(
            f"{source.name} is {source.width} × {source.height} pixels; set the square size, "
            "as in grid: 70, or the square count, as in size: [30, 20]"
        )
    image, media_type = pictures.import_map_picture(source, placement)
    return ImportedMap(placement.width, placement.height, image=image, media_type=media_type)


def parse_numbers(value: Any) -> Any:
    """Return `value` with all numeric text as numbers, except an embedded `image`."""
    if isinstance(value, dict):
        return {key: item if key == "image" else parse_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(parse_numbers, value))
    with suppress(ValueError):
        if isinstance(value, str):
            number = float(normalize_dashes(value))
            return int(number) if number.is_integer() else number
    return value


def _read_open_doors(spec: MapSpec, node: Node, board: Board, faults: FaultCollector) -> Layout:
    opened = set()
    for index, name in enumerate(spec.open):
        if door := board.find_door(name):
            opened.add(door.id)
        else:
            hint = format_suggestion(name, [door.id for door in board.doors[:300]])
            cause = f"there is no door {quote_value(name)}{hint}"
            faults.add_at_path(node, ("map",), ("open", index), cause)
    return Layout(frozenset(opened))
