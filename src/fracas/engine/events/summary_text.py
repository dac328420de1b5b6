"""Formats a summary as English sentences."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from fracas.mentions import SOMEBODY

if TYPE_CHECKING:
    from fracas.engine.events.summary import Summary, SummaryChange, SummaryOutcome

_NUMERALS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_STATUS_VERBS = {"fled": "flees", "surrendered": "surrenders", "broken": "breaks open"}


def format_summary(summary: Summary) -> str:
    def get_name(creature_id: str | None, default: str = "Somebody") -> str:
        return default if creature_id is None else summary.names.get(creature_id, creature_id)

    sentences = []
    attacks = [outcome for outcome in summary.outcomes if outcome.attacks or outcome.hits]
    for actor, actor_attacks in groupby(attacks, key=lambda outcome: outcome.actor):
        phrases, previous_verb = [], ""
        for outcome in actor_attacks:
            verb = "hits" if outcome.hits else "misses"
            phrase = _format_attack(outcome, get_name(outcome.target, SOMEBODY))
            phrases.append(phrase if verb == previous_verb else f"{verb} {phrase}")
            previous_verb = verb
        sentences.append(f"{get_name(actor)} {_join_phrases(phrases)}.")
    for outcome in summary.outcomes:
        if not (outcome.attacks or outcome.hits):
            sentences.append(f"{get_name(outcome.target)} takes {outcome.damage or 'no damage'}.")
    for change in sorted(summary.changes, key=lambda change: (not change.fell, change.acted)):
        if parts := _list_change_phrases(change):
            subject = get_name(change.who)
            if change.status == "broken":  # A door's name is in lower case.
                subject = subject[:1].upper() + subject[1:]
            sentences.append(f"{subject} {_join_phrases(parts)}.")
    return " ".join(sentences)


def _format_attack(outcome: SummaryOutcome, target: str) -> str:
    """Return the phrase that follows 'hits' or 'misses'."""
    attacks, hits, damage = outcome.attacks, outcome.hits, outcome.damage
    if not hits:
        phrase = f"{target} {_format_frequency(attacks)}" if attacks > 1 else target
        return f"{phrase} but deals {damage}" if damage else phrase
    amount = "" if damage is None else f"for {damage or 'no damage'}"
    if hits == 1 and attacks <= 1:
        return f"{target} {amount}".rstrip()
    frequency = _format_frequency(hits)
    if attacks > hits:
        frequency += f" in {_format_count(attacks)} {'shots' if outcome.ranged else 'attacks'}"
    return f"{target} {frequency}, {amount}" if amount else f"{target} {frequency}"


def _list_change_phrases(change: SummaryChange) -> list[str]:
    parts = []
    if change.status == "arrived":
        parts.append("arrives")
    elif change.moved_to:
        parts.append(f"{'moves to' if change.acted else 'ends up at'} {change.moved_to}")
    if change.healed:
        parts.append(f"heals {change.regained}" if change.regained else "is healed")
    if change.fell:
        return [*parts, "is down"]
    if change.status in _STATUS_VERBS:
        return [*parts, _STATUS_VERBS[change.status]]
    if change.rose:
        parts.append("is up again")
    # A step along a track, as from track-1 to track-2, reports only the new step.
    tracks = {_parse_track_name(name) for name in change.gained} - {None}
    lost = [name for name in change.lost if _parse_track_name(name) not in tracks]
    for names, (adjective_verb, step_verb, noun_verb) in (
        (change.gained, ("is now", "is now at", "gains")),
        (lost, ("is no longer", "is no longer at", "loses")),
    ):
        phrases: dict[str, list[str]] = {adjective_verb: [], step_verb: [], noun_verb: []}
        for name in names:
            if track := _parse_track_name(name):
                step = name.rpartition("-")[2]
                phrases[step_verb].append(f"{track.replace('-', ' ')} step {step}")
            elif name in change.adjectives:
                phrases[adjective_verb].append(name)
            else:
                phrases[noun_verb].append(name.replace("-", " "))
        parts += (f"{verb} {_join_phrases(words)}" for verb, words in phrases.items() if words)
    return parts


def _parse_track_name(condition: str) -> str | None:
    track, _, step = condition.rpartition("-")
    return track if track and step.isdigit() else None


def _format_count(count: int) -> str:
    return _NUMERALS[count] if count < len(_NUMERALS) else str(count)


def _format_frequency(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{_format_count(count)} times")


def _join_phrases(parts: Sequence[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    comma = "," if len(parts) > 2 or "," in parts[0] else ""
    return f"{', '.join(parts[:-1])}{comma} and {parts[-1]}"
