"""The candidate actions of `optimal` tactics: every choice, with a few squares for each move."""

from collections.abc import Iterator
from functools import partial

from fracas.board import Square, compute_gap
from fracas.engine.choices.forms import (
    AnyAttempt,
    aim_form,
    find_action_objection,
    find_form_objection,
    iter_forms,
)
from fracas.engine.choices.listing import iter_form_choices
from fracas.engine.choices.target_search import list_area_actions
from fracas.engine.model.actions import Action
from fracas.engine.model.state import Creature
from fracas.engine.state.movement import is_overlapping, list_obstacles
from fracas.engine.state.scene import AnyScene
from fracas.tactics.basic import get_basic_tactics

OPTIMAL_TACTICS = "optimal"
#: If a move has at most this many destinations, all are candidates.
MAX_EXHAUSTIVE_SQUARES = 4
#: How many aims of an area are tried, each catching a different set of creatures.
MAX_AREA_AIMS = 3


def iter_candidate_actions(scene: AnyScene, actor: Creature) -> Iterator[tuple[Action, bool]]:
    """Yield (action, always_useful) for each legal action except ending the turn.

    `always_useful` holds for a move toward an enemy, and for a retreat that leaves only the actor
    in range.
    """
    for verb in scene.ruleset.verbs_by_name.values():
        if verb.name in ("begin", "end") or not verb.is_tactical:
            continue
        for form in iter_forms(scene, actor, verb):
            if find_form_objection(form):
                continue
            if form.aim == "path":
                yield from _iter_candidate_moves(form)
            elif form.aim == "area" and form.list_aims() is None:
                yield from ((action, False) for action in list_area_actions(form, MAX_AREA_AIMS))
            else:
                choices = iter_form_choices(form)
                yield from ((choice.action, False) for choice in choices if not choice.objection)


def _iter_candidate_moves(form: AnyAttempt) -> Iterator[tuple[Action, bool]]:
    scene, actor, min_cost = form.scene, form.actor, 0
    blocked, occupied = list_obstacles(scene, actor)
    for stride, cost, _ in form.distances():
        if not form.find_cost_objection(cost):
            routes = scene.board.compute_reachable(actor.at, stride, actor.space, blocked)
            free = [at for at in routes if not is_overlapping(occupied, at, actor.space)]
            for square, always_useful in _select_destinations(scene, actor, free).items():
                action = aim_form(form, square)
                if routes[square][0] > min_cost and not find_action_objection(scene, action):
                    yield action, always_useful
        min_cost = stride


def _select_destinations(
    scene: AnyScene, actor: Creature, free: list[Square]
) -> dict[Square, bool]:
    """Return the square nearest each enemy, and the farthest from all if none could reach it.

    `free` is ordered by cost, so ties go to the square nearest the actor.
    """
    if not (enemies := scene.enemies(actor)) or not free:
        return {}

    def measure_gap(enemy: Creature, square: Square) -> int:
        return compute_gap(square, enemy.at, actor.space, enemy.space)

    squares = dict.fromkeys(free if len(free) <= MAX_EXHAUSTIVE_SQUARES + 1 else (), False)
    farthest = max(free, key=lambda square: min(measure_gap(enemy, square) for enemy in enemies))
    if all(measure_gap(enemy, farthest) > 1 + _measure_move(scene, enemy) for enemy in enemies):
        squares[farthest] = _can_outrange(scene, actor, farthest, enemies)
    return squares | {min(free, key=partial(measure_gap, enemy)): True for enemy in enemies}


def _can_outrange(scene: AnyScene, actor: Creature, at: Square, enemies: list[Creature]) -> bool:
    strikes, origin = get_basic_tactics(scene).strikes, actor.at
    actor.at = at
    safe = not any(strikes(scene, enemy, enemy.at, actor) for enemy in enemies)
    actor.at = origin
    return safe and any(strikes(scene, actor, at, enemy) for enemy in enemies)


def _measure_move(scene: AnyScene, creature: Creature) -> int:
    """Return how many squares `creature` could move next turn with one move action."""
    saved_budget = {name: getattr(creature, name) for name in creature.budget_fields}
    scene.ruleset.refresh(scene, creature)
    move = next(iter_forms(scene, creature, scene.ruleset.verbs_by_name["move"]), None)
    distances = move.distances() if move and not find_form_objection(move) else ()
    for name, value in saved_budget.items():
        setattr(creature, name, value)
    return distances[0].stride // 2 if distances else 0
