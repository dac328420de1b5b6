"""A fight in progress and its history, as used by both the terminal and the browser."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import starmap
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

from fracas.engine.encounter import Encounter
from fracas.engine.events.rendering import Events, redact_events
from fracas.engine.events.summary import Summary
from fracas.engine.model.fields import sanitize_line, slugify_name
from fracas.engine.session import play
from fracas.engine.session.interruption import has_interruptible_question, interrupts_question
from fracas.engine.session.play import Checkpoint, Command, Question
from fracas.engine.session.questions import get_recommended_answer
from fracas.engine.session.seeded_generator import generate_secret_seed
from fracas.engine.session.view import build_view
from fracas.engine.state.codec import restore_scene
from fracas.engine.state.scene import REACTS, AnyScene, React
from fracas.engine.turns import autoplay, turn_order
from fracas.engine.visibility.knowledge import list_hidden_creatures
from fracas.errors import InputError, StaleRevision, format_suggestion
from fracas.files.encounters.saved import from_saved, to_saved
from fracas.files.fights.database import FightFile
from fracas.files.fights.draft import DraftFile
from fracas.files.fights.watched import WatchedFile

#: Exceeds any real fight. Bounds how far the generator is advanced for each command.
MAX_DRAWS = 2**24


class HistoryEntry(NamedTuple):
    """One command in the history. Entry 0 is the start. Players do not get the `command`."""

    number: int
    command: str
    events: Events

    @property
    def summary(self) -> Summary:
        """The outcome of the action."""
        return self.events.summary


class Fight:
    """Created by `fracas.start` or `fracas.open_fight`. Each change is saved immediately.

    A method that takes `side` serves that side's players. None means the GM.
    """

    def __init__(self, file: FightFile, encounter: Encounter, seed: int) -> None:
        self._file, self.encounter, self.seed = file, encounter, seed
        self._cached: tuple[int, Checkpoint, AnyScene] | None = None
        self._recovery_count = 0

    @classmethod
    def start(
        cls,
        encounter: Encounter,
        path: str | PathLike[str] | None = None,
        *,
        seed: int | None = None,
        dice: Sequence[int] = (),
        fog: bool = False,
    ) -> Self:
        seed = generate_secret_seed() if seed is None else seed
        moment, events = play.start_fight(encounter, seed, dice, fog)
        file = FightFile.create_in_memory(seed, to_saved(encounter), encounter.picture)
        file.append_entry("start", events.to_stored(), moment)
        fight = cls(file, encounter, seed)
        if path is not None:
            try:
                fight.save(path)
            except BaseException:
                fight.close()
                raise
        return fight

    @classmethod
    def open(cls, path: str | PathLike[str]) -> Self:
        file = WatchedFile.open(Path(path))
        try:
            seed, source = file.read_origin()
            fight = cls(file, from_saved(source, str(path)), seed)
            fight._load_head()
            return fight
        except BaseException:
            file.close()
            raise

    def save(self, path: str | PathLike[str]) -> None:
        """Copy the fight to the new file `path`, and continue in it. Never overwrites."""
        self._load_head()
        self._file.write_copy(Path(path))
        old_file, self._file = self._file, WatchedFile.open(Path(path))
        self._recovery_count = 0
        old_file.close()

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def held(self, write: bool = False) -> Iterator[None]:
        """Lock the fight against other writers. With `write`, the block's changes are atomic."""
        with self._file.open_transaction(write):
            try:
                yield
            except BaseException:
                self._cached = None  # Its revision may be rolled back.
                raise

    def create_draft(self) -> Self:
        """Return a copy to read or change without locking the file. See `commit_draft`."""
        with self._file.open_transaction():
            cached = self._load_head()
            draft = type(self)(DraftFile(self._file), self.encounter, self.seed)
            draft._cached, draft._recovery_count = cached, self._recovery_count
        return draft

    def commit_draft(self, draft: Fight) -> None:
        """Write the changes of `draft` atomically. Raise StaleRevision if the fight has changed."""
        if not isinstance(draft._file, DraftFile):
            raise InputError("draft must be a result of create_draft()")
        new_head = draft._load_head()
        with self.held(write=True):
            self._check_revision(draft._file.base_revision)
            if draft._file.recoveries != self._file.recoveries:
                raise StaleRevision("the fight's file has changed since that command was made")
            draft._file.write_changes()
        self._cached = new_head

    # Reading

    def _load_head(self) -> tuple[int, Checkpoint, AnyScene]:
        with self._file.open_transaction():
            if self._recovery_count != len(self._file.recoveries):
                self._reload_origin()
            head = self._file.read_head()
            if self._cached is None or self._cached[0] != head.revision:
                self._cached = head.revision, *self._load_state(head.entry)
            return self._cached

    def _reload_origin(self) -> None:
        """Reread the seed and encounter after the file was replaced, possibly by another fight."""
        self.seed, source = self._file.read_origin()
        self.encounter = from_saved(source, self._file.name)
        self._cached, self._recovery_count = None, len(self._file.recoveries)

    def _load_state(self, entry: int) -> tuple[Checkpoint, AnyScene]:
        moment = self._file.read_state(entry)
        with self._report_corruption(entry):
            play.get_open_question(moment)
            if not (isinstance(moment["draws"], int) and 0 <= moment["draws"] < MAX_DRAWS):
                raise ValueError
            if pending := moment["pending"]:
                restore_scene(self.encounter, pending["before"])
            return moment, restore_scene(self.encounter, moment["state"])

    def _decode_entry(self, number: int, command: str, events: Any) -> HistoryEntry:
        with self._report_corruption(number):
            return HistoryEntry(number, command, Events.from_stored(events))

    @contextmanager
    def _report_corruption(self, entry: int) -> Iterator[None]:
        try:
            yield
        except ValueError, LookupError, TypeError, AttributeError:
            raise self._file.build_damage_error(f"entry {entry} is malformed") from None

    def verify(self) -> None:
        """Decode every entry, including undone ones. Opening checks only their checksums."""
        with self.held():
            for row in self._file.read_entries(0, self._file.read_last_number()):
                self._load_state(self._decode_entry(*row).number)

    @property
    def revision(self) -> int:
        """Increases with every change, including undo and redo."""
        return self._file.read_head().revision

    @property
    def path(self) -> Path | None:
        """The absolute path of the fight's file, or None for a fight in memory."""
        return self._file.path

    @property
    def recoveries(self) -> tuple[str, ...]:
        """The message of each `FightFileChanged` that recovered the history, oldest first."""
        return self._file.recoveries

    @property
    def scene(self) -> AnyScene:
        """The current state, read-only. Only `act` changes a fight."""
        return self._load_head()[2]

    @property
    def moment(self) -> Checkpoint:
        """The current state in its stored form, with any suspended action."""
        return self._load_head()[1]

    @property
    def question(self) -> Question | None:
        return play.get_open_question(self._load_head()[1])

    @property
    def decided(self) -> bool:
        return turn_order.is_decided(self.scene)

    @property
    def picture(self) -> tuple[bytes, str] | None:
        """An imported map's picture, and its media type."""
        return self._file.read_picture()

    def copy_scene_with_removed(self) -> AnyScene:
        """Return a copy of the scene, plus removed creatures in their state at removal."""
        with self._file.open_transaction():
            scene = self.scene.copy()
            rows = [*self._file.read_entries(1, self._file.read_head().entry)]
            for number, command, _ in reversed(rows):
                if command.casefold().startswith("gm") and "remove" in command.casefold():
                    for name, creature in self._load_state(number - 1)[1].creatures.items():
                        scene.creatures.setdefault(name, creature)
        return scene

    def resolve_side(self, side: str | None) -> str | None:
        """Return the canonical name of `side`, or raise InputError if it is unknown."""
        if side is None:
            return None
        present_sides = (c.side for c in self.scene.creatures.values() if c.side)
        sides = dict.fromkeys((*self.encounter.sides, *present_sides))
        if slugify_name(side) not in sides:
            raise InputError(f"there is no side {side[:80]!r}{format_suggestion(side, sides)}")
        return slugify_name(side)

    def state(self, side: str | None = None) -> dict[str, Any]:
        """Return the data that `fracas show --json` prints."""
        with self._file.open_transaction():
            revision, moment, scene = self._load_head()
            side = self.resolve_side(side)
            question = play.get_visible_question(scene, moment, side)
            side_view = build_view(scene, question, side, has_interruptible_question(moment))
            entry = self._file.read_head().entry
            history = {"can_undo": entry > 0, "can_redo": entry < self._file.read_last_number()}
        return side_view | {"revision": revision} | history

    def log(self, side: str | None = None, last: int | None = None) -> list[HistoryEntry]:
        """Return the history's entries, or only the `last` ones."""
        with self._file.open_transaction():
            side, head = self.resolve_side(side), self._file.read_head().entry
            rows = self._file.read_entries(0 if last is None else max(0, head + 1 - last), head)
            scene = self.scene
        # Under fog, each line is filtered by what was visible when it was logged.
        hidden = {creature.id for creature in list_hidden_creatures(scene, side)}
        # Entries logged without fog would reveal the whole map.
        requires_fog = side and scene.fog is not None
        entries = []
        for number, command, events in starmap(self._decode_entry, rows):
            if requires_fog and not (events and events[-1].fogged is not None):
                events = Events()
            events = redact_events(events, side, hidden)
            entries.append(HistoryEntry(number, "" if side else command, events))
        return entries

    # Changing

    def act(
        self,
        action: str,
        *,
        dice: Sequence[int] = (),
        react: React | None = None,
        reactions: Mapping[str, React] | None = None,
        ask_dice: bool = False,
        ask_dice_for: Collection[str] = (),
        force: bool = False,
        side: str | None = None,
        revision: int | None = None,
    ) -> Events:
        """Apply an action, a GM's verb, or the answer to the open question.

        `dice` are faces in the order rolled. Further dice are rolled, or requested if `ask_dice` is
        true; those of the creatures in `ask_dice_for` are always requested. `react` sets who
        answers questions (by default tactics, or the suspended action's setting), and `reactions`
        sets it by creature. Raises StaleRevision if `revision` is not current.
        """
        with self._file.open_transaction(write=True):
            self._check_revision(revision)
            side = self.resolve_side(side)
            command = Command(action, dice, react, reactions or {}, ask_dice, force, side)
            command = replace(command, manual_roller_ids=ask_dice_for)
            if not interrupts_question(self.scene, self.moment, action):
                return redact_events(self._execute_command(command), side)
            with self.held(write=True):
                default_events = self.resolve_interruptible_question()
                events = Events.from_parts([default_events, self._execute_command(command)])
                return redact_events(events, side)

    def resolve_interruptible_question(self) -> Events:
        """Finish a player's interruptible action, if one is suspended, and return its events.

        Its dice are rolled, its own side declines reactions, and tactics answer for other sides.
        """
        answers: list[Events] = []
        with self.held(write=True):
            if has_interruptible_question(self.moment):
                side = self.moment["pending"]["side"]
                reactions: dict[str, React] = {
                    name: "never" if creature.side == side else "auto"
                    for name, creature in self.scene.creatures.items()
                }
                while question := self.question:
                    answer = question.declines or get_recommended_answer(self.moment["pending"])
                    command = Command(f"answer {answer}", reactions=reactions)
                    answers.append(self._execute_command(command))
        return Events.from_parts(answers)

    def _execute_command(self, command: Command) -> Events:
        for mode in (command.react, *command.reactions.values()):
            if mode not in (None, *REACTS):
                raise InputError(f"react must be one of {', '.join(REACTS)}, not {mode!r}")
        if re.search("[\ud800-\udfff]", command.text):
            raise InputError("the action contains bytes that are not text")
        moment, events = play.run_command(self.encounter, self.seed, self.moment, command)
        self._file.append_entry(sanitize_line(command.text), events.to_stored(), moment)
        return events

    def add_initial_fog(self) -> None:
        """Turn fog of war on in entry 0 of a fight with no commands, so that no undo ends it."""
        with self.held(write=True):
            if self._file.read_last_number():
                raise InputError("fog can be added to the start only before the first command")
            command = Command("gm fog on")
            moment, _ = play.run_command(self.encounter, self.seed, self.moment, command)
            self._file.amend_start(moment)
            self._file.move_head(0)

    def suggest(self) -> str:
        """Return the next action that tactics would take."""
        return str(autoplay.suggest_action(self.scene))

    def auto(
        self,
        *,
        reactions: Mapping[str, React] | None = None,
        ask_dice_of: str | None = None,
        ask_dice_for: Collection[str] = (),
        revision: int | None = None,
        suggest: Callable[[Fight], str] | None = None,
    ) -> Events:
        """Let tactics play the rest of this turn, stopping at a question for a person.

        The dice of the side `ask_dice_of`, such as its saves, and of the creatures in
        `ask_dice_for` are requested instead of rolled. `suggest` replaces the method of that name,
        such as to plan in another process.
        """
        with self.held(write=True):
            self._check_revision(revision)
            actions = [self.resolve_interruptible_question()]
            if question := self.question:
                raise InputError(f"a question is pending; answer it or undo: {question.prompt}")
            turn, undecided = (self.scene.table.round, self.scene.table.turn), not self.decided
            side = self.resolve_side(ask_dice_of)
            template = Command("", reactions=reactions or {}, manual_roller_ids=ask_dice_for)
            template = replace(template, ask_dice=bool(side), rolling_side=side)
            for _ in range(autoplay.MAX_ACTIONS):
                text = suggest(self) if suggest else self.suggest()
                actions.append(self._execute_command(replace(template, text=text)))
                is_turn_over = turn != (self.scene.table.round, self.scene.table.turn)
                if is_turn_over or self.question or (undecided and self.decided):
                    break
            else:
                actions.append(self._execute_command(replace(template, text=f"{turn[1]} end")))
        return Events.from_parts(actions)

    def play_out(
        self, round_limit: int = autoplay.ROUND_LIMIT, *, react: React = "auto"
    ) -> Iterator[Events]:
        """Yield each turn's events under tactics, until a decision or the end of `round_limit`.

        Also stops at a stalemate: a state that recurs with no die rolled in between.
        """
        reactions = dict.fromkeys(self.scene.creatures, "auto" if react == "ask" else react)
        while pending := self.moment["pending"]:
            yield self.act(f"answer {get_recommended_answer(pending)}", reactions=reactions)
        visited: list[Any] = []
        while not self.decided and self.scene.table.round <= round_limit:
            state, draws = self.moment["state"], self.moment["draws"]
            key = draws, state | {"table": state["table"] | {"round": 0}}
            visited = [seen for seen in visited if seen[0] == draws]
            if key in visited:
                return
            visited.append(key)
            yield self.auto(reactions=reactions)

    def undo(self, *, revision: int | None = None) -> str:
        """Undo the last command and return it. Repeating the action rolls the same dice."""
        with self._file.open_transaction(write=True):
            self._check_revision(revision)
            if (entry := self._file.read_head().entry) <= 0:
                raise InputError("there is nothing to undo")
            return self._move_head(entry - 1, entry)

    def redo(self, *, revision: int | None = None) -> str:
        with self._file.open_transaction(write=True):
            self._check_revision(revision)
            if (entry := self._file.read_head().entry) >= self._file.read_last_number():
                raise InputError("there is nothing to redo")
            return self._move_head(entry + 1, entry + 1)

    def _move_head(self, entry: int, command_entry: int) -> str:
        self._load_state(entry)  # Fail on a damaged entry before the file changes.
        self._file.move_head(entry)
        return self._file.read_command(command_entry)

    def _check_revision(self, revision: int | None) -> None:
        if revision not in (None, self._load_head()[0]):
            raise StaleRevision("the fight has moved on since that command was made")
