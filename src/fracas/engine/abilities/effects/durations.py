"""Effects that last: conditions, timed modifiers and temporary hit points."""

from fracas.engine.abilities.catalog import grant_of
from fracas.engine.abilities.effects.context import EffectContext
from fracas.engine.abilities.evaluation import (
    FormulaScope,
    compute_modifier_value,
    evaluate_integer,
)
from fracas.engine.model.formulas import WEAPON_DICE, Formula
from fracas.engine.model.modifiers import Modifier
from fracas.engine.model.schema import Bonus, EffectDefinition
from fracas.engine.model.state import Creature, Effect, Grant, Until
from fracas.engine.state.conditions import TEMP_HP, impose, next_turn_of, this_turn
from fracas.engine.state.scene import AnyScene


def _freeze_bonus(scene: AnyScene, bonus: Bonus, scope: FormulaScope) -> Bonus:
    """Evaluate the value now, for the user, unless it reads the weapon of a later attack."""
    if not isinstance(bonus.value, Formula) or not bonus.value.names.isdisjoint(WEAPON_DICE):
        return bonus
    value = compute_modifier_value(scene, bonus.to, bonus.value, scope)
    return Bonus.model_validate(bonus.to_data() | {"value": str(value)})


def apply_lasting_effect(context: EffectContext) -> None:
    """Impose the condition, modifiers and temporary hit points, which all share one duration."""
    scene, effect, bearer, (name, rule, scope, _), changes = context
    hp = context.roll_formula(effect.temp_hp)
    bonuses = [_freeze_bonus(scene, bonus, scope) for bonus in effect.modifiers]
    grants = tuple([grant_of(bonus, name, rule, scope.rank) for bonus in bonuses])
    if effect.until == "this-attack" and changes is not None:
        changes.grants += [(bearer.id, grant) for grant in grants]
        return
    until = _compute_duration(scene, effect, bearer, scope)
    if hp > bearer.temp_hp:
        bearer.temp_hp = hp
        if log := scene.log:
            log.secret(bearer, rule, "hp", f"{bearer} has {hp} temporary hit points")
        if until:
            grants += (Grant(TEMP_HP, Modifier(hp, name, rule)),)
    if effect.condition or grants:
        source = scope.owner.id if scope.owner else None
        new_effect = Effect(effect.condition or name, until, source, grants, effect.next_attack)
        impose(scene, bearer, new_effect, rule)


def _compute_duration(
    scene: AnyScene, effect: EffectDefinition, bearer: Creature, scope: FormulaScope
) -> Until | None:
    if effect.until in ("this-turn", "this-attack"):
        return this_turn(scene)
    if not (effect.until or effect.turns):
        return None
    creature = {"target": scope.other, "user": scope.owner}.get(effect.of or "") or bearer
    turns = max(1, min(evaluate_integer(scene, effect.turns, scope, 1), 1000))
    return next_turn_of(scene, creature, "start" if effect.until == "start" else "end", turns)
