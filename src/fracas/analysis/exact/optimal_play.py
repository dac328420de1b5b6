"""`optimal`: the policy that maximizes one side's win probability against the others' tactics.

Sidesteps and shoves could move a fight over the whole map, and each square multiplies the state
count. They are first restricted to the region that the default tactics use, which then grows one
square at a time while the budget lasts.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fracas.analysis.exact import markov
from fracas.analysis.exact.fight_states import STATE_COST, FightStates, StateTransitions
from fracas.analysis.exact.transitions import BranchGenerator, DecisionBranch
from fracas.analysis.exact.value_iteration import PolicyOption, choose_best_options
from fracas.analysis.simulation.usage import UsageKey, list_form_names
from fracas.board import Square, compute_gap
from fracas.engine.odds.budget import DEFAULT_BUDGET, BudgetExceededError
from fracas.engine.odds.pausing_enumerator import PausingEnumerator

#: The work budget for expanding the region.
EXPANSION_BUDGET = DEFAULT_BUDGET // 4
#: The fixed overhead of an option, in budget units.
OPTION_COST = 5
#: By node, the forms and reactions that the optimal policy uses there.
UsesByNode = Mapping[int, Sequence[UsageKey]]


class OptimalUsage(NamedTuple):
    """What one creature does under `optimal`."""

    #: By the name of a form or a reaction, its mean uses a fight.
    used: Mapping[str, float]
    #: The forms that it never chooses, and those excluded because they leave the region.
    unused: Sequence[str]
    untried: Sequence[str]


class OptimalSolver:
    """Expands every choice of the spec's optimal creatures, and then selects the best."""

    def __init__(
        self, fight: FightStates, enumerator: PausingEnumerator, hp_combinations: int
    ) -> None:
        """`hp_combinations` estimates the number of joint hit point values."""
        self.fight, self.sandbox, self.budget = fight, enumerator.sandbox, enumerator.budget
        self.branches, self.hp_combinations = BranchGenerator(fight, enumerator), hp_combinations
        self.survivors: dict[int, list[str]] = {}
        #: How many squares outside the region a creature may move. None if nothing was excluded.
        self.margin: int | None = 0
        self._region: set[Square] = set()
        self._hp_mask = sum(cells["hp"].mask for cells in self.sandbox.cells.values())
        #: The states without their hit points.
        self._situations: set[int] = set()
        #: By node: the default tactics' branch, if their own play reaches the node; then each
        #: expanded branch, and its successors.
        self._default_branches: dict[int, DecisionBranch] = {}
        self._node_branches: list[list[DecisionBranch]] = [[]]
        self._options: list[list[PolicyOption]] = []
        #: The unexpanded branches, as (node, branch, distance outside the region).
        self._deferred: list[tuple[int, DecisionBranch, int]] = []
        self._transition_info: dict[int, tuple[list[float], int]] = {}

    def solve_policy(self) -> tuple[markov.Edges, UsesByNode]:
        """Return the Markov chain of the optimal policy, and the uses at each of its nodes."""
        fight, opening = self.fight, self.fight.compute_opening()
        start_nodes = fight.intern_successors(0, opening)
        self._options.append([(start_nodes, [weight.real for weight in opening.weights])])
        self._expand_default_tactics()
        self._expand_new_states(0, self.budget.spent + self.budget.remaining * 3 // 4)
        self._expand_region()
        side = fight.spec.start.creatures[fight.spec.optimal[0]].side
        goals = {node for node, sides in self.survivors.items() if sides == [side]}
        best = choose_best_options(self._options, goals, fight.spend_budget)
        edges: list[tuple[Sequence[int], Sequence[complex]]] = [((), ())] * len(best)
        uses: dict[int, Sequence[UsageKey]] = {}
        edges[0], pending = (start_nodes, opening.weights), [*start_nodes]
        while pending:
            if not edges[node := pending.pop()][0] and self._node_branches[node]:
                step, cache, uses[node], _ = self._node_branches[node][best[node]]
                targets = self._options[node][best[node]][0]
                weights = fight.get_transitions(step, fight.states[node], cache).weights
                edges[node] = targets, weights
                pending += targets
        return edges, uses

    def compute_usage(self, edges: markov.Edges, uses: UsesByNode) -> dict[str, OptimalUsage]:
        """Solve the chain once for each use, counting that use instead of rounds."""
        all_uses = sorted({*node_uses for node_uses in uses.values()})
        means = {use: self._compute_mean_uses(edges, uses, use) for use in all_uses}
        tried = {*branch.uses for branches in self._node_branches for branch in branches}
        untried = {*branch.uses for _, branch, _ in self._deferred} - tried
        start, usage = self.fight.spec.start, {}
        for name in self.fight.spec.optimal:
            form_means = [(form, mean) for (owner, form), mean in means.items() if owner == name]
            used = dict(sorted(form_means, key=lambda pair: -pair[1]))
            excluded = sorted(form for owner, form in untried if owner == name)
            offered = sorted(form for owner, form in tried if owner == name)
            all_forms = dict.fromkeys([*list_form_names(start, start.creatures[name]), *offered])
            unused = [form for form in all_forms if form not in used and form not in excluded]
            usage[name] = OptimalUsage(used, unused, excluded)
        return usage

    def _compute_mean_uses(self, edges: markov.Edges, uses: UsesByNode, use: UsageKey) -> float:
        use_edges = list(edges)
        for node, (targets, weights) in enumerate(edges):
            if targets:
                tick = complex(1, markov.TICK if use in uses.get(node, ()) else 0)
                use_edges[node] = targets, [weight.real * tick for weight in weights]
        ends, _ = markov.solve_absorption(use_edges, self.fight.spend_budget)
        return sum(weight.imag for weight in ends.values()) / markov.TICK

    def _expand_default_tactics(self) -> None:
        """Add the default tactics' actions as options, so that `optimal` is never worse."""
        fight = self.fight
        for node, state in enumerate(fight.states):
            if not node:
                continue
            fight.spend_budget(STATE_COST)
            if default := self.branches.find_default_branch(state):
                self._default_branches[node] = default
            for branch in [default] if default else self.branches.list_branches(state):
                transitions = fight.get_transitions(branch.step, state, branch.cache)
                fight.intern_successors(state, transitions)
            self.sandbox.state = state
            self._region.update(c.at for c in self.sandbox.scene.creatures.values() if c.side)

    def _expand_new_states(self, margin: int, limit: int) -> None:
        """Expand unvisited states. Raise if the projected work exceeds `limit`."""
        fight, initial_work, initial_count = self.fight, self.budget.spent, len(self._situations)
        while (node := len(self._options)) < len(fight.states):
            state = fight.states[node]
            self._node_branches.append([])
            self._options.append([])
            if not (branches := self.branches.list_branches(state)):
                self.sandbox.state = state
                self.survivors[node] = self.sandbox.scene.list_undefeated_sides()
                continue
            work = STATE_COST
            if node in self._default_branches:
                branches = [self._default_branches[node], *branches]
            for branch in branches:
                work += self._expand_branch(node, branch, margin)
            fight.spend_budget(work)
            self._situations.add(state & ~self._hp_mask)
            # Most situations recur at most hit point values, which predicts the total work.
            added_count = len(self._situations) - initial_count
            projected = added_count * self.hp_combinations * 2 * STATE_COST
            if max(self.budget.spent, initial_work + projected) > limit:
                raise BudgetExceededError(f"the projected work exceeds the limit of {limit}")

    def _expand_branch(self, node: int, branch: DecisionBranch, margin: int) -> int:
        """Add `branch` as an option of `node`, unless it exceeds `margin`. Return the work done."""
        state = self.fight.states[node]
        transitions = self.fight.get_transitions(branch.step, state, branch.cache)
        if (cached := self._transition_info.get(id(transitions))) is None:
            chances = [weight.real for weight in transitions.weights]
            excursion = self._measure_excursion(state, transitions)
            cached = self._transition_info[id(transitions)] = chances, excursion
        if branch.is_region_limited and cached[1] > margin:
            self._deferred.append((node, branch, cached[1]))
            return OPTION_COST
        self._node_branches[node].append(branch)
        self._options[node].append((self.fight.intern_successors(state, transitions), cached[0]))
        return OPTION_COST + len(transitions.bits)

    def _measure_excursion(self, state: int, transitions: StateTransitions) -> int:
        """Return how far outside the region a step moves a creature, or 0 if it harms another."""
        sandbox, changed, farthest = self.sandbox, 0, 0
        for bits in transitions.bits:
            changed |= state ^ (state & transitions.keep_mask | bits)
        sandbox.state = state
        actor, by_id = sandbox.scene.table.turn, sandbox.cells
        if any(cells["hp"].mask & changed for name, cells in by_id.items() if name != actor):
            return 0
        for name, cells in by_id.items():
            for sandbox.state in transitions.bits if cells["at"].mask & changed else ():
                if (sandbox.state ^ state) & cells["at"].mask:
                    at = sandbox.scene.creatures[name].at
                    gap = min(compute_gap(at, square) for square in self._region)
                    farthest = max(farthest, gap)
        return farthest

    def _expand_region(self) -> None:
        limit = self.budget.spent + min(EXPANSION_BUDGET, self.budget.remaining // 3)
        while deferred := self._deferred:
            margin, nodes = min(distance for _, _, distance in deferred), len(self._options)
            sizes = {node: len(self._node_branches[node]) for node, _, _ in deferred}
            self._deferred = []
            try:
                self.fight.spend_budget(
                    sum(self._expand_branch(node, branch, margin) for node, branch, _ in deferred)
                )
                self._expand_new_states(margin, limit)
            except BudgetExceededError:
                if self.fight.workers.stopped:
                    raise
                self._deferred = deferred
                del self._node_branches[nodes:], self._options[nodes:]
                for node, size in sizes.items():
                    del self._node_branches[node][size:], self._options[node][size:]
                return
            self.margin = margin
        self.margin = None
