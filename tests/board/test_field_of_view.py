"""A field of view is the squares that the board sees one by one."""

from random import Random

import pytest

from fracas.board import Board, Door, Layout, Segment
from fracas.board.regions import build_rectangle, has_square, list_region_squares, list_runs
from fracas.board.terrain import read_rows


def generate_board(seed):
    """Blocks, smoke and doors, and thin walls that are on the grid, on half squares or anywhere."""
    rng = Random(seed)
    width, height = rng.randint(1, 10), rng.randint(1, 9)
    weights = (30, *(rng.choice((0, 1, 4)) for _ in range(4)))
    rows = ["".join(rng.choices(".#*+=", weights, k=width)) for _ in range(height)]

    def generate_segment():
        grain = rng.choice((1, 1, 2, 1000))
        x, y, u, v = (rng.randint(0, n * grain) / grain for n in (width, height) * 2)
        return Segment.from_squares(x, y, *rng.choice(((x, v), (u, y), (u, v))))

    walls = [generate_segment() for _ in range(rng.choice((0, 2, 5)))]
    doors = [Door(f"d{n}", generate_segment(), window=n == 1) for n in range(rng.choice((0, 3)))]
    board = Board(width, height, read_rows(rows, {}), walls, doors)
    return board.under(Layout(frozenset(d.id for d in board.doors if rng.random() < 0.4))), rng


def list_disagreements(seed):
    board, rng = generate_board(seed)
    everywhere = [(x, y) for y in range(board.height) for x in range(board.width)]
    spaces = [(at, size) for at in everywhere for size in (1, 2) if board.can_fit(at, size)]
    return [
        (seed, at, size, differ)
        for at, size in rng.sample(spaces, min(5, len(spaces)))
        if (
            differ := {square for square in everywhere if board.sees(at, square, size)}
            ^ set(list_region_squares(board.get_field_of_view(at, size), board.width))
        )
    ]


@pytest.mark.rule("board.sight")
def test_a_field_of_view_agrees_with_sight_on_every_square():
    assert [result for seed in range(80) for result in list_disagreements(seed)] == []


def test_a_region_does_not_run_on_from_one_row_to_the_next():
    region = build_rectangle((3, 1), (2, 0), 4) | build_rectangle((0, 1), (0, 1), 4)
    assert list_runs(region, 4) == [(2, 0, 2), (0, 1, 1), (2, 1, 2)]
    assert has_square(region, (0, 1), 4)
    assert not any(has_square(region, off, 4) for off in ((4, 0), (-1, 1), (2, -1), (2, 2)))
