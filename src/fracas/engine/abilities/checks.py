"""Rolls for success or failure, with the dice that abilities add and the reactions to them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

from fracas.dice import Dice, Roll
from fracas.engine.abilities import dice_modifiers
from fracas.engine.abilities.attack import Attack, build_fact_carrier
from fracas.engine.abilities.catalog import collect_facts
from fracas.engine.abilities.dice_modifiers import ModifiedDice, changed_dice, classify_throw
from fracas.engine.abilities.effects.context import InterruptChanges
from fracas.engine.abilities.evaluation import evaluate_dice
from fracas.engine.abilities.triggers import PendingTrigger, iter_triggers, run_trigger
from fracas.engine.model.modifiers import Modifier, Modifiers, format_number, format_sum, total
from fracas.engine.state.scene import AnyScene

#: The limit on what reactions and extra dice add to or subtract from a roll.
MAX_ADJUSTMENT = 200
type _Classifier = tuple[Callable[..., Any], tuple[Any, ...]]


@dataclass(slots=True)
class Check:
    """A roll of `dice` by `who`. `names` are its bonus targets, such as reflex and saves."""

    who: Any
    names: tuple[str, ...]
    dice: Dice
    #: The modifiers so far, which a player sees before deciding on a reaction.
    parts: Modifiers
    attack: Attack | None
    why: str
    #: False for a forecast, which asks no creature and spends nothing.
    reactions: bool = True


def roll_check[T: Hashable](
    scene: AnyScene, check: Check, meaning: Callable[..., T], *args: Any
) -> T:
    """Roll `check`, and return `meaning(face, added, *args)`.

    `added` is what abilities add for the roller. The result, or the first field of a tuple, is true
    for a success. In the log, the first roll is the check's own and any others are additions.
    """
    usage = scene.catalog.usage
    roller, names, dice, purpose = check.who, check.names, check.dice, check.why
    bonus = dice_modifiers.list_bonus_dice(check.parts) if usage.has_bonus_dice else ()
    can_react = check.reactions and "roll" in usage.moments
    if not (bonus or can_react) and usage.dice_statistics.isdisjoint(names):
        return scene.sort(dice, roller, purpose, meaning, 0, *args)
    context = check.attack or build_fact_carrier(roller)
    if "test" in usage.facts and context.facts.get("test") != names:
        context = context.knowing(test=names)
    throw = changed_dice(scene, roller, names, dice, context, scene.ruleset.terms.rolls_under)
    throw = throw._replace(extra=throw.extra + bonus) if bonus else throw
    reactions = list(iter_triggers(scene, roller, "roll", context)) if can_react else []
    if not (reactions or throw.extra):
        return classify_throw(scene, throw, roller, purpose, meaning, 0, *args)
    bounds, low, high = [], 0, 0
    for pending in reactions:
        bounds.append(reaction_bounds := _compute_reaction_bounds(scene, pending))
        low, high = low + reaction_bounds[0], high + reaction_bounds[1]
    low, high = max(low, -MAX_ADJUSTMENT), min(high, MAX_ADJUSTMENT)
    # Exact odds merges rolls that have the same outcome under every adjustment, unless a reaction
    # reads the total.
    reads_total = "total" in usage.facts and any(
        "total" in collect_facts(pending.subscription.trigger) for pending in reactions
    )
    classifier: _Classifier = meaning, args
    if reads_total:
        classifier = _attach_total, (scene.ruleset.terms.rolls_under, meaning, args)
    outcomes = _roll_outcomes(scene, check, throw, low, high, classifier)
    added: list[Modifier] = []
    added_total = 0

    def get_outcome(extra: int = 0) -> Any:
        adjustment = added_total + extra
        return outcomes[(low if adjustment < low else min(adjustment, high)) - low]

    for pending, (minimum, maximum) in zip(reactions, bounds, strict=True):
        subscription, scope = pending
        passed, changes = _is_success(get_outcome()), InterruptChanges()
        effects = subscription.trigger.effects
        if pending is reactions[-1] and len(effects) == 1:
            is_bonus = not (effects[0].reroll or effects[0].reduce)
            if is_bonus and effects[0].to in ("target", "self"):
                changes.outcomes = tuple(map(get_outcome, range(min(maximum, MAX_ADJUSTMENT) + 1)))
        rerolls = any(effect.reroll for effect in effects)
        if scope.owner.side == roller.side:
            is_useful = not passed and (rerolls or _is_success(get_outcome(maximum)))
        else:
            is_useful = passed and (rerolls or not _is_success(get_outcome(minimum)))
        roll_context = context.knowing(failed=not passed)
        if reads_total:
            modifier_sum = 0 if scene.ruleset.terms.rolls_under else total(check.parts)
            roll_context = roll_context.knowing(total=get_outcome().total + modifier_sum)
        _run_reaction(scene, check, pending.replace_attack(roll_context), changes, is_useful, added)
        added += changes.added
        added_total = total(added)
        if changes.reroll:
            if log := scene.log:
                note = f"set aside for {subscription.ability.feature.id}"
                log.roll(roller, subscription.ability.rule, purpose, note=note)
            outcomes = _roll_outcomes(scene, check, throw, low, high, classifier)
    if log := scene.log:
        for value, label, *_ in added:
            log.rolls.append(Roll(int(value), (), (), (), f"{format_number(value)} {label}"))
    result: T = get_outcome().result if reads_total else get_outcome()
    return result


class _TotaledOutcome(NamedTuple):
    succeeds: bool
    #: The dice and what abilities add. In a game that rolls under, they add to the target number.
    total: int
    result: Any


def _attach_total(
    face: int,
    modifier_total: int,
    rolls_under: bool,
    classify: Callable[..., Any],
    args: tuple[Any, ...],
) -> _TotaledOutcome:
    result = classify(face, modifier_total, *args)
    return _TotaledOutcome(
        _is_success(result), face if rolls_under else face + modifier_total, result
    )


def _compute_reaction_bounds(scene: AnyScene, pending: PendingTrigger) -> tuple[int, int]:
    """Return the minimum and maximum that a reaction can add."""
    minimum = maximum = 0
    for effect in pending.subscription.trigger.effects:
        for amount, sign in ((effect.add, 1), (effect.reduce, -1)):
            if amount:
                dice = evaluate_dice(scene, amount, pending.scope).times(sign)
                minimum, maximum = minimum + min(0, dice.minimum), maximum + max(0, dice.maximum)
    return minimum, maximum


def _roll_outcomes(
    scene: AnyScene, check: Check, throw: ModifiedDice, low: int, high: int, classifier: _Classifier
) -> tuple[Any, ...]:
    """Roll, and return the outcome for each adjustment from `low` to `high`."""
    bounds = [_get_dice_bounds(dice) for dice, _ in throw.extra]
    for minimum, maximum in bounds:
        low, high = low + minimum, high + maximum
    roller, args = check.who, (low, high, classifier)
    outcomes: tuple[Any, ...] = classify_throw(
        scene, throw, roller, check.why, _list_outcomes, *args
    )
    for (dice, source), dice_bounds in zip(throw.extra, bounds, strict=True) if bounds else ():
        outcomes = scene.sort(dice, roller, source.label, _narrow_outcomes, outcomes, *dice_bounds)
        dice_modifiers.label_last_roll(scene, source, roller)
    return outcomes


def _get_dice_bounds(dice: Dice) -> tuple[int, int]:
    low, high = (max(-MAX_ADJUSTMENT, min(n, MAX_ADJUSTMENT)) for n in (dice.minimum, dice.maximum))
    return low, high


def _list_outcomes(face: int, low: int, high: int, classifier: _Classifier) -> tuple[Any, ...]:
    classify, args = classifier
    return tuple([classify(face, added, *args) for added in range(low, high + 1)])


def _narrow_outcomes(
    rolled: int, outcomes: tuple[Any, ...], minimum: int, maximum: int
) -> tuple[Any, ...]:
    rolled = max(minimum, min(rolled, maximum))
    return outcomes[rolled - minimum : len(outcomes) - (maximum - rolled)]


def _is_success(outcome: Any) -> bool:
    return bool(outcome[0] if isinstance(outcome, tuple) else outcome)


def _run_reaction(
    scene: AnyScene,
    check: Check,
    pending: PendingTrigger,
    changes: InterruptChanges,
    is_useful: bool,
    added: list[Modifier],
) -> None:
    """Run a reaction, logging its rolls apart from those of the unfinished `check`."""
    if not (log := scene.log):
        return run_trigger(scene, pending, changes, is_useful)
    rolls, rolled_dice, log.rolls, log.rolled_dice = log.rolls, log.rolled_dice, [], []
    log.record_sum(check.who, check.parts)
    roll_text = " + ".join(roll.text for roll in rolls)
    if scene.ruleset.terms.rolls_under:
        roll_text += f", against {total((*check.parts, *added))}"
    else:
        subtotal = sum(roll.total for roll in rolls) + total((*check.parts, *added))
        roll_text = f"{format_sum((*check.parts, *added), roll_text)} = {format_number(subtotal)}"
    details = f"{check.why}: {roll_text}" if pending.scope.owner.side == check.who.side else ""
    run_trigger(scene, pending, changes, is_useful, details)
    log.rolls, log.rolled_dice = rolls, rolled_dice
