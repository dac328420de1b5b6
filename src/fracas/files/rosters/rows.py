"""Rosters: creatures in a spreadsheet, one a row."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from fracas.board import format_square
from fracas.engine.ruleset import FaultPath, Ruleset
from fracas.engine.state.scene import AnyScene
from fracas.errors import InputError, format_suggestion
from fracas.files.parsing.normalization import NodeNormalizer, UnparsedValue
from fracas.files.parsing.shapes import Shape, get_sheet_shape
from fracas.files.parsing.text import normalize_dashes, normalize_key, quote_value
from fracas.files.parsing.tree import OPTIONAL_LIKE, FaultCollector, Node
from fracas.files.party import add_lasting_state, export_base_sheet, list_side_members
from fracas.files.rosters.cells import Cell, CellError, RosterRow
from fracas.files.rosters.columns import find_column_path, flatten_value, iter_headings, to_singular
from fracas.files.rosters.ruleset_columns import RulesetColumns
from fracas.files.rosters.spreadsheets import Format, read_table, write_table

__all__ = ["write_roster"]

_BLANKS = ("-", "--", "n/a")
_FORMATS: dict[str, Format] = {"csv": "csv", "xlsx": "xlsx"}


def read_roster(
    data: bytes,
    name: str,
    ruleset: Ruleset[Any, Any],
    faults: FaultCollector,
    sheet: str | None = None,
    encoding: str | None = None,
) -> list[Node]:
    """Return a normalized combatant for each row."""
    shape = get_sheet_shape(ruleset)
    columns = RulesetColumns(ruleset)

    def score_header(cells: Sequence[str]) -> int:
        paths = set(map(columns.find_path, cells)) - {None}
        return len(paths) if paths & {("id",), ("name",), ("like",), ("hp",)} else 0

    header, *rows = read_table(data, name, score_header, sheet, encoding)
    rows = [row for row in rows if not _is_filler(row, header)]
    faults.count_values(Node(None, name), sum(len(row.cells) - row.cells.count("") for row in rows))
    paths = _map_columns(header, rows, columns, name, faults)
    normalizer, entries = NodeNormalizer(faults), []
    for row in rows:
        location = Node(None, name, row.line)
        fields = _read_row(row, header, paths, columns, location, faults)
        fields |= _reconcile_totals(row, header, fields, columns, location, faults)
        entry = _build_node(fields, shape, location, (), faults)
        if entry.value:
            label = entry.format_label(row.line - 1)
            entries.append(normalizer.normalize_node(entry, shape, (label,)))
    return entries


def _is_filler(row: RosterRow, header: RosterRow) -> bool:
    """Whether `row` is a repeated header, a comment, a footnote or a row of totals."""
    first, *values = cells = [cell for cell in row.cells if cell]
    if cells == [cell for cell in header.cells if cell]:
        return True
    if first.startswith("# ") or all(re.fullmatch(r"[-=:]+", cell) for cell in cells):
        return True
    if normalize_key(first).rstrip(":") in ("total", "totals", "sum", "grandtotal"):
        return all(isinstance(c, CellError) or not re.search(r"[^\W\d]", c) for c in values)
    is_sentence = first.startswith("#") or ": " in first or len(first.split()) > 4
    return is_sentence and not values and len(header.cells) > 1


def _map_columns(
    header: RosterRow,
    rows: list[RosterRow],
    columns: RulesetColumns,
    file: str,
    faults: FaultCollector,
) -> dict[int, FaultPath]:
    paths: dict[int, FaultPath] = {}
    location = Node(None, file, header.line)
    candidates = columns.list_paths(header.cells)
    for x, (heading, path) in enumerate(zip(header.cells, candidates, strict=True)):
        if path and path in paths.values():
            faults.add_fault(location, (), f"the column {quote_value(heading)} is repeated")
        elif path:
            paths[x] = path
        elif not heading or columns.is_skipped(heading):
            continue
        elif any(row.cells[x : x + 1] != [""] for row in rows):
            headings = list(iter_headings(columns.shape))
            nested = [name for name in headings if name.endswith(f".{heading.casefold()}")]
            hint = format_suggestion(nested[0] if nested else heading, headings)
            fix = f"{hint} Or" if hint.endswith("?") else ";"
            cause = f"unknown column {quote_value(heading)}{fix}"
            faults.add_fault(location, (), f"{cause} start its heading with # to skip it")
    return paths


def _read_row(
    row: RosterRow,
    header: RosterRow,
    paths: dict[int, FaultPath],
    columns: RulesetColumns,
    location: Node,
    faults: FaultCollector,
) -> dict[FaultPath, Any]:
    """Return the cell values of `row` by field path."""
    fields: dict[FaultPath, Any] = {}
    for x, cell in enumerate(row.cells):
        heading = header.cells[x] if x < len(header.cells) else ""
        if x in paths and isinstance(cell, CellError):
            fields[paths[x]] = UnparsedValue("", str(cell))
        elif x in paths and cell:
            if paths[x] == ("name",) or normalize_dashes(cell).casefold() not in _BLANKS:
                with faults.catch_errors(location, (heading,)):
                    for path, text in columns.read_cell(paths[x], cell).items():
                        if fields.setdefault(path, text) != text:
                            raise InputError(f"another column gives a different {path[-1]}")
        elif cell and not heading and not (x == 0 and cell.isdigit()):  # rows may be numbered
            letter = format_square((x, 0))[:-1]
            cause = f"{quote_value(cell)} is in column {letter}, which has no heading"
            faults.add_fault(location, (), f"{cause}; add one, or quote a cell that holds a comma")
    return fields


def _reconcile_totals(
    row: RosterRow,
    header: RosterRow,
    fields: dict[FaultPath, Any],
    columns: RulesetColumns,
    location: Node,
    faults: FaultCollector,
) -> dict[FaultPath, str]:
    """Return the fields that give the totals which `row` states, such as a Toughness Bonus."""
    if not columns.reconcilers:
        return {}
    values = {".".join(map(str, path)): text for path, text in fields.items() if type(text) is str}
    added: dict[str, str] = {}
    cells = {normalize_key(h): (h, cell) for h, cell in zip(header.cells, row.cells, strict=False)}
    for key, reconcile in columns.reconcilers.items():
        heading, cell = cells.get(key, ("", ""))
        if cell and not isinstance(cell, CellError):
            with faults.catch_errors(location, (heading,)):
                added |= reconcile(normalize_dashes(cell), values | added)
    return {tuple(path.split(".")): text for path, text in added.items()}


def _build_node(
    cells: dict[FaultPath, str],
    shape: Shape,
    location: Node,
    prefix: FaultPath,
    faults: FaultCollector,
) -> Node:
    """Return `cells`, keyed by paths relative to `prefix`, as one node."""
    value = cells.get(())
    groups: dict[str | int, dict[FaultPath, str]] = {}
    for path, cell in cells.items():
        if path:
            groups.setdefault(path[0], {})[path[1:]] = cell
    if value is not None and not groups:
        return location.replace_value(None if value == "null" and shape.nullable else value)
    nodes = {
        k: _build_node(v, shape.get_child(k), location, (*prefix, k), faults)
        for k, v in groups.items()
    }
    if shape.kind == "list" and all(isinstance(key, int) for key in nodes):
        items = [*(nodes[key] for key in sorted(nodes, key=int)), location.replace_value(value)]
        normalize = NodeNormalizer(faults).normalize_node
        return location.replace_value([*normalize(i, shape).value for i in items if i.value])
    if "id" in shape.fields and prefix and isinstance(index := prefix[-1], int):
        if value is not None:
            nodes[OPTIONAL_LIKE] = location.replace_value(value)
        elif not nodes.keys() & {"id", "like", "name"}:
            number = f"-{index + 1}" if index else ""
            nodes["id"] = location.replace_value(to_singular(str(prefix[-2])) + number)
    elif value is not None:
        heading = ".".join(str(step) for step in prefix if isinstance(step, str))
        cause = "fill either this column or those under it, not both"
        faults.add_fault(location, (heading,), cause)
    return location.replace_value({str(key): node for key, node in nodes.items()})


def write_roster(scene: AnyScene, to: str | PathLike[str], side: str | None = None) -> bytes:
    """Return a roster of every member of `side`, or without one of every creature that is up.

    `to` is `csv` or `xlsx`, or the path of such a file, which is then written as well.
    """
    path = Path(to)
    is_format = isinstance(to, str) and to.casefold() in _FORMATS
    if not (file_format := _FORMATS.get((str(to) if is_format else path.suffix[1:]).casefold())):
        raise InputError(f"a roster is a .csv or an .xlsx file, not {quote_value(path.name)}")
    survivors = [creature for creature in scene.creatures.values() if creature.side and creature.up]
    creatures = survivors if side is None else list_side_members(scene, side)
    shape = get_sheet_shape(scene.ruleset)
    sheets = (add_lasting_state(scene, c, export_base_sheet(c)) for c in creatures)
    rows = [dict(flatten_value(sheet, shape)) for sheet in sheets]
    headings = _sort_headings(rows, shape)
    data = write_table(
        [headings, *([row.get(h, "") for h in headings] for row in rows)], file_format
    )
    if not is_format:
        try:
            path.write_bytes(data)
        except OSError as error:
            raise InputError(f"cannot write {str(path)!r}: {error.strerror}") from None
    return data


def _sort_headings(rows: list[dict[str, Cell]], shape: Shape) -> list[str]:
    """Return identity and state columns first, then the rest grouped in sheet order."""
    first = ["id", "name", "side", "hp", "now"]
    order = [*first, *(key for key in shape.fields if key not in first)]

    def get_sort_key(heading: str) -> tuple[int, int]:
        key, step, *_ = *(find_column_path(heading, shape) or ("now",)), 0
        return order.index(str(key)), step if isinstance(step, int) else 0

    return sorted({**dict.fromkeys(row) for row in (first[:4], *rows)}, key=get_sort_key)
