"""Sight against the Shapely oracle, in all eight turns and mirrors."""

import random
from itertools import product
from pathlib import Path

import pytest
from board.scenes import build_board, generate_rows, generate_walls
from board.sight_oracle import compute_view, list_crossing_walls
from shapely import LineString

from fracas.board import compute_gap, list_squares
from fracas.files.maps.uvtt import read_uvtt

pytestmark = pytest.mark.rule(
    "board.sight",
    "board.corners",
    "board.effect",
    "board.cover",
    "board.cover-kinds",
    "board.thin-walls",
)

SIDE = 7
MAPS = Path(__file__).resolve().parents[3] / "shared" / "maps"


def transform_board(flips, rows, walls, windows):
    """The board under one symmetry, and where that takes a space."""

    def transform_point(x, y):
        x, y = SIDE - x if flips[0] else x, SIDE - y if flips[1] else y
        return (y, x) if flips[2] else (x, y)

    def transform_space(at, size=1):
        return tuple(
            map(
                min, transform_point(*at), transform_point(at[0] + size, at[1] + size), strict=False
            )
        )

    def transform_segments(some):
        return [(*transform_point(*s[:2]), *transform_point(*s[2:])) for s in some]

    chars = {
        transform_space((x, y)): char for y, row in enumerate(rows) for x, char in enumerate(row)
    }
    rows = ["".join(chars[x, y] for x in range(SIDE)) for y in range(SIDE)]
    return build_board(
        rows, transform_segments(walls), windows=transform_segments(windows)
    ), transform_space


def check_random_map(seed, chars, wall_count, pairs=12):
    rng = random.Random(seed)
    rows = generate_rows(rng, SIDE, chars)
    walls, windows = (
        generate_walls(rng, SIDE, wall_count),
        generate_walls(rng, SIDE, wall_count // 4),
    )
    boards = [transform_board(flips, rows, walls, windows) for flips in product((0, 1), repeat=3)]
    lines = [LineString([wall[:2], wall[2:]]) for wall in walls + windows]
    seen = set()
    while pairs:
        sizes = rng.choices((1, 1, 1, 2, 3), k=2)
        a, b = ((rng.randint(0, SIDE - n), rng.randint(0, SIDE - n)) for n in sizes)
        filled = list_squares(a, sizes[0]) + list_squares(b, sizes[1])
        if not compute_gap(a, b, *sizes) or any(rows[y][x] in "#+=" for x, y in filled):
            continue
        pairs -= 1
        expected = compute_view(rows, walls, windows, a, b, *sizes)
        seen.add(expected)
        # The standing point is off centre, so a crossed square has no mirror symmetry.
        is_crossed = any(list_crossing_walls(square, lines) for square in filled)
        for board, space in boards[: 1 if is_crossed else None]:
            view = board.view(space(a, sizes[0]), space(b, sizes[1]), *sizes)
            assert view[:4] == expected, (seed, rows, walls, windows, a, b, sizes)
            assert view.cover == bool(view.cover_from)
    return seen


@pytest.mark.parametrize(
    ("chars", "wall_count"),
    [("..#", 0), (".......##+=**%", 0), (".", 12), ("............#=*%", 6)],
    ids=["walls", "terrain", "thin walls", "both"],
)
def test_random_maps(chars, wall_count):
    seen = set().union(*(check_random_map(seed, chars, wall_count) for seed in range(20)))
    assert {(True, True, False, False), (True, True, True, False), (False,) * 4} <= seen


@pytest.mark.parametrize("name", ["godot-test", "headmaster", "red-tower", "uvtt2fgu-sample"])
def test_real_maps(name):
    path = MAPS / f"{name}.dd2vtt"
    if not path.exists():
        pytest.skip(f"{path.name} is somebody else's map, and is not part of the project")
    board = read_uvtt(path.read_bytes(), path.name).build_board()
    rows = ["." * board.width] * board.height
    opaque = [*board.walls, *(door.segment for door in board.doors if not door.window)]
    walls = [wall.to_squares() for wall in opaque]
    windows = [door.segment.to_squares() for door in board.doors if door.window]
    rng = random.Random(name)
    for _ in range(25):
        a, b = rng.sample(board.block((0, 0), board.width, board.height), 2)
        assert board.view(a, b)[:4] == compute_view(rows, walls, windows, a, b), (a, b)
