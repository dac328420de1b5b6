"""Looks up a creature's `AbilityIndex`, and what the abilities of an encounter can affect."""

from functools import lru_cache

from fracas.engine.abilities.attack import Attack
from fracas.engine.abilities.catalog import AFTER_HIT_PREFIX, OTHER_PREFIX, list_traits
from fracas.engine.model.formulas import Formula
from fracas.engine.model.sheet import Sheet
from fracas.engine.model.state import AbilityIndex, Creature
from fracas.engine.state.scene import AnyScene

#: `degrees_read` covers up to this many degrees. Higher ones are never merged.
MAX_DEGREES = 15
_NO_CONDITIONS: frozenset[str] = frozenset()
_MERGED_DEGREES = (0,) * (MAX_DEGREES + 1)


def get_sheet_index(scene: AnyScene, owner: Creature) -> AbilityIndex:
    """Return the index of `owner`'s sheet, with the items carried now in place of those listed."""
    if scene.catalog.usage.has_items and (items := owner.list_items(scene)) != owner.sheet.items:
        return scene.catalog.index_sheet(_replace_items(owner.sheet, items))
    return owner.sheet_index


@lru_cache(maxsize=1024)
def _replace_items(sheet: Sheet, items: tuple[str, ...]) -> Sheet:
    """Return `sheet` with `items`. It is cached, as the catalog keys sheets by identity."""
    return sheet.model_copy(update={"items": items})


def get_ability_index(
    scene: AnyScene, owner: Creature, attack: Attack | None = None, key: str = ""
) -> AbilityIndex:
    """Return all the abilities that `owner` has now.

    The weapon traits are those of `attack` if `owner` makes it, else of the weapons held.
    With `key`, a statistic or a moment, only the entries under that key are sure to be complete.
    """
    catalog = scene.catalog
    usage = catalog.usage
    index = get_sheet_index(scene, owner) if usage.has_items else owner.sheet_index
    traits: tuple[str, ...] = ()
    if usage.has_traits:
        if attack and attack.attacker is owner and attack.kinds:
            traits = attack.traits
        elif not key or key in usage.trait_keys:
            weapons = scene.ruleset.terms.holding(scene, owner)
            traits = tuple([*list_traits(weapon) for weapon in weapons])
    if owner.effects:
        return catalog.merge_indexes(index, owner.conditions, traits)
    return catalog.merge_indexes(index, _NO_CONDITIONS, traits) if traits else index


def can_modify_statistic(scene: AnyScene, statistic: str) -> bool:
    """Return whether any ability of the encounter has a modifier to `statistic`."""
    return statistic in scene.catalog.usage.statistics


def can_modify_rolls(scene: AnyScene) -> bool:
    """Return whether `roll_check` can differ from a plain roll, for any creature."""
    usage = scene.catalog.usage
    return usage.tracks_attacks or usage.has_bonus_dice


def can_trigger_on(scene: AnyScene, moment: str) -> bool:
    """Return whether any ability of the encounter has a trigger on `moment`."""
    return moment in scene.catalog.usage.moments


def can_read_fact(scene: AnyScene, fact: str) -> bool:
    """Return whether any ability of the encounter reads `fact`. `is_read` tests one attack."""
    return fact in scene.catalog.usage.facts


def is_read(scene: AnyScene, attack: Attack, fact: str) -> bool:
    """Return whether an ability can read `fact` in `attack`. Odds is faster if a rule drops it."""
    usage = scene.catalog.usage
    if not (usage.facts and fact.removeprefix(AFTER_HIT_PREFIX) in usage.facts):
        return False
    if fact in usage.effect_facts or attack.grants or usage.auras:
        return True
    if _has_observed_moment(usage.moments):
        return True
    for creature in (attack.attacker, attack.target):
        if creature.effects and any(effect.grants for effect in creature.effects):
            return True
        if fact in get_ability_index(scene, creature, attack).reads:
            return True
    return False


@lru_cache(maxsize=256)
def _has_observed_moment(moments: frozenset[str]) -> bool:
    return any(OTHER_PREFIX in moment for moment in moments)


def degrees_read(scene: AnyScene, attack: Attack) -> tuple[int, ...]:
    """Return, for each number of degrees from 0, the lowest that no ability distinguishes from it.

    Odds can then merge 3, 4 and 5 where the only test is `degrees >= 3`.
    """
    formulas = scene.catalog.usage.degree_formulas
    is_needed = formulas and is_read(scene, attack, "degrees")
    return _merge_equivalent_degrees(formulas) if is_needed else _MERGED_DEGREES


@lru_cache(maxsize=256)
def _merge_equivalent_degrees(formulas: frozenset[Formula]) -> tuple[int, ...]:
    if any(formula.names != {"degrees"} for formula in formulas):
        return tuple(range(MAX_DEGREES + 1))
    lowest_by_values: dict[tuple[str, ...], int] = {}

    def get_lowest_equivalent(degrees: int) -> int:
        values = tuple([str(formula.compute_value(lambda _: degrees)) for formula in formulas])
        return lowest_by_values.setdefault(values, degrees)

    return tuple(map(get_lowest_equivalent, range(MAX_DEGREES + 1)))
