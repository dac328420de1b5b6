"""Generates plans that heal, buff or cure the actor or an ally."""

from fracas.engine.choices.forms import find_action_objection
from fracas.engine.model.actions import Action
from fracas.engine.model.state import Creature
from fracas.tactics.evaluation.abstract_states import AbstractState
from fracas.tactics.evaluation.action_evaluator import round_up_to_band
from fracas.tactics.evaluation.action_sets import SelfAction
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.rollouts import DISTANCE_UNIT
from fracas.tactics.search.plan_queue import Planner, PlanPrefix
from fracas.tactics.search.support_gains import compute_effect_gain, compute_self_gain


class SupportPlanner(Planner):
    def queue_plans(self, start: PlanPrefix) -> None:
        state = self.context.state
        for benefit, self_action in self._list_self_actions():
            self._queue_self_action(start, self_action, benefit)
        for form in state.action_set.support_forms:
            if form.paid_state is not state or form.is_limited:
                self._queue_support_form(start, form)

    def _list_self_actions(self) -> list[tuple[float, SelfAction]]:
        context, enemy = self.context, self.context.enemies[0]
        line = round_up_to_band(enemy.sightlines[context.at][1])
        utility = context.utilities[context.state, enemy.state.initial]
        return utility.self_actions[line, context.horizon]

    def _queue_self_action(self, start: PlanPrefix, action: SelfAction, benefit: float) -> None:
        context, form = self.context, action.form
        gain = compute_self_gain(context, action, benefit)
        if form.is_preferred and gain >= 0 and not action.is_free:
            gain += context.weights.preference_bonus * context.enemies[0].strength
        elif form.is_limited:
            gain *= context.weights.limited_use_discount
            if benefit > 0:
                gain -= self.queue.opportunity_costs.compute_setup_penalty(action, gain)
        if gain > context.min_gain and context.can_take_self_action(action, context.at):
            command = form.aim_at_target(context.actor, context.actor)
            utility = self._add_follow_up(action.after, gain)
            self.queue.push_estimate(utility, self.queue.validate_plan, start, command)

    def _queue_support_form(self, start: PlanPrefix, form: AbstractForm) -> None:
        context, actor = self.context, self.context.actor
        gains = {c: compute_effect_gain(context, form, c, DISTANCE_UNIT) for c in context.allies}
        gains = {ally: gain for ally, gain in gains.items() if gain > 0}
        for ally, gain in gains.items():
            self.queue_action(start, form, form.aim_at_target(actor, ally), gain)
            if (gain := self.apply_preference(form, gain)) > context.min_gain:
                estimate = start.utility + gain - context.min_gain
                self.queue.push_estimate(estimate, self._refine_support_move, form, ally, gain)
        if gains and form.max_target_count > 1:
            if (own_gain := compute_effect_gain(context, form, actor, DISTANCE_UNIT)) > 0:
                gains[actor] = own_gain
            if len(gains) > 1:
                estimate = self.estimate_utility(form, sum(gains.values()))
                self.queue.push_estimate(estimate, self._refine_targets, start, form, gains)

    def _refine_targets(
        self, estimate: float, start: PlanPrefix, form: AbstractForm, gains: dict[Creature, float]
    ) -> None:
        """Queue `form` on as many creatures as the rules allow, in descending order of gain."""
        scene, actor, targets = self.context.scene, self.context.actor, list[Creature]()
        for ally in sorted(gains, key=lambda ally: -gains[ally]):
            if not find_action_objection(scene, form.build_action(actor, *targets, ally)):
                targets.append(ally)
        if len(targets) > 1:
            gain = sum([gains[ally] for ally in targets])
            self.queue_action(start, form, form.build_action(actor, *targets), gain)

    def evaluate_self_effect(self, form: AbstractForm) -> tuple[float, AbstractState | None]:
        """Return (gain, new state) for the effect of `form` on the actor, if it has a good one."""
        for benefit, action in self._list_self_actions():
            if action.form.name == form.name:
                return compute_self_gain(self.context, action, benefit), action.after
        return 0.0, None

    def apply_preference(self, form: AbstractForm, gain: float) -> float:
        """Return `gain` with the bonus of a `prefer` order, or the discount of a limited use."""
        context = self.context
        if form.is_preferred and gain > 0:
            return gain + context.weights.preference_bonus * context.enemies[0].strength
        return gain * context.weights.limited_use_discount if form.is_limited else gain

    def estimate_utility(self, form: AbstractForm, gain: float) -> float:
        """Return the utility of the turn in which `form` gains `gain`."""
        after = form.paid_state or self.context.state
        return self._add_follow_up(after, self.apply_preference(form, gain))

    def queue_action(
        self,
        start: PlanPrefix,
        form: AbstractForm,
        action: Action,
        gain: float,
        after: AbstractState | None = None,
    ) -> None:
        """Queue `action`, which leaves the actor in `after`, unless `gain` is negligible."""
        if (gain := self.apply_preference(form, gain)) > self.context.min_gain:
            utility = self._add_follow_up(after or form.paid_state or self.context.state, gain)
            self.queue.push_estimate(utility, self.queue.validate_plan, start, action)

    def _add_follow_up(self, after: AbstractState, gain: float) -> float:
        """Return `gain` plus the utility of the best attack or move still possible in `after`."""
        context, best = self.context, self.squares.stay_utility
        if stride := after.action_set.stride:
            best = self.squares.evaluate_retreat(stride)
        for enemy in context.enemies if after.action_set.attacks else ():
            # A setup action is scored with its attack elsewhere. Here it need only allow one.
            attacks = context.get_ranked_attacks(context.state, enemy, context.at)
            names = {form.name for form in after.action_set.attacks}
            losses = [loss for loss, a in attacks if not a.setup and a.form.name in names]
            best = max(best, self.squares.stay_utility + max(losses, default=0) * enemy.strength)
        return best + gain

    def _refine_support_move(
        self, estimate: float, form: AbstractForm, ally: Creature, gain: float
    ) -> None:
        reachable, context = self.squares.reachable, self.context
        action = form.aim_at_target(context.actor, ally)
        if not find_action_objection(context.scene, action):
            return
        for mode in context.state.action_set.movement_modes:
            path = reachable.trim_path(reachable.find_path_to_creature(ally) or (), mode.stride)
            if not (path and any(f.name == form.name for f in mode.after.action_set.support_forms)):
                continue
            if move := reachable.find_best_move(mode, reachable.attach_cost(path)):
                attack, threat = context.evaluate_square(path[-1])
                start = PlanPrefix(mode.after, path[-1], move[:1], attack - threat)
                utility = attack - threat + gain - move[1]
                self.queue.push_estimate(utility, self.queue.validate_plan, start, action)
