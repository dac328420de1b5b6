"""Prints events: an action's summary, then each number with its rule."""

import os
from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from fracas.cli.output import create_console, join_lines, print_lines
from fracas.engine.events.log import Event
from fracas.engine.events.rendering import Events
from fracas.engine.events.summary import Summary

_LABEL_WIDTH = 11
_MAX_WIDTH = 110


def print_events(events: Iterable[Event]) -> None:
    console = create_console()
    lines: list[Text] = []
    for item in events.iter_with_summaries() if isinstance(events, Events) else events:
        if isinstance(item, Summary):
            lines += _render_summary(item, console)
        else:
            lines += _render_event(item, console)
    if lines:
        print_lines(Text("\n").join(lines))


def _should_wrap(console: Console) -> bool:
    """In a pipe an event stays on one line, for grep."""
    return console.is_terminal or "COLUMNS" in os.environ


def _render_summary(summary: Summary, console: Console) -> list[Text]:
    if summary.is_only_a_move:
        return []  # It would duplicate the move's own line.
    text, width = Text(summary.text, "bold green"), min(console.width, _MAX_WIDTH)
    return [join_lines([*text.wrap(console, width)] if _should_wrap(console) else [text])]


def _render_event(event: Event, console: Console) -> Iterator[Text]:
    if event.kind == "turn":
        yield Text()
        yield Text(event.text, "bold cyan")
        return
    width, rule = min(console.width, _MAX_WIDTH), event.citation
    if event.kind == "action":
        prefix, body = Text(), Text(event.text, "bold")
    else:
        prefix, body = Text(f"  {event.label:<{_LABEL_WIDTH - 1}} ", "yellow"), Text(event.text)
        body.highlight_regex(r"\[[\d, ()→]+\]", "bold magenta")
    wraps = _should_wrap(console)
    parts = list(body.wrap(console, max(10, width - prefix.cell_len))) if wraps else [body]
    lines = [Text.assemble(prefix, parts[0])]
    lines += [Text.assemble(" " * prefix.cell_len, part) for part in parts[1:]]
    for line in lines:
        line.rstrip()
    if wraps and lines[-1].cell_len + 2 + cell_len(rule) > width:
        lines.append(Text())
    lines[-1].append(" " * max(2, width - lines[-1].cell_len - cell_len(rule)))
    lines[-1].append(rule, "dim")
    yield from lines
