"""Evaluates formulas by resolving their names."""

from fractions import Fraction
from threading import get_ident
from typing import Any, NamedTuple

from fracas.board import compute_gap
from fracas.dice import Dice, parse
from fracas.engine.abilities.attack import Attack
from fracas.engine.abilities.catalog import find_sheet_number
from fracas.engine.abilities.sources import get_sheet_index
from fracas.engine.model.counts import count_of
from fracas.engine.model.formulas import WEAPON_DICE, Formula, Value
from fracas.engine.model.records import build_record, optimize_replace
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene

#: The variables that every game has.
CREATURE_VARIABLES = ("hp", "max_hp", "temp_hp", "adjacent_allies", "adjacent_enemies", "round")
_ROLL_VARIABLES = ("total", "margin", "degrees", "hits", "damage")
MOMENT_VARIABLES = ("rank", "tries", "distance", *_ROLL_VARIABLES, "hands")


@optimize_replace
class FormulaScope(NamedTuple):
    """An ability's owner and rank, the other creature, and the attack in progress."""

    owner: Any
    other: Any = None
    attack: Attack | None = None
    rank: int = 1


def build_scope(owner: Creature, attack: Attack | None, rank: int = 1) -> FormulaScope:
    opponent = attack.find_opponent(owner) if attack else None
    return build_record(FormulaScope, (owner, opponent, attack, rank))


def evaluate_formula(scene: AnyScene, formula: Formula | Value, scope: FormulaScope) -> Value:
    if isinstance(formula, Formula):
        return formula.compute_value(lambda name: _resolve_variable(scene, name, scope))
    return formula


def compute_modifier_value(
    scene: AnyScene, target: str, formula: Formula, scope: FormulaScope
) -> Value | Fraction:
    """Return what `formula` adds to the bonus target `target`, rounded unless that is exact."""
    if target in scene.ruleset.terms.exact_targets:
        return formula.compute_exact_value(lambda name: _resolve_variable(scene, name, scope))
    return evaluate_formula(scene, formula, scope)


def evaluate_integer(
    scene: AnyScene, formula: Formula | int | None, scope: FormulaScope, default: int = 0
) -> int:
    """Return the value of `formula`, which has no dice, or `default` if it is None."""
    if formula is None:
        return default
    value = evaluate_formula(scene, formula, scope)
    return value if isinstance(value, int) else value.constant


def evaluate_int_or_none(
    scene: AnyScene, formula: Formula | None, scope: FormulaScope
) -> int | None:
    return None if formula is None else evaluate_integer(scene, formula, scope)


def evaluate_dice(scene: AnyScene, formula: Formula | Value, scope: FormulaScope) -> Dice:
    value = evaluate_formula(scene, formula, scope)
    return parse(value) if isinstance(value, int) else value


def _resolve_variable(scene: AnyScene, name: str, scope: FormulaScope) -> Value:
    """Return the value of `name`, or 0 if `scope` lacks it, as with `margin` before a roll."""
    owner, other, attack, rank = scope
    if name == "rank":
        return rank
    if name in WEAPON_DICE:
        dice: Dice | None = attack.get_fact("dice") if attack else None
        return 0 if dice is None else dice.one_die() if name == "weapon_die" else dice.bare
    if name == "distance":
        return measure_distance(scene, owner, other) if owner and other else 0
    if name in MOMENT_VARIABLES or name in scene.ruleset.terms.facts:
        fact = attack.get_fact(name) if attack else None
        return int(fact) if isinstance(fact, int) else 0
    if name.startswith("target."):
        owner, name = other or owner, name.removeprefix("target.")
    return get_creature_number(scene, owner, name) if owner else 0


def measure_distance(scene: AnyScene, creature: Creature, target: Creature) -> int:
    return scene.board.distance(creature.at, target.at, creature.space, target.space)


def get_creature_number(scene: AnyScene, creature: Creature, name: str) -> int:
    """Return the number `name`: the ruleset's own, a pool, a counter, or one on the sheet."""
    if (assumed := scene.assumed_numbers) and (creature.id, name) in assumed:
        return assumed[creature.id, name]
    terms, hyphenated_name = scene.ruleset.terms, name.replace("_", "-")
    if hyphenated_name in terms.numbers:
        return _compute_derived_number(scene, creature, hyphenated_name)
    if name == "round":
        return scene.table.round
    if name in ("adjacent_allies", "adjacent_enemies"):
        group = scene.allies(creature) if name == "adjacent_allies" else scene.enemies(creature)
        at, space = creature.at, creature.space
        return sum(
            neighbor.threatens
            and compute_gap(at, neighbor.at, space, neighbor.space) <= 1
            and scene.board.has_line_of_effect(neighbor.at, at, neighbor.space, space)
            for neighbor in group
        )
    if name in CREATURE_VARIABLES or hyphenated_name in terms.counters:
        return creature.sheet.hp if name == "max_hp" else int(getattr(creature, name))
    for pool in (hyphenated_name, name):
        if pool in get_sheet_index(scene, creature).pools:
            return get_pool_level(creature, pool)
    return find_sheet_number(creature.sheet, name) or 0


def _compute_derived_number(scene: AnyScene, creature: Creature, name: str) -> int:
    """Return `Terms.number` for `name`, or 0 if it is requested during its own computation."""
    pending, key = scene.catalog.pending_numbers, (get_ident(), creature.id, name)
    if key in pending:
        return 0
    pending.add(key)
    try:
        return scene.ruleset.terms.number(scene, creature, name)
    finally:
        pending.discard(key)


def get_pool_level(creature: Creature, name: str) -> int:
    return count_of(creature.pools, name, creature.sheet_index.pools.get(name, 0))
