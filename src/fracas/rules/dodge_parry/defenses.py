"""Dodge DC and Parry DC, and which of them an attack must meet."""

from functools import lru_cache
from typing import NamedTuple

from fracas import engine, kit
from fracas.engine import Attack, Modifier, Modifiers
from fracas.rules.dodge_parry.sheet import (
    DodgeParryCreature,
    DodgeParryOptions,
    DodgeParrySheet,
    Scene,
)

#: The type and the name of the bonus that lets each defence stand in for the other.
TRAINING = {"dodge": ("competence", "dodge"), "parry": ("circumstance", "shield")}
OTHER = {"dodge": "parry", "parry": "dodge"}


class Defense(NamedTuple):
    """A DC. It is `is_trained` if it includes the bonus that lets it stand in for the other."""

    name: str
    dc: int
    parts: Modifiers
    is_trained: bool


@lru_cache(maxsize=4096)
def _list_base_parts(sheet: DodgeParrySheet, options: DodgeParryOptions, name: str) -> Modifiers:
    """dp.dc and dp.dc-ability: Dodge uses Dexterity, and Parry uses Strength."""
    score = (sheet.dexterity, "Dexterity") if name == "dodge" else (sheet.strength, "Strength")
    base = Modifier(options.dc_base, "", "dp.dc")
    bonus = Modifier(sheet.defense, "defense", "dp.dc")
    parts: Modifiers = (base, Modifier(*score, "dp.dc-ability"), bonus)
    if name == "parry" and sheet.shield != "none":
        value = getattr(options.shield_bonuses, sheet.shield)
        parts += (Modifier(value, "shield", "dp.shield", "circumstance"),)
    return parts


def compute_defense(
    scene: Scene, target: DodgeParryCreature, attack: Attack | None, name: str
) -> Defense:
    parts = _list_base_parts(target.sheet, scene.options, name)
    if (penalty := scene.options.off_guard_penalty) and target.is_off_guard:
        parts += (Modifier(penalty, "off-guard", "dp.conditions"),)
    parts = engine.adjusted(scene, target, name, parts, attack)
    # dp.shield: having the bonus qualifies, even when a higher one of its type suppresses it.
    is_trained = any(b.value > 0 and (b.type, b.label.casefold()) == TRAINING[name] for b in parts)
    is_trained = is_trained and not engine.denied(scene, target, name, attack)
    return Defense(name.title(), engine.total(parts), parts, is_trained)


@kit.by_sheet
def choose_defense(
    scene: Scene, target: DodgeParryCreature, attack: Attack, default: str
) -> tuple[Defense, Defense]:
    """Return (used defence, unused defence).

    dp.weapon-defense: Dodge, unless a shield lets a guarded target use a better Parry.
    dp.maneuver-defense: Parry, unless a dodge bonus lets a guarded target use a better Dodge.
    """
    primary = compute_defense(scene, target, attack, default)
    alternate = compute_defense(scene, target, attack, OTHER[default])
    if alternate.is_trained and alternate.dc > primary.dc and not target.is_off_guard:
        return alternate, primary
    return primary, alternate


def format_choice_reason(
    target: DodgeParryCreature, used: Defense, unused: Defense, default: str
) -> str:
    bonus = "a shield bonus" if default == "dodge" else "a dodge bonus"
    alternative = f"{unused.name} {unused.dc}"
    if used.name != default.title():
        return f"on guard with {bonus}, and above {alternative}"
    if unused.dc <= used.dc:
        return f"as {alternative} is no higher"
    return f"as {alternative} needs {'it on guard' if target.is_off_guard else bonus}"
