"""`with=`: abilities that are chosen for one attack. Each lasts for the action, as an effect."""

from collections.abc import Iterator
from functools import lru_cache

from fracas.engine.abilities import catalog
from fracas.engine.abilities.attack import Attack
from fracas.engine.abilities.catalog import OPT_IN_PREFIX, collect_facts, parse_ranked_name
from fracas.engine.abilities.evaluation import FormulaScope, build_scope, evaluate_int_or_none
from fracas.engine.abilities.predicates import is_satisfied
from fracas.engine.abilities.sources import get_ability_index
from fracas.engine.abilities.uses import find_limit_objection, iter_supplies, spend_resources
from fracas.engine.model.actions import Action, Param
from fracas.engine.model.costs import Objection, Supply
from fracas.engine.model.fields import slugify_name, spoken
from fracas.engine.model.predicates import When
from fracas.engine.model.schema import OptIn
from fracas.engine.model.state import Ability, Creature, Effect
from fracas.engine.state.scene import AnyScene
from fracas.errors import IllegalAction, format_suggestion

RULE = "homebrew.opt-in"
_TARGET_FACTS = {"within", "beyond", "opponent_condition", "opponent_trait", "range", "distance"}
_slugify_cached = lru_cache(maxsize=256)(slugify_name)


def list_opt_ins(scene: AnyScene, actor: Creature, attack: Attack | None) -> dict[str, Ability]:
    """Return `actor`'s opt-ins and the weapon's. With no `attack`, those of all its weapons."""
    index = get_ability_index(scene, actor, attack)
    if attack is None and scene.catalog.usage.has_traits:
        traits = catalog.list_sheet_traits(actor.sheet)
        index = scene.catalog.merge_indexes(index, frozenset(), traits)
    return {**index.opt_ins}


WITH = Param(
    "with",
    "Abilities to use in this attack, as in rapid-shot,power-attack(3).",
    "text",
    lambda scene, actor: list_opt_ins(scene, actor, None),
)


def get_definition(ability: Ability) -> OptIn:
    assert ability.feature.opt_in is not None
    return ability.feature.opt_in


def compute_max_amount(scene: AnyScene, actor: Creature, ability: Ability) -> int | None:
    """Return the maximum amount that may be chosen, or None if the opt-in takes no amount."""
    scope = FormulaScope(actor, rank=ability.rank)
    return evaluate_int_or_none(scene, get_definition(ability).most, scope)


def parse_opt_ins(scene: AnyScene, action: Action, attack: Attack | None) -> list[Ability]:
    """Return the abilities that `with=` names. A chosen amount becomes the ability's rank."""
    actor, selected = action.actor, {}
    available = list_opt_ins(scene, actor, None) | list_opt_ins(scene, actor, attack)
    for word in str(action.get("with")).split(","):
        key = _slugify_cached(word)
        parsed = parse_ranked_name(key.replace("_", "-"), available)
        if not (parsed := parsed or parse_ranked_name(key, available)):
            hint = format_suggestion(word, available)
            raise IllegalAction(RULE, f"{actor} has no {word[:80]!r} to attack with{hint}")
        name, amount = parsed
        if name in selected:
            raise IllegalAction(RULE, f"{name} is given twice")
        ability = available[name]
        if amount not in (None, ability.rank) and not get_definition(ability).most:
            raise IllegalAction(RULE, f"{name} takes no amount")
        selected[name] = ability if amount is None else ability._replace(rank=amount)
    return list(selected.values())


def check_opt_ins(scene: AnyScene, action: Action, attack: Attack | None) -> Iterator[Objection]:
    """Yield the objections to `with=`. A form has no target, so predicates on the target pass."""
    actor, available = action.actor, list_opt_ins(scene, action.actor, attack)
    for ability in parse_opt_ins(scene, action, attack):
        name, limit = ability.feature.id, get_definition(ability)
        scope = build_scope(actor, attack, ability.rank)
        if attack and not attack.kinds:
            yield Objection(RULE, f"{name} is for an attack, and this action makes none")
            continue
        if name not in available:
            yield Objection(RULE, f"{name} belongs to another weapon")
            continue
        max_amount = compute_max_amount(scene, actor, available[name])
        if max_amount is not None and not 1 <= ability.rank <= max_amount:
            yield Objection(RULE, f"{name} takes an amount from 1 to {max_amount}")
        if objection := find_limit_objection(scene, name, limit, scope):
            yield objection
        if (
            attack
            and limit.when
            and not is_satisfied(scene, limit.when, scope)
            and (attack.target is not actor or not reads_target(limit.when))
        ):
            description = f": {ability.feature.text}" if ability.feature.text else ""
            yield Objection(RULE, f"{name} does not suit this attack{description.rstrip('.')}")


def reads_target(when: When | None) -> bool:
    return any(fact in _TARGET_FACTS or "target." in fact for fact in collect_facts(when))


def activate_opt_ins(scene: AnyScene, actor: Creature, abilities: list[Ability]) -> None:
    """Add an effect for each of `abilities`, which lasts until `deactivate_opt_ins`."""
    add_effects(scene, actor, tuple(map(Effect, map(scene.catalog.register_opt_in, abilities))))


def add_effects(scene: AnyScene, actor: Creature, effects: tuple[Effect, ...]) -> None:
    """Add `effects` that last within one action. Unlike `impose`, it logs and merges nothing."""
    actor.set_effects(tuple(sorted((*actor.effects, *effects), key=lambda effect: effect.name)))


def list_extra_actions(abilities: list[Ability]) -> tuple[str, ...]:
    actions = [*get_definition(ability).cost for ability in abilities]
    return tuple([action for action in actions if action != "free"])


def iter_opt_in_supplies(
    scene: AnyScene, action: Action, attack: Attack | None
) -> Iterator[Supply]:
    """Yield the uses and the pools that the opt-ins of `action` spend."""
    for ability in parse_opt_ins(scene, action, attack):
        scope = FormulaScope(action.actor, rank=ability.rank)
        yield from iter_supplies(scene, ability.feature.id, get_definition(ability), scope)


def pay_for_opt_ins(scene: AnyScene, actor: Creature, abilities: list[Ability]) -> None:
    """Spend the uses and pools of `abilities`."""
    for ability in abilities:
        name, limit = ability.feature.id, get_definition(ability)
        if log := scene.log:
            log.say(ability.rule, "with", f"{name}({ability.rank})" if limit.most else name)
        if scene.chosen is not None:
            scene.chosen.append((actor.id, spoken(name)))
        spend_resources(scene, name, limit, FormulaScope(actor, rank=ability.rank))


def deactivate_opt_ins(scene: AnyScene, actor: Creature) -> None:
    actor.set_effects(tuple([e for e in actor.effects if not e.name.startswith(OPT_IN_PREFIX)]))
