"""Lists the party, the bestiary and the ready-made party, and adds to a draft from them."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from fracas.board import parse_square
from fracas.engine.model.sheet import Sheet
from fracas.engine.ruleset import Ruleset
from fracas.errors import FileError, InputError
from fracas.files.campaigns.library import KINDS, LibraryFile
from fracas.files.encounters.editable import Data, get_entry_id, read_raw_data
from fracas.files.encounters.loading import read_encounter
from fracas.web.services.drafts.creature_edits import MAX_ADDED, add_creatures, iter_free_squares
from fracas.web.services.drafts.edit import DraftState, Edit
from fracas.web.services.drafts.view import summarize_sheet


def describe_library(directory: Path, ruleset: Ruleset[Any, Any]) -> Data:
    data: Data = {"ready": [sheet.title for sheet in _load_stock_party(ruleset)]}
    for kind in KINDS:
        file = LibraryFile(directory, ruleset, kind)
        data[kind] = {"file": file.path.name, "creatures": [], "problem": None}
        try:
            data[kind]["creatures"] = [*map(summarize_sheet, file.read_creatures().values())]
        except FileError as error:
            _, line, message = error.faults[0]
            data[kind]["problem"] = f"line {line}: {message}" if line else message
        except InputError as error:
            data[kind]["problem"] = str(error)
    return data


@cache
def _load_stock_party(ruleset: Ruleset[Any, Any]) -> tuple[Sheet, ...]:
    text = ruleset.read_resource("party.yaml")
    return read_encounter(text, "party.yaml").sheets if text else ()


def include_library(state: DraftState, file: LibraryFile) -> Data:
    """Return the draft's data with `file` included, but none of its creatures added."""
    data, included = dict(state.data), state.data.get("include") or []
    if file.path.name in included:
        return data
    present_ids = {*map(get_entry_id, data["combatants"])}
    sheets = file.read_encounter().sheets
    absent = [{"id": sheet.id, "count": 0} for sheet in sheets if sheet.id not in present_ids]
    entries = data["combatants"] + absent
    return data | {"include": [*included, file.path.name], "combatants": entries}


class RecruitEdit(Edit):
    """Adds the creature `like`, or if it is None every absent member of the party."""

    source: Literal["party", "bestiary", "ready"]
    like: str | None = None
    side: str | None = None
    at: str | None = None
    count: int = Field(1, ge=1, le=MAX_ADDED)

    def apply_edit(self, state: DraftState) -> Data:
        ruleset, origin = state.encounter.ruleset, parse_square(self.at) if self.at else None
        if self.source == "ready":
            party = read_raw_data(ruleset.read_resource("party.yaml") or "", "party.yaml", ruleset)
            for entry in party.get("combatants", ()):
                state = state.replace_data(add_creatures(state, entry, origin, 1))
            return state.data
        file = LibraryFile(state.directory, ruleset, self.source)
        sheets = file.read_creatures()
        if self.like not in sheets and (self.like or self.source == "bestiary"):
            raise InputError(f"that creature is no longer in {file.path.name}")
        present_ids = {sheet.id for sheet in state.encounter.sheets}
        state = state.replace_data(include_library(state, file))
        if self.source == "bestiary":
            return add_creatures(state, {"like": self.like, "side": self.side}, origin, self.count)
        new_ids = [name for name in sheets if self.like in (None, name) and name not in present_ids]
        if not new_ids:
            raise InputError("that member is here already" if self.like else "the party is here")
        for name in new_ids:
            squares = origin and iter_free_squares(state, origin, sheets[name].get("space", 1))
            entry = {"id": name} | ({"at": next(squares)} if squares else {})
            entries = [e for e in state.data["combatants"] if get_entry_id(e) != name]
            state = state.replace_data(state.data | {"combatants": [*entries, entry]})
        return state.data
