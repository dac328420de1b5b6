"""`remove`: a name without a rank ends the condition at any rank."""

from fracas.engine.abilities.effects.context import EffectContext
from fracas.engine.state.conditions import lift


def remove_condition(context: EffectContext) -> None:
    scene, effect, bearer, use, _ = context
    for condition in sorted(bearer.conditions):
        if effect.remove in (condition, scene.catalog.ids_by_ranked_name.get(condition)):
            lift(scene, bearer, condition, use.rule)
