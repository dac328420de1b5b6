"""A dice source that estimates an action's outcomes from a few rollouts, by stratification.

A roll's results are grouped into *classes* by their leading value, such as the number of hits.
Each class keeps its exact probability, and is sampled at evenly spaced quantiles. Once a path has
no rollouts left to divide, its later rolls form a Latin hypercube with those of its siblings.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from fracas.dice import Dice, Roll
from fracas.dice.expression import estimate_distribution_work, estimate_enumeration_work
from fracas.engine.odds.enumerating_dice import Branches, group_by_total
from fracas.tactics.evaluation.rolls import RequestDiceSource, RollHistory, RollRequest

#: A first roll of one die with many sides, read as a plain total, may hide a success threshold.
THRESHOLD_STRATA, MIN_THRESHOLD_SIDES = 20, 13
#: This many rolls of a path are always divided, if they have at most this many classes.
MAX_FORCED_DEPTH, MAX_FORCED_CLASSES = 3, 3
#: The share of the rollouts that the first roll's successes get, however improbable they are.
MIN_SUCCESS_SHARE = 0.8
#: Dice that cost more than this to enumerate are sampled.
MAX_ENUMERATION_WORK = 30_000
#: The limit on rolls plus sampled dice, over all the rollouts of one action.
MAX_ROLLOUT_WORK = 4_000
#: The golden ratio's fraction, whose multiples are evenly spread in [0, 1).
_WEYL_INCREMENT = 0.6180339887
#: The quantiles of one purpose's successive samples. Every odd prefix is symmetric.
_QUANTILES = (0.5, 0.82, 0.18, 0.36, 0.64, 0.95, 0.05, 0.27, 0.73)


class _Stratum(NamedTuple):
    result: Any
    chance: float
    #: The rollouts that later rolls may divide.
    rollout_count: int
    #: Its position among the samples of its class, and their count.
    position: tuple[int, int] | None = None


class RolloutBudgetError(Exception):
    """The action exceeds `MAX_ROLLOUT_WORK`, so it gets only one rollout."""


class StratifiedDiceSource(RequestDiceSource):
    """Run the action once per item of `iter_paths`. `rolls` describes that run."""

    def __init__(self, rollout_count: int) -> None:
        self._rollout_count = rollout_count
        self.rolls: RollHistory = []
        #: The probability of each run so far.
        self.weights: list[float] = []
        #: The number of rolls plus individually sampled dice.
        self.work = 0
        #: For each roll on the current path, the strata that remain, with the current one last.
        self._stack: list[list[_Stratum]] = []
        self._draw_counts = Counter[str]()
        #: By the classes along a path: a run that ended there with no effect.
        self._inert_runs: dict[tuple[Any, ...], int] = {}

    def iter_paths(self) -> Iterator[None]:
        stack = self._stack
        while True:
            self.rolls = []
            yield
            self.weights.append(self._compute_path_weight())
            while stack:
                stack[-1].pop()
                if self._skip_inert_strata(0):
                    break
                stack.pop()
            if not stack:
                return

    def mark_inert(self) -> None:
        """Record that the current run had no effect, so that none with its classes is repeated."""
        self._inert_runs[self._list_path_classes()] = len(self.weights)

    def _list_path_classes(self) -> tuple[Any, ...]:
        return tuple([classify_result(strata[-1].result) for strata in self._stack])

    def _compute_path_weight(self) -> float:
        weight = 1.0
        for strata in self._stack:
            weight *= strata[-1].chance
        return weight

    def _skip_inert_strata(self, min_count: int) -> bool:
        """Credit the deepest roll's next strata to equal inert runs. Return whether any remain."""
        strata, inert_runs = self._stack[-1], self._inert_runs
        while inert_runs and len(strata) > min_count:
            if (run := inert_runs.get(self._list_path_classes())) is None:
                break
            self.weights[run] += self._compute_path_weight()
            strata.pop()
        return bool(strata)

    def resolve_roll(self, request: RollRequest) -> Any:
        self.work += 1
        if self.work > MAX_ROLLOUT_WORK and self._rollout_count > 1:
            raise RolloutBudgetError
        if (depth := len(self.rolls)) == len(self._stack):
            self._stack.append([*reversed(self._list_strata(request))])
            self._skip_inert_strata(1)
        result = self._stack[depth][-1].result
        self.rolls.append((request, result))
        return result

    def _list_strata(self, request: RollRequest) -> tuple[_Stratum, ...]:
        (dice, purpose, interpret, args, faces), stack = request, self._stack
        count = stack[-1][-1].rollout_count if stack else self._rollout_count
        estimate_work = estimate_enumeration_work if faces else estimate_distribution_work
        if estimate_work(dice) > MAX_ENUMERATION_WORK:
            rolls = [self._sample_roll(dice) for _ in range(count)]
            results = [interpret(roll if faces else roll.total, *args) for roll in rolls]
            return tuple([_Stratum(result, 1 / count, 1) for result in results])
        is_forced = self._rollout_count > 1 and len(stack) < MAX_FORCED_DEPTH
        if count > 1 or is_forced:
            strata = _stratify_roll(dice, interpret, args, faces, count, not stack)
            if strata:
                return strata
        branches = _enumerate_branches(dice, interpret, args, faces)
        return (_Stratum(_find_result(branches, self._choose_quantile(purpose)), 1.0, 1),)

    def _choose_quantile(self, purpose: str) -> float:
        positions = [strata[-1].position for strata in self._stack]
        position = next(filter(None, reversed(positions)), None)
        if position and all(request[1] != purpose for request, _ in self.rolls):
            # Interleave the strata, so that this roll is not ordered as the roll that was sampled.
            index, count = position
            return ((index // 2 if index % 2 else count - 1 - index // 2) + 0.5) / count
        self._draw_counts[purpose] += 1
        return _QUANTILES[(self._draw_counts[purpose] - 1) % len(_QUANTILES)]

    def _sample_roll(self, dice: Dice) -> Roll:
        def roll_die(sides: int) -> int:
            self.work += 1
            return int(self.work * _WEYL_INCREMENT % 1 * sides) + 1

        return dice.roll(roll_die)


@lru_cache(maxsize=4096)
def _enumerate_branches(dice: Dice, interpret: Any, args: tuple[Any, ...], faces: bool) -> Branches:
    """Return a roll's results in order of their totals, so that quantiles are meaningful."""
    if not faces:
        return group_by_total(dice, interpret, args)
    weights: Counter[Any] = Counter()
    for roll, weight in sorted(dice.rolls(), key=lambda pair: pair[0].total):
        weights[interpret(roll, *args)] += weight
    return tuple(weights.items()), weights.total()


def classify_result(result: Any) -> Any:
    """Return the leading value. A reaction makes a result a plain tuple, one item per bonus."""
    if not (isinstance(result, tuple) and result):
        return result or 0
    first = classify_result(result[0])
    has_variants = type(result) is tuple and type(result[0]) is type(result[-1]) is not int
    return (
        (first, last) if has_variants and (last := classify_result(result[-1])) != first else first
    )


def _find_result(branches: Branches, quantile: float) -> Any:
    results, total = branches
    remaining = quantile * total
    for result, weight in results:
        if (remaining := remaining - weight) < 0:
            return result
    return results[-1][0]


@lru_cache(maxsize=4096)
def _stratify_roll(
    dice: Dice, interpret: Any, args: tuple[Any, ...], faces: bool, count: int, is_first: bool
) -> tuple[_Stratum, ...]:
    """Divide `count` rollouts among a roll's results. It is empty if one sample must do."""
    results, total = branches = _enumerate_branches(dice, interpret, args, faces)
    classes: dict[Any, list[tuple[Any, int]]] = {}
    for result, weight in results:
        classes.setdefault(classify_result(result), []).append((result, weight))
    is_test = interpret is not int and not faces
    if is_first and is_test and count > 1 and len(classes) > MAX_FORCED_CLASSES:
        count *= 2  # Several hits vary much more than one.
    if len(classes) > (max(count, MAX_FORCED_CLASSES) if is_test else count):
        if (
            is_first
            and interpret is int
            and dice.count == 1
            and len(results) >= MIN_THRESHOLD_SIDES
        ):
            count = THRESHOLD_STRATA
        if not (is_test and 0 in classes):
            return _sample_class(branches, 1.0, count) if count > 1 else ()
        successes = [row for key, rows in classes.items() if key != 0 for row in rows]
        classes = {0: classes[0], 1: successes}
    weights = {key: sum([weight for _, weight in rows]) for key, rows in classes.items()}
    success_chance = 1 - weights.get(0, 0) / total
    boost = max(1, MIN_SUCCESS_SHARE / success_chance) if is_first and success_chance else 1
    strata: list[_Stratum] = []
    for key, rows in classes.items():
        chance = weights[key] / total
        class_count = max(1, round(count * chance * (boost if key != 0 else 1)))
        strata += _sample_class((tuple(rows), weights[key]), chance, class_count)
    return tuple(strata)


def _sample_class(branches: Branches, chance: float, count: int) -> tuple[_Stratum, ...]:
    """Return the strata of results whose total probability is `chance`."""
    results, total = branches
    if len(results) <= min(count, 2):
        shares = [(result, weight / total) for result, weight in results]
        return tuple([_Stratum(r, chance * p, max(1, round(count * p))) for r, p in shares])
    # A quantile exactly between two results selects the one nearer the median.
    quantiles = [0.5 + ((index + 0.5) / count - 0.5) * 0.999999 for index in range(count)]
    counts = Counter([_find_result(branches, quantile) for quantile in quantiles])
    return tuple(
        [
            _Stratum(result, chance * n / count, n, (index, len(counts)) if count > 2 else None)
            for index, (result, n) in enumerate(counts.items())
        ]
    )
