"""Uncached sight on a real map beside 200 rolls of the d20 package, and the cost of paths.

python benchmarks/sight.py [MAP.dd2vtt]
"""

import random
import sys
from pathlib import Path
from time import process_time

import d20

from fracas.board import Board
from fracas.files.maps.uvtt import read_uvtt

DEFAULT_MAP = Path(__file__).resolve().parents[2] / "shared" / "maps" / "godot-test.dd2vtt"
ROUNDS = 10
PAIRS = 200


def time_calls(function, calls):
    """Return the mean CPU time of `function` over the argument tuples in `calls`."""
    start = process_time()
    for arguments in calls:
        function(*arguments)
    return (process_time() - start) / len(calls)


def main():
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else DEFAULT_MAP
    if not path.is_file():
        sys.exit(f"{path} not found; name a Universal VTT map to measure")
    imported = read_uvtt(path.read_bytes(), path.name)
    squares = [(x, y) for x in range(imported.width) for y in range(imported.height)]
    rng = random.Random(1)
    totals = {}

    def record_time(label, function, calls):
        totals[label] = totals.get(label, 0) + time_calls(function, calls) / ROUNDS

    for _ in range(ROUNDS):
        pairs = list(dict.fromkeys(tuple(rng.sample(squares, 2)) for _ in range(PAIRS)))
        board = imported.build_board()  # new each round, so indexing its walls is paid for too
        record_time("200 rolls of d20", lambda: [d20.roll("1d20+7") for _ in range(200)], [()] * 5)
        record_time("view, uncached", board.view, pairs)
        record_time("view, cached", board.view, pairs * 50)
        record_time(
            "new board and one view", lambda a, b: imported.build_board().view(a, b), pairs[:10]
        )
        for side in (20, 500):
            field = Board(side, side)
            near = [[(rng.randrange(12), rng.randrange(12)) for _ in "ab"] for _ in range(PAIRS)]
            record_time(f"approach on {side} × {side}, uncached", field.find_approach, near)
            record_time(f"approach on {side} × {side}, cached", field.find_approach, near * 20)

    for label, mean in totals.items():
        print(f"{label:34}{mean * 1e6:10.1f} µs")
    ratio = totals["view, uncached"] / totals["200 rolls of d20"]
    print(f"Uncached sight on {path.name} takes {ratio:.3f}× the 200 rolls.")


if __name__ == "__main__":
    main()
