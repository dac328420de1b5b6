"""`fracas sweep`: computes odds for each value of one or two parameters."""

from typing import Annotated

import typer

from fracas.cli import analysis_options
from fracas.cli.analysis_options import build_settings, monitor_run, print_result, print_table
from fracas.cli.options import ActionArgument, FileArgument, join_arguments
from fracas.cli.output import JsonOption, print_file, print_lines
from fracas.errors import InputError
lazy from fracas.analysis.experiments.sweep import Sweep
lazy from fracas.analysis.reports import tables
lazy from fracas.api import analysis
lazy from fracas.api.loading import load_scene
lazy from fracas.cli.sources import open_source
lazy from fracas.files.rosters.spreadsheets import write_table


def sweep_values(
    file: FileArgument,
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="PATH=VALUES",
            help="As in mira.str=0..5, guard.hp=10..50:10, options.diagonals=one,alternate or "
            "action.bonus=-2..2; or action='ACTION; ACTION' to set whole actions side by side. "
            "Give it once, or twice for a grid.",
        ),
    ],
    action: ActionArgument = None,
    until: Annotated[
        str | None, typer.Option(metavar="SIDE=RATE", help="Find the value that gives a win rate.")
    ] = None,
    exact: Annotated[
        bool, typer.Option("--fight", help="Exact odds of the whole fight, as in odds --fight.")
    ] = False,
    fights: Annotated[int, typer.Option("-n", "--fights", help="Fights in each cell.")] = 1000,
    seed: analysis_options.SeedOption = 0,
    tactics: analysis_options.TacticsOption = None,
    no_order_search: analysis_options.NoOrderSearchOption = False,
    rounds: analysis_options.RoundsOption = None,
    workers: analysis_options.WorkersOption = None,
    scheduler: analysis_options.SchedulerOption = None,
    report: analysis_options.ReportOption = None,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV for a spreadsheet.")] = False,
    json: JsonOption = False,
) -> None:
    """Show how odds change with a sheet's value, an option or an action's parameter.

    With an ACTION, each cell has that action's exact odds. Without, it has simulated fights.
    """
    if csv and json:
        raise InputError("--csv is incompatible with --json")
    analysis_options.check_report(report)
    axes = dict(_split_assignment("--vary", text, "mira.str=0..5") for text in vary)
    if len(axes) < len(vary):
        raise InputError("two --vary options have the same path")
    goal = None
    if until is not None:
        side, rate = _split_assignment("--until", until, "party=0.7")
        goal = side, analysis_options.parse_rate("--until", rate)
    settings = build_settings(seed, tactics, rounds, n=fights, exact=exact, until=goal)
    settings["order_search"] = not no_order_search
    with open_source(file) as source, monitor_run(workers, scheduler) as monitor:
        action_text = join_arguments(action, load_scene(source)) or None
        result = analysis.sweep(source, axes, action_text, **settings, **monitor)
    print_result(result, lambda: _show_sweep(result, csv), json, report, result.stopped)


def _split_assignment(option: str, text: str, example: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (equals and key.strip()):
        raise InputError(f"invalid {option} {text[:80]!r}; expected a value such as {example}")
    return key, value


def _show_sweep(result: Sweep, csv: bool) -> None:
    if csv:
        rows = result.rows()
        names = [*dict.fromkeys(*row for row in rows)]
        print_file(write_table([names, *([row.get(n, "") for n in names] for row in rows)], "csv"))
    else:
        print_lines(f"{result.name}. {tables.format_sweep_method(result)}.")
        print_table(tables.build_sweep_table(result))
    if warning := tables.format_unused_warning(result):
        print_lines("", warning, stderr=csv)
    if notes := tables.list_order_notes(result):
        print_lines("", *notes, stderr=csv)
    if result.until:
        print_lines("", tables.format_sweep_match(result), stderr=csv)
