"""XLSX, through openpyxl. It is slow to import, so only workbooks import this module."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from itertools import islice
from typing import Any
from zipfile import ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter, range_boundaries

from fracas.errors import FracasError, InputError, format_suggestion
from fracas.files.limits import MAX_CELLS, MAX_COLUMNS, MAX_SHEET_ELEMENTS
from fracas.files.parsing.text import normalize_key, normalize_whitespace, quote_value
from fracas.files.rosters.cells import (
    Cell,
    CellError,
    HeaderScorer,
    RosterRow,
    find_header,
    skip_empty_rows,
)
from fracas.files.rosters.workbook_size import build_size_error, check_size, count_elements

_LAST_ROW = 1_048_576
_LONGEST_CELL = 32_767
# XLSX writes a character that XML cannot hold as _xFFFF_, and so must guard that spelling too.
_TO_ESCAPE = re.compile(r"[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")


def read_workbook(
    data: bytes, name: str, score: HeaderScorer, sheet_name: str | None
) -> list[RosterRow]:
    try:
        # openpyxl warns about styles and extensions, which are not read.
        with ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if "mimetype" in archive.namelist():
                raise InputError(f"{name} is an OpenDocument file; save it as XLSX or CSV")
            check_size(archive, name)
            sheets = _open_workbook(data, values=True).worksheets
            sheet = _select_sheet(sheets, name, score, sheet_name)
            xml = archive.read(sheet._worksheet_path)
            if count_elements(xml) > MAX_SHEET_ELEMENTS:
                raise build_size_error(name, "too many cells on the roster's sheet")
            rows = list(skip_empty_rows(_iter_rows(sheet, name), name))
            if re.search(rb"<(\w+:)?f[ >]", xml):
                _mark_uncalculated_cells(
                    rows, sheet, _open_workbook(data, values=False)[sheet.title]
                )
            _fill_merged_cells(rows, xml)
            return rows
    except FracasError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise InputError(f"{name} is damaged, or is not an XLSX workbook") from error


def _open_workbook(data: bytes, values: bool) -> Any:
    workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)
    sheet: Any
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some programs state them wrongly
    return workbook


def _select_sheet(
    sheets: list[Any], file_name: str, score: HeaderScorer, sheet_name: str | None
) -> Any:
    if sheet_name:
        for sheet in sheets:
            if normalize_key(sheet.title) == normalize_key(sheet_name):
                return sheet
        hint = format_suggestion(sheet_name, [sheet.title for sheet in sheets])
        raise InputError(f"{file_name} has no sheet {quote_value(sheet_name)}{hint}")
    visible_sheets = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    if len(visible_sheets) == 1:
        return visible_sheets[0]
    leading_rows_by_sheet = [
        [*islice((r for r in _iter_rows(sheet, file_name) if any(r.cells)), 50)]
        for sheet in visible_sheets
    ]
    scores = [find_header(leading_rows, score)[0] for leading_rows in leading_rows_by_sheet]
    # A list of weapons or spells has a `name` column too, but only creatures have these.
    rosters = [
        sheet.title
        for sheet, leading_rows, header_score in zip(
            visible_sheets, leading_rows_by_sheet, scores, strict=True
        )
        if header_score > 1 and any(_has_creature_heading(row, score) for row in leading_rows)
    ]
    if len(rosters) > 1:
        fix = f"select one, as in {{file: …, sheet: {rosters[0]}}}"
        raise InputError(f"{file_name} has rosters on the sheets {', '.join(rosters)}; {fix}")
    return visible_sheets[scores.index(max(scores))]


def _has_creature_heading(row: RosterRow, score: HeaderScorer) -> bool:
    """Whether a row has the heading `like`, or one for hit points in any game's words."""
    return any(score([cell]) for cell in row.cells if normalize_key(cell) not in ("name", "id"))


def _iter_rows(sheet: Any, name: str) -> Iterator[RosterRow]:
    count = 0
    for line, cells in enumerate(islice(sheet.iter_rows(), _LAST_ROW), 1):
        if (count := count + len(cells)) > MAX_CELLS:
            problem = f"over {MAX_CELLS:,} cells on a sheet, with the empty ones"
            raise build_size_error(name, problem)
        if cells:
            yield RosterRow(line, list(map(_read_cell, cells[: MAX_COLUMNS + 1])))


def _read_cell(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return CellError(f"the cell holds the error {value}")
    if isinstance(value, date | time | timedelta):
        return CellError("the cell was converted to a date; format it as text and retype it")
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, bool):
        return str(value).lower()
    text = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), str(value))
    return normalize_whitespace(text).strip()


def _escape_text(text: str) -> str:
    text = _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(text) > _LONGEST_CELL:
        raise InputError(
            f"{quote_value(text)} is too long for a workbook's cell; export CSV instead"
        )
    return text


def _mark_uncalculated_cells(rows: list[RosterRow], values: Any, formulas: Any) -> None:
    """Mark each formula without a cached result, which would otherwise read as empty."""
    by_line = {row.line: row.cells for row in rows}
    row_pairs = zip(values.iter_rows(), formulas.iter_rows(), strict=False)
    for line, (results, cells) in enumerate(islice(row_pairs, max(by_line, default=0)), 1):
        for x, (result, cell) in enumerate(islice(zip(results, cells, strict=False), MAX_COLUMNS)):
            is_empty = result.value is None and result.data_type == "n"
            if cell.data_type == "f" and is_empty and line in by_line:
                cause = "this formula has no saved result; open the file and save it again"
                by_line[line][x] = CellError(cause)


def _fill_merged_cells(rows: list[RosterRow], xml: bytes) -> None:
    """Copy the value of each vertically merged cell in `xml` to all of its `rows`."""
    index = {row.line: i for i, row in enumerate(rows)}
    for span in re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml)[:5000]:
        column, top, _, bottom = (n or 0 for n in range_boundaries(span.decode()))
        if top not in index or column > len(rows[index[top]].cells):
            continue
        value = rows[index[top]].cells[column - 1]
        for row in islice(rows, index[top] + 1, None):
            if row.line > bottom:
                break
            row.cells.extend([""] * (column - len(row.cells)))
            row.cells[column - 1] = value


def write_workbook(rows: Sequence[Sequence[Cell]]) -> bytes:
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Roster", "B2"
    for y, row in enumerate(rows, 1):
        for x, value in enumerate(row, 1):
            if value == "":
                continue
            cell: Any = sheet.cell(y, x, _escape_text(value) if isinstance(value, str) else value)
            if isinstance(value, str):
                cell.data_type, cell.number_format = "s", "@"  # openpyxl takes =… for a formula
            if y == 1:
                cell.font = Font(bold=True)
    for x, column in enumerate(zip(*rows, strict=True), 1):
        max_length = max(len(str(value)) for value in column)
        sheet.column_dimensions[get_column_letter(x)].width = min(max_length, 40) + 2
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()
