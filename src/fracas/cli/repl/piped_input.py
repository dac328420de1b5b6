"""Commands from a pipe or a redirected file."""

import io
from collections.abc import Iterator
from typing import TextIO

from fracas.errors import FileError, InputError
from fracas.files.limits import MAX_BYTES
from fracas.files.parsing.text import decode_text, normalize_whitespace

_SOURCE_NAME = "standard input"


def iter_lines(stream: TextIO) -> Iterator[str]:
    """Yield each line of `stream` once it is complete, so that a program can interact."""
    buffer = getattr(stream, "buffer", None)
    if not isinstance(buffer, io.BufferedIOBase):
        yield from stream
        return
    line_count = 0
    while chunk := _read_complete_lines(buffer):
        try:
            text = normalize_whitespace(decode_text(chunk, _SOURCE_NAME, remedy="send it as UTF-8"))
        except FileError as error:
            fault = error.faults[0]
            raise FileError([fault._replace(line=line_count + (fault.line or 1))]) from None
        line_count += text.count("\n")
        yield from io.StringIO(text)


def _read_complete_lines(buffer: io.BufferedIOBase) -> bytes:
    """Read until the data ends with a line feed in any Unicode encoding, or the input ends."""
    data = bytearray()
    while block := buffer.read1(MAX_BYTES):
        data += block
        if len(data) > MAX_BYTES:
            raise InputError(f"{_SOURCE_NAME} sent over {MAX_BYTES // 2**20} MB at once, the limit")
        if block.endswith((b"\n", b"\n\0", b"\n\0\0\0")):
            break
    return bytes(data)
