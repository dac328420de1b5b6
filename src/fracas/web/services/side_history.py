"""A side's own revision and entry numbers, which count only the changes that it can see.

With the fight's real numbers, players could count and time everything that happens unseen.
"""

from bisect import bisect_left
from typing import Any, NamedTuple, Self

from fracas.api.fight import Fight, HistoryEntry
from fracas.web.services.player_undo import UndoableSteps


class SideHistory(NamedTuple):
    """Starts at the real numbers when a fight is opened, so `revision` never decreases."""

    revision: int
    #: What the side was shown at `revision`, apart from the log.
    view: dict[str, Any]
    #: The real number of the latest entry.
    head: int
    #: The real numbers of the entries that showed the side nothing, in ascending order.
    skipped_entries: tuple[int, ...] = ()
    #: The previous `revision`, or -1 if it is unknown, and how many entries were added since.
    since: int = -1
    new_entry_count: int = 1
    #: The steps that could be taken back at `revision`.
    steps: UndoableSteps = ()

    def apply_revisions(
        self, fight: Fight, side: str, view: dict[str, Any], change_count: int, steps: UndoableSteps
    ) -> Self:
        """Return the history after `change_count` more revisions of `fight`.

        Changes made by another process may include undos, after which no entry is skipped.
        """
        entries = fight.log(side, change_count)
        head = entries[-1].number
        is_forward = head - self.head == change_count
        kept_count = self.head + 1 if is_forward else head + 2 - change_count
        skipped = self.skipped_entries[: bisect_left(self.skipped_entries, kept_count)]
        if is_forward:
            visible_count = sum(1 for entry in entries if entry.events)
            empty_numbers = [entry.number for entry in entries if not entry.events]
            is_changed = bool(visible_count) or view != self.view
            # A change that has no log line still counts as one entry.
            skipped += tuple(empty_numbers[: -1 if is_changed and not visible_count else None])
        else:
            visible_count = change_count
            was_visible = self.head not in self.skipped_entries
            is_changed = view != self.view or change_count > 1 or was_visible
        history = self._replace(head=head, skipped_entries=skipped)
        if not is_changed:
            return history
        visible_count = max(1, visible_count)
        return history._replace(
            revision=self.revision + visible_count,
            view=view,
            since=self.revision,
            new_entry_count=visible_count,
            steps=steps,
        )

    def read_log(self, fight: Fight, side: str, last: int) -> list[HistoryEntry]:
        """Return the `last` entries that were not skipped, numbered without gaps."""
        skipped = self.skipped_entries
        first_number = self.head + 1 - last
        for number in reversed(skipped):
            if number >= first_number:
                first_number -= 1
        skipped_set = set(skipped)
        return [
            entry._replace(number=entry.number - bisect_left(skipped, entry.number))
            for entry in fight.log(side, self.head + 1 - first_number)
            if entry.number not in skipped_set
        ]
