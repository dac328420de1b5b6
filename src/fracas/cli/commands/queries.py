"""The read-only commands: odds, sight and roll."""

from random import Random
from typing import Annotated

from typer import Argument, Option

from fracas.analysis.formatting import format_count
from fracas.cli import options
from fracas.cli.analysis_options import build_settings
from fracas.cli.commands.simulate import print_fight_odds
from fracas.cli.options import ActionArgument, FileArgument, ForceOption, OptionalSeed, ReactOption
from fracas.cli.output import JsonOption, print_json, print_lines, render_histogram
from fracas.cli.progress import ProgressBar
from fracas.errors import InputError
lazy from fracas.analysis.exact.action_odds import compute_action_odds
lazy from fracas.board import Square, format_square, is_square
lazy from fracas.cli.render.forecast import show_odds
lazy from fracas.cli.sources import load_state, open_source
lazy from fracas.dice import parse
lazy from fracas.engine.actions.command_parser import (
    find_creature_by_name,
    parse_action,
    parse_board_square,
    parse_creature,
)
lazy from fracas.engine.state.scene import AnyScene


def print_odds(
    file: FileArgument,
    words: ActionArgument = None,
    react: ReactOption = None,
    force: ForceOption = False,
    fight: Annotated[bool, Option("--fight", help="Of the whole fight, under tactics.")] = False,
    tactics: Annotated[
        list[str] | None,
        Option("--tactics", metavar="[WHO=]NAME", help="With --fight: the tactics to play by."),
    ] = None,
    rounds: Annotated[
        int | None,
        Option("--rounds", metavar="N", min=1, help="With --fight: a draw after this round."),
    ] = None,
    fights: Annotated[
        int | None,
        Option("--fights", "-n", metavar="N", min=1, help="With --fight: if it must sample."),
    ] = None,
    seed: OptionalSeed = None,
    json: JsonOption = False,
) -> None:
    """Give the exact odds of an action, or of the whole fight.

    An action is taken as if the actor's turn had just begun.
    """
    if fight == bool(words):
        raise InputError("expected either an ACTION, as in 'mira attack guard-1', or --fight")
    if fight and (react or force):
        raise InputError("--react and --force are incompatible with --fight")
    if words and (tactics or rounds or fights):
        raise InputError("--tactics, --rounds and --fights require --fight")
    if fight:
        print_fight_odds(file, build_settings(seed or 0, tactics, rounds, n=fights), json)
        return
    with open_source(file) as source:
        scene = load_state(source).scene
    action = parse_action(scene, options.join_arguments(words, scene))
    with ProgressBar() as bar:
        result = compute_action_odds(
            scene, action, react=react or "auto", force=force, check_canceled=bar.refresh_bar
        )
    if json:
        print_json(result.to_data())
    else:
        show_odds(action, result)


def query_sight(
    file: FileArgument,
    origin: Annotated[str, Argument(metavar="FROM", help="A creature's id, or a square.")],
    target: Annotated[str, Argument(metavar="TO", help="A creature's id, or a square.")],
    json: JsonOption = False,
) -> None:
    """Give the distance, sight, effect and cover between two places."""
    with open_source(file) as source:
        show_sight(load_state(source).scene, origin, target, json)


def show_sight(scene: AnyScene, origin: str, target: str, json: bool = False) -> None:
    (start, start_size), (end, end_size) = (_resolve_footprint(scene, w) for w in (origin, target))
    view = scene.board.view(start, end, start_size, end_size)
    distance = scene.board.distance(start, end, start_size, end_size)
    facts = {key: getattr(view, key) for key in ("sight", "effect", "cover", "concealment")}
    if json:
        print_json({"distance": distance, **facts})
        return
    lines = {key: "yes" if fact else "no" for key, fact in facts.items()}
    if view.cover and view.cover_from:
        lines["cover"] += f", from {', '.join(map(format_square, view.cover_from))}"
    print_lines(
        f"From {format_square(start)} to {format_square(end)}",
        f"  distance     {format_count(distance, 'square')}",
        *(f"  {key:<12} {text}" for key, text in lines.items()),
    )


def _resolve_footprint(scene: AnyScene, word: str) -> tuple[Square, int]:
    if is_square(word) and not find_creature_by_name(scene.creatures, word):
        return parse_board_square(scene, word), 1
    creature = parse_creature(scene.creatures, word)
    return creature.at, creature.space


def roll_dice(
    words: Annotated[list[str], Argument(metavar="DICE", help="Such as 2d6+4, 4d6kh3 or d%.")],
    odds: Annotated[bool, Option("--odds", help="Give the chance of each total instead.")] = False,
    seed: OptionalSeed = None,
    json: JsonOption = False,
) -> None:
    """Roll dice, or give their exact odds."""
    dice = parse(options.join_arguments(words))
    if odds:
        chances, mean = dice.distribution.probabilities(), float(dice.distribution.mean)
        if json:
            distribution = {str(total): float(chance) for total, chance in chances.items()}
            print_json({"mean": mean, "distribution": distribution})
        else:
            span = f"from {dice.minimum} to {dice.maximum}"
            histogram = render_histogram(chances, "total", 40)
            print_lines(f"{dice}: mean {round(mean, 3):.12g}, {span}", histogram)
        return
    random = Random(seed).random
    result = dice.roll(lambda sides: int(random() * sides) + 1)
    if json:
        faces = {"dice": result.faces, "dice_sides": result.sides, "kept": result.kept}
        print_json({"total": result.total, "text": result.text, **faces})
    else:
        print_lines(f"{result.text} = {result.total}")
