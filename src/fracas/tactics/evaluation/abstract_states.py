"""A creature's abstract state: every field but its id, square and hit points.

It also has the variables that abilities read, and the orders that restrict its forms.

Equivalent creatures share one `AbstractState`, and so share every result cached for it.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from fracas.board import Square, compute_gap
from fracas.engine.abilities.triggers import trigger
from fracas.engine.model.costs import Cost
from fracas.engine.model.state import Creature, Effect, Mark
from fracas.engine.state.scene import AnyScene
from fracas.tactics.evaluation.action_sets import ActionSet
from fracas.tactics.evaluation.lazy_dict import LazyDict
from fracas.tactics.evaluation.rollouts import (
    ACTOR,
    CLEAR,
    ROLLOUT_ERRORS,
    TARGET,
    TARGET_SQUARE,
    build_probe_scene,
    get_actor_square,
    run_rollouts,
)
from fracas.tactics.evaluation.variables import VariableReader, Variables
from fracas.tactics.orders import NO_ORDERS, Orders

if TYPE_CHECKING:
    from fracas.tactics.evaluation.creature_types import CreatureType
    from fracas.tactics.evaluation.health import HealthModel

#: The marks that a creature owns, such as a dropped weapon: (kind, label, is_adjacent).
OwnedMarks = tuple[tuple[str, str, bool], ...]
#: One difference from the equipped state: (index in `values`, value).
StateDelta = tuple[int, Any]


def has_counts(value: Any) -> bool:
    """Return whether `value` is a tuple of (name, count) pairs, like ammunition and uses."""
    first = value[0] if type(value) is tuple and value else None
    return type(first) is tuple and [*map(type, first)] == [str, int]


def list_owned_marks(marks: tuple[Mark, ...], creature: Creature) -> OwnedMarks:
    name, at, space = creature.id, creature.at, creature.space
    return tuple(
        [(m.kind, m.label, compute_gap(at, m.square, space) <= 1) for m in marks if m.owner == name]
    )


class AbstractState:
    """An interned state. It hashes by identity, so it is a cheap cache key."""

    def __init__(
        self, creature_type: CreatureType, values: tuple[Any, ...], owned_marks: OwnedMarks
    ) -> None:
        self.creature_type, self.values, self.owned_marks = creature_type, values, owned_marks
        self.registry = registry = creature_type.registry
        self.space, self.probe_board = creature_type.sheet.space, registry.probe_board
        #: `values` ends with these two, after the creature's fields.
        self.variables: Variables = values[-2]
        self.orders: Orders = values[-1] or NO_ORDERS
        self.effects: tuple[Effect, ...] = values[registry.effects_index]
        self.conditions = frozenset([effect.name for effect in self.effects])
        self.up: bool = values[registry.up_index]
        self.is_fighting: bool = self.up and values[registry.status_index] == "fighting"
        self._paid_states: dict[Any, AbstractState | None] = {}
        self._assumed_numbers: dict[str, dict[tuple[str, str], int]] = {}
        registry.counter.entries += 5

    @cached_property
    def shortages(self) -> LazyDict[tuple[int, Any], bool]:
        """By (field index, (name, count)): whether that count disallows some form."""
        return LazyDict(self.registry.counter, self._has_shortage)

    @cached_property
    def initial(self) -> AbstractState:
        """The initial state of its creature type."""
        return self.creature_type.initial

    @cached_property
    def health_model(self) -> HealthModel:
        return self.creature_type.health_model

    @property
    def reader(self) -> VariableReader:
        return self.creature_type.readers[self.conditions]

    def build_creature(self, name: str, side: str, at: Square, hp: int | None = None) -> Creature:
        hp = 0 if not self.up else self.creature_type.sheet.hp if hp is None else hp
        fields = self.creature_type.fixed_fields.copy()
        fields.update(zip(self.registry.field_names, self.values, strict=False))
        return self.registry.encounter.ruleset.creature(
            id=name, side=side, at=at, hp=hp, conditions=self.conditions, **fields
        )

    def build_marks(self, name: str, at: Square) -> tuple[Mark, ...]:
        return tuple(
            Mark(kind, at if is_adjacent else (0, 0), label, name)
            for kind, label, is_adjacent in self.owned_marks
        )

    def build_scene(self, distance: int = 0) -> AnyScene:
        """Return a probe scene at `wounded_hp`. A nonzero `distance` adds a mirror target."""
        at = get_actor_square(distance or 1, self.space)
        creatures = [self.build_creature(ACTOR, ACTOR, at, self.wounded_hp)]
        if distance:
            creatures.append(self.initial.build_creature(TARGET, TARGET, TARGET_SQUARE))
        encounter = self.probe_board.get_encounter(CLEAR, self.space)
        scene = build_probe_scene(encounter, creatures, self.build_marks(ACTOR, at))
        self.assume_variables(scene, ACTOR)
        return scene

    def assume_variables(self, scene: AnyScene, name: str) -> None:
        """Make formulas in `scene` read this state's variables for the creature `name`."""
        if (numbers := self._assumed_numbers.get(name)) is None:
            # Hit points are assumed even at their default, because probe scenes may lower them.
            reads_hp = self.up and "hp" in self.reader.names
            defaults = {"hp": self.creature_type.sheet.hp} if reads_hp else {}
            variables = {**defaults, **(self.variables or {})}
            numbers = self._assumed_numbers[name] = {(name, k): v for k, v in variables.items()}
        if numbers:
            others = scene.assumed_numbers
            scene.assumed_numbers = numbers | others if others else numbers

    @property
    def wounded_hp(self) -> int:
        return self.creature_type.wounded_hp

    def read_successor(self, scene: AnyScene, name: str = ACTOR) -> AbstractState:
        """Return the state of the creature `name` after a rollout that it began in this state."""
        creature = scene.creatures[name]
        marks = list_owned_marks(scene.table.marks, creature)
        key = self.registry.read_values(creature), marks, self.variables, self.values[-1]
        return self.creature_type.abstracted_states[key]

    @cached_property
    def action_set(self) -> ActionSet:
        return ActionSet(self)

    @cached_property
    def refreshed(self) -> AbstractState:
        """This state with the action budget of a new turn."""
        scene = self.build_scene()
        scene.ruleset.refresh(scene, actor := scene.creatures[ACTOR])
        return self._copy_with_values(self.registry.read_values(actor) + self.values[-2:])

    def apply_cost(self, cost: Cost) -> AbstractState | None:
        """Return the state after spending the actions of `cost`, or None if it lacks them."""
        if not cost.actions:
            return self
        if (key := (cost.actions, cost.counts_as)) not in self._paid_states:
            scene = self.build_scene()
            budget, actor = scene.ruleset.budget, scene.creatures[ACTOR]
            if not (objection := budget.find_objection(scene, actor, cost)):
                budget.pay_cost(scene, actor, cost)
            self._paid_states[key] = None if objection else self.read_successor(scene)
        return self._paid_states[key]

    def copy_with_budget(self, other: AbstractState) -> AbstractState:
        """Return this state with the remaining action budget of `other`."""
        values = list(self.values)
        for index in self.registry.budget_indexes:
            values[index] = other.values[index]
        return self._copy_with_values(values)

    def _copy_with_values(self, values: Iterable[Any]) -> AbstractState:
        return self.creature_type.exact_states[tuple(values), self.owned_marks]

    @cached_property
    def equipped_state(self) -> AbstractState:
        """The initial state, except for what the creature holds and has dropped, and its orders."""
        rows = zip(
            self.registry.field_names, self.refreshed.values, self.initial.values, strict=False
        )
        values = [
            value if str in (type(value), type(initial)) and name != "status" else initial
            for name, value, initial in rows
        ]
        return self._copy_with_values((*values, None, self.values[-1]))

    @cached_property
    def base_state(self) -> AbstractState:
        """The state in which its forms are evaluated.

        That is `equipped_state`, plus any deltas without which it would lack an aimed form, or
        that the effects of such a form read.
        """
        equipped, required = self.equipped_state, self.deltas
        names: set[Any] = set()
        if required and self.reader.conditional_ids:
            names = self.refreshed.action_set.conditional_names
            names = names - equipped.action_set.conditional_names
        for delta in self.deltas:
            others = [other for other in required if other is not delta]
            if not self._is_read_by_ability(delta) and (
                not names
                or names <= equipped.apply_deltas(others).refreshed.action_set.conditional_names
            ):
                required = others
        return equipped.apply_deltas(required).refreshed if required else equipped

    def _is_read_by_ability(self, delta: StateDelta) -> bool:
        """Return whether `delta` changes the result of an aimed action or an opt-in."""
        index, value = delta
        if index == self.registry.effects_index:
            return value[0].name in self.reader.result_conditions
        is_variable = index == len(self.registry.field_names)
        return is_variable and not self.reader.result_numbers.isdisjoint(value or ())

    @cached_property
    def form_source(self) -> AbstractState:
        """This refreshed state without its orders, or else without deltas that change no form."""
        if self.values[-1]:
            return self._copy_with_values((*self.values[:-1], None))
        if self.equipped_state is self.initial and len(self.deltas) <= 1:
            return self
        deltas = [delta for delta in self.deltas if self.creature_type.form_changes[delta]]
        is_same = len(deltas) == len(self.deltas)
        return self if is_same else self.equipped_state.apply_deltas(deltas).refreshed

    @cached_property
    def offense_deltas(self) -> list[StateDelta]:
        """The deltas that `base_state` lacks, each of which scales its damage."""
        return [delta for delta in self.deltas if delta not in self.base_state.deltas]

    @cached_property
    def deltas(self) -> list[StateDelta]:
        """The (field index, value) pairs that differ from `equipped_state`, one for each effect."""
        deltas: list[StateDelta] = []
        pairs = zip(self.refreshed.values, self.equipped_state.values, strict=True)
        for index, (value, base) in enumerate(pairs):
            if value != base and index == self.registry.effects_index:
                deltas += [(index, (effect,)) for effect in value]
            elif value != base:
                deltas.append((index, value))
        return deltas

    @cached_property
    def target_state(self) -> AbstractState:
        """The part that affects attacks on it, which excludes held items, ammunition and uses."""
        states = self.refreshed, self.equipped_state, self.initial
        rows = zip(*[state.values for state in states], strict=True)
        values = [
            initial if value == base or has_counts(value) else value
            for value, base, initial in rows
        ]
        return self.creature_type.exact_states[tuple(values), ()]

    def apply_deltas(self, deltas: Iterable[StateDelta]) -> AbstractState:
        values = list(self.values)
        for index, value in deltas:
            values[index] = values[index] + value if index == self.registry.effects_index else value
        return self._copy_with_values(values)

    @cached_property
    def distance_from_initial(self) -> int:
        """A measure of what it would have to undo. Its variables and orders do not count."""
        field_count = len(self.registry.field_names)
        sizes = [n if type(n) is int else 1 for index, n in self.deltas if index < field_count]
        is_rearmed = self.equipped_state.values[:-1] != self.initial.values[:-1]
        return sum(sizes) + len(self.owned_marks) + (is_rearmed or bool(self.owned_marks))

    def is_nearer_initial(self, other: AbstractState) -> bool:
        return self.distance_from_initial < other.distance_from_initial

    @cached_property
    def has_next_attack_effect(self) -> bool:
        """Whether it has something that its next attack consumes, such as an aim."""
        if any(effect.next_attack for effect in self.effects):
            return True
        attacks = self.action_set.attacks if self.distance_from_initial else ()
        paid = attacks[0].paid_state if attacks else None
        return paid is not None and paid.is_nearer_initial(self)

    def has_deltas_of(self, other: AbstractState) -> bool:
        """Return whether it has every delta of `other`. Integer deltas stack, so never match."""
        missing = [delta for delta in other.deltas if delta not in self.deltas]
        has_number = any(type(value) is int for _, value in other.deltas)
        equipped = other.equipped_state
        same_items = equipped is self.initial or equipped.values == self.equipped_state.values
        return same_items and not (missing or has_number)

    @cached_property
    def speed(self) -> int:
        """The distance of a basic move in a new turn, in half squares."""
        scene = self.refreshed.build_scene()
        try:
            return scene.ruleset.stride(scene, scene.creatures[ACTOR])
        except ROLLOUT_ERRORS:
            return 0

    @property
    def full_health(self) -> int:
        return self.health_model.maximum

    def _has_shortage(self, key: tuple[int, Any]) -> bool:
        index, (name, count) = key
        scene, counts = self.build_scene(), dict(self.values[index] or ()) | {name: count}
        field = self.registry.field_names[index]
        setattr(scene.creatures[ACTOR], field, tuple(sorted(counts.items())))
        return self.action_set.has_disallowed_form(scene)

    def get_health(self, scene: AnyScene, name: str) -> int:
        return self.health_model.compute_health(scene.creatures[name])

    @cached_property
    def ongoing_damage(self) -> float:
        """The mean damage that it takes in an idle turn, as from burning."""
        outcomes, before = self._idle_outcomes, self.full_health
        return sum([(before - self.get_health(scene, ACTOR)) * p for scene, p in outcomes])

    @cached_property
    def recovery_chance(self) -> float:
        """The probability that an idle turn reduces its `distance_from_initial`."""
        successors = [(self.read_successor(scene), p) for scene, p in self._idle_outcomes]
        return sum([p for state, p in successors if state.is_nearer_initial(self)])

    @cached_property
    def _idle_outcomes(self) -> list[tuple[AnyScene, float]]:
        def build_idle_scene() -> AnyScene:
            encounter = self.probe_board.get_encounter(CLEAR, self.space)
            scene = build_probe_scene(encounter, [self.build_creature(ACTOR, ACTOR, TARGET_SQUARE)])
            self.assume_variables(scene, ACTOR)
            return scene

        def run_idle_turn(scene: AnyScene) -> None:
            creature = scene.creatures[ACTOR]
            scene.ruleset.turn_starts(scene, creature)
            trigger(scene, creature, "turn-start")
            scene.ruleset.turn_ends(scene, creature)
            trigger(scene, creature, "turn-end")

        return run_rollouts(build_idle_scene, run_idle_turn, 8)
