"""The held weapon, and each weapon's ammunition, heat, range and reach."""

from bisect import bisect_left

from fracas import engine, kit
from fracas.board import Square
from fracas.engine import Objection
from fracas.errors import IllegalAction
from fracas.rules.saga.creature import LAST_STEP, SagaCreature, Scene
from fracas.rules.saga.sheet import SagaWeapon

UNLIMITED = 10**9


def get_weapon_hp(scene: Scene, creature: SagaCreature, weapon: SagaWeapon) -> int:
    max_hp = weapon.hp or scene.options.weapon_hp
    return max(0, max_hp - kit.count_of(creature.weapon_damage, weapon.id))


def find_damage_objection(
    scene: Scene, creature: SagaCreature, weapon: SagaWeapon
) -> Objection | None:
    """saga.object: a weapon stops working at 0 hit points, or at the end of its track."""
    if creature.weapon_damage or creature.weapon_tracks:
        is_disabled = kit.count_of(creature.weapon_tracks, weapon.id) >= LAST_STEP
        if is_disabled or not get_weapon_hp(scene, creature, weapon):
            return Objection("saga.object", f"{creature}'s {weapon.id} no longer works")
    return None


def is_usable(scene: Scene, creature: SagaCreature, weapon: SagaWeapon) -> bool:
    """Return whether `weapon` works, and `creature` has an arm for it if it needs one."""
    has_arm = weapon.kind == "unarmed" or not creature.has_lost("arm")
    return has_arm and not find_damage_objection(scene, creature, weapon)


def list_carried_weapons(scene: Scene, creature: SagaCreature) -> list[SagaWeapon]:
    """Return `creature`'s weapons that work and are not on the ground."""
    weapons = kit.carried(scene, creature, creature.sheet.weapons)
    return [weapon for weapon in weapons if not find_damage_objection(scene, creature, weapon)]


def get_weapon(scene: Scene, creature: SagaCreature, name: str | None) -> SagaWeapon:
    """Return the weapon `name`, or else the held one, or else the unarmed strike."""
    if not (weapon := creature.sheet.weapons_by_id.get(name or creature.held)):
        return creature.sheet.unarmed_weapon
    if weapon.id != creature.held and weapon.id in kit.on_the_ground(scene, creature):
        raise IllegalAction("saga.attack", f"{creature} must first pick up the {weapon.id}")
    return weapon


def needs_retrieval(scene: Scene, creature: SagaCreature, weapon: SagaWeapon) -> bool:
    """saga.provoke-action: return whether `weapon` is stored and option `free_draw` is off."""
    return weapon.id != creature.held and weapon.kind != "unarmed" and not scene.options.free_draw


def get_default_grip(creature: SagaCreature, weapon: SagaWeapon) -> int:
    return 2 if weapon.hands == 2 and creature.has_two_hands() else 1


def wield_weapon(creature: SagaCreature, weapon: SagaWeapon, hands: int) -> None:
    """Make `weapon` the held one. An unarmed or thrown attack leaves the held one unchanged."""
    if weapon.kind not in ("unarmed", "thrown"):
        creature.held, creature.grip = weapon.id, None if hands == weapon.hands else hands


def get_range_bands(scene: Scene, weapon: SagaWeapon) -> tuple[int, ...]:
    """saga.range: return the maximum distance of each of the four bands."""
    if weapon.bands:
        return weapon.bands
    if weapon.kind == "thrown" and not weapon.range:
        return scene.options.thrown_bands
    first = weapon.range or scene.options.range
    return first, 2 * first, 3 * first, 4 * first


def get_band_index(
    scene: Scene, attacker: SagaCreature, weapon: SagaWeapon, to: Square, space: int
) -> int:
    """Return the range band index of the space at `to`. Beyond range, return the last."""
    distance = scene.board.distance(attacker.at, to, attacker.space, space)
    return bisect_left(get_range_bands(scene, weapon), distance, 0, 3)


def compute_reach(scene: Scene, creature: SagaCreature, weapon: SagaWeapon | None = None) -> int:
    """Return the reach of `weapon`, or else `creature`'s longest."""
    base = weapon.reach if weapon else max([1, *(item.reach for item in creature.sheet.weapons)])
    return engine.adjusted_number(scene, creature, "reach", base)


# Ammunition and heat


def get_ammo(creature: SagaCreature, weapon: SagaWeapon) -> int:
    capacity = weapon.magazine
    return kit.count_of(creature.ammo, weapon.id, capacity) if capacity else UNLIMITED


def count_shots_to_overheat(creature: SagaCreature, weapon: SagaWeapon) -> int:
    limit = weapon.overheat
    return max(0, limit - kit.count_of(creature.heat, weapon.id)) if limit else UNLIMITED


def count_shots_left(creature: SagaCreature, weapon: SagaWeapon) -> int:
    return min(get_ammo(creature, weapon), count_shots_to_overheat(creature, weapon))


def find_shots_objection(
    creature: SagaCreature, weapon: SagaWeapon, shots: int, rule: str = ""
) -> Objection | None:
    if weapon.magazine and (remaining := get_ammo(creature, weapon)) < shots:
        state = f"has {remaining} of the {shots} shots needed" if remaining else "is empty"
        return Objection(rule or "saga.ranged", f"the {weapon.id} {state}")
    if weapon.overheat and (remaining := count_shots_to_overheat(creature, weapon)) < shots:
        state = (
            f"overheats after {remaining} of the {shots} shots" if remaining else "is overheated"
        )
        return Objection(rule or "saga.switching", f"the {weapon.id} {state}")
    return None


def record_shot(creature: SagaCreature, weapon: str) -> None:
    shots = kit.count_of(creature.fired, weapon) + 1
    creature.fired = kit.with_count(creature.fired, weapon, shots)


def spend_shots(
    scene: Scene, creature: SagaCreature, weapon: SagaWeapon, shots: int, rule: str
) -> None:
    if capacity := weapon.magazine:
        remaining = max(0, kit.count_of(creature.ammo, weapon.id, capacity) - shots)
        creature.ammo = kit.with_count(creature.ammo, weapon.id, remaining, capacity)
    if weapon.overheat:
        heat = min(weapon.overheat, kit.count_of(creature.heat, weapon.id) + shots)
        creature.heat = kit.with_count(creature.heat, weapon.id, heat)
    if (log := scene.log) and (state := format_supply(creature, weapon)):
        log.secret(creature, rule, "shots", f"{weapon.id}: {shots} spent, {state}")


def spend_shot(scene: Scene, creature: SagaCreature, weapon: SagaWeapon) -> None:
    if weapon.overheat:
        record_shot(creature, weapon.id)
    spend_shots(scene, creature, weapon, 1, "saga.ranged")


def format_supply(creature: SagaCreature, weapon: SagaWeapon) -> str:
    parts = [f"{get_ammo(creature, weapon)} of {weapon.magazine} left"] if weapon.magazine else []
    if weapon.overheat:
        suffix = "" if count_shots_to_overheat(creature, weapon) else " (overheated)"
        parts.append(f"heat {kit.count_of(creature.heat, weapon.id)} of {weapon.overheat}{suffix}")
    return ", ".join(parts)


def cool_weapons(scene: Scene, creature: SagaCreature) -> None:
    """saga.switching: heat clears at the end of a turn in which the weapon did not fire."""
    for weapon in (item.id for item in creature.sheet.weapons):
        heat = kit.count_of(creature.heat, weapon)
        if heat and not kit.count_of(creature.fired, weapon):
            heat = max(0, heat - (scene.options.cooling or heat))
            creature.heat = kit.with_count(creature.heat, weapon, heat)
            scene.secret(creature, "saga.switching", "heat", f"{weapon} cools to {heat}")
