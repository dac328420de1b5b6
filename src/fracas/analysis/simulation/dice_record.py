"""Records each roll's deviation from its mean, and the creatures' strengths before it."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from math import isnan, nan, sqrt
from typing import Any, NamedTuple

from fracas.dice import Dice, DiceError, Roll
from fracas.engine.model.state import Creature
from fracas.engine.state.dice_sources import FaceDiceSource, build_roll_function
from fracas.engine.state.scene import AnyScene
from fracas.kit.attack import Result

#: With more groups than this, each side is one group.
MAX_GROUPS = 12
#: A roll with more possible totals than this is not classified, because each costs a call.
MAX_CLASSIFIED_TOTALS = 200

#: (roller, reason for the roll). The roller is a group's index, or before round 1 a side.
type RollPurpose = tuple[int | str | None, str]


class ResidualSegment(NamedTuple):
    """The rolls between two damage events: the summed deviations from the mean, by purpose."""

    #: For each group, the sum of √vitality over its creatures that count for victory. The root
    #: makes two wounded creatures stronger than one unharmed one.
    strengths: Sequence[float]
    residuals: dict[RollPurpose, float]
    #: Whether these are the rolls before round 1, such as initiative.
    is_setup: bool = False


class FightSample(NamedTuple):
    """One fight's winner, or None for a draw, and its rolls."""

    winner: str | None
    segments: Sequence[ResidualSegment]


def group_creatures(scene: AnyScene) -> list[list[Creature]]:
    """Return the creatures that have a side, grouped by side and by id without its number."""
    by_name: dict[tuple[str, str], list[Creature]] = {}
    by_side: dict[str, list[Creature]] = {}
    for name, creature in scene.creatures.items():
        if side := creature.side:
            by_name.setdefault((side, name.rstrip("0123456789")), []).append(creature)
            by_side.setdefault(side, []).append(creature)
    return [*(by_name if len(by_name) <= MAX_GROUPS else by_side).values()]


class ResidualRecorder(FaceDiceSource):
    """Installs itself as the dice source of `scene`, with the same results, and wraps `hurt`."""

    def __init__(self, scene: AnyScene) -> None:
        super().__init__(scene, self._roll_faces)
        self._random, self._hurt = scene.random, scene.hurt
        self._get_vitality = scene.ruleset.terms.vitality
        groups = group_creatures(scene)
        self._group_count = len(groups)
        self._group_indices = {c: index for index, group in enumerate(groups) for c in group}
        self.segments: list[ResidualSegment] = []
        self._residuals: dict[RollPurpose, float] | None = None
        self._is_setup = False
        scene.install_parts(chance=self).hurt = self._record_damage  # type: ignore[method-assign]

    def _record_damage(self, target: Creature, amount: int, source: Creature | None) -> None:
        self._residuals = None
        self._hurt(target, amount, source)

    def _record_residual(self, roller: Creature | None, reason: str, residual: float) -> None:
        """Record a roll's `residual`. Call it before the rule that rolled changes any state."""
        residuals = self._residuals
        if residuals is None or (self._is_setup and self._scene.table.round):
            residuals = self._residuals = {}
            self._is_setup = not self._scene.table.round
            segment = ResidualSegment(self._compute_strengths(), residuals, self._is_setup)
            self.segments.append(segment)
        purpose: RollPurpose = None, reason
        if roller:
            purpose = roller.side if self._is_setup else self._group_indices.get(roller), reason
        residuals[purpose] = residuals.get(purpose, 0.0) + residual

    def _compute_strengths(self) -> list[float]:
        strengths, get_vitality = [0.0] * self._group_count, self._get_vitality
        for creature, index in self._group_indices.items():
            if creature.counts_for_victory:
                vitality = get_vitality(creature)
                strengths[index] += sqrt(vitality) if vitality > 0 else 1.0
        return strengths

    def roll(self, dice: Dice, roller: Creature | None, purpose: str) -> int:
        total = dice.sample(self._random)
        if (mean := _compute_mean(dice)) is not None:
            self._record_residual(roller, purpose, total - mean)
        return total

    def meets(self, dice: Dice, needed: int, roller: Creature | None, purpose: str) -> bool:
        return bool(self.band(dice, (needed,), roller, purpose))

    def band(self, dice: Dice, cuts: tuple[int, ...], roller: Creature | None, purpose: str) -> int:
        """Record the residual of the band index, because only the band matters to the rule."""
        band = bisect_right(cuts, dice.sample(self._random))
        if (mean := _compute_mean_band(dice, cuts)) is not None:
            self._record_residual(roller, purpose, band - mean)
        return band

    def sort[T: Hashable, *Args](
        self,
        dice: Dice,
        roller: Creature | None,
        purpose: str,
        meaning: Callable[[int, *Args], T],
        *args: *Args,
    ) -> T:
        """Record the residual of the outcome's score, or of the total if there is no score."""
        if (mean := _compute_mean_score(dice, meaning, args)) is None:
            return meaning(self.roll(dice, roller, purpose), *args)
        outcome = meaning(dice.sample(self._random), *args)
        self._record_residual(roller, purpose, _score_outcome(outcome) - mean)
        return outcome

    def _roll_faces(self, dice: Dice, roller: Creature | None, reason: str) -> Roll:
        roll = build_roll_function(self._random)(dice, roller, reason)
        if (mean := _compute_mean(dice)) is not None:
            self._record_residual(roller, reason, roll.total - mean)
        return roll


def _score_outcome(outcome: object) -> float:
    """Return a number for a classified roll, or NaN if `outcome` is of an unknown type."""
    if isinstance(outcome, Result):
        return outcome.hits + outcome.critical
    if type(outcome) is tuple and outcome:  # One outcome for each target or possible reaction.
        return sum(map(_score_outcome, outcome)) / len(outcome)
    if isinstance(outcome, tuple) and outcome:  # A record's first field is its success.
        return _score_outcome(outcome[0])
    return outcome if isinstance(outcome, int) else 0 if outcome is None else nan


@lru_cache(maxsize=4096)
def _compute_mean_score(
    dice: Dice, meaning: Callable[..., Hashable], args: tuple[Any, ...]
) -> float | None:
    """Return the mean score of `meaning(total, *args)`, or None if it is unknown or costly."""
    if _compute_mean(dice) is None or dice.maximum - dice.minimum >= MAX_CLASSIFIED_TOTALS:
        return None
    outcomes, total_weight = dice.distribution.outcomes, dice.distribution.total
    mean = sum(
        [weight / total_weight * _score_outcome(meaning(n, *args)) for n, weight in outcomes]
    )
    return None if isnan(mean) else mean


@lru_cache(maxsize=4096)
def _compute_mean(dice: Dice) -> float | None:
    """Return the mean of `dice`, or None if they are too many to enumerate."""
    try:
        return float(dice.mean)
    except DiceError:
        return None


@lru_cache(maxsize=4096)
def _compute_mean_band(dice: Dice, cuts: tuple[int, ...]) -> float | None:
    try:
        return float(sum(dice.distribution.at_least(cut) for cut in cuts))
    except DiceError:
        return None
