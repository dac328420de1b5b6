"""Runs `simulate` with its defaults on the table's workers, and reports its interim results."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Event, Thread
from time import monotonic
from typing import Any

from fracas.analysis.intervals import compute_wilson_interval
from fracas.analysis.simulation.batches import FightRow
from fracas.api.fight import Fight
from fracas.engine.encounter import Encounter
from fracas.errors import FracasError
from fracas.web.jobs import Job
lazy from fracas.analysis.reports.orders import format_adopted_orders
lazy from fracas.api.analysis import simulate

#: No win rate is reported until both ends of every interval are this close to it.
MAX_MARGIN = 0.15
#: Once there is a result, sampling stops this long after the first fight.
SAMPLING_SECONDS = 20
#: Seconds into an order search at which the other workers start to warm up, and the fights of each.
WARM_UP_DELAY, WARM_UP_FIGHT_COUNT = 0.5, 30

#: The keys of `Simulation.to_data`, or an interim subset of them, and `orders_description`.
type Summary = dict[str, Any]


class RowTotals:
    """Running totals of a simulation's rows."""

    def __init__(self) -> None:
        self.fight_count = self._round_count = 0
        self._win_counts: Counter[str] = Counter()
        #: By the column of a side or a creature, the number of fights in which it was not 0.
        self._casualty_counts: Counter[str] = Counter()

    def add_rows(self, rows: Sequence[FightRow]) -> None:
        for row in rows:
            self.fight_count += 1
            self._round_count += row["rounds"]
            self._win_counts[row["winner"]] += 1
            for column, value in row.items():
                if column.startswith(("fallen.", "down.")):
                    self._casualty_counts[column] += bool(value)

    def summarize_rows(self) -> Summary:
        any_down, fight_count = self._compute_casualty_rates("fallen."), self.fight_count
        wins = {side: self._win_counts[side] / fight_count for side in any_down}
        down_rates = self._compute_casualty_rates("down.")
        return {
            "fights": fight_count,
            "wins": wins,
            "intervals": {side: compute_wilson_interval(wins[side], fight_count) for side in wins},
            "draw": self._win_counts[""] / fight_count,
            "mean_rounds": self._round_count / fight_count,
            "any_down": any_down,
            "combatants": {name: {"down": rate} for name, rate in down_rates.items()},
        }

    def _compute_casualty_rates(self, prefix: str) -> dict[str, float]:
        return {
            column.removeprefix(prefix): count / self.fight_count
            for column, count in self._casualty_counts.items()
            if column.startswith(prefix)
        }


def is_precise(summary: Summary) -> bool:
    return all(
        abs(bound - rate) <= MAX_MARGIN
        for side, rate in summary["wins"].items()
        for bound in summary["intervals"][side]
    )


def _search_orders(source: Encounter | Fight, job: Job) -> Summary:
    """Return the orders that `simulate` adopts. It caches them on the encounter."""
    search_ended = Event()
    if job.workers.size > 1:
        Thread(target=_warm_up_workers, args=(source, job, search_ended), daemon=True).start()
    try:
        result = simulate(source, 1, workers=job.workers, stop=lambda: job.is_cancelled)
    finally:
        search_ended.set()
    description = format_adopted_orders(result.spec.adopted_orders, result.spec.start)
    return {"adopted_orders": result.adopted_orders, "orders_description": description}


def _warm_up_workers(source: Encounter | Fight, job: Job, search_ended: Event) -> None:
    """Play fights for the caches' sake, since an order search occupies only one worker."""
    if not search_ended.wait(WARM_UP_DELAY):
        workers, fight_count = job.workers, WARM_UP_FIGHT_COUNT * (job.workers.size - 1)
        with suppress(FracasError):  # The job reports it.
            simulate(
                source, fight_count, order_search=False, workers=workers, stop=search_ended.is_set
            )


def sample_fights(
    source: Encounter | Fight,
    job: Job,
    seconds: float,
    report_summary: Callable[[Summary], None] = lambda _: None,
) -> Summary:
    """Simulate `source` for `seconds` and until the result is precise, or to the default count."""
    orders = _search_orders(source, job)
    totals, deadline, has_result = RowTotals(), 0.0, False

    def add_rows(rows: Sequence[FightRow]) -> None:
        nonlocal deadline, has_result
        deadline = deadline or monotonic() + seconds
        totals.add_rows(rows)
        report_summary(summary := totals.summarize_rows() | orders)
        has_result = is_precise(summary)

    def should_stop() -> bool:
        return job.is_cancelled or (has_result and monotonic() > deadline)

    result = simulate(source, workers=job.workers, rows=add_rows, stop=should_stop)
    return result.to_data() | orders


def estimate_wins(source: Encounter | Fight, job: Job) -> None:
    """Report `fights` and `intervals` after each batch, and the latest precise `result`."""

    def report_summary(summary: Summary) -> None:
        result = {"result": summary} if is_precise(summary) else {}
        job.report_status(fights=summary["fights"], intervals=summary["intervals"], **result)

    report_summary(sample_fights(source, job, SAMPLING_SECONDS, report_summary))
