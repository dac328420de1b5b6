"""`heal`."""

from fracas.engine.abilities.effects.context import EffectContext


def apply_healing(context: EffectContext) -> None:
    scene, effect, bearer, _, _ = context
    scene.ruleset.heal(scene, bearer, max(0, context.roll_formula(effect.heal)), context.cause)
