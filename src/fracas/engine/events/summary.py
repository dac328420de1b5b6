"""An action's summary: who was hit or missed, for how much, and what changed.

Creatures are given by id, and None is an unseen creature. `hidden` and `noticed_by` are as on an
event, and `sides` lists who may read the amount (None: every side).
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import starmap
from typing import Any

from fracas.engine.events import summary_text
from fracas.engine.events.event import Visibility, list_unknown, parse_fields, serialize_fields
from fracas.engine.events.migrations import add_adjectives
from fracas.engine.events.secret_labels import Redactor, SecretLabel


@dataclass(frozen=True, slots=True)
class SummaryOutcome:
    """The attacks and damage of `actor` on `target`. Damage with no source has no `actor`."""

    actor: str | None
    target: str | None
    attacks: int = 0
    #: One attack can hit several times, and something that cannot miss hits with no attack.
    hits: int = 0
    #: After all reductions. None if no damage was computed, or if the reader may not know it.
    damage: int | None = None
    #: Whether the attacks came from more than two squares away.
    ranged: bool = False
    sides: tuple[str, ...] | None = None
    hidden: Visibility = ()
    noticed_by: str | None = None

    def redact_for(self, side: str) -> SummaryOutcome | None:
        unseen_ids = list_unknown(self.hidden, side)
        damage = self.damage if self.sides is None or side in self.sides else None
        if self.target in unseen_ids and side != self.noticed_by:
            return None
        if not (self.attacks or self.hits or damage is not None):
            return None
        actor, target = (None if key in unseen_ids else key for key in (self.actor, self.target))
        is_ranged = self.ranged and not unseen_ids
        return SummaryOutcome(actor, target, self.attacks, self.hits, damage, is_ranged)


@dataclass(frozen=True, slots=True)
class SummaryChange:
    """The difference in one creature's state from before an action to after it."""

    who: str | None
    fell: bool = False
    rose: bool = False
    #: Conditions, by name.
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    healed: bool = False
    #: The hit points that it regained. None if there were none, or if the reader may not know.
    regained: int | None = None
    moved_to: str | None = None
    #: Whether it was this creature's action.
    acted: bool = False
    sides: tuple[str, ...] | None = None
    #: Whether the other sides are told that it was healed.
    healed_openly: bool = True
    hidden: Visibility = ()
    noticed_by: str | None = None
    #: "arrived", "fled" or "surrendered", if it has just done so. For a door, "broken".
    status: str | None = None
    #: The names in `gained` and `lost` of effects whose source was unknown to some side.
    secret_labels: tuple[SecretLabel, ...] = ()
    #: The names in `gained` and `lost` that follow "is now", not "gains".
    adjectives: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        differences = (self.fell, self.rose, self.gained, self.lost, self.healed, self.moved_to)
        return any(differences) or self.status is not None

    def redact_for(self, side: str) -> SummaryChange | None:
        if list_unknown(self.hidden, side):
            return SummaryChange(None, fell=True) if self.fell and side == self.noticed_by else None
        redactor = Redactor(starmap(SecretLabel, self.secret_labels), side)
        gained, lost = (tuple(redactor.redact_names(names)) for names in (self.gained, self.lost))
        adjectives = tuple(name for name in self.adjectives if name in gained + lost)
        redacted = replace(self, gained=gained, lost=lost, adjectives=adjectives, secret_labels=())
        redacted = replace(redacted, sides=None, healed_openly=True, hidden=(), noticed_by=None)
        if self.sides is not None and side not in self.sides:
            redacted = replace(redacted, healed=self.healed and self.healed_openly, regained=None)
        return redacted or None


@dataclass(frozen=True, slots=True)
class Summary:
    """The result of an action, as fields and as `text`. An empty summary is false."""

    outcomes: tuple[SummaryOutcome, ...] = ()
    changes: tuple[SummaryChange, ...] = ()
    #: Each creature's name at the time, by id.
    names: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def text(self) -> str:
        """The summary as English: 'Gunner hits Trooper 4 once in two shots, for 7.'"""
        return summary_text.format_summary(self)

    @property
    def is_only_a_move(self) -> bool:
        """Whether the only change is that the actor moved."""
        other_changes = (
            replace(change, moved_to=None) if change.acted else change for change in self.changes
        )
        return bool(self.changes) and not (self.outcomes or any(other_changes))

    def __str__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        return bool(self.outcomes or self.changes)

    def __add__(self, other: Summary) -> Summary:
        names = {**self.names, **other.names}
        return Summary(self.outcomes + other.outcomes, self.changes + other.changes, names)

    def redact_for(self, side: str | None) -> Summary:
        """Return the summary as `side` may read it. `side=None` is the GM."""
        if side is None:
            return self
        outcomes = tuple(filter(None, (outcome.redact_for(side) for outcome in self.outcomes)))
        changes = tuple(filter(None, (change.redact_for(side) for change in self.changes)))
        known_ids = {name for outcome in outcomes for name in (outcome.actor, outcome.target)}
        known_ids.update(change.who for change in changes)
        names = {key: name for key, name in self.names.items() if key in known_ids}
        return Summary(outcomes, changes, names)

    def to_data(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "outcomes": [*map(serialize_fields, self.outcomes)],
            "changes": [*map(serialize_fields, self.changes)],
            "names": dict(self.names),
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Summary:
        outcomes = (SummaryOutcome(**parse_fields(item)) for item in data["outcomes"])
        changes = (SummaryChange(**parse_fields(add_adjectives(item))) for item in data["changes"])
        return cls(tuple(outcomes), tuple(changes), dict(data["names"]))
