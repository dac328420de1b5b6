"""Characteristics, bonuses, pace and range with ability modifiers, and unit conversion."""

from fractions import Fraction

from fracas import engine
from fracas.engine import Attack
from fracas.rules.crusade.sheet import CHARACTERISTICS, CrusadeWeapon
from fracas.rules.crusade.state import CrusadeCreature, Scene


def compute_score(
    scene: Scene, creature: CrusadeCreature, characteristic: str, attack: Attack | None = None
) -> int:
    base: int = getattr(creature.sheet, CHARACTERISTICS[characteristic].field)
    return max(0, engine.adjusted_number(scene, creature, characteristic, base, attack))


def compute_bonus(
    scene: Scene, creature: CrusadeCreature, key: str, attack: Attack | None = None, rule: str = ""
) -> int:
    """Return a bonus such as SB: the characteristic's tens digit plus its Unnatural points.

    With a `rule`, ability modifiers are logged under it.
    """
    if not engine.has_grants(scene, creature, attack):
        return creature.sheet.bonus[key]
    names = CHARACTERISTICS[key]
    unnatural = getattr(creature.sheet.unnatural, names.field)
    unnatural = engine.adjusted_number(scene, creature, f"unnatural-{key}", unnatural, attack, rule)
    points = compute_score(scene, creature, key, attack) // 10 + max(0, unnatural)
    return max(0, engine.adjusted_number(scene, creature, names.bonus, points, attack, rule))


def compute_range(scene: Scene, creature: CrusadeCreature, weapon: CrusadeWeapon) -> int:
    """Return the range of `weapon` in metres, which may be a multiple of the user's SB."""
    metres = weapon.range or (weapon.range_sb or 0) * compute_bonus(scene, creature, "s")
    if not engine.has_grants(scene, creature):
        return metres
    attack = weapon.build_attack(creature)
    return max(0, engine.adjusted_number(scene, creature, "range", metres, attack))


def compute_pace(scene: Scene, creature: CrusadeCreature) -> int:
    """cr.sizes: a Half Move in metres is AB + size − 4, and at least 1."""
    size_bonus = scene.options.size_move * (creature.sheet.size - 4)
    metres = compute_bonus(scene, creature, "ag") + size_bonus
    return max(1, engine.adjusted_number(scene, creature, "move", metres))


def compute_move_budget(scene: Scene, creature: CrusadeCreature, times: int = 1) -> int:
    """Return `times` Half Moves in half squares. One step is always possible."""
    budget = int(2 * to_squares(scene, compute_pace(scene, creature) * times))
    if "prone" in creature.conditions:
        return max(2, budget // 2) if scene.options.crawling else 0
    return max(2, budget)


def to_squares(scene: Scene, metres: int) -> int | Fraction:
    """Return `metres` as an exact number of squares."""
    size = scene.options.metres_per_square
    return metres if size == 1 else metres / Fraction(size)


def is_within_metres(
    scene: Scene, source: CrusadeCreature, target: CrusadeCreature, metres: int
) -> bool:
    reach = to_squares(scene, metres)
    return scene.board.is_within(source.at, target.at, reach, source.space, target.space)
