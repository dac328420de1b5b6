"""Checks fields that take any word, such as traits, for typos and words that nothing reads."""

from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from itertools import islice
from typing import Any

from fracas.engine.abilities.catalog import parse_ranked_name
from fracas.engine.encounter import Encounter
from fracas.engine.model.schema import SHEET_LISTS, TRAIT_FIELDS, When, iter_models
from fracas.engine.model.sheet import Sheet
from fracas.engine.ruleset import Ruleset
from fracas.files.encounters.stock_abilities import OVERRIDE_TEXT, load_stock_abilities
from fracas.files.encounters.templates import load_stock
from fracas.files.encounters.traversal import LocatedModel, enumerate_field, iter_located_models
from fracas.files.parsing.shapes import get_gear_shapes
from fracas.files.parsing.tree import LocatedFaults, SourceLocation

_LocationsByWord = dict[str, list[SourceLocation]]
_MAX_WORDS = 200
_OVERRIDE_WARNING = (
    "the stock {!r} is not used, as a definition in this file asks for that trait; "
    "to have both, write `traits: []` under define"
)


def iter_typos(
    ruleset: Ruleset[Any, Any], parts: Iterable[LocatedModel], gear_ids: Collection[str]
) -> LocatedFaults:
    """Yield near misses in traits and weapon names. `gear_ids` are the encounter's own."""
    declared: _LocationsByWord = {}
    queried: _LocationsByWord = {}
    weapons: _LocationsByWord = {}
    for model, location in iter_located_models(parts):
        if isinstance(model, Sheet):
            continue
        targets = {"trait": queried, "weapon": weapons} if isinstance(model, When) else {}
        for key, uses in (targets or dict.fromkeys(TRAIT_FIELDS, declared)).items():
            for _, word in enumerate_field(model, key, str):
                uses.setdefault(word, []).append(location.add_steps(key))
    if not (declared or queried or weapons):
        return
    stock_gear = _list_stock_gear(ruleset)
    # A defined trait is not a typo, and a word close to one gets only a warning.
    defined = dict.fromkeys([*gear_ids, *(t.id for t in load_stock_abilities(ruleset).traits)])
    traits = [word for word in _list_traits(stock_gear) if not parse_ranked_name(word, defined)]
    for uses, choices, cause in (
        (declared, [*traits, *queried], "no rule asks for the trait"),
        (queried, [*traits, *declared], "nothing has the trait"),
        (weapons, [*gear_ids, *(item["id"] for item in stock_gear)], "nothing is called"),
    ):
        unknown = [word for word in uses if uses is weapons or not parse_ranked_name(word, defined)]
        for word, match in _iter_near_misses(unknown, choices):
            for location in uses[word]:
                if location.path[-1] != "qualities":  # A game that lists them checks them itself.
                    yield location, f"{cause} {word!r}; did you mean {match!r}?"


def iter_predicate_typos(ruleset: Ruleset[Any, Any], parts: list[LocatedModel]) -> LocatedFaults:
    """Yield near misses in the `holding`, `opponent_trait` and `damage_type` of predicates."""
    predicates = [
        (model, location)
        for model, location in iter_located_models(parts)
        if isinstance(model, When) and (model.holding or model.opponent_trait or model.damage_type)
    ]
    if not predicates:
        return
    names, damage_types = _list_known_words(ruleset, [part for part, _ in parts])
    for when, location in predicates[:_MAX_WORDS]:
        for key in ("holding", "opponent_trait"):
            unknown = [word for word in getattr(when, key) if not parse_ranked_name(word, names)]
            for word, match in _iter_near_misses(unknown, names):
                yield (
                    location.add_steps(key),
                    f"nothing is called {word!r}; did you mean {match!r}?",
                )
        for word, match in _iter_near_misses(when.damage_type, damage_types):
            cause = f"no damage has the type {word!r}; did you mean {match!r}?"
            yield location.add_steps("damage_type"), cause


def _list_stock_gear(ruleset: Ruleset[Any, Any]) -> list[dict[str, Any]]:
    stock, kinds = load_stock(ruleset), get_gear_shapes(ruleset)
    return [item | {"id": name} for kind in kinds for name, item in stock[kind].items()]


def _list_traits(gear: list[dict[str, Any]]) -> list[str]:
    return [*item.get(key, ()) for item in gear for key in TRAIT_FIELDS]


def _list_known_words(
    ruleset: Ruleset[Any, Any], models: list[Any]
) -> tuple[dict[str, None], list[str]]:
    """Return the ids and traits, and the damage types, in `models` and in the ruleset's stock."""
    records = [model.__dict__ for model in iter_models((*models, load_stock_abilities(ruleset)))]
    records += _list_stock_gear(ruleset)
    names = [record["id"] for record in records if isinstance(record.get("id"), str)]
    for record in records:
        for key in (*SHEET_LISTS, *TRAIT_FIELDS):
            names += [word for word in record.get(key) or () if isinstance(word, str)]
    supply = ruleset.terms.fact_supply
    damage_types = [r["type"] for r in records if r.get("damage") and r.get("type")]
    return dict.fromkeys(names), [*(supply.damage_types if supply else ()), *damage_types]


def _iter_near_misses(words: Iterable[str], names: Collection[str]) -> Iterator[tuple[str, str]]:
    choices, valid = [*dict.fromkeys(names)][:_MAX_WORDS], set(names)
    for word in islice((word for word in words if word not in valid), _MAX_WORDS):
        for match in get_close_matches(word, choices, 1, 0.8):
            # A prefix or a number is there on purpose: unbalanced, sword-2.
            if not (word.endswith(match) or match.endswith(word) or word[-1].isdigit()):
                yield word, match


def iter_unused_names(encounter: Encounter, parts: list[LocatedModel]) -> LocatedFaults:
    """Yield the first use of each trait, quality and item that no rule and no definition reads."""
    first_uses: dict[str, tuple[str, SourceLocation]] = {}
    for model, location in iter_located_models(parts):
        for key in ("items", "traits") if isinstance(model, Sheet) else TRAIT_FIELDS:
            if key in model.model_fields_set:
                for index, word in enumerate_field(model, key, str):
                    first_uses.setdefault(word, (key, location.add_steps(key, index)))
    used_names = dict.fromkeys(_list_used_names(encounter, parts) if first_uses else ())
    for word, (key, location) in first_uses.items():
        kind = "items" if key == "items" else "traits"
        if ability := encounter.catalog.find_ability(kind, word):
            if ability.feature.text == OVERRIDE_TEXT:
                yield location, _OVERRIDE_WARNING.format(word)
        elif not parse_ranked_name(word, used_names):
            yield location, _format_unused_warning(encounter, word, key, kind)


def _list_used_names(encounter: Encounter, parts: list[LocatedModel]) -> set[str]:
    """Return the ruleset's traits, and those that a predicate or a `tag` refers to."""
    ruleset = encounter.ruleset
    words = set(ruleset.terms.traits or _list_traits(_list_stock_gear(ruleset)))
    words.update(encounter.maneuvers)  # In crusade, applying an item uses the maneuver of its id.
    sources = (encounter.stock, ruleset.definitions, *(part for part, _ in parts))
    for part in iter_models(sources):
        if isinstance(part, When):
            words.update(part.trait, part.holding, part.opponent_trait)
        elif isinstance(tag := getattr(part, "tag", None), str):
            words.add(tag)
    return words


def _format_unused_warning(encounter: Encounter, word: str, key: str, kind: str) -> str:
    noun = {"qualities": "quality"}.get(key, key[:-1])
    lists = SHEET_LISTS if kind == "items" else (kind,)
    names = [*islice(encounter.features[list_name], 300) for list_name in lists]
    matches = get_close_matches(word, [*names, *encounter.ruleset.terms.traits], 1, 0.8)
    fix = f"did you mean {matches[0]!r}?" if matches else f"give it a meaning under define.{kind}"
    return f"nothing reads the {noun} {word!r}; {fix}"
