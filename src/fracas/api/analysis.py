"""The analysis API: whole-fight odds, simulation, sweeps, comparisons and advice."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from fracas.analysis.advice import ranking
from fracas.analysis.advice.ranking import Advice, RankingCriterion
from fracas.analysis.exact.fight_odds import FightOdds, solve_fight
from fracas.analysis.experiments import comparison, parameters
from fracas.analysis.experiments.comparison import Comparison
from fracas.analysis.experiments.sweep import (
    Sweep,
    SweepRunner,
    build_grid,
    evaluate_action_cells,
    parse_axes,
    parse_goal,
)
from fracas.analysis.lineup import (
    ALL_CREATURES,
    Lineup,
    TacticsSpec,
    resolve_lineup,
    split_lineup_by_stage,
)
from fracas.analysis.simulation import adventure, runner
from fracas.analysis.simulation.batches import RowConsumer
from fracas.analysis.simulation.order_search.variants import adopt_orders
from fracas.analysis.simulation.runner import DEFAULT_FIGHT_COUNT, Simulation
from fracas.analysis.simulation.spec import SimulationSpec
from fracas.analysis.simulation.usage import list_varied_possessions
from fracas.analysis.simulation.workers import ProgressCallback, SharedPool, Workers
from fracas.api.fight import Fight
from fracas.api.loading import EncounterSource, Source, load, load_scene
from fracas.engine.actions.command_parser import parse_action, parse_creature
from fracas.engine.events.log import Event
from fracas.engine.model.fields import slugify_name
from fracas.engine.turns.autoplay import ROUND_LIMIT
from fracas.errors import InputError
from fracas.files.encounters.carryover import add_side
from fracas.files.fights.database import is_fight_file
from fracas.tactics.optimal import OPTIMAL_TACTICS as OPTIMAL
lazy from fracas.analysis.reports.html import render_report

MAX_ROUNDS = 10_000
StopCheck = Callable[[], bool]


def simulate(
    source: Source,
    n: int | None = None,
    *,
    seed: int = 0,
    tactics: Lineup = None,
    order_search: bool = True,
    round_limit: int = ROUND_LIMIT,
    precision: float | None = None,
    workers: int | SharedPool | None = 1,
    scheduler: str | None = None,
    progress: ProgressCallback | None = None,
    stop: StopCheck | None = None,
    rows: RowConsumer | None = None,
    then: Sequence[EncounterSource] = (),
    side: str | None = None,
    rest_after: Collection[int] = (),
) -> Simulation:
    """Play `n` fights (default 1,000), or until every win rate is within ±`precision`.

    `workers=None` uses all cores. `progress(done, planned)` and `stop()` are called several times a
    second; once `stop()` is true, the result covers the completed fights. `rows(batch)` receives
    one dictionary per fight, in order.

    With `order_search`, trial fights first find orders that improve on the planner. `progress` does
    not count those.

    With `then`, `side` continues to each of those encounters while it wins, and the result is an
    `Adventure`. It rests after the fights numbered in `rest_after`, from 1.
    """
    runner.check_sample_size(n, precision)
    if then or side or rest_after:
        if precision is not None or rows:
            raise InputError("an adventure takes neither a precision nor rows for each fight")
        stages = _build_adventure_spec(source, then, side, rest_after, tactics, seed, round_limit)
        with Workers(workers, scheduler, progress, stop) as pool:
            if order_search:
                stages = replace(stages, stages=adopt_orders(stages.stages, pool))
            return adventure.run_adventures(stages, pool, n)
    spec = _configure_spec(_load_spec(source), tactics, seed, round_limit)
    with Workers(workers, scheduler, progress, stop) as pool:
        if order_search:
            (spec,) = adopt_orders([spec], pool)
        return runner.run_simulation(spec, pool, n, precision, rows)


def replay(
    source: Source,
    number: int,
    *,
    seed: int = 0,
    tactics: Lineup = None,
    order_search: bool = True,
    round_limit: int = ROUND_LIMIT,
    then: Sequence[EncounterSource] = (),
    side: str | None = None,
    rest_after: Collection[int] = (),
) -> list[Event]:
    """Return the events of fight `number`, from 1, of the simulation with these settings."""
    if not 1 <= number <= runner.MAX_FIGHTS:
        raise InputError(f"fights are numbered from 1 to {runner.MAX_FIGHTS:,}")
    if then or side or rest_after:
        stages = _build_adventure_spec(source, then, side, rest_after, tactics, seed, round_limit)
        if order_search:
            stages = replace(stages, stages=adopt_orders(stages.stages, Workers()))
        return stages.replay_fight(number)
    spec = _configure_spec(_load_spec(source), tactics, seed, round_limit)
    if order_search:
        (spec,) = adopt_orders([spec], Workers())
    return spec.replay_fight(number)


def fight_odds(
    source: Source,
    *,
    tactics: Lineup = None,
    round_limit: int | None = None,
    n: int | None = None,
    seed: int = 0,
    workers: int | None = 1,
    progress: ProgressCallback | None = None,
    stop: StopCheck | None = None,
) -> FightOdds:
    """Return the exact odds of the whole fight, unbounded unless `round_limit` is given.

    A fight with too many states is simulated `n` times instead, which the result reports. `n`
    defaults to 2,000, or fewer if the fights are very long. One side's tactics may be `"optimal"`,
    its best play against the others; a fight too large for that is rejected.
    """
    spec = _configure_spec(_load_spec(source), tactics, seed, round_limit, exact=True)
    with Workers(workers, None, progress, stop) as pool:
        return solve_fight(spec, pool, round_limit is not None, n)


def sweep(
    source: Source,
    vary: Mapping[str, str | Iterable[Any]],
    action: str | None = None,
    *,
    n: int = DEFAULT_FIGHT_COUNT,
    exact: bool = False,
    until: tuple[str, float] | None = None,
    seed: int = 0,
    tactics: Lineup = None,
    order_search: bool = True,
    round_limit: int | None = None,
    workers: int | None = 1,
    scheduler: str | None = None,
    progress: ProgressCallback | None = None,
    stop: StopCheck | None = None,
) -> Sweep:
    """Return the exact odds of `action`, or else `n` fights, for each cell of `vary`.

    `vary` maps paths to values, as in `{"mira.str": range(6)}`. The path `"action"` takes complete
    actions as its values. `exact` computes `fight_odds` in each cell. `until=("party", 0.7)`
    searches for that win rate.
    """
    if any(map(parameters.is_action_path, vary)):
        if action:
            raise InputError("action= gives the actions to compare: leave out the other action")
        action = parameters.ACTION_PATH
    if action and (exact or until or tactics):
        raise InputError("exact, until and tactics are for whole fights: leave out the action")
    runner.list_fight_numbers(n)
    axes, base = parse_axes(vary, 0 if action else n), _load_spec(source, drop_pending=bool(action))
    name, until = base.encounter.name, until and parse_goal(*until, axes, base.sides)
    builder = parameters.CellBuilder(base.encounter, action, load, base.state is not None)
    if len({tuple(builder.parse_path(path)) for path in axes}) < len(vary):
        raise InputError("the same path is varied twice")

    def build_cell(values: parameters.CellValues) -> Any:
        spec = replace(base, encounter=builder.build_encounter(values))
        try:
            if action:
                return spec.start, parse_action(spec.start, builder.build_action_text(values))
            return _configure_spec(spec, tactics, seed, round_limit, exact)
        except InputError as error:
            raise InputError(f"{parameters.format_cell_values(values)}: {error}") from None

    with Workers(workers, scheduler, progress, stop) as pool:
        cells = build_grid(axes, build_cell)
        varied = None
        if order_search and not (action or exact):
            varied = list_varied_possessions([spec.start for _, spec in cells])
        evaluator = SweepRunner(pool, n, exact, round_limit is not None, varied)
        if until:
            results, solution = evaluator.search_target(cells, *until)
            return Sweep(name, axes, results, None, solution, pool.stopped)
        results = evaluate_action_cells(cells, pool) if action else evaluator.evaluate_cells(cells)
        return Sweep(name, axes, results, action or None, None, pool.stopped)


def compare(
    a: Source,
    b: Source,
    n: int = DEFAULT_FIGHT_COUNT,
    *,
    seed: int = 0,
    tactics: Lineup = None,
    order_search: bool = True,
    round_limit: int = ROUND_LIMIT,
    workers: int | None = 1,
    scheduler: str | None = None,
    progress: ProgressCallback | None = None,
    stop: StopCheck | None = None,
) -> Comparison:
    """Play `n` fights of each with the same dice, and return `b` minus `a` with intervals."""
    first, second = (_configure_spec(_load_spec(s), tactics, seed, round_limit) for s in (a, b))
    with Workers(workers, scheduler, progress, stop) as pool:
        return comparison.run_comparison(first, second, pool, n, order_search)


def advise(
    source: Source,
    actor: str,
    *,
    by: RankingCriterion = "damage",
    check_canceled: Callable[[], None] | None = None,
) -> Advice:
    """Return the best plans and attacks of `actor`, as if its turn had just begun.

    `check_canceled` is called frequently, and may raise to cancel the computation.
    """
    scene = load_scene(source)
    return ranking.compute_advice(scene, parse_creature(scene.creatures, actor), by, check_canceled)


def report(result: Simulation | Sweep | Comparison) -> str:
    """Return `result` as a self-contained HTML page with charts."""
    return render_report(result)


def _build_adventure_spec(
    source: Source,
    then: Sequence[EncounterSource],
    side: str | None,
    rest_after: Collection[int],
    tactics: Lineup,
    seed: int,
    round_limit: int,
) -> adventure.AdventureSpec:
    if not (then and side):
        raise InputError("an adventure needs both: --then ENCOUNTER, and the --side that goes on")
    if invalid := [number for number in rest_after if not 1 <= number <= len(then)]:
        raise InputError(f"a rest comes between fights: after 1 to {len(then)}, not {invalid[0]}")
    specs = [_load_spec(source)]
    for encounter in then:
        specs.append(SimulationSpec(add_side(load(encounter), specs[-1].start, side)))
    lineups = split_lineup_by_stage([spec.start for spec in specs], tactics)
    # Each stage has its own seed. The first matches a plain simulation's.
    stages = [
        _configure_spec(spec, lineup, seed + (index << 64), round_limit)
        for index, (spec, lineup) in enumerate(zip(specs, lineups, strict=True))
    ]
    return adventure.AdventureSpec(tuple(stages), slugify_name(side), frozenset(rest_after))


def _configure_spec(
    spec: SimulationSpec, tactics: Lineup, seed: int, round_limit: int | None, exact: bool = False
) -> SimulationSpec:
    limit = ROUND_LIMIT if round_limit is None else round_limit
    if not 1 <= limit <= MAX_ROUNDS:
        raise InputError(f"the round limit is from 1 to {MAX_ROUNDS:,}, not {limit:,}")
    if len(spec.sides) < 2:
        raise InputError("a fight needs creatures on at least two sides")
    assigned, optimal = _assign_tactics(spec, tactics)
    if optimal and not exact:
        raise InputError(
            f"{OPTIMAL} play is worked out for a whole fight at once, so only exact odds can "
            f"use it: fracas odds FILE --fight --tactics SIDE={OPTIMAL}"
        )
    if len({spec.start.creatures[name].side for name in optimal}) > 1:
        raise InputError(
            f"{OPTIMAL} is one side's best play against the tactics of the others: "
            f"name that side, as in {spec.sides[0]}={OPTIMAL}"
        )
    return replace(spec, tactics_specs=assigned, optimal=optimal, seed=seed, round_limit=limit)


def _assign_tactics(
    spec: SimulationSpec, tactics: Lineup
) -> tuple[dict[str, TacticsSpec], tuple[str, ...]]:
    """Return the tactics by creature id, and the ids of the creatures that play `optimal`."""

    def mark_optimal(scene: Any, actor: Any) -> None:
        """A sentinel for `optimal`, which cannot be assigned like other tactics."""

    if not isinstance(tactics, Mapping):
        tactics = {ALL_CREATURES: tactics} if tactics else {}
    marked = {
        selector: mark_optimal if isinstance(t, str) and t.strip().casefold() == OPTIMAL else t
        for selector, t in tactics.items()
    }
    assigned, creatures = resolve_lineup(spec.start, marked), spec.start.creatures
    optimal = tuple(n for n, c in creatures.items() if assigned.get(n) is mark_optimal and c.side)
    return {name: t for name, t in assigned.items() if t is not mark_optimal}, optimal


def _load_spec(source: Source, drop_pending: bool = False) -> SimulationSpec:
    """With `drop_pending`, use a suspended action's partial state without resuming it."""
    if isinstance(source, Fight):
        moment = source.moment
        pending = None if drop_pending else moment["pending"]
        state = pending["before"] if pending else moment["state"]
        return SimulationSpec(source.encounter, state, pending)
    if isinstance(source, str | PathLike) and is_fight_file(Path(source)):
        with Fight.open(source) as fight:
            return _load_spec(fight, drop_pending)
    return SimulationSpec(load(source))
