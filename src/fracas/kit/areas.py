"""An area on the board: the squares of a shape that have line of effect from its origin."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from fracas.board import Square, list_squares
from fracas.engine.model.sheet import Options
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene, Scene


class Footprint(NamedTuple):
    """A shape from the board (`burst`, `cone`, `line`, `block`, `arc`), placed at `origin`."""

    origin: Square
    shape: Collection[Square]
    #: The origin's width in squares, if it is a creature's space.
    space: int = 1

    def list_squares(self, scene: AnyScene) -> tuple[Square, ...]:
        """Return the squares of `shape` with line of effect from `origin`, in order."""
        return scene.board.list_reached_squares(self.origin, self.shape, self.space)

    def covers_space(self, scene: AnyScene, at: Square, space: int = 1) -> bool:
        """Return whether the area includes any square of the space at `at`."""
        if space == 1:
            return at in self.shape and scene.board.has_line_of_effect(self.origin, at, self.space)
        return any(self.covers_space(scene, square) for square in list_squares(at, space))

    def list_creatures[C: Creature, O: Options](self, scene: Scene[C, O]) -> list[C]:
        """Return the creatures in the area that can be hit, in file order."""
        shape = self.shape
        return [
            creature
            for creature in scene.creatures.values()
            if (creature.space > 1 or creature.at in shape)
            and self.covers_space(scene, creature.at, creature.space)
            and creature.can_be_hit
        ]


def names_in_sight(creatures: Iterable[Creature]) -> str:
    """Return mentions of the `creatures` that are not hidden, for a public log line."""
    return ", ".join(str(creature) for creature in creatures if not creature.hidden) or "nobody"
