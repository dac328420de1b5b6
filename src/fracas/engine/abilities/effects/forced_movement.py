"""`push` and `pull`."""

from fracas.engine.abilities.effects.context import EffectContext
from fracas.engine.state.movement import queue_forced_move


def move_bearer(context: EffectContext) -> None:
    scene, effect, bearer, use, _ = context
    origin = use.scope.other if bearer is use.scope.owner else use.scope.owner
    if origin and origin is not bearer:
        queue_forced_move(scene, bearer, origin, effect.push - effect.pull, use.rule)
