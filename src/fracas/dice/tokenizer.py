"""Tokenizes dice notation, normalizing Unicode variants of its characters."""

import re
import unicodedata
from typing import NamedTuple

# An x has become * by the time that this reads `max`.
_TOKEN = re.compile(r"[0-9]+|half|min|ma\*|[kd][hl](?!alf)|\S")
_TIMES = "x×✕✖∗·⋅"
_MINUS = "−˗➖"  # The dashes proper are found by their Unicode category.
_FULL_WIDTH = 0xFEE0  # How far the full-width forms lie from ASCII.


class Token(NamedTuple):
    text: str  # Empty at the end.
    offset: int


def tokenize_dice(text: str) -> list[Token]:
    normalized = "".join(map(_normalize_char, text))
    tokens = [Token(m[0].replace("ma*", "max"), m.start()) for m in _TOKEN.finditer(normalized)]
    return [*tokens, Token("", len(text))]


def _normalize_char(char: str) -> str:
    """Map one character to one, to preserve offsets. NFKC would read `d6²` as `d62`."""
    if "！" <= char <= "～":
        char = chr(ord(char) - _FULL_WIDTH)
    if char.isascii():
        char = char.lower()
    category = unicodedata.category(char)
    if category == "Nd":
        return str(unicodedata.decimal(char))
    if category == "Pd" or char in _MINUS:
        return "-"
    if category == "Cf":  # Invisible marks that come along with pasted text.
        return " "
    return "*" if char in _TIMES else char
