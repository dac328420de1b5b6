"""A dice expression as a value: terms, and a fixed part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache

from fracas.dice import convolution, limits, rolling
from fracas.dice.distribution import Distribution
from fracas.dice.limits import MAX_DICE, MAX_NUMBER, MAX_TERMS, DiceError, quote_notation
from fracas.dice.pool import Pool
from fracas.dice.rolling import Roll

CACHE_SIZE = 2048
#: Rolls of up to this many dice repeat often, so they are cached.
MAX_CACHED_DICE = 4


@dataclass(frozen=True, repr=False)
class Dice:
    """Dice to roll, such as `2d6+4`. Get one from `parse`.

    Brackets are multiplied out, so `2*(1d6+1)` is `1d6*2+2`, and its `constant` is 2.
    `sample(random)` gives a total alone: each die is `int(random() * sides) + 1`, in written order.
    """

    _pools: tuple[Pool, ...]
    constant: int
    sample: rolling.Sampler = field(init=False, compare=False)
    _hash: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "sample", rolling.build_sampler(self._pools, self.constant))
        object.__setattr__(self, "_hash", hash((self._pools, self.constant)))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        return intern_dice, (self._pools, self.constant)

    def __repr__(self) -> str:
        return f"parse('{self}')"

    def __str__(self) -> str:
        text = ""
        for pool in self._pools:
            multiplier = "" if abs(pool.factor) == 1 else f"*{abs(pool.factor)}"
            text += f"{'-' if pool.factor < 0 else '+'}{pool.size}{pool.die_notation}{multiplier}"
        if self.constant or not text:
            text += f"{self.constant:+}"
        return text.removeprefix("+")

    @cached_property
    def count(self) -> int:
        """The number of dice rolled, dropped ones included."""
        return sum(pool.size for pool in self._pools)

    @cached_property
    def minimum(self) -> int:
        return self.constant + sum(pool.bounds[0] for pool in self._pools)

    @cached_property
    def maximum(self) -> int:
        return self.constant + sum(pool.bounds[1] for pool in self._pools)

    @cached_property
    def mean(self) -> Fraction:
        """The exact mean. Terms that drop or limit dice need a distribution, so share its limit."""
        complex_pools = tuple(pool for pool in self._pools if pool.has_drops or pool.is_clamped)
        bounds_sum = sum(sum(pool.bounds) for pool in self._pools if pool not in complex_pools)
        complex_mean = intern_dice(complex_pools, 0).distribution.mean
        return self.constant + Fraction(bounds_sum, 2) + complex_mean

    @cached_property
    def bare(self) -> Dice:
        """These dice without their fixed part."""
        return intern_dice(self._pools, 0)

    @cached_property
    def distribution(self) -> Distribution:
        """The exact odds of each total. Raises `DiceError` at once if they would cost too much."""
        totals, work = convolution.estimate_cost(self._pools)
        if totals > limits.MAX_TOTALS or work > limits.MAX_WORK:
            raise DiceError(
                f"exact odds of {quote_notation(str(self))} are past the limit on work; "
                "use fewer or smaller dice, or roll them instead"
            )
        return convolution.compute_distribution(self._pools, self.constant)

    def roll(self, face: Callable[[int], int]) -> Roll:
        """Roll with individual faces. `face(sides)` gives each die, in written order."""
        pool_faces, is_cacheable = [], self.count <= MAX_CACHED_DICE
        for pool in self._pools:
            faces = []
            for _ in range(pool.size):
                value = face(pool.sides)
                if not 1 <= value <= pool.sides:
                    raise DiceError(
                        f"a d{pool.sides} cannot show {value}; give a face from 1 to {pool.sides}"
                    )
                faces.append(value)
                # A typed face equals a rolled one, but its roll must keep the mark.
                is_cacheable = is_cacheable and type(value) is int
            pool_faces.append(tuple(faces))
        return (_build_cached_roll if is_cacheable else _build_roll)(self, tuple(pool_faces))

    def list_face_values(self, roll: Roll) -> list[int]:
        """Return the value of each face of `roll`, after halving and clamping."""
        pools = [pool for pool in self._pools for _ in range(pool.size)]
        return [pool.get_face_value(face) for pool, face in zip(pools, roll.faces, strict=True)]

    def rolls(self) -> Sequence[tuple[Roll, int]]:
        """Return each roll up to order within a term. Weights sum to `distribution.total`."""
        return self._rolls

    @cached_property
    def _rolls(self) -> tuple[tuple[Roll, int], ...]:
        rolls = rolling.count_rolls(self._pools)
        if rolls > limits.MAX_ROLLS or rolls * self.count > limits.MAX_FACES:
            raise DiceError(
                f"{quote_notation(str(self))} can fall in too many ways to list: the limit is "
                f"{limits.MAX_ROLLS:,} rolls and {limits.MAX_FACES:,} faces in all; "
                "use fewer or smaller dice"
            )
        return rolling.enumerate_rolls(self._pools, self.constant)

    def repeated(self, n: int) -> Dice:
        """Return the expression rolled `n` times and added: `1d8+3` twice is `2d8+6`."""
        return _repeat_dice(self, n, n)

    def more_dice(self, n: int) -> Dice:
        """Return `n` times the dice and the fixed part once: `1d8+3` twice is `2d8+3`."""
        return _repeat_dice(self, n, 1)

    def plus(self, other: Dice | int) -> Dice:
        """Return the sum of these dice and `other`."""
        return _add_dice(self, other)

    def times(self, n: int) -> Dice:
        """Return the total times `n`: `1d8+3` twice is `1d8*2+6`."""
        return _multiply_dice(self, n)

    def one_die(self) -> Dice:
        """Return one die of the first term: `3d8+2` gives `1d8`."""
        return intern_dice(tuple(Pool(1, p.sides, halved=p.halved) for p in self._pools[:1]), 0)

    def limited(self, least: int = 0, most: int = 0) -> Dice:
        """Clamp each die to the range `least` to `most`: `1d10min3`. 0 is no limit."""
        pools = (
            pool._replace(
                min_value=max(pool.min_value, least),
                max_value=min(pool.max_value or most, most or pool.max_value),
            )
            for pool in self._pools
        )
        return intern_dice(tuple(pools), self.constant)

    def twice(self, keep_higher: bool) -> Dice:
        """Roll a single die twice and keep one: `1d20` gives `2d20kh1` or `2d20kl1`."""
        (pool,) = self._pools
        doubled = pool._replace(size=2, low=int(keep_higher), high=int(not keep_higher))
        return intern_dice((doubled,), self.constant)

    def with_spare(self) -> Dice:
        """Add a die to the first term and drop the lowest: `1d10+2` is `2d10kh1+2`."""
        return self._with_spare

    @cached_property
    def _with_spare(self) -> Dice:
        if not self._pools:
            return self
        first, *later_pools = self._pools
        spare = first._replace(size=first.size + 1, low=first.low + 1)
        return _derive_dice(self, (spare, *later_pools), self.constant)

    def halved_d5(self) -> Dice:
        """Roll each d5 as a d10, halved and rounded up: `1d5-3` is `1d10half-3`."""
        return self._halved_d5

    @cached_property
    def _halved_d5(self) -> Dice:
        pools = (p._replace(sides=10, halved=True) if p.sides == 5 else p for p in self._pools)
        return intern_dice(tuple(pools), self.constant)


@lru_cache(CACHE_SIZE)
def intern_dice(pools: tuple[Pool, ...], constant: int) -> Dice:
    """Return the shared instance for these terms, so equal dice share cached results."""
    return Dice(pools, constant)


@lru_cache(CACHE_SIZE)
def estimate_distribution_work(dice: Dice) -> int:
    """Return the cost of `dice.distribution`, in the unit of `MAX_WORK`."""
    return convolution.estimate_cost(dice._pools)[1]


@lru_cache(CACHE_SIZE)
def estimate_enumeration_work(dice: Dice) -> int:
    """Return the cost of `dice.rolls()`, in the unit of `MAX_WORK`."""
    return rolling.count_rolls(dice._pools) * (50 + 5 * dice.count)


def find_limit_error(pools: Sequence[Pool], constant: int) -> str | None:
    """Return a message if `pools` or `constant` exceeds a limit, else None."""
    if sum(pool.size for pool in pools) > MAX_DICE:
        return f"the limit is {MAX_DICE:,} dice; roll fewer"
    if len(pools) > MAX_TERMS:
        return f"the limit is {MAX_TERMS} dice terms; gather like dice, as in 2d6 for d6+d6"
    if abs(constant) > MAX_NUMBER or any(abs(pool.factor) > MAX_NUMBER for pool in pools):
        return f"the limit for a fixed part or a multiplier is {MAX_NUMBER:,}; use smaller numbers"
    return None


def _derive_dice(source: Dice, pools: tuple[Pool, ...], constant: int) -> Dice:
    if message := find_limit_error(pools, constant):
        raise DiceError(f"cannot add to the dice {quote_notation(str(source))}: {message}")
    return intern_dice(pools, constant)


@lru_cache(CACHE_SIZE)
def _repeat_dice(dice: Dice, count: int, constant_factor: int) -> Dice:
    if count < 0:
        raise DiceError(f"cannot roll {quote_notation(str(dice))} {count} times; use 0 or more")
    pools: list[Pool] = []
    for pool in dice._pools if count else ():
        if pool.has_drops:  # Twice the best of two is not the best two of four.
            pools += [pool] * min(count, MAX_TERMS + 1)
        else:
            pools.append(pool._replace(size=pool.size * count))
    return _derive_dice(dice, tuple(pools), dice.constant * constant_factor)


@lru_cache(CACHE_SIZE)
def _multiply_dice(dice: Dice, factor: int) -> Dice:
    pools = tuple(pool._replace(factor=pool.factor * factor) for pool in dice._pools if factor)
    return _derive_dice(dice, pools, dice.constant * factor)


@lru_cache(CACHE_SIZE)
def _add_dice(dice: Dice, addend: Dice | int) -> Dice:
    if isinstance(addend, int):
        return _derive_dice(dice, dice._pools, dice.constant + addend)
    return _derive_dice(dice, dice._pools + addend._pools, dice.constant + addend.constant)


def _build_roll(dice: Dice, faces: tuple[tuple[int, ...], ...]) -> Roll:
    terms = [*map(rolling.build_term_roll, dice._pools, faces, strict=True)]
    return rolling.join_rolls(terms, dice.constant)


_build_cached_roll = lru_cache(maxsize=CACHE_SIZE)(_build_roll)
