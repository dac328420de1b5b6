"""How a weapon is wielded: hands and ability. Each combination is cached."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from math import floor
from typing import Any, NamedTuple

from fracas import engine, kit
from fracas.dice import Dice
from fracas.engine import Modifier, Modifiers, Objection, Param, Params
from fracas.rules.dodge_parry.sheet import (
    OFF_GUARD,
    DodgeParryOptions,
    DodgeParrySheet,
    DodgeParryWeapon,
)

ABILITY = Param("ability", "The ability to use, where there is a choice.", choices=("str", "dex"))
#: An attack's ability modifier, and an objection if the requested ability is not allowed.
AbilityChoice = tuple[Modifier, Objection | None]


class DodgeParryStrike(NamedTuple):
    """An attack roll's modifiers, and the damage and effects of a hit."""

    to_hit: Modifiers
    effects: engine.Consequences = ()
    effects_rule: str = "dp.weapon"
    dice: Dice | None = None
    to_damage: Modifiers = ()
    #: The one DC that it must meet, where a defined maneuver names it.
    defense: str | None = None


@dataclass(frozen=True, slots=True)
class WeaponUsage:
    """The target-independent part of a weapon attack."""

    #: The display name: 'Dagger, thrown'.
    name: str
    kinds: tuple[str, ...]
    facts: frozendict[str, Any]
    hands: int
    strike: DodgeParryStrike
    objections: tuple[Objection, ...]


def list_ability_variants(
    sheet: DodgeParrySheet, options: DodgeParryOptions, forms: Iterable[Any]
) -> list[kit.Variant]:
    """dp.best-ability: return `forms` with the higher ability, unless that is the default."""
    if options.best_ability or sheet.strength == sheet.dexterity:
        return []
    is_stronger = sheet.strength > sheet.dexterity
    ability, name = ("str", "Strength") if is_stronger else ("dex", "Dexterity")
    actions = [form.action for form in forms if all(m.label != name for m in form.to_hit)]
    return [kit.vary_params(action, f"with {name}", ability=ability) for action in actions]


class Wielder(NamedTuple):
    sheet: DodgeParrySheet
    conditions: frozenset[str]
    options: DodgeParryOptions

    def list_attack_modifiers(self, ability: Modifier) -> Modifiers:
        """dp.dc: `attack` + ability. dp.conditions: the prone attack at −2."""
        parts: Modifiers = (Modifier(self.sheet.attack, "attack", "dp.dc"), ability)
        if "prone" in self.conditions:
            parts += (Modifier(self.options.prone_penalty, "prone", "dp.conditions"),)
        return parts

    def choose_melee_ability(
        self, weapon: DodgeParryWeapon | None, requested: object
    ) -> AbilityChoice:
        """dp.ability: melee adds Strength. dp.finesse: some weapons may add Dexterity instead."""
        sheet, restriction = self.sheet, self.get_finesse_restriction(weapon)
        prefers_best = self.options.best_ability and sheet.dexterity > sheet.strength
        if requested == "dex" or (not requested and prefers_best and not restriction):
            reason = f"Dexterity cannot be used: {restriction}"
            objection = Objection("dp.finesse", reason) if restriction else None
            return Modifier(sheet.dexterity, "Dexterity", "dp.finesse"), objection
        return Modifier(sheet.strength, "Strength", "dp.ability"), None

    def get_finesse_restriction(self, weapon: DodgeParryWeapon | None) -> str:
        sheet, conditions, _ = self
        if weapon is None or not ("light" in weapon.traits or "finesse" in weapon.traits):
            return "that takes a light or finesse weapon"
        if sheet.armor in ("medium", "heavy"):
            return f"it wears {sheet.armor} armour"
        if sheet.free_hand_count < 2:
            return f"it uses a {sheet.shield} shield"
        if sheet.load != "light":
            return f"it carries a {sheet.load} load"
        if OFF_GUARD & conditions:
            return "it is off-guard"
        return next((f"it is {name}" for name in ("staggered", "slowed") if name in conditions), "")

    def choose_ranged_ability(
        self, thrown: bool, increments: int, requested: object
    ) -> AbilityChoice:
        """dp.ability: Dexterity. dp.thrown: Strength may serve within the first increment."""
        sheet, limit = self.sheet, self.options.thrown_strength_increments
        allowed = thrown and increments <= limit
        prefers_best = self.options.best_ability and sheet.strength > sheet.dexterity
        if requested == "str" or (not requested and prefers_best and allowed):
            within = "the first range increment" if limit == 1 else f"{limit} range increments"
            objection = Objection("dp.thrown", f"Strength serves only a throw within {within}")
            return Modifier(sheet.strength, "Strength", "dp.thrown"), None if allowed else objection
        return Modifier(sheet.dexterity, "Dexterity", "dp.ability"), None


@lru_cache(maxsize=4096)
def build_usage(
    sheet: DodgeParrySheet,
    conditions: frozenset[str],
    options: DodgeParryOptions,
    weapon: DodgeParryWeapon,
    params: Params,
    increments: int,
) -> WeaponUsage:
    """`params` are the action's. `increments` of range is 0 in melee."""
    wielder, values = Wielder(sheet, conditions, options), dict(params)
    thrown = bool(values.get("throw")) or weapon.is_always_thrown
    hands = int(values.get("hands", weapon.hands))
    requested = values.get("ability")
    if increments:
        ability, objection = wielder.choose_ranged_ability(thrown, increments, requested)
        kinds: tuple[str, ...] = ("ranged", "thrown") if thrown else ("ranged",)
    else:
        ability, objection = wielder.choose_melee_ability(weapon, requested)
        kinds = ("melee",)
    to_hit = wielder.list_attack_modifiers(ability)
    if increments > 1:
        to_hit += (Modifier(options.range_penalty * (increments - 1), "range", "dp.range"),)
    to_damage: Modifiers = (ability,)
    if hands == 2 and (ability.value > 0 or options.double_negative_ability):
        extra = floor(ability.value * options.two_handed_multiplier) - ability.value
        to_damage += (Modifier(extra, "for two hands", "dp.two-handed"),)
    strike = DodgeParryStrike(to_hit, weapon.effects, dice=weapon.damage, to_damage=to_damage)
    throw = ", thrown" if thrown and weapon.kind == "melee" else ""
    name = engine.spoken(weapon.id) + throw + (", two hands" if hands > weapon.hands else "")
    facts = frozendict(hands=hands, increment=increments)
    objections = filter(None, (*_check_grip(sheet, weapon, hands, thrown), objection))
    return WeaponUsage(name, kinds, facts, hands, strike, tuple(objections))


def _check_grip(
    sheet: DodgeParrySheet, weapon: DodgeParryWeapon, hands: int, thrown: bool
) -> engine.Objections:
    if hands < weapon.hands:
        yield Objection("dp.two-handed", f"the {weapon.id} needs two hands")
    elif hands > sheet.free_hand_count:
        yield Objection("dp.shield", "its shield takes one hand")
    if thrown and "thrown" not in weapon.traits:
        yield Objection("dp.thrown", f"the {weapon.id} is not made to be thrown")
