"""Reading a file's bytes without unlocking a fight.

POSIX drops all of a process's locks on a file when it closes any descriptor of that file. So a
fight that SQLite has open here must never be opened a second time by other means.
"""

from contextlib import nullcontext
from pathlib import Path
from stat import S_ISREG
from threading import RLock
from typing import Any
from weakref import WeakKeyDictionary

HEADER_BYTES = 100  # bytes of an SQLite file

_lock = RLock()
#: For each open fight, what identifies its file, and the header that it had.
_claims: WeakKeyDictionary[Any, tuple[tuple[int, int], bytes]] = WeakKeyDictionary()


def read_prefix(path: Path, size: int) -> bytes:
    """Return up to `size` bytes of `path`, or only the header of a fight open in this process."""
    status = path.stat()
    # A pipe may block its reader, and holds no fight, so it is read without the lock.
    with _lock if S_ISREG(status.st_mode) else nullcontext():
        for identity, header in list(_claims.values()):
            if status.st_ino and identity == (status.st_dev, status.st_ino):
                return header[:size]
        with path.open("rb") as file:
            return file.read(size)


def claim_file(owner: object, path: Path, header: bytes) -> None:
    """Register `path` as open. Call this before SQLite takes any lock on it."""
    with _lock:
        status = path.stat()
        _claims[owner] = (status.st_dev, status.st_ino), header


def transfer_claim(owner: object, new_owner: object) -> None:
    """Pass the claim of `owner` to `new_owner`, in place of any that it had."""
    with _lock:
        _claims[new_owner] = _claims.pop(owner)


def release_claim(owner: object) -> None:
    with _lock:
        _claims.pop(owner, None)
