"""Saves a sheet to the party or the bestiary, and links a draft's creature to it."""

import json
import re
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import Field

from fracas.engine.encounter import Encounter
from fracas.engine.model.fields import iter_numbered_names, slugify_name, spoken
from fracas.engine.model.schema import Definitions
from fracas.errors import InputError
from fracas.files.campaigns.library import KINDS, LibraryFile, LibraryKind
from fracas.files.encounters.editable import Data, get_entry_id
from fracas.files.encounters.templates import CREATURES
from fracas.files.party import PER_FIGHT_KEYS
from fracas.web.schemas import RequestBody
from fracas.web.services.drafts.creature_edits import add_creatures, get_entry, get_sheet
from fracas.web.services.drafts.edit import DraftState
from fracas.web.services.sheets.creature_catalog import include_library
from fracas.web.services.sheets.saving import compact_sheet, parse_sheet
from fracas.web.services.sheets.suggestions import get_stock

#: The side that the page offers once there is a party.
_ENEMY_SIDE = "enemies"


class LibrarySaveOptions(RequestBody):
    to: LibraryKind
    #: The version of that file when the sheet was opened.
    version: str
    #: The obstacles that the GM has chosen to ignore.
    despite: list[Literal["comments", "namesake"]] = Field(default_factory=list)


class LibrarySaveResult(NamedTuple):
    """If `obstacle` is None, the file has the creature `id` and the definitions `define`."""

    obstacle: str | None
    id: str
    define: dict[str, list[Data]]


def read_library_versions(directory: Path, encounter: Encounter) -> dict[str, str]:
    ruleset = encounter.ruleset
    return {kind: LibraryFile(directory, ruleset, kind).compute_version() for kind in KINDS}


def find_library_entry(state: DraftState, name: str) -> tuple[LibraryKind, str] | None:
    """Return the library kind and id that hold the sheet of the draft's creature `name`."""
    entry, included = get_entry(state, name), state.data.get("include") or ()
    for kind, library_id in zip(KINDS, (name, slugify_name(str(entry.get("like")))), strict=True):
        file = LibraryFile(state.directory, state.encounter.ruleset, kind)
        if file.path.name in included and library_id in file.read_creatures():
            return kind, library_id
    return None


def save_library_entry(
    directory: Path,
    encounter: Encounter,
    values: Data,
    options: LibrarySaveOptions,
    origin: tuple[LibraryKind, str] | None,
) -> LibrarySaveResult:
    file = LibraryFile(directory, encounter.ruleset, options.to)
    extended, sheet = parse_sheet(encounter, values)
    sheet = {key: value for key, value in sheet.items() if key not in PER_FIGHT_KEYS}
    if options.to == "bestiary":
        sheet.pop("side", None)
        sheet["name"] = re.sub(r" \d+$", "", sheet["name"])
    sheets = file.read_creatures()
    titles = {slugify_name(s.get("name") or spoken(name)): name for name, s in sheets.items()}
    name = titles.get(slugify_name(sheet["name"]))
    if origin and origin[0] == options.to == "party":
        name = origin[1]
    elif name and origin != (options.to, name) and "namesake" not in options.despite:
        return LibrarySaveResult("namesake", name, {})
    name = name or _choose_free_id(encounter, values, options.to, sheet["name"], sheets)
    if options.to == "party":
        # The party is one side, whichever side the GM was adding creatures to.
        default_side = "party" if sheet["side"] == _ENEMY_SIDE else sheet["side"]
        sheet["side"] = sheets.get(name, next(iter(sheets.values()), {})).get("side", default_side)
    define = _collect_definitions(extended, sheet)
    # Gear that only this encounter defines has to be written out.
    compact = compact_sheet(file.read_encounter(), sheet, directory)
    entry = {"id": name, "name": sheet["name"]} | compact
    obstacle = file.save_creature(entry, define, options.version, "comments" in options.despite)
    return LibrarySaveResult(obstacle, name, define)


def _choose_free_id(
    encounter: Encounter, values: Data, kind: LibraryKind, title: str, sheets: Data
) -> str:
    """Return an unused id. A stock id is never used, since it would shadow that stock entry."""
    used_ids = {"gm", "answer", *sheets, *get_stock(encounter.ruleset)[CREATURES]}
    if kind == "party":
        used_ids |= {sheet.id for sheet in encounter.sheets} - {values.get("id")}
    else:
        used_ids |= {entry["id"] for entry in encounter.source["define"].get(CREATURES, ())}
    stem = slugify_name(title)[:60]
    ids = chain([stem], iter_numbered_names(f"our-{stem}"))
    return next(candidate for candidate in ids if candidate not in used_ids)


def _collect_definitions(encounter: Encounter, sheet: Data) -> dict[str, list[Data]]:
    """Return the definitions of `encounter` that `sheet` refers to, transitively."""
    defined = encounter.source["define"]
    referenced: dict[str, Data] = {kind: {} for kind in Definitions.model_fields}
    pending = [{key: value for key, value in sheet.items() if key not in ("name", "notes")}]
    while pending:
        words = set(re.findall(r'"([\w-]+)"', json.dumps(pending.pop(), ensure_ascii=False)))
        words |= {re.sub(r"-\d+$", "", word) for word in words}
        for kind, by_id in referenced.items():
            new = [e for e in defined.get(kind, ()) if e["id"] in words and e["id"] not in by_id]
            by_id |= {entry["id"]: entry for entry in new}
            pending += new
    return {kind: [*by_id.values()] for kind, by_id in referenced.items() if by_id}


def link_library_entry(
    state: DraftState, old_id: str | None, values: Data, saved: LibrarySaveResult, kind: LibraryKind
) -> Data:
    """Link the creature `old_id` to the entry that was `saved`. If it is None, add a creature."""
    file = LibraryFile(state.directory, state.encounter.ruleset, kind)
    data = include_library(state, file)
    if define := data.get("define"):
        moved = {(key, entry["id"]) for key, entries in saved.define.items() for entry in entries}
        data["define"] = {
            key: [entry for entry in entries or () if (key, get_entry_id(entry)) not in moved]
            for key, entries in define.items()
        }
    fight_fields = {k: values[k] for k in PER_FIGHT_KEYS if k in values and k != "at"}
    if kind == "party":
        side = values.get("side")
        default_side = file.read_creatures()[saved.id].get("side")
        keeps_side = old_id and side not in (default_side, _ENEMY_SIDE)
        entry = {"id": saved.id} | ({"side": side} if keeps_side else {}) | fight_fields
    else:
        entry = {"like": saved.id, "side": values.get("side")} | fight_fields
        if old_id is None:
            return add_creatures(DraftState.from_data(data, state.directory), entry, None, 1)
        entry = {"id": old_id, "name": values["name"]} | entry
    old_sheet = old_id and get_sheet(state, old_id)
    if old_sheet:
        entry["at"] = old_sheet.to_data()["at"]
    if entry["id"] != old_id and any(s.id == entry["id"] for s in state.encounter.sheets):
        raise InputError("it is saved to the party, and that member is here already")
    retained = [e for e in data["combatants"] if get_entry_id(e) not in (old_id, entry["id"])]
    if surprised := data.get("surprised"):
        data["surprised"] = [entry["id"] if name == old_id else name for name in surprised]
    index = [*map(get_entry_id, data["combatants"]), old_id].index(old_id)
    return data | {"combatants": [*retained[:index], entry, *retained[index:]]}
