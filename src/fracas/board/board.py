"""The board: a map, and its queries for terrain, doors, sight and movement."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from fracas.board.doorways import group_doorways
from fracas.board.exposure import Exposure
from fracas.board.field_of_view import FieldOfViewCache
from fracas.board.grid import BoardGrid
from fracas.board.limits import store_bounded
from fracas.board.paths import NO_SQUARES, Path, PathFinder, Reachable
from fracas.board.regions import Region
from fracas.board.sight import Sight, View
from fracas.board.squares import (
    Diagonals,
    Square,
    compute_gap,
    format_square,
    get_reading_order,
    list_squares,
)
from fracas.board.terrain import FLOOR, OPAQUE, SOLID, Layout, Terrain, get_terrain_bits, read_rows
from fracas.board.walkability import MovementGraph
from fracas.board.walls import (
    STAND_X,
    UNIT,
    Barrier,
    Door,
    Obstacles,
    Point,
    Segment,
    WallIndex,
    check_segments,
)
from fracas.errors import InputError

_INITIAL_LAYOUT = Layout()
_MAX_LAYOUTS = 4096
_MAX_GEOMETRIES = 48

_Geometry = tuple[Sight, PathFinder]


class Board(BoardGrid):
    """An immutable map. `under` returns it with doors toggled or squares repainted.

    Costs and budgets of movement are in half squares.
    """

    def __init__(
        self,
        width: int,
        height: int,
        terrain: Mapping[Square, Terrain] = frozendict(),
        walls: Sequence[Segment] = (),
        doors: Sequence[Door] = (),
        diagonals: Diagonals = "one",
    ) -> None:
        super().__init__(width, height, diagonals)
        check_segments([*walls, *(door.segment for door in doors if door.segment)])
        self._terrain = dict(terrain)
        for door in doors:
            if door.square and self._terrain.get(door.square, FLOOR).name != "door":
                self._terrain[door.square] = Terrain("door")
        for square in self._terrain:
            if not self.has_square(square):
                raise InputError(f"{format_square(square)} is off the {width} × {height} map")
        box = 0, 0, width * UNIT, height * UNIT
        self.walls = tuple(part for wall in walls if (part := wall.clip_to_box(*box)))
        self._thin_doors = tuple(
            door._replace(segment=part)
            for door in doors
            if door.segment and (part := door.segment.clip_to_box(*box))
        )
        self.layout = _INITIAL_LAYOUT
        self._painted: dict[Square, Terrain] = {}
        self._doorways = {doorway.door.id: doorway for doorway in group_doorways(self._thin_doors)}
        self._door_ids = {
            p.id: name for name, doorway in self._doorways.items() for p in doorway.parts
        }
        parts = [part._replace(id=self._door_ids[part.id]) for part in self._thin_doors]
        self._wall_index = index = WallIndex(self.walls, parts)
        self._wall_exposure = Exposure(index, lambda barrier: barrier.door is None)
        self._barrier_exposure = Exposure(index, lambda barrier: bool(barrier.bits & OPAQUE))
        self._original = self
        self._layouts: dict[Layout, Board] = {}
        self._geometries: dict[object, _Geometry] = {}

    @classmethod
    def from_rows(
        cls,
        rows: Sequence[str],
        legend: Mapping[str, Terrain] = frozendict(),
        diagonals: Diagonals = "one",
    ) -> Board:
        """Build a board from a character map, whose `rows` must have equal lengths."""
        terrain = read_rows(rows, legend)
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                raise InputError(
                    f"row {number} of the map has {len(row)} squares, but row 1 has {len(rows[0])}"
                )
        return cls(len(rows[0]), len(rows), terrain, diagonals=diagonals)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._original is not self:
            return Board.under, (self._original, self.layout)
        return Board, (*self._bounds, self._terrain, self.walls, self._thin_doors, self.diagonals)

    def __repr__(self) -> str:
        return f"<Board {self.width} × {self.height}, diagonals {self.diagonals}>"

    # Layouts

    def under(self, layout: Layout) -> Board:
        """Return the initial map with the changes in `layout`."""
        if layout == _INITIAL_LAYOUT:
            return self._original
        if (board := self._layouts.get(layout)) is None:
            board = object.__new__(Board)
            board.__dict__ = {k: v for k, v in vars(self).items() if k not in _PER_LAYOUT}
            # A layout may name any part of a door.
            toggled = frozenset(self._door_ids.get(name, name) for name in layout.toggled)
            board.layout, board._painted = Layout(toggled, layout.painted), dict(layout.painted)
            store_bounded(self._layouts, layout, board, _MAX_LAYOUTS)
        return board

    @cached_property
    def _geometry(self) -> _Geometry:
        """Sight and paths. Layouts with the same obstacles share them, even if cover AP differs."""
        changed = tuple(
            (square, get_terrain_bits(new), new.name == "door")
            for square, new in self.layout.painted
            if get_terrain_bits(old := self._terrain.get(square, FLOOR)) != get_terrain_bits(new)
            or old.name != new.name
        )
        key = self.layout.toggled, changed
        if (cached := self._geometries.get(key)) is not None:
            return cached
        terrain = {**self._terrain, **self._painted}
        bits = {at: flags for at, tile in terrain.items() if (flags := get_terrain_bits(tile))}
        for door in self.doors:
            if door.square and self.is_open(door.id):
                bits[door.square] &= ~(OPAQUE | SOLID)
        obstacles = Obstacles(self.width, self.height, bits, self._wall_index, self.layout.toggled)
        if len(self._geometries) >= _MAX_GEOMETRIES:
            self._geometries.clear()
            self._layouts.clear()  # They would keep the dropped ones alive.
        geometry = Sight(obstacles), PathFinder(MovementGraph(obstacles, self.diagonals))
        self._geometries[key] = geometry
        return geometry

    @cached_property
    def _views(self) -> dict[tuple[Square, Square, int, int], View]:
        return self._geometry[0].views

    @cached_property
    def _field_of_view_cache(self) -> FieldOfViewCache:
        return FieldOfViewCache(self._geometry[0])

    @cached_property
    def _movement_graph(self) -> MovementGraph:
        return self._geometry[1].graph

    @cached_property
    def _with_doors_open(self) -> Board:
        doors = {door.id for door in self.doors if not door.window}
        return self.under(Layout(self.layout.toggled | doors, self.layout.painted))

    # Terrain and doors

    def get_terrain(self, square: Square) -> Terrain:
        """Return the terrain of `square`. An open door is still a door: see `is_open`."""
        return self._painted.get(square) or self._terrain.get(square, FLOOR)

    def can_fit(self, at: Square, size: int = 1) -> bool:
        """Whether a space is on the map, outside all blockers and not split by a thin wall."""
        return self._movement_graph.can_fit(at, size)

    @cached_property
    def doors(self) -> tuple[Door, ...]:
        """The `+` doors in reading order, then the thin doors and windows."""
        terrain = {**self._terrain, **self._painted}
        squares = [square for square, tile in terrain.items() if tile.name == "door"]
        squares.sort(key=get_reading_order)
        thin_doors = (doorway.door for doorway in self._doorways.values())
        return (*(Door(format_square(s), square=s) for s in squares), *thin_doors)

    def find_door(self, name: str) -> Door | None:
        """Return the door whose id, or a part's id, is `name` in any letter case."""
        return self._door_names.get(name.casefold())

    @cached_property
    def _door_names(self) -> dict[str, Door]:
        return {
            part.id.casefold(): door for door in self.doors for part in self.get_door_parts(door)
        }

    def get_door_parts(self, door: Door) -> tuple[Door, ...]:
        return self._doorways[door.id].parts if door.segment else (door,)

    def is_open(self, door_id: str) -> bool:
        return self._door_ids.get(door_id, door_id) in self.layout.toggled

    def list_doors_at(self, square: Square) -> tuple[Door, ...]:
        """Return the doors on `square` or along its edges."""
        return self._list_doors_near(square, 1, 0, 0)

    def list_doors_beside(self, at: Square, size: int = 1) -> tuple[Door, ...]:
        """Return the doors that a space can open: adjacent ones and thin ones within half a square.

        A door behind a thin wall is left out.
        """
        doors = self._list_doors_near(at, size, 1, STAND_X)
        if not self.walls:
            return doors
        return tuple(
            door
            for door in doors
            if any(
                self._wall_exposure.is_exposed(segment, square)
                for segment in self._list_door_segments(door)
                for square in list_squares(at, size)
            )
        )

    def _list_door_segments(self, door: Door) -> list[Segment]:
        """Return the parts of a thin door, or the diagonals of a door that fills a square."""
        if door.square is None:
            return [part.segment for part in self.get_door_parts(door) if part.segment]
        x, y = door.square
        return [Segment.from_squares(x, y, x + 1, y + 1), Segment.from_squares(x + 1, y, x, y + 1)]

    def is_facing(self, square: Square, segment: Segment) -> bool:
        """Return whether `segment` is within half a square of `square`, behind no wall or door."""
        return self._barrier_exposure.is_exposed(segment, square)

    def list_opaque_barriers(self, square: Square) -> list[Barrier]:
        """Return the thin walls and closed thin doors that touch `square`."""
        return [
            barrier
            for barrier in self._wall_index.by_square.get(square, ())
            if barrier.bits & OPAQUE and barrier.door not in self.layout.toggled
        ]

    def get_standing_point(self, square: Square) -> Point:
        """Return the point that decides which side of a thin wall `square` is on."""
        return self._wall_index.get_standing_point(square)

    def _list_doors_near(
        self, at: Square, size: int, max_gap: int, margin: int
    ) -> tuple[Door, ...]:
        left, top, side = at[0] * UNIT - margin, at[1] * UNIT - margin, size * UNIT + 2 * margin
        box = left, top, left + side, top + side
        return tuple(
            door
            for door in self.doors
            if (door.square and compute_gap(at, door.square, size) <= max_gap)
            or any(
                part.segment and part.segment.clip_to_box(*box)
                for part in self.get_door_parts(door)
            )
        )

    # Sight

    def view(self, a: Square, b: Square, a_size: int = 1, b_size: int = 1) -> View:
        """Return sight, effect, cover and concealment from the space at `a` to that at `b`."""
        key = a, b, a_size, b_size
        return self._views.get(key) or self._geometry[0].get_view(a, b, a_size, b_size)

    def sees(self, a: Square, b: Square, a_size: int = 1, b_size: int = 1) -> bool:
        return self.view(a, b, a_size, b_size).sight

    def get_field_of_view(self, at: Square, size: int = 1) -> Region:
        """Return the squares that the space at `at` sees."""
        return self._field_of_view_cache.get_field(at, size)

    def has_line_of_effect(self, a: Square, b: Square, a_size: int = 1, b_size: int = 1) -> bool:
        view = self._views.get((a, b, a_size, b_size)) or self.view(a, b, a_size, b_size)
        return view.effect

    def list_reached_squares(
        self, origin: Square, squares: Iterable[Square], size: int = 1
    ) -> tuple[Square, ...]:
        """Return those `squares` to which the space at `origin` has line of effect, in order."""
        if self._geometry[0].is_empty and self.has_square(origin):
            return tuple(filter(self.has_square, squares))
        return tuple([square for square in squares if self.view(origin, square, size).effect])

    # Movement

    def can_step(self, a: Square, b: Square, size: int = 1) -> bool:
        """Whether `b` is adjacent and open, with no corner cut and no thin wall crossed."""
        for step in self._movement_graph.get_exits(a, size):  # noqa: SIM110 (hot path)
            if step[0] == b:
                return True
        return False

    def path_cost(self, start: Square, path: Sequence[Square], size: int = 1) -> int:
        """Return the cost of `path` from `start`, taken as one move."""
        return self._movement_graph.measure_path(start, path, size)[0][-1] if path else 0

    def trim_path(self, start: Square, path: Sequence[Square], budget: int, size: int = 1) -> Path:
        """Return the longest prefix of `path` that costs at most `budget`."""
        costs, _ = self._movement_graph.measure_path(start, path, size)
        return tuple(path[: bisect_right(costs, budget)])

    def count_open_steps(self, start: Square, path: Sequence[Square], size: int = 1) -> int:
        """Return the number of steps of `path` before the first blocked one."""
        return self._movement_graph.measure_path(start, path, size)[1]

    def list_traversed_squares(
        self, start: Square, path: Path, budget: int, size: int = 1
    ) -> frozenset[Square]:
        """Return the squares covered along `path`; none if it is blocked or over `budget`."""
        costs, open_steps = self._movement_graph.measure_path(start, path, size)
        if not costs or open_steps < len(costs) or costs[-1] > budget:
            return NO_SQUARES
        if size == 1:
            return frozenset(path)
        return frozenset([*list_squares(at, size) for at in path])

    def route(
        self,
        start: Square,
        waypoints: Sequence[Square],
        size: int = 1,
        blocked: frozenset[Square] = NO_SQUARES,
        budget: int | None = None,
    ) -> Path | None:
        """Return the cheapest path through `waypoints` that avoids `blocked`, without `start`.

        With a `budget`, it ends early at the first waypoint that costs more than that to reach.
        """
        return self._geometry[1].find_route(start, waypoints, size, blocked, budget)

    def compute_reachable(
        self, start: Square, budget: int, size: int = 1, blocked: frozenset[Square] = NO_SQUARES
    ) -> Reachable:
        """Return the (cost, path) of each square within `budget` of `start`, cheapest first."""
        return self._geometry[1].compute_reachable(start, budget, size, blocked)

    def find_approach(
        self,
        start: Square,
        goal: Square,
        size: int = 1,
        goal_size: int = 1,
        reach: int = 1,
        blocked: frozenset[Square] = NO_SQUARES,
        occupied: frozenset[Square] = NO_SQUARES,
        through_doors: bool = False,
    ) -> Path | None:
        """Return the cheapest path to within `reach` of `goal`, with line of effect to it.

        It is empty if `start` qualifies, and None if no path exists. It never ends on `occupied`.
        With `through_doors` it may pass closed doors, though not windows: a step that `can_step`
        refuses, or an end without line of effect, then means that there is a door to open.
        """
        sight, paths = self._geometry
        query = sight, start, goal, size, goal_size, reach
        if not through_doors:
            return paths.find_approach(query, blocked, occupied)
        open_sight, paths = self._with_doors_open._geometry
        if (path := paths.find_approach(query, blocked, occupied)) is not None:
            return path
        # A creature directly behind a door leaves free squares only on this side of it.
        return paths.find_approach((open_sight, *query[1:]), blocked, occupied)


_PER_LAYOUT = {name for name, value in vars(Board).items() if isinstance(value, cached_property)}
