"""Exact odds: runs each step once for every outcome of its dice, and merges equal states.

A step's outcomes are cached under the cells that it read, so a damage roll is computed once for
each state of its target. Weights are integers over a denominator.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import gcd, lcm
from typing import Any, NamedTuple

from fracas.engine.model.state import Creature
from fracas.engine.odds.budget import RUN_COST, WorkBudget
from fracas.engine.odds.enumerating_dice import EnumeratingDiceSource
from fracas.engine.odds.sandbox import CELL_BITS, Sandbox
from fracas.engine.state.scene import Step

StepQueue = tuple[int, ...]


class _StepOutcomes(NamedTuple):
    """For each queue that a step may produce: bits to keep, bits to set, and a weight."""

    groups: tuple[tuple[StepQueue, list[tuple[int, int, int]]], ...]
    denominator: int
    reads: int
    writes: int
    size: int


@dataclass(slots=True)
class StateDistribution:
    """Weighted states. The `closed` creatures and the `dropped` cells have been removed."""

    weights: dict[int, int]
    denominator: int = 1
    closed: frozenset[str] = frozenset()
    dropped: int = 0

    def merge_distribution(self, other: StateDistribution) -> None:
        denominator = lcm(self.denominator, other.denominator)
        if (scale := denominator // self.denominator) > 1:
            self.weights = {state: weight * scale for state, weight in self.weights.items()}
        weights, scale = self.weights, denominator // other.denominator
        for state, weight in other.weights.items():
            weights[state] = weights.get(state, 0) + weight * scale
        self.denominator = denominator
        self.closed |= other.closed
        self.dropped |= other.dropped


@dataclass(slots=True)
class _StepRecord:
    step: Step
    creature_ids: frozenset[str]
    cache: dict[int, dict[int, _StepOutcomes]] = field(default_factory=dict)


class _ClosedTooEarlyError(Exception):
    """A later step needs a closed creature, so the enumeration must restart."""


class OutcomeEnumerator:
    """Enumerates every outcome of some steps in a sandbox, whose dice source it replaces."""

    def __init__(self, sandbox: Sandbox, budget: WorkBudget) -> None:
        self.sandbox, self.budget = sandbox, budget
        self._dice_source = EnumeratingDiceSource(budget)
        sandbox.scene.install_parts(chance=self._dice_source)
        self._step_ids: dict[Step, int] = {}
        self._steps: list[_StepRecord] = []
        self._marginals: dict[str, StateDistribution] | None = None
        self._pinned: set[str] = set()
        self._live_cache: dict[StepQueue, frozenset[str]] = {}
        self._pinned_cells = 0
        #: The cells that the last `enumerate_outcomes` read and wrote.
        self.walk_reads = self.walk_writes = 0

    # One step

    def _intern_step(self, step: Step) -> int:
        if (step_id := self._step_ids.get(step)) is None:
            step_id = self._step_ids[step] = len(self._steps)
            self._steps.append(_StepRecord(step, frozenset(_collect_creature_ids(step[1], set()))))
        return step_id

    def run_step(self, step: Step) -> None:
        """Run `step` once, along the dice source's current path."""
        step[0](self.sandbox.scene, *step[1])

    def _enumerate_step(self, record: _StepRecord, state: int) -> _StepOutcomes:
        """Run a step from `state` once for each path through its rolls."""
        sandbox, dice_source, spend_work = self.sandbox, self._dice_source, self.budget.spend_work
        queued = sandbox.scene.queued
        dice_source.start_first_path()
        sandbox.reads = writes = 0
        runs, cost = [], RUN_COST
        while True:
            spend_work(cost)
            queued.clear()
            sandbox.state, sandbox.writes = state, 0
            self.run_step(record.step)
            queue = tuple([self._intern_step(step) for step in queued])
            writes |= sandbox.writes
            change = (~sandbox.writes, sandbox.state & sandbox.writes)
            runs.append((queue, change, dice_source.weight, dice_source.denominator))
            # A step costs more if it reads many cells, queues many steps, or has long weights.
            cells = (sandbox.reads | writes).bit_count() // CELL_BITS
            cell_cost = cells * compute_size_factor(sandbox.bits)
            weight_cost = compute_size_factor(dice_source.denominator.bit_length())
            cost = max(RUN_COST, 3 * len(queue) + cell_cost + weight_cost)
            if not dice_source.advance_path():
                break
        queued.clear()
        denominator = lcm(*[run[3] for run in runs])
        groups: dict[StepQueue, dict[tuple[int, int], int]] = {}
        for queue, change, weight, run_denominator in runs:
            group = groups.setdefault(queue, {})
            group[change] = group.get(change, 0) + weight * (denominator // run_denominator)
        divisor = gcd(*[weight for group in groups.values() for weight in group.values()])
        flat_groups = tuple(
            (queue, [(mask, bits, weight // divisor) for (mask, bits), weight in group.items()])
            for queue, group in groups.items()
        )
        size = sum(map(len, groups.values()))
        outcomes = _StepOutcomes(flat_groups, denominator // divisor, sandbox.reads, writes, size)
        record.cache.setdefault(sandbox.reads, {})[state & sandbox.reads] = outcomes
        return outcomes

    def _advance_states(
        self, step_id: int, states: StateDistribution
    ) -> dict[StepQueue, StateDistribution]:
        """Run one step on every state, and group the results by the steps that it queued."""
        record, transitions = self._steps[step_id], []
        reads = writes = size = 0
        for state, weight in states.weights.items():
            for mask, cached in record.cache.items():
                if outcomes := cached.get(state & mask):
                    break
            else:
                outcomes = self._enumerate_step(record, state)
            transitions.append((state, weight, outcomes))
            reads |= outcomes.reads
            writes |= outcomes.writes
            size += outcomes.size
        multiple = lcm(*{outcomes.denominator for _, _, outcomes in transitions})
        old_bits, new_bits = states.denominator.bit_length(), multiple.bit_length()
        size_factor = compute_size_factor(self.sandbox.bits + old_bits + new_bits)
        self.budget.spend_work(size * (size_factor + old_bits * new_bits // 100_000))
        self.walk_reads |= reads
        self.walk_writes |= writes
        if states.closed:
            self._check_closed(states, reads, writes)
        results: dict[StepQueue, dict[int, int]] = {}
        for state, weight, outcomes in transitions:
            weight *= multiple // outcomes.denominator
            for queue, changes in outcomes.groups:
                weights = results.setdefault(queue, {})
                for keep_mask, bits, change_weight in changes:
                    next_state = state & keep_mask | bits
                    weights[next_state] = weights.get(next_state, 0) + weight * change_weight
        denominator = states.denominator * multiple
        return {
            queue: StateDistribution(weights, denominator, states.closed, states.dropped)
            for queue, weights in results.items()
        }

    # Many steps

    def enumerate_outcomes(self, steps: Sequence[Step], state: int = 0) -> StateDistribution:
        """Return every state in which `steps`, and all that they queue, can end."""
        self.walk_reads = self.walk_writes = 0
        initial_queue = tuple([self._intern_step(step) for step in steps])
        by_length = {len(initial_queue): {initial_queue: StateDistribution({state: 1})}}
        # The longest queue runs first, so that all paths into a shorter one merge before it runs.
        while max_length := max(by_length):
            queue = next(iter(by_length[max_length]))
            pending_states = by_length[max_length].pop(queue)
            if not by_length[max_length]:
                del by_length[max_length]
            for queued, states in self._advance_states(queue[0], pending_states).items():
                next_queue = queued + queue[1:]
                self.budget.spend_work((len(next_queue) + len(self.sandbox.cells)) // 4)
                # Also after the last step, as the distribution that it joins may have closed some.
                if self._marginals is not None:
                    self._close_creatures(states, next_queue, self._marginals)
                frontier = by_length.setdefault(len(next_queue), {})
                if next_queue in frontier:
                    self._merge_states(frontier[next_queue], states)
                else:
                    frontier[next_queue] = states
        return by_length[0][()]

    def _merge_states(self, target: StateDistribution, source: StateDistribution) -> None:
        rescaled = len(target.weights) if target.denominator % source.denominator else 0
        self.budget.spend_work(rescaled * compute_size_factor(target.denominator.bit_length()) // 4)
        target.merge_distribution(source)

    def compute_marginals(
        self, steps: Sequence[Step], state: int = 0, pinned: Iterable[str] = ()
    ) -> dict[str, StateDistribution]:
        """Return each creature's marginal distribution. Missing weight belongs to state 0.

        A creature that no queued step mentions is closed: its cells are added to its marginal and
        cleared, so that it does not multiply the states. If a later step reads a cleared cell or
        changes that creature, the enumeration restarts and keeps it.
        """
        self._pinned.update(pinned)
        while True:
            marginals: dict[str, StateDistribution] = {}
            self._marginals, self._live_cache = marginals, {}
            try:
                self._close_creatures(self.enumerate_outcomes(steps, state), None, marginals)
                return marginals
            except _ClosedTooEarlyError:
                continue
            finally:
                self._marginals = None

    def _get_live_creatures(self, queue: StepQueue) -> frozenset[str]:
        """Return the ids of the creatures that must stay in the states while `queue` waits."""
        if (live := self._live_cache.get(queue)) is None:
            id_sets = [self._steps[step_id].creature_ids for step_id in queue]
            live = self._live_cache[queue] = frozenset(self._pinned).union(*id_sets)
        return live

    def _close_creatures(
        self,
        states: StateDistribution,
        queue: StepQueue | None,
        marginals: dict[str, StateDistribution],
    ) -> None:
        live = frozenset() if queue is None else self._get_live_creatures(queue)
        if not live.isdisjoint(states.closed):
            self._pinned |= live & states.closed
            raise _ClosedTooEarlyError
        changed = 0
        for state in states.weights:
            changed |= state
        for name, cells in self.sandbox.cells.items():
            if changed & cells.mask and name not in live and name not in states.closed:
                size_factor = compute_size_factor(self.sandbox.bits)
                self.budget.spend_work(len(states.weights) * size_factor // 2)
                weights = _project_weights(states.weights, cells.mask)
                marginal = StateDistribution(weights, states.denominator)
                self._merge_states(marginals.setdefault(name, StateDistribution({})), marginal)
                if queue is not None:
                    cleared = _expand_to_cells(cells.values(), changed) & ~self._pinned_cells
                    states.weights = _project_weights(states.weights, ~cleared)
                    states.closed |= {name}
                    states.dropped |= cleared

    def _check_closed(self, states: StateDistribution, reads: int, writes: int) -> None:
        changed = {name for name in states.closed if self.sandbox.cells[name].mask & writes}
        if changed or reads & states.dropped:
            self._pinned |= changed
            self._pinned_cells |= reads & states.dropped
            raise _ClosedTooEarlyError


def compute_size_factor(bits: int) -> int:
    """Return the relative cost of arithmetic on an integer of `bits` bits."""
    return 1 + bits // 2000


def _expand_to_cells(cells: Iterable[Any], bits: int) -> int:
    return sum(cell.mask for cell in cells if cell.mask & bits)


def _project_weights(weights: dict[int, int], mask: int) -> dict[int, int]:
    result: dict[int, int] = {}
    for state, weight in weights.items():
        result[state & mask] = result.get(state & mask, 0) + weight
    return result


def _collect_creature_ids(values: tuple[Any, ...], ids: set[str]) -> set[str]:
    for value in values:
        if isinstance(value, tuple):
            _collect_creature_ids(value, ids)
        elif isinstance(value, Creature):
            ids.add(value.id)
    return ids
