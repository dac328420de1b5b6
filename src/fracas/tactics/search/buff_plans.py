"""Generates plans that help several allies at once: by an area, a group effect or an aura."""

from fracas.board import Square, list_squares
from fracas.engine.model.state import Creature
from fracas.tactics.evaluation.action_sets import SelfAction
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.rollouts import BLOCKED, DISTANCE_UNIT, OBSTRUCTION_MASK, SMOKE
from fracas.tactics.evaluation.support_models import FormRole, SupportSet
from fracas.tactics.search.plan_queue import PlanPrefix
from fracas.tactics.search.support_gains import (
    compute_aura_gain,
    compute_effect_gain,
    could_defense_stall,
    list_nearby_creatures,
)
from fracas.tactics.search.support_plans import SupportPlanner

#: An area is aimed at this many allies, and between each pair of them.
MAX_CENTERS = 4


class BuffPlanner(SupportPlanner):
    def queue_buffs(self, start: PlanPrefix, support: SupportSet) -> None:
        actor = self.context.actor
        ally_gains = {action.form.name: self._compute_aura_gain(action) for action in support.auras}
        forms = {action.form.name: action.form for action in support.auras}
        for form, role in support.buffs:
            if form.fills_area:
                self._queue_area(start, form, role)
            else:
                forms[form.name] = form
                ally_gains[form.name] = ally_gains.get(form.name, 0) + self._sum_group_gains(form)
        for name, form in forms.items():
            if ally_gains[name] > 0:
                own_gain, after = self.evaluate_self_effect(form)
                action = form.aim_at_target(actor, actor)
                self.queue_action(start, form, action, own_gain + ally_gains[name], after)

    def _compute_aura_gain(self, action: SelfAction) -> float:
        context, span = self.context, action.span
        if span and could_defense_stall(context, action.form):
            span = span._replace(rounds=0)
        gain = compute_aura_gain(context, context.actor, context.state, action.after, span)
        return action.chance * gain

    def _sum_group_gains(self, form: AbstractForm) -> float:
        """Return the gains of the allies that `form` reaches, by a rollout at each distance."""
        context, total = self.context, 0.0
        for ally in list_nearby_creatures(context):
            if ally.side == context.actor.side and ally.can_act:
                line = context.terrain.sightlines[ally.at, ally.space, context.space][context.at][0]
                if line & OBSTRUCTION_MASK not in (SMOKE, BLOCKED):
                    total += compute_effect_gain(context, form, ally, line - line % DISTANCE_UNIT)
        return total

    def _queue_area(self, start: PlanPrefix, form: AbstractForm, role: FormRole) -> None:
        context, actor = self.context, self.context.actor
        allies = [c for c in (actor, *list_nearby_creatures(context)) if c.side == actor.side]
        gains = {c: compute_effect_gain(context, form, c, role.context) for c in allies}
        bound = sum([gain for gain in gains.values() if gain > 0])
        if bound > context.min_gain:
            utility = self.estimate_utility(form, bound)
            self.queue.push_estimate(utility, self._refine_area, start, form, role, gains)

    def _refine_area(
        self,
        estimate: float,
        start: PlanPrefix,
        form: AbstractForm,
        role: FormRole,
        gains: dict[Creature, float],
    ) -> None:
        context, actor = self.context, self.context.actor
        centers = [c.at for c in gains if gains[c] > 0][:MAX_CENTERS]
        aims: list[Square] = [context.at]
        if form.aim == "area":
            aims = [((x + i) // 2, (y + j) // 2) for x, y in centers for i, j in centers]
        creatures = [c for c in (actor, *list_nearby_creatures(context)) if c.can_be_hit]
        for aim in dict.fromkeys(aims):
            squares = context.terrain.areas[role.form, context.at, aim] or frozenset()
            caught = [c for c in creatures if not squares.isdisjoint(list_squares(c.at, c.space))]
            for enemy in caught:
                if enemy not in gains:
                    gains[enemy] = -compute_effect_gain(context, form, enemy, role.context)
            gain = sum([gains[creature] for creature in caught])
            self.queue_action(start, form, form.aim_area(actor, aim), gain)
