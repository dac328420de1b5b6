"""Attacks of opportunity: threatened squares, provoking and the reaction."""

from collections.abc import Callable, Iterator
from typing import Any

from fracas import engine
from fracas.board import Square, compute_gap
from fracas.engine import Attack, Grant, Trigger
from fracas.rules.saga import defenses, gear, strikes, weapons
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.sheet import SagaWeapon

PROMPT = "{who}: make an attack of opportunity on {about}?"
OPPORTUNITY = engine.Ask("opportunity", "saga.opportunity", PROMPT, declines="decline")


def count_allowed_attacks(scene: Scene, creature: SagaCreature) -> int:
    """saga.opportunity: return the limit per round. saga.combat-reflexes adds Dexterity to it."""
    sheet, options = creature.sheet, scene.options
    base = options.opportunity_attacks
    if "combat-reflexes" in sheet.feats:
        base += max(sheet.dexterity, options.combat_reflexes_minimum)
    return engine.adjusted_number(scene, creature, "opportunity-attacks", base)


def list_threat_weapons(scene: Scene, creature: SagaCreature) -> list[SagaWeapon]:
    """saga.threat: a melee weapon, a gun with Overwatch, or bare hands with Martial Arts."""
    feats, weapon, weapons = creature.sheet.feats, creature.wielded_weapon, []
    if weapon and (weapon.is_melee or (weapon.kind == "ranged" and "overwatch" in feats)):
        is_usable = gear.is_usable(scene, creature, weapon)
        if is_usable and not weapon.area and gear.count_shots_left(creature, weapon):
            weapons.append(weapon)
    if "martial-arts" in feats or scene.options.unarmed_threatens:
        weapons.append(creature.sheet.unarmed_weapon)
    return weapons


def can_react(scene: Scene, creature: SagaCreature) -> bool:
    """saga.opportunity-limits: it has a reaction left, and is not denied its Dexterity."""
    return (
        creature.reacted < count_allowed_attacks(scene, creature)
        and creature.is_able
        and creature.conditions.isdisjoint(defenses.DENIED_DEXTERITY)
        and not creature.has_lost("head")
    )


def list_ready_enemies(scene: Scene, creature: SagaCreature) -> list[SagaCreature]:
    """Return the enemies that could react to `creature`, at any distance."""
    enemies = scene.enemies(creature)
    return [e for e in enemies if list_threat_weapons(scene, e) and can_react(scene, e)]


def find_threat_weapon(
    scene: Scene, enemy: SagaCreature, at: Square, space: int
) -> SagaWeapon | None:
    """Return the weapon with which `enemy` threatens a space. Any cover ends the threat."""
    board, origin = scene.board, enemy.at
    for weapon in list_threat_weapons(scene, enemy):
        if weapon.is_melee:
            reach = gear.compute_reach(scene, enemy, weapon)
            in_range = compute_gap(origin, at, enemy.space, space) <= reach
        else:
            max_range = gear.get_range_bands(scene, weapon)[scene.options.overwatch_bands - 1]
            in_range = board.distance(origin, at, enemy.space, space) <= max_range
        if in_range:
            view = board.view(origin, at, enemy.space, space)
            return weapon if view.sight and view.effect and not view.cover else None
    return None


def list_threats(scene: Scene, creature: SagaCreature, at: Square) -> list[SagaCreature]:
    """Return the enemies that could attack `creature` if it provoked at `at`."""
    enemies = list_ready_enemies(scene, creature)
    return [enemy for enemy in enemies if find_threat_weapon(scene, enemy, at, creature.space)]


def provoke_attacks(scene: Scene, creature: SagaCreature, activity: str) -> None:
    """saga.provoke-action: queue each threatening enemy's attack, ahead of the next step."""
    for enemy in list_threats(scene, creature, creature.at):
        scene.then(offer_attack, enemy, creature, "saga.provoke-action", activity)


def offer_attack(
    scene: Scene, enemy: SagaCreature, target: SagaCreature, rule: str, activity: str
) -> None:
    weapon = find_threat_weapon(scene, enemy, target.at, target.space)
    if not (weapon and target.can_be_hit and can_react(scene, enemy)):
        return
    scene.say(rule, "provokes", f"{target} provokes {enemy} by {activity}")
    if scene.ask(enemy, OPPORTUNITY, ("attack", "decline"), target) == "decline":
        return
    enemy.reacted += 1
    hands = gear.get_default_grip(enemy, weapon)
    strike = weapons.build_strike(enemy.sheet, weapon, hands, scene.options)
    strike = weapons.add_range_penalty(scene, enemy, strike, target.at, target.space)
    if log := scene.log:
        text = f"{enemy} makes an attack of opportunity on {target}"
        log.heading("saga.opportunity", f"{text} {weapons.format_weapon(strike)}")
        if enemy.reacted > 1:
            text = f"attack {enemy.reacted} of {count_allowed_attacks(scene, enemy)} this round"
            by_feat = enemy.reacted > scene.options.opportunity_attacks
            rule = "saga.combat-reflexes" if by_feat else "saga.opportunity"
            log.secret(enemy, rule, "reflexes", text)
    gear.spend_shot(scene, enemy, weapon)
    strikes.COURSE.resolve(scene, strike.build_attack(enemy, target, opportunity=True), strike)


def resume_action[*Args](
    scene: Scene,
    actor: SagaCreature,
    step: Callable[[Scene, SagaCreature, *Args], None],
    *args: *Args,
) -> None:
    """saga.opportunity-details: run `step` unless an attack has left `actor` unable to act."""
    if actor.is_able or scene.forced:
        step(scene, actor, *args)
    else:
        scene.say("saga.opportunity-details", "stopped", f"{actor} cannot go on")


# saga.opportunity-limits: a feat improves an attack of opportunity only if it says so.


def _iter_feats(scene: Scene, creature: SagaCreature) -> Iterator[Any]:
    """Yield the grants and triggers of each of `creature`'s feats."""
    return filter(None, (scene.catalog.find_index("feats", name) for name in creature.sheet.feats))


def _mentions_opportunity(when: Any) -> bool:
    """Return whether the predicate `when`, or an alternative in it, has `opportunity: yes`."""
    return bool(when and (when.opportunity or any(map(_mentions_opportunity, when.any_of))))


def _is_improvement(scene: Scene, grant: Grant, attack: Attack) -> bool:
    """Return whether `grant` can help the attacker, and does not only hinder it."""
    bonus = grant.bonus
    is_opponents = bool(bonus and bonus.of == "opponent")
    statistic = bonus.to if bonus else grant.to
    # The attacker gains from a lower threat face, and from lower defences of its opponent.
    sign = -1 if statistic == "threat" or (is_opponents and statistic != "damage-taken") else 1
    if bonus and bonus.times is not None and sign * (bonus.times - 1) > 0:
        return True
    changes = set(bonus.changes if bonus else ()) - {"times"}
    hindrances = {"most", "most_face", "deny"} if sign > 0 else {"least"}
    if bonus and bonus.roll_twice == "worse":
        hindrances.add("roll_twice")
    if changes - hindrances or (bonus and getattr(bonus.value, "has_dice", False)):
        return True
    applied = engine.list_active_grants(scene, [grant], attack.attacker, attack)
    return any(sign * active.modifier.value > 0 for active in applied)


def limit_grant(scene: Scene, grant: Grant, attack: Attack) -> Grant:
    """Return the attacker's `grant`, suppressed if it is a feat's improvement of `attack`."""
    feats = _iter_feats(scene, attack.attacker)
    is_from_feat = any(grant in feat.grants.get(grant.to, ()) for feat in feats)
    is_limited = is_from_feat and not _mentions_opportunity(grant.when)
    if not (is_limited and _is_improvement(scene, grant, attack)):
        return grant
    modifier = grant.modifier._replace(rule="saga.opportunity-limits", suppressed=True)
    return Grant(grant.to, modifier, grant.when)


def allows_trigger(scene: Scene, attacker: SagaCreature, trigger: Trigger) -> bool:
    """Return whether `trigger` may fire on an attack of opportunity by `attacker`."""
    subscriptions = (*feat.triggers.values() for feat in _iter_feats(scene, attacker))
    feat_triggers = (subscription.trigger for group in subscriptions for subscription in group)
    return _mentions_opportunity(trigger.when) or trigger not in feat_triggers
