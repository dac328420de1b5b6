"""Routes that lead to no enemy (escape and patrol), and how one move follows a route."""

from fracas.board import MAX_SIDE, Square
from fracas.engine.model.actions import Action
from fracas.engine.model.state import Creature
from fracas.engine.state.movement import Path, is_overlapping, list_obstacles, trim_route
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns.departures import is_at_edge

#: The increments of a two-dimensional low-discrepancy sequence.
_X_INCREMENT, _Y_INCREMENT = 0.7548776662, 0.5698402910


def find_door_action(scene: AnyScene, actor: Creature, destination: Square) -> Action | None:
    board = scene.board
    doors = board.list_doors_beside(actor.at, actor.space)
    closed_doors = [door for door in doors if not board.is_open(door.id)]
    for door in closed_doors:
        opened = scene.encounter.board.under(board.layout.toggle(door.id))
        if opened.can_step(actor.at, destination, actor.space):
            return Action(actor, "door", (door.id.casefold(),))
    # A double door takes two actions.
    return Action(actor, "door", (closed_doors[0].id.casefold(),)) if closed_doors else None


def find_escape_path(scene: AnyScene, actor: Creature) -> Path | None:
    """Return the cheapest path to a free edge square. It may cross doors, but not enemies."""
    board, space = scene.board, actor.space
    if is_at_edge(board, actor.at, space):
        return ()
    closed_doors = [door.id for door in board.doors if not (door.window or board.is_open(door.id))]
    layout = board.layout
    for door in closed_doors:
        layout = layout.toggle(door)
    open_board = scene.encounter.board.under(layout)
    blocked, occupied = list_obstacles(scene, actor)
    # Most creatures are near an edge, so the search starts small.
    budget, square_count = 16, 0
    while budget <= 8 * MAX_SIDE:
        routes = open_board.compute_reachable(actor.at, budget, space, blocked)
        for square, (_, path) in routes.items():
            if is_at_edge(board, square, space) and not is_overlapping(occupied, square, space):
                return path
        if len(routes) == square_count:
            break
        budget, square_count = 2 * budget, len(routes)
    return None


def choose_patrol_action(scene: AnyScene, actor: Creature) -> Action | None:
    """Return a move toward this round's destination, or the opening of a blocking door.

    It searches for hidden enemies. The destination depends only on the round and the actor's id.
    """
    if not (stride := scene.ruleset.stride(scene, actor)):
        return None
    board, at, space = scene.board, actor.at, actor.space
    rounds = 1 + max(board.width, board.height) // 24
    # Offset by id, so that the members of a side search different regions.
    start_index = scene.table.round // rounds + 17 * sum(actor.id.encode())
    blocked, occupied = list_obstacles(scene, actor)
    for index in range(start_index, start_index + 4):
        square = (
            int(index * _X_INCREMENT % 1 * board.width),
            int(index * _Y_INCREMENT % 1 * board.height),
        )
        if not (path := board.find_approach(at, square, space, 1, 0, blocked, occupied, True)):
            continue
        if not board.can_step(at, path[0], space):
            return find_door_action(scene, actor, path[0])
        if path := trim_route(board, actor, path, stride, occupied):
            return Action(actor, "move", path)
    return None
