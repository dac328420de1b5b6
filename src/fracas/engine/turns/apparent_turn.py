"""Whose turn it appears to be to a side, which must not learn of an unseen creature's turn."""

from typing import NamedTuple

from fracas.engine.state.scene import AnyScene
from fracas.engine.turns.turn_order import list_ready_ids
from fracas.engine.visibility.knowledge import get_visible_creatures

WAITING_MESSAGE = "the fight is waiting for somebody else's answer"


class ApparentTurn(NamedTuple):
    """The turn fields of a side's view. They hold only creatures that the side knows of."""

    round: int
    turn: str | None
    may_act: list[str]
    waiting: list[str]
    #: Whether the real turn is an unseen creature's.
    is_substitute: bool = False

    @property
    def is_stalled(self) -> bool:
        """Whether no visible creature can stand in, so that the side is shown an open question."""
        return self.is_substitute and not self.may_act


def get_apparent_turn(scene: AnyScene, side: str | None) -> ApparentTurn:
    """Return the turn as `side` is shown it. `side=None` is the GM, who gets the real one.

    An unseen creature's turn is shown as part of the next visible turn, or else of the previous
    one, if that belongs to another side. Between two turns of `side` itself, the previous turn
    appears suspended at a question for the GM.
    """
    table, visible_creatures = scene.table, get_visible_creatures(scene, side)
    ready = [name for name in list_ready_ids(scene) if name in visible_creatures]
    waiting = [name for name in table.waiting if name in visible_creatures]
    if table.turn is None or table.turn in visible_creatures or ready:
        turn = table.turn if table.turn in visible_creatures else next(iter(ready), None)
        return ApparentTurn(table.round, turn, ready, waiting)
    order = [name for name in table.order if name in visible_creatures]

    def build_turn(round_number: int, names: list[str], index: int) -> ApparentTurn:
        creature, remaining = visible_creatures[names[index]], names[index:]
        ready = [] if creature.side == side else [creature.id]
        if ready and scene.ruleset.by_side:
            allies = (visible_creatures[name] for name in remaining)
            ready = [ally.id for ally in allies if ally.side == creature.side and ally.can_act]
        return ApparentTurn(round_number, creature.id, ready, remaining, is_substitute=True)

    def list_active_indexes(names: list[str]) -> list[int]:
        return [index for index, name in enumerate(names) if visible_creatures[name].can_act]

    finished = [name for name in order if name not in waiting]
    candidates = []
    if indexes := list_active_indexes(finished):
        candidates.append(build_turn(table.round, finished + waiting, indexes[-1]))
    elif table.round > 1 and (indexes := list_active_indexes(order)):
        candidates.append(build_turn(table.round - 1, order, indexes[-1]))
    if indexes := list_active_indexes(waiting):
        candidates.append(build_turn(table.round, waiting, indexes[0]))
    elif indexes := list_active_indexes(order):
        candidates.append(build_turn(table.round + 1, order, indexes[0]))
    if not candidates:
        return ApparentTurn(table.round, None, [], waiting, is_substitute=True)
    return next((turn for turn in reversed(candidates) if turn.may_act), candidates[0])
