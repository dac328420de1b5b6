"""The destinations of one move form, in bands by cost, and those that draw reactions."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from fracas.analysis.preview import movement
from fracas.analysis.preview.dry_run import PreviewRunner
from fracas.board import Square, format_square
from fracas.engine.choices.forms import AnyAttempt, aim_form, build_attempt, find_form_objection
from fracas.engine.state.dice_sources import HIGH
from fracas.engine.state.movement import is_overlapping, list_known_obstacles
from fracas.errors import InputError
from fracas.mentions import strip_mentions

#: At most this many destinations whose path crosses an enemy's zone get a dry run.
MAX_DRY_RUN_SQUARES = 120


def list_move_bands(runner: PreviewRunner, form: AnyAttempt) -> dict[str, Any]:
    """Return `risky` squares, and `bands`: a label, cost and squares per affordable distance."""
    scene, mover = form.scene, form.actor
    distances = [] if find_form_objection(form) else form.distances()
    distances = [distance for distance in distances if not form.find_cost_objection(distance.cost)]
    blocked, occupied = list_known_obstacles(scene, mover)
    farthest = max((distance.stride for distance in distances), default=0)
    routes = scene.board.compute_reachable(mover.at, farthest, mover.space, blocked)
    costs = {to: cost for to, (cost, path) in routes.items() if path}
    by_cost = sorted(costs, key=costs.__getitem__)
    destinations = [to for to in by_cost if not is_overlapping(occupied, to, mover.space)]
    is_risky = {to: _is_risky(form, to) for to in destinations}
    destinations = [to for to in destinations if is_risky[to] is not None]
    risky = [to for to in destinations if is_risky[to]]
    if runner.side is None:
        safe = {to: routes[to][1] for to in destinations if not is_risky[to]}
        risky += _list_zone_risks(runner, form, safe)
    rows, min_cost = [], 0
    for stride, cost, label in distances:
        band = [to for to in destinations if min_cost < costs[to] <= stride]
        squares = [*map(format_square, band)]
        label = label or strip_mentions(form.label())
        rows.append({"label": label, "cost": str(cost), "squares": squares})
        min_cost = stride
    return {"bands": rows, "risky": [*map(format_square, risky)]}


def _is_risky(form: AnyAttempt, to: Square) -> bool | None:
    """Return whether the move to `to` provokes, or None if it is illegal."""
    try:
        move = build_attempt(form.scene, aim_form(form, to))
        return None if move.find_objection() else bool(move.provokes())
    except InputError:
        return None


def _list_zone_risks(
    runner: PreviewRunner, form: AnyAttempt, paths: Mapping[Square, Sequence[Square]]
) -> list[Square]:
    """Return the ends of `paths` on which the owner of a zone, such as a kill zone, may react."""
    mover = form.actor
    zones = form.scene.ruleset.zones(form.scene)
    zone_squares = {
        at for _, owner, area in zones if owner and owner.side != mover.side for at in area
    }
    crossing = [to for to, path in paths.items() if not zone_squares.isdisjoint((mover.at, *path))]

    def can_draw_reaction(to: Square) -> bool:
        action = aim_form(form, to)
        try:
            run = runner.run_with_dice(action, HIGH)
            return bool(movement.describe_path(runner, action, run)["risks"])
        except InputError:
            return False

    return [*filter(can_draw_reaction, islice(crossing, MAX_DRY_RUN_SQUARES))]
