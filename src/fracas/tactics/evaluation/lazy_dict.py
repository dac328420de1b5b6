"""Dictionaries that compute missing values, and count their entries to bound memory use."""

from collections.abc import Callable


class EntryCounter:
    """The total number of entries in a group of `LazyDict` caches."""

    entries = 0


class LazyDict[K, V](dict[K, V]):
    """`cache[key]` is `compute(key)`, which must be a pure function of `key`."""

    __slots__ = ("_compute", "_counter")

    def __init__(self, counter: EntryCounter, compute: Callable[[K], V]) -> None:
        self._counter, self._compute = counter, compute
        counter.entries += 2

    def __missing__(self, key: K) -> V:
        self._counter.entries += 1
        value = self[key] = self._compute(key)
        return value
