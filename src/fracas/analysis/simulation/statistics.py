"""Integer totals over many fights, which sum to the same result in any order."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import fsum, sqrt
from typing import NamedTuple

from fracas.analysis.intervals import Z_95
from fracas.board import Square


@dataclass
class FightStatistics:
    """Totals whose size grows with the distinct results, not the fights. Winner None is a draw."""

    fights: int = 0
    attacks: int = 0
    stalemates: int = 0
    wins: Counter[str | None] = field(default_factory=Counter)
    #: The number of the first fight that each side won.
    first_wins: dict[str | None, int] = field(default_factory=dict)
    #: By winner and last round.
    rounds: Counter[tuple[str | None, int]] = field(default_factory=Counter)
    #: By id and a fight's total.
    dealt: Counter[tuple[str, int]] = field(default_factory=Counter)
    taken: Counter[tuple[str, int]] = field(default_factory=Counter)
    down: Counter[str] = field(default_factory=Counter)
    #: By side, the number of fights that ended with any member down.
    any_down: Counter[str] = field(default_factory=Counter)
    #: Totals over all the fights: by id, then by id, kind and name, then by id and form.
    hp_left: Counter[str] = field(default_factory=Counter)
    supplies: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    used: Counter[tuple[str, str]] = field(default_factory=Counter)
    #: The (id, name) of each reaction that was declined at least once.
    declined: set[tuple[str, str]] = field(default_factory=set)
    #: By side and square.
    falls: Counter[tuple[str, Square]] = field(default_factory=Counter)

    def add_outcome(self, number: int, winner: str | None, rounds: int, is_stalemate: bool) -> None:
        self.fights += 1
        self.stalemates += is_stalemate
        self.wins[winner] += 1
        self.first_wins.setdefault(winner, number)
        self.rounds[winner, rounds] += 1

    def merge_batch(self, later: FightStatistics) -> None:
        """Add the totals of `later`, whose fights have higher numbers."""
        self.fights += later.fights
        self.attacks += later.attacks
        self.stalemates += later.stalemates
        self.first_wins = later.first_wins | self.first_wins
        for name, counts in vars(self).items():
            if isinstance(counts, Counter | set):
                counts.update(getattr(later, name))


class Estimate(NamedTuple):
    """A sample statistic and its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def interval(self) -> list[float]:
        return [self.low, self.high]


def estimate_mean(counts: Mapping[int, int]) -> Estimate:
    """Return the mean and its score interval. `counts` maps each value to its frequency.

    As in Wilson's interval, the variance is taken to change with the mean, at the slope that the
    sample's skew implies. A symmetric interval is too narrow where few values differ from the rest.
    """
    if not (n := sum(counts.values())):
        return Estimate(0.0, 0.0, 0.0)
    mean = sum(value * count for value, count in counts.items()) / n
    squares = fsum((value - mean) ** 2 * count for value, count in counts.items())
    if not squares:
        # A value that differs by 1 may be too rare to have been sampled.
        return Estimate(mean, mean - Z_95 * Z_95 / n, mean + Z_95 * Z_95 / n)
    slope = fsum((value - mean) ** 3 * count for value, count in counts.items()) / squares
    # Student's t with n − 1 degrees of freedom, to first order.
    quantile = Z_95 + (Z_95**3 + Z_95) / (4 * (n - 1))
    shift = quantile**2 * slope / (2 * n)
    margin = sqrt(quantile**2 * squares / (n * (n - 1)) + shift**2)
    return Estimate(mean, mean + shift - margin, mean + shift + margin)
