"""What Windows does differently, with its system calls stood in for."""

import ctypes
import signal
from types import SimpleNamespace

import pytest

from fracas.cli import output
from fracas.cli.repl import exit_prompt


@pytest.mark.parametrize(
    ("word", "windows", "posix"),
    [
        (r"C:\games\é.fight", r"C:\games\é.fight", r"'C:\games\é.fight'"),
        (r"My Games\Tom's.fight", '"My Games\\Tom\'s.fight"', "'My Games\\Tom'\"'\"'s.fight'"),
        ("D&D.fight", '"D&D.fight"', "'D&D.fight'"),
        ("a b\\", '"a b\\\\"', "'a b\\'"),
        ("%OS%.fight", '""%"OS%.fight"', "%OS%.fight"),
        ("", '""', "''"),
    ],
)
def test_a_printed_command_is_quoted_for_its_shell(monkeypatch, word, windows, posix):
    for platform, expected in (("win32", windows), ("linux", posix)):
        monkeypatch.setattr(output, "sys", SimpleNamespace(platform=platform))
        assert output.quote_argument(word) == expected


def test_closing_the_console_keeps_the_fight_once(monkeypatch):
    handlers, stored = [], []

    def set_handler(handler, add):
        (handlers.append if add else handlers.remove)(handler)

    kernel32 = SimpleNamespace(SetConsoleCtrlHandler=set_handler)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
    monkeypatch.setattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE, raising=False)
    monkeypatch.setattr(signal, "CTRL_C_EVENT", 0, raising=False)
    monkeypatch.setattr(exit_prompt, "sys", SimpleNamespace(platform="win32"))
    with exit_prompt.register_exit_callback(lambda: stored.append("fight")):
        assert (handlers[0](0), stored) == (0, [])  # Ctrl-C
        assert (handlers[0](2), stored) == (0, ["fight"])  # the close button
    assert (handlers, stored) == ([], ["fight"])
