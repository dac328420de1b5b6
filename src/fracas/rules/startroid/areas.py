"""Blasts, bursts and lines: their placement, and the creatures that they affect."""

from typing import NamedTuple

from fracas import kit
from fracas.board import Board, Square, compute_gap, format_square
from fracas.engine import Objection
from fracas.kit import Footprint
from fracas.rules.startroid.profiles import SIGHT, AttackProfile
from fracas.rules.startroid.sheet import Scene, StartroidCreature
from fracas.rules.startroid.targeting import is_affected


class AreaCaster(NamedTuple):
    """The position and attack profile of a creature that is placing an area."""

    board: Board
    at: Square
    space: int
    profile: AttackProfile


class AreaPlacement(NamedTuple):
    aim: Square
    footprint: Footprint
    objection: Objection | None


def get_nearest_square(at: Square, size: int, to: Square) -> Square:
    """Return the square of the space at `at` that is nearest `to`."""
    if size == 1:
        return at
    return min(max(to[0], at[0]), at[0] + size - 1), min(max(to[1], at[1]), at[1] + size - 1)


def place_area(
    scene: Scene, caster: AreaCaster, aim: Square | StartroidCreature, origin: Square | None
) -> AreaPlacement:
    """Return the area aimed at square `aim`, or placed to include creature `aim`."""
    if isinstance(aim, tuple):
        return kit.remembered(scene, _place_on_square, caster, aim, origin)
    near = get_nearest_square(aim.at, aim.space, caster.at)
    return kit.remembered(scene, _place_on_creature, caster, near, origin)


def _place_on_square(
    caster: AreaCaster, aim: Square, origin: Square | None, full_range: bool = False
) -> AreaPlacement:
    """A burst is aimed at its origin, a blast at its top-left square, and a line at its end."""
    board, at, space, profile = caster
    area, objection = profile.area, None
    assert area is not None
    if area.burst is not None:
        if profile.is_close_burst:
            aim = origin or aim
        elif origin not in (None, aim):
            objection = Objection("st.burst", "a burst is aimed at its origin")
        origin, shape = aim, board.burst(aim, area.burst)
    elif size := area.blast:
        origin = origin or _choose_blast_origin(caster, aim, size)
        shape = board.block(aim, size, size)
        if compute_gap(origin, aim, 1, size) != 1:
            reason = f"a blast {size} with that top-left square is not beside its origin"
            objection = Objection("st.blast", reason)
    else:
        origin, shape = origin or get_nearest_square(at, space, aim), ()
        if origin == aim:
            objection = Objection("st.line", "aim a line away from its origin")
        else:
            length = compute_gap(origin, aim)
            if full_range:
                length = _compute_max_line_length(caster, origin, aim)
            shape = board.line(origin, aim, length, area.size)
        if board.distance(origin, aim) > profile.range:
            reason = f"aim a line at a square within its range of {profile.range}"
            objection = Objection("st.line", reason)
    if objection := _find_origin_objection(caster, origin) or objection:
        reason = f"{profile.name} cannot be aimed at {format_square(aim)}: {objection.reason}"
        objection = Objection(objection.rule, reason)
    return AreaPlacement(aim, Footprint(origin, shape), objection)


def _compute_max_line_length(caster: AreaCaster, origin: Square, aim: Square) -> int:
    """Return the length in squares, which is below the range where diagonals cost more."""
    board, max_range = caster.board, caster.profile.range
    line = board.line(origin, aim, max_range)
    excess_lengths = [compute_gap(origin, s) for s in line if board.distance(origin, s) > max_range]
    return min(excess_lengths, default=max_range + 1) - 1


def _find_origin_objection(caster: AreaCaster, origin: Square) -> Objection | None:
    """st.close: `origin` is in the attacker's space. st.area: in range, with line of effect."""
    board, at, space, profile = caster
    if profile.kind == "close":
        gap = compute_gap(at, origin, space)
        return Objection("st.close", "its origin must be in its maker's space") if gap else None
    if board.distance(at, origin, space) > profile.range:
        return Objection("st.area", f"its origin must be within a range of {profile.range}")
    view = board.view(at, origin, space)
    if not (view.effect and board.can_fit(origin)):
        return Objection("st.area", "there is no line of effect to its origin")
    if profile.range == SIGHT and not view.sight:
        return Objection("st.area", "its origin must be in sight")
    return None


def _choose_blast_origin(caster: AreaCaster, corner: Square, size: int) -> Square:
    """Return the legal square beside the block that is nearest the attacker."""
    board, at, _, profile = caster
    ring = [s for s in board.burst(corner, 1, size) if compute_gap(s, corner, 1, size)]
    ring.sort(key=lambda square: (square[0] - at[0]) ** 2 + (square[1] - at[1]) ** 2)
    legal_squares = (square for square in ring if not _find_origin_objection(caster, square))
    return next(legal_squares, ring[0] if ring and profile.kind == "area" else at)


def _place_on_creature(caster: AreaCaster, near: Square, origin: Square | None) -> AreaPlacement:
    """`near` is the creature's nearest square. st.line: a line goes on to its full range."""
    _, at, space, profile = caster
    assert profile.area is not None
    if profile.is_close_burst:
        near = get_nearest_square(at, space, near)
    elif (size := profile.area.blast) and compute_gap(at, near, space) <= profile.range + size:
        near = _choose_blast_corner(caster, near, size)
    return _place_on_square(caster, near, origin, full_range=True)


def _choose_blast_corner(caster: AreaCaster, near: Square, size: int) -> Square:
    """Return the top-left square of a legal block over `near`: `near`, else the most central.

    As a last resort the block crosses the top or left edge, and the result is off the map.
    """
    x, y = near
    corners = [(x - dx, y - dy) for dy in reversed(range(size)) for dx in reversed(range(size))]
    if caster.profile.kind == "close":
        corners = [c for c in corners if compute_gap(caster.at, c, caster.space, size) == 1]

    def rank_corner(corner: Square) -> tuple[bool, bool, int]:
        off_centre = abs(2 * (x - corner[0]) + 1 - size) + abs(2 * (y - corner[1]) + 1 - size)
        return corner != near, min(corner) < 0, off_centre

    corners.sort(key=rank_corner)
    return next((c for c in corners if not _place_on_square(caster, c, None).objection), near)


def list_affected_creatures(
    scene: Scene, attacker: StartroidCreature, profile: AttackProfile, area: Footprint
) -> list[StartroidCreature]:
    """st.origin-effect: return the creatures in `area`. st.burst: it may spare `attacker`."""
    affected = [c for c in area.list_creatures(scene) if is_affected(attacker, profile, c)]
    return [creature for creature in affected if not (creature is attacker and profile.spares_self)]
