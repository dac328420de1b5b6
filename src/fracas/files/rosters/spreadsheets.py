"""Reads and writes CSV and XLSX files, tolerating the quirks of spreadsheet programs."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from fracas.errors import Fault, FileError, InputError
from fracas.files.limits import MAX_COLUMNS
from fracas.files.parsing.text import decode_text, normalize_whitespace, strip_code_fence
from fracas.files.rosters.cells import Cell, HeaderScorer, RosterRow, find_header, skip_empty_rows
lazy from fracas.files.rosters.workbook import read_workbook, write_workbook

Format = Literal["csv", "xlsx"]
_ENCODING_REMEDY = (
    "save it as 'CSV UTF-8' or XLSX, or give its encoding in the encounter,"
    " as in roster: {file: NAME, encoding: cp1252} (Western Europe; cp1250 is Central Europe)"
)
_AS_TEXT = re.compile(r'^="([^"]*)"$')  # how some programs keep 007 from becoming 7
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"'*([=+\-@＝＋－＠].*|[\d.][\d.,:/ -]*([eE][+-]?\d+|%)?|true|false)", re.IGNORECASE | re.DOTALL
)


def read_table(
    data: bytes,
    name: str,
    score: HeaderScorer,
    sheet: str | None = None,
    encoding: str | None = None,
) -> list[RosterRow]:
    """Return the header row and the non-empty rows after it."""
    if data.startswith(b"PK\3\4"):
        rows = read_workbook(data, name, score, sheet)
    elif data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or locked workbook; save it as plain XLSX or as CSV")
    else:
        text = normalize_whitespace(decode_text(data, name, encoding, _ENCODING_REMEDY))
        rows = _read_csv(strip_code_fence(text), name, score)
    header_score, start = find_header(rows, score)
    if not header_score:
        cause = "no row names the columns; a roster needs a header such as: name, side, hp"
        raise FileError([Fault(name, None, cause if rows else "the file is empty")])
    return [RosterRow(row.line, list(map(_unescape_cell, row.cells))) for row in rows[start:]]


def _read_csv(text: str, name: str, score: HeaderScorer) -> list[RosterRow]:
    if declared := re.match(r'"?sep=(.)"?[,;]*\n', text, re.IGNORECASE):
        text, delimiter = text[declared.end() - 1 :], declared[1]
    else:
        start = text.lstrip()[:100_000]

        def score_delimiter(char: str) -> int:
            return find_header((r for r in _iter_csv_rows(start, char) if any(r.cells)), score)[0]

        delimiter = max(",;\t|", key=score_delimiter)
    try:
        rows = list(skip_empty_rows(_iter_csv_rows(text + "\n\0", delimiter), name))
    except csv.Error:
        raise FileError(
            [Fault(name, None, "a cell is too long; check for an unclosed quote")]
        ) from None
    # The NUL sentinel is a row of its own unless it is inside an unclosed quote.
    if (last := rows.pop()).cells != ["\0"]:
        raise FileError([Fault(name, last.line, 'a quote (") opens here and is never closed')])
    return rows


def _iter_csv_rows(text: str, delimiter: str) -> Iterator[RosterRow]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    for cells in reader:
        if any(cells):
            values = [*cells[:MAX_COLUMNS], *filter(None, cells[MAX_COLUMNS:])][: MAX_COLUMNS + 1]
            yield RosterRow(line, [_AS_TEXT.sub(r"\1", cell.strip()) for cell in values])
        line = reader.line_num + 1


def _unescape_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.fullmatch(cell) else cell


def write_table(rows: Sequence[Sequence[Cell]], form: Format) -> bytes:
    """Serialize `rows`. In CSV, an apostrophe marks text that resembles another type."""

    def escape_cell(cell: Cell) -> Cell:
        ambiguous = isinstance(cell, str) and _NOT_TEXT.fullmatch(cell)
        return f"'{cell}" if ambiguous and (form == "csv" or ambiguous[0][0] == "'") else cell

    rows = [list(map(escape_cell, row)) for row in rows]
    if form == "xlsx":
        return write_workbook(rows)
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    # Excel needs the BOM to read beyond ASCII. Scripts take it for part of the first heading.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")
