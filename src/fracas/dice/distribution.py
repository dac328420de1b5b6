"""Exact distributions, with integer weights."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate


@dataclass(frozen=True)
class Distribution:
    """Every possible total, ascending, as `(value, weight)`."""

    outcomes: tuple[tuple[int, int], ...]

    @cached_property
    def total(self) -> int:
        return sum(weight for _, weight in self.outcomes)

    @cached_property
    def mean(self) -> Fraction:
        return Fraction(sum(value * weight for value, weight in self.outcomes), self.total)

    def chance(self, value: int) -> Fraction:
        """Return the probability of exactly `value`."""
        weight = self._get_weight_below(value + 1) - self._get_weight_below(value)
        return Fraction(weight, self.total)

    def at_least(self, value: int) -> Fraction:
        """Return the probability of `value` or more."""
        return Fraction(self.total - self._get_weight_below(value), self.total)

    def probabilities(self) -> dict[int, Fraction]:
        """Return each value's probability, ascending by value."""
        return {value: Fraction(weight, self.total) for value, weight in self.outcomes}

    def _get_weight_below(self, value: int) -> int:
        return self._cumulative_weights[bisect_left(self.outcomes, (value,))]

    @cached_property
    def _cumulative_weights(self) -> tuple[int, ...]:
        return tuple(accumulate((weight for _, weight in self.outcomes), initial=0))
