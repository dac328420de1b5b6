"""Faster ways to build and read the records that every roll uses."""

from collections.abc import Iterable
from typing import Any

#: `build_record(cls, values)` is `cls(*values)` in a quarter of the time, with no default values.
build_record = tuple.__new__


def optimize_replace[Record: tuple[Any, ...]](record_type: type[Record]) -> type[Record]:
    """Decorate a `NamedTuple`, to give it a `_replace` that takes a third of the time."""
    cls: Any = record_type
    indexes = {name: index for index, name in enumerate(cls._fields)}

    def replace_fields(record: Record, /, **changes: Any) -> Record:
        values = [*record]
        for name in changes:
            values[indexes[name]] = changes[name]
        return build_record(record_type, values)

    cls._replace = replace_fields
    return record_type


def reserve_attributes(cls: type, names: Iterable[str]) -> None:
    """Add `names` to the attribute layout that CPython shares among the instances of `cls`.

    The layout holds about 30 names, and stops growing after the first instances. An attribute
    outside it is read several times slower, and assigning one slows the whole instance.
    """
    blank: object = object.__new__(cls)
    for name in names:
        object.__setattr__(blank, name, None)
