"""`disarm`."""

from fracas.engine.abilities.effects.context import EffectContext


def disarm_bearer(context: EffectContext) -> None:
    context.scene.ruleset.disarm(context.scene, context.bearer, context.use.rule)
