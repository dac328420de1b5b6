"""Resistances and vulnerabilities."""

from collections.abc import Collection, Sequence
from functools import lru_cache, partial

from fracas import engine
from fracas.engine import Attack, Modifier, Modifiers
from fracas.rules.startroid.bonuses import BonusCollector, get_base_attribute
from fracas.rules.startroid.field_types import RESISTED_BY
from fracas.rules.startroid.sheet import Scene, StartroidCreature, StartroidSheet


def list_resistance_parts(
    scene: Scene,
    target: StartroidCreature,
    kind: str,
    tags: Collection[str],
    attack: Attack | None = None,
) -> Modifiers:
    """st.resistance: the attribute + half the level, rounded down + armour + bonuses."""
    sheet = target.sheet
    resisted_as = scene.options.extra_types.get(kind, kind)
    if resisted_as not in RESISTED_BY:  # Only a GM's own ongoing damage can be of an unknown type.
        return ()
    parts = _list_base_parts(sheet, resisted_as, scene.options.levels_per_resistance)
    if engine.has_grants(scene, target):
        bonuses = BonusCollector(scene, target, attack)
        ability = bonuses.list_attribute_parts(RESISTED_BY[resisted_as], "st.resistance")
        names = (resisted_as, resisted_as[:3], "resistances")
        stacking = partial(_stack_bonuses, bonuses, len(ability) + 1)
        parts = engine.adjusted(scene, target, names, ability + parts[1:], attack, stacking)
    if sheet.vulnerabilities:
        return _apply_vulnerability(scene, target, (kind, resisted_as), tags, parts)
    return parts


def _stack_bonuses(
    bonuses: BonusCollector, base_count: int, parts: Sequence[Modifier]
) -> Modifiers:
    """The first `base_count` parts are the attribute and the level, which always count."""
    return (*parts[:base_count], *bonuses.stack_modifiers(parts[base_count:]))


@lru_cache(maxsize=4096)
def _list_base_parts(sheet: StartroidSheet, kind: str, levels: int) -> Modifiers:
    """Return the modifiers of `sheet`'s attribute, level and armour against `kind`."""
    armor, label = sheet.armor.get(kind), "half level" if levels == 2 else f"level ÷ {levels}"
    attribute = get_base_attribute(sheet, RESISTED_BY[kind], "st.resistance")
    parts = attribute, Modifier(sheet.level // levels, label, "st.resistance")
    return (*parts, Modifier(armor, "armour", "st.resistance", "armor")) if armor else parts


def _apply_vulnerability(
    scene: Scene,
    target: StartroidCreature,
    kinds: tuple[str, str],
    tags: Collection[str],
    parts: Modifiers,
) -> Modifiers:
    """st.specific: the worst vulnerability that matches replaces the resistance, or adds to it."""
    same_type = [v for v in target.sheet.vulnerabilities if not v.type or v.type in kinds]
    matching = [entry for entry in same_type if not entry.tag or entry.tag in tags]
    if not matching:
        return parts
    worst = min(matching, key=lambda entry: entry.value)
    rule = "st.specific" if worst.tag else "st.vulnerability"
    modifier = Modifier(worst.value, f"vulnerable to {worst.tag or worst.type}", rule)
    if scene.options.vulnerability == "adds":
        return (*parts, modifier)
    return (modifier, *[part._replace(suppressed=True) for part in parts if part.value])


def apply_resistance(
    scene: Scene,
    target: StartroidCreature,
    kind: str,
    damage: int,
    parts: Modifiers,
    ongoing: bool = False,
) -> int:
    """st.minimum: damage less resistance is at least 1. st.vulnerability: one below 0 adds."""
    options, resistance = scene.options, engine.total(parts)
    dealt = max(damage - resistance, options.ongoing_minimum if ongoing else options.minimum_damage)
    if log := scene.log:
        if parts:
            resisted_as = options.extra_types.get(kind, kind)
            note = "" if resisted_as == kind else f"which resists {kind} (st.ongoing-details)"
            name = f"{target}'s {resisted_as}"
            log.sum(target, "st.resistance", "resists", parts, name=name, note=note)
        rule = "st.vulnerability" if resistance < 0 else "st.damage"
        terms = [
            Modifier(damage, kind, "st.damage"),
            Modifier(-resistance, "vulnerability" if resistance < 0 else "resistance", rule),
        ]
        if increase := dealt - (damage - resistance):
            rule = "st.ongoing-details" if ongoing else "st.minimum"
            terms.append(Modifier(increase, "to reach the minimum", rule))
        log.sum(target, rule, "dealt", terms, name=f"{target} takes")
    return dealt
