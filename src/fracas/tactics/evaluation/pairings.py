"""Pairs the damage models of an actor and an enemy in both directions, for a full turn."""

from math import log2, sqrt

from fracas.engine.model.sheet import Sheet
from fracas.tactics.evaluation.abstract_states import AbstractState, StateDelta
from fracas.tactics.evaluation.action_evaluator import RANGED_DISTANCE
from fracas.tactics.evaluation.creature_types import CreatureType
from fracas.tactics.evaluation.lazy_dict import LazyDict
from fracas.tactics.evaluation.matchups import DamageModel, DamageModels
from fracas.tactics.evaluation.rollouts import DISTANCE_UNIT

#: (nearest ally's sheet, ally count, enemy count), among the creatures evaluated.
ForceBalance = tuple[Sheet | None, int, int]


class Pairings(LazyDict[tuple[AbstractState, AbstractState], "Pairing"]):
    """Keyed by (actor, enemy), both refreshed."""

    def __init__(self, models: DamageModels) -> None:
        super().__init__(models.counter, lambda pair: Pairing(models, *pair))
        self._damage_models = models
        #: By the two types and the force balance: the damage that the enemy takes per round.
        self.incoming_damage = LazyDict(models.counter, self._compute_incoming_damage)

    def _compute_incoming_damage(
        self, key: tuple[CreatureType, CreatureType, ForceBalance]
    ) -> float:
        models, (actor, enemy, (ally, allies, enemies)) = self._damage_models, key
        actor_damage = models[actor.initial, enemy.initial].peak_damage
        actor_damage += models.weights.min_damage_per_turn
        ally_state = (models.states.types_by_sheet[ally] if ally else actor).initial
        target = ally_state if ally_state.creature_type.has_many_attacks else enemy.initial
        ally_damage = allies * (actor_damage + models[ally_state, target].peak_damage) / 2
        damage = max(actor_damage, (actor_damage + ally_damage) / sqrt(enemies))
        return float(2 ** (round(2 * log2(damage)) / 2))


class Pairing:
    __slots__ = (
        *("attack_scale", "damage_root", "enemy", "future_damage", "incoming", "outgoing"),
        *("is_pursuit", "melee_reach", "outgoing_stride", "target_state", "threat", "threat_scale"),
    )

    def __init__(self, models: DamageModels, actor: AbstractState, enemy: AbstractState) -> None:
        self.enemy, self.outgoing, self.incoming = enemy, models[actor, enemy], models[enemy, actor]
        self.target_state = _simplify_target(self.outgoing, enemy)
        #: The square root of the enemy's damage per turn.
        weights, usual_damage = models.weights, self.incoming.initial_model.peak_damage
        usual_damage *= 1 if self.incoming.peak_damage else weights.disabled_damage
        self.damage_root = sqrt(usual_damage + weights.min_damage_per_turn)
        #: Multiply `threat` by `threat_scale`, and `future_damage` by `attack_scale`.
        incoming, self.threat_scale = _factor_model(self.incoming)
        outgoing, self.attack_scale = _factor_model(self.outgoing)
        self.threat, self.future_damage = incoming.turn_damage, outgoing.future_damage
        #: The distance from which the enemy can move and attack, or 0 if it prefers to shoot.
        reach = self.incoming.baseline.best_distance + _measure_attack_stride(enemy) // 2
        self.melee_reach = 0 if self.incoming.baseline.prefers_range else reach
        #: How far the actor can move in a turn in which it attacks, in half squares.
        self.outgoing_stride = _measure_attack_stride(actor)
        #: Whether the actor shoots, and the enemy must close to melee.
        self.is_pursuit = bool(
            self.melee_reach and enemy.speed and self.outgoing.baseline.prefers_range
        )


def _measure_attack_stride(state: AbstractState) -> int:
    """Return the longest move after which `state` can still attack."""
    modes = state.action_set.movement_modes
    return max((mode.stride for mode in modes if mode.after.action_set.attacks), default=0)


def _factor_model(model: DamageModel) -> tuple[DamageModel, float]:
    """Return (model, multiplier), so that most states share their base state's tables."""
    base_model = model.baseline.model
    if base_model.peak_damage and model.peak_damage and model.actor.speed == base_model.actor.speed:
        return base_model, model.peak_damage / base_model.peak_damage
    return model, 1.0


def _simplify_target(model: DamageModel, enemy: AbstractState) -> AbstractState:
    """Return `enemy` without the deltas that do not affect the actor's attacks on it."""
    baseline = model.baseline
    probes = {baseline.probe_contexts[n * DISTANCE_UNIT] for n in (1, RANGED_DISTANCE)}
    registry = enemy.registry

    def is_relevant(delta: StateDelta) -> bool:
        index, value = delta
        is_variable = index == len(registry.field_names)
        if index == registry.effects_index or (is_variable and registry.target_formulas):
            return True
        is_number = is_variable or type(value) is int
        return is_number and any(baseline.defense[delta, probe] != 1 for probe in probes)

    simplified = enemy.equipped_state if enemy.owned_marks else enemy.initial
    return simplified.apply_deltas(filter(is_relevant, enemy.deltas))
