"""Modifiers to dice: extra dice, a minimum or maximum face, and rerolls."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import reduce
from typing import Any, NamedTuple

from fracas.dice import Dice, Roll, parse
from fracas.engine.abilities.attack import Attack
from fracas.engine.abilities.evaluation import evaluate_formula, evaluate_integer
from fracas.engine.abilities.modifiers import list_active_modifiers
from fracas.engine.model.modifiers import Modifier, Modifiers
from fracas.engine.model.records import build_record, optimize_replace
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene

MAX_SPARE_DICE = 10


@optimize_replace
class ModifiedDice(NamedTuple):
    """Dice with the changes that abilities make to them."""

    dice: Dice
    #: The dice that abilities add, each with the modifier that names it.
    extra: tuple[tuple[Dice, Modifier], ...] = ()
    #: A die that shows this or less is rolled again.
    reroll: int = 0
    #: Several dice are all rolled twice: 1 keeps the higher total, and −1 the lower.
    twice: int = 0


def changed_dice(
    scene: AnyScene,
    owner: Creature,
    names: Iterable[str],
    dice: Dice,
    attack: Attack | None,
    under: bool = False,
) -> ModifiedDice:
    """Return `dice` as abilities modify them, logging each change. If `under`, low is better."""
    statistics, modifiers = scene.catalog.usage.dice_statistics, []
    for name in names:
        if name in statistics:
            modifiers += list_active_modifiers(scene, owner, name, attack)
    if not modifiers:
        return build_record(ModifiedDice, (dice, (), 0, 0))
    extra, reroll, twice = [], 0, set()
    for grant, scope in modifiers:
        if not (bonus := grant.bonus):
            continue
        if isinstance(value := evaluate_formula(scene, bonus.value, scope), Dice):
            extra.append((value, grant.modifier))
        notes = []
        for _ in range(spare := min(evaluate_integer(scene, bonus.spare, scope), MAX_SPARE_DICE)):
            dice = dice.with_spare()
        if spare > 0:
            notes.append(f"{spare} more, and the lowest dropped")
        if (min_face := evaluate_integer(scene, bonus.least_face, scope)) > 0:
            dice = dice.limited(least=min_face)
            notes.append(f"each counts for at least {min_face}")
        if (max_face := evaluate_integer(scene, bonus.most_face, scope)) > 0:
            dice = dice.limited(most=max_face)
            notes.append(f"each counts for at most {max_face}")
        if (reroll_face := evaluate_integer(scene, bonus.reroll, scope)) > 0:
            reroll = max(reroll, reroll_face)
            notes.append(f"one that shows {reroll_face} or less is rolled again")
        if bonus.roll_twice:
            twice.add(1 if (bonus.roll_twice == "better") != under else -1)
            notes.append(f"rolled twice, and the {bonus.roll_twice} kept")
        if notes and (log := scene.log):
            text = f"{grant.modifier.label}: {'; '.join(notes)}"
            log.secret(owner, grant.modifier.rule, "dice", text)
    if sum(twice) and dice.count == 1:
        return ModifiedDice(dice.twice(sum(twice) > 0), tuple(extra), reroll)
    return ModifiedDice(dice, tuple(extra), reroll, sum(twice) if dice.count else 0)


def label_last_roll(scene: AnyScene, source: Modifier, roller: Creature | None) -> None:
    """Append the label of `source` to the last logged roll, which is shown among others."""
    if log := scene.log:
        log.rolls[-1] = log.rolls[-1]._replace(text=f"{log.rolls[-1].text} {source.label}")
        if source.rule in scene.ruleset.default_rules:
            text = f"{source.label} adds {log.rolled_dice[-1]}"
            log.secret(roller, source.rule, "dice", text)


def classify_throw[T: Hashable](
    scene: AnyScene,
    throw: ModifiedDice,
    roller: Creature | None,
    purpose: str,
    classify: Callable[..., T],
    *args: Any,
) -> T:
    """Roll `throw` without its extra dice, and classify the total as `Scene.sort` does."""
    if throw.reroll:
        return classify(_roll_modified_dice(scene, throw, roller, purpose).total, *args)
    if throw.twice:
        totals = [scene.roll(throw.dice, roller, purpose) for _ in range(2)]
        return classify(totals[_select_roll(scene, totals, throw.twice)], *args)
    return scene.sort(throw.dice, roller, purpose, classify, *args)


def _roll_modified_dice(
    scene: AnyScene, modified_dice: ModifiedDice, roller: Creature | None, purpose: str
) -> Roll:
    if not modified_dice.twice:
        return _roll_with_rerolls(scene, modified_dice, roller, purpose)
    rolls = [_roll_with_rerolls(scene, modified_dice, roller, purpose) for _ in range(2)]
    return rolls[_select_roll(scene, [roll.total for roll in rolls], modified_dice.twice)]


def _select_roll(scene: AnyScene, totals: list[int], sign: int) -> int:
    index = int((totals[1] - totals[0]) * sign > 0)
    if log := scene.log:
        rolls = log.rolls[-2:]
        text = f"{rolls[index].text} (not {rolls[1 - index].text})"
        _join_rolls(scene, 2, totals[index], text)
    return index


def _roll_with_rerolls(
    scene: AnyScene, throw: ModifiedDice, roller: Creature | None, purpose: str
) -> Roll:
    first_roll = scene.read(throw.dice, roller, purpose, _return_value)
    faces, rerolled = list(first_roll.faces), []
    for index, (face, sides) in enumerate(zip(first_roll.faces, first_roll.sides, strict=True)):
        if face <= throw.reroll:
            faces[index] = scene.roll(parse(f"d{sides}"), roller, f"{purpose}, again")
            rerolled.append(f"{face}")
    face_iterator = iter(faces)
    roll = throw.dice.roll(lambda _: next(face_iterator))
    if rerolled and scene.log:
        text = f"{roll.text} (after {', '.join(rerolled)})"
        _join_rolls(scene, 1 + len(rerolled), roll.total, text)
    return roll


def _join_rolls(scene: AnyScene, count: int, total: int, text: str) -> None:
    """Replace the log's last `count` rolls with one that has all their faces."""
    assert scene.log is not None
    rolls = scene.log.rolls[-count:]
    faces = tuple([*roll.faces for roll in rolls])
    sides = tuple([*roll.sides for roll in rolls])
    kept = tuple([*roll.kept for roll in rolls])
    scene.log.rolls[-count:] = [Roll(total, faces, sides, kept, text)]


def _return_value[T: Hashable](value: T) -> T:
    return value


def roll_amount(
    scene: AnyScene,
    to: str,
    dice: Dice,
    attack: Attack | None,
    who: Creature | None,
    why: str,
    parts: Modifiers = (),
) -> int:
    """Roll `dice`, such as damage, as the attacker's abilities modify them. Return the total.

    `who` rolls them. `adjusted` adds constant bonuses, but a `bonus=` of dice in `parts` is rolled
    here.
    """
    usage = scene.catalog.usage
    bonus = list_bonus_dice(parts) if usage.has_bonus_dice else ()
    if not (attack and (bonus or to in usage.dice_statistics)):
        return scene.roll(dice, who, why)
    throw = changed_dice(scene, attack.attacker, (to,), dice, attack)
    throw = throw._replace(extra=throw.extra + bonus) if bonus else throw
    if throw.reroll or throw.twice:
        return roll_throw(scene, throw, who, why) + roll_extra(scene, throw, who)
    return _roll_combined_dice(scene, ((throw.dice, None), *throw.extra), who, why)


def list_bonus_dice(parts: Modifiers) -> tuple[tuple[Dice, Modifier], ...]:
    """gm.bonus: return the dice of each `bonus=` in `parts`, read from its label."""
    bonus_parts = [part for part in parts if part.rule == "gm.bonus" and not part.value]
    return tuple([(parse(part.label), part._replace(label="situational")) for part in bonus_parts])


def read_amount[T: Hashable](
    scene: AnyScene,
    throw: ModifiedDice,
    roller: Creature | None,
    purpose: str,
    meaning: Callable[..., T],
    *args: Any,
) -> T:
    """Like `Scene.read`, for a rule that reads the faces. Call `roll_extra` after it."""
    if throw.reroll or throw.twice:
        return meaning(_roll_modified_dice(scene, throw, roller, purpose), *args)
    return scene.read(throw.dice, roller, purpose, meaning, *args)


def roll_extra(scene: AnyScene, throw: ModifiedDice, roller: Creature | None) -> int:
    """Roll the dice that abilities add, and return their total."""
    purpose = " and ".join(dict.fromkeys(source.label for _, source in throw.extra))
    return _roll_combined_dice(scene, throw.extra, roller, purpose) if throw.extra else 0


def _roll_combined_dice(
    scene: AnyScene,
    groups: Sequence[tuple[Dice, Modifier | None]],
    roller: Creature | None,
    purpose: str,
) -> int:
    """Roll `groups` as one roll, which has far fewer outcomes for odds, and log them separately."""
    total = scene.roll(reduce(Dice.plus, [dice for dice, _ in groups]), roller, purpose)
    if log := scene.log:
        faces = iter(log.rolls.pop().faces)
        log.rolled_dice.pop()
        for dice, source in groups:
            log.rolls.append(dice.roll(lambda _: next(faces)))
            log.rolled_dice.append(dice)
            if source:
                label_last_roll(scene, source, roller)
    return total


def roll_throw(scene: AnyScene, throw: ModifiedDice, roller: Creature | None, purpose: str) -> int:
    """Return the total of `throw` without its extra dice, for one roll against many targets."""
    return int(classify_throw(scene, throw, roller, purpose, _return_value))


def extra_dice(scene: AnyScene, to: str, attack: Attack) -> Modifiers:
    """Roll and log the dice that abilities add for one target of a shared roll."""
    if to not in scene.catalog.usage.dice_statistics:
        return ()
    parts, attacker = [], attack.attacker
    for grant, scope in list_active_modifiers(scene, attacker, to, attack):
        value = evaluate_formula(scene, grant.bonus.value, scope) if grant.bonus else None
        if isinstance(value, Dice):
            source = grant.modifier
            parts.append(source._replace(value=scene.roll(value, attacker, source.label)))
            if log := scene.log:
                log.roll(attacker, source.rule, source.label)
    return tuple(parts)
