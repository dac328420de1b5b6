"""The base class of stat block importers. A ruleset's `stat_blocks` is a subclass."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from fracas.engine.abilities.attack import Attack
from fracas.engine.abilities.modifiers import granted
from fracas.engine.encounter import Encounter
from fracas.engine.model.fields import slugify_name
from fracas.engine.model.modifiers import stack, total
from fracas.engine.model.schema import SHEET_LISTS
from fracas.engine.model.state import Table
from fracas.engine.state.scene import AnyScene, Scene
from fracas.errors import InputError
from fracas.kit.stat_block_parser import Entry, HeadingParser

NO_RULE = "no rule reads it"


class UnreadEntry(NamedTuple):
    """Text that was skipped, or imported with an assumption."""

    line: int
    text: str
    reason: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.text} ({self.reason})"


class StatBlock:
    """Reads one creature into `data`, as a combatant of an encounter file.

    An entry with the label `x` goes to the method `read_x`. Without one, it is the number or the
    list of abilities of that name on the sheet. A method that raises `InputError` leaves its entry
    unread. Entries are read in the order of their labels here, whatever their order in the text.
    """

    #: By label, the headings of numbers and of lists, as regular expressions in any letter case.
    numbers: ClassVar[Mapping[str, str]] = {}
    lists: ClassVar[Mapping[str, str]] = {}
    #: The fields that every block should give.
    expected: ClassVar[tuple[str, ...]] = ()
    #: The bonus targets that a block gives as totals. An ability that adds to one is left out.
    totals: ClassVar[tuple[str, ...]] = ()
    #: Lines that only head a part of the block, as a regular expression.
    captions: ClassVar[str] = ""

    def __init__(self, encounter: Encounter, stock: Mapping[str, Mapping[str, Any]]) -> None:
        """`encounter` has no creatures. `stock` holds the ruleset's creatures and gear."""
        self.encounter, self.stock = encounter, stock
        self.data: dict[str, Any] = {}
        self.unread: list[UnreadEntry] = []

    @classmethod
    def is_title(cls, line: str, following: str) -> bool:
        """Return whether `line` starts a creature and holds its name."""
        return False

    def read_title(self, title: Entry) -> None:
        self.put(title, name=title.text)

    def read_layout(self, lines: list[Entry]) -> list[Entry]:
        """Read parts without headings, such as a table, and return the remaining lines."""
        return lines

    def finish_reading(self) -> None:
        """Called after all entries have been read."""

    def parse_lines(self, lines: Sequence[Entry]) -> None:
        """Read one creature from `lines`, whose first is the title."""
        self.read_title(title := lines[0])
        body = [
            line.replace_text("") if re.fullmatch(self.captions, line.text, re.I) else line
            for line in self.read_layout([*lines[1:]])
        ]
        entries = HeadingParser(self.numbers, self.lists).parse_entries(body)
        order, seen = ["", *self.numbers, *self.lists], set()
        for entry in sorted(entries, key=lambda entry: order.index(entry.label)):
            if entry.label in self.numbers and entry.label in seen:
                self.skip(entry, "it is given twice, and the first is used")
                continue
            seen.add(entry.label)
            for item in entry.split_items() if entry.label in self.lists else [entry]:
                try:
                    self._read_entry(item)
                except InputError as error:
                    self.skip(item, str(error))
        self.finish_reading()
        if missing := [name for name in self.expected if name not in self.data]:
            self.skip(title, f"it gives no {', '.join(missing)}, so the sheet's default stands")
        self.unread.sort(key=lambda item: item.line)

    def _read_entry(self, entry: Entry) -> None:
        if not entry.label:
            self.skip(entry, "it is not a line that Fracas knows")
        elif method := getattr(self, f"read_{entry.label}", None):
            method(entry)
        elif entry.label in self.numbers:
            self.put(entry, **{entry.label: self.parse_number(entry)})
        elif entry.label in SHEET_LISTS:
            self.add_ability(entry)
        else:
            self.skip(entry)

    # For subclasses

    def skip(self, entry: Entry, reason: str = NO_RULE) -> None:
        """Record `entry` as unread, or as read with an assumption."""
        text = f"{entry.heading}: {entry.text}" if entry.heading else entry.text
        self.unread.append(UnreadEntry(entry.line, text[:200], reason))

    def parse_number(self, entry: Entry, unit: str = "") -> int:
        """Return the leading integer of `entry`. Record any further text but `unit` as unread."""
        pattern = rf"([+-]?) ?(\d{{1,7}})(?![\dd]|[.,]\d) *(?:{unit})?"
        if not (match := re.match(pattern, entry.text, re.I)):
            raise InputError("expected a whole number")
        if suffix := entry.text[match.end() :].strip(" .,;"):
            self.skip(entry, f"{suffix!r} is left out")
        return int(match[1] + match[2])

    def put(self, entry: Entry, **fields: Any) -> None:
        """Set `fields` if the sheet accepts them. Lists and mappings extend the old value."""
        data = dict(self.data)
        for name, value in fields.items():
            old_value = data.get(name)
            if isinstance(value, list) and old_value:
                value = [*old_value, *(item for item in value if item not in old_value)]
            elif isinstance(value, dict) and isinstance(old_value, dict):
                value = old_value | value
            data[name] = value
        try:
            self._build_sheet(data)
            self.data = data
        except InputError as error:
            self.skip(entry, str(error))

    def add_ability(self, entry: Entry, name: str = "") -> None:
        """Add the stock or built-in ability called `name`, by default the entry's text."""
        name, features = slugify_name(name or entry.text), self.encounter.features
        for kind in SHEET_LISTS:
            ability = self.encounter.catalog.find_ability(kind, name)
            if ability and ability.feature.id in features[kind]:
                if any(bonus.to in self.totals for bonus in ability.feature.modifiers):
                    return self.skip(entry, "the block's totals count it already")
                return self.put(entry, **{kind: [name]})
        return self.skip(entry, "it is not among the stock abilities")

    def trial(self, **fields: Any) -> tuple[AnyScene, Any]:
        """Return (scene, creature) for the data read so far plus `fields`, to query the rules."""
        creature = self.encounter.build_creature(self._build_sheet(self.data | fields))
        return Scene(self.encounter, [creature], Table()), creature

    def sum_ability_bonuses(self, to: str, kinds: Iterable[str], **fields: Any) -> int:
        """Return the abilities' bonus to `to` on attacks of `kinds`, which block totals include."""
        scene, creature = self.trial(**fields)
        return total(stack(granted(scene, creature, to, Attack(creature, creature, (*kinds,)))))

    def _build_sheet(self, data: Mapping[str, Any]) -> Any:
        assert self.encounter.read_sheet
        try:
            return self.encounter.read_sheet({"id": "x", "side": "x", "hp": 1, **data})
        except InputError as error:
            raise InputError(str(error).removeprefix("x.")) from None
