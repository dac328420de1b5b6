"""Cheapest paths. Costs are in half squares."""

from collections.abc import Callable, Mapping, Sequence
from heapq import heappop, heappush
from types import MappingProxyType
from typing import NamedTuple

from fracas.board.limits import store_bounded
from fracas.board.sight import Sight
from fracas.board.squares import Square, compute_gap, list_squares
from fracas.board.walkability import MovementGraph

Path = tuple[Square, ...]
Reachable = Mapping[Square, tuple[int, Path]]

# The query of `find_approach`: (sight, start, goal, size, goal_size, reach). It is a plain tuple
# because one is built as a cache key on every call.
ApproachQuery = tuple[Sight, Square, Square, int, int, int]

NO_SQUARES: frozenset[Square] = frozenset()

# A search minimises cost × _COST_SCALE + length, so ties on cost go to the shortest path. The scale
# exceeds any path's length, and keeps most sums in one machine word.
_COST_SCALE = 1 << 21
# After this many expansions, a search checks whether the goal is enclosed.
_SHORT_SEARCH = 64
# After this many, it checks whether start and goal are disconnected.
_LONG_SEARCH = 4096
# Fewer paths around creatures are cached, because each key holds all occupied squares.
_MAX_DETOUR_ENTRIES = 10_000

# The minimum cost to each square, by the parity of the diagonal count where that affects cost.
_BestCosts = tuple[dict[Square, int], dict[Square, int]]
type _PathNode = tuple[Square, _PathNode] | None
type _Arrivals = dict[int, tuple[int, _PathNode]]  # (score, path) by the same parity


class _Goal(NamedTuple):
    """The bounds of a mover's final top-left square, and a predicate on that square."""

    left: int
    top: int
    right: int
    bottom: int
    accepts: Callable[[Square], bool]


def _expand_blocked(blocked: frozenset[Square], size: int) -> frozenset[Square]:
    """Return the top-left squares from which a space would overlap `blocked`."""
    if size == 1:
        return blocked
    return frozenset((x - i, y - j) for x, y in blocked for i in range(size) for j in range(size))


def _reconstruct_path(node: _PathNode) -> Path:
    path = []
    while node:
        square, node = node
        path.append(square)
    return tuple(reversed(path))


class PathFinder:
    """Finds and caches paths under one layout. The caches never change a result."""

    def __init__(self, graph: MovementGraph) -> None:
        self.graph = graph
        self._approach_cache: dict[ApproachQuery, tuple[Path | None, Path, Path]] = {}
        self._detour_cache: dict[tuple[object, ...], tuple[Path | None]] = {}
        self._reachable_cache: dict[tuple[object, ...], Reachable] = {}

    def find_route(
        self,
        start: Square,
        waypoints: Sequence[Square],
        size: int,
        blocked: frozenset[Square],
        budget: int | None,
    ) -> Path | None:
        key = start, tuple(waypoints), size, blocked, budget
        if cached := self._detour_cache.get(key):
            return cached[0]
        path = self._search_route(start, waypoints, size, _expand_blocked(blocked, size), budget)
        return store_bounded(self._detour_cache, key, (path,), _MAX_DETOUR_ENTRIES)[0]

    def _search_route(
        self,
        start: Square,
        waypoints: Sequence[Square],
        size: int,
        excluded: frozenset[Square],
        budget: int | None,
    ) -> Path | None:
        # Under 1-2-1 the cheapest path to a waypoint may not be a prefix of the cheapest route, so
        # each leg passes on its best arrival for each parity of the diagonal count.
        even, odd = self.graph.diagonal_cost
        arrivals: _Arrivals = {0: (0, None)}
        for number, to in enumerate(waypoints, 1):
            if to == start:
                continue
            if to in excluded or not self.graph.can_fit(to, size):
                return None
            goal = _Goal(*to, *to, lambda _: True)
            # One straight step for the next diagonal fixes the parity; past difficult ground, two.
            slack = 8 if even != odd and number < len(waypoints) else 0
            arrivals = self._search_arrivals(start, arrivals, goal, size, excluded, slack)
            if not arrivals:
                return None
            if budget is not None and min(s for s, _ in arrivals.values()) // _COST_SCALE > budget:
                break
            start = to
        return _reconstruct_path(min(arrivals.values(), key=lambda arrival: arrival[0])[1])

    def find_approach(
        self, query: ApproachQuery, blocked: frozenset[Square], occupied: frozenset[Square]
    ) -> Path | None:
        """Return the path for an empty board, or a detour if creatures obstruct that path."""
        cached = self._approach_cache.get(query)
        if cached is None:
            path, size = self._search_approach(query, NO_SQUARES, NO_SQUARES), query[3]
            end = list_squares(path[-1], size) if path else ()
            traversed = path or ()
            if size > 1:
                traversed = tuple({*list_squares(at, size) for at in traversed})
            cached = store_bounded(self._approach_cache, query, (path, traversed, end))
        path, traversed, end = cached
        if not path or (blocked.isdisjoint(traversed) and occupied.isdisjoint(end)):
            return path
        key = query, blocked, occupied
        if detour := self._detour_cache.get(key):
            return detour[0]
        path = self._search_approach(query, blocked, occupied)
        return store_bounded(self._detour_cache, key, (path,), _MAX_DETOUR_ENTRIES)[0]

    def _search_approach(
        self, query: ApproachQuery, blocked: frozenset[Square], occupied: frozenset[Square]
    ) -> Path | None:
        sight, start, goal, size, goal_size, reach = query
        if compute_gap(start, goal, size, goal_size) <= reach and (
            sight.get_view(start, goal, size, goal_size).effect
        ):
            return ()
        excluded, invalid_ends = _expand_blocked(blocked, size), _expand_blocked(occupied, size)

        def is_valid_end(at: Square) -> bool:
            return (
                at not in invalid_ends
                and (not reach or compute_gap(at, goal, size, goal_size) > 0)
                and sight.get_view(at, goal, size, goal_size).effect
            )

        left, top = goal[0] - size + 1 - reach, goal[1] - size + 1 - reach
        right, bottom = goal[0] + goal_size - 1 + reach, goal[1] + goal_size - 1 + reach
        target = _Goal(left, top, right, bottom, is_valid_end)
        if invalid_ends and reach <= 2:
            # Narrow the goal to the free squares, which the search would be slow to discover.
            if not (free := self._list_goal_squares(target, size, excluded)):
                return None
            columns = [x for x, _ in free]
            target = _Goal(min(columns), free[0][1], max(columns), free[-1][1], is_valid_end)
        arrivals = self._search_arrivals(start, {0: (0, None)}, target, size, excluded)
        return next((_reconstruct_path(node) for _, node in arrivals.values()), None)

    def _search_arrivals(
        self,
        start: Square,
        departures: _Arrivals,
        goal: _Goal,
        size: int,
        excluded: frozenset[Square],
        slack: int = 0,
    ) -> _Arrivals:
        """A*. Return the cheapest arrival, and one of the other parity if within `slack`."""
        exits, diagonal_cost = self.graph.get_exits, self.graph.diagonal_cost
        even, odd = diagonal_cost
        flip, straight = int(even != odd), 2 * _COST_SCALE
        left, top, right, bottom, accepts = goal
        x0, y0 = start
        line_x, line_y = left + right - 2 * x0, top + bottom - 2 * y0
        best: _BestCosts = {}, {}
        for parity, (score, _) in departures.items():
            best[parity][start] = score
        # Ties go to the square with fewest steps left, then to that nearest the straight line.
        heap = sorted(
            (0, 0, 0, start, parity, score, node) for parity, (score, node) in departures.items()
        )
        arrivals: _Arrivals = {}
        max_score = None
        expansions, next_check = 0, _SHORT_SEARCH
        while heap:
            estimate, _, _, at, parity, score, node = heappop(heap)
            if score > best[parity][at]:
                continue
            if max_score is not None and estimate > max_score:
                break
            if left <= at[0] <= right and top <= at[1] <= bottom and accepts(at):
                arrivals[parity] = score, node
                if not slack or len(arrivals) == 2:
                    break
                max_score = score + slack * _COST_SCALE
                continue
            expansions += 1
            if expansions == next_check:
                if self._is_goal_enclosed(goal, start, best, size, excluded, next_check):
                    break
                next_check *= 4
            diagonal_step = diagonal_cost[parity] * _COST_SCALE
            for to, multiplier, diagonal in exits(at, size):
                if diagonal:
                    next_parity, total = parity ^ flip, score + diagonal_step * multiplier + 3
                else:
                    next_parity, total = parity, score + straight * multiplier + 2
                scores = best[next_parity]
                if (to in scores and scores[to] <= total) or to in excluded:
                    continue
                scores[to] = total
                x, y = to
                far = left - x if x < left else x - right if x > right else 0
                near = top - y if y < top else y - bottom if y > bottom else 0
                if far < near:
                    far, near = near, far
                min_cost = (
                    2 * (far - near) + even * near + (odd - even) * ((near + next_parity) >> 1)
                )
                estimate = total + min_cost * _COST_SCALE + 2 * far + near
                deviation = abs((x - x0) * line_y - (y - y0) * line_x)
                heappush(heap, (estimate, far, deviation, to, next_parity, total, (to, node)))
        return arrivals

    def _list_goal_squares(
        self, goal: _Goal, size: int, excluded: frozenset[Square]
    ) -> list[Square]:
        left, top, right, bottom, accepts = goal
        box = ((x, y) for y in range(top, bottom + 1) for x in range(left, right + 1))
        return [s for s in box if s not in excluded and self.graph.can_fit(s, size) and accepts(s)]

    def _is_goal_enclosed(
        self,
        goal: _Goal,
        start: Square,
        best_costs: _BestCosts,
        size: int,
        excluded: frozenset[Square],
        limit: int,
    ) -> bool:
        """Return whether about `limit` more expansions prove `goal` unreachable."""
        if (goal.right - goal.left + 1) * (goal.bottom - goal.top + 1) > limit:
            return False
        ends = self._list_goal_squares(goal, size, excluded)
        if limit >= _LONG_SEARCH and self.graph.get_component(start).isdisjoint(ends):
            return True
        # Flood from the goal: a small component that the search has not entered is unreachable.
        component = set(ends)
        for at in ends:
            if len(component) > limit or at in best_costs[0] or at in best_costs[1]:
                return False
            for to, _, _ in self.graph.get_exits(at, size):
                if to not in component and to not in excluded:
                    component.add(to)
                    ends.append(to)
        return True

    def compute_reachable(
        self, start: Square, budget: int, size: int, blocked: frozenset[Square]
    ) -> Reachable:
        key = start, budget, size, blocked
        if cached := self._reachable_cache.get(key):
            return cached
        excluded = _expand_blocked(blocked, size)
        diagonal_cost = self.graph.diagonal_cost
        flip = int(diagonal_cost[0] != diagonal_cost[1])
        paths: dict[Square, tuple[int, Path]] = {}
        best = {(start, 0): (0, 0)}
        heap: list[tuple[int, int, Square, int, Path]] = [(0, 0, start, 0, ())]
        while heap:
            cost, length, at, parity, path = heappop(heap)
            if (cost, length) > best[at, parity]:
                continue
            paths.setdefault(at, (cost, path))
            for to, multiplier, diagonal in self.graph.get_exits(at, size):
                total = cost + (diagonal_cost[parity] if diagonal else 2) * multiplier
                if total > budget or to in excluded:
                    continue
                node = to, (parity ^ flip if diagonal else parity)
                score = total, length + 2 + diagonal
                if node not in best or score < best[node]:
                    best[node] = score
                    heappush(heap, (*score, *node, (*path, to)))
        return store_bounded(self._reachable_cache, key, MappingProxyType(paths), 256)
