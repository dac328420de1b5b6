"""An event: one line of the explanation, with its facts as fields."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from itertools import starmap
from typing import Any, Literal, NamedTuple

from fracas.engine.events.migrations import add_square_spans
from fracas.engine.events.secret_labels import Redactor, SecretLabel
from fracas.engine.events.segments import (
    TextPart,
    TextSegment,
    TextSpan,
    render_segments,
    split_segments,
)
from fracas.engine.model.modifiers import Modifier

EventKind = Literal["turn", "action", "roll", "sum", "note", "move", "area"]
#: Pairs of a creature's id or a square's name, and the sides that knew of it at the time.
Visibility = tuple[tuple[str, tuple[str, ...]], ...]


class TurnHeading(NamedTuple):
    """A turn heading that `side` receives early, to cover an unseen creature's turn."""

    side: str
    round: int
    who: str
    rule: str
    default: bool
    text: str

    def to_event(self) -> Event:
        heading = Event("turn", self.rule, self.text, default=self.default, round=self.round)
        return replace(heading, who=self.who, mentions=(self.who,))


@dataclass(frozen=True, slots=True)
class Event:
    """One line of the log. A `turn` or an `action` heads the lines after it.

    `sides` may read all of it (None: every side); the others get `public`, if it is set. If it
    involves a hidden creature, only the sides in `witnesses` receive it, and the side in
    `noticed_by` reads 'somebody' for that creature.
    """

    kind: EventKind
    rule: str
    text: str
    label: str = ""
    default: bool = False
    who: str | None = None
    dice: tuple[int, ...] = ()
    dice_sides: tuple[int, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    total: int | Fraction | None = None
    squares: tuple[str, ...] = ()
    sides: tuple[str, ...] | None = None
    public: str = ""
    witnesses: tuple[str, ...] | None = None
    #: For each of `dice`, whether a user typed it.
    typed: tuple[bool, ...] = ()
    #: None in an event that the first release stored.
    round: int | None = None
    #: Whose action or reaction the line belongs to.
    actor: str | None = None
    mentions: tuple[str, ...] = ()
    #: The name of a sum, such as "Parry".
    name: str = ""
    #: A roll's dice as they are written, such as "2d6+1".
    notation: str = ""
    #: The result of a roll or a sum, such as "a hit". It is "damage" or "healing" on those lines.
    outcome: str = ""
    hidden: Visibility = ()
    noticed_by: str | None = None
    #: The creatures and squares in `texts`, in order. A side's copy has none.
    spans: tuple[TextSpan, ...] = ()
    #: The core rules, cited by the line or by its modifiers, whose numbers the group has changed.
    house_rules: tuple[str, ...] = ()
    #: Each square in it, with the sides that saw it. None if there was no fog of war.
    fogged: Visibility | None = None
    #: For a roll-under test: the highest result that succeeds.
    at_most: int | None = None
    #: The labels of abilities whose owners were unknown to some side.
    secret_labels: tuple[SecretLabel, ...] = ()
    #: The headings that follow this line for one side only.
    early_turns: tuple[TurnHeading, ...] = ()
    #: For a turn's heading: the sides that already received it, from `early_turns`.
    announced_to: tuple[str, ...] = ()

    @property
    def texts(self) -> dict[TextPart, str]:
        """Every text of the event that can hold a creature or a square."""
        labels = {index: modifier.label for index, modifier in enumerate(self.modifiers)}
        return {"text": self.text, "public": self.public, "outcome": self.outcome} | labels

    def list_segments(self, part: TextPart = "text") -> list[TextSegment]:
        return split_segments(self.texts[part], (span for span in self.spans if span.part == part))

    def redact_for(self, side: str | None) -> Event | None:
        """Return the event as `side` may read it, or None if it may not. `side=None` is the GM."""
        if side is None:
            return self
        if self.witnesses is not None and side not in (*self.witnesses, self.noticed_by):
            return None
        event = self._redact_unseen(
            list_unknown(self.hidden, side), list_unknown(self.fogged or (), side)
        )
        if self.secret_labels:
            event = event._redact_labels(Redactor(self.secret_labels, side))
        if self.sides is None or side in self.sides:
            return event
        if not self.public:
            return None
        note = Event("note", event.rule, event.public, event.label, event.default, round=self.round)
        house_rules = (event.rule,) if event.rule in event.house_rules else ()
        return replace(note, house_rules=house_rules, actor=event.actor, mentions=event.mentions)

    def _redact_labels(self, redactor: Redactor) -> Event:
        rule = redactor.redact_rule(self.rule)
        modifiers = tuple(map(redactor.redact_modifier, self.modifiers))
        cited_rules = {rule, *(modifier.rule for modifier in modifiers)}
        return replace(
            self,
            rule=rule,
            default=self.default and rule == self.rule,
            house_rules=tuple(name for name in self.house_rules if name in cited_rules),
            modifiers=modifiers,
            text=redactor.redact_text(self.text),
            public=redactor.redact_text(self.public),
            label=redactor.redact_text(self.label),
            name=redactor.redact_text(self.name),
            outcome=redactor.redact_text(self.outcome),
        )

    def _redact_unseen(self, unseen_ids: set[str], unseen_squares: set[str]) -> Event:
        """Return a copy without `unseen_ids`, `unseen_squares` and the visibility fields."""

        def render_part(part: TextPart) -> str:
            return render_segments(self.list_segments(part), unseen_ids, unseen_squares)

        return replace(
            self,
            text=render_part("text"),
            public=render_part("public"),
            outcome=render_part("outcome"),
            modifiers=tuple(m._replace(label=render_part(i)) for i, m in enumerate(self.modifiers)),
            actor=None if self.actor in unseen_ids else self.actor,
            mentions=tuple(name for name in self.mentions if name not in unseen_ids),
            witnesses=None,
            hidden=(),
            noticed_by=None,
            spans=(),
            fogged=None,
            secret_labels=(),
            early_turns=(),
            announced_to=(),
            squares=tuple(name for name in self.squares if name not in unseen_squares),
        )

    def to_data(self) -> dict[str, Any]:
        """Return the event as JSON. A fraction becomes a float, and stays exact in the text."""
        data = serialize_fields(self)
        data["total"] = None if self.total is None else _to_json_number(self.total)
        data["modifiers"] = [
            modifier._asdict() | {"value": _to_json_number(modifier.value)}
            for modifier in self.modifiers
        ]
        return data

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Event:
        values = parse_fields(data)
        values["total"] = None if data["total"] is None else _to_exact_number(data["total"])
        values["modifiers"] = tuple(
            Modifier(**m | {"value": _to_exact_number(m["value"])}) for m in data["modifiers"]
        )
        values["spans"] = tuple(TextSpan(*span) for span in data.get("spans", ()))
        values["secret_labels"] = tuple(starmap(SecretLabel, values.get("secret_labels", ())))
        values["early_turns"] = tuple(starmap(TurnHeading, values.get("early_turns", ())))
        event = cls(**values)
        if event.fogged and all(span.kind == "creature" for span in event.spans):
            return replace(event, spans=add_square_spans(event.texts, event.spans))
        return event

    def __str__(self) -> str:
        if self.kind in ("turn", "action"):
            return self.text
        return f"  {self.label:<9} {self.text}  [{self.citation}]"

    @property
    def citation(self) -> str:
        """The cited rules: 'dp.damage, default', or 'saga.ranged; saga.autofire, house rule'."""
        suffixes = {self.rule: ", default" if self.default else ""}
        suffixes |= dict.fromkeys(self.house_rules, ", house rule")
        return "; ".join(rule + suffix for rule, suffix in suffixes.items())


def list_unknown(visibility: Visibility, side: str | None) -> set[str]:
    """Return the keys of `visibility` that `side` did not know of."""
    return {name for name, sides in visibility if side not in sides}


def serialize_fields(record: Any) -> dict[str, Any]:
    return {field.name: to_lists(getattr(record, field.name)) for field in fields(record)}


def parse_fields(data: Mapping[str, Any]) -> dict[str, Any]:
    return {key: to_tuples(value) for key, value in data.items()}


def to_lists(value: Any) -> Any:
    return [to_lists(item) for item in value] if isinstance(value, tuple) else value


def to_tuples(value: Any) -> Any:
    return tuple([to_tuples(item) for item in value]) if isinstance(value, list) else value


def _to_json_number(value: int | Fraction) -> int | float:
    return int(value) if value.denominator == 1 else float(value)


def _to_exact_number(value: int | float) -> int | Fraction:
    return value if isinstance(value, int) else Fraction(value).limit_denominator(10**6)
