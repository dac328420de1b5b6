"""Held, carried and dropped items. Only its owner can pick up a dropped weapon."""

from collections.abc import Iterable
from typing import Protocol

from fracas.board import Square, compute_gap, format_square
from fracas.engine.model.state import Creature, Mark
from fracas.engine.state.scene import AnyScene

DROPPED = "dropped"


class Identified(Protocol):
    @property
    def id(self) -> str: ...


def by_id[T: Identified](items: Iterable[T], name: str | None) -> T | None:
    """Return the item whose id is `name`, or None."""
    for item in items:
        if item.id == name:
            return item
    return None


def drop(scene: AnyScene, owner: Creature, weapon: str, at: Square, rule: str) -> None:
    table = scene.table
    table.marks = tuple(sorted((*table.marks, Mark(DROPPED, at, weapon, owner.id))))
    if log := scene.log:
        # An item taken from another creature is `owner.item`, and that owner may be hidden.
        name = weapon.rpartition(".")[2]
        log.say(rule, "dropped", f"{owner}'s {name} lies at {format_square(at)}")


def on_the_ground(scene: AnyScene, owner: Creature) -> dict[str, Square]:
    """Return the square of each of `owner`'s dropped weapons, by id."""
    marks = scene.table.marks
    if not marks:
        return {}
    return {m.label: m.square for m in marks if m.kind == DROPPED and m.owner == owner.id}


def list_dropped(scene: AnyScene, owner: Creature) -> list[str]:
    """Return the ids of `owner`'s dropped items, with duplicates."""
    marks = scene.table.marks
    return [mark.label for mark in marks if mark.owner == owner.id and mark.kind == DROPPED]


def within_grasp(scene: AnyScene, owner: Creature) -> list[str]:
    """Return the ids of `owner`'s dropped weapons on or adjacent to its space."""
    return [
        weapon
        for weapon, at in on_the_ground(scene, owner).items()
        if compute_gap(owner.at, at, owner.space) <= 1
        and scene.board.has_line_of_effect(owner.at, at, owner.space)
    ]


def take_up(scene: AnyScene, owner: Creature, weapon: str) -> None:
    table, key = scene.table, (DROPPED, weapon, owner.id)
    table.marks = tuple([m for m in table.marks if (m.kind, m.label, m.owner) != key])


def carried[T: Identified](scene: AnyScene, owner: Creature, items: Iterable[T]) -> list[T]:
    """Return the `items` that `owner` has not dropped."""
    dropped = on_the_ground(scene, owner)
    return [item for item in items if item.id not in dropped]


def tidy_ground(
    scene: AnyScene, owner: Creature, items: Iterable[Identified], held: str | None
) -> None:
    """After a GM's edit, remove dropped items that `owner` holds or no longer has."""
    for weapon in on_the_ground(scene, owner):
        if weapon == held or not by_id(items, weapon):
            take_up(scene, owner, weapon)
