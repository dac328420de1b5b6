"""Finds candidate targets for a form: creatures, area centers and move destinations."""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from itertools import islice

from fracas.board import Square, compute_gap
from fracas.engine.choices.forms import AnyAttempt, aim_form, build_attempt, find_action_objection
from fracas.engine.model.actions import Action
from fracas.engine.model.state import Creature
from fracas.engine.state.movement import is_overlapping, list_obstacles
from fracas.engine.state.scene import AnyScene

#: Areas are tried round this many of the nearest enemies, on at most this many squares.
MAX_ENEMIES, MAX_AIMS = 12, 300
#: No area is aimed farther than this from an enemy that it is meant to catch.
MAX_AIM_OFFSET = 12


def list_nearest_creatures(scene: AnyScene, actor: Creature) -> list[Creature]:
    """Return the creatures on the board, nearest to `actor` first. Ties keep file order."""
    x, y = actor.at
    present = [creature for creature in scene.creatures.values() if creature.on_board]
    return sorted(present, key=lambda target: (target.at[0] - x) ** 2 + (target.at[1] - y) ** 2)


def list_creature_actions(form: AnyAttempt) -> list[Action]:
    """Return `form` aimed at each creature that suits its `aim`, nearest first."""
    scene, actor = form.scene, form.actor
    targets = list_nearest_creatures(scene, actor)
    if form.aim == "enemy":
        targets = [target for target in targets if target.side != actor.side and target.can_be_hit]
    elif form.aim == "ally":
        targets = [target for target in targets if target.side == actor.side]
    verb = scene.ruleset.verbs_by_name[form.action.verb]
    repeat_count = max(1, verb.targets.least - len(form.action.targets))
    return [aim_form(form, *[target] * repeat_count) for target in targets]


def list_area_actions(form: AnyAttempt, max_count: int = 12) -> list[Action]:
    """Return one legal aim for each set of creatures caught, the most enemies first.

    If no aim catches an enemy, return one that points toward the nearest.
    """
    scene, actor, board = form.scene, form.actor, form.scene.board

    def iter_legal_aims(squares: Iterable[Square]) -> Iterator[Action]:
        actions = (aim_form(form, square) for square in squares)
        return (action for action in actions if not find_action_objection(scene, action))

    targets = [target for target in list_nearest_creatures(scene, actor) if target.can_be_hit]
    enemies = [target for target in targets if target.side not in (None, actor.side)][:MAX_ENEMIES]
    goal = enemies[0].at if enemies else actor.at
    gap_to_goal = partial(compute_gap, goal)
    adjacent = sorted(board.burst(actor.at, 1, actor.space), key=gap_to_goal)
    # If no enemy is in range, the square closest to `goal` is the least likely to harm allies.
    line = board.line(actor.at, goal, gap_to_goal(actor.at)) if goal != actor.at else ()
    simple_aims = (*(enemy.at for enemy in enemies), *sorted(line, key=gap_to_goal), *adjacent)
    if not (default := next(iter_legal_aims(simple_aims), None)):
        return []
    radii = [compute_gap(default.get_square(-1), at) for at in build_attempt(scene, default).area()]
    rings = (
        square
        for radius in range(min(MAX_AIM_OFFSET, max(radii, default=0)) + 1)
        for enemy in enemies
        for square in board.burst(enemy.at, radius, enemy.space)
    )
    best_by_targets: dict[Hashable, tuple[int, Action]] = {}
    for action in islice(iter_legal_aims(dict.fromkeys([*rings, *adjacent])), MAX_AIMS):
        area = build_attempt(scene, action).area()
        affected = [target for target in scene.within(area) if target.side]
        if enemy_count := sum(target.side != actor.side for target in affected):
            # A creature on the aimed square may take more damage than those around it.
            key = (tuple(affected), tuple(scene.within([action.get_square(-1)])))
            best_by_targets.setdefault(key, (len(affected) - 2 * enemy_count, action))
    ranked = sorted(best_by_targets.values(), key=lambda aim: aim[0])
    return [action for _, action in ranked[:max_count]] or [default]


def iter_destinations(form: AnyAttempt, min_cost: int, stride: int) -> Iterator[Action]:
    """Yield moves costing over `min_cost` and at most `stride`, nearest to an enemy first."""
    scene, actor = form.scene, form.actor
    blocked, occupied = list_obstacles(scene, actor)
    reachable = scene.board.compute_reachable(actor.at, stride, actor.space, blocked)
    enemies = scene.enemies(actor)
    goal = min(enemies, key=lambda enemy: compute_gap(actor.at, enemy.at), default=actor)

    def get_sort_key(square: Square) -> tuple[int, int]:
        return compute_gap(square, goal.at, actor.space, goal.space), reachable[square][0]

    for square in sorted(reachable, key=get_sort_key):
        if reachable[square][0] > min_cost and not is_overlapping(occupied, square, actor.space):
            yield aim_form(form, square)
