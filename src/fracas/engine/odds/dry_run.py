"""Runs actions without committing them, to find their legality and their extent."""

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

from fracas.board import Square, parse_square
from fracas.engine.events.log import Event, Log
from fracas.engine.model.actions import Action, rebind_action
from fracas.engine.model.state import Creature
from fracas.engine.odds.sandbox import Sandbox
from fracas.engine.state.dice_sources import HIGH, LOW, FaceDiceSource, FixedDice
from fracas.engine.state.scene import AnyScene, Ask
from fracas.engine.state.totals import Totals
from fracas.engine.turns import execution
from fracas.engine.visibility.knowledge import KnownCreatures, build_explored_scene
from fracas.errors import InputError


class DryRunResult(NamedTuple):
    """The result of an action with fixed dice and no reactions."""

    dice: FixedDice
    events: list[Event]
    has_hit: bool
    #: For each reaction offered: the reacting creature's id, and its subject's square.
    offers: frozenset[tuple[str, Square]]

    def find_first_index(self, kind: str) -> float:
        return next((i for i, event in enumerate(self.events) if event.kind == kind), inf)

    @property
    def events_before_roll(self) -> list[Event]:
        """The events up to the first roll. A second roll can depend on an enemy's numbers."""
        return self.events[: int(min(self.find_first_index("roll"), len(self.events))) + 1]


class ActionExtent(NamedTuple):
    """The squares and creatures that an action affects if it goes as aimed."""

    area: tuple[Square, ...]
    #: The ids of the creatures that stand in the area.
    caught: tuple[str, ...]
    #: The actor's path, including its starting square. Empty if the actor does not move.
    path: tuple[Square, ...]


def extract_path(mover: Creature, events: Sequence[Event]) -> tuple[Square, ...]:
    """Return the squares that `events` move `mover` through, starting with its own."""
    squares: list[Square] = []
    for event in events:
        if event.kind == "move" and event.who == mover.id:
            # Each move event starts on the square where the last one ended.
            squares += map(parse_square, event.squares[1 if squares else 0 :])
    return tuple(squares)


class DryRun:
    """Answers queries about one unchanging scene, for the GM or for one side.

    With `is_new_turn`, a query is answered as if the actor's turn had just begun.
    """

    def __init__(self, original: AnyScene, side: str | None = None) -> None:
        has_fog = original.fog is not None and side is not None
        source = build_explored_scene(original, side) if has_fog else original
        self.sandbox = Sandbox(source, counting=False)
        self.scene = scene = self.sandbox.scene
        scene.creatures, scene.react = KnownCreatures(original, side, scene), "never"
        dice_source = FaceDiceSource(scene, lambda dice, *_: dice.roll(self._fixed_dice.get_face))
        scene.install_parts(chance=dice_source, answers=self._answer_question)
        self._fixed_dice = LOW
        self._offers: set[tuple[str, Square]] = set()

    def _answer_question(
        self, actor: Any, ask: Ask, options: Sequence[str], about: Any = None, detail: Any = None
    ) -> str:
        if ask.declines and about:
            self._offers.add((actor.id, about.at))
        return self.scene.ask_tactics(actor, ask, options, about, detail)

    def prepare_action(self, action: Action, is_new_turn: bool = False) -> Action:
        """Rewind to just before `action`, and return it with the creatures of `scene`."""
        self.sandbox.restore_state()
        action = rebind_action(self.sandbox.scene, action)
        if is_new_turn:
            execution.reset_turn_for_action(self.scene, action)
        execution.claim_turn(self.scene, action)
        self.scene.run_steps()
        return action

    def find_error(self, action: Action, is_new_turn: bool = False) -> InputError | None:
        """Return the reason that `action` cannot be taken now, or None."""
        try:
            execution.perform_action(self.scene, self.prepare_action(action, is_new_turn))
        except InputError as error:
            return error
        return None

    def run_action(
        self, action: Action, fixed_dice: FixedDice, is_new_turn: bool = False
    ) -> DryRunResult:
        """Run `action` to its end with `fixed_dice`. An illegal one raises its objection."""
        totals = Totals()
        scene = self.scene.install_parts(listener=totals)
        self._fixed_dice, self._offers = fixed_dice, set()
        try:
            action = self.prepare_action(action, is_new_turn)
            scene.log = log = Log(scene)
            execution.perform_action(scene, action)
            scene.run_steps()
        finally:
            scene.log, self._fixed_dice = None, LOW
        return DryRunResult(fixed_dice, log.events, bool(totals.was_hit), frozenset(self._offers))

    def run_as_aimed(
        self,
        action: Action,
        is_new_turn: bool = False,
        candidates: Sequence[FixedDice] = (HIGH, LOW),
    ) -> DryRunResult:
        """Return the run that is closest to the actor's intent.

        A throw that misses may scatter, so the intended area is the one logged earliest. A failed
        test may shorten a move, so the intended path is the longest.
        """
        runs = []
        for fixed_dice in candidates:
            runs.append(run := self.run_action(action, fixed_dice, is_new_turn))
            if run.find_first_index("area") <= run.find_first_index("roll"):
                return run  # No die came before the area, so other dice would change nothing.
        actor = action.actor
        return min(
            runs, key=lambda r: (r.find_first_index("area"), -len(extract_path(actor, r.events)))
        )

    def compute_extent(self, action: Action, is_new_turn: bool = False) -> ActionExtent:
        """Return the action's area, the creatures in it, and the actor's path."""
        events = self.run_as_aimed(action, is_new_turn).events
        names = next((event.squares for event in events if event.kind == "area"), ())
        area = tuple(map(parse_square, names))
        self.sandbox.restore_state()
        caught = tuple([creature.id for creature in self.scene.within(area)]) if area else ()
        return ActionExtent(area, caught, extract_path(action.actor, events))
