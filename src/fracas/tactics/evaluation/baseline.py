"""Evaluates a base-state actor on an initial-state target, with a multiplier for each delta."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from fracas.tactics.evaluation.abstract_states import AbstractState, StateDelta
from fracas.tactics.evaluation.action_evaluator import RANGED_DISTANCE
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.lazy_dict import LazyDict
from fracas.tactics.evaluation.ranking import (
    MAX_OPT_IN_FORMS,
    FormRanking,
    rank_forms,
    rescale_ranking,
)
from fracas.tactics.evaluation.rollouts import (
    COMPANY_MASK,
    COVER,
    DISTANCE_UNIT,
    OBSTRUCTION_MASK,
    AttackContext,
)

if TYPE_CHECKING:
    from fracas.tactics.evaluation.matchups import DamageModel


class BaselineModel:
    def __init__(self, model: DamageModel) -> None:
        self.model, self.damage_models = model, model.damage_models
        self.actor, self.target, self.weights = model.actor, model.target, model.weights
        self.evaluator = self.damage_models.evaluators[self.actor, self.target, False]
        self.ranges, counter = self.damage_models.ranges[self.actor], self.damage_models.counter
        #: Keyed by True for ranged attacks and False for melee.
        self.ranking = LazyDict(counter, self._build_ranking)
        self.conditional_forms = LazyDict(counter, self._list_conditional_forms)
        #: By one delta of the actor: the multipliers of the same form and of its best damage.
        self.offense = LazyDict(counter, self._compute_offense)
        #: By an attack's context: the context in which deltas are evaluated for it.
        self.probe_contexts = LazyDict(counter, self._choose_probe_context)
        self.defense = LazyDict(counter, self._compute_defense)

    def _build_ranking(self, at_range: bool) -> FormRanking:
        mirror = self.actor.initial
        if self.actor.creature_type.has_many_attacks and self.target is not mirror:
            mirror_ranking = self.damage_models[self.actor, mirror].baseline.ranking[at_range]
            return rescale_ranking(self.evaluator, mirror_ranking, at_range, self.weights)
        return rank_forms(self.evaluator, at_range, self.weights)

    @cached_property
    def best_distance(self) -> int:
        damages = {n: self._get_standing_damage(n) for n in (RANGED_DISTANCE, 2, 1)}
        min_damage = self.weights.best_distance_fraction * max(damages.values())
        return next(distance for distance, damage in damages.items() if damage >= min_damage)

    @cached_property
    def prefers_range(self) -> bool:
        """Whether it shoots about as well as it fights in melee, or better."""
        ranged, melee = map(self._get_standing_damage, (RANGED_DISTANCE, 1))
        return ranged > self.weights.best_distance_fraction * melee

    def _get_standing_damage(self, distance: int) -> float:
        """Return the direct damage at `distance`, or 0 if it comes from a charge."""
        damage = self.model.direct_damage[context := distance * DISTANCE_UNIT]
        forms = self.model.iter_best_forms(context, 1)
        return 0.0 if damage and all(outcome.closes_distance for _, outcome in forms) else damage

    @cached_property
    def has_ranged_attack(self) -> bool:
        """Whether any of its attacks reaches beyond two squares."""
        outcomes = self.evaluator.outcomes
        return any(outcomes[name, 3 * DISTANCE_UNIT] for name, _, _ in self.ranking[True])

    def _list_conditional_forms(self, at_range: bool) -> list[AbstractForm]:
        """Return the attacks that read the target's state, or that are illegal in this one."""
        ids, usability = self.actor.reader.target_ids, self.evaluator.usability
        best = {name[:2] for name, _, _ in self.ranking[at_range][:MAX_OPT_IN_FORMS]}
        return [
            form
            for form in self.actor.action_set.attacks
            if not form.fills_area
            and (not form.base_form_key or form.base_form_key in best)
            and (form.uses_ability(ids) or not (form.base_form_key or usability[form]))
        ]

    def _choose_probe_context(self, context: AttackContext) -> AttackContext:
        company = context & COMPANY_MASK
        for distance in (RANGED_DISTANCE, 2) if context >= 2 * DISTANCE_UNIT else ():
            if any(self._iter_damaging_forms(distance * DISTANCE_UNIT)):
                cover = COVER if context & OBSTRUCTION_MASK == COVER else 0
                return distance * DISTANCE_UNIT + cover + company
        return DISTANCE_UNIT + company

    def _iter_damaging_forms(self, probe: AttackContext) -> Iterator[tuple[Any, float]]:
        """Yield (name, damage), best first. Areas come last, because few deltas affect them."""
        forms, probe = self.evaluator.forms, probe & ~COMPANY_MASK
        names = [name for name, damage, _ in self.ranking[probe >= 2 * DISTANCE_UNIT] if damage > 0]
        for name in sorted(names, key=lambda name: forms[name].fills_area):
            if (outcome := self.evaluator.outcomes[name, probe]) and outcome.damage > 0:
                yield name, outcome.damage

    def _get_best_damage(self, probe: AttackContext) -> float:
        return next((damage for _, damage in self._iter_damaging_forms(probe)), 0.0)

    def _find_initial_baseline(self, probe: AttackContext) -> BaselineModel | None:
        """Return the initial state's baseline, if it is another with the same best form."""
        initial = self.model.initial_model.baseline
        best_forms = (
            next(baseline._iter_damaging_forms(probe), None) for baseline in (self, initial)
        )
        return initial if initial is not self and next(best_forms) == next(best_forms) else None

    def _find_mirror_baseline(
        self, state: AbstractState, probe: AttackContext
    ) -> BaselineModel | None:
        """With many attacks, return the mirror baseline, which evaluates a delta only once."""
        if not self.actor.creature_type.has_many_attacks:
            return None
        mirror = self.damage_models[state, state.initial].baseline
        return mirror if mirror is not self and any(mirror._iter_damaging_forms(probe)) else None

    def _compute_offense(self, key: tuple[StateDelta, AttackContext]) -> tuple[float, float]:
        delta, probe = key
        if initial := self._find_initial_baseline(probe):
            return initial.offense[key]
        # Ammunition and jams depend on the held weapon. Other deltas apply to any weapon.
        is_general = delta[0] == self.actor.registry.effects_index or type(delta[1]) is int
        mirror = self._find_mirror_baseline(self.actor.initial if is_general else self.actor, probe)
        # Rollouts that barely penetrate the mirror's armor predict little about a softer target.
        if mirror and (
            mirror._get_best_damage(probe)
            >= self.weights.min_mirror_fraction * self._get_best_damage(probe)
        ):
            return mirror.offense[key]
        actor, best = self.actor.apply_deltas([delta]), None
        for name, before in self._iter_damaging_forms(probe):
            best = best or before
            factor = self.evaluator.multipliers[name, probe, actor, self.target]
            if factor is not None:
                return factor, factor * (before / best)
        return 1.0, 0.0 if best else 1.0

    def _compute_defense(self, key: tuple[StateDelta | None, AttackContext]) -> float:
        delta, probe = key
        if initial := self._find_initial_baseline(probe):
            return initial.defense[key]
        state = self.target if delta else self.actor.initial
        if mirror := self._find_mirror_baseline(state, probe):
            return mirror.defense[key]
        target = self.target.apply_deltas([delta]) if delta else self.target
        for name, _ in self._iter_damaging_forms(probe):
            factor = self.evaluator.multipliers[name, probe, self.actor, target]
            if factor is not None:
                return factor
        return 1.0
