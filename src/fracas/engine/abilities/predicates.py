"""Evaluates the `when` predicates of abilities."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from fracas.engine.abilities.catalog import list_traits
from fracas.engine.abilities.evaluation import FormulaScope, evaluate_formula, measure_distance
from fracas.engine.model.schema import SHEET_LISTS, When
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene


def is_satisfied(scene: AnyScene, when: When | None, scope: FormulaScope) -> bool:
    for name, expected in when.active_fields if when else ():
        test = _PREDICATES.get(name)
        if not (test(scene, expected, scope) if test else _has_fact(name, expected, scope)):
            return False
    return True


def _has_fact(name: str, expected: Any, scope: FormulaScope) -> bool:
    """Whether the fact `name` matches `expected`. A tuple matches if any of its values does."""
    fact = scope.attack.facts.get(name) if scope.attack else None
    if isinstance(expected, bool):
        return bool(fact) == expected
    if isinstance(fact, bool):
        fact = ("yes", "true") if fact else ("no", "false")
    if isinstance(fact, tuple):
        return any(str(value) in expected for value in fact)
    return str(fact) in expected


def _has_any_name(scene: AnyScene, expected: Sequence[str], actual: Collection[str]) -> bool:
    """Whether `actual` has a name in `expected`, where one without a rank matches any rank."""
    ids = scene.catalog.ids_by_ranked_name
    for name in actual:  # noqa: SIM110 (a hot path, where a loop is faster)
        if name in expected or ids.get(name) in expected:
            return True
    return False


def _is_holding(scene: AnyScene, expected: Sequence[str], scope: FormulaScope) -> bool:
    weapons = scene.ruleset.terms.holding(scene, scope.owner) if scope.owner else ()
    return any(
        weapon.id in expected or _has_any_name(scene, expected, list_traits(weapon))
        for weapon in weapons
    )


def _list_ability_names(scene: AnyScene, creature: Creature) -> list[str]:
    lists = [getattr(creature.sheet, kind) for kind in SHEET_LISTS if kind != "items"]
    return [name for names in (*lists, creature.list_items(scene)) for name in names]


def _is_within(scene: AnyScene, limit: int, scope: FormulaScope) -> bool:
    owner, other = scope.owner, scope.other
    return bool(owner and other) and measure_distance(scene, owner, other) <= limit


_PREDICATES: dict[str, Callable[[AnyScene, Any, FormulaScope], Any]] = {
    "kind": lambda scene, kinds, s: s.attack and not set(kinds).isdisjoint(s.attack.kinds),
    "trait": lambda scene, traits, s: s.attack and _has_any_name(scene, traits, s.attack.traits),
    "weapon": lambda scene, ids, s: s.attack and s.attack.weapon in ids,
    "within": _is_within,
    "beyond": lambda scene, limit, s: s.owner and s.other and not _is_within(scene, limit, s),
    "condition": lambda scene, ids, s: s.owner and _has_any_name(scene, ids, s.owner.conditions),
    "opponent_condition": lambda scene, ids, s: (
        s.other and _has_any_name(scene, ids, s.other.conditions)
    ),
    "opponent_trait": lambda scene, ids, s: (
        s.other and _has_any_name(scene, ids, _list_ability_names(scene, s.other))
    ),
    "opportunity": lambda scene, value, s: bool(s.attack and s.attack.opportunity) == value,
    "holding": _is_holding,
    "facts": lambda scene, facts, s: all(_has_fact(name, value, s) for name, value in facts),
    "wounded": lambda scene, value, s: _has_fact("damage", value, s),
    "dying": lambda scene, value, s: bool(s.owner and s.owner.status == "dying") == value,
    "comparisons": lambda scene, formulas, s: all(evaluate_formula(scene, f, s) for f in formulas),
    "none_of": lambda scene, whens, s: not any(is_satisfied(scene, when, s) for when in whens),
    "any_of": lambda scene, whens, s: any(is_satisfied(scene, when, s) for when in whens),
}
