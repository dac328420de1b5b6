"""Looks two turns ahead for a ranged creature that melee enemies pursue."""

from typing import TYPE_CHECKING

from fracas.board import Square, compute_gap
from fracas.engine.model.state import Creature
from fracas.tactics.evaluation.rollouts import DISTANCE_UNIT

if TYPE_CHECKING:
    from fracas.tactics.search.context import EnemyEvaluation, EvaluationContext


class Pursuer:
    """A melee enemy that has no nearer target than the actor."""

    __slots__ = (
        *("_contact_cost", "_escape_distances", "_room_cost", "_run", "_safe_distance"),
        *("_sightlines", "_threat", "_pursuit_cost"),
    )

    def __init__(self, context: EvaluationContext, enemy: EnemyEvaluation) -> None:
        pairing, weights = enemy.pairing, context.weights
        self._sightlines, self._threat = enemy.sightlines, enemy.threat
        #: The squares that it covers in a turn with no attack.
        self._run = run = max(1, pairing.enemy.action_set.double_stride // 2)
        #: Within this distance it can attack, or stop where the actor's retreat would provoke it.
        self._safe_distance = max(pairing.melee_reach, (run + 1) * context.cache.can_provoke)
        self._escape_distances = context.terrain.escape_distances[
            enemy.at, enemy.creature.space, context.space, run, pairing.outgoing_stride
        ]
        cost = enemy.threat[DISTANCE_UNIT] * enemy.threat_scale
        self._contact_cost = weights.contact_weight * cost
        self._pursuit_cost = weights.pursuit_weight * cost
        # Room is worth less than an attack, so that the actor never flees for room alone.
        attack_utility = enemy.outgoing.peak_damage * enemy.utility_per_hp
        self._room_cost = weights.room_weight * min(cost, attack_utility)

    def is_too_close(self, square: Square) -> bool:
        return self._sightlines[square][1] // DISTANCE_UNIT <= self._safe_distance

    def can_escape_from(self, square: Square) -> bool:
        """Return whether the actor could attack from `square` next turn, and move to safety."""
        return self._escape_distances[square] > self._safe_distance

    def compute_cost(self, square: Square) -> float:
        """Return the cost of the pursuit after next turn, for ending this turn on `square`."""
        margin = self._escape_distances[square] - self._safe_distance
        cost = self._room_cost * float(0.5 ** (margin / self._run))
        line = self._sightlines[square][1]
        if line // DISTANCE_UNIT <= self._safe_distance:
            cost += self._pursuit_cost + (0.0 if self._threat[line] else self._contact_cost)
        return cost


def list_pursuers(context: EvaluationContext, allies: list[Creature]) -> list[Pursuer]:
    """Return the pursuers among the evaluated enemies. Only an actor that shoots has any."""
    pursuers = []
    for enemy in context.enemies:
        if enemy.pairing.is_pursuit and not enemy.adjacent_allies:
            at, space = enemy.at, enemy.creature.space
            gap = compute_gap(at, context.at, space, context.space)
            if all(compute_gap(at, ally.at, space, ally.space) >= gap for ally in allies):
                pursuers.append(Pursuer(context, enemy))
    return pursuers
