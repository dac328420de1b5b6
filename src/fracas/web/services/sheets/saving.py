"""Converts a saved sheet to a draft edit, or to a GM command in a fight."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from fracas.engine.actions.command_parser import MAX_COMMAND_LENGTH
from fracas.engine.encounter import Encounter
from fracas.engine.model.fields import slugify_name
from fracas.engine.model.schema import SHEET_LISTS
from fracas.engine.model.sheet import Sheet
from fracas.engine.model.state import Creature
from fracas.engine.model.token_picture import decode_data_url
from fracas.errors import FileError, InputError
from fracas.files.encounters.editable import Data, get_entry_id, read_data
from fracas.files.parsing.shapes import get_gear_shapes
from fracas.web.services.drafts.creature_edits import add_creatures, get_entry, get_sheet
from fracas.web.services.drafts.edit import DraftState
from fracas.web.services.drafts.uploads import store_file
from fracas.web.services.sheets.sheet_form import get_editable_state
from fracas.web.services.sheets.suggestions import list_gear
from fracas.web.services.sheets.validation import check_sheet, merge_definitions

TOKENS_DIRECTORY = "tokens"


def parse_sheet(
    encounter: Encounter, values: Data, collects_warnings: bool = True
) -> tuple[Encounter, Data]:
    """Return `encounter` with the sheet's own abilities, and the sheet without `id` and `at`."""
    result = check_sheet(encounter, values, collects_warnings)
    if not (result.encounter and result.sheet):
        raise InputError(result.errors[0]["text"])
    return result.encounter, dump_sheet(result.sheet)


def dump_sheet(sheet: Sheet) -> Data:
    return {key: value for key, value in sheet.to_data().items() if key not in ("id", "at")}


def compact_sheet(encounter: Encounter, sheet: Data, directory: Path) -> Data:
    """Return `sheet` with stock gear replaced by its id, and the picture by its file name."""
    compact = dict(sheet)
    if picture := sheet.get("picture"):
        name, image = f"{sheet.get('name', 'token')}.", decode_data_url(picture)
        compact["picture"] = store_file(directory, TOKENS_DIRECTORY, name, ".webp", image)
    for kind in get_gear_shapes(encounter.ruleset).keys() & sheet.keys():
        compact[kind] = [e["id"] if _is_stock(encounter, kind, e) else e for e in sheet[kind] or ()]
    return compact


def _is_stock(encounter: Encounter, kind: str, gear: Data) -> bool:
    model = get_gear_shapes(encounter.ruleset)[kind].parts[0].model
    if model and (stock_entry := list_gear(encounter, kind).get(gear["id"])):
        with suppress(ValidationError):
            parsed = model.model_validate(stock_entry)
            return parsed.model_dump(mode="json", by_alias=True, exclude_unset=True) == gear
    return False


def merge_abilities(state: DraftState, extended: Encounter) -> Data:
    """Return the draft's data with the abilities that `extended` adds or changes."""
    old, new = state.encounter.source["define"], extended.source["define"]
    changed = {k: [e for e in new.get(k, ()) if e not in old.get(k, ())] for k in SHEET_LISTS}
    define = merge_definitions(state.data.get("define") or {}, changed)
    return state.data | ({"define": define} if define else {})


def save_sheet(state: DraftState, creature_id: str | None, values: Data) -> Data:
    """Return data with `values` as the sheet of `creature_id`, or if None of a new creature."""
    # The sheet was opened from the included files as they are now.
    state = DraftState.from_data(state.data, state.directory)
    extended, expected = parse_sheet(state.encounter, values)
    data = merge_abilities(state, extended)
    if creature_id is None:
        compact = compact_sheet(extended, expected, state.directory)
        entry = {"id": slugify_name(expected["name"])[:70]} | compact
        return add_creatures(DraftState.from_data(data, state.directory), entry, None, 1)
    name = get_sheet(state, creature_id).id
    for entry in _iter_candidate_entries(state, name, extended, expected):
        entries = [entry if get_entry_id(e) == name else e for e in data["combatants"]]
        data = data | {"combatants": entries}
        with suppress(FileError):
            sheets = read_data(data, state.directory).sheets
            if any(sheet.id == name and dump_sheet(sheet) == expected for sheet in sheets):
                break
    return data


def _iter_candidate_entries(
    state: DraftState, name: str, extended: Encounter, expected: Data
) -> Iterator[Data]:
    """Yield entries for the sheet, shortest first. The first still inherits from its template."""
    entry, old = get_entry(state, name), dump_sheet(get_sheet(state, name))
    changed = {key: value for key, value in expected.items() if old.get(key) != value}
    if changed.get("name") == get_sheet(state, name).title:
        del changed["name"], expected["name"]  # The id already implies the name.
    retained = {key: value for key, value in entry.items() if key in expected or key not in old}
    yield retained | compact_sheet(extended, changed, state.directory)
    yield {"id": name, "at": entry["at"]} | compact_sheet(extended, expected, state.directory)
    yield {"id": name, "at": entry["at"]} | expected


def build_set_command(
    encounter: Encounter, creature: Creature, values: Data, new_state: Data
) -> str | None:
    """Return the `gm set` command that applies `values` and `new_state`, or None if unchanged."""
    ignored = ("now", "conditions")  # These describe only the initial state.
    _, new = parse_sheet(encounter, {k: v for k, v in values.items() if k not in ignored}, False)
    old = {key: value for key, value in dump_sheet(creature.sheet).items() if key not in ignored}
    old["name"] = creature.name
    fields = {f"sheet.{key}": new.get(key) for key in old | new if old.get(key) != new.get(key)}
    state = get_editable_state(encounter, creature)
    fields |= {key: value for key, value in new_state.items() if state.get(key, value) != value}
    if not fields:
        return None
    text = json.dumps(fields, ensure_ascii=False, separators=(",", ": ")).replace("'", r"\u0027")
    if len(command := f"gm set {creature.id} fields='{text}'") > MAX_COMMAND_LENGTH:
        raise InputError(
            "that is more than one ruling can hold; shorten the notes, or save in parts"
        )
    return command
