"""A weapon's attack and damage formulas: ability, grip, range and heavy attacks."""

from fractions import Fraction
from functools import lru_cache
from math import floor, trunc

from fracas import engine, kit
from fracas.board import Square, compute_gap, format_square
from fracas.engine import Modifier, Modifiers, Objection
from fracas.rules.saga import gear
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.options import SagaOptions
from fracas.rules.saga.sheet import SagaSheet, SagaWeapon
from fracas.rules.saga.strikes import SagaStrike

#: saga.heavy: the three tiers, in the order of the options that give their numbers.
TIERS = ("normal", "improved", "master")


def _scale_modifier(ability: Modifier, factor: float, options: SagaOptions) -> int:
    """saga.rounding: return `ability` × `factor`, by default rounded toward minus infinity."""
    exact_value = ability.value * Fraction(str(factor))
    return trunc(exact_value) if options.round_toward_zero else floor(exact_value)


def get_attack_modifiers(sheet: SagaSheet, melee: bool) -> tuple[Modifier, Modifier]:
    """saga.melee: BAB + Strength. saga.ranged: BAB + Dexterity."""
    rule = "saga.melee" if melee else "saga.ranged"
    value, name = (sheet.strength, "Strength") if melee else (sheet.dexterity, "Dexterity")
    return Modifier(sheet.bab, "BAB", rule), Modifier(value, name, rule)


def _apply_grip(
    ability: Modifier, weapon: SagaWeapon, hands: int, options: SagaOptions
) -> Modifiers:
    """Return `ability` adjusted for more or fewer `hands` than `weapon` is built for."""
    melee, name = weapon.is_melee, ability.label
    if hands > weapon.hands:
        factor = options.double_grip_melee if melee else options.double_grip_ranged
        increased = _scale_modifier(ability, factor, options)
        return (Modifier(increased, f"{name} in two hands", "saga.double-grip"),)
    if hands < weapon.hands:
        factor = options.single_grip_melee if melee else options.single_grip_ranged
        penalty = options.single_grip_melee_penalty if melee else options.single_grip_ranged_penalty
        label = f"half {name}" if factor == 0.5 else f"{name} in one hand"
        reduced = Modifier(_scale_modifier(ability, factor, options), label, "saga.single-grip")
        return reduced, Modifier(penalty, "one hand", "saga.single-grip")
    return (ability,)


@lru_cache(maxsize=4096)
def build_strike(
    sheet: SagaSheet, weapon: SagaWeapon, hands: int, options: SagaOptions
) -> SagaStrike:
    """saga.melee, saga.ranged, saga.damage: build the strike without situational modifiers."""
    bab, ability = get_attack_modifiers(sheet, weapon.is_melee)
    parts = (bab, *_apply_grip(ability, weapon, hands, options))
    if weapon.upgrade:
        parts += (Modifier(weapon.upgrade, "upgrade", bab.rule),)
    damage = [Modifier(sheet.level // options.levels_per_damage, "for level", "saga.damage")]
    if weapon.kind != "ranged" and not weapon.area:
        damage.append(Modifier(sheet.strength, "Strength", "saga.damage"))
    return SagaStrike(
        rule=bab.rule,
        name=weapon.id,
        kinds=weapon.kinds,
        traits=weapon.traits,
        parts=parts,
        defense=options.weapon_defense,
        dice=weapon.damage or options.unarmed_damage,
        damage_parts=tuple([part for part in damage if part.value]),
        effects=weapon.effects,
        threat=weapon.crit,
        weapon=weapon,
        hands=hands,
    )


def find_grip_objection(creature: SagaCreature, weapon: SagaWeapon, hands: int) -> Objection | None:
    if weapon.kind != "unarmed" and creature.has_lost("arm"):
        return Objection("saga.limb-track", f"{creature} has no arm that can hold a weapon")
    if hands == 2 and not creature.has_two_hands():
        return Objection("saga.limb-track", f"{creature} does not have the use of two arms")
    if hands > weapon.hands and weapon.kind == "unarmed":
        return Objection("saga.double-grip", "an unarmed strike has no grip")
    return None


@lru_cache(maxsize=4096)
def format_form_name(weapon: SagaWeapon, hands: int, mode: str) -> str:
    grip = "two hands" if hands == 2 and weapon.takes_second_hand else ""
    return ", ".join(filter(None, (engine.spoken(weapon.id), grip, mode)))


def format_weapon(strike: SagaStrike) -> str:
    """Return text for a heading, such as 'with the sword in two hands'."""
    if not strike.weapon or strike.name == "unarmed":
        return "unarmed"
    if strike.hands == strike.weapon.hands:
        return f"with the {strike.name}"
    return f"with the {strike.name} in {'two hands' if strike.hands == 2 else 'one hand'}"


# Heavy attacks


def count_attacks(scene: Scene, creature: SagaCreature) -> int:
    """saga.attacks: 1 + BAB ÷ 6."""
    base = 1 + creature.sheet.bab // scene.options.bab_per_attack
    return engine.adjusted_number(scene, creature, "attacks", base)


def get_heavy_cost(scene: Scene, tier: str) -> int:
    """saga.heavy: return the number of attacks that `tier` costs."""
    return scene.options.heavy_attacks[TIERS.index(tier)]


def format_tier(tier: str) -> str:
    return "heavy attack" if tier == "normal" else f"{tier} heavy attack"


def find_heavy_objection(scene: Scene, attacker: SagaCreature, tier: str) -> Objection | None:
    """saga.heavy: each tier needs 6 more BAB. The track lowers rolls, but never BAB."""
    if attacker.sheet.bab < (bab := scene.options.heavy_bab * (TIERS.index(tier) + 1)):
        return Objection("saga.heavy", f"{attacker} needs BAB {bab} for the {format_tier(tier)}")
    if count_attacks(scene, attacker) < (cost := get_heavy_cost(scene, tier)):
        reason = f"{attacker} needs {cost} attacks for the {format_tier(tier)}"
        return Objection("saga.heavy", reason)
    return None


def list_tiers(scene: Scene, creature: SagaCreature) -> list[str]:
    return [tier for tier in TIERS if not find_heavy_objection(scene, creature, tier)]


def build_heavy_strike(scene: Scene, strike: SagaStrike, tier: str) -> SagaStrike:
    """saga.heavy: −6 for each tier, and only the dice multiply."""
    options, index = scene.options, TIERS.index(tier)
    penalty = Modifier(options.heavy_penalty * (index + 1), format_tier(tier), "saga.heavy")
    dice = strike.dice.more_dice(options.heavy_dice[index]) if strike.dice else None
    return strike.add_modifier(penalty)._replace(dice=dice, injury_dice=options.injury_dice[index])


# Reach and range


def find_range_objection(
    scene: Scene, attacker: SagaCreature, at: Square, weapon: SagaWeapon, to: Square, space: int
) -> Objection | None:
    """Return an objection if the space at `to` is beyond `weapon`'s reach or range from `at`."""
    if weapon.is_melee:
        reach = gear.compute_reach(scene, attacker, weapon)
        if (distance := compute_gap(at, to, attacker.space, space)) <= reach:
            return None
        rule, limit = "saga.melee", f"out of the reach of {reach} ({weapon.id})"
    else:
        max_range = gear.get_range_bands(scene, weapon)[-1]
        if (distance := scene.board.distance(at, to, attacker.space, space)) <= max_range:
            return None
        rule, limit = "saga.range", f"beyond the {weapon.id}'s {max_range}"
    return Objection(rule, f"{format_square(to)} is {distance} squares away, {limit}")


@kit.by_reach
def list_reach_objections(
    scene: Scene, attacker: SagaCreature, at: Square, target: SagaCreature, weapon: SagaWeapon
) -> tuple[Objection, ...]:
    range_objection = find_range_objection(scene, attacker, at, weapon, target.at, target.space)
    line_objection = engine.find_line_objection(scene, attacker, at, target, "saga.attack")
    return tuple(filter(None, (range_objection, line_objection)))


def add_range_penalty(
    scene: Scene, attacker: SagaCreature, strike: SagaStrike, to: Square, space: int
) -> SagaStrike:
    """saga.range: return `strike` with the penalty for the space at `to`."""
    if not strike.weapon or strike.weapon.is_melee:
        return strike
    band = gear.get_band_index(scene, attacker, strike.weapon, to, space)
    penalty = scene.options.range_penalties[band]
    return strike.add_modifier(Modifier(penalty, "range", "saga.range")) if penalty else strike
