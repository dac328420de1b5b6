"""board.joins: where a creature goes in a turn order, which may no longer be sorted."""

from bisect import bisect_right
from collections.abc import Container, Iterable, Sequence
from math import inf

from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns.turn_order import roll_initiative, set_turn_order


def join_order(scene: AnyScene, creature: Creature) -> None:
    """Insert a new creature. If its index has been passed in this round, it acts in the next."""
    table, by_side = scene.table, scene.ruleset.by_side
    if creature.initiative is None and not by_side:
        roll_initiative(scene, creature)
    # A removed creature with the same id may still be listed.
    table.delayed = tuple(name for name in table.delayed if name != creature.id)
    waiting = [name for name in table.waiting if name != creature.id]
    order = _insert_creature(scene, table.order, creature)
    index = order.index(creature.id)
    precedes_waiting = not by_side and not set(order[index + 1 : index + 2]).isdisjoint(waiting[1:])
    if precedes_waiting or not set(order[:index]).isdisjoint(waiting):
        waiting.append(creature.id)
    set_turn_order(scene, order, waiting)


def move_creature(scene: AnyScene, creature: Creature) -> None:
    """Reinsert a creature whose initiative, group or side has changed. It gains no turn."""
    set_turn_order(scene, _insert_creature(scene, scene.table.order, creature), scene.table.waiting)


def move_side(scene: AnyScene, side: str) -> None:
    """Reinsert a side whose best initiative has changed, in a ruleset that goes by side."""
    members = [c.id for c in _list_creatures(scene, scene.table.order) if c.side == side]
    order = [name for name in scene.table.order if name not in members]
    index = _find_side_index(scene, order, side)
    set_turn_order(scene, order[:index] + members + order[index:], scene.table.waiting)


def reinsert_arrivals(scene: AnyScene, order: list[str], named_ids: Container[str]) -> list[str]:
    """Return `order`, with each creature that has yet to arrive still placed by its initiative.

    One in `named_ids`, or that was already placed by hand in the table's order, is not moved.
    """
    for creature in _list_creatures(scene, order):
        if (
            creature.status == "arriving"
            and creature.id not in named_ids
            and _is_placed_by_rule(scene, scene.table.order, creature)
            and not _is_placed_by_rule(scene, order, creature)
        ):
            order = _insert_creature(scene, order, creature)
    return order


def get_best_initiative(scene: AnyScene, side: str | None) -> float:
    """Return the highest initiative on `side`, or -inf if no member has one."""
    initiatives = (c.initiative for c in scene.creatures.values() if c.side == side)
    return max((value for value in initiatives if value is not None), default=-inf)


def _list_creatures(scene: AnyScene, order: Iterable[str]) -> list[Creature]:
    return [scene.creatures[name] for name in order if name in scene.creatures]


def _is_placed_by_rule(scene: AnyScene, order: Sequence[str], creature: Creature) -> bool:
    """Return whether reinserting `creature` would change nothing but the order of a tie."""
    reinserted = _insert_creature(scene, order, creature)
    before, after = ([c.initiative for c in _list_creatures(scene, o)] for o in (order, reinserted))
    return scene.ruleset.by_side or before == after


def _insert_creature(scene: AnyScene, order: Sequence[str], creature: Creature) -> list[str]:
    names = [name for name in order if name != creature.id]
    others = _list_creatures(scene, names)
    if not scene.ruleset.by_side:
        index = _find_creature_index(others, creature)
        index = names.index(others[index].id) if index < len(others) else len(names)
    elif allies := [c for c in others if c.side == creature.side]:
        index = names.index(allies[-1].id) + 1
    else:
        index = _find_side_index(scene, names, creature.side)
    return [*names[:index], creature.id, *names[index:]]


def _find_creature_index(others: Sequence[Creature], creature: Creature) -> int:
    keys = [(c.initiative or 0, c.sheet.initiative_group) for c in others]
    initiative, group = key = creature.initiative or 0, creature.sheet.initiative_group
    if group and key in keys:
        return len(keys) - keys[::-1].index(key)
    excluded = {i for i in range(1, len(keys)) if keys[i][1] and keys[i] == keys[i - 1]}
    return _find_index([value for value, _ in keys], initiative, excluded)


def _find_side_index(scene: AnyScene, order: Sequence[str], side: str | None) -> int:
    """Return the index in `order` at which `side` starts. With no initiative it goes last."""
    starts: dict[str | None, int] = {}
    for creature in _list_creatures(scene, order):
        starts.setdefault(creature.side, order.index(creature.id))
    if (initiative := get_best_initiative(scene, side)) == -inf:
        return len(order)
    index = _find_index([get_best_initiative(scene, name) for name in starts], initiative)
    return [*starts.values(), len(order)][index]


def _find_index(values: Sequence[float], value: float, excluded: Container[int] = ()) -> int:
    """Return the index at which inserting `value` leaves the longest descending subsequence.

    The index follows an equal value if there is one. Of several such indexes, it is the last.
    """
    higher = _measure_subsequences(-item if item >= value else None for item in values)
    lower = _measure_subsequences(item if item < value else None for item in values[::-1])
    return max(
        (index for index in range(len(values) + 1) if index not in excluded),
        key=lambda i: (i > 0 and values[i - 1] == value, higher[i] + lower[len(values) - i], i),
    )


def _measure_subsequences(values: Iterable[float | None]) -> list[int]:
    """Return the length of the longest non-decreasing subsequence of each prefix, skipping None."""
    tails: list[float] = []
    lengths = [0]
    for value in values:
        if value is not None:
            index = bisect_right(tails, value)
            tails[index : index + 1] = [value]
        lengths.append(len(tails))
    return lengths
