"""Condition tracks: the body's, each limb's and each weapon's."""

from collections.abc import Iterable

from fracas import engine, kit
from fracas.engine import Modifier, Modifiers
from fracas.rules.saga import gear
from fracas.rules.saga.creature import LAST_STEP, SagaCreature, Scene
from fracas.rules.saga.sheet import SagaWeapon, get_limb_kind

#: Helplessness that comes from the track, and ends when the track rises.
TRACK_HELPLESS = engine.Effect("helpless", source="#track")


def get_penalty(scene: Scene, step: int) -> int:
    """saga.track: return the penalty at `step`: −1, −2, −5 or −10."""
    if step >= LAST_STEP:
        step = LAST_STEP - 1 if scene.options.helpless_keeps_penalty else 0
    return scene.options.track_penalties[step - 1] if step else 0


def get_modifiers(scene: Scene, step: int, label: str = "condition track") -> Modifiers:
    return (Modifier(get_penalty(scene, step), label, "saga.track"),) if step else ()


def get_limb_modifiers(scene: Scene, creature: SagaCreature, limbs: Iterable[str]) -> Modifiers:
    """saga.limb-track: return the penalties of the `limbs` in use."""
    parts = []
    for limb in limbs:
        if step := kit.count_of(creature.limb_tracks, limb):
            # Of modifiers with the same type, only the worst counts.
            kind = "" if scene.options.limb_penalties_add else get_limb_kind(limb)
            label = f"hurt {format_limb(limb)}"
            parts.append(Modifier(get_penalty(scene, step), label, "saga.limb-track", kind))
    return tuple(parts)


def format_limb(limb: str) -> str:
    return limb.replace("-", " ")


def _add_steps(step: int, steps: int) -> int:
    """Return `step` moved down the track, or up for negative `steps`, within its bounds."""
    return max(0, min(LAST_STEP, min(LAST_STEP, step) + steps))


def _format_step(scene: Scene, step: int, last_label: str) -> str:
    if step >= LAST_STEP:
        return last_label
    return f"step {step} ({kit.signed(get_penalty(scene, step))})" if step else "normal"


def move_body_track(
    scene: Scene, creature: SagaCreature, steps: int, rule: str, source_name: str = ""
) -> None:
    """Move `creature` by `steps`. `source_name` names the ability that causes it."""
    old_step = creature.track
    if (new_step := _add_steps(old_step, steps)) == old_step:
        return
    creature.track = new_step
    if log := scene.log:
        direction = "down" if steps > 0 else "up"
        step_text = _format_step(scene, new_step, "the last step")
        text = f"{creature} moves {direction} the condition track to {step_text}"
        log.say(rule, "track", f"{text}, by {source_name}" if source_name else text)
    if LAST_STEP in (old_step, new_step):
        sync_helpless(scene, creature)


def sync_helpless(scene: Scene, creature: SagaCreature) -> None:
    """Keep the condition consistent with the track, so that a predicate can test it."""
    if creature.track == LAST_STEP:
        if "helpless" not in creature.conditions and creature.is_combatant:
            engine.impose(scene, creature, TRACK_HELPLESS, "saga.track")
    elif engine.find_effect(creature, "helpless") == TRACK_HELPLESS:
        engine.lift(scene, creature, "helpless", "saga.track")


def move_limb_track(scene: Scene, creature: SagaCreature, limb: str, steps: int, rule: str) -> None:
    new_step = _add_steps(kit.count_of(creature.limb_tracks, limb), steps)
    creature.limb_tracks = kit.with_count(creature.limb_tracks, limb, new_step)
    step_text = _format_step(scene, new_step, "useless")
    scene.say(rule, "limb", f"{creature}'s {format_limb(limb)} is now {step_text}")


def move_weapon_track(
    scene: Scene, holder: SagaCreature, weapon: SagaWeapon, steps: int, rule: str
) -> None:
    """saga.object: at 0 hit points a weapon goes to the last step, where it leaves the hand."""
    old_step = kit.count_of(holder.weapon_tracks, weapon.id)
    new_step = (
        _add_steps(old_step, steps) if gear.get_weapon_hp(scene, holder, weapon) else LAST_STEP
    )
    if new_step == old_step:
        return
    holder.weapon_tracks = kit.with_count(holder.weapon_tracks, weapon.id, new_step)
    if new_step == LAST_STEP and holder.held == weapon.id:
        holder.held = holder.grip = None
    if log := scene.log:
        step_text = _format_step(scene, new_step, _get_broken_label(holder, weapon.id))
        log.say(rule, "weapon", f"{holder}'s {weapon.id} is now {step_text}")


def _get_broken_label(holder: SagaCreature, weapon: str) -> str:
    return "destroyed" if weapon in holder.destroyed_weapons else "disabled"


def list_conditions(creature: SagaCreature) -> list[str]:
    """Return the tracks as conditions: track-2, left-arm-1, head-useless, carbine-destroyed."""
    parts = [(limb, step, "useless") for limb, step in creature.limb_tracks]
    parts += [(w, step, _get_broken_label(creature, w)) for w, step in creature.weapon_tracks]
    names = [f"{name}-{step if step < LAST_STEP else label}" for name, step, label in parts if step]
    if step := creature.track:
        names.append(f"track-{step}" if step < LAST_STEP else "helpless")
    if creature.sheet.inanimate and not creature.up:
        names.append("destroyed" if creature.destroyed else "disabled")
    return names
