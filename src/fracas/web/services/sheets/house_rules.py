"""A ruleset's options as a form, rule by rule."""

from typing import Any

from fracas.engine.encounter import Encounter
from fracas.engine.model.fields import spoken
from fracas.errors import FileError
from fracas.files.encounters.editable import Data
from fracas.files.parsing.shapes import build_shape
from fracas.web.services.drafts.draft import Draft
from fracas.web.services.sheets.controls import ControlBuilder
from fracas.web.services.sheets.field_labels import format_for_display
from fracas.web.services.sheets.validation import locate_fault


def _dump_options(options: Any) -> Data:
    values: Data = options.model_dump(mode="json", by_alias=True)
    return values


def build_options_form(encounter: Encounter) -> Data:
    ruleset = encounter.ruleset
    controls, shape = ControlBuilder(ruleset), build_shape(ruleset.options)
    defaults = _dump_options(ruleset.options())
    fields = {
        key: controls.build_field(shape, (key,)) | {"usual": defaults[key]} for key in shape.fields
    }
    sections = [
        {
            "title": spoken(rule.id.rpartition(".")[2]),
            "text": format_for_display(rule.text),
            "core": rule.core,
            "fields": [fields.pop(key) for key in keys],
        }
        for rule in ruleset.rules_by_id.values()
        if (keys := ruleset.get_rule_options(rule.id))
    ]
    if fields:
        ungrouped = [*fields.values()]
        sections.append({"title": "Others", "text": "", "core": False, "fields": ungrouped})
    form = {"sections": sections, "records": controls.records, "offers": {}}
    return {"form": form, "values": {"options": _dump_options(encounter.options)}}


def apply_options(draft: Draft, values: Data) -> Data:
    """Return the draft's data with the option `values`, omitting redundant ones."""
    defaults = _dump_options(draft.encounter.ruleset.options())
    current = _dump_options(draft.encounter.options)
    explicit = draft.data.get("options") or {}
    options = {}
    for key, value in (defaults | values).items():
        # An option that an included file sets is written only to override that file.
        if value != (defaults if key in explicit else current).get(key):
            options[key] = value
    return draft.data | {"options": options}


def check_options(draft: Draft, values: Data) -> list[Data]:
    try:
        draft.parse_data(apply_options(draft, values))
    except FileError as error:
        return [locate_fault(fault, values, "options", ("options",)) for fault in error.faults]
    return []
