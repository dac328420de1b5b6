"""The states of a fight between actions, and the transition probabilities among them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from fracas.analysis.exact import markov
from fracas.analysis.simulation.spec import SimulationSpec
from fracas.analysis.simulation.workers import Workers
from fracas.engine.odds.budget import BudgetExceededError
from fracas.engine.odds.enumerator import OutcomeEnumerator
from fracas.engine.state.scene import Step
from fracas.engine.turns import autoplay, turn_order

#: The fixed overhead of one enumeration and of one state, in budget units (transitions).
WALK_COST, STATE_COST = 200, 20
#: The step by which tactics take one action.
TACTICS_STEP: Step = (autoplay.play_action, ())


class OmittedFieldError(Exception):
    """A rule or tactics read the round or an initiative roll, so states must include them."""


class StateTransitions(NamedTuple):
    """A step's effect on a state: a mask of bits to keep, and the bits to set for each weight."""

    keep_mask: int
    bits: list[int]
    weights: list[complex]


#: One step's cached transitions: by the mask of cells that it accesses, then by their values.
TransitionCache = dict[int, dict[int, StateTransitions]]


class FightEnding(NamedTuple):
    """How a fight ends. A draw is no creature up, or a `stalemate` that no side can win."""

    wins: Mapping[str, float]
    draw: float
    stalemate: float
    mean_rounds: float


class FightStates:
    """The state graph of a fight.

    With `drops_rolls`, states omit initiative rolls, and also the round unless the fight is
    `is_limited`, so that they recur.
    """

    def __init__(
        self,
        enumerator: OutcomeEnumerator,
        spec: SimulationSpec,
        workers: Workers,
        drops_rolls: bool,
        is_limited: bool,
    ) -> None:
        self.spec, self.workers, self.is_limited = spec, workers, is_limited
        self.enumerator, self.sandbox = enumerator, enumerator.sandbox
        rolls = sum(cells["initiative"].mask for cells in self.sandbox.cells.values())
        self.initiative_mask = rolls if drops_rolls else 0
        self.round_mask = self.sandbox.table_cells["round"].mask
        self.first_round = max(1, spec.start.table.round)
        self._node_ids: dict[int, int] = {}
        #: By node. Node 0 comes before the first state.
        self.states = [0]

    def spend_budget(self, work: int) -> None:
        self.enumerator.budget.spend_work(work)
        if self.workers.is_stop_requested():
            raise BudgetExceededError("there are too many states")

    def compute_opening(self) -> StateTransitions:
        """Return the transitions from node 0 to the initial states."""
        if self.spec.start.table.round:
            return StateTransitions(0, [0], [1])
        return self._enumerate_step((turn_order.open_fight, ()), 0)

    def find_surviving_sides(self) -> list[str] | None:
        """Return the sides left if the fight is over in the sandbox's current state, else None."""
        scene = self.sandbox.scene
        if turn_order.is_decided(scene) or (
            self.is_limited and scene.table.round > self.spec.last_round
        ):
            return scene.list_undefeated_sides()
        return None

    def intern_successors(self, state: int, transitions: StateTransitions) -> list[int]:
        """Return the node of each successor state, appending new ones to `states`."""
        kept_bits, nodes = state & transitions.keep_mask, []
        node_ids, states = self._node_ids, self.states
        for bits in transitions.bits:
            if (node := node_ids.get(after := kept_bits | bits)) is None:
                node = node_ids[after] = len(states)
                states.append(after)
            nodes.append(node)
        return nodes

    def get_transitions(self, step: Step, state: int, cache: TransitionCache) -> StateTransitions:
        """Return the transitions of `step`, cached by the values of the cells that it accesses."""
        for mask, by_value in cache.items():
            if transitions := by_value.get(state & mask):
                return transitions
        with self.translate_errors():
            transitions = self._enumerate_step(step, state)
        self.check_accesses(self.enumerator.walk_reads, self.enumerator.walk_writes)
        cache.setdefault(~transitions.keep_mask, {})[state & ~transitions.keep_mask] = transitions
        return transitions

    @contextmanager
    def translate_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            # Reading an omitted initiative roll may have caused the error.
            if self.sandbox.reads & self.initiative_mask:
                raise OmittedFieldError from None
            raise

    def check_accesses(self, reads: int, writes: int = 0) -> None:
        """Raise `OmittedFieldError` if `reads` includes a field that states omit."""
        omitted_round = 0 if self.is_limited else self.round_mask & ~writes
        if reads & (self.initiative_mask | omitted_round):
            raise OmittedFieldError

    def _enumerate_step(self, step: Step, state: int) -> StateTransitions:
        sandbox, enumerator, table = self.sandbox, self.enumerator, self.sandbox.scene.table
        self.spend_budget(WALK_COST)
        sandbox.state = state
        before = table.round or 1
        distribution = enumerator.enumerate_outcomes([step], state)
        accessed = enumerator.walk_reads | enumerator.walk_writes
        weights: dict[int, complex] = {}
        for sandbox.state, weight in distribution.weights.items():
            elapsed = 0
            if accessed & self.round_mask:
                if self.is_limited:
                    elapsed = min(table.round, self.spec.last_round) - before
                else:
                    elapsed, table.round = table.round - before, self.first_round
            bits = sandbox.state & accessed & ~self.initiative_mask
            complex_weight = weight / distribution.denominator * complex(1, elapsed * markov.TICK)
            weights[bits] = weights.get(bits, 0) + complex_weight
        return StateTransitions(~accessed, [*weights], [*weights.values()])

    def solve_ending(
        self, edges: markov.Edges, survivors: Mapping[int, Sequence[str]]
    ) -> FightEnding:
        """Solve the chain. `survivors` maps each terminal node to its surviving sides."""
        ends, endless = markov.solve_absorption(edges, self.spend_budget)
        wins = dict.fromkeys(self.spec.sides, 0.0)
        all_down, stalemate, rounds = 0.0, endless, endless * self.spec.last_round
        for node, weight in ends.items():
            rounds += weight.real * self.first_round + weight.imag / markov.TICK
            match survivors[node]:
                case []:
                    all_down += weight.real
                case [side]:
                    wins[side] += weight.real
                case _:
                    stalemate += weight.real
        # Normalize to cancel rounding error, so that a certain outcome is exactly 1.
        total = sum(wins.values()) + all_down + stalemate
        wins = {side: chance / total for side, chance in wins.items()}
        return FightEnding(wins, (all_down + stalemate) / total, stalemate / total, rounds / total)
