"""Data nodes with source locations, and the collector of their faults."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, NoReturn

from fracas.engine.model.fields import sanitize_line
from fracas.engine.ruleset import FaultPath
from fracas.errors import Fault, FileError, InputError
from fracas.files.limits import MAX_DEPTH, MAX_FAULTS, MAX_VALUES

#: The labels that locate a value in a message: ("mira", "weapons", "sword", "damage").
LabelPath = tuple[str, ...]
#: A field left empty. It undoes what `like` or an included file gave, so the default holds.
UNSET = ...

#: Set by a roster's `weapon` column: the weapon is like this one, if there is one.
OPTIONAL_LIKE = "\0like"
#: Set by a roster's columns: fields of a weapon that hold unless it or its stock gives them.
IMPLIED = "\0implied"


class Node(NamedTuple):
    """A dict or list of nodes, or a scalar. Nodes are shared, so none is changed in place."""

    value: Any
    file: str
    line: int | None = None

    def replace_value(self, value: Any) -> Node:
        return Node(value, self.file, self.line)

    def find_field(self, key: str) -> Node | None:
        """Return the node at `key`, or None if it is absent or empty."""
        node: Node | None = self.value.get(key) if isinstance(self.value, dict) else None
        return None if node is None or node.value is UNSET or node.value is None else node

    def omit_keys(self, *keys: str) -> Node:
        return self.replace_value({k: v for k, v in self.value.items() if k not in keys})

    def add_fields(self, **values: Any) -> Node:
        nodes = {k: v if isinstance(v, Node) else self.replace_value(v) for k, v in values.items()}
        return self.replace_value(self.value | nodes)

    def to_data(self) -> Any:
        value = self.value
        if isinstance(value, dict):
            return {key: node.to_data() for key, node in value.items() if node.value is not UNSET}
        return [node.to_data() for node in value] if isinstance(value, list) else value

    def count_nodes(self) -> int:
        value = self.value
        if isinstance(value, dict | list):
            children = value.values() if isinstance(value, dict) else value
            return 1 + sum(map(Node.count_nodes, children))
        return 1

    def find_child(self, step: str | int) -> Node | None:
        if isinstance(self.value, list) and isinstance(step, int):
            return self.value[step] if step < len(self.value) else None
        return self.value.get(str(step)) if isinstance(self.value, dict) else None

    def format_label(self, step: str | int) -> str:
        """Return this node's name in messages. A list item uses its id, else a 1-based index."""
        if isinstance(step, str):
            return step[:40]
        name = self.find_field("id") or self.find_field("name") or self.find_field("like")
        return name.value[:40] if name and isinstance(name.value, str) else str(step + 1)


class SourceLocation(NamedTuple):
    """The value at `path` under `node`, which has `labels` in messages."""

    node: Node
    labels: LabelPath = ()
    path: FaultPath = ()

    def add_steps(self, *steps: str | int) -> SourceLocation:
        return SourceLocation(self.node, self.labels, (*self.path, *steps))


type LocatedFaults = Iterable[tuple[SourceLocation, str]]


def merge_nodes(base: Node, changes: Node) -> Node:
    """Merge mappings recursively. Any other value of `changes` replaces that of `base`."""
    if not (isinstance(base.value, dict) and isinstance(changes.value, dict)):
        return changes
    old = base.value
    return changes.replace_value(
        old | {k: merge_nodes(old[k], v) if k in old else v for k, v in changes.value.items()}
    )


class FaultCollector:
    """Collects faults, so that one reading reports them all."""

    def __init__(self) -> None:
        self._faults: dict[object, Fault] = {}
        self._nodes: list[Node] = []  # kept, so that no other node gets the same `id`
        self._value_count = 0

    def __bool__(self) -> bool:
        return bool(self._faults)

    def add_fault(self, node: Node, labels: LabelPath, cause: str) -> None:
        message = sanitize_line(f"{'.'.join(labels)}: {cause}" if labels else cause)
        # A fault in a definition is one fault, however many creatures are like it.
        self._nodes.append(node)
        self._store_fault((id(node), cause), Fault(node.file, node.line, message))

    def add_at_path(self, node: Node, labels: LabelPath, path: FaultPath, cause: str) -> None:
        """Add a fault at the deepest node along `path` that was written."""
        for step in path:
            child = node.find_child(step)
            node = child or node
            labels = (*labels, child.format_label(step) if child else str(step))
        self.add_fault(node, labels, cause)

    def add_faults(self, faults: LocatedFaults) -> None:
        for location, cause in faults:
            self.add_at_path(*location, cause)

    def _store_fault(self, key: object, fault: Fault) -> None:
        self._faults.setdefault(key, fault)
        if len(self._faults) >= MAX_FAULTS:
            last = Fault(fault.file, None, f"stopped after {MAX_FAULTS} faults")
            raise FileError([*self._sort_faults(), last])

    @contextmanager
    def catch_errors(self, node: Node, labels: LabelPath) -> Iterator[None]:
        """Record an InputError from the block as a fault at `node`."""
        try:
            yield
        except FileError as error:
            if self._value_count > MAX_VALUES or len(self._faults) >= MAX_FAULTS:
                raise
            for fault in error.faults:
                self._store_fault(fault, fault)
        except InputError as error:
            self.add_fault(node, labels, str(error))

    def count_values(self, node: Node, count: int) -> None:
        """Add `count` to the number of values read, and abort past `MAX_VALUES`."""
        self._value_count += count
        if self._value_count > MAX_VALUES:
            self.raise_fault(node, (), f"the encounter has more than {MAX_VALUES:,} values")

    def raise_fault(self, node: Node, labels: LabelPath, cause: str) -> NoReturn:
        self.add_fault(node, labels, cause)
        raise FileError(self._sort_faults())

    def raise_faults(self) -> None:
        if self._faults:
            raise FileError(self._sort_faults())

    def _sort_faults(self) -> list[Fault]:
        faults = list(dict.fromkeys(self._faults.values()))
        files = list(dict.fromkeys(fault.file for fault in faults))
        return sorted(faults, key=lambda fault: (files.index(fault.file), fault.line or 0))


def collect_warnings(located_faults: LocatedFaults) -> tuple[Fault, ...]:
    faults = FaultCollector()
    try:
        faults.add_faults(located_faults)
        faults.raise_faults()
    except FileError as error:
        return error.faults
    return ()


def from_data(data: object, file: str) -> Node:
    """Convert Python `data` to nodes without line numbers."""
    remaining = 2 * MAX_VALUES  # room for the source of any encounter that was within the limits

    def convert_value(value: Any, depth: int) -> Node:
        nonlocal remaining
        if (remaining := remaining - 1) < 0 or depth > MAX_DEPTH:
            limits = f"{MAX_DEPTH} levels or {2 * MAX_VALUES:,} values"
            raise FileError([Fault(file, None, f"the data has more than {limits}")])
        if value is None or isinstance(value, str | float):
            pass
        elif isinstance(value, int):
            value = value if value.bit_length() < 100 else "too large a number"
        elif isinstance(value, Mapping):
            # A YAML 1.1 reader turns a trigger's key `on` into True.
            value = {
                "on" if key is True else str(key): convert_value(item, depth + 1)
                for key, item in value.items()
            }
        elif isinstance(value, list | tuple | set | frozenset):
            items = value if isinstance(value, list | tuple) else sorted(value, key=str)
            value = [convert_value(item, depth + 1) for item in items]
        else:
            value = str(value)
        return Node(value, file)

    return convert_value(data, 0)
