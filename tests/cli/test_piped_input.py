"""Piped commands are decoded like files."""

import io
import os

import pytest

from fracas.cli.repl.piped_input import iter_lines
from fracas.errors import InputError
from fracas.files.limits import MAX_BYTES


def read_lines(data):
    return list(iter_lines(io.TextIOWrapper(io.BytesIO(data), encoding="ascii")))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_is_read_whatever_the_locale(encoding):
    assert read_lines("dvořák end\r\n\r\nquit".encode(encoding)) == ["dvořák end\n", "\n", "quit"]


def test_a_code_page_is_refused():
    with pytest.raises(InputError, match=r"standard input:2: .*send it as UTF-8"):
        read_lines("end\ndvořák end\n".encode("cp1250"))


def test_a_line_is_yielded_before_the_pipe_closes():
    read_descriptor, write_descriptor = os.pipe()
    with os.fdopen(read_descriptor) as reader, os.fdopen(write_descriptor, "wb") as writer:
        lines = iter_lines(reader)
        for command in ("zoé end\n", "quit\n"):
            writer.write(command.encode())
            writer.flush()
            assert next(lines) == command
        writer.write("zoé end\n".encode("cp1252"))
        writer.flush()
        with pytest.raises(InputError, match="standard input:3: "):
            next(lines)


def test_an_endless_line_is_refused():
    with pytest.raises(InputError, match="over 4 MB"):
        read_lines(b"x" * (MAX_BYTES + 1))
