"""A fight file that detects being deleted, moved, replaced or overwritten while it is open.

SQLite assumes that only SQLite changes its file. This class compares the file's status before
each transaction, and keeps a `Snapshot` from which it can write the history out again.
"""

import os
import sqlite3
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn, Self

from fracas.errors import FightFileChanged, FileError, FracasError
from fracas.files import open_files
from fracas.files.fights.database import SUFFIX, FightFile
from fracas.files.fights.snapshot import Snapshot
from fracas.files.saving import find_free_path

#: A transaction that fits in SQLite's cache leaves the file's status unchanged until it commits.
_CACHE_KIB = 2**20


def _get_status(path: Path) -> tuple[int, int, int, int] | None:
    """Return (device, inode, size, modification time), or None if there is no file at `path`."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


class WatchedFile(FightFile):
    """The transaction that first finds the file changed by other means raises `FightFileChanged`.

    By then the history is back on disk, and later transactions use the file at `path`.
    """

    path: Path

    def __init__(self, file: FightFile, path: Path) -> None:
        """Take over the connection of `file`, which was opened at `path`."""
        super().__init__(file._db, file.name)
        self._is_closed = self._has_written = False
        self._adopt_connection(file, path.resolve())

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(FightFile.open(path), path)

    def _adopt_connection(self, file: FightFile, path: Path) -> None:
        with file.open_transaction():
            self._snapshot, self._status = Snapshot.from_database(file._db), _get_status(path)
        file._db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        self._db, self.name, self.path = file._db, file.name, path
        self._first_changed_entry = len(self._snapshot.entries)
        open_files.transfer_claim(file, self)

    def close(self) -> None:
        """Keep a history that was written here and has since been replaced, with a warning."""
        with self._lock:
            if self._has_written and not self._is_closed and os.path.lexists(self.path):
                try:
                    self.read_head()
                except FracasError as error:
                    warnings.warn(str(error), RuntimeWarning, stacklevel=3)
            self._is_closed = True
            super().close()

    @contextmanager
    def open_transaction(self, write: bool = False) -> Iterator[None]:
        with self._lock:
            if self._is_closed or self._db.in_transaction:
                with super().open_transaction(write):
                    yield
                return
            while True:
                if _get_status(self.path) != self._status:
                    self._reopen_file()
                with super().open_transaction(write):
                    # Another process may have committed while this one waited for the lock.
                    if self._is_current():
                        yield
                        snapshot = self._prepare_commit() if write else self._snapshot
                        break
                self._status = None
            if write:
                self._has_written = True
                self._snapshot, status = snapshot, _get_status(self.path)
                self._first_changed_entry = len(snapshot.entries)
                # A file that was replaced during the commit is found by the next transaction.
                is_same_file = status and self._status and status[:2] == self._status[:2]
                self._status = status if is_same_file else self._status

    def _is_current(self) -> bool:
        return [self.read_head()] == self._snapshot.head

    def _prepare_commit(self) -> Snapshot:
        if _get_status(self.path) != self._status:
            raise FightFileChanged(f"{self.name} changed on disk during the command: repeat it")
        return self._snapshot.read_changes(self._db, self._first_changed_entry)

    def append_entry(self, command: str, events: Sequence[Any], moment: Any) -> None:
        with self.open_transaction(write=True):
            self._first_changed_entry = min(self._first_changed_entry, self.read_head().entry + 1)
            super().append_entry(command, events, moment)

    def amend_start(self, fields: Mapping[str, Any]) -> None:
        with self.open_transaction(write=True):
            self._first_changed_entry = 0
            super().amend_start(fields)

    def _reopen_file(self) -> None:
        """Connect to the file that is now at `path`. Raise unless Fracas itself changed it."""
        name, path, previous = self.name, self.path, self._snapshot
        if not os.path.lexists(path):
            self._switch_file(self._write_snapshot(previous, path))
            self._raise_recovery(
                f"{name} was deleted or moved; the fight is saved again as {self.name}"
            )
        try:
            self._switch_file(path)
        except FileError:
            self._switch_file(self._write_snapshot(previous))
            self._raise_recovery(
                f"{name} was overwritten and is not a valid fight file; "
                f"the fight continues in {self.name}"
            )
        self.name = name
        if not self._snapshot.is_continuation_of(previous):
            self._raise_recovery(
                f"{name} was replaced by another copy, which is open now; "
                f"the previous history is saved as {self._write_snapshot(previous)}"
            )

    def _switch_file(self, path: Path) -> None:
        previous_db = self._db
        self._adopt_connection(FightFile.open(path), path)
        previous_db.close()

    def _write_snapshot(self, snapshot: Snapshot, path: Path | None = None) -> Path:
        """Write to `path`, else beside the fight's file, else to a temporary directory."""
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
            snapshot.write_tables(db)
            copy, name = FightFile(db, self.name), f"{self.path.stem[:35]}-recovered"
            with suppress(FileError):
                copy.write_copy(path := path or find_free_path(self.path.parent, name, SUFFIX))
                return path
            path = find_free_path(Path(tempfile.mkdtemp(prefix="fracas-")), name, SUFFIX)
            copy.write_copy(path)
            return path

    def _raise_recovery(self, message: str) -> NoReturn:
        self.recoveries = (*self.recoveries, message)
        raise FightFileChanged(message)
