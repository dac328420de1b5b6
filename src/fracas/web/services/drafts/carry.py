"""Carries a party from an earlier fight into a draft.

Its sheets join the draft, so that the GM can place them. Their wounds are applied only when the
fight starts, so they are never saved in the encounter's file.
"""

from pathlib import Path

from pydantic import BaseModel

from fracas.api.fight import Fight
from fracas.api.loading import carried
from fracas.engine.encounter import Encounter
from fracas.files.encounters.carryover import add_side
from fracas.files.encounters.editable import Data, get_entry_id, read_data
from fracas.files.party import list_side_members
from fracas.web.services.drafts.edit import DraftState


class CarrySpec(BaseModel):
    fight: Path
    side: str
    rest: bool = False


def merge_party(state: DraftState, carry: CarrySpec) -> Data:
    """Return the draft's data, plus the party members that it lacks and their definitions."""
    with Fight.open(carry.fight) as fight:
        old_scene = fight.copy_scene_with_removed()
    party_ids = {creature.id for creature in list_side_members(old_scene, carry.side)}
    # Stock creatures are numbered alike in every encounter, so an enemy may have one of their ids.
    sheets = state.encounter.sheets
    conflicts = {s.id: s for s in sheets if s.id in party_ids and s.side != carry.side}
    entries = [
        entry | {"id": f"{sheet.side or 'other'}-{sheet.id}", "name": sheet.title}
        if (sheet := conflicts.get(get_entry_id(entry)))
        else entry
        for entry in state.data["combatants"]
    ]
    encounter = read_data(data := state.data | {"combatants": entries}, state.directory)
    merged = add_side(encounter, old_scene, carry.side).source
    present_ids = {sheet.id for sheet in encounter.sheets}
    define = dict(data.get("define") or {})
    for kind, defined in merged["define"].items():
        defined_ids = {item["id"] for item in encounter.source["define"].get(kind, ())}
        if added := [item for item in defined if item["id"] not in defined_ids]:
            define[kind] = [*(define.get(kind) or ()), *added]
    new_entries = [entry for entry in merged["combatants"] if entry["id"] not in present_ids]
    # A member that was removed from an included party is restored as a complete entry.
    entries = [e for e in entries if all(get_entry_id(e) != new["id"] for new in new_entries)]
    return data | {"combatants": [*new_entries, *entries]} | ({"define": define} if define else {})


def apply_carry(encounter: Encounter, carry: CarrySpec | None) -> Encounter:
    """Return `encounter` with the party's carried state, except members removed from the draft."""
    if carry is None:
        return encounter
    with Fight.open(carry.fight) as fight:
        party = list_side_members(fight.copy_scene_with_removed(), carry.side)
        removed_ids = {member.id for member in party} - {sheet.id for sheet in encounter.sheets}
        return carried(encounter, fight, carry.side, rest=carry.rest, without=removed_ids)
