"""Runs one analysis over a grid of parameter values, with the same dice in each cell."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, NamedTuple

from fracas.analysis.exact.action_odds import Odds, TargetOdds, compute_action_odds
from fracas.analysis.exact.fight_odds import FightOdds, solve_fight
from fracas.analysis.experiments.parameters import (
    MAX_CELLS,
    CellValues,
    format_cell_values,
    format_value,
    parse_values,
)
from fracas.analysis.simulation import runner
from fracas.analysis.simulation.order_search.variants import adopt_variant_orders
from fracas.analysis.simulation.runner import Simulation
from fracas.analysis.simulation.spec import SimulationSpec
from fracas.analysis.simulation.statistics import Estimate, FightStatistics
from fracas.analysis.simulation.usage import UsageKey, list_unused_variations
from fracas.analysis.simulation.workers import Workers
from fracas.engine.model.actions import Action
from fracas.engine.model.fields import slugify_name
from fracas.engine.state.scene import AnyScene
from fracas.errors import IllegalAction, InputError, format_suggestion

MAX_SWEEP_FIGHTS = 20_000_000
#: With more values than this, `until` bisects the range instead of trying them all.
MAX_EXHAUSTIVE_VALUES = 8

Axes = Mapping[str, tuple[Any, ...]]


class SweepCell(NamedTuple):
    """One value for each path, and the result, which is None if the action is `illegal`."""

    values: CellValues
    result: Simulation | FightOdds | Odds | None
    illegal: str = ""

    @property
    def sample(self) -> Simulation | None:
        result = self.result.sample if isinstance(self.result, FightOdds) else self.result
        return result if isinstance(result, Simulation) else None

    @property
    def wins(self) -> Mapping[str, float]:
        return self.result.wins if isinstance(self.result, Simulation | FightOdds) else {}

    @property
    def targets(self) -> Mapping[str, TargetOdds]:
        return self.result.targets if isinstance(self.result, Odds) else {}

    def find_estimate(self, statistic: str, name: str) -> Estimate | None:
        """Return the `wins` of side `name`, or a `TargetOdds` field of creature `name`."""
        if name not in (self.wins if statistic == "wins" else self.targets):
            return None
        value = self.wins[name] if self.wins else float(getattr(self.targets[name], statistic))
        return Estimate(value, *(self.sample.intervals[name] if self.sample else (value, value)))

    def to_data(self) -> dict[str, Any]:
        if self.result is None:
            return {"values": dict(self.values), "illegal": self.illegal}
        data = self.sample.to_summary() if self.sample else self.result.to_data()
        return {"values": dict(self.values)} | data


class SweepMatch(NamedTuple):
    """The value whose win `rate` is nearest the `target`. It is `reached` if in range."""

    side: str
    target: float
    value: Any
    rate: float
    reached: bool


@dataclass(frozen=True)
class Sweep:
    """The cells of a grid. The last path varies fastest."""

    name: str
    vary: Axes
    cells: Sequence[SweepCell]
    action: str | None = None
    until: SweepMatch | None = None
    stopped: bool = False

    @property
    def never_used(self) -> list[str]:
        """The ids of the weapons, powers and abilities that vary but were never chosen."""
        samples = [cell.sample for cell in self.cells if cell.sample]
        return list_unused_variations(samples) if len(samples) == len(self.cells) else []

    def to_data(self) -> dict[str, Any]:
        return {
            "vary": {path: list(values) for path, values in self.vary.items()},
            "action": self.action,
            "cells": [cell.to_data() for cell in self.cells],
            "until": self.until._asdict() if self.until else None,
            "never_used": self.never_used,
            "stopped": self.stopped,
        }

    def rows(self) -> list[dict[str, Any]]:
        """Return flat rows: one per cell, or one per cell and target for an action."""
        return [
            {path: _flatten_value(value) for path, value in cell.values.items()} | statistics
            for cell in self.cells
            for statistics in _iter_cell_statistics(cell)
        ]


def _flatten_value(value: Any) -> int | float | str:
    return value if type(value) in (int, float) else format_value(value)


def _iter_cell_statistics(cell: SweepCell) -> Iterable[dict[str, Any]]:
    result = cell.result
    if result is None:
        yield {"illegal": cell.illegal}
    elif isinstance(result, Odds):
        for name, odds in result.targets.items():
            chances = {key: float(getattr(odds, key)) for key in ("hit", "mean_damage", "down")}
            yield {"target": name, **chances, "exact": result.exact}
        if not result.targets:
            yield {"exact": result.exact}
    else:
        row: dict[str, Any] = {}
        for side, rate in result.wins.items():
            low, high = cell.sample.intervals[side] if cell.sample else (rate, rate)
            row |= {f"wins.{side}": rate, f"low.{side}": low, f"high.{side}": high}
        row |= {"draw": result.draw, "mean_rounds": result.mean_rounds}
        if sample := cell.sample:
            row["fights"] = sample.fights
            row |= {f"any_down.{side}": rate for side, rate in sample.any_down.items()}
        yield row


def parse_axes(vary: Mapping[str, str | Iterable[Any]], fight_count: int) -> Axes:
    if not 1 <= len(vary) <= 2:
        raise InputError(f"a sweep requires 1 or 2 paths, as in mira.str=0..5, not {len(vary)}")
    axes = {path.strip(): parse_values(path, values) for path, values in vary.items()}
    if (cell_count := prod(map(len, axes.values()))) > MAX_CELLS:
        raise InputError(f"the grid has {cell_count:,} cells, over the limit of {MAX_CELLS:,}")
    if cell_count * fight_count > MAX_SWEEP_FIGHTS:
        raise InputError(
            f"{cell_count:,} cells of {fight_count:,} fights are over the limit"
            f" of {MAX_SWEEP_FIGHTS:,} fights: "
            "reduce the values or the fight count"
        )
    return axes


def parse_goal(side: str, rate: float, axes: Axes, sides: Iterable[str]) -> tuple[str, float]:
    """Return the validated (side, rate) of `until`. The side may come from a varied value."""
    (path, values), *other_axes = axes.items()
    valid_sides = [*sides]
    if slugify_name(path).endswith("side"):
        valid_sides += map(slugify_name, map(format_value, values))
    if (side := slugify_name(side)) not in valid_sides:
        raise InputError(f"there is no side {side[:80]!r}{format_suggestion(side, valid_sides)}")
    if not 0 <= rate <= 1:
        raise InputError(f"a win rate is from 0 to 1, as in {side}=0.7 or {side}=70%")
    if other_axes:
        raise InputError("until searches one path, not two")
    return side, rate


def build_grid(axes: Axes, build_cell: Callable[[CellValues], Any]) -> list[tuple[CellValues, Any]]:
    """Build every cell before any runs. The last is built first, since extremes often fail."""
    cells = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    build_cell(cells[-1])
    return [(values, build_cell(values)) for values in cells]


def evaluate_action_cells(
    cells: Sequence[tuple[CellValues, tuple[AnyScene, Action]]], workers: Workers
) -> list[SweepCell]:
    results = []
    for values, (scene, action) in workers.iter_tasks(cells):
        try:
            results.append(SweepCell(values, compute_action_odds(scene, action)))
        except IllegalAction as error:
            results.append(SweepCell(values, None, str(error)))
    if len(results) == len(cells) and not any(cell.result for cell in results):
        raise InputError(f"{format_cell_values(results[0].values)}: {results[0].illegal}")
    return results


@dataclass(frozen=True)
class SweepRunner:
    """Evaluates each cell's fight by simulation, or by `exact` odds where feasible."""

    workers: Workers
    fights: int
    exact: bool
    is_limited: bool
    #: For order search, the possessions that differ between cells. None turns the search off.
    varied: Collection[UsageKey] | None = None

    def evaluate_cells(self, cells: Sequence[tuple[CellValues, SimulationSpec]]) -> list[SweepCell]:
        workers = self.workers
        if self.exact:
            results = (
                SweepCell(values, solve_fight(spec, workers, self.is_limited, self.fights))
                for values, spec in workers.iter_tasks(cells)
            )
            return [cell for cell in results if not cell.sample or cell.sample.fights]
        specs = [spec for _, spec in cells]
        if self.varied is not None:
            specs = adopt_variant_orders(specs, self.varied, workers)
        statistics: dict[int, FightStatistics] = {}
        numbers = runner.list_fight_numbers(self.fights)
        for index, batch in workers.run_jobs(specs, numbers):
            statistics.setdefault(index, FightStatistics()).merge_batch(batch)
        return [
            SweepCell(values, runner.summarize_fights(spec, totals, totals.fights < self.fights))
            for (values, _), spec, totals in zip(cells, specs, statistics.values(), strict=False)
        ]

    def search_target(
        self, cells: Sequence[tuple[CellValues, SimulationSpec]], side: str, target: float
    ) -> tuple[list[SweepCell], SweepMatch | None]:
        """Bisect a numeric range for a value at which the win rate crosses `target`."""

        def compute_excess(cell: SweepCell) -> float:
            return cell.wins.get(side, 0.0) - target

        is_numeric = all(type(_get_single_value(values)) in (int, float) for values, _ in cells)
        if len(cells) > MAX_EXHAUSTIVE_VALUES and is_numeric:
            ordered = sorted(cells, key=lambda cell: _get_single_value(cell[0]))
            results = self._bisect_cells(ordered, compute_excess)
        else:
            results = self.evaluate_cells(cells)
        if self.workers.stopped:
            return results, None
        best = min(results, key=lambda cell: abs(compute_excess(cell)))
        low, high = best.sample.intervals.get(side, (0, 0)) if best.sample else (1, 0)
        excesses = [*map(compute_excess, results)]
        reached = min(excesses) <= 0 <= max(excesses) or low <= target <= high
        value, rate = _get_single_value(best.values), best.wins.get(side, 0.0)
        return results, SweepMatch(side, target, value, rate, reached)

    def _bisect_cells(
        self,
        cells: Sequence[tuple[CellValues, SimulationSpec]],
        compute_excess: Callable[[SweepCell], float],
    ) -> list[SweepCell]:
        low, high = 0, len(cells) - 1
        ends = self.evaluate_cells([cells[low], cells[high]])
        results = dict(zip((low, high), ends, strict=False))
        # The rate may not be monotonic, so probe the interior if both ends are on one side.
        probes = [step * high // MAX_EXHAUSTIVE_VALUES for step in range(1, MAX_EXHAUSTIVE_VALUES)]
        while not self.workers.stopped and high - low > 1:
            is_above = compute_excess(results[low]) >= 0
            if is_above != (compute_excess(results[high]) >= 0):
                middle = (low + high) // 2
            elif probes:
                middle = probes.pop(0)
            else:
                break
            for cell in self.evaluate_cells([cells[middle]]):
                results[middle] = cell
                low, high = (
                    (middle, high) if (compute_excess(cell) >= 0) == is_above else (low, middle)
                )
        return [results[index] for index in sorted(results)]


def _get_single_value(values: CellValues) -> Any:
    return next(iter(values.values()))
