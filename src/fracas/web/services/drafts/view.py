"""A draft as JSON, from which the page draws it."""

from functools import cache
from typing import Any

from fracas.board import TERRAIN, format_square
from fracas.engine.ruleset import Ruleset
from fracas.errors import FracasError
from fracas.files.encounters.editable import get_entry_id
from fracas.files.encounters.templates import CREATURES, load_stock
from fracas.web.services import file_metadata
from fracas.web.services.descriptions import describe_map
from fracas.web.services.drafts.carry import apply_carry
from fracas.web.services.drafts.creature_edits import get_kind_key
from fracas.web.services.drafts.draft import Draft, compute_fingerprint
from fracas.web.services.token_pictures import hash_picture

_BASE_MAP_KEYS = ("file", "picture", "grid", "size", "imported")


def describe_draft(draft: Draft) -> dict[str, Any]:
    encounter, data = draft.encounter, draft.data
    entries = {get_entry_id(entry): entry for entry in data["combatants"]}
    defined = encounter.source["define"].get(CREATURES, ())
    base_map = {key: data["map"][key] for key in _BASE_MAP_KEYS if key in data["map"]}
    stock = _describe_stock(encounter.ruleset) | {e["id"]: summarize_sheet(e) for e in defined}
    carry, hp_by_id = _describe_carry(draft)
    return {
        "id": draft.id,
        "revision": draft.record.revision,
        "name": encounter.name,
        "ruleset": encounter.ruleset.name,
        "file": draft.record.file,
        "unsaved": draft.record.is_unsaved,
        "can_undo": bool(draft.undo_stack),
        "can_redo": bool(draft.redo_stack),
        "map": describe_map(encounter.board.under(encounter.layout), encounter.picture is not None),
        "ground": base_map
        | {"imported": "imported" in base_map, "version": compute_fingerprint(base_map)[:16]},
        "zones": [
            {"label": hazard.id, "squares": [*map(format_square, hazard.squares)]}
            for hazard in encounter.hazards
        ],
        "warnings": [warning.message for warning in encounter.warnings],
        "terrain": [terrain.name for terrain in TERRAIN.values()],
        "sides": encounter.sides,
        "surprised": encounter.extras.surprised,
        "carry": carry,
        "creatures": [
            {
                "id": sheet.id,
                "name": sheet.title,
                "side": None if sheet.is_object else sheet.side,
                "at": format_square(sheet.at or (0, 0)),
                "space": sheet.space,
                "hp": sheet.hp,
                "hp_left": hp_by_id.get(sheet.id, sheet.now.get("hp", sheet.hp)),
                "hidden": sheet.hidden,
                "picture": sheet.picture and hash_picture(sheet.picture),
                "kind": get_kind_key(sheet)[0],
                **sheet.model_dump(mode="json", include={"arrives", "flees", "surrenders"}),
                "entry": entries[sheet.id],
            }
            for sheet in encounter.sheets
        ],
        "stock": [*stock.values()],
        "data": {key: value for key, value in data.items() if key not in ("map", "combatants")},
    }


def _describe_carry(draft: Draft) -> tuple[dict[str, Any] | None, dict[str, int]]:
    """Return the party's origin, and each creature's starting hit points by id."""
    if not (carry := draft.record.carry):
        return None, {}
    data = {"side": carry.side, "rest": carry.rest, "title": carry.fight.stem}
    try:
        data["title"] = file_metadata.describe_file(carry.fight, "fight")["title"]
        creatures = apply_carry(draft.encounter, carry).build_scene().creatures
    except OSError:
        return data | {"problem": "that fight is no longer in the folder"}, {}
    except FracasError as error:
        return data | {"problem": str(error)}, {}
    return data, {name: creature.hp for name, creature in creatures.items()}


@cache
def _describe_stock(ruleset: Ruleset[Any, Any]) -> dict[str, dict[str, Any]]:
    stock = load_stock(ruleset)[CREATURES]
    return {name: summarize_sheet(sheet | {"id": name}) for name, sheet in stock.items()}


def summarize_sheet(sheet: dict[str, Any]) -> dict[str, Any]:
    weapons = [item.get("id") for item in sheet.get("weapons") or () if isinstance(item, dict)]
    return {"id": sheet["id"], "name": sheet.get("name"), "hp": sheet.get("hp"), "weapons": weapons}
