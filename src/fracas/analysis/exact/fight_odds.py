"""Exact odds of a whole fight: every state that tactics can reach, solved as a Markov chain."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import prod
from typing import Any

from fracas.analysis.exact.fight_states import (
    STATE_COST,
    TACTICS_STEP,
    FightEnding,
    FightStates,
    OmittedFieldError,
    TransitionCache,
)
from fracas.analysis.exact.optimal_play import OptimalSolver, OptimalUsage
from fracas.analysis.simulation import runner
from fracas.analysis.simulation.runner import Simulation
from fracas.analysis.simulation.spec import SimulationSpec
from fracas.analysis.simulation.workers import Workers
from fracas.dice import DiceError
from fracas.engine.odds.budget import DEFAULT_BUDGET, RUN_COST, BudgetExceededError, WorkBudget
from fracas.engine.odds.enumerator import OutcomeEnumerator
from fracas.engine.odds.metering import install_metering
from fracas.engine.odds.pausing_enumerator import PausingEnumerator
from fracas.engine.odds.sandbox import Sandbox
from fracas.engine.state.codec import dump_scene, restore_scene
from fracas.engine.turns import autoplay, turn_order
from fracas.errors import FracasError, InputError
from fracas.tactics.optimal import OPTIMAL_TACTICS as OPTIMAL

FALLBACK_FIGHT_COUNT = 2_000
#: `optimal` cannot fall back to sampling, so its budget is multiplied by this.
OPTIMAL_BUDGET_FACTOR = 2
PILOT_FIGHTS = 20
#: The work budget of all sampled fights, unless their number is given.
SAMPLING_BUDGET = 4 * DEFAULT_BUDGET
_SIZE_ADVICE = "take fewer creatures, hit points or weapons, or a smaller map, or use smart tactics"


@dataclass(frozen=True)
class FightOdds:
    """Each side's win probability. If not `exact`, it comes from `sample` and `reason` says why."""

    exact: bool
    wins: Mapping[str, float]
    #: The probability that no creature is up or no side can win. `stalemate` is the latter alone.
    draw: float
    stalemate: float
    mean_rounds: float
    states: int = 0
    sample: Simulation | None = None
    reason: str = ""
    #: By id, the name of the tactics that played it.
    tactics: Mapping[str, str] = field(default_factory=dict)
    #: By id, what each creature that plays `optimal` chooses.
    optimal: Mapping[str, OptimalUsage] = field(default_factory=dict)
    #: How many squares outside the region of ordinary play `optimal` could sidestep or push a
    #: creature. None if there was no limit.
    margin: int | None = None

    def to_data(self) -> dict[str, Any]:
        if self.sample:
            return self.sample.to_summary() | {"reason": self.reason}
        combatants = {
            name: {"used": dict(used), "unused": [*unused], "untried": [*untried]}
            for name, (used, unused, untried) in self.optimal.items()
        }
        return {
            "exact": True,
            "wins": dict(self.wins),
            "draw": self.draw,
            "mean_rounds": self.mean_rounds,
            "stalemate": self.stalemate,
            "states": self.states,
            "tactics": dict(self.tactics),
            **({"combatants": combatants, "margin": self.margin} if combatants else {}),
        }


def solve_fight(
    spec: SimulationSpec,
    workers: Workers,
    is_limited: bool = False,
    fights: int | None = None,
    budget: int = DEFAULT_BUDGET,
) -> FightOdds:
    """Return the fight's odds. Unless `is_limited`, only an endless fight is a stalemate."""
    if fights is not None:
        runner.list_fight_numbers(fights)
    reason = "an action is waiting for an answer"
    if not spec.pending:
        try:
            work = WorkBudget(budget * OPTIMAL_BUDGET_FACTOR if spec.optimal else budget)
            return _compute_exact_odds(spec, workers, is_limited, work)
        except BudgetExceededError, DiceError:
            reason = "the fight has too many states to follow them all"
    if spec.optimal:
        if workers.stopped:
            raise FracasError("interrupted before the best play was found")
        advice = "answer it first" if spec.pending else _SIZE_ADVICE
        raise InputError(f"the best play cannot be found, because {reason}: {advice}")
    sample = runner.run_simulation(spec, workers, fights or _choose_fight_count(spec))
    statistics = sample.wins, sample.draw, sample.stalemate, sample.mean_rounds
    return FightOdds(False, *statistics, 0, sample, reason, sample.tactics)


def _choose_fight_count(spec: SimulationSpec) -> int:
    """Return `FALLBACK_FIGHT_COUNT`, or fewer if the pilot fights are long."""
    budget, fight_count = WorkBudget(SAMPLING_BUDGET // 2), 0
    while fight_count < PILOT_FIGHTS and budget.spent < SAMPLING_BUDGET // 1000:
        scene = restore_scene(spec.encounter, dump_scene(spec.start))
        scene.tactics = dict(spec.start.tactics)
        scene.set_seed(fight_count)
        install_metering(scene, budget)
        try:
            autoplay.play_fight(scene, spec.last_round)
        except BudgetExceededError:
            raise InputError("one fight is too much work to sample: use simulate") from None
        except InputError:
            break  # The simulation reports the fight and round that failed.
        fight_count += 1
    if not budget.spent:
        return FALLBACK_FIGHT_COUNT
    return max(1, min(FALLBACK_FIGHT_COUNT, SAMPLING_BUDGET * fight_count // budget.spent))


def _estimate_hp_combinations(spec: SimulationSpec, budget: WorkBudget) -> int:
    """Estimate the number of hit point combinations, from a few pilot fights.

    Raise `BudgetExceededError` if that number, or the number of initiative results, exceeds
    `budget`. It may be raised for a fight that could be solved.
    """
    sandbox = Sandbox(spec.start, counting=False)
    scene, hp_values = sandbox.scene, {name: set[int]() for name in spec.start.creatures}
    scene.set_seed(0)
    install_metering(scene, budget)
    for _ in range(PILOT_FIGHTS):
        sandbox.restore_state()
        for last_round in range(1, spec.last_round + 1):
            autoplay.play_fight(scene, last_round)
            for name, values in hp_values.items():
                values.add(scene.creatures[name].hp)
            if prod(map(len, hp_values.values())) > budget.remaining // STATE_COST:
                raise BudgetExceededError("too many hit point combinations")
            if turn_order.is_decided(scene):
                break
    if not scene.ruleset.by_side:
        cells = (creature["initiative"] for creature in sandbox.cells.values())
        rolls = ([value for value in cell.values if value is not None] for cell in cells)
        result_count = prod(max(values) - min(values) + 1 for values in rolls if values)
        if result_count > budget.remaining // RUN_COST:
            raise BudgetExceededError("too many initiative results")
    return prod(map(len, hp_values.values()))


def _compute_exact_odds(
    spec: SimulationSpec, workers: Workers, is_limited: bool, budget: WorkBudget
) -> FightOdds:
    hp_combinations = _estimate_hp_combinations(spec, budget)

    def solve_chain(drops_rolls: bool, is_limited: bool) -> FightOdds:
        sandbox = Sandbox(spec.start, counting=False)
        settings = spec, workers, drops_rolls, is_limited
        if not spec.optimal:
            return _solve_tactics_chain(FightStates(OutcomeEnumerator(sandbox, budget), *settings))
        enumerator = PausingEnumerator(sandbox, budget, spec.optimal)
        fight = FightStates(enumerator, *settings)
        solver = OptimalSolver(fight, enumerator, hp_combinations)
        edges, uses = solver.solve_policy()
        ending = fight.solve_ending(edges, solver.survivors)
        odds = _build_exact_odds(fight, ending, solver.compute_usage(edges, uses))
        return replace(odds, states=len(edges) - 1, margin=solver.margin)

    try:
        return solve_chain(True, is_limited)
    except OmittedFieldError:
        return solve_chain(False, True)


def _solve_tactics_chain(fight: FightStates) -> FightOdds:
    edges: list[tuple[list[int], list[complex]]] = []
    survivors: dict[int, list[str]] = {}
    cache: TransitionCache = {}
    transitions = fight.compute_opening()
    # `states` grows as the loop goes through it.
    for node, state in enumerate(fight.states):
        if node:
            fight.sandbox.state = state
            if (sides := fight.find_surviving_sides()) is not None:
                survivors[node] = sides
                edges.append(([], []))
                continue
            transitions = fight.get_transitions(TACTICS_STEP, state, cache)
        fight.spend_budget(STATE_COST + len(transitions.bits))
        edges.append((fight.intern_successors(state, transitions), transitions.weights))
    return _build_exact_odds(fight, fight.solve_ending(edges, survivors), {})


def _build_exact_odds(
    fight: FightStates, ending: FightEnding, optimal: Mapping[str, OptimalUsage]
) -> FightOdds:
    tactics = {**fight.spec.tactics_names, **dict.fromkeys(optimal, OPTIMAL)}
    return FightOdds(True, *ending, len(fight.states) - 1, tactics=tactics, optimal=optimal)
