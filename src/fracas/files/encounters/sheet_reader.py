"""Reads the combatant given to `gm add` or `gm set` during a fight."""

from collections.abc import Mapping
from typing import Any

from fracas.engine.encounter import Encounter
from fracas.engine.model.sheet import Sheet
from fracas.errors import FileError, InputError
from fracas.files.encounters.combatants import SheetBuilder, check_sheet
from fracas.files.encounters.ineffective import iter_ineffective_parts, list_warning_causes
from fracas.files.encounters.references import ReferenceChecker
from fracas.files.encounters.templates import Templates
from fracas.files.parsing.normalization import NodeNormalizer
from fracas.files.parsing.shapes import get_sheet_shape
from fracas.files.parsing.tree import FaultCollector, from_data


def read_sheet(encounter: Encounter, data: Mapping[str, Any]) -> Sheet:
    """Read one combatant as the file of `encounter` would have."""
    try:
        return _build_sheet(encounter, data, FaultCollector())
    except FileError as error:
        raise InputError("; ".join(fault.message for fault in error.faults[:5])) from None


def _build_sheet(encounter: Encounter, data: Mapping[str, Any], faults: FaultCollector) -> Sheet:
    ruleset, source = encounter.ruleset, encounter.source
    entry = NodeNormalizer(faults).normalize_node(from_data(data, ""), get_sheet_shape(ruleset))
    if count := entry.find_field("count"):
        faults.raise_fault(count, ("count",), "add one creature at a time")
    defined = {
        kind: {item["id"]: from_data(item, "") for item in entries}
        for kind, entries in source["define"].items()
    }
    siblings = from_data(source["combatants"] if entry.find_field("like") else [], "").value
    references = ReferenceChecker(ruleset, dict(defined), encounter.stock)
    builder = SheetBuilder(Templates(ruleset, defined, siblings, faults), references)
    combatants = list(builder.build_combatants(entry, 0))
    references.abilities.register_pools(encounter.define)
    for sheet in (*encounter.sheets, *(combatant.sheet for combatant in combatants)):
        references.register_sheet(sheet)
    known_causes = list_warning_causes(encounter)
    for combatant in combatants:
        check_sheet(combatant, encounter, references, faults)
        for path, cause in iter_ineffective_parts(combatant.sheet, references.abilities):
            if cause not in known_causes:
                faults.add_at_path(combatant.node, combatant.field_path, path, cause)
    faults.raise_faults()
    return combatants[0].sheet
