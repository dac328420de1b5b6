"""cr.ready: held and stowed items, and transfers between creatures."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from fracas import engine, kit
from fracas.engine import Cost, Objection
from fracas.errors import IllegalAction
from fracas.rules.crusade.sheet import CrusadeWeapon, format_item_names
from fracas.rules.crusade.state import CrusadeCreature, Scene, add_names, remove_names


def equip_weapons(creature: CrusadeCreature) -> None:
    """Set the hands from the sheet. By default the first weapon is in the primary hand."""
    weapons = creature.sheet.weapons
    by_hand = {weapon.hand: weapon.id for weapon in weapons if weapon.hand}
    creature.primary, creature.secondary = by_hand.get("primary"), by_hand.get("secondary")
    default = next((weapon for weapon in weapons if not weapon.hand), None)
    if not creature.primary and default and not (creature.secondary and default.two_handed):
        creature.primary = default.id


@lru_cache(maxsize=256)
def _copy_taken_weapon(weapon: CrusadeWeapon, name: str) -> CrusadeWeapon:
    """Return a copy of `weapon` called `name`. The spare clips stay with the owner."""
    spares = {} if weapon.clips is None else {"clips": 0}
    return weapon.model_copy(update={"id": name, "hand": None} | spares)


def find_weapon(scene: Scene, creature: CrusadeCreature, name: str | None) -> CrusadeWeapon | None:
    """Return the weapon `name`, or None. One taken from another is named `owner.item`."""
    for weapon in creature.sheet.weapons:
        if weapon.id == name:
            return weapon
    if name is None or name not in creature.taken:
        return None
    owner_id, _, own_name = name.partition(".")
    owner = scene.creatures.get(owner_id)
    original = kit.by_id(owner.sheet.weapons, own_name) if owner else None
    return original and _copy_taken_weapon(original, name)


def list_held_weapons(scene: Scene, creature: CrusadeCreature) -> list[CrusadeWeapon]:
    """Return the held weapons, the primary first."""
    primary = find_weapon(scene, creature, creature.primary)
    if creature.secondary and (secondary := find_weapon(scene, creature, creature.secondary)):
        return [primary, secondary] if primary else [secondary]
    return [primary] if primary else []


def list_held_guns(
    scene: Scene, creature: CrusadeCreature, name: str | None
) -> list[CrusadeWeapon]:
    """Return the held guns, or only the one called `name`."""
    weapons = list_held_weapons(scene, creature)
    return [weapon for weapon in weapons if weapon.gun and name in (None, weapon.id)]


def list_weapons(scene: Scene, creature: CrusadeCreature) -> list[CrusadeWeapon]:
    """Return the weapons of `creature`, including dropped and lost ones."""
    taken = [find_weapon(scene, creature, name) for name in creature.taken]
    return [*creature.sheet.weapons, *filter(None, taken)]


def describe_hands(scene: Scene, creature: CrusadeCreature) -> Iterator[tuple[str, str | int]]:
    """Yield (label, value) for each held item, its rounds and its spare clips."""
    sides = ("right", "left") if creature.sheet.primary_hand == "right" else ("left", "right")
    for side, name in zip(sides, (creature.primary, creature.secondary), strict=True):
        if weapon := find_weapon(scene, creature, name):
            rounds = f" {creature.get_rounds(weapon)}/{weapon.clip}" if weapon.clip else ""
            jam = ", jammed" if name in creature.jammed else ""
            yield "both hands" if weapon.two_handed else f"{side} hand", f"{weapon}{rounds}{jam}"
            if (clips := creature.get_spare_clips(weapon)) is not None:
                yield f"spare {weapon} clips", clips
        elif name:
            yield f"{side} hand", format_item_names(name)


def is_carrying(scene: Scene, creature: CrusadeCreature, name: str) -> bool:
    """Whether `creature` has its item `name`: not dropped, thrown or taken by another."""
    if not (weapon := find_weapon(scene, creature, name)):
        absent_names = [*creature.lost, *kit.list_dropped(scene, creature)]
        return creature.item_names.count(name) > absent_names.count(name)
    if name in creature.lost:
        return False
    if weapon.thrown:
        return creature.get_rounds(weapon) > 0
    return name not in kit.on_the_ground(scene, creature)


def is_at_hand(scene: Scene, creature: CrusadeCreature, name: str) -> bool:
    """Whether `creature` carries its item `name`, or could pick it up."""
    is_near = name in kit.within_grasp(scene, creature) and creature.owns_item(name)
    return is_near or is_carrying(scene, creature, name)


def require_item(scene: Scene, creature: CrusadeCreature, name: str) -> None:
    if not creature.owns_item(name):
        raise IllegalAction("cr.ready", f"{creature} has no {name}")
    if not is_at_hand(scene, creature, name):
        raise IllegalAction("cr.ready", f"{creature} has no {name} within reach")


def find_stowed_item(scene: Scene, creature: CrusadeCreature) -> str | None:
    """Return the first item that `creature` could draw, or None."""
    names = (name for name in creature.item_names if not creature.is_holding(name))
    return next((name for name in names if is_at_hand(scene, creature, name)), None)


def choose_hand(
    scene: Scene, creature: CrusadeCreature, name: str, hand: str | None
) -> tuple[str, list[str]]:
    """Return (hand, displaced items) for `name`: `hand`, its default hand, or a free one."""
    weapon = find_weapon(scene, creature, name)
    primary = None if creature.primary == name else creature.primary
    secondary = None if creature.secondary == name else creature.secondary
    primary_weapon = find_weapon(scene, creature, primary)
    are_both_full = primary_weapon is not None and primary_weapon.two_handed
    if weapon and weapon.two_handed:
        hand, displaced = "primary", [primary, secondary]
    else:
        is_secondary_free = primary and not (secondary or are_both_full)
        hand = hand or (weapon and weapon.hand) or ("secondary" if is_secondary_free else "primary")
        displaced = [primary if are_both_full or hand == "primary" else secondary]
    return hand, [item for item in displaced if item]


def find_hands_objection(
    scene: Scene, creature: CrusadeCreature, name: str, hand: str | None
) -> Objection | None:
    """cr.ready: stowing is a Ready of its own, and only dropping is free."""
    if scene.options.ready_swaps or not (
        displaced_items := choose_hand(scene, creature, name, hand)[1]
    ):
        return None
    item = format_item_names(displaced_items[0])
    return Objection("cr.ready", f"{creature} must first stow or drop the {item}")


def draw_item(
    scene: Scene, creature: CrusadeCreature, name: str, hand: str | None, drops: bool = False
) -> None:
    """Put item `name` in a hand. Displaced items are stowed, or dropped if `drops`."""
    _pick_up_item(scene, creature, name)
    hand, displaced = choose_hand(scene, creature, name, hand)
    suffix = " in the off hand" if hand == "secondary" else ""
    if displaced:
        suffix += f", and {'drops' if drops else 'stows'} the {format_item_names(*displaced)}"
    scene.heading("cr.ready", f"{creature} readies the {format_item_names(name)}{suffix}")
    for item in displaced:
        if drops:
            drop_item(scene, creature, item, "cr.ready")
        creature.release_item(item)
    creature.release_item(name)
    setattr(creature, hand, name)


def _pick_up_item(scene: Scene, creature: CrusadeCreature, name: str) -> None:
    if name in kit.within_grasp(scene, creature):
        mark_count = len(scene.table.marks)
        kit.take_up(scene, creature, name)
        weapon = find_weapon(scene, creature, name)
        if weapon and weapon.thrown:
            picked_count = mark_count - len(scene.table.marks)
            creature.set_rounds(weapon, creature.get_rounds(weapon) + picked_count)


def find_item_maneuver(scene: Scene, item: str) -> engine.Maneuver | None:
    """Return the maneuver that defines the effect of `item`, or None if the GM narrates it."""
    return scene.encounter.maneuvers.get(format_item_names(item))


def add_use_cost(scene: Scene, cost: Cost, item: str) -> Cost:
    maneuver = find_item_maneuver(scene, item)
    return cost._replace(use=item, uses=maneuver.uses) if maneuver else cost


def apply_item(scene: Scene, creature: CrusadeCreature, item: str) -> None:
    _pick_up_item(scene, creature, item)
    if maneuver := find_item_maneuver(scene, item):
        rule = maneuver.rule or "homebrew.effect"
        engine.inflict(scene, maneuver.effects, creature, creature, rule, maneuver.id)


def seize_item(scene: Scene, creature: CrusadeCreature, holder: CrusadeCreature, name: str) -> str:
    """Take item `name` from `holder`, with its ammunition, and return its new name."""
    if not (weapon := find_weapon(scene, holder, name)):
        with kit.transfer_uses(scene, format_item_names(name), holder, creature):
            new_name = _change_owner(creature, holder, name)
        if find_item_maneuver(scene, name):
            creature.used = kit.with_count(creature.used, new_name, kit.count_of(holder.used, name))
        return new_name
    new_name = _change_owner(creature, holder, name)
    if taken_weapon := find_weapon(scene, creature, new_name):
        creature.set_rounds(taken_weapon, holder.get_rounds(weapon))
        jammed = remove_names(creature.jammed, new_name)
        creature.jammed = add_names(jammed, new_name) if name in holder.jammed else jammed
    return new_name


def _change_owner(receiver: CrusadeCreature, holder: CrusadeCreature, name: str) -> str:
    """Move one item called `name` from `holder` to `receiver`, and return its new name."""
    owner_id, _, plain_name = name.rpartition(".")
    holder.release_item(name)
    if owner_id:
        holder.taken = _remove_name(holder.taken, name)
    else:
        holder.lost = tuple(sorted((*holder.lost, name)))
    if owner_id == receiver.id:
        receiver.lost = _remove_name(receiver.lost, plain_name)
        return plain_name
    new_name = f"{owner_id or holder.id}.{plain_name}"
    receiver.taken = tuple(sorted((*receiver.taken, new_name)))
    return new_name


def _remove_name(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple((Counter(names) - Counter([name])).elements())


def drop_item(scene: Scene, creature: CrusadeCreature, name: str, rule: str) -> None:
    creature.release_item(name)
    weapon = find_weapon(scene, creature, name)
    if weapon and weapon.thrown:
        creature.set_rounds(weapon, max(0, creature.get_rounds(weapon) - 1))
    kit.drop(scene, creature, name, creature.at, rule)


def disarm_creature(scene: Scene, target: CrusadeCreature, rule: str) -> None:
    """Drop the first held weapon, or destroy it if an ability denies its retrieval."""
    for weapon in list_held_weapons(scene, target)[:1]:
        attack = weapon.build_attack(target)
        if weapon.thrown or not engine.denied(scene, target, "retrieval", attack):
            drop_item(scene, target, weapon.id, rule)
        else:
            target.release_item(weapon.id)
            target.lost = add_names(target.lost, weapon.id)
            scene.say(rule, "destroyed", f"{target}'s {weapon} is destroyed")
