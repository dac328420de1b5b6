"""The `fracas` command. Its modules defer slow imports to the commands that need them."""

import sys
from collections.abc import Callable, Sequence
from copy import copy
from typing import Annotated, NoReturn
lazy from importlib.metadata import version

import typer

from fracas.cli.commands import (
    adventure,
    advise,
    authoring,
    choices,
    export,
    fight,
    queries,
    rules,
    serve,
    simulate,
    sweep,
)
from fracas.cli.output import run_program
from fracas.cli.repl import play

app = typer.Typer(
    name="fracas",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        typer.echo(f"fracas {version('fracas')}")
        raise typer.Exit


@app.callback()
def _parse_global_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Tabletop combat on a grid: run a fight, see why each number is what it is, get exact odds.

    To see one played: fracas play RULESET --auto. `fracas rules` lists the rulesets.
    """


_COMMANDS: dict[str, Callable[..., None]] = {
    "new": authoring.create_encounter,
    "check": authoring.check_file,
    "stock": authoring.print_stock,
    "schema": authoring.print_schema,
    "import": authoring.import_stat_blocks,
    "adventure": adventure.export_adventure,
    "start": fight.start_fight,
    "act": fight.apply_action,
    "show": fight.show_fight,
    "log": fight.print_log,
    "undo": fight.undo_commands,
    "redo": fight.redo_commands,
    "play": play.play_fight,
    "choices": choices.print_choices,
    "odds": queries.print_odds,
    "sight": queries.query_sight,
    "roll": queries.roll_dice,
    "simulate": simulate.simulate_fights,
    "sweep": sweep.sweep_values,
    "advise": advise.advise_creature,
    "compare": simulate.compare_fights,
    "serve": serve.serve_table,
    "export": export.export_fight,
    "rules": rules.print_rules,
}
for _name, _command in _COMMANDS.items():
    # Their arguments may start with a dash, as `-prone` and `-1` do. `join_arguments` rejects
    # unknown options.
    _settings = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
    app.command(_name, context_settings=_settings if _name in ("act", "roll") else None)(_command)


def main(args: Sequence[str] | None = None) -> NoReturn:
    """Exits with 0, with 2 for bad input or an illegal action, and with 1 for anything else."""
    selected_app, names = copy(app), (sys.argv[1:] if args is None else args)[:1]
    # Typer inspects every registered command, which is slow.
    commands = [command for command in app.registered_commands if command.name in names]
    selected_app.registered_commands = commands or app.registered_commands
    sys.exit(run_program(lambda: selected_app(args, prog_name="fracas", standalone_mode=False)))
