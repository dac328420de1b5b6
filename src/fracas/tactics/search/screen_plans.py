"""Generates plans that lay terrain, such as smoke, where it obstructs the enemy's attacks most."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from fracas.board import Square, compute_gap
from fracas.engine.choices.forms import find_action_objection
from fracas.engine.model.actions import Action, rebind_action
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import execution
from fracas.tactics.evaluation.abstract_states import AbstractState
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.rollouts import (
    DISTANCE_UNIT,
    OBSTRUCTION_MASK,
    SMOKE,
    AttackContext,
    run_rollouts,
)
from fracas.tactics.evaluation.support_models import Screen, SupportSet
from fracas.tactics.evaluation.terrain import TerrainCache
from fracas.tactics.search.plan_queue import PlanPrefix
from fracas.tactics.search.support_plans import SupportPlanner

#: How many rollouts find where a screen most probably lands.
PLACEMENT_ROLLOUT_COUNT = 2


class _Unit(NamedTuple):
    """A creature on its predicted square, with the utility of a point of damage to it."""

    creature: Creature
    state: AbstractState
    at: Square
    utility_per_hp: float


#: Returns the context of an attack by one unit on another.
type _LineReader = Callable[[_Unit, _Unit], AttackContext]


class ScreenPlanner(SupportPlanner):
    def queue_screens(self, start: PlanPrefix, support: SupportSet) -> None:
        for form, role in support.screens:
            assert role.screen is not None
            bound = self._estimate_gain(role.screen) * self._count_turns(role.screen)
            if bound > self.context.min_gain:
                utility = self.estimate_utility(
                    form, bound + self._compute_side_effect(role.screen)
                )
                self.queue.push_estimate(utility, self._refine_screen, start, form, role.screen)

    @cached_property
    def _units(self) -> tuple[list[_Unit], list[_Unit]]:
        """The (friends, enemies), with the actor first."""
        context, types = self.context, self.context.cache.states.types_by_sheet
        friends = [context.actor, *[ally for ally in context.allies if ally.can_act]]
        return (
            [_Unit(c, types[c.sheet].initial, c.at, context.utility_per_hp) for c in friends],
            [
                _Unit(e.creature, e.state.initial, e.at, e.strength / (2 * e.health))
                for e in context.enemies
            ],
        )

    def _count_turns(self, screen: Screen) -> int:
        context = self.context
        return max(1, round(min(screen.rounds, context.horizon, context.weights.screen_turns)))

    def _sum_damage(self, attackers: list[_Unit], targets: list[_Unit], read: _LineReader) -> float:
        """Return the utility of a turn's attacks, with each attacker on its best target."""
        models = self.context.damage_models
        return sum(
            max(
                [
                    models[a.state, t.state].turn_damage[read(a, t)] * t.utility_per_hp
                    for t in targets
                ]
            )
            for a in attackers
        )

    def _estimate_gain(self, screen: Screen) -> float:
        """Return the gain per turn if the screen obstructs every line of fire."""
        (friends, enemies), read_line = self._units, _build_line_reader(self.context.terrain)

        def read_screened_line(attacker: _Unit, target: _Unit) -> AttackContext:
            distance, obstruction = divmod(line := read_line(attacker, target), DISTANCE_UNIT)
            is_affected = distance > 1 and obstruction & OBSTRUCTION_MASK < screen.obstruction
            return distance * DISTANCE_UNIT + screen.obstruction if is_affected else line

        def compute_prevented(attackers: list[_Unit], targets: list[_Unit]) -> float:
            total = 0.0
            for attacker in attackers:
                # Each new pair of types costs rollouts, so only the nearest target in sight counts.
                lines = [read_line(attacker, target) for target in targets]
                line = min(lines, key=lambda line: (line & OBSTRUCTION_MASK >= SMOKE, line))
                pair = [attacker], [targets[lines.index(line)]]
                total += self._sum_damage(*pair, read_line)
                total -= self._sum_damage(*pair, read_screened_line)
            return total

        gain = compute_prevented(enemies, friends)
        # Other terrain can protect one side only.
        if gain > 0 and screen.obstruction == SMOKE:
            gain -= compute_prevented(friends, enemies)
        return gain * self.context.weights.screen_weight

    def _compute_side_effect(self, screen: Screen) -> float:
        """Return the utility of the change to the actor, such as dropping a gun to throw."""
        context, enemy, outcome = self.context, self.context.enemies[0], screen.outcome
        utility = context.utilities[context.state.base_state, enemy.state.initial]
        line = enemy.sightlines[context.at][1]
        benefit = utility.compute_benefit(outcome.actor_state, outcome.actor_span, line)
        return benefit * enemy.strength / (2 * enemy.health)

    def _refine_screen(
        self, estimate: float, start: PlanPrefix, form: AbstractForm, screen: Screen
    ) -> None:
        context = self.context
        forecast = [self._predict_units(turn) for turn in range(self._count_turns(screen))]

        def compute_balance(terrain: TerrainCache) -> float:
            read = _build_line_reader(terrain)
            return sum(
                self._sum_damage(friends, enemies, read) - self._sum_damage(enemies, friends, read)
                for friends, enemies in forecast
            )

        before = compute_balance(context.terrain)
        for action in self._list_placements(form):
            if terrain := self._find_terrain_after(action):
                gain = (compute_balance(terrain) - before) * context.weights.screen_weight
                if gain > 0:
                    self.queue_action(start, form, action, gain + self._compute_side_effect(screen))

    def _predict_units(self, turn: int) -> tuple[list[_Unit], list[_Unit]]:
        """Return the units after `turn` turns, in which those that do not shoot close to melee."""
        context, (friends, enemies) = self.context, self._units

        def advance_unit(unit: _Unit, opponents: list[_Unit]) -> _Unit:
            target = min(opponents, key=lambda other: compute_gap(unit.at, other.at))
            if (
                not turn
                or context.damage_models[unit.state, target.state].baseline.best_distance > 2
            ):
                return unit
            board, space = context.terrain.board, unit.creature.space
            path = board.find_approach(unit.at, target.at, space, target.creature.space) or ()
            path = board.trim_path(unit.at, path, turn * unit.state.action_set.double_stride, space)
            return unit._replace(at=path[-1]) if path else unit

        return [advance_unit(u, enemies) for u in friends], [
            advance_unit(u, friends) for u in enemies
        ]

    def _list_placements(self, form: AbstractForm) -> list[Action]:
        """Return the legal actions that aim `form` at or toward the most dangerous shooter."""
        context, actor, (friends, enemies) = self.context, self.context.actor, self._units
        read = _build_line_reader(context.terrain)
        shooter = max(enemies, key=lambda unit: self._sum_damage([unit], friends, read))
        (x, y), (i, j), distance = context.at, shooter.at, compute_gap(context.at, shooter.at)

        def aim_at_step(step: int) -> Action:
            fraction = step / distance
            return form.build_action(
                actor, (round(x + (i - x) * fraction), round(y + (j - y) * fraction))
            )

        def is_refused(action: Action) -> bool:
            return bool(find_action_objection(context.scene, action))

        actions = []
        if form.aim in ("area", "enemy") and form.takes_squares and distance:
            steps = range(distance + 1)
            farthest = bisect_left(steps, True, 2, key=lambda n: is_refused(aim_at_step(n))) - 1
            actions = [aim_at_step(step) for step in (farthest, farthest // 2, 0)]
        if form.aim != "area":
            units = [shooter] if form.aim == "enemy" else friends
            actions += [form.aim_at_target(actor, unit.creature) for unit in units]
        return [action for action in dict.fromkeys(actions) if not is_refused(action)]

    def _find_terrain_after(self, action: Action) -> TerrainCache | None:
        """Return the terrain of the real board after the most probable result of `action`."""

        def perform_action(scene: AnyScene) -> None:
            execution.perform_action(scene, rebind_action(scene, action))

        context = self.context
        rollouts = run_rollouts(context.copy_local_scene, perform_action, PLACEMENT_ROLLOUT_COUNT)
        boards = [(scene.board, chance) for scene, chance in rollouts]
        boards = [row for row in boards if row[0].layout != context.scene.board.layout]
        return context.cache.terrain[max(boards, key=lambda row: row[1])[0]] if boards else None


def _build_line_reader(terrain: TerrainCache) -> _LineReader:
    def read_line(attacker: _Unit, target: _Unit) -> AttackContext:
        sightlines = terrain.sightlines[target.at, target.creature.space, attacker.creature.space]
        return sightlines[attacker.at][0]

    return read_line
