"""Memoization for rules that tactics evaluate at many squares."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from fracas.board.limits import store_bounded
from fracas.engine.abilities.modifiers import is_steady
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene

#: The cache size for each function.
MAX_CACHED_RESULTS = 20_000


def remembered[T, *Args](scene: AnyScene, function: Callable[[*Args], T], *args: *Args) -> T:
    """Return `function(*args)`, cached. `function` is module-level and reads only `args`."""
    cache: dict[Any, Any] = scene.encounter.cache
    try:
        result: T = cache[function][args]
    except KeyError:
        results = cache.setdefault(function, {})
        result = store_bounded(results, args, function(*args), MAX_CACHED_RESULTS)
    return result


def by_position[Check: Callable[..., Any]](check: Check) -> Check:
    """Cache `check(scene, actor, at, target, *more)`, where `more` is hashable.

    The check may read the board, the options, both sheets and the target's square. Pass any other
    mutable state, such as a condition, in `more`.
    """
    return _cache_by_position(check, "")


def by_reach[Check: Callable[..., Any]](check: Check) -> Check:
    """Cache as `by_position` does, for a check that also reads the actor's adjusted `reach`."""
    return _cache_by_position(check, "reach")


def by_sheet[Check: Callable[..., Any]](rule: Check) -> Check:
    """Cache `rule(scene, creature, attack, *more)` while the creature `is_steady`.

    The rule may read the options, the creature's sheet, conditions and `up`, and ability modifiers
    to its statistics. `attack` is only for those abilities, and may be None.
    """

    @wraps(rule)
    def call_cached(scene: Any, creature: Any, attack: Any, *more: Any) -> Any:
        if not is_steady(scene, creature):
            return rule(scene, creature, attack, *more)
        cache, key = scene.encounter.rule_cache, (rule, creature.sheet, creature.up, more)
        try:
            return cache[key]
        except KeyError:
            pass
        return store_bounded(cache, key, rule(scene, creature, None, *more))

    return cast(Check, call_cached)


def _cache_by_position[Check: Callable[..., Any]](check: Check, statistic: str) -> Check:
    """Wrap `check` in a cache, bypassed while an ability could modify `statistic`."""

    @wraps(check)
    def call_cached(scene: Any, actor: Any, at: Any, target: Any, *more: Any) -> Any:
        if statistic and (
            statistic in scene.catalog.usage.statistics
            or (actor.effects and _has_timed_modifier(actor, statistic))
        ):
            return check(scene, actor, at, target, *more)
        key = (check, scene.board, actor.sheet, at, target.sheet, target.at, more)
        cache = scene.encounter.rule_cache
        try:
            return cache[key]
        except KeyError:
            pass
        return store_bounded(cache, key, check(scene, actor, at, target, *more))

    return cast(Check, call_cached)


def _has_timed_modifier(creature: Creature, statistic: str) -> bool:
    """Return whether an effect modifies `statistic`. The catalog may not index those."""
    for effect in creature.effects:
        for grant in effect.grants:
            if grant.to == statistic:
                return True
    return False
