"""The utility of one state's attacks on another: immediate damage and lasting effects.

By Lanchester's square law, a side's strength is the sum of its members' sqrt(damage_per_turn *
health). Utilities here are fractions of the target's strength.
"""

from collections.abc import Iterator
from functools import cached_property, partial
from math import sqrt
from typing import Any, NamedTuple

from fracas.tactics.evaluation.abstract_states import AbstractState
from fracas.tactics.evaluation.action_sets import MAX_DURATION, EffectSpan, SelfAction
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.lazy_dict import LazyDict
from fracas.tactics.evaluation.matchups import DamageModels
from fracas.tactics.evaluation.outcomes import FormOutcome, TargetTransition
from fracas.tactics.evaluation.rollouts import COMPANY_MASK, DISTANCE_UNIT, AttackContext

#: How many of the most damaging forms are evaluated for each cost.
SHORTLIST_SIZE = 2


class AttackOption(NamedTuple):
    """An attack, with the optional self action that sets it up."""

    setup: SelfAction | None
    form: AbstractForm
    outcome: FormOutcome
    #: The damage multiplier from state deltas.
    multiplier: float
    #: Side effects, valued as damage: a second attack, or the loss of a thrown spear.
    extra_damage: float
    #: How far its user can still move.
    stride: int


class Debuff(NamedTuple):
    #: The fraction of the target's damage that is prevented, and for how many of its turns.
    damage_reduction: float
    turns: float
    #: The relative increase in the damage that it takes, and for how many rounds.
    vulnerability: float
    rounds: float
    #: The total damage that it then takes with no further attack.
    ongoing_damage: float


class AttackUtilities(LazyDict[tuple[AbstractState, AbstractState], "AttackUtility"]):
    def __init__(self, damage_models: DamageModels) -> None:
        super().__init__(damage_models.counter, lambda pair: AttackUtility(self, *pair))
        self.damage_models = damage_models


class AttackUtility:
    """The actor may have spent part of its turn. The target is refreshed."""

    def __init__(
        self, utilities: AttackUtilities, actor: AbstractState, target: AbstractState
    ) -> None:
        self.utilities, self.damage_models = utilities, utilities.damage_models
        self.actor, self.target, self.weights = actor, target, self.damage_models.weights
        self.model, counter = self.damage_models[actor, target], self.damage_models.counter
        self.ranges = self.damage_models.ranges[actor.base_state]
        #: By (range group, target health, damage that it takes per round): attacks, best first.
        self.ranked_attacks = LazyDict(counter, self._rank_attacks)
        #: By (target health, damage per round), then by context: the best attack's utility.
        self.best_utility: LazyDict[tuple[int, float], LazyDict[AttackContext, float]] = LazyDict(
            counter, lambda key: LazyDict(counter, partial(self._compute_best_utility, *key))
        )
        #: By (context of the target's attacks, horizon): (future benefit, self action) pairs.
        self.self_actions = LazyDict(counter, self._list_self_actions)
        self._attacks = LazyDict(counter, self._list_attacks)
        self._conditional_attacks = LazyDict(counter, self._list_conditional_attacks)
        self._debuffs = LazyDict(counter, self._compute_debuff)

    # Lasting effects

    def _compute_debuff(self, transition: TargetTransition) -> Debuff | None:
        if transition.before is not self.target and self.target.has_deltas_of(transition.after):
            return None
        models, actor = self.damage_models, self.actor.initial
        before, after = transition.before, transition.after
        old, new = models[before, actor], models[after, actor]
        is_curable = len(new.recovery_actions) > len(old.recovery_actions)
        untimed_span = (1, self.weights.curable_rounds) if is_curable else (MAX_DURATION,) * 2
        turns, rounds = transition.span or untimed_span
        if after.recovery_chance > before.recovery_chance:
            turns = min(turns, 1 / after.recovery_chance)
            rounds = min(rounds, 1 / after.recovery_chance)
        reduction = 0.0
        if old.recovered_damage:
            reduction = (
                old.recovered_damage
                - new.recovered_damage
                + self.weights.recovery_action_weight * (old.peak_damage - new.peak_damage)
            ) / old.recovered_damage
            reduction *= min(1.0, models[self.target, actor].peak_damage / old.recovered_damage)
        if (
            before.speed
            and old.baseline.best_distance < models[actor, after].baseline.best_distance
        ):
            reduction += self.weights.slow_weight * (1 - after.speed / before.speed)
        baseline = models[actor, before].peak_damage
        vulnerability = models[actor, after].peak_damage / baseline - 1 if baseline else 0
        ongoing_turns = min(max(turns, 1 + is_curable), self.weights.ongoing_turns)
        ongoing = (after.ongoing_damage - before.ongoing_damage) * ongoing_turns
        return Debuff(
            max(-1, min(1, reduction)),
            turns,
            max(-self.weights.max_debuff_fraction, vulnerability),
            rounds,
            ongoing,
        )

    def compute_strength_loss(
        self, outcome: FormOutcome, multiplier: float, health: int, incoming: float
    ) -> float:
        """Return the fraction of the target's strength lost to damage and to conditions."""
        remaining = 1 - outcome.strength_loss[health]
        if 0 < remaining < 1:
            remaining **= multiplier
        debuff_loss, lifetime = 0.0, max(1.0, health / (self.weights.damage_efficiency * incoming))
        for transition in outcome.transitions:
            if debuff := self._debuffs[transition]:
                reduction, turns, vulnerability, rounds, ongoing = debuff
                # A lost turn is worth exactly one round of the side's attacks.
                limit = self.weights.max_debuff_fraction
                retained = 1 - min(limit, reduction * min(turns, lifetime) / lifetime)
                retained *= 1 - min(limit, ongoing / health)
                retained /= 1 + vulnerability * min(1, rounds / lifetime)
                debuff_loss += transition.chance * (1 - sqrt(retained)) * min(1, lifetime / 2)
        return 1 - remaining * (1 - debuff_loss * self.weights.debuff_weight)

    def compute_benefit(
        self,
        after: AbstractState,
        span: EffectSpan | None,
        context: AttackContext,
        horizon: float | None = None,
    ) -> float:
        """Return the value, as damage, of the actor's state `after` in its next `horizon` turns."""
        weights, before = self.weights, self.actor.refreshed
        if (after := after.refreshed) is before:
            return 0.0
        horizon = horizon or weights.horizon_turns
        turns, rounds = span or self._estimate_span(after)
        if after.has_next_attack_effect:
            turns = min(turns, weights.next_attack_turns)
        benefit, initial = 0.0, self.model.initial_model
        if turns:
            benefit = self._compute_offense_benefit(after, min(turns, horizon), not span, context)
        models, target = self.damage_models, self.target
        if rounds and (baseline := models[initial.target, initial.actor].peak_damage):
            prevented = models[target, before].turn_damage[context]
            prevented -= models[target, after].turn_damage[context]
            prevented *= weights.defense_weight
            prevented += (before.ongoing_damage - after.ongoing_damage) * weights.ongoing_turns
            benefit += prevented / baseline * initial.peak_damage * min(rounds, horizon)
        return benefit

    def _estimate_span(self, after: AbstractState) -> EffectSpan:
        """Return the duration of the untimed change from the actor's state to `after`."""
        before = self.actor.refreshed
        is_gain = after.equipped_state is before.equipped_state and before.is_nearer_initial(after)
        is_lasting = is_gain and not after.has_next_attack_effect and after.recovery_chance <= 0.5
        # A reversible change, such as dropping prone, is a stance that is chosen again each turn.
        if not is_lasting or self.damage_models[after, self.target].recovery_actions:
            return EffectSpan(self.weights.deferrable_turns, 1)
        turns = 1 / max(after.recovery_chance, 1 / MAX_DURATION)
        return EffectSpan(turns, turns)

    def _compute_offense_benefit(
        self, after: AbstractState, turns: float, is_untimed: bool, context: AttackContext
    ) -> float:
        models, weights, before = self.damage_models, self.weights, self.actor.refreshed
        initial, is_engaged = self.model.initial_model, context < 2 * DISTANCE_UNIT
        is_swap = after.base_state is not before.base_state
        # A weapon swap is evaluated once, on the mirror target, and not on every enemy.
        uses_mirror = is_swap and before.creature_type.has_many_attacks
        target = before.initial if uses_mirror else self.target
        old, new = models[before, target], models[after, target]
        benefit = new.peak_damage - old.peak_damage
        if after.has_next_attack_effect:
            benefit = new.turn_damage[context] - old.turn_damage[context]
        elif is_engaged:
            melee_gain = new.direct_damage[DISTANCE_UNIT] - old.direct_damage[DISTANCE_UNIT]
            benefit += (melee_gain - benefit) * weights.melee_share
        elif is_swap and not after.is_nearer_initial(before):
            # The new weapon must be useful from this distance.
            benefit = min(benefit, new.turn_damage[context] - old.turn_damage[context])
        benefit *= turns
        if is_untimed and is_swap and benefit < 0:
            lasting_change = min(0, new.recovered_damage - old.recovered_damage)
            benefit = benefit / 2 + lasting_change * weights.horizon_turns
        if uses_mirror and (mirror_damage := old.initial_model.peak_damage):
            benefit *= initial.peak_damage / mirror_damage
        if before.speed != after.speed:
            speed_change = (after.speed - before.speed) / max(before.speed, after.speed)
            weight = weights.engaged_speed_weight if is_engaged else weights.distant_speed_weight
            benefit += speed_change * initial.peak_damage * weight
        return benefit

    def _list_self_actions(
        self, key: tuple[AttackContext, float]
    ) -> list[tuple[float, SelfAction]]:
        actions = []
        for action in self.actor.action_set.self_actions:
            benefit, span = self.compute_benefit(action.after, action.span, *key), action.span
            is_aim = benefit > 0 and action.after.has_next_attack_effect
            if is_aim and self._can_attack_after(action, key[0]):
                benefit = 0.0  # It is scored as the setup of that attack.
            # Trading the attack for an effect that expires at once would stall the fight.
            if benefit > 0 and span and not span.turns and self.actor.action_set.attacks:
                benefit = benefit if action.after.action_set.attacks else 0.0
            if benefit > 0 or action.healed > 0 or action.form.is_preferred:
                actions.append((benefit * action.chance, action))
        return actions

    def _can_attack_after(self, action: SelfAction, context: AttackContext) -> bool:
        return self.damage_models[action.after, self.target].direct_damage[context] > 0

    # Attacks

    def _list_attacks(self, context: AttackContext) -> list[AttackOption]:
        attacks = list(self._iter_direct_attacks(context, SHORTLIST_SIZE))
        best, models = self.model.direct_damage[context], self.damage_models
        current = models[self.actor.refreshed, self.target]
        baseline = current.get_multiplier(context, True)
        for setup in self.actor.action_set.self_actions:
            # Check the refreshed state first, which is cheaper than the partly spent one.
            after = models[setup.after.refreshed, self.target]
            if after.actor.base_state is current.actor.base_state:
                is_useful = (
                    after.get_multiplier(context, True) > self.weights.min_setup_gain * baseline
                )
            else:
                mirror = self.actor.initial
                old, new = (
                    models[state, mirror].direct_damage[context]
                    for state in (self.actor, setup.after)
                )
                is_useful = new > old or not self.actor.creature_type.has_many_attacks
            if setup.chance > 0.5 and (is_useful or setup.form.is_preferred):
                successor = self.utilities[setup.after, self.target]
                if (
                    setup.form.is_preferred
                    or successor.model.direct_damage[context] > self.weights.min_setup_gain * best
                ):
                    benefit = 0.0
                    if not after.actor.has_next_attack_effect:
                        benefit = self.compute_benefit(setup.after, setup.span, context)
                    for attack in successor._iter_direct_attacks(context, 1):
                        extra_damage = attack.extra_damage + benefit
                        attacks.append(attack._replace(setup=setup, extra_damage=extra_damage))
        return attacks

    def _iter_direct_attacks(self, context: AttackContext, limit: int) -> Iterator[AttackOption]:
        model, base_state = self.model, self.actor.base_state
        is_promising = partial(self._is_promising_debuff, context) if limit > 1 else None
        for form, outcome in model.iter_best_forms(context, limit, is_promising):
            extra = model.compute_follow_up(form, context)
            if outcome.actor_state is not base_state:
                base = self.utilities[base_state, self.target.initial]
                extra += base.compute_benefit(outcome.actor_state, outcome.actor_span, context)
            multiplier = model.get_multiplier(context)
            yield AttackOption(None, form, outcome, multiplier, extra, form.stride)

    def _is_promising_debuff(self, context: AttackContext, name: Any) -> bool:
        """Return whether, judged on the mirror, a form is worth evaluating on the target."""
        if not self.actor.creature_type.has_many_attacks:
            return True
        mirror = self.utilities[self.actor.base_state, self.actor.initial]
        if not (outcome := mirror.model.baseline.evaluator.outcomes[name, context]):
            return False
        health, damage = self.target.full_health, self.model.baseline.model.direct_damage[context]
        incoming = 2 * (self.model.initial_model.peak_damage + self.weights.min_damage_per_turn)
        utility = mirror.compute_strength_loss(outcome, 1.0, health, incoming)
        return utility >= self.weights.min_debuff_fraction * (1 - sqrt(max(0, 1 - damage / health)))

    def _list_conditional_attacks(self, context: AttackContext) -> list[AttackOption]:
        """Return the attacks that depend on the target's state, as a pin needs a grab."""
        allowed, line = self.actor.action_set.attacks_by_name, context & ~COMPANY_MASK
        listed = self.model.baseline.conditional_forms[line >= 2 * DISTANCE_UNIT]
        forms = [allowed[form.name] for form in listed if form.name in allowed]
        attacks: list[AttackOption] = []
        for delta in self.target.deltas if forms else ():
            target = self.target.equipped_state.apply_deltas([delta])
            if target.conditions or target.variables:
                attacks += self._iter_attacks_on(target, forms, line)
        if context != line and (ids := self.actor.reader.company_ids):
            forms = [form for form in forms if form.uses_ability(ids)]
            attacks += self._iter_attacks_on(self.target.initial, forms, context)
        return attacks

    def _iter_attacks_on(
        self, target: AbstractState, forms: list[AbstractForm], context: AttackContext
    ) -> Iterator[AttackOption]:
        """Yield the legal `forms`, evaluated on `target` itself and not on its initial state."""
        models = self.damage_models
        outcomes = models.evaluators[self.actor.base_state, target, False].outcomes
        for form in forms:
            if outcome := outcomes[form.name, context]:
                # The outcome already includes `defense`, which the ranking applies again.
                offense, _, defense = models[self.actor, target].get_multipliers(context)
                yield AttackOption(None, form, outcome, offense / (defense or 1), 0.0, form.stride)

    def _compute_best_utility(self, health: int, incoming: float, context: AttackContext) -> float:
        ranked = self.ranked_attacks[self.ranges[context], health, incoming]
        return ranked[0][0] if ranked else 0.0

    def _rank_attacks(
        self, key: tuple[AttackContext, int, float]
    ) -> list[tuple[float, AttackOption]]:
        context, health, incoming = key
        # Attacks are evaluated on the target's initial state. Its real state only scales them.
        baseline = self.utilities[self.actor, self.target.initial]
        attacks = baseline._attacks[context & ~COMPANY_MASK]
        if self.actor.reader.company_ids:
            attacks = [*attacks, *self._conditional_attacks[context]]
        elif self.target.conditions or self.target.variables:
            attacks = [*attacks, *self._conditional_attacks[context & ~COMPANY_MASK]]
        if not attacks:
            return []
        scale = self.model.get_multipliers(context)[2]
        scored = [
            (self._compute_utility(attack, scale, health, incoming), attack) for attack in attacks
        ]
        scored = sorted([pair for pair in scored if pair[0] > 1e-6], key=lambda pair: -pair[0])
        self.damage_models.counter.entries += len(scored) // 2
        return scored

    def _compute_utility(
        self, attack: AttackOption, exposure: float, health: int, incoming: float
    ) -> float:
        setup, form, outcome, scale, extra, _ = attack
        utility = self.compute_strength_loss(outcome, scale * exposure, health, incoming)
        if utility <= 0 and not form.is_preferred:
            return 0.0
        if outcome.self_damage:
            extra -= outcome.self_damage * self._exchange_rate
        if extra:
            utility += (1 - utility / 2) * max(-1, min(1, extra / (2 * health)))
        if setup:
            utility *= (
                self.weights.setup_discount
                * setup.chance
                * (self.weights.limited_use_discount if setup.form.is_limited else 1)
            )
        if form.is_preferred or (setup and setup.form.is_preferred):
            return utility + self.weights.preference_bonus
        return utility * self.weights.limited_use_discount if form.is_limited else utility

    @cached_property
    def _exchange_rate(self) -> float:
        """The damage to the target that is worth one point of damage to the actor."""
        initial, floor = self.model.initial_model, self.weights.min_damage_per_turn
        actor_ratio = (initial.peak_damage + floor) / initial.actor.full_health
        reverse = self.damage_models[initial.target, initial.actor]
        target_ratio = (reverse.peak_damage + floor) / initial.target.full_health
        return min(self.weights.max_exchange_rate, sqrt(actor_ratio / target_ratio))
