"""Suggestion lists for a form's pickers: stock, custom definitions and ruleset terms."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from fracas.engine.abilities.catalog import collect_facts
from fracas.engine.encounter import Encounter
from fracas.engine.model.fields import slugify_name, spoken
from fracas.engine.model.schema import SHEET_LISTS, Feature
from fracas.engine.ruleset import Ruleset
from fracas.files.encounters.ability_checks import AbilityChecks
from fracas.files.encounters.templates import load_stock
from fracas.files.parsing.shapes import build_shape, get_gear_shapes
from fracas.web.services.labels import get_field_label
from fracas.web.services.sheets.field_labels import MOMENT_LABELS, format_for_display

Suggestion = dict[str, Any]
get_stock = cache(load_stock)


def list_gear(encounter: Encounter, kind: str) -> dict[str, dict[str, Any]]:
    """Return the stock and custom entries of `kind`, by id."""
    defined = {entry["id"]: entry for entry in encounter.source["define"].get(kind, ())}
    return get_stock(encounter.ruleset)[kind] | defined


def build_suggestions(encounter: Encounter) -> dict[str, list[Suggestion]]:
    ruleset, features = encounter.ruleset, encounter.features
    terms, checks = ruleset.terms, AbilityChecks(ruleset)
    checks.register_pools((encounter.stock, encounter.define))
    for sheet in encounter.sheets:
        checks.register_sheet(sheet)
    gear = {kind: list_gear(encounter, kind) for kind in get_gear_shapes(ruleset)}
    budget = getattr(ruleset, "budget", None)
    terms_by_list = {
        "numbers": checks.list_bonus_targets(),
        "tests": checks.tests,
        "skills": _list_skills(encounter),
        "pools": checks.pools,
        "counters": (*terms.counters, *checks.pools),
        "kinds": ruleset.attack_kinds,
        "actions": (*budget.turn, budget.full_turn_action) if budget else (),
        "tactics": ruleset.all_tactics,
        "weapon names": [*entries for entries in gear.values()],
        "facts": terms.facts,
        **{fact: terms.facts.get(fact, ()) for fact in ("mode", "range", "location")},
    }
    lists = {name: _label_names(ruleset, names) for name, names in terms_by_list.items()}
    for kind in (*SHEET_LISTS, "conditions"):
        lists[kind] = [_describe_ability(feature) for _, feature in sorted(features[kind].items())]
    read_by_rules = [name for name in terms.traits if name not in features["traits"]]
    lists["weapon traits"] = _label_names(ruleset, read_by_rules) + lists["traits"]
    moments = MOMENT_LABELS | {name: spoken(name) for name in terms.moments}
    lists["moments"] = [{"id": name, "name": text} for name, text in moments.items()]
    for kind, entries in gear.items():
        lists[f"stock {kind}"] = [
            {"id": name, "name": spoken(name), "value": entry} for name, entry in entries.items()
        ]
    return lists


def _label_names(ruleset: Ruleset[Any, Any], names: Iterable[str]) -> list[Suggestion]:
    return [{"id": n, "name": get_field_label(ruleset, (n,))} for n in dict.fromkeys(names)]


def _list_skills(encounter: Encounter) -> list[str]:
    """Return the ruleset's tests that are not sheet fields, and every skill on any sheet."""
    ruleset = encounter.ruleset
    shape = build_shape(ruleset.sheet)
    nested_keys = [*field.fields for name, field in shape.fields.items() if name != "skills"]
    field_names = {key.replace("_", "-") for key in (*shape.fields, *nested_keys)} - {"initiative"}
    names = {name for name in ruleset.terms.tests if name not in field_names}
    keys = shape.fields.keys() - {"initiative"}
    names -= {slugify_name(get_field_label(ruleset, (key,))) for key in keys}
    for sheet in (*list_gear(encounter, "creatures").values(), *encounter.source["combatants"]):
        names.update(skills if isinstance(skills := sheet.get("skills"), dict) else ())
    return sorted(names)


def _describe_ability(feature: Feature) -> Suggestion:
    is_counted = bool(feature.action and feature.action.per == "item")
    has_rank = "rank" in collect_facts(feature) and not (feature.opt_in and feature.opt_in.most)
    return {
        "id": feature.id,
        "name": spoken(feature.id),
        "text": format_for_display(feature.text),
        "ranked": "How many" if is_counted else "Rank" if has_rank else "",
        "rank": feature.rank,
    }
