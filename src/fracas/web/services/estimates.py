"""The GM's two estimates, and their precomputation, which also warms the workers' caches."""

from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from threading import Event, Thread
from time import monotonic

from fracas.errors import FracasError
from fracas.web.jobs import Job, JobFunction, JobRegistry, JobStatus
from fracas.web.services.drafts import difficulty
from fracas.web.services.drafts.carry import apply_carry
from fracas.web.services.drafts.difficulty import DifficultyQuery
from fracas.web.services.drafts.draft import Draft, compute_fingerprint
from fracas.web.services.drafts.draft_store import DraftStore
from fracas.web.services.open_fight import OpenFight
from fracas.web.services.snapshot import FightSnapshot
from fracas.web.services.win_estimate import estimate_wins
from fracas.web.worker_pool import WorkerPool

#: Seconds between checks for changes. A revision is precomputed if two checks in a row find it.
POLL_INTERVAL = 0.5
#: Seconds after which an estimate that nobody has requested is abandoned.
PRECOMPUTE_TIMEOUT = 120

_FORECAST, _DIFFICULTY, _PRECOMPUTED = "forecast", "difficulty", "precomputed"
#: The key and the function of a job.
type JobSpec = tuple[Hashable, JobFunction]


class Estimates:
    """Thread-safe, provided that the calls of `start_difficulty` are serial."""

    def __init__(self, table: OpenFight, drafts: DraftStore) -> None:
        self.pool = WorkerPool()
        self._table, self._drafts, self._jobs = table, drafts, JobRegistry(self.pool)
        self._closed = Event()
        #: The sequence number, side and job of the latest difficulty query.
        self._difficulty: tuple[int, str, Job | None] = 0, "", None

    def start_forecast(self) -> JobStatus:
        return self._request_job(_FORECAST, _build_fight_job(self._table.load_snapshot())).status

    def get_forecast(self) -> JobStatus:
        return self._jobs.get_status(_FORECAST)

    def cancel_forecast(self) -> JobStatus:
        status = self.get_forecast()
        self._jobs.clear_slots(_FORECAST)
        return status | {"running": False}

    def start_difficulty(self, draft: Draft, query: DifficultyQuery) -> JobStatus:
        job = self._request_job(_DIFFICULTY, _build_draft_job(draft, query))
        self._difficulty = self._difficulty[0] + 1, query.side, job
        return self.get_difficulty()

    def get_difficulty(self) -> JobStatus:
        query_number, side, job = self._difficulty
        status = job.status if job and not job.is_cancelled else {"running": False}
        return {"asked": query_number} | difficulty.describe_status(status, side)

    def cancel_requests(self) -> None:
        self._jobs.clear_slots(_FORECAST, _DIFFICULTY)

    def _request_job(self, slot: str, spec: JobSpec) -> Job:
        """Start or reuse the job of `spec`, and stop any other precomputation in its favor."""
        job, precomputed = self._jobs.assign_job(slot, *spec), self._jobs.find_job(_PRECOMPUTED)
        if precomputed and precomputed is not job and precomputed.status["running"]:
            self._jobs.clear_slots(_PRECOMPUTED)
        return job

    def start_precomputing(self) -> None:
        Thread(target=self._precompute_changes, name="precompute", daemon=True).start()

    def _precompute_changes(self) -> None:
        """Estimate the fight or the draft, whichever changed last, while no request is running."""
        pending: FightSnapshot | Draft | None = None
        fight_version = draft_version = None
        deadline = 0.0
        while not self._closed.wait(POLL_INTERVAL):
            snapshot, draft = self._table.latest_snapshot, self._drafts.find_latest_draft()
            if snapshot.draft and fight_version != (snapshot.id, snapshot.revision):
                pending, fight_version = snapshot, (snapshot.id, snapshot.revision)
            elif draft and draft_version != (draft.id, draft.record.revision):
                pending, draft_version = draft, (draft.id, draft.record.revision)
            elif pending and not self._has_running_request():
                self._precompute_estimate(pending)
                pending, deadline = None, monotonic() + PRECOMPUTE_TIMEOUT
            elif monotonic() > deadline and self._jobs.get_status(_PRECOMPUTED)["running"]:
                self._jobs.clear_slots(_PRECOMPUTED)

    def _has_running_request(self) -> bool:
        return any(self._jobs.get_status(slot)["running"] for slot in (_FORECAST, _DIFFICULTY))

    def _precompute_estimate(self, source: FightSnapshot | Draft) -> None:
        with suppress(FracasError):  # A request would report it.
            if isinstance(source, Draft):
                self._jobs.assign_job(_PRECOMPUTED, *_build_draft_job(source))
            elif source.get_fight().decided:
                self._jobs.clear_slots(_PRECOMPUTED)
            else:
                self._jobs.assign_job(_PRECOMPUTED, *_build_fight_job(source))

    def close(self) -> None:
        """Cancel every job, and wait for the workers to exit."""
        self._closed.set()
        self._jobs.clear_slots(_FORECAST, _DIFFICULTY, _PRECOMPUTED)
        self.pool.close()


def _build_fight_job(snapshot: FightSnapshot) -> JobSpec:
    fight = snapshot.get_fight()

    def estimate_fight(job: Job) -> None:
        job.report_status(revision=snapshot.revision)
        estimate_wins(fight, job)

    return (snapshot.id, snapshot.revision), estimate_fight


def _build_draft_job(draft: Draft, query: DifficultyQuery | None = None) -> JobSpec:
    """The key is a digest of the encounter, as its files can change within one revision."""
    record = draft.record
    try:
        encounter = apply_carry(draft.parse_data(record.data), record.carry)
        if query:
            difficulty.check_side(encounter, query.side)
    except FracasError as error:
        message = str(error)
        return object(), lambda job: job.report_status(error=message)
    if query and query.level:
        return object(), partial(difficulty.search_enemy_count, query, record, draft.directory)
    return compute_fingerprint({**encounter.source, "name": ""}), partial(estimate_wins, encounter)
