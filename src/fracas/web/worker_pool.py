"""The table's worker processes, whose planner caches stay warm from one query to the next."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from multiprocessing.shared_memory import SharedMemory
from threading import Lock, RLock
from typing import Any

from fracas.analysis.simulation.processes import open_process_pool
from fracas.analysis.simulation.serialization import deserialize_job, serialize_job
from fracas.analysis.simulation.workers import SharedPool
from fracas.engine.turns.autoplay import INTERRUPT_CHECK
from fracas.errors import FracasError

#: Each worker has its own caches, so more of them cost memory and take no less time to warm.
MAX_TABLE_WORKERS = 4
#: Seconds without a task after which a worker exits.
IDLE_TIMEOUT = 30 * 60
NICENESS = 10

#: In a worker, its pool's `_generation_memory`.
_generation_memory: Any = None


class WorkersUnavailableError(FracasError):
    """A worker died, or the pool is closed."""

    def __init__(self) -> None:
        super().__init__("the simulation stopped unexpectedly")


class _TaskInterruptedError(Exception):
    """A worker abandoned a background task, because the generation changed."""


class WorkerPool:
    """Runs background tasks, which urgent tasks preempt. Starts on first use. Thread-safe.

    At most one background task per worker is sent at a time, so none is queued before an urgent
    task. A preempted task is run again, and the cache entries that it computed remain.
    """

    def __init__(self) -> None:
        self.size = min(MAX_TABLE_WORKERS, max(1, (os.process_cpu_count() or 1) - 1))
        self._dispatcher = ThreadPoolExecutor(self.size, "dispatcher")
        self._processes: Executor | None = None
        self._exit_stack, self._is_closed = ExitStack(), False
        #: Held to start or discard the processes, and to change the generation.
        self._lifecycle_lock = Lock()
        #: Held to send a background task, and for as long as they are paused.
        self._background_lock = RLock()
        #: A background task is abandoned when this counter changes. It wraps at one byte.
        self._generation = 0
        #: The workers' copy of `_generation`, which exists while they do.
        self._generation_memory: Any = None

    @property
    def is_started(self) -> bool:
        return self._processes is not None

    def share_workers(self, is_cancelled: Callable[[], bool]) -> SharedPool:
        """Return the `workers` of a background simulation. Cancel it with `interrupt_tasks`."""
        run_task = partial(self._run_background_task, is_cancelled)
        executor = _DelegatingExecutor(lambda task: self._dispatcher.submit(run_task, task))
        return SharedPool(executor, self.size)

    def interrupt_tasks(self) -> None:
        """Abandon the running background tasks. Those that are not cancelled start again."""
        with self._lifecycle_lock:
            self._generation = (self._generation + 1) % 256
            if self._processes:
                self._generation_memory.buf[0] = self._generation

    @contextmanager
    def pause_background_tasks(self) -> Iterator[None]:
        """Reserve the workers for this thread's urgent tasks. Reentrant."""
        with self._background_lock:
            self.interrupt_tasks()
            yield

    def run_urgent_task[T](self, task: Callable[[], T]) -> T:
        """Return the result of the picklable `task`. Raises WorkersUnavailableError."""
        with self.pause_background_tasks(), self._use_processes() as processes:
            result: T = processes.submit(_run_pickled_task, serialize_job(task)).result()
        return result

    def _run_background_task(
        self, is_cancelled: Callable[[], bool], task: Callable[[], Any]
    ) -> Any:
        while True:
            with suppress(_TaskInterruptedError), self._use_processes() as processes:
                with self._background_lock:
                    generation = self._generation  # Read first, to miss no cancellation.
                    if is_cancelled() or self._is_closed:
                        raise WorkersUnavailableError
                    future = processes.submit(_run_interruptible_task, generation, task)
                return future.result()

    @contextmanager
    def _use_processes(self) -> Iterator[Executor]:
        """Yield the processes, starting them if necessary. Discard them if one has died."""
        with self._lifecycle_lock:
            if self._is_closed:
                raise WorkersUnavailableError
            processes = self._processes = self._processes or self._start_processes()
        try:
            yield processes
        except BrokenExecutor:
            self._stop_processes(processes)
            raise WorkersUnavailableError from None

    def _start_processes(self) -> Executor:
        self._generation_memory = memory = SharedMemory(create=True, size=1)
        self._generation_memory.buf[0] = self._generation
        self._exit_stack.callback(memory.unlink)
        self._exit_stack.callback(memory.close)
        initializer = partial(_initialize_worker, memory.name)
        return self._exit_stack.enter_context(
            open_process_pool(self.size, initializer, IDLE_TIMEOUT)
        )

    def _stop_processes(self, processes: Executor | None) -> None:
        with self._lifecycle_lock:
            if processes is self._processes:
                self._processes = None
                self._exit_stack.close()

    def close(self) -> None:
        """Wait for each worker to finish its current action and exit."""
        with self._lifecycle_lock:
            self._is_closed = True
        with self.pause_background_tasks():
            self._stop_processes(self._processes)
        self._dispatcher.shutdown()


class _DelegatingExecutor(Executor):
    def __init__(self, submit_task: Callable[[Callable[[], Any]], Future[Any]]) -> None:
        self._submit_task = submit_task

    def submit[T](self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return self._submit_task(partial(function, *args, **kwargs))


def _initialize_worker(memory_name: str) -> None:
    global _generation_memory
    _generation_memory = SharedMemory(memory_name, track=False)
    if hasattr(os, "nice"):
        os.nice(NICENESS)


def _run_pickled_task(pickled_task: bytes) -> Any:
    return deserialize_job(pickled_task)()


def _run_interruptible_task[T](generation: int, task: Callable[[], T]) -> T:
    def check_generation() -> None:
        if _generation_memory.buf[0] != generation:
            raise _TaskInterruptedError

    with INTERRUPT_CHECK.set(check_generation):
        return task()
