"""Where hits land."""

from collections.abc import Container, Iterable
from functools import lru_cache
from typing import get_args

from fracas.rules.crusade.options import CrusadeOptions, Location

LOCATIONS: tuple[str, ...] = get_args(Location)
LIMBS = {"arms": ("left-arm", "right-arm"), "legs": ("left-leg", "right-leg")}


def reverse_digits(roll: int) -> int:
    """cr.locations: 37 reverses to 73, 5 (05) to 50, and 100 to 100."""
    return roll % 10 * 10 + roll // 10 % 10 or 100


def get_hit_location(roll: int, options: CrusadeOptions) -> str:
    """cr.location: the first hit's location is the attack roll with its digits reversed."""
    for band, highest in options.locations:  # The bands come in rising order.
        if reverse_digits(roll) <= highest:
            return band.replace("_", "-")
    return "left-leg"


@lru_cache(maxsize=1024)
def list_hit_locations(first: str, hits: int, options: CrusadeOptions) -> tuple[str, ...]:
    """cr.multiple-hits: the locations of all the hits on one target. The table's last repeats."""
    side, _, part = first.rpartition("-")
    row = getattr(options.further_hits, part)
    parts = [row[min(index, len(row) - 1)] for index in range(hits - 1)]
    side = side or options.limb_side
    return (first, *[f"{side}-{name}" if name in ("arm", "leg") else name for name in parts])


def format_location(location: str) -> str:
    return location.replace("-", " ")


def format_locations(locations: Iterable[str]) -> str:
    return ", ".join(map(format_location, locations)) or "nothing"


def sort_locations(locations: Container[str]) -> tuple[Location, ...]:
    return tuple([part for part in get_args(Location) if part in locations])
