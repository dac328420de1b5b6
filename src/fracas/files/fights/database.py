"""The fight file: one SQLite database with the encounter, and the state after each command."""

import json
import os
import re
import sqlite3
import weakref
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from stat import S_ISREG
from threading import RLock
from typing import Any, NamedTuple, Self
from urllib.parse import quote

from fracas.errors import Fault, FileError, FracasError
from fracas.files import open_files
from fracas.files.fights import formats
from fracas.files.fights.formats import APPLICATION_ID, FORMAT
from fracas.files.saving import stage_file

MAGIC = b"SQLite format 3\0"
SUFFIX = ".fight"
BUSY_TIMEOUT_SECONDS = 30
MAX_RECORD_BYTES = 128 * 2**20


class Head(NamedTuple):
    """The current entry. Every change, undo included, increments the revision."""

    entry: int
    revision: int


def is_fight_file(path: Path) -> bool:
    try:
        return _read_header(path).startswith(MAGIC)
    except OSError, ValueError:
        return False


def _read_header(path: Path) -> bytes:
    """Return no bytes for a directory or a pipe, since reading a pipe would consume it."""
    is_regular = S_ISREG(path.stat().st_mode)
    return open_files.read_prefix(path, open_files.HEADER_BYTES) if is_regular else b""


def build_uri(path: PurePath) -> str:
    """Return a URI with no host, which SQLite refuses. A Windows share is file:////nas/a."""
    text = path.as_posix()
    return f"file://{'' if text.startswith('/') else '/'}{quote(os.fsencode(text), '/:')}"


class FightFile:
    """A fight's history, on disk or in memory. Threads may share one."""

    #: Set by `WatchedFile`: where the history is kept, and a message for each time that the file
    #: was changed by something other than Fracas.
    path: Path | None = None
    recoveries: tuple[str, ...] = ()

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._db, self.name, self._lock = connection, name, RLock()

    @classmethod
    def create_in_memory(
        cls, seed: int, source: Mapping[str, Any], picture: tuple[bytes, str] | None
    ) -> Self:
        db = _open_connection(":memory:")
        db.executescript(formats.SCHEMA)
        formats.insert_row(db, "head", -1, 0)
        formats.insert_row(db, "fight", str(seed), _encode_record(source))
        if picture:
            formats.insert_row(db, "picture", *picture[::-1])
        file = cls(db, "the fight")
        # An unsaved fight needs no `close`, but an unclosed connection emits a ResourceWarning.
        weakref.finalize(file, db.close)
        return file

    @classmethod
    def open(cls, path: Path) -> Self:
        name = str(path)
        try:
            header = _read_header(path)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise _build_file_error(name, f"cannot be read: {reason}") from None
        # Check the header first, so that SQLite never modifies a file that is not a fight.
        if not header.startswith(MAGIC) or int.from_bytes(header[68:72]) != APPLICATION_ID:
            fix = "`fracas start ENCOUNTER FIGHT` makes one"
            raise _build_file_error(name, f"is not a fight file, or is damaged; {fix}")
        _check_version(name, int.from_bytes(header[60:64]))
        try:
            file = cls(_open_connection(f"{build_uri(path.resolve())}?mode=rw"), name)
        except sqlite3.Error as error:
            raise _build_file_error(name, f"cannot be opened: {error}") from None
        try:
            open_files.claim_file(file, path, header)
            file._check_integrity(path)
        except BaseException:
            file.close()
            raise
        return file

    def _check_integrity(self, path: Path) -> None:
        """Check the entire file, so that no command writes to a damaged one."""
        with self.open_transaction():
            db = self._db
            # Not the header's version: SQLite may just have taken back an upgrade that was killed.
            _check_version(self.name, version := formats.read_version(db))
            if version < 1 or not formats.has_tables(db, version):
                raise self.build_damage_error("its tables are not a fight's")
            if path.stat().st_size % self._fetch_row("PRAGMA page_size")[0]:
                raise self.build_damage_error("it ends in the middle of a page")
            if self._fetch_row("PRAGMA quick_check(1)")[0] != "ok":
                raise self.build_damage_error("it fails SQLite's quick_check")
            if version > 1 and not formats.has_valid_checksums(db):
                raise self.build_damage_error("a record fails its checksum")
            entries = db.execute("SELECT number, command, events, moment FROM entries ORDER BY 1")
            count = 0
            for count, (number, command, events, moment) in enumerate(entries, 1):
                if number != count - 1 or not isinstance(command, str):
                    raise self.build_damage_error("a record is missing")
                if version == 1:  # Its only checksums are zlib's.
                    self._decompress_record(events)
                    self._decompress_record(moment)
            if not 0 <= self.read_head().entry < count:
                raise self.build_damage_error("a record is missing")
            kinds = db.execute("SELECT typeof(image), typeof(media_type) FROM picture").fetchall()
            if kinds not in ([], [("blob", "text")]):
                raise self.build_damage_error("its picture row has the wrong types")

    def write_copy(self, path: Path) -> None:
        """Write a copy to `path` atomically. It never overwrites."""
        try:
            with stage_file(path) as temporary_path:
                temporary_path.touch(0o644)  # Unlike SQLite's error, an OSError gives the cause.
                with self._lock, closing(sqlite3.connect(temporary_path)) as copy:
                    self._db.backup(copy)
                if not os.path.lexists(path):
                    # SQLite would replay the journal of a deleted fight into this new one.
                    with suppress(OSError):
                        Path(f"{path}-journal").unlink()
        except FileExistsError:
            raise _build_file_error(str(path), "already exists; it was not overwritten") from None
        except (OSError, ValueError, sqlite3.Error) as error:
            reason = getattr(error, "strerror", error)
            raise _build_file_error(str(path), f"cannot be written: {reason}") from None

    def close(self) -> None:
        with self._lock:
            self._db.close()
            open_files.release_claim(self)

    @contextmanager
    def open_transaction(self, write: bool = False) -> Iterator[None]:
        """Run the block atomically. With `write`, take the write lock before any read."""
        with self._lock:
            try:
                if self._db.in_transaction:
                    yield
                    return
                self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                try:
                    yield
                    self._db.execute("COMMIT")
                finally:
                    self._db.rollback()
            except sqlite3.Error as error:
                raise self._translate_error(error) from None
            except UnicodeDecodeError:  # SQLite's own message quoted the damage.
                raise self.build_damage_error("its text is not valid UTF-8") from None

    def _translate_error(self, error: sqlite3.Error) -> FracasError:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            return FracasError(f"{self.name} is in use by another command; nothing was changed")
        if code.startswith(("SQLITE_READONLY", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")):
            return FracasError(f"{self.name} cannot be written ({error}); nothing was changed")
        if isinstance(error, sqlite3.ProgrammingError):
            return FracasError(f"{self.name} has been closed")
        return self.build_damage_error(str(error)[:100])

    def build_damage_error(self, cause: str) -> FileError:
        return _build_file_error(self.name, f"is damaged ({cause}), and is left as it is")

    def _fetch_row(self, query: str, *values: int) -> Any:
        with self.open_transaction():
            if (row := self._db.execute(query, values).fetchone()) is None:
                raise self.build_damage_error("a record is missing")
            return row

    def _decompress_record(self, blob: bytes) -> bytes:
        inflater = zlib.decompressobj()
        with suppress(zlib.error, TypeError):
            data = inflater.decompress(blob, MAX_RECORD_BYTES)
            if inflater.eof:
                return data
        raise self.build_damage_error("a record fails its checksum")

    def _decode_record(self, blob: bytes) -> Any:
        data = self._decompress_record(blob)
        try:
            return json.loads(data)
        except ValueError, RecursionError:
            raise self.build_damage_error("a record is not JSON") from None

    def read_origin(self) -> tuple[int, Any]:
        """Return (seed, encounter data)."""
        seed, encounter = self._fetch_row("SELECT seed, encounter FROM fight")
        if not re.fullmatch("-?[0-9]{1,4000}", str(seed)):
            raise self.build_damage_error("the seed is not a number")
        if not isinstance(source := self._decode_record(encounter), dict):
            raise self.build_damage_error("it holds no encounter")
        return int(seed), source

    def read_picture(self) -> tuple[bytes, str] | None:
        with self.open_transaction():
            row = self._db.execute("SELECT image, media_type FROM picture").fetchone()
        return None if row is None else (row[0], row[1])

    def read_head(self) -> Head:
        head = Head(*self._fetch_row("SELECT entry, revision FROM head"))
        if not all(isinstance(number, int) for number in head):
            raise self.build_damage_error("its head entry or revision is not an integer")
        return head

    def read_last_number(self) -> int:
        return int(self._fetch_row("SELECT coalesce(max(number), 0) FROM entries")[0])

    def read_state(self, entry: int) -> Any:
        (blob,) = self._fetch_row("SELECT moment FROM entries WHERE number = ?", entry)
        return self._decode_record(blob)

    def read_command(self, entry: int) -> str:
        return str(self._fetch_row("SELECT command FROM entries WHERE number = ?", entry)[0])

    def read_entries(self, first: int, last: int) -> list[tuple[int, str, Any]]:
        """Return (number, command, events) for the entries from `first` to `last`."""
        query = "SELECT number, command, events FROM entries WHERE number BETWEEN ? AND ?"
        with self.open_transaction():
            rows = self._db.execute(f"{query} ORDER BY number", (first, last)).fetchall()
        return [(number, command, self._decode_record(events)) for number, command, events in rows]

    def append_entry(self, command: str, events: Sequence[Any], moment: Any) -> None:
        """Add an entry after the head, and delete any undone entries."""
        with self._open_write_transaction():
            number = self.read_head().entry + 1
            self._db.execute("DELETE FROM entries WHERE number >= ?", (number,))
            records = _encode_record(events), _encode_record(moment)
            formats.insert_row(self._db, "entries", number, command, *records)
            self.move_head(number)

    def move_head(self, entry: int) -> None:
        with self._open_write_transaction():
            head = entry, self.read_head().revision + 1
            statement = "UPDATE head SET entry = ?, revision = ?, checksum = ?"
            self._db.execute(statement, (*head, formats.compute_checksum(head)))

    def rename_encounter(self, name: str) -> None:
        with self._open_write_transaction():
            seed, source = self.read_origin()
            self._db.execute("DELETE FROM fight")
            record = _encode_record(source | {"name": name})
            formats.insert_row(self._db, "fight", str(seed), record)

    def set_notes(self, notes: Mapping[str, Any]) -> None:
        """Store the table's settings in entry 0. No rule reads them."""
        self.amend_start({"notes": notes})

    def amend_start(self, fields: Mapping[str, Any]) -> None:
        """Set `fields` in the moment of entry 0."""
        with self._open_write_transaction():
            row = self._fetch_row("SELECT command, events FROM entries WHERE number = 0")
            moment = _encode_record(self.read_state(0) | dict(fields))
            self._db.execute("DELETE FROM entries WHERE number = 0")
            formats.insert_row(self._db, "entries", 0, *row, moment)

    def read_notes(self) -> Any:
        return self.read_state(0).get("notes")

    @contextmanager
    def _open_write_transaction(self) -> Iterator[None]:
        """Upgrade an older file, then run the block. Reading never upgrades a file."""
        with self.open_transaction(write=True):
            _check_version(self.name, version := formats.read_version(self._db))
            if version < FORMAT:
                formats.upgrade_schema(self._db)
            yield


def _check_version(name: str, version: int) -> None:
    if version > FORMAT:
        fix = f"this Fracas reads up to format {FORMAT}: upgrade it"
        raise _build_file_error(name, f"is a newer fight file, of format {version}; {fix}")


def _open_connection(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(
        uri, uri=True, timeout=BUSY_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False
    )


def _encode_record(data: Any) -> bytes:
    return zlib.compress(json.dumps(data, separators=(",", ":")).encode(), 1)


def _build_file_error(name: str, message: str) -> FileError:
    return FileError([Fault(name, None, message)])
