"""board.space: a fallen creature rises on the nearest free square."""

from fracas.board import Square, format_square
from fracas.board.free_squares import find_nearest_free
from fracas.engine.model.state import Creature
from fracas.engine.state.movement import list_obstacles
from fracas.engine.state.scene import AnyScene


def find_free_square(scene: AnyScene, creature: Creature) -> Square:
    """Return the nearest free square, or its own if there is none or it needs no room."""
    if not creature.fills_square:
        return creature.at
    _, occupied = list_obstacles(scene, creature)
    return find_nearest_free(scene.board, creature.at, creature.space, occupied) or creature.at


def move_to_free_square(scene: AnyScene, creature: Creature) -> None:
    """Move a creature that gets up off an occupied square. This provokes nothing."""
    if (at := find_free_square(scene, creature)) != creature.at:
        creature.at = at
        if log := scene.log:
            text = f"{creature} has no room, so rises at {format_square(at)}"
            log.say("board.space", "rises", text)
