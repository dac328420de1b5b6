"""`counter` and `by`: a change to a pool, or to a counter of the ruleset."""

from fracas.engine.abilities.effects.context import EffectContext
from fracas.engine.abilities.uses import change_pool


def change_counter(context: EffectContext) -> None:
    scene, effect, bearer, use, _ = context
    assert effect.counter is not None
    amount = context.roll_formula(effect.by)
    if effect.counter in scene.ruleset.terms.counters:
        scene.ruleset.terms.shift(scene, bearer, effect.counter, amount, context.cause)
    else:
        change_pool(scene, bearer, effect.counter, amount, use.rule)
