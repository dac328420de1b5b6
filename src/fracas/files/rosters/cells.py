"""The rows of a spreadsheet, and which of them is the header."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from fracas.engine.encounter import MAX_COMBATANTS
from fracas.errors import Fault, FileError
from fracas.files.limits import MAX_COLUMNS

Cell = str | int
#: How many of a row's cells are headings that a roster can have.
HeaderScorer = Callable[[Sequence[str]], int]
MAX_ROWS = 2 * MAX_COMBATANTS  # with something in them
_HEADER_SEARCH_ROWS = 50


class RosterRow(NamedTuple):
    line: int
    cells: list[str]


class CellError(str):
    """The reason why a cell has no value, stored in place of the value."""

    __slots__ = ()


def find_header(rows: Iterable[RosterRow], score: HeaderScorer) -> tuple[int, int]:
    """Return (score, index) of the first row with the highest header score."""
    scores = [score(row.cells[:MAX_COLUMNS]) for row in islice(rows, _HEADER_SEARCH_ROWS)]
    best = max(scores, default=0)
    return best, scores.index(best) if scores else 0


def skip_empty_rows(rows: Iterable[RosterRow], name: str) -> Iterator[RosterRow]:
    """Yield the non-empty `rows`. Raise FileError past the row or column limit."""
    count = 0
    for row in rows:
        if not any(row.cells):
            continue
        count += 1
        if count > MAX_ROWS or any(row.cells[MAX_COLUMNS:]):
            limit = f"{MAX_COMBATANTS:,} creatures and {MAX_COLUMNS} columns"
            raise FileError([Fault(name, row.line, f"a roster can have at most {limit}")])
        yield RosterRow(row.line, row.cells[:MAX_COLUMNS])
