"""Aims an area so that it includes enemies and excludes allies."""

from math import sqrt

from fracas.board import Square, compute_gap, list_squares
from fracas.engine.choices.forms import build_attempt, find_action_objection
from fracas.engine.model.state import Creature
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.rollouts import BLOCKED, DISTANCE_UNIT, OBSTRUCTION_MASK, PAIRED
from fracas.tactics.evaluation.terrain import DIRECTIONS
from fracas.tactics.search.context import EnemyEvaluation, EvaluationContext

#: Areas are aimed around this many enemies, and scored on this many of the nearest creatures.
MAX_CENTERS, MAX_AREA_CREATURES = 3, 24
#: An area of more squares than this is only aimed straight at an enemy.
MAX_SHIFTED_AREA = 50


def rank_aims(
    context: EvaluationContext, form: AbstractForm, at: Square
) -> list[tuple[float, Square | Creature]]:
    """Return (utility, aim) for each aim from `at` with positive utility, best first."""
    scorer = _AreaScorer(context, form, at)
    if form.aim == "nothing":
        scorer.score_square(at)
    for enemy in context.enemies[:MAX_CENTERS] if form.aim == "area" else ():
        if enemy.sightlines[at][0] & OBSTRUCTION_MASK == BLOCKED:
            continue
        x, y = center = enemy.creature.at
        squares = scorer.score_square(center)
        if squares is None and form.takes_creatures:
            squares = scorer.score_enemy(enemy)
        if squares is None:
            # The edge of an area aimed short of the enemy may still reach it.
            direction = (at[0] > x) - (at[0] < x), (at[1] > y) - (at[1] < y)
            for step in (1, 2):
                scorer.score_square((x + direction[0] * step, y + direction[1] * step))
            continue
        if len(squares) <= MAX_SHIFTED_AREA:
            scorer.score_offsets(center, squares)
    aims = [(utility, aim) for aim, utility in scorer.utilities.items() if utility > 0]
    return sorted(aims, key=lambda pair: -pair[0])


class _AreaScorer:
    def __init__(self, context: EvaluationContext, form: AbstractForm, at: Square) -> None:
        self.context, self.form, self.at, self.weights = context, form, at, context.weights
        #: Areas are cached for the base state, which the other states share.
        self.base_form = form.state.base_state.action_set.attacks_by_name.get(form.name, form)
        others = context.others
        creatures = [c for c in others[:MAX_AREA_CREATURES] if c.side and c.can_be_hit]
        creatures += [e.creature for e in context.enemies if e.creature not in creatures]
        side = context.actor.side
        distant_allies = (c for c in others[MAX_AREA_CREATURES:] if c.side == side)
        self.creatures = [context.actor, *creatures, *distant_allies]
        self.occupants = {
            square: c
            for c in self.creatures
            for square in list_squares(at if c is context.actor else c.at, c.space)
        }
        self.utilities: dict[Square | Creature, float] = {}
        self._creature_utilities: dict[Creature, float] = {}
        self._totals: dict[tuple[Creature, ...], float] = {}

    def score_square(self, aim: Square) -> frozenset[Square] | None:
        """Score the area aimed at `aim`. Return its squares, or None if it is illegal."""
        return self._record_score(aim, self.context.terrain.areas[self.base_form, self.at, aim])

    def score_offsets(self, center: Square, squares: frozenset[Square]) -> None:
        """Score the aims around `center` that move toward a missed enemy or away from an ally."""
        (x, y), actor = center, self.context.actor
        radius = min(round(sqrt(len(squares)) / 2 - 0.4), 6)
        caught, shifts = self._list_caught_creatures(squares), []
        desired = {c for c in caught if c.side != actor.side or self._get_utility(c) >= 0}
        for creature in self.creatures:
            square = self.at if creature is actor else creature.at
            dx, dy = square[0] - x, square[1] - y
            if creature in caught and creature not in desired:
                shifts.append((-dx, -dy))
            elif (
                creature not in caught
                and creature.side != actor.side
                and compute_gap(square, center) <= 2 * radius
            ):
                desired.add(creature)
                shifts.append((dx, dy))
        directions = [
            (i, j) for i, j in DIRECTIONS if any(i * dx + j * dy > 0 for dx, dy in shifts)
        ]
        for step in (1, radius) if radius > 1 else (1,):
            for i, j in directions:
                shifted = self.score_square((x + i * step, y + j * step))
                if shifted and desired == set(self._list_caught_creatures(shifted)):
                    return

    def score_enemy(self, enemy: EnemyEvaluation) -> frozenset[Square] | None:
        """Score the area as the rules place it when it is aimed at `enemy`."""
        context, attack_context = self.context, enemy.sightlines[self.at][0]
        if not enemy.outgoing.baseline.evaluator.outcomes[self.form.name, attack_context]:
            return None
        action = self.form.build_action(context.actor, enemy.creature)
        if find_action_objection(context.scene, action, self.at):
            return None
        squares = frozenset(build_attempt(context.scene, action, self.at).area())
        return self._record_score(enemy.creature, squares)

    def _record_score(
        self, aim: Square | Creature, squares: frozenset[Square] | None
    ) -> frozenset[Square] | None:
        if squares and aim not in self.utilities:
            caught = self._list_caught_creatures(squares)
            if (utility := self._totals.get(caught)) is None:
                utility = self._totals[caught] = self._compute_total(caught)
            # Among aims that catch the same creatures, prefer an occupied square.
            utility *= 1 if aim in self.occupants else 0.99
            if utility > 0 and self.form.is_preferred:
                utility += self.weights.preference_bonus * self.context.enemies[0].strength
            self.utilities[aim] = utility * (
                self.weights.limited_use_discount if self.form.is_limited else 1
            )
        return squares

    def _list_caught_creatures(self, squares: frozenset[Square]) -> tuple[Creature, ...]:
        return tuple({c: 0 for square, c in self.occupants.items() if square in squares})

    def _compute_total(self, caught: tuple[Creature, ...]) -> float:
        utility, actor = self._sum_utilities(caught), self.context.actor
        if harmed := [c for c in caught if c.side == actor.side and self._get_utility(c) < 0]:
            # Self-damage is better than no action. Damage to an ally needs a net gain.
            return self.weights.friendly_fire_discount * (
                utility - self._get_utility(actor) if harmed == [actor] else utility
            )
        return utility

    def _sum_utilities(self, caught: tuple[Creature, ...]) -> float:
        side = self.context.actor.side
        enemies = [creature for creature in caught if creature.side != side]
        if len(enemies) > 1 and self._is_damage_split():
            ally_utility = sum([self._get_utility(c) for c in caught if c.side == side])
            share = 1 / len(enemies)
            return ally_utility + sum([self._compute_enemy_utility(c, share) for c in enemies])
        return sum(map(self._get_utility, caught))

    def _is_damage_split(self) -> bool:
        """Return whether a second creature in the area reduces the damage to the first."""
        outcomes = self.context.enemies[0].outgoing.baseline.evaluator.outcomes
        single, paired = (
            outcomes[self.form.name, 6 * DISTANCE_UNIT + company] for company in (0, PAIRED)
        )
        return single is not None and paired is not None and paired.damage < 0.75 * single.damage

    def _get_utility(self, creature: Creature) -> float:
        if (utility := self._creature_utilities.get(creature)) is None:
            if creature.side == self.context.actor.side:
                utility = -self._compute_ally_cost(creature)
            else:
                utility = self._compute_enemy_utility(creature)
            self._creature_utilities[creature] = utility
        return utility

    def _compute_enemy_utility(self, enemy: Creature, scale: float = 1.0) -> float:
        context, form = self.context, self.form
        evaluation = next((other for other in context.enemies if other.creature is enemy), None)
        if not enemy.can_act:
            return 0.0
        evaluation = evaluation or context.evaluate_enemy(enemy)
        utility = context.utilities[form.state, evaluation.state]
        outcomes = utility.model.baseline.evaluator.outcomes
        for distance in range(evaluation.sightlines[self.at][0] // DISTANCE_UNIT, 0, -1)[:8]:
            if outcome := outcomes[form.name, distance * DISTANCE_UNIT]:
                return evaluation.strength * utility.compute_strength_loss(
                    outcome, scale, evaluation.health, evaluation.incoming_damage
                )
        return 0.0

    def _compute_ally_cost(self, ally: Creature) -> float:
        context, form = self.context, self.form
        state = context.cache.states.get_state(context.scene, ally)
        health = max(1, state.health_model.compute_health(ally))
        models, enemy = context.damage_models, context.enemies[0]
        evaluator = models.evaluators[form.state.base_state, state.initial, True]
        damage = models[state.initial, enemy.state.initial].peak_damage
        for distance in (3, 1, 6):
            if outcome := evaluator.outcomes[form.name, distance * DISTANCE_UNIT]:
                loss = outcome.strength_loss[health]
                if outcome.transitions and outcome.damage <= 0:
                    utility = context.utilities[state.initial, enemy.state]
                    attack_context = enemy.sightlines[self.at][0]
                    for _, after, chance, span in outcome.transitions:
                        benefit = utility.compute_benefit(after, span, attack_context)
                        loss -= chance * benefit / (2 * health * self.weights.friendly_fire_weight)
                return (
                    self.weights.friendly_fire_weight
                    * loss
                    * sqrt((damage + self.weights.min_damage_per_turn) * health)
                )
        return 0.0
