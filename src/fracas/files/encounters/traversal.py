"""Walks validated models, keeping the path at which each value was written."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import BaseModel

from fracas.engine.ruleset import FaultPath
from fracas.files.parsing.tree import SourceLocation

type FaultIterator = Iterator[tuple[FaultPath, str]]
#: Faults in one model. Each is the steps from the model to a value, then the cause.
type FieldFaults = Iterator[tuple[*tuple[str | int, ...], str]]
type LocatedModel = tuple[Any, SourceLocation]


def prefix_faults(path: FaultPath, faults: FieldFaults) -> FaultIterator:
    return (((*path, *fault[:-1]), fault[-1]) for fault in faults)


def iter_set_models(value: object, path: FaultPath = ()) -> Iterator[tuple[FaultPath, BaseModel]]:
    """Yield (path, model) for every explicitly set model in `value`."""
    if isinstance(value, tuple | list):
        for index, item in enumerate(value):
            yield from iter_set_models(item, (*path, index))
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from iter_set_models(item, (*path, key))
    elif isinstance(value, BaseModel):
        yield path, value
        fields = type(value).model_fields
        for name in sorted(value.model_fields_set):
            if not isinstance(item := getattr(value, name), str | int):
                key = (name in fields and fields[name].alias) or name
                yield from iter_set_models(item, (*path, key))


def iter_located_models(parts: Iterable[LocatedModel]) -> Iterator[LocatedModel]:
    for part, location in parts:
        for path, model in iter_set_models(part):
            yield model, location.add_steps(*path)


def enumerate_field[T](model: BaseModel, field: str, kind: type[T]) -> Iterator[tuple[int, T]]:
    items = model.__dict__.get(field)
    for index, item in enumerate(items if isinstance(items, tuple) else ()):
        if isinstance(item, kind):
            yield index, item
