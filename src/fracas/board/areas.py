"""Area shapes. Each function returns its squares within `bounds`, in reading order."""

from collections.abc import Callable
from fractions import Fraction
from functools import wraps
from math import floor

from fracas.board.limits import CACHED_AREA_SQUARES
from fracas.board.squares import Square, compute_direction, format_square
from fracas.errors import InputError

Area = tuple[Square, ...]
Size = tuple[int, int]


def _cache_areas[*Args](compute: Callable[[*Args], Area]) -> Callable[[*Args], Area]:
    """Cache `compute`. The limit is on the total of squares, as one area may have thousands."""
    cache: dict[tuple[*Args], Area] = {}
    square_count = 0

    @wraps(compute)
    def get_area(*args: *Args) -> Area:
        nonlocal square_count
        if (area := cache.get(args)) is None:
            if square_count > CACHED_AREA_SQUARES:
                cache.clear()
                square_count = 0
            area = cache[args] = compute(*args)
            square_count += len(area) + 1
        return area

    return get_area


@_cache_areas
def compute_block(bounds: Size, top_left: Square, width: int, height: int) -> Area:
    left, top = top_left
    columns = range(max(left, 0), min(left + width, bounds[0]))
    return tuple((x, y) for y in range(max(top, 0), min(top + height, bounds[1])) for x in columns)


def compute_burst(bounds: Size, origin: Square, radius: int, size: int) -> Area:
    side = size + 2 * radius
    return compute_block(bounds, (origin[0] - radius, origin[1] - radius), side, side)


@_cache_areas
def compute_disc(bounds: Size, origin: Square, radius: int | Fraction) -> Area:
    limit = floor(radius * radius)
    return tuple(
        (x, y)
        for x, y in compute_burst(bounds, origin, floor(radius), 1)
        if (x - origin[0]) ** 2 + (y - origin[1]) ** 2 <= limit
    )


def _get_front_square(at: Square, toward: Square, size: int) -> Square:
    """Return the square of the space at `at` that is nearest `toward`."""
    x = min(max(toward[0], at[0]), at[0] + size - 1)
    y = min(max(toward[1], at[1]), at[1] + size - 1)
    if (x, y) == toward:
        raise InputError(f"{format_square(toward)} gives no direction; aim at another square")
    return x, y


@_cache_areas
def compute_cone(bounds: Size, at: Square, toward: Square, length: int, size: int) -> Area:
    x0, y0 = front = _get_front_square(at, toward, size)
    dx, dy = compute_direction(front, toward)
    if dx and dy:
        corner = x0 + 1 if dx > 0 else x0 - length, y0 + 1 if dy > 0 else y0 - length
        return compute_block(bounds, corner, length, length)
    return tuple(
        (x, y)
        for x, y in compute_burst(bounds, front, length, 1)
        if abs((x - x0) * dy + (y - y0) * dx) < (x - x0) * dx + (y - y0) * dy
    )


@_cache_areas
def compute_line(
    bounds: Size, origin: Square, toward: Square, length: int, width: int, size: int
) -> Area:
    x0, y0 = _get_front_square(origin, toward, size)
    dx, dy = toward[0] - x0, toward[1] - y0
    # An exact diagonal has no longer axis; this choice keeps its shape when the map is turned.
    if abs(dx) > abs(dy) or dx == dy:
        ahead_x, ahead_y = (1 if dx > 0 else -1), 0
    else:
        ahead_x, ahead_y = 0, (1 if dy > 0 else -1)
    right_x, right_y = -ahead_y, ahead_x
    run, drift = dx * ahead_x + dy * ahead_y, dx * right_x + dy * right_y
    max_side = max(bounds)
    width = min(width, 4 * max_side)
    squares = []
    for step in range(1, min(length, max_side) + 1):
        middle = (2 * step * drift + run) // (2 * run)  # A tie rounds to the right.
        for side in range(middle - (width - 1) // 2, middle + width // 2 + 1):
            x, y = x0 + step * ahead_x + side * right_x, y0 + step * ahead_y + side * right_y
            if 0 <= x < bounds[0] and 0 <= y < bounds[1]:
                squares.append((x, y))
    return tuple(sorted(squares, key=lambda square: square[::-1]))


@_cache_areas
def compute_arc(
    bounds: Size, origin: Square, toward: Square, degrees: int, reach: int | Fraction, size: int
) -> Area:
    if degrees < 1 or 360 % degrees:
        raise InputError(f"an arc of {degrees}° does not divide a circle; try 30, 45, 60 or 90")
    _get_front_square(origin, toward, size)
    # Coordinates are doubled, so that the centre of any space has integer coordinates.
    x0, y0 = 2 * origin[0] + size - 1, 2 * origin[1] + size - 1
    aim_x, aim_y = 2 * toward[0] - x0, 2 * toward[1] - y0
    limit = floor(4 * reach * reach)
    radius, squares = floor(reach), []
    columns = range(max(origin[0] - radius, 0), min(origin[0] + size + radius, bounds[0]))
    for y in range(max(origin[1] - radius, 0), min(origin[1] + size + radius, bounds[1])):
        for x in columns:
            dx, dy = 2 * x - x0, 2 * y - y0
            along = dx * aim_x + dy * aim_y
            if (
                (along > 0 or degrees >= 180)
                and dx * dx + dy * dy <= limit
                and _is_within_half_turn(along, abs(dx * aim_y - dy * aim_x), 360 // degrees)
                and (abs(dx) > size or abs(dy) > size)  # It is outside the space at `origin`.
            ):
                squares.append((x, y))
    return tuple(squares)


def _is_within_half_turn(along: int, across: int, multiplier: int) -> bool:
    """Whether the angle times `multiplier` is at most 180°. Complex products add angles."""
    real, imaginary = along, across
    for _ in range(multiplier - 1):
        if not imaginary:
            return real > 0
        real, imaginary = real * along - imaginary * across, real * across + imaginary * along
        if imaginary < 0:
            return False
    return True
