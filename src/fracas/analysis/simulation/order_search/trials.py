"""The fights that order search plays. Fights with one number share dice under any orders."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from fracas.analysis.simulation.spec import AdoptedOrders, SimulationSpec
from fracas.analysis.simulation.usage import ReactionRecorder, UsageKey
from fracas.dice import Dice
from fracas.engine.model.state import Creature
from fracas.engine.state.dice_sources import build_roll_function
from fracas.engine.state.scene import AnyScene, DiceSource
from fracas.engine.turns import autoplay, turn_order
from fracas.tactics import health

#: A trial is undecided after `MAX_ROUNDS`, or after `MAX_IDLE_ROUNDS` with no change in health.
MAX_ROUNDS, MAX_IDLE_ROUNDS = 40, 8
#: Work is counted in actions. A trial counts as at least this many.
MIN_TRIAL_WORK = 20


class SearchStoppedError(Exception):
    """The caller's `stop()` returned true."""


class TrialResult(NamedTuple):
    """A finished trial. An undecided one has no winner."""

    winner: str | None
    #: By side, the share of its starting health that is left.
    health_shares: Mapping[str, float]
    rounds: int
    uses: Counter[UsageKey]
    #: Each creature's last square and hit points.
    final_state: list[Any]

    def compute_margin(self, side: str) -> float:
        """Return the health share of `side` less its strongest enemy's, from -1 to 1.

        A side that did not win counts as having no health, so a stalemate is no gain.
        """
        if side == self.winner:
            return self.health_shares[side]
        return -max(share for other, share in self.health_shares.items() if other != side)


class WorkMeter:
    """Counts the work of all of one search's trials, and polls `stop`."""

    def __init__(self, stop: Callable[[], bool] | None) -> None:
        self._stop = stop
        self.work = 0

    def check_stop(self) -> None:
        if self._stop and self._stop():
            raise SearchStoppedError


class TrialSeries:
    """The numbered trials of `spec` under `orders`. Each is played once."""

    def __init__(self, spec: SimulationSpec, orders: AdoptedOrders, meter: WorkMeter) -> None:
        self.orders, self._meter = orders, meter
        self._last_round = min(spec.last_round, spec.last_round - spec.round_limit + MAX_ROUNDS)
        # `finish_fight` plays only the first round, so that a trial can end after any round.
        self._spec = replace(spec, adopted_orders=orders, seed=0, round_limit=1)
        self._results: dict[int, TrialResult] = {}

    def get_result(self, number: int) -> TrialResult:
        """Return trial `number`, from 0, and play it if it is new."""
        if number not in self._results:
            self._results[number] = self._play_trial(number)
        return self._results[number]

    @cached_property
    def _start_health(self) -> Counter[str]:
        return _sum_health(self._spec.start)

    def _play_trial(self, number: int) -> TrialResult:
        self._meter.check_stop()
        # Reported fights have positive numbers, so they share no dice with these.
        spec, scene = self._spec, self._spec.build_scene(-number)
        chosen = scene.chosen = []
        dice, recorder = _PairedDiceSource(number), ReactionRecorder(scene, chosen, set())
        scene.install_parts(chance=dice, answers=recorder.answer_question)
        spec.finish_fight(scene, number)
        # A suspended action installs its own sources.
        scene.install_parts(chance=dice, answers=recorder.answer_question)
        rounds = self._play_remaining_rounds(scene)
        del scene.ask  # Break the reference cycle with the scene.
        # A turn with no action still takes a decision.
        self._meter.work += max(len(chosen), rounds * len(spec.sides), MIN_TRIAL_WORK)
        survivors, health_left = scene.list_undefeated_sides(), _sum_health(scene)
        return TrialResult(
            survivors[0] if len(survivors) == 1 else None,
            {
                side: min(1, health_left[side] / (self._start_health[side] or 1))
                for side in spec.sides
            },
            rounds,
            Counter(chosen),
            [(creature.at, creature.hp) for creature in scene.creatures.values()],
        )

    def _play_remaining_rounds(self, scene: AnyScene) -> int:
        """Play on from the end of the first round, and return the number of rounds in all."""
        first_round = current_round = last_change = self._spec.last_round
        side_health = self._start_health
        while current_round < self._last_round and not turn_order.is_decided(scene):
            if side_health != (side_health := _sum_health(scene)):
                last_change = current_round
            elif current_round - last_change >= MAX_IDLE_ROUNDS:
                break
            self._meter.check_stop()
            current_round += 1
            autoplay.play_fight(scene, current_round)
        return current_round - first_round + 1


def _sum_health(scene: AnyScene) -> Counter[str]:
    totals = Counter[str]()
    for creature in scene.creatures.values():
        if creature.side and creature.counts_for_victory:
            totals[creature.side] += health(scene, creature)
    return totals


class _PairedDiceSource(DiceSource):
    """Gives each roller and purpose its own generator.

    A creature's third attack then rolls the same in two trials, whatever else differed before it.
    """

    def __init__(self, number: int) -> None:
        self._number = number
        self._generators: dict[tuple[str, str], Callable[[], float]] = {}

    def _get_generator(self, roller: Creature | None, purpose: str) -> Callable[[], float]:
        key = roller.id if roller else "", purpose
        if key not in self._generators:
            self._generators[key] = Random(repr((self._number, key))).random
        return self._generators[key]

    def roll(self, dice: Dice, roller: Creature | None, purpose: str) -> int:
        return dice.sample(self._get_generator(roller, purpose))

    def read(
        self, dice: Dice, roller: Creature | None, purpose: str, meaning: Any, *args: Any
    ) -> Any:
        roll_dice = build_roll_function(self._get_generator(roller, purpose))
        return meaning(roll_dice(dice, roller, purpose), *args)
