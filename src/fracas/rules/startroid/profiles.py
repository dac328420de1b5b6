"""An attack's profile: a weapon, or a power filled in from a weapon."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

from fracas import engine, kit
from fracas.dice import Dice, DiceError
from fracas.errors import IllegalAction
from fracas.rules.startroid.options import StartroidOptions
from fracas.rules.startroid.sheet import Scene, StartroidCreature
from fracas.rules.startroid.weapons import (
    AREA_KINDS,
    AttackSource,
    DamageFormula,
    OngoingDamage,
    StartroidArea,
    StartroidPower,
    StartroidWeapon,
)

#: The numeric value of `range: sight`.
SIGHT = 10**9
NO_WEAPON = "none"
ATTRIBUTE_BY_WEIGHT = {"light": "dex", "heavy": "str"}


class InvalidProfileError(Exception):
    """A weapon and a power do not combine into an attack. `args` is (field, reason)."""


@lru_cache(maxsize=64)
def _build_unarmed_weapon(damage: Dice) -> StartroidWeapon:
    return StartroidWeapon.model_validate({"id": "unarmed", "weight": "heavy", "damage": damage})


def _infer_kind(weapon: StartroidWeapon) -> str:
    if weapon.kind:
        return weapon.kind
    if weapon.area:
        return "area" if weapon.range and not weapon.area.line else "close"
    return "ranged" if weapon.range else "melee"


def _find_inherited_value(field: str, *sources: AttackSource | None) -> Any:
    values = (getattr(s, field) for s in sources if s and field in s.model_fields_set)
    return next((value for value in values if value is not None), None)


def _compute_shape(
    weapon: StartroidWeapon | None, power: StartroidPower | None
) -> tuple[str, int, StartroidArea | None]:
    """Return (kind, range, area) of the attack."""
    power_range = power.range if power and power.range != "weapon" else None
    if power_range == "personal":
        return power_range, 0, None
    weapon_kind = _infer_kind(weapon) if weapon else "melee"
    kind = (power and power.kind) or weapon_kind
    if power and not power.kind:
        if power.area and weapon_kind not in AREA_KINDS:
            has_range = power_range or weapon_kind == "ranged"
            kind = "area" if has_range and not power.area.line else "close"
        elif weapon_kind == "melee" and (power_range == "sight" or (power_range and not weapon)):
            kind = "ranged"
    area = _find_inherited_value("area", power, weapon) if kind in AREA_KINDS else None
    if kind in AREA_KINDS and not area:
        raise InvalidProfileError("kind", f"a {kind} attack needs an area, such as {{burst: 1}}")
    # A weapon's range is inherited only if weapon and attack are both melee, or neither is.
    inherited = weapon.range if weapon and (weapon_kind == "melee") == (kind == "melee") else None
    if kind == "melee":
        inherited = (power and power.reach) or inherited or (weapon.reach if weapon else None)
    squares, is_line = inherited if power_range is None else power_range, area and area.line
    if squares == "sight" and (kind == "melee" or is_line):
        raise InvalidProfileError("range", "a melee attack or a line needs its range in squares")
    if not squares and (kind in ("ranged", "area") or is_line):
        noun = "line" if kind == "close" else f"{kind} attack"
        raise InvalidProfileError("range", f"a {noun} needs a range")
    return kind, SIGHT if squares == "sight" else int(squares or 0), area


def _build_dice(
    weapon: StartroidWeapon | None, formula: DamageFormula, options: StartroidOptions
) -> Dice | None:
    """st.weapon-dice: `2[W]` rolls the weapon's damage twice, its fixed part included."""
    if not formula.weapons:
        return formula.extra_dice
    if weapon is None:
        reason = "a power with no weapon needs damage without [W], or none"
        raise InvalidProfileError("damage", reason)
    repeat = weapon.damage.repeated if options.repeat_fixed_part else weapon.damage.more_dice
    try:
        return repeat(formula.weapons).plus(formula.extra_dice or 0)
    except DiceError as error:
        raise InvalidProfileError("damage", str(error)) from None


def _choose_weapon_and_formula(
    weapon: StartroidWeapon | None, power: StartroidPower | None, options: StartroidOptions
) -> tuple[StartroidWeapon | None, DamageFormula]:
    """Return (weapon, formula). With no `weapon`, `[W]` is unarmed unless the power is personal."""
    is_personal = power is not None and power.range == "personal"
    formula = (power and power.damage) or DamageFormula(0 if is_personal else 1, None)
    if power and (power.weapon == NO_WEAPON or (is_personal and not formula.weapons)):
        return None, formula
    if weapon is None and formula.weapons and not is_personal:
        return _build_unarmed_weapon(options.unarmed_damage), formula
    return weapon, formula


class AttackProfile:
    """Hashed by identity, so it must not change once in use. `get_profile` caches instances."""

    def __init__(
        self,
        weapon: StartroidWeapon | None,
        power: StartroidPower | None,
        options: StartroidOptions,
    ) -> None:
        weapon, formula = _choose_weapon_and_formula(weapon, power, options)
        self.weapon, self.power = weapon, power
        #: The kind is melee, ranged, close, area or personal. A melee range is the reach given.
        self.kind, self.range, self.area = _compute_shape(weapon, power)
        #: None for a power that has only effects.
        self.damage = _build_dice(weapon, formula, options)
        self.attacks = power.attacks if power else 1
        self.targets = (power and power.targets) or self.attacks
        if self.area and self.targets * self.attacks > 1:
            reason = "only a melee or ranged power has several attacks or targets"
            raise InvalidProfileError("attacks", reason)
        use, uses = (power.id, power.uses) if power else ("", None)
        action = _find_inherited_value("action", power) or options.attack_action
        self.cost = kit.cost_of(action, 0, use, uses)
        self.base_cm = power.cm if power else None
        # A power that deals no damage takes no fire or poison from the weapon.
        sources = [source for source in (power, weapon if self.damage else None) if source]
        self._inherit_fields(sources)
        effects = power.effects if power else ()
        if not (self.damage or self.ongoing or effects or self.kind == "personal"):
            reason = "a power with no damage needs effects or ongoing damage"
            raise InvalidProfileError("damage", reason)
        active_sources = [source for source in sources if source is power or formula.weapons]
        self.name = sources[0].id
        bonuses = [(bonus, source.id) for source in active_sources for bonus in source.bonuses]
        self.grants = tuple(engine.grant_of(*pair, "st.bonuses") for pair in bonuses)
        #: For each target, and once for the whole use.
        self.effects = weapon.effects if weapon and weapon in active_sources else ()
        self.effects += tuple(effect for effect in effects if effect.to == "target")
        self.user_effects = tuple(effect for effect in effects if effect.to != "target")

    def _inherit_fields(self, sources: Sequence[AttackSource]) -> None:
        """Set each field from the power, else the weapon, else its default."""
        weight = _find_inherited_value("weight", *sources) or (self.weapon and "light")
        ability = (self.power and self.power.ability) or ATTRIBUTE_BY_WEIGHT.get(weight or "")
        self.ability = None if ability == "none" else ability
        self.type: str = _find_inherited_value("type", *sources) or "pierce"
        self.tags: tuple[str, ...] = _find_inherited_value("tags", *sources) or ()
        self.crit: int | None = _find_inherited_value("crit", *sources)
        self.ongoing: OngoingDamage | None = _find_inherited_value("ongoing", *sources)
        self.affects: str = _find_inherited_value("affects", *sources) or "all"
        spares, is_close = _find_inherited_value("spares_self", *sources), self.kind == "close"
        self.spares_self: bool = is_close if spares is None else spares
        #: Whether it is a close burst, which needs no aim.
        self.is_close_burst = is_close and self.area is not None and self.area.shape == "burst"

    @cached_property
    def aim(self) -> engine.Aim:
        if self.kind == "personal" or self.is_close_burst:
            return "nothing"
        if self.area:
            return "area"
        if self.affects == "all" and not (self.damage or self.ongoing):
            return "creature"
        return "ally" if self.affects == "allies" else "enemy"


get_profile = lru_cache(maxsize=4096)(AttackProfile)


def get_basic_attack(scene: Scene, creature: StartroidCreature) -> AttackProfile:
    """st.process: return the basic attack, with the first weapon that `creature` carries."""
    weapons: Sequence[StartroidWeapon] = creature.sheet.weapons
    if scene.table.marks:
        weapons = kit.carried(scene, creature, weapons)
    return get_profile(weapons[0] if weapons else None, None, scene.options)


def choose_usable_profile(
    weapons: Sequence[StartroidWeapon], power: StartroidPower | None, options: StartroidOptions
) -> AttackProfile:
    """Return the profile of `power` with the first of `weapons` that is valid for it."""
    if power and power.weapon not in (None, NO_WEAPON):
        weapons = [weapon for weapon in weapons if weapon.id == power.weapon]
        if not weapons:
            raise InvalidProfileError("weapon", f"it needs the weapon {power.weapon!r}")
    errors = []
    for weapon in weapons or (None,):
        try:
            return get_profile(weapon, power, options)
        except InvalidProfileError as error:
            errors.append(error)
    raise errors[0]


def choose_profile(
    scene: Scene, creature: StartroidCreature, weapon: str | None, power: str | None
) -> AttackProfile:
    """st.two-weapons: one weapon for one attack, the first unless the action picks another."""
    if not (weapon or power):
        return get_basic_attack(scene, creature)
    weapons = kit.carried(scene, creature, creature.sheet.weapons)
    if weapon and not (weapons := [carried for carried in weapons if carried.id == weapon]):
        raise IllegalAction("st.two-weapons", f"{creature} has no {weapon} to hand")
    try:
        powers = creature.sheet.powers
        return choose_usable_profile(weapons, kit.by_id(powers, power), scene.options)
    except InvalidProfileError as error:
        reason = f"{creature} cannot use {power or weapon} like that: {error.args[1]}"
        raise IllegalAction("st.process", reason) from None
