import random
from heapq import heappop, heappush
from itertools import pairwise, product

import pytest
from board.scenes import build_board, format_squares, generate_rows, generate_walls, parse_squares
from shapely import LineString, MultiLineString, Point

from fracas.board import Board, Layout, compute_gap, list_squares, parse_terrain

pytestmark = pytest.mark.rule("board.move", "board.diagonals")
SIDE = 9
DIAGONALS = {"one": (2, 2), "two": (4, 4), "alternate": (2, 4), "euclidean": (3, 3)}


def run_dijkstra(rows, diagonals, start, size, blocked, waypoints=()):
    """The least cost of each square once the waypoints are passed, from the rule text alone."""
    chars = {(x, y): char for y, row in enumerate(rows) for x, char in enumerate(row)}

    def get_terrain_symbols(square):
        return {chars.get(part, "#") for part in list_squares(square, size)}

    costs, done, heap = {}, set(), [(0, start, 0, 0)]
    while heap:
        cost, (x, y), odd, passed = heappop(heap)
        while passed < len(waypoints) and waypoints[passed] == (x, y):
            passed += 1
        if (x, y, odd, passed) in done:
            continue
        done.add((x, y, odd, passed))
        if passed == len(waypoints):
            costs.setdefault((x, y), cost)
        for i, j in product((x - 1, x, x + 1), (y - 1, y, y + 1)):
            swept = (
                get_terrain_symbols((i, j))
                | get_terrain_symbols((i, y))
                | get_terrain_symbols((x, j))
            )
            if not swept & set("#=+") and blocked.isdisjoint(list_squares((i, j), size)):
                diagonal = i != x and j != y
                step = DIAGONALS[diagonals][odd] if diagonal else 2
                step *= 2 if get_terrain_symbols((i, j)) & set("~%") else 1
                heappush(heap, (cost + step, (i, j), odd ^ diagonal, passed))
    return costs


@pytest.mark.parametrize("diagonals", DIAGONALS)
def test_paths_cost_what_dijkstra_says(diagonals):
    outcomes = set()
    for seed in range(25):
        rng = random.Random(seed)
        size = rng.choice((1, 1, 2))
        rows = generate_rows(rng, SIDE, "." * 9 * size + "#=~~%")
        board = build_board(rows, diagonals=diagonals)
        free = [square for square in board.block((0, 0), SIDE, SIDE) if board.can_fit(square, size)]
        start = rng.choice(free)
        blocked = frozenset(rng.sample(free, 4)) - set(list_squares(start, size))
        costs = run_dijkstra(rows, diagonals, start, size, blocked)

        def check_path_cost(path, board=board, start=start, size=size, blocked=blocked):
            outcomes.add(path is None)
            for a, b in pairwise((start, *(path or ()))):
                assert board.can_step(a, b, size)
                assert blocked.isdisjoint(list_squares(b, size))
            return None if path is None else board.path_cost(start, path, size)

        reachable = board.compute_reachable(start, 11, size, blocked)
        assert {s: n for s, (n, _) in reachable.items()} == {
            s: n for s, n in costs.items() if n <= 11
        }
        assert all(check_path_cost(path) == n for n, path in reachable.values())
        stops = rng.sample(free, 3)
        whole = run_dijkstra(rows, diagonals, start, size, blocked, stops)
        assert check_path_cost(board.route(start, stops, size, blocked)) == whole.get(stops[-1])
        for goal in rng.sample(free, 8):
            assert check_path_cost(board.route(start, [goal], size, blocked)) == costs.get(goal)
            reach = rng.choice((1, 1, 2, 5))
            occupied = frozenset(rng.sample(free, 9)) - set(list_squares(start, size))
            ends = {
                square: n
                for square, n in costs.items()
                if (square != start) <= compute_gap(square, goal, size) <= reach
                and board.has_line_of_effect(square, goal, size)
                and occupied.isdisjoint(list_squares(square, size))
            }
            path = board.find_approach(start, goal, size, 1, reach, blocked, occupied)
            assert check_path_cost(path) == min(ends.values(), default=None)
            assert not path or path[-1] in ends
    assert outcomes == {True, False}


def test_steps_cross_no_thin_wall_and_cut_no_corner():
    for seed in range(6):
        walls = generate_walls(random.Random(seed), 6, 10)
        board, lines = (
            build_board(["." * 6] * 6, walls),
            MultiLineString([(w[:2], w[2:]) for w in walls]),
        )
        for a in board.block((0, 0), 6, 6):
            for b in set(board.burst(a, 1)) - {a}:
                step = LineString([(x + 0.50013, y + 0.50007) for x, y in (a, b)])
                corner = Point(max(a[0], b[0]), max(a[1], b[1]))
                cuts = a[0] != b[0] and a[1] != b[1] and lines.intersects(corner)
                assert board.can_step(a, b) == (not cuts and not lines.intersects(step))


def test_a_step_is_to_an_adjacent_square_round_any_corner():
    board = build_board(".#. ...")
    assert not any(board.can_step((0, 0), square) for square in parse_squares("A1 B1 B2 C2"))
    assert format_squares(board.route((0, 0), parse_squares("C1"))) == "A2 B2 C2 C1"


def test_a_corridor_between_walls_through_the_centres_can_be_walked_but_not_left():
    board = build_board("... ... ...", [(0.5, 0, 0.5, 3), (1.5, 0, 1.5, 3)])
    assert set(board.compute_reachable((0, 0), 99)) == set(parse_squares("A1 A2 A3"))


def test_a_large_creature_neither_straddles_a_thin_wall_nor_squeezes_through_a_gap():
    board = build_board(".... .... ....", [(2, 0, 2, 2)])
    assert board.can_fit((0, 0), 2)
    assert not any(board.can_fit(square, 2) for square in parse_squares("B1 B2 D1"))
    assert board.route((0, 0), parse_squares("C1"), 2) is None
    assert board.route((0, 0), parse_squares("C1")) is not None


def test_ties_go_to_the_straightest_path():
    board = Board(9, 9)
    assert format_squares(board.route((0, 4), parse_squares("E5"))) == "B5 C5 D5 E5"
    assert format_squares(board.route((0, 0), parse_squares("G3"))) == "B1 C2 D2 E2 F3 G3"
    assert format_squares(board.find_approach((0, 4), (4, 4))) == "B5 C5 D5"


def test_trim_counts_alternate_diagonals_along_the_whole_move():
    board, path = Board(9, 9, diagonals="alternate"), parse_squares("B2 C2 D3 E4")
    assert [len(board.trim_path((0, 0), path, n)) for n in (1, 2, 7, 8, 9, 10)] == [
        0,
        1,
        2,
        3,
        3,
        4,
    ]


@pytest.mark.parametrize(
    ("board", "door"),
    [(build_board("..+.."), "C1"), (build_board(".....", doors=[(2, 0, 2, 1)]), "door-1")],
)
def test_approach_through_a_closed_door(board, door):
    assert board.find_approach(*parse_squares("A1 E1")) is None
    assert (
        format_squares(board.find_approach(*parse_squares("A1 E1"), through_doors=True))
        == "B1 C1 D1"
    )
    assert (
        format_squares(board.under(Layout().toggle(door)).find_approach(*parse_squares("A1 E1")))
        == "B1 C1 D1"
    )


def test_approach_stops_at_the_door_that_the_goal_is_behind_and_takes_no_window():
    door, window = (
        build_board("...", doors=[(2, 0, 2, 1)]),
        build_board("...", windows=[(1, 0, 1, 1)]),
    )
    assert format_squares(door.find_approach(*parse_squares("A1 C1"), through_doors=True)) == "B1"
    assert window.find_approach(*parse_squares("A1 C1"), through_doors=True) is None


def test_a_goal_that_is_shut_in_is_given_up_without_searching_the_map():
    ring = set(Board(500, 500).burst((20, 20), 2)) - set(Board(500, 500).burst((20, 20), 1))
    board = Board(500, 500, dict.fromkeys(ring, parse_terrain("wall")))
    assert board.route((5, 5), [(20, 20)]) is None
    assert board.find_approach((5, 5), (20, 20)) is None
    assert board.find_approach((5, 5), (40, 5), occupied=frozenset(board.burst((40, 5), 1))) is None
    assert len(board._movement_graph._exits) < 1000


@pytest.mark.parametrize("thin", [False, True])
def test_a_long_search_finds_the_one_gap_or_that_there_is_none(thin):
    def build_divided_board(rows):
        if thin:
            return build_board(["." * 150] * 150, [(75.25, 0, 75.25, rows)])
        return Board(150, 150, {(75, y): parse_terrain("wall") for y in range(rows)})

    assert (75, 149) in build_divided_board(149).route((0, 0), [(149, 0)])
    assert build_divided_board(150).route((0, 0), [(149, 0)]) is None
    assert build_divided_board(150).find_approach((70, 0), (80, 0), reach=12) is None
