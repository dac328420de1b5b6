"""Runs order searches on workers, for independent specs or the variants of an experiment."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from fracas.analysis.simulation.order_search.candidates import list_adopted_candidates
from fracas.analysis.simulation.order_search.search import OrderSearch
from fracas.analysis.simulation.spec import AdoptedOrders, SimulationSpec
from fracas.analysis.simulation.usage import UsageKey
from fracas.analysis.simulation.workers import Workers

#: The number of other variants' orders that each variant tries, the most often adopted first.
MAX_SHARED_CANDIDATES = 6


def adopt_orders(specs: Sequence[SimulationSpec], workers: Workers) -> tuple[SimulationSpec, ...]:
    """Return each of `specs` with the orders that its own search adopts."""
    return (*_run_searches([*map(OrderSearch, specs)], workers),)


def adopt_variant_orders(
    specs: Sequence[SimulationSpec], varied: Collection[UsageKey], workers: Workers
) -> list[SimulationSpec]:
    """Return `specs` with their orders. Each also tries the orders that the others adopted.

    Otherwise an order that helps in every variant, but that one search found, would look like an
    effect of the variation. `varied` is as in `OrderSearch`.
    """
    specs = _run_searches([OrderSearch(spec, varied) for spec in specs], workers)
    counts = Counter(*list_adopted_candidates(spec, spec.adopted_orders) for spec in specs)
    shared = [candidate for candidate, _ in counts.most_common(MAX_SHARED_CANDIDATES)]
    searches = {}
    for index, spec in enumerate(specs):
        own = {(c.side, c.order) for c in list_adopted_candidates(spec, spec.adopted_orders)}
        if missing := [c for c in shared if (c.side, c.order) not in own]:
            searches[index] = OrderSearch(spec, shared=missing)
    updated = dict(zip(searches, _run_searches([*searches.values()], workers), strict=True))
    return [updated.get(index, spec) for index, spec in enumerate(specs)]


def _run_searches(searches: Sequence[OrderSearch], workers: Workers) -> list[SimulationSpec]:
    """Return the spec of each search with its adopted orders. Each worker runs whole searches."""
    orders = [search.find_cached_orders() for search in searches]
    indexes = [index for index, cached in enumerate(orders) if cached is None]
    jobs = [_SearchJob(searches[index], workers.is_stop_requested) for index in indexes]
    for job_index, result in workers.run_long_jobs(jobs):
        orders[indexes[job_index]] = result
        if not workers.stopped:
            jobs[job_index].search.cache_orders(result)
    return [
        replace(search.spec, adopted_orders=adopted) if adopted else search.spec
        for search, adopted in zip(searches, orders, strict=True)
    ]


@dataclass(frozen=True)
class _SearchJob:
    search: OrderSearch
    stop: Callable[[], bool] | None = None

    def __call__(self, _: range) -> AdoptedOrders:
        return self.search.find_orders(self.stop)

    def __reduce__(self) -> tuple[type, tuple[OrderSearch]]:
        """Omit `stop`, which belongs to the calling process."""
        return _SearchJob, (self.search,)
