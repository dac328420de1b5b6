"""Confidence intervals of a proportion."""

from math import sqrt

Z_95 = 1.959963984540054
#: By count, the Poisson mean under which at least that count has a probability of 5%.
_POISSON_LOWER_BOUNDS = {1: 0.0513, 2: 0.3554, 3: 0.8177}


def compute_wilson_interval(rate: float, samples: float) -> tuple[float, float]:
    """Wilson's 95% interval, as modified by Brown, Cai and DasGupta for counts of 1 to 3.

    Unmodified, it covers as little as 84% of the time when under one event is expected.
    """
    if not samples:
        return 0.0, 1.0
    z2 = Z_95**2 / samples
    center, margin = rate + z2 / 2, sqrt(z2 * (rate * (1 - rate) + z2 / 4))
    low, high = (center - margin) / (1 + z2), (center + margin) / (1 + z2)
    if bound := _POISSON_LOWER_BOUNDS.get(round(rate * samples)):
        low = min(low, bound / samples)
    if bound := _POISSON_LOWER_BOUNDS.get(round((1 - rate) * samples)):
        high = max(high, 1 - bound / samples)
    return 0.0 if rate == 0 else low, 1.0 if rate == 1 else high
