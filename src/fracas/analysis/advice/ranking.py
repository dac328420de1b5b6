"""A creature's best plans for a turn, and its legal attacks ranked by their exact odds."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any, Literal

from fracas.analysis.exact.action_odds import Odds, compute_action_odds
from fracas.engine.actions.ability_verbs import UseAbility
from fracas.engine.choices.forms import (
    AnyAttempt,
    aim_form,
    find_action_objection,
    find_form_objection,
    iter_forms,
    iter_variants,
)
from fracas.engine.choices.listing import (
    copy_scene_for_actor,
    iter_form_choices,
    iter_variant_choices,
)
from fracas.engine.choices.target_search import MAX_ENEMIES, list_area_actions
from fracas.engine.model.actions import Action, Param
from fracas.engine.model.state import Creature
from fracas.engine.odds.budget import DEFAULT_BUDGET, WorkBudget
from fracas.engine.state.scene import AnyScene
from fracas.errors import InputError
from fracas.tactics.search.plan_queue import Plan
from fracas.tactics.smart import health, rank

#: After this many extra attacks are evaluated, weaker forms are not tried on other targets.
MAX_EXTRA_ATTACKS = 100
MAX_VARIANTS = 100
#: How many plans are returned, and how many values of a count such as shots are searched.
MAX_PLANS, MAX_COUNT_VALUES = 5, 100
#: The work budget that all the attacks share.
ADVICE_BUDGET = 3 * DEFAULT_BUDGET

RankingCriterion = Literal["damage", "down"]


@dataclass(frozen=True)
class RankedChoice:
    """One attack. `damage` and `down` are means summed over targets, with allies negative.

    Damage beyond a creature's health is not counted.
    """

    action: str
    damage: Fraction
    down: Fraction
    #: The allies that it may harm, the actor among them.
    allies: tuple[str, ...]
    odds: Odds
    #: Other actions of the same verb with identical odds.
    alike: tuple[str, ...] = ()

    def to_data(self) -> dict[str, Any]:
        means = {"damage": float(self.damage), "down": float(self.down)}
        lists = {"allies": [*self.allies], "alike": [*self.alike]}
        return {"action": self.action, **means, **lists} | self.odds.to_data()


@dataclass(frozen=True)
class RankedPlan:
    """A sequence of actions: an optional move, and an attack or another action."""

    actions: tuple[str, ...]
    #: Its utility relative to ending the turn, scaled so that the largest magnitude is 1.
    worth: float
    #: The joint odds of the actions, including any attacks that they provoke.
    odds: Odds

    def to_data(self) -> dict[str, Any]:
        return {"actions": [*self.actions], "worth": self.worth} | self.odds.to_data()


@dataclass(frozen=True)
class Advice:
    """Choices and plans, best first. `choices` has each evaluated attack that can hit an enemy."""

    actor: str
    choices: Sequence[RankedChoice]
    plans: Sequence[RankedPlan] = ()

    def to_data(self) -> dict[str, Any]:
        return {
            "actor": self.actor,
            "choices": [choice.to_data() for choice in self.choices],
            "plans": [plan.to_data() for plan in self.plans],
        }


def compute_advice(
    scene: AnyScene,
    actor: Creature,
    by: RankingCriterion = "damage",
    check_canceled: Callable[[], None] | None = None,
) -> Advice:
    if by not in ("damage", "down"):
        raise InputError(f"attacks are ranked by damage or down, not {by!r}")
    if not actor.can_act:
        raise InputError(f"{actor.name} is {actor.idle_reason}: it cannot attack")
    ranker, view = (
        _AttackRanker(scene, actor, by, check_canceled),
        copy_scene_for_actor(scene, actor.id),
    )
    attack_forms = _iter_attack_forms(view, view.creatures[actor.id])
    action_lists = [actions for form in attack_forms if (actions := _list_aimed_actions(form))]
    # Evaluate every form on its first target, and the best forms on all the others.
    for actions in sorted(action_lists, key=lambda actions: ranker.compute_sort_key(actions[0])):
        if len(ranker.evaluated) < len(action_lists) + MAX_EXTRA_ATTACKS:
            for action in actions[1:]:
                ranker.compute_sort_key(action)
    _search_counts(view, ranker)
    _evaluate_variants(view, view.creatures[actor.id], ranker)
    choices = ranker.list_ranked_choices()
    return Advice(actor.id, choices, _list_ranked_plans(scene, actor, check_canceled))


def _iter_attack_forms(scene: AnyScene, actor: Creature) -> Iterator[AnyAttempt]:
    """Yield the forms of every attacking verb, and of each ability that attacks."""
    for verb in scene.ruleset.verbs_by_name.values():
        if verb.kind == "attack":
            yield from iter_forms(scene, actor, verb)
        elif issubclass(verb.attempt, UseAbility):
            abilities = iter_forms(scene, actor, verb)
            yield from (f for f in abilities if isinstance(f, UseAbility) and f.is_attack)


def _evaluate_variants(scene: AnyScene, actor: Creature, ranker: _AttackRanker) -> None:
    """Evaluate each variant of an attack on its first target.

    Once half the budget is spent, only variants with a new note, such as another limb, are
    evaluated.
    """
    attack_verbs = (verb for verb in scene.ruleset.verbs_by_name.values() if verb.kind == "attack")
    variants = (pair for verb in attack_verbs for pair in iter_variants(scene, actor, verb))
    first_choices = (next(iter_variant_choices(*pair)) for pair in variants)
    seen_notes: set[str | None] = set()
    for choice in islice((c for c in first_choices if not c.objection), MAX_VARIANTS):
        if choice.variant not in seen_notes or ranker.budget.remaining > ADVICE_BUDGET // 2:
            seen_notes.add(choice.variant)
            ranker.compute_sort_key(choice.action)


def _list_ranked_plans(
    scene: AnyScene, actor: Creature, check_canceled: Callable[[], None] | None
) -> list[RankedPlan]:
    view, budget = copy_scene_for_actor(scene, actor.id), WorkBudget(DEFAULT_BUDGET)
    best_plans: dict[tuple[Action, ...], Plan] = {}
    for plan in rank(view, view.creatures[actor.id], 4 * MAX_PLANS):
        # Keep only the best of the plans that differ only in their moves.
        if plan.actions:
            verbs = scene.ruleset.verbs_by_name
            non_moves = [action for action in plan.actions if verbs[action.verb].kind != "move"]
            best_plans.setdefault(tuple(non_moves), plan)
    plans = [*best_plans.values()][:MAX_PLANS]
    scale = max((abs(plan.worth) for plan in plans), default=0) or 1
    compute_odds = partial(compute_action_odds, shared_budget=budget, check_canceled=check_canceled)
    return [
        RankedPlan(tuple(map(str, actions)), utility / scale, compute_odds(scene, *actions))
        for actions, utility in plans
    ]


def _search_counts(scene: AnyScene, ranker: _AttackRanker) -> None:
    """Search for a better value of a count parameter, such as shots, than the forms offer.

    Each verb's best attack with each weapon is evaluated at the maximum count. The best of those is
    then bisected, assuming that its value is unimodal in the count.
    """
    series: dict[tuple[Any, ...], list[Action]] = {}
    for action in sorted(ranker.evaluated, key=ranker.compute_sort_key):
        for param in scene.ruleset.verbs_by_name[action.verb].params:
            key = action.verb, action.get("weapon"), param.name
            if _is_count(param) and key not in series:
                others = [pair for pair in action.params if pair[0] != param.name]
                counts = range(param.least, param.most + 1)[:MAX_COUNT_VALUES]
                candidates = (action._replace(params=(*others, (param.name, n))) for n in counts)
                series[key] = [c for c in candidates if not find_action_objection(scene, c)]
    sort_key = ranker.compute_sort_key
    if best := min(filter(None, series.values()), key=lambda s: sort_key(s[-1]), default=None):
        steps = range(len(best) - 1)
        bisect_left(steps, True, key=lambda i: sort_key(best[i]) < sort_key(best[i + 1]))


def _is_count(param: Param) -> bool:
    """Exclude a number that may be negative: it is the GM's modifier, not the actor's choice."""
    return param.kind == "number" and param.least >= 0 and not param.ruling


def rank_target_attacks(
    scene: AnyScene,
    actor: Creature,
    target: Creature,
    is_new_turn: bool = True,
    check_canceled: Callable[[], None] | None = None,
) -> list[RankedChoice]:
    """Return the actor's legal attacks that can hit `target`, best first."""
    ranker = _AttackRanker(scene, actor, "damage", check_canceled)
    view = copy_scene_for_actor(scene, actor.id, None, is_new_turn)
    for form in _iter_attack_forms(view, view.creatures[actor.id]):
        action = aim_form(form, view.creatures[target.id])
        if form.aim in ("enemy", "creature", "area") and not find_action_objection(view, action):
            ranker.compute_sort_key(action)
    return [choice for choice in ranker.list_ranked_choices() if target.id in choice.odds.targets]


def _list_aimed_actions(form: AnyAttempt) -> list[Action]:
    """Return the form's choices, plus more squares for an area and any multi-target actions."""
    if find_form_objection(form):
        return []
    if form.aim == "area":
        return list_area_actions(form)
    actions = [choice.action for choice in iter_form_choices(form) if not choice.objection]
    del actions[MAX_ENEMIES:]
    targets = [action.targets[-1] for action in actions if action.targets]
    max_targets = min(form.scene.ruleset.verbs_by_name[form.action.verb].targets.most, len(targets))
    groups = (aim_form(form, *targets[:count]) for count in range(2, max_targets + 1))
    return actions + [action for action in groups if not find_action_objection(form.scene, action)]


class _AttackRanker:
    def __init__(
        self,
        scene: AnyScene,
        actor: Creature,
        criterion: RankingCriterion,
        check_canceled: Callable[[], None] | None,
    ) -> None:
        self.scene, self.check_canceled = scene, check_canceled
        self.criterion, self.budget = criterion, WorkBudget(ADVICE_BUDGET)
        self.evaluated: dict[Action, RankedChoice] = {}
        active = [c for c in scene.creatures.values() if c.side and c.up]
        self.sign = {c.id: -1 if c.side == actor.side else 1 for c in active}
        self.health = {c.id: health(scene, c) for c in active}

    def compute_sort_key(self, action: Action) -> tuple[Fraction | int, ...]:
        """Return a key by which better attacks sort first. Ties go to the simpler or cheaper."""
        if (choice := self.evaluated.get(action)) is None:
            choice = self.evaluated[action] = self._evaluate_action(action)
        score = (-choice.damage, -choice.down)
        counts = sum(value for _, value in action.params if isinstance(value, int))
        return (*(score if self.criterion == "damage" else score[::-1]), len(action.params), counts)

    def list_ranked_choices(self) -> list[RankedChoice]:
        """Merge actions with equal odds, and omit those that only add parameters to another."""
        groups: list[list[Action]] = []
        for action in sorted(self.evaluated, key=self.compute_sort_key):
            odds, params = self.evaluated[action].odds, set(action.params)
            affected = (n for n, target in odds.targets.items() if target.hit or target.mean_damage)
            if not any(self.sign.get(name) == 1 for name in affected):
                continue
            equal = [
                g for g in groups if g[0].verb == action.verb and self.evaluated[g[0]].odds == odds
            ]
            if any(params.issuperset(other.params) for group in equal for other in group):
                continue
            # Without damage, equal odds can hide a difference, as between a shove and a disarm.
            if equal and any(target.mean_damage for target in odds.targets.values()):
                equal[0].append(action)
            else:
                groups.append([action])
        return [replace(self.evaluated[g[0]], alike=tuple(map(str, g[1:]))) for g in groups]

    def _evaluate_action(self, action: Action) -> RankedChoice:
        odds = compute_action_odds(
            self.scene, action, shared_budget=self.budget, check_canceled=self.check_canceled
        )
        damage = down = Fraction()
        allies = []
        for name, target in odds.targets.items():
            if sign := self.sign.get(name):
                max_damage, chances = self.health[name], target.damage.items()
                damage += sign * sum(min(value, max_damage) * p for value, p in chances)
                down += sign * target.down
                if sign < 0 and (target.mean_damage or target.hit):
                    allies.append(name)
        return RankedChoice(str(action), damage, down, tuple(allies), odds)
