"""Keeps a scene's state in one integer, so that rolling back costs nothing.

Each field of each creature gets a cell of bits on first use. The cell holds the index of a value,
where 0 is the initial one. Rules see proxies of the creatures, whose fields are properties that
record reads and writes.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

from fracas.engine.model.state import FIXED_FIELDS, Creature, list_mutable_fields
from fracas.engine.odds.budget import BudgetExceededError
from fracas.engine.state.scene import AnyScene, Listener, Scene

CELL_BITS = 16
CELL_MASK = (1 << CELL_BITS) - 1
#: Names of the tallies that every ruleset has. They are cells too.
ATTACKED, HIT, DAMAGE = "#attacked", "#hit", "#damage"


@dataclass(slots=True)
class StateCell:
    shift: int
    mask: int
    values: list[Any]
    indexes: dict[Any, int]


class RecordCells(dict[str, StateCell]):
    """One record's cells, created on demand. `mask` covers them all."""

    def __init__(self, sandbox: Sandbox, original: Any) -> None:
        self.sandbox, self.original, self.mask = sandbox, original, 0

    def __missing__(self, name: str) -> StateCell:
        initial = 0 if name[0] == "#" else getattr(self.original, name)
        shift = self.sandbox.bits
        self.sandbox.bits += CELL_BITS
        cell = self[name] = StateCell(shift, CELL_MASK << shift, [initial], {initial: 0})
        self.mask |= cell.mask
        return cell

    def read_cell(self, name: str) -> Any:
        cell, sandbox = self[name], self.sandbox
        sandbox.reads |= cell.mask & ~sandbox.writes
        return cell.values[(sandbox.state >> cell.shift) & CELL_MASK]

    def write_cell(self, name: str, value: Any) -> None:
        cell, sandbox = self[name], self.sandbox
        if (index := cell.indexes.get(value)) is None:
            index = cell.indexes[value] = len(cell.values)
            if index > CELL_MASK:
                raise BudgetExceededError(f"{name} takes more than {CELL_MASK + 1} values")
            cell.values.append(value)
        sandbox.writes |= cell.mask
        sandbox.state = sandbox.state & ~cell.mask | index << cell.shift


class ObjectCells:
    """The counts of an object that is not among the creatures, kept in its attacker's cells."""

    #: The prefix of those cells' names, and the tally of the object's destruction.
    PREFIX, DOWN = "#@", "down"

    def __init__(self, attacker: Any, object_id: str) -> None:
        self._cells: RecordCells = attacker.cells
        self._prefix = self.PREFIX + object_id

    def read_cell(self, name: str) -> Any:
        return self._cells.read_cell(self._prefix + name)

    def write_cell(self, name: str, value: Any) -> None:
        self._cells.write_cell(self._prefix + name, value)


def _build_tracked_property(name: str) -> property:
    return property(
        lambda self: self.cells.read_cell(name),
        lambda self, value: self.cells.write_cell(name, value),
    )


@cache
def _build_proxy_type(record: type) -> type:
    fields = {name: _build_tracked_property(name) for name in list_mutable_fields(record)}
    attributes = {"__slots__": ("cells",), "stands_for": record, **fields}
    return type(record.__name__, (record,), attributes)


class Sandbox:
    """The state of `scene`, a proxy of `original`. State 0 is that of `original`.

    `original` must not change meanwhile. With `counting`, the state also holds who was attacked and
    hit, their damage, and the ruleset's tallies.
    """

    def __init__(self, original: AnyScene, counting: bool = True) -> None:
        self.state = self.reads = self.writes = self.bits = 0
        self.cells: dict[str, RecordCells] = {}
        creatures = []
        for creature in original.creatures.values():
            proxy = self._build_proxy(creature)
            for name in FIXED_FIELDS:
                setattr(proxy, name, getattr(creature, name))
            self.cells[creature.id] = proxy.cells
            creatures.append(proxy)
        table = self._build_proxy(original.table)
        self.table_cells: RecordCells = table.cells
        self.scene: AnyScene = Scene(original.encounter, creatures, table)
        self.scene.tactics, self.scene.react = dict(original.tactics), original.react
        self.scene.keeps_records = False
        if counting:
            self.scene.install_parts(listener=_CellListener())

    def _build_proxy(self, record: Any) -> Any:
        record_type: type = getattr(record, "stands_for", type(record))
        proxy: Any = object.__new__(_build_proxy_type(record_type))
        proxy.cells = RecordCells(self, record)
        return proxy

    def restore_state(self, state: int = 0) -> None:
        self.state = state
        self.scene.queued.clear()


class _CellListener(Listener):
    """A listener that stores its counts in the proxies' cells."""

    def attacked(self, target: Any) -> None:
        target.cells.write_cell(ATTACKED, 1)

    def hit(self, target: Any) -> None:
        target.cells.write_cell(HIT, 1)

    def hurt(self, target: Any, amount: int, source: Creature | None) -> None:
        self.tally(target, DAMAGE[1:], amount)

    def tally(self, target: Any, name: str, amount: int) -> None:
        cells, key = target.cells, "#" + name
        cells.write_cell(key, cells.read_cell(key) + amount)
