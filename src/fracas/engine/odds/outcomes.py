"""The distribution of the outcome of some steps: exact within a budget, else sampled."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

from fracas.dice import DiceError
from fracas.engine.odds.budget import DEFAULT_BUDGET, RUN_COST, BudgetExceededError, WorkBudget
from fracas.engine.odds.enumerator import OutcomeEnumerator, StateDistribution, compute_size_factor
from fracas.engine.odds.metering import install_metering
from fracas.engine.odds.sandbox import Sandbox
from fracas.engine.state.scene import AnyScene, Step
from fracas.errors import InputError

SAMPLES = 10_000
#: The work that is allowed for each sample. Where samples cost more, fewer are taken.
SAMPLE_WORK = 1_000
#: The fraction of its own budget that a query gets, however little of a shared one remains.
MIN_BUDGET_SHARE = 0.005
#: Initializes a sandbox, and returns the steps to run. It may be called again with a new sandbox.
Prepare = Callable[[Sandbox], Sequence[Step]]


@dataclass(frozen=True)
class Outcomes:
    """Each creature's marginal distribution. If `samples` is 0, the weights are exact."""

    sandbox: Sandbox
    #: The sandbox's state before the steps.
    start: int
    #: By id, for each creature whose end state can differ from its state in the original scene.
    marginals: Mapping[str, StateDistribution]
    samples: int = 0

    def get_total_weight(self, creature_id: str) -> int:
        return self.marginals[creature_id].denominator if creature_id in self.marginals else 1

    def iter_end_states(self, creature_id: str) -> Iterator[tuple[Any, int]]:
        """Yield (creature, weight) for each end state. Each is valid only until the next."""
        weights = self.marginals[creature_id].weights if creature_id in self.marginals else {}
        if missing := self.get_total_weight(creature_id) - sum(weights.values()):
            weights = weights | {0: weights.get(0, 0) + missing}
        creature = self.sandbox.scene.creatures[creature_id]
        for self.sandbox.state, weight in weights.items():
            yield creature, weight


def compute_outcomes(
    scene: AnyScene,
    prepare: Prepare,
    *,
    pinned: Iterable[str] = (),
    budget: int = DEFAULT_BUDGET,
    samples: int = SAMPLES,
    check_canceled: Callable[[], None] | None = None,
    shared: WorkBudget | None = None,
) -> Outcomes:
    """Return the exact outcomes or, past `budget`, ones sampled from a fixed seed.

    `check_canceled` may raise to cancel. `pinned` names creatures that later steps are known to
    read, which saves a restart. A query may use a quarter of what remains of a `shared` budget.
    """
    if shared:
        full_cost = budget + samples * SAMPLE_WORK
        share = max(MIN_BUDGET_SHARE, min(1, shared.remaining / 4 / full_cost))
        budget, samples = ceil(budget * share), ceil(samples * share)
    exact = WorkBudget(budget, check_canceled)
    # The sample that uses up the allowance is finished, since dropping it would favour short ones.
    sampling = WorkBudget(samples * SAMPLE_WORK + DEFAULT_BUDGET, check_canceled)
    result = _enumerate_outcomes(scene, prepare, pinned, exact)
    result = result or _sample_outcomes(scene, prepare, samples, sampling)
    if shared:
        shared.spend_work(min(shared.remaining, exact.spent + sampling.spent))
    return result


def _enumerate_outcomes(
    scene: AnyScene, prepare: Prepare, pinned: Iterable[str], budget: WorkBudget
) -> Outcomes | None:
    sandbox = Sandbox(scene)
    enumerator = OutcomeEnumerator(sandbox, budget)
    try:
        steps, start = prepare(sandbox), sandbox.state
        marginals = enumerator.compute_marginals(steps, start, pinned)
        # The caller reads each end state, and reduces its weight to a fraction.
        for marginal in marginals.values():
            bits = marginal.denominator.bit_length()
            state_cost = RUN_COST + bits // 50 + bits * bits // 400_000
            budget.spend_work(len(marginal.weights) * state_cost)
    except BudgetExceededError, DiceError:
        return None
    return Outcomes(sandbox, start, marginals)


def _sample_outcomes(
    scene: AnyScene, prepare: Prepare, samples: int, budget: WorkBudget
) -> Outcomes:
    sandbox = Sandbox(scene)
    sandbox.scene.set_seed(0)
    install_metering(sandbox.scene, budget)
    steps, start = prepare(sandbox), sandbox.state
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    sample_count = 0
    while sample_count < samples and budget.spent < samples * SAMPLE_WORK:
        sandbox.restore_state(start)
        sandbox.scene.queued += steps
        try:
            sandbox.scene.run_steps()
            budget.spend_work(len(sandbox.cells) * compute_size_factor(sandbox.bits))
        except BudgetExceededError:
            if sample_count and budget.remaining > DEFAULT_BUDGET:
                break  # Work is left, but a field has taken as many values as a sandbox can hold.
            message = "this action is too much work to sample: use fewer dice or targets"
            raise InputError(message) from None
        sample_count += 1
        for name, cells in sandbox.cells.items():
            if creature_state := sandbox.state & cells.mask:
                counts[name][creature_state] += 1
    marginals = {
        name: StateDistribution(dict(count), sample_count) for name, count in counts.items()
    }
    return Outcomes(sandbox, start, marginals, sample_count)
