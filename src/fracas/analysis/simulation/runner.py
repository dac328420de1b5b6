"""Runs a simulation's fights and summarizes their statistics."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Any

from fracas.analysis.intervals import Z_95, compute_wilson_interval
from fracas.analysis.simulation.batches import RowConsumer, SimulationJob
from fracas.analysis.simulation.spec import SimulationSpec
from fracas.analysis.simulation.statistics import Estimate, FightStatistics, estimate_mean
from fracas.analysis.simulation.supplies import Supply
from fracas.analysis.simulation.usage import list_form_names
from fracas.analysis.simulation.workers import Workers
from fracas.board import format_square
from fracas.errors import InputError
from fracas.mentions import strip_mentions
lazy from fracas.analysis.simulation.win_rates import WinRateEstimator

DEFAULT_FIGHT_COUNT = 1_000
MAX_FIGHTS = 1_000_000_000
MIN_PRECISION = 0.0001
#: With fewer fights, the estimated variance is too noisy to stop on.
MIN_PRECISION_FIGHTS = 60
#: The fraction of the predicted growth in the fight count, on a log scale, before the next check.
STEP_FRACTION = 0.7


@dataclass(frozen=True)
class CombatantStatistics:
    """One creature's results. Damage is a fight's total, not capped at the target's hit points."""

    name: str
    side: str | None
    #: The probability that it is down when the fight ends.
    down: Estimate
    mean_dealt: float
    mean_taken: float
    dealt: Mapping[int, float]
    taken: Mapping[int, float]
    mean_hp_left: float = 0.0
    supplies: Mapping[str, Supply] = field(default_factory=dict)
    #: By the name of a form or a reaction, its mean uses a fight, the most used first.
    used: Mapping[str, float] = field(default_factory=dict)
    #: The names of the forms that it had, and the reactions that it was offered, but never chose.
    unused: Sequence[str] = ()

    def to_data(self) -> dict[str, Any]:
        return {
            "side": self.side,
            "down": self.down.value,
            "down_interval": self.down.interval,
            "mean_dealt": self.mean_dealt,
            "mean_taken": self.mean_taken,
            "dealt": _stringify_keys(self.dealt),
            "taken": _stringify_keys(self.taken),
            "mean_hp_left": self.mean_hp_left,
            "supplies": {name: supply.to_data() for name, supply in self.supplies.items()},
            "used": dict(self.used),
            "unused": [*self.unused],
        }


@dataclass(frozen=True)
class Simulation:
    """The statistics of `fights` fights, with 95% intervals."""

    fights: int
    seed: int
    wins: Mapping[str, float]
    intervals: Mapping[str, tuple[float, float]]
    #: The rate of fights with no creature up or stopped by the round limit. `stalemate` is the
    #: latter alone.
    draw: float
    draw_interval: tuple[float, float]
    stalemate: float
    mean_rounds: float
    mean_rounds_interval: tuple[float, float]
    rounds: Mapping[int, float]
    #: By side and round, the share of all fights that it won in that round.
    winning_rounds: Mapping[str, Mapping[int, float]]
    attacks: int
    combatants: Mapping[str, CombatantStatistics]
    #: By side and square, the mean number of creatures that end a fight down there.
    falls: Mapping[str, Mapping[str, float]]
    #: The number of the first fight that each side won, and of the first draw.
    first_win: Mapping[str, int]
    first_draw: int | None
    #: Whether it was stopped before all the requested fights had run.
    stopped: bool
    spec: SimulationSpec = field(repr=False, compare=False)
    #: By id, the name of the tactics that played it.
    tactics: Mapping[str, str] = field(default_factory=dict)
    #: By side, the probability that at least one member is down when the fight ends.
    any_down: Mapping[str, float] = field(default_factory=dict)
    #: With control variates, the effective sample size per fight.
    luck_gain: float | None = None
    #: By id, the orders that order search added to its tactics, such as `prefer:rage`.
    adopted_orders: Mapping[str, Sequence[str]] = field(default_factory=dict)
    exact = False

    def to_summary(self) -> dict[str, Any]:
        """Return the part of `to_data` that describes the fight as a whole."""
        return {
            "exact": False,
            "wins": dict(self.wins),
            "draw": self.draw,
            "mean_rounds": self.mean_rounds,
            "fights": self.fights,
            "intervals": {side: list(bounds) for side, bounds in self.intervals.items()},
            "draw_interval": list(self.draw_interval),
            "mean_rounds_interval": list(self.mean_rounds_interval),
            "stalemate": self.stalemate,
            "attacks": self.attacks,
            "seed": self.seed,
            "tactics": dict(self.tactics),
            "adopted_orders": {name: [*orders] for name, orders in self.adopted_orders.items()},
            "luck_gain": self.luck_gain,
            "any_down": dict(self.any_down),
            "stopped": self.stopped,
        }

    def to_data(self) -> dict[str, Any]:
        return self.to_summary() | {
            "rounds": _stringify_keys(self.rounds),
            "combatants": {name: record.to_data() for name, record in self.combatants.items()},
            "falls": {side: dict(squares) for side, squares in self.falls.items()},
            "first_win": dict(self.first_win),
            "first_draw": self.first_draw,
        }


def _stringify_keys(shares: Mapping[int, float]) -> dict[str, float]:
    return {str(value): share for value, share in shares.items()}


def list_fight_numbers(fights: int) -> range:
    if not 1 <= fights <= MAX_FIGHTS:
        raise InputError(f"the number of fights is from 1 to {MAX_FIGHTS:,}, not {fights:,}")
    return range(1, fights + 1)


def check_sample_size(fights: int | None, precision: float | None) -> None:
    if precision is not None and not MIN_PRECISION <= precision < 0.5:
        raise InputError(
            f"precision is a half-width from {MIN_PRECISION} to under 0.5, such as 0.01"
        )
    if fights is not None:
        list_fight_numbers(fights)


def run_simulation(
    spec: SimulationSpec,
    workers: Workers,
    fights: int | None,
    precision: float | None = None,
    rows: RowConsumer | None = None,
) -> Simulation:
    """Run `fights` fights, or fewer if `precision` is met. `rows` gets each batch in order."""
    if fights is None:
        fights = DEFAULT_FIGHT_COUNT if precision is None else MAX_FIGHTS
    numbers, stats = list_fight_numbers(fights), FightStatistics()
    job = SimulationJob(spec, keeps_rows=rows is not None, records_dice=precision is not None)
    estimator = WinRateEstimator(spec) if precision else None

    def run_fights_until(fight_count: int) -> None:
        for _, batch in workers.run_jobs([job], numbers[stats.fights : fight_count]):
            stats.merge_batch(batch.statistics)
            if estimator:
                for sample in batch.samples:
                    estimator.add_fight(sample)
            if rows:
                rows(batch.rows)

    min_fights = _compute_min_fights(precision) if precision else fights
    run_fights_until(min_fights)
    # If every fight had the same winner, the precision is met and there is nothing to adjust.
    if not (precision and estimator) or stats.fights in (0, *stats.wins.values()):
        return summarize_fights(spec, stats, workers.stopped)
    rates = estimator.estimate_rates()
    while rates.max_half_width > precision and stats.fights < fights and not workers.stopped:
        run_fights_until(_plan_fight_count(stats.fights, rates.max_half_width / precision))
        rates = estimator.estimate_rates()
    # The minimum, the ceiling and an interruption do not depend on the outcomes.
    is_size_random = min_fights < stats.fights < fights and not workers.stopped
    estimates = rates.estimates_if_stopped if is_size_random else rates.estimates
    return _replace_rates(summarize_fights(spec, stats, workers.stopped), estimates, rates.gain)


def _compute_min_fights(precision: float) -> int:
    """Return the fight count at which Wilson's interval of a rate of 0 or 1 meets `precision`."""
    return max(MIN_PRECISION_FIGHTS, ceil(Z_95**2 * (1 / (2 * precision) - 1)))


def _plan_fight_count(fight_count: int, width_ratio: float) -> int:
    """Return when to check again an interval that is `width_ratio` times too wide.

    It depends only on the fights, so any number of workers stops at the same one. It stops short
    of the predicted count, which is noisy and falls as the control variates improve.
    """
    return ceil(fight_count * min(max(width_ratio ** (2 * STEP_FRACTION), 1.03), 2))


def _replace_rates(
    unadjusted: Simulation, estimates: Mapping[str | None, Estimate], gain: float | None
) -> Simulation:
    """Return `unadjusted` with new rates, rescaling the statistics that are parts of them."""
    draw, wins = estimates[None], {side: estimates[side] for side in unadjusted.wins}
    winning_rounds = {
        side: {
            last: share * wins[side].value / unadjusted.wins[side] for last, share in shares.items()
        }
        for side, shares in unadjusted.winning_rounds.items()
    }
    return replace(
        unadjusted,
        wins={side: rate.value for side, rate in wins.items()},
        intervals={side: rate[1:] for side, rate in wins.items()},
        draw=draw.value,
        draw_interval=draw[1:],
        stalemate=draw.value * (unadjusted.stalemate / unadjusted.draw) if unadjusted.draw else 0.0,
        winning_rounds=winning_rounds,
        luck_gain=gain,
    )


def summarize_fights(
    spec: SimulationSpec, stats: FightStatistics, stopped: bool = False
) -> Simulation:
    n = stats.fights or 1

    def estimate_rate(count: int) -> Estimate:
        return Estimate(count / n, *compute_wilson_interval(count / n, stats.fights))

    def compute_frequencies(counts: Mapping[int, int]) -> dict[int, float]:
        return {value: counts[value] / n for value in sorted(counts)}

    dealt, taken = _group_by_id(stats.dealt), _group_by_id(stats.taken)
    used = _group_by_id(stats.used)
    declined = _group_by_id(dict.fromkeys(sorted(stats.declined), 0))
    records, form_names = {}, spec.map_creatures(list_form_names)
    for name, creature in spec.start.creatures.items():
        damage = dealt.get(name, {}), taken.get(name, {})
        uses = sorted(used.get(name, {}).items(), key=lambda pair: (-pair[1], pair[0]))
        mean_uses = {strip_mentions(form): count / n for form, count in uses}
        offered = form_names.get(name, [])
        records[name] = CombatantStatistics(
            creature.name,
            creature.side,
            estimate_rate(stats.down[name]),
            estimate_mean(damage[0]).value,
            estimate_mean(damage[1]).value,
            compute_frequencies(damage[0]),
            compute_frequencies(damage[1]),
            mean_hp_left=stats.hp_left[name] / n,
            supplies=_summarize_supplies(spec, stats, name),
            used=mean_uses,
            unused=[form for form in (*offered, *declined.get(name, ())) if form not in mean_uses],
        )
    falls: dict[str, dict[str, float]] = {side: {} for side in spec.sides}
    for (side, square), count in sorted(stats.falls.items()):
        falls[side][format_square(square)] = count / n
    by_winner = _group_by_id(stats.rounds)
    lengths = sum(map(Counter, by_winner.values()), Counter[int]())
    rounds = estimate_mean(lengths)
    return Simulation(
        fights=stats.fights,
        seed=spec.seed,
        wins={side: stats.wins[side] / n for side in spec.sides},
        intervals={side: estimate_rate(stats.wins[side])[1:] for side in spec.sides},
        draw=stats.wins[None] / n,
        draw_interval=estimate_rate(stats.wins[None])[1:],
        stalemate=stats.stalemates / n,
        mean_rounds=rounds.value,
        mean_rounds_interval=(max(0.0, rounds.low), rounds.high),
        rounds=compute_frequencies(lengths),
        winning_rounds={side: compute_frequencies(by_winner.get(side, {})) for side in spec.sides},
        attacks=stats.attacks,
        combatants=records,
        falls=falls,
        first_win={side: stats.first_wins[side] for side in spec.sides if side in stats.first_wins},
        first_draw=stats.first_wins.get(None),
        stopped=stopped,
        spec=spec,
        tactics=spec.tactics_names,
        adopted_orders={name: [*orders] for name, orders in spec.adopted_orders.items()},
        any_down={side: stats.any_down[side] / n for side in spec.sides},
    )


def _summarize_supplies(
    spec: SimulationSpec, stats: FightStatistics, name: str
) -> dict[str, Supply]:
    supplies: dict[str, Supply] = {}
    tracker = spec.supply_trackers.get(name)
    for (kind, supply), start in tracker.start.items() if tracker else ():
        mean_left = stats.supplies[name, kind, supply] / (stats.fights or 1)
        label = f"{supply} ({kind})" if supply in supplies else supply
        supplies[label] = Supply(kind, start, mean_left)
    return supplies


def _group_by_id(counts: Mapping[tuple[Any, Any], int]) -> dict[Any, dict[Any, int]]:
    result: dict[Any, dict[Any, int]] = {}
    for (name, value), count in counts.items():
        result.setdefault(name, {})[value] = count
    return result
