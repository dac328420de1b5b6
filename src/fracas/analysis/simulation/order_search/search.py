"""The order search of one encounter. It is deterministic, and its budget counts work, not time."""

import json
from collections.abc import Callable, Collection, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import isfinite

from fracas.analysis.simulation.garbage_collection import raise_gc_threshold
from fracas.analysis.simulation.order_search.candidates import (
    HIGH_PRIOR,
    Candidate,
    list_candidates,
    list_searchable_creatures,
)
from fracas.analysis.simulation.order_search.race import (
    MAX_TRIALS,
    PairedSample,
    RaceEntry,
    compute_min_gain,
    confirm_gain,
    iter_race_winners,
)
from fracas.analysis.simulation.order_search.trials import (
    SearchStoppedError,
    TrialResult,
    TrialSeries,
    WorkMeter,
)
from fracas.analysis.simulation.spec import AdoptedOrders, SimulationSpec
from fracas.analysis.simulation.usage import UsageKey, match_possessions
from fracas.errors import InputError

#: The actions that one race may play. A confirming test may play as many again. In a large
#: encounter an action costs more, and one order matters less.
SMALL_BUDGET, LARGE_BUDGET = 8_000, 2_000
MAX_SMALL_CREATURES = 6
#: Each adoption is followed by another race, in which any side may answer.
MAX_RACES = 5
#: A race starts with baseline trials: this share of its budget, within these counts.
BASELINE_SHARE, MIN_BASELINE_TRIALS, MAX_BASELINE_TRIALS = 0.06, 4, 16
#: An encounter with more creatures is not searched: the budget would cover too few trials.
MAX_CREATURES = 40
#: A race has a quarter of the budget if no side could gain from less margin than this.
LOPSIDED_GAIN = 0.25
#: A required candidate gets at least this many trials, whatever the budget.
REQUIRED_TRIALS = 6
MAX_CACHED_SEARCHES = 32


@dataclass(frozen=True)
class OrderSearch:
    """One search. Its result depends on these fields alone, and not on `spec.seed`."""

    spec: SimulationSpec
    #: Each (creature id, possession id) whose orders are tried whatever the budget.
    varied: Collection[UsageKey] = ()
    #: If there are any, only these are tried, in addition to `spec.adopted_orders`.
    shared: Collection[Candidate] = ()

    def find_orders(self, stop: Callable[[], bool] | None = None) -> AdoptedOrders:
        """Return the adopted orders. If `stop()` turns true, return those confirmed so far."""
        if (orders := self.find_cached_orders()) is not None:
            return orders
        orders, meter = self.spec.adopted_orders, WorkMeter(stop)
        baseline = TrialSeries(self.spec, orders, meter)
        try:
            # A fault in the user's tactics is reported by the simulation, with its fight's number.
            with raise_gc_threshold(), suppress(InputError):
                for index in range(MAX_RACES):
                    if not (improved := self._find_improvement(baseline, meter, index)):
                        break
                    baseline = improved
        except SearchStoppedError:
            return baseline.orders
        self.cache_orders(baseline.orders)
        return baseline.orders

    def find_cached_orders(self) -> AdoptedOrders | None:
        """Return the result if it needs no trial: it is cached, or there is nothing to search."""
        spec = self.spec
        is_too_large = len(spec.start.creatures) > MAX_CREATURES and not (
            self.varied or self.shared
        )
        if is_too_large or not list_searchable_creatures(spec):
            return spec.adopted_orders
        return self._get_cache().get(self._build_cache_key())

    def cache_orders(self, orders: AdoptedOrders) -> None:
        # A function may behave differently in its next call.
        if all(isinstance(spec, str) for spec in self.spec.tactics_specs.values()):
            cache = self._get_cache()
            if len(cache) >= MAX_CACHED_SEARCHES:
                cache.clear()
            cache[self._build_cache_key()] = orders

    def _get_cache(self) -> dict[Hashable, AdoptedOrders]:
        cache: dict[Hashable, AdoptedOrders] = self.spec.encounter.cache.setdefault(OrderSearch, {})
        return cache

    def _build_cache_key(self) -> Hashable:
        spec = self.spec
        settings = [spec.state, spec.pending, spec.tactics_specs, spec.adopted_orders]
        return json.dumps(settings, default=repr), spec.round_limit, *self.varied, *self.shared

    def _find_improvement(
        self, baseline: TrialSeries, meter: WorkMeter, race_index: int
    ) -> TrialSeries | None:
        """Race the candidates, and return the winner's trials if fresh ones confirm it."""
        # The trials that confirmed the last adoption are the start of this race's baseline.
        first_number, start_work = race_index * MAX_TRIALS, meter.work
        is_small = len(self.spec.start.creatures) <= MAX_SMALL_CREATURES
        budget = SMALL_BUDGET if is_small else LARGE_BUDGET
        results: list[TrialResult] = []
        while len(results) < MIN_BASELINE_TRIALS or (
            len(results) < MAX_BASELINE_TRIALS and meter.work - start_work < BASELINE_SHARE * budget
        ):
            results.append(baseline.get_result(first_number + len(results)))
        entries = []
        for side in self.spec.sides:
            min_gain = compute_min_gain([result.compute_margin(side) for result in results])
            for candidate, prior in self._list_priors(side, baseline.orders, results).items():
                is_required = race_index == 0 and self._is_required(candidate)
                if is_required or isfinite(min_gain):
                    series = TrialSeries(self.spec, candidate.apply_to(baseline.orders), meter)
                    sample = PairedSample(candidate, series, baseline, first_number)
                    for _ in range(REQUIRED_TRIALS if is_required else 0):
                        sample.add_trial()
                    entries.append(
                        RaceEntry(sample, HIGH_PRIOR if is_required else prior, min_gain)
                    )
        is_lopsided = all(entry.min_gain > LOPSIDED_GAIN for entry in entries)
        for winner in iter_race_winners(entries, meter, budget / (4 if is_lopsided else 1)):
            candidate, series = winner.sample.candidate, winner.sample.series
            sample = PairedSample(candidate, series, baseline, first_number + MAX_TRIALS)
            if confirm_gain(sample, winner.min_gain, meter, budget):
                return series
        return None

    def _list_priors(
        self, side: str, adopted: AdoptedOrders, results: list[TrialResult]
    ) -> Mapping[Candidate, float]:
        priors = list_candidates(self.spec, side, adopted, results)
        if not self.shared:
            return priors
        # The size of a group may differ between variants.
        return {
            candidate: HIGH_PRIOR
            for candidate in priors
            if not candidate.is_removal
            and any(
                shared.order == candidate.order
                and not set(shared.creature_ids).isdisjoint(candidate.creature_ids)
                for shared in self.shared
            )
        }

    def _is_required(self, candidate: Candidate) -> bool:
        possessions = [item for name, item in self.varied if name in candidate.creature_ids]
        kind, word = candidate.order.split(":")
        return kind in ("prefer", "never") and bool(match_possessions([word], possessions))
