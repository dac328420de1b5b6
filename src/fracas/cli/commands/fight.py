"""The commands that run a fight one step at a time: start, act, show, log, undo and redo."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from fracas.cli import options
from fracas.cli.options import AsSideOption, FightArgument, FileArgument
from fracas.cli.output import JsonOption, print_json, print_lines
from fracas.errors import InputError
lazy from fracas.api import loading
lazy from fracas.api.fight import Fight, HistoryEntry
lazy from fracas.cli.render import forecast
lazy from fracas.cli.render.events import print_events
lazy from fracas.cli.render.status import show_next_step, show_state
lazy from fracas.cli.sources import load_source_encounter, load_state, open_source
lazy from fracas.engine.events.rendering import Events


def start_fight(
    file: Annotated[Path, Argument(metavar="ENCOUNTER", help="An encounter file.")],
    path: Annotated[Path, Argument(metavar="FIGHT", help="The fight file to make.")],
    seed: options.OptionalSeed = None,
    dice: options.DiceOption = None,
    carry: Annotated[
        Path | None,
        Option("--carry", metavar="FIGHT", help="Bring a side from this earlier fight."),
    ] = None,
    side: Annotated[str | None, Option("--side", metavar="SIDE", help="The side to bring.")] = None,
    rest: Annotated[bool, Option("--rest", help="It has rested in between.")] = False,
    without: Annotated[
        list[str] | None, Option("--without", metavar="ID", help="Leave this creature behind.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Make a fight file, and roll initiative. It never overwrites."""
    faces, encounter = options.parse_dice_option(dice), load_source_encounter(file)
    with loading.start(
        encounter,
        path,
        seed=seed,
        dice=faces,
        carry=carry,
        side=side,
        rest=rest,
        without=without or (),
    ) as fight:
        state, events = fight.state(), fight.log()[0].events
    if json:
        print_json(state | {"seed": fight.seed, "events": [event.to_data() for event in events]})
        return
    print_lines(f"{state['name']} starts in {path}, with seed {fight.seed}.")
    print_events(events)
    show_next_step(state, path)


def apply_action(
    path: FightArgument,
    words: options.ActionArgument = None,
    dice: options.DiceOption = None,
    ask_dice: options.AskDiceOption = False,
    react: options.ReactOption = None,
    force: options.ForceOption = False,
    side: AsSideOption = None,
    json: JsonOption = False,
) -> None:
    """Take one action, use a GM's verb, or answer the open question.

    \b
    fracas act FIGHT mira attack guard-1 weapon=sword --dice 17,4
    fracas act FIGHT gm damage guard-1 2d6
    fracas act FIGHT answer dodge

    Tactics take reactions, unless --react or the suspended action says otherwise.
    """
    with Fight.open(path) as fight, fight.held(write=True):
        events = fight.act(
            options.join_arguments(words, fight.scene),
            dice=options.parse_dice_option(dice),
            react=react,
            ask_dice=ask_dice,
            force=force,
            side=side,
        )
        state, side = fight.state(side), fight.resolve_side(side)
    if json:
        print_json(state | events.to_data())
    else:
        print_events(events)
        show_next_step(state, path, side)


def show_fight(
    file: FileArgument,
    preview: Annotated[
        str | None, Option("--preview", metavar="ACTION", help="Mark what this action would touch.")
    ] = None,
    uncropped: Annotated[bool, Option("--whole", help="Draw all of a large map.")] = False,
    side: AsSideOption = None,
    json: JsonOption = False,
) -> None:
    """Draw the map, and list the creatures."""
    with open_source(file) as source:
        loaded = load_state(source, side)
    if preview is not None:
        result = forecast.compute_preview(loaded, preview)
        if json:
            print_json(loaded.state | {"preview": result})
        else:
            forecast.show_preview(loaded, result, uncropped)
    elif json:
        print_json(loaded.state)
    else:
        show_state(loaded, uncropped=uncropped)
        show_next_step(loaded.state, file, loaded.side)


def print_log(
    path: FightArgument,
    last: Annotated[
        int | None, Option("--last", metavar="N", min=1, help="Only the last N commands.")
    ] = None,
    side: AsSideOption = None,
    json: JsonOption = False,
) -> None:
    """Tell what has happened so far."""
    with Fight.open(path) as fight:
        entries = fight.log(side, last)
    if json:
        print_json({"entries": describe_entries(entries)})
    else:
        print_events(Events.from_parts(entry.events for entry in entries))


def describe_entries(entries: list[HistoryEntry]) -> list[dict[str, Any]]:
    return [
        {"number": number, "command": command} | events.to_data()
        for number, command, events in entries
    ]


StepsArgument = Annotated[int, Argument(metavar="[N]", min=1, help="How many commands.")]


def undo_commands(path: FightArgument, steps: StepsArgument = 1, json: JsonOption = False) -> None:
    """Take back the last command. The same action will roll the same dice."""
    _step_history(path, steps, json, "undo")


def redo_commands(path: FightArgument, steps: StepsArgument = 1, json: JsonOption = False) -> None:
    """Put back what was undone."""
    _step_history(path, steps, json, "redo")


def _step_history(path: Path, steps: int, json: bool, direction: str) -> None:
    commands: list[str] = []
    with Fight.open(path) as fight, fight.held(write=True):
        for _ in range(steps):
            if commands and not fight.state()[f"can_{direction}"]:
                raise InputError(f"cannot {direction} {steps} commands, only {len(commands)}")
            commands.append(fight.undo() if direction == "undo" else fight.redo())
        state = fight.state()
    if json:
        print_json(state | {f"{direction}ne": commands})
    else:
        print_lines(*(f"{direction.capitalize()}ne: {command}" for command in commands))
        show_next_step(state, path)
