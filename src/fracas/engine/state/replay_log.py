"""The dice and answers of one command, recorded so that the command can be replayed."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any

from fracas.dice import Dice, Roll
from fracas.engine.events.typed_faces import TypedFace
from fracas.engine.model.state import Creature
from fracas.engine.state.dice_sources import RollFunction
from fracas.engine.state.scene import AnswerSource, Ask
from fracas.errors import InputError

RULES_CHANGED = "the rules have changed since this action began: undo it, and take it again"


class ReplayLog:
    """Returns the recorded dice and answers first, then records new ones.

    An entry is plain JSON: a die's sides and its face, or a question's kind and its answer. The
    entry of a typed face has a third item, `typed`.
    """

    def __init__(
        self, entries: Iterable[Any], roll_dice: RollFunction, answers: AnswerSource
    ) -> None:
        self.entries = list(entries)
        self.unplayed = deque(self.entries)
        self._roll_dice, self._answers = roll_dice, answers

    def roll_dice(self, dice: Dice, roller: Creature | None, purpose: str) -> Roll:
        if self.unplayed or not dice.count:
            return dice.roll(self._replay_face)
        roll = self._roll_dice(dice, roller, purpose)
        for sides, face in zip(roll.sides, roll.faces, strict=True):
            mark = ["typed"] if isinstance(face, TypedFace) else []
            self.entries.append([sides, int(face), *mark])
        return roll

    def get_answer(
        self, actor: Any, ask: Ask, options: Sequence[str], about: Any = None, detail: Any = None
    ) -> str:
        if len(options) == 1:
            return options[0]
        if self.unplayed:
            answer = str(self._pop_entry(ask.kind)[0])
        else:
            answer = self._answers(actor, ask, options, about, detail)
            self.entries.append([ask.kind, answer])
        if answer not in options:
            raise InputError(RULES_CHANGED)
        return answer

    def _replay_face(self, sides: int) -> int:
        face, *marks = self._pop_entry(sides)
        return TypedFace(face) if "typed" in marks else int(face)

    def _pop_entry(self, expected: int | str) -> Any:
        if not self.unplayed or self.unplayed[0][0] != expected:
            raise InputError(RULES_CHANGED)
        return self.unplayed.popleft()[1:]
