"""Finds the triggers on a moment, decides whether each is used, and applies its effects."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fracas.engine.abilities.attack import Attack, build_fact_carrier
from fracas.engine.abilities.auras import has_line_of_sight
from fracas.engine.abilities.catalog import OTHER_PREFIX
from fracas.engine.abilities.effects.context import InterruptChanges
from fracas.engine.abilities.effects.dispatch import can_apply_effect, run_effects
from fracas.engine.abilities.evaluation import FormulaScope, build_scope, measure_distance
from fracas.engine.abilities.invocation import AbilityUse
from fracas.engine.abilities.predicates import is_satisfied
from fracas.engine.abilities.sources import get_ability_index
from fracas.engine.abilities.uses import find_limit_objection, spend_resources
from fracas.engine.model.counts import count_of
from fracas.engine.model.records import build_record
from fracas.engine.model.schema import Trigger
from fracas.engine.model.state import Creature, TriggerSubscription
from fracas.engine.state.scene import AnyScene, Ask

YES, NO = "yes", "no"


class PendingTrigger(NamedTuple):
    """A trigger whose moment has occurred."""

    subscription: TriggerSubscription
    scope: FormulaScope

    def replace_attack(self, attack: Attack) -> PendingTrigger:
        subscription, (owner, other, _, rank) = self
        scope = build_record(FormulaScope, (owner, other, attack, rank))
        return build_record(PendingTrigger, (subscription, scope))


def iter_triggers(
    scene: AnyScene, subject: Creature, moment: str, attack: Attack | None
) -> Iterator[PendingTrigger]:
    """Yield the triggers of `subject` on `moment`, then those of the creatures that observe it."""
    for subscription in get_ability_index(scene, subject, attack, moment).triggers.get(moment, ()):
        _, ability, trigger = subscription
        if not attack or scene.ruleset.terms.allows_trigger(scene, subject, trigger, attack):
            scope = build_scope(subject, attack, ability.rank)
            yield build_record(PendingTrigger, (subscription, scope))
    if (observed_moment := OTHER_PREFIX + moment) not in scene.catalog.usage.moments:
        return
    for observer in scene.creatures.values():
        if observer is not subject:
            index = get_ability_index(scene, observer, None, observed_moment)
            for subscription in index.triggers.get(observed_moment, ()):
                if _is_observing(scene, observer, subject, subscription.trigger):
                    scope = FormulaScope(observer, subject, attack, subscription.ability.rank)
                    yield PendingTrigger(subscription, scope)


def _is_observing(scene: AnyScene, owner: Creature, subject: Creature, trigger: Trigger) -> bool:
    if (owner.side == subject.side) != (trigger.of == "ally") or not owner.can_act:
        return False
    is_near = trigger.within is None or measure_distance(scene, owner, subject) <= trigger.within
    return is_near and has_line_of_sight(scene, owner, subject)


def trigger(scene: AnyScene, owner: Creature, moment: str, attack: Attack | None = None) -> None:
    """Queue the triggers on `owner`'s `moment`."""
    if moment in scene.catalog.usage.moments:
        for pending in iter_triggers(scene, owner, moment, attack):
            if pending.subscription.trigger.ask:  # A question waits for the steps already queued.
                scene.then(run_trigger, pending)
            else:
                run_trigger(scene, pending)


def queue_attack_triggers(
    scene: AnyScene, attack: Attack, hit: bool, critical: bool = False
) -> None:
    """Queue both creatures' triggers on a hit or a miss. Queue the damage first."""
    trigger(scene, attack.attacker, "hit" if hit else "miss", attack)
    if not hit:
        trigger(scene, attack.target, "missed", attack)
    elif critical:
        trigger(scene, attack.attacker, "critical", attack)


def run_trigger(
    scene: AnyScene,
    pending: PendingTrigger,
    changes: InterruptChanges | None = None,
    is_useful: bool = True,
    details: str = "",
) -> None:
    """Use a trigger if it applies, is affordable and, if it has `ask`, its owner accepts.

    Tactics are offered yes first if `is_useful`. `details` are shown in the question.
    """
    (key, (feature, _, rule), trigger), scope = pending
    owner = scope.owner
    if trigger.per == "round" and (not scope.attack or "tries" in scene.catalog.usage.facts):
        use_count = count_of(owner.used_this_round, key)
        attack = scope.attack or build_fact_carrier(owner)
        scope = scope._replace(attack=attack.knowing(tries=use_count))
    if trigger.when and not is_satisfied(scene, trigger.when, scope):
        return
    if find_limit_objection(scene, key, trigger, scope):
        return
    use_scope = scope if scope.other else scope._replace(other=owner)
    use = build_record(AbilityUse, (feature.id, rule, use_scope, None))
    if not scope.other and _is_retaliation(trigger):
        return
    effects = trigger.effects
    if effects and not any(can_apply_effect(scene, effect, use) for effect in effects):
        return
    if trigger.ask:
        terms = scene.ruleset.terms
        if not terms.can_react(scene, owner, trigger):
            return
        if not _ask_owner(scene, pending, is_useful, details):
            return
        if log := scene.log:
            log.record_ability(owner, feature.id, rule, scope.other)
            log.say(rule, "reaction", f"{owner} uses {feature.id}")
        terms.record_reaction(scene, owner, trigger)
    spend_resources(scene, key, trigger, scope)
    run_effects(scene, effects, use, changes)


def _is_retaliation(trigger: Trigger) -> bool:
    """Whether `trigger` retaliates for damage, which it cannot do against a hazard or the GM."""
    return trigger.on in ("wounded", "being-damaged") and any(
        effect.to != "self" and (effect.damage or effect.attack) for effect in trigger.effects
    )


def _ask_owner(scene: AnyScene, pending: PendingTrigger, is_useful: bool, details: str) -> bool:
    (_, (feature, _, rule), trigger), scope = pending
    name, other, suffix = feature.id, scope.other, ""
    involves_other = trigger.of != "self" or trigger.on not in ("roll", "fell")
    if other and other is not scope.owner and involves_other:
        suffix = " for {about}" if other.side == scope.owner.side else " against {about}"
    ask = _build_ask(name, rule, suffix, details)
    return scene.ask(scope.owner, ask, (YES, NO) if is_useful else (NO, YES), other, name) == YES


@lru_cache(maxsize=1024)
def _build_ask(name: str, rule: str, suffix: str, details: str) -> Ask:
    prompt = f"Does {{who}} use {name.replace('-', ' ')}{suffix}?"
    return Ask("ability", rule, f"{prompt} ({details})" if details else prompt, NO)


def run_interrupts(
    scene: AnyScene, subject: Creature, moment: str, attack: Attack
) -> InterruptChanges:
    """Run the triggers on `moment` immediately, until one cancels the hit."""
    changes = InterruptChanges()
    if moment in scene.catalog.usage.moments:
        for pending in iter_triggers(scene, subject, moment, attack):
            if not changes.cancelled:
                run_trigger(scene, pending, changes)
    return changes
