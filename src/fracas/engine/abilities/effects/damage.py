"""`damage` that is no attack's."""

from fracas.engine.abilities.effects.chains import queue_chain_reset, try_extend_chain
from fracas.engine.abilities.effects.context import EffectContext
from fracas.engine.abilities.invocation import AbilityUse
from fracas.engine.model.schema import EffectDefinition
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene


def apply_damage(context: EffectContext) -> None:
    scene, effect, bearer, ability_use, changes = context
    if changes is None:
        _deal_damage(scene, effect, bearer, ability_use)
    else:  # The interrupted rule must not be re-entered.
        scene.then(_deal_damage, effect, bearer, ability_use)


def _deal_damage(
    scene: AnyScene, effect: EffectDefinition, bearer: Creature, use: AbilityUse
) -> None:
    if log := scene.log:
        log.leave_area_target(bearer)
    can_chain = not scene.catalog.usage.moments.isdisjoint(("wounded", "being-damaged"))
    if not can_chain or try_extend_chain(scene, use.name):
        context = EffectContext(scene, effect, bearer, use)
        amount = max(0, context.roll_formula(effect.damage))
        scene.ruleset.terms.deal_effect_damage(scene, bearer, amount, context.cause, effect.direct)
        if can_chain:
            queue_chain_reset(scene)
