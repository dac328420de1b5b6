"""Computes exact distributions by convolution, and estimates the cost in advance."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from math import comb

from fracas.dice.distribution import Distribution
from fracas.dice.pool import Pool
from fracas.dice.rolling import count_rolls, enumerate_rolls


def compute_distribution(pools: Sequence[Pool], constant: int) -> Distribution:
    """Return the distribution of totals. Its weights count ordered rolls."""
    # Two faces of a halved die give each value.
    halved_count = sum(pool.size for pool in pools if pool.halved and not pool.is_clamped)
    counts = {constant: 2**halved_count}
    for pool in _merge_pools(pools):
        if pool.is_clamped:
            counts = _convolve_counts(counts, _count_clamped_sums(pool).items())
            continue
        sums = _count_kept_sums(pool) if pool.has_drops else _count_sums(pool.size, pool.top_value)
        term = [(pool.factor * value, count) for value, count in enumerate(sums, pool.keep_count)]
        counts = _convolve_counts(counts, term)
    return Distribution(tuple(sorted(counts.items())))


def _convolve_counts(counts: dict[int, int], term: Collection[tuple[int, int]]) -> dict[int, int]:
    result: dict[int, int] = defaultdict(int)
    for subtotal, count in counts.items():
        for value, weight in term:
            result[subtotal + value] += count * weight
    return result


def _count_clamped_sums(pool: Pool) -> dict[int, int]:
    """Return the number of rolls for each total of a clamped `pool`."""
    if pool.has_drops:
        counts: dict[int, int] = Counter()
        for roll, weight in enumerate_rolls((pool,), 0):
            counts[roll.total] += weight
        return counts
    die = Counter(pool.factor * pool.get_face_value(face) for face in range(1, pool.sides + 1))
    counts = {0: 1}
    for _ in range(pool.size):
        counts = _convolve_counts(counts, die.items())
    return counts


def estimate_cost(pools: Sequence[Pool]) -> tuple[int, int]:
    """Return deterministic upper bounds on the number of totals and on the work."""
    work = span = bits = 0
    totals = 1
    for pool in _merge_pools(pools):
        values = pool.keep_count * (pool.top_value - 1) + 1
        width = _compute_bit_width(pool)
        if pool.is_clamped:
            per_die = 20 * count_rolls((pool,)) if pool.has_drops else values * pool.top_value
            work += per_die * pool.size
        elif pool.has_drops:
            placed = pool.keep_count + min(pool.low, pool.high)
            steps = pool.top_value * placed * (placed + 3) // 2
            work += steps * (3 + values * width * (100 + pool.size) // 700_000)
            work += pool.top_value * placed * placed * (2 + width // 200)
        work += totals * values * (1 + (bits + width) // 500 + bits * width // 100_000)
        bits += width + pool.size * pool.halved
        span += pool.bounds[1] - pool.bounds[0]
        totals = min(totals * values, span + 1)
        work += totals
    # Callers go on to reduce each weight to a fraction.
    work += totals * (10 + bits // 15 + bits * bits // 100_000)
    return totals, work


def _merge_pools(pools: Sequence[Pool]) -> list[Pool]:
    """Merge like terms, since `_count_sums` is far cheaper than convolving them."""
    sizes: Counter[Pool] = Counter()
    for pool in pools:
        if not pool.has_drops:
            sizes[pool._replace(size=1)] += pool.size
    plain = [die._replace(size=size) for die, size in sizes.items()]
    return sorted(plain + [pool for pool in pools if pool.has_drops], key=lambda p: abs(p.factor))


def _compute_bit_width(pool: Pool) -> int:
    """Return the number of bits that holds any weight of `pool`."""
    return int(pool.top_value**pool.size).bit_length()


def _count_sums(size: int, sides: int) -> list[int]:
    """Return the number of rolls for each sum of `size` dice, in ascending order.

    They are the coefficients of P = ((1 - x^sides) / (1 - x))^size. Comparing P' with P gives
    each from three earlier ones.
    """
    span = size * (sides - 1)
    counts = [0] * sides + [1]  # The zeros stand for sums below the minimum.
    for k in range(span):
        numerator = (
            (k + size) * counts[-1]
            + (k + 1 - sides - size * sides) * counts[-sides]
            + (span + sides - k) * counts[-sides - 1]
        )
        counts.append(numerator // (k + 1))
    return counts[sides:]


def _count_kept_sums(pool: Pool) -> list[int]:
    """Return the number of rolls for each sum of the kept dice, in ascending order.

    Going up the faces, choose how many dice show each. Once the last kept die is placed, the
    rest only need counting. A list of weights is packed in one integer, `stride` bytes each,
    so that adding to every sum is one shift.
    """
    if pool.low > pool.high:  # The mirror image places fewer dice.
        return _count_kept_sums(pool._replace(low=pool.high, high=pool.low))[::-1]
    size, low, end = pool.size, pool.low, pool.low + pool.keep_count
    stride = _compute_bit_width(pool) // 8 + 1
    by_placed = [1] + [0] * (end - 1)
    packed_sums = 0
    for face in range(pool.top_value):
        higher = pool.top_value - 1 - face
        step = face * stride * 8
        # Downwards, so that what this face adds to a later entry is not used again.
        for placed in reversed(range(end)):
            if not (weight := by_placed[placed]):
                continue
            remaining, start = size - placed, max(placed, low)
            completions = (higher + 1) ** remaining
            for face_count in range(end - placed):
                choices = comb(remaining, face_count)
                completions -= choices * higher ** (remaining - face_count)
                if face_count and higher:
                    kept = max(0, placed + face_count - start)
                    by_placed[placed + face_count] += weight * choices << step * kept
            packed_sums += weight * completions << step * (end - start)
    packed = packed_sums.to_bytes(stride * (pool.keep_count * (pool.top_value - 1) + 1), "little")
    return [int.from_bytes(packed[i : i + stride], "little") for i in range(0, len(packed), stride)]
