"""Background jobs: threads that direct simulations on the table's workers."""

from collections.abc import Callable, Hashable
from threading import Lock, Thread
from typing import Any

from fracas.errors import FracasError
from fracas.web.worker_pool import WorkerPool

type JobStatus = dict[str, Any]
type JobFunction = Callable[[Job], None]


class Job:
    """Runs `function` in a thread. Jobs with equal keys compute the same result."""

    def __init__(self, key: Hashable, function: JobFunction, pool: WorkerPool) -> None:
        self.key, self._pool, self.is_cancelled = key, pool, False
        self.workers = pool.share_workers(lambda: self.is_cancelled)
        #: Replaced as a whole, so that a reader needs no lock.
        self.status: JobStatus = {"running": True}
        Thread(target=self._run_function, args=(function,), name="job", daemon=True).start()

    def _run_function(self, function: JobFunction) -> None:
        try:
            function(self)
        except FracasError as error:
            self.report_status(error=str(error))
        except Exception:
            self.report_status(error="the simulation failed; see the table's terminal")
            raise
        finally:
            self.report_status(running=False)

    def report_status(self, **changes: object) -> None:
        if not self.is_cancelled:
            self.status = self.status | changes

    def cancel(self) -> None:
        if self.status["running"]:
            self.is_cancelled = True
            self._pool.interrupt_tasks()


class JobRegistry:
    """Holds one job for each named slot. A job is cancelled when no slot holds it. Thread-safe."""

    def __init__(self, pool: WorkerPool) -> None:
        self._pool, self._lock = pool, Lock()
        self._jobs: dict[str, Job] = {}

    def assign_job(self, slot: str, key: Hashable, function: JobFunction) -> Job:
        """Put in `slot` the job with `key` that any slot holds, or else a new one."""
        with self._lock:
            reusable = (j for j in self._jobs.values() if j.key == key and "error" not in j.status)
            job = next(reusable, None) or Job(key, function, self._pool)
            self._replace_jobs(self._jobs | {slot: job})
            return job

    def clear_slots(self, *slots: str) -> None:
        with self._lock:
            self._replace_jobs({slot: job for slot, job in self._jobs.items() if slot not in slots})

    def _replace_jobs(self, jobs: dict[str, Job]) -> None:
        for job in {*self._jobs.values()} - {*jobs.values()}:
            job.cancel()
        self._jobs = jobs

    def find_job(self, slot: str) -> Job | None:
        return self._jobs.get(slot)

    def get_status(self, slot: str) -> JobStatus:
        return job.status if (job := self.find_job(slot)) else {"running": False}
