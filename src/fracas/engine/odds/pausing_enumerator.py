"""An enumerator that pauses at some creatures' questions, so that each answer can be followed.

A step that reaches such a question is rolled back. Its rolls so far and the steps behind it are
stored in a sandbox cell, so a paused action is an ordinary state.
"""

from collections.abc import Collection, Hashable, Sequence
from typing import Any, NamedTuple

from fracas.engine.odds.budget import WorkBudget
from fracas.engine.odds.enumerator import OutcomeEnumerator
from fracas.engine.odds.sandbox import Sandbox
from fracas.engine.state.scene import AnyScene, Ask, Step

_CELL = "#pause"


class Pause(NamedTuple):
    """A question, and everything needed to resume from it."""

    who: str
    ask: Ask
    options: tuple[str, ...]
    #: The `detail` argument of `Scene.ask`, if it is a string.
    detail: str
    step: Step
    #: The results of the step's rolls and earlier questions, in order.
    results: tuple[Hashable, ...]
    queued_steps: tuple[Step, ...] = ()


class _QuestionPendingError(Exception):
    """Aborts a step at a question that has no answer yet."""


class PausingEnumerator(OutcomeEnumerator):
    """Questions to the `deciders` pause an action. Tactics answer all others."""

    def __init__(self, sandbox: Sandbox, budget: WorkBudget, deciders: Collection[str]) -> None:
        super().__init__(sandbox, budget)
        self._deciders, self._cells = deciders, sandbox.table_cells
        self._results: list[Hashable] = []
        self._replayed_count = 0
        scene: Any = sandbox.scene
        for name in ("roll", "meets", "band", "sort", "read"):
            setattr(scene, name, self._wrap_with_recording(getattr(scene, name)))
        scene.install_parts(answers=self._answer_question)

    @property
    def pause(self) -> Pause | None:
        """The question at which the sandbox's present state waits."""
        return self._cells.read_cell(_CELL) or None

    def resume_with_answer(self, scene: AnyScene, answer: str) -> None:
        """Resume from the pause with `answer`. This is a step."""
        pause = self._cells.read_cell(_CELL)
        self._cells.write_cell(_CELL, 0)
        scene.then(self._resume_step, pause.step, (*pause.results, answer))
        scene.queued += pause.queued_steps

    def _resume_step(self, scene: AnyScene, step: Step, results: tuple[Hashable, ...]) -> None:
        self._results[:] = results
        step[0](scene, *step[1])

    def run_step(self, step: Step) -> None:
        sandbox, pause = self.sandbox, self.pause
        if pause and step[0] != self.resume_with_answer:
            self._cells.write_cell(_CELL, pause._replace(queued_steps=(*pause.queued_steps, step)))
            return
        initial_state, self._results, self._replayed_count = sandbox.state, [], 0
        try:
            super().run_step(step)
        except _QuestionPendingError as pending:
            sandbox.restore_state(initial_state)
            sandbox.writes = 0
            original_step = step[1][0] if step[0] == self._resume_step else step
            creature_id, ask, options, detail = pending.args
            pause = Pause(creature_id, ask, options, detail, original_step, tuple(self._results))
            self._cells.write_cell(_CELL, pause)

    def _wrap_with_recording(self, draw: Any) -> Any:
        def draw_or_replay(*args: Any, **kwargs: Any) -> Any:
            if self._replayed_count == len(self._results):
                self._results.append(draw(*args, **kwargs))
            return self._pop_result()

        return draw_or_replay

    def _answer_question(
        self, actor: Any, ask: Ask, options: Sequence[str], about: Any = None, detail: Any = None
    ) -> str:
        if len(options) == 1 or actor.id not in self._deciders:
            return self.sandbox.scene.ask_tactics(actor, ask, options, about, detail)
        if self._replayed_count == len(self._results):
            detail_text = detail if isinstance(detail, str) else ""
            raise _QuestionPendingError(actor.id, ask, tuple(options), detail_text)
        return str(self._pop_result())

    def _pop_result(self) -> Hashable:
        self._replayed_count += 1
        return self._results[self._replayed_count - 1]
