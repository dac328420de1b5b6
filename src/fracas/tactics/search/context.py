"""The context of one decision: the actor's nearest enemies, and the utility of each square."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from math import dist, log2, sqrt

from fracas.board import Square, compute_gap, list_squares
from fracas.engine.choices.forms import AnyAttempt, find_action_objection
from fracas.engine.model.actions import Action, rebind_action
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.engine.visibility.knowledge import list_hidden_creatures
from fracas.tactics.evaluation.abstract_states import AbstractState
from fracas.tactics.evaluation.action_sets import MAX_DURATION, SelfAction
from fracas.tactics.evaluation.attack_utility import AttackOption
from fracas.tactics.evaluation.cache import EvaluationCache
from fracas.tactics.evaluation.lazy_dict import LazyDict
from fracas.tactics.evaluation.matchups import DamageModel
from fracas.tactics.evaluation.pairings import Pairing
from fracas.tactics.evaluation.rollouts import (
    DISTANCE_UNIT,
    FLANKED,
    HELPED,
    ROLLOUT_ERRORS,
    AttackContext,
    build_probe_scene,
)
from fracas.tactics.evaluation.terrain import Sightlines
from fracas.tactics.orders import Orders, is_creature_named
from fracas.tactics.search.movement_orders import count_violations
from fracas.tactics.search.pursuit import Pursuer, list_pursuers
from fracas.tactics.search.waiting import expects_approach

#: How many of the nearest enemies and allies are evaluated.
MAX_ENEMIES, MAX_ALLIES = 4, 4


def _quantize_health(health: int) -> int:
    """Round `health` to within about 10%, so that nearby values share cache entries."""
    return health if health < 7 else round(2 ** (round(3 * log2(health)) / 3))


_QUANTIZED_HEALTH = [_quantize_health(health) for health in range(256)]


@dataclass(init=False, eq=False, repr=False, slots=True)
class EnemyEvaluation:
    """An enemy, with the tables of the damage that it and the actor can deal each other."""

    creature: Creature
    at: Square
    #: Its abstract state, reduced to what affects attacks on it.
    state: AbstractState
    pairing: Pairing
    #: The model of the actor's damage to it in a full turn.
    outgoing: DamageModel
    health: int
    #: Its Lanchester strength, and the damage that the actor's side deals it per round.
    strength: float
    incoming_damage: float
    is_focus: bool
    sightlines: Sightlines
    #: The actor's allies who stand beside it, and the side of it that is opposite each.
    adjacent_allies: list[Creature]
    flanks: list[tuple[int, int]]
    threat: LazyDict[AttackContext, float]
    future_damage: LazyDict[AttackContext, float]
    #: The cost of a point of `threat`, and the utility of a point of `future_damage`.
    threat_scale: float
    attack_scale: float
    #: The utility of a point of damage to it next turn.
    utility_per_hp: float


class EvaluationContext:
    """`scene` is read-only here, and holds only the creatures that the actor knows of."""

    def __init__(
        self,
        cache: EvaluationCache,
        scene: AnyScene,
        actor: Creature,
        state: AbstractState,
        orders: Orders,
        read_orders: Callable[[AnyScene, Creature], Orders | None],
    ) -> None:
        #: Returns another creature's orders, or None if its tactics are unknown.
        self.read_orders = read_orders
        #: The scene with hidden creatures too, if it has any. `scene` is then a partial copy.
        self.real_scene: AnyScene | None = None
        if hidden := list_hidden_creatures(scene, actor.side):
            # The actor notices only adjacent hidden creatures.
            hidden = [c for c in hidden if measure_gap(actor, c) > 1]
        if hidden:
            self.real_scene = scene
            scene = scene.copy([c for c in scene.creatures.values() if c not in hidden])
            actor = scene.creatures[actor.id]
        self.cache, self.scene, self.actor, self.state = cache, scene, actor, state
        self.damage_models, self.utilities = cache.damage_models, cache.utilities
        self.weights, self.orders = cache.weights, orders
        self.terrain = cache.terrain[scene.board]
        self.at, self.space, self.focus = actor.at, actor.space, orders.focus
        self.movement = orders.movement
        at = self.at
        #: All other creatures, nearest first.
        self.others = [c for c in scene.creatures.values() if c is not actor]
        self.others.sort(key=lambda c: dist(at, c.at))
        self._active_allies, enemies = self._select_creatures()
        #: The squares of hazards and of enemies' kill zones, with the owners of those.
        self.zones: dict[Square, Creature | None] = {}
        #: The cost of a point of damage to the actor; the minimum gain of a move or self action.
        self.utility_per_hp = self.min_gain = 0.0
        #: The cost of one violation of the `movement` order. It exceeds any attack's utility.
        self.violation_cost = 0.0
        self.enemies: list[EnemyEvaluation] = []
        self.pursuers: list[Pursuer] = []
        if not enemies:
            return
        first, allies = cache.states.types_by_sheet[enemies[0].sheet].initial, self._active_allies
        damage = (
            self.damage_models[state.initial, first].peak_damage + self.weights.min_damage_per_turn
        )
        self._health = state.health_model.compute_health(actor)
        self.utility_per_hp = sqrt(damage / self._health) / 2
        self._force_balance = allies[0].sheet if allies else None, len(allies), len(enemies)
        if state.action_set.has_only_self_actions:
            # Self actions are scored on the nearest enemy, and only nearby ones can react.
            enemies[1:] = [c for c in enemies[1:] if measure_gap(actor, c) <= 2]
        self.enemies = list(map(self.evaluate_enemy, enemies))
        nearest = self.enemies[0]
        damage = nearest.outgoing.initial_model.peak_damage + self.weights.min_damage_per_turn
        self.min_gain = self.weights.min_gain_fraction * nearest.utility_per_hp * damage
        if self.movement in (None, "keep-distance") and state.action_set.movement_modes:
            self.pursuers = list_pursuers(self, allies)
        if self.movement:
            strength = max([enemy.strength for enemy in self.enemies])
            self.violation_cost = self.weights.movement_penalty * strength
        for _, owner, squares in scene.ruleset.zones(scene) if cache.has_zones else ():
            if not owner or owner.side != actor.side:
                self.zones.update(dict.fromkeys(squares, owner))

    def _select_creatures(self) -> tuple[list[Creature], list[Creature]]:
        """Return the nearest active (allies, enemies), plus one farther enemy named by `focus`."""
        side, focus = self.actor.side, self.focus
        allies: list[Creature] = []
        enemies: list[Creature] = []
        for creature in self.others:
            if creature.up and creature.side and creature.status == "fighting":
                (allies if creature.side == side else enemies).append(creature)
        count = 2 * MAX_ENEMIES if self.movement == "keep-distance" else MAX_ENEMIES
        named = [c for c in enemies[count:] if is_creature_named(c, focus)] if focus else []
        return allies[:MAX_ALLIES], enemies[:count] + named[:1]

    @property
    def is_holding(self) -> bool:
        """Whether `hold` keeps the actor on its square, which it does unless that is a hazard."""
        return self.movement == "hold" and not self.is_hazard(self.at)

    def is_hazard(self, at: Square) -> bool:
        zones = self.zones
        return any(s in zones and zones[s] is None for s in list_squares(at, self.space))

    @property
    def allies(self) -> list[Creature]:
        """The nearest allies, including those that are down."""
        side = self.actor.side
        return [c for c in self.others if c.side == side and c.on_board][:MAX_ALLIES]

    def evaluate_enemy(self, enemy: Creature) -> EnemyEvaluation:
        creature_type, result = self.cache.states.types_by_sheet[enemy.sheet], EnemyEvaluation()
        result.creature = enemy
        pairings = self.cache.pairings
        result.pairing = pairing = pairings[
            self.state.refreshed, creature_type.get_state(self.scene, enemy).refreshed
        ]
        result.outgoing, result.state = pairing.outgoing, pairing.target_state
        result.threat, result.future_damage = pairing.threat, pairing.future_damage
        result.incoming_damage = pairings.incoming_damage[
            self.state.creature_type, creature_type, self._force_balance
        ]
        exact = creature_type.health_model.compute_health(enemy)
        health = _QUANTIZED_HEALTH[exact] if exact < 256 else _quantize_health(exact)
        result.health = health
        # Between enemies with equal quantized health, prefer the weaker.
        result.strength = strength = pairing.damage_root * sqrt(health * health / exact)
        result.is_focus = is_focus = is_creature_named(enemy, self.focus) if self.focus else False
        if is_focus:
            result.strength = strength = strength * self.weights.focus_weight
        result.utility_per_hp = self.weights.next_turn_discount * strength / (2 * health)
        result.attack_scale = pairing.attack_scale * result.utility_per_hp
        (x, y) = result.at = enemy.at
        size = enemy.space
        result.sightlines = self.terrain.sightlines[result.at, size, self.space]
        result.adjacent_allies, result.flanks = adjacent, flanks = [], []
        for ally in self._active_allies:
            (ax, ay), space = ally.at, ally.space
            if -space <= ax - x <= size and -space <= ay - y <= size:
                adjacent.append(ally)
                dx = _compare_intervals(ax, space, x, size)
                flanks.append((-dx, -_compare_intervals(ay, space, y, size)))
        # An enemy with other targets is less likely to attack the actor.
        target_count = 1 + self.weights.ally_distraction * self._force_balance[1] + len(adjacent)
        result.threat_scale = (
            pairing.threat_scale * self.utility_per_hp * self.weights.threat_weight / target_count
        )
        return result

    @cached_property
    def horizon(self) -> float:
        """The turns that the actor expects to have after this one, rounded to a power of √2.

        They end when its side has downed every enemy, or when the enemies have downed it.
        """
        enemies, side_size = self.enemies, 1 + len(self._active_allies)
        # `incoming_damage` is the side's damage, divided among the enemies.
        concentration = sqrt(min(len(enemies), side_size))
        to_win = sum([enemy.health / enemy.incoming_damage for enemy in enemies]) / concentration
        threat = sum([enemy.pairing.damage_root**2 for enemy in enemies]) / side_size
        to_lose = self._health / threat
        scale = self.weights.fight_length_scale / self.weights.damage_efficiency
        turns = max(0.5, min(scale * min(to_win, to_lose) - 0.5, MAX_DURATION))
        return float(2 ** (round(2 * log2(turns)) / 2))

    def is_legal_in_real_scene(self, action: Action) -> bool:
        """Return whether `action`, which is legal in `scene`, is legal in `real_scene` too."""
        real = self.real_scene
        return not (real and find_action_objection(real, rebind_action(real, action)))

    def copy_local_scene(self) -> AnyScene:
        """Return a scene with copies of the actor and nearby creatures, for a rollout."""
        scene, creatures = self.scene, [self.actor, *self.others[:12]]
        creatures += [enemy.creature for enemy in self.enemies if enemy.creature not in creatures]
        copies = [self.cache.states.copy_creature(creature) for creature in creatures]
        return build_probe_scene(scene.encounter, copies, scene.table.marks, scene.table.layout)

    def get_attack_context(self, enemy: EnemyEvaluation, at: Square) -> AttackContext:
        """Return the context of an attack on `enemy` from `at`, including adjacent allies."""
        context = enemy.sightlines[at][0]
        if not enemy.adjacent_allies:
            return context
        if context < 2 * DISTANCE_UNIT:
            (x, y), size = enemy.at, enemy.creature.space
            dx = _compare_intervals(at[0], self.space, x, size)
            if (dx, _compare_intervals(at[1], self.space, y, size)) in enemy.flanks:
                return context + FLANKED
        return context + HELPED

    def get_ranked_attacks(
        self, state: AbstractState, enemy: EnemyEvaluation, at: Square
    ) -> list[tuple[float, AttackOption]]:
        """Return (fraction of `enemy`'s strength, attack) pairs from `at`, best first."""
        utility = self.utilities[state, enemy.state]
        return utility.ranked_attacks[
            utility.ranges[self.get_attack_context(enemy, at)], enemy.health, enemy.incoming_damage
        ]

    def evaluate_square(self, square: Square) -> tuple[float, float]:
        """Return (attack_utility, threat_cost) for ending the turn on `square`."""
        attack_utility, threat_cost = -1e9, 0.0
        for enemy in self.enemies:
            outgoing, incoming = enemy.sightlines[square]
            threat_cost += enemy.threat[incoming] * enemy.threat_scale
            if (utility := enemy.future_damage[outgoing] * enemy.attack_scale) > attack_utility:
                attack_utility = utility
        for pursuer in self.pursuers:
            threat_cost += pursuer.compute_cost(square)
        if self.zones and (self.space > 1 or square in self.zones):
            threat_cost += self.compute_hazard_cost(square)
        if self.movement:
            threat_cost += self.violation_cost * count_violations(self, square)
        return attack_utility, threat_cost

    def list_best_utilities(self, state: AbstractState, squares: Collection[Square]) -> list[float]:
        """Return, for each of `squares`, the utility of the best attack on any enemy."""
        utilities = [0.0] * len(squares)
        for enemy in self.enemies:
            best, lines = self._get_best_utilities(state, enemy), enemy.sightlines
            strength, is_alone = enemy.strength, not enemy.adjacent_allies
            for index, at in enumerate(squares):
                context = lines[at][0] if is_alone else self.get_attack_context(enemy, at)
                utility = best[context] * strength
                if utility > utilities[index]:
                    utilities[index] = utility
        return utilities

    def compute_ideal_utility(self) -> float:
        """Return the best attack utility with a clear line at the actor's best distance."""
        return max(
            self._get_best_utilities(self.state, enemy)[
                enemy.outgoing.baseline.best_distance * DISTANCE_UNIT
            ]
            * enemy.strength
            for enemy in self.enemies
        )

    def _get_best_utilities(
        self, state: AbstractState, enemy: EnemyEvaluation
    ) -> LazyDict[AttackContext, float]:
        return self.utilities[state, enemy.state].best_utility[enemy.health, enemy.incoming_damage]

    def compute_provoked_cost(
        self, action: AnyAttempt, target: EnemyEvaluation | None = None
    ) -> float:
        """Return the cost of the attacks that `action` provokes. Rollouts count `target`'s."""
        if not self.cache.can_provoke:
            return 0.0
        try:
            provoked = action.provokes()
        except ROLLOUT_ERRORS:
            return 0.0
        enemies = [e for e in self.enemies if e is not target and e.creature in provoked]
        damage = sum([enemy.pairing.incoming.turn_damage[DISTANCE_UNIT] for enemy in enemies])
        return self.weights.provoked_damage * damage * self.utility_per_hp

    def can_take_self_action(self, action: SelfAction, at: Square) -> bool:
        """Allow a free, unlimited, reversible action only if it adds damage, so no plan cycles.

        An effect that expires at once must not replace an approach, which would stall the fight.
        """
        if not action.is_free:
            if action.span and not action.span.turns and self.state.action_set.attacks:
                can_attack = self.list_best_utilities(self.state, [at])[0] > 0
                return can_attack or action.form.is_preferred or self._is_waiting()
            return True
        refreshed = self.state.refreshed
        if action.form.is_limited or not any(
            other.is_free and other.after.refreshed is refreshed
            for other in action.after.action_set.self_actions
        ):
            return True
        enemy, models = self.enemies[0], self.damage_models
        context = enemy.sightlines[at][0]
        old, new = (models[state.refreshed, enemy.state] for state in (self.state, action.after))
        score = new.direct_damage[context], new.peak_damage
        return score > (old.direct_damage[context], old.peak_damage)

    def _is_waiting(self) -> bool:
        return self.movement == "hold" or expects_approach(self)

    def compute_hazard_cost(self, at: Square) -> float:
        """Return the cost of entering `at`, or of starting a turn there."""
        for square in list_squares(at, self.space):
            if square in self.zones:
                if (owner := self.zones[square]) is None:
                    damage, chance = self.terrain.hazard_damage[self.state.refreshed, at]
                    damage += chance * self.weights.hazard_condition_cost * self.state.full_health
                    return damage * self.utility_per_hp
                owner_state = self.cache.states.get_state(self.scene, owner).refreshed
                damage = self.damage_models[owner_state, self.state.refreshed].peak_damage
                return self.weights.threat_weight * damage * self.utility_per_hp
        return 0.0


def measure_gap(actor: Creature, other: Creature) -> int:
    return compute_gap(actor.at, other.at, actor.space, other.space)


def _compare_intervals(start: int, size: int, other: int, other_size: int) -> int:
    """Return -1 if the first interval precedes the other, 1 if it follows, 0 if they overlap."""
    return -1 if start + size <= other else 1 if start >= other + other_size else 0
