"""Groups an encounter's creatures into types, and maps each to its abstract state."""

import json
from collections.abc import Callable
from dataclasses import fields
from functools import cached_property, partial
from operator import attrgetter
from typing import Any

from fracas.engine.encounter import Encounter
from fracas.engine.model.sheet import Sheet
from fracas.engine.model.state import FIXED_FIELDS, Creature, list_mutable_fields
from fracas.engine.state.scene import AnyScene
from fracas.tactics.evaluation.abstract_states import (
    AbstractState,
    OwnedMarks,
    StateDelta,
    has_counts,
    list_owned_marks,
)
from fracas.tactics.evaluation.health import HealthModel
from fracas.tactics.evaluation.lazy_dict import EntryCounter, LazyDict
from fracas.tactics.evaluation.rollouts import ACTOR, ProbeBoard
from fracas.tactics.evaluation.state_abstraction import StateAbstraction
from fracas.tactics.evaluation.variables import VariableReader
from fracas.tactics.orders import NO_ORDERS, Orders

#: A creature with more attacks than this may be evaluated more coarsely.
MANY_ATTACKS_THRESHOLD = 12
#: The fields that distinguish copies of a sheet without changing what they can do.
_IDENTITY_FIELDS = (
    *("name", "at", "initiative", "now", "conditions", "hidden", "tactics", "notes"),
    *("initiative_group", "orders", "arrives", "flees", "surrenders", "picture"),
)
_EXCLUDED_FIELDS = (*FIXED_FIELDS, "at", "hp", "temp_hp", "hidden", "conditions")


class StateRegistry:
    """Interns the creature types and abstract states of one encounter."""

    def __init__(self, encounter: Encounter, counter: EntryCounter) -> None:
        self.encounter, self.probe_board, self.counter = encounter, ProbeBoard(encounter), counter
        creature_class = encounter.ruleset.creature
        self.has_abilities = encounter.catalog.usage.tracks_attacks
        self.target_formulas = encounter.catalog.usage.target_formulas
        excluded = {*_EXCLUDED_FIELDS, *creature_class.record_fields}
        self.field_names = tuple(
            f.name for f in fields(creature_class) if f.init and f.name not in excluded
        )
        self.read_values: Callable[[Creature], tuple[Any, ...]] = attrgetter(*self.field_names)
        self.effects_index, self.up_index, self.status_index = map(
            self.field_names.index, ("effects", "up", "status")
        )
        self.budget_indexes = [*map(self.field_names.index, creature_class.budget_fields)]
        #: The indexes of the ruleset's own fields, excluding the action budget.
        common = {*list_mutable_fields(Creature), *creature_class.budget_fields}
        self.ruleset_indexes = [
            index for index, name in enumerate(self.field_names) if name not in common
        ]
        self.types_by_sheet = LazyDict(counter, self._intern_type)
        self._interned: dict[str, CreatureType] = {}

    def _intern_type(self, sheet: Sheet) -> CreatureType:
        model_fields = type(sheet).model_fields
        defaults = {
            name: model_fields[name].get_default(call_default_factory=True)
            for name in _IDENTITY_FIELDS
        }
        sheet = sheet.model_copy(update=defaults | {"id": ACTOR, "side": ACTOR})
        signature = json.dumps(sheet.to_data(), sort_keys=True)
        if signature not in self._interned:
            self._interned[signature] = CreatureType(self, sheet)
        return self._interned[signature]

    def get_state(
        self, scene: AnyScene, creature: Creature, orders: Orders = NO_ORDERS
    ) -> AbstractState:
        """Return the state of `creature`. Of `orders`, only `prefer` and `never` are part of it."""
        restrictions = (
            Orders(orders.prefer, orders.never) if orders.prefer or orders.never else None
        )
        return self.types_by_sheet[creature.sheet].get_state(scene, creature, restrictions)

    def copy_creature(self, creature: Creature) -> Creature:
        """Return a copy without initiative, because reading that makes exact odds far slower."""
        values = dict(zip(self.field_names, self.read_values(creature), strict=True))
        values |= {name: getattr(creature, name) for name in _EXCLUDED_FIELDS}
        return self.encounter.ruleset.creature(**values)


class CreatureType:
    """Creatures with the same sheet."""

    def __init__(self, registry: StateRegistry, sheet: Sheet) -> None:
        self.registry, self.sheet = registry, sheet
        #: The hit points at which rollouts measure healing.
        self.wounded_hp = max(1, sheet.hp // 4)
        self.fixed_fields = registry.encounter.build_fixed_fields(sheet)
        del self.fixed_fields["id"], self.fixed_fields["side"]
        self._read_values, counter = registry.read_values, registry.counter
        #: By (field values, owned marks): the state with exactly those, with no abstraction.
        self.exact_states: LazyDict[tuple[Any, OwnedMarks], AbstractState] = LazyDict(
            counter, lambda key: AbstractState(self, *key)
        )
        #: By (field values, owned marks, variables, orders).
        self.abstracted_states = LazyDict(counter, StateAbstraction(self).compute_abstract_state)
        #: By the creature's conditions.
        self.readers = LazyDict(counter, partial(VariableReader, self))
        #: By delta: whether it changes which forms are available, or their costs.
        self.form_changes = LazyDict(counter, self._changes_forms)
        creature = registry.encounter.build_creature(sheet)
        creature.status = "fighting"
        self.initial_values = (*self._read_values(creature), None, None)

    @cached_property
    def initial(self) -> AbstractState:
        return self.exact_states[self.initial_values, ()].refreshed

    @cached_property
    def health_model(self) -> HealthModel:
        return HealthModel(self.initial)

    @cached_property
    def has_many_attacks(self) -> bool:
        """Whether evaluating every form on every target is too slow. Abilities slow rollouts."""
        attack_count = len(self.initial.action_set.attacks)
        return self.registry.has_abilities and attack_count > MANY_ATTACKS_THRESHOLD

    def _changes_forms(self, delta: StateDelta) -> bool:
        """Counts and lists may name any weapon, so they are not tested on the initial state."""
        if isinstance(delta[1], tuple) and delta[0] != self.registry.effects_index:
            return True
        state = self.initial.apply_deltas([delta])
        return state.refreshed is not state or (
            state.action_set.signature != self.initial.action_set.signature
        )

    def get_state(
        self, scene: AnyScene, creature: Creature, orders: Orders | None = None
    ) -> AbstractState:
        marks, reader = scene.table.marks, self.readers[creature.conditions]
        return self.abstracted_states[
            self._read_values(creature),
            list_owned_marks(marks, creature) if marks else (),
            reader.read_variables(scene, creature) if reader.names and creature.up else None,
            orders,
        ]

    def copy_counts(self, state: AbstractState, source: AbstractState) -> AbstractState:
        """Return `state` with the ammunition and uses of `source`."""
        pairs = zip(state.values, source.values, strict=True)
        values = tuple([old if has_counts(new) or has_counts(old) else new for new, old in pairs])
        return self.exact_states[values, state.owned_marks]
