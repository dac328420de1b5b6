"""An event's text as a sequence of segments, and its rendering for one side.

The log parses a rule's text once. An event stores the plain text and a span for each creature
and square in it, so rendering searches no text.
"""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from fracas.mentions import MENTION, SOMEBODY

type SegmentKind = Literal["text", "creature", "square"]
#: The name of one of an event's text fields, or the index of a modifier for its label.
type TextPart = str | int

UNSEEN_SQUARE = "an unseen square"
_SEPARATOR = ", "
#: A ruleset writes a square as its name, with no marker, so the name is the token.
_TOKEN = re.compile(rf"{MENTION.pattern}|(?<![\w-])[A-Z]{{1,2}}[1-9][0-9]{{0,2}}(?![\w-])")


class TextSegment(NamedTuple):
    """A run of `text`. `id` is the creature's id or the square's name, and empty for plain text."""

    kind: SegmentKind
    text: str
    id: str = ""


class TextSpan(NamedTuple):
    """The offsets of a creature or square segment in the plain text of `part`."""

    id: str
    part: TextPart
    start: int
    end: int
    kind: SegmentKind = "creature"


def parse_spans(part: TextPart, marked_text: str) -> Iterator[TextSpan]:
    """Yield a span for each mention and square in `marked_text`. A mention holds no square."""
    marker_length = 0
    for match in _TOKEN.finditer(marked_text):
        start = match.start() - marker_length
        if (name := match[2]) is None:
            yield TextSpan(match[0], part, start, start + len(match[0]), "square")
        else:
            yield TextSpan(match[1], part, start, start + len(name))
            marker_length += len(match[0]) - len(name)


def split_segments(text: str, spans: Iterable[TextSpan]) -> list[TextSegment]:
    """Split `text` at `spans`, which must be in order and must not overlap."""
    segments, offset = [], 0
    for span in spans:
        segments.append(TextSegment("text", text[offset : span.start]))
        segments.append(TextSegment(span.kind, text[span.start : span.end], span.id))
        offset = span.end
    return [segment for segment in (*segments, TextSegment("text", text[offset:])) if segment.text]


def render_segments(
    segments: Sequence[TextSegment], unseen_ids: Container[str], unseen_squares: Container[str]
) -> str:
    """Join `segments`, with "somebody" for each creature in `unseen_ids`.

    A list of squares keeps only those not in `unseen_squares`, so it does not reveal its length.
    """

    def is_in_square_list(index: int) -> bool:
        if segments[index] != TextSegment("text", _SEPARATOR):
            return segments[index].kind == "square"
        return 0 < index < len(segments) - 1 and (
            segments[index - 1].kind == segments[index + 1].kind == "square"
        )

    def render_run(is_square_list: bool, run: list[TextSegment]) -> str:
        if not is_square_list:
            return "".join(SOMEBODY if id_ and id_ in unseen_ids else text for _, text, id_ in run)
        names = (name for _, _, name in run if name and name not in unseen_squares)
        return _SEPARATOR.join(names) or UNSEEN_SQUARE

    runs = groupby(range(len(segments)), is_in_square_list)
    return "".join(render_run(key, [segments[index] for index in run]) for key, run in runs)
