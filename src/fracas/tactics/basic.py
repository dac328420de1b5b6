"""Basic tactics: move to the nearest enemy and make basic attacks.

Tactics are deterministic and stateless: a choice depends only on the scene. Exact odds rely on
this.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from math import dist, inf, isqrt
from typing import Any, cast

from fracas.board import Square
from fracas.engine.choices.forms import find_action_objection
from fracas.engine.model.actions import Action
from fracas.engine.model.sheet import Options
from fracas.engine.model.state import Creature
from fracas.engine.state.movement import Path, is_overlapping, list_nearby_obstacles, trim_route
from fracas.engine.state.scene import AnyScene, Ask, Scene
from fracas.tactics.orders import NO_ORDERS, check_orders
from fracas.tactics.routes import find_door_action, find_escape_path

#: How far, in half squares, a creature with no route to an enemy searches for a firing position.
SHOT_SEARCH_RANGE = 40
#: How many enemies are checked for a free adjacent square, before occupancy is ignored.
MAX_APPROACH_TARGETS = 8
#: Above this creature count, a spatial query finds the nearest enemy faster than a full scan.
SPATIAL_INDEX_THRESHOLD = 200


class Tactics[C: Creature, O: Options](ABC):
    """Base class of tactics. A ruleset defines the basic attack, and movement is shared."""

    @abstractmethod
    def strikes(self, scene: Scene[C, O], actor: C, at: Square, target: C) -> bool:
        """Return whether a basic attack from `at` could reach `target`, ignoring action costs."""

    @abstractmethod
    def attack(self, scene: Scene[C, O], actor: C, target: C) -> Action | None:
        """Return a basic attack on a `target` in range, or None if too few actions remain."""

    def can_strike_any_enemy(self, scene: Scene[C, O], actor: C) -> bool:
        """Return whether `strikes` holds for some enemy from the actor's current square."""
        return any(self.strikes(scene, actor, actor.at, enemy) for enemy in scene.enemies(actor))

    def find_preparation(self, scene: Scene[C, O], actor: C) -> Action | None:
        """Return an action that must come first, such as standing up, reloading or escaping."""
        return None

    def is_done(self, scene: Scene[C, O], actor: C) -> bool:
        """Return whether basic tactics have finished the turn. True skips the target search."""
        return not actor.actions

    def find_order_fault(self, scene: Scene[C, O], creature: C) -> str | None:
        """Return the error message for the first order on the creature's sheet that is invalid."""
        faults = check_orders(scene, [creature], NO_ORDERS.merge_with_sheet(creature.sheet))
        return next((message for _, _, message in faults), None)

    def choose_answer(
        self,
        scene: Scene[C, O],
        creature: C,
        ask: Ask,
        options: Sequence[str],
        subject: C | None,
        detail: Any,
    ) -> str:
        """Return one of `options`. Rules list the default answer first."""
        return options[0]

    def choose_action(self, scene: Scene[C, O], actor: C) -> Action | None:
        """Return the actor's next action, or None to end its turn."""
        if self.is_done(scene, actor):
            return None
        if preparation := self.find_preparation(scene, actor):
            return preparation
        at, nearest = actor.at, find_nearest_enemy(scene, actor)
        if nearest and self.strikes(scene, actor, at, nearest):
            return self.attack(scene, actor, nearest)
        use_index = scene.spatial_index and len(scene.creatures) > SPATIAL_INDEX_THRESHOLD
        enemies = (
            _LazyEnemyList(scene, actor) if use_index else list_enemies_by_distance(scene, actor)
        )
        for enemy in enemies[1:6]:
            if self.strikes(scene, actor, at, enemy):
                return self.attack(scene, actor, enemy)
        return self.choose_advance(scene, actor, enemies)

    def choose_retreat(self, scene: Scene[C, O], actor: C) -> Action | None:
        """board.flees: return a fleeing actor's next action. With no escape route, it fights."""
        if (route := find_escape_path(scene, actor)) is None:
            return self.choose_action(scene, actor)
        if not (route or find_action_objection(scene, flee := Action(actor, "flee"))):
            return flee
        if not (route and (stride := scene.ruleset.stride(scene, actor))):
            return None if self.is_done(scene, actor) else self.find_preparation(scene, actor)
        if not scene.board.can_step(actor.at, route[0], actor.space):
            move = find_door_action(scene, actor, route[0])
        else:
            occupied = list_nearby_obstacles(scene, actor, stride)[1]
            path = trim_route(scene.board, actor, route, stride, occupied)
            move = Action(actor, "move", path) if path else None
        if move and not find_action_objection(scene, move):
            return move
        return self.choose_action(scene, actor)

    def choose_advance(self, scene: Scene[C, O], actor: C, enemies: Sequence[C]) -> Action | None:
        """Return a move toward the first reachable enemy, or the opening of a blocking door."""
        if not (stride := scene.ruleset.stride(scene, actor)):
            return None
        board, at, space = scene.board, actor.at, actor.space
        blocked, occupied = list_nearby_obstacles(scene, actor, stride)
        # If no enemy has a free adjacent square, get as near as other creatures allow.
        for excluded, candidates in (
            (occupied, enemies[:MAX_APPROACH_TARGETS]),
            (frozenset(), enemies),
        ):
            for enemy in candidates:
                route = board.find_approach(
                    at, enemy.at, space, enemy.space, 1, blocked, excluded, True
                )
                if not route:
                    # An empty route with no line of effect means that the enemy is behind a door.
                    if route == () and not board.view(at, enemy.at, space, enemy.space).effect:
                        return find_door_action(scene, actor, enemy.at)
                    continue
                if not board.can_step(at, route[0], space):
                    return find_door_action(scene, actor, route[0])
                if path := self.trim_approach(scene, actor, enemy, route, stride, occupied):
                    return Action(actor, "move", path)
                if not excluded:
                    return None
        return self.find_move_to_shoot(scene, actor, enemies, stride)

    def find_move_to_shoot(
        self, scene: Scene[C, O], actor: C, enemies: Sequence[C], stride: int
    ) -> Action | None:
        """Return a move toward the nearest square from which the actor can strike an enemy."""
        blocked, occupied = list_nearby_obstacles(scene, actor, stride)
        routes = scene.board.compute_reachable(actor.at, SHOT_SEARCH_RANGE, actor.space, blocked)
        for square, (_, route) in routes.items():
            if is_overlapping(occupied, square, actor.space):
                continue
            for enemy in enemies[:3]:
                if self.strikes(scene, actor, square, enemy):
                    path = self.trim_approach(scene, actor, enemy, route, stride, occupied)
                    return Action(actor, "move", path) if path else None
        return None

    def trim_approach(
        self,
        scene: Scene[C, O],
        actor: C,
        enemy: C,
        route: Path,
        stride: int,
        occupied: frozenset[Square],
    ) -> Path:
        """Return the prefix of `route` that one move covers, up to where `enemy` is in range."""
        path = trim_route(scene.board, actor, route, stride, occupied)
        for length, square in enumerate(path, 1):
            is_free = not is_overlapping(occupied, square, actor.space)
            if is_free and self.strikes(scene, actor, square, enemy):
                return path[:length]
        return path


def get_basic_tactics(scene: AnyScene) -> Tactics[Any, Any]:
    return cast("Tactics[Any, Any]", scene.encounter.get_tactics("basic"))


def find_nearest_enemy[C: Creature, O: Options](scene: Scene[C, O], actor: C) -> C | None:
    """Return the first of `list_enemies_by_distance`, without sorting."""
    if scene.spatial_index and len(scene.creatures) > SPATIAL_INDEX_THRESHOLD:
        return next(iter(_list_nearest_enemies(scene, actor, 1)), None)
    at, side, nearest, min_distance = actor.at, actor.side, None, inf
    for other in scene.creatures.values():
        if (
            other.up
            and other.side != side
            and (distance := dist(at, other.at)) < min_distance
            and other.side
        ):
            nearest, min_distance = other, distance
    if nearest is None or nearest.can_act:
        return nearest
    # A creature that is up can nearly always act, so the loop leaves `can_act` unchecked.
    return next(iter(list_enemies_by_distance(scene, actor)), None)


def _list_nearest_enemies[C: Creature, O: Options](
    scene: Scene[C, O], actor: C, count: int
) -> list[C]:
    """Return the `count` nearest enemies, by spatial queries of increasing radius."""
    (x, y), side, radius = actor.at, actor.side, 2 * count
    while True:
        nearby, candidates = scene.around(actor.at, radius), []
        for index, other in enumerate(nearby):
            if other.side != side and other.can_act:
                ox, oy = other.at
                candidates.append(((ox - x) * (ox - x) + (oy - y) * (oy - y), index, other))
        candidates.sort()
        is_complete = len(candidates) >= count and candidates[count - 1][0] <= radius * radius
        if is_complete or len(nearby) == len(scene.creatures):
            return [other for _, _, other in candidates[:count]]
        radius = isqrt(candidates[count - 1][0]) + 1 if len(candidates) >= count else 3 * radius


class _LazyEnemyList[C: Creature](Sequence[C]):
    """Enemies by distance in a large fight. Those past the first few are sorted on demand."""

    def __init__[O: Options](self, scene: Scene[C, O], actor: C) -> None:
        self._scene: AnyScene = scene
        self._actor = actor
        self._nearest = _list_nearest_enemies(scene, actor, MAX_APPROACH_TARGETS)

    @cached_property
    def _all_enemies(self) -> list[C]:
        return list_enemies_by_distance(self._scene, self._actor)

    def __getitem__(self, index: Any) -> Any:
        span = index if isinstance(index, slice) else slice(index, index + 1)
        start, stop = span.start or 0, span.stop or 0
        in_prefix = start >= 0 and 0 < stop <= MAX_APPROACH_TARGETS and not span.step
        return (self._nearest if in_prefix else self._all_enemies)[index]

    def __len__(self) -> int:
        is_complete = len(self._nearest) < MAX_APPROACH_TARGETS
        return len(self._nearest if is_complete else self._all_enemies)


def list_enemies_by_distance[C: Creature, O: Options](scene: Scene[C, O], actor: C) -> list[C]:
    """Return the actor's enemies by Euclidean distance. Ties keep file order.

    `dist` is correctly rounded for integer coordinates, so equal distances compare equal.
    """
    at, enemies = actor.at, scene.enemies(actor)
    enemies.sort(key=lambda enemy: dist(at, enemy.at))
    return enemies
