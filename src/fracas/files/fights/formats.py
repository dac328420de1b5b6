"""The tables of a fight file, their checksums, and the upgrade from an earlier format."""

import sqlite3
import zlib
from collections.abc import Iterable

FORMAT = 2
APPLICATION_ID = int.from_bytes(b"FRAC")

#: Each table's columns. Format 2 adds to each a last column, the checksum of the others.
COLUMNS = {
    "entries": ("number", "command", "events", "moment"),
    "fight": ("seed", "encounter"),
    "head": ("entry", "revision"),
    "picture": ("media_type", "image"),
}
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE fight (seed TEXT NOT NULL, encounter BLOB NOT NULL, checksum INTEGER);
CREATE TABLE picture (media_type TEXT NOT NULL, image BLOB NOT NULL, checksum INTEGER);
CREATE TABLE head (entry INTEGER NOT NULL, revision INTEGER NOT NULL, checksum INTEGER);
CREATE TABLE entries (
    number INTEGER PRIMARY KEY,
    command TEXT NOT NULL,
    events BLOB NOT NULL,
    moment BLOB NOT NULL,
    checksum INTEGER
);
"""


def compute_checksum(values: Iterable[object]) -> int:
    """Return the CRC-32 of each value as `length:bytes`. Numbers are encoded as text."""
    total = 0
    for value in values:
        data = value if isinstance(value, bytes) else str(value).encode()
        total = zlib.crc32(data, zlib.crc32(b"%d:" % len(data), total))
    return total


def insert_row(db: sqlite3.Connection, table: str, *values: object) -> None:
    placeholders = "?, " * len(values)
    db.execute(f"INSERT INTO {table} VALUES ({placeholders}?)", (*values, compute_checksum(values)))


def read_version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def has_tables(db: sqlite3.Connection, version: int) -> bool:
    """Whether the database holds the tables of that format, and nothing else."""
    parts = db.execute("SELECT type, name FROM sqlite_master ORDER BY name").fetchall()
    if [p for p in parts if not p[1].startswith("sqlite_")] != [("table", t) for t in COLUMNS]:
        return False
    added = ["checksum"] if version > 1 else []
    return all(
        [row[1] for row in db.execute(f"PRAGMA table_info({table})")] == [*columns, *added]
        for table, columns in COLUMNS.items()
    )


def has_valid_checksums(db: sqlite3.Connection) -> bool:
    rows = (*db.execute(f"SELECT * FROM {table}") for table in COLUMNS)
    return all(compute_checksum(row[:-1]) == row[-1] for row in rows)


def upgrade_schema(db: sqlite3.Connection) -> None:
    """Upgrade from format 1 inside a command's transaction, so a kill rolls back both."""
    db.create_function("checksum_of", -1, lambda *values: compute_checksum(values))
    for table, columns in COLUMNS.items():
        db.execute(f"ALTER TABLE {table} ADD COLUMN checksum INTEGER")
        db.execute(f"UPDATE {table} SET checksum = checksum_of({', '.join(columns)})")
    db.execute(f"PRAGMA user_version = {FORMAT}")
