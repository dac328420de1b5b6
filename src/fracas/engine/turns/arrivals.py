"""board.arrives: creatures that enter the fight in a later round."""

from fracas.board import format_square
from fracas.engine.model.state import Creature
from fracas.engine.state.displacement import find_free_square
from fracas.engine.state.scene import AnyScene

RULE = "board.arrives"


def schedule_arrival(creature: Creature, current_round: int) -> None:
    """Keep `creature` off the board if its sheet names a round after `current_round`.

    The creature stores a countdown, so that exact odds do not depend on the round number.
    """
    delay = (creature.sheet.arrives or 1) - max(current_round, 1)
    if delay > 0:
        # Before the fight, the start of round 1 is still to come as well.
        creature.status, creature.arrives_in = "arriving", delay if current_round else delay + 1


def get_arrival_round(scene: AnyScene, creature: Creature) -> int | None:
    """Return the round in which `creature` enters, or None if it has arrived."""
    if creature.status != "arriving":
        return None
    return scene.table.round + max(1, creature.arrives_in)


def count_down_arrival(scene: AnyScene, creature: Creature) -> None:
    """Advance an arriving creature's countdown at the start of a round."""
    if creature.arrives_in > 1:
        creature.arrives_in -= 1
        return
    enter_board(scene, creature)
    if log := scene.log:
        log.actor = None
        log.heading(RULE, f"{creature} arrives at {format_square(creature.at)}")


def enter_board(scene: AnyScene, creature: Creature) -> None:
    """Put `creature` on the free square nearest to its own."""
    creature.status, creature.arrives_in = "fighting", 0
    creature.at = find_free_square(scene, creature)
