"""Normalizes parsed input to what a model expects, guided by the model's types."""

import re
from collections.abc import Sized
from typing import Any

from fracas.engine.model.fields import slugify_name
from fracas.errors import InputError
from fracas.files.limits import MAX_ITEMS
from fracas.files.parsing.shapes import OTHER, Shape
from fracas.files.parsing.text import (
    normalize_dashes,
    normalize_key,
    parse_boolean,
    parse_integer,
    quote_value,
)
from fracas.files.parsing.tree import UNSET, FaultCollector, LabelPath, Node
lazy from fracas.files.parsing.syntax import parse_document

_PAIR = re.compile(r"[,;×]|(?<=[\d ])x")
_NESTED = ("record", "map", "list", "tuple")


class NodeNormalizer:
    """Leaves a value that it cannot interpret unchanged, for validation to report."""

    def __init__(self, faults: FaultCollector) -> None:
        self.faults = faults

    def normalize_node(self, node: Node, shape: Shape, labels: LabelPath = ()) -> Node:
        value = node.value
        if value is None or value is UNSET:
            return node
        if isinstance(value, str) and shape.kind not in ("text", "name"):
            if not (text := value.strip()):
                return node.replace_value(UNSET)
            if text[0] in "[{" and _is_nested(shape):
                node = self._parse_flow(node, labels)
                value = node.value
        if shape.kind == "union":
            shape = _select_alternative(value, shape)
        if shape.kind == "list":
            return self._normalize_list(node, shape, labels)
        if isinstance(value, dict):
            is_mapping = shape.kind == "map" or shape.fields
            return self._normalize_mapping(node, shape, labels) if is_mapping else node
        if shape.kind == "tuple":
            return self._normalize_tuple(node, shape, labels)
        if isinstance(value, list):
            return node
        scalar = _normalize_scalar(value, shape)
        return node if scalar is value else node.replace_value(scalar)

    def _check_item_count(self, node: Node, items: Sized, labels: LabelPath) -> None:
        if len(items) > MAX_ITEMS:
            self.faults.raise_fault(node, labels, f"there can be at most {MAX_ITEMS:,} of these")

    def _parse_flow(self, node: Node, labels: LabelPath) -> Node:
        """Parse a flow-style list or mapping from a cell or a command."""
        with self.faults.catch_errors(node, labels):
            return parse_document(node.value, node.file, self.faults, node.line)
        return node.replace_value([] if node.value.lstrip()[0] == "[" else {})

    def _normalize_mapping(self, node: Node, shape: Shape, labels: LabelPath) -> Node:
        self._check_item_count(node, node.value, labels)
        fields: dict[str, Node] = {}
        for raw_key, child in node.value.items():
            key = _resolve_key(raw_key, shape)
            if first := fields.get(key):
                location = f" on line {first.line}" if first.line else ""
                repeated, original = quote_value(raw_key), quote_value(key)
                cause = f"the key {repeated} is repeated; {original} is also given{location}"
                self.faults.add_fault(child, labels, cause)
                continue
            child_shape = shape.get_child(key)
            child = self.normalize_node(child, child_shape, (*labels, key[:40]))
            # An unknown key stays even if it is empty: it may be `dex:2`, or half of `a, b`.
            is_known = shape.kind == "map" or key in shape.fields
            if child.value is None and is_known and not child_shape.nullable:
                child = child.replace_value(UNSET)
            fields[key] = child
        return node.replace_value(fields)

    def _normalize_list(self, node: Node, shape: Shape, labels: LabelPath) -> Node:
        item, value = shape.parts[0], node.value
        if isinstance(value, dict):
            value = _convert_to_items(node, shape)
        elif isinstance(value, str) and item.kind != "text":
            parts = re.split(r"[,;\n]", value, maxsplit=MAX_ITEMS)
            value = [node.replace_value(part.strip()) for part in parts]
        elif not isinstance(value, list):
            value = [node]
        self._check_item_count(node, value, labels)
        prefix = labels[:-1] if labels == ("combatants",) else labels
        items = (
            self.normalize_node(child, item, (*prefix, child.format_label(i)))
            for i, child in enumerate(value)
        )
        empty = (UNSET, "") if item.nullable else (UNSET, "", None)
        return node.replace_value([child for child in items if child.value not in empty])

    def _normalize_tuple(self, node: Node, shape: Shape, labels: LabelPath) -> Node:
        value = node.value
        if isinstance(value, str) and len(parts := _PAIR.split(value, MAX_ITEMS)) > 1:
            value = [node.replace_value(part.strip()) for part in parts]
        if not isinstance(value, list):
            return node.replace_value(_normalize_scalar(value, shape.get_child(0)))
        items = (self.normalize_node(n, shape.get_child(i), labels) for i, n in enumerate(value))
        return node.replace_value([n.replace_value(None) if n.value is UNSET else n for n in items])


def _is_nested(shape: Shape) -> bool:
    return shape.kind in _NESTED or (shape.kind == "union" and any(map(_is_nested, shape.parts)))


def _resolve_key(raw_key: str, shape: Shape) -> str:
    if shape.kind == "map":
        return str(_normalize_scalar(raw_key, shape.parts[0]))
    if raw_key in shape.fields:
        return raw_key
    return str(shape.spellings.get(normalize_key(raw_key)) or raw_key.strip().casefold())


def _convert_to_items(node: Node, shape: Shape) -> list[Node]:
    """Convert a mapping to list items: pairs, items under their ids, or a single item."""
    items = node.value.items()
    if shape.is_pairs and not shape.parts[0].fields.keys() & node.value.keys():
        return [child.replace_value([child.replace_value(key), child]) for key, child in items]
    if shape.has_ids and all(isinstance(child.value, dict | None) for _, child in items):
        return [
            child.replace_value({"id": child.replace_value(k)} | (child.value or {}))
            for k, child in items
        ]
    return [node] if items else []


def _select_alternative(value: Any, union: Shape) -> Shape:
    """Return the alternative of `union` that best fits `value`."""
    parts = union.parts
    if isinstance(value, dict):
        keys = set(map(normalize_key, value))
        candidates = [part for part in parts if part.kind in ("record", "map")]
        return max(candidates, key=lambda part: len(keys & part.spellings.keys()), default=OTHER)
    lists = (part for part in parts if part.kind in ("list", "tuple"))
    if isinstance(value, list):
        return next(lists, OTHER)
    for part in parts:
        scalar = _normalize_scalar(value, part)
        if scalar in part.choices or (part.kind in ("whole", "flag") and isinstance(scalar, int)):
            return part
    return next((p for p in parts if p.kind in ("text", "name", "other")), next(lists, OTHER))


def _normalize_scalar(value: Any, shape: Shape) -> Any:
    kind = shape.kind
    if (type(value) is int and kind == "whole") or isinstance(value, UnparsedValue):
        return value
    if kind == "other":
        return normalize_dashes(value) if isinstance(value, str) else value
    text = value if isinstance(value, str) else str(value).lower()
    if kind == "text":
        return text
    if kind == "name":
        return (len(text) <= 80 and slugify_name(text)) or text
    if kind == "choice":
        return _normalize_choice(text, shape)
    try:
        if kind == "whole":
            return parse_integer(text)
        return parse_boolean(text) if kind == "flag" else value
    except InputError as error:
        return UnparsedValue(text, str(error))


def _normalize_choice(text: str, shape: Shape) -> Any:
    if isinstance(match := shape.spellings.get(normalize_key(text)), str):
        return match
    for choice in shape.choices:
        is_flag = isinstance(choice, bool) or choice in ("yes", "no")
        if is_flag or isinstance(choice, int):
            target = Shape("flag" if is_flag else "whole")
            if _normalize_scalar(text, target) == _normalize_scalar(choice, target):
                return choice
    return text.strip().casefold()


class UnparsedValue:
    """Wraps text that is invalid for its field, so that Pydantic cannot coerce it."""

    def __init__(self, text: str, cause: str) -> None:
        self.text = text
        self.cause = cause

    def __str__(self) -> str:
        return self.text
