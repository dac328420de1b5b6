"""Fog of war: the squares that each side sees, and the terrain that it remembers.

Only a fight in play has `scene.fog`. Copies of a scene have none, so tactics, odds and simulation
ignore it. `knowledge.py` derives from it what a side may read.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product
from typing import TYPE_CHECKING

from fracas.board import Board, Layout, Square, Terrain, list_squares, parse_square
from fracas.board.explored import build_explored_board, list_door_squares
from fracas.board.limits import store_bounded
from fracas.board.regions import Region, has_square
from fracas.engine.model.fog import FogState
from fracas.engine.model.state import Creature

if TYPE_CHECKING:
    from fracas.engine.encounter import Encounter
    from fracas.engine.state.scene import AnyScene

_MAX_CACHED_MAPS = 16


def get_fog_memory(scene: AnyScene, side: str) -> FogState:
    return (scene.fog or {}).get(side) or FogState()


def list_sides(scene: AnyScene) -> list[str]:
    creature_sides = (creature.side for creature in scene.creatures.values() if creature.side)
    return list(dict.fromkeys((*scene.encounter.sides, *creature_sides)))


def compute_occupied_region(
    scene: AnyScene, creature: Creature, path: Iterable[Square] = ()
) -> Region:
    """Return the squares that `creature` occupies now, and those that it occupied along `path`."""
    width, region = scene.board.width, 0
    for position in (creature.at, *path) if creature.on_board else ():
        for x, y in (position,) if creature.space == 1 else list_squares(position, creature.space):
            region |= 1 << y * width + x
    return region


def _get_sight_board(scene: AnyScene) -> Board:
    """Return the board whose fields of view decide what a side sees."""
    board = scene.board
    return _remove_smoke(board) if scene.ruleset.sees_through_smoke(scene.options) else board


@lru_cache(maxsize=_MAX_CACHED_MAPS)
def _remove_smoke(board: Board) -> Board:
    squares = product(range(board.width), range(board.height))
    smoke = {square: Terrain() for square in squares if board.get_terrain(square).name == "smoke"}
    painted = tuple(sorted((dict(board.layout.painted) | smoke).items()))
    return board.under(Layout(board.layout.toggled, painted))


def compute_visible_region(scene: AnyScene, side: str) -> Region:
    """Return the squares that `side` sees. A creature that is down sees only its own squares."""
    field_of_view, memory = _get_sight_board(scene).get_field_of_view, get_fog_memory(scene, side)
    visible, occupied = memory.revealed, 0
    for creature in scene.creatures.values():
        if creature.side == side:
            if creature.can_act:
                visible |= field_of_view(creature.at, creature.space)
            if memory.veiled or not creature.can_act:
                occupied |= compute_occupied_region(scene, creature)
    return visible & ~memory.veiled | occupied


def list_sightings(
    scene: AnyScene, square_names: Iterable[str], moving_side: str | None
) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Pair each named square on the map with the sides that see it. `moving_side` sees all."""
    board, squares = scene.board, {name: parse_square(name) for name in square_names}
    sides = list_sides(scene) if squares else ()
    views = {side: compute_visible_region(scene, side) for side in sides}
    return tuple(
        (name, tuple(s for s in views if s == moving_side or has_square(views[s], at, board.width)))
        for name, at in squares.items()
        if board.has_square(at)
    )


def update_fog_memory(scene: AnyScene) -> None:
    """Add the squares that each side sees now to its memory."""
    if scene.fog is not None:
        for side in list_sides(scene):
            _remember_region(scene, side, compute_visible_region(scene, side))


def remember_path_view(scene: AnyScene, mover: Creature, path: Iterable[Square]) -> None:
    """Add the squares that `mover` saw along `path` to its side's memory."""
    if mover.side and mover.can_act:
        visible_region, board = 0, _get_sight_board(scene)
        for square in path:
            visible_region |= board.get_field_of_view(square, mover.space)
        _remember_region(
            scene, mover.side, visible_region & ~get_fog_memory(scene, mover.side).veiled
        )


def _remember_region(scene: AnyScene, side: str, visible: Region) -> None:
    memory, board = get_fog_memory(scene, side), scene.board
    remembered, current = memory.layout, board.layout
    if remembered != current:
        is_visible = partial(has_square, visible, width=board.width)
        changed_ids = remembered.toggled ^ current.toggled
        doors = (door for door in board.doors if door.id in changed_ids)
        seen_ids = {d.id for d in doors if any(map(is_visible, list_door_squares(board, d)))}
        painted = {at: terrain for at, terrain in remembered.painted if not is_visible(at)}
        painted |= {at: terrain for at, terrain in current.painted if is_visible(at)}
        remembered = Layout(remembered.toggled ^ seen_ids, tuple(sorted(painted.items())))
    memory = memory._replace(explored=memory.explored | visible, layout=remembered)
    scene.fog = {**(scene.fog or {}), side: memory}


def get_explored_encounter(scene: AnyScene, side: str) -> Encounter:
    """Return the encounter on the map as `side` remembers it. Unexplored squares are open floor."""
    encounter, (explored, layout, *_) = scene.encounter, get_fog_memory(scene, side)
    cache: dict[object, Encounter] = encounter.cache.setdefault("explored", {})
    if (explored_encounter := cache.get((explored, layout))) is None:
        board = build_explored_board(encounter.board.under(layout), explored)
        door_layout = Layout(frozenset(door.id for door in board.doors) & layout.toggled)
        extras = encounter.ruleset.explored_extras(
            encounter.extras, lambda square: has_square(explored, square, board.width)
        )
        explored_encounter = replace(
            encounter, board=board, layout=door_layout, extras=extras, explored=explored
        )
        store_bounded(cache, (explored, layout), explored_encounter, _MAX_CACHED_MAPS)
    return explored_encounter
