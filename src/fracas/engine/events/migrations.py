"""Adds what earlier releases did not store in a fight file, so that each side reads the same."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from fracas.engine.events.segments import TextPart, TextSpan, parse_spans
from fracas.engine.model.state import Creature
from fracas.mentions import SOMEBODY

_ADJECTIVE_ENDINGS = (
    *("ed", "ing", "less", "ous", "ible"),
    *("prone", "dead", "blind", "deaf", "asleep"),
)


def add_square_spans(
    texts: Mapping[TextPart, str], spans: tuple[TextSpan, ...]
) -> tuple[TextSpan, ...]:
    """Return `spans` with the squares in `texts`, for an event stored with creature spans only."""
    squares = (
        square
        for part, text in texts.items()
        for square in parse_spans(part, text)
        if not any(span.part == part and span.start <= square.start < span.end for span in spans)
    )
    return tuple(sorted((*spans, *squares), key=lambda span: span.start))


def add_adjectives(change: Mapping[str, Any]) -> dict[str, Any]:
    """Return the stored `change` with `adjectives`, as its summary was worded when it was saved."""
    names = (*change["gained"], *change["lost"])
    return {"adjectives": [name for name in names if name.endswith(_ADJECTIVE_ENDINGS)], **change}


def redact_unmarked_text(text: str, unseen_creatures: Iterable[Creature]) -> str:
    """Redact `unseen_creatures` in a pending question that was stored without mentions."""
    for creature in unseen_creatures:
        names = f"{re.escape(creature.name)}|{re.escape(creature.id)}"
        text = re.sub(rf"(?<![\w-])(?:{names})(?![\w-])", SOMEBODY, text)
    return text
