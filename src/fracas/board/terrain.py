"""What fills a square, and what a fight has changed about the map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fracas.board.limits import MAX_SIDE
from fracas.board.squares import Square, format_square
from fracas.errors import InputError, format_suggestion

# What sight and movement need to know of a square or a thin wall, as bits.
OPAQUE = 1  # a physical blocker of sight
SOLID = 2  # stops movement and effect
SMOKE = 4
LOW = 8
WORN = 16  # has no armour points left, so gives no cover
HAZE = 32  # fog or darkness
SLOW = 64

_KINDS = {
    "floor": (".", 0),
    "wall": ("#", OPAQUE | SOLID),
    "door": ("+", OPAQUE | SOLID),
    "forcefield": ("=", SOLID),
    "smoke": ("*", SMOKE),
    "low-cover": ("%", LOW | SLOW),
    "difficult": ("~", SLOW),
}


@dataclass(frozen=True, slots=True)
class Terrain:
    """One kind of square. A door's properties are those it has while closed."""

    name: str = "floor"
    height: int = 0
    dark: bool = False
    fog: bool = False
    arduous: bool = False
    cover_ap: int | None = None

    def __post_init__(self) -> None:
        if self.name not in _KINDS:
            hint = format_suggestion(self.name, _KINDS)
            raise InputError(f"unknown terrain {self.name[:40]!r}{hint}")

    @property
    def char(self) -> str:
        return _KINDS[self.name][0]

    @property
    def blocks_move(self) -> bool:
        return bool(_KINDS[self.name][1] & SOLID)

    @property
    def blocks_effect(self) -> bool:
        return self.blocks_move

    @property
    def low_cover(self) -> bool:
        return self.name == "low-cover"

    @property
    def difficult(self) -> bool:
        """Arduous ground is difficult too; low cover only costs as much."""
        return self.name == "difficult" or self.arduous


def get_terrain_bits(terrain: Terrain) -> int:
    return (
        _KINDS[terrain.name][1]
        | (WORN if terrain.cover_ap == 0 else 0)
        | (HAZE if terrain.dark or terrain.fog else 0)
        | (SLOW if terrain.arduous else 0)
    )


TERRAIN = frozendict({char: Terrain(name) for name, (char, _) in _KINDS.items()})
FLOOR = TERRAIN["."]


def parse_terrain(name: str) -> Terrain:
    """Parse a terrain's character or name, such as `%`, `Low cover` or `low_cover`."""
    return TERRAIN.get(name) or Terrain("-".join(name.casefold().replace("_", " ").split()))


def check_size(width: int, height: int) -> None:
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise InputError(
            f"the map is {width} × {height} squares; each side must be from 1 to {MAX_SIDE}"
        )


def read_rows(rows: Sequence[str], legend: Mapping[str, Terrain]) -> dict[Square, Terrain]:
    """Return the terrain of each square in `rows` that is not plain floor."""
    check_size(max(map(len, rows), default=0), len(rows))
    terrain_by_char = {**TERRAIN, **legend}
    floors = {char for char, terrain in terrain_by_char.items() if terrain == FLOOR}
    squares = {}
    for y, row in enumerate(rows):
        for x, char in enumerate(row):
            if char not in terrain_by_char:
                raise InputError(
                    f"unknown map character {char!r} at {format_square((x, y))}; "
                    f"use one of {' '.join(terrain_by_char)} or add it to the legend"
                )
            if char not in floors:
                squares[x, y] = terrain_by_char[char]
    return squares


class Layout(NamedTuple):
    """What has changed on the map since the fight began."""

    toggled: frozenset[str] = frozenset()
    painted: tuple[tuple[Square, Terrain], ...] = ()

    def toggle(self, door_id: str) -> Layout:
        """Return a layout with the state of `door_id` inverted."""
        return Layout(self.toggled ^ {door_id}, self.painted)

    def paint_square(self, square: Square, terrain: Terrain) -> Layout:
        """Return a layout with `terrain` on `square`. It is independent of painting order."""
        painted = {**dict(self.painted), square: terrain}
        return Layout(self.toggled, tuple(sorted(painted.items())))
