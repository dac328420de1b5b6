"""Simulates an adventure: one side plays a sequence of fights until it fails to win one."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from fracas.analysis.intervals import compute_wilson_interval
from fracas.analysis.simulation.runner import (
    DEFAULT_FIGHT_COUNT,
    Simulation,
    list_fight_numbers,
    summarize_fights,
)
from fracas.analysis.simulation.spec import FightResult, SimulationSpec
from fracas.analysis.simulation.statistics import FightStatistics
from fracas.analysis.simulation.workers import Workers
from fracas.engine.events.log import Event
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import carryover


@dataclass(frozen=True)
class Adventure(Simulation):
    """The statistics of complete adventures, and a simulation of each of their fights.

    An adventure's winner is that of its last fight, and its combatants are those of `side`. A stage
    includes only the adventures that reached it.
    """

    side: str = ""
    stages: Sequence[Simulation] = ()
    #: The numbers of the fights that a rest follows.
    rest_after: Sequence[int] = ()

    def to_data(self) -> dict[str, Any]:
        stages = [{"name": stage.spec.encounter.name} | stage.to_data() for stage in self.stages]
        extra = {"side": self.side, "rest_after": [*self.rest_after], "stages": stages}
        return super().to_data() | extra


@dataclass(frozen=True)
class AdventureSpec:
    """Everything that a worker needs to run an adventure. Each stage has the sheets of `side`."""

    stages: tuple[SimulationSpec, ...]
    side: str
    rest_after: Collection[int] = ()

    @cached_property
    def members(self) -> list[str]:
        creatures = self.stages[-1].start.creatures
        return [name for name, creature in creatures.items() if creature.side == self.side]

    def iter_stages(self, number: int) -> Iterator[tuple[int, SimulationSpec, AnyScene]]:
        """Yield each fight of adventure `number`. Play each one before requesting the next."""
        previous = None
        for index, spec in enumerate(self.stages):
            scene = spec.build_scene(number)
            if previous:
                self._carry_over_side(previous, scene, rested=index in self.rest_after)
            yield index, spec, scene
            if scene.list_undefeated_sides() != [self.side]:
                return
            previous = scene.copy()

    def _carry_over_side(self, previous: AnyScene, scene: AnyScene, rested: bool) -> None:
        for name, before in previous.creatures.items():
            if before.side == self.side:
                if rested:
                    carryover.rest_creature(previous, before)
                carryover.carry_creature(previous, before, scene, scene.creatures[name])
                scene.ruleset.settle(scene, scene.creatures[name])

    def __call__(self, numbers: range) -> list[FightStatistics]:
        """Return the statistics of each stage, and finally those of the complete adventures."""
        statistics = [FightStatistics() for _ in range(len(self.stages) + 1)]
        for number in numbers:
            results = [
                spec.record_fight(number, statistics[index], scene)
                for index, spec, scene in self.iter_stages(number)
            ]
            self._record_adventure(results, statistics[-1])
        return statistics

    def _record_adventure(self, results: Sequence[FightResult], stats: FightStatistics) -> None:
        last, rounds = results[-1], sum(result.rounds for result in results)
        is_stalemate = len(last.scene.list_undefeated_sides()) > 1
        stats.add_outcome(last.number, last.winner, rounds, is_stalemate)
        any_down = False
        for name in self.members:
            stats.dealt[name, sum(result.totals.dealt[name] for result in results)] += 1
            stats.taken[name, sum(result.totals.taken[name] for result in results)] += 1
            # A member that joins in an unreached stage keeps its initial state.
            creature = last.scene.creatures.get(name) or self.stages[-1].start.creatures[name]
            stats.hp_left[name] += max(0, creature.hp)
            stats.down[name] += not creature.up
            any_down |= not creature.up
            if tracker := self.stages[-1].supply_trackers.get(name):
                for kind, supply, amount in tracker.iter_supplies(last.scene, creature):
                    stats.supplies[name, kind, supply] += amount
        stats.any_down[self.side] += any_down

    def replay_fight(self, number: int) -> list[Event]:
        events: list[Event] = []
        for index, spec, scene in self.iter_stages(number):
            rested = ", after a rest" if index in self.rest_after else ""
            title = f"Fight {index + 1}: {spec.encounter.name}{rested}"
            events += [Event("turn", carryover.CARRY, title), *spec.replay_fight(number, scene)]
        return events


def run_adventures(spec: AdventureSpec, workers: Workers, adventures: int | None) -> Adventure:
    statistics = spec(range(0))
    numbers = list_fight_numbers(DEFAULT_FIGHT_COUNT if adventures is None else adventures)
    for _, batch in workers.run_jobs([spec], numbers):
        for stats, batch_stats in zip(statistics, batch, strict=True):
            stats.merge_batch(batch_stats)
    *parts, overall = statistics
    seed = spec.stages[0].seed
    stages = [
        replace(summarize_fights(stage, stats, workers.stopped), seed=seed)
        for stage, stats in zip(spec.stages, parts, strict=True)
    ]
    for stats in parts:
        overall.attacks += stats.attacks
        overall.used += stats.used
        overall.declined |= stats.declined
    return _summarize_adventure(spec, overall, stages, workers.stopped)


def _summarize_adventure(
    spec: AdventureSpec, stats: FightStatistics, stages: Sequence[Simulation], stopped: bool
) -> Adventure:
    result = summarize_fights(spec.stages[-1], stats, stopped)
    values = {field.name: getattr(result, field.name) for field in fields(result)}
    sides, n = {side: 0 for stage in stages for side in stage.wins}, stats.fights or 1
    wins = {side: stats.wins[side] / n for side in sides}
    values |= {
        "seed": spec.stages[0].seed,
        "wins": wins,
        "intervals": {side: compute_wilson_interval(wins[side], stats.fights) for side in wins},
        "winning_rounds": {spec.side: result.winning_rounds[spec.side]},
        "first_win": {side: stats.first_wins[side] for side in sides if side in stats.first_wins},
        "combatants": {name: result.combatants[name] for name in spec.members},
        "tactics": {name: result.tactics[name] for name in spec.members},
        "any_down": {spec.side: result.any_down[spec.side]},
        "falls": {},
        "adopted_orders": {
            name: [*orders]
            for name in spec.members
            if (orders := dict.fromkeys(*stage.adopted_orders.get(name, ()) for stage in stages))
        },
    }
    rests = sorted(spec.rest_after)
    return Adventure(**values, side=spec.side, stages=stages, rest_after=rests)
