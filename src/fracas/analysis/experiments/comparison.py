"""Two versions of a fight, played with the same dice, and the difference between them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import sqrt
from typing import Any

from fracas.analysis.intervals import Z_95
from fracas.analysis.simulation.order_search.variants import adopt_variant_orders
from fracas.analysis.simulation.runner import Simulation, list_fight_numbers, summarize_fights
from fracas.analysis.simulation.spec import SimulationSpec
from fracas.analysis.simulation.statistics import Estimate, FightStatistics, estimate_mean
from fracas.analysis.simulation.usage import list_unused_variations, list_varied_possessions
from fracas.analysis.simulation.workers import Workers
from fracas.errors import InputError


@dataclass(frozen=True)
class Comparison:
    """Each difference is `b` minus `a`, with its 95% interval."""

    a: Simulation
    b: Simulation
    wins: Mapping[str, Estimate]
    draw: Estimate
    mean_rounds: Estimate

    @property
    def never_used(self) -> list[str]:
        """The ids of the weapons, powers and abilities that differ but were never chosen."""
        return list_unused_variations([self.a, self.b])

    def to_data(self) -> dict[str, Any]:
        return {
            "exact": False,
            "fights": self.a.fights,
            "stopped": self.a.stopped,
            "a": self.a.to_data(),
            "b": self.b.to_data(),
            "never_used": self.never_used,
            "difference": {
                "wins": {side: change.value for side, change in self.wins.items()},
                "intervals": {side: change.interval for side, change in self.wins.items()},
                "draw": self.draw.value,
                "draw_interval": self.draw.interval,
                "mean_rounds": self.mean_rounds.value,
                "mean_rounds_interval": self.mean_rounds.interval,
            },
        }


@dataclass
class _PairedStatistics:
    a: FightStatistics = field(default_factory=FightStatistics)
    b: FightStatistics = field(default_factory=FightStatistics)
    winners: Counter[tuple[str | None, str | None]] = field(default_factory=Counter)
    round_differences: Counter[int] = field(default_factory=Counter)


@dataclass(frozen=True)
class _PairedJob:
    a: SimulationSpec
    b: SimulationSpec

    def __call__(self, numbers: range) -> _PairedStatistics:
        counts = _PairedStatistics()
        for number in numbers:
            first = self.a.record_fight(number, counts.a)
            second = self.b.record_fight(number, counts.b)
            counts.winners[first.winner, second.winner] += 1
            counts.round_differences[second.rounds - first.rounds] += 1
        return counts


def run_comparison(
    a: SimulationSpec, b: SimulationSpec, workers: Workers, fights: int, order_search: bool
) -> Comparison:
    if set(a.sides).isdisjoint(b.sides):
        sides = " against ".join(", ".join(spec.sides) for spec in (a, b))
        raise InputError(f"the two fights have no side in common to compare: {sides}")
    numbers, total = list_fight_numbers(fights), _PairedStatistics()
    if order_search:
        a, b = adopt_variant_orders([a, b], list_varied_possessions([a.start, b.start]), workers)
    for _, batch in workers.run_jobs([_PairedJob(a, b)], numbers):
        total.a.merge_batch(batch.a)
        total.b.merge_batch(batch.b)
        total.winners.update(batch.winners)
        total.round_differences.update(batch.round_differences)
    all_sides = dict.fromkeys(a.sides + b.sides)
    return Comparison(
        summarize_fights(a, total.a, workers.stopped),
        summarize_fights(b, total.b, workers.stopped),
        {side: _estimate_rate_change(total.winners, side) for side in all_sides},
        _estimate_rate_change(total.winners, None),
        estimate_mean(total.round_differences),
    )


def _estimate_rate_change(
    winners: Counter[tuple[str | None, str | None]], side: str | None
) -> Estimate:
    """Return Bonett and Price's interval for paired rates, which is robust if few pairs differ."""
    gained = sum(count for (a, b), count in winners.items() if a != side and b == side)
    lost = sum(count for (a, b), count in winners.items() if a == side and b != side)
    fights, net = winners.total(), gained - lost
    n = fights + 2
    margin = Z_95 * sqrt(gained + lost + 2 - net * net / n) / n
    return Estimate(net / (fights or 1), max(-1.0, net / n - margin), min(1.0, net / n + margin))
