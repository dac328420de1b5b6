"""Universal VTT maps (.dd2vtt, .uvtt, .df2vtt), as Dungeondraft and others export them."""

import json
import re
from binascii import a2b_base64
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from typing import Any

from fracas.board import MAX_SEGMENTS, UNIT, Board, Diagonals, Door, Segment, Square, Terrain
from fracas.board.terrain import check_size
from fracas.board.walls import check_segments
from fracas.engine.ruleset import FaultPath
from fracas.errors import Fault, FileError, InputError, format_suggestion
from fracas.files.maps.pictures import PicturePlacement, import_map_picture, place_over_squares
from fracas.files.parsing.text import decode_text
from fracas.files.pictures.source import SourcePicture, detect_media_type

MAX_MAP_BYTES = 128 * 2**20  # nearly all of it is the picture
MAX_VALUES = 400_000  # JSON values, which bounds the points of a level before cropping
MAX_COORDINATE = 100_000  # squares

# Exporters leave outlines open by a pixel or so, which an exact line of sight would find.
_MAX_GAP = UNIT // 100

_FIELDS = ("width", "height", "pixels_per_grid", "walls", "doors", "windows")

_Point = tuple[int, int]
#: A width and a height in squares, which may be fractional.
type _Extent = tuple[float, float]


class _InvalidValueError(InputError):
    """A value that cannot be used, and the keys and indexes that lead to it."""

    def __init__(self, json_path: FaultPath, problem: str) -> None:
        path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in json_path)
        super().__init__(f"{path[1:] or 'the map'} {problem}")
        self.json_path = json_path


@dataclass(frozen=True)
class ImportedMap:
    """A map's size and barriers, measured from its top-left corner and cut to its edges."""

    width: int
    height: int
    walls: tuple[Segment, ...] = ()
    doors: tuple[Door, ...] = ()
    pixels_per_grid: int | None = None
    image: bytes | None = field(default=None, repr=False)
    media_type: str | None = None
    #: The reason that the file's picture was omitted, if it was.
    warnings: tuple[Fault, ...] = ()

    def build_board(
        self, diagonals: Diagonals = "one", terrain: Mapping[Square, Terrain] | None = None
    ) -> Board:
        """Return the board, with `terrain` on its squares."""
        return Board(self.width, self.height, terrain or {}, self.walls, self.doors, diagonals)

    def edit_segments(self, erased: Collection[Segment], *drawn: Sequence[Segment]) -> ImportedMap:
        """Return a map without `erased`, and with the `drawn` walls, doors and windows."""
        removed = {*erased, *(Segment(*segment[2:], *segment[:2]) for segment in erased)}
        existing = self._group_segments()
        edited = (
            [*(segment for segment in old if segment not in removed), *new]
            for old, new in zip(existing, drawn, strict=True)
        )
        walls, doors, windows = (_clip_segments(part, self.width, self.height) for part in edited)
        check_segments([*walls, *doors, *windows])
        return replace(self, walls=walls, doors=_build_doors(doors, windows))

    def _group_segments(self) -> tuple[Sequence[Segment], ...]:
        """Return the segments of (walls, doors, windows)."""
        doors = [door.segment for door in self.doors if door.segment and not door.window]
        return self.walls, doors, [d.segment for d in self.doors if d.segment and d.window]

    def to_data(self) -> dict[str, Any]:
        """Plain JSON without the picture. Each segment is `[x1, y1, x2, y2]`, in squares."""
        data: dict[str, Any] = {"width": self.width, "height": self.height}
        if self.pixels_per_grid:
            data["pixels_per_grid"] = self.pixels_per_grid
        for key, segments in zip(_FIELDS[3:], self._group_segments(), strict=True):
            data[key] = list(map(serialize_segment, segments))
        return data

    @classmethod
    def from_data(cls, data: object, name: str = "map", line: int | None = None) -> ImportedMap:
        """The reverse of `to_data`. Faults are reported against `name` and `line`."""
        try:
            fields = _parse_object(data, ())
            for key in map(str, fields):
                if key not in _FIELDS:
                    hint = format_suggestion(key, _FIELDS)
                    raise _InvalidValueError((), f"has no field {key[:40]!r}{hint}")
            width, height = (_parse_count(fields.get(key), (key,)) for key in ("width", "height"))
            check_size(width, height)
            walls, doors, windows = (
                _clip_segments(read_segments(fields.get(key), key), width, height)
                for key in _FIELDS[3:]
            )
            check_segments([*walls, *doors, *windows])
            pixels = fields.get("pixels_per_grid")
            scale = None if pixels is None else _parse_count(pixels, ("pixels_per_grid",))
        except InputError as error:
            raise FileError([Fault(name, line, str(error))]) from None
        return cls(width, height, walls, _build_doors(doors, windows), scale)


def serialize_segment(segment: Segment) -> list[float]:
    return [int(n) if n.is_integer() else n for n in segment.to_squares()]


def read_uvtt(data: bytes, name: str) -> ImportedMap:
    """Import the contents of the file `name`. An unusable picture is left out, with a warning."""
    imported, extent, encoded_image = _parse_uvtt(data, name)
    if not encoded_image:
        return imported
    try:
        source = SourcePicture(_decode_base64(encoded_image), "the map's picture")
        del encoded_image  # It is larger than the picture's file.
        placement = _place_picture(source, *extent, imported)
        image, media_type = import_map_picture(source, placement)
    except InputError as error:
        return replace(imported, warnings=(Fault(name, None, f"{error}. The map has no picture"),))
    return replace(imported, image=image, media_type=media_type)


def _parse_uvtt(data: bytes, name: str) -> tuple[ImportedMap, _Extent, object]:
    """Return the map without its picture, its exact size, and the value of `image`."""
    line = None
    try:
        text = _decode_map_text(data, name)
        return _parse_document(json.loads(text, parse_int=float, strict=False))
    except json.JSONDecodeError as error:
        line = error.lineno
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        message = f"not a Universal VTT map: its JSON is truncated or damaged ({cause})"
    except RecursionError:
        message = "not a Universal VTT map: its JSON is nested too deeply"
    except _InvalidValueError as error:
        line, message = _find_line(text, error.json_path), str(error)
    except InputError as error:
        message = str(error)
    raise FileError([Fault(name, line, message)])


def _decode_map_text(data: bytes, name: str) -> str:
    if len(data) > MAX_MAP_BYTES:
        raise InputError(f"the map is over {MAX_MAP_BYTES // 2**20} MB; export a smaller picture")
    if detect_media_type(data):
        raise InputError("the file is a picture, not a Universal VTT map; set it as 'picture'")
    if data.count(b",") > MAX_VALUES:
        raise InputError(f"the map holds over {MAX_VALUES:,} values; export a part of it")
    # Only numbers and ASCII keys are read, so the code page of a label does not matter.
    text = decode_text(data, name, "latin-1")
    if not text or text.isspace():
        raise InputError("the file is empty")
    return text


def _parse_document(document: object) -> tuple[ImportedMap, _Extent, object]:
    root = _parse_object(document, ())
    if "resolution" not in root:
        raise InputError("not a Universal VTT map: it has no 'resolution'")
    resolution = _parse_object(root["resolution"], ("resolution",))
    size = _parse_point(resolution.get("map_size"), ("resolution", "map_size"))
    width, height = (-(-side // UNIT) for side in size)
    try:
        check_size(width, height)
    except InputError as error:
        raise _InvalidValueError(("resolution", "map_size"), f"cannot be used: {error}") from None
    raw_origin, origin_path = resolution.get("map_origin"), ("resolution", "map_origin")
    origin = (0, 0) if raw_origin is None else _parse_point(raw_origin, origin_path)

    def parse_polyline(value: object, path: FaultPath) -> list[_Point]:
        points = (_parse_point(item, (*path, i)) for i, item in enumerate(_parse_list(value, path)))
        return [(x - origin[0], y - origin[1]) for x, y in points]

    lines = [
        Segment(*a, *b)
        for key in ("line_of_sight", "objects_line_of_sight")
        for i, points in enumerate(_parse_list(root.get(key), (key,)))
        for a, b in pairwise(parse_polyline(points, (key, i)))
    ]
    closed: list[Segment] = []
    open_portals: list[Segment] = []
    for i, value in enumerate(_parse_list(root.get("portals"), ("portals",))):
        portal = _parse_object(value, ("portals", i))
        ends = parse_polyline(portal.get("bounds"), path := ("portals", i, "bounds"))
        if len(ends) != 2:
            raise _InvalidValueError(path, f"must hold two points, not {len(ends)}")
        is_closed = _parse_closed_flag(portal.get("closed"), ("portals", i, "closed"))
        (closed if is_closed else open_portals).append(Segment(*ends[0], *ends[1]))
    groups = lines, closed, open_portals
    walls, doors, windows = (_clip_segments(group, width, height) for group in groups)
    walls += tuple(_iter_gap_fillers([*walls, *doors, *windows]))
    check_segments([*walls, *doors, *windows])
    pixels, pixels_path = resolution.get("pixels_per_grid"), ("resolution", "pixels_per_grid")
    scale = None if pixels is None else max(0, _parse_units(pixels, pixels_path) // UNIT) or None
    imported = ImportedMap(width, height, walls, _build_doors(doors, windows), scale)
    return imported, (size[0] / UNIT, size[1] / UNIT), _unwrap_singleton(root.get("image"))


def _parse_closed_flag(value: object, path: FaultPath) -> bool:
    """Parse a portal's `closed`, which converters may wrap in a list or write as text."""
    value = _unwrap_singleton(value)
    if isinstance(value, str):
        value = {"true": True, "false": False}.get(value.casefold(), value)
    if value not in (True, False, None):
        raise _InvalidValueError(path, "must be true or false")
    return value is None or bool(value)


def _unwrap_singleton(value: object) -> object:
    """A stray comma in a converter's code wraps a single value in a list."""
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _clip_segments(segments: Sequence[Segment], width: int, height: int) -> tuple[Segment, ...]:
    """Return the distinct parts of `segments` that are on the map."""
    parts: dict[Segment, None] = {}
    for segment in segments:
        if part := segment.clip_to_box(0, 0, width * UNIT, height * UNIT):
            parts[part] = None
            if len(parts) > MAX_SEGMENTS:
                raise InputError(f"the map has over {MAX_SEGMENTS:,} walls, the limit")
    return tuple(parts)


def _iter_gap_fillers(segments: Sequence[Segment]) -> Iterator[Segment]:
    """Yield short walls that join loose ends within `_MAX_GAP`. No wall is moved."""
    starts = {end: start for s in segments for end, start in ((s[:2], s[2:]), (s[2:], s[:2]))}
    ends = Counter(end for s in segments for end in (s[:2], s[2:]))
    loose_ends: dict[_Point, _Point] = {}
    for (x, y), count in ends.items():
        if count == 1:
            for i, j in product((-1, 0, 1), repeat=2):
                neighbor = loose_ends.get((x // _MAX_GAP + i, y // _MAX_GAP + j))
                if not neighbor or neighbor == starts[x, y]:
                    continue
                if (neighbor[0] - x) ** 2 + (neighbor[1] - y) ** 2 < _MAX_GAP**2:
                    yield Segment(*neighbor, x, y)
            loose_ends[x // _MAX_GAP, y // _MAX_GAP] = x, y


def _build_doors(doors: Sequence[Segment], windows: Sequence[Segment]) -> tuple[Door, ...]:
    return (
        *(Door(f"door-{n}", segment) for n, segment in enumerate(doors, 1)),
        *(Door(f"window-{n}", segment, window=True) for n, segment in enumerate(windows, 1)),
    )


def _decode_base64(value: object) -> bytes:
    """Decode `value`, after any `data:` prefix."""
    if isinstance(value, str):
        with suppress(ValueError):
            return a2b_base64(value.rpartition(",")[2], padded=False)
    raise InputError("'image' is not base64 text")


def _place_picture(
    source: SourcePicture, columns: float, rows: float, imported: ImportedMap
) -> PicturePlacement:
    """Stretch `source` over `columns` by `rows` squares, unless the exporter rounded those."""
    has_same_aspect = abs(source.height * columns - source.width * rows) <= columns + rows
    if not has_same_aspect and (square := imported.pixels_per_grid):
        errors = source.width / square - columns, source.height / square - rows
        if max(map(abs, errors)) < 1:
            box = 0, 0, imported.width * square, imported.height * square
            return PicturePlacement(box, imported.width, imported.height)
    return place_over_squares(source, columns, rows)


def _parse_object(value: object, path: FaultPath) -> Mapping[str, object]:
    if not isinstance(value, Mapping):
        problem = "is missing" if value is None else "must be an object with named fields"
        raise _InvalidValueError(path, problem)
    return value


def _parse_list(value: object, path: FaultPath) -> Sequence[object]:
    if value is None:
        return ()
    if not isinstance(value, list | tuple):
        raise _InvalidValueError(path, "must be a list")
    return value


def _parse_units(value: object, path: FaultPath) -> int:
    value = _unwrap_singleton(value)
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]{1,20})?", value):
        value = float(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise _InvalidValueError(path, "is missing" if value is None else "must be a number")
    if not abs(value) <= MAX_COORDINATE:  # false for NaN too
        problem = f"must be a number from -{MAX_COORDINATE:,} to {MAX_COORDINATE:,}"
        raise _InvalidValueError(path, problem)
    return round(value * UNIT)


def _parse_count(value: object, path: FaultPath) -> int:
    count, remainder = divmod(_parse_units(value, path), UNIT)
    if remainder or count < 1:
        raise _InvalidValueError(path, "must be a whole number, 1 or more")
    return count


def _parse_point(value: object, path: FaultPath) -> _Point:
    point = _parse_object(value, path)
    return _parse_units(point.get("x"), (*path, "x")), _parse_units(point.get("y"), (*path, "y"))


def read_segments(value: object, key: str) -> list[Segment]:
    """Parse a list of segments in the form that `serialize_segment` writes."""
    rows = _parse_list(value, (key,))
    if len(rows) > MAX_SEGMENTS:
        problem = f"has {len(rows):,} segments; the limit is {MAX_SEGMENTS:,}"
        raise _InvalidValueError((key,), problem)
    segments = []
    for i, row in enumerate(rows):
        if not isinstance(row, list | tuple) or len(row) != 4:
            raise _InvalidValueError((key, i), "must be four numbers: [x1, y1, x2, y2]")
        segments.append(Segment(*(_parse_units(n, (key, i, j)) for j, n in enumerate(row))))
    return segments


def _find_line(text: str, path: FaultPath) -> int:
    """Return the line of `path` in valid JSON `text`, or of its nearest ancestor."""
    decode = json.JSONDecoder(parse_int=float, strict=False).raw_decode
    filler = re.compile(r"[\s,:]*")

    def skip_separators(offset: int) -> int:
        match = filler.match(text, offset)
        return match.end() if match else offset

    def iter_members(offset: int) -> Iterator[tuple[str | int, int]]:
        is_object, offset, index = text[offset] == "{", skip_separators(offset + 1), 0
        while text[offset] not in "]}":
            key, offset = decode(text, offset) if is_object else (index, offset)
            yield key, skip_separators(offset)
            offset, index = skip_separators(decode(text, skip_separators(offset))[1]), index + 1

    offset = skip_separators(0)
    for step in path:
        child = dict(iter_members(offset)).get(step) if text[offset] in "[{" else None
        if child is None:
            break
        offset = child
    return text.count("\n", 0, offset) + 1
