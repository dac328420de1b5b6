"""Resolves ability names to definitions, and builds each `AbilityIndex`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import lru_cache, reduce
from operator import attrgetter, or_
from typing import Any

from pydantic import BaseModel

from fracas.board.limits import store_bounded
from fracas.engine.abilities.usage import AbilityUsage
from fracas.engine.model import schema
from fracas.engine.model.fields import Model
from fracas.engine.model.formulas import Formula
from fracas.engine.model.schema import SHEET_LISTS, Bonus, EffectDefinition, Feature, iter_models
from fracas.engine.model.sheet import Sheet
from fracas.engine.model.state import Ability, AbilityIndex, Effect, Grant, TriggerSubscription

#: The rule that explanations cite for a ruleset's stock.
STOCK_RULE = "homebrew.stock"
#: A chosen opt-in lasts for the action, as an effect whose name has this prefix.
OPT_IN_PREFIX = "with "
#: Marks a statistic as the opponent's, or a moment as another creature's.
OTHER_PREFIX = "other's "
#: Marks a fact that is still read after the hit has landed.
AFTER_HIT_PREFIX = "later "
#: Follows `hit` or `critical`, for the triggers that read the damage dealt.
DEALT_SUFFIX = " dealt"
MAX_CACHE_SIZE = 8192
#: The facts that an attack has before it is declared.
_STATIC_FACTS = frozenset({"kind", "trait", "weapon", "opportunity"})
_get_index_fields = attrgetter(*AbilityIndex.__slots__)
_RANKED_NAME = re.compile(r"(.+)-([0-9]{1,6})")
type _MergeKey = tuple[AbilityIndex, frozenset[str], tuple[str, ...]]


def parse_ranked_name(name: str, ids: Mapping[str, Any]) -> tuple[str, int | None] | None:
    """Return (id, rank) for a name such as `proven-3`, or None. An exact id takes precedence."""
    if name in ids:
        return name, None
    match = _RANKED_NAME.fullmatch(name)
    return (match[1], int(match[2])) if match and match[1] in ids else None


def grant_of(bonus: Bonus, label: str, rule: str, rank: int = 1) -> Grant:
    statistic = OTHER_PREFIX + bonus.to if bonus.of == "opponent" else bonus.to
    definition = None if bonus.is_plain else bonus
    return Grant(statistic, bonus.to_modifier(label, rule), bonus.when, definition, rank)


def _list_keyed_triggers(feature: Feature) -> list[tuple[str, schema.Trigger]]:
    return [
        (f"{feature.id}.{index + 1}" if index else feature.id, trigger)
        for index, trigger in enumerate(feature.triggers)
    ]


def list_limits(feature: Feature) -> list[tuple[str, schema.UseLimit]]:
    """Return the action, opt-in and triggers of `feature`, each with the key of its use count."""
    limits = [(feature.id, limit) for limit in (feature.action, feature.opt_in) if limit]
    return [*limits, *_list_keyed_triggers(feature)]


def list_nested_formulas(value: object) -> list[Formula]:
    return [formula for part in iter_models(value) for _, formula in schema.iter_formulas(part)]


def list_decisive_formulas(value: object) -> list[Formula]:
    """Return the formulas in `value`, except a healing action's predicates on hit points.

    Tactics evaluate healing on a wounded creature, so they need not track its hit points.
    """
    formulas = list_nested_formulas(value)
    if isinstance(value, Feature) and (action := value.action):
        effects = [part for part in iter_models(action) if isinstance(part, EffectDefinition)]
        if all(effect.heal or effect.test or effect.remove for effect in effects):
            for formula in list_nested_formulas(action.when):
                if formula.names & {"hp", "target.hp"}:
                    formulas.remove(formula)
    return formulas


def list_traits(source: object) -> list[str]:
    """Return the traits, tags or qualities of a weapon or a power."""
    source_type: type = type(source)
    traits = []
    for key in _list_trait_fields(source_type):
        if (values := getattr(source, key, None)) and isinstance(values, tuple):
            traits += [value for value in values if isinstance(value, str)]
    return traits


@lru_cache(maxsize=256)
def _list_trait_fields(source_type: type) -> tuple[str, ...]:
    """Return the trait fields that a type may have. A missing attribute is slow on a model."""
    if not issubclass(source_type, Model):
        return schema.TRAIT_FIELDS
    fields = source_type.model_fields
    return tuple(key for key in schema.TRAIT_FIELDS if key in fields or hasattr(source_type, key))


@lru_cache(maxsize=4096)
def list_sheet_traits(sheet: Sheet) -> tuple[str, ...]:
    """Return the traits of everything on `sheet`, sorted."""
    return tuple(sorted([trait for part in iter_models(sheet) for trait in list_traits(part)]))


@lru_cache(maxsize=4096)
def collect_facts(value: object) -> frozenset[str]:
    """Return the names that the formulas and predicates in the definition `value` read."""
    names = {name for formula in list_nested_formulas(value) for name in formula.names}
    for part in iter_models(value):
        if isinstance(part, schema.When):
            names.update("damage" if name == "wounded" else name for name, _ in part.active_fields)
            names.update(name for name, _ in part.facts)
    return frozenset(names)


@lru_cache(maxsize=4096)
def is_attack_needed(effects: tuple[EffectDefinition, ...]) -> bool:
    """Return whether `effects` may read the attack that causes them, or apply to its attacker."""
    bearers = {part.to for part in iter_models(effects) if isinstance(part, EffectDefinition)}
    return "attacker" in bearers or bool(collect_facts(effects))


@lru_cache(maxsize=8192)
def find_sheet_number(sheet: object, path: str) -> int | None:
    """Return the integer at a `path` such as `skills.stealth`, spelled as in a file, or None."""
    value = sheet
    for key in path.replace("-", "_").split("."):
        if isinstance(value, BaseModel):
            fields = type(value).model_fields.items()
            aliases = {(info.alias or n).replace("-", "_"): n for n, info in fields}
            value = dict(value) | {alias: getattr(value, name) for alias, name in aliases.items()}
        if not isinstance(value, Mapping):
            return None
        value = value.get(key, value.get(key.replace("_", "-")))
    return int(value) if isinstance(value, int) else None


def _compute_pool_sizes(ability: Ability, sheet: Sheet | None) -> dict[str, int]:
    """Return the size of each pool of `ability`. Its formulas read only `sheet` and the rank."""

    def resolve_variable(name: str) -> int:
        path = name.removeprefix("max_")
        return ability.rank if name == "rank" else find_sheet_number(sheet, path) or 0

    formulas = ability.feature.pools.items()
    sizes = {name: formula.compute_value(resolve_variable) for name, formula in formulas}
    return {name: max(0, size) if isinstance(size, int) else 0 for name, size in sizes.items()}


class Catalog:
    """Builds and caches each `AbilityIndex` from `features`, the definitions by kind and id.

    `usage` is replaced by a superset whenever a definition is first indexed. `can_move_items` is
    whether a creature's items can differ from those on its sheet.
    """

    def __init__(
        self, features: Mapping[str, Mapping[str, Feature]], sheet_rule: str, can_move_items: bool
    ) -> None:
        self.features, self._sheet_rule = features, sheet_rule
        self._can_move_items = can_move_items
        self.usage = AbilityUsage()
        #: The id for each name that has a rank.
        self.ids_by_ranked_name: dict[str, str] = {}
        entries = [item for kind in SHEET_LISTS for item in features[kind].items()]
        self._stock = {name: feature for name, feature in entries if feature.rule == STOCK_RULE}
        # A group's own definition replaces the stock, whichever list either of them is in.
        for name, feature in entries:
            if name in self._stock and feature.rule != STOCK_RULE:
                self._stock[name] = feature
        self._named_indexes: dict[tuple[str, str], AbilityIndex | None] = {}
        self._opt_in_indexes: dict[str, AbilityIndex] = {}
        self._sheet_indexes: dict[Sheet, AbilityIndex] = {}
        self._merged_indexes: dict[_MergeKey, AbilityIndex] = {}
        #: The derived numbers being computed, as (thread, creature id, name), to detect recursion.
        self.pending_numbers: set[tuple[int, str, str]] = set()

    def extend_usage(self, **values: Any) -> None:
        """Replace each named field of `usage` with its union with the given value."""
        merged = {key: getattr(self.usage, key) | value for key, value in values.items()}
        if any(value != getattr(self.usage, key) for key, value in merged.items()):
            self.usage = replace(self.usage, **merged)

    def copy(self) -> Catalog:
        """Return a copy with its own caches and `usage`."""
        clone = copy(self)
        vars(clone).update({k: copy(v) for k, v in vars(self).items() if type(v) in (set, dict)})
        return clone

    def find_ability(self, kind: str, name: str) -> Ability | None:
        """Resolve `name` in the sheet list `kind`. A stock ability may be in any of the lists."""
        for features in (self.features[kind], self._stock if kind in SHEET_LISTS else {}):
            if parsed := parse_ranked_name(name, features):
                feature = features[parsed[0]]
                if feature.rule == STOCK_RULE and kind in SHEET_LISTS:
                    feature = self._stock.get(feature.id, feature)
                if parsed[1] is not None:
                    self.ids_by_ranked_name[name] = feature.id
                rank = feature.rank if parsed[1] is None else parsed[1]
                return Ability(feature, rank, feature.rule or "homebrew.effect")
        return None

    def index_sheet(self, sheet: Sheet) -> AbilityIndex:
        if (index := self._sheet_indexes.get(sheet)) is None:
            index = self._build_index(self._iter_sheet_abilities(sheet), sheet)
            store_bounded(self._sheet_indexes, sheet, index, MAX_CACHE_SIZE)
            self.register_definitions(sheet)
        return index

    def _iter_sheet_abilities(self, sheet: Sheet) -> Iterator[Ability]:
        """Yield each ability once, at its highest rank. An item's rank is its count."""
        for kind in SHEET_LISTS:
            abilities: dict[str, Ability] = {}
            for name in getattr(sheet, kind):
                if isinstance(name, str) and (ability := self.find_ability(kind, name)):
                    if previous := abilities.get(ability.feature.id):
                        ranks = (previous.rank, ability.rank)
                        periods = [limit.per for _, limit in list_limits(ability.feature)]
                        rank = sum(ranks) if "item" in periods else max(ranks)
                        ability = ability._replace(rank=rank)
                    abilities[ability.feature.id] = ability
                    self.extend_usage(has_items=kind == "items" and self._can_move_items)
            yield from abilities.values()

    def find_index(self, kind: str, name: str) -> AbilityIndex | None:
        """Return the index of one trait or condition, or None if it has no abilities."""
        if (key := (kind, name)) in self._named_indexes:
            return self._named_indexes[key]
        if name in self._opt_in_indexes:
            return self._opt_in_indexes[name]
        # The placeholder ends the recursion of a condition that imposes itself.
        store_bounded(self._named_indexes, key, None, MAX_CACHE_SIZE)
        ability = self.find_ability(kind, name)
        if ability and any(_get_index_fields(index := self._build_index([ability]))):
            self._named_indexes[key] = index
            if kind == "traits":
                keys = {*index.grants, *index.triggers, *index.auras}
                self.extend_usage(has_traits=True, trait_keys=keys)
        return self._named_indexes.get(key)

    def merge_indexes(
        self, index: AbilityIndex, conditions: frozenset[str], traits: tuple[str, ...]
    ) -> AbilityIndex:
        """Return `index` followed by the abilities of `conditions` and then of `traits`."""
        key = index, conditions, traits
        if (merged := self._merged_indexes.get(key)) is None:
            indexes = [self.find_index("conditions", name) for name in sorted(conditions)]
            indexes += [self.find_index("traits", name) for name in dict.fromkeys(traits)]
            merged = reduce(or_, filter(None, indexes), index)
            store_bounded(self._merged_indexes, key, merged, MAX_CACHE_SIZE)
        return merged

    def register_opt_in(self, ability: Ability) -> str:
        """Index the opt-in `ability`, and return the name of the effect that activates it."""
        name = f"{OPT_IN_PREFIX}{ability.feature.id}({ability.rank})"
        if name not in self._opt_in_indexes:
            self._opt_in_indexes[name] = self._build_index([ability], is_chosen=True)
            self._named_indexes.pop(("conditions", name), None)
            self._merged_indexes.clear()
        return name

    def register_effects(self, effects: Iterable[Effect]) -> None:
        """Add a creature's `effects`, loaded or given by the GM, to `usage`."""
        for effect in effects:
            self.find_index("conditions", effect.name)
            for grant in effect.grants:
                if grant.bonus:
                    self._register_grant(grant)

    def register_definitions(self, value: object) -> None:
        """Add the traits, conditions and timed modifiers that `value` can cause to `usage`."""
        for part in iter_models(value):
            if isinstance(part, Bonus):
                self._register_grant(grant_of(part, "", ""))
            elif isinstance(part, EffectDefinition):
                if part.condition:
                    self.find_index("conditions", part.condition)
            elif not isinstance(part, Sheet):
                for trait in list_traits(part):
                    self.find_index("traits", trait)
                effects = vars(part).get("effects")
                if effects and not isinstance(part, schema.UseLimit):
                    self._register_facts(effects)
                    self.extend_usage(effect_facts=_add_after_hit_names(collect_facts(effects)))

    def _register_grant(self, grant: Grant) -> None:
        statistics = {grant.to.removeprefix(OTHER_PREFIX)}
        self.extend_usage(statistics=statistics)
        if bonus := grant.bonus:
            applies = {
                "opponent_statistics": bonus.of == "opponent",
                "dice_statistics": bonus.changes_dice,
                "scaled_statistics": not {"times", "least", "most"}.isdisjoint(bonus.changes),
                "denied_statistics": bonus.deny,
            }
            subsets = {name: statistics for name in applies if applies[name]}
            self.extend_usage(tracks_attacks=True, rolls=statistics, **subsets)
        if grant.bonus or grant.when:
            self._register_facts(grant.bonus or grant.when)

    def _register_facts(self, value: object) -> None:
        if "degrees" in (facts := collect_facts(value)):
            formulas = {f for f in list_nested_formulas(value) if "degrees" in f.names}
            self.extend_usage(degree_formulas=formulas)
        if target_names := {name for name in facts if name.startswith("target.")}:
            formulas = {f for f in list_decisive_formulas(value) if f.names & target_names}
            self.extend_usage(target_formulas=formulas)
        self.extend_usage(facts=facts, tracks_attacks=not facts <= _STATIC_FACTS)

    def _build_index(
        self, abilities: Iterable[Ability], sheet: Sheet | None = None, is_chosen: bool = False
    ) -> AbilityIndex:
        grants: dict[str, tuple[Grant, ...]] = defaultdict(tuple)
        triggers: dict[str, tuple[TriggerSubscription, ...]] = defaultdict(tuple)
        auras: dict[str, tuple[Any, ...]] = defaultdict(tuple)
        actions, opt_ins = {}, {}
        pools: dict[str, int] = {}
        immune: set[str] = set()
        reads: set[str] = set()
        for bonus in sheet.bonuses if sheet else ():
            grant = grant_of(bonus, f"{bonus.type or ''} bonus".lstrip(), self._sheet_rule)
            grants[grant.to] += (grant,)
            reads |= _add_after_hit_names(collect_facts(bonus))
        for ability in abilities:
            feature, rank, _ = ability
            self.register_definitions(feature)
            self._register_facts(feature)
            for moment in map(_get_moment_key, feature.triggers):
                moments = {moment, moment.removeprefix(OTHER_PREFIX)}
                self.extend_usage(tracks_attacks=True, moments=moments)
            if feature.action and not is_chosen:
                actions[feature.id] = ability
            pools |= _compute_pool_sizes(ability, sheet)
            if feature.opt_in and not is_chosen:
                opt_ins[feature.id] = ability
                continue
            immune.update(feature.immune)
            reads |= _add_after_hit_names(collect_facts((feature.modifiers, feature.auras)))
            rule = feature.rule or "homebrew.modifier"
            for bonus in feature.modifiers:
                grant = grant_of(bonus, feature.id, rule, rank)
                grants[grant.to] += (grant,)
            for aura in feature.auras:
                for bonus in aura.modifiers:
                    auras[bonus.to] += ((aura, grant_of(bonus, feature.id, rule, rank)),)
            for key, trigger in _list_keyed_triggers(feature):
                triggers[_get_moment_key(trigger)] += (TriggerSubscription(key, ability, trigger),)
                facts = collect_facts(trigger)
                reads |= facts if trigger.on == "being-hit" else _add_after_hit_names(facts)
        self.extend_usage(auras=set(auras))
        for trait in list_sheet_traits(sheet) if sheet else ():
            if trait_ability := self.find_ability("traits", trait):
                for name, size in _compute_pool_sizes(trait_ability, sheet).items():
                    pools.setdefault(name, size)
        pools |= sheet.pools if sheet else {}
        return AbilityIndex(
            frozendict(grants),
            frozendict(triggers),
            frozendict(auras),
            frozendict(actions),
            frozendict(opt_ins),
            frozendict(pools),
            frozenset(immune),
            frozenset(reads),
        )


def _add_after_hit_names(names: frozenset[str]) -> frozenset[str]:
    return names | {AFTER_HIT_PREFIX + name for name in names}


def _get_moment_key(trigger: schema.Trigger) -> str:
    moment = trigger.on
    if moment in ("hit", "critical") and "damage" in collect_facts(trigger):
        moment += DEALT_SUFFIX
    return moment if trigger.of == "self" else OTHER_PREFIX + moment
