"""Loads a ruleset's stock abilities, and disables those that an older file defines itself."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from fracas.engine.abilities.catalog import STOCK_RULE, parse_ranked_name
from fracas.engine.model.schema import Definitions, Feature, When, iter_models
from fracas.engine.model.sheet import Sheet
from fracas.engine.ruleset import Ruleset
from fracas.files.encounters.templates import load_catalog_entries
from fracas.files.parsing.shapes import build_shape
from fracas.files.parsing.tree import FaultCollector, Node
from fracas.files.parsing.validation import validate_node

#: The fields that the first release's definitions could have.
_LEGACY_FIELDS = {
    *("id", "text", "modifiers", "triggers", "rule", "to", "value", "type", "source", "when"),
    *("kind", "trait", "weapon", "within", "beyond", "condition", "opponent_condition"),
    *("opportunity", "on", "uses", "effects", "damage", "heal", "remove", "until", "of", "turns"),
    *("next_attack", "push", "pull", "disarm"),
}
OVERRIDE_TEXT = "This encounter's own definitions say what it does."


@cache
def load_stock_abilities(ruleset: Ruleset[Any, Any]) -> Definitions:
    """Return the catalog's abilities. Each cites `homebrew.stock`, which marks it as a default."""
    faults, root = FaultCollector(), Node(None, f"{ruleset.name} catalog")
    block = {
        kind: root.replace_value([entry.add_fields(rule=STOCK_RULE) for entry in entries.values()])
        for kind, entries in load_catalog_entries(ruleset).items()
        if kind in Definitions.model_fields
    }
    shape = build_shape(Definitions)
    model = validate_node(Definitions, shape, root.replace_value(block), (), faults).model
    faults.raise_faults()
    return model or Definitions()


def override_stock_traits(
    define: Definitions, stock: Definitions, sheets: Iterable[Sheet]
) -> Definitions:
    """Disable each stock trait that a legacy feat's predicate refers to.

    The stock trait would double that feat's effect. A file with `define.traits` is exempt.
    """
    if not stock.traits or "traits" in define.model_fields_set:
        return define
    local = [*define.feats, *define.talents, *define.items, *(b for s in sheets for b in s.bonuses)]
    legacy = [e for e in local if all(p.model_fields_set <= _LEGACY_FIELDS for p in iter_models(e))]
    queried = {*part.trait for part in iter_models(legacy) if isinstance(part, When)}
    stock_traits = {entry.id: entry for entry in stock.traits}
    overridden = sorted(word for word in queried if parse_ranked_name(word, stock_traits))
    blank = tuple(Feature.model_validate({"id": w, "text": OVERRIDE_TEXT}) for w in overridden)
    return define.model_copy(update={"traits": blank}) if blank else define
