"""Checks that need the whole sheet, or the encounter's options."""

from collections.abc import Iterator
from difflib import get_close_matches

from pydantic import BaseModel

from fracas.engine import Bonus, EffectDefinition, Encounter, FaultPath, FreeAttack
from fracas.rules.startroid.field_types import AFTER_CM, ATTRIBUTES, BONUS_TYPES, CM_BASE
from fracas.rules.startroid.maneuvers import PASSIVE
from fracas.rules.startroid.options import StartroidOptions
from fracas.rules.startroid.profiles import InvalidProfileError, choose_usable_profile, get_profile
from fracas.rules.startroid.sheet import StartroidSheet, Vulnerability
from fracas.rules.startroid.weapons import AttackSource, OngoingDamage

SheetFaults = Iterator[tuple[FaultPath, str]]
HasDamageType = AttackSource | OngoingDamage | Vulnerability | EffectDefinition | FreeAttack
#: What a weapon's or a power's own bonuses, or a maneuver with no action, can change.
ATTACK_TARGETS = ("damage", AFTER_CM, "cm", CM_BASE, *ATTRIBUTES)


def check_sheet(sheet: StartroidSheet, encounter: Encounter) -> SheetFaults:
    options: StartroidOptions = encounter.options
    yield from _check_type_names(sheet, (), options)
    has_valid_weapons = True
    for index, weapon in enumerate(sheet.weapons):
        try:
            get_profile(weapon, None, options)
        except InvalidProfileError as error:
            has_valid_weapons = False
            yield _build_fault(("weapons", index), weapon, error)
    for index, power in enumerate(sheet.powers if has_valid_weapons else ()):
        try:
            choose_usable_profile(sheet.weapons, power, options)
        except InvalidProfileError as error:
            yield _build_fault(("powers", index), power, error)
    power_ids = (power.id for power in sheet.powers)
    reserved_ids = {*encounter.features["conditions"], *encounter.maneuvers, *power_ids}
    for index, gear in enumerate(sheet.gear):
        if gear.id in reserved_ids:
            yield ("gear", index, "id"), f"{gear.id!r} is also a condition, maneuver or power"


def _build_fault(
    path: FaultPath, source: AttackSource, error: InvalidProfileError
) -> tuple[FaultPath, str]:
    field, message = error.args
    return (*path, field) if field in source.model_fields_set else path, message


def check_definitions(encounter: Encounter) -> SheetFaults:
    yield from _check_type_names(encounter.define, ("define",), encounter.options)
    for index, maneuver in enumerate(encounter.define.maneuvers):
        path = ("define", "maneuvers", index)
        if maneuver.defense:
            yield (*path, "defense"), "nothing is rolled against a defense in startroid"
        changed = {bonus.to for effect in maneuver.effects for bonus in effect.modifiers}
        only_modifies = all(e.model_fields_set <= {"to", "modifiers"} for e in maneuver.effects)
        is_passive = only_modifies and changed.issubset(ATTACK_TARGETS)
        if maneuver.action == PASSIVE and (maneuver.uses is not None or not is_passive):
            message = "with no action it has only modifiers to damage, CM or an attribute"
            yield (*path, "action"), f"{message}; for anything else write free"


def _check_type_names(value: object, path: FaultPath, options: StartroidOptions) -> SheetFaults:
    """Check the damage types and bonus types in `value`, recursively."""
    if isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _check_type_names(item, (*path, index), options)
    if not isinstance(value, BaseModel):
        return
    damage_type = value.type if isinstance(value, HasDamageType) else None
    if damage_type and (type_error := options.find_type_error(damage_type)):
        yield (*path, "type"), type_error
    if isinstance(value, Bonus) and value.type and value.type not in (*BONUS_TYPES, "armour"):
        # A custom type is allowed, but a misspelt one would stack silently.
        for match in get_close_matches(value.type, BONUS_TYPES, 1, 0.75):
            yield (*path, "type"), f"unknown bonus type {value.type!r}; did you mean '{match}'?"
    for index, bonus in enumerate(value.bonuses if isinstance(value, AttackSource) else ()):
        if bonus.to not in (*ATTACK_TARGETS, "reach"):
            message = f"a bonus to {bonus.to} is not part of an attack; give it under effects"
            yield (*path, "bonuses", index, "to"), message
        elif bonus.changes or bonus.of != "self" or getattr(bonus.value, "has_dice", False):
            message = (
                "its own bonuses only add a number; for more, give it a tag under define.traits"
            )
            yield (*path, "bonuses", index), message
    for name in sorted(value.model_fields_set):
        yield from _check_type_names(getattr(value, name), (*path, name), options)
