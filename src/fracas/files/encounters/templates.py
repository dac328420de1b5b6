"""Expands `like` references, and bare ids in lists of weapons."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from fracas.engine.model.fields import slugify_name
from fracas.engine.ruleset import Ruleset
from fracas.errors import format_suggestion
from fracas.files.encounters.document import (
    find_node_id,
    format_repeated_id,
    get_define_shape,
    index_definitions,
    parse_file,
)
from fracas.files.limits import MAX_LIKES
from fracas.files.parsing.normalization import NodeNormalizer
from fracas.files.parsing.shapes import get_gear_shapes
from fracas.files.parsing.text import normalize_key, quote_value
from fracas.files.parsing.tree import (
    IMPLIED,
    OPTIONAL_LIKE,
    FaultCollector,
    LabelPath,
    Node,
    merge_nodes,
)

CREATURES = "creatures"
Entries = dict[str, dict[str, Node]]


def _get_catalog_name(ruleset: Ruleset[Any, Any]) -> str:
    return f"{ruleset.name} catalog"


def _relocate_node(node: Node, file: str, target: Node) -> Node:
    """Give nodes from `file` the location of `target`, so faults point to editable text."""
    value = node.value
    if node.file != file:
        return node
    if isinstance(value, dict):
        value = {key: _relocate_node(child, file, target) for key, child in value.items()}
    elif isinstance(value, list):
        value = [_relocate_node(item, file, target) for item in value]
    return target.replace_value(value)


@cache
def load_catalog_entries(ruleset: Ruleset[Any, Any]) -> Entries:
    faults, text = FaultCollector(), ruleset.read_resource("catalog.yaml") or ""
    root = parse_file(text, _get_catalog_name(ruleset), faults)
    block = NodeNormalizer(faults).normalize_node(root, get_define_shape(ruleset))
    entries = index_definitions(block if block.value else None, ruleset, faults)
    faults.raise_faults()
    return entries


def load_stock(ruleset: Ruleset[Any, Any]) -> dict[str, dict[str, Any]]:
    """Return a ruleset's expanded creatures, weapons and powers, by kind and id."""
    faults = FaultCollector()
    templates = Templates(ruleset, {}, (), faults)
    by_kind = {
        kind: {
            name: entry.to_data()
            for name, node in load_catalog_entries(ruleset).get(kind, {}).items()
            if (entry := templates.expand_entry(kind, node, (name,)))
        }
        for kind in (CREATURES, *get_gear_shapes(ruleset))
    }
    faults.raise_faults()
    return by_kind


class Templates:
    """Resolves an id to a definition, else to another combatant, else to a stock entry."""

    def __init__(
        self,
        ruleset: Ruleset[Any, Any],
        defined: Entries,
        combatants: Iterable[Node],
        faults: FaultCollector,
        complete: bool = True,
    ) -> None:
        self.ruleset, self.faults, self.complete = ruleset, faults, complete
        siblings = {name: entry for entry in combatants if (name := find_node_id(entry))}
        self._sources = [defined, {CREATURES: siblings}]
        self._normalized_ids: dict[tuple[int, str], dict[str, Node]] = {}
        self._active: list[Node] = []
        self._cache: dict[int, tuple[Node, Node | None]] = {}

    def expand_entry(
        self, kind: str, entry: Node, field_path: LabelPath, inherited_list: Node | None = None
    ) -> Node | None:
        """Return the expanded `entry` with an id, or None if its `like` is unresolved.

        `inherited_list` is the list that the entry's owner inherits, which is searched first.
        """
        if isinstance(entry.value, str):
            entry = entry.replace_value({"like": entry})
        if not isinstance(entry.value, dict):
            cause = "expected an id, or fields in the form {id: …}"
            self.faults.add_fault(entry, field_path, cause)
            return None
        if inherited_list is None and id(entry) in self._cache:
            return self._cache[id(entry)][1]
        if len(self._active) > MAX_LIKES:
            cause = f"a chain of `like` is longer than {MAX_LIKES}"
            self.faults.raise_fault(entry, field_path, cause)
        self._active.append(entry)
        expanded = self._merge_with_base(kind, entry, field_path, inherited_list)
        self._active.pop()
        if inherited_list is None:
            self._cache[id(entry)] = entry, expanded
        return expanded

    def _merge_with_base(
        self, kind: str, entry: Node, field_path: LabelPath, inherited_list: Node | None
    ) -> Node | None:
        items = inherited_list.value if inherited_list else ()
        inherited = {find_node_id(item): item for item in items}
        name = find_node_id(entry)
        base = inherited.get(name) if name else None
        if like := entry.find_field("like") or entry.find_field(OPTIONAL_LIKE):
            base_id = slugify_name(str(like.to_data())[:200])
            base = inherited.get(base_id) or self._find_base(kind, base_id, field_path)
            if base is None and not entry.find_field("like"):
                entry = entry if entry.find_field("id") else entry.add_fields(id=like)
            elif base is None:
                self._report_missing(kind, like, base_id, field_path)
                return None
            elif like.file != _get_catalog_name(self.ruleset):
                base = _relocate_node(base, _get_catalog_name(self.ruleset), like)
        if base is None and (implied := entry.find_field(IMPLIED)):
            entry = entry.replace_value(implied.value | entry.value)
        entry = entry.omit_keys("like", OPTIONAL_LIKE, IMPLIED)
        if name and not entry.find_field("id"):
            entry = entry.add_fields(id=entry.value["name"].replace_value(name[:74]))
            gear_shapes = get_gear_shapes(self.ruleset)
            if kind != CREATURES and "name" not in gear_shapes[kind].parts[0].fields:
                entry = entry.omit_keys("name")
        if kind == CREATURES:
            entry = self._expand_gear(entry, base, field_path)
        if base is None:
            return entry
        identity_keys = ("id", "name") if name is not None and name != find_node_id(base) else ()
        return merge_nodes(base.omit_keys("at", "count", *identity_keys), entry)

    def _expand_gear(self, entry: Node, base: Node | None, field_path: LabelPath) -> Node:
        for kind in get_gear_shapes(self.ruleset):
            if not (gear := entry.find_field(kind)):
                continue
            items: list[Node] = []
            seen: dict[str, Node] = {}
            for index, node in enumerate(gear.value):
                item_path = (*field_path, kind, node.format_label(index))
                item_path = item_path[:-1] if isinstance(node.value, str) else item_path
                item = self.expand_entry(kind, node, item_path, base and base.find_field(kind))
                if not item:
                    continue
                if (name := find_node_id(item)) and name in seen:
                    cause = (
                        f"{format_repeated_id(name, seen[name], node)}; give this one its own `id`"
                    )
                    self.faults.add_fault(node, (*field_path, kind), cause)
                    continue
                seen[name or ""] = node
                items.append(item)
            entry = entry.add_fields(**{kind: gear.replace_value(items)})
        return entry

    def _iter_sources(self, kind: str) -> Iterator[dict[str, Node]]:
        """Yield the entries of `kind` by source. The catalog is last, so is loaded on demand."""
        yield from (source.get(kind, {}) for source in self._sources)
        yield load_catalog_entries(self.ruleset).get(kind, {})

    def _iter_candidates(self, kind: str, base_id: str) -> Iterator[Node]:
        for index, entries in enumerate(self._iter_sources(kind)):
            if (by_key := self._normalized_ids.get((index, kind))) is None:
                by_key = {normalize_key(name): node for name, node in entries.items()}
                self._normalized_ids[index, kind] = by_key
            if node := entries.get(base_id) or by_key.get(normalize_key(base_id)):
                yield node

    def _is_active(self, node: Node) -> bool:
        return any(node is active for active in self._active)

    def _find_base(self, kind: str, base_id: str, field_path: LabelPath) -> Node | None:
        for node in self._iter_candidates(kind, base_id):
            if not self._is_active(node):
                prefix = field_path[:-1] if kind == CREATURES else ("define", kind)
                return self.expand_entry(kind, node, (*prefix, base_id))
        return None

    def _report_missing(self, kind: str, like: Node, base_id: str, field_path: LabelPath) -> None:
        candidates = list(self._iter_candidates(kind, base_id))
        if candidates and all(map(self._is_active, candidates)):
            names = [*(find_node_id(active) or base_id for active in self._active), base_id]
            cause = f"`like` forms a cycle: {' → '.join(names)}"
            self.faults.add_fault(like, field_path, cause)
        elif not candidates and self.complete:
            choices = [*entries for entries in self._iter_sources(kind)]
            hint = format_suggestion(base_id, dict.fromkeys(choices[-300:]))
            cause = f"{quote_value(like.to_data())} is not among the defined or stock {kind}"
            self.faults.add_fault(like, field_path, cause + hint)
