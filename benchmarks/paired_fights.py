"""Plays numbered fights with no order search, and compares tactics on the same seeds."""

from math import inf, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from encounter_generator import SIDES

from fracas.analysis.intervals import Z_95
from fracas.analysis.simulation.spec import SimulationSpec
from fracas.analysis.simulation.statistics import Estimate
from fracas.tactics import health


class FightOutcome(NamedTuple):
    """A fight's result for one side."""

    #: 1 for a win, 0 for a loss, and 0.5 for a draw or a stalemate.
    score: float
    #: The fraction of its health that the side has left, minus that of its enemies.
    margin: float
    rounds: int
    is_stalemate: bool

    @property
    def is_win(self):
        return self.score == 1


def sum_health(scene, side, *, of_enemies):
    return sum(
        health(scene, creature)
        for creature in scene.creatures.values()
        if creature.counts_for_victory and (creature.side != side) == of_enemies
    )


def play_fight(spec, number, side, tactics_by_side=frozendict()):
    """Return the outcome of fight `number` for `side`. `tactics_by_side` overrides `spec`'s."""
    scene = spec.build_scene(number)
    for name, creature in scene.creatures.items():
        scene.tactics[name] = tactics_by_side.get(creature.side, scene.tactics[name])
    spec.run_fight(number, scene=scene)
    survivors = scene.list_undefeated_sides()
    own_health, enemy_health = (
        sum_health(scene, side, of_enemies=flag) / sum_health(spec.start, side, of_enemies=flag)
        for flag in (False, True)
    )
    score = float(side in survivors) if len(survivors) == 1 else 0.5
    rounds = min(scene.table.round, spec.last_round)
    return FightOutcome(score, own_health - enemy_health, rounds, len(survivors) > 1)


def play_swapped_pairs(encounter, tactics, opponent, numbers, **spec_fields):
    """Play each of `numbers` twice, with `tactics` on each side of a mirror match in turn.

    Return one outcome for each pair: the mean of its two fights. Equal tactics score exactly 0.5.
    """
    spec = SimulationSpec(encounter, **spec_fields)
    lineups = [(side, {side: tactics, other: opponent}) for side, other in (SIDES, SIDES[::-1])]
    return [
        average_outcomes([play_fight(spec, number, *lineup) for lineup in lineups])
        for number in numbers
    ]


def average_outcomes(outcomes):
    return FightOutcome(*map(fmean, zip(*outcomes, strict=True)))


def estimate_sample_mean(values):
    """Return the mean of `values` as an `Estimate`, with a normal 95% interval."""
    values = list(values)
    mean = fmean(values)
    half_width = Z_95 * stdev(values) / sqrt(len(values)) if len(values) > 1 else inf
    return Estimate(mean, mean - half_width, mean + half_width)


def format_estimate(estimate, number_format=".1%"):
    value, low, high = (format(number, number_format) for number in estimate)
    return f"{value} ({low} to {high})"
