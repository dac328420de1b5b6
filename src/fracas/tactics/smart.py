"""Smart tactics: one planner for every ruleset, which evaluates actions by running the rules."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from fracas.board import Square
from fracas.engine.choices.forms import build_attempt, find_action_objection
from fracas.engine.model.actions import Action, rebind_action
from fracas.engine.model.sheet import Options
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene, Ask, Scene
from fracas.tactics.basic import Tactics, get_basic_tactics
from fracas.tactics.evaluation.cache import PLANNER_LOCK, get_evaluation_cache
from fracas.tactics.orders import NO_ORDERS, Orders, is_form_named
from fracas.tactics.routes import choose_patrol_action
from fracas.tactics.search.conservation import apply_conserve_order
from fracas.tactics.search.context import EvaluationContext
from fracas.tactics.search.movement_orders import is_forbidden
from fracas.tactics.search.plan_queue import Plan
from fracas.tactics.search.turn import search_plans
from fracas.tactics.weights import DEFAULT_WEIGHTS, Weights


class Smart[C: Creature, O: Options](Tactics[C, O]):
    """The planner. It needs only a ruleset's verbs, and its `basic` tactics as a fallback."""

    def __init__(self, orders: Orders = NO_ORDERS, weights: Weights = DEFAULT_WEIGHTS) -> None:
        self.orders, self.weights = orders, weights

    def choose_action(self, scene: Scene[C, O], actor: C) -> Action | None:
        with PLANNER_LOCK:
            plan = next(self.iter_plans(scene, actor), None)
        return plan.actions[0] if plan and plan.actions else None

    def iter_plans(self, scene: Scene[C, O], actor: C) -> Iterator[Plan]:
        """Yield the plans for the rest of the actor's turn, best first."""
        cache = get_evaluation_cache(scene, self.weights)
        orders = self._get_orders(scene, actor)
        state = cache.states.get_state(scene, actor, orders)
        if state.action_set.is_empty and not state.action_set.is_refreshed:
            return iter(())
        context = EvaluationContext(cache, scene, actor, state, orders, _read_orders)
        plans = self._iter_plans_with_fallback(context)
        if not context.real_scene:
            return plans
        return (Plan(tuple([rebind_action(scene, a) for a in p.actions]), p.worth) for p in plans)

    def _get_orders(self, scene: Scene[C, O], creature: C) -> Orders:
        orders = self.orders.merge_with_sheet(creature.sheet)
        if orders.conserve:
            return apply_conserve_order(scene, creature, orders, self.weights)
        return orders

    def _iter_plans_with_fallback(self, context: EvaluationContext) -> Iterator[Plan]:
        scene, actor = context.scene, context.actor
        if not context.enemies:
            action = choose_patrol_action(scene, actor) if context.real_scene else None
            if action and context.movement != "hold" and context.is_legal_in_real_scene(action):
                yield Plan((action,), 0.0)
            return
        plans = search_plans(context)
        best = next(plans, None)
        # Basic tactics handle multi-turn preparation and routes through doors.
        if not best or (_is_impaired(context) and not _has_non_move_action(scene, best)):
            action = get_basic_tactics(scene).choose_action(scene, actor)
            if best and action and scene.ruleset.verbs_by_name[action.verb].kind == "move":
                action = None
            if action and self._is_permitted(context, action):
                yield Plan((action,), best.worth if best else 0.0)
        if best:
            yield best
            yield from plans

    def _is_permitted(self, context: EvaluationContext, action: Action) -> bool:
        if find_action_objection(context.scene, action):
            return False
        attempt = build_attempt(context.scene, action)
        return (
            not is_form_named(attempt, context.orders.never)
            and not is_forbidden(context, attempt)
            and context.is_legal_in_real_scene(action)
        )

    def strikes(self, scene: Scene[C, O], actor: C, at: Square, target: C) -> bool:
        return get_basic_tactics(scene).strikes(scene, actor, at, target)

    def attack(self, scene: Scene[C, O], actor: C, target: C) -> Action | None:
        return get_basic_tactics(scene).attack(scene, actor, target)

    def choose_answer(
        self,
        scene: Scene[C, O],
        creature: C,
        ask: Ask,
        options: Sequence[str],
        subject: C | None,
        detail: Any,
    ) -> str:
        """Apply any order that names the reaction. Otherwise defer to basic tactics."""
        if isinstance(detail, str) and ask.declines and ask.declines in options:
            orders = self._get_orders(scene, creature)
            if detail in orders.never:
                return ask.declines
            if detail in orders.prefer:
                return next(option for option in options if option != ask.declines)
        basic = get_basic_tactics(scene)
        return basic.choose_answer(scene, creature, ask, options, subject, detail)


def _read_orders(scene: AnyScene, creature: Creature) -> Orders | None:
    """Return the orders that describe `creature`'s tactics, or None unless those are built in."""
    tactics = scene.get_tactics(creature)
    if type(tactics) is Smart:
        return tactics.orders.merge_with_sheet(creature.sheet)
    return Orders(movement="advance") if tactics is get_basic_tactics(scene) else None


def _is_impaired(context: EvaluationContext) -> bool:
    """Return whether the actor has a full turn, but no self action restores most of its damage."""
    model = context.enemies[0].outgoing
    is_refreshed = context.state.refreshed is context.state
    threshold = context.weights.impaired_threshold
    return is_refreshed and model.recovered_damage <= threshold * model.initial_damage


def _has_non_move_action(scene: AnyScene, plan: Plan) -> bool:
    return any(scene.ruleset.verbs_by_name[action.verb].kind != "move" for action in plan.actions)


def rank(scene: AnyScene, actor: Creature, most: int = 10) -> list[Plan]:
    """Return the best `most` plans for the actor's turn, under its orders. `scene` is unchanged."""
    tactics = scene.get_tactics(actor)
    planner: Smart[Any, Any] = tactics if isinstance(tactics, Smart) else Smart()
    plans: dict[tuple[Action, ...], Plan] = {}
    with PLANNER_LOCK:
        for plan in islice(planner.iter_plans(scene, actor), 4 * most):
            plans.setdefault(plan.actions, plan)
    return sorted(plans.values(), key=lambda plan: -plan.worth)[:most]


def health(scene: AnyScene, creature: Creature) -> int:
    """Return the damage needed to down `creature`, or 0 if it is already down."""
    with PLANNER_LOCK:
        creature_type = get_evaluation_cache(scene).states.types_by_sheet[creature.sheet]
        return creature_type.health_model.compute_health(creature)
