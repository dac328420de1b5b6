"""Options, progress reporting, Ctrl-C handling and output for the long-running commands."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from inspect import isfunction
from pathlib import Path
from typing import Annotated, Any

import typer

from fracas.cli.output import create_table, print_json, print_lines
from fracas.cli.progress import ProgressBar, handle_signals
from fracas.cli.saving import write_file
from fracas.errors import FracasError, InputError, format_suggestion
lazy from fracas.analysis.reports.tables import TextTable
lazy from fracas.api import analysis
lazy from fracas.tactics.orders import Orders

FightsOption = Annotated[int, typer.Option("-n", "--fights", help="How many fights to play.")]
SeedOption = Annotated[int, typer.Option(help="The same seed gives the same fights.")]
WorkersOption = Annotated[int | None, typer.Option(help="How many processes. Default: all cores.")]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play the fights on this Dask cluster.")
]
TacticsOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[WHO=]NAME",
        help="Tactics for all, or for a side or creature: a name, an order such as never:sling, "
        "or MODULE:FUNCTION. May be repeated.",
    ),
]
NoOrderSearchOption = Annotated[
    bool,
    typer.Option("--no-order-search", help="Play the planner alone, without trying orders first."),
]
RoundsOption = Annotated[
    int | None, typer.Option(help="A fight undecided after this many is a draw. Default: 100.")
]
ReportOption = Annotated[
    Path | None, typer.Option(metavar="FILE.html", help="Also write a page with charts.")
]


def build_settings(
    seed: int, tactics: Sequence[str] | None, rounds: int | None, **extra: Any
) -> dict[str, Any]:
    """Return keyword arguments for an analysis function, omitting those that are None."""
    values = {"seed": seed, "tactics": _parse_lineup(tactics), "round_limit": rounds, **extra}
    return {key: value for key, value in values.items() if value is not None}


def _parse_lineup(values: Sequence[str] | None) -> dict[str, Any] | None:
    """Parse `smart`, `party=smart` or a comma-separated list. One selector's orders accumulate."""
    lineup: dict[str, Any] = {}
    for part in [*text.split(",") for text in values or ()]:
        selector, _, text = part.rpartition("=")
        selector, keyword = selector or "*", text.strip().partition(":")[0].casefold()
        if keyword in Orders._fields and isinstance(lineup.get(selector), str):
            lineup[selector] += f" {text}"
        elif ":" in text and len(text.split()) == 1 and keyword not in Orders._fields:
            lineup[selector] = _import_function(text.strip())
        else:
            lineup[selector] = text
    return lineup or None


def _import_function(text: str) -> Any:
    """Import `module:name`. This executes the module, so `text` must come from the command line."""
    module, _, name = text.partition(":")
    module = module.removesuffix(".py")
    if not all(word.isidentifier() for word in (*module.split("."), name)):
        raise InputError(f"{text[:80]!r} is neither an order nor MODULE:FUNCTION, as in mine:rush")
    if (directory := str(Path.cwd())) not in sys.path:
        sys.path.append(directory)
    try:
        imported = import_module(module)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            hint = format_suggestion(module, Orders._fields) if "." not in module else ""
            raise InputError(f"there is no module or order {module!r}{hint}") from None
        raise InputError(f"{module} could not be loaded: {type(error).__name__}: {error}") from None
    functions = [key for key, value in vars(imported).items() if isfunction(value)]
    if name not in functions:
        raise InputError(f"{module} has no function {name!r}{format_suggestion(name, functions)}")
    return getattr(imported, name)


def parse_rate(option: str, text: str) -> float:
    """Parse `0.7` or `70%`."""
    number = text.strip().removesuffix("%")
    try:
        return float(number.replace(",", ".")) / (1 if number == text.strip() else 100)
    except ValueError:
        raise InputError(f"{option} needs a rate such as 0.05 or 5%, not {text[:80]!r}") from None


@contextmanager
def monitor_run(
    workers: int | None = None, scheduler: str | None = None
) -> Iterator[dict[str, Any]]:
    """Yield a run's worker and progress arguments. One Ctrl-C stops it; a second aborts it."""
    bar, stop_event = ProgressBar(), threading.Event()
    old_handler = signal.getsignal(signal.SIGINT)

    def handle_interrupt(*_: object) -> None:
        stop_event.set()
        signal.signal(signal.SIGINT, old_handler)

    def should_stop() -> bool:
        bar.refresh_bar()
        return stop_event.is_set()

    with handle_signals([signal.SIGINT], handle_interrupt), bar:
        cluster = {"scheduler": scheduler} if scheduler else {}
        yield {"workers": workers, **cluster, "progress": bar.set_progress, "stop": should_stop}


def check_report(path: Path | None) -> None:
    """Validate `path` before a long run. Requiring .html protects encounters from a typo."""
    if path is None:
        return
    if path.suffix.casefold() not in (".html", ".htm"):
        raise InputError(f"{path}: the report's file name must end in .html")
    if path.is_dir():
        raise InputError(f"{path} is a directory")
    if not path.parent.is_dir():
        raise InputError(f"{path}: directory {path.parent} not found")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")


def print_result(
    result: Any, print_text: Callable[[], None], json: bool, report: Path | None, stopped: bool
) -> None:
    """Print `result`, and write `report` even if that fails. Raise FracasError if `stopped`."""
    try:
        if json:
            print_json(result.to_data())
        else:
            print_text()
    finally:
        if report:
            write_file(report, analysis.report(result), overwrite=True)
            print_lines(f"Wrote {report}", stderr=True)
    if stopped:
        raise FracasError("interrupted: the results cover only the completed work")


def print_table(text_table: TextTable) -> None:
    table = create_table(*[""] * len(text_table.headings), rows=text_table.rows)
    table.show_header = True
    for index, column in enumerate(table.columns):
        column.header = text_table.headings[index]
        column.justify = "left" if index < text_table.name_columns else "right"
    print_lines("", table)
