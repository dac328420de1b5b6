"""Stops the garbage collector from repeatedly scanning the caches while fights run."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

#: The allocation count between collections. Python's default is 700 or 2,000.
_THRESHOLD = 30_000
_lock = Lock()


@contextmanager
def raise_gc_threshold() -> Iterator[None]:
    """Raise the process-wide threshold. Only the first thread to enter changes it."""
    if not _lock.acquire(blocking=False):
        yield
        return
    original = gc.get_threshold()
    try:
        if 0 < original[0] < _THRESHOLD:
            gc.set_threshold(_THRESHOLD, *original[1:])
        yield
    finally:
        gc.set_threshold(*original)
        _lock.release()
