"""The edits that add, move, change and remove a draft's creatures."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import count, islice
from typing import Any, Literal

from pydantic import Field

from fracas.board import Square, format_square, list_squares, parse_square
from fracas.board.free_squares import find_nearest_free
from fracas.engine.model.fields import slugify_name
from fracas.engine.model.sheet import Sheet
from fracas.errors import InputError
from fracas.files.encounters.editable import Data, get_entry_id, list_included_ids, read_data
from fracas.files.encounters.templates import CREATURES, load_stock
from fracas.web.services.drafts.edit import DraftState, Edit

MAX_ADDED = 100


def get_sheet(state: DraftState, creature_id: str) -> Sheet:
    for sheet in state.encounter.sheets:
        if sheet.id == creature_id:
            return sheet
    raise InputError(f"there is no creature {creature_id[:80]!r} in this encounter")


def get_kind_key(sheet: Sheet) -> tuple[str, str | None]:
    """Return (title without its number, side), which numbered copies have in common."""
    return re.sub(r" \d+$", "", sheet.title), sheet.side


def get_entry(state: DraftState, name: str) -> Data:
    sheet = get_sheet(state, name)
    entries: list[Data] = state.data["combatants"]
    return next(entry for entry in entries if get_entry_id(entry) == sheet.id)


def _list_included_ids(state: DraftState) -> set[str]:
    return list_included_ids(state.data, state.encounter, state.directory)


def _replace_entries(state: DraftState, entries: Mapping[str, Data | None]) -> Data:
    changed = (entries.get(get_entry_id(entry), entry) for entry in state.data["combatants"])
    return state.data | {"combatants": [entry for entry in changed if entry]}


def iter_free_squares(state: DraftState, origin: Square, size: int) -> Iterator[str]:
    encounter = state.encounter
    board = encounter.board.under(encounter.layout)
    if not board.has_square(origin):
        raise InputError(f"{format_square(origin)} is off the map")
    occupied = {at for s in encounter.sheets if s.at for at in list_squares(s.at, s.space)}
    while at := find_nearest_free(board, origin, size, occupied):
        occupied.update(list_squares(at, size))
        yield format_square(at)
    raise InputError("the map has no room for so many")


def add_creatures(state: DraftState, entry: Data, origin: Square | None, copy_count: int) -> Data:
    """Return data with `copy_count` copies of `entry`, numbered after any with the same name."""
    sheets, read_sheet = state.encounter.sheets, state.encounter.read_sheet
    assert read_sheet
    entry = {key: value for key, value in _resolve_like(state, entry).items() if key != "at"}
    sheet = read_sheet(entry | {"picture": None})  # This reader opens no files.
    title, _ = get_kind_key(sheet)
    stem, entries = slugify_name(title), state.data["combatants"]
    ids = {*map(get_entry_id, entries)}
    titles = {s.title: s.id for s in sheets}
    is_title_taken = any(re.fullmatch(rf"{re.escape(title)}( \d+)?", name) for name in titles)
    if copy_count == 1 and not is_title_taken and sheet.id not in ids:
        # An id equal to the stock id would shadow the stock entry for later additions.
        is_stock = sheet.id == slugify_name(str(entry.get("like")))
        free_id = next(f"{sheet.id}-{n}" for n in count(1) if f"{sheet.id}-{n}" not in ids)
        names = [(free_id if is_stock else sheet.id, sheet.title)]
    else:
        if titles.get(title) == f"{stem}-1":
            first = _rename_entry(get_entry(state, f"{stem}-1"), f"{stem}-1", f"{title} 1")
            entries = _replace_entries(state, {f"{stem}-1": first})["combatants"]
        numbers = count(2 if title in titles else 1)
        unused = (n for n in numbers if f"{stem}-{n}" not in ids and f"{title} {n}" not in titles)
        names = [(f"{stem}-{n}", f"{title} {n}") for n in islice(unused, copy_count)]
    added = [_rename_entry(entry, *name) for name in names]
    if origin:
        squares = iter_free_squares(state, origin, sheet.space)
        added = [item | {"at": next(squares)} for item in added]
    return state.data | {"combatants": [*entries, *added]}


def _rename_entry(entry: Data, creature_id: str, title: str) -> Data:
    fields = {key: value for key, value in entry.items() if key not in ("id", "name")}
    is_implied = title == creature_id.replace("-", " ").capitalize()
    return {"id": creature_id} | ({} if is_implied else {"name": title}) | fields


def _resolve_like(state: DraftState, entry: Data) -> Data:
    """Inline the template of `entry` if its `like` would resolve to a combatant in a file."""
    like, source = slugify_name(str(entry.get("like") or "")), state.encounter.source
    defined = {item["id"] for item in source["define"].get(CREATURES, ())}
    if like in defined or like not in map(get_entry_id, state.data["combatants"]):
        return entry
    if (template := load_stock(state.encounter.ruleset)[CREATURES].get(like)) is None:
        template = get_sheet(state, like).to_data()
    return template | {key: value for key, value in entry.items() if key != "like"}


class AddEdit(Edit):
    """Adds `count` creatures on the free squares nearest `at`, or else beside their side."""

    do: Literal["add"]
    entry: dict[str, Any]
    at: str | None = None
    count: int = Field(1, ge=1, le=MAX_ADDED)

    def apply_edit(self, state: DraftState) -> Data:
        origin = parse_square(self.at) if self.at else None
        return add_creatures(state, self.entry, origin, self.count)


class CopyEdit(Edit):
    do: Literal["copy"]
    id: str
    count: int = Field(1, ge=1, le=MAX_ADDED)

    def apply_edit(self, state: DraftState) -> Data:
        sheet, entry = get_sheet(state, self.id), get_entry(state, self.id)
        template = sheet.to_data() if self.id in _list_included_ids(state) else entry
        return add_creatures(state, template, sheet.at, self.count)


class ChangeEdit(Edit):
    """Sets `fields` on the creatures `ids`. A null removes the field from the entry."""

    do: Literal["change"]
    ids: list[str]
    fields: dict[str, Any]

    def apply_edit(self, state: DraftState) -> Data:
        if {"id", "count"} & self.fields.keys():
            raise InputError("a creature's id and count cannot be changed in this way")
        included_ids = _list_included_ids(state) if "hp" in self.fields else ()
        entries = {}
        for name in self.ids:
            # An entry with `hp` replaces an included creature, so it must be complete.
            is_included = name in included_ids
            old = get_sheet(state, name).to_data() if is_included else get_entry(state, name)
            new = (old | self.fields).items()
            entries[name] = {k: v for k, v in new if v is not None or k not in self.fields}
        return _prune_surprised(state, _replace_entries(state, entries))


class ReplaceEdit(Edit):
    do: Literal["creature"]
    id: str
    entry: dict[str, Any]

    def apply_edit(self, state: DraftState) -> Data:
        if "count" in self.entry:
            raise InputError("an entry is one creature; add or copy it to have more")
        entry = {"id": self.id, "at": get_entry(state, self.id)["at"]} | self.entry
        if get_entry_id(entry) == self.id:
            return _replace_entries(state, {self.id: entry})
        data = remove_creatures(state, [self.id])
        return data | {"combatants": [*data["combatants"], entry]}


def remove_creatures(state: DraftState, names: Collection[str]) -> Data:
    included_ids = _list_included_ids(state)
    removed_ids = {get_sheet(state, name).id for name in names}
    entries = {n: {"id": n, "count": 0} if n in included_ids else None for n in removed_ids}
    return _prune_surprised(state, _replace_entries(state, entries))


def _prune_surprised(state: DraftState, data: Data) -> Data:
    """Return `data` without the `surprised` sides and creatures that no longer exist."""
    if not (surprised := state.encounter.extras.surprised):
        return data
    sheets = read_data(data | {"surprised": []}, state.directory).sheets
    present = {name for sheet in sheets for name in (sheet.id, sheet.side)}
    return data | {"surprised": [name for name in surprised if name in present]}


class RemoveEdit(Edit):
    do: Literal["remove"]
    ids: list[str]

    def apply_edit(self, state: DraftState) -> Data:
        return remove_creatures(state, self.ids)
