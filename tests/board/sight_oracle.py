"""Sight by brute force with Shapely, sharing no geometry with the board.

What a line meets can only change where it passes a vertex, so one line between each two
neighbouring vertices stands for all lines.
"""

from itertools import pairwise, product
from math import atan2, copysign, cos, pi, sin

from shapely import (
    GeometryCollection,
    LineString,
    Point,
    Polygon,
    box,
    get_coordinates,
    get_parts,
    prepare,
    union_all,
)

HAIR = 1e-7
ROUND_THE_CORNER = 1e-5


def build_cell(square, size=1):
    return box(square[0], square[1], square[0] + size, square[1] + size)


def offset_point(corner, angle, distance):
    return corner[0] + distance * cos(angle), corner[1] + distance * sin(angle)


def get_standing_point(square):
    return square[0] + 0.500013, square[1] + 0.500007


def list_crossing_walls(square, walls):
    return [wall for wall in walls if wall.relate_pattern(build_cell(square), "T********")]


def compute_footprint(square, walls):
    """Return `square` minus what `walls` hide from its standing point."""
    origin = get_standing_point(square)
    shadows = []
    for wall in list_crossing_walls(square, walls):
        first, last = (atan2(y - origin[1], x - origin[0]) for x, y in wall.coords)
        middle = first + ((last - first + pi) % (2 * pi) - pi) / 2
        far_points = [offset_point(origin, angle, 99) for angle in (last, middle, first)]
        shadows.append(Polygon([*wall.coords, *far_points]).buffer(0))
    parts = get_parts(build_cell(square) - union_all(shadows))
    return min(parts, key=Point(origin).distance)


def list_viewpoints(at, size, walls):
    """Return (viewpoint, standing point of its square) for each point that a space looks from."""
    viewpoints = []
    for i, j in product((0, 1), repeat=2):
        square = at[0] + i * (size - 1), at[1] + j * (size - 1)
        corner, origin = (square[0] + i, square[1] + j), get_standing_point(square)
        crossing_walls = list_crossing_walls(square, walls)
        if not any(LineString([origin, corner]).crosses(wall) for wall in crossing_walls):
            viewpoints.append((corner, origin))
        if crossing_walls:
            viewpoints.append((origin, origin))
    return list(dict.fromkeys(viewpoints))


class Obstruction:
    def __init__(self, shapes):
        self.shapes = shapes
        prepare(shapes)

    def is_crossed(self, line):
        return bool(self.shapes) and line.intersects(self.shapes).any()


def is_behind_corner(corner, standing_point, angle, shapes):
    """Whether no tiny arc round the corner leads from the viewer's side to `angle`."""
    here = Point(corner)
    shapes = [shape for shape in shapes if shape.distance(here) < 1e-9]
    if not shapes:
        return False
    home = atan2(standing_point[1] - corner[1], standing_point[0] - corner[0])
    diagonal = round(home / (pi / 4)) * pi / 4
    for wall in [shape for shape in shapes if shape.geom_type == "LineString"]:
        for x, y in wall.coords:  # a wall alongside the viewer has a flat end
            direction = atan2(y - corner[1], x - corner[0])
            if (x, y) != corner and cos(direction - diagonal) > 1e-9:
                end = offset_point(corner, direction + copysign(pi / 2, sin(direction - home)), 1)
                shapes.append(LineString([corner, end]))
    for start in (home - 1e-7, home + 1e-7):
        sweep = (angle - start) % (2 * pi)
        for turn in (sweep, sweep - 2 * pi):
            arc = [offset_point(corner, start + turn * i / 12, ROUND_THE_CORNER) for i in range(13)]
            if not LineString(arc).intersects(shapes).any():
                return False
    return True


def compute_view(rows, walls, windows, a, b, a_size=1, b_size=1):
    """(sight, effect, cover, concealment) between two spaces that do not overlap."""
    viewer, target = build_cell(a, a_size), build_cell(b, b_size)
    near = viewer.union(target).convex_hull.buffer(0.01)

    def list_cells(chars):
        actual = (
            build_cell((x, y)) for y, r in enumerate(rows) for x, c in enumerate(r) if c in chars
        )
        return [shape for shape in actual if shape.intersects(near) and not viewer.contains(shape)]

    def list_lines(segments):
        actual = (LineString([s[:2], s[2:]]) for s in segments)
        return [line for line in actual if line.intersects(near)]

    in_smoke = any(target.contains(shape) for shape in list_cells("*"))
    opaque = list_cells("#+") + list_lines(walls)
    solid = Obstruction(opaque + list_cells("=") + list_lines(windows))
    smoke = Obstruction(list_cells("*"))
    blinding = Obstruction(opaque + ([] if in_smoke and viewer.touches(target) else smoke.shapes))
    low = Obstruction([shape for shape in list_cells("%") if shape.intersects(target)])
    outside = box(-1, -1, len(rows[0]) + 1, len(rows) + 1) - box(0, 0, len(rows[0]), len(rows))
    thin_walls = list_lines(walls) + list_lines(windows)
    target_squares = product(range(b[0], b[0] + b_size), range(b[1], b[1] + b_size))
    target = union_all([compute_footprint(square, thin_walls) for square in target_squares])
    shapes = [target, *solid.shapes, *smoke.shapes, *low.shapes]
    cuts = [shape.intersection(target.boundary) for shape in shapes]
    vertices = get_coordinates(GeometryCollection(shapes + cuts)).tolist()

    results = []
    for corner, home in list_viewpoints(a, a_size, thin_walls):
        angles = {atan2(y - corner[1], x - corner[0]) for x, y in vertices}
        angles |= {
            (angle + n * pi / 2 + pi) % (2 * pi) - pi
            for angle in list_wall_angles(solid, corner)
            for n in (1, 3)
        }
        sight = effect = cover = concealment = False
        for first, last in pairwise(sorted({-pi, pi, *angles})):
            angle = (first + last) / 2
            parts = get_parts(
                LineString([corner, offset_point(corner, angle, 99)]).intersection(target)
            )
            inside = GeometryCollection([part for part in parts if part.length > HAIR])
            if last - first < 1e-9 or inside.is_empty:
                continue
            enters = Point(corner).distance(inside)
            start = offset_point(corner, angle, HAIR)
            shortest = LineString([start, offset_point(corner, angle, enters + 2 * HAIR)])
            leaves = Point(corner).hausdorff_distance(inside)
            longest = LineString([start, offset_point(corner, angle, leaves - HAIR)])
            walled = is_behind_corner(corner, home, angle, [outside, *solid.shapes])
            blinded = is_behind_corner(corner, home, angle, [outside, *blinding.shapes])
            sight |= not blinded and not blinding.is_crossed(shortest)
            effect |= not walled and not solid.is_crossed(shortest)
            cover |= walled or solid.is_crossed(longest) or low.is_crossed(longest)
            concealment |= smoke.is_crossed(longest) or (blinded and not walled)
        if sight or effect:
            results.append((not effect, not sight, bool(cover), bool(concealment)))
    if not results:
        return False, False, False, False
    no_effect, _, cover, concealment = min(results)
    return any(not result[1] for result in results), not no_effect, cover, concealment


def list_wall_angles(solid, corner):
    """The directions of the thin walls that a corner stands on."""
    return [
        atan2(y - corner[1], x - corner[0])
        for shape in solid.shapes
        if shape.geom_type == "LineString" and shape.distance(Point(corner)) < 1e-9
        for x, y in shape.coords
    ]
