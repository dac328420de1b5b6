"""Serializes a scene's mutable state to plain JSON, field by field, and restores it."""

from collections.abc import Mapping
from dataclasses import MISSING, fields
from functools import cache
from typing import TYPE_CHECKING, Any, get_type_hints

from pydantic import TypeAdapter, ValidationError

from fracas.board import Layout
from fracas.engine.model.fog import dump_fog, read_fog
from fracas.engine.model.state import Table, list_mutable_fields
from fracas.engine.state.scene import AnyScene, Scene
from fracas.errors import InputError, format_suggestion

if TYPE_CHECKING:
    from fracas.engine.encounter import Encounter


@cache
def _get_type_hints(record: type) -> dict[str, Any]:
    return get_type_hints(record, include_extras=True)


@cache
def _get_adapter(record: type, name: str) -> TypeAdapter[Any]:
    return TypeAdapter(_get_type_hints(record)[name])


@cache
def _get_defaults(record: type) -> dict[str, Any]:
    """Return each stored field's default. `conditions` is derived, so it is not stored."""
    names = set(list_mutable_fields(record)) - {"conditions"}
    return {field.name: field.default for field in fields(record) if field.name in names}


def list_stored_fields(record: type) -> tuple[str, ...]:
    return tuple(_get_defaults(record))


def write_field(record: Any, name: str) -> Any:
    record_type: type = type(record)
    value = getattr(record, name)
    data = _get_adapter(record_type, name).dump_python(value, mode="json")
    # A set's order changes from one process to the next.
    if isinstance(value, Layout):
        return [sorted(value.toggled), *data[1:]]
    return sorted(data) if isinstance(value, frozenset) else data


def write_fields(record: Any) -> dict[str, Any]:
    """Return the non-default fields as JSON, so that a field added later needs no migration."""
    record_type: type = type(record)
    return {
        name: write_field(record, name)
        for name, default in _get_defaults(record_type).items()
        if default is MISSING or getattr(record, name) != default
    }


def read_fields(record: type, data: Mapping[str, Any]) -> dict[str, Any]:
    values = {}
    for name, value in data.items():
        if name not in _get_defaults(record):
            hint = format_suggestion(name, _get_defaults(record))
            raise InputError(f"a creature has no {name!r}{hint}")
        try:
            values[name] = _get_adapter(record, name).validate_python(value)
        except ValidationError as error:
            raise InputError(format_validation_error(error, name)) from None
    return values


def format_validation_error(error: ValidationError, *path: str) -> str:
    return "; ".join(
        f"{'.'.join(map(str, (*path, *fault['loc']))) or 'the sheet'}: "
        + fault["msg"].removeprefix("Value error, ")
        for fault in error.errors()[:5]
    )


def dump_scene(scene: AnyScene) -> dict[str, Any]:
    """Return the state as JSON. It includes a sheet only if the GM added or changed it."""
    original_sheets = set(scene.encounter.sheets)
    creatures = scene.creatures.values()
    return {
        "table": write_fields(scene.table),
        "creatures": {creature.id: write_fields(creature) for creature in creatures},
        "sheets": {c.id: c.sheet.to_data() for c in creatures if c.sheet not in original_sheets},
    } | ({} if scene.fog is None else {"fog": dump_fog(scene.fog)})


def restore_scene(encounter: Encounter, state: Mapping[str, Any]) -> AnyScene:
    """Return the scene that `dump_scene` serialized as `state`. No rule runs."""
    ruleset = encounter.ruleset
    sheets = {sheet.id: sheet for sheet in encounter.sheets}
    for name, data in state["sheets"].items():
        sheets[name] = ruleset.sheet.model_validate(data)
    creatures = []
    for name, data in state["creatures"].items():
        fixed_fields = encounter.build_fixed_fields(sheets[name])
        creature = ruleset.creature(**fixed_fields, **read_fields(ruleset.creature, data))
        creature.set_effects(creature.effects)
        encounter.catalog.register_effects(creature.effects)
        creatures.append(creature)
    scene: AnyScene = Scene(encounter, creatures, Table(**read_fields(Table, state["table"])))
    if "fog" in state:
        scene.fog = read_fog(state["fog"])
    return scene
