"""A number for each of several things, in one field of a creature: shots left, heat, wear."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

from fracas.engine.model.fields import MAX_NUMBER, slugify_name
from fracas.errors import InputError

Pairs = tuple[tuple[str, int], ...]


def _parse_counts(value: object) -> Pairs:
    """Parse a mapping. A bare number is stored under an empty name, for the ruleset to assign."""
    raw_counts = value if isinstance(value, Mapping) else {"": value}
    counts = {
        slugify_name(str(name)): str(count).strip().removeprefix("+")
        for name, count in raw_counts.items()
    }
    for count in counts.values():
        if not (count.isdecimal() and len(count) < 8 and int(count) <= MAX_NUMBER):
            raise InputError("expected whole numbers from 0, by name, as in {carbine: 12}")
    return tuple(sorted((name, int(count)) for name, count in counts.items()))


#: The type of such a field. Files and the GM write it as a mapping.
Counts = Annotated[Pairs, PlainValidator(_parse_counts), PlainSerializer(dict)]


def count_of(counts: Pairs, name: str, default: int = 0) -> int:
    """Return the count for `name`, or `default`, which for ammunition is the full magazine."""
    for key, value in counts:
        if key == name:
            return value
    return default


@lru_cache(maxsize=4096)
def with_count(counts: Pairs, name: str, value: int, default: int = 0) -> Pairs:
    """Return `counts` with `name` set: sorted and without defaults, so equal states match."""
    pairs = [pair for pair in counts if pair[0] != name]
    return tuple(pairs if value == default else sorted([*pairs, (name, value)]))
