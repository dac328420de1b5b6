"""Decides when a creature may wait for the enemy to come to it.

Two sides never wait for each other. Only the side that is stronger at range may wait, and both
sides compute that from the same facts. In a tie it is the side that acts first.
"""

from math import fsum
from typing import TYPE_CHECKING

from fracas.board import Square
from fracas.engine.model.state import Creature
from fracas.engine.state.movement import list_obstacles
from fracas.tactics.orders import is_creature_named

if TYPE_CHECKING:
    from fracas.tactics.search.context import EnemyEvaluation, EvaluationContext

#: Nobody waits in a fight with more creatures, because the rule reads all of them.
MAX_CREATURES = 40


def expects_approach(context: EvaluationContext) -> bool:
    """Return whether the actor may wait, and an enemy that cannot attack it yet will come to it."""
    if context.movement == "advance":
        return False
    enemies = [
        enemy
        for enemy in context.enemies
        if not enemy.pairing.incoming.direct_damage[enemy.sightlines[context.at][1]]
    ]
    is_stationary = context.movement == "hold" or not context.state.refreshed.action_set.stride
    return (
        bool(enemies)
        and (is_stationary or _may_wait(context))
        and any(_will_approach(context, enemy) for enemy in enemies)
    )


def list_awaited_enemies(context: EvaluationContext, destination: Square) -> list[EnemyEvaluation]:
    """Return the enemies to wait for, as they would strike first if the actor ended there."""
    enemies = [
        enemy
        for enemy in context.enemies
        if enemy.threat[enemy.sightlines[destination][1]]
        and not enemy.threat[enemy.sightlines[context.at][1]]
    ]
    if not enemies or _has_contact(context, enemies) or not _may_wait(context):
        return []
    return [enemy for enemy in enemies if _will_approach(context, enemy)]


def _has_contact(context: EvaluationContext, enemies: list[EnemyEvaluation]) -> bool:
    """Return whether an ally is in melee, or within the reach of one of `enemies`."""
    if any(enemy.adjacent_allies for enemy in context.enemies):
        return True
    sightlines = context.terrain.sightlines
    return any(
        enemy.threat[sightlines[enemy.at, enemy.creature.space, ally.space][ally.at][1]]
        for enemy in enemies
        for ally in context.allies
        if ally.can_act
    )


def _may_wait(context: EvaluationContext) -> bool:
    """Return whether the actor's side is the one that may wait."""
    scene, side = context.scene, context.actor.side
    if context.real_scene or len(scene.creatures) > MAX_CREATURES:
        return False
    creatures = [creature for creature in scene.creatures.values() if creature.can_act]
    allies = [creature for creature in creatures if creature.side == side]
    enemies = [creature for creature in creatures if creature.side != side]
    if any(c.hidden for c in creatures) or any(c.side != enemies[0].side for c in enemies):
        return False
    own_strength = _compute_ranged_strength(context, allies, enemies[0])
    if own_strength != (enemy_strength := _compute_ranged_strength(context, enemies, allies[0])):
        return own_strength > enemy_strength
    enemy_orders = [context.read_orders(scene, creature) for creature in enemies]
    if all(orders and orders.movement == "advance" for orders in enemy_orders):
        return True
    sides = {creature.id: creature.side for creature in creatures}
    return next((sides[name] for name in scene.table.order if name in sides), None) == side


def _compute_ranged_strength(
    context: EvaluationContext, creatures: list[Creature], target: Creature
) -> float:
    """Return the total damage per turn of those that shoot, times the total maximum health."""
    types_by_sheet = context.cache.states.types_by_sheet
    types, target_type = [types_by_sheet[c.sheet] for c in creatures], types_by_sheet[target.sheet]
    models = [context.damage_models[t.initial, target_type.initial] for t in types]
    damage = fsum([model.peak_damage for model in models if model.baseline.prefers_range])
    return damage * sum([creature_type.health_model.maximum for creature_type in types])


def _will_approach(context: EvaluationContext, enemy: EnemyEvaluation) -> bool:
    """Return whether `enemy`'s tactics must bring it to the actor while it cannot attack."""
    creature, actor, scene = enemy.creature, context.actor, context.scene
    orders = context.read_orders(scene, creature)
    if not orders or orders.movement in ("hold", "keep-distance"):
        return False
    if orders.focus and not is_creature_named(actor, orders.focus):
        return False
    morale = creature.sheet.flees, creature.sheet.surrenders
    if any(limit is not None and creature.hp <= limit * creature.sheet.hp for limit in morale):
        return False
    if not context.cache.states.get_state(scene, creature, orders).refreshed.action_set.stride:
        return False
    blocked, occupied = list_obstacles(scene, creature)
    return bool(
        context.terrain.board.find_approach(
            creature.at, actor.at, creature.space, actor.space, 1, blocked, occupied, True
        )
    )
