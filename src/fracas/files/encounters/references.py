"""Checks that references resolve: feats, conditions, tactics and bonus targets."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from typing import Any

from pydantic import BaseModel

from fracas.engine.abilities.catalog import parse_ranked_name
from fracas.engine.model.bonuses import Bonus
from fracas.engine.model.effect_definitions import EffectDefinition
from fracas.engine.model.schema import SHEET_LISTS, Definitions, Feature, When
from fracas.engine.model.sheet import Sheet
from fracas.engine.ruleset import FaultPath, Ruleset
from fracas.engine.state.codec import read_fields
from fracas.errors import InputError, format_suggestion
from fracas.files.encounters.ability_checks import ABILITY_PARTS, AbilityChecks
from fracas.files.encounters.traversal import FaultIterator, iter_set_models, prefix_faults
from fracas.files.parsing.normalization import UnparsedValue
from fracas.files.parsing.shapes import get_gear_shapes
from fracas.files.parsing.text import normalize_key, quote_value

_MAX_COMPARISONS = 20_000


class ReferenceChecker:
    def __init__(
        self, ruleset: Ruleset[Any, Any], defined: dict[str, Iterable[str]], stock: Definitions
    ) -> None:
        self.names_by_kind: dict[str, dict[str, None]] = {
            kind: {entry.id: None for entry in getattr(ruleset.definitions, kind)}
            | dict.fromkeys(defined.get(kind, ()))
            for kind in Definitions.model_fields
        }
        #: Any word may be an item, so only these are used for typo suggestions.
        self._own_items = dict(self.names_by_kind["items"])
        self._stock_items = {e.id: None for kind in SHEET_LISTS for e in getattr(stock, kind)}
        for kind in ("feats", "talents"):
            self.names_by_kind[kind] |= self._stock_items
        self.names_by_kind["conditions"] |= {entry.id: None for entry in stock.conditions}
        self.abilities = AbilityChecks(ruleset)
        self.abilities.register_pools(stock)
        #: A timed modifier has the name of its source, so predicates may refer to these too.
        self.effect_names = {"down": None} | {**ids for ids in self.names_by_kind.values()}
        self._creature = ruleset.creature
        self._item_suggestions: dict[str, str | None] = {}
        self._gear = get_gear_shapes(ruleset)
        self.names_by_kind |= {
            "to": dict.fromkeys(self.abilities.list_bonus_targets()),
            "kind": dict.fromkeys(ruleset.attack_kinds),
            "on": dict.fromkeys(self.abilities.moments),
            "tactics": dict.fromkeys(ruleset.all_tactics),
        }
        conditions = dict.fromkeys(("condition", "opponent_condition", "remove"), "conditions")
        self._spellings = {
            key: {normalize_key(name): name for name in self.names_by_kind[kind]}
            | {name: name for name in self.names_by_kind[kind]}
            for key, kind in ({kind: kind for kind in self.names_by_kind} | conditions).items()
        }
        #: The kinds that were not fully read, whose unknown names are not reported.
        self.incomplete_kinds: set[str] = set()

    def normalize_names(self, data: Any, key: str = "") -> Any:
        """Return `data` with known names in canonical spelling: `off_guard` becomes `off-guard`."""
        if isinstance(data, dict):
            return {name: self.normalize_names(value, name) for name, value in data.items()}
        if isinstance(data, list):
            return [self.normalize_names(value, key) for value in data]
        if isinstance(data, str) and (names := self._spellings.get(key)):
            return names.get(data) or names.get(normalize_key(data), data)
        return data

    def register_sheet(self, sheet: Sheet) -> None:
        self.abilities.register_sheet(sheet)
        self.names_by_kind["to"].update(dict.fromkeys(self.abilities.list_bonus_targets()))
        self.effect_names.update(dict.fromkeys(sheet.own_conditions))
        for kind in self._gear:
            self.effect_names.update({item.id: None for item in getattr(sheet, kind, ())})

    def check_sheet(self, sheet: Sheet) -> FaultIterator:
        for kind in ("feats", "talents", "conditions"):
            for index, name in enumerate(getattr(sheet, kind)):
                if kind != "conditions" or name not in sheet.own_conditions:
                    yield from self._check_name((kind, index), name, kind)
        if sheet.tactics:
            yield from self._check_name(("tactics",), sheet.tactics, "tactics")
        for index, name in enumerate(sheet.items):
            if match := self._find_similar_item(name):
                fix = f"did you mean '{match}'? If not, list it under define.items"
                yield ("items", index), f"the item {name!r} is not defined; {fix}"
        for key, value in sheet.now.items():
            try:
                read_fields(self._creature, {key: value})
            except InputError as error:
                cause = value.cause if isinstance(value, UnparsedValue) else str(error)
                yield ("now", key), cause.removeprefix(f"{key}: ")
        yield from self.check_model(sheet)

    def _find_similar_item(self, name: str) -> str | None:
        """Return a defined item that `name` is a likely typo of. Items need no definition."""
        items, cache = self._own_items, self._item_suggestions
        if parse_ranked_name(name, items) or parse_ranked_name(name, self._stock_items):
            return None
        if name not in items and name not in cache and len(cache) * len(items) < _MAX_COMPARISONS:
            cache[name] = next(iter(get_close_matches(name, items, 1, 0.8)), None)
        return cache.get(name)

    def check_model(self, value: object, path: FaultPath = ()) -> FaultIterator:
        for model_path, model in iter_set_models(value, path):
            for field, name, kind in self._list_references(model):
                yield from self._check_name((*model_path, field), name, kind)
            if isinstance(model, ABILITY_PARTS) or hasattr(model, "effects"):
                yield from prefix_faults(model_path, self.abilities.check_part(model))

    def _list_references(self, model: BaseModel) -> list[tuple[str, str, str]]:
        """Return (field, name, kind) for the names in `model`, except those of known effects."""
        references, effects = [], {}
        match model:
            case Bonus():
                references = [("to", model.to, "to")]
            case When():
                references = [("kind", kind, "kind") for kind in model.kind]
                effects = {key: getattr(model, key) for key in ("condition", "opponent_condition")}
            case Feature():
                effects = {"immune": model.immune}
            case EffectDefinition():
                if model.condition:
                    references = [("condition", model.condition, "conditions")]
                effects = {"remove": [model.remove]} if model.remove else {}
        for field, names in effects.items():
            references += [(field, n, "conditions") for n in names if n not in self.effect_names]
        return references

    def _check_name(self, path: FaultPath, name: str, kind: str) -> FaultIterator:
        if name in self.names_by_kind[kind] or kind in self.incomplete_kinds:
            return
        if kind in Definitions.model_fields and parse_ranked_name(name, self.names_by_kind[kind]):
            return
        hint = format_suggestion(name, islice(self.names_by_kind[kind], 300))
        noun = {"to": "bonus target", "kind": "kind of attack", "tactics": "tactics"}.get(kind)
        if noun is None and "did you mean" not in hint:
            hint += f"{', or' if hint else ';'} add it under define.{kind}"
        yield path, f"unknown {noun or kind[:-1]} {quote_value(name)}{hint}"
