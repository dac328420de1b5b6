"""board.hazard: squares that strike whoever enters them, or starts a turn there."""

from fracas.board import Square, list_squares
from fracas.engine.model.sheet import Hazard
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene

RULE = "board.hazard"


def list_hazards_at(scene: AnyScene, at: Square, space: int) -> list[Hazard]:
    occupied = set(list_squares(at, space))
    return [hazard for hazard in scene.encounter.hazards if not occupied.isdisjoint(hazard.squares)]


def queue_hazards(scene: AnyScene, creature: Creature, previous: Square | None = None) -> None:
    """Queue the hazards at `creature`'s square. `previous` is the square that it has just left."""
    previous_hazards = () if previous is None else list_hazards_at(scene, previous, creature.space)
    for hazard in list_hazards_at(scene, creature.at, creature.space):
        if hazard not in previous_hazards or scene.options.hazard_each_square:
            scene.then(_apply_hazard, hazard, creature)


def _apply_hazard(scene: AnyScene, hazard: Hazard, creature: Creature) -> None:
    if creature.can_be_hit:
        scene.ruleset.hazard_strikes(scene, hazard, creature)
