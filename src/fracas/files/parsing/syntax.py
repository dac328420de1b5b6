"""YAML and JSON to nodes.

The parser gives only the structure. Scalars stay text until a field's type reads them, so `no`
is a name in one place and a switch in another, and `08` is never octal.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

import yaml

from fracas.board import MAX_SEGMENTS
from fracas.errors import Fault, FileError
from fracas.files.limits import MAX_ALIASED, MAX_DEPTH, MAX_VALUES
from fracas.files.parsing.text import (
    MAP_SUFFIXES,
    normalize_whitespace,
    quote_value,
    strip_code_fence,
)
from fracas.files.parsing.tree import FaultCollector, Node

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CURLY = re.compile(r"[“„”]([^“”\"\n\\]*)[”“]|[‘‚]([^‘\"\n\\]*?)[’‘](?!\w)")
_PAIR = re.compile(r"(?<!\\)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", re.IGNORECASE)
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_TOO_DEEP = f"the value is nested more than {MAX_DEPTH} levels deep"
_HINTS = {
    "mapping values are not allowed": "check the indent, and quote text that holds ': '",
    "cannot start any token": "indent with spaces, and quote text that starts with % or @",
    "tab character": "indent with spaces",
    "expected key": "check the indent, and quote text that starts with [ or {",
    "expected '-' indicator": "line up the keys of one item",
    "expected ':'": "a key needs a colon and a space after it",
    "expected ',' or": "look for a missing comma or bracket, and quote text that holds [ ] or { }",
    "alphabetic or numeric": "quote text that starts with * or &",
}


class BlockScalar(str):
    """Text written under `|`, so its first line is the one after its key's."""

    __slots__ = ()


@dataclass(slots=True)
class _OpenCollection:
    """A mapping or list that is being read."""

    node: Node
    anchor: str | None
    values_before: int
    key: Node | None = None
    depth: int = 1


def parse_document(text: str, file: str, faults: FaultCollector, line: int | None = 0) -> Node:
    """Parse the one document in `text`. With `line`, as for a cell, every node is on that line."""
    text = strip_code_fence(normalize_whitespace(text))
    if text.lstrip().startswith(("{", "//")):
        text = _PAIR.sub(lambda pair: str(json.loads(f'"{pair[0]}"')), text)
        text = re.sub(r"(?m)^[ \t]*//.*", "", text)
    try:
        return _NodeBuilder(file, line).build_tree(text, faults)
    except (yaml.YAMLError, UnicodeError) as error:
        fault = _to_fault(error, text, file)
    if (repaired := _repair_punctuation(text)) != text:
        try:
            return _NodeBuilder(file, line).build_tree(repaired, faults)
        except (yaml.YAMLError, UnicodeError) as error:
            fault = max(fault, _to_fault(error, repaired, file), key=lambda item: item.line or 0)
    raise FileError([fault if line == 0 else fault._replace(line=line)])


def _repair_punctuation(text: str) -> str:
    """Replace typographic quotes, list dashes and tab indents with their YAML forms."""
    text = _CURLY.sub(lambda match: f'"{match[1] or match[2] or ""}"', text)
    text = re.sub(r"(?m)^([ \t]*)[–—−•][ \t]", r"\1- ", text)
    text = re.sub(r"(?m)^[ \t]+$", "", text)
    if not re.search(r"(?m)^ ", text):
        text = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), text)
    return text


def _to_fault(error: Exception, text: str, file: str) -> Fault:
    if not isinstance(error, yaml.MarkedYAMLError) or not error.problem_mark:
        control_char = _CONTROL.search(text)
        line = text.count("\n", 0, control_char.start()) + 1 if control_char else None
        return Fault(file, line, "the file contains a control character; expected plain text")
    problem = error.problem or ""
    message = _TOO_DEEP if "nesting" in problem else f"invalid YAML or JSON: {problem}"
    line = min(error.problem_mark.line, text.rstrip().count("\n")) + 1
    if error.context_mark and (start := error.context_mark.line + 1) < line:
        if "simple key" in (error.context or ""):
            line = start
        elif "block" not in (error.context or ""):
            message += f" in what starts on line {start}"
    hint = next((f"; {hint}" for substring, hint in _HINTS.items() if substring in problem), "")
    return Fault(file, line, message + hint)


class _NodeBuilder:
    def __init__(self, file: str, line: int | None) -> None:
        self.file, self.line = file, line
        self.stack: list[_OpenCollection] = []
        self.anchors: dict[str, tuple[Node, int, int]] = {}
        self.documents: list[Node] = []
        self.value_count = self.aliased_count = 0
        self.errors: list[tuple[Node, str]] = []

    def build_tree(self, text: str, faults: FaultCollector) -> Node:
        for event in yaml.parse(text, _LOADER):
            if cause := self.handle_event(event):
                faults.raise_fault(self.build_node(None, event), (), cause)
        for node, cause in self.errors:
            faults.add_fault(node, (), cause)
        documents = [node for node in self.documents if node.value is not None]
        if len(documents) > 1:
            faults.add_fault(documents[1], (), "a second document starts here; remove the ---")
        root = documents[0] if documents else Node(None, self.file)
        faults.count_values(root, self.value_count)
        return root

    def build_node(self, value: Any, event: Any) -> Node:
        return Node(value, self.file, event.start_mark.line + 1 if self.line == 0 else self.line)

    def handle_event(self, event: Any) -> str | None:
        """Process `event`. Return the cause if parsing must stop, else None."""
        depth = 0
        if isinstance(event, yaml.ScalarEvent):
            self.value_count += 1
            self.attach_node(self.build_node(self.read_scalar(event), event), event.anchor, 1, 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            node = self.build_node({} if isinstance(event, yaml.MappingStartEvent) else [], event)
            self.stack.append(_OpenCollection(node, event.anchor, self.value_count))
            self.value_count += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            closed_collection = self.stack.pop()
            value_count = self.value_count - closed_collection.values_before
            self.attach_node(
                closed_collection.node,
                closed_collection.anchor,
                value_count,
                closed_collection.depth,
            )
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                return f"the alias *{event.anchor} has no finished &{event.anchor} above it"
            node, value_count, depth = self.anchors[event.anchor]
            self.value_count += value_count
            self.aliased_count += value_count
            if self.aliased_count > MAX_ALIASED:
                return f"aliases multiply this file by more than {MAX_ALIASED:,} values"
            self.attach_node(node, None, value_count, depth)
        if len(self.stack) + depth > MAX_DEPTH:
            return _TOO_DEEP
        if self.stack and len(self.stack[-1].node.value) > MAX_SEGMENTS:
            return f"this list or mapping has more than {MAX_SEGMENTS:,} items"
        if self.value_count > MAX_VALUES:
            return f"the file has more than {MAX_VALUES:,} values"
        return None

    def read_scalar(self, event: yaml.ScalarEvent) -> str | None:
        text: str = event.value
        if event.tag and not re.fullmatch(r"tag:yaml.org,2002:(str|int|float|bool)", event.tag):
            self.errors.append((self.build_node(None, event), "quote text that starts with !"))
        if event.style:
            return BlockScalar(text) if event.style == "|" else text
        parent = self.stack[-1] if self.stack else None
        is_key = parent and parent.key is None and isinstance(parent.node.value, dict)
        if (key := parent and parent.key) and _is_map_rows(key, self.build_node(text, event)):
            cause = f"write '{key.value}: |', or a row that starts with # is taken for a comment"
            self.errors.append((key, cause))
        if text in ("", "~", "null") and not is_key:
            return None
        match = None if text.isascii() else _CURLY.fullmatch(text)
        return (match[1] or match[2] or "") if match else text

    def attach_node(self, node: Node, anchor: str | None, values: int, depth: int) -> None:
        if isinstance(node.value, dict) and "<<" in node.value:
            node = self.apply_merge_key(node)
        if anchor:
            self.anchors[anchor] = node, values, depth
        if not self.stack:
            self.documents.append(node)
            return
        parent = self.stack[-1]
        parent.depth = max(parent.depth, depth + 1)
        if isinstance(items := parent.node.value, list):
            items.append(node)
        elif (key := parent.key) is None:
            parent.key = node
        else:
            parent.key = None
            if not isinstance(key.value, str):
                self.errors.append((key, "a key must be a word; look for a doubled bracket"))
            elif (first := items.get(key.value)) is not None:
                cause = f"the key {quote_value(key.value)} is repeated"
                self.errors.append((key, f"{cause}; it was first given on line {first.line}"))
            else:
                items[key.value] = key.replace_value(node.value)

    def apply_merge_key(self, node: Node) -> Node:
        """`<<: *base` fills in the keys that a mapping leaves out."""
        bases = node.value["<<"]
        items = node.omit_keys("<<").value
        for base in bases.value if isinstance(bases.value, list) else [bases]:
            if isinstance(base.value, dict):
                items = base.value | items
            else:
                self.errors.append((bases, "<< needs an alias of a mapping"))
        return node.replace_value(items)


def _is_map_rows(key: Node, scalar: Node) -> bool:
    """Whether unquoted text under a key is a map's rows, on lines of their own."""
    if not (isinstance(key.value, str) and scalar.value and scalar.line != key.line):
        return False
    name = key.value.casefold()
    return name == "rows" or (name == "map" and not scalar.value.casefold().endswith(MAP_SUFFIXES))
