"""A priority queue of plans for a turn, with lazy evaluation.

Every plan starts as an estimate. Only the head is validated against the real rules and refined,
which may lower its priority, so few plans are ever validated.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from heapq import heappop, heappush
from typing import Any, NamedTuple

from fracas.board import Square
from fracas.engine.choices.forms import AnyAttempt, build_attempt
from fracas.engine.model.actions import Action
from fracas.errors import InputError
from fracas.tactics.evaluation.abstract_states import AbstractState
from fracas.tactics.search.conservation import OpportunityCosts
from fracas.tactics.search.context import EnemyEvaluation, EvaluationContext
from fracas.tactics.search.square_evaluator import SquareEvaluator

#: After this many illegal plans the planner stops, and basic tactics choose.
MAX_REFUSALS = 60


class Plan(NamedTuple):
    """Actions for the rest of a turn, and their utility relative to ending it now.

    `worth` is in units of strength, which is sqrt(damage_per_turn * health).
    """

    actions: tuple[Action, ...]
    worth: float


class PlanPrefix(NamedTuple):
    """The state and square of an action, the move there, and the utility of ending there."""

    state: AbstractState
    at: Square
    moves: tuple[Action, ...]
    utility: float


class PlanQueue:
    def __init__(self, context: EvaluationContext) -> None:
        self.context, self.squares = context, SquareEvaluator(context)
        self._heap: list[tuple[float, int, Any, tuple[Any, ...]]] = []
        self._push_count = self.refusal_count = 0

    @cached_property
    def opportunity_costs(self) -> OpportunityCosts:
        return OpportunityCosts(self.context)

    def push_estimate(self, utility: float, refine: Callable[..., None], *args: Any) -> None:
        """Queue an estimate. When it reaches the head, `refine(utility, *args)` is called."""
        self._push_count += 1
        heappush(self._heap, (-utility, self._push_count, refine, args))

    def push_plan(self, utility: float, *actions: Action) -> None:
        """Queue a validated plan. It precedes estimates of equal utility."""
        self._push_count += 1
        heappush(self._heap, (-utility, self._push_count - 10**6, None, actions))

    def iter_plans(self) -> Iterator[Plan]:
        """Yield plans, best first."""
        heap, stay_utility = self._heap, self.squares.stay_utility
        try:
            while heap and self.refusal_count < MAX_REFUSALS:
                priority, _, refine, args = heappop(heap)
                if refine:
                    refine(-priority, *args)
                else:
                    yield Plan(args, -priority - stay_utility)
        finally:
            # Entries refer back to this queue, so break the reference cycle.
            heap.clear()

    def validate_plan(
        self,
        utility: float,
        start: PlanPrefix,
        action: Action,
        enemy: EnemyEvaluation | None = None,
    ) -> None:
        """Queue the plan that ends with `action`, if the rules allow it."""
        if candidate := self.find_legal_attempt(action, start):
            utility -= self.context.compute_provoked_cost(candidate, enemy)
            self.push_plan(utility, *start.moves, action)
        else:
            self.refusal_count += 1

    def find_legal_attempt(self, action: Action, start: PlanPrefix) -> AnyAttempt | None:
        """Return the attempt for `action` from `start`, or None if it is illegal."""
        try:
            candidate = build_attempt(self.context.scene, action, start.at)
            if candidate.find_objection():
                return None
        except InputError:
            return None
        return candidate if start.moves or self.context.is_legal_in_real_scene(action) else None


class Planner:
    """Base class of the generators of one kind of plan."""

    def __init__(self, queue: PlanQueue) -> None:
        self.queue, self.squares, self.context = queue, queue.squares, queue.context
