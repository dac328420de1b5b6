"""Applies a list of `effects` in the order written, and the fields of each in the table's order."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from fracas.engine.abilities import free_attacks
from fracas.engine.abilities.attack import Attack
from fracas.engine.abilities.auras import has_line_of_sight
from fracas.engine.abilities.catalog import is_attack_needed
from fracas.engine.abilities.effects.actions import change_actions
from fracas.engine.abilities.effects.attacks import (
    find_guessed_square,
    queue_attack,
    resolve_attack,
)
from fracas.engine.abilities.effects.condition_removal import remove_condition
from fracas.engine.abilities.effects.context import EffectContext, InterruptChanges
from fracas.engine.abilities.effects.counters import change_counter
from fracas.engine.abilities.effects.damage import apply_damage
from fracas.engine.abilities.effects.disarming import disarm_bearer
from fracas.engine.abilities.effects.durations import apply_lasting_effect
from fracas.engine.abilities.effects.dying import set_dying
from fracas.engine.abilities.effects.forced_movement import move_bearer
from fracas.engine.abilities.effects.healing import apply_healing
from fracas.engine.abilities.effects.interrupts import record_changes
from fracas.engine.abilities.effects.terrain import lay_terrain
from fracas.engine.abilities.effects.tests import FollowUp, roll_effect_test
from fracas.engine.abilities.evaluation import FormulaScope, measure_distance
from fracas.engine.abilities.invocation import AbilityUse
from fracas.engine.abilities.predicates import is_satisfied
from fracas.engine.model.records import build_record
from fracas.engine.model.schema import EffectDefinition
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene, Ask


class EffectKind(NamedTuple):
    """`handler` runs if one of `fields` differs from its default, and may return more effects."""

    fields: tuple[str, ...]
    handler: Callable[[EffectContext], FollowUp | None]
    #: Whether the bearer must be a combatant that is up. It is tested once for each effect.
    needs_active_bearer: bool = False


EFFECT_KINDS = (
    EffectKind(("damage",), apply_damage),
    EffectKind(("heal",), apply_healing),
    EffectKind(("counter",), change_counter),
    EffectKind(("remove",), remove_condition),
    EffectKind(("dying",), set_dying),
    EffectKind(("terrain",), lay_terrain),
    EffectKind(("cancel", "reroll", "add", "reduce"), record_changes),
    EffectKind(("condition", "modifiers", "temp_hp"), apply_lasting_effect, True),
    EffectKind(("gain", "lose"), change_actions, True),
    EffectKind(("disarm",), disarm_bearer, True),
    EffectKind(("push", "pull"), move_bearer, True),
    EffectKind(("attack",), queue_attack),
    EffectKind(("test",), roll_effect_test),
)


def inflict(
    scene: AnyScene,
    effects: Sequence[EffectDefinition],
    user: Creature | None,
    target: Creature,
    rule: str,
    name: str,
    attack: Attack | None = None,
) -> None:
    """Queue `effects`, one step each. `name` is the weapon or ability that has them.

    `attack` is the hit that causes them. It is dropped unless they read it, so that odds can merge
    states.
    """
    attack = attack if attack and is_attack_needed(tuple(effects)) else None
    run_effects(scene, effects, AbilityUse(name, rule, FormulaScope(user, target, attack)))


def run_effects(
    scene: AnyScene,
    effects: Sequence[EffectDefinition],
    use: AbilityUse,
    changes: InterruptChanges | None = None,
) -> None:
    """Queue `effects`. With `changes`, they interrupt: they apply now, and record into it."""
    for effect in effects:
        if changes is None:
            scene.then(_dispatch_effect, effect, use)
        else:
            _dispatch_effect(scene, effect, use, changes)


def _dispatch_effect(
    scene: AnyScene,
    effect: EffectDefinition,
    use: AbilityUse,
    changes: InterruptChanges | None = None,
) -> None:
    is_for_group, owner = effect.to in ("allies", "enemies"), use.scope.owner
    # Where there is no other creature, each member of the group is the predicate's.
    is_per_member = is_for_group and owner and use.scope.other in (None, owner)
    if not (is_per_member or is_satisfied(scene, effect.when, use.scope)):
        return
    if not is_for_group:
        if bearer := _select_bearer(scene, effect, use):
            apply_effect(scene, effect, bearer, use, changes)
        elif effect.attack and find_guessed_square(effect, use):
            scene.then(resolve_attack, effect, None, use)
        return
    user = owner or use.scope.other
    for member in scene.allies(user) if effect.to == "allies" else scene.enemies(user):
        if effect.within is not None and measure_distance(scene, user, member) > effect.within:
            continue
        if has_line_of_sight(scene, user, member):
            member_use = use.replace_target(member)
            if is_per_member and not is_satisfied(scene, effect.when, member_use.scope):
                continue
            if changes is None:
                scene.then(apply_effect, effect, member, member_use, None)
            else:
                apply_effect(scene, effect, member, member_use, changes)


def _select_bearer(scene: AnyScene, effect: EffectDefinition, use: AbilityUse) -> Any:
    user, target, attack, _ = use.scope
    if effect.to == "another" and effect.attack:
        enemy_ids = [enemy.id for enemy in free_attacks.iter_other_targets(scene, effect, use)]
        ask = Ask("ability-target", use.rule, f"Whom does {{who}} attack with {use.name}?")
        return scene.creatures[scene.ask(user, ask, enemy_ids)] if enemy_ids else None
    if effect.to == "attacker":
        return attack.attacker if attack else None
    return user if effect.to == "self" else target


def can_apply_effect(scene: AnyScene, effect: EffectDefinition, use: AbilityUse) -> bool:
    """Return False for an attack with no legal target, so that its user is not asked about it."""
    if not effect.attack or effect.to in ("allies", "enemies"):
        return True
    if effect.to == "another":
        return any(free_attacks.iter_other_targets(scene, effect, use))
    scope = use.scope
    target = scope.attack.attacker if effect.to == "attacker" and scope.attack else scope.other
    return free_attacks.can_attack(scene, effect, use, target)


def apply_effect(
    scene: AnyScene,
    effect: EffectDefinition,
    bearer: Creature,
    use: AbilityUse,
    changes: InterruptChanges | None,
) -> None:
    if log := scene.log:
        is_in_area = use.invocation and use.invocation.area and effect.to == "target"
        if is_in_area and not effect.terrain:
            log.set_area_target(bearer)
        elif changes is None:
            log.leave_area_target(bearer)
        log.record_ability(use.scope.owner, use.name, use.rule, bearer)
    context, is_active = build_record(EffectContext, (scene, effect, bearer, use, changes)), None
    for _, handler, needs_active_bearer in _list_effect_kinds(effect):
        if needs_active_bearer and is_active is None:
            is_active = bearer.up and bearer.is_combatant
        if (is_active or not needs_active_bearer) and (follow_up := handler(context)):
            run_effects(scene, *follow_up, changes)


@lru_cache(maxsize=4096)
def _list_effect_kinds(effect: EffectDefinition) -> tuple[EffectKind, ...]:
    declared = EffectDefinition.model_fields
    fields = {name for name, value in effect if value != declared[name].default}
    return tuple([kind for kind in EFFECT_KINDS if not fields.isdisjoint(kind.fields)])
