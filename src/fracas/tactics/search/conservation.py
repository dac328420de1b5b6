"""Decides when a creature keeps a choice for later in the fight."""

from functools import cached_property
from math import sqrt
from typing import NamedTuple

from fracas.engine.choices.forms import build_attempt
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.tactics.evaluation.action_evaluator import RANGED_DISTANCE
from fracas.tactics.evaluation.action_sets import SelfAction
from fracas.tactics.evaluation.cache import PLANNER_LOCK, get_evaluation_cache
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.rollouts import DISTANCE_UNIT, ROLLOUT_ERRORS
from fracas.tactics.orders import Orders
from fracas.tactics.search.context import EvaluationContext, measure_gap
from fracas.tactics.weights import Weights

#: Besides the nearest enemies, this many of the healthiest others count as later targets.
MAX_DISTANT_TARGETS = 2
#: Enemies within this many squares of each other may share an area.
CLUSTER_GAP = 2


def apply_conserve_order(
    scene: AnyScene, creature: Creature, orders: Orders, weights: Weights
) -> Orders:
    """Return `orders` with `conserve` added to `never`, until `creature` is hurt or loses an ally.

    It counts as hurt at or below `weights.conserve_threshold` of its maximum health.
    """
    if any(not other.up and other.side == creature.side for other in scene.creatures.values()):
        return orders
    with PLANNER_LOCK:
        states = get_evaluation_cache(scene, weights).states
        model = states.types_by_sheet[creature.sheet].health_model
        if model.compute_health(creature) <= weights.conserve_threshold * model.maximum:
            return orders
    return orders._replace(never=orders.never + orders.conserve)


class _Opportunity(NamedTuple):
    """The later uses of a supply on one enemy."""

    #: The utility of one use, less that of the best unlimited attack.
    advantage: float
    #: How many uses the enemy can take, and the turns until it arrives.
    use_count: float
    delay: int


class OpportunityCosts:
    """Prices a limited use at the gain of the best later use that it would displace."""

    def __init__(self, context: EvaluationContext) -> None:
        self.context = context
        self._costs: dict[tuple[str | None, float], float] = {}

    def compute_penalty(self, form: AbstractForm, gain: float, min_delay: float = 0) -> float:
        """Return the part of `gain` that `form` loses by spending its supply now.

        Only enemies that arrive after `min_delay` or more turns count.
        """
        if not form.is_limited or form.is_preferred or gain <= 0:
            return 0.0
        if (cost := self._costs.get(key := (form.supply_name, min_delay))) is None:
            cost = self._costs[key] = self._compute_cost(form, min_delay)
        return min(cost, gain * (1 - self.context.weights.saved_use_fraction))

    def compute_setup_penalty(self, action: SelfAction, gain: float) -> float:
        """Return the penalty for a self action, from the enemies that its effect will not reach."""
        if action.after.has_next_attack_effect:
            return self.compute_penalty(action.form, gain)
        return self.compute_penalty(action.form, gain, action.span.turns) if action.span else 0.0

    def _compute_cost(self, form: AbstractForm, min_delay: float) -> float:
        context, weights = self.context, self.context.weights
        try:
            attempt = build_attempt(context.scene, form.build_action(context.actor))
            supply = attempt.find_scarcest_supply()
        except ROLLOUT_ERRORS:
            return 0.0
        # The other uses take the best opportunities, so this one displaces the next best.
        if not supply or (spare_turns := self._turn_count - supply.use_count + 1) <= 0:
            return 0.0
        targets = [enemy for enemy in self._targets if enemy.arrives_in >= min_delay]
        opportunities = [self._evaluate_opportunity(supply.name, enemy) for enemy in targets]
        use_count = supply.use_count
        for advantage, capacity, delay in sorted(opportunities, reverse=True):
            if delay < spare_turns and (use_count := use_count - capacity) <= 0:
                chance = min(1.0, (spare_turns - delay) / weights.saving_margin_turns)
                return weights.saving_discount * chance * advantage
        return 0.0

    @cached_property
    def _enemies(self) -> list[Creature]:
        """Every known enemy that is fighting or yet to arrive."""
        side = self.context.actor.side
        return [c for c in self.context.others if c.side != side and c.counts_for_victory]

    @cached_property
    def _targets(self) -> list[Creature]:
        nearest = [enemy.creature for enemy in self.context.enemies]
        distant = sorted([c for c in self._enemies if c not in nearest], key=lambda c: -c.hp)
        return nearest + distant[:MAX_DISTANT_TARGETS]

    @cached_property
    def _turn_count(self) -> float:
        """The actor's expected turns after this one. `horizon` covers only the nearest enemies."""
        context = self.context
        if len(self._targets) == len(context.enemies):
            return context.horizon
        threat = sum([enemy.pairing.damage_root**2 for enemy in context.enemies])
        threat *= context.weights.damage_efficiency / (1 + len(context.scene.allies(context.actor)))
        health = context.state.health_model.compute_health(context.actor)
        return max(context.horizon, health / threat)

    def _evaluate_opportunity(self, supply_name: str, enemy: Creature) -> _Opportunity:
        context, state = self.context, self.context.state.refreshed
        evaluation = next((e for e in context.enemies if e.creature is enemy), None)
        if evaluation:
            target, health, strength = evaluation.state, evaluation.health, evaluation.strength
        else:
            creature_type = context.cache.states.types_by_sheet[enemy.sheet]
            target, health = creature_type.initial, creature_type.health_model.compute_health(enemy)
            strength = context.cache.pairings[state, target].damage_root * sqrt(health)
        incoming = (evaluation or context.enemies[0]).incoming_damage
        utility, limited, unlimited, damage = context.utilities[state, target], 0.0, 0.0, incoming
        for distance in (1, RANGED_DISTANCE):
            line = utility.ranges[distance * DISTANCE_UNIT]
            for loss, attack in utility.ranked_attacks[line, health, incoming]:
                forms = (attack.form, attack.setup.form) if attack.setup else (attack.form,)
                if not any(form.is_limited for form in forms):
                    unlimited = max(unlimited, loss)
                elif any(form.supply_name == supply_name for form in forms):
                    scale = self._estimate_area_targets(enemy) if attack.form.fills_area else 1
                    limited, damage = max(limited, loss * scale), max(damage, attack.outcome.damage)
        advantage = max(0.0, limited - unlimited) * strength
        return _Opportunity(advantage, max(1.0, health / damage), enemy.arrives_in)

    def _estimate_area_targets(self, center: Creature) -> float:
        """Return the expected enemies in a later area on `center`, or 0 if an ally is beside it."""
        context = self.context
        allies = context.scene.allies(context.actor)
        if center.on_board and any(measure_gap(center, ally) <= 1 for ally in allies):
            return 0.0
        others = [enemy for enemy in self._enemies if enemy is not center]
        count = sum([measure_gap(center, enemy) <= CLUSTER_GAP for enemy in others])
        return 1 + context.weights.cluster_persistence * count
