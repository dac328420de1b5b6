"""Generates plans that start with a move: to attack, retreat, approach or retrieve a weapon."""

from collections.abc import Callable
from operator import itemgetter

from fracas.engine.model.actions import Action
from fracas.engine.state.movement import Path
from fracas.tactics.evaluation.action_sets import MAX_STRIDE, MovementMode
from fracas.tactics.evaluation.rollouts import DISTANCE_UNIT, OBSTRUCTION_MASK, SMOKE
from fracas.tactics.evaluation.terrain import CostedPath
from fracas.tactics.search.attack_plans import AttackPlanner
from fracas.tactics.search.context import EnemyEvaluation
from fracas.tactics.search.movement_orders import count_threats
from fracas.tactics.search.plan_queue import Planner, PlanPrefix
from fracas.tactics.search.square_evaluator import ScoredRoutes
from fracas.tactics.search.waiting import list_awaited_enemies

#: Added to a refined plan, so that rounding error cannot rank it below an equal estimate.
EPSILON = 1e-9

_Refine = Callable[[MovementMode, CostedPath], None]


class MovePlanner(Planner):
    def queue_plans(self) -> None:
        context, evaluator, action_set = self.context, self.squares, self.context.state.action_set
        for mode in action_set.movement_modes:
            if mode.after.action_set.attacks:
                # Slightly prefer attacking first, because the result may change the best move.
                penalty = context.min_gain / 10
                routes = evaluator.list_attack_routes(mode)
                squares = [(utility - penalty, route) for utility, route in routes]
                self._queue_best_square(squares, self._refine_attack_move, mode)
            elif not action_set.attacks:
                squares = evaluator.list_retreat_routes(mode, mode.stride)
                self._queue_best_square(squares, self._refine_retreat, mode)
        if action_set.attacks and (context.movement or context.pursuers) and self._may_escape():
            bound = evaluator.stay_utility + evaluator.threat_cost
            self.queue.push_estimate(bound, self._refine_escape)
        if context.movement == "hold":
            return
        if context.movement == "advance":
            if action_set.attacks:
                self._queue_advance()
            return
        if evaluator.engaged and action_set.is_refreshed and action_set.attacks:
            self._queue_disengagement(
                [mode for mode in action_set.movement_modes if not mode.after.action_set.attacks]
            )
        if context.state.owned_marks:
            self._queue_retrieval()
        if action_set.attacks:
            bound = max([e.outgoing.recovered_damage * e.utility_per_hp for e in context.enemies])
            estimate = bound - evaluator.threat_cost - context.min_gain
            self.queue.push_estimate(estimate, self._refine_approach)

    def _may_escape(self) -> bool:
        """Return whether the actor may forgo its attack to leave its square."""
        context = self.context
        if context.movement == "keep-distance" and count_threats(context.enemies, context.at):
            return True
        is_pursued = any(pursuer.is_too_close(context.at) for pursuer in context.pursuers)
        return is_pursued or context.movement == "hold"

    def _refine_escape(self, estimate: float) -> None:
        for mode in self.context.state.action_set.movement_modes:
            for utility, route in self.squares.list_escape_routes(mode):
                self.queue.push_estimate(utility, self._refine_escape_move, mode, route)

    def _refine_escape_move(self, utility: float, mode: MovementMode, route: CostedPath) -> None:
        """Replace the estimated provoked cost in `utility` with that of the validated move."""
        attack, threat = self.context.evaluate_square(route[1][-1])
        estimated_cost = attack - threat - self.context.min_gain
        estimated_cost -= self.squares.evaluate_route(mode, route)
        self._refine_move(utility + estimated_cost, mode, route)

    def _queue_advance(self) -> None:
        """Queue moves with no attack. They rank above staying, but below any attack."""
        context, reachable = self.context, self.squares.reachable
        if context.list_best_utilities(context.state, [context.at])[0]:
            return
        route = reachable.find_advance_path()
        for mode in context.state.action_set.movement_modes:
            if path := reachable.trim_path(route, mode.stride):
                # Of two moves, the one that leaves more of the turn's movement is better.
                total = len(reachable.trim_path(route, mode.stride + mode.after.action_set.stride))
                share = total / (2 * len(route)) + bool(mode.after.action_set.attacks) / 1000
                utility = self.squares.stay_utility + share * context.violation_cost
                self.queue.push_estimate(
                    utility, self._refine_move, mode, reachable.attach_cost(path)
                )

    def _queue_best_square(
        self, squares: ScoredRoutes, refine: _Refine, mode: MovementMode
    ) -> None:
        """Queue only the best of `squares`. Refining it queues the next."""
        if squares:
            squares.sort(key=itemgetter(0), reverse=True)
            self.queue.push_estimate(squares[0][0], self._refine_next_square, squares, refine, mode)

    def _refine_next_square(
        self, estimate: float, squares: ScoredRoutes, refine: _Refine, mode: MovementMode
    ) -> None:
        refine(mode, squares[0][1])
        self._queue_best_square(squares[1:], refine, mode)

    def _queue_retrieval(self) -> None:
        """Queue moves toward a dropped item, if the actor deals much less damage without it."""
        context, reachable, enemy = self.context, self.squares.reachable, self.context.enemies[0]
        lost_damage = enemy.outgoing.initial_damage - enemy.outgoing.recovered_damage
        if lost_damage <= context.weights.retrieval_threshold * enemy.outgoing.initial_damage:
            return
        for mark in context.scene.table.marks:
            if mark.owner == context.actor.id and (
                route := reachable.find_path_to_square(mark.square)
            ):
                for mode in context.state.action_set.movement_modes:
                    if path := reachable.trim_path(route, mode.stride):
                        double_stride = context.state.refreshed.action_set.double_stride
                        turns = (len(route) - len(path)) * 2 / double_stride
                        gain = (
                            lost_damage
                            * enemy.utility_per_hp
                            * 2
                            * context.weights.horizon_turns
                            / (2 + turns)
                        )
                        utility = self.squares.stay_utility + gain
                        move = reachable.attach_cost(path)
                        self.queue.push_estimate(utility, self._refine_move, mode, move)

    def _queue_disengagement(self, modes: list[MovementMode]) -> None:
        """Queue moves that forgo the attack to leave melee, if `disengage_ratio` is met."""
        context = self.context
        if any(enemy.outgoing.baseline.best_distance == 1 for enemy in self.squares.engaged):
            return
        min_utility = (
            context.weights.disengage_ratio
            * context.list_best_utilities(context.state, [context.at])[0]
        )
        for mode in modes if context.compute_ideal_utility() > min_utility else ():
            squares = self.squares.list_disengage_routes(mode, min_utility)
            self._queue_best_square(squares, self._refine_retreat, mode)

    def _refine_approach(self, estimate: float) -> None:
        """Approach the best target, and also the two nearest if it is out of sight."""
        at, enemies = self.context.at, self.context.enemies
        best = max(
            enemies,
            key=lambda enemy: enemy.future_damage[enemy.sightlines[at][0]] * enemy.attack_scale,
        )
        in_sight = best.sightlines[at][0] & OBSTRUCTION_MASK < SMOKE
        for enemy in [best] if in_sight else dict.fromkeys([best, *enemies[:2]]):
            if enemy.sightlines[at][0] != DISTANCE_UNIT and (
                route := self.squares.reachable.find_path_to_creature(enemy.creature)
            ):
                self._queue_approach(enemy, route)

    def _queue_approach(self, enemy: EnemyEvaluation, route: Path) -> None:
        """Queue moves with no attack, scored by how much of `route` remains."""
        context, reachable = self.context, self.squares.reachable
        current_threat = self.squares.threat_cost
        step_count = len(route)
        route = self._stop_outside_reach(route)
        for mode in context.state.action_set.movement_modes:
            if not (path := reachable.trim_path(route, mode.stride)):
                continue
            next_stride, utilities = mode.after.action_set.stride, []
            ends = {path}
            if next_stride:
                ends.add(reachable.trim_path(route, mode.stride + next_stride))
            for end in ends:
                line, steps_left = enemy.sightlines[end[-1]][0], step_count - len(end)
                if line & OBSTRUCTION_MASK >= SMOKE or steps_left > line // DISTANCE_UNIT:
                    line = (steps_left + 1) * DISTANCE_UNIT + (line & OBSTRUCTION_MASK)
                added_threat = max(0, context.evaluate_square(end[-1])[1] - current_threat)
                threat = current_threat + context.weights.approach_threat_weight * added_threat
                attack = enemy.future_damage[line] * enemy.attack_scale
                utilities.append(attack - threat - context.min_gain)
            utility = max(utilities)
            if mode.after.refreshed is not context.state.refreshed:
                model = context.utilities[context.state, enemy.state.base_state]
                side_effect = model.compute_benefit(mode.after, None, enemy.sightlines[path[-1]][1])
                utility += (
                    min(0, side_effect)
                    * enemy.utility_per_hp
                    * context.weights.approach_threat_weight
                )
            self.queue.push_estimate(utility, self._refine_move, mode, reachable.attach_cost(path))

    def _stop_outside_reach(self, route: Path) -> Path:
        """Return `route`, cut before the reach of any enemies that the actor avoids or waits for.

        If that leaves no move, queue the end of the turn.
        """
        context, reachable = self.context, self.squares.reachable
        if not (path := reachable.trim_path(route, context.state.action_set.double_stride)):
            return route
        is_avoiding = context.movement == "keep-distance"
        enemies = context.enemies if is_avoiding else list_awaited_enemies(context, path[-1])
        current_count = count_threats(enemies, context.at)
        if count_threats(enemies, path[-1]) <= current_count:
            return route
        while path and count_threats(enemies, path[-1]) > current_count:
            path = reachable.trim_path(path[:-1], MAX_STRIDE)
        if not path:
            self.queue.push_plan(self.squares.stay_utility)
        return path

    def _validate_move(self, mode: MovementMode, route: CostedPath) -> tuple[Action, float] | None:
        move = self.squares.reachable.find_best_move(mode, route)
        if move and self.context.is_legal_in_real_scene(move[0]):
            return move
        self.queue.refusal_count += 1
        return None

    def _refine_move(self, utility: float, mode: MovementMode, route: CostedPath) -> None:
        if move := self._validate_move(mode, route):
            self.queue.push_plan(utility - move[1], move[0])

    def _refine_retreat(self, mode: MovementMode, route: CostedPath) -> None:
        attack, threat = self.context.evaluate_square(route[1][-1])
        self._refine_move(attack - threat - self.context.min_gain, mode, route)

    def _refine_attack_move(self, mode: MovementMode, route: CostedPath) -> None:
        if move := self._validate_move(mode, route):
            square = route[1][-1]
            attack, threat = self.context.evaluate_square(square)
            utility = attack - threat - 1.1 * self.context.min_gain - move[1]
            start = PlanPrefix(mode.after, square, move[:1], utility + EPSILON)
            AttackPlanner(self.queue).queue_plans(start)
