"""A ruleset's own headings and notation, laid over the fields of its sheet."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from fracas.engine.model.columns import Column
from fracas.engine.ruleset import FaultPath, Ruleset
from fracas.files.parsing.shapes import TEXT, Shape, get_sheet_shape
from fracas.files.parsing.text import normalize_dashes, normalize_key
from fracas.files.parsing.tree import IMPLIED
from fracas.files.rosters.columns import find_column_path, is_note

_MAX_NOTATION = 500  # letters in a cell; a longer one is left to the field itself


class RulesetColumns:
    def __init__(self, ruleset: Ruleset[Any, Any]) -> None:
        self._columns = {column.path: column for column in ruleset.columns if column.path}
        self._skipped = {
            normalize_key(h) for c in ruleset.columns if not c.path for h in c.headings
        }
        self.shape = _add_headings(get_sheet_shape(ruleset), list(self._columns.values()), 0)
        self._state = {
            normalize_key(heading): column.path
            for column in self._columns.values()
            if column.path[0] == "now"
            for heading in column.headings
        }
        self.reconcilers = {
            normalize_key(heading): column.reconcile
            for column in ruleset.columns
            if column.reconcile
            for heading in column.headings
        }
        self.find_path = cache(self._resolve_path)

    def _resolve_path(self, heading: str) -> FaultPath | None:
        # A ruleset's heading takes precedence over a nested field's bare name, as `Movement` does.
        if (key := normalize_key(heading)) in self._skipped:
            return None
        return find_column_path(heading, self.shape) or self._state.get(key)

    def list_paths(self, headings: Sequence[str]) -> list[FaultPath | None]:
        """Return each heading's path. One such as `Damage` belongs to the gear on its left."""
        paths, owner = [], ""
        for heading in headings:
            path = self.find_path(heading)
            if path and len(path) > 1 and isinstance(path[1], int):
                owner = f"{path[0]} {path[1] + 1}"
            elif not path and owner and heading and not is_note(heading):
                path = self.find_path(f"{owner}.{heading}")
            paths.append(path)
        return paths

    def is_skipped(self, heading: str) -> bool:
        return is_note(heading) or normalize_key(heading) in self._skipped

    def read_cell(self, path: FaultPath, cell: str) -> Mapping[FaultPath, str]:
        """Return the values in `cell` by field path. Raise InputError for invalid notation."""
        column = self._columns.get(tuple(step for step in path if isinstance(step, str)))
        if not column:
            return {path: cell}
        implied = {(*path[:-1], IMPLIED, key): value for key, value in column.implies.items()}
        is_data = cell == "null" or (cell[0] in "[{" and cell[-1] in "]}")
        if not column.read or is_data or len(cell) > _MAX_NOTATION:
            return implied | {path: cell}
        if isinstance(parsed := column.read(normalize_dashes(cell)), str):
            return implied | {path: parsed}
        return implied | {(*path[:-1], *key.split(".")): value for key, value in parsed.items()}


def _add_headings(shape: Shape, columns: Sequence[Column], depth: int) -> Shape:
    """Return `shape` with the headings of `columns` as spellings. Field names take priority."""
    if not (columns := [column for column in columns if len(column.path) > depth]):
        return shape
    if shape.kind == "map" and shape.parts[0].kind == "name":
        # Any name is a key here, and the columns give headings to some of them.
        keys = replace(shape.parts[0])
        keys.spellings = {normalize_key(h): c.path[depth] for c in columns for h in c.headings}
        return replace(shape, parts=(keys, shape.parts[1]))
    if shape.kind in ("list", "union", "map"):
        parts = tuple(_add_headings(part, columns, depth) for part in shape.parts)
        return replace(shape, parts=parts)
    if shape.kind not in ("record", "choice"):
        return shape
    leaves = [column for column in columns if len(column.path) == depth + 1]
    fields = {
        key: _add_headings(child, [c for c in columns if c.path[depth] == key], depth + 1)
        for key, child in ({c.path[depth]: TEXT for c in leaves if c.read} | shape.fields).items()
    }
    result = replace(shape, find_fields=lambda: fields)
    words = {normalize_key(h): column.path[depth] for column in leaves for h in column.headings}
    valid = {word: key for word, key in words.items() if key in fields or key in shape.choices}
    result.spellings = valid | result.spellings
    return result
