"""Rolls dice with individual faces or for the total only, and enumerates all rolls."""

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement, compress, product
from math import comb, factorial, floor, prod
from typing import NamedTuple

from fracas.dice.pool import Pool

Sampler = Callable[[Callable[[], float]], int]


class Roll(NamedTuple):
    """A roll's result. `faces`, `sides` and `kept` are parallel, in written order."""

    total: int
    faces: tuple[int, ...]
    sides: tuple[int, ...]
    kept: tuple[bool, ...]
    text: str


def build_term_roll(pool: Pool, faces: tuple[int, ...]) -> Roll:
    """Return one term's roll. Its text starts with its sign, for `join_rolls`."""
    kept = pool.compute_keep_flags(faces)
    values = [(face + 1) // 2 for face in faces] if pool.halved else faces
    labels = [f"{face}→{(face + 1) // 2}" if pool.halved else str(face) for face in faces]
    if pool.is_clamped:
        values = list(map(pool.get_face_value, faces))
        labels = [f"{f}→{v}" if f != v else str(f) for f, v in zip(faces, values, strict=True)]
    if pool.has_drops:
        labels = [text if keep else f"({text})" for text, keep in zip(labels, kept, strict=True)]
    sign = " - " if pool.factor < 0 else " + "
    multiplier = "" if abs(pool.factor) == 1 else f" × {abs(pool.factor)}"
    count = pool.size if pool.size > 1 else ""
    text = f"{sign}{count}{pool.die_notation} [{', '.join(labels)}]{multiplier}"
    total = pool.factor * sum(compress(values, kept))
    return Roll(total, faces, (pool.sides,) * pool.size, kept, text)


def join_rolls(parts: Sequence[Roll], constant: int) -> Roll:
    """Return the complete roll from the rolls of its terms."""
    if not parts:
        return Roll(constant, (), (), (), str(constant))
    total, faces, sides, kept, text = parts[0]
    text = text[3:] if text.startswith(" + ") else "-" + text[3:]
    for part in parts[1:]:
        total += part.total
        faces += part.faces
        sides += part.sides
        kept += part.kept
        text += part.text
    if constant:
        text += f" {'-' if constant < 0 else '+'} {abs(constant)}"
    return Roll(total + constant, faces, sides, kept, text)


def count_rolls(pools: Sequence[Pool]) -> int:
    """Return the length of the result of `enumerate_rolls`."""
    return prod(comb(pool.size + pool.sides - 1, pool.size) for pool in pools)


def enumerate_rolls(pools: Sequence[Pool], constant: int) -> tuple[tuple[Roll, int], ...]:
    """Return each roll up to order within a term, with its number of permutations."""
    parts, weights = [], []
    for pool in pools:
        multisets = list(combinations_with_replacement(range(1, pool.sides + 1), pool.size))
        parts.append([build_term_roll(pool, faces) for faces in multisets])
        weights.append([_count_permutations(faces) for faces in multisets])
    rolls = (join_rolls(terms, constant) for terms in product(*parts))
    return tuple(zip(rolls, map(prod, product(*weights)), strict=True))


def _count_permutations(faces: tuple[int, ...]) -> int:
    return factorial(len(faces)) // prod(map(factorial, map(faces.count, set(faces))))


def build_sampler(pools: Sequence[Pool], constant: int) -> Sampler:
    """Return a function that rolls only the total, specialized for `pools`.

    It is simulation's hot path. `floor(random() * float(sides))` equals `int(random() * sides)`
    and is quicker, and the 1 that each die adds is summed beforehand.
    """
    if not pools:
        return lambda random: constant
    if len(pools) == 1:
        return _build_pool_sampler(pools[0], constant)
    terms = [_build_pool_sampler(pool, 0) for pool in pools]

    def sample_terms(random: Callable[[], float]) -> int:
        total = constant
        for term in terms:
            total += term(random)
        return total

    return sample_terms


def _build_pool_sampler(pool: Pool, constant: int) -> Sampler:
    sides, factor, halve = float(pool.sides), pool.factor, int(pool.halved)
    base = constant + factor * pool.keep_count
    dice = (None,) * pool.size
    kept = slice(pool.low, pool.size - pool.high)

    def sample_plain_total(random: Callable[[], float]) -> int:
        total = base
        for _ in dice:
            total += floor(random() * sides)
        return total

    def sample_total(random: Callable[[], float]) -> int:
        values = []
        for _ in dice:
            values.append(floor(random() * sides) >> halve)
        values.sort()
        return sum(values[kept]) * factor + base

    def sample_clamped_total(random: Callable[[], float]) -> int:
        values = sorted([pool.get_face_value(floor(random() * sides) + 1) for _ in dice])
        return sum(values[kept]) * factor + constant

    if pool.is_clamped:
        return sample_clamped_total
    if pool.size == 1:
        if halve or factor != 1:
            return lambda random: (floor(random() * sides) >> halve) * factor + base
        return lambda random: floor(random() * sides) + base
    if pool.has_drops or halve or factor != 1:
        return sample_total
    if pool.size == 2:
        return lambda random: floor(random() * sides) + floor(random() * sides) + base
    return sample_plain_total
