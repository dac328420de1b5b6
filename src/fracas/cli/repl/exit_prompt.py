"""Saves an in-memory fight on exit, by prompting for a path or automatically."""

import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
lazy import ctypes

from fracas.api.fight import Fight
from fracas.cli.output import print_error, print_lines, quote_argument
from fracas.cli.progress import handle_signals
from fracas.cli.repl.line_input import LineReader
from fracas.errors import FracasError, InputError
from fracas.files.fights.database import SUFFIX
from fracas.files.saving import find_free_path

_EXIT_SIGNALS = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]


def save_fight(fight: Fight, raw_path: str) -> Path:
    path = Path(raw_path.strip("\"'"))
    with suppress(RuntimeError):  # ~name with no such user is just a name
        path = path.expanduser()
    fight.save(path)
    print_lines(f"Saved. To carry on later: fracas play {quote_argument(path)}")
    return path


def prompt_save_path(fight: Fight, reader: LineReader) -> None:
    """Raise EOFError if the input ends without an answer."""
    while True:
        default_path = _choose_free_path(fight, Path())
        print_lines(
            "This fight is not saved.",
            f"Enter keeps it as {default_path}; or give a name, or 'no'.",
        )
        if (answer := reader.read_line("save as> ")).casefold() in ("no", "n", "discard"):
            return
        try:
            is_default = answer.casefold() in ("", "yes", "y")
            save_fight(fight, str(default_path) if is_default else answer)
        except InputError as error:
            print_error(error)
        else:
            return


def autosave_fight(fight: Fight, use_cwd: bool) -> None:
    """Save in the working directory if `use_cwd`, falling back to a temporary directory."""
    path = None
    if use_cwd:
        with suppress(FracasError, OSError):
            fight.save(candidate := _choose_free_path(fight, Path()))
            path = candidate
    if path is None:
        fight.save(path := _choose_free_path(fight, Path(tempfile.mkdtemp(prefix="fracas-"))))
    with suppress(OSError):  # The terminal may have been closed.
        print_lines(f"The fight was not saved, so it is kept in {path}", stderr=True)


def _choose_free_path(fight: Fight, directory: Path) -> Path:
    return find_free_path(directory, fight.encounter.name, SUFFIX)


@contextmanager
def register_exit_callback(callback: Callable[[], None]) -> Iterator[None]:
    """Call `callback` once when the block exits, even if the terminal is closed."""
    lock, pending = threading.Lock(), [callback]

    def run_callback() -> None:
        with lock:  # Whichever thread comes second must not end the process mid-save.
            if pending:
                pending.pop()()

    with (
        handle_signals(_EXIT_SIGNALS, _raise_system_exit),
        _handle_console_close(run_callback),
    ):
        try:
            yield
        finally:
            run_callback()


@contextmanager
def _handle_console_close(callback: Callable[[], None]) -> Iterator[None]:
    """Windows sends no signal: it calls a handler in a new thread, and then ends the process."""
    if sys.platform != "win32":
        yield
        return

    def handle_event(event: int) -> bool:
        if event != signal.CTRL_C_EVENT:
            callback()
        return False  # Python's and the system's own handlers come next.

    handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(handle_event)
    ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
    try:
        yield
    finally:
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)


def _raise_system_exit(*_: object) -> None:
    """Exit by an exception, so that the fight is saved first. Further signals are ignored."""
    for number in _EXIT_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise SystemExit(1)
