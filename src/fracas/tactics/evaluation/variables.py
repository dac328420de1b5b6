"""Reduces the numbers that abilities read, such as hit points and the round, to few values.

A number is part of an abstract state only if some formula reads it. Values that the formulas
cannot distinguish are replaced by one of them, which rollouts then assume.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from math import ceil
from typing import TYPE_CHECKING, Any

from fracas.engine.abilities.catalog import (
    collect_facts,
    list_decisive_formulas,
    list_nested_formulas,
    list_sheet_traits,
)
from fracas.engine.abilities.evaluation import (
    MOMENT_VARIABLES,
    FormulaScope,
    evaluate_formula,
    get_creature_number,
)
from fracas.engine.abilities.opt_ins import reads_target
from fracas.engine.model.formulas import Formula
from fracas.engine.model.predicates import When
from fracas.engine.model.schema import SHEET_LISTS, EffectDefinition, Feature, iter_models
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.tactics.evaluation.lazy_dict import LazyDict
from fracas.tactics.evaluation.rollouts import ACTOR, build_probe_scene

if TYPE_CHECKING:
    from fracas.tactics.evaluation.creature_types import CreatureType

#: By name, the values that differ from those at the start of a fight. None if there are none.
type Variables = frozendict[str, int] | None

_TARGET_PREFIX = "target."
_COMPANY_FACT = "target.adjacent_enemies"
_STATE_PREDICATES = frozenset({"comparisons", "condition", "dying"})
#: A rollout has these many neighbors, so only greater counts are assumed.
_NEIGHBOR_COUNTS = {"adjacent_allies": 0, "adjacent_enemies": 1}
#: A number that is read other than by a threshold is rounded to one of this many levels.
LEVEL_COUNT = 4
#: The search for a threshold tries at most this many values.
MAX_CANDIDATES = 200


class VariableReader:
    """Reads the variables of the creatures of one type that have `conditions`."""

    def __init__(self, creature_type: CreatureType, conditions: frozenset[str]) -> None:
        self._creature_type, registry = creature_type, creature_type.registry
        sheet, encounter = creature_type.sheet, registry.encounter
        lists = [(kind, getattr(sheet, kind)) for kind in SHEET_LISTS]
        features = [*self._iter_features([*lists, ("traits", list_sheet_traits(sheet))])]
        gained = [*self._iter_features([("conditions", sorted(conditions))])]
        aimed = [*_iter_aimed_abilities((*features, *gained))]
        #: The ids of the aimed actions and opt-ins that a change of state may make available.
        self.conditional_ids = {
            feature.id
            for feature, when, _ in aimed
            if feature in gained or _STATE_PREDICATES & collect_facts(when)
        }
        facts = [(feature.id, collect_facts(tuple(parts))) for feature, *parts in aimed]
        #: The ids of those that read the enemies beside their target, and its other state.
        self.company_ids = {name for name, read in facts if _COMPANY_FACT in read}
        self.target_ids = {name for name, read in facts if any(map(_is_target_state, read))}
        # A predicate on the target cannot be tested on a form, which has none.
        results = [(result, when if reads_target(when) else None) for _, when, result in aimed]
        #: The numbers and the conditions of their user on which their results depend.
        self.result_numbers = {*formula.names for formula in list_nested_formulas(results)}
        self.result_conditions = {
            *part.condition for part in iter_models(results) if isinstance(part, When)
        }
        #: The ids of the abilities and gear with an effect on a group of allies, or on terrain.
        self.indirect_ids = {
            owner.id
            for owner in iter_models((sheet, *features, *gained))
            if owner is not sheet and hasattr(owner, "id")
            for effect in iter_models(owner.action if isinstance(owner, Feature) else owner)
            if isinstance(effect, EffectDefinition) and (effect.terrain or effect.to == "allies")
        }
        pools = creature_type.fixed_fields["sheet_index"].pools
        self._defaults = {"hp": sheet.hp, "temp_hp": 0, "round": 1, **_NEIGHBOR_COUNTS}
        self._defaults |= {name.replace("-", "_"): size for name, size in pools.items()}
        owners = (sheet, *features, *gained, encounter.define.maneuvers)
        own_formulas = list_nested_formulas(owners)
        decisive_formulas = {*list_decisive_formulas(owner) for owner in owners}
        decisive = {*formula.names for formula in decisive_formulas}
        # Healing is evaluated at `wounded_hp`, unless its predicate fails there.
        healing = [f for f in own_formulas if f not in decisive_formulas and "hp" in f.names]
        if not all(self._evaluate_formula(f, "hp", creature_type.wounded_hp) for f in healing):
            decisive.add("hp")
        target_names = {*formula.names for formula in registry.target_formulas}
        self.names = [
            name
            for name in self._defaults
            if name in decisive
            or (_TARGET_PREFIX + name in target_names and name not in _NEIGHBOR_COUNTS)
        ]
        formulas = [*own_formulas, *registry.target_formulas]
        #: By variable: the formulas that read it, each with the prefix of this creature's names.
        self._formulas = {
            name: [
                (f, prefix)
                for f in formulas
                for prefix in ("", _TARGET_PREFIX)
                if prefix + name in f.names
            ]
            for name in self.names
        }
        self._signatures = LazyDict(registry.counter, self._compute_signature)
        self._representatives = LazyDict(registry.counter, self._find_representative)

    def _iter_features(self, lists: list[tuple[str, Any]]) -> Iterator[Feature]:
        catalog = self._creature_type.registry.encounter.catalog
        for kind, names in lists:
            for name in names:
                if isinstance(name, str) and (ability := catalog.find_ability(kind, name)):
                    yield ability.feature

    def read_variables(self, scene: AnyScene, creature: Creature) -> Variables:
        values = {}
        for name in self.names:
            value = self._representatives[name, get_creature_number(scene, creature, name)]
            if value != self._defaults[name]:
                values[name] = value
        return frozendict(values) if values else None

    def _find_representative(self, key: tuple[str, int]) -> int:
        """Return the value nearest to the default that the formulas treat like the given one."""
        (name, value), default = key, self._defaults[key[0]]
        if name in _NEIGHBOR_COUNTS and value < default:
            return default
        step = (1 + abs(value - default) // MAX_CANDIDATES) * (1 if value > default else -1)
        signature, candidates = self._signatures[key], range(default, value, step)
        return next((n for n in candidates if self._signatures[name, n] == signature), value)

    def _compute_signature(self, key: tuple[str, int]) -> list[Any]:
        name, value = key
        return [
            self._evaluate_formula(formula, name, value)
            if self._is_threshold(formula, prefix, name)
            else _round_to_level(value, self._defaults[name])
            for formula, prefix in self._formulas[name]
        ]

    def _evaluate_formula(self, formula: Formula, name: str, value: int) -> Any:
        """Evaluate `formula` with the variable `name` at `value`, and the creature as target."""
        scene = self._scene
        scene.assumed_numbers, creature = {(ACTOR, name): value}, scene.creatures[ACTOR]
        return evaluate_formula(scene, formula, FormulaScope(creature, creature))

    @cached_property
    def _scene(self) -> AnyScene:
        """Built without an abstract state, because those need this reader."""
        encounter = self._creature_type.registry.encounter
        return build_probe_scene(encounter, [encounter.build_creature(self._creature_type.sheet)])

    def _is_threshold(self, formula: Formula, prefix: str, name: str) -> bool:
        """Return whether `formula` compares the variable with this creature's fixed numbers."""
        others = formula.names - {prefix + name}
        return formula.is_comparison and all(
            other.startswith(_TARGET_PREFIX) == bool(prefix)
            and other.removeprefix(prefix) not in (*self._defaults, *MOMENT_VARIABLES)
            for other in others
        )


def _iter_aimed_abilities(
    features: Iterable[Feature],
) -> Iterator[tuple[Feature, When | None, tuple[Any, ...]]]:
    """Yield (feature, predicate, effects or modifiers) for each aimed action and each opt-in."""
    for feature in features:
        if (action := feature.action) and action.target != "self":
            yield feature, action.when, action.effects
        if feature.opt_in:
            yield feature, feature.opt_in.when, (*feature.modifiers, *feature.triggers)


def _is_target_state(fact: str) -> bool:
    return fact == "opponent_condition" or fact.startswith(_TARGET_PREFIX)


def _round_to_level(value: int, default: int) -> int:
    if default >= 2 * LEVEL_COUNT:
        return ceil(LEVEL_COUNT * value / default)
    return value if value <= LEVEL_COUNT else value.bit_length() + LEVEL_COUNT
