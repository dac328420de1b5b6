"""Charges a work budget for every step and every die of a sampled scene."""

from typing import SupportsIndex

from fracas.dice import Dice, Roll
from fracas.engine.model.state import Creature
from fracas.engine.odds.budget import RUN_COST, WorkBudget
from fracas.engine.state.dice_sources import FaceDiceSource, build_roll_function
from fracas.engine.state.scene import AnyScene, Step

#: The dice per unit of work, when only their total is needed.
DICE_PER_UNIT = 3
#: The cost of a die whose face is needed.
FACE_COST = 2


def install_metering(scene: AnyScene, budget: WorkBudget) -> None:
    """Meter `scene`, which must be seeded and have nothing queued. Its rolls do not change."""
    scene.queued = _MeteredSteps(budget)
    scene.install_parts(chance=_MeteredDice(scene, budget))


class _MeteredSteps(list[Step]):
    """A scene's step queue, which charges for each step that is popped."""

    def __init__(self, budget: WorkBudget) -> None:
        self._spend_work = budget.spend_work

    def pop(self, index: SupportsIndex = -1) -> Step:
        self._spend_work(RUN_COST)
        return super().pop(index)


class _MeteredDice(FaceDiceSource):
    def __init__(self, scene: AnyScene, budget: WorkBudget) -> None:
        super().__init__(scene, self._roll_faces)
        self._random, self._spend_work = scene.random, budget.spend_work

    def roll(self, dice: Dice, roller: Creature | None, purpose: str) -> int:
        self._spend_work(1 + dice.count // DICE_PER_UNIT)
        return dice.sample(self._random)

    def _roll_faces(self, dice: Dice, roller: Creature | None, purpose: str) -> Roll:
        self._spend_work(1 + dice.count * FACE_COST)
        return build_roll_function(self._random)(dice, roller, purpose)
