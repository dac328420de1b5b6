"""A number as a list of modifiers, so that it can be explained."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from fracas.engine.model.fields import Exact
from fracas.engine.model.records import optimize_replace


@optimize_replace
class Modifier(NamedTuple):
    """One part of a sum. A suppressed one stays in the list, and does not count."""

    value: Exact
    label: str
    rule: str
    type: str = ""
    suppressed: bool = False


Modifiers = tuple[Modifier, ...]


def stack(modifiers: Sequence[Modifier]) -> Modifiers:
    """Suppress all but the best bonus and worst penalty of each type. Untyped ones all count."""
    for modifier in modifiers:
        if modifier.type:
            return _stack_typed_modifiers(modifiers)
    return tuple(modifiers)


def _stack_typed_modifiers(modifiers: Sequence[Modifier]) -> Modifiers:
    strongest: dict[tuple[str, bool], int] = {}
    for index, (value, _, _, kind, suppressed) in enumerate(modifiers):
        if kind and not suppressed:
            best_index = strongest.setdefault((kind, value < 0), index)
            best = modifiers[best_index].value
            if value < best if value < 0 else value > best:
                strongest[kind, value < 0] = index
    winners = set(strongest.values())
    return tuple(
        modifier._replace(suppressed=True) if modifier.type and index not in winners else modifier
        for index, modifier in enumerate(modifiers)
    )


def compute_exact_total(modifiers: Iterable[Modifier]) -> int | Fraction:
    """Return the sum of the modifiers that are not suppressed."""
    result: int | Fraction = 0
    for modifier in modifiers:
        if not modifier.suppressed:
            # Adding a fraction is slow, even to 0.
            result = result + modifier.value if result else modifier.value
    return result


def total(modifiers: Iterable[Modifier]) -> int:
    """Return the sum of the modifiers that are not suppressed, rounded down."""
    result: int | Fraction = 0
    for modifier in modifiers:  # A hot path, so `compute_exact_total` is inlined.
        if not modifier.suppressed:
            result += modifier.value
    return result // 1


def format_number(value: int | Fraction) -> str:
    """Format `value` as a GM writes it: 3, −2, 0.25, 1/3."""
    text = str(value) if 10**6 % value.denominator else f"{float(value):.6f}".rstrip("0")
    return text.rstrip(".").replace("-", "−")


def format_sum(modifiers: Iterable[Modifier], start: str = "") -> str:
    """Format a sum after `start`: 'd20 [13] + 3 attack − 2 prone'."""
    parts = [start] if start else []
    for value, label, _, kind, suppressed in modifiers:
        term = f"{format_number(max(value, -value))} {label}".rstrip()
        sign = "−" if value < 0 else "+"
        if suppressed:
            parts.append(f"({sign}{term}: {kind + ', ' if kind else ''}suppressed)")
        elif value:
            parts.append(f"{sign} {term}" if parts else f"{sign.strip('+')}{term}")
    return " ".join(parts) or "0"
