"""The commands about whole fights: `simulate`, `compare` and `odds --fight`."""

from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from fracas.analysis.formatting import format_count, format_percent
from fracas.cli import analysis_options
from fracas.cli.analysis_options import build_settings, monitor_run, print_result, print_table
from fracas.cli.options import FileArgument
from fracas.cli.output import JsonOption, print_file, print_json, print_lines, render_histogram
from fracas.errors import InputError
lazy from fracas.analysis.exact.fight_odds import FightOdds
lazy from fracas.analysis.experiments.comparison import Comparison
lazy from fracas.analysis.reports import tables
lazy from fracas.analysis.simulation.adventure import Adventure
lazy from fracas.analysis.simulation.runner import Simulation
lazy from fracas.api import analysis
lazy from fracas.cli.sources import load_source_encounter, open_source
lazy from fracas.files.rosters.spreadsheets import write_table


def simulate_fights(
    file: FileArgument,
    fights: Annotated[
        int | None, typer.Option("-n", "--fights", help="How many fights to play. Default: 1000.")
    ] = None,
    precision: Annotated[
        str | None,
        typer.Option(metavar="P", help="Stop once each win rate is known to ±P, as in 0.01 or 1%."),
    ] = None,
    seed: analysis_options.SeedOption = 0,
    tactics: analysis_options.TacticsOption = None,
    no_order_search: analysis_options.NoOrderSearchOption = False,
    rounds: analysis_options.RoundsOption = None,
    replay: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Explain that one fight instead.")
    ] = None,
    workers: analysis_options.WorkersOption = None,
    scheduler: analysis_options.SchedulerOption = None,
    report: analysis_options.ReportOption = None,
    json: JsonOption = False,
    csv: Annotated[
        bool, typer.Option("--csv", help="Print a row for each fight, for a spreadsheet.")
    ] = False,
    then: Annotated[
        list[Path] | None,
        typer.Option(metavar="ENCOUNTER", help="The next fight of an adventure. May be repeated."),
    ] = None,
    side: Annotated[
        str | None, typer.Option("--side", metavar="SIDE", help="The side that goes on to it.")
    ] = None,
    rest_after: Annotated[
        list[int] | None, typer.Option(metavar="N", help="It rests after fight N. May be repeated.")
    ] = None,
) -> None:
    """Play many fights: who wins, how long it takes, and who goes down."""
    analysis_options.check_report(report)
    if csv and (json or replay is not None):
        raise InputError(f"--csv is incompatible with {'--json' if json else '--replay'}")
    settings = build_settings(seed, tactics, rounds, rows=_RowPrinter() if csv else None)
    settings["order_search"] = not no_order_search
    if then and (csv or report or precision):
        raise InputError("--csv, --report and --precision are incompatible with --then")
    next_encounters = [load_source_encounter(path) for path in then or ()]
    settings |= {"then": next_encounters, "side": side, "rest_after": rest_after or ()}
    if replay is not None:
        if report:
            raise InputError("--report is incompatible with --replay")
        with open_source(file) as source:
            events = analysis.replay(source, replay, **settings)
        if json:
            print_json({"fight": replay, "seed": seed, "events": [e.to_data() for e in events]})
        else:
            print_lines(*map(str, events))
        return
    margin = None if precision is None else analysis_options.parse_rate("--precision", precision)
    with open_source(file) as source, monitor_run(workers, scheduler) as monitor:
        result = analysis.simulate(source, fights, precision=margin, **settings, **monitor)
    show = _show_order_notes if csv else _show_simulation
    print_result(result, lambda: show(result), json, report, result.stopped)


class _RowPrinter:
    """Prints CSV rows as they arrive, with a header before the first."""

    def __init__(self) -> None:
        self._has_header = False

    def __call__(self, rows: Sequence[Mapping[str, Any]]) -> None:
        if not self._has_header:
            # The headings hold every id and side, so only they need a byte order mark.
            print_file(write_table([[*rows[0]]], "csv"))
            self._has_header = True
        print_file(write_table([[*row.values()] for row in rows], "csv").removeprefix(BOM_UTF8))


def _show_order_notes(result: Simulation) -> None:
    for note in tables.list_order_notes(result):
        print_lines(note, stderr=True)


def _show_simulation(result: Simulation) -> None:
    if isinstance(result, Adventure):
        return _show_adventure(result)
    print_lines(f"{result.spec.encounter.name}: {format_count(result.fights)}, seed {result.seed}")
    tactics_text = tables.format_tactics(result.tactics, result.spec.start)
    print_lines(tactics_text, *tables.list_order_notes(result))
    if result.fights:
        print_table(tables.build_outcome_table(result))
        if note := tables.format_variance_reduction(result):
            print_lines(note)
        print_table(tables.build_creature_table(result))
        print_lines("", tables.format_losses(result))
        print_table(tables.build_usage_table(result))
        histogram = render_histogram(result.rounds, "rounds", 12)
        print_lines("", tables.format_fight_length(result), histogram)
        print_lines("", "To see one fight explained, add --replay NUMBER.")


def _show_adventure(result: Adventure) -> None:
    side, fights = result.side, format_count(len(result.stages))
    heading = f"{side} through {fights}: played {result.fights:,} times, seed {result.seed}"
    print_lines(heading, *tables.list_order_notes(result))
    if not result.fights:
        return
    print_table(_build_stage_table(result))
    interval = tables.format_interval(result.intervals[side])
    chance = f"{format_percent(result.wins[side])} of adventures ({interval})"
    print_lines("", f"{side} wins every fight in {chance}.", "Over the whole adventure:")
    print_table(tables.build_creature_table(result))
    usage = tables.build_usage_table(result)
    print_table(usage._replace(headings=(*usage.headings[:-1], "in an adventure, on average")))
    print_lines("", "To see one adventure explained, add --replay NUMBER.")


def _build_stage_table(result: Adventure) -> tables.TextTable:
    side, rows = result.side, []
    for number, stage in enumerate(result.stages, 1):
        party = [name for name, record in stage.combatants.items() if record.side == side]
        hp_left = sum(stage.combatants[name].mean_hp_left for name in party)
        max_hp = sum(stage.spec.start.creatures[name].sheet.hp for name in party)
        cells = [format_percent(stage.wins[side]), format_percent(stage.any_down[side])]
        cells += [f"{hp_left:.1f} of {max_hp}", f"{stage.mean_rounds:.1f}"]
        name, reached = stage.spec.encounter.name, format_percent(stage.fights / result.fights)
        rows.append((f"{number}. {name}", reached, *(cells if stage.fights else [""] * 4)))
        if number in result.rest_after:
            rows.append(("   a rest", *[""] * 5))
    headings = ("fight", "reached", "then won", "somebody down", "hp left", "rounds")
    return tables.TextTable(headings, rows)


def compare_fights(
    a: Annotated[Path, typer.Argument(help="The fight as it is.")],
    b: Annotated[Path, typer.Argument(help="The fight with a change, such as a house rule.")],
    fights: analysis_options.FightsOption = 1000,
    seed: analysis_options.SeedOption = 0,
    tactics: analysis_options.TacticsOption = None,
    no_order_search: analysis_options.NoOrderSearchOption = False,
    rounds: analysis_options.RoundsOption = None,
    workers: analysis_options.WorkersOption = None,
    scheduler: analysis_options.SchedulerOption = None,
    report: analysis_options.ReportOption = None,
    json: JsonOption = False,
) -> None:
    """Show what a change does to a fight, with an interval on the difference."""
    analysis_options.check_report(report)
    settings = build_settings(seed, tactics, rounds, order_search=not no_order_search)
    with (
        open_source(a) as first,
        open_source(b) as second,
        monitor_run(workers, scheduler) as monitor,
    ):
        result = analysis.compare(first, second, fights, **settings, **monitor)
    print_result(result, lambda: _show_comparison(result, a, b), json, report, result.a.stopped)


def _show_comparison(result: Comparison, a: Path, b: Path) -> None:
    print_lines(f"A is {a}, B is {b}: {format_count(result.a.fights)} of each, with the same dice")
    print_table(tables.build_difference_table(result))
    notes = tables.format_verdict(result), tables.format_unused_warning(result)
    print_lines("", *filter(None, notes), *tables.list_order_notes(result))


def print_fight_odds(file: Path, settings: dict[str, Any], json: bool) -> None:
    with open_source(file) as source, monitor_run() as monitor:
        result = analysis.fight_odds(source, **settings, **monitor)
    if result.sample and not result.sample.fights:
        raise KeyboardInterrupt
    stopped = bool(result.sample and result.sample.stopped)
    print_result(result, lambda: _show_odds(result), json, None, stopped)


def _show_odds(result: FightOdds) -> None:
    if sample := result.sample:
        fights = format_count(sample.fights)
        print_lines(f"Not exact: {result.reason}. These odds are from {fights}.")
        print_table(tables.build_outcome_table(sample))
        print_lines("", tables.format_fight_length(sample))
        return
    print_lines(f"Exact odds of the whole fight, over {result.states:,} states")
    chances = [*result.wins.items()]
    if result.draw:
        chances.append(("(draw)", result.draw))
    rows = [(side, format_percent(chance), f"{chance:.12f}") for side, chance in chances]
    print_table(tables.TextTable(("side", "wins", "chance"), rows))
    print_lines("", f"A fight lasts {result.mean_rounds:.2f} rounds on average.")
    if result.stalemate:
        percent = format_percent(result.stalemate)
        print_lines(f"{percent} are stalemates, which count to the round limit.")
    if result.optimal:
        print_table(tables.build_optimal_table(result))
        if limit := tables.format_region_limit(result):
            print_lines("", limit)
