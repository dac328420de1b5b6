"""A fight file as it stood, with changes that are kept in memory until they are written."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from fracas.files.fights.database import FightFile, Head


class _PendingEntry(NamedTuple):
    number: int
    command: str
    events: Sequence[Any]
    moment: Any


class DraftFile(FightFile):
    """Holds the file's lock only while it fetches a stored record."""

    def __init__(self, file: FightFile) -> None:
        self._file: FightFile = file._file if isinstance(file, DraftFile) else file
        with file.open_transaction():
            self.name, self.path, self.recoveries = file.name, file.path, file.recoveries
            self._head, self._last = file.read_head(), file.read_last_number()
        self.base_revision = self._head.revision
        #: Each is an entry to add, or the number of an entry to go to.
        self._changes: list[_PendingEntry | int] = []
        self._added: dict[int, _PendingEntry] = {}

    def write_changes(self) -> None:
        """Write the changes to the file, which must be locked and at `base_revision`."""
        for change in self._changes:
            if isinstance(change, int):
                self._file.move_head(change)
            else:
                self._file.append_entry(change.command, change.events, change.moment)

    def close(self) -> None:
        """Leave the file open for its owner."""

    @contextmanager
    def open_transaction(self, write: bool = False) -> Iterator[None]:
        yield

    def read_picture(self) -> tuple[bytes, str] | None:
        return self._file.read_picture()

    def read_head(self) -> Head:
        return self._head

    def read_last_number(self) -> int:
        return self._last

    def read_state(self, entry: int) -> Any:
        return self._added[entry].moment if entry in self._added else self._file.read_state(entry)

    def read_command(self, entry: int) -> str:
        pending = self._added.get(entry)
        return pending.command if pending else self._file.read_command(entry)

    def read_entries(self, first: int, last: int) -> list[tuple[int, str, Any]]:
        last_stored = min(last, min(self._added, default=last + 1) - 1)
        stored = self._file.read_entries(first, last_stored) if first <= last_stored else []
        return stored + [row[:3] for row in self._added.values() if first <= row.number <= last]

    def append_entry(self, command: str, events: Sequence[Any], moment: Any) -> None:
        row = _PendingEntry(self._head.entry + 1, command, events, moment)
        self._added = {n: entry for n, entry in self._added.items() if n < row.number}
        self._added[row.number], self._last = row, row.number
        self._changes.append(row)
        self._head = Head(row.number, self._head.revision + 1)

    def move_head(self, entry: int) -> None:
        self._changes.append(entry)
        self._head = Head(entry, self._head.revision + 1)
