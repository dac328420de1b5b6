"""Attacks that an ability makes, with a weapon or with its own damage.

Each is an `Attempt` of the game's, so it has the objections and the effect of any other attack.
"""

from collections.abc import Iterator
from typing import Any

from fracas.board import Square
from fracas.engine.abilities.catalog import OPT_IN_PREFIX, grant_of
from fracas.engine.abilities.evaluation import evaluate_dice, measure_distance
from fracas.engine.abilities.invocation import AbilityAttack, AbilityUse, Invocation
from fracas.engine.abilities.opt_ins import add_effects
from fracas.engine.model.actions import Action, Target
from fracas.engine.model.effect_definitions import EffectDefinition
from fracas.engine.model.state import Creature, Effect
from fracas.engine.state.scene import AnyScene
from fracas.engine.visibility.knowledge import is_hidden_from
from fracas.errors import InputError


def iter_attempts(
    scene: AnyScene,
    effect: EffectDefinition,
    use: AbilityUse,
    target: Target | None,
    at: Square | None = None,
) -> Iterator[Any]:
    """Yield each `Attempt` that could make the attack of `effect` from `at`, legal or not.

    With no `target`, they are forms.
    """
    definition, user, invocation = effect.attack, use.scope.owner, use.invocation or Invocation()
    assert definition is not None
    targets = () if target is None else (target,)
    if definition.damage:
        is_aimed = effect.to == "target"
        max_range = invocation.range if is_aimed else effect.within
        kind = definition.kind or ("melee" if max_range == 1 else "ranged")
        dice = evaluate_dice(scene, definition.damage, use.scope)
        area = invocation.area if is_aimed else None
        ability = AbilityAttack(use.name, use.rule, kind, dice, definition, max_range, area)
        action = Action(user, "attack", targets, invocation.params)
        own_attempt = scene.ruleset.ability_attempt(scene, action, ability, at)
        own_attempt.is_nested = use.invocation is not None
        yield own_attempt
        return
    verb = scene.ruleset.verbs_by_name.get("attack")
    if not (verb and user.threatens) or (isinstance(target, tuple) and not verb.targets.squares):
        return
    for form in (Action(user, "attack"), *verb.attempt.forms(scene, user)):
        action = Action(user, "attack", form.targets + targets, form.params + invocation.params)
        try:
            attempt = verb.attempt(scene, action, at)
            attempt.is_nested = use.invocation is not None
            attack = attempt.attack()
        except InputError:
            continue
        if not attack or (
            definition.kind in (None, *attack.kinds) and definition.weapon in (None, attack.weapon)
        ):
            yield attempt


def find_legal_attempt(
    scene: AnyScene,
    effect: EffectDefinition,
    use: AbilityUse,
    target: Target,
    at: Square | None = None,
) -> Any:
    """Return the first of `iter_attempts` that the rules allow, whatever it would cost, or None."""
    user, ruleset = use.scope.owner, scene.ruleset
    if isinstance(target, Creature) and not target.can_be_hit:
        return None
    # An action has passed this check already, and a trigger may attack as its owner falls.
    verb = ruleset.verbs_by_name.get("attack")
    if verb and user.up and not use.invocation and any(ruleset.objections(scene, user, verb)):
        return None
    for attempt in iter_attempts(scene, effect, use, target, at):
        try:
            if not any(attempt.objections()) and not any(attempt.aim_objections()):
                return attempt
        except InputError:
            continue
    return None


def can_attack(
    scene: AnyScene, effect: EffectDefinition, use: AbilityUse, target: Creature
) -> bool:
    try:
        return find_legal_attempt(scene, effect, use.replace_target(target), target) is not None
    except InputError:
        return False


def iter_other_targets(
    scene: AnyScene, effect: EffectDefinition, use: AbilityUse
) -> Iterator[Creature]:
    """Yield the enemies, except the target of `use`, that its user can attack, nearest first."""
    user, first_target = use.scope.owner, use.scope.other
    enemies = [enemy for enemy in scene.enemies(user) if enemy is not first_target]
    for target in sorted(enemies, key=lambda enemy: measure_distance(scene, user, enemy)):
        if not is_hidden_from(target, user.side) and can_attack(scene, effect, use, target):
            yield target


def make_attack(scene: AnyScene, effect: EffectDefinition, use: AbilityUse, target: Target) -> None:
    """Queue the attack of `effect` on `target`, if the rules or the GM allow it."""
    user, definition = use.scope.owner, effect.attack
    assert definition is not None
    attempt = find_legal_attempt(scene, effect, use, target)
    if not attempt and scene.forced and use.invocation and effect.to == "target":
        attempt = next(iter_attempts(scene, effect, use, target), None)
    if not attempt:
        return
    # The opt-ins of the attack that set off a trigger do not count in the trigger's attack.
    opt_ins = () if use.invocation else _remove_opt_ins(user)
    grants = [grant_of(bonus, use.name, use.rule, use.scope.rank) for bonus in definition.modifiers]
    temporary_effect = Effect(use.name, None, user.id, tuple(grants))
    if grants:
        add_effects(scene, user, (temporary_effect,))
    if (log := scene.log) and not definition.damage:
        attempt.announce(log)
    elif log and isinstance(target, Creature) and not log.has_heading(user, target):
        # The summary and each side's log take the attacker and the target from the last heading.
        log.heading(use.rule, f"{user} attacks {target} with {use.name}")
    attempt.effect()
    if opt_ins:
        scene.then(add_effects, user, opt_ins)
    if grants:
        scene.then(_remove_effect, user, temporary_effect)


def _remove_opt_ins(user: Creature) -> tuple[Effect, ...]:
    opt_ins = tuple([effect for effect in user.effects if effect.name.startswith(OPT_IN_PREFIX)])
    if opt_ins:
        user.set_effects(tuple([effect for effect in user.effects if effect not in opt_ins]))
    return opt_ins


def _remove_effect(scene: AnyScene, user: Creature, temporary_effect: Effect) -> None:
    user.set_effects(tuple([effect for effect in user.effects if effect != temporary_effect]))
