"""Generates plans that prepare an attack in the enemy's turn: a kill zone, or a stance."""

from math import sqrt

from fracas.board import Square
from fracas.tactics.evaluation.action_evaluator import RANGED_DISTANCE
from fracas.tactics.evaluation.action_sets import SelfAction
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.rollouts import DISTANCE_UNIT, OBSTRUCTION_MASK, SMOKE
from fracas.tactics.evaluation.support_models import FormRole, SupportSet
from fracas.tactics.search.context import EnemyEvaluation
from fracas.tactics.search.plan_queue import PlanPrefix
from fracas.tactics.search.support_plans import SupportPlanner
from fracas.tactics.search.waiting import expects_approach

#: The context in which a zone's outcome is measured.
_ZONE_CONTEXT = RANGED_DISTANCE * DISTANCE_UNIT


class ReactionPlanner(SupportPlanner):
    def queue_reactions(self, start: PlanPrefix, support: SupportSet) -> None:
        for action in support.stances:
            self._queue_stance(start, action)
        if support.zones and (bound := self._estimate_zone_gain()) > self.context.min_gain:
            form = max((form for form, _ in support.zones), key=lambda form: form.is_preferred)
            utility = start.utility + self.apply_preference(form, bound)
            self.queue.push_estimate(utility, self._refine_zone, start, support.zones)

    def _list_approaching_enemies(self) -> list[EnemyEvaluation]:
        """Return the enemies that must move before they can attack the actor."""
        at = self.context.at
        return [
            enemy
            for enemy in self.context.enemies
            if not enemy.pairing.incoming.direct_damage[enemy.sightlines[at][1]]
        ]

    def _estimate_zone_gain(self) -> float:
        """Estimate the gain without rollouts, as one ordinary attack on each enemy that comes."""
        context, gains = self.context, []
        for enemy in self._list_approaching_enemies():
            utility = context.utilities[context.state, enemy.state]
            best = utility.best_utility[enemy.health, enemy.incoming_damage]
            if not (loss := best[enemy.sightlines[context.at][0]]):
                loss = 1 - sqrt(max(0.0, 1 - enemy.outgoing.peak_damage / enemy.health))
            gains.append(loss * enemy.strength)
        return self._sum_zone_gains(gains) * context.weights.zone_estimate_margin

    def _sum_zone_gains(self, gains: list[float]) -> float:
        weights, best = self.context.weights, max(gains, default=0.0)
        return weights.reaction_weight * (
            best + weights.later_reaction_weight * (sum(gains) - best)
        )

    def _refine_zone(
        self, estimate: float, start: PlanPrefix, zones: list[tuple[AbstractForm, FormRole]]
    ) -> None:
        context = self.context
        if not expects_approach(context):
            return
        enemies = self._list_approaching_enemies()
        routes = {enemy: route for enemy in enemies if (route := self._list_exposed_squares(enemy))}
        if not routes:
            return
        form, role = max(zones, key=self._rank_zone)
        for aim in dict.fromkeys([next(iter(route)) for route in routes.values()]):
            squares = context.terrain.areas[role.form, context.at, aim] or frozenset()
            gains = [
                self._compute_zone_gain(role, enemy, route[entry])
                for enemy, route in routes.items()
                if (entry := next((square for square in route if square in squares), None))
            ]
            gain = self._sum_zone_gains(gains)
            self.queue_action(start, form, form.aim_area(context.actor, aim), gain)

    def _rank_zone(self, zone: tuple[AbstractForm, FormRole]) -> tuple[bool, float]:
        """Rank a zone by its damage to the nearest enemy."""
        enemy = self.context.enemies[0].state.initial
        outcome = self.context.cache.support.zone_outcomes[zone[1].form, enemy]
        return zone[0].is_preferred, outcome.damage if outcome else 0.0

    def _list_exposed_squares(self, enemy: EnemyEvaluation) -> dict[Square, int]:
        """Return the squares in sight on `enemy`'s next approach, each with its attack context."""
        context, board, size = self.context, self.context.terrain.board, enemy.creature.space
        path = board.find_approach(enemy.at, context.at, size, context.space) or ()
        stride = enemy.pairing.enemy.action_set.double_stride
        sightlines = context.terrain.sightlines[context.at, context.space, size]
        lines = {at: sightlines[at][1] for at in board.trim_path(enemy.at, path, stride, size)}
        return {at: line for at, line in lines.items() if line & OBSTRUCTION_MASK < SMOKE}

    def _compute_zone_gain(self, role: FormRole, enemy: EnemyEvaluation, line: int) -> float:
        """Return the gain of the zone's outcome, scaled as an ordinary attack is in `line`."""
        context, damages = self.context, enemy.outgoing.direct_damage
        if not (outcome := context.cache.support.zone_outcomes[role.form, enemy.state.initial]):
            return 0.0
        line = max(line, _ZONE_CONTEXT + line % DISTANCE_UNIT)
        scale = damages[line] / damages[_ZONE_CONTEXT] if damages[_ZONE_CONTEXT] else 1.0
        utility = context.utilities[context.state, enemy.state]
        loss = utility.compute_strength_loss(outcome, scale, enemy.health, enemy.incoming_damage)
        return loss * enemy.strength

    def _queue_stance(self, start: PlanPrefix, action: SelfAction) -> None:
        context, is_stance = self.context, self.context.cache.support.is_stance
        enemies = [e for e in context.enemies if e.threat[e.sightlines[context.at][1]]]
        if context.state.action_set.attacks and not action.after.action_set.attacks:
            # Forgo an attack only for an enemy that will attack, so that the fight cannot stall.
            enemies = [
                e for e in enemies if not any(map(is_stance.__getitem__, e.creature.conditions))
            ]
            if not expects_approach(context):
                approaching = self._list_approaching_enemies()
                enemies = [enemy for enemy in enemies if enemy not in approaching]
        rounds = min(action.span.rounds, context.horizon + 0.5) if action.span else context.horizon
        gain = sum([self._compute_stance_gain(action, enemy) for enemy in enemies])
        if gain > 0:
            gain *= context.weights.reaction_weight * action.chance * rounds
            gain += self.evaluate_self_effect(action.form)[0]
            command = action.form.aim_at_target(context.actor, context.actor)
            self.queue_action(start, action.form, command, gain, action.after)

    def _compute_stance_gain(self, action: SelfAction, enemy: EnemyEvaluation) -> float:
        """Return the utility of the added damage that `enemy` takes in one turn of attacking."""
        context, model = self.context, enemy.pairing.incoming.initial_model
        line = model.baseline.best_distance * DISTANCE_UNIT
        if not (attack := next(model.iter_best_forms(line, 1), None)):
            return 0.0
        before, after = (
            context.cache.support.retaliation[attack[0], state.refreshed, line]
            for state in (context.state, action.after)
        )
        damage = min(after - before, enemy.health) / (1 + len(enemy.adjacent_allies))
        return damage * enemy.strength / (2 * enemy.health)
