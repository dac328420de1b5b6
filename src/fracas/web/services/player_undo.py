"""Tracks the steps that a player may undo: their own, that rolled and revealed nothing."""

from typing import NamedTuple

from fracas.api.fight import Fight
from fracas.engine.session import hidden_information
from fracas.engine.turns.apparent_turn import get_apparent_turn
from fracas.engine.visibility.fog_of_war import get_fog_memory
from fracas.engine.visibility.knowledge import get_visible_creatures
from fracas.mentions import SOMEBODY
from fracas.web.auth.token_store import Seat


class UndoableStep(NamedTuple):
    entry: int
    seat: str


#: The consecutive undoable steps at the end of the history.
UndoableSteps = tuple[UndoableStep, ...]


def can_undo_step(steps: UndoableSteps, seat: Seat) -> bool:
    return bool(steps) and steps[-1].seat == seat.id


def compute_undoable_steps(
    steps: UndoableSteps, before: Fight, after: Fight, seat: Seat
) -> UndoableSteps:
    if seat.side is None:
        return ()
    (entry,) = after.log(last=1)
    if steps and entry.number < steps[-1].entry:
        return steps[:-1]
    has_drawn = after.moment["draws"] != before.moment["draws"]
    has_rolled = has_drawn or any(event.dice for event in entry.events)
    if has_rolled or before.question or _has_revealed_information(before, after, seat.side):
        return ()
    return (*steps, UndoableStep(entry.number, seat.id))


def _has_revealed_information(before: Fight, after: Fight, side: str) -> bool:
    old, new = before.scene, after.scene
    if question := after.question:
        respondent = new.creatures.get(question.who or "")
        if respondent is None or respondent.side != side:
            return True
    has_explored = get_fog_memory(old, side) != get_fog_memory(new, side)
    if has_explored or get_apparent_turn(new, side).is_stalled:
        return True
    visible = get_visible_creatures(old, side)
    for name, creature in get_visible_creatures(new, side).items():
        if name not in visible:
            return True
        if creature.side != side and (creature.hp, creature.up) != (
            visible[name].hp,
            visible[name].up,
        ):
            return True
    (entry,) = after.log(side, 1)
    return any(
        event.rule == hidden_information.RULE or SOMEBODY in event.text.casefold()
        for event in entry.events
    )
