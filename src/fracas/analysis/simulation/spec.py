"""A simulation's starting state, and numbered fights from it. Each number has its own seed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple

from fracas.analysis.lineup import TacticsSpec, build_tactics
from fracas.analysis.simulation.dice_record import FightSample, ResidualRecorder
from fracas.analysis.simulation.simulated_scene import SimulatedScene
from fracas.analysis.simulation.statistics import FightStatistics
from fracas.analysis.simulation.supplies import SupplyTracker
from fracas.analysis.simulation.usage import ReactionRecorder
from fracas.engine.encounter import Encounter
from fracas.engine.events.log import Event, Log
from fracas.engine.model.state import Creature
from fracas.engine.session import play
from fracas.engine.state.codec import restore_scene
from fracas.engine.state.dice_sources import FaceDiceSource, build_roll_function
from fracas.engine.state.replay_log import ReplayLog
from fracas.engine.state.scene import AnyScene, Listener
from fracas.engine.state.totals import Totals
from fracas.engine.turns import autoplay, turn_order
from fracas.errors import InputError

#: By creature id, orders such as `prefer:rage`.
type AdoptedOrders = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class SimulationSpec:
    """Everything that a worker needs to run any fight of a simulation."""

    encounter: Encounter
    #: A saved fight's state. Without one, each fight rolls its own initiative.
    state: Mapping[str, Any] | None = None
    #: An action suspended at a question, which `state` comes just before.
    pending: Mapping[str, Any] | None = None
    tactics_specs: Mapping[str, TacticsSpec] = field(default_factory=dict)
    seed: int = 0
    #: Counted from the present round.
    round_limit: int = autoplay.ROUND_LIMIT
    #: The ids of the creatures that play optimally. Only exact odds support them.
    optimal: tuple[str, ...] = ()
    #: What order search added to the tactics, which must be `smart`.
    adopted_orders: AdoptedOrders = field(default_factory=dict)

    @cached_property
    def start(self) -> AnyScene:
        """The starting scene, which is read-only."""
        encounter = self.encounter
        scene = (
            encounter.build_scene() if self.state is None else restore_scene(encounter, self.state)
        )
        specs = dict(self.tactics_specs)
        for name, orders in self.adopted_orders.items():
            specs[name] = f"{specs.get(name, 'smart')} {' '.join(orders)}"
        scene.tactics = build_tactics(scene, specs)
        return scene

    @cached_property
    def last_round(self) -> int:
        return max(self.start.table.round, 1) - 1 + self.round_limit

    @cached_property
    def sides(self) -> tuple[str, ...]:
        return tuple({c.side: 0 for c in self.start.creatures.values() if c.side})

    @cached_property
    def tactics_names(self) -> dict[str, str]:
        """By id, the name of the tactics that play each creature that has a side."""
        default = self.encounter.ruleset.default_tactics
        specs = {
            name: self.tactics_specs.get(name) or creature.sheet.tactics or default
            for name, creature in self.start.creatures.items()
            if creature.side
        }
        return {name: _get_tactics_name(spec) for name, spec in specs.items()}

    @cached_property
    def supply_trackers(self) -> dict[str, SupplyTracker]:
        """By id, the supplies of each creature that has any."""
        trackers = self.map_creatures(SupplyTracker)
        return {name: tracker for name, tracker in trackers.items() if tracker.start}

    def map_creatures[T](self, read: Callable[[AnyScene, Creature], T]) -> dict[str, T]:
        """Return, by id, `read(start, creature)` for each creature that has a side.

        Without a saved `state`, the result is cached on the encounter, which simulations share.
        """
        scene, key = self.start, ("by creature", read)
        cache: dict[Any, dict[str, T]] = self.encounter.cache if self.state is None else {}
        if key not in cache:
            cache[key] = {name: read(scene, c) for name, c in scene.creatures.items() if c.side}
        return cache[key]

    @cached_property
    def _start_values(self) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        start = self.start
        return [*map(_get_init_values, start.creatures.values())], _get_init_values(start.table)

    def __getstate__(self) -> dict[str, Any]:
        return _get_init_values(self)

    def run_fight(
        self,
        number: int,
        explained: bool = False,
        listener: Listener | None = None,
        scene: AnyScene | None = None,
    ) -> AnyScene:
        """Play fight `number` to its end. `scene` may be a modified result of `build_scene`."""
        scene = (scene or self.build_scene(number)).install_parts(listener=listener)
        if explained:
            scene.log = Log(scene)
            scene.install_parts(chance=FaceDiceSource(scene, build_roll_function(scene.random)))
        self.finish_fight(scene, number)
        return scene

    def build_scene(self, number: int) -> AnyScene:
        """Return the starting scene, seeded for fight `number`."""
        scene = SimulatedScene(self.encounter, *self._start_values)
        scene.tactics = dict(self.start.tactics)
        digest = blake2b(b"%d/%d" % (self.seed, number), digest_size=8).digest()
        scene.set_seed(int.from_bytes(digest))
        return scene

    def finish_fight(self, scene: AnyScene, number: int) -> None:
        if self.pending:
            log = ReplayLog(self.pending["tape"], build_roll_function(scene.random), scene.ask)
            scene.install_parts(chance=FaceDiceSource(scene, log.roll_dice), answers=log.get_answer)
            # A player chose that action under fog of war, which ends with the action.
            scene.forced, scene.fog = self.pending["force"], self.start.fog
            play.dispatch_command(scene, self.pending["text"], self.pending["side"])
            scene.run_steps()
            scene.forced, scene.fog, scene.belief = False, None, None
        try:
            autoplay.play_fight(scene, self.last_round)
        except InputError as error:
            location = f"fight {number}, round {scene.table.round}"
            raise InputError(
                f"{location}: the tactics of {scene.table.turn} failed: {error}"
            ) from None

    def replay_fight(self, number: int, scene: AnyScene | None = None) -> list[Event]:
        scene = self.run_fight(number, explained=True, scene=scene)
        assert scene.log
        events = scene.log.events
        if turn_order.is_decided(scene):
            ending = play.format_outcome(scene)
        else:  # Omit the turn that had begun past the limit.
            ending = f"The fight is a draw: nobody had won by the end of round {self.last_round}"
            events = [event for event in events if (event.round or 0) <= self.last_round]
        return [*events, Event("turn", "board.turns", ending)]

    def record_fight(
        self,
        number: int,
        stats: FightStatistics,
        scene: AnyScene | None = None,
        samples: list[FightSample] | None = None,
    ) -> FightResult:
        """Play one fight and add it to `stats`. Append its dice residuals to any `samples`."""
        totals, scene = Totals(), scene or self.build_scene(number)
        chosen = scene.chosen = []
        recorder = ReactionRecorder(scene, chosen, stats.declined)
        scene.install_parts(listener=totals, answers=recorder.answer_question)
        segments = [] if samples is None else ResidualRecorder(scene).segments
        self.finish_fight(scene, number)
        del scene.ask  # Break the reference cycle with the scene.
        survivors = scene.list_undefeated_sides()
        winner = survivors[0] if len(survivors) == 1 else None
        rounds = min(scene.table.round, self.last_round)
        stats.add_outcome(number, winner, rounds, is_stalemate=len(survivors) > 1)
        stats.attacks += totals.attacks
        stats.used.update(chosen)
        if samples is not None:
            samples.append(FightSample(winner, segments))
        self._record_creatures(scene, totals, stats)
        return FightResult(number, winner, rounds, scene, totals)

    def _record_creatures(self, scene: AnyScene, totals: Totals, stats: FightStatistics) -> None:
        sides_with_losses = set()
        for name, before in self.start.creatures.items():
            stats.dealt[name, totals.dealt[name]] += 1
            stats.taken[name, totals.taken[name]] += 1
            if not (creature := scene.creatures.get(name)):
                continue
            if creature.hp > 0:
                stats.hp_left[name] += creature.hp
            if not creature.up:
                stats.down[name] += 1
                sides_with_losses.add(before.side)
                if before.up and before.side:
                    stats.falls[before.side, creature.at] += 1
        for side in sides_with_losses:
            stats.any_down[side] += 1
        for name, tracker in self.supply_trackers.items():
            if creature := scene.creatures.get(name):
                for kind, supply, amount in tracker.iter_supplies(scene, creature):
                    stats.supplies[name, kind, supply] += amount

    def __call__(self, numbers: range) -> FightStatistics:
        stats = FightStatistics()
        for number in numbers:
            self.record_fight(number, stats)
        return stats


class FightResult(NamedTuple):
    """A finished fight. A draw has no winner."""

    number: int
    winner: str | None
    rounds: int
    scene: AnyScene
    totals: Totals


def _get_tactics_name(spec: TacticsSpec) -> str:
    if isinstance(spec, str):
        return spec.strip().casefold()
    return getattr(spec, "__name__", type(spec).__name__)


def _get_init_values(record: Any) -> dict[str, Any]:
    return {item.name: getattr(record, item.name) for item in fields(record) if item.init}
