"""Validates a node as a model, and translates Pydantic's errors into faults."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from fracas.engine.ruleset import FaultPath
from fracas.errors import format_suggestion
from fracas.files.parsing.normalization import UnparsedValue
from fracas.files.parsing.shapes import OTHER, Shape
from fracas.files.parsing.text import quote_value
from fracas.files.parsing.tree import UNSET, FaultCollector, LabelPath, Node

_LIMITS = {
    "greater_than_equal": "must be at least {ge:,}",
    "less_than_equal": "must be at most {le:,}",
    "greater_than": "must be more than {gt:,}",
    "less_than": "must be less than {lt:,}",
    "string_too_long": "must be at most {max_length:,} characters long",
    "too_long": "must have at most {max_length:,} items",
    "too_short": "must have at least {min_length:,} items",
}


class ValidationResult[M: BaseModel](NamedTuple):
    """`model` may lack the fields in `faulty`: enough is kept for the checks that follow."""

    model: M | None
    node: Node
    faulty: frozenset[str] = frozenset()


class _Problem(NamedTuple):
    path: FaultPath
    cause: str
    missing: str | None = None
    suggested_key: str | None = None
    #: The path of the first union on the way, and whether only that union's type was wrong.
    union: FaultPath | None = None
    is_vague: bool = False


def validate_node[M: BaseModel](
    model: type[M],
    shape: Shape,
    node: Node,
    labels: LabelPath,
    faults: FaultCollector,
    prepare: Callable[[Any], Any] = lambda data: data,
    placeholders: Mapping[str, Any] = frozendict(),
    partial: bool = False,
) -> ValidationResult[M]:
    """`placeholders` replace faulty fields. A `partial` model may lack required fields."""
    faulty: set[str] = set()
    for attempt in range(4):
        try:
            instance = model.model_validate(prepare(node.to_data()))
            return ValidationResult(instance, node, frozenset(faulty))
        except ValidationError as error:
            problems = _list_problems(error, shape, node)
        for problem in problems if not attempt else ():
            faulty.update(str(s) for s in (*problem.path, problem.missing or "")[:1])
            if problem.suggested_key and len(problem.path) == 1:
                faulty.add(problem.suggested_key)
            is_misspelled = problem.missing and any(
                (typo.path[:-1], typo.suggested_key) == (problem.path, problem.missing)
                for typo in problems[:200]
            )
            if not is_misspelled and not (partial and problem.missing and not problem.path):
                faults.add_at_path(node, labels, problem.path, problem.cause)
        if not isinstance(node.value, dict):
            break
        node = _prune_paths(node, [problem.path for problem in problems if problem.path])
        node = node.add_fields(**{k: v for k, v in placeholders.items() if not node.find_field(k)})
    return ValidationResult(None, node, frozenset(faulty))


def _prune_paths(node: Node, paths: list[FaultPath]) -> Node:
    subpaths: dict[str | int, list[FaultPath]] = {}
    for path in paths:
        subpaths.setdefault(path[0], []).append(path[1:])
    is_list = isinstance(node.value, list)
    children = {
        step: _prune_paths(child, subpaths[step]) if step in subpaths else child
        for step, child in (enumerate(node.value) if is_list else node.value.items())
        if () not in subpaths.get(step, ())
    }
    return node.replace_value(list(children.values()) if is_list else children)


def _list_problems(error: ValidationError, shape: Shape, node: Node) -> list[_Problem]:
    details = error.errors(include_url=False)[:1000]
    problems = [_build_problem(detail, shape, node) for detail in details]
    # Every alternative of a union reports an error. Keep the one that matched deepest.
    precise = {problem.union for problem in problems if not problem.is_vague} - {None}
    relevant = (p for p in problems if not (p.is_vague and p.union in precise))
    return list(dict.fromkeys(relevant))


def _build_problem(error: Any, shape: Shape, node: Node) -> _Problem:
    kind, steps = error["type"], error["loc"]
    missing = steps[-1] if kind.startswith("missing") else None
    path: FaultPath = ()
    union, parent = None, OTHER
    for step in steps[:-1] if missing is not None else steps:
        if shape.kind == "union" and union is None:
            union = path
        elif (child := node.find_child(step)) and child.value is not UNSET:
            path, node, parent, shape = (*path, step), child, shape, shape.get_child(step)
    if isinstance(missing, str):
        return _Problem(path, f"needs {missing!r}", missing, union=union)
    if kind in ("extra_forbidden", "unexpected_keyword_argument"):
        key = str(steps[-1])
        names = [*part.fields for part in (parent, *parent.parts)]
        hint = format_suggestion(key, names)
        if (define := parent.fields.get("define")) and key.casefold() in define.fields:
            hint = "; put it under define"
        elif ":" in key:
            hint = "; put a space after the colon"
        elif error["input"] is None and "mean" not in hint:
            hint = "; inside { }, put a list in [ ] and quote text that holds a comma"
        suggested = hint.split("'")[1] if "'" in hint else None
        return _Problem(path, f"unknown field {quote_value(key)}{hint}", None, suggested, union)
    if kind in _LIMITS:
        return _Problem(path, _LIMITS[kind].format(**error["ctx"]), union=union)
    value = error["input"]
    if steps and steps[-1] == "[key]" and parent.parts:
        shape = next((p for p in (parent, *parent.parts) if p.kind == "map"), parent).parts[0]
    if kind in ("value_error", "assertion_error") and not isinstance(value, UnparsedValue):
        return _Problem(path, error["msg"].partition(", ")[2], union=union)
    cause = _format_mismatch(shape, value, error["msg"])
    return _Problem(path, cause, union=union, is_vague=union == path)


def _format_mismatch(shape: Shape, value: Any, message: str) -> str:
    if isinstance(value, UnparsedValue):
        return value.cause
    type_labels = {list: "a list", dict: "a mapping", type(None): "nothing"}
    actual = type_labels.get(type(value)) or quote_value(value)
    if shape.kind == "choice" and isinstance(value, str):
        return f"{actual} is not a choice here{format_suggestion(value, map(str, shape.choices))}"
    if shape.kind == "other" or "match pattern" in message:
        return f"{message[:1].lower()}{message[1:]}, not {actual}"
    if shape.kind == "tuple":
        return f"expected a list of {len(shape.parts)}"
    return f"expected {shape}, not {actual}"
