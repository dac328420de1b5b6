"""Generates plans that attack from one square, with any setup action."""

from fracas.engine.choices.forms import find_action_objection
from fracas.engine.model.actions import Action, rebind_action
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import execution
from fracas.tactics.evaluation.attack_utility import AttackOption
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.rollouts import run_rollouts
from fracas.tactics.search import areas
from fracas.tactics.search.context import EnemyEvaluation
from fracas.tactics.search.plan_queue import Planner, PlanPrefix


class AttackPlanner(Planner):
    def queue_plans(self, start: PlanPrefix) -> None:
        context = self.context
        state, at, moves, base = start
        area_bounds: dict[AbstractForm, float] = {}
        for enemy in context.enemies:
            for loss, attack in context.get_ranked_attacks(state, enemy, at):
                gain, utility = loss * enemy.strength, base
                if attack.outcome.closes_distance:
                    if context.movement == "hold":
                        continue
                    utility = self.squares.evaluate_charge(enemy)
                elif attack.stride and not moves:
                    utility = self.squares.evaluate_retreat(attack.stride)
                if not attack.form.fills_area or attack.setup:
                    self.queue.push_estimate(
                        utility + gain, self._refine_attack, start, attack, enemy, gain
                    )
                else:
                    # An upper bound: the area catches every enemy that it could catch alone.
                    area_bounds[attack.form] = area_bounds.get(attack.form, utility) + gain
        for form, utility in area_bounds.items():
            self.queue.push_estimate(utility, self._refine_area, start, form)

    def _refine_area(self, estimate: float, start: PlanPrefix, form: AbstractForm) -> None:
        context, utility = self.context, start.utility
        if not start.moves and form.stride:
            utility = self.squares.evaluate_retreat(form.stride)
        for gain, aim in areas.rank_aims(context, form, start.at)[:3]:
            action = form.aim_area(context.actor, aim)
            gain -= self.queue.opportunity_costs.compute_penalty(form, gain)
            self.queue.push_estimate(utility + gain, self.queue.validate_plan, start, action)

    def _refine_attack(
        self,
        utility: float,
        start: PlanPrefix,
        attack: AttackOption,
        enemy: EnemyEvaluation,
        gain: float,
    ) -> None:
        context, form = self.context, attack.form
        if form.is_limited:
            utility -= self.queue.opportunity_costs.compute_penalty(form, gain)
        action = form.aim_at_target(context.actor, enemy.creature)
        hidden = enemy.creature.hidden and form.takes_squares
        if hidden and find_action_objection(context.scene, action, start.at):
            action = form.build_action(context.actor, enemy.at)  # Some rulesets target its square.
        if setup := attack.setup:
            if form.fills_area:
                if not (aims := areas.rank_aims(context, form, start.at)):
                    return
                action = form.aim_area(context.actor, aims[0][1])
                utility = min(utility, utility + aims[0][0] * attack.multiplier - gain)
            if setup.form.is_limited:
                utility -= self.queue.opportunity_costs.compute_setup_penalty(setup, gain)
            first = setup.form.aim_at_target(context.actor, context.actor)
            is_allowed = context.can_take_self_action(setup, start.at)
            candidate = is_allowed and self.queue.find_legal_attempt(first, start)
            if candidate and self._can_follow(first, action, start):
                utility -= context.compute_provoked_cost(candidate)
                self.queue.push_plan(utility, *start.moves, first, action)
            else:
                self.queue.refusal_count += 1
            return
        if form.takes_several and (group := self._find_multi_attack(start, form, enemy)):
            self.queue.push_estimate(utility + group[0], self.queue.validate_plan, start, group[1])
        self.queue.validate_plan(utility, start, action, enemy)

    def _find_multi_attack(
        self, start: PlanPrefix, form: AbstractForm, enemy: EnemyEvaluation
    ) -> tuple[float, Action] | None:
        """Return (added utility, action) for an attack on several, if damage is not split."""
        context, at = self.context, start.at
        evaluator = context.damage_models[start.state, enemy.state].baseline.evaluator
        if not evaluator.multi_target[form.name, enemy.sightlines[at][0]]:
            return None
        action, added, targets = None, 0.0, [enemy.creature]
        for other in context.enemies:
            outcomes = context.damage_models[start.state, other.state].baseline.evaluator.outcomes
            if other is not enemy and (outcome := outcomes[form.name, other.sightlines[at][0]]):
                extended = form.build_action(context.actor, *targets, other.creature)
                if not find_action_objection(context.scene, extended, at):
                    action = extended
                    added += other.strength * outcome.strength_loss[other.health]
                    targets.append(other.creature)
        return (added, action) if action else None

    def _can_follow(self, first: Action, second: Action, start: PlanPrefix) -> bool:
        """Return whether `second` is legal after `first`."""
        scene, actor = self.context.scene, self.context.actor
        if not find_action_objection(scene, second, start.at):
            return True

        def build_scene() -> AnyScene:
            copy = self.context.copy_local_scene()
            copy.creatures[actor.id].at = start.at
            return copy

        def check_sequence(copy: AnyScene) -> None:
            execution.perform_action(copy, rebind_action(copy, first))
            copy.run_steps()
            if find_action_objection(copy, rebind_action(copy, second)):
                raise LookupError

        return bool(run_rollouts(build_scene, check_sequence, 1))
