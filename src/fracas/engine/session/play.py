"""Runs one command atomically, from one checkpoint of a fight to the next.

A question suspends the command. Its checkpoint holds the state from before the command and a replay
log of every die and answer so far; the answer replays the command from that log and continues.
Steps are never stored, so a later release may arrange them differently.
"""

from collections import deque
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from fracas.dice import Dice, Roll
from fracas.engine.actions.command_parser import parse_action, parse_choice, tokenize_command
from fracas.engine.encounter import Encounter
from fracas.engine.events.log import Event, Log
from fracas.engine.events.rendering import Events
from fracas.engine.events.summary_builder import SummaryBuilder
from fracas.engine.events.typed_faces import RolledFace, TypedFace
from fracas.engine.model.state import Creature
from fracas.engine.session import gm, hidden_information, questions
from fracas.engine.session.interruption import is_interruptible
from fracas.engine.session.questions import Question as Question
from fracas.engine.session.questions import get_open_question as get_open_question
from fracas.engine.session.questions import get_visible_question as get_visible_question
from fracas.engine.session.seeded_generator import SeededGenerator
from fracas.engine.session.turn_headings import iter_early_turns, move_turn_headings
from fracas.engine.state.codec import dump_scene, restore_scene
from fracas.engine.state.dice_sources import FaceDiceSource
from fracas.engine.state.replay_log import RULES_CHANGED, ReplayLog
from fracas.engine.state.scene import AnswerSource, AnyScene, Ask, React
from fracas.engine.turns import turn_order
from fracas.engine.turns.apparent_turn import WAITING_MESSAGE
from fracas.engine.visibility.fog_of_war import update_fog_memory
from fracas.engine.visibility.knowledge import build_known_scene, render_for_side
from fracas.errors import IllegalAction, InputError
from fracas.mentions import strip_mentions

#: Plain JSON: `state`, `draws` (numbers taken from the generator) and `pending`.
Checkpoint = Mapping[str, Any]


@dataclass(frozen=True)
class Command:
    """A typed command and its options.

    With a `side`, a player issued it: `dice`, `ask_dice` and `react` apply only to that side.
    """

    text: str
    dice: Sequence[int] = ()
    react: React | None = None
    #: By creature id. These override `react`.
    reactions: Mapping[str, React] = field(default_factory=dict)
    ask_dice: bool = False
    force: bool = False
    side: str | None = None
    #: With no side: the one side whose dice `ask_dice` asks for.
    rolling_side: str | None = None
    #: The creatures whose dice are asked for in any case, by id.
    manual_roller_ids: Collection[str] = ()


class _CommandSuspended(Exception):
    def __init__(self, question: Question, recommended_answer: str = "roll") -> None:
        self.question, self.recommended_answer = question, recommended_answer


@dataclass
class _PlayerInput:
    """Supplies a command's dice and answers: typed ones, or else rolled and chosen ones.

    Where a user must be asked, it suspends the command. `answer` is the reply on resuming.
    """

    scene: AnyScene
    command: Command
    settings: Mapping[str, Any]
    answer: str | None
    generator: SeededGenerator

    def __post_init__(self) -> None:
        self.typed_faces = deque(self.command.dice)
        self._initial_draw_count = self.generator.count

    @property
    def is_committed(self) -> bool:
        """Whether a player's command has drawn a secret die, and so must not be refused.

        A refusal changes no state, so one that depended on that die would predict it.
        """
        has_drawn = self.generator.count > self._initial_draw_count
        return has_drawn and self.generator.is_secret and self.command.side is not None

    @property
    def is_lenient(self) -> bool:
        """Whether invalid typed dice are tolerated, because a refusal would leak information."""
        return self.is_committed or bool(self.settings.get("dice_checked"))

    def roll_dice(self, dice: Dice, roller: Creature | None, purpose: str) -> Roll:
        typed = self.typed_faces if _is_controlled_by(self.command.side, roller) else deque()
        must_ask = self.settings["ask_dice"] and _is_controlled_by(self.settings["rollers"], roller)
        must_ask = must_ask or (roller is not None and roller.id in self.command.manual_roller_ids)
        sides = dice.roll(lambda _: 1).sides
        notation = questions.format_physical_dice(sides)
        invalid = [(n, face) for n, face in zip(sides, typed, strict=False) if not 1 <= face <= n]
        if invalid and not self.is_lenient:
            size, face = invalid[0]
            reason = f"a d{size} cannot show {face} ({purpose}: {notation})"
            raise InputError(f"{reason}: expected 1 to {size}")
        if invalid or (self.answer is None and must_ask and not typed):
            prompt = f"{roller or 'The GM'}, {purpose}: roll {notation}"
            roller_id = roller.id if roller else None
            raise _CommandSuspended(Question("dice", roller_id, prompt, ("roll",), "", sides))
        self.answer = None

        def get_face(sides: int) -> int:
            if not typed:
                return self.generator.draw_face(sides, roller)
            typed_face = typed.popleft()
            return typed_face if isinstance(typed_face, RolledFace) else TypedFace(typed_face)

        return dice.roll(get_face)

    def get_answer(
        self, actor: Any, ask: Ask, options: Sequence[str], about: Any = None, detail: Any = None
    ) -> str:
        if answer := self.answer:
            self.answer = None
            return answer
        settings = self.settings
        react: React = settings["react"] if _is_controlled_by(settings["side"], actor) else "auto"
        if self.command.react and _is_controlled_by(self.command.side, actor):
            react = self.command.react
        self.scene.react = self.command.reactions.get(actor.id, react)
        if self.scene.react != "ask":
            return self.scene.ask_tactics(actor, ask, options, about, detail)
        prompt = questions.format_prompt(ask, actor, about)
        sorted_options = questions.sort_options(self.scene, actor, ask, options)
        question = Question(ask.kind, actor.id, prompt, sorted_options, ask.rule, (), ask.declines)
        raise _CommandSuspended(question, strip_mentions(options[0]))


def _wrap_with_logging(scene: AnyScene, log: Log, answers: AnswerSource) -> AnswerSource:
    def log_answer(
        actor: Any, ask: Ask, options: Sequence[str], subject: Any = None, detail: Any = None
    ) -> str:
        answer = answers(actor, ask, options, subject, detail)
        if len(options) > 1:
            answer_text = questions.mention_option(scene, answer)
            prompt = questions.format_prompt(ask, actor, subject)
            log.secret(actor, ask.rule, "choice", f"{prompt} {answer_text}")
        return answer

    return log_answer


def _is_controlled_by(side: str | None, creature: Creature | None) -> bool:
    return side is None or (creature is not None and creature.side == side)


def start_fight(
    encounter: Encounter, seed: int, dice: Sequence[int] = (), fog: bool = False
) -> tuple[Checkpoint, Events]:
    """Roll initiative and start the first turn. With `fog`, fog of war starts on."""
    command, scene = Command("", dice), encounter.build_scene()
    scene.fog = {} if fog else None
    pending = _build_pending(dump_scene(scene), command)
    return _execute_command(encounter, seed, 0, command, pending, None, turn_order.open_fight)


def run_command(
    encounter: Encounter, seed: int, checkpoint: Checkpoint, command: Command
) -> tuple[Checkpoint, Events]:
    """Return the checkpoint after `command`, and the command's events."""
    if command.side is not None and command.force:
        raise InputError("only the GM can force an action")
    try:
        if question := get_open_question(checkpoint):
            pending = checkpoint["pending"]
            if command.ask_dice and not pending["ask_dice"]:
                rollers = command.side or command.rolling_side
                pending = pending | {"ask_dice": True, "rollers": rollers}
            command, answer = _parse_answer(encounter, checkpoint, question, command)
        else:
            pending, answer = _build_pending(checkpoint["state"], command), None

        start = partial(dispatch_command, text=pending["text"], side=pending["side"])
        draws = checkpoint["draws"]
        run = partial(_execute_command, encounter, seed, draws, command, answer=answer, start=start)
        if command.side is not None and command.dice and not question:
            pending = _check_typed_dice(encounter, pending, run)
        return run(pending)
    except InputError as error:
        if command.side is None or not (error.mentions or isinstance(error, IllegalAction)):
            raise
        scene = restore_scene(encounter, checkpoint["state"])
        reason = render_for_side(scene, command.side, error.marked_message)
        if isinstance(error, IllegalAction):
            raise IllegalAction(error.rule, reason) from None
        raise InputError(reason) from None


def _check_typed_dice(
    encounter: Encounter, pending: Mapping[str, Any], run: Callable[[Mapping[str, Any]], object]
) -> Mapping[str, Any]:
    """Refuse a player's typed dice only if they would be invalid with no hidden creature.

    A hidden creature's reaction changes which dice are needed, so a refusal could reveal it.
    """
    scene = restore_scene(encounter, pending["before"])
    if (known_scene := build_known_scene(scene, pending["side"])) is scene:
        return pending
    try:
        run({**pending, "before": dump_scene(known_scene)})
    except IllegalAction, KeyError:  # A rule may look up a creature that was omitted.
        return pending
    return {**pending, "dice_checked": True}


def _build_pending(initial_state: Mapping[str, Any], command: Command) -> dict[str, Any]:
    return {
        "before": initial_state,
        "text": command.text,
        "side": command.side,
        "force": command.force,
        "react": command.react or "auto",
        "ask_dice": command.ask_dice,
        "rollers": command.side or command.rolling_side,
        "tape": [],
        "told": 0,
    }


def dispatch_command(scene: AnyScene, text: str, side: str | None) -> None:
    tokens = tokenize_command(text)
    first_word = tokens.words[0].casefold() if tokens.words else ""
    if first_word == "answer":
        raise InputError("no question is open")
    if first_word != "gm":
        hidden_information.take_side_action(scene, parse_action(scene, text, side), side)
    elif side is None:
        gm.run_gm_command(scene, tokens)
    else:
        raise InputError("only the GM can use the GM's verbs")


def _parse_answer(
    encounter: Encounter, checkpoint: Checkpoint, question: Question, command: Command
) -> tuple[Command, str]:
    """Parse `answer X`, `WHO answer X`, `WHO X` or `X`."""
    scene = restore_scene(encounter, checkpoint["state"])
    if not _is_controlled_by(command.side, scene.creatures.get(question.who or "")):
        raise InputError(WAITING_MESSAGE)
    words = [word.casefold() for word in tokenize_command(command.text).words]
    words = words[1:] if words[:1] == [question.who] and len(words) > 1 else words
    is_explicit = words[:1] == ["answer"]
    text = " ".join(words[1:] if is_explicit else words)
    visible_question = get_visible_question(scene, checkpoint, command.side) or question
    prompt = visible_question.prompt
    try:
        if question.kind != "dice" or text == "roll":
            if text == "no" and question.declines:
                return command, question.declines
            options = [option.casefold() for option in visible_question.options]
            index = options.index(parse_choice("it", text, options))
            return command, questions.get_wording(checkpoint["pending"])["options"][index]
        faces = questions.parse_typed_faces(text, question.dice)
        faces = faces or tuple(command.dice[: len(question.dice)])
        if len(faces) != len(question.dice):
            raise InputError(f"expected {len(question.dice)} face(s), or 'roll'")
    except InputError as error:
        if is_explicit and question.kind == "dice":
            raise
        raise InputError(f"a question is pending; answer it or undo: {prompt} ({error})") from None
    typed = (*faces, *command.dice) if text else command.dice
    return replace(command, dice=typed), "typed"


def _execute_command(
    encounter: Encounter,
    seed: int,
    draw_count: int,
    command: Command,
    pending: Mapping[str, Any],
    answer: str | None,
    start: Callable[[AnyScene], None],
    refusal: InputError | None = None,
) -> tuple[Checkpoint, Events]:
    scene = restore_scene(encounter, pending["before"])
    scene.forced = pending["force"]
    scene.log = log = Log(scene)
    scene.install_parts(listener=(summary_builder := SummaryBuilder(scene, log)))
    generator = SeededGenerator(seed, draw_count)
    player_input = _PlayerInput(scene, command, pending, answer, generator)
    replay_log = ReplayLog(pending["tape"], player_input.roll_dice, player_input.get_answer)
    scene.install_parts(
        chance=FaceDiceSource(scene, replay_log.roll_dice),
        answers=_wrap_with_logging(scene, log, replay_log.get_answer),
    )
    was_undecided, suspension = not turn_order.is_decided(scene), None
    early_turns = [*iter_early_turns(scene)]
    try:
        start(scene)
        scene.run_steps()
    except _CommandSuspended as suspended:
        question = suspended.question
        respondent = scene.creatures.get(question.who or "")
        suspension = {
            **pending,
            "tape": replay_log.entries,
            "told": len(log.events),
            **questions.serialize_question(question, log, respondent and respondent.side),
            "recommended": suspended.recommended_answer,
            "interruptible": is_interruptible(encounter, pending, question.who),
        }
    except InputError as error:
        had_begun = pending["before"]["table"].get("begun")
        if refusal or answer or had_begun or not player_input.is_committed:
            raise
        # The action claimed a turn whose start rolled dice. Those stand, though the action fails.
        text = f"{scene.table.turn} begin"
        begin = partial(dispatch_command, text=text, side=command.side)
        return _execute_command(
            encounter, seed, draw_count, command, {**pending, "text": text}, None, begin, error
        )
    if refusal:
        note = f"the action is not taken: {refusal.marked_message}"
        _notify_player(log, command, "refused", note)
    if replay_log.unplayed or player_input.answer:
        raise InputError(RULES_CHANGED)
    if player_input.typed_faces:
        unused = ", ".join(map(str, player_input.typed_faces))
        reason = "stops at a question before it needs" if suspension else "did not need"
        note = f"dice are left over: the action {reason} {unused}"
        if not player_input.is_lenient:
            raise InputError(note)
        _notify_player(log, command, "dice", note)
    if was_undecided and not suspension and turn_order.is_decided(scene):
        log.actor = None
        log.add(Event("turn", "board.turns", format_outcome(scene)))
    update_fog_memory(scene)
    checkpoint = {"state": dump_scene(scene), "draws": generator.count, "pending": suspension}
    actor_id = log.last_actor_id
    summary = summary_builder.build_summary(actor_id) if actor_id and not suspension else None
    events = log.events[pending["told"] :]
    new_early_turns = [] if suspension else [*iter_early_turns(scene)]
    return checkpoint, Events(move_turn_headings(events, early_turns, new_early_turns), summary)


def _notify_player(log: Log, command: Command, label: str, text: str) -> None:
    log.add(Event("note", "board.turns", text, label, sides=(command.side or "",)))


def format_outcome(scene: AnyScene) -> str:
    sides = scene.list_undefeated_sides()
    return f"The fight is decided: {sides[0] + ' won' if sides else 'nobody is left up'}"
