"""Win rates for a run that stops at a precision: unbiased estimates with 95% intervals.

Control variates reduce the variance. They are cross-fitted: no part of the model that adjusts a
fight's outcome was fitted on that fight. The run stops when the estimated variance is low enough,
which would favor samples with few upsets, so the first-order bias of stopping is removed too.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

lazy import numpy as np

from fracas.analysis.intervals import compute_wilson_interval
from fracas.analysis.simulation.control_variates import (
    ControlVariateModel,
    FightArrays,
    FightEncoder,
    Floats,
)
from fracas.analysis.simulation.dice_record import FightSample
from fracas.analysis.simulation.spec import SimulationSpec
from fracas.analysis.simulation.statistics import Estimate

FOLD_COUNT = 5
#: With fewer fights, a fitted model adds more variance than it removes.
MIN_TRAINING_FIGHTS = 30
#: At either limit the model is frozen, and later fights are adjusted by it and then discarded.
MAX_TRAINING_FIGHTS, MAX_TRAINING_SEGMENTS = 1_500, 50_000
MAX_BUFFERED_FIGHTS = 200
#: Added to the sums of squares with and without control variates before their ratio is taken. A
#: small sample tends to miss the rare large residuals, and so to overstate the gain.
PRIOR_SUM_OF_SQUARES = 2.0
#: Where the residuals are nearly all 0, the prior alone is too weak. A gain of g needs g times this
#: many fights.
FIGHTS_PER_UNIT_GAIN = 20
#: Added to the sum of squares in the correction for stopping. It minimizes the exact bias of a
#: plain count at rates near 0 and 1, where terms beyond the first order matter.
STOPPING_OFFSET = 0.5


class WinRates(NamedTuple):
    #: By side, and under None for a draw. The values sum to 1.
    estimates: Mapping[str | None, Estimate]
    #: The same values if the run stops here because it has just reached its precision.
    estimates_if_stopped: Mapping[str | None, Estimate]
    #: The effective sample size per fight, for the widest interval. None without control variates.
    gain: float | None

    @property
    def max_half_width(self) -> float:
        return max(high - low for _, low, high in self.estimates.values()) / 2


class WinRateEstimator:
    """Takes fights in order, so that its results do not depend on how they were batched."""

    def __init__(self, spec: SimulationSpec) -> None:
        self._encoder = FightEncoder(spec)
        self._buffer: list[FightSample] = []
        self._segment_count = 0
        self._frozen_model: ControlVariateModel | None = None

    @cached_property
    def _moments(self) -> _Moments:
        """The sums over fights that left the buffer. It is lazy because it imports NumPy."""
        return _Moments(len(self._encoder.outcome_names))

    def add_fight(self, fight: FightSample) -> None:
        self._buffer.append(fight)
        self._segment_count += len(fight.segments)
        if self._frozen_model:
            if len(self._buffer) >= MAX_BUFFERED_FIGHTS:
                self._flush_buffer(self._frozen_model)
        elif len(self._buffer) >= MAX_TRAINING_FIGHTS or (
            len(self._buffer) >= MIN_TRAINING_FIGHTS
            and self._segment_count >= MAX_TRAINING_SEGMENTS
        ):
            self._moments = self._cross_fit()
            self._frozen_model = self._fit_model(self._encoder.encode_fights(self._buffer))
            self._buffer.clear()

    def estimate_rates(self) -> WinRates:
        """Return the rates of the fights so far, of which there must be at least one."""
        if self._frozen_model:
            self._flush_buffer(self._frozen_model)
        moments = self._moments if self._frozen_model else self._cross_fit()
        count, means = moments.count, moments.sums / moments.count
        rates, squares = _normalize_rates(means), moments.compute_central_squares()
        unadjusted_squares = count * rates * (1 - rates)
        gains = (unadjusted_squares + PRIOR_SUM_OF_SQUARES) / (squares + PRIOR_SUM_OF_SQUARES)
        gains = np.minimum(gains, max(1, count / FIGHTS_PER_UNIT_GAIN))
        bounds = np.array(
            [*map(compute_wilson_interval, rates.tolist(), (count * gains).tolist(), strict=True)]
        )
        widest = int(np.ptp(bounds, axis=1).argmax())
        # A fight with residual r adds about r² / squares to the log of the sample size at
        # which the widest interval is narrow enough. That dilutes its weight; this restores it.
        coskewness = moments.compute_coskewness(widest)
        correction = coskewness / (squares[widest] + STOPPING_OFFSET) / count

        def attach_bounds(values: Floats) -> dict[str | None, Estimate]:
            rows = zip(self._encoder.outcome_names, values.tolist(), bounds.tolist(), strict=True)
            return {name: Estimate(x, min(x, low), max(x, high)) for name, x, (low, high) in rows}

        return WinRates(
            attach_bounds(rates),
            attach_bounds(_normalize_rates(means + correction)),
            float(gains[widest]) if moments.is_adjusted else None,
        )

    def _fit_model(self, training: FightArrays) -> ControlVariateModel:
        return ControlVariateModel(training, self._encoder.group_sides)

    def _cross_fit(self) -> _Moments:
        fights = self._encoder.encode_fights(self._buffer)
        adjusted = fights.outcomes.copy()
        if len(adjusted) >= MIN_TRAINING_FIGHTS:
            for fold in range(FOLD_COUNT):
                is_held_out = np.arange(len(adjusted)) % FOLD_COUNT == fold
                model = self._fit_model(fights.select_fights(~is_held_out))
                adjusted[is_held_out] = model.adjust_outcomes(fights.select_fights(is_held_out))
        moments = _Moments(len(self._encoder.outcome_names))
        moments.add_outcomes(adjusted)
        return moments

    def _flush_buffer(self, model: ControlVariateModel) -> None:
        if self._buffer:
            fights = self._encoder.encode_fights(self._buffer)
            self._moments.add_outcomes(model.adjust_outcomes(fights))
            self._buffer.clear()


class _Moments:
    """Running sums over fights of the adjusted outcomes x: xᵢ, xᵢxⱼ and xᵢxⱼ²."""

    def __init__(self, outcome_count: int) -> None:
        self.count = 0
        self.is_adjusted = False
        self.sums = np.zeros(outcome_count)
        self._products = np.zeros((outcome_count, outcome_count))
        self._square_products = np.zeros((outcome_count, outcome_count))

    def add_outcomes(self, outcomes: Floats) -> None:
        self.count += len(outcomes)
        self.is_adjusted |= bool((outcomes % 1).any())
        self.sums += outcomes.sum(axis=0)
        self._products += outcomes.T @ outcomes
        self._square_products += outcomes.T @ outcomes**2

    def compute_central_squares(self) -> Floats:
        """Return Σ rᵢ² for each outcome i, where r is x less its mean."""
        return np.maximum(self._products.diagonal() - self.sums**2 / self.count, 0)

    def compute_coskewness(self, index: int) -> Floats:
        """Return Σ rᵢrⱼ² for each outcome i, where j is `index`."""
        means, mean = self.sums / self.count, float(self.sums[index]) / self.count
        return (
            self._square_products[:, index]
            - 2 * mean * self._products[:, index]
            + (2 * self.count * mean**2 - float(self._products[index, index])) * means
        )


def _normalize_rates(means: Floats) -> Floats:
    """Clamp `means` at 0, since a rare outcome's can be negative, and scale them to sum to 1."""
    rates = np.maximum(means, 0)
    return rates / float(rates.sum())
