"""Formats probabilities and counts for display."""

from fractions import Fraction


def format_percent(chance: float | Fraction) -> str:
    """Format `chance` as a percentage. Only exactly 0 and 1 appear as 0% and 100%."""
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    return "<0.1%" if chance < 0.0005 else ">99.9%" if chance >= 0.9995 else f"{float(chance):.1%}"


def format_count(count: int, noun: str = "fight") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
