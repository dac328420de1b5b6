"""All command output, with terminal control codes in user-supplied text neutralized."""

import codecs
import io
import json
import os
import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Annotated, Any
lazy import traceback

import typer
from rich.console import Console, ConsoleOptions, JustifyMethod, RenderableType
from rich.segment import Segment
from rich.text import Text
lazy from rich.table import Table

from fracas.analysis.formatting import format_percent
from fracas.errors import FracasError, InputError

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]

PIPED_WIDTH = 80
_CONTROL_CHARACTERS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ASCII_FALLBACKS = {"→": "->", "←": "<-", "…": "...", "·": ".", "×": "x", "½": "1/2", "±": "+/-"}
_ASCII_FALLBACKS |= {"≥": ">=", "≤": "<=", "’": "'", "‘": "'", "“": '"', "”": '"'}
_ASCII_FALLBACKS |= dict.fromkeys("−–—", "-")


def sanitize_text(text: str) -> str:
    return _CONTROL_CHARACTERS.sub("?", text)


def quote_argument(word: object) -> str:
    """Return `word` quoted as one argument for this system's shell."""
    text = str(word)
    if sys.platform != "win32":
        return shlex.quote(text)
    if re.fullmatch(r"[\w.:/\\+-]+", text):
        return text
    # cmd.exe knows only double quotes. Backslashes before one would escape it.
    text = re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", text)
    # It expands %NAME% even inside them, but not if the name holds a quote.
    return '"' + re.sub("%(?=.*%)", '"%"', text) + '"'


class _SanitizingConsole(Console):
    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterable[Segment]:
        for text, style, control in super().render(renderable, options):
            yield Segment(text if control else sanitize_text(text), style, control)


def create_console(stderr: bool = False) -> Console:
    """Return a Rich console that ignores markup, and prints control codes as `?`."""
    console = _SanitizingConsole(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not console.is_terminal and "COLUMNS" not in os.environ:
        console.width = PIPED_WIDTH
    return console


def print_lines(*lines: RenderableType, stderr: bool = False) -> None:
    """Print each of `lines` on its own line. The terminal wraps plain text."""
    console = create_console(stderr)
    with console:
        for line in lines or ("",):
            text = line if isinstance(line, str | Text) else _render_trimmed_text(line, console)
            console.print(text, soft_wrap=True)


def _render_trimmed_text(renderable: RenderableType, console: Console) -> Text:
    lines = [
        Text.assemble(*((segment.text, segment.style or "") for segment in line))
        for line in console.render_lines(renderable, pad=False)
    ]
    return join_lines(lines)


def join_lines(lines: list[Text]) -> Text:
    """Return `lines` as one text, after stripping their trailing spaces in place."""
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def print_json(data: Mapping[str, Any]) -> None:
    """Print `data` as ASCII, so that the output is the same in any encoding."""
    sys.stdout.write(json.dumps(data, indent=2 if sys.stdout.isatty() else None) + "\n")


def print_file(content: str | bytes) -> None:
    """Print a file's `content`. Redirected output gets it unchanged, in UTF-8."""
    data = content.encode() if isinstance(content, str) else content
    if sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        sys.stdout.write(sanitize_text(data.decode("utf-8-sig").replace("\r\n", "\n")))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(data)


def create_table(*headings: str, rows: Iterable[Iterable[RenderableType]] = ()) -> Table:
    """Return a borderless table. A heading that starts with `>` right-aligns its column."""
    table = Table(box=None, pad_edge=False, show_header=any(h.lstrip(">") for h in headings))
    for heading in headings:
        justify: JustifyMethod = "right" if heading.startswith(">") else "left"
        table.add_column(heading.lstrip(">"), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def render_histogram(
    chances: Mapping[int, float | Fraction], label: str = "", rows: int = 24
) -> Text:
    """Return a bar for each value, with its probability and that of at least that value.

    With more than `rows` values, adjacent ones share a bar. A minimum of 0 keeps its own.
    """
    values = sorted(value for value, chance in chances.items() if chance)
    nonzero = values[1:] if values[:1] == [0] else values
    step = 1 if len(values) <= rows else -((nonzero[0] - nonzero[-1] - 1) // (rows - 1))
    bins: dict[tuple[int, int], float | Fraction] = defaultdict(int)
    for value in values:
        low = high = value
        if step > 1 and value >= nonzero[0]:
            low = value - (value - nonzero[0]) % step
            high = min(low + step - 1, nonzero[-1])
        bins[low, high] += chances[value]
    dash = " to " if values and values[0] < 0 else "-"
    names = [str(low) if low == high else f"{low}{dash}{high}" for low, high in bins]
    label_width, console = max(map(len, [label, *names])), create_console()
    bar_width = max(4, min(40, console.width - label_width - 24))
    max_chance = max(bins.values(), default=1)
    text = Text(f"  {label:>{label_width}}  {'chance':>6}  or more")
    text.stylize("dim")
    tail_chance = sum(bins.values())
    for index, (name, chance) in enumerate(zip(names, bins.values(), strict=True)):
        text.append(
            f"\n  {name:>{label_width}}  {format_percent(chance):>6}"
            f"  {format_percent(tail_chance if index else 1):>7}"
        )
        eighths = round(8 * bar_width * chance / max_chance)
        if bar := _render_bar(eighths, console.options.ascii_only):
            text.append(f"  {bar}", "cyan")
        tail_chance -= chance
    return text


def _render_bar(eighths: int, ascii_only: bool) -> str:
    if ascii_only:
        return "#" * ((eighths + 4) // 8)
    return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()


def print_error(message: object) -> None:
    print_lines(Text.assemble(("error: ", "bold red"), str(message)), stderr=True)


def run_program(command: Callable[[], object]) -> int:
    """Run `command` and return the exit status, printing any exception as a message."""
    _configure_streams()
    try:
        status = command()
        sys.stdout.flush()
    except BrokenPipeError:
        _discard_stdout()
        return 1
    except (Exception, KeyboardInterrupt) as error:
        if os.environ.get("FRACAS_DEBUG", "0") not in ("", "0"):
            traceback.print_exc()
        with suppress(OSError):
            return _report_error(error)
        return 1
    if status == 130:  # Typer's status for Ctrl-C
        print_error("interrupted")
        return 1
    return status if isinstance(status, int) else 0


def _report_error(error: BaseException) -> int:
    try:
        sys.stdout.flush()
    except OSError:
        _discard_stdout()
    if show := getattr(error, "show", None):  # Typer's usage errors have no public class.
        buffer = io.StringIO()
        show(buffer)
        if buffer.getvalue():
            print_lines(buffer.getvalue().rstrip(), stderr=True)
        return int(getattr(error, "exit_code", 2))
    if faults := getattr(error, "faults", ()):
        print_lines(*map(str, faults), stderr=True)
    else:
        print_error(format_error(error))
    return 2 if isinstance(error, InputError) else 1


def format_error(error: BaseException) -> str:
    if isinstance(error, FracasError):
        return str(error)
    if isinstance(error, KeyboardInterrupt | typer.Abort):
        return "interrupted"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    details = f"{type(error).__name__}: {str(error)[:300]}"
    return f"Fracas failed unexpectedly ({details}); run it with FRACAS_DEBUG=1 for details"


def _discard_stdout() -> None:
    """Redirect stdout to the null device, or the flush at exit would print another error."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _replace_unencodable_text(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    text = error.object[error.start : error.end]
    return "".join(_ASCII_FALLBACKS.get(char) or ascii(char)[1:-1] for char in text), error.end


def _configure_streams() -> None:
    codecs.register_error("fracas.spell", _replace_unencodable_text)
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="fracas.spell")
