"""`fracas play`: a fight at a prompt, or played out by tactics."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

from rich.text import Text
from typer import Argument, Exit, Option

from fracas.cli import options
from fracas.cli.output import JsonOption, print_json, print_lines, quote_argument
from fracas.errors import InputError
lazy from fracas.api.fight import Fight
lazy from fracas.cli.render.events import print_events
lazy from fracas.cli.render.status import format_status, show_state
lazy from fracas.cli.repl.initiative import ask_initiative
lazy from fracas.cli.repl.line_input import LineReader
lazy from fracas.cli.repl.session import ReplSession, ReplSettings
lazy from fracas.cli.sources import load_state, open_source, resolve_side
lazy from fracas.engine.encounter import Encounter
lazy from fracas.engine.events.rendering import redact_events
lazy from fracas.engine.ruleset import list_ruleset_names
lazy from fracas.engine.turns.autoplay import ROUND_LIMIT


def play_fight(
    file: Annotated[
        Path | None,
        Argument(
            metavar="FILE", help="An encounter, a fight, or a ruleset's name for its example."
        ),
    ] = None,
    auto: Annotated[bool, Option("--auto", help="Let tactics play every side.")] = False,
    seed: options.OptionalSeed = None,
    dice: options.DiceOption = None,
    ask_dice: options.AskDiceOption = False,
    save: Annotated[
        Path | None, Option("--save", metavar="FIGHT", help="Keep the fight in this new file.")
    ] = None,
    react: options.ReactOption = None,
    side: options.AsSideOption = None,
    rounds: Annotated[
        int | None,
        Option("--rounds", metavar="N", min=1, help="Tactics stop after this round. [100]"),
    ] = None,
    json: JsonOption = False,
) -> None:
    """Run a fight at a prompt, or watch tactics play it.

    A fight file is resumed, and saved after every command. With --as, tactics play the other
    sides. Reactions are asked, unless --react says otherwise.
    """
    if file is None:
        names = ", ".join(list_ruleset_names())
        raise InputError(f"expected a FILE, or a ruleset name to play its example: {names}")
    if auto and (ask_dice or react == "ask"):
        raise InputError("--auto is incompatible with --ask-dice and --react ask")
    faces = options.parse_dice_option(dice)
    if save and save.exists():
        command = f"fracas play {quote_argument(save)}"
        raise InputError(f"{save} already exists; to resume it: {command}")
    with open_source(file) as source, redirect_stdout(sys.stderr if json else sys.stdout):
        reader = None if auto else LineReader()
        if isinstance(source, Encounter):
            side = resolve_side(source, side)
            if reader and ask_dice and not faces:
                faces = tuple(ask_initiative(source, side, seed, reader))
            fight = Fight.start(source, seed=seed, dice=faces)
        elif seed is not None or faces:
            raise InputError(f"{file} has already started, so --seed and --dice cannot apply")
        else:
            fight = source
        with fight:
            side, react = fight.resolve_side(side), react or ("auto" if auto else "ask")
            settings = ReplSettings(side, react, ask_dice, rounds or ROUND_LIMIT)
            if save:
                fight.save(save)
            if not (auto and json):
                _show_opening(fight, side)
            if reader:
                is_saved = save is not None or fight is source
                status = ReplSession(fight, settings, reader, is_saved).run_loop()
            else:
                status = _autoplay_fight(fight, settings, quiet=json)
            state = fight.state(side)
    if json:
        is_draw = state["winner"] is None and (auto or state["decided"])
        print_json(state | {"draw": is_draw} | ({} if side else {"seed": fight.seed}))
    raise Exit(status)


def _show_opening(fight: Fight, side: str | None) -> None:
    show_state(load_state(fight, side))
    if side is None:
        print_lines("", Text(f"Seed {fight.seed}", "dim"))
    print_events(fight.log(side, last=1)[0].events)


def _autoplay_fight(fight: Fight, settings: ReplSettings, quiet: bool) -> int:
    for events in fight.play_out(settings.rounds, react=settings.react):
        if not quiet:
            print_events(redact_events(events, settings.side))
    if not quiet:
        loaded = load_state(fight, settings.side)
        print_lines()
        show_state(loaded)
        outcome = format_status(loaded.state) if fight.decided else _format_draw(fight, settings)
        print_lines("", Text(outcome, "bold"))
    return 0


def _format_draw(fight: Fight, settings: ReplSettings) -> str:
    if (round_number := fight.scene.table.round) > settings.rounds:
        return f"A draw: no side has won after round {settings.rounds}."
    return f"A draw: by round {round_number} it is a stalemate, in which tactics change nothing."
