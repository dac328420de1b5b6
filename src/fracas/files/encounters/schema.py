"""The JSON Schema of an encounter file, for completion in editors, and new files that cite it."""

from typing import Any

from pydantic import Field, create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from fracas.engine.encounter import MAX_COMBATANTS
from fracas.engine.model.fields import sanitize_line, wrap_in_list
from fracas.engine.model.schema import MOMENTS, Bonus, Definitions, Feature, Maneuver, Trigger, When
from fracas.engine.model.sheet import Sheet
from fracas.engine.ruleset import Ruleset
from fracas.errors import InputError
from fracas.files.encounters.ability_checks import AbilityChecks
from fracas.files.encounters.document import FORMAT, RosterSpec
from fracas.files.encounters.stock_abilities import load_stock_abilities
from fracas.files.encounters.templates import CREATURES, load_stock
from fracas.files.maps.section import MapSpec
from fracas.files.parsing.shapes import build_shape, get_gear_shapes, get_sheet_shape

_SHORT_FORM = ["string", "number"]


def build_schema(ruleset: Ruleset[Any, Any]) -> dict[str, Any]:
    """The schema covers the documented spelling. The loader accepts and checks more."""
    sheets: Any = tuple.__class_getitem__((ruleset.sheet, ...))
    fields = {field.alias or name: field for name, field in ruleset.sheet.model_fields.items()}
    lists: dict[str, Any] = {key: (fields[key].annotation, ()) for key in get_gear_shapes(ruleset)}
    define = create_model("Define", __base__=Definitions, creatures=(sheets, ()), **lists)
    model = create_model(
        "Encounter",
        __base__=ruleset.extras,
        __doc__=f"An encounter for the {ruleset.name} ruleset.",
        format=(int, Field(FORMAT, ge=1, le=FORMAT, description="The version of this format.")),
        ruleset=(str, Field(ruleset.name, json_schema_extra={"const": ruleset.name})),
        name=(str, Field("", description="Left out, it is the file's name.")),
        options=(ruleset.options, Field(None, description="House rules.")),
        map=(MapSpec, None),
        combatants=(sheets, ()),
        roster=(tuple[RosterSpec, ...], Field((), description="CSV or XLSX files of combatants.")),
        include=(tuple[str, ...], Field((), description="Files of shared definitions.")),
        define=(define, Field(None, description="Homebrew, and creatures to be `like`.")),
    )

    class Generator(_ShorthandSchemaGenerator):
        rules, catalog = ruleset, load_stock(ruleset)

    result = model.model_json_schema(schema_generator=Generator)
    result["properties"]["$schema"] = {"type": "string"}
    return {"$schema": Generator.schema_dialect, **result}


class _ShorthandSchemaGenerator(GenerateJsonSchema):
    """Adds to Pydantic's schema the shorter forms that a file may use."""

    rules: Ruleset[Any, Any]
    catalog: dict[str, dict[str, Any]]

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        result = super().default_schema(schema)
        return {k: v for k, v in result.items() if k != "default" or v not in (None, [], "")}

    def str_schema(self, schema: Any) -> JsonSchemaValue:
        return super().str_schema(schema) | {"type": _SHORT_FORM}

    def tuple_schema(self, schema: Any) -> JsonSchemaValue:
        result = super().tuple_schema(schema)
        return _build_union(result, result["items"]) if "items" in result else result

    def function_before_schema(self, schema: Any) -> JsonSchemaValue:
        """Add scalar forms, which a `before` validator may accept whatever the type."""
        result = super().function_before_schema(schema)
        is_list = schema["function"]["function"] is wrap_in_list
        if is_list or schema["schema"]["type"] == "model-fields":
            return result
        return _build_union(result, {"type": [*_SHORT_FORM, "boolean"]})

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        result = super().model_schema(schema)
        model, properties = schema["cls"], result.get("properties", {})
        validators = model.__pydantic_decorators__.model_validators.values()
        if any(validator.info.mode in ("before", "wrap") for validator in validators):
            result["type"] = ["object", *_SHORT_FORM]
        for key, shape in build_shape(model).fields.items():
            if shape.has_ids and (forms := _list_alternatives(properties[key])):
                item = _build_union(forms[0]["items"], {"type": "null"})
                forms.append({"type": "object", "additionalProperties": item})
        if "id" in properties:
            result["type"] = ["object", *_SHORT_FORM]
            result.pop("required", None)  # any field may come from `like`
            if not issubclass(model, Feature | Maneuver):
                self._add_like(model, result)
        if issubclass(model, Sheet):
            self._add_sheet_properties(properties)
        elif issubclass(model, Bonus):
            targets = AbilityChecks(self.rules).list_bonus_targets()
            properties["to"] = _add_examples(properties["to"], targets)
        elif issubclass(model, Trigger):
            moments = [*MOMENTS, *self.rules.terms.moments]
            properties["on"] = {"enum": moments, "description": properties["on"]["description"]}
        elif issubclass(model, When):
            properties["kind"] = _add_examples(properties["kind"], self.rules.attack_kinds)
        return result

    def _add_like(self, model: type[Any], result: JsonSchemaValue) -> None:
        gear_shapes = get_gear_shapes(self.rules)
        kinds = [kind for kind, shape in gear_shapes.items() if shape.parts[0].model is model]
        kinds = [CREATURES] if issubclass(model, Sheet) else kinds
        names = [*self.catalog[kind] for kind in kinds]
        like = {"type": _SHORT_FORM, "description": "The id of what it copies, with changes."}
        result["properties"]["like"] = _add_examples(like, names)
        result.update(_add_examples({}, names))

    def _add_sheet_properties(self, properties: JsonSchemaValue) -> None:
        properties["count"] = {
            "type": "integer",
            "minimum": 0,
            "maximum": MAX_COMBATANTS,
            "description": "Makes this many, numbered from 1. Give `at` a square for each.",
        }
        now = get_sheet_shape(self.rules).fields["now"].fields
        properties["now"] |= {"properties": {key: {} for key in now}, "additionalProperties": False}
        properties["tactics"] = _add_examples(properties["tactics"], list(self.rules.tactics))
        for kind in ("feats", "talents", "items", "conditions"):
            sources = (self.rules.definitions, load_stock_abilities(self.rules))
            names = [entry.id for source in sources for entry in getattr(source, kind)]
            for form in _list_alternatives(properties[kind])[:1]:
                form["items"] = _add_examples(form["items"], names)


def _build_union(*forms: JsonSchemaValue) -> JsonSchemaValue:
    return {"anyOf": list(forms)}


def _list_alternatives(field: JsonSchemaValue) -> list[JsonSchemaValue]:
    """Return the alternative schemas of a list `field`, the array first."""
    forms: list[JsonSchemaValue] = field.get("anyOf", [])
    return forms if not forms or "items" in forms[0] else _list_alternatives(forms[0])


def _add_examples(schema: JsonSchemaValue, names: Any) -> JsonSchemaValue:
    """Add `names` as `examples`, which editors complete without rejecting other values."""
    return schema | {"examples": list(names)} if names else schema


def render_example_encounter(ruleset: Ruleset[Any, Any], schema_ref: str | None = None) -> str:
    """Return the ruleset's example. `schema_ref` is the schema's path from the new file."""
    if (example := ruleset.read_resource("example.yaml")) is None:
        raise InputError(f"the {ruleset.name} ruleset has no example.yaml")
    pointer = f"# yaml-language-server: $schema={sanitize_line(schema_ref)}\n" if schema_ref else ""
    return pointer + example
