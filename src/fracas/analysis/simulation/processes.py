"""A pool of local worker processes, each a new interpreter that does not import `__main__`.

fork() is unsafe in a process with threads, and importing NumPy starts some. The standard library's
other start methods run the caller's script again in each worker; loky's does not.
"""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection

lazy from loky import ProcessPoolExecutor

#: loky restarts a worker that grows by 300 MB, which would discard the planner's bounded caches.
_WORKER_ENVIRONMENT = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}


@contextmanager
def open_process_pool(
    worker_count: int,
    initializer: Callable[[], None] | None = None,
    idle_timeout: float | None = None,
) -> Iterator[Executor]:
    """Yield a pool of `worker_count` processes. Only KeyboardInterrupt aborts its tasks.

    Each worker first calls `initializer`. It exits after `idle_timeout` seconds without a task, and
    the next task starts it again.
    """
    reader, writer = Pipe(duplex=False)
    with reader, writer:
        pool = ProcessPoolExecutor(
            worker_count,
            timeout=idle_timeout,
            initializer=_initialize_worker,
            initargs=(reader, initializer),
            env=_WORKER_ENVIRONMENT,
        )
        try:
            # The first task starts every worker.
            with _defer_interrupts():
                pool.submit(os.getpid)
            yield pool
        except KeyboardInterrupt:
            pool.shutdown(kill_workers=True)
            raise
        finally:
            pool.shutdown()


@contextmanager
def _defer_interrupts() -> Iterator[None]:
    """Block SIGINT in this thread. A child inherits the mask, so Ctrl-C cannot abort its start."""
    if os.name != "posix":
        yield
        return
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _initialize_worker(parent_pipe: Connection, initializer: Callable[[], None] | None) -> None:
    """Leave Ctrl-C to the parent, and exit when its end of `parent_pipe` closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            parent_pipe.recv_bytes()
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    if initializer:
        initializer()
