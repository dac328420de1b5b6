"""Derives a form's controls from the types of a ruleset's fields."""

from typing import Any

from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from fracas.engine.model.fields import spoken
from fracas.engine.ruleset import Ruleset
from fracas.files.parsing.shapes import Shape
from fracas.web.services.labels import FieldPath, get_field_label
from fracas.web.services.sheets.field_labels import (
    DEFAULT_TEXTS,
    FieldText,
    find_main_fields,
    format_for_display,
    get_field_text,
)

Control = dict[str, Any]
#: A record with more fields than this shows only its first ones until others are asked for.
_MAX_MAIN_FIELDS = 8
_SCALAR_CONTROLS = {"whole": "number", "flag": "flag", "name": "name"}


class ControlBuilder:
    """Collects each record type in `records`. Controls refer to them by name, as some nest."""

    def __init__(self, ruleset: Ruleset[Any, Any]) -> None:
        self.ruleset = ruleset
        self.records: dict[str, dict[str, Any]] = {}
        self._names: dict[object, str] = {}

    def build_field(self, shape: Shape, path: FieldPath, owner: type | None = None) -> Control:
        """Return the control for the field `path[-1]` of `shape`."""
        key = path[-1]
        declared = shape.model.model_fields.items() if shape.model else ()
        info = next((info for name, info in declared if (info.alias or name) == key), None)
        specific = get_field_text(owner or shape.model, key)
        default = DEFAULT_TEXTS.get(key, FieldText())
        label = specific.label or (info and info.title) or default.label
        description = format_for_display(info.description or "") if info else ""
        control = self.build_control(shape.fields[key], path) | {
            "key": key,
            "label": label or get_field_label(self.ruleset, path),
            "help": specific.help or description or default.help,
            "offers": specific.offers or default.offers,
            "required": bool(info and info.is_required()),
            "usual": _get_default(info),
        }
        # An optional flag has three values: true, false and unset.
        if control["kind"] == "flag" and info and info.default is None:
            control |= {"kind": "choice", "choices": [[True, "Yes"], [False, "No"]]}
        return control

    def build_control(self, shape: Shape, path: FieldPath) -> Control:
        if shape.kind == "choice":
            choices = [[value, spoken(str(value))] for value in _drop_abbreviations(shape.choices)]
            return {"kind": "choice", "choices": choices}
        if shape.kind == "record" and not _allows_extra_keys(shape):
            return {"kind": "record", "record": self.register_record(shape, path)}
        if shape.kind == "record":
            item = self.build_control(next(iter(shape.fields.values()), Shape("text")), path)
            return {"kind": "map", "item": item, "keys": list(shape.fields)}
        if shape.kind == "map" or shape.is_pairs:
            key, value = shape.parts if shape.kind == "map" else shape.parts[0].parts
            item = self.build_control(value, path)
            return {"kind": "map", "item": item, "keys": _drop_abbreviations(key.choices)}
        if shape.kind in ("list", "tuple") and shape.parts:
            return self._build_list(shape, path)
        if shape.kind == "union" and (records := [p for p in shape.parts if p.kind == "record"]):
            return {"kind": "either", "record": self.register_record(records[0], path)}
        return {"kind": _SCALAR_CONTROLS.get(shape.kind, "text")}

    def _build_list(self, shape: Shape, path: FieldPath) -> Control:
        item = self.build_control(shape.parts[0], path)
        if item["kind"] == "record":
            return {"kind": "rows", "record": item["record"]}
        if item["kind"] == "name":
            return {"kind": "names"}
        if all(part.kind == "whole" for part in shape.parts):
            return {"kind": "numbers"}
        return {"kind": "list", "item": item}

    def register_record(self, shape: Shape, path: FieldPath) -> str:
        if (kind := shape.model or shape) not in self._names:
            name = self._names[kind] = str(len(self._names))
            fields = [self.build_field(shape, (*path, key)) for key in shape.fields]
            main = find_main_fields(shape.model)
            keys = _select_main_keys(fields) if main is None else main
            self.records[name] = {"fields": fields, "main": keys}
        return self._names[kind]


def _select_main_keys(fields: list[Control]) -> list[str]:
    is_uniform = len({field["kind"] for field in fields}) == 1
    scalars = [field for field in fields if field["kind"] in ("name", "text", "number", "choice")]
    shows_all = is_uniform or len(fields) <= _MAX_MAIN_FIELDS
    leading = fields if shows_all else scalars[:_MAX_MAIN_FIELDS]
    required = [f for f in fields if f["required"] or f["offers"] == "weapon traits"]
    return [field["key"] for field in fields if field in leading or field in required]


def _allows_extra_keys(shape: Shape) -> bool:
    return bool(shape.model and shape.model.model_config.get("extra") == "allow")


def _drop_abbreviations(choices: tuple[Any, ...]) -> list[Any]:
    """Return `choices` without those that are the first three letters of another."""
    prefixes = {choice[:3] for choice in choices if isinstance(choice, str) and len(choice) > 3}
    return [choice for choice in choices if choice not in prefixes]


def _get_default(info: FieldInfo | None) -> Any:
    if info is None or info.is_required():
        return None
    value = info.get_default(call_default_factory=True, validated_data={})
    return to_jsonable_python(value, by_alias=True, fallback=str)
