"""Compares candidates with a baseline on paired trials: a race, then a confirming test."""

from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import NormalDist, fmean, stdev

from fracas.analysis.simulation.order_search.candidates import Candidate
from fracas.analysis.simulation.order_search.trials import TrialSeries, WorkMeter
from fracas.errors import InputError

#: The standard deviation of a paired difference in margin that is assumed before any trial.
PRIOR_DEVIATION = 0.35
#: A candidate is dropped if its first trials, this many, all match the baseline's.
MAX_UNCHANGED_TRIALS = 3
#: The race plays the candidate with the highest gain at this many standard errors above its mean.
EXPLORATION = 1.5
#: The t statistics at which a candidate is confirmed after the race, or at once, and passes.
PROMISING_T, DECISIVE_T, CONFIRMED_T = 1.3, 2.5, 2.4
MIN_RACE_TRIALS, MIN_CONFIRMING_TRIALS = 3, 6
#: The confirming test may exceed its budget to reach the first count, and never passes the second.
GUARANTEED_CONFIRMING_TRIALS, MAX_TRIALS = 12, 150
#: A gain in margin matters if it would raise the win rate by this much.
MIN_WIN_RATE_GAIN = 0.03


def compute_min_gain(margins: Sequence[float]) -> float:
    """Return the gain that raises the win rate by `MIN_WIN_RATE_GAIN`, for normal `margins`."""
    normal = NormalDist(fmean(margins), max(stdev(margins), 0.2))
    loss_rate = normal.cdf(0) - MIN_WIN_RATE_GAIN
    return -normal.inv_cdf(loss_rate) if loss_rate > 0 else float("inf")


class PairedSample:
    """The differences between a candidate's trials and the baseline's, from `first_number` on."""

    def __init__(
        self, candidate: Candidate, series: TrialSeries, baseline: TrialSeries, first_number: int
    ) -> None:
        self.candidate, self.series = candidate, series
        self._baseline, self._first_number = baseline, first_number
        self.count = self.net_wins = self.net_draws = 0
        self._sum = self._sum_of_squares = 0.0
        self.has_changed = self.has_failed = False

    def add_trial(self) -> None:
        number, side = self._first_number + self.count, self.candidate.side
        before = self._baseline.get_result(number)
        try:
            after = self.series.get_result(number)
        except InputError:  # The order led the planner into a loop.
            self.has_failed, after = True, before
        difference = after.compute_margin(side) - before.compute_margin(side)
        self.count += 1
        self._sum += difference
        self._sum_of_squares += difference**2
        self.net_wins += (after.winner == side) - (before.winner == side)
        self.net_draws += (after.winner is None) - (before.winner is None)
        self.has_changed |= after != before

    @property
    def mean(self) -> float:
        return self._sum / (self.count or 1)

    @property
    def standard_error(self) -> float:
        """The variance includes one pseudo-observation of `PRIOR_DEVIATION`."""
        squares = self._sum_of_squares - self._sum * self.mean + PRIOR_DEVIATION**2
        return sqrt(squares) / self.count if self.count else float("inf")

    def compute_bound(self, error_count: float) -> float:
        """Return the mean plus `error_count` standard errors."""
        return self.mean + error_count * self.standard_error


class RaceEntry:
    """A candidate in a race. `min_gain` is the least gain in margin that matters to its side."""

    def __init__(self, sample: PairedSample, prior: float, min_gain: float) -> None:
        self.sample, self.min_gain, self._prior = sample, min_gain, prior

    def compute_posterior(self, error_count: float = 0) -> float:
        """Return the posterior mean of the gain, plus `error_count` standard deviations."""
        sample = self.sample
        prior = self._prior if sample.has_changed else self._prior / 2**sample.count
        weight = prior**2 / (prior**2 + sample.standard_error**2)
        return weight * sample.mean + error_count * prior * sqrt(1 - weight)

    def is_viable(self) -> bool:
        sample = self.sample
        return (
            not sample.has_failed
            and (sample.has_changed or sample.count < MAX_UNCHANGED_TRIALS)
            and sample.compute_bound(EXPLORATION) >= self.min_gain
        )

    def is_above(self, t_statistic: float) -> bool:
        """Return whether its gain matters, and is `t_statistic` standard errors above zero."""
        sample = self.sample
        return (
            sample.count >= MIN_RACE_TRIALS
            and not sample.has_failed
            and sample.mean >= self.min_gain
            and sample.compute_bound(-t_statistic) > 0
        )


def iter_race_winners(
    entries: Sequence[RaceEntry], meter: WorkMeter, budget: float
) -> Iterator[RaceEntry]:
    """Spend `budget` work by upper confidence bounds, and yield each entry worth confirming.

    Work that the caller does in between counts against `budget`.
    """
    limit, remaining = meter.work + budget, [*entries]
    while meter.work < limit and (viable := [entry for entry in remaining if entry.is_viable()]):
        entry = max(viable, key=lambda e: e.compute_posterior(EXPLORATION))
        count = entry.sample.count
        if count >= MAX_TRIALS or (count >= MIN_CONFIRMING_TRIALS and entry.is_above(DECISIVE_T)):
            remaining.remove(entry)
            if entry.is_above(PROMISING_T):
                yield entry
        else:
            entry.sample.add_trial()
    if promising := [entry for entry in remaining if entry.is_above(PROMISING_T)]:
        yield max(promising, key=RaceEntry.compute_posterior)


def confirm_gain(sample: PairedSample, min_gain: float, meter: WorkMeter, budget: float) -> bool:
    """Test an empty `sample` sequentially for a gain in margin of at least `min_gain`.

    It must also win no fewer trials than the baseline, and add no more draws than wins.
    """
    start_work, max_count = meter.work, float(GUARANTEED_CONFIRMING_TRIALS)
    while sample.count < max_count:
        sample.add_trial()
        if sample.has_failed:
            return False
        is_significant = sample.compute_bound(-CONFIRMED_T) > 0
        is_harmless = sample.net_wins >= max(0, sample.net_draws)
        if sample.count >= MIN_CONFIRMING_TRIALS and is_significant and is_harmless:
            return True
        affordable_count = sample.count * budget / max(meter.work - start_work, 1)
        max_count = min(max(affordable_count, GUARANTEED_CONFIRMING_TRIALS), MAX_TRIALS)
        # Give up once even an optimistic gain is too small to matter, or to pass by `max_count`.
        passing_gain = CONFIRMED_T * sample.standard_error * sqrt(sample.count / max_count)
        is_futile = sample.compute_bound(PROMISING_T) < max(min_gain, passing_gain)
        if sample.count >= MIN_RACE_TRIALS and is_futile:
            return False
    return False
