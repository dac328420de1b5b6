"""One term of an expression: identical dice rolled together."""

from collections.abc import Sequence
from typing import NamedTuple


class Pool(NamedTuple):
    """`size` dice, less the `low` lowest and `high` highest, summed and multiplied by `factor`."""

    size: int
    sides: int
    low: int = 0
    high: int = 0
    halved: bool = False  # Each face counts half, rounded up. `sides` is then even.
    factor: int = 1
    #: The bounds on each die's value. 0 is no limit.
    min_value: int = 0
    max_value: int = 0

    @property
    def keep_count(self) -> int:
        return self.size - self.low - self.high

    @property
    def has_drops(self) -> bool:
        return bool(self.low or self.high)

    @property
    def top_value(self) -> int:
        """The highest value of one die, before clamping."""
        return self.sides // 2 if self.halved else self.sides

    @property
    def is_clamped(self) -> bool:
        return bool(self.min_value or self.max_value)

    def get_face_value(self, face: int) -> int:
        """Return the value of `face` after halving and clamping."""
        value = max((face + 1) // 2 if self.halved else face, self.min_value)
        return min(value, self.max_value) if self.max_value else value

    @property
    def bounds(self) -> tuple[int, int]:
        scale = self.factor * self.keep_count
        low, high = scale * self.get_face_value(1), scale * self.get_face_value(self.sides)
        return min(low, high), max(low, high)

    @property
    def die_notation(self) -> str:
        """The notation that follows the number of dice, as `d6kh3`."""
        name = f"d{self.sides}half" if self.halved else f"d{self.sides}"
        name += f"min{self.min_value}" if self.min_value else ""
        name += f"max{self.max_value}" if self.max_value else ""
        if self.low and self.high:
            return f"{name}dl{self.low}dh{self.high}"
        if self.has_drops:
            return f"{name}{'kh' if self.low else 'kl'}{self.keep_count}"
        return name

    def compute_keep_flags(self, faces: Sequence[int]) -> tuple[bool, ...]:
        flags = [True] * self.size
        if self.has_drops:
            descending_indexes = sorted(range(self.size), key=faces.__getitem__, reverse=True)
            for index in (
                descending_indexes[: self.high] + descending_indexes[self.high + self.keep_count :]
            ):
                flags[index] = False
        return tuple(flags)
