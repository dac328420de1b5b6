"""An in-memory copy of a fight file's rows, which outlives whatever happens to the file."""

import sqlite3
from itertools import takewhile
from typing import Any, NamedTuple, Self

from fracas.files.fights import formats

Row = tuple[Any, ...]


class Snapshot(NamedTuple):
    """Each table's rows, without checksums. Records stay compressed."""

    entries: list[Row]
    fight: list[Row]
    head: list[Row]
    picture: list[Row]

    @classmethod
    def from_database(cls, db: sqlite3.Connection) -> Self:
        return cls(*(_select_rows(db, table) for table in cls._fields))

    def read_changes(self, db: sqlite3.Connection, first_changed_entry: int) -> Self:
        """Return a snapshot of `db`, whose entries before `first_changed_entry` are unchanged."""
        changed_entries = _select_rows(db, "entries", f"WHERE number >= {first_changed_entry}")
        return self._replace(
            entries=self.entries[:first_changed_entry] + changed_entries,
            fight=_select_rows(db, "fight"),
            head=_select_rows(db, "head"),
        )

    def write_tables(self, db: sqlite3.Connection) -> None:
        """Fill the empty database `db`, in the current format."""
        db.executescript(formats.SCHEMA)
        for table, rows in zip(self._fields, self, strict=True):
            for row in rows:
                formats.insert_row(db, table, *row)

    def is_continuation_of(self, earlier: Snapshot) -> bool:
        """Return whether commands, undo and redo could have turned `earlier` into this snapshot.

        Each of them raises the revision by one. A copy that diverged from `earlier`, or an older
        one, has too low a revision for the number of entries that differ.
        """
        # The moment of entry 0 may gain notes or fog, and the encounter another title.
        if (self.fight[0][0], self.entries[0][:3]) != (earlier.fight[0][0], earlier.entries[0][:3]):
            return False
        pairs = zip(self.entries[1:], earlier.entries[1:], strict=False)
        last_common = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        (head, revision), (earlier_head, earlier_revision) = self.head[0], earlier.head[0]
        if added_count := len(self.entries) - 1 - last_common:
            step_count = abs(earlier_head - last_common) + added_count
        elif len(self.entries) < len(earlier.entries):
            # Repeating an undone command drops the entries after it.
            step_count = abs(earlier_head - (last_common - 1)) + 1
        else:
            step_count = abs(head - earlier_head)
        return bool(revision - earlier_revision >= step_count)


def _select_rows(db: sqlite3.Connection, table: str, condition: str = "") -> list[Row]:
    columns = ", ".join(formats.COLUMNS[table])
    return db.execute(f"SELECT {columns} FROM {table} {condition} ORDER BY 1").fetchall()
