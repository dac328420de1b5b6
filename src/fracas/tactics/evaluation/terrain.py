"""Cached board analysis: candidate squares, and the attack context between two squares."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from fracas.board import Board, Layout, Square, compute_gap
from fracas.engine.choices.forms import build_attempt
from fracas.engine.encounter import Encounter
from fracas.engine.state.hazards import queue_hazards
from fracas.engine.state.movement import Path
from fracas.engine.state.scene import AnyScene
from fracas.tactics.evaluation.abstract_states import AbstractState
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.lazy_dict import EntryCounter, LazyDict
from fracas.tactics.evaluation.rollouts import (
    ACTOR,
    BLOCKED,
    CLEAR,
    COVER,
    DISTANCE_UNIT,
    HAZE,
    MAX_DISTANCE,
    ROLLOUT_ERRORS,
    SMOKE,
    AttackContext,
    build_probe_scene,
    run_rollouts,
)

#: Squares are searched this far, in half squares. Longer moves only head for an enemy.
MAX_SEARCH_STRIDE = 20
#: All strides up to this one share a search.
SHARED_SEARCH_STRIDE = 12
#: How many of the nearest squares beside cover are candidates.
MAX_COVER_SQUARES = 4
DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))

#: (cost in half squares, path).
CostedPath = tuple[int, Path]
#: (square, size, stride, squares to avoid).
_SearchKey = tuple[Square, int, int, frozenset[Square]]
#: (enemy's square, enemy's size, actor's size, enemy's run in squares, actor's stride).
_PursuitKey = tuple[Square, int, int, int, int]
#: For one enemy, by the actor's square: the (outgoing, incoming) attack contexts.
Sightlines = LazyDict[Square, tuple[AttackContext, AttackContext]]


class Neighborhood(NamedTuple):
    #: The cost and path of each square within a stride, ignoring creatures.
    routes: dict[Square, CostedPath]
    #: The farthest square in each direction, and the nearest squares beside cover.
    landmarks: dict[Square, CostedPath]
    #: By an enemy's square and size, and a distance: the squares that far from it, cheapest first.
    rings: LazyDict[tuple[Square, int, int], list[Square]]


class TerrainCaches(LazyDict[Board, "TerrainCache"]):
    """Keyed by the current board. Boards that differ only in damage to cover share an entry."""

    def __init__(self, encounter: Encounter) -> None:
        self.counter = counter = EntryCounter()
        super().__init__(counter, self._get_terrain_cache)
        self._board = board = encounter.board
        self._by_layout: LazyDict[Layout, TerrainCache] = LazyDict(
            counter, lambda layout: TerrainCache(encounter, board.under(layout), counter)
        )

    def _get_terrain_cache(self, board: Board) -> TerrainCache:
        self._counter.entries += 10  # The key is kept alive.
        toggled, painted = board.layout
        start, changed = self._board.under(Layout()), []
        for square, current in painted:
            original = start.get_terrain(square)
            lacks_cover = 0 in (original.cover_ap, current.cover_ap)
            if lacks_cover or replace(current, cover_ap=original.cover_ap) != original:
                changed.append((square, current))
        return self._by_layout[Layout(toggled, tuple(changed))]


class TerrainCache:
    """Cached queries on one board with one state of its doors."""

    def __init__(self, encounter: Encounter, board: Board, counter: EntryCounter) -> None:
        self.encounter, self.board, self.counter = encounter, board, counter
        #: By the enemy's square and size, and the actor's size.
        self.sightlines: LazyDict[tuple[Square, int, int], Sightlines] = LazyDict(
            counter, lambda key: LazyDict(counter, partial(self._compute_contexts, *key))
        )
        self.neighborhoods = LazyDict(counter, self._build_neighborhood)
        self._searches = LazyDict(counter, self._search_routes)
        #: By form, the user's square and the aim: the squares filled, or None if it is refused.
        self.areas = LazyDict(counter, self._compute_area)
        #: By (state, square): the damage of entering it, and the probability of a condition.
        self.hazard_damage = LazyDict(counter, self._compute_hazard_damage)
        #: By `_PursuitKey`, and then by the actor's square: see `_compute_escape_distance`.
        self.escape_distances: LazyDict[_PursuitKey, LazyDict[Square, int]] = LazyDict(
            counter, lambda key: LazyDict(counter, partial(self._compute_escape_distance, key))
        )
        #: By (square, size, stride): the longest straight move in each direction, by its end.
        self.rays = LazyDict(counter, self._trace_rays)
        self._beside_cover = LazyDict(counter, self._is_beside_cover)

    def _compute_contexts(
        self, enemy_square: Square, size: int, space: int, at: Square
    ) -> tuple[int, int]:
        board = self.board
        distance = approach = max(1, compute_gap(at, enemy_square, space, size))
        if distance > 2:
            distance = approach = min(MAX_DISTANCE, board.distance(at, enemy_square, space, size))
            if distance > 40:  # Quantize long distances, to avoid new rollouts.
                distance = approach = distance - distance % 10
            else:
                approach = self._measure_approach(at, enemy_square, space, size)
        base, reverse_base = distance * DISTANCE_UNIT, approach * DISTANCE_UNIT
        view = board.view(at, enemy_square, space, size)
        if not view.effect:
            return base + BLOCKED, reverse_base + BLOCKED
        if distance == 1:
            return base, base
        if not view.sight:
            return base + SMOKE, reverse_base + SMOKE
        reverse = board.view(enemy_square, at, size, space)
        outgoing, incoming = (
            COVER if v.cover else HAZE if v.concealment else CLEAR for v in (view, reverse)
        )
        return base + outgoing, reverse_base + incoming

    def _search_routes(self, key: _SearchKey) -> Mapping[Square, CostedPath]:
        at, space, stride, avoided = key
        routes = self.board.compute_reachable(at, stride, space, avoided)
        self.counter.entries += len(routes)
        return routes

    def _build_neighborhood(self, key: _SearchKey) -> Neighborhood:
        at, space, stride, avoided = key
        max_stride = SHARED_SEARCH_STRIDE if stride <= SHARED_SEARCH_STRIDE else MAX_SEARCH_STRIDE
        searched = self._searches[at, space, max_stride, avoided]
        routes = {to: route for to, route in searched.items() if 0 < route[0] <= stride}
        self.counter.entries += len(routes) // 8
        rings = LazyDict(self.counter, partial(self._list_ring_squares, routes, space))
        if not routes:
            return Neighborhood(routes, {}, rings)
        # Ties in a direction go to the cheapest square.
        squares = list(routes)
        projections = ([dx * x + dy * y for x, y in squares] for dx, dy in DIRECTIONS)
        extremes = [squares[row.index(max(row))] for row in projections]
        beside_cover = (square for square in routes if self._beside_cover[square, space])
        cover_squares = islice(beside_cover, MAX_COVER_SQUARES)
        return Neighborhood(routes, {to: routes[to] for to in (*cover_squares, *extremes)}, rings)

    def _list_ring_squares(
        self, routes: dict[Square, CostedPath], space: int, key: tuple[Square, int, int]
    ) -> list[Square]:
        (x, y), size, ring = key
        lines = self.sightlines[(x, y), size, space]
        columns = range(x - space + 1 - ring, x + size + ring)
        box = [(i, j) for j in range(y - space + 1 - ring, y + size + ring) for i in columns]
        edge = [to for to in box if to in routes and compute_gap(to, (x, y), space, size) == ring]
        squares = [to for to in edge if lines[to][0] == ring * DISTANCE_UNIT]
        return sorted(squares, key=lambda to: routes[to][0])

    def _compute_escape_distance(self, key: _PursuitKey, at: Square) -> int:
        """Return their distance after the enemy runs straight at `at`, and the actor moves away."""
        (x, y), size, space, run, stride = key
        distance = self.board.distance(at, (x, y), space, size)
        fraction = min(run, distance - 1) / distance if distance else 0
        pursuer = round(x + (at[0] - x) * fraction), round(y + (at[1] - y) * fraction)
        ends = (at, *self.rays[at, space, stride])
        return max([self._measure_approach(end, pursuer, space, size) for end in ends])

    def _measure_approach(self, at: Square, enemy_square: Square, space: int, size: int) -> int:
        """Return 1 plus the enemy's distance from a square beside `at`, which saves a diagonal."""
        return 1 + self.board.distance((at[0] - 1, at[1] - 1), enemy_square, space + 2, size)

    def _trace_rays(self, key: tuple[Square, int, int]) -> dict[Square, CostedPath]:
        (at, space, stride), board, routes = key, self.board, {}
        for dx, dy in DIRECTIONS:
            ray = [(at[0] + n * dx, at[1] + n * dy) for n in range(1, stride // 2 + 1)]
            ray = ray[: board.count_open_steps(at, ray, space)]
            if path := board.trim_path(at, ray, stride, space):
                routes[path[-1]] = board.path_cost(at, path, space), path
        self.counter.entries += len(routes)
        return routes

    def _is_beside_cover(self, key: tuple[Square, int]) -> bool:
        """Whether a space is beside low cover, a wall or a thin wall."""
        (at, space), board = key, self.board
        if board.get_terrain(at).low_cover:
            return False
        x, y = at
        for to in ((x + space, y), (x - 1, y), (x, y + space), (x, y - 1)):
            if board.has_square(to) and ((t := board.get_terrain(to)).low_cover or t.blocks_effect):
                return True
        neighbors = ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))
        return any(
            board.can_fit(to, space) and not board.can_step(at, to, space) for to in neighbors
        )

    def _build_scene(self, state: AbstractState, at: Square) -> AnyScene:
        creatures = [state.build_creature(ACTOR, ACTOR, at)]
        return build_probe_scene(
            self.encounter, creatures, state.build_marks(ACTOR, at), self.board.layout
        )

    def _compute_area(self, key: tuple[AbstractForm, Square, Square]) -> frozenset[Square] | None:
        form, at, aim = key
        scene = self._build_scene(form.state, at)
        action = form.aim_area(scene.creatures[ACTOR], aim)
        if not self.board.has_square(aim):
            return None
        try:
            if (candidate := build_attempt(scene, action)).find_objection():
                return None
            squares = frozenset(candidate.area())
        except ROLLOUT_ERRORS:
            return None
        self.counter.entries += len(squares) // 4
        return squares

    def _compute_hazard_damage(self, key: tuple[AbstractState, Square]) -> tuple[float, float]:
        state, at = key

        def enter_square(scene: AnyScene) -> None:
            queue_hazards(scene, scene.creatures[ACTOR])

        damage = condition_chance = 0.0
        for scene, chance in run_rollouts(partial(self._build_scene, state, at), enter_square, 12):
            condition_chance += chance * (state.read_successor(scene) is not state)
            damage += chance * (state.full_health - state.get_health(scene, ACTOR))
        return damage, condition_chance
