"""Rolls and dice labels shared by several rulesets."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from fractions import Fraction
from typing import Any

from fracas.dice import D20, Dice, DiceError
from fracas.engine.abilities.attack import build_fact_carrier
from fracas.engine.abilities.checks import Check, roll_check
from fracas.engine.abilities.dice_modifiers import roll_amount
from fracas.engine.abilities.sources import can_modify_rolls, is_read
from fracas.engine.model.modifiers import Modifiers, format_number, total
from fracas.engine.model.state import Creature
from fracas.engine.odds.budget import RUN_COST, WorkBudget
from fracas.engine.odds.enumerating_dice import EnumeratingDiceSource
from fracas.engine.state.scene import AnyScene
from fracas.kit.attack import CRITICAL, HIT, MISS, Result


def lowest_face(needed: int, natural_rolls: bool, dice: Dice = D20) -> int:
    """Return the lowest successful roll. With `natural_rolls`, 1 fails and 20 succeeds."""
    if natural_rolls:
        return min(max(needed, dice.minimum + 1), dice.maximum)
    return min(max(needed, dice.minimum), dice.maximum + 1)


def natural_note(scene: AnyScene, natural_rolls: bool, rule: str, dice: Dice = D20) -> str:
    """Return a log note if the last roll was a natural minimum or maximum, else ''."""
    if not (natural_rolls and scene.log):
        return ""
    face = scene.log.rolls[0].total
    return f"a natural {face} ({rule})" if face in (dice.minimum, dice.maximum) else ""


def roll_to_meet(
    scene: AnyScene, check: Check, dc: int, natural_rolls: bool = False, threat: int | None = None
) -> Result:
    """Roll `check` against `dc`. A success on a face of at least `threat` is critical."""
    is_modifiable, bonus = can_modify_rolls(scene), total(check.parts)
    if not (is_modifiable or natural_rolls or threat):
        return HIT if scene.meets(check.dice, dc - bonus, check.who, check.why) else MISS
    attack, dice = check.attack, check.dice
    fail_face, success_face = (dice.minimum, dice.maximum) if natural_rolls else (None, None)
    args = bonus, dc, fail_face, success_face, threat
    if not is_modifiable:
        return scene.sort(dice, check.who, check.why, _classify_roll, 0, *args)
    keeps_total = bool(
        attack and (is_read(scene, attack, "total") or is_read(scene, attack, "margin"))
    )
    return roll_check(scene, check, _classify_roll, *args, keeps_total)


def roll_to_meet_each(
    scene: AnyScene,
    check: Check,
    sums: tuple[tuple[int, int], ...],
    natural_rolls: bool = False,
    threat: int | None = None,
) -> tuple[Result, ...]:
    """Roll once against several targets. `sums` has (bonus, DC) for each target."""
    dice, keeps_total = check.dice, not scene.catalog.usage.facts.isdisjoint(("total", "margin"))
    fail_face, success_face = (dice.minimum, dice.maximum) if natural_rolls else (None, None)
    args = sums, fail_face, success_face, threat, keeps_total
    return roll_check(scene, check, _classify_rolls, *args)[1]


def _classify_rolls(
    face: int, added: int, sums: tuple[tuple[int, int], ...], *args: Any
) -> tuple[bool, tuple[Result, ...]]:
    """Return (whether all targets are hit, results). Reactions to the roll read the first."""
    results = tuple([_classify_roll(face, added, bonus, dc, *args) for bonus, dc in sums])
    return all(result.hits for result in results), results


def _classify_roll(
    face: int,
    added: int,
    bonus: int,
    dc: int,
    fail_face: int | None,
    success_face: int | None,
    threat: int | None,
    keeps_total: bool = False,
) -> Result:
    roll_total = face + added + bonus
    if face != success_face and (face == fail_face or roll_total < dc):
        return MISS
    result = CRITICAL if threat is not None and face >= threat else HIT
    if keeps_total:
        return result._replace(total=roll_total, margin=max(0, roll_total - dc))
    return result


def roll_initiative(
    scene: AnyScene, creature: Creature, dice: Dice, parts: Modifiers, rule: str
) -> int:
    carrier = build_fact_carrier(creature)
    rolled = roll_amount(scene, "initiative", dice, carrier, creature, "initiative")
    if log := scene.log:
        log.roll(creature, rule, "initiative", parts, note=str(creature))
    return rolled + total(parts)


def mean_of[*Args](scene: AnyScene, rule: Callable[[Any, *Args], int], *args: *Args) -> Fraction:
    """Return the exact mean of `rule(scene, *args)`, which rolls dice and changes nothing.

    For a boolean rule, the mean is its probability.
    """
    budget = WorkBudget()
    paths, mean = EnumeratingDiceSource(budget), Fraction(0)
    scene_copy = copy(scene).install_parts(chance=paths)
    scene_copy.log = None
    while True:
        budget.spend_work(RUN_COST)
        value = rule(scene_copy, *args)
        mean += Fraction(value * paths.weight, paths.denominator)
        if not paths.advance_path():
            return mean


def signed(value: int) -> str:
    """Format `value` with its sign: +3, −2, +0."""
    return format_number(value) if value < 0 else f"+{value}"


def dice_label(dice: Dice, bonus: int = 0) -> str:
    """Format `dice` plus `bonus` for a label: 2d6+4."""
    if dice.constant:
        with suppress(DiceError):  # The sum may be larger than dice allow.
            return str(dice.plus(bonus))
    return f"{dice}{signed(bonus)}" if bonus else str(dice)
