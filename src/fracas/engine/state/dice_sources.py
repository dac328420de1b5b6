"""Dice sources that expose each die's face, for a log, a player or a replay."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from fracas.dice import Dice, Roll
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene, DiceSource

#: Rolls dice, given the roller and the purpose.
RollFunction = Callable[[Dice, Creature | None, str], Roll]


class FaceDiceSource(DiceSource):
    """Gets each roll from a `RollFunction`, and appends it to the scene's log."""

    def __init__(self, scene: AnyScene, roll_dice: RollFunction) -> None:
        self._scene, self._roll_dice = scene, roll_dice

    def _roll_and_log(self, dice: Dice, roller: Creature | None, purpose: str) -> Roll:
        roll = self._roll_dice(dice, roller, purpose)
        if log := self._scene.log:
            log.rolls.append(roll)
            log.rolled_dice.append(dice)
        return roll

    def roll(self, dice: Dice, roller: Creature | None, purpose: str) -> int:
        return self._roll_and_log(dice, roller, purpose).total

    def read[T: Hashable, *Args](
        self,
        dice: Dice,
        roller: Creature | None,
        purpose: str,
        meaning: Callable[[Roll, *Args], T],
        *args: *Args,
    ) -> T:
        return meaning(self._roll_and_log(dice, roller, purpose), *args)


def build_roll_function(random: Callable[[], float]) -> RollFunction:
    """Return a function that draws the same faces from `random` as a plain scene would."""
    return lambda dice, *_: dice.roll(lambda sides: int(random() * sides) + 1)


class FixedDice(NamedTuple):
    """Every die shows the face at `offset` from its highest face, or from its lowest."""

    high: bool
    offset: int = 0

    def get_face(self, sides: int) -> int:
        return sides - self.offset % sides if self.high else 1 + self.offset % sides


HIGH, LOW = FixedDice(True), FixedDice(False)
