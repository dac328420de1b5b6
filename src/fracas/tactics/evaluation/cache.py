"""The planner's caches. They are bounded, and their contents never change a decision.

Rollouts depend only on the rules and the sheets, so encounters with the same options and
definitions share them: the variants of a sweep, or a reloaded file.
"""

import gc
import json
from dataclasses import replace
from threading import RLock
from typing import Any

from fracas.board import Board
from fracas.engine.encounter import Encounter
from fracas.engine.ruleset import Ruleset
from fracas.engine.state.scene import AnyScene
from fracas.tactics.evaluation.action_evaluator import ActionEvaluators
from fracas.tactics.evaluation.attack_utility import AttackUtilities
from fracas.tactics.evaluation.creature_types import StateRegistry
from fracas.tactics.evaluation.lazy_dict import EntryCounter
from fracas.tactics.evaluation.matchups import DamageModels
from fracas.tactics.evaluation.pairings import Pairings
from fracas.tactics.evaluation.support_models import SupportModels
from fracas.tactics.evaluation.terrain import TerrainCaches
from fracas.tactics.weights import DEFAULT_WEIGHTS, Weights

#: The entry counts above which the states and their rollouts, the tables derived from those, and
#: one encounter's terrain are cleared. An entry takes about 250 bytes. The first two must exceed
#: the working set of a party with abilities, or most of a run is spent refilling the caches.
MAX_ROLLOUT_ENTRIES, MAX_TABLE_ENTRIES, MAX_TERRAIN_ENTRIES = 650_000, 700_000, 120_000
#: A thread holds this while it plans, since the caches are shared.
PLANNER_LOCK = RLock()


class _SharedCaches:
    """The caches of every encounter. Tables are cleared more often, as they need no rollouts."""

    def __init__(self) -> None:
        self.counter = EntryCounter()
        #: By the rules.
        self.rollouts: dict[Any, tuple[ActionEvaluators, SupportModels]] = {}
        self.clear_tables()

    def clear_tables(self) -> None:
        self.table_counter = EntryCounter()
        #: By the rules and the weights.
        self.tables: dict[Any, tuple[AttackUtilities, Pairings]] = {}


_shared = _SharedCaches()


class EvaluationCache:
    """The caches for one encounter and one record of weights."""

    def __init__(self, encounter: Encounter, weights: Weights, terrain: TerrainCaches) -> None:
        key = _build_rules_key(encounter)
        if key not in _shared.rollouts:
            evaluators = ActionEvaluators(_build_registry(encounter))
            _shared.rollouts[key] = evaluators, SupportModels(evaluators)
        evaluators, self.support = _shared.rollouts[key]
        if (key, weights) not in _shared.tables:
            models = DamageModels(evaluators, weights, _shared.table_counter)
            _shared.tables[key, weights] = AttackUtilities(models), Pairings(models)
        self.utilities, self.pairings = _shared.tables[key, weights]
        self.scope = encounter.catalog.usage
        self.scene: AnyScene | None = None
        self.damage_models, self.weights = self.utilities.damage_models, weights
        self.states, self.terrain = evaluators.states, terrain
        rules = type(encounter.ruleset)
        self.has_zones = bool(encounter.hazards) or rules.zones is not Ruleset.zones
        self.can_provoke = rules.provokes is not Ruleset.provokes


def get_evaluation_cache(scene: AnyScene, weights: Weights = DEFAULT_WEIGHTS) -> EvaluationCache:
    """Return the cache of the scene's encounter. It may be reset, so call between decisions."""
    encounter = scene.encounter
    if _shared.counter.entries > MAX_ROLLOUT_ENTRIES:
        clear_caches()
    elif _shared.table_counter.entries > MAX_TABLE_ENTRIES:
        _shared.clear_tables()
    cache: EvaluationCache | None = encounter.cache.get(weights)
    if (
        not cache
        or cache.damage_models.counter is not _shared.table_counter
        or cache.terrain.counter.entries > MAX_TERRAIN_ENTRIES
        # The GM added a new kind of ability. Each command runs in a new scene.
        or (cache.scene is not scene and cache.scope != encounter.catalog.usage)
    ):
        terrain = _get_terrain_caches(scene, weights)
        is_large = cache is not None and cache.damage_models.counter.entries > MAX_TABLE_ENTRIES / 4
        cache = encounter.cache[weights] = EvaluationCache(encounter, weights, terrain)
        if is_large:
            gc.collect()  # The old caches are cyclic, and would otherwise outlive the new ones.
    cache.scene = scene
    return cache


def _get_terrain_caches(scene: AnyScene, weights: Weights) -> TerrainCaches:
    """Terrain caches are keyed by abstract states, so they last as long as those."""
    if weights is not DEFAULT_WEIGHTS:
        return get_evaluation_cache(scene).terrain
    old: EvaluationCache | None = scene.encounter.cache.get(weights)
    is_current = old and old.states.counter is _shared.counter
    if old and is_current and old.terrain.counter.entries <= MAX_TERRAIN_ENTRIES:
        return old.terrain
    return TerrainCaches(scene.encounter)


def clear_caches() -> None:
    global _shared
    _shared = _SharedCaches()


def _build_rules_key(encounter: Encounter) -> tuple[Any, ...]:
    rules = json.dumps([encounter.options.to_data(), encounter.define.to_data()], default=str)
    return encounter.ruleset, encounter.board.diagonals, rules, encounter.catalog.usage


def _build_registry(encounter: Encounter) -> StateRegistry:
    board = Board(1, 1, diagonals=encounter.board.diagonals)
    rules_only = replace(
        encounter, board=board, sheets=(), source={}, picture=None, read_sheet=None
    )
    vars(rules_only)["catalog"] = encounter.catalog.copy()
    _shared.counter.entries += 1000
    return StateRegistry(rules_only, _shared.counter)
