"""Applies abilities at each stage of an attack. `kit.AttackCourse` calls these for every game."""

from fracas.engine.abilities import triggers
from fracas.engine.abilities.attack import Attack
from fracas.engine.abilities.catalog import DEALT_SUFFIX
from fracas.engine.abilities.effects.context import InterruptChanges
from fracas.engine.abilities.modifiers import adjusted, apply_scaling, list_active_modifiers
from fracas.engine.abilities.triggers import run_interrupts, trigger
from fracas.engine.model.modifiers import Modifier, Modifiers, total
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene

#: The moments whose triggers run after the damage is dealt.
AFTER_DAMAGE_MOMENTS = frozenset(
    {"hit" + DEALT_SUFFIX, "critical" + DEALT_SUFFIX, "wound", "wounded", "fell"}
)


def declare_attack(scene: AnyScene, attack: Attack) -> Attack:
    """Run both creatures' triggers, and return `attack` with the modifiers that they add to it."""
    attacker, moments, grants = attack.attacker, scene.catalog.usage.moments, []
    for effect in attacker.effects:
        if effect.next_attack:
            grants += [(attacker.id, grant) for grant in effect.grants]
    if "attack" in moments:
        grants += run_interrupts(scene, attacker, "attack", attack).grants
    if "attacked" in moments and attack.target is not attacker:
        grants += run_interrupts(scene, attack.target, "attacked", attack).grants
    return attack._replace(grants=tuple(grants))


def redirected(scene: AnyScene, attack: Attack, target: Creature) -> Attack:
    """Return the declared `attack` against a further `target`, after that target's triggers."""
    if target is attack.target:
        return attack
    attack = attack._replace(target=target)
    if attack.grants is None:
        return attack
    target_grants = run_interrupts(scene, target, "attacked", attack).grants
    return attack._replace(grants=(*attack.grants, *target_grants))


def critical_hit(scene: AnyScene, attack: Attack, damage: int) -> None:
    """Queue the triggers on `critical`, in a game where only the damage dice show one."""
    if scene.catalog.usage.moments:
        attack = attack.knowing(critical=True)
        trigger(scene, attack.attacker, "critical", attack)
        trigger(scene, attack.attacker, "critical" + DEALT_SUFFIX, attack.knowing(damage=damage))


def resolve_hit_triggers(scene: AnyScene, attack: Attack, hits: int) -> tuple[Attack, int]:
    """Run the target's triggers for each hit. Return the attack and the uncancelled hit count."""
    for _ in range(hits):
        changes = run_interrupts(scene, attack.target, "being-hit", attack)
        hits -= changes.cancelled
        new_grants = [grant for grant in changes.grants if grant not in (attack.grants or ())]
        if new_grants or attack.grants is None:
            attack = attack._replace(grants=(*(attack.grants or ()), *new_grants))
    return attack, hits


def incoming(scene: AnyScene, attack: Attack, amount: int) -> int:
    """Return one hit's damage after both creatures' abilities, before the game's reductions."""
    usage = scene.catalog.usage
    is_scaled = "damage" in usage.scaled_statistics
    has_triggers = "damaging" in usage.moments or "being-damaged" in usage.moments
    if not (is_scaled or has_triggers or "damage-taken" in usage.statistics):
        return amount
    parts: Modifiers = (Modifier(amount, "rolled", "homebrew.modifier"),)
    if attack.kinds:
        if is_scaled:
            modifiers = list_active_modifiers(scene, attack.attacker, "damage", attack)
            parts = apply_scaling(scene, parts, modifiers)
        parts = _apply_damage_triggers(scene, attack.attacker, "damaging", attack, parts)
    parts = _apply_damage_triggers(scene, attack.target, "being-damaged", attack, parts)
    if "damage-taken" in usage.statistics:
        damage_attack = attack.knowing(damage=max(0, total(parts)))
        parts = adjusted(scene, attack.target, "damage-taken", parts, damage_attack)
    if total(parts) == amount:
        return amount
    if log := scene.log:
        rule = next(part.rule for part in parts[1:] if part.value)
        log.sum(attack.target, rule, "damage", parts, name=f"{attack.target} faces")
    return max(0, total(parts))


def _apply_damage_triggers(
    scene: AnyScene, subject: Creature, moment: str, attack: Attack, parts: Modifiers
) -> Modifiers:
    if moment in scene.catalog.usage.moments:
        for pending in triggers.iter_triggers(scene, subject, moment, attack):
            changes, damage = InterruptChanges(), max(0, total(parts))
            pending = pending.replace_attack(attack.knowing(damage=damage))
            triggers.run_trigger(scene, pending, changes, damage > 0, f"{damage} damage")
            parts += tuple(changes.added)
    return parts


def queue_damage_triggers(scene: AnyScene, attack: Attack, old_vitality: int, was_up: bool) -> None:
    """Queue the triggers that follow a hit's damage."""
    attacker, target = attack.attacker, attack.target
    damage = max(0, old_vitality - scene.ruleset.terms.vitality(target))
    # The amount is kept only if an ability reads it, as it multiplies the states of exact odds.
    attack = attack.knowing(damage=damage if "damage" in scene.catalog.usage.facts else None)
    if attack.kinds:
        trigger(scene, attacker, "hit" + DEALT_SUFFIX, attack)
        if attack.get_fact("critical"):
            trigger(scene, attacker, "critical" + DEALT_SUFFIX, attack)
        if damage:
            trigger(scene, attacker, "wound", attack)
    if damage:
        trigger(scene, target, "wounded", attack)
    if was_up and not target.up and attacker is not target:
        trigger(scene, attacker, "fell", attack)
