"""A limit on the work of one query. It counts work, not time, so results are repeatable."""

from collections.abc import Callable

from fracas.errors import FracasError

#: Work is counted in transitions between states, and running a step counts as this many.
RUN_COST = 25
DEFAULT_BUDGET = 10_000_000


class BudgetExceededError(FracasError):
    """An exact answer would take too long."""


class WorkBudget:
    """`heartbeat` is called by each `spend_work`, and may raise to cancel the query."""

    def __init__(
        self, work: int = DEFAULT_BUDGET, heartbeat: Callable[[], None] | None = None
    ) -> None:
        self.remaining, self.spent, self.heartbeat = work, 0, heartbeat

    def spend_work(self, work: int) -> None:
        if self.heartbeat:
            self.heartbeat()
        if work > self.remaining:
            raise BudgetExceededError(
                f"outcome enumeration needs {work} work units; {self.remaining} remain"
            )
        self.remaining -= work
        self.spent += work
