"""The scene of one simulated fight, which behaves like any other but is faster to read."""

from collections.abc import Sequence
from typing import Any
from weakref import proxy

from fracas.board import Layout
from fracas.engine.encounter import Encounter
from fracas.engine.model.state import Table
from fracas.engine.state.scene import Scene
from fracas.engine.state.spatial_index import MIN_INDEXED_CREATURES, SpatialIndex

_LAYOUT: Any = vars(Table)["layout"]


class SimulatedScene(Scene[Any, Any]):
    """Builds its own creatures and table from their field values.

    Rules read the board several times per attack. An ordinary scene checks each time whether the
    layout changed. Here the table reports changes, so `board` is a plain attribute.
    """

    __slots__ = ("board",)

    def __init__(
        self, encounter: Encounter, creatures: Sequence[dict[str, Any]], table: dict[str, Any]
    ) -> None:
        creature_class = encounter.ruleset.creature
        spatial_index = None
        if len(creatures) >= MIN_INDEXED_CREATURES:
            spatial_index = SpatialIndex(creature_class, creatures)
            instances = spatial_index.creatures
        else:
            instances = [creature_class(**values) for values in creatures]
        self.encounter = encounter
        super().__init__(encounter, instances, _ReportingTable(self, table))
        self.spatial_index = spatial_index


class _ReportingTable(Table):
    __slots__ = ("_scene",)
    stands_for = Table

    def __init__(self, scene: SimulatedScene, values: dict[str, Any]) -> None:
        # A strong reference would form a cycle that only the garbage collector frees.
        self._scene = proxy(scene)
        super().__init__(**values)

    def _set_layout(self, layout: Layout) -> None:
        _LAYOUT.__set__(self, layout)
        self._scene.board = self._scene.encounter.board.under(layout)

    layout = property(_LAYOUT.__get__, _set_layout)
