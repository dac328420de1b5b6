"""Event lists with their summaries, and their redaction for each side."""

from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

from fracas.engine.events.event import Event
from fracas.engine.events.log import RULING_RULE
from fracas.engine.events.summary import Summary

#: The `kind` under which a fight file keeps an action's summary, after its events.
_SUMMARY_KIND = "summary"


class Events(list[Event]):
    """A list of events that also has the `summary` of the actions in it."""

    def __init__(self, events: Iterable[Event] = (), summary: Summary | None = None) -> None:
        super().__init__(events)
        #: Each action's summary, with the index at which its events start.
        self.summaries: list[tuple[int, Summary]] = [(0, summary)] if summary else []

    @property
    def summary(self) -> Summary:
        """The combined summary. It is empty for a ruling, and while a question is open."""
        return sum((summary for _, summary in self.summaries), Summary())

    @classmethod
    def from_parts(cls, parts: Iterable[Iterable[Event]]) -> Events:
        """Concatenate several commands' events. Each summary stays with its own events."""
        events = cls()
        for part in parts:
            if isinstance(part, Events):
                events.summaries += [(len(events) + i, summary) for i, summary in part.summaries]
            events.extend(part)
        return events

    def iter_with_summaries(self) -> Iterator[Event | Summary]:
        """Yield the events, with each action's summary before its first event."""
        start = 0
        for index, summary in self.summaries:
            yield from self[start:index]
            yield summary
            start = index
        yield from self[start:]

    def to_data(self) -> dict[str, Any]:
        return {"events": [event.to_data() for event in self], "summary": self.summary.to_data()}

    def to_stored(self) -> list[dict[str, Any]]:
        """Return one command's events in the format of a fight file."""
        records = [event.to_data() for event in self]
        if summary := self.summary:
            records.append({"kind": _SUMMARY_KIND} | summary.to_data())
        return records

    @classmethod
    def from_stored(cls, records: list[Mapping[str, Any]]) -> Events:
        if records and records[-1]["kind"] == _SUMMARY_KIND:
            return cls(map(Event.from_data, records[:-1]), Summary.from_data(records[-1]))
        return cls(map(Event.from_data, records))


def redact_events(
    events: Iterable[Event], side: str | None, unseen_ids: Set[str] = frozenset()
) -> Events:
    """Return `events` as `side` may read them, with a placeholder for an unseen actor's heading.

    `unseen_ids` are the creatures that `side` does not know of now. GM commands that involve them
    are withheld, even from a time when they were not hidden.
    """
    visible_events, pending_heading, is_ruling = Events(), None, False
    for item in events.iter_with_summaries() if isinstance(events, Events) else events:
        if isinstance(item, Summary):
            if summary := item.redact_for(side):
                visible_events.summaries.append((len(visible_events), summary))
            continue
        is_heading = item.kind in ("turn", "action")
        is_ruling = item.rule == RULING_RULE if is_heading else is_ruling
        is_withheld = is_ruling and not unseen_ids.isdisjoint((item.who, *item.mentions))
        redacted = None if is_withheld else item.redact_for(side)
        if side in item.announced_to:
            redacted = pending_heading = None
        elif is_heading:
            placeholder = Event("action", "board.sight", "Somebody unseen acts", round=item.round)
            pending_heading = None if redacted else placeholder
        if redacted:
            visible_events += [pending_heading, redacted] if pending_heading else [redacted]
            pending_heading = None
        visible_events += [turn.to_event() for turn in item.early_turns if turn.side == side]
    return visible_events
