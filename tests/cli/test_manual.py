"""The shell sessions in the manual's pages on the command line are true."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from fracas.cli import app
from fracas.cli.repl.line_parser import META_COMMANDS
from fracas.engine.session.gm import GM_VERBS

DOCS = Path(__file__).parents[2] / "docs" / "reference"


@pytest.mark.parametrize(
    "page", ["commands.md", "playing.md", "../guides/gm.md", "../guides/designer.md"]
)
def test_sessions(fracas, page):
    text = (DOCS / page).read_text("utf-8")
    for name, body in re.findall(r"```yaml\n# (\S+)\n(.*?)```", text, re.S):
        Path(name).write_text(body, "utf-8")
    sessions = re.findall(r"^\$ fracas (.*?)\n(.*?)(?=^\$ |^```)", text, re.S | re.M)
    assert sessions
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    for command, shown in sessions:
        status, out, err = fracas(*shlex.split(command))
        assert status == (2 if shown.startswith("error") else 0), err
        assert doctest.OutputChecker().check_output(shown, out + err, flags), out + err


def test_every_command_and_verb_is_listed():
    commands, playing = ((DOCS / p).read_text("utf-8") for p in ("commands.md", "playing.md"))
    names = [command.name or command.callback.__name__ for command in app.registered_commands]
    assert [name for name in names if f"`{name}" not in commands] == []
    words = [*META_COMMANDS, *(f"gm {verb}" for verb in GM_VERBS)]
    assert [word for word in words if f"`{word}" not in playing] == []
