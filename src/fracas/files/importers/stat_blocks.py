"""Stat blocks, as pasted from a wiki or a PDF, read into combatants."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from fracas.engine.model.fields import iter_numbered_names, sanitize_line, slugify_name
from fracas.engine.model.sheet import RESERVED_IDS
from fracas.engine.ruleset import Ruleset
from fracas.errors import Fault, FileError, InputError
from fracas.files.encounters.loading import read_encounter
from fracas.files.encounters.templates import load_stock
from fracas.files.parsing.text import decode_text, normalize_dashes, normalize_whitespace
from fracas.files.yaml_writer import Inline, format_yaml
from fracas.kit.stat_block_parser import Entry
from fracas.kit.stat_blocks import StatBlock, UnreadEntry

#: Letters in the text, in a line and in a block, and the filled lines of a block.
MAX_LETTERS, MAX_LINE, MAX_BLOCK, MAX_LINES = 100_000, 2_000, 6_000, 200
DEFAULT_SIDE = "enemies"
# Footnote marks, Markdown's emphasis and its links' targets, and what starts a heading or a bullet.
_MARKUP = re.compile(r"[¹²³⁴⁵⁶⁷⁸⁹†‡*`\xad]|\]\(https?:[^)]*\)|__|^\s*(?:[#>•·]+|- (?=[^\W\d]))")


@dataclass(frozen=True)
class Imported:
    """Combatants as an encounter file holds them, and all that was left out or assumed."""

    ruleset: str
    combatants: Sequence[dict[str, Any]]
    unread: Sequence[UnreadEntry]

    def to_data(self) -> dict[str, Any]:
        return {"combatants": [*self.combatants], "unread": [*map(str, self.unread)]}

    def to_yaml(self) -> str:
        """Return an encounter file, with the unread entries as comments."""
        notes = "".join(f"#   {item}\n" for item in self.unread)
        combatants = [
            item | ({"weapons": [*map(Inline, item["weapons"])]} if "weapons" in item else {})
            for item in self.combatants
        ]
        text = format_yaml({"ruleset": self.ruleset, "combatants": combatants})
        return text + (f"\n# Not read, or assumed:\n{notes}" if notes else "")


def read_stat_blocks(
    ruleset: Ruleset[Any, Any], text: str | bytes, name: str, side: str | None = None
) -> Imported:
    """Import every creature in `text`. `name` is the file name in faults."""
    if (reader := ruleset.stat_blocks) is None:
        raise InputError(f"the {ruleset.name} ruleset cannot import stat blocks")
    if not (side_id := slugify_name(side := side or DEFAULT_SIDE)[:80]):
        raise InputError(f"side {side[:80]!r} must contain a letter or a digit")
    encounter, catalog = read_encounter({"ruleset": ruleset.name}), load_stock(ruleset)
    preface, *blocks = _split_blocks(_split_lines(text, name), reader)
    unread = [
        UnreadEntry(e.line, e.text[:200], "it is before any creature") for e in preface if e.text
    ]
    combatants: dict[str, dict[str, Any]] = {}
    for lines in blocks:
        lengths = [len(line.text) for line in lines if line.text]
        if sum(lengths) > MAX_BLOCK or len(lengths) > MAX_LINES:
            cause = f"the stat block exceeds {MAX_BLOCK:,} characters or {MAX_LINES} lines"
            raise FileError([Fault(name, lines[0].line, cause)])
        block = reader(encounter, catalog)
        block.parse_lines(lines)
        if "hp" not in block.data:
            cause = "it has no hit points, so it is left out"
            unread.append(UnreadEntry(lines[0].line, lines[0].text[:200], cause))
            continue
        base = slugify_name(block.data.get("name", ""))[:70] or "creature"
        ids = iter_numbered_names(base)
        unique_id = next(i for i in ids if i not in combatants and i not in RESERVED_IDS)
        first = {key: block.data[key] for key in ("name", "hp") if key in block.data}
        combatants[unique_id] = {"id": unique_id, **first, "side": side_id, **block.data}
        unread += block.unread
    if not combatants:
        cause = f"found no {ruleset.name} stat block: one starts with a name, and gives hit points"
        raise FileError([Fault(name, None, cause)])
    return Imported(ruleset.name, [*combatants.values()], unread)


def _split_lines(data: str | bytes, name: str) -> list[Entry]:
    text = normalize_whitespace(decode_text(data, name) if isinstance(data, bytes) else data)
    if len(text) > MAX_LETTERS:
        raise FileError(
            [Fault(name, None, f"the text exceeds the limit of {MAX_LETTERS:,} characters")]
        )
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE:
            raise FileError(
                [Fault(name, number, f"the line exceeds the limit of {MAX_LINE:,} characters")]
            )
        line = re.sub(r"\[([^][]*)(?=\]\(https?:)", r"\1", line)
        line = unicodedata.normalize("NFKC", _MARKUP.sub("", normalize_dashes(line)))
        line = sanitize_line(line.replace("|", " ").replace("’", "'"))
        is_rule = re.fullmatch(r"[-=_: ]*[-=_]{3}[-=_: ]*", line)
        lines.append(Entry(number, "" if is_rule else line))
    return lines


def _split_blocks(lines: list[Entry], reader: type[StatBlock]) -> list[list[Entry]]:
    """Return the lines before the first creature, then each creature's lines, from its title on."""
    nonempty = [line for line in lines if line.text]
    pairs = pairwise([*nonempty, Entry(0, "")])
    titles = [line for line, following in pairs if reader.is_title(line.text, following.text)]
    starts = [title.line - 1 for title in titles or nonempty[:1]]
    return [lines[start:end] for start, end in pairwise([0, *starts, len(lines)])]
