"""A fight's own copy of its encounter, which later changes to a catalogue do not reach."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from fracas.engine.encounter import Encounter
from fracas.engine.model.schema import Definitions
from fracas.errors import Fault, FileError
from fracas.files.encounters.document import read_ruleset
from fracas.files.encounters.loading import read_encounter
from fracas.files.encounters.stock_abilities import load_stock_abilities
from fracas.files.parsing.tree import FaultCollector, from_data


def to_saved(encounter: Encounter) -> dict[str, Any]:
    return {**encounter.source, "stock": encounter.stock.to_data()}


def from_saved(saved: Mapping[str, Any], name: str) -> Encounter:
    source = {key: value for key, value in saved.items() if key != "stock"}
    if "stock" not in saved:
        abilities = _build_legacy_stock(source, name)
    else:
        try:
            abilities = Definitions.model_validate(saved["stock"])
        except ValidationError:
            raise FileError([Fault(name, None, "its stock abilities cannot be read")]) from None
    return read_encounter(source, name, abilities=abilities, strict=False)


def _build_legacy_stock(source: Mapping[str, Any], name: str) -> Definitions:
    """Return the stock of a fight saved without one: no traits, items or conditions."""
    ruleset = read_ruleset(from_data({"ruleset": source.get("ruleset")}, name), FaultCollector())
    empty_sections = {"traits": (), "items": (), "conditions": ()}
    return load_stock_abilities(ruleset).model_copy(update=empty_sections)
