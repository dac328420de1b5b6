"""A model of how much each roll changed a fight's result, for use as a control variate.

A roll's deviation from its mean has expectation 0. So does any weighted sum of deviations, if each
weight depends only on other fights and on the state before the roll. Subtracting that sum from a
fight's result adds no bias, and with good weights removes most of the variance.

A logistic regression on the groups' strengths gives p, the favored side's win probability before
each segment of rolls. A deviation is scaled by the sensitivity of p to strength, and by a weight
for its roller and purpose. The weights are fitted to the next few changes in p, which are less
noisy than the final result.

Products over segments use `einsum` and `bincount`, not `@`. BLAS would start threads for them,
which spin and multiply the CPU time of a fit.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Self

lazy import numpy as np
lazy from numpy.typing import NDArray

from fracas.analysis.simulation.dice_record import FightSample, RollPurpose, group_creatures
from fracas.analysis.simulation.spec import SimulationSpec

type Floats = NDArray[np.float64]
type Indices = NDArray[np.intp]
type Mask = NDArray[np.bool_]

#: The logistic regression takes at most this many segments of a fight.
MAX_SEGMENTS_PER_FIGHT = 8
NEWTON_STEP_COUNT = 5
#: Its L2 penalty, for strengths that sum to 1 at the start of a fight.
STATE_PENALTY = 0.05
#: Multiplies its log odds. Segments of one fight share a label, so the fit is overconfident.
LOG_ODDS_SHRINKAGE = 0.8
#: The lower bound of the total strength where it divides, as a fraction of the initial total.
MIN_TOTAL_STRENGTH = 0.02
#: The weights of the next changes in p, in the target of a segment: a truncated TD(λ) return.
RETURN_WEIGHTS = tuple(0.6**lag for lag in range(6))
#: The ridge penalty on a purpose's weight equals this many of its rolls with no effect.
PRIOR_ROLL_COUNT = 40
#: Deviations are uncorrelated, so the normal equations are nearly diagonal and converge quickly.
JACOBI_STEP_COUNT = 3
#: Added to p(1 − p) where it divides, so that nearly decided fights do not dominate the fit.
MIN_VARIANCE = 0.02


@dataclass(frozen=True)
class FightArrays:
    """Fights in coordinate form. An outcome is a side's index, or the last index for a draw."""

    #: One row per fight: 1 in the column of its outcome.
    outcomes: Floats
    #: One item per segment, in order: its fight, each group's strength, and `is_setup`.
    segment_fights: Indices
    strengths: Floats
    is_setup: Mask
    #: One item per segment and purpose rolled in it.
    roll_segments: Indices
    roll_purposes: Indices
    deviations: Floats

    def select_fights(self, mask: Mask) -> Self:
        """Return the fights for which `mask` is true, renumbered from 0."""
        segment_mask = mask[self.segment_fights]
        roll_mask = segment_mask[self.roll_segments]
        return type(self)(
            self.outcomes[mask],
            (mask.cumsum() - 1)[self.segment_fights[segment_mask]],
            self.strengths[segment_mask],
            self.is_setup[segment_mask],
            (segment_mask.cumsum() - 1)[self.roll_segments[roll_mask]],
            self.roll_purposes[roll_mask],
            self.deviations[roll_mask],
        )


class FightEncoder:
    """Converts fights to arrays. A purpose keeps its index from one call to the next."""

    def __init__(self, spec: SimulationSpec) -> None:
        self.outcome_names = (*spec.sides, None)
        #: For each group, the index of its side.
        self.group_sides = [spec.sides.index(c.side) for c, *_ in group_creatures(spec.start)]
        self._purpose_indices: defaultdict[RollPurpose, int] = defaultdict(count().__next__)

    def encode_fights(self, fights: Sequence[FightSample]) -> FightArrays:
        winners = [self.outcome_names.index(fight.winner) for fight in fights]
        segments = [segment for fight in fights for segment in fight.segments]
        residuals = [segment.residuals for segment in segments]
        strengths = np.fromiter(chain.from_iterable([s.strengths for s in segments]), float)
        purposes = map(self._purpose_indices.__getitem__, chain.from_iterable(residuals))
        return FightArrays(
            np.eye(len(self.outcome_names))[winners],
            np.repeat(np.arange(len(fights)), [len(fight.segments) for fight in fights]),
            strengths.reshape(len(segments), len(self.group_sides)),
            np.array([segment.is_setup for segment in segments], dtype=bool),
            np.repeat(np.arange(len(segments)), [*map(len, residuals)]),
            np.fromiter(purposes, np.intp),
            np.fromiter(chain.from_iterable(map(dict.values, residuals)), float),
        )


class ControlVariateModel:
    """All parameters are fitted on `training`, so it is unbiased only for other fights."""

    def __init__(self, training: FightArrays, group_sides: Sequence[int]) -> None:
        self._favored_side = int(training.outcomes[:, :-1].sum(axis=0).argmax())
        self._is_favored = np.equal(group_sides, self._favored_side)
        self._initial_strength = float(training.strengths[:1].sum()) or 1
        self._state_weights = self._fit_state_weights(training)
        probabilities, sensitivities = self._evaluate_states(training)
        self._purpose_weights = self._fit_purpose_weights(training, probabilities, sensitivities)
        controls = self._sum_controls(training, sensitivities)
        centered_outcomes = training.outcomes - training.outcomes.mean(axis=0)
        #: One per outcome. They sum to 0, so each fight's adjusted outcomes still sum to 1.
        self._coefficients = controls @ centered_outcomes / (controls @ controls or 1)

    def adjust_outcomes(self, fights: FightArrays) -> Floats:
        """Return `fights.outcomes` with the control variate subtracted."""
        controls = self._sum_controls(fights, self._evaluate_states(fights)[1])
        adjustments: Floats = np.outer(controls, self._coefficients)
        return fights.outcomes - adjustments

    def _compute_features(self, strengths: Floats) -> tuple[Floats, Floats]:
        """Return the features and their scale, which grows because a late lead matters more.

        They are a constant and the strengths of the favored side, its enemies and each group.
        """
        fractions = strengths / self._initial_strength
        total, favored = (
            np.einsum("sg->s", fractions),
            np.einsum("sg,g", fractions, self._is_favored),
        )
        scales = np.maximum(total, MIN_TOTAL_STRENGTH) ** -0.5
        features = np.column_stack([1 / scales, favored, total - favored, fractions])
        return features * scales[:, None], scales

    def _fit_state_weights(self, training: FightArrays) -> Floats:
        fights = training.segment_fights
        strides = 1 + np.bincount(fights)[fights] // MAX_SEGMENTS_PER_FIGHT
        mask = (np.arange(len(fights)) - np.searchsorted(fights, fights)) % strides == 0
        wins = training.outcomes[fights[mask], self._favored_side]
        features, _ = self._compute_features(training.strengths[mask])
        return LOG_ODDS_SHRINKAGE * fit_logistic(features, wins, STATE_PENALTY)

    def _evaluate_states(self, fights: FightArrays) -> tuple[Floats, Floats]:
        """Return p for each segment, and its sensitivity to a change in strength."""
        features, scales = self._compute_features(fights.strengths)
        probabilities = _predict_probabilities(features, self._state_weights)
        return probabilities, probabilities * (1 - probabilities) * scales

    def _compute_targets(self, training: FightArrays, probabilities: Floats) -> Floats:
        """Return the change in p that each segment's rolls should explain."""
        fights = training.segment_fights
        wins = training.outcomes[fights, self._favored_side]
        is_last = np.diff(fights, append=-1) != 0
        changes = np.where(is_last, wins, np.roll(probabilities, -1)) - probabilities
        returns = changes.copy()
        for lag, weight in enumerate(RETURN_WEIGHTS[1:], 1):
            returns[:-lag] += weight * changes[lag:] * (fights[lag:] == fights[:-lag])
        # Turn order changes no strength at once, so only the result shows its effect.
        targets: Floats = np.where(training.is_setup, wins - probabilities, returns)
        return targets

    def _fit_purpose_weights(
        self, training: FightArrays, probabilities: Floats, sensitivities: Floats
    ) -> Floats:
        """Return a weight for each purpose index, by weighted ridge regression."""
        segments, purposes = training.roll_segments, training.roll_purposes
        row_scales = (probabilities * (1 - probabilities) + MIN_VARIANCE) ** -0.5
        values = training.deviations * (sensitivities * row_scales)[segments]
        targets = self._compute_targets(training, probabilities) * row_scales
        squares = np.bincount(purposes, values**2)
        penalties = squares * PRIOR_ROLL_COUNT / np.bincount(purposes).clip(1) + 1e-9
        weights = np.zeros(len(squares))
        for _ in range(JACOBI_STEP_COUNT):
            errors = targets - np.bincount(segments, values * weights[purposes], len(targets))
            gradient = np.bincount(purposes, values * errors[segments]) - penalties * weights
            weights += gradient / (squares + penalties)
        return weights

    def _sum_controls(self, fights: FightArrays, sensitivities: Floats) -> Floats:
        # A purpose that is not in the training fights gets the appended weight of 0.
        weights = np.append(self._purpose_weights, 0).take(fights.roll_purposes, mode="clip")
        terms = weights * fights.deviations * sensitivities[fights.roll_segments]
        roll_fights = fights.segment_fights[fights.roll_segments]
        return np.bincount(roll_fights, terms, len(fights.outcomes)).astype(float)


def fit_logistic(features: Floats, labels: Floats, penalty: float) -> Floats:
    """Return the weights of a logistic regression with an L2 `penalty`, by Newton's method."""
    weights = np.zeros(features.shape[1])
    ridge = penalty * np.eye(len(weights))
    for _ in range(NEWTON_STEP_COUNT):
        probabilities = _predict_probabilities(features, weights)
        variances = probabilities * (1 - probabilities)
        hessian = np.einsum("si,sj", features * variances[:, None], features) + ridge
        gradient = np.einsum("s,si", labels - probabilities, features) - penalty * weights
        weights += np.linalg.solve(hessian, gradient)
    return weights


def _predict_probabilities(features: Floats, weights: Floats) -> Floats:
    log_odds: Floats = np.einsum("si,i", features, weights)
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
