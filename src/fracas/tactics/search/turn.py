"""Searches the plans for the rest of a turn, best first."""

from collections.abc import Iterator

from fracas.tactics.evaluation.rollouts import BLOCKED, OBSTRUCTION_MASK
from fracas.tactics.search.attack_plans import AttackPlanner
from fracas.tactics.search.buff_plans import BuffPlanner
from fracas.tactics.search.context import EvaluationContext
from fracas.tactics.search.move_plans import MovePlanner
from fracas.tactics.search.plan_queue import Plan, PlanPrefix, PlanQueue
from fracas.tactics.search.reaction_plans import ReactionPlanner
from fracas.tactics.search.screen_plans import ScreenPlanner
from fracas.tactics.search.support_plans import SupportPlanner


def search_plans(context: EvaluationContext) -> Iterator[Plan]:
    action_set, queue = context.state.action_set, PlanQueue(context)
    start = PlanPrefix(context.state, context.at, (), queue.squares.stay_utility)
    if action_set.movement_modes and not context.is_holding:
        MovePlanner(queue).queue_plans()
    if action_set.attacks or action_set.self_actions:
        AttackPlanner(queue).queue_plans(start)
    if action_set.self_actions or action_set.support_forms:
        SupportPlanner(queue).queue_plans(start)
    if support := context.cache.support[context.state]:
        BuffPlanner(queue).queue_buffs(start, support)
        ReactionPlanner(queue).queue_reactions(start, support)
        ScreenPlanner(queue).queue_screens(start, support)
    queue.push_estimate(start.utility, _refine_end_turn, queue)
    return queue.iter_plans()


def _refine_end_turn(utility: float, queue: PlanQueue) -> None:
    """Allow an actor that could still attack to end its turn only after moving into range.

    Otherwise both sides could wait forever.
    """
    context, action_set = queue.context, queue.context.state.action_set
    lines = ((enemy.sightlines[context.at][0], enemy) for enemy in context.enemies)
    in_range = (
        line & OBSTRUCTION_MASK != BLOCKED and enemy.future_damage[line] > 0
        for line, enemy in lines
    )
    if (
        context.movement == "hold"
        or not action_set.attacks
        or (not action_set.is_refreshed and any(in_range))
    ):
        queue.push_plan(utility)
