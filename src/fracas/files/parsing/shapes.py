"""Derives from a model's field types the forms in which each field may be written."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field, is_dataclass, replace
from enum import Enum
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, PlainSerializer, PlainValidator

from fracas.engine.model.fields import Name
from fracas.engine.ruleset import Ruleset
from fracas.engine.state.codec import list_stored_fields
from fracas.files.parsing.text import normalize_key

ShapeKind = Literal[
    "text", "name", "whole", "flag", "choice", "record", "list", "tuple", "map", "union", "other"
]
_SCALARS: dict[Any, ShapeKind] = {str: "text", int: "whole", bool: "flag"}
_DESCRIPTIONS = {
    "whole": "a whole number",
    "flag": "yes or no",
    "list": "a list",
    "tuple": "a list",
}


@dataclass(eq=False)
class Shape:
    kind: ShapeKind
    #: A list's item, a tuple's items, a map's key and value, or a union's alternatives.
    parts: tuple[Shape, ...] = ()
    choices: tuple[Any, ...] = ()
    #: Whether `null` is a value here, rather than a way to ask for the default.
    nullable: bool = False
    model: type[BaseModel] | None = None
    #: A record's fields, resolved lazily because a model may be recursive.
    find_fields: Callable[[], dict[str, Shape]] = field(default=dict)

    @cached_property
    def fields(self) -> dict[str, Shape]:
        return self.find_fields()

    @cached_property
    def spellings(self) -> dict[str, Any]:
        """Each field or choice by its normalized key. `strength` is `str`'s full name."""
        words = self.choices or self.fields
        declared = self.model.model_fields.items() if self.model else ()
        full_names = {normalize_key(name): info.alias for name, info in declared if info.alias}
        return full_names | {normalize_key(str(word)): word for word in words}

    @property
    def has_ids(self) -> bool:
        """Whether this is a list of things with ids, such as weapons."""
        return self.kind == "list" and "id" in self.parts[0].fields

    @property
    def is_pairs(self) -> bool:
        """Whether this is a mapping kept as a list, as hashable state must keep one."""
        if self.kind != "list" or (item := self.parts[0]).kind != "tuple":
            return False
        return len(item.parts) == 2 and item.parts[0].kind in ("text", "name", "choice")

    def get_child(self, step: str | int) -> Shape:
        """Return the shape at the key or index `step`."""
        if self.kind == "union":
            return next((s for p in self.parts if (s := p.get_child(step)) is not OTHER), OTHER)
        if self.kind == "map" or (self.kind == "list" and isinstance(step, int)):
            return self.parts[-1]
        if isinstance(step, int):
            return self.parts[step] if step < len(self.parts) else OTHER
        return self.fields.get(step, OTHER)

    def __str__(self) -> str:
        if self.kind == "union":
            return ", or ".join(dict.fromkeys(map(str, self.parts)))
        if self.kind == "choice":
            return " or ".join(map(str, self.choices))
        if self.kind == "record" and self.fields:
            return f"fields in the form {{{next(iter(self.fields))}: …}}"
        return _DESCRIPTIONS.get(self.kind, "a mapping" if self.kind == "map" else "one value")


OTHER = Shape("other")
TEXT = Shape("text")


def build_record_shape(fields: Mapping[str, Shape]) -> Shape:
    return Shape("record", find_fields=lambda: dict(fields))


def build_list_shape(item: Shape) -> Shape:
    return Shape("list", (item,))


def build_shape(hint: Any, metadata: Sequence[Any] = (), null_matters: bool = True) -> Shape:
    origin, args = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return build_shape(args[0], (*metadata, *args[1:]), null_matters)
    # Pairs that a ruleset writes as a mapping are left a mapping, for its own validator.
    if any(isinstance(mark, PlainSerializer) for mark in metadata) and build_shape(hint).is_pairs:
        return Shape("map", build_shape(hint).parts[0].parts)
    if any(isinstance(mark, PlainValidator) for mark in metadata):
        return OTHER
    if origin in (Union, UnionType):
        parts = tuple(build_shape(arg) for arg in args if arg is not NoneType)
        shape = parts[0] if len(parts) == 1 else Shape("union", parts)
        return replace(shape, nullable=True) if NoneType in args and null_matters else shape
    if origin is Literal:
        return Shape("choice", choices=args)
    if origin is tuple and ... not in args:
        return Shape("tuple", tuple(map(build_shape, args)))
    if isinstance(origin, type) and args:
        if issubclass(origin, Mapping):
            return Shape("map", tuple(map(build_shape, args)))
        if issubclass(origin, Sequence | Set):
            return build_list_shape(build_shape(args[0]))
    if hint is str and get_args(Name)[-1] in metadata:
        return Shape("name")
    return _build_class_shape(hint) if isinstance(hint, type) else OTHER


@cache
def _build_class_shape(kind: type[Any]) -> Shape:
    if kind in _SCALARS:
        return Shape(_SCALARS[kind])
    if issubclass(kind, Enum):
        return Shape("choice", choices=tuple(member.value for member in kind))
    if issubclass(kind, BaseModel):
        return Shape("record", model=kind, find_fields=lambda: _build_field_shapes(kind))
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        fields = _build_hint_shapes(kind)
        return Shape("tuple", tuple(fields.values()), find_fields=lambda: fields)
    if is_dataclass(kind):
        return Shape("record", find_fields=lambda: _build_hint_shapes(kind))
    return OTHER


def _build_field_shapes(model: type[BaseModel]) -> dict[str, Shape]:
    return {
        info.alias or name: build_shape(info.annotation, info.metadata, info.default is not None)
        for name, info in model.model_fields.items()
    }


def _build_hint_shapes(kind: type[Any], names: Sequence[str] | None = None) -> dict[str, Shape]:
    hints = get_type_hints(kind, include_extras=True)
    return {name: build_shape(hints[name]) for name in names or hints}


@cache
def get_sheet_shape(ruleset: Ruleset[Any, Any]) -> Shape:
    """Return the shape of a combatant in a file."""
    creature = ruleset.creature
    now = Shape(
        "record", find_fields=lambda: _build_hint_shapes(creature, list_stored_fields(creature))
    )
    extra_fields = {"now": now, "like": TEXT, "count": Shape("whole")}
    fields = build_shape(ruleset.sheet).fields | extra_fields
    return Shape("record", model=ruleset.sheet, find_fields=lambda: fields)


@cache
def get_gear_shapes(ruleset: Ruleset[Any, Any]) -> dict[str, Shape]:
    """Return the sheet's lists whose items have ids, such as weapons and powers."""
    return {key: shape for key, shape in get_sheet_shape(ruleset).fields.items() if shape.has_ids}
