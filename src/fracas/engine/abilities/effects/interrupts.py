"""`cancel`, `reroll`, `add` and `reduce`: changes to the roll, hit or damage in progress."""

from fracas.engine.abilities.effects.context import EffectContext
from fracas.engine.model.modifiers import Modifier


def record_changes(context: EffectContext) -> None:
    scene, effect, bearer, use, changes = context
    if changes is None:
        return
    changes.reroll |= effect.reroll
    if effect.cancel:
        changes.cancelled = True
        if log := scene.log:
            log.say(use.rule, "result", f"{use.name} cancels the hit")
    for formula, sign, outcomes in ((effect.add, 1, changes.outcomes), (effect.reduce, -1, ())):
        if formula:
            user_context = context._replace(bearer=use.scope.owner or bearer)
            amount = user_context.roll_formula(formula, outcomes)
            changes.added.append(Modifier(sign * amount, use.name, use.rule))
