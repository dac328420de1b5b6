"""Checks the names in an ability against the ruleset's terms."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from pydantic import BaseModel

from fracas.engine.abilities.evaluation import CREATURE_VARIABLES, MOMENT_VARIABLES
from fracas.engine.abilities.terms import ALL_TESTS
from fracas.engine.model.bonuses import Bonus
from fracas.engine.model.effect_definitions import (
    EffectDefinition,
    FreeAttack,
    RollDefinition,
    TerrainDefinition,
)
from fracas.engine.model.formulas import WEAPON_DICE
from fracas.engine.model.schema import (
    MOMENTS,
    ActionDefinition,
    Aura,
    Feature,
    OptIn,
    Trigger,
    UseLimit,
    When,
    iter_formulas,
    iter_models,
)
from fracas.engine.ruleset import Ruleset
from fracas.errors import format_suggestion
from fracas.files.encounters.traversal import FieldFaults, enumerate_field
from fracas.files.parsing.shapes import Shape, get_sheet_shape

ABILITY_PARTS = (
    Bonus,
    When,
    EffectDefinition,
    UseLimit,
    Feature,
    Aura,
    RollDefinition,
    FreeAttack,
    TerrainDefinition,
)
#: The moments at which each effect that interrupts something has something to interrupt.
_INTERRUPTS = {
    "cancel": ("being-hit",),
    "reroll": ("roll",),
    "add": ("roll", "damaging", "being-damaged"),
    "reduce": ("roll", "damaging", "being-damaged"),
}
_ATTACK_MOMENTS = ("attack", "attacked", "being-hit")
_NAMED_FACTS = ("mode", "range", "location", "damage_type")


class AbilityChecks:
    """`pools` and `tests` grow as the encounter's sheets and definitions are registered."""

    def __init__(self, ruleset: Ruleset[Any, Any]) -> None:
        self.ruleset, self.terms = ruleset, ruleset.terms
        self.moments = (*MOMENTS, *self.terms.moments)
        self.pools: dict[str, None] = {}
        self._sheet_paths = dict.fromkeys(_iter_integer_paths(get_sheet_shape(ruleset)))
        sheet_tests = [name.rpartition(".")[2].replace("_", "-") for name in self._sheet_paths]
        self.tests = dict.fromkeys(self.terms.tests or sheet_tests)

    def register_pools(self, value: object) -> None:
        for part in iter_models(value):
            if isinstance(part, Feature):
                self.pools.update(dict.fromkeys(part.pools))

    def register_sheet(self, sheet: Any) -> None:
        self.pools.update(dict.fromkeys(sheet.pools))
        if "skills" in sheet.model_fields_set:
            self.tests.update(dict.fromkeys(self.terms.list_tests(sheet)))

    def list_bonus_targets(self) -> list[str]:
        tests = self.tests if self.terms.tests else ()
        return [*self.ruleset.bonus_targets, "damage-taken", ALL_TESTS, *tests]

    def list_roll_names(self) -> list[str]:
        """Return the names by which a predicate's `test` knows the rolls that succeed or fail."""
        names = (*self.terms.rolls, ALL_TESTS, *self.tests)
        amounts = {"damage", "initiative", *self.terms.numbers}
        return [n for n in names if n not in amounts or (n == "initiative" and n in self.tests)]

    def is_on_sheet(self, name: str) -> bool:
        """Whether `name`, as a formula spells it, is the path of a number on a sheet."""
        paths = [path.replace("-", "_") for path in self._sheet_paths]
        return name in paths or name.startswith("skills.")

    def check_part(self, part: BaseModel) -> FieldFaults:
        for field, formula in iter_formulas(part):
            for name in sorted(formula.names):
                yield from self._check_formula_name(field, name)
        if isinstance(part, UseLimit):
            yield from _check_choices(part.spend, self.pools, "pool", "spend")
        budget = getattr(self.ruleset, "budget", None)
        match part:
            case OptIn() | ActionDefinition() if budget:
                actions = dict.fromkeys((*budget.turn, budget.full_turn_action, "free"))
                yield from _check_choices(part.cost, actions, "action", "cost")
            case Trigger():
                yield from _check_choices([part.on], self.moments, "moment", "on")
            case Bonus():
                yield from self._check_modifier(part)
            case When():
                yield from self._check_predicate(part)
            case EffectDefinition():
                if budget:
                    actions = dict.fromkeys(budget.turn)
                    yield from _check_choices(part.gain, actions, "action", "gain")
                    yield from _check_choices(part.lose, actions, "action", "lose")
                counters = (*self.terms.counters, *self.pools)
                yield from _check_choices([part.counter], counters, "pool or counter", "counter")
            case RollDefinition():
                yield from _check_choices([part.name], self.tests, "test")
            case FreeAttack():
                yield from _check_choices([part.kind], self.ruleset.attack_kinds, "kind", "kind")
                yield from _check_choices([part.test], self.tests, "test", "test")
        moment = part.on if isinstance(part, Trigger) else ""
        yield from _check_effect_moments(part, "effects", moment)

    def _check_formula_name(self, field: str, name: str) -> FieldFaults:
        terms, bare_name = self.terms, name.removeprefix("target.")
        variables = [*CREATURE_VARIABLES, *terms.numbers, *terms.counters, *self.pools]
        variables += self._sheet_paths
        if bare_name == name:
            variables += (*MOMENT_VARIABLES, *WEAPON_DICE, *terms.facts)
        choices = [variable.replace("-", "_") for variable in variables]
        if bare_name not in choices and not bare_name.startswith("skills."):
            hint = format_suggestion(bare_name, choices)
            yield field, f"expected a number or the name of one, not {bare_name!r}{hint}"

    def _check_modifier(self, bonus: Bonus) -> FieldFaults:
        if bonus.changes and bonus.to in self.terms.added_only:
            yield bonus.changes[0], f"{bonus.to} can only be added to"
        rolls = (*self.terms.rolls, ALL_TESTS, *self.terms.tests)
        if bonus.changes_dice and bonus.to not in rolls:
            yield "to", f"{bonus.to} has no dice to change; these do: {', '.join(rolls[:20])}"

    def _check_predicate(self, when: When) -> FieldFaults:
        facts = self.terms.facts
        named_facts = [(name, getattr(when, name)) for name in _NAMED_FACTS if getattr(when, name)]
        for name, values in (*named_facts, *when.facts):
            field = name if name in _NAMED_FACTS else "facts"
            if name != "damage_type":
                yield from _check_choices([name], facts, "fact", field)
            if facts.get(name):
                yield from _check_choices(values, facts[name], name.replace("_", " "), field)


def _check_effect_moments(model: BaseModel, field: str, moment: str) -> FieldFaults:
    for index, effect in enumerate_field(model, field, EffectDefinition):
        for name, moments in _INTERRUPTS.items():
            if getattr(effect, name) and moment not in moments:
                cause = f"{name} works only in a trigger on {' or '.join(moments)}"
                yield field, index, name, cause
        if effect.until == "this-attack" and moment not in _ATTACK_MOMENTS:
            cause = f"this-attack works only in a trigger on {' or '.join(_ATTACK_MOMENTS)}"
            yield field, index, "until", cause
        if effect.test and moment == "roll":
            yield field, index, "test", "a trigger on a roll cannot call for another"
        for branch in ("success", "failure"):
            for fault in _check_effect_moments(effect, branch, moment):
                yield field, index, *fault


def _check_choices(
    names: Iterable[str | None], choices: Collection[str], noun: str, *steps: str
) -> FieldFaults:
    for name in names:
        if name is not None and name not in choices:
            yield *steps, f"unknown {noun} {name!r}{format_suggestion(name, list(choices)[:300])}"


def _iter_integer_paths(shape: Shape, prefix: str = "") -> Iterator[str]:
    """Yield the paths of a sheet's integer fields, such as `level` and `saves.will`."""
    for name, child in shape.fields.items():
        alternatives = child.parts if child.kind == "union" else (child,)
        if any(part.kind == "whole" for part in alternatives):
            yield prefix + name
        elif child.kind == "record" and not prefix and name != "now":
            yield from _iter_integer_paths(child, f"{name}.")
