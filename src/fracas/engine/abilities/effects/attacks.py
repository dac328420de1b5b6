"""`attack`: the user attacks the bearer."""

from typing import Any

from fracas.board import Square
from fracas.engine.abilities import free_attacks
from fracas.engine.abilities.effects.chains import queue_chain_reset, try_extend_chain
from fracas.engine.abilities.effects.context import EffectContext
from fracas.engine.abilities.invocation import AbilityUse
from fracas.engine.model.schema import EffectDefinition
from fracas.engine.state.scene import AnyScene


def queue_attack(context: EffectContext) -> None:
    scene, effect, bearer, use, _ = context
    if use.scope.owner and use.scope.owner is not bearer:
        scene.then(resolve_attack, effect, bearer, use)


def resolve_attack(scene: AnyScene, effect: EffectDefinition, bearer: Any, use: AbilityUse) -> None:
    """Make the attack of `effect`. `bearer` is None where a guessed square is empty."""
    if try_extend_chain(scene, use.name):
        target = find_guessed_square(effect, use) or bearer
        free_attacks.make_attack(scene, effect, use.replace_target(bearer), target)
        queue_chain_reset(scene)


def find_guessed_square(effect: EffectDefinition, use: AbilityUse) -> Square | None:
    return use.invocation.guessed_square if use.invocation and effect.to == "target" else None
