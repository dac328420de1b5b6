"""The object that rules receive: the state, and the source of dice and answers.

The ways to run a rule differ in four parts of one scene. State is in plain records, or in a
sandbox's proxies. Dice come from its generator, or from a `DiceSource`. Questions go to tactics, or
to an `AnswerSource`. Results go nowhere, or to a `Listener` and a `Log`. The scene's own methods
implement the first of each, which is all that simulation needs.
"""

from bisect import bisect_right
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, Self

from fracas.board import Board, Square, list_squares
from fracas.dice import Dice, Roll
from fracas.engine.events.listener import Listener as Listener
from fracas.engine.events.log import ActionContext, Log
from fracas.engine.model.fog import Fog, MoveKnowledge
from fracas.engine.model.records import reserve_attributes
from fracas.engine.model.sheet import Options
from fracas.engine.model.state import Creature, Table, copy_record
from fracas.engine.state.spatial_index import SpatialIndex
from fracas.errors import IllegalAction

if TYPE_CHECKING:
    from fracas.engine.encounter import Encounter
    from fracas.engine.model.actions import Action
    from fracas.engine.ruleset import Ruleset


Step = tuple[Callable[..., None], tuple[Any, ...]]
#: The source of answers: tactics, a user, or for a reaction always yes or always no.
React = Literal["auto", "ask", "always", "never"]
REACTS = ("auto", "ask", "always", "never")


class Ask(NamedTuple):
    """A kind of question. In `prompt`, {who} and {about} stand for creatures' names.

    A reaction names the answer that `declines` it. Anything else is a plain choice.
    """

    kind: str
    rule: str
    prompt: str
    declines: str | None = None


class DiceSource(Protocol):
    """Supplies rolls. A subclass must implement `roll` and `read`.

    `roller` and `purpose` are for the prompt that asks a user to roll.
    """

    def roll(self, dice: Dice, roller: Creature | None, purpose: str) -> int:
        """Return the total of `dice`."""

    def meets(self, dice: Dice, needed: int, roller: Creature | None, purpose: str) -> bool:
        """Return whether the total is `needed` or more."""
        return self.roll(dice, roller, purpose) >= needed

    def band(self, dice: Dice, cuts: tuple[int, ...], roller: Creature | None, purpose: str) -> int:
        """Return how many of the ascending `cuts` the total meets: (11, 19) gives 0, 1 or 2."""
        return bisect_right(cuts, self.roll(dice, roller, purpose))

    def sort[T: Hashable, *Args](
        self,
        dice: Dice,
        roller: Creature | None,
        purpose: str,
        meaning: Callable[[int, *Args], T],
        *args: *Args,
    ) -> T:
        """Return `meaning(total, *args)`. `meaning` must be a pure, module-level function."""
        return meaning(self.roll(dice, roller, purpose), *args)

    def read(
        self, dice: Dice, roller: Creature | None, purpose: str, meaning: Any, *args: Any
    ) -> Any:
        """As `sort`, for a rule that looks at the faces (in any order) as well as the total."""


class AnswerSource(Protocol):
    """A function that answers questions, with the signature of `Scene.ask`."""

    def __call__(
        self, actor: Any, ask: Ask, options: Sequence[str], about: Any = None, detail: Any = None, /
    ) -> str: ...


class Policy(Protocol):
    """The engine's interface to tactics. `fracas.tactics.Tactics` implements it."""

    def choose_action(self, scene: Any, actor: Any) -> Action | None: ...
    def choose_retreat(self, scene: Any, actor: Any) -> Action | None: ...
    def find_order_fault(self, scene: Any, creature: Any) -> str | None: ...
    def choose_answer(
        self, scene: Any, creature: Any, ask: Ask, options: Sequence[str], about: Any, detail: Any
    ) -> str: ...


class Scene[C: Creature, O: Options](DiceSource, Listener):
    """A fight in progress, as its rules see it."""

    #: Whether to store display-only fields. Exact odds does not, as they split equal states.
    keeps_records = True
    #: By (creature id, variable): what formulas read instead of the state. Only rollouts set it.
    assumed_numbers: dict[tuple[str, str], int] | None = None

    def __init__(self, encounter: Encounter, creatures: Iterable[C], table: Table) -> None:
        self.encounter = encounter
        self.ruleset: Ruleset[C, O] = encounter.ruleset
        self.options: O = encounter.options
        self.catalog = encounter.catalog
        self.creatures: dict[str, C] = {creature.id: creature for creature in creatures}
        self.table = table
        self.log: Log | None = None
        #: Fog of war, if the GM has turned it on. A copy of the scene has none.
        self.fog: Fog | None = None
        #: Set while a player's action is taken under fog.
        self.belief: MoveKnowledge | None = None
        self.forced = False
        self.react: React = "auto"
        self.tactics: dict[str, Policy] = {}
        self.queued: list[Step] = []
        #: If this is a list, each action adds its actor's id and the name of its form.
        self.chosen: list[tuple[str, str]] | None = None
        self.random: Callable[[], float] = _raise_unseeded
        #: Set only in the simulation of a large fight.
        self.spatial_index: SpatialIndex | None = None
        self._layout = table.layout
        self._board = encounter.board.under(self._layout)

    def install_parts(
        self,
        *,
        chance: DiceSource | None = None,
        answers: AnswerSource | None = None,
        listener: Listener | None = None,
    ) -> Self:
        """Replace the scene's own methods with those of the parts, so that a call costs no more."""
        scene: Any = self
        if chance is not None:
            scene.roll, scene.meets, scene.band = chance.roll, chance.meets, chance.band
            scene.sort, scene.read = chance.sort, chance.read
        if answers is not None:
            scene.ask = answers
        if listener is not None:
            scene.attacked, scene.hit = listener.attacked, listener.hit
            scene.hurt, scene.tally = listener.hurt, listener.tally
        return self

    def copy(self, creatures: Iterable[C] | None = None) -> Scene[C, O]:
        """Return a plain scene with its own state, holding `creatures` or else all of them."""
        included = self.creatures.values() if creatures is None else creatures
        return Scene(self.encounter, map(copy_record, included), copy_record(self.table))

    # The board and its creatures

    @property
    def board(self) -> Board:
        """The map, with its doors and paint as they are now."""
        layout = self.table.layout
        if layout is not self._layout:
            self._layout, self._board = layout, self.encounter.board.under(layout)
        return self._board

    def get_spatial_index(self) -> SpatialIndex | None:
        """Return `spatial_index`, unless a creature was added or removed after it was built."""
        if self.spatial_index and len(self.spatial_index.creatures) != len(self.creatures):
            self.spatial_index = None
        return self.spatial_index

    def around(self, at: Square, squares: int) -> Collection[C]:
        """Return, in file order, a superset of the creatures within `squares` of `at`.

        A rule that searches for neighbors iterates over these, and stays fast in a large fight.
        """
        if self.spatial_index and (index := self.get_spatial_index()):
            return index.list_nearby(at, squares)
        return self.creatures.values()

    def enemies(self, creature: C) -> list[C]:
        """Return the creatures of other sides that are in the fight, in file order."""
        side = creature.side
        return [c for c in self.creatures.values() if c.side != side and c.can_act]

    def allies(self, creature: C) -> list[C]:
        """Return the other creatures on the side of `creature` that are in the fight."""
        side, creatures = creature.side, self.creatures.values()
        return [c for c in creatures if c.side == side and c is not creature and c.can_act]

    def within(self, squares: Iterable[Square]) -> list[C]:
        """Return the creatures and objects that can be hit and occupy any of `squares`."""
        area = frozenset(squares)
        return [
            c
            for c in self.creatures.values()
            if (c.at in area if c.space == 1 else not area.isdisjoint(list_squares(c.at, c.space)))
            and c.can_be_hit
        ]

    def list_undefeated_sides(self) -> list[str]:
        """Return the sides that are not beaten. With one or none, the fight is decided."""
        return list({c.side: 0 for c in self.creatures.values() if c.side and c.counts_for_victory})

    # Steps

    def then[*Args](self, step: Callable[[Any, *Args], None], *args: *Args) -> None:
        """Queue `step(scene, *args)`. Steps run in the order queued, ahead of older ones.

        `step` is a module-level function or a hook, and `args` are hashable. Exact odds assumes
        that a creature which no queued step mentions will not change again.
        """
        self.queued.append((step, args))

    def run_steps(self) -> None:
        """Run the queued steps, and all that they queue."""
        if self.log:
            return self._run_steps_with_log(self.log)
        queued = self.queued
        pending: list[Step] = []
        while True:
            if queued:
                step, args = queued.pop()
                while queued:  # The first queued runs first; the others wait behind it.
                    pending.append((step, args))
                    step, args = queued.pop()
            elif pending:
                step, args = pending.pop()
            else:
                return
            step(self, *args)

    def _run_steps_with_log(self, log: Log) -> None:
        """As `run_steps`, and restore the log's context when a reaction ends."""
        pending: list[tuple[Step, ActionContext]] = []
        while self.queued or pending:
            pending += [(step, log.context) for step in reversed(self.queued)]
            self.queued.clear()
            (step, args), log.context = pending.pop()
            step(self, *args)

    # Dice

    def set_seed(self, seed: int) -> None:
        self.random = Random(seed).random

    def roll(self, dice: Dice, roller: Creature | None, purpose: str) -> int:
        return dice.sample(self.random)

    def read[T: Hashable, *Args](
        self,
        dice: Dice,
        roller: Creature | None,
        purpose: str,
        meaning: Callable[[Roll, *Args], T],
        *args: *Args,
    ) -> T:
        random = self.random
        return meaning(dice.roll(lambda sides: int(random() * sides) + 1), *args)

    # Choices

    def ask(
        self, actor: C, ask: Ask, options: Sequence[str], about: C | None = None, detail: Any = None
    ) -> str:
        """Return the choice of `actor` among `options` (best first). Tactics receive `detail`."""
        if len(options) == 1:
            return options[0]
        if ask.declines and self.react == "never":
            return ask.declines
        if ask.declines and self.react == "always":
            options = [option for option in options if option != ask.declines]
        return self.get_tactics(actor).choose_answer(self, actor, ask, options, about, detail)

    #: Asks tactics, even if another `AnswerSource` is installed.
    ask_tactics = ask

    def get_tactics(self, creature: C) -> Policy:
        if (tactics := self.tactics.get(creature.id)) is None:
            tactics = self.tactics[creature.id] = self.encounter.get_tactics(creature.sheet.tactics)
        return tactics

    def forbid(self, rule: str, reason: str) -> None:
        """Refuse the action, unless the GM forces it. Raise `IllegalAction` where no GM could."""
        if not self.forced:
            raise IllegalAction(rule, reason)
        if self.log:
            self.log.secret(None, "gm.force", "forced", f"allowed although {reason} ({rule})")

    # Logging. The text is built even with no log, so a hot path tests `scene.log` first.

    def heading(self, rule: str, text: str) -> None:
        if self.log:
            self.log.heading(rule, text)

    def say(self, rule: str, label: str, text: str) -> None:
        if self.log:
            self.log.say(rule, label, text)

    def secret(
        self, owner: Creature | None, rule: str, label: str, text: str, public: str = ""
    ) -> None:
        if self.log:
            self.log.secret(owner, rule, label, text, public)


def _raise_unseeded() -> float:
    raise RuntimeError("this scene has no generator: call set_seed() first")


AnyScene = Scene[Any, Any]
# What a rollout assigns after `__init__`.
reserve_attributes(
    Scene, ("keeps_records", "assumed_numbers", "roll", "meets", "band", "sort", "read", "ask")
)
