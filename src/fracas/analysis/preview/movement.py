"""Where a creature can move, the path that an action takes, and the steps that provoke."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import Any

from fracas.analysis.preview.dry_run import PreviewRunner
from fracas.board import Square, format_square
from fracas.engine.model.actions import Action
from fracas.engine.model.state import Creature
from fracas.engine.odds.dry_run import DryRunResult, extract_path
from fracas.engine.state.movement import is_overlapping, list_known_obstacles
from fracas.errors import InputError


def list_destinations(runner: PreviewRunner, creature: Creature) -> dict[str, list[str]]:
    scene, stride, move = runner.known_scene, 0, Action(creature, "move")
    with suppress(InputError):
        action = runner.prepare_action(move, runner.is_out_of_turn(move))
        stride = scene.ruleset.stride(runner.scene, action.actor)
    board, at, space = scene.board, creature.at, creature.space
    blocked, occupied = list_known_obstacles(scene, creature)
    routes = board.compute_reachable(at, stride, space, blocked)
    paths = {
        destination: route
        for destination, (_, route) in routes.items()
        if route and not is_overlapping(occupied, destination, space)
    }

    @cache
    def is_provoking_step(step: tuple[Square, Square]) -> bool:
        return bool(scene.ruleset.provokes(scene, creature, *step))

    def is_provoking_path(squares: Sequence[Square]) -> bool:
        return any(map(is_provoking_step, pairwise((at, *squares))))

    provoking_squares = []
    if any(map(is_provoking_path, paths.values())):
        # Among equally cheap paths, test the one that a move would take.
        provoking_squares = [
            destination
            for destination in paths
            if is_provoking_path(board.route(at, [destination], space, blocked) or ())
        ]
    return {
        "reach": [*map(format_square, paths)],
        "provoking": [*map(format_square, provoking_squares)],
    }


def describe_path(runner: PreviewRunner, action: Action, run: DryRunResult) -> dict[str, Any]:
    scene, side, mover = runner.known_scene, runner.side, action.actor
    is_complete = side is None or scene.ruleset.verbs_by_name[action.verb].kind == "move"
    squares = extract_path(mover, run.events if is_complete else run.events_before_roll)
    # Another form of move may not provoke. The run shows which creatures it does.
    is_basic_move = action.verb == "move" and not action.params
    provoked: list[dict[str, Any]] = []
    first_squares: dict[str, str] = {}
    for at, to in pairwise(squares):
        ids = [creature.id for creature in scene.ruleset.provokes(scene, mover, at, to)]
        if ids := [name for name in ids if is_basic_move or (name, at) in run.offers]:
            provoked.append({"at": format_square(at), "by": ids})
        for name in ids:
            first_squares.setdefault(name, format_square(at))
    cost = scene.board.path_cost(squares[0], squares[1:], mover.space) / 2 if squares else 0
    # Players are not told what else would draw a reaction, such as the trigger of an Overwatch.
    target_ids = {target.id for target in action.targets if isinstance(target, Creature)}
    for at in squares if side is None else ():
        for name, other in scene.creatures.items():
            if (name, at) in run.offers and other.side != mover.side and name not in target_ids:
                first_squares.setdefault(name, format_square(at))
    return {
        "path": [*map(format_square, squares)],
        "cost": cost,
        "provokes": provoked,
        "risks": [{"by": name, "at": at} for name, at in first_squares.items()],
    }
