"""board.flees and board.surrender: the two ways to leave a fight undefeated."""

from collections.abc import Sequence
from typing import Any

from fracas.board import Board, Square, format_square
from fracas.engine.actions.attempt import Attempt, Objections
from fracas.engine.events.log import Log
from fracas.engine.model.costs import Cost, Objection
from fracas.engine.model.state import Creature, Status
from fracas.engine.state.scene import AnyScene


def is_at_edge(board: Board, at: Square, space: int) -> bool:
    return 0 in at or at[0] + space == board.width or at[1] + space == board.height


class Flee(Attempt[Any, Any]):
    """Leave the board from a square on its edge."""

    name, rule, is_tactical = "flee", "board.flees", False

    def objections(self) -> Objections:
        scene, actor = self.scene, self.actor
        if not is_at_edge(scene.board, self.at, actor.space):
            yield Objection(self.rule, f"{actor} is not at the edge of the map")
        if not (self.find_cost_objection(self.cost()) or scene.ruleset.stride(scene, actor)):
            yield Objection(self.rule, f"{actor} cannot move")

    def cost(self) -> Cost:
        return self.scene.ruleset.move_cost

    def provokes(self) -> Sequence[Creature]:
        """Return the enemies that would attack a step out of their reach."""
        board, (x, y) = self.scene.board, self.at
        far_corner = (
            0 if 2 * x >= board.width else board.width - 1,
            0 if 2 * y >= board.height else board.height - 1,
        )
        return self.scene.ruleset.provokes(self.scene, self.actor, self.at, far_corner)

    def announce(self, log: Log) -> None:
        log.heading(self.rule, f"{self.actor} flees")

    def effect(self) -> None:
        for enemy in self.provokes():
            self.scene.then(self.scene.ruleset.parting_attack, enemy, self.actor)
        self.scene.then(_leave_board, self.actor)


def _leave_board(scene: AnyScene, creature: Creature) -> None:
    if creature.can_act:
        if log := scene.log:
            log.say(Flee.rule, "fled", f"{creature} leaves the map at {format_square(creature.at)}")
        _leave_fight(scene, creature, "fled")


class Surrender(Attempt[Any, Any]):
    """Give up, and take no more part in the fight."""

    name, rule, is_tactical = "surrender", "board.surrender", False

    def announce(self, log: Log) -> None:
        log.heading(self.rule, f"{self.actor} surrenders")

    def effect(self) -> None:
        _leave_fight(self.scene, self.actor, "surrendered")


def _leave_fight(scene: AnyScene, creature: Creature, status: Status) -> None:
    creature.status = status
    scene.ruleset.settle(scene, creature)
    scene.ruleset.tidy(scene)
