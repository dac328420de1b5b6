"""Models the damage per turn that one abstract state deals to another.

There are too many state pairs to evaluate every form on each. Forms are evaluated only for a
base-state actor on an initial-state target. Each delta of either, such as a condition, is evaluated
once in isolation, as a multiplier.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from math import prod
from typing import Any

from fracas.tactics.evaluation.abstract_states import AbstractState
from fracas.tactics.evaluation.action_evaluator import ActionEvaluators
from fracas.tactics.evaluation.action_sets import MovementMode, SelfAction
from fracas.tactics.evaluation.baseline import BaselineModel
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.lazy_dict import EntryCounter, LazyDict
from fracas.tactics.evaluation.outcomes import FormOutcome
from fracas.tactics.evaluation.ranges import RangeGroups
from fracas.tactics.evaluation.rollouts import (
    BLOCKED,
    COMPANY_MASK,
    DISTANCE_UNIT,
    OBSTRUCTION_MASK,
    SMOKE,
    AttackContext,
)
from fracas.tactics.weights import Weights


class DamageModels(LazyDict[tuple[AbstractState, AbstractState], "DamageModel"]):
    """An encounter's damage models, by (actor, target)."""

    def __init__(
        self, evaluators: ActionEvaluators, weights: Weights, counter: EntryCounter
    ) -> None:
        self.evaluators, self.states, self.weights = evaluators, evaluators.states, weights
        self.counter = counter
        super().__init__(counter, self._build_model)
        #: By base state.
        self.ranges: LazyDict[AbstractState, RangeGroups] = LazyDict(
            counter, lambda actor: RangeGroups(self.evaluators[actor, actor.initial, False])
        )

    def _build_model(self, pair: tuple[AbstractState, AbstractState]) -> DamageModel:
        actor, target = pair
        if target.target_state is not target:
            return self[actor, target.target_state]
        return DamageModel(self, *pair)


class DamageModel:
    """The actor may have spent part of its turn. The target is refreshed."""

    def __init__(
        self, damage_models: DamageModels, actor: AbstractState, target: AbstractState
    ) -> None:
        self.damage_models, self.actor, self.target = damage_models, actor, target
        self.weights, counter = damage_models.weights, damage_models.counter
        #: The maximum damage with its remaining actions, without moving.
        self.direct_damage = LazyDict(counter, self._compute_direct_damage)
        #: The maximum damage in a full turn, moving first if that is better.
        self.turn_damage = LazyDict(counter, self._compute_turn_damage)
        #: `turn_damage`, minus the damage forgone while moving to its best distance.
        self.future_damage = LazyDict(counter, self._compute_future_damage)
        self._multiplier_cache = LazyDict(counter, self._compute_multipliers)

    @cached_property
    def baseline(self) -> BaselineModel:
        base_model = self.damage_models[self.actor.base_state, self.target.initial]
        return BaselineModel(self) if base_model is self else base_model.baseline

    @cached_property
    def initial_model(self) -> DamageModel:
        return self.damage_models[self.actor.initial, self.target.initial]

    def _compute_multipliers(self, probe: AttackContext) -> tuple[float, float, float]:
        baseline, company = self.baseline, probe & COMPANY_MASK
        offenses = [baseline.offense[d, probe & ~COMPANY_MASK] for d in self.actor.offense_deltas]
        clear = probe & ~COMPANY_MASK & ~OBSTRUCTION_MASK
        defense = prod([baseline.defense[delta, clear] for delta in self.target.deltas])
        if company:
            defense *= baseline.defense[None, clear + company]
        limit = self.weights.max_multiplier
        offense, with_fallback = (min(limit, prod([pair[n] for pair in offenses])) for n in (0, 1))
        return offense, with_fallback, min(limit, defense)

    def get_multipliers(self, context: AttackContext) -> tuple[float, float, float]:
        """Return the damage multipliers (offense, offense_with_fallback, defense).

        The second includes the loss of a best form that the actor's deltas disallow. The third
        covers the target's deltas and any third creature.
        """
        return self._multiplier_cache[self.baseline.probe_contexts[context]]

    def get_multiplier(self, context: AttackContext, fall_back: bool = False) -> float:
        multipliers = self._multiplier_cache[self.baseline.probe_contexts[context]]
        return multipliers[fall_back] * multipliers[2]

    def iter_best_forms(
        self, context: AttackContext, limit: int, is_promising: Callable[[Any], bool] | None = None
    ) -> Iterator[tuple[AbstractForm, FormOutcome]]:
        """Yield the most damaging legal forms, each with its unscaled outcome.

        If `limit` exceeds 1, yield that many for each cost. A debuffing form is yielded too, if
        `is_promising(name)`.
        """
        baseline, context = self.baseline, context & ~COMPANY_MASK
        allowed, counts, best = self.actor.action_set.attacks_by_name, dict[Any, int](), 0.0
        for name, damage, debuffs in baseline.ranking[context >= 2 * DISTANCE_UNIT]:
            if not (form := allowed.get(name)):
                continue
            is_limited = form.is_limited
            group = (form.paid_state, form.fills_area, is_limited) if limit > 1 else is_limited
            is_selected = damage > 0 and counts.get(group, 0) < limit
            if is_selected and self.actor.creature_type.has_many_attacks:
                # Skip the rollouts of a form that is much weaker than one already yielded.
                fractions = self.weights.min_alternative_fraction, self.weights.min_rival_fraction
                is_selected = damage >= fractions[bool(counts.get(group))] * best
            is_listed = is_selected or (
                is_promising is not None and (form.is_preferred or (debuffs and is_promising(name)))
            )
            if is_listed and (outcome := baseline.evaluator.outcomes[name, context]):
                counts[group] = counts.get(group, 0) + is_selected
                best = max(best, damage)
                yield form, outcome

    def _compute_direct_damage(self, context: AttackContext) -> float:
        if (initial := self.target.initial) is not self.target or context & COMPANY_MASK:
            damage = self.damage_models[self.actor, initial].direct_damage[context & ~COMPANY_MASK]
            return damage and damage * self.get_multipliers(context)[2]
        if (group := self.baseline.ranges[context]) != context:
            return self.direct_damage[group]
        forms = self.iter_best_forms(context, 1)
        damages = [
            o.damage * self.get_multiplier(context) + self.compute_follow_up(f, context)
            for f, o in forms
        ]
        return max(damages, default=0.0)

    def compute_follow_up(self, form: AbstractForm, context: AttackContext) -> float:
        """Return the damage of a second attack after `form`, or 0 if no actions remain for it."""
        if not (paid := form.paid_state) or not paid.action_set.attacks:
            return 0.0
        others = self.damage_models[paid, self.target].iter_best_forms(context, 1)
        damages = [o.damage for f, o in others if not (form.is_limited and f.name == form.name)]
        return max(damages, default=0.0) * self.get_multiplier(context)

    @cached_property
    def peak_damage(self) -> float:
        """The damage per turn at the actor's best distance."""
        base_model = self.baseline.model
        contexts = (DISTANCE_UNIT, max(2, self.baseline.best_distance) * DISTANCE_UNIT)
        rows = sorted([(base_model.direct_damage[at], at) for at in contexts], reverse=True)
        best = 0.0
        for damage, context in rows:
            # The weaker way to attack needs its multipliers only if the stronger has been spoiled.
            if damage > best * self.weights.min_rival_fraction:
                best = max(best, damage * self.get_multiplier(context, True))
        return best

    @cached_property
    def recovered_damage(self) -> float:
        """`peak_damage` if the actor may first recover, as by standing up or reloading."""
        if self.peak_damage >= self.weights.recovered_threshold * self.initial_damage:
            return self.peak_damage
        models = (self.damage_models[action.after, self.target] for action in self.recovery_actions)
        return max([self.peak_damage, *(model.peak_damage for model in models)])

    @cached_property
    def initial_damage(self) -> float:
        return self.damage_models[self.actor.initial, self.target].peak_damage

    @cached_property
    def recovery_actions(self) -> list[SelfAction]:
        """The self actions that bring the actor closer to its initial state."""
        actions = self.actor.action_set.self_actions if self.actor.distance_from_initial else ()
        return [action for action in actions if action.after.is_nearer_initial(self.actor)]

    def _compute_turn_damage(self, context: AttackContext) -> float:
        baseline, base_model = self.baseline, self.baseline.model
        if base_model is not self:
            damage = direct_damage = base_model.direct_damage[context]
            is_ranged = context >= 2 * DISTANCE_UNIT
            if speed := self.actor.speed:
                # Model a slowed actor as being farther away.
                farther = max(0, (base_model.actor.speed - speed) // 2) if is_ranged else 0
                damage = max(base_model.turn_damage[context + farther * DISTANCE_UNIT], damage)
            if damage and is_ranged and damage > direct_damage:
                context = context if baseline.best_distance > 1 else DISTANCE_UNIT
            return damage and damage * self.get_multiplier(context, True)
        distance, obstruction = context // DISTANCE_UNIT, context & OBSTRUCTION_MASK
        best, goal = self.direct_damage[context], baseline.best_distance
        for mode in self.actor.action_set.movement_modes:
            if mode.after.action_set.attacks:
                steps = mode.stride // 2 - (obstruction == BLOCKED)
                new_distance = min(distance + steps, max(goal, distance - steps))
                lacks_sight = obstruction >= SMOKE and new_distance > 1
                discount = self.weights.no_sight_discount if lacks_sight else 1
                if distance == 1 < new_distance and self._is_engaged(mode):
                    discount = self.weights.engaged_discount
                new_obstruction = obstruction if obstruction < SMOKE and new_distance > 1 else 0
                damages = self.damage_models[mode.after, self.target].direct_damage
                best = max(best, discount * damages[new_distance * DISTANCE_UNIT + new_obstruction])
        return best

    def _is_engaged(self, mode: MovementMode) -> bool:
        """Return whether every move of `mode` provokes an attack from the target."""
        return all(
            self.baseline.evaluator.get_provoked_damage(form, stride) for form, stride in mode.moves
        )

    def _compute_future_damage(self, context: AttackContext) -> float:
        next_turn, baseline = self.turn_damage[context], self.baseline
        is_blocked = context & OBSTRUCTION_MASK == BLOCKED
        shortfall = max(0, context // DISTANCE_UNIT - baseline.best_distance) + 2 * is_blocked
        speed = baseline.model.actor.action_set.double_stride / 2
        turns = shortfall / speed if speed else 0
        if next_turn:
            turns = min(turns, self.weights.horizon_turns)
        best = self.recovered_damage
        forgone_damage = max(self.weights.min_forgone_damage * best, best - next_turn)
        return next_turn - forgone_damage * turns
