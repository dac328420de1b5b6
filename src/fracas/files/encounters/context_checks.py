"""Faults in predicates, formulas and effects that need a fact which their context lacks."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from pydantic import BaseModel

from fracas.engine.abilities.evaluation import MOMENT_VARIABLES
from fracas.engine.abilities.fact_supply import ATTACKER, DEFENDER, NO_FACTS, Facts
from fracas.engine.abilities.terms import Terms
from fracas.engine.model.bonuses import Bonus
from fracas.engine.model.effect_definitions import EffectDefinition
from fracas.engine.model.formulas import WEAPON_DICE, Formula
from fracas.engine.model.schema import (
    ActionDefinition,
    Feature,
    Trigger,
    UseLimit,
    When,
    iter_formulas,
)
from fracas.engine.model.sheet import Hazard
from fracas.engine.ruleset import FaultPath
from fracas.files.encounters.traversal import FaultIterator, enumerate_field

#: The fact that a field of a predicate needs, where that is not the fact of its own name.
_PREDICATE_FACTS = {
    **dict.fromkeys(("kind", "trait", "weapon"), "attack"),
    **dict.fromkeys(("within", "beyond"), "other"),
    **dict.fromkeys(("opponent_condition", "opponent_trait"), "target"),
    **dict.fromkeys(("condition", "holding", "dying"), "owner"),
    "wounded": "damage",
}
_FORMULA_FACTS = {"distance": "other", **dict.fromkeys(WEAPON_DICE, "dice")}
_FACT_DESCRIPTIONS = {
    "attack": "an attack",
    "dice": "a weapon's damage dice",
    "other": "another creature",
    "target": "another creature",
    "owner": "a creature that has the ability (target. and opponent_condition read the victim)",
    "rank": "an ability that has a rank",
    "tries": "a trigger with per: round",
    "test": "a roll",
    "failed": "a trigger on roll",
    "damage": "the amount of damage",
    "opportunity": "a possible attack of opportunity",
}
#: The facts that follow from where a part is written, and not from the ruleset's declaration.
_STRUCTURAL_FACTS = frozenset({"owner", "rank", "tries", "target"})
_ABILITY_FACTS = frozenset({"owner", "rank"})
_SCALING_FIELDS = ("times", "least", "most")


class FactContext(NamedTuple):
    """Where a part is written. `description` completes "cannot work …" in a message."""

    path: FaultPath
    description: str
    facts: Facts
    #: The trigger whose effects these are.
    trigger: Trigger | None = None

    def add_facts(self, facts: Iterable[str]) -> FactContext:
        return self._replace(facts=self.facts.union(facts))

    def add_steps(self, *steps: str | int) -> FactContext:
        return self._replace(path=(*self.path, *steps))

    def require_fact(self, fact: str, subject: str, *steps: str | int) -> FaultIterator:
        """Yield a fault at `steps` if `subject` needs `fact` and this context lacks it."""
        if fact not in self.facts and not (fact == "target" and "other" in self.facts):
            requirement = _FACT_DESCRIPTIONS.get(fact)
            cause = f"it needs {requirement}" if requirement else f"{fact!r} is not known there"
            yield (*self.path, *steps), f"{subject} cannot work {self.description}: {cause}"


class ContextChecks:
    """Walks each definition with the facts that the ruleset supplies to its parts."""

    def __init__(self, terms: Terms[Any, Any]) -> None:
        self.terms, self.supply = terms, terms.fact_supply
        own_facts = (*MOMENT_VARIABLES, *When.model_fields, *self.terms.facts)
        all_facts = {*own_facts, *_FACT_DESCRIPTIONS, *ATTACKER, *DEFENDER}
        #: What is accepted in a context that the ruleset does not declare.
        self.all_facts = frozenset(all_facts - _STRUCTURAL_FACTS)

    def check_model(self, model: BaseModel, path: FaultPath) -> FaultIterator:
        """Yield the faults of `model` if it is a definition, a sheet, or has `effects` as data."""
        if isinstance(model, Feature):
            yield from self._check_feature(model, path)
        elif not isinstance(model, UseLimit):
            yield from self._check_modifiers(model, path, {"owner"}, "bonuses")
            for index, effect in enumerate_field(model, "effects", EffectDefinition):
                description, facts = self._describe_source(model, effect)
                context = FactContext((*path, "effects", index), description, facts)
                yield from self._check_effect(effect, context)

    def _describe_source(self, source: BaseModel, effect: EffectDefinition) -> tuple[str, Facts]:
        if isinstance(source, Hazard):
            return "in a hazard", frozenset({"target"})
        facts = self.supply.get_effect_facts(source, effect) if self.supply else self.all_facts
        return f"in this {type(source).__name__.lower()}'s effects", facts | {"owner"}

    def _get_target_facts(self, bonus: Bonus) -> Facts:
        if not (supply := self.supply):
            return self.all_facts
        if bonus.deny and bonus.to in supply.deniable:
            return supply.deniable[bonus.to]
        facts = supply.get_target_facts(bonus.to)
        if facts is None:
            # A characteristic's score is read for its test, but is no roll itself.
            is_score = bonus.to in self.terms.numbers
            return supply.get_test_facts() - ({"test"} if is_score else NO_FACTS)
        only_scales = not bonus.value and set(bonus.changes).issubset(_SCALING_FIELDS)
        return supply.get_scaling_facts() if bonus.to == "damage" and only_scales else facts

    # Definitions

    def _check_feature(self, feature: Feature, path: FaultPath) -> FaultIterator:
        yield from self._check_modifiers(feature, path, _ABILITY_FACTS)
        for index, trigger in enumerate(feature.triggers):
            yield from self._check_trigger(trigger, (*path, "triggers", index), feature)
        for index, aura in enumerate(feature.auras):
            facts = _ABILITY_FACTS | {"other"}
            context = FactContext((*path, "auras", index), "in an aura's own fields", facts)
            yield from self._check_predicate(aura.when, context.add_steps("when"))
            yield from self._check_formulas(aura, context)
            yield from self._check_modifiers(aura, context.path, _ABILITY_FACTS)
        if opt_in := feature.opt_in:
            facts = self.supply.get_opt_in_facts() if self.supply else self.all_facts
            context = FactContext((*path, "opt_in", "when"), "in an opt-in", facts | _ABILITY_FACTS)
            yield from self._check_predicate(opt_in.when, context)
            context = FactContext((*path, "opt_in"), "in the limits of an opt-in", _ABILITY_FACTS)
            yield from self._check_formulas(opt_in, context)
        if feature.action:
            yield from self._check_action(feature.action, (*path, "action"))

    def _check_trigger(self, trigger: Trigger, path: FaultPath, feature: Feature) -> FaultIterator:
        facts = self.supply.get_moment_facts(trigger.on) if self.supply else None
        facts = _ABILITY_FACTS | (self.all_facts if facts is None else facts)
        context = FactContext(path, f"in a trigger on {trigger.on}", facts, trigger)
        if feature.opt_in:
            yield from context.require_fact("attack", "an opt-in", "on")
        if trigger.of != "self":
            context = context.add_facts({"other"})
        if trigger.per == "round":
            context = context.add_facts({"tries"})
        tests = trigger.when.test if trigger.when else ()
        if self.supply and trigger.on == "roll" and tests and "attack" not in tests:
            # A test such as a Dodge follows the attack roll that it answers.
            context = context.add_facts(self.supply.result)
        yield from self._check_predicate(trigger.when, context.add_steps("when"))
        yield from self._check_formulas(trigger, context)
        yield from self._check_effects(trigger, "effects", context)

    def _check_action(self, action: ActionDefinition, path: FaultPath) -> FaultIterator:
        context = FactContext(path, "in an action's limits", _ABILITY_FACTS)
        yield from self._check_formulas(action, context)
        context = context._replace(description=f"in an action with target: {action.target}")
        with_target = context.add_facts({"target" if action.target == "self" else "other"})
        predicate_context = context if action.target == "area" else with_target
        yield from self._check_predicate(action.when, predicate_context.add_steps("when"))
        yield from self._check_effects(action, "effects", with_target)

    # Modifiers

    def _check_modifiers(
        self, model: BaseModel, path: FaultPath, facts: Iterable[str], field: str = "modifiers"
    ) -> FaultIterator:
        for index, bonus in enumerate_field(model, field, Bonus):
            yield from self._check_modifier(bonus, (*path, field, index), facts)

    def _check_modifier(
        self, bonus: Bonus, path: FaultPath, facts: Iterable[str], source: FactContext | None = None
    ) -> FaultIterator:
        """`source` is the context of the effect that fixes the value of a timed modifier."""
        description = f"in a modifier {'that denies' if bonus.deny else 'to'} {bonus.to}"
        context = FactContext(path, description, self._get_target_facts(bonus).union(facts))
        if bonus.of == "opponent":
            yield from context.require_fact("other", "of: opponent", "of")
        if bonus.deny and self.supply and bonus.to not in self.supply.deniable:
            deniable = ", ".join(self.supply.deniable) or "nothing in this ruleset"
            yield (*path, "deny"), f"{bonus.to} cannot be denied; deny works on {deniable}"
        only_denies = not bonus.value and bonus.changes == ("deny",)
        if not only_denies and self.supply and bonus.to in self.supply.deny_only:
            yield (*path, "to"), f"{bonus.to} is no number; it takes only deny: yes"
        yield from self._check_predicate(bonus.when, context.add_steps("when"))
        for field, formula in iter_formulas(bonus):
            is_fixed = field == "value" and formula.names.isdisjoint(WEAPON_DICE)
            value_context = source._replace(path=path) if source and is_fixed else context
            yield from self._check_formula(formula, value_context.add_steps(field))

    # Effects

    def _check_effects(self, model: BaseModel, field: str, context: FactContext) -> FaultIterator:
        for index, effect in enumerate(getattr(model, field)):
            yield from self._check_effect(effect, context.add_steps(field, index))

    def _check_effect(self, effect: EffectDefinition, context: FactContext) -> FaultIterator:
        # Where there is no other creature, the target of an effect is its owner.
        path, context = context.path, context.add_facts({"target"})
        if effect.to in ("allies", "enemies") and "owner" in context.facts:
            context = context.add_facts({"other"})
        yield from self._check_predicate(effect.when, context.add_steps("when"))
        if effect.to == "another" and "owner" in context.facts:
            context = context.add_facts({"other"})
        yield from _check_bearer(effect, context)
        yield from self._check_formulas(effect, context)
        for field in ("terrain", "test", "attack"):
            if part := getattr(effect, field):
                yield from self._check_formulas(part, context.add_steps(field))
        modifier_facts = {"owner", *(context.facts & {"rank"})}
        if effect.attack:
            yield from self._check_modifiers(effect.attack, (*path, "attack"), modifier_facts)
        for index, bonus in enumerate(effect.modifiers):
            bonus_path = (*path, "modifiers", index)
            yield from self._check_modifier(bonus, bonus_path, modifier_facts, context)
            if effect.until == "this-attack" and context.trigger:
                yield from self._check_interrupt(effect, bonus, bonus_path, context.trigger)
        if effect.test:
            test_result = self.supply.test_result if self.supply else {"margin", "degrees"}
            facts = (context.facts - {"degrees"}).union(test_result if effect.test.name else ())
            after_test = FactContext(path, "after this test", facts | {"margin"}, context.trigger)
            for branch in ("success", "failure"):
                yield from self._check_effects(effect, branch, after_test)

    def _check_interrupt(
        self, effect: EffectDefinition, bonus: Bonus, path: FaultPath, trigger: Trigger
    ) -> FaultIterator:
        """Yield a fault if the rest of the interrupted attack never reads `bonus`."""
        facts, bearer_role = self._get_target_facts(bonus), _get_bearer_role(effect, trigger)
        if bearer_role and bonus.of == "opponent":
            bearer_role = _get_opposite_role(bearer_role)
        cause = None
        if "attack" not in facts:
            cause = "no attack reads it"
        elif trigger.on == "being-hit" and "hits" not in facts:
            cause = "it is read before the hit; use on: attacked"
        elif bearer_role and bearer_role not in facts:
            cause = f"this gives it to the {bearer_role}; check the effect's `to`"
        if cause:
            yield (*path, "to"), f"{bonus.to} cannot be changed for this attack: {cause}"

    # Predicates and formulas

    def _check_predicate(
        self, when: When | None, context: FactContext, is_negated: bool = False
    ) -> FaultIterator:
        for field, value in when.active_fields if when else ():
            key = When.model_fields[field].alias or field
            if field in ("none_of", "any_of"):
                negates = is_negated != (field == "none_of")
                for index, operand in enumerate(value):
                    yield from self._check_predicate(
                        operand, context.add_steps(key, index), negates
                    )
            elif field == "comparisons":
                for index, formula in enumerate(value):
                    yield from self._check_formula(formula, context.add_steps(key, index))
            elif field == "facts":
                for name in sorted(dict(value).keys() & self.terms.facts):
                    yield from context.require_fact(name, name, key)
            elif not self._is_exempt(field, excludes=value is is_negated):
                yield from context.require_fact(_PREDICATE_FACTS.get(field, field), field, key)

    def _is_exempt(self, field: str, excludes: bool) -> bool:
        """Whether a predicate's `field` needs no fact. `excludes` is true for `opportunity: no`."""
        if field in ("mode", "range", "location"):
            return field not in self.terms.facts  # `AbilityChecks` reports an unknown fact.
        # Excluding a fact that the game never has is always valid.
        is_absent = self.supply is not None and field not in self.supply.declared
        return excludes and field in ("opportunity", "aiming") and is_absent

    def _check_formulas(self, model: BaseModel, context: FactContext) -> FaultIterator:
        for field, formula in iter_formulas(model):
            yield from self._check_formula(formula, context.add_steps(field))

    def _check_formula(self, formula: Formula, context: FactContext) -> FaultIterator:
        for name in sorted(formula.names):
            if name.startswith("target."):
                fact = "target"
            elif name in (*MOMENT_VARIABLES, *WEAPON_DICE, *self.terms.facts):
                fact = _FORMULA_FACTS.get(name, name)
            elif name != "round":
                fact = "owner"
            else:
                continue
            yield from context.require_fact(fact, name)


def _check_bearer(effect: EffectDefinition, context: FactContext) -> FaultIterator:
    if fact := {"self": "owner", "attacker": "attack"}.get(effect.to):
        yield from context.require_fact(fact, f"to: {effect.to}", "to")
    if effect.of == "user":
        yield from context.require_fact("owner", "of: user", "of")
    for field in ("push", "pull", "attack"):
        if getattr(effect, field):
            yield from context.require_fact("other", field, field)


def _get_opposite_role(role: str) -> str:
    return "defender" if role == "attacker" else "attacker"


def _get_bearer_role(effect: EffectDefinition, trigger: Trigger) -> str | None:
    """Return the bearer's role in the interrupted attack, or None if it may be either."""
    subject_role = "attacker" if trigger.on == "attack" else "defender"
    if effect.to == "attacker":
        return "attacker"
    if trigger.of != "self":
        return subject_role if effect.to == "target" else None
    return {"self": subject_role, "target": _get_opposite_role(subject_role)}.get(effect.to)
