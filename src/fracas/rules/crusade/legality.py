"""Whether the rules allow an attack: its mode, its weapon and its target. Nothing here rolls."""

from collections.abc import Iterable

from fracas import engine, kit
from fracas.board import Square, compute_gap
from fracas.engine import Objection
from fracas.errors import IllegalAction
from fracas.rules.crusade import melee, modes, numbers
from fracas.rules.crusade.modes import MELEE_MODES, CrusadeStrike, Target, format_target
from fracas.rules.crusade.sheet import UNARMED, CrusadeWeapon
from fracas.rules.crusade.state import CrusadeCreature, Scene


def list_usable_modes(
    creature: CrusadeCreature, weapon: CrusadeWeapon, mode_names: Iterable[str]
) -> list[str]:
    return [mode for mode in mode_names if not find_mode_objection(creature, weapon, mode)]


def find_mode_objection(
    creature: CrusadeCreature, weapon: CrusadeWeapon, mode: str
) -> Objection | None:
    if mode == "standard":
        return None
    rule = "cr.lightning" if mode == "lightning" else "cr.modes"
    if mode in MELEE_MODES and not weapon.melee:
        return Objection(rule, f"that takes a melee weapon or bare hands, not the {weapon}")
    if mode in ("swift", "lightning") and f"{mode}-attack" not in creature.sheet.talents:
        return Objection(rule, f"{creature} lacks the talent {mode}-attack")
    if mode == "lightning" and {"unbalanced", "unwieldy"}.intersection(weapon.qualities):
        return Objection(rule, f"the {weapon} is too clumsy for a Lightning Attack")
    if not modes.get_rate_of_fire(weapon, mode):
        rate = mode.removeprefix("suppress-")
        return Objection(rule, f"the {weapon} has no {rate}-auto rate of fire")
    if weapon.spray:
        return Objection("cr.qualities", "a Spray weapon makes only standard attacks")
    return None


def find_gun_objection(
    scene: Scene, creature: CrusadeCreature, weapon: CrusadeWeapon, at: Square
) -> Objection | None:
    """cr.guns: return the objection to firing or throwing `weapon` from `at`, or None."""
    if weapon.melee:
        return None
    if weapon.id in creature.jammed:
        return Objection("cr.guns", f"the {weapon} is jammed: reload it")
    if not creature.get_rounds(weapon) and (weapon.gun or creature.is_holding(weapon.id)):
        return Objection("cr.guns", f"the {weapon} is empty")
    is_restricted = weapon.kind != "pistol" and scene.options.only_pistols_in_melee
    if is_restricted and melee.list_opponents(scene, creature, at):
        return Objection("cr.guns", f"{creature} is engaged, and in melee only pistols fire")
    return None


def find_ability_objection(scene: Scene, strike: CrusadeStrike) -> Objection | None:
    """Return the objection of an ability that denies `strike`, in or out of turn."""
    denial = engine.denied(scene, strike.attacker, "attack", strike.build_attack(strike.attacker))
    return denial and Objection(denial.rule, f"{strike.attacker} cannot attack so: {denial.label}")


def list_weapon_objections(scene: Scene, strike: CrusadeStrike, at: Square) -> engine.Objections:
    """Return the objections to `strike` from `at` that do not depend on its target."""
    attacker, weapon = strike.attacker, strike.weapon
    if engine.has_grants(scene, attacker) and (denial := find_ability_objection(scene, strike)):
        return (denial,)
    mode_objection = find_mode_objection(attacker, weapon, strike.mode)
    return mode_objection, find_gun_objection(scene, attacker, weapon, at)


def compute_max_range(scene: Scene, creature: CrusadeCreature, weapon: CrusadeWeapon) -> int:
    """cr.guns: return the limit in metres. That of a Spray weapon is its range."""
    times = 1 if weapon.spray else scene.options.range_times
    return numbers.compute_range(scene, creature, weapon) * times


def find_reach_objection(
    scene: Scene, attacker: CrusadeCreature, at: Square, weapon: CrusadeWeapon, target: Target
) -> Objection | None:
    check = _find_range_objection if isinstance(target, tuple) else _find_cached_range_objection
    max_range = 0 if weapon.melee else compute_max_range(scene, attacker, weapon)
    return check(scene, attacker, at, target, weapon, max_range)


def _find_range_objection(
    scene: Scene,
    attacker: CrusadeCreature,
    at: Square,
    target: Target,
    weapon: CrusadeWeapon,
    max_range: int,
) -> Objection | None:
    if weapon.melee and isinstance(target, CrusadeCreature):
        rule = "cr.unarmed" if weapon is UNARMED else "cr.engaged"
        is_in_reach = melee.is_adjacent(scene, attacker, target, at)
        return None if is_in_reach else Objection(rule, f"{target} is out of reach")
    square, space = (target, 1) if isinstance(target, tuple) else (target.at, target.space)
    reach = numbers.to_squares(scene, max_range)
    if not scene.board.is_within(at, square, reach, attacker.space, space):
        reason = f"{format_target(target)} is beyond the {weapon}'s {max_range} metres"
        return Objection("cr.guns", reason)
    view = scene.board.view(at, square, attacker.space, space)
    if not view.effect:
        reason = f"{attacker} has no line of effect to {format_target(target)}"
        return Objection("board.effect", reason)
    if not view.sight and scene.options.shots_need_sight:
        return Objection("board.sight", f"{attacker} cannot see {format_target(target)}")
    return None


_find_cached_range_objection = kit.by_position(_find_range_objection)


def find_target_objection(
    scene: Scene, strike: CrusadeStrike, at: Square, target: Target
) -> Objection | None:
    attacker, weapon = strike.attacker, strike.weapon
    if target is attacker:
        raise IllegalAction("cr.modes", f"{attacker} cannot attack itself")
    if weapon.spray:
        require_direction(attacker, at, target if isinstance(target, tuple) else target.at)
        if isinstance(target, tuple):
            return None
    elif isinstance(target, tuple) and not weapon.scatters:
        raise IllegalAction("cr.modes", f"the {weapon} needs a creature to attack, not a square")
    return find_reach_objection(scene, attacker, at, weapon, target)


def require_direction(creature: CrusadeCreature, at: Square, toward: Square) -> None:
    if not compute_gap(at, toward, creature.space):
        raise IllegalAction("board.shapes", f"{creature}'s own square gives no direction")
