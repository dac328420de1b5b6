"""Validates a form's values with the file reader, and maps each fault to its field."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from fracas.engine.encounter import Encounter
from fracas.engine.model.fields import sanitize_line, slugify_name, spoken
from fracas.engine.model.schema import SHEET_LISTS
from fracas.engine.model.sheet import Sheet
from fracas.engine.model.state import Table
from fracas.engine.state.codec import read_fields
from fracas.engine.state.scene import AnyScene, Scene
from fracas.errors import Fault, FileError, InputError
from fracas.files.encounters.editable import Data
from fracas.files.encounters.ineffective import list_new_faults
from fracas.files.encounters.loading import read_encounter
from fracas.files.parsing.tree import Node, from_data
from fracas.web.services.drafts.creature_edits import get_kind_key
from fracas.web.services.sheets.field_labels import format_for_display

_SOURCE_NAME = "the form"
#: The id of the creature that is being checked, which no other is likely to have.
_PLACEHOLDER_ID = "the-sheet-in-hand"
#: The fields of other creatures that the check omits.
_UNCHECKED_FIELDS = ("at", "now", "picture", "orders")


class SheetCheckResult(NamedTuple):
    """Without `errors`, `encounter` holds the `sheet` and the abilities that it defines."""

    errors: list[Data]
    encounter: Encounter | None = None
    sheet: Sheet | None = None

    def build_report(self, values: Data) -> Data:
        if not (self.encounter and self.sheet):
            return {"errors": self.errors, "warnings": [], "derived": None}
        warnings = [w for w in self.encounter.warnings if w.message.startswith(_PLACEHOLDER_ID)]
        return {
            "errors": self.errors,
            "warnings": _locate_faults(warnings, values),
            "derived": _compute_derived_stats(self.encounter, self.sheet),
        }


def list_inline_abilities(values: Data) -> dict[str, list[Data]]:
    """Return the ability definitions that are inline in a sheet's lists, by kind."""
    lists = {kind: values[kind] for kind in SHEET_LISTS if isinstance(values.get(kind), list)}
    return {kind: [item for item in v if isinstance(item, dict)] for kind, v in lists.items()}


def get_definition_id(entry: Data) -> str:
    return slugify_name(str(entry.get("id") or ""))


def merge_definitions(define: Data, additions: dict[str, list[Data]]) -> Data:
    """Return `define` with `additions`, each replacing the entry with its id or appended."""
    define = dict(define)
    for kind, entries in additions.items():
        if entries:
            by_id = {get_definition_id(e): e for e in (*(define.get(kind) or ()), *entries)}
            define[kind] = [*by_id.values()]
    return define


def check_sheet(
    encounter: Encounter, values: Data, collects_warnings: bool = True
) -> SheetCheckResult:
    """Validate `values`, a complete sheet whose ability lists may hold inline definitions."""
    if errors := [*_check_names(values)]:
        return SheetCheckResult(errors)
    sheet = {key: value for key, value in values.items() if key not in ("at", "count", "like")}
    inline = list_inline_abilities(values)
    for kind in inline:
        sheet[kind] = [get_definition_id(e) if isinstance(e, dict) else e for e in values[kind]]
    # Definitions may refer to other creatures' pools and skills, so include one of each kind.
    examples = {get_kind_key(example): example for example in encounter.sheets}.values()
    data = {
        "ruleset": encounter.ruleset.name,
        "options": encounter.source["options"],
        "define": merge_definitions(encounter.source["define"], inline) | {"creatures": []},
        "combatants": [
            {"side": "party"} | sheet | {"id": _PLACEHOLDER_ID},
            *(
                {k: v for k, v in e.to_data().items() if k not in _UNCHECKED_FIELDS}
                # An order may name any creature.
                for e in (encounter.sheets if sheet.get("orders") else examples)
            ),
        ],
    }
    source = json.dumps(data, ensure_ascii=False) if collects_warnings else data
    try:
        parsed = read_encounter(source, _SOURCE_NAME)
    except FileError as error:
        if new_faults := list_new_faults(error.faults, encounter):
            return SheetCheckResult(_locate_faults(new_faults, values))
        parsed = read_encounter(source, _SOURCE_NAME, strict=False)
    return SheetCheckResult([], parsed, parsed.sheets[0])


def check_state(encounter: Encounter, state: Data) -> list[Data]:
    errors = []
    for key, value in state.items():
        try:
            read_fields(encounter.ruleset.creature, {key: value})
        except InputError as error:
            cause = str(error).partition(";")[0].rpartition(": ")[2]
            errors.append({"path": ["now", key], "text": cause.replace("Input should", "Must")})
    return errors


def _check_names(values: Data) -> Iterable[Data]:
    """Yield an error for each missing or duplicate name, since faults are located by name."""
    if not slugify_name(str(values.get("name") or values.get("id") or "")):
        yield {"path": ["sheet", "name"], "text": "Give it a name"}
    for kind, abilities in list_inline_abilities(values).items():
        names = [get_definition_id(item) for item in abilities]
        for index, ability in enumerate(values[kind]):
            name = get_definition_id(ability) if isinstance(ability, dict) else None
            if name is not None and (not name or names.count(name) > 1):
                yield {"path": ["sheet", kind, index, "id"], "text": "Give it a name of its own"}


def _locate_faults(faults: Iterable[Fault], values: Data) -> list[Data]:
    return [locate_fault(fault, values, "sheet", (_PLACEHOLDER_ID, "define")) for fault in faults]


def locate_fault(fault: Fault, data: Data, root_key: str, prefixes: tuple[str, ...]) -> Data:
    """Return `{path, text}`, by following the key path that starts the message through `data`."""
    message, node = fault.message, from_data(data, _SOURCE_NAME)
    prefix = next((p for p in prefixes if message.startswith((f"{p}.", f"{p}:"))), None)
    if prefix is None:
        return {"path": [], "text": format_for_display(message)}
    path: list[str | int] = [root_key]
    remainder = message.removeprefix(prefix)
    while match := _match_path_step(node, remainder):
        step, node, remainder = match
        path.append(step)
    unmatched, _, cause = remainder.partition(": ")
    path += unmatched.split(".")[1:2]
    if missing := re.fullmatch(r"needs '([\w-]+)'", cause):
        return {"path": [*path, missing[1]], "text": "Fill this in"}
    cause = cause.replace(_PLACEHOLDER_ID, "this creature")
    return {"path": path, "text": format_for_display(cause)}


def _match_path_step(node: Node, remainder: str) -> tuple[str | int, Node, str] | None:
    value = node.value
    if not isinstance(value, dict | list):
        return None
    for step, child in value.items() if isinstance(value, dict) else enumerate(value):
        label = sanitize_line(child.format_label(step))
        for name in (label, slugify_name(label)):
            if remainder.startswith((f".{name}.", f".{name}:")):
                return step, child, remainder[len(name) + 1 :]
    return None


def _compute_derived_stats(encounter: Encounter, sheet: Sheet) -> list[Data]:
    """Return the statistics derived from `sheet`, for an undamaged creature alone on the map."""
    creature = encounter.build_creature(sheet.model_copy(update={"now": {}}))
    scene: AnyScene = Scene(encounter, [creature], Table(layout=encounter.layout))
    encounter.ruleset.settle(scene, creature)
    stats = {**encounter.ruleset.describe(scene, creature), **creature.sheet_index.pools}
    return [
        {"label": spoken(name), "value": re.sub(r"(?<=[a-z])-(?=[a-z])", " ", str(value))}
        for name, value in stats.items()
    ]
