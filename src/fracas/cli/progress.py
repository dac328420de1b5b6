"""Progress display and signal handling for long-running work."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread
from time import monotonic
from typing import Self

lazy from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from fracas.cli.output import create_console

DELAY_SECONDS, REDRAW_SECONDS = 0.5, 0.1


@contextmanager
def handle_signals(numbers: Iterable[int], handler: Callable[..., None]) -> Iterator[None]:
    """Install `handler` during the block. Outside the main thread, this has no effect."""
    numbers = numbers if current_thread() is main_thread() else ()
    old_handlers = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, old_handler in old_handlers.items():
            signal.signal(number, old_handler)


class ProgressBar:
    """Appears in a terminal after a delay. It has no thread, so its methods draw it."""

    def __init__(self) -> None:
        self._progress: Progress | None = None
        is_terminal = create_console(stderr=True).is_terminal
        self._next_draw_time = monotonic() + DELAY_SECONDS if is_terminal else float("inf")
        self._done, self._planned = 0, 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._progress:
            self._progress.stop()

    def set_progress(self, done: int, planned: int) -> None:
        self._done, self._planned = done, planned
        self.refresh_bar()

    def refresh_bar(self) -> None:
        """Show activity, even if the total is unknown."""
        if (now := monotonic()) < self._next_draw_time:
            return
        self._next_draw_time = now + REDRAW_SECONDS
        progress = self._progress = self._progress or _start_progress()
        description = f"{self._done}/{self._planned}" if self._planned else "working"
        progress.update(
            progress.task_ids[0],
            description=description,
            completed=self._done,
            total=self._planned or None,
            refresh=True,
        )


def _start_progress() -> Progress:
    bar = Progress(
        BarColumn(),
        TextColumn("{task.description}"),
        TimeRemainingColumn(),
        console=create_console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=None)
    bar.start()
    return bar
