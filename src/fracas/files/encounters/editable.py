"""An encounter as data that a program can edit, and that data as a file again.

Editable data has one entry in `combatants` for each creature, with its `id` and its square, and no
entry is `like` another. A creature from an included file or a roster has an entry that only
changes it. All else stays as it was written: includes, definitions, and the names of stock.
"""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from fracas.board import format_square
from fracas.engine.encounter import Encounter
from fracas.engine.model.fields import slugify_name
from fracas.engine.ruleset import Ruleset
from fracas.errors import FileError
from fracas.files.encounters.document import IncludeResolver, normalize_document, parse_file
from fracas.files.encounters.loading import read_encounter
from fracas.files.encounters.templates import CREATURES
from fracas.files.maps.section import SEGMENT_KEYS, parse_numbers
from fracas.files.parsing.access import FileResolver
from fracas.files.parsing.tree import UNSET, FaultCollector, Node, from_data
from fracas.files.yaml_writer import Inline, Lines, format_yaml, inline_mappings

Data = dict[str, Any]
_KEY_ORDER = ("format", "ruleset", "name", "include", "roster", "options", "map", "define")
#: The file name in faults about unsaved data.
UNSAVED = "this encounter"


def read_data(data: Mapping[str, Any], directory: Path | None) -> Encounter:
    """Validate `data` as strictly as a file in the table's directory."""
    return read_encounter(json.dumps(data, ensure_ascii=False), UNSAVED, directory, strict=False)


def get_entry_id(entry: Mapping[str, Any]) -> str:
    return slugify_name(str(entry.get("id") or entry.get("name") or entry.get("like") or ""))


def expand_bare_id(entry: str | Data) -> Data:
    return {"like": entry} if isinstance(entry, str) else entry


def pin_squares(data: Data, encounter: Encounter) -> Data:
    """Return `data` with an explicit `at` for every creature, so no later edit moves it."""
    entries = {get_entry_id(entry): entry for entry in data["combatants"]}
    for sheet in encounter.sheets:
        at = format_square(sheet.at or (0, 0))
        entries[sheet.id] = {"id": sheet.id} | entries.get(sheet.id, {}) | {"at": at}
    return data | {"combatants": [*entries.values()]}


def list_included_ids(data: Data, encounter: Encounter, directory: Path | None) -> set[str]:
    """Return the ids of the creatures from included files and rosters."""
    root = from_data({key: data.get(key) for key in ("include", "roster")}, UNSAVED)
    access = FileResolver(UNSAVED, directory, {})
    resolver = IncludeResolver(encounter.ruleset, access, FaultCollector())
    document = resolver.read_document(root, access.root)
    return {get_entry_id(expand_bare_id(entry.to_data())) for entry in document.combatants}


def to_standalone_data(encounter: Encounter) -> Data:
    """Return editable data that references no file or stock entry, and so has no picture."""
    return pin_squares(json.loads(json.dumps(encounter.source)), encounter)


def read_editable_data(text: bytes | str, name: str, directory: Path | None) -> Data:
    encounter, faults = read_encounter(text, name, directory, strict=False), FaultCollector()
    root, access = parse_file(text, name, faults), FileResolver(name, directory, {})
    data: Data = _to_data(normalize_document(root, encounter.ruleset, faults))
    document = IncludeResolver(encounter.ruleset, access, faults).read_document(root, access.root)
    map_data = _build_map_data(document.settings.find_field("map"), encounter, name, directory)
    data |= {"ruleset": encounter.ruleset.name, "name": encounter.name, "map": map_data}
    data["combatants"] = _expand_counts(data.get("combatants") or [], encounter)
    if _is_equivalent(data := pin_squares(data, encounter), encounter, directory):
        return data
    # The creatures depend on each other in a way that single entries cannot express.
    return to_standalone_data(encounter) | {"map": map_data}


def read_raw_data(text: str, name: str, ruleset: Ruleset[Any, Any]) -> Data:
    """Return one file's data without resolving includes, `like` or defaults."""
    root = parse_file(text, name, faults := FaultCollector())
    data = _to_data(normalize_document(root, ruleset, faults)) if root.value else {}
    faults.raise_faults()
    return dict(data)


def _to_data(node: Node) -> Any:
    """Keep an empty field, because it unsets a value inherited through `like`."""
    if isinstance(node.value, dict):
        return {key: _to_data(child) for key, child in node.value.items()}
    if isinstance(node.value, list):
        return list(map(_to_data, node.value))
    return None if node.value is UNSET else node.value


def _build_map_data(
    node: Node | None, encounter: Encounter, name: str, directory: Path | None
) -> Data:
    data, source = {}, dict(encounter.source["map"])
    if node and isinstance(node.value, str) and "imported" in source:
        node = node.replace_value({"file": node})
    for key in ("file", "picture"):
        if node and directory and (child := node.find_field(key)):
            # Paths in an included file are relative to its own directory.
            base = directory if child.file == name else Path(child.file).parent
            path = base / child.value.strip().replace("\\", "/")
            data[key] = Path(os.path.relpath(path, directory)).as_posix()
    if node and (data or any(node.find_field(key) for key in ("imported", *SEGMENT_KEYS))):
        del source["imported"]
        keys = ("size", "grid", "imported", *SEGMENT_KEYS)
        data |= {k: parse_numbers(child.to_data()) for k in keys if (child := node.find_field(k))}
    return data | source


def _expand_counts(entries: list[Any], encounter: Encounter) -> list[Data]:
    entries = list(map(expand_bare_id, entries))
    sheets = {sheet.id: sheet for sheet in encounter.sheets}
    defined = {item["id"] for item in encounter.source["define"].get(CREATURES, ())}
    named_ids = {get_entry_id(item) for item in entries if item.get("id") or item.get("name")}
    combatant_ids = (named_ids | sheets.keys()) - defined
    singles = []
    for entry in entries:
        own_id, count = get_entry_id(entry), entry.get("count")
        if count == 0:
            singles.append(entry)
            continue
        entry = {key: value for key, value in entry.items() if key not in ("count", "at")}
        for number in range(1, (count or 1) + 1):
            single = _number_entry(entry | {"id": own_id}, number) if (count or 1) > 1 else entry
            sheet = sheets.get(get_entry_id(single))
            if sheet and slugify_name(str(entry.get("like"))) in combatant_ids - {own_id}:
                single = sheet.to_data()
            singles.append(single)
    return singles


def _number_entry(entry: Data, number: int) -> Data:
    """Return `entry` with `number` appended to its id and name, as `count` does."""
    name = {"name": f"{entry['name']} {number}"} if entry.get("name") else {}
    return entry | {"id": f"{entry['id']}-{number}"} | name


def _is_equivalent(data: Data, encounter: Encounter, directory: Path | None) -> bool:
    with suppress(FileError):
        return read_data(data, directory).source == encounter.source
    return False


def format_encounter_file(data: Data, encounter: Encounter, directory: Path | None) -> str:
    """Return `data` as YAML, with `count` for each run of identical creatures."""
    counted = data | {"combatants": _collapse_runs(data["combatants"])}
    data = counted if _is_equivalent(counted, encounter, directory) else data
    map_data = dict(data["map"])
    if rows := map_data.get("rows"):
        map_data["rows"] = Lines(rows if isinstance(rows, str) else "\n".join(rows) + "\n")
    data = {key: data[key] for key in _KEY_ORDER if key in data} | data | {"map": map_data}
    data["combatants"] = [compact_entry(entry) for entry in data.pop("combatants")]
    return format_yaml({key: value for key, value in data.items() if value not in ({}, None)})


def _collapse_runs(entries: list[Data]) -> list[Data]:
    def get_group_key(entry: Data) -> Data:
        id_fields = {"id": get_entry_id(entry).rpartition("-")[0], "at": None}
        name_fields = {"name": entry["name"].rpartition(" ")[0]} if entry.get("name") else {}
        return entry | id_fields | name_fields

    result = []
    for shared, group in groupby(entries, get_group_key):
        run = list(group)
        numbered = [_number_entry(shared, n) | {"at": e.get("at")} for n, e in enumerate(run, 1)]
        if len(run) > 1 and run == numbered:
            run = [shared | {"count": len(run), "at": [entry["at"] for entry in run]}]
        result += run
    return result


def compact_entry(entry: Data) -> Data:
    if "like" in entry and len(json.dumps(entry)) < 110:
        return Inline(entry)
    return inline_mappings(entry)
