"""Distributes numbered fights over processes or a Dask cluster, and returns results in order."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import ExitStack
from time import perf_counter
from typing import Any, NamedTuple, Self

from fracas.analysis.simulation.garbage_collection import raise_gc_threshold
from fracas.analysis.simulation.processes import open_process_pool
from fracas.errors import FracasError, InputError
lazy from fracas.analysis.simulation.serialization import deserialize_job, serialize_job

type Job[T] = Callable[[range], T]
#: Called with the completed and planned fight counts.
ProgressCallback = Callable[[int, int], None]

MAX_WORKERS = 1024
#: A batch is short enough to stop promptly, and long enough to amortize sending it.
BATCH_SECONDS = 0.2
#: The remaining work that outweighs the workers' imports and cold caches.
MIN_PARALLEL_SECONDS = 2.0
MAX_SERIAL_JOBS = 2
SCHEDULER_TIMEOUT = 10


class SharedPool(NamedTuple):
    """An executor that outlives a run, so that its workers' caches stay warm."""

    executor: Executor
    size: int


class Workers:
    """Runs jobs. With `workers` None, it uses all cores once a run proves long enough."""

    def __init__(
        self,
        workers: int | SharedPool | None = 1,
        scheduler: str | None = None,
        progress: ProgressCallback | None = None,
        stop: Callable[[], bool] | None = None,
    ) -> None:
        self._pool: Executor | None = None
        if isinstance(workers, SharedPool):
            self._pool, workers = workers
        if workers is not None and not 1 <= workers <= MAX_WORKERS:
            raise InputError(f"workers is from 1 to {MAX_WORKERS}, not {workers}")
        self._workers, self._scheduler = workers, scheduler
        self._progress, self._stop = progress, stop
        self._pool_size = workers or os.process_cpu_count() or 1
        #: The loky pool that this object started, if any.
        self._own_pool: Any = None
        self._exit_stack = ExitStack()
        self._serialized_job: tuple[Job[Any], bytes] | None = None
        self._done = self._planned = self._last_batch = 0
        self._seconds_per_fight = 0.0
        self.stopped = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: Any) -> None:
        self._exit_stack.__exit__(*exception_info)

    def run_jobs[T](self, jobs: Sequence[Job[T]], numbers: range) -> Iterator[tuple[int, T]]:
        """Yield (job index, batch result) in order, even if the run is stopped."""
        self._planned += len(jobs) * len(numbers)
        if jobs and (self._scheduler or self._workers != 1):
            self._serialize_job(jobs[0])
        pending: deque[tuple[int, int, Future[tuple[T, float]]]] = deque()
        for index, job in enumerate(jobs):
            remaining = numbers
            while remaining:
                if self.is_stop_requested():
                    return
                pool = self._start_pool_if_needed()
                size = self._choose_batch_size()
                batch, remaining = remaining[:size], remaining[size:]
                if pool is None:
                    yield index, self._count_batch(len(batch), *_time_batch(job, batch))
                    continue
                pickled = self._serialize_job(job)
                pending.append((index, len(batch), _submit_batch(pool, pickled, batch)))
                yield from self._collect_results(pending, 3 * self._pool_size)
        yield from self._collect_results(pending, 0)

    def run_long_jobs[T](self, jobs: Sequence[Job[T]]) -> Iterator[tuple[int, T]]:
        """Yield (index, result) of one call of each job. Progress does not count them.

        Jobs run in this process if they are few and no pool is open, which warms its caches.
        """
        is_parallel = self._pool_size > 1 and len(jobs) > MAX_SERIAL_JOBS
        if not (is_parallel or self._pool or self._scheduler):
            for index, job in enumerate(jobs):
                if not self.is_stop_requested():
                    yield index, job(range(1))
            return
        if not (self._pool or self._scheduler):
            self._pool = self._start_process_pool(self._pool_size)
        progress, self._progress = self._progress, None
        counts = self._done, self._planned, self._last_batch, self._seconds_per_fight
        yield from self.run_jobs(jobs, range(1))
        self._done, self._planned, self._last_batch, self._seconds_per_fight = counts
        self._progress = progress
        if self.stopped and self._own_pool:
            self._own_pool.shutdown(kill_workers=True)

    def iter_tasks[T](self, tasks: Sequence[T]) -> Iterator[T]:
        """Yield `tasks` to run in this process. Progress counts tasks, not the fights in them."""
        progress, self._progress = self._progress, None
        try:
            for done, task in enumerate(tasks, 1):
                if self.is_stop_requested():
                    return
                yield task
                if progress:
                    progress(done, len(tasks))
        finally:
            self._progress = progress

    def _serialize_job(self, job: Job[Any]) -> bytes:
        """Pickle `job` once, because workers key their cached copy by these bytes."""
        if self._serialized_job is None or self._serialized_job[0] is not job:
            self._serialized_job = job, serialize_job(job)
        return self._serialized_job[1]

    def _collect_results[T](
        self, pending: deque[tuple[int, int, Future[tuple[T, float]]]], max_pending: int
    ) -> Iterator[tuple[int, T]]:
        while (
            pending
            and (len(pending) > max_pending or pending[0][2].done())
            and not self.is_stop_requested()
        ):
            index, size, future = pending[0]
            if future.done() or wait([future], BATCH_SECONDS).done:
                pending.popleft()
                try:
                    result, seconds = future.result()
                except (BrokenExecutor, CancelledError) as error:
                    raise _build_worker_error(error) from None
                yield index, self._count_batch(size, result, seconds)

    def is_stop_requested(self) -> bool:
        self.stopped = self.stopped or bool(self._stop and self._stop())
        return self.stopped

    def _count_batch[T](self, size: int, result: T, seconds: float) -> T:
        self._done += size
        self._seconds_per_fight, self._last_batch = seconds / size, size
        if self._progress:
            self._progress(self._done, self._planned)
        return result

    def _choose_batch_size(self) -> int:
        """Return the next batch's fight count. It starts small, since durations are unknown."""
        size = min(
            int(BATCH_SECONDS / (self._seconds_per_fight or BATCH_SECONDS)), 4 * self._last_batch
        )
        if self._pool:
            size = min(size, (self._planned - self._done) // (4 * self._pool_size))
        return max(1, size)

    def _start_pool_if_needed(self) -> Executor | None:
        if self._pool is None:
            remaining_seconds = (self._planned - self._done) * self._seconds_per_fight
            if self._scheduler:
                self._pool = self._connect_to_cluster(self._scheduler)
            elif self._pool_size > 1 and (
                self._workers or (self._done > 1 and remaining_seconds > MIN_PARALLEL_SECONDS)
            ):
                self._pool = self._start_process_pool(self._planned)
        return self._pool

    def _start_process_pool(self, task_count: int) -> Executor:
        max_size = 61 if os.name == "nt" else MAX_WORKERS
        self._pool_size = min(self._pool_size, task_count, max_size)
        pool = self._own_pool = self._exit_stack.enter_context(open_process_pool(self._pool_size))
        return pool

    def _connect_to_cluster(self, address: str) -> Executor:
        try:
            import distributed
        except ImportError:
            raise InputError(
                "a scheduler needs Dask: install Fracas with its extra, pip install '.[dask]'"
            ) from None
        dask: Any = distributed
        try:
            client = dask.Client(address, timeout=SCHEDULER_TIMEOUT, set_as_default=False)
        except OSError, ValueError, TypeError:
            raise InputError(f"no Dask scheduler answers at {address[:200]}") from None
        self._exit_stack.callback(client.close)
        try:
            client.wait_for_workers(1, timeout=3 * SCHEDULER_TIMEOUT)
        except OSError:
            raise InputError(f"the Dask scheduler at {address[:200]} has no workers") from None
        self._pool_size = max(1, sum(client.nthreads().values()))
        pool: Executor = client.get_executor(pure=False)
        return pool


def _build_worker_error(error: Exception) -> FracasError:
    return FracasError(f"the workers were lost before the fights were done ({error!r})")


def _submit_batch(pool: Executor, pickled: bytes, batch: range) -> Future[Any]:
    try:
        return pool.submit(_run_pickled_job, pickled, batch.start, batch.stop)
    except (RuntimeError, OSError) as error:
        raise _build_worker_error(error) from None


def _run_pickled_job(pickled: bytes, first: int, stop: int) -> tuple[Any, float]:
    return _time_batch(deserialize_job(pickled), range(first, stop))


@raise_gc_threshold()
def _time_batch[T](job: Job[T], numbers: range) -> tuple[T, float]:
    start = perf_counter()
    return job(numbers), perf_counter() - start
