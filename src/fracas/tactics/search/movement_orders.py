"""The cost that a `movement` order adds to a square, and the actions that it forbids."""

from typing import TYPE_CHECKING

from fracas.board import Square
from fracas.engine.choices.forms import AnyAttempt
from fracas.tactics.evaluation.rollouts import DISTANCE_UNIT

if TYPE_CHECKING:
    from fracas.tactics.search.context import EnemyEvaluation, EvaluationContext


def count_violations(context: EvaluationContext, square: Square) -> int:
    """Return in how many ways ending the turn on `square` would violate the `movement` order."""
    if context.movement == "keep-distance":
        return count_threats(context.enemies, square)
    # Under `advance`, every candidate square but the actor's own is nearer to the enemy.
    return context.movement == "advance" and square == context.at and not has_closed(context)


def count_threats(enemies: list[EnemyEvaluation], square: Square, added_distance: int = 0) -> int:
    """Return how many `enemies` could attack `square` next turn. A melee attack counts twice."""
    count = 0
    for enemy in enemies:
        if enemy.threat[line := enemy.sightlines[square][1] + added_distance * DISTANCE_UNIT] > 0:
            count += 1 + (line // DISTANCE_UNIT <= enemy.pairing.melee_reach)
    return count


def list_advance_targets(context: EvaluationContext) -> list[EnemyEvaluation]:
    """Return the enemies that `focus` names, or else all of them, nearest first."""
    return [enemy for enemy in context.enemies if enemy.is_focus] or context.enemies


def has_closed(context: EvaluationContext) -> bool:
    """Return whether the actor is within melee reach of a target of its advance."""
    for enemy in list_advance_targets(context):
        reach = 2 if enemy.outgoing.baseline.best_distance == 2 else 1
        if enemy.sightlines[context.at][0] in (DISTANCE_UNIT, reach * DISTANCE_UNIT):
            return True
    return False


def is_forbidden(context: EvaluationContext, attempt: AnyAttempt) -> bool:
    """Return whether the `movement` order forbids `attempt`, which other tactics chose."""
    action = attempt.action
    if context.movement == "hold":
        return attempt.aim == "path" or action.verb == "door"
    if context.movement == "keep-distance" and attempt.aim == "path":
        end = action.targets[-1]
        if not isinstance(end, tuple):
            return True  # It would end beside a creature.
        return count_violations(context, end) > count_violations(context, context.at)
    return False
