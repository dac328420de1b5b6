"""board.move and board.space: moves go one square at a time, and can be interrupted."""

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from fracas.board import Board, Square, compute_direction, compute_gap, format_square, list_squares
from fracas.engine.model.actions import Action, get_target_square
from fracas.engine.model.modifiers import format_number
from fracas.engine.model.state import Creature
from fracas.engine.state.hazards import queue_hazards
from fracas.engine.state.scene import AnyScene
from fracas.engine.visibility.knowledge import list_hidden_creatures
from fracas.errors import IllegalAction

Path = tuple[Square, ...]
#: The squares that a mover cannot pass, and those on which it cannot stop.
type Obstacles = tuple[frozenset[Square], frozenset[Square]]
#: The `mode` of movement that the mover did not choose.
FORCED = "forced"


def collect_occupied_squares(creatures: Iterable[Creature]) -> frozenset[Square]:
    return frozenset([*list_squares(c.at, c.space) for c in creatures])


def _collect_obstacles(mover: Creature, creatures: Iterable[Creature]) -> Obstacles:
    side = mover.side
    enemy_squares: list[Square] = []
    ally_squares: list[Square] = []
    for creature in creatures:
        if creature is not mover and creature.fills_square:
            squares = ally_squares if creature.side == side else enemy_squares
            if creature.space == 1:
                squares.append(creature.at)
            else:
                squares += list_squares(creature.at, creature.space)
    return frozenset(enemy_squares), frozenset(enemy_squares + ally_squares)


def list_obstacles(scene: AnyScene, mover: Creature) -> Obstacles:
    return _collect_obstacles(mover, scene.creatures.values())


def list_known_obstacles(scene: AnyScene, mover: Creature) -> Obstacles:
    """As `list_obstacles`, but only those that the mover's side knows of. Moves use these."""
    return _collect_obstacles(mover, _list_known_creatures(scene, mover))


def _list_unknown_creatures(scene: AnyScene, mover: Creature) -> list[Creature]:
    if (belief := scene.belief) and belief.mover == mover.id:
        return [c for c in scene.creatures.values() if c.id in belief.unknown_ids]
    return list_hidden_creatures(scene, mover.side)


def _list_known_creatures(scene: AnyScene, mover: Creature) -> Iterable[Creature]:
    unknown, creatures = _list_unknown_creatures(scene, mover), scene.creatures.values()
    return [creature for creature in creatures if creature not in unknown] if unknown else creatures


def list_nearby_obstacles(scene: AnyScene, mover: Creature, stride: int) -> Obstacles:
    """As `list_obstacles`, without creatures beyond `stride`, which will have moved by then."""
    (x, y), reach = mover.at, stride // 2 + mover.space
    left, top, right, bottom = x - reach, y - reach, x + reach, y + reach
    spatial_index = scene.spatial_index and scene.get_spatial_index()
    creatures = [*spatial_index.objects] if spatial_index else []
    for creature in scene.around(mover.at, reach):
        (x, y), space = creature.at, creature.space
        if (y < bottom and y + space > top and x < right and x + space > left) or not creature.side:
            creatures.append(creature)
    return _collect_obstacles(mover, creatures)


def is_overlapping(squares: frozenset[Square], at: Square, space: int) -> bool:
    return at in squares if space == 1 else not squares.isdisjoint(list_squares(at, space))


def find_occupant(scene: AnyScene, mover: Creature, at: Square) -> Creature | None:
    """Return another creature that occupies the space that `mover` would fill at `at`."""
    candidates = scene.within(list_squares(at, mover.space))
    return next((c for c in candidates if c is not mover and c.fills_square), None)


def _find_known_occupant(scene: AnyScene, mover: Creature, at: Square) -> Creature | None:
    ignored_creatures = (mover, *_list_unknown_creatures(scene, mover))
    candidates = scene.within(list_squares(at, mover.space))
    return next((c for c in candidates if c.fills_square and c not in ignored_creatures), None)


def plan_move(
    scene: AnyScene, action: Action, budget: int, rule: str, *, past_enemies: bool = False
) -> Path:
    """Return the path through `action`'s waypoints, checked against `budget` in half squares.

    A creature as the last waypoint means the nearest square beside it. Creatures unknown to the
    mover's side are ignored, and `queue_move` stops at them. Under fog of war, a player's move is
    planned on the explored map, and goes as far as the real map allows.
    """
    mover, board = action.actor, scene.board
    if (belief := scene.belief) and belief.mover == mover.id:
        board = belief.board
    elif direct_path := _find_direct_path(scene, board, mover, action.targets, budget):
        return direct_path
    blocked, occupied = list_known_obstacles(scene, mover)
    if past_enemies:
        blocked = collect_occupied_squares(
            c for c in _list_known_creatures(scene, mover) if not c.side and c.fills_square
        )
    *intermediate, goal = action.targets
    waypoints = [t if isinstance(t, tuple) else get_target_square(t) for t in intermediate]
    if isinstance(goal, Creature):
        start = waypoints[-1] if waypoints else mover.at
        approach = board.find_approach(
            start, goal.at, mover.space, goal.space, 1, blocked, occupied
        )
        if approach is None:
            raise IllegalAction("board.move", f"{mover} has no way to {goal}")
        waypoints += approach
    else:
        waypoints.append(get_target_square(goal))
    # Routing stops where the movement is spent, unless the GM forces the move.
    limit = None if scene.forced else budget
    if not (path := _route_waypoints(scene, board, mover, waypoints, blocked, limit)):
        raise IllegalAction("board.move", f"{mover} is there already")
    if (cost := board.path_cost(mover.at, path, mover.space)) > budget:
        required, available = (format_number(Fraction(halves, 2)) for halves in (cost, budget))
        reason = f"the way to {format_square(path[-1])} costs {required} squares"
        scene.forbid(rule, f"{reason}, and {mover} has {available}")
    if is_overlapping(occupied, path[-1], mover.space) and (
        occupant := _find_known_occupant(scene, mover, path[-1])
    ):
        scene.forbid("board.space", f"{occupant} is at {format_square(path[-1])}")
    if board is scene.board:
        return path
    return _trim_to_real_board(scene, mover, path, budget, occupied)


def _find_direct_path(
    scene: AnyScene, board: Board, mover: Creature, steps: tuple[Any, ...], budget: int
) -> Path:
    """Return `steps` if they are single open steps within `budget` that meet nobody, or ().

    Tactics list every step, so most moves need no routing and no set of obstacles.
    """
    for step in steps:
        if type(step) is not tuple:
            return ()
    if not (visited := board.list_traversed_squares(mover.at, steps, budget, mover.space)):
        return ()
    for creature in scene.around(mover.at, len(steps) + mover.space):
        at, space = creature.at, creature.space
        is_met = at in visited if space == 1 else is_overlapping(visited, at, space)
        if is_met and creature is not mover and creature.fills_square:
            return ()
    return steps


def trim_route(
    board: Board, actor: Creature, route: Path, stride: int, occupied_squares: frozenset[Square]
) -> Path:
    """Return the longest open prefix of `route` within `stride` that ends on a free square."""
    at, space = actor.at, actor.space
    if board.doors:
        route = route[: board.count_open_steps(at, route, space)]
    path = board.trim_path(at, route, stride, space)
    while path and is_overlapping(occupied_squares, path[-1], space):
        path = path[:-1]
    return path


def _trim_to_real_board(
    scene: AnyScene, mover: Creature, path: Path, budget: int, occupied: frozenset[Square]
) -> Path:
    if not (path := trim_route(scene.board, mover, path, budget, occupied)):
        raise IllegalAction("board.move", f"the way is blocked for {mover}")
    return path


def _route_waypoints(
    scene: AnyScene,
    board: Board,
    mover: Creature,
    waypoints: Sequence[Square],
    blocked: frozenset[Square],
    budget: int | None,
) -> Path:
    space = mover.space
    if board.count_open_steps(mover.at, waypoints, space) == len(waypoints) and (
        blocked.isdisjoint(waypoints)
        if space == 1
        else not any(is_overlapping(blocked, square, space) for square in waypoints)
    ):
        return tuple(waypoints)
    for square in waypoints:
        if not board.can_fit(square, space):
            raise IllegalAction("board.move", f"{mover} cannot stand at {format_square(square)}")
        if is_overlapping(blocked, square, space) and (
            occupant := _find_known_occupant(scene, mover, square)
        ):
            route = board.route(mover.at, waypoints, space, budget=budget)
            if budget is not None and route and board.path_cost(mover.at, route, space) > budget:
                return route  # The caller reports the distance first.
            scene.forbid("board.space", f"{occupant} is at {format_square(square)}")
    if (path := board.route(mover.at, waypoints, space, blocked, budget)) is not None:
        return path
    reason = f"{mover} has no way to {format_square(waypoints[-1])}"
    if (path := board.route(mover.at, waypoints, space, budget=budget)) is None:
        raise IllegalAction("board.move", reason)
    scene.forbid("board.move", f"{reason} but through an enemy")
    return path


def queue_move(scene: AnyScene, mover: Creature, path: Path, mode: Hashable = None) -> None:
    """Queue a move along `path`. The ruleset's movement hooks receive `mode`."""
    full_path = (mover.at, *path)
    unknown = () if scene.forced else _list_unknown_creatures(scene, mover)
    open_path = _trim_before_hidden(scene, mover, full_path, unknown) if unknown else full_path
    scene.then(_continue_move, mover, open_path, 0, mode, False)
    if len(open_path) < len(full_path):
        scene.then(_log_hidden_obstacle, mover, open_path[-1])


def _trim_before_hidden(
    scene: AnyScene, mover: Creature, path: Path, unknown: Iterable[Creature]
) -> Path:
    """board.hidden: a move that meets a hidden creature ends on the last free square before it."""
    occupied = collect_occupied_squares(creature for creature in unknown if creature.fills_square)
    for index in range(1, len(path)):
        if is_overlapping(occupied, path[index], mover.space):
            stops = (i for i in range(index - 1, 0, -1) if not find_occupant(scene, mover, path[i]))
            return path[: next(stops, 0) + 1]
    return path


def _log_hidden_obstacle(scene: AnyScene, mover: Creature, end: Square) -> None:
    if (log := scene.log) and mover.at == end and mover.can_act:
        text = f"{mover} stops at {format_square(end)}: somebody unseen is in the way"
        log.say("board.hidden", "stopped", text)


def _continue_move(
    scene: AnyScene, mover: Creature, path: Path, index: int, mode: Hashable, has_left: bool
) -> None:
    """Move on from `path[index]` until a hook queues a step. `has_left`: `leaving` has run."""
    ruleset, queued, start_index, end_index = scene.ruleset, scene.queued, index, len(path) - 1
    if mover.at != path[index]:
        return  # A reaction moved it, so the rest of the path is not from here.
    if (index or has_left) and index < end_index and not ruleset.can_move(scene, mover, mode):
        _stop_move(scene, mover, path[: index + 1])
        return
    event_count = len(scene.log.events) if scene.log else 0
    hazards = scene.encounter.hazards
    while index < end_index:
        if not has_left:
            mode = ruleset.leaving(scene, mover, path[index + 1], mode)
            if has_left := bool(queued):
                break
        index, has_left = index + 1, False
        mover.at = path[index]
        ruleset.entered(scene, mover, path[index - 1], mode)
        if hazards:
            queue_hazards(scene, mover, path[index - 1])
        if queued:
            break
    if (log := scene.log) and index > start_index:
        # The move so far precedes the events that the hooks logged during it.
        hook_events, log.events[event_count:] = log.events[event_count:], []
        text = f"{mover}: {format_square(path[start_index])} → {format_square(path[index])}"
        log.move(mover, "board.move", text, path[start_index : index + 1])
        log.events += hook_events
    if index < end_index:
        scene.then(_continue_move, mover, path, index, mode, has_left)


def _stop_move(scene: AnyScene, mover: Creature, traversed: Path) -> None:
    if mover.up:
        stops = (at for at in reversed(traversed) if not find_occupant(scene, mover, at))
        mover.at = next(stops, traversed[0])
    if log := scene.log:
        log.move(mover, "board.space", f"{mover} stops at {format_square(mover.at)}", [mover.at])


def queue_forced_move(
    scene: AnyScene, target: Creature, source: Creature, squares: int, rule: str
) -> Path:
    """Queue a forced move straight away from `source`, or toward it if `squares` is negative.

    It stops before a barrier or a creature. Return the path.
    """
    # Doubled coordinates, so that a large creature pushes from its centre.
    centres = [(2 * c.at[0] + c.space, 2 * c.at[1] + c.space) for c in (source, target)]
    dx, dy = compute_direction(*centres) if centres[0] != centres[1] else (0, 0)
    if squares < 0:
        dx, dy = -dx, -dy
        squares = min(-squares, compute_gap(source.at, target.at, source.space, target.space) - 1)
    at, path = target.at, []
    for _ in range(squares):
        to = (at[0] + dx, at[1] + dy)
        if not scene.board.can_step(at, to, target.space) or find_occupant(scene, target, to):
            break
        path.append(at := to)
    if log := scene.log:
        outcome = "is forced to move" if path else "cannot be moved: the way is blocked"
        log.say(rule, "forced", f"{target} {outcome}")
    if path:
        queue_move(scene, target, tuple(path), FORCED)
    return tuple(path)
