"""Small boards for tests, written out or drawn at random."""

from fracas.board import Board, Door, Segment, format_square, parse_square, read_rows


def build_board(rows, walls=(), doors=(), windows=(), legend=None, diagonals="one"):
    """`rows` are split at spaces; segments are (x1, y1, x2, y2) in squares."""
    rows = rows.split() if isinstance(rows, str) else rows
    portals = [Door(f"door-{n}", Segment.from_squares(*s)) for n, s in enumerate(doors, 1)]
    portals += [
        Door(f"window-{n}", Segment.from_squares(*s), window=True) for n, s in enumerate(windows, 1)
    ]
    terrain = read_rows(rows, legend or {})
    thin = [Segment.from_squares(*wall) for wall in walls]
    return Board(len(rows[0]), len(rows), terrain, thin, portals, diagonals)


def parse_squares(names):
    return tuple(map(parse_square, names.split()))


def format_squares(squares):
    return " ".join(map(format_square, squares))


def generate_rows(rng, side, chars):
    return ["".join(rng.choices(chars, k=side)) for _ in range(side)]


def generate_walls(rng, side, count):
    """Many end on corners, centres or each other, where the mistakes are."""
    walls = []
    while len(walls) < count:
        grain = rng.choice((1, 1, 2, 4, 64))
        x, y = (rng.randint(0, side * grain) / grain for _ in "xy")
        if walls and rng.random() < 0.4:
            x, y = walls[-1][2:]
        end = [n + rng.randint(-2 * grain, 2 * grain) / grain for n in (x, y)]
        if end != [x, y] and all(0 <= n <= side for n in end):
            walls.append((x, y, *end))
    return walls
