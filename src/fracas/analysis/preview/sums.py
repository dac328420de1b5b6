"""The rolls and sums of a dry run, without the values that depend on its fixed dice."""

from collections.abc import Sequence
from typing import Any

from fracas.engine.events.log import Event
from fracas.engine.events.rendering import redact_events
from fracas.engine.model.modifiers import compute_exact_total, format_number

MAX_ROWS = 16


def list_sum_rows(
    events: Sequence[Event], perturbed: Sequence[Sequence[Event]], side: str | None
) -> list[dict[str, Any]]:
    """Return a row per roll or sum. A value that differs in any `perturbed` run is None.

    A row `varies` if its subject differs in one of those runs, as a hit location does.
    """
    others = [
        {_get_event_key(other): other for other in reversed(_list_numeric_events(run, side))}
        for run in perturbed
    ]
    by_key: dict[object, dict[str, Any]] = {}
    for event in _list_numeric_events(events, side):
        matches = [run[_get_event_key(event)] for run in others if _get_event_key(event) in run]
        if event.kind == "sum" and others and not matches:
            continue  # Its dice-dependent values cannot be identified.
        parts = []
        for modifier in event.modifiers:
            if modifier.value or modifier.suppressed:
                is_fixed = all(modifier in match.modifiers for match in matches)
                value = format_number(modifier.value) if is_fixed else None
                parts.append(modifier._asdict() | {"value": value})
        is_constant = all(part["value"] for part in parts)
        row = {
            "label": event.name or event.label,
            "who": event.who,
            "rule": event.rule,
            "dice": event.notation,
            "modifiers": parts,
            "total": format_number(compute_exact_total(event.modifiers))
            if is_constant and parts
            else None,
            "at_most": event.at_most if is_constant else None,
            "varies": any(other.name != event.name for other in matches),
        }
        # Keep the first, because it may have changed the target of the second.
        by_key.setdefault(_get_event_key(event), row)
    return list(by_key.values())[:MAX_ROWS]


def _list_numeric_events(events: Sequence[Event], side: str | None) -> list[Event]:
    """Return each creature's rolls and sums until it is first damaged, which may change them."""
    numeric, damaged = [], set()
    for event in redact_events(events, side):
        if event.outcome == "damage":
            damaged.add(event.who)
        elif event.kind in ("roll", "sum") and event.who not in damaged:
            numeric.append(event)
    return numeric


def _get_event_key(event: Event) -> object:
    return event.kind, event.label, event.who, event.notation
