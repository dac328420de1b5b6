"""Lets each creature's tactics take its actions."""

from collections.abc import Callable
from contextvars import ContextVar

from fracas.engine.model.actions import Action
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import execution, turn_order
from fracas.errors import InputError

#: More actions than this in one turn means that the tactics are in an infinite loop.
MAX_ACTIONS = 100
ROUND_LIMIT = 100
#: `play_fight` calls this before each action, when no cache is being updated. It may raise.
INTERRUPT_CHECK = ContextVar[Callable[[], None] | None]("INTERRUPT_CHECK", default=None)


def suggest_action(scene: AnyScene) -> Action:
    """Return the next action that tactics would take for the current creature."""
    if scene.fog is not None:
        scene = scene.copy()  # Tactics play for the GM, who sees through fog of war.
    table = scene.table
    if table.turn is None:
        raise InputError("nobody is left to act")
    actor = scene.creatures[table.turn]
    if not table.begun:
        return Action(actor, "begin")
    return choose_action(scene, actor) or Action(actor, "end")


def choose_action(scene: AnyScene, actor: Creature) -> Action | None:
    """Return `actor`'s next action. Its sheet's morale thresholds override any tactics."""
    sheet, tactics = actor.sheet, scene.tactics.get(actor.id) or scene.get_tactics(actor)
    if sheet.surrenders is not None and actor.hp <= sheet.surrenders * sheet.hp:
        return Action(actor, "surrender")
    if sheet.flees is not None and actor.hp <= sheet.flees * sheet.hp:
        return tactics.choose_retreat(scene, actor)
    return tactics.choose_action(scene, actor)


def play_action(scene: AnyScene) -> None:
    """Take one action that tactics choose. This is a step."""
    _take_next_action(scene, scene.creatures[scene.table.turn or ""])
    scene.then(turn_order.check_turn)


def _take_next_action(scene: AnyScene, actor: Creature) -> None:
    if not scene.table.begun:
        turn_order.begin_turn(scene, actor)  # This is the whole effect of `begin`.
    elif (action := choose_action(scene, actor)) is None:
        turn_order.end_turn(scene)
    elif action.actor is actor:
        execution.perform_action(scene, action)  # Its turn has begun, so there is nothing to claim.
    else:
        execution.take_action(scene, action)


def play_fight(scene: AnyScene, round_limit: int = ROUND_LIMIT) -> None:
    """Run tactics until the fight is decided, or round `round_limit` has ended."""
    table, creatures, queued = scene.table, scene.creatures, scene.queued
    if not table.round:
        turn_order.open_fight(scene)
        scene.run_steps()
    turn, action_count, rivals = None, 0, turn_order.find_rivals(scene)
    check_interrupt = INTERRUPT_CHECK.get()
    while rivals and table.round <= round_limit:
        if check_interrupt:
            check_interrupt()
        if table.turn != turn:
            turn, action_count = table.turn, 0
        action_count += 1
        if action_count > MAX_ACTIONS:
            raise InputError(f"the tactics of {turn} took {MAX_ACTIONS} actions in one turn")
        _take_next_action(scene, actor := creatures[turn or ""])
        if queued:
            scene.run_steps()
        first, second = rivals
        all_up = actor.up and first.up and second.up
        if all_up and actor.status == first.status == second.status == "fighting":
            continue  # The common case, which is cheaper to test than the rest.
        if not actor.can_act:  # The actor fell or left in its own turn, so the turn passes on.
            turn_order.check_turn(scene)
            scene.run_steps()
        if not (first.counts_for_victory and second.counts_for_victory):
            rivals = turn_order.find_rivals(scene)
