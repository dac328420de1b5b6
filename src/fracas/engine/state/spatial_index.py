"""An index of a large fight's creatures, by map block and by whether they have effects.

Rules assign `creature.at` directly, so an indexed creature has a subclass that reports the change.
That slows reading `at` a little, so small fights have no index.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from operator import attrgetter
from typing import Any

from fracas.board import Square

#: From this many creatures on, the index saves more than it costs.
MIN_INDEXED_CREATURES = 48
#: The side of a block, in squares.
BLOCK_SIZE = 6
_FILE_ORDER = attrgetter("file_index")


class SpatialIndex:
    """Creates one indexed creature of `creature_type` from each mapping in `values`."""

    def __init__(self, creature_type: type, values: Sequence[dict[str, Any]]) -> None:
        self._blocks: dict[Square, set[Any]] = defaultdict(set)
        self._affected: set[Any] = set()
        self.creatures: list[Any] = []
        indexed = _build_indexed_type(creature_type)
        for index, fields in enumerate(values):
            creature = indexed.__new__(indexed)
            creature.spatial_index, creature.file_index, creature.block = self, index, None
            creature.__init__(**fields)
            self.creatures.append(creature)
        self.objects = [creature for creature in self.creatures if not creature.side]
        self._max_space = max(creature.space for creature in self.creatures)

    def list_nearby(self, at: Square, squares: int) -> list[Any]:
        """Return, in file order, a superset of the creatures within `squares` of `at`."""
        (x, y), blocks = at, self._blocks
        nearby: list[Any] = []
        margin = squares + self._max_space - 1
        columns = range((x - margin) // BLOCK_SIZE, (x + squares) // BLOCK_SIZE + 1)
        rows = range((y - margin) // BLOCK_SIZE, (y + squares) // BLOCK_SIZE + 1)
        if len(columns) * len(rows) > len(blocks):
            return self.creatures
        for row in rows:
            for column in columns:
                if block := blocks.get((column, row)):
                    nearby += block
        nearby.sort(key=_FILE_ORDER)
        return nearby

    def list_affected(self) -> list[Any]:
        """Return, in file order, the creatures that have any effect."""
        return sorted(self._affected, key=_FILE_ORDER)

    def _update_block(self, creature: Any, square: Square) -> None:
        if (block := (square[0] // BLOCK_SIZE, square[1] // BLOCK_SIZE)) != creature.block:
            if creature.block:
                self._blocks[creature.block].remove(creature)
            self._blocks[block].add(creature)
            creature.block = block

    def _update_affected(self, creature: Any, effects: object) -> None:
        (self._affected.add if effects else self._affected.discard)(creature)


@cache
def _build_indexed_type(creature_type: type) -> Any:
    def build_property(name: str, on_change: Callable[[SpatialIndex, Any, Any], None]) -> property:
        slot = getattr(creature_type, name)

        def set_value(creature: Any, value: Any) -> None:
            slot.__set__(creature, value)
            on_change(creature.spatial_index, creature, value)

        return property(slot.__get__, set_value)

    attributes = {
        "__slots__": ("spatial_index", "file_index", "block"),
        "stands_for": creature_type,
        "at": build_property("at", SpatialIndex._update_block),
        "effects": build_property("effects", SpatialIndex._update_affected),
    }
    return type(creature_type.__name__, (creature_type,), attributes)
