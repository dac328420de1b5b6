"""cr.damage: damage rolls, and their reduction by cover, armour and Toughness."""

from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from fracas import engine
from fracas.board import format_square
from fracas.dice import Dice, Roll
from fracas.engine import Attack, Modifier, Modifiers
from fracas.rules.crusade import cover, locations, numbers, wounds
from fracas.rules.crusade.cover import Cover
from fracas.rules.crusade.modes import CrusadeStrike
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.sheet import UNARMED, CrusadeWeapon
from fracas.rules.crusade.state import HELPLESS, CrusadeCreature, Scene


class RolledDamage(NamedTuple):
    """Damage before reductions, and whether a kept die showed 10."""

    amount: int
    has_ten: bool


def get_weapon_dice(scene: Scene, weapon: CrusadeWeapon) -> Dice | None:
    return scene.options.unarmed_damage if weapon is UNARMED else weapon.damage


@lru_cache(maxsize=1024)
def _build_dice(dice: Dice, weapon: CrusadeWeapon, times: int, options: CrusadeOptions) -> Dice:
    """cr.qualities: Tearing rolls a spare die. cr.helpless: damage is rolled twice."""
    for _ in range(options.tearing_dice if "tearing" in weapon.qualities else 0):
        dice = dice.with_spare()
    if times > 1:
        dice = dice.repeated(times) if options.helpless_doubles_bonuses else dice.more_dice(times)
    return dice.halved_d5()


def _interpret_roll(roll: Roll, degrees: int, dice: Dice) -> tuple[int, bool, int]:
    """Return (total, whether a kept die shows 10, gain if `degrees` replaces the lowest die)."""
    has_ten = 10 in roll.faces and (10, True) in zip(roll.faces, roll.kept, strict=True)
    if not degrees:
        return roll.total, has_ten, 0
    values = compress(dice.list_face_values(roll), roll.kept)
    return roll.total, has_ten, max(0, degrees - min(values, default=degrees))


def list_strength_modifiers(
    scene: Scene, strike: CrusadeStrike, attack: Attack | None = None
) -> Modifiers:
    """cr.damage: SB in melee, and for thrown weapons that do not explode."""
    weapon = strike.weapon
    thrown = weapon.thrown and not weapon.blast and scene.options.thrown_strength
    if (thrown or weapon.melee) and not strike.power:
        bonus = numbers.compute_bonus(scene, strike.attacker, "s", attack)
        return (Modifier(bonus, "SB", "cr.damage"),)
    return ()


def deals_damage(scene: Scene, attack: Attack, strike: CrusadeStrike) -> bool:
    """Whether a hit deals damage at all."""
    if denial := engine.denied(scene, strike.attacker, "damage", attack):
        scene.say(denial.rule, "damage", f"{denial.label}: no damage")
    return not denial and strike.weapon.damage is not None


def _is_damage_doubled(scene: Scene, strike: CrusadeStrike, target: CrusadeCreature) -> bool:
    """cr.helpless: whether damage is rolled twice."""
    can_double = strike.weapon.melee or scene.options.helpless_shots
    if not can_double or "helpless" in strike.ruling.waive:
        return False
    return "helpless" in strike.ruling.add or not HELPLESS.isdisjoint(target.conditions)


def roll_damage(
    scene: Scene,
    attack: Attack,
    strike: CrusadeStrike,
    degrees: int = 0,
    dice: Dice | None = None,
    rule: str = "",
    shared: bool = False,
) -> RolledDamage:
    """Roll the weapon's damage, or the `dice` of `rule`. A Blast's roll may be `shared`."""
    attacker, weapon, options = strike.attacker, strike.weapon, scene.options
    if not (dice := dice or get_weapon_dice(scene, weapon)):
        return RolledDamage(0, False)
    is_doubled = not shared and _is_damage_doubled(scene, strike, attack.target)
    times = options.helpless_rolls if is_doubled else 1
    dice, degrees = _build_dice(dice, weapon, times, options), degrees if options.dos_damage else 0
    parts = list_strength_modifiers(scene, strike, attack)
    if engine.has_grants(scene, attacker, attack):
        throw = engine.changed_dice(scene, attacker, ("damage",), dice, attack)
        amount, has_ten, gain = engine.read_amount(
            scene, throw, attacker, "damage", _interpret_roll, degrees, throw.dice
        )
        amount += engine.roll_extra(scene, throw, attacker)
        parts = parts if shared else engine.adjusted(scene, attacker, "damage", parts, attack)
    else:
        amount, has_ten, gain = scene.read(dice, attacker, "damage", _interpret_roll, degrees, dice)
    if options.helpless_doubles_bonuses:
        parts *= times
    if gain:
        parts += (Modifier(gain, f"for {degrees} DoS in place of a die", "cr.damage"),)
    if log := scene.log:
        if times > 1:
            frequency = "twice" if times == 2 else f"{times} times"
            log.say("cr.helpless", "helpless", f"the damage dice are rolled {frequency}")
        tearing = "Tearing drops the lowest (cr.qualities)" if "tearing" in weapon.qualities else ""
        rule = rule or ("cr.unarmed" if weapon is UNARMED else "cr.damage")
        log.roll(attacker, rule, "damage", parts, note=tearing)
    # cr.unarmed is core, so a bare hand's 10 counts whatever the option says.
    has_ten = has_ten and (options.zealous_hatred or weapon is UNARMED)
    return RolledDamage(max(0, amount + engine.total(parts)), has_ten)


def resolve_hit(
    scene: Scene, attack: Attack, strike: CrusadeStrike, location: str, degrees: int
) -> None:
    """A step: roll and apply the damage of one hit."""
    attacker, target, weapon = attack.attacker, attack.target, strike.weapon
    if attack.facts:
        attack = attack.knowing(location=location)
    damage_roll = roll_damage(scene, attack, strike, degrees)
    sources: Cover = ()
    if not weapon.melee or scene.options.cover_in_melee:
        sources = cover.list_sources(scene, attacker.at, attacker.space, target, location)
    remaining = apply_damage(scene, attack, strike, location, sources, damage_roll)
    if weapon is UNARMED:
        # cr.unarmed: damage of at least the target's TB also gives one Fatigue.
        toughness = numbers.compute_bonus(scene, target, "t", attack)
        amount = remaining + toughness if scene.options.fatigue_after_armor else damage_roll.amount
        if amount >= toughness:
            scene.then(wounds.apply_fatigue, target, scene.options.unarmed_fatigue, "cr.unarmed")


def apply_unarmed_damage(
    scene: Scene, attack: Attack, strike: CrusadeStrike, dice: Dice, fatigue: int, rule: str
) -> None:
    """A step: deal `dice` + SB to the body, and `fatigue`, for Knock Down or a grapple."""
    attack = attack.knowing(location="body", damage_type="impact")
    rolled = roll_damage(scene, attack, strike, dice=dice, rule=rule)
    apply_damage(scene, attack, strike, "body", (), rolled)
    scene.then(wounds.apply_fatigue, attack.target, fatigue, rule)


def apply_effect_damage(
    scene: Scene, target: CrusadeCreature, amount: int, cause: engine.Cause
) -> None:
    """Reduce non-attack damage by TB and the armour at option `unrolled_location`.

    This applies to an effect's damage only if it has a type, and to the GM's on request.
    """
    if not (cause.type or cause.rule.startswith("gm")):
        return scene.ruleset.damage(scene, target, amount, cause)
    location = scene.options.unrolled_location
    attack = Attack(target, target, ()).knowing(damage_type=cause.type, location=location)
    if (remaining := _reduce_damage(scene, attack, location, amount)) > 0:
        scene.ruleset.damage(scene, target, remaining, cause)


def apply_damage(
    scene: Scene,
    attack: Attack,
    strike: CrusadeStrike,
    location: str,
    sources: Cover,
    damage_roll: RolledDamage,
) -> int:
    """Subtract cover, armour and TB, and queue the wound. The result may be negative."""
    options, attacker, target = scene.options, attack.attacker, attack.target
    amount = engine.incoming(scene, attack, damage_roll.amount)
    pen = engine.adjusted_number(scene, attacker, "pen", strike.weapon.pen, attack, "cr.damage")
    pen = max(0, pen)
    square, points = cover.find_intact_cover(scene, target, location, sources, strike.ruling)
    if points:
        points = max(0, engine.adjusted_number(scene, target, "cover", points, attack, "cr.cover"))
    cover_pen = min(pen, points) if options.pen_lowers_cover else 0
    cover_parts: Modifiers = ()
    if points:
        source = f"cover at {format_square(square)}" if square else "cover"
        cover_parts = (
            Modifier(-points, source, "cr.cover"),
            Modifier(cover_pen, "pen", "cr.damage"),
        )
    remaining = _reduce_damage(scene, attack, location, amount, pen - cover_pen, cover_parts)
    if square and points and amount > points - cover_pen:
        cover.apply_wear(scene, square)
    label = location if options.critical_table else "damage"
    cause = engine.Cause("cr.damage", label, attacker)
    details = wounds.describe_hit(scene, attack, location)
    if remaining > 0:
        scene.then(wounds.apply_wounds, target, remaining, cause, details)
        # Without a critical table the roll is only recorded, so odds skips it.
        if damage_roll.has_ten and (scene.keeps_records or scene.log or options.critical_table):
            scene.then(wounds.roll_zealous_hatred, attacker, target, location, details)
    elif damage_roll.has_ten:
        text = f"Zealous Hatred: a hit that dealt nothing deals {options.zealous_damage}"
        scene.say("cr.zealous", "zealous", text)
        scene.then(wounds.apply_wounds, target, options.zealous_damage, cause, details)
    if damage_roll.has_ten:
        engine.critical_hit(scene, attack, max(0, remaining) or options.zealous_damage)
    return remaining


def _reduce_damage(
    scene: Scene,
    attack: Attack,
    location: str,
    amount: int,
    pen: int = 0,
    cover_parts: Modifiers = (),
) -> int:
    """cr.damage: return `amount` after `cover_parts`, armour less `pen`, and TB."""
    target = attack.target
    base_armor = Modifier(target.sheet.get_armor(location), "armour", "cr.damage")
    armor_parts = engine.adjusted(scene, target, "armor", (base_armor,), attack)
    armor = max(0, points := engine.total(armor_parts))
    toughness = numbers.compute_bonus(scene, target, "t", attack, "cr.damage")
    remaining = amount + engine.total(cover_parts) - max(0, armor - pen) - toughness
    if log := scene.log:
        parts = [
            Modifier(amount, "damage", "cr.damage"),
            *cover_parts,
            *(modifier._replace(value=-modifier.value) for modifier in armor_parts),
            Modifier(points - armor, "as armour stops at 0", "cr.damage"),
            Modifier(min(pen, armor), "pen", "cr.damage"),
            Modifier(-toughness, "TB", "cr.damage"),
        ]
        subject = f"{target}'s {locations.format_location(location)}"
        rule = "cr.cover" if cover_parts else "cr.damage"
        public = f"{subject} is behind cover" if cover_parts else subject
        parts, note = [part for part in parts if part.value], "so none" if remaining < 0 else ""
        log.sum(target, rule, "wound", parts, name=f"{subject}:", note=note, public=public)
    return remaining
