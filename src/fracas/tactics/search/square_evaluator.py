"""Scores the squares on which a creature could end its turn."""

from collections.abc import Iterator
from functools import cached_property
from math import inf

from fracas.board import Square
from fracas.tactics.evaluation.abstract_states import AbstractState
from fracas.tactics.evaluation.action_sets import MovementMode
from fracas.tactics.evaluation.rollouts import DISTANCE_UNIT
from fracas.tactics.evaluation.terrain import CostedPath
from fracas.tactics.search.context import EnemyEvaluation, EvaluationContext
from fracas.tactics.search.reachable_squares import ReachableSquares

#: Candidate moves, as (utility, route) pairs.
ScoredRoutes = list[tuple[float, CostedPath]]


class SquareEvaluator:
    def __init__(self, context: EvaluationContext) -> None:
        self.context = context
        attack_utility, self.threat_cost = context.evaluate_square(context.at)
        self.stay_utility = attack_utility - self.threat_cost
        #: The adjacent enemies, which may attack if the actor leaves.
        self.engaged: list[EnemyEvaluation] = []
        if context.cache.can_provoke:
            at, enemies = context.at, context.enemies
            self.engaged = [e for e in enemies if e.sightlines[at][0] < 2 * DISTANCE_UNIT]
        self._utilities: dict[Square, float] = {}
        #: By stride: the utility of the best square that the actor could move to after acting.
        self._retreat_utilities: dict[int, float] = {}

    @cached_property
    def reachable(self) -> ReachableSquares:
        return ReachableSquares(self.context)

    def list_attack_routes(self, mode: MovementMode) -> ScoredRoutes:
        """Return the routes after which the actor can attack, with the utility of doing both."""
        scored = self._iter_attack_gains(mode, mode.after)
        return [(self.evaluate_route(mode, route) + gain, route) for gain, route in scored if gain]

    def list_disengage_routes(self, mode: MovementMode, min_gain: float) -> ScoredRoutes:
        """Return the routes after which an attack in a later turn gains more than `min_gain`.

        A route that a pursuer could follow is excluded, since it would be repeated every turn.
        """
        pursuers = self.context.pursuers
        return [
            (self.evaluate_route(mode, route), route)
            for gain, route in self._iter_attack_gains(mode, self.context.state)
            if gain > min_gain and not any(p.is_too_close(route[1][-1]) for p in pursuers)
        ]

    def list_retreat_routes(self, mode: MovementMode, stride: int) -> ScoredRoutes:
        """Return the routes to squares with more utility than the current one."""
        routes = self.reachable.list_candidates(stride, closing=False).values()
        return [
            (utility, route)
            for route in routes
            if (utility := self.evaluate_route(mode, route)) > self.stay_utility
        ]

    def list_escape_routes(self, mode: MovementMode) -> ScoredRoutes:
        """Return the routes that gain utility with no attack, counting a second move after each.

        Without an order, the turn must end where the actor can resume attacking in safety.
        """
        context, reachable, scored = self.context, self.reachable, []
        pursuers = [] if context.movement else context.pursuers
        next_stride = mode.after.action_set.stride
        for at, route in reachable.list_candidates(mode.stride, closing=False).items():
            ends = reachable.get_neighborhood(at, next_stride).landmarks if next_stride else ()
            utilities = [
                self._evaluate_move(to) - (to != at) * context.min_gain
                for to in (at, *ends)
                if to not in reachable.occupied and all(p.can_escape_from(to) for p in pursuers)
            ]
            gain = max(utilities, default=-inf) - self._evaluate_move(at)
            utility = self.evaluate_route(mode, route) + gain
            if utility > self.stay_utility:
                scored.append((utility, route))
        return scored

    def _iter_attack_gains(
        self, mode: MovementMode, attacker: AbstractState
    ) -> Iterator[tuple[float, CostedPath]]:
        # A melee-only actor cannot attack from a landmark square.
        is_ranged = any(enemy.outgoing.baseline.has_ranged_attack for enemy in self.context.enemies)
        squares = self.reachable.list_candidates(mode.stride, closing=True, landmarks=is_ranged)
        utilities = self.context.list_best_utilities(attacker, squares)
        return zip(utilities, squares.values(), strict=True)

    def evaluate_route(self, mode: MovementMode, route: CostedPath) -> float:
        """Return the utility of ending the turn after `route`, less the estimated provoked cost."""
        utility = self._evaluate_move(at := route[1][-1])
        if self.engaged:
            return utility - self.reachable.estimate_provoked_cost(mode, route[0], at, self.engaged)
        return utility

    def _evaluate_move(self, to: Square) -> float:
        if (utility := self._utilities.get(to)) is None:
            attack, threat = self.context.evaluate_square(to)
            utility = self._utilities[to] = attack - threat - self.context.min_gain
        return utility

    def evaluate_retreat(self, stride: int) -> float:
        """Return the utility of the best square within `stride`, including the current one."""
        if stride not in self._retreat_utilities:
            self._retreat_utilities[stride] = self.stay_utility
            for mode in self.context.state.action_set.movement_modes:
                if mode.stride >= stride:
                    utilities = [utility for utility, _ in self.list_retreat_routes(mode, stride)]
                    self._retreat_utilities[stride] = max(utilities, default=self.stay_utility)
                    break
        return self._retreat_utilities[stride]

    def evaluate_charge(self, enemy: EnemyEvaluation) -> float:
        context = self.context
        (x, y), (ex, ey) = context.at, enemy.at
        destination = ex + (x > ex) - (x < ex), ey + (y > ey) - (y < ey)
        attack, threat = context.evaluate_square(destination)
        if context.zones:
            # The rules choose a charge's path, and ignore hazards.
            at, size = context.at, enemy.creature.space
            path = context.terrain.board.find_approach(at, enemy.at, context.space, size) or ()
            threat += max(map(context.compute_hazard_cost, path[:-1]), default=0.0)
        return attack - threat
