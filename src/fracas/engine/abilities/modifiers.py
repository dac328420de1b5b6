"""Applies abilities' modifiers. A ruleset passes each statistic that it reads through here."""

from collections.abc import Callable, Iterable, Sequence

from fracas.dice import Dice
from fracas.engine.abilities import evaluation
from fracas.engine.abilities.attack import Attack, build_fact_carrier
from fracas.engine.abilities.auras import iter_aura_grants
from fracas.engine.abilities.catalog import OTHER_PREFIX
from fracas.engine.abilities.evaluation import FormulaScope, build_scope, evaluate_integer
from fracas.engine.abilities.predicates import is_satisfied
from fracas.engine.abilities.sources import get_ability_index, get_sheet_index
from fracas.engine.events.secret_labels import REDACTED_LABEL, REDACTED_RULE
from fracas.engine.model.fields import slugify_name
from fracas.engine.model.formulas import Formula
from fracas.engine.model.modifiers import (
    Modifier,
    Modifiers,
    compute_exact_total,
    format_number,
    stack,
    total,
)
from fracas.engine.model.records import build_record
from fracas.engine.model.state import Creature, Grant
from fracas.engine.state.scene import AnyScene

#: A grant whose `when` holds, and the scope in which its formulas are read.
type ActiveModifier = tuple[Grant, FormulaScope]


def list_active_modifiers(
    scene: AnyScene, owner: Creature, statistic: str, attack: Attack | None
) -> list[ActiveModifier]:
    """Return the modifiers to `owner`'s `statistic`: its own, its opponent's, and auras."""
    usage = scene.catalog.usage
    candidates = []
    for grant in _list_allowed_grants(scene, owner, statistic, attack):
        candidates.append((grant, owner, owner))
    is_opposed = statistic in usage.opponent_statistics
    if is_opposed and attack and (opponent := attack.find_opponent(owner)):
        grants = _list_allowed_grants(scene, opponent, OTHER_PREFIX + statistic, attack)
        candidates += [(grant, opponent, opponent) for grant in grants]
    if statistic in usage.auras:
        aura_grants = iter_aura_grants(scene, owner, statistic)
        candidates += [(grant, owner, source) for grant, source in aura_grants]
    modifiers = []
    for grant, bearer, source in candidates:
        if scene.log:
            scene.log.record_modifier(source, grant.modifier, owner)
        scope = build_scope(bearer, attack, grant.rank)
        if not grant.when or is_satisfied(scene, grant.when, scope):
            modifiers.append((grant, scope if source is bearer else scope._replace(owner=source)))
    return modifiers


def _list_allowed_grants(
    scene: AnyScene, owner: Creature, statistic: str, attack: Attack | None
) -> Sequence[Grant]:
    """Return `owner`'s grants to `statistic`, filtered by `Terms.limited` if it is the attacker."""
    grants = get_ability_index(scene, owner, attack, statistic).grants.get(statistic, ())
    if owner.effects or (attack and attack.grants):
        grants += _list_timed_grants(owner, statistic, attack)
    if not (grants and attack and attack.attacker is owner):
        return grants
    limit = scene.ruleset.terms.limited
    return [allowed for grant in grants if (allowed := limit(scene, grant, attack))]


def _list_timed_grants(owner: Creature, statistic: str, attack: Attack | None) -> tuple[Grant, ...]:
    # A declared attack holds the next-attack grants, whose effects end before damage is rolled.
    attack_grants = attack.grants if attack else None
    is_consumed = attack is not None and attack_grants is not None and attack.attacker is owner
    grants: tuple[Grant, ...] = ()
    for effect in owner.effects:
        if effect.grants and not (is_consumed and effect.next_attack):
            grants += tuple([grant for grant in effect.grants if grant.to == statistic])
    for name, grant in attack_grants or ():
        if name == owner.id and grant.to == statistic:
            grants += (grant,)
    return grants


def granted(scene: AnyScene, owner: Creature, to: str, attack: Attack | None = None) -> Modifiers:
    """Return what abilities add to the statistic `to`, unstacked. `adjusted` makes every change."""
    has_timed = (owner.effects and _has_timed_grants(owner)) or (attack and attack.grants)
    if has_timed or to in scene.catalog.usage.statistics:
        return _evaluate_modifiers(scene, list_active_modifiers(scene, owner, to, attack))
    return ()


def _has_timed_grants(owner: Creature) -> bool:
    """Whether `owner` has timed modifiers, which `AbilityUsage` omits if a ruleset gave them."""
    for effect in owner.effects:  # noqa: SIM110 (a hot path, where a loop is faster)
        if effect.grants:
            return True
    return False


def has_grants(scene: AnyScene, owner: Creature, attack: Attack | None = None) -> bool:
    """Return whether `granted` can return anything, so that a rule can skip many calls.

    Pass `attack` once it is declared, as it holds the next-attack grants.
    """
    usage = scene.catalog.usage
    if usage.statistics and (usage.tracks_attacks or usage.has_traits or usage.auras):
        return True
    if attack and attack.grants:
        return True
    if owner.effects or (usage.statistics and usage.has_items):
        return bool(get_ability_index(scene, owner).grants) or _has_timed_grants(owner)
    return bool(owner.sheet_index.grants)


def is_steady(scene: AnyScene, owner: Creature) -> bool:
    """Return whether `owner`'s statistics depend only on its sheet, and can be cached."""
    usage = scene.catalog.usage
    if usage.facts or usage.tracks_attacks or usage.has_traits or usage.auras or owner.effects:
        return False
    return not usage.has_items or get_sheet_index(scene, owner) is owner.sheet_index


def list_active_grants(
    scene: AnyScene, grants: Iterable[Grant], owner: Creature, attack: Attack | None = None
) -> list[Grant]:
    """Return the `grants`, such as a weapon's, whose predicates hold, with evaluated values."""
    active_grants = []
    for grant in grants:
        if when := grant.when:
            # Most are for another kind of attack, which is tested before a scope is built.
            if attack and (kinds := when.kind) and set(kinds).isdisjoint(attack.kinds):
                continue
            if not is_satisfied(scene, when, build_scope(owner, attack)):
                continue
        if not grant.bonus:
            active_grants.append(grant)
            continue
        for part in _evaluate_modifiers(scene, [(grant, build_scope(owner, attack))]):
            active_grants.append(grant._replace(modifier=part))
    return active_grants


def _evaluate_modifiers(scene: AnyScene, modifiers: Iterable[ActiveModifier]) -> Modifiers:
    """Return the constant parts of `modifiers`. Dice are added at the roll."""
    parts = []
    for grant, scope in modifiers:
        if not (bonus := grant.bonus):
            parts.append(grant.modifier)
        elif isinstance(bonus.value, Formula):
            value = evaluation.compute_modifier_value(scene, bonus.to, bonus.value, scope)
            if not isinstance(value, Dice):
                parts.append(grant.modifier._replace(value=value))
        elif bonus.value:
            parts.append(grant.modifier)
    return tuple(parts)


def adjusted(
    scene: AnyScene,
    owner: Creature,
    to: str | tuple[str, ...],
    parts: Modifiers,
    attack: Attack | None = None,
    stacking: Callable[[Sequence[Modifier]], Modifiers] = stack,
) -> Modifiers:
    """Return `parts` as abilities modify the statistic `to`, which may have several names.

    In order, they ignore parts, add their own, multiply, and apply a minimum or a maximum.
    """
    statistics = scene.catalog.usage.statistics
    has_timed = (owner.effects and _has_timed_grants(owner)) or (attack and attack.grants)
    if not (has_timed or (to in statistics if type(to) is str else not statistics.isdisjoint(to))):
        return parts
    names = (to,) if isinstance(to, str) else to
    if "test" in scene.catalog.usage.facts and not (attack and attack.facts.get("test") == names):
        attack = _add_test_fact(scene, owner, names, attack)
    modifiers = []
    for name in names:
        if has_timed or name in statistics:
            modifiers += list_active_modifiers(scene, owner, name, attack)
    if not modifiers:
        return parts
    parts += _evaluate_modifiers(scene, modifiers)
    parts = stacking(_suppress_ignored_parts(parts, modifiers))
    # Damage is multiplied with its dice, once they are rolled.
    is_damage = "damage" in names and (has_timed or "damage" in statistics)
    return parts if is_damage else apply_scaling(scene, parts, modifiers)


def _add_test_fact(
    scene: AnyScene, owner: Creature, names: tuple[str, ...], attack: Attack | None
) -> Attack | None:
    """Return `attack` with the fact `test`, unless `names` are those of a number with no roll."""
    terms, name = scene.ruleset.terms, names[0]
    is_roll = name == "attack" or name in terms.tests or len(names) > 1
    if not is_roll or name in terms.numbers:
        return attack
    return (attack or build_fact_carrier(owner)).knowing(test=names)


def _suppress_ignored_parts(parts: Modifiers, modifiers: Iterable[ActiveModifier]) -> Modifiers:
    for grant, _ in modifiers:
        if grant.bonus and grant.bonus.ignore:
            parts = tuple([_suppress_part(part, grant) for part in parts])
    return parts


def _suppress_part(part: Modifier, grant: Grant) -> Modifier:
    assert grant.bonus is not None
    if {slugify_name(part.label), slugify_name(part.rule)}.isdisjoint(grant.bonus.ignore):
        return part
    return part._replace(type=grant.modifier.label, rule=grant.modifier.rule, suppressed=True)


def apply_scaling(
    scene: AnyScene, parts: Modifiers, modifiers: Iterable[ActiveModifier]
) -> Modifiers:
    """Apply `times`, then `least` and `most`, to `parts`. Each change appends one part."""
    changes = [(grant, grant.bonus, scope) for grant, scope in modifiers if grant.bonus]
    for grant, bonus, _ in changes:
        if bonus.times is not None:
            product = compute_exact_total(parts) * bonus.times // 1
            parts = _append_correction(product, parts, grant, f"× {bonus.times}")
    for grant, bonus, scope in changes:
        if bonus.least and total(parts) < (minimum := evaluate_integer(scene, bonus.least, scope)):
            parts = _append_correction(minimum, parts, grant, f"at least {format_number(minimum)}")
        if bonus.most and total(parts) > (maximum := evaluate_integer(scene, bonus.most, scope)):
            parts = _append_correction(maximum, parts, grant, f"at most {format_number(maximum)}")
    return parts


def _append_correction(value: int, parts: Modifiers, grant: Grant, note: str) -> Modifiers:
    _, label, rule, *_ = grant.modifier
    return (*parts, Modifier(value - compute_exact_total(parts), f"{label} ({note})", rule))


def adjusted_number(
    scene: AnyScene,
    owner: Creature,
    to: str,
    base: int,
    attack: Attack | None = None,
    rule: str = "",
) -> int:
    """Return one statistic, such as reach, as abilities modify it. With `rule`, log any change."""
    if not (to in scene.catalog.usage.statistics or (owner.effects and _has_timed_grants(owner))):
        return base
    base_parts = (build_record(Modifier, (base, "", rule, "", False)),)
    if (parts := adjusted(scene, owner, to, base_parts, attack)) is base_parts:
        return base
    if rule and total(parts) != base and (log := scene.log):
        log.sum(owner, rule, to.replace("-", " "), parts)
    return total(parts)


def denied(
    scene: AnyScene, owner: Creature, to: str, attack: Attack | None = None
) -> Modifier | None:
    """Return the modifier that forbids `owner` to use `to`, such as its Parry, or None."""
    if to in scene.catalog.usage.denied_statistics:
        for grant, _ in list_active_modifiers(scene, owner, to, attack):
            if grant.bonus and grant.bonus.deny:
                return _redact_unknown_source(scene, owner, grant)
    return None


def _redact_unknown_source(scene: AnyScene, owner: Creature, grant: Grant) -> Modifier:
    """Return the modifier of `grant`, unnamed if it is from a creature that `scene` leaves out.

    A player's refusals come from a copy of the scene without the creatures unknown to that side.
    """
    for effect in owner.effects:
        if grant in effect.grants and effect.source and effect.source not in scene.creatures:
            return grant.modifier._replace(label=REDACTED_LABEL, rule=REDACTED_RULE)
    return grant.modifier
