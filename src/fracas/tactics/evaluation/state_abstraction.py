"""Limits the number of abstract states by dropping wounds, durations and irrelevant counts.

For example, a rifle with 17 shots left is equivalent to a full one.
"""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from fracas.tactics.evaluation.abstract_states import (
    AbstractState,
    OwnedMarks,
    StateDelta,
    has_counts,
)
from fracas.tactics.evaluation.lazy_dict import LazyDict
from fracas.tactics.evaluation.outcomes import RolloutSetup
from fracas.tactics.evaluation.rollouts import (
    DISTANCE_UNIT,
    TARGET,
    run_rollouts,
)

if TYPE_CHECKING:
    from fracas.tactics.evaluation.creature_types import CreatureType


class StateAbstraction:
    def __init__(self, creature_type: CreatureType) -> None:
        self.creature_type, counter = creature_type, creature_type.registry.counter
        #: By (field index, value): the simplest equivalent value.
        self._canonical_values = LazyDict(counter, self._canonicalize_value)
        #: By the same key: the form labels, and the ongoing, dealt and received damage.
        self._labels = LazyDict(counter, self._list_labels)
        self._signatures = LazyDict(counter, self._compute_signature)

    def compute_abstract_state(self, key: tuple[Any, OwnedMarks, Any, Any]) -> AbstractState:
        """Return the state for `key`, which is (field values, owned marks, variables, orders)."""
        (raw_values, marks, *extras), creature_type = key, self.creature_type
        values, effects_index = [*raw_values, *extras], creature_type.registry.effects_index
        untimed_effects = (
            effect._replace(until=None, source=None) for effect in values[effects_index]
        )
        values[effects_index] = tuple(dict.fromkeys(untimed_effects))
        names = creature_type.registry.field_names
        is_up = values[creature_type.registry.up_index]
        for name in creature_type.health_model.wound_fields if is_up else ():
            values[names.index(name)] = creature_type.initial_values[names.index(name)]
        for n in creature_type.registry.ruleset_indexes if is_up else ():
            if values[n] != creature_type.initial_values[n] and not has_counts(values[n]):
                values[n] = self._canonical_values[n, values[n]]
        count_indexes = [n for n, value in enumerate(values) if has_counts(value)]
        for n in count_indexes:
            values[n] = creature_type.initial_values[n]
        restocked_state = creature_type.exact_states[tuple(values), marks]
        for n in count_indexes:
            start = dict(creature_type.initial_values[n] or ())
            changed = [pair for pair in raw_values[n] if start.get(pair[0]) != pair[1]]
            if shortages := [
                pair for pair in changed if restocked_state.base_state.shortages[n, pair]
            ]:
                values[n] = tuple(sorted((start | dict(shortages)).items()))
        return creature_type.exact_states[tuple(values), marks]

    def _canonicalize_value(self, key: StateDelta) -> Any:
        """Reset a flag or list that has no effect, and clamp such a number to its first step."""
        (index, value), start = key, self.creature_type.initial_values[key[0]]
        initial = self.creature_type.initial.values[index]
        if str in (type(value), type(initial)):
            return value
        if type(value) is not int:
            return start if self._is_equivalent(index, initial, value) else value
        if type(start) is not int or abs(value - start) == 1:
            return value
        # The next step must have no effect either, because a plan could take it.
        step = 1 if value > start else -1
        equivalent = all(
            self._is_equivalent(index, start + step, candidate)
            for candidate in (value, value + step)
        )
        return start + step if equivalent else value

    def _is_equivalent(self, index: int, left: Any, right: Any) -> bool:
        return all(
            cache[index, left] == cache[index, right] for cache in (self._labels, self._signatures)
        )

    def _list_labels(self, key: StateDelta) -> list[str]:
        state = self.creature_type.initial.apply_deltas([key]).refreshed
        return [form.label for form in state.action_set.forms]

    def _compute_signature(self, key: StateDelta) -> Any:
        initial = self.creature_type.initial
        state = initial.apply_deltas([key]).refreshed
        if state is initial:
            results = self._initial_attack_results
            return initial.ongoing_damage, results, results
        dealt, taken = self._sample_attack(state, initial), self._sample_attack(initial, state)
        return state.ongoing_damage, dealt, taken

    @cached_property
    def _initial_attack_results(self) -> list[int]:
        return self._sample_attack(self.creature_type.initial, self.creature_type.initial)

    def _sample_attack(self, actor: AbstractState, target: AbstractState) -> list[int]:
        """Return the target's health after each rollout of the first legal melee attack."""
        build_scene = RolloutSetup(actor, target, DISTANCE_UNIT).build_scene
        for form in self.creature_type.initial.action_set.forms:
            if form.aim == "enemy" and (
                rollouts := run_rollouts(build_scene, form.perform_in_probe, 3)
            ):
                return [target.get_health(scene, TARGET) for scene, _ in rollouts]
        return []
