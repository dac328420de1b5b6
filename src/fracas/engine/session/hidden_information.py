"""board.hidden: a player's action is validated against what that side knows.

A refusal costs nothing, so a hidden creature must neither cause nor prevent one. An action that
only a hidden creature forbids is paid for, and has no effect.
"""

from typing import Any

from fracas.engine.model.actions import Action
from fracas.engine.model.fog import MoveKnowledge
from fracas.engine.model.state import Creature, list_mutable_fields
from fracas.engine.odds.dry_run import DryRun
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import execution, turn_order
from fracas.engine.turns.apparent_turn import WAITING_MESSAGE, get_apparent_turn
from fracas.engine.visibility.knowledge import build_known_scene, list_unseen_creatures
from fracas.errors import IllegalAction, InputError
from fracas.mentions import strip_mentions

RULE = "board.hidden"


def take_side_action(scene: AnyScene, action: Action, side: str | None) -> None:
    """Take `side`'s action, or refuse it as it would be refused with no hidden creature."""
    verb = scene.ruleset.verbs_by_name[action.verb]
    unseen_ids = {creature.id for creature in list_unseen_creatures(scene, side)}
    has_fog = scene.fog is not None and side is not None
    if not (unseen_ids or has_fog):
        return execution.take_action(scene, action)
    if turn_objection := execution.find_turn_objection(scene, action.actor, verb):
        if get_apparent_turn(scene, side).is_stalled and action.actor.can_act:
            raise InputError(WAITING_MESSAGE)
        known_scene = build_known_scene(scene, side)
        known_objection = execution.find_turn_objection(known_scene, action.actor, verb)
        raise IllegalAction(*known_objection or turn_objection)
    real_run = DryRun(scene)
    if has_fog:
        board = build_known_scene(scene, side).board
        scene.belief = MoveKnowledge(action.actor.id, board, frozenset(unseen_ids))
        real_run.scene.belief = scene.belief
    cause, known_run = real_run.find_error(action), DryRun(scene, side)
    # A creature that an unseen one is grappling knows that, and may try to escape.
    is_exempt = not cause and _is_bound_to(action.actor, unseen_ids)
    if not is_exempt and (objection := known_run.find_error(action)):
        raise objection
    if not cause:
        return execution.take_action(scene, action)
    paid_actor = known_run.scene.creatures[action.actor.id]
    budget = tuple((name, getattr(paid_actor, name)) for name in action.actor.budget_fields)
    execution.claim_turn(scene, action)
    scene.then(_cancel_action, action.actor, budget, cause)
    scene.then(turn_order.check_turn)


def _is_bound_to(creature: Creature, ids: set[str]) -> bool:
    """Return whether `creature`'s state refers to one of `ids`, as a grapple does."""
    creature_type: type = type(creature)

    def has_reference(value: object) -> bool:
        return any(map(has_reference, value)) if isinstance(value, tuple) else value in ids

    return any(has_reference(getattr(creature, key)) for key in list_mutable_fields(creature_type))


def _cancel_action(
    scene: AnyScene, actor: Creature, budget: tuple[tuple[str, Any], ...], cause: InputError
) -> None:
    for name, value in budget:
        setattr(actor, name, value)
    if log := scene.log:
        log.actor = actor
        obstacle = "somebody" if scene.fog is None else "something"
        log.heading(RULE, f"{actor} tries to act, but {obstacle} unseen prevents it")
        log.secret(None, RULE, "why", strip_mentions(cause.marked_message))
