"""The utility of healing and of buffs, for the actor and for other creatures."""

from math import ceil, inf, sqrt

from fracas.board import compute_gap
from fracas.engine.abilities.auras import is_in_aura
from fracas.engine.model.state import Creature
from fracas.tactics.evaluation.abstract_states import AbstractState
from fracas.tactics.evaluation.action_evaluator import round_up_to_band
from fracas.tactics.evaluation.action_sets import EffectSpan, SelfAction
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.rollouts import DISTANCE_UNIT, AttackContext
from fracas.tactics.evaluation.support_models import get_base_form
from fracas.tactics.search.context import MAX_ENEMIES, EvaluationContext

#: An effect on a group is scored on this many of the nearest creatures.
MAX_GROUP_SIZE = 12


def list_nearby_creatures(context: EvaluationContext) -> list[Creature]:
    """Return the nearest other combatants on the board, including those that are down."""
    return [c for c in context.others if c.side and c.on_board][:MAX_GROUP_SIZE]


def compute_self_gain(context: EvaluationContext, action: SelfAction, benefit: float) -> float:
    """Return the utility to the actor of a self action whose new state is worth `benefit`."""
    enemy = context.enemies[0]
    gain = benefit * enemy.strength / (2 * enemy.health)
    if action.healed:
        amounts = action.healed - action.temp_hp, action.temp_hp
        gain += _compute_healing_gain(context, context.actor, context.state, action.form, *amounts)
    return gain


def compute_effect_gain(
    context: EvaluationContext, form: AbstractForm, creature: Creature, line: AttackContext
) -> float:
    """Return the utility to `creature`'s side of `form`'s effect on it, in the context `line`."""
    state = context.cache.states.get_state(context.scene, creature).refreshed
    is_ally = creature.side == context.actor.side
    effect = context.cache.support.effects[get_base_form(form), state, line, is_ally]
    if not effect or effect.healed < 0:
        return 0.0
    is_offensive = is_ally and could_defense_stall(context, form)
    temp_hp = 0.0 if is_offensive else effect.temp_hp
    gain = _compute_healing_gain(context, creature, state, form, effect.healed, temp_hp)
    for _, after, chance, span in effect.transitions if state.up else ():
        span = span._replace(rounds=0) if span and is_offensive else span
        state_gain = _compute_state_gain(context, creature, state, after, span)
        gain += chance * (state_gain + compute_aura_gain(context, creature, state, after, span))
    return gain


def could_defense_stall(context: EvaluationContext, form: AbstractForm) -> bool:
    """Return whether `form` is unlimited, and an enemy is already protected.

    Its defensive effects then count for nothing, or both sides could renew protection forever.
    """
    threshold, models = context.weights.protected_threshold, context.damage_models
    return not form.is_limited and any(
        enemy.creature.temp_hp
        or enemy.outgoing.peak_damage
        < threshold * models[context.state.refreshed, enemy.state.initial].peak_damage
        for enemy in context.enemies
    )


def compute_aura_gain(
    context: EvaluationContext,
    owner: Creature,
    before: AbstractState,
    after: AbstractState,
    span: EffectSpan | None,
) -> float:
    """Return the utility to `owner`'s side of the auras that it gains, for those now in them."""
    scene, support, gain = context.scene, context.cache.support, 0.0
    for gained in support.gained_auras[before, after]:
        creatures = [c for c in (context.actor, *list_nearby_creatures(context)) if c.can_act]
        sources = [c for c in creatures if gained.condition in c.conditions]
        for creature in creatures:
            if creature is owner or not is_in_aura(
                scene, gained.aura, owner, creature, gained.rank
            ):
                continue
            # Auras of one ability do not stack.
            if any(is_in_aura(scene, gained.aura, c, creature, gained.rank) for c in sources):
                continue
            state = context.cache.states.get_state(scene, creature).refreshed
            buffed = support.states_in_aura[gained, before.initial, state]
            state_gain = _compute_state_gain(context, creature, state, buffed, span)
            gain += state_gain if creature.side == owner.side else -state_gain
    return gain


def _compute_state_gain(
    context: EvaluationContext,
    creature: Creature,
    state: AbstractState,
    after: AbstractState,
    span: EffectSpan | None,
) -> float:
    """Return the utility to `creature`'s side of its change from `state` to `after`."""
    if creature.side == context.actor.side:
        enemies = context.enemies
        opponent = min(enemies, key=lambda enemy: compute_gap(enemy.at, creature.at)).creature
        total_health = sum([enemy.health for enemy in enemies])
        utility_per_hp = sum([enemy.strength for enemy in enemies]) / (2 * total_health)
        # Added damage is worth no more than the creature's share of what the enemies have left.
        max_benefit = total_health / min(1 + len(context.scene.allies(context.actor)), MAX_ENEMIES)
    else:
        opponent, utility_per_hp, max_benefit = context.actor, context.utility_per_hp, inf
    utility = context.utilities[state, context.cache.states.types_by_sheet[opponent.sheet].initial]
    sightlines = context.terrain.sightlines[opponent.at, opponent.space, creature.space]
    outgoing, incoming = sightlines[creature.at]
    if span and not utility.model.turn_damage[outgoing]:
        # The effect runs down while its bearer approaches.
        squares_per_turn = max(1, state.action_set.double_stride // 2)
        delay = max(1, ceil(outgoing // DISTANCE_UNIT / squares_per_turn) - 1)
        span = EffectSpan(max(0, span.turns - delay), span.rounds)
    benefit = utility.compute_benefit(after, span, round_up_to_band(incoming), context.horizon)
    return min(benefit, max_benefit) * utility_per_hp * context.weights.ally_buff_weight


def _compute_healing_gain(
    context: EvaluationContext,
    creature: Creature,
    state: AbstractState,
    form: AbstractForm,
    amount: float,
    temp_hp: float,
) -> float:
    """Return the strength that `amount` and `temp_hp` restore. A downed creature starts from 0."""
    weights, health = context.weights, state.health_model.compute_health(creature)
    missing = state.health_model.maximum - health
    # Save a limited use until most of its healing would apply.
    threshold = weights.healing_threshold if form.is_limited else 0
    is_needed = amount > 0 and missing > threshold * min(amount, creature.sheet.hp / 2)
    restored = min(amount, missing) if is_needed else 0
    if not (restored := restored + max(0, temp_hp - creature.temp_hp) * weights.temp_hp_weight):
        return 0.0
    model = context.damage_models[state.initial, context.enemies[0].state.initial]
    damage = model.peak_damage + weights.min_damage_per_turn
    return sqrt(damage) * (sqrt(health + restored) - sqrt(health))
