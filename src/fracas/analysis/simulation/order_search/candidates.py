"""Lists the orders that are worth a trial, each with a prior on the size of its effect."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from fracas.analysis.simulation.order_search.trials import TrialResult
from fracas.analysis.simulation.spec import AdoptedOrders, SimulationSpec
from fracas.analysis.simulation.usage import (
    format_reaction_key,
    list_possessions,
    list_usage_names,
    match_possessions,
)
from fracas.engine.actions.attempt import UNRESTRICTED_VERBS
from fracas.engine.choices.forms import AnyAttempt, iter_forms
from fracas.engine.choices.listing import copy_scene_for_actor
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.mentions import strip_mentions
from fracas.tactics import Orders, Smart
from fracas.tactics.orders import is_form_named, list_reaction_ids, parse_orders, slugify_form_name

#: Priors: the standard deviation of an order's effect on the margin of health.
HIGH_PRIOR, MEDIUM_PRIOR, LOW_PRIOR = 0.24, 0.16, 0.1
#: In uses per round: `prefer` is tried below the first rate, and `never` above the second.
MAX_PREFER_RATE, MIN_NEVER_RATE = 0.5, 0.08
MAX_FOCUS_CANDIDATES = 4


class Candidate(NamedTuple):
    """One order, such as `prefer:rage`, for creatures of one side."""

    side: str
    creature_ids: tuple[str, ...]
    order: str
    #: Whether it withdraws an adopted order instead.
    is_removal: bool = False

    def apply_to(self, adopted: AdoptedOrders) -> AdoptedOrders:
        """Return `adopted` with this change, and without the orders that it replaces."""
        result = dict(adopted)
        for name in self.creature_ids:
            kept = [old for old in result.get(name, ()) if not _is_replaced(old, self.order)]
            result[name] = (*kept,) if self.is_removal else (*kept, self.order)
        return {name: orders for name, orders in result.items() if orders}


def _is_replaced(old_order: str, new_order: str) -> bool:
    (old_kind, old_value), (new_kind, new_value) = old_order.split(":"), new_order.split(":")
    return old_value == new_value or old_kind == new_kind in ("movement", "focus")


def list_searchable_creatures(spec: SimulationSpec) -> list[Creature]:
    """Return the creatures that count for victory and that the built-in `Smart` plays."""
    scene = spec.start
    return [
        creature
        for name, creature in scene.creatures.items()
        if creature.counts_for_victory
        and type(scene.tactics[name]) is Smart
        and parse_orders(spec.tactics_names[name])[0] == "smart"
    ]


def list_adopted_candidates(spec: SimulationSpec, adopted: AdoptedOrders) -> list[Candidate]:
    """Return the candidates that give `adopted`, for those of its creatures that are in `spec`."""
    ids_by_order: dict[tuple[str, str], list[str]] = {}
    for creature in list_searchable_creatures(spec):
        for order in adopted.get(creature.id, ()):
            ids_by_order.setdefault((creature.side or "", order), []).append(creature.id)
    return [Candidate(side, (*ids,), order) for (side, order), ids in ids_by_order.items()]


def list_candidates(
    spec: SimulationSpec, side: str, adopted: AdoptedOrders, baseline: Sequence[TrialResult]
) -> dict[Candidate, float]:
    """Return the candidates of `side` with their priors. `baseline` was played under `adopted`."""
    scene = spec.start
    members = [creature for creature in list_searchable_creatures(spec) if creature.side == side]
    uses = sum((result.uses for result in baseline), Counter())
    round_count = sum(result.rounds for result in baseline)
    priors: dict[Candidate, float] = {}
    side_priors: dict[str, dict[str, float]] = {}
    for group in group_creatures(members).values():
        ids = tuple([creature.id for creature in group])
        rates = defaultdict[str, float](float)
        for (name, choice), count in uses.items():
            if name in ids:
                rates[strip_mentions(choice)] += count / (round_count * len(ids))
        choices = _CreatureChoices(spec, group[0], rates)
        for order, prior in choices.iter_orders():
            if all(choices.is_compatible(order, _get_user_orders(scene, c)) for c in group):
                side_priors.setdefault(order, {}).update(dict.fromkeys(ids, prior))
                if not order.startswith("focus:"):
                    priors[Candidate(side, ids, order)] = _scale_prior(prior, ids, members)
    for order, by_id in side_priors.items():
        prior = sum(by_id.values()) / len(by_id)
        priors[Candidate(side, (*by_id,), order)] = _scale_prior(prior, by_id, members)
    for candidate in list_adopted_candidates(spec, adopted):
        if candidate.side == side:
            priors[candidate._replace(is_removal=True)] = LOW_PRIOR
    return {
        candidate: prior
        for candidate, prior in priors.items()
        if candidate.is_removal
        or not all(candidate.order in adopted.get(name, ()) for name in candidate.creature_ids)
    }


def _scale_prior(prior: float, ids: Collection[str], members: Collection[Creature]) -> float:
    """An order for part of a side has less effect."""
    return float(prior * (len(ids) / len(members)) ** 0.25)


def group_creatures(creatures: Sequence[Creature]) -> dict[str, list[Creature]]:
    """Return `creatures` by `count` group, or by id if they share no prefix and sheet."""
    by_prefix: dict[str, list[Creature]] = {}
    for creature in creatures:
        by_prefix.setdefault(re.sub(r"-\d+$", "", creature.id), []).append(creature)
    groups = {}
    for prefix, members in by_prefix.items():
        first, *others = (c.sheet.model_dump(exclude={"id", "name", "at"}) for c in members)
        if others and all(data == first for data in others):
            groups[prefix] = members
        else:
            groups |= {creature.id: [creature] for creature in members}
    return groups


def _get_user_orders(scene: AnyScene, creature: Creature) -> Orders:
    tactics = scene.tactics[creature.id]
    assert isinstance(tactics, Smart)
    return tactics.orders.merge_with_sheet(creature.sheet)


class _CreatureChoices:
    """One creature's forms, and their `rates`: the uses per round, by usage name."""

    def __init__(
        self, spec: SimulationSpec, creature: Creature, rates: Mapping[str, float]
    ) -> None:
        self._spec, self._creature, self._rates = spec, creature, rates
        self._scene = scene = copy_scene_for_actor(spec.start, creature.id)
        self._forms = [
            form
            for verb in scene.ruleset.verbs_by_name.values()
            if verb.is_tactical and verb.name not in UNRESTRICTED_VERBS
            for form in iter_forms(scene, scene.creatures[creature.id], verb)
        ]
        self._possessions = list_possessions(scene, creature)

    def iter_orders(self) -> Iterator[tuple[str, float]]:
        """Yield (order, prior)."""
        yield from self._iter_choice_orders()
        yield from self._iter_reaction_orders()
        yield "movement:hold", MEDIUM_PRIOR
        yield "movement:advance", MEDIUM_PRIOR
        if ranged_forms := [form for form in self._forms if _is_ranged_attack(form)]:
            is_shooter = self._sum_rates(ranged_forms) >= MAX_PREFER_RATE / 2
            yield "movement:keep-distance", HIGH_PRIOR if is_shooter else LOW_PRIOR
        yield from self._iter_focus_orders()

    def is_compatible(self, order: str, user_orders: Orders) -> bool:
        """Return whether `order` leaves every one of `user_orders` in effect."""
        kind, word = order.split(":")
        if kind in ("movement", "focus", "prefer") and getattr(user_orders, kind):
            return False
        user_words = [*user_orders.prefer, *user_orders.never, *user_orders.conserve]
        if kind == "prefer":  # A form that is both preferred and forbidden stays forbidden.
            forms = [form for form in self._forms if is_form_named(form, [word])]
            return word not in user_words and not any(
                is_form_named(form, user_orders.conserve) for form in forms
            )
        return word not in user_words and not any(
            is_form_named(form, [word]) and is_form_named(form, user_orders.prefer)
            for form in self._forms
        )

    def _iter_choice_orders(self) -> Iterator[tuple[str, float]]:
        tracker = self._spec.supply_trackers.get(self._creature.id)
        limited = [name for kind, name in (tracker.start if tracker else ()) if kind == "uses"]
        for word, (prior, is_plain) in self._list_choice_words().items():
            forms = [form for form in self._forms if is_form_named(form, [word])]
            rate = self._sum_rates(forms)
            if forms and rate < MAX_PREFER_RATE:
                yield f"prefer:{word}", prior if rate < MIN_NEVER_RATE else min(prior, MEDIUM_PRIOR)
            if rate >= MIN_NEVER_RATE:
                if not is_plain:
                    is_major = prior == HIGH_PRIOR or rate >= MAX_PREFER_RATE
                    yield f"never:{word}", MEDIUM_PRIOR if is_major else LOW_PRIOR
                if match_possessions([word], limited):
                    yield f"conserve:{word}", LOW_PRIOR

    def _sum_rates(self, forms: Sequence[AnyAttempt]) -> float:
        names = {list_usage_names(form)[-1] for form in forms}
        return sum(rate for name, rate in self._rates.items() if name in names)

    def _list_choice_words(self) -> dict[str, tuple[float, bool]]:
        """By the word that names some forms: its prior, and whether it is a plain attack."""
        words: dict[str, tuple[float, bool]] = {}
        for form in self._forms:
            if form.aim == "path":
                continue
            name, *opt_ins = list_usage_names(form)
            family, *modes = name.split(",")
            words.setdefault(slugify_form_name(family), self._classify_form(form, family))
            for mode in modes:
                words.setdefault(slugify_form_name(mode), (LOW_PRIOR, False))
            words |= dict.fromkeys(map(slugify_form_name, opt_ins), (MEDIUM_PRIOR, False))
        return {word: value for word, value in words.items() if word and value[0]}

    def _classify_form(self, form: AnyAttempt, family: str) -> tuple[float, bool]:
        """Return the prior of the first form of `family`, and whether it is a plain attack."""
        is_owned = slugify_form_name(family) in self._possessions
        is_limited = form.cost().uses is not None
        if form.action.verb == "attack" and form.aim == "enemy" and not is_limited:
            return (MEDIUM_PRIOR if is_owned else LOW_PRIOR / 2), True
        if is_owned or is_limited or form.action.verb == "use":
            return HIGH_PRIOR, False
        if form.aim != "nothing" or form.action.verb == "maneuver":
            return LOW_PRIOR, False
        # Drawing, dropping and reloading are the planner's means to an attack.
        return (0 if match_possessions([family], self._possessions) else LOW_PRIOR / 2), False

    def _iter_reaction_orders(self) -> Iterator[tuple[str, float]]:
        for word in list_reaction_ids(self._creature):
            is_taken = format_reaction_key(word) in self._rates
            yield f"{'never' if is_taken else 'prefer'}:{word}", LOW_PRIOR

    def _iter_focus_orders(self) -> Iterator[tuple[str, float]]:
        side, creatures = self._creature.side, self._spec.start.creatures.values()
        groups = group_creatures([c for c in creatures if c.counts_for_victory and c.side != side])
        if len(groups) > 1:
            for name in sorted(groups, key=lambda key: groups[key][0].hp)[:MAX_FOCUS_CANDIDATES]:
                yield f"focus:{name}", MEDIUM_PRIOR


def _is_ranged_attack(form: AnyAttempt) -> bool:
    """An ability that targets an enemy with no attack roll counts, since it may have a range."""
    if form.aim not in ("enemy", "area"):
        return False
    attack = form.attack()
    return (
        not {"ranged", "thrown"}.isdisjoint(attack.kinds) if attack else form.action.verb == "use"
    )
