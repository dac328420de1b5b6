"""Damage resolution: DR, hit points, the threshold, limbs, objects and Devastating Injuries."""

from typing import NamedTuple

from fracas import engine, kit
from fracas.dice import Dice
from fracas.engine import Attack, Cause, Effect, Modifier, Modifiers
from fracas.rules.saga import defenses, gear, track
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.options import Injury, SagaOptions
from fracas.rules.saga.sheet import SagaWeapon, get_limb_kind

#: The tally of damage to a held weapon, which odds keeps apart from damage to its holder.
WEAPON_DAMAGE = "weapon_damage"


class SagaDamage(NamedTuple):
    """A hit, ready for its damage roll. It may be on a `limb` or a `held` weapon of the target."""

    dice: Dice
    parts: Modifiers
    minimum: int
    dr: int
    ignores_dr: bool
    multiplier: int
    blinds: bool
    limb: str | None
    held: SagaWeapon | None


def roll_damage(scene: Scene, attack: Attack, damage: SagaDamage) -> None:
    """saga.damage: dice and modifiers, doubled by a critical hit."""
    attacker = attack.attacker
    rolled = engine.roll_amount(scene, "damage", damage.dice, attack, attacker, "damage")
    rolled += engine.total(damage.parts)
    amount = max(rolled, damage.minimum)
    if log := scene.log:
        note = f"raised to {amount}" if amount > rolled else ""
        log.roll(attacker, "saga.damage", "damage", damage.parts, note=note)
        if damage.multiplier > 1:
            text = f"{amount} × {damage.multiplier} = {amount * damage.multiplier}"
            log.secret(attacker, "saga.damage", "critical", text)
    apply_hit(scene, attack, amount * damage.multiplier, damage)


def apply_hit(scene: Scene, attack: Attack, amount: int, damage: SagaDamage) -> None:
    target, amount = attack.target, engine.incoming(scene, attack, amount)
    if damage.dr:
        rule = "saga.object" if damage.held or target.sheet.inanimate else "saga.damage"
        if damage.ignores_dr:
            scene.say(rule, "DR", "a lightsaber ignores an object's DR")
        else:
            amount = apply_dr(scene, target, amount, damage.dr, rule)
    if damage.held:
        _damage_weapon(scene, target, damage.held, amount)
    else:
        cause = Cause("saga.damage", "damage", attack.attacker)
        apply_damage(scene, target, amount, cause, damage.limb, damage.blinds, attack)


def apply_dr(scene: Scene, target: SagaCreature, amount: int, dr: int, rule: str) -> int:
    remainder = max(0, amount - dr)
    if dr and (log := scene.log):
        log.secret(target, rule, "DR", f"{amount} less DR {dr} leaves {remainder}")
    return remainder


def apply_damage(
    scene: Scene,
    target: SagaCreature,
    amount: int,
    cause: Cause,
    limb: str | None = None,
    blinds: bool = False,
    attack: Attack | None = None,
) -> None:
    """Apply damage after DR: to hit points first, and then against the threshold."""
    was_intact = target.sheet.inanimate and target.up
    engine.Ruleset.damage(scene.ruleset, scene, target, amount, cause)
    if amount and not engine.denied(scene, target, "threshold", attack):
        is_broken = was_intact and not target.up
        scene.then(_apply_threshold, target, amount, attack, limb, blinds, is_broken)


def _meets_threshold(
    scene: Scene, owner: SagaCreature, amount: int, threshold: Modifiers, rule: str
) -> bool:
    is_met = amount >= engine.total(threshold)
    if log := scene.log:
        note = f"{'met' if is_met else 'not met'} by {amount}"
        if len(threshold) > 1:
            log.sum(owner, rule, "threshold", threshold, note=note)
        else:
            log.secret(owner, rule, "threshold", f"{engine.total(threshold)}, {note}")
    return is_met


def _apply_threshold(
    scene: Scene,
    target: SagaCreature,
    amount: int,
    attack: Attack | None,
    limb: str | None,
    blinds: bool,
    is_broken: bool,
) -> None:
    """saga.track: damage that meets the threshold moves a creature, or its limb, one step."""
    threshold = defenses.compute_threshold(scene, target, attack)
    is_met = _meets_threshold(scene, target, amount, threshold, "saga.track")
    if is_met and limb:
        _injure_limb(scene, target, limb, blinds)
    if is_met and (not limb or scene.options.limb_track == "both"):
        track.move_body_track(scene, target, 1, "saga.limb-track" if limb else "saga.track")
    if is_broken:
        target.destroyed = is_met
        state = "destroyed" if is_met else "disabled"
        scene.say("saga.object", state, f"{target} is {state}")


def _injure_limb(scene: Scene, target: SagaCreature, limb: str, blinds: bool) -> None:
    """saga.limb-effect: a head hit staggers, an arm hit disarms, and a leg hit forces kneeling."""
    rule, kind, weapon = "saga.limb-effect", get_limb_kind(limb), target.wielded_weapon
    holding_arms = target.list_working_limbs("arm")[: target.grip or weapon.hands] if weapon else []
    track.move_limb_track(scene, target, limb, scene.options.limb_steps, rule)
    if kind == "head":
        until = engine.next_turn_of(scene, target, "end", scene.options.condition_turns)
        engine.impose(scene, target, Effect("staggered", until), rule)
        if blinds:
            engine.impose(scene, target, Effect("blinded", until), rule)
    elif kind == "leg":
        if "prone" not in target.conditions:
            engine.impose(scene, target, "kneeling", rule)
    elif limb in holding_arms:
        scene.ruleset.disarm(scene, target, rule)


def _damage_weapon(scene: Scene, holder: SagaCreature, weapon: SagaWeapon, amount: int) -> None:
    """saga.object: a held weapon has hit points, a threshold and a track, as any object has."""
    options, rule, name = scene.options, "saga.object", weapon.id
    old_hp = gear.get_weapon_hp(scene, holder, weapon)
    new_hp = max(0, old_hp - amount)
    total_damage = kit.count_of(holder.weapon_damage, name) + old_hp - new_hp
    holder.weapon_damage = kit.with_count(holder.weapon_damage, name, total_damage)
    scene.tally(holder, WEAPON_DAMAGE, amount)
    text = f"{holder}'s {name} takes {amount}"
    scene.secret(holder, rule, "hp", f"{text}: {old_hp} → {new_hp}", text)
    if not amount:
        return
    base = options.weapon_threshold if weapon.threshold is None else weapon.threshold
    threshold: Modifiers = (Modifier(base, "base", "saga.sizes"),)
    if options.threshold_drops:
        threshold += track.get_modifiers(scene, kit.count_of(holder.weapon_tracks, name))
    is_met = _meets_threshold(scene, holder, amount, threshold, rule)
    if is_met and old_hp and not new_hp:
        holder.destroyed_weapons = tuple(sorted({*holder.destroyed_weapons, name}))
    track.move_weapon_track(scene, holder, weapon, 1 if is_met else 0, rule)


def roll_injury(scene: Scene, attack: Attack, die_count: int, held: SagaWeapon | None) -> None:
    """saga.injury: 2d20, 3d20 or 4d20, read by saga.injury-table."""
    attacker, target = attack.attacker, attack.target
    options, rule, purpose = scene.options, "saga.injury-table", "Devastating Injury"
    dice = options.injury_die.repeated(die_count)
    steps, row = scene.sort(dice, attacker, purpose, _look_up_injury, options)
    if log := scene.log:
        log.roll(attacker, "saga.injury", "injury")
        name = f"{row.name}, " if row and row.name else ""
        log.say(rule, "injury", f"a {purpose}: {name}{steps} step{'' if steps == 1 else 's'}")
    if held:
        track.move_weapon_track(scene, target, held, steps, rule)
        return
    track.move_body_track(scene, target, steps, rule)
    if row:
        engine.inflict(scene, row.effects, attacker, target, rule, "injury", attack)


def _look_up_injury(rolled: int, options: SagaOptions) -> tuple[int, Injury | None]:
    """saga.injury-table: return (steps, row) for `rolled`. Only a custom table has rows."""
    if not options.injury_table:
        return max(1, rolled // options.injury_divisor), None
    row = next((row for row in options.injury_table if row.least <= rolled <= row.most), None)
    return row.steps if row else 0, row
