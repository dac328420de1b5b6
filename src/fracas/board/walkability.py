"""Where a creature can stand, which single steps it can take, and what they cost."""

from collections.abc import Sequence

from fracas.board.limits import store_bounded
from fracas.board.squares import Diagonals, Square, list_squares
from fracas.board.terrain import SLOW, SOLID
from fracas.board.walls import UNIT, Obstacles, has_intersection

# A diagonal step in half squares, after an even and after an odd number of them.
DIAGONAL_COST: dict[Diagonals, tuple[int, int]] = {
    "one": (2, 2),
    "two": (4, 4),
    "alternate": (2, 4),
    "euclidean": (3, 3),
}

_NEIGHBOR_OFFSETS = ((0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1))

Exit = tuple[Square, int, bool]  # (destination, cost multiplier, is_diagonal)
#: Of a path: the cost so far after each step, and how many of its first steps are open.
PathMeasurement = tuple[list[int], int]


class MovementGraph:
    """The legal steps under one layout, computed lazily for each square."""

    def __init__(self, obstacles: Obstacles, diagonals: Diagonals) -> None:
        self.obstacles = obstacles
        self.diagonal_cost = DIAGONAL_COST[diagonals]
        self._fits: dict[tuple[Square, int], bool] = {}
        self._exits: dict[tuple[Square, int], tuple[Exit, ...]] = {}
        self._measurements: dict[tuple[object, ...], PathMeasurement] = {}
        self._last_component: set[Square] = set()

    def can_fit(self, at: Square, size: int) -> bool:
        cached = self._fits.get((at, size))
        if cached is None:
            cached = store_bounded(self._fits, (at, size), self._has_room(at, size))
        return cached

    def get_exits(self, at: Square, size: int) -> tuple[Exit, ...]:
        cached = self._exits.get((at, size))
        if cached is None:
            cached = store_bounded(self._exits, (at, size), self._find_exits(at, size))
        return cached

    def _find_exits(self, at: Square, size: int) -> tuple[Exit, ...]:
        return tuple(
            (to, self._get_cost_multiplier(to, size), bool(dx and dy))
            for dx, dy in _NEIGHBOR_OFFSETS
            if self.can_fit(to := (at[0] + dx, at[1] + dy), size)
            and all(self._is_step_clear(square, dx, dy) for square in list_squares(at, size))
        )

    def get_component(self, start: Square) -> set[Square]:
        """Return all squares connected to `start`. The last result is cached."""
        if start in self._last_component:
            return self._last_component
        width, height, bits, walls, _ = self.obstacles
        barriers = walls.by_square
        region, queue = {start}, [start]
        for square in queue:
            x, y = square
            for dx, dy in _NEIGHBOR_OFFSETS:
                to = x + dx, y + dy
                if to in region or not (0 <= to[0] < width and 0 <= to[1] < height):
                    continue
                is_open = not (dx and dy) and square not in barriers and to not in barriers
                if not bits.get(to, 0) & SOLID and (is_open or self._is_step_clear(square, dx, dy)):
                    region.add(to)
                    queue.append(to)
        if self.can_fit(start, 1):  # From inside a wall, both its sides are in reach.
            self._last_component = region
        return region

    def measure_path(self, start: Square, path: Sequence[Square], size: int) -> PathMeasurement:
        key = start, tuple(path), size
        if cached := self._measurements.get(key):
            return cached
        costs: list[int] = []
        total = diagonals = 0
        open_steps = len(path)
        for to in path:
            for edge in self.get_exits(start, size):
                if edge[0] == to:
                    multiplier = edge[1]
                    break
            else:
                multiplier = self._get_cost_multiplier(to, size)
                open_steps = min(open_steps, len(costs))
            step = 2
            if to[0] != start[0] and to[1] != start[1]:
                step = self.diagonal_cost[diagonals & 1]
                diagonals += 1
            costs.append(total := total + step * multiplier)
            start = to
        return store_bounded(self._measurements, key, (costs, open_steps), 10_000)

    def _get_cost_multiplier(self, at: Square, size: int) -> int:
        bits = self.obstacles.bits
        for square in list_squares(at, size):
            if bits.get(square, 0) & SLOW:
                return 2
        return 1

    def _has_room(self, at: Square, size: int) -> bool:
        width, height, bits, _, _ = self.obstacles
        if not (0 <= at[0] <= width - size and 0 <= at[1] <= height - size):
            return False
        right, bottom = at[0] + size - 1, at[1] + size - 1
        return all(
            not bits.get(square, 0) & SOLID
            and (square[0] == right or self._is_step_clear(square, 1, 0))
            and (square[1] == bottom or self._is_step_clear(square, 0, 1))
            for square in list_squares(at, size)
        )

    def _is_step_clear(self, square: Square, dx: int, dy: int) -> bool:
        """Whether a step from one square cuts no corner and crosses no thin wall."""
        _, _, bits, walls, opened = self.obstacles
        x, y = square
        diagonal = dx and dy
        if diagonal and (bits.get((x + dx, y), 0) | bits.get((x, y + dy), 0)) & SOLID:
            return False
        if not (barriers := walls.by_square):
            return True
        ax, ay = walls.get_standing_point(square)
        bx, by = walls.get_standing_point((x + dx, y + dy))
        cx, cy = (x + (dx > 0)) * UNIT, (y + (dy > 0)) * UNIT
        return not any(
            has_intersection(wall, ax, ay, bx, by)
            or (diagonal and has_intersection(wall, cx, cy, cx, cy))
            for neighbor in {square, (x + dx, y), (x, y + dy), (x + dx, y + dy)}
            for wall, _, door in barriers.get(neighbor, ())
            if door not in opened
        )
