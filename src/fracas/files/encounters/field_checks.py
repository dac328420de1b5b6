"""Faults in fields of an ability that have no effect beside the others, in any context."""

from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel

from fracas.engine.abilities.catalog import collect_facts
from fracas.engine.abilities.terms import Terms
from fracas.engine.model.bonuses import Bonus
from fracas.engine.model.effect_definitions import EffectDefinition, FreeAttack
from fracas.engine.model.formulas import Formula
from fracas.engine.model.schema import (
    ActionDefinition,
    Aura,
    Feature,
    Trigger,
    UseLimit,
    When,
    iter_formulas,
)
from fracas.engine.ruleset import FaultPath
from fracas.errors import format_suggestion
from fracas.files.encounters.ability_checks import AbilityChecks
from fracas.files.encounters.traversal import FieldFaults

#: The fields of an effect that need its bearer to be up.
_STANDING_FIELDS = ("condition", "modifiers", "temp_hp", "gain", "lose", "disarm", "push", "pull")


def check_fields(model: BaseModel, path: FaultPath, abilities: AbilityChecks) -> FieldFaults:
    """Yield the faults in the fields of `model` itself, and not of the models in it."""
    terms = abilities.terms
    if isinstance(model, UseLimit):
        yield from _check_use_limit(model)
    match model:
        case Feature():
            if model.pools and "conditions" in path:
                yield "pools", "a condition cannot bring pools; put them on a feat or the sheet"
            yield from _check_pool_sizes(model, abilities)
        case Trigger():
            yield from _check_trigger(model)
        case ActionDefinition():
            yield from _check_action(model, abilities)
        case FreeAttack():
            yield from _check_attack(model, terms)
        case Aura():
            for index, bonus in enumerate(model.modifiers):
                if bonus.of == "opponent":
                    cause = "of: opponent cannot work in an aura; use to: enemies"
                    yield "modifiers", index, "of", cause
        case EffectDefinition():
            yield from _check_effect(model)
        case Bonus(to=target) if target in terms.numbers and target in terms.tests:
            if model.changes_dice:
                yield "to", f"{target} is a score and has no dice; give its test's full name"
        case When():
            yield from _check_predicate(model, abilities)
    is_exact = isinstance(model, Bonus) and model.to in terms.exact_targets
    for field, formula in iter_formulas(model):
        if not is_exact and (fraction := formula.find_lost_fraction()):
            cause = f"{fraction} is rounded down to 0 in {formula.text!r}"
            remedy = f"a fraction can only multiply a name, as in {fraction}*level"
            yield field, f"{cause}; {remedy}"
        yield from _check_formula_names(field, formula, abilities)


def _check_use_limit(limit: UseLimit) -> FieldFaults:
    counts_attempts = limit.per == "round" and "tries" in collect_facts(limit)
    is_unlimited = limit.uses is None and limit.per != "item"
    if "per" in limit.model_fields_set and is_unlimited and not counts_attempts:
        yield "per", f"per: {limit.per} limits nothing without uses; add uses: 1"


def _check_pool_sizes(feature: Feature, abilities: AbilityChecks) -> FieldFaults:
    for pool, size in feature.pools.items():
        for name in sorted(size.names):
            if name != "rank" and not abilities.is_on_sheet(name.removeprefix("max_")):
                cause = f"{name} cannot size a pool: only rank and a number on the sheet can"
                yield "pools", pool, cause


def _check_trigger(trigger: Trigger) -> FieldFaults:
    if trigger.within is not None and trigger.of == "self":
        cause = "within goes with of: ally or of: enemy; for the other creature, put it in when"
        yield "within", cause
    if trigger.ask and trigger.on == "down" and trigger.of == "self":
        yield "ask", "ask cannot work on down, as a creature that is down is never asked"
    for index, effect in enumerate(trigger.effects):
        if trigger.on in ("fight-start", "turn-end") and (effect.gain or effect.lose):
            field = "gain" if effect.gain else "lose"
            cause = f"{field} cannot work on {trigger.on}: it needs the bearer's turn under way"
            yield "effects", index, field, cause
    if trigger.on == "down" or (trigger.on == "fell" and trigger.of == "self"):
        yield from _check_effects_on_fallen(trigger)


def _check_effects_on_fallen(trigger: Trigger) -> FieldFaults:
    is_own_fall = trigger.on == "down" and trigger.of == "self"
    fallen_bearers = ("target", "self") if is_own_fall else ("target",)
    for index, effect in enumerate(trigger.effects):
        if effect.heal or effect.counter or effect.test:
            return  # The creature may be up again.
        for field in _STANDING_FIELDS if effect.to in fallen_bearers else ():
            if getattr(effect, field):
                remedy = "heal it first" if is_own_fall else "add to: self for the owner"
                cause = f"{field} cannot work on a creature that is down; {remedy}"
                yield "effects", index, field, cause


def _check_action(action: ActionDefinition, abilities: AbilityChecks) -> FieldFaults:
    if action.provokes and not abilities.terms.actions_provoke:
        yield "provokes", "no action provokes an attack in this game"
    if action.count and action.target in ("self", "area"):
        yield "count", f"count cannot work with target: {action.target}"
    if action.range and (action.cone or action.line):
        yield "range", "range cannot work with a cone or a line, which starts at the user"
    elif action.range and action.target == "self":
        yield "range", "range needs a target, such as target: ally; the default is self"


def _check_attack(attack: FreeAttack, terms: Terms[Any, Any]) -> FieldFaults:
    if not attack.damage:
        for field in ("type", "test", "against", "traits"):
            if getattr(attack, field):
                yield field, f"{field} is for an attack with its own damage; a weapon has its own"
        return
    if attack.weapon:
        yield "weapon", "an attack has either a weapon or its own damage"
    for field, choices in (("test", terms.attack_tests), ("against", terms.attack_defenses)):
        if choices and (name := getattr(attack, field)) and name not in choices:
            yield field, f"{field} cannot be {name!r}{format_suggestion(name, choices)}"
    if terms.attack_defenses == () and attack.against:
        yield "against", "this game makes no roll against a defense"
    for trait in sorted(set(attack.traits) & set(terms.weapon_only_traits)):
        yield "traits", f"{trait} works only on a weapon; for an area, give the action target: area"


def _check_effect(effect: EffectDefinition) -> FieldFaults:
    for field in ("type", "direct"):
        if getattr(effect, field) and effect.damage is None:
            yield field, f"{field} needs damage in the same effect"
    if effect.until in ("this-turn", "this-attack"):
        for field in ("turns", "of"):
            if getattr(effect, field):
                yield field, f"{field} cannot work with until: {effect.until}"
    elif effect.of and not (effect.until or effect.turns):
        yield "of", "of says whose turns are counted, so it needs until or turns"
    if effect.next_attack and effect.until == "this-attack":
        yield "next_attack", "next_attack cannot work with until: this-attack"
    elif effect.next_attack and not (effect.condition or effect.modifiers):
        yield "next_attack", "next_attack needs a condition or modifiers"
    if effect.attack and effect.to == "self":
        yield "to", "attack cannot work with to: self, as the user attacks the bearer"


def _check_predicate(when: When, abilities: AbilityChecks) -> FieldFaults:
    roll_names = abilities.list_roll_names() if when.test else []
    for name in when.test:
        if name not in roll_names:
            hint = format_suggestion(name, roll_names[:300])
            yield "test", f"no roll is called {name!r}{hint}"
    if when.within is not None and when.beyond is not None and when.within <= when.beyond:
        yield "within", f"nothing is within {when.within} and beyond {when.beyond}"


def _check_formula_names(field: str, formula: Formula, abilities: AbilityChecks) -> FieldFaults:
    for name in sorted(formula.names):
        if abilities.terms.facts.get(name):
            yield field, f"{name} is a word, not a number; ask for it in when"
        group, _, skill = name.removeprefix("target.").replace("_", "-").partition(".")
        if group != "skills":
            continue
        if "skills" not in abilities.ruleset.sheet.model_fields:
            yield field, f"{name} is always 0, as this ruleset has no skills"
        elif skill not in abilities.tests:
            for match in get_close_matches(skill, list(abilities.tests)[:300], 1, 0.8):
                yield field, f"no sheet has the skill {skill!r}; did you mean {match!r}?"
