"""Derives one evaluation from another by replaying a rollout or two, instead of running them all.

Most changes of distance or state either do nothing or only change the chance to hit. So each
evaluation keeps its most sensitive samples, which are replayed with the same results. If they end
in the same way, the new outcome is the old one, scaled by the ratio of the chances of success.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from math import prod
from statistics import fmean
from typing import Any, NamedTuple

from fracas.engine.odds.enumerating_dice import Branches, group_by_total
from fracas.engine.state.scene import AnyScene
from fracas.tactics.evaluation.rollouts import ROLLOUT_ERRORS, SceneAction, SceneFactory
from fracas.tactics.evaluation.rolls import RequestDiceSource, RollHistory, RollRequest
from fracas.tactics.evaluation.stratified_dice import classify_result

#: For each roll purpose, the samples on both sides of this many success boundaries are kept.
MAX_BOUNDARIES = 2


class RolloutResult(NamedTuple):
    """The target's health loss, whether it is up, and how both creatures changed."""

    loss: int
    up: bool
    #: The target's changes, in a form that is comparable between creatures. Empty if it has none.
    target: Any
    actor: Any

    @property
    def has_effect(self) -> bool:
        return bool(self.loss or self.target)


class RolloutSample(NamedTuple):
    rolls: RollHistory
    result: RolloutResult


class SampleSet(NamedTuple):
    #: The first has the greatest effect.
    samples: list[RolloutSample]
    #: Whether a failure has no effect, so that the outcome is proportional to the chance to hit.
    is_scalable: bool
    #: For each test that does not alone decide whether there is an effect, such as a parry that
    #: stops only some hits: the mean effect after a success, relative to that after a failure.
    success_factors: dict[str, float]


class Replay(NamedTuple):
    #: The factor by which the probability of each effect has changed.
    scale: float
    samples: SampleSet
    #: The final scene of the first sample.
    scene: AnyScene


def select_sensitive_samples(samples: list[RolloutSample], chances: list[float]) -> SampleSet:
    """Return those of the ordered `samples` that would reveal a change of conditions."""

    def measure_effect(index: int) -> tuple[float, bool]:
        # Damage that downs the target is truncated, so prefer a sample in which it stays up.
        result = samples[index].result
        return abs(result.loss) * (1 if result.up else 1e-9), result.has_effect

    indexes = [max(range(len(samples)), key=measure_effect), *_iter_boundary_indexes(samples)]
    is_scalable = len({sample.result.has_effect for sample in samples}) == 2
    factors = _compute_success_factors(samples, chances) if is_scalable else {}
    return SampleSet([samples[index] for index in dict.fromkeys(indexes)], is_scalable, factors)


def _compute_success_factors(
    samples: list[RolloutSample], chances: list[float]
) -> dict[str, float]:
    effects, totals = defaultdict[tuple[str, bool], float](float), defaultdict[Any, float](float)
    for (rolls, result), chance in zip(samples, chances, strict=True):
        successes = _find_successful_purposes(rolls)
        for purpose in {request[1] for request, _ in rolls}:
            key = purpose, purpose in successes
            effects[key] += chance * (abs(result.loss) or result.has_effect)
            totals[key] += chance
    means = {key: effect / totals[key] for key, effect in effects.items() if effect}
    return {
        purpose: mean / means[purpose, False]
        for (purpose, is_success), mean in means.items()
        if is_success and (purpose, False) in means
    }


def _find_successful_purposes(rolls: RollHistory) -> set[str]:
    return {request[1] for request, result in rolls if classify_result(result)}


def _iter_boundary_indexes(samples: list[RolloutSample]) -> Iterator[int]:
    """Yield the indexes on both sides of a success boundary, which a plain total hides."""
    if samples[0].rolls and samples[0].rolls[0][0][2] is int:
        yield from (0, len(samples) - 1)
    seen = Counter[str]()
    for index, (left, right) in enumerate(pairwise(samples)):
        if left.result.has_effect != right.result.has_effect:
            divergence = next(a for a, b in zip(left.rolls, right.rolls, strict=False) if a != b)
            _, purpose, interpret, _, _ = divergence[0]
            if interpret is int and left.rolls[0] == divergence and seen[purpose] < MAX_BOUNDARIES:
                seen[purpose] += 1
                yield from (index, index + 1)


def replay_samples(
    sample_set: SampleSet,
    build: SceneFactory,
    perform: SceneAction,
    read_result: Callable[[AnyScene], RolloutResult],
    compared_fields: int = len(RolloutResult._fields),
) -> Replay | None:
    """Return None if the first `compared_fields` fields of some sample's result differ."""
    scenes, replayed = list[AnyScene](), list[RolloutSample]()
    for rolls, result in sample_set.samples:
        source = _ReplayDiceSource(rolls, sample_set.is_scalable)
        try:
            scene = build().install_parts(chance=source)
            perform(scene)
            scene.run_steps()
        except (_RollMismatchError, *ROLLOUT_ERRORS):
            return None
        actual = read_result(scene)
        if actual[:compared_fields] != result[:compared_fields] or len(source.rolls) < len(rolls):
            return None
        scenes.append(scene)
        replayed.append(RolloutSample(source.rolls, actual))
    scale = _compute_scale(sample_set, replayed[0].rolls)
    return Replay(scale, sample_set._replace(samples=replayed), scenes[0]) if scale else None


def _compute_scale(sample_set: SampleSet, new_rolls: RollHistory) -> float:
    """Return the ratio of the chances of the two paths, or 0 if they differ in another way.

    Rolls with one purpose are separate attacks, so their ratios are averaged, not multiplied.
    """
    old_rolls, factors = sample_set.samples[0].rolls, sample_set.success_factors
    successes = _find_successful_purposes(old_rolls)
    ratios: dict[str, list[float]] = {}
    for (old, _), (new, _) in zip(old_rolls, new_rolls, strict=True):
        purpose, ratio = old[1], 1.0
        if old != new:
            ratio = _compare_requests(old, new, purpose in successes, factors.get(purpose))
        ratios.setdefault(purpose, []).append(ratio)
    return prod([fmean(values) if all(values) else 0.0 for values in ratios.values()])


@lru_cache(maxsize=4096)
def _compare_requests(
    old: RollRequest, new: RollRequest, needs_success: bool, success_factor: float | None
) -> float:
    before, after = _list_branches(old), _list_branches(new)
    if before == after:
        return 1.0
    if success_factor is None:
        old_mean, new_mean = (_compute_mean(rows, needs_success) for rows in (before, after))
    else:
        failures = (_compute_mean(rows, False) for rows in (before, after))
        old_mean, new_mean = (chance + (1 - chance) * success_factor for chance in failures)
    # With the same chance to hit, something else has changed, such as the critical range.
    return new_mean / old_mean if old_mean and new_mean != old_mean else 0.0


def _list_branches(request: RollRequest) -> Branches:
    return group_by_total(request[0], request[2], request[3])


def _compute_mean(branches: Branches, needs_success: bool) -> float:
    """Return the mean number of successes, or the probability of none."""
    total = 0.0
    for result, weight in branches[0]:
        value = classify_result(result)
        counts = value if isinstance(value, tuple) else (value,)
        total += weight * fmean([int(n) if needs_success else not n for n in counts])
    return total / branches[1]


@lru_cache(maxsize=4096)
def _find_similar_result(request: RollRequest, result: Any) -> Any:
    """Return the result of `request` most like `result` in its class, or None if it is no test."""
    rows = [(other, classify_result(other)) for other, _ in _list_branches(request)[0]]
    if not all(isinstance(key, int | tuple) for _, key in rows) or all(key for _, key in rows):
        return None
    key = classify_result(result)
    similar = [other for other, other_key in rows if other_key == key]
    return max(similar, key=lambda other: _count_matches(other, result), default=None)


def _count_matches(left: Any, right: Any) -> int:
    if isinstance(left, tuple) and isinstance(right, tuple):
        return sum(map(_count_matches, left, right, strict=False))
    return bool(left == right)


class _RollMismatchError(Exception):
    """The rules requested a roll that the sample does not contain."""


class _ReplayDiceSource(RequestDiceSource):
    """Repeats `recorded`. If `allows_changes`, a test may have another chance of success."""

    def __init__(self, recorded: RollHistory, allows_changes: bool) -> None:
        self._recorded, self._allows_changes = recorded, allows_changes
        self.rolls: RollHistory = []

    def resolve_roll(self, request: RollRequest) -> Any:
        if len(self.rolls) == len(self._recorded):
            raise _RollMismatchError
        old, result = self._recorded[len(self.rolls)]
        if old != request:
            is_test = self._allows_changes and old[:3] == request[:3] and not request[4]
            if not is_test or (result := _find_similar_result(request, result)) is None:
                raise _RollMismatchError
        self.rolls.append((request, result))
        return result
