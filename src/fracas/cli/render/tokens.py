"""The two characters and the colour that stand for each creature on the map."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import chain, product
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any

from rich.text import Text

_SIDE_COLORS = ("cyan", "red", "green", "yellow", "magenta", "blue")


def assign_tokens(combatants: Mapping[str, Mapping[str, Any]]) -> dict[str, Text]:
    """Return tokens by id, unique ignoring case, since lower case marks a creature as down."""
    sides = list(dict.fromkeys(c["side"] for c in combatants.values() if c["side"]))
    fallbacks = map("".join, product(ascii_uppercase, digits + ascii_lowercase))
    used_tokens: set[str] = set()
    tokens = {}
    for name, combatant in combatants.items():
        candidates = chain(_iter_token_candidates(name), fallbacks)
        token = next((candidate for candidate in candidates if candidate not in used_tokens), "??")
        used_tokens.add(token)
        side = combatant["side"]
        color = _SIDE_COLORS[sides.index(side) % len(_SIDE_COLORS)] if side else "white"
        if not combatant["up"]:
            tokens[name] = Text(token.lower(), f"dim strike {color}")
        elif combatant.get("status") in ("surrendered", "fled", "arriving"):
            tokens[name] = Text(token, f"dim {color}")
        else:
            style = "italic" if combatant.get("hidden") else "reverse"
            tokens[name] = Text(token, f"{style} {color}")
    return tokens


def _iter_token_candidates(name: str) -> Iterator[str]:
    ascii_name = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    if not (words := re.findall("[a-z]+", ascii_name)):
        return
    letters, number = "".join(words), re.findall(r"\d+$", ascii_name)
    if number and len(number[0]) == 1:
        yield from (letter.upper() + number[0] for letter in letters)
    suffixes = [word[0] for word in words[1:]] + [*letters[1:], *digits[1:]]
    yield from (letters[0].upper() + suffix for suffix in suffixes)
