"""The prompt's loop: read a line, execute it, and print its events."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from rich.text import Text

from fracas.analysis.exact.action_odds import compute_action_odds
from fracas.api.fight import Fight
from fracas.cli.commands import rules
from fracas.cli.commands.advise import show_advice
from fracas.cli.commands.queries import show_sight
from fracas.cli.output import format_error, print_error, print_lines
from fracas.cli.progress import ProgressBar
from fracas.cli.render import forecast
from fracas.cli.render.events import print_events
from fracas.cli.render.map import draw_map
from fracas.cli.render.status import format_status, render_question, show_state
from fracas.cli.render.tokens import assign_tokens
from fracas.cli.repl import exit_prompt
from fracas.cli.repl.help import show_help
from fracas.cli.repl.line_input import LineReader
from fracas.cli.repl.line_parser import META_COMMANDS, LineParser
from fracas.cli.sources import load_state
from fracas.engine.actions.command_parser import (
    parse_action,
    parse_faces,
    parse_integer,
    tokenize_command,
)
from fracas.engine.events.rendering import Events, redact_events
from fracas.engine.session.questions import get_recommended_answer
from fracas.engine.state.scene import React
from fracas.errors import FightFileChanged, InputError
lazy from fracas.api.analysis import advise


class ReplSettings(NamedTuple):
    side: str | None
    react: React
    ask_dice: bool
    rounds: int


class ReplSession:
    """With a `side`, the user plays that side, and tactics play the others."""

    def __init__(
        self, fight: Fight, settings: ReplSettings, reader: LineReader, is_saved: bool
    ) -> None:
        self.fight, self.settings, self.reader = fight, settings, reader
        self.side = settings.side
        self.is_saved = is_saved
        self.initial_revision = fight.revision
        self.loaded = load_state(fight, self.side)
        self.parser = LineParser(self.loaded)
        self.is_done = False
        self._recovery_count = len(fight.recoveries)
        self._drawn_map_key = self._compute_map_key()

    def run_loop(self) -> int:
        """Return the exit status: 2 if piped input ended after a line was rejected."""
        status = 0
        with exit_prompt.register_exit_callback(self._autosave_fight):
            try:
                self._run_command(self._play_other_sides)
                while not self.is_done:
                    line = self._read_line()
                    status = self._run_command(lambda: self._execute_line(line)) or status  # noqa: B023
                return 0
            except EOFError:
                if self.reader.is_interactive:
                    self._handle_quit("")
                return 0 if self.reader.is_interactive else status

    def _autosave_fight(self) -> None:
        if self._is_unsaved():
            exit_prompt.autosave_fight(self.fight, use_cwd=self.reader.is_interactive)

    def _run_command(self, command: Callable[[], None]) -> int:
        try:
            command()
        except EOFError, OSError:
            raise
        except (Exception, KeyboardInterrupt) as error:
            # Commands are atomic, so even an internal error need not end the session.
            if not self.reader.is_interactive and not isinstance(error, InputError):
                raise
            if not isinstance(error, InputError) and os.environ.get("FRACAS_DEBUG") == "1":
                raise
            print_error(format_error(error))
            return 2
        return 0

    def _refresh_state(self) -> None:
        try:
            revision = self.fight.revision
        except FightFileChanged as error:
            print_error(error)
            revision = None
        # A file that has been replaced may be at the same revision.
        recovery_count = len(self.fight.recoveries)
        if (revision, recovery_count) != (self.loaded.state["revision"], self._recovery_count):
            self.loaded, self._recovery_count = load_state(self.fight, self.side), recovery_count
            self.parser = LineParser(self.loaded)

    def _compute_map_key(self) -> object:
        state = self.loaded.state
        squares = {name: (c["at"], c["up"]) for name, c in state["combatants"].items()}
        return squares, self.loaded.scene.table.layout, state["zones"]

    def _read_line(self) -> str:
        self._refresh_state()
        state, actors = self.loaded.state, self.parser.actors
        hint = f"{format_status(state)}  Tab completes; help; quit"
        if not (question := state["question"]):
            if self.reader.is_interactive and self._compute_map_key() != self._drawn_map_key:
                print_lines("", draw_map(self.loaded, assign_tokens(state["combatants"])), "")
                self._drawn_map_key = self._compute_map_key()
            prompt = actors[0] if len(actors) == 1 else self.side or "gm"
            if len(actors) > 1:
                prompt = state["combatants"][actors[0]]["side"]
        elif question["dice"]:
            print_lines(render_question(question))
            prompt, hint = "dice", "Type each face. Enter alone rolls for you."
        else:
            print_lines(render_question(question))
            answers = enumerate(question["options"], 1)
            is_numbered = not any(option.isdecimal() for option in question["options"])
            labels = (f"{n}) {option}" if is_numbered else option for n, option in answers)
            print_lines("  " + "   ".join(labels))
            prompt, hint = "answer", "Type an answer, or undo."
        return self.reader.read_line(f"{prompt}> ", self.parser.list_completions, hint)

    def _execute_line(self, line: str) -> None:
        if meta := self.parser.parse_meta_command(line):
            name, arguments = meta
            usage = META_COMMANDS[name][0]
            if name not in self.parser.meta_commands:
                raise InputError(f"only the GM can use {name}")
            keyword = re.fullmatch(r"\[([a-z]+)\]|", usage)
            is_missing = usage.isupper() and usage[0] != "[" and not arguments
            if is_missing or (keyword and arguments.casefold() not in ("", keyword[1])):
                raise InputError(f"usage: {name} {usage}".strip())
            self._refresh_state()
            getattr(self, f"_handle_{name}")(arguments)
        elif line or (self.parser.question and self.parser.question["dice"]):
            self._apply_action(line)

    def _apply_action(self, line: str, force: bool = False) -> None:
        line, faces = self._extract_dice(line)
        if not (question := self.parser.question):
            line = self.parser.expand_action(line)
        elif question["dice"]:
            line = f"answer {line}" if line[:1].isdecimal() else line or "answer roll"
        elif not any(option.isdecimal() for option in question["options"]):
            options_by_number = {str(n): option for n, option in enumerate(question["options"], 1)}
            line = options_by_number.get(line, line)
        settings = self.settings
        events = self.fight.act(
            line,
            dice=faces,
            react=settings.react,
            ask_dice=settings.ask_dice,
            force=force,
            side=self.side,
            # Another process may share the file: the line was typed for the position shown.
            revision=self.loaded.state["revision"],
        )
        print_events(events)
        self._play_other_sides()

    def _extract_dice(self, line: str) -> tuple[str, tuple[int, ...]]:
        if not (match := re.search(r"\sdice=([0-9,]+)(?=\s|$)", line)):
            return line, ()
        verbs = [self.parser.verbs.get(word.casefold()) for word in line.split()[:2]]
        if any(param.name == "dice" for verb in verbs if verb for param in verb.params):
            return line, ()
        return line[: match.start()] + line[match.end() :], parse_faces(match[1])

    def _is_waiting_for_tactics(self) -> bool:
        scene, question = self.fight.scene, self.fight.question
        if self.side is None or (self.fight.decided and not question):
            return False
        creature = scene.creatures.get((question.who if question else scene.table.turn) or "")
        return creature is None or creature.side != self.side

    def _play_other_sides(self) -> None:
        round_limit = self.settings.rounds
        while self._is_waiting_for_tactics() and self.fight.scene.table.round <= round_limit:
            self._autoplay_turn()
        if self._is_waiting_for_tactics():
            print_lines(f"Tactics stop after round {round_limit}; auto plays one more turn.")

    def _autoplay_turn(self) -> None:
        """Play one turn. The user still answers and rolls for creatures other than the actor."""
        fight, settings = self.fight, self.settings
        scene = fight.scene
        reactions: dict[str, React] = {
            name: settings.react if self.side in (None, creature.side) else "auto"
            for name, creature in scene.creatures.items()
        }
        reactions[scene.table.turn or ""] = "auto"
        if pending := fight.moment["pending"]:
            events = fight.act(f"answer {get_recommended_answer(pending)}", reactions=reactions)
        else:
            asks_dice = settings.ask_dice and self._is_waiting_for_tactics()
            events = fight.auto(reactions=reactions, ask_dice_of=self.side if asks_dice else None)
        print_events(redact_events(events, self.side))

    def _is_unsaved(self) -> bool:
        return not self.is_saved and self.fight.revision != self.initial_revision

    # One handler for each name in META_COMMANDS

    def _handle_help(self, arguments: str) -> None:
        show_help(self.parser, arguments)

    def _handle_map(self, arguments: str) -> None:
        print_lines()
        show_state(self.loaded, uncropped=bool(arguments))
        print_lines("", format_status(self.loaded.state))
        self._drawn_map_key = self._compute_map_key()

    def _handle_log(self, arguments: str) -> None:
        last = parse_integer("N", arguments, 1, 10**9) if arguments else None
        print_events(Events.from_parts(entry.events for entry in self.fight.log(self.side, last)))

    def _handle_odds(self, arguments: str) -> None:
        scene, react = self.loaded.scene, self.settings.react
        action = parse_action(scene, self.parser.expand_action(arguments))
        with ProgressBar() as bar:
            odds = compute_action_odds(scene, action, react=react, check_canceled=bar.refresh_bar)
        forecast.show_odds(action, odds)

    def _handle_preview(self, arguments: str) -> None:
        preview = forecast.compute_preview(self.loaded, self.parser.expand_action(arguments))
        forecast.show_preview(self.loaded, preview)

    def _handle_advise(self, arguments: str) -> None:
        actor = " ".join(tokenize_command(arguments).words) or self.parser.default_actor
        with ProgressBar() as bar:
            advice = advise(self.fight, actor, check_canceled=bar.refresh_bar)
        show_advice(advice)

    def _handle_sight(self, arguments: str) -> None:
        if len(ends := tokenize_command(arguments).words) not in (1, 2):
            raise InputError(f"usage: sight {META_COMMANDS['sight'][0]}")
        show_sight(self.loaded.scene, ends[0] if ends[1:] else self.parser.default_actor, ends[-1])

    def _handle_rules(self, arguments: str) -> None:
        ruleset = self.fight.encounter.ruleset
        rules.show_reference(rules.build_reference([ruleset], arguments.casefold()))

    def _handle_undo(self, arguments: str) -> None:
        self._step_history(self.fight.undo, "can_undo", "Undone")

    def _handle_redo(self, arguments: str) -> None:
        self._step_history(self.fight.redo, "can_redo", "Redone")

    def _step_history(self, step: Callable[[], str], state_key: str, label: str) -> None:
        command = step()
        while self._is_waiting_for_tactics() and self.fight.state()[state_key]:
            step()
        print_lines(f"{label}." if self.side else f"{label}: {command}")
        self._play_other_sides()

    def _handle_auto(self, arguments: str) -> None:
        if self.fight.decided and not self.fight.question:
            raise InputError("the fight is decided")
        if arguments:
            for events in self.fight.play_out(self.settings.rounds):
                print_events(redact_events(events, self.side))
            if not self.fight.decided:
                print_lines("", Text("Tactics stop here: no side has won.", "bold"))
        elif self.fight.question:
            raise InputError(
                f"a question is pending; answer it or undo: {self.parser.question['prompt']}"
            )
        else:
            self._autoplay_turn()
            self._play_other_sides()

    def _handle_force(self, arguments: str) -> None:
        self._apply_action(arguments, force=True)

    def _handle_save(self, arguments: str) -> None:
        exit_prompt.save_fight(self.fight, arguments)
        self.is_saved = True

    def _handle_quit(self, arguments: str) -> None:
        if self._is_unsaved() and not arguments and self.reader.is_interactive:
            with suppress(EOFError):
                exit_prompt.prompt_save_path(self.fight, self.reader)
                self.is_saved = True
        self.is_saved |= bool(arguments)
        self.is_done = True
