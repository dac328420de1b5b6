"""Ranks a creature's attacks by damage, without evaluating every one on every target."""

from typing import Any

from fracas.tactics.evaluation.action_evaluator import ActionEvaluator
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.rollouts import DISTANCE_UNIT, RANKING_DISTANCES
from fracas.tactics.weights import Weights

#: Opt-ins are evaluated on this many of the most damaging forms.
MAX_OPT_IN_FORMS = 4
#: For a creature with many attacks, this many weapons are evaluated on each target.
MAX_FAMILIES = 2
#: A group of this many forms that differ in one parameter is pruned.
VARIANT_THRESHOLD = 6

#: (form name, damage, whether it debuffs), in descending order of damage.
FormRanking = list[tuple[Any, float, bool]]


def rank_forms(evaluator: ActionEvaluator, at_range: bool, weights: Weights) -> FormRanking:
    """Rank the attacks. Opt-ins multiply the form count, so only the best few get them."""
    forms = evaluator.actor.action_set.attacks
    base_forms = _prune_variants([form for form in forms if not form.base_form_key])
    if evaluator.actor.creature_type.has_many_attacks:
        base_forms = _prune_weak_families(evaluator, base_forms, at_range, weights)
    rows = _evaluate_forms(evaluator, base_forms, at_range)
    best = {name[:2] for name, _, _ in rows[:MAX_OPT_IN_FORMS]}
    opt_ins = [f for f in forms if f.base_form_key in best or (f.base_form_key and f.is_preferred)]
    rows += _evaluate_forms(evaluator, opt_ins, at_range)
    rows.sort(key=lambda row: -row[1])
    # A form counts as a debuff only if it adds to the strongest form's chance of a condition.
    base_chance = rows[0][2] if rows and rows[0][1] > 0 else 0
    extra = {
        name: chance - base_chance
        for name, damage, chance in rows
        if damage and chance > base_chance + weights.min_debuff_chance
    }
    debuffs = sorted(extra, key=lambda name: -extra[name])[:2]
    return [(name, damage, name in debuffs if damage else p > 0) for name, damage, p in rows]


def rescale_ranking(
    evaluator: ActionEvaluator, mirror_ranking: FormRanking, at_range: bool, weights: Weights
) -> FormRanking:
    """Adapt `mirror_ranking` to the evaluator's target.

    Only the best form of each of the best weapons is evaluated, and it scales that weapon's other
    forms.
    """
    forms, best_by_family = evaluator.forms, dict[str, tuple[Any, float]]()
    for name, damage, debuffs in mirror_ranking:
        if damage or not debuffs:
            best_by_family.setdefault(forms[name].family, (name, damage))
    scales, exact = dict.fromkeys(best_by_family, 0.0), dict[Any, float]()
    for family, (name, before) in list(best_by_family.items())[:MAX_FAMILIES]:
        if before < weights.min_family_fraction * max(exact.values(), default=0):
            break
        for _, damage, _ in _evaluate_forms(evaluator, [forms[name]], at_range):
            scales[family], exact[name] = damage / before if before else 0.0, damage
    # The mirror may misorder close rivals, as when its few hit points waste a burst's damage.
    for name, damage, _ in mirror_ranking[1:2]:
        if name not in exact and damage >= weights.min_rival_fraction * mirror_ranking[0][1] > 0:
            exact |= {row[0]: row[1] for row in _evaluate_forms(evaluator, [forms[name]], at_range)}
    min_scale = min([scale for scale in scales.values() if scale], default=1.0)
    rows = [
        (name, exact.get(name, damage * (scales.get(forms[name].family) or min_scale)), debuffs)
        for name, damage, debuffs in mirror_ranking
    ]
    return sorted(rows, key=lambda row: -row[1])


def _evaluate_forms(
    evaluator: ActionEvaluator, forms: list[AbstractForm], at_range: bool
) -> list[tuple[Any, float, float]]:
    """Return (name, damage, condition chance) for each legal form, most damaging first."""
    rows, outcomes = [], evaluator.outcomes
    for form in forms:
        for distance in RANKING_DISTANCES if at_range else (1,):
            if outcome := outcomes[form.name, distance * DISTANCE_UNIT]:
                rows.append((form.name, outcome.damage, sum(e.chance for e in outcome.transitions)))
                break
    return sorted(rows, key=lambda row: -row[1])


def _prune_weak_families(
    evaluator: ActionEvaluator, forms: list[AbstractForm], at_range: bool, weights: Weights
) -> list[AbstractForm]:
    """Keep only the first legal form of each weapon that is much weaker than the best."""
    firsts: dict[str, tuple[AbstractForm, float]] = {}
    for form in forms:
        if form.family not in firsts:
            for _, damage, _ in _evaluate_forms(evaluator, [form], at_range):
                firsts[form.family] = form, damage
    unlimited = [damage for form, damage in firsts.values() if not form.is_limited]
    min_damage = weights.min_family_fraction * max(unlimited, default=0)
    return [
        form
        for form in forms
        if (first := firsts.get(form.family))
        and (form is first[0] or form.is_preferred or first[1] >= min_damage)
    ]


def _prune_variants(forms: list[AbstractForm]) -> list[AbstractForm]:
    """Keep two of each large group of forms that differ in one parameter, like called shots."""

    def list_group_keys(form: AbstractForm) -> list[Any]:
        keys = [key for key, value in form.params if type(value) is str]
        others = ([param for param in form.params if param[0] != key] for key in keys)
        return [(form.verb, form.family, *params) for params in others]

    members: dict[Any, list[AbstractForm]] = {}
    for form in forms:
        for family in list_group_keys(form):
            members.setdefault(family, []).append(form)
    pruned = {*group[2:] for group in members.values() if len(group) >= VARIANT_THRESHOLD}
    return [form for form in forms if form.is_preferred or form not in pruned]
