"""Splits pasted text into labelled entries such as `Feats: Cleave, Rapid Shot`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

#: A continuation line exceeds the line before it by at most this many characters.
MAX_WRAP_EXCESS = 15


class Entry(NamedTuple):
    """`text` follows the `heading`, which is as written. A line with no heading has no `label`."""

    line: int
    text: str
    label: str = ""
    heading: str = ""

    def replace_text(self, text: str) -> Entry:
        return self._replace(text=text)

    def split_items(self, separators: str = ",;") -> list[Entry]:
        """Split a list entry at `separators` that are outside brackets."""
        indexes = [index for index, char in _iter_outside_brackets(self.text) if char in separators]
        spans = zip([-1, *indexes], [*indexes, len(self.text)], strict=True)
        parts = (
            re.sub(r"(?i)^and | or$| and$", "", self.text[start + 1 : end].strip(" ."))
            for start, end in spans
        )
        return [
            self.replace_text(part) for part in parts if part.casefold() not in ("", "-", "none")
        ]


def _iter_outside_brackets(text: str) -> Iterator[tuple[int, str]]:
    depth = 0
    for index, char in enumerate(text):
        if not depth:
            yield index, char
        depth = max(0, depth + (char in "([") - (char in ")]"))


class HeadingParser:
    """Finds headings in lines. `numbers` and `lists` give each label its headings, as a pattern."""

    def __init__(self, numbers: Mapping[str, str], lists: Mapping[str, str]) -> None:
        self._lists = lists
        self._patterns = {
            label: re.compile(rf"(?:{words})(?![\w'-]|\.\w)\.? *(:?) *", re.IGNORECASE)
            for label, words in {**numbers, **lists}.items()
        }

    def parse_entries(self, lines: Sequence[Entry]) -> list[Entry]:
        entries: list[Entry] = []
        previous = ""
        for line in lines:
            last = entries[-1] if entries and previous else None
            if last and self._is_continuation(last, previous, line.text):
                joined = f"{last.heading}: {_join_lines(last.text, line.text)}"
                entries[-1:] = self._split_line(
                    last.replace_text(joined), len(joined) - len(line.text)
                )
            elif line.text:
                entries += self._split_line(line)
            # A blank line ends an entry, unless it stops in the middle of a list.
            if line.text or not previous.endswith((",", ";")):
                previous = line.text
        return entries

    def _is_continuation(self, last: Entry, previous: str, text: str) -> bool:
        """Return whether the line `text` continues the entry `last`."""
        if not (last.label and text):
            return False
        heading = self._find_heading(text, 0)
        if not last.text or last.text.count("(") > last.text.count(")"):
            return not heading or (bool(last.text) and not heading[1][1])
        if last.label not in self._lists or (heading and heading[1][1]):
            return False
        if previous.endswith((",", ";")):
            return not heading or heading[0] not in self._lists
        if heading or previous.endswith(".") or re.match(r"[^(]*:", text):
            return False
        return len(text) <= len(previous) + MAX_WRAP_EXCESS or not text[0].isupper()

    def _find_heading(self, text: str, index: int) -> tuple[str, re.Match[str]] | None:
        """Return the longest (label, match) at `index`. A number's needs a colon or a value."""
        matches = ((label, pattern.match(text, index)) for label, pattern in self._patterns.items())
        candidates = [
            (label, match)
            for label, match in matches
            if match
            and (
                match[1]
                or label in self._lists
                or re.match(r"[+-]?\d|-(?:[ ,;]|$)|$", text[match.end() :])
            )
        ]
        return max(candidates, key=lambda pair: pair[1].end(), default=None)

    def _split_line(self, line: Entry, new_start: int = 0) -> list[Entry]:
        """Split `line` at headings. Text before `new_start` has only its leading heading."""
        text, entries = line.text, []
        label, heading, start = "", "", 0
        for index, _ in _iter_outside_brackets(text):
            if index < start or (index and (index < new_start or text[index - 1] not in " ,;")):
                continue
            if not (match := self._find_heading(text, index)):
                continue
            preceding, colon = text[start:index].strip(), match[1][1]
            # Within a list or a sentence, only a colon or a semicolon shows a word to be a heading.
            is_in_prose = preceding and (
                not label or label in self._lists or match[0] in self._lists
            )
            if is_in_prose and not ((colon and label) or preceding.endswith(";")):
                continue
            if label or preceding:
                entries.append(Entry(line.line, preceding.rstrip(" ,;"), label, heading))
            label, heading, start = match[0], match[1][0].rstrip(": "), match[1].end()
        return [*entries, Entry(line.line, text[start:], label, heading)]


def _join_lines(first: str, second: str) -> str:
    """Join two lines, restoring a word that was hyphenated across them."""
    if re.search(r"[a-z]-$", first):
        return first[: -1 if second[0].islower() else None] + second
    return f"{first} {second}".strip()
