"""Runs request handlers in threads, so that no seat blocks another."""

import asyncio
from collections import Counter
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor

from starlette.exceptions import HTTPException

#: The capacity of one queue. Further requests get status 429.
MAX_WAITING = 32
#: Exceeds the possible number of queues. Threads are created on demand.
_MAX_THREADS = 4096


class RequestQueues:
    """One queue per seat and route. Each runs serially, and concurrently with the others."""

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(_MAX_THREADS, "seat")
        self._locks: dict[Hashable, asyncio.Lock] = {}
        self._pending_counts: Counter[Hashable] = Counter()

    async def run_handler[T](self, key: Hashable, handler: Callable[..., T], *args: object) -> T:
        if self._pending_counts[key] >= MAX_WAITING:
            raise HTTPException(429, "this seat has too many pending requests; try again")
        self._pending_counts[key] += 1
        try:
            async with self._locks.setdefault(key, asyncio.Lock()):
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(self._executor, handler, *args)
        finally:
            self._pending_counts[key] -= 1
            if not self._pending_counts[key]:
                del self._pending_counts[key], self._locks[key]
