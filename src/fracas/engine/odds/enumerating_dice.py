"""The dice source of exact odds. It yields each outcome in turn, with its weight."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any

from fracas.dice import Dice, Roll
from fracas.dice.expression import estimate_distribution_work, estimate_enumeration_work
from fracas.engine.model.state import Creature
from fracas.engine.odds.budget import WorkBudget

Branches = tuple[tuple[tuple[Any, int], ...], int]
#: The dice package's units of work per unit of a `WorkBudget`.
_DICE_UNITS = 4
#: The cost of one call of a `meaning` function.
_MEANING_COST = 2


class EnumeratingDiceSource:
    """Leads a step along one path through its rolls, of probability weight / denominator.

    Call `start_first_path` and run the step, then rerun it while `advance_path` returns True.
    """

    def __init__(self, budget: WorkBudget) -> None:
        self._budget = budget
        # Each query pays for what it builds even on a cache hit, so that exactness does not depend
        # on earlier queries.
        self._charged: set[tuple[Dice, bool]] = set()
        self._cache: dict[tuple[Any, ...], Branches] = {}
        self.weight = self.denominator = 1
        # For each roll on the path: the index of the branch taken, and the number of branches.
        self._branch_indexes: list[int] = []
        self._branch_counts: list[int] = []

    def start_first_path(self) -> None:
        self._branch_indexes.clear()
        self._branch_counts.clear()
        self.weight = self.denominator = 1

    def advance_path(self) -> bool:
        indexes, counts = self._branch_indexes, self._branch_counts
        while indexes and indexes[-1] + 1 == counts[len(indexes) - 1]:
            indexes.pop()
        if not indexes:
            return False
        indexes[-1] += 1
        counts.clear()
        self.weight = self.denominator = 1
        return True

    def _charge_for_distribution(self, dice: Dice, by_faces: bool) -> None:
        if (dice, by_faces) not in self._charged:
            estimate_work = estimate_enumeration_work if by_faces else estimate_distribution_work
            self._budget.spend_work(estimate_work(dice) // _DICE_UNITS)
            self._charged.add((dice, by_faces))

    def _get_branches(
        self, dice: Dice, meaning: Callable[..., Any], args: tuple[Any, ...], by_faces: bool = False
    ) -> Branches:
        if (branches := self._cache.get(key := (dice, meaning, args, by_faces))) is None:
            self._charge_for_distribution(dice, by_faces)
            outcomes = dice.rolls() if by_faces else dice.distribution.outcomes
            self._budget.spend_work(len(outcomes) * _MEANING_COST)
            group = group_by_faces if by_faces else group_by_total
            branches = self._cache[key] = group(dice, meaning, args)
        return branches

    def _take_branch(self, branches: Branches) -> Any:
        outcomes, total = branches
        if len(outcomes) == 1:
            return outcomes[0][0]
        depth = len(self._branch_counts)
        if depth == len(self._branch_indexes):
            self._branch_indexes.append(0)
        self._branch_counts.append(len(outcomes))
        value, weight = outcomes[self._branch_indexes[depth]]
        self.weight *= weight
        self.denominator *= total
        return value

    def roll(self, dice: Dice, roller: Creature | None, purpose: str) -> int:
        self._charge_for_distribution(dice, by_faces=False)
        distribution = dice.distribution
        return int(self._take_branch((distribution.outcomes, distribution.total)))

    def meets(self, dice: Dice, needed: int, roller: Creature | None, purpose: str) -> bool:
        return bool(self._take_branch(self._get_branches(dice, compute_band, ((needed,),))))

    def band(self, dice: Dice, cuts: tuple[int, ...], roller: Creature | None, purpose: str) -> int:
        return int(self._take_branch(self._get_branches(dice, compute_band, (cuts,))))

    def sort[T: Hashable, *Args](
        self,
        dice: Dice,
        roller: Creature | None,
        purpose: str,
        meaning: Callable[[int, *Args], T],
        *args: *Args,
    ) -> T:
        result: T = self._take_branch(self._get_branches(dice, meaning, args))
        return result

    def read[T: Hashable, *Args](
        self,
        dice: Dice,
        roller: Creature | None,
        purpose: str,
        meaning: Callable[[Roll, *Args], T],
        *args: *Args,
    ) -> T:
        result: T = self._take_branch(self._get_branches(dice, meaning, args, by_faces=True))
        return result


def compute_band(total: int, cuts: tuple[int, ...]) -> int:
    return sum(total >= cut for cut in cuts)


def _group_weights(weighted: Iterable[tuple[Hashable, int]]) -> Branches:
    groups: dict[Hashable, int] = {}
    for value, weight in weighted:
        groups[value] = groups.get(value, 0) + weight
    return tuple(groups.items()), sum(groups.values())


@lru_cache(maxsize=4096)
def group_by_total(dice: Dice, meaning: Callable[..., Hashable], args: tuple[Any, ...]) -> Branches:
    return _group_weights((meaning(n, *args), weight) for n, weight in dice.distribution.outcomes)


@lru_cache(maxsize=4096)
def group_by_faces(dice: Dice, meaning: Callable[..., Hashable], args: tuple[Any, ...]) -> Branches:
    return _group_weights((meaning(roll, *args), weight) for roll, weight in dice.rolls())
