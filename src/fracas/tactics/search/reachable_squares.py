"""The candidate destinations of a creature's turn, and the move that reaches each."""

from itertools import islice, pairwise

from fracas.board import Square
from fracas.engine.choices.forms import AnyAttempt, build_attempt
from fracas.engine.model.actions import Action
from fracas.engine.model.state import Creature
from fracas.engine.state.movement import Path, is_overlapping, list_nearby_obstacles, trim_route
from fracas.kit import MoveVerb
from fracas.tactics.evaluation.action_sets import MovementMode
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.rollouts import (
    DISTANCE_UNIT,
    OBSTRUCTION_MASK,
    ROLLOUT_ERRORS,
    SMOKE,
)
from fracas.tactics.evaluation.terrain import MAX_SEARCH_STRIDE, CostedPath, Neighborhood
from fracas.tactics.search.context import EnemyEvaluation, EvaluationContext
from fracas.tactics.search.movement_orders import count_threats, has_closed, list_advance_targets

#: How many of the nearest squares that satisfy a `movement` order are candidates.
MAX_ORDER_SQUARES = 4


class ReachableSquares:
    def __init__(self, context: EvaluationContext) -> None:
        self.context, self.board = context, context.terrain.board
        stride = context.state.action_set.double_stride
        #: The squares that it cannot pass, and those on which it cannot stop.
        self.blocked, self.occupied = list_nearby_obstacles(context.scene, context.actor, stride)
        self._avoided, zones = frozenset[Square](), context.zones
        if zones and context.at not in zones:
            self._avoided = frozenset([square for square, owner in zones.items() if not owner])
        #: By a mode's successor state and the enemies left: (stride, provoked cost) of each move.
        self._provoked_costs: dict[tuple[object, ...], list[tuple[int, float]]] = {}
        self._approaches: dict[Creature, Path | None] = {}

    def list_candidates(
        self, stride: int, closing: bool, landmarks: bool = True
    ) -> dict[Square, CostedPath]:
        """Return free squares within `stride`: landmarks and, if `closing`, some near enemies."""
        context, occupied, space = self.context, self.occupied, self.context.space
        if context.is_holding:
            return {}
        neighborhood = self.get_neighborhood(context.at, stride)
        routes, candidates = neighborhood.routes, neighborhood.landmarks.copy() if landmarks else {}
        if stride > MAX_SEARCH_STRIDE and (context.pursuers or context.movement == "keep-distance"):
            candidates |= context.terrain.rays[context.at, space, stride]
        if context.movement:
            candidates = self._apply_movement_order(candidates, routes, stride)
        for enemy in context.enemies if closing and context.movement != "hold" else ():
            distance, obstruction = divmod(enemy.sightlines[context.at][0], DISTANCE_UNIT)
            reach, size = enemy.outgoing.baseline.best_distance, enemy.creature.space
            if obstruction & OBSTRUCTION_MASK >= SMOKE and enemy is context.enemies[0]:
                candidates |= self._find_first_sightline(enemy, stride)
            if 2 * (distance - 2) > stride or (reach > 2 and distance > 3):
                continue
            for ring in (1, 2) if reach == 2 else (1,):
                for at in neighborhood.rings[enemy.at, size, ring] if distance != ring else ():
                    if not is_overlapping(occupied, at, space):
                        candidates[at] = routes[at]
                        break
            x, y = enemy.at
            for ally in enemy.adjacent_allies:
                at = 2 * x + size - ally.at[0] - space, 2 * y + size - ally.at[1] - space
                if at in routes:
                    candidates[at] = routes[at]
        if space > 1:
            return {
                at: route
                for at, route in candidates.items()
                if not is_overlapping(occupied, at, space)
            }
        for at in occupied.intersection(candidates):
            del candidates[at]
        return candidates

    def get_neighborhood(self, at: Square, stride: int) -> Neighborhood:
        key = at, self.context.space, min(stride, MAX_SEARCH_STRIDE), self._avoided
        return self.context.terrain.neighborhoods[key]

    def _apply_movement_order(
        self, landmarks: dict[Square, CostedPath], routes: dict[Square, CostedPath], stride: int
    ) -> dict[Square, CostedPath]:
        """Return the candidates among `routes` that replace `landmarks` under the order."""
        context, enemies = self.context, self.context.enemies
        if context.movement == "advance":
            path = self.trim_path(self.find_advance_path(), stride)
            return {path[-1]: self.attach_cost(path)} if path else {}
        free = (at for at in routes if not is_overlapping(self.occupied, at, context.space))
        if context.movement == "hold":
            exits = (at for at in free if not context.is_hazard(at))
            return {at: routes[at] for at in islice(exits, MAX_ORDER_SQUARES)}
        # The nearest safer squares keep a short weapon in range, and landmarks may miss them.
        count = count_threats(enemies, context.at)
        if count_threats(enemies, context.at, stride // 2) >= count:
            return landmarks
        safer = (at for at in free if count_threats(enemies, at) < count)
        return landmarks | {at: routes[at] for at in islice(safer, MAX_ORDER_SQUARES)}

    def find_advance_path(self) -> Path:
        """Return the path to the first reachable target of an advance, or () once it has closed."""
        targets = [] if has_closed(self.context) else list_advance_targets(self.context)
        paths = (self.find_path_to_creature(enemy.creature) for enemy in targets)
        return next(filter(None, paths), ())

    def _find_first_sightline(
        self, enemy: EnemyEvaluation, stride: int
    ) -> dict[Square, CostedPath]:
        """Return the first square on the path to `enemy` with line of sight to it, if any."""
        path = self.trim_path(self.find_path_to_creature(enemy.creature) or (), stride)
        for length, square in enumerate(path, 1):
            if (
                enemy.sightlines[square][0] & OBSTRUCTION_MASK < SMOKE
                and square not in self.occupied
            ):
                return {square: self.attach_cost(path[:length])}
        return {}

    def find_path_to_creature(self, other: Creature) -> Path | None:
        """Return a path to `other`'s side, through doors and around hazards if possible."""
        if other not in self._approaches:
            at, space, path = self.context.at, self.context.space, None
            for avoided in (self._avoided, None) if self._avoided else (None,):
                blocked = self.blocked | avoided if avoided else self.blocked
                path = self.board.find_approach(
                    at, other.at, space, other.space, 1, blocked, self.occupied, True
                )
                if path is not None:
                    break
            self._approaches[other] = path
        return self._approaches[other]

    def find_path_to_square(self, square: Square) -> Path | None:
        at, space = self.context.at, self.context.space
        return self.board.find_approach(at, square, space, 1, 1, self.blocked, self.occupied)

    def trim_path(self, path: Path, stride: int) -> Path:
        return trim_route(self.board, self.context.actor, path, stride, self.occupied)

    def attach_cost(self, path: Path) -> CostedPath:
        return self.board.path_cost(self.context.at, path, self.context.space), path

    def compute_provoked_cost(
        self, form: AbstractForm, stride: int, enemies: list[EnemyEvaluation]
    ) -> float:
        """Return the cost of the attacks that `enemies` make on a move."""
        context, total = self.context, 0.0
        for enemy in enemies:
            if enemy.creature.threatens:
                evaluator = context.damage_models.evaluators[
                    context.state.base_state, enemy.pairing.enemy.base_state, False
                ]
                total += evaluator.get_provoked_damage(form, stride)
        return total * context.utility_per_hp

    def estimate_provoked_cost(
        self, mode: MovementMode, cost: int, to: Square, engaged: list[EnemyEvaluation]
    ) -> float:
        """Estimate the provoked cost from only the `engaged` enemies that the move leaves."""
        departed = [enemy for enemy in engaged if enemy.sightlines[to][0] >= 2 * DISTANCE_UNIT]
        if not departed:
            return 0.0
        if (penalties := self._provoked_costs.get(key := (mode.after, *departed))) is None:
            penalties = self._provoked_costs[key] = [
                (n, self.compute_provoked_cost(form, n, departed)) for form, n in mode.moves
            ]
        return min([penalty for stride, penalty in penalties if stride >= cost], default=1e9)

    def find_best_move(self, mode: MovementMode, route: CostedPath) -> tuple[Action, float] | None:
        """Return (action, cost) for the legal move of `mode` with the least provoked cost."""
        context, (cost, path) = self.context, route
        if context.is_holding:
            return None
        if self._is_blocked(path):
            if not (path := self._find_detour(path[-1], mode.stride)):
                return None
            cost = self.attach_cost(path)[0]
        best: tuple[Action, float] | None = None
        for form, stride in mode.moves:
            if stride < cost:
                continue
            action = form.build_action(context.actor, *path)
            try:
                move = build_attempt(context.scene, action)
                if move.find_objection():
                    continue
                provoked = self._list_provoked_enemies(move, path)
            except ROLLOUT_ERRORS:
                continue
            penalty = self.compute_provoked_cost(form, stride, provoked) if provoked else 0.0
            if not best or penalty < best[1]:
                best = action, penalty
            if not penalty:
                break
        if best and context.zones:
            max_cost = max([context.compute_hazard_cost(square) for square in path])
            return best[0], best[1] + max(0, max_cost - context.compute_hazard_cost(context.at))
        return best

    def _is_blocked(self, path: Path) -> bool:
        space = self.context.space
        if space == 1:
            return not self.blocked.isdisjoint(path)
        return any(is_overlapping(self.blocked, square, space) for square in path)

    def _find_detour(self, goal: Square, stride: int) -> Path:
        at, space = self.context.at, self.context.space
        path = self.board.route(at, (goal,), space, self.blocked | self._avoided, stride)
        return path if path and self.board.path_cost(at, path, space) <= stride else ()

    def _list_provoked_enemies(self, move: AnyAttempt, path: Path) -> list[EnemyEvaluation]:
        scene, actor = self.context.scene, self.context.actor
        if not self.context.cache.can_provoke:
            return []
        if isinstance(move, MoveVerb):
            provoked = move.provokes()
        else:
            steps = pairwise((actor.at, *path))
            provoked = [*scene.ruleset.provokes(scene, actor, *step) for step in steps]
        return [enemy for enemy in self.context.enemies if enemy.creature in provoked]
