"""A dice source base class that reduces every kind of roll to one request type."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import Any

from fracas.dice import Dice, Roll
from fracas.engine.model.state import Creature
from fracas.engine.odds.enumerating_dice import compute_band

#: (dice, purpose, interpreting function, its extra arguments, whether it reads the faces). The
#: function for a plain total is `int`.
RollRequest = tuple[Dice, str, Any, tuple[Any, ...], bool]
#: The rolls of one rollout, each with its result.
RollHistory = list[tuple[RollRequest, Any]]


class RequestDiceSource(ABC):
    @abstractmethod
    def resolve_roll(self, request: RollRequest) -> Any:
        """Return the interpreted result of `request`."""

    def roll(self, dice: Dice, roller: Creature | None, purpose: str) -> int:
        return int(self.resolve_roll((dice, purpose, int, (), False)))

    def meets(self, dice: Dice, needed: int, roller: Creature | None, purpose: str) -> bool:
        return bool(self.resolve_roll((dice, purpose, compute_band, ((needed,),), False)))

    def band(self, dice: Dice, cuts: tuple[int, ...], roller: Creature | None, purpose: str) -> int:
        return int(self.resolve_roll((dice, purpose, compute_band, (cuts,), False)))

    def sort[T: Hashable, *Args](
        self,
        dice: Dice,
        roller: Creature | None,
        purpose: str,
        meaning: Callable[[int, *Args], T],
        *args: *Args,
    ) -> T:
        result: T = self.resolve_roll((dice, purpose, meaning, args, False))
        return result

    def read[T: Hashable, *Args](
        self,
        dice: Dice,
        roller: Creature | None,
        purpose: str,
        meaning: Callable[[Roll, *Args], T],
        *args: *Args,
    ) -> T:
        result: T = self.resolve_roll((dice, purpose, meaning, args, True))
        return result
