"""The forms available in an abstract state, grouped by purpose, with their successor states."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from fracas.engine.abilities.sources import get_ability_index
from fracas.engine.actions.attempt import UNRESTRICTED_VERBS
from fracas.engine.choices.forms import (
    AnyAttempt,
    build_attempt,
    find_action_objection,
    find_form_objection,
    iter_forms,
)
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.tactics.evaluation.forms import AbstractForm, perform_retreat
from fracas.tactics.evaluation.rollouts import (
    ACTOR,
    RANKING_DISTANCES,
    ROLLOUT_ERRORS,
    run_rollouts,
)

if TYPE_CHECKING:
    from fracas.tactics.evaluation.abstract_states import AbstractState

MAX_FORMS_PER_VERB = 200
#: No move is planned farther than this, in half squares.
MAX_STRIDE = 80
#: An effect's duration is capped at this many turns.
MAX_DURATION = 10


class EffectSpan(NamedTuple):
    """An effect's remaining duration: its bearer's turns, and rounds of others' attacks."""

    turns: float
    rounds: float


def compute_effect_span(bearer: Creature, before: AbstractState) -> EffectSpan | None:
    """Return the longest span of the effects gained since `before`. None if any is untimed.

    It is also None if there is no new effect.
    """
    old = before.effects
    spans = []
    for effect in bearer.effects:
        if effect not in old:
            if not (until := effect.until):
                return None
            turns, at_end = min(MAX_DURATION, until.turns), until.edge == "end"
            if until.who != ACTOR:
                spans.append(EffectSpan(turns if at_end else turns - 1, turns - 0.5))
            else:
                rounds = turns - 1 if at_end else turns
                spans.append(EffectSpan(turns - 1 if bearer.id == ACTOR else rounds, rounds))
    return max(spans, default=None)


class SelfAction(NamedTuple):
    """A form that changes only its user, such as standing up, aiming or healing."""

    form: AbstractForm
    #: The most probable changed state, its probability, and its duration.
    after: AbstractState
    chance: float
    span: EffectSpan | None
    #: The mean health restored, and the part of it that is temporary hit points.
    healed: float
    temp_hp: float
    #: Whether it costs no actions.
    is_free: bool


class MovementMode(NamedTuple):
    """The moves that lead to the same state, each with its stride in half squares."""

    after: AbstractState
    stride: int
    moves: tuple[tuple[AbstractForm, int], ...]


class ActionSet:
    """The forms that a state allows, excluding those that orders forbid.

    Few states query the rules. One that is later in the turn keeps the forms that it can still pay
    for, and others copy those of `AbstractState.form_source`. The chosen action is always
    validated against the real scene.
    """

    def __init__(self, state: AbstractState) -> None:
        self.state, self.is_refreshed = state, state.refreshed is state
        self._unconditional: list[AbstractForm] = []
        self.forms: list[AbstractForm]
        if not self.is_refreshed:
            all_forms = state.refreshed.action_set.forms
            self.forms = [
                form.copy_for_state(state) for form in all_forms if state.apply_cost(form.cost)
            ]
        elif not state.up or state.form_source is state:
            self.forms = list(self._iter_forms(state.build_scene())) if state.up else []
        else:
            source, never = state.form_source.action_set, state.orders.never
            self.forms = [f.copy_for_state(state) for f in source.forms if not f.is_named(never)]
            self._unconditional = source._unconditional
        state.registry.counter.entries += 2 + 2 * len(self.forms)
        self.support_forms = [form for form in self.forms if form.aim in ("ally", "creature")]

    @cached_property
    def attacks(self) -> list[AbstractForm]:
        """Excludes any attack that is both free and unlimited, which would repeat forever."""
        aimed = [f for f in self.forms if f.aim in ("enemy", "creature") or f.fills_area]
        return [
            f for f in aimed if f.paid_state and (f.paid_state is not self.state or f.is_limited)
        ]

    @cached_property
    def conditional_names(self) -> set[Any]:
        """The aimed forms of conditional abilities that are legal on a mirror at some distance."""
        ids = self.state.reader.conditional_ids
        aimed = [f for f in self.forms if f.fills_area or f.aim not in ("nothing", "path")]
        return {
            form.name
            for form in aimed
            if form.uses_ability(ids) and (form.base_form_key or self._is_legal_on_mirror(form))
        }

    def _is_legal_on_mirror(self, form: AbstractForm) -> bool:
        for distance in (1, *RANKING_DISTANCES):
            scene = self.state.build_scene(distance)
            actor, target = scene.creatures.values()
            target.side = actor.side if form.aim == "ally" else target.side
            target.hp = self.state.wounded_hp
            with suppress(*ROLLOUT_ERRORS):
                if not find_action_objection(scene, form.aim_at_target(actor, target)):
                    return True
        return False

    @cached_property
    def signature(self) -> list[Any]:
        return [(form.name, form.params, form.cost, form.distances) for form in self.forms]

    @cached_property
    def attacks_by_name(self) -> dict[Any, AbstractForm]:
        return {form.name: form for form in self.attacks}

    @cached_property
    def forms_by_name(self) -> dict[Any, AbstractForm]:
        return {form.name: form for form in self.forms}

    @cached_property
    def indirect_forms(self) -> list[AbstractForm]:
        """The forms that affect a group of allies or lay terrain, unless free and unlimited."""
        ids = self.state.reader.indirect_ids
        forms = [form for form in self.forms if form.uses_ability(ids)] if ids else []
        return [f for f in forms if f.paid_state is not self.state or f.is_limited]

    def _iter_forms(self, scene: AnyScene) -> Iterator[AbstractForm]:
        state, name_counts = self.state, Counter[Any]()
        adjacent_scene = state.build_scene(1)
        for verb in scene.ruleset.verbs_by_name.values():
            if verb.name in UNRESTRICTED_VERBS or verb.ruling:
                continue
            for candidate in _list_verb_forms(scene, verb):
                form = AbstractForm(state, candidate, name_counts)
                if not _is_disallowed(scene, form, candidate):
                    self._unconditional.append(form)
                    yield form
                elif not _is_disallowed(adjacent_scene, form):
                    yield form

    def has_disallowed_form(self, scene: AnyScene) -> bool:
        """Return whether `scene` disallows a form that this state allows."""
        return any(_is_disallowed(scene, form) for form in self._unconditional)

    @cached_property
    def self_actions(self) -> list[SelfAction]:
        forms = [f for f in self.forms if f.aim == "nothing" and f.missing_target_count <= 0]
        forms += self.support_forms
        if self.is_refreshed:
            return list(filter(None, map(self._evaluate_self_action, forms)))
        by_name = {a.form.name: a for a in self.state.refreshed.action_set.self_actions}
        actions = [self._adapt_self_action(by_name[f.name], f) for f in forms if f.name in by_name]
        return list(filter(None, actions))

    def _adapt_self_action(self, action: SelfAction, form: AbstractForm) -> SelfAction | None:
        """Return `action` for this state's budget. One that restores actions is re-evaluated."""
        paid = action.form.paid_state
        if form.paid_state and paid and action.after.copy_with_budget(paid) is action.after:
            return action._replace(form=form, after=action.after.copy_with_budget(form.paid_state))
        return self._evaluate_self_action(form)

    def _evaluate_self_action(self, form: AbstractForm) -> SelfAction | None:
        state, perform = self.state, partial(form.perform_in_probe, target_id=ACTOR)
        rollouts = run_rollouts(state.build_scene, perform, 8)
        rollouts = rollouts or run_rollouts(partial(state.build_scene, 1), perform, 8)
        before, healed = state.wounded_hp + state.health_model.reserve, 0.0
        chances: dict[tuple[AbstractState, EffectSpan | None], float] = {}
        for scene, chance in rollouts:
            after = state.read_successor(scene)
            healed += chance * (state.get_health(scene, ACTOR) - before)
            key = after, compute_effect_span(scene.creatures[ACTOR], state)
            chances[key] = chances.get(key, 0) + chance
        changed = [key for key in chances if self._can_help(key[0])]
        # The abstract state may omit a pool, whose payoff only an order can then reach.
        if not (changed or healed > 0 or (chances and form.is_preferred and _uses_pool(form))):
            return None
        after, span = likeliest = max(changed or chances, key=chances.__getitem__)
        temp_hp = sum([scene.creatures[ACTOR].temp_hp * chance for scene, chance in rollouts])
        is_free = form.paid_state is state
        if is_free and not form.is_limited and (len(chances) > 1 or not changed):
            return None  # It could be repeated forever.
        return SelfAction(form, after, chances[likeliest], span, healed, temp_hp, is_free)

    def _can_help(self, after: AbstractState) -> bool:
        """Return whether `after` may be useful. Dropping an item must enable a new attack."""
        before = self.state.refreshed
        if after.refreshed is before or not after.is_fighting:
            return False
        if after.equipped_state is before.equipped_state or after.is_nearer_initial(before):
            return True
        old, new = (
            {form.label for form in state.base_state.action_set.attacks}
            for state in (before, after)
        )
        return len(after.owned_marks) <= len(before.owned_marks) and not new <= old

    @cached_property
    def movement_modes(self) -> list[MovementMode]:
        state, by_state = self.state, dict["AbstractState", list[tuple[AbstractForm, int]]]()
        for form in self.forms:
            for stride, cost, _ in form.distances:
                stride = min(stride, MAX_STRIDE)
                paid = state.apply_cost(cost)
                if stride < 2 or not paid:
                    continue
                # The probe board rejects a move that must start beside an enemy or cover.
                after = (self.is_refreshed and self._find_state_after_move(form, stride)) or paid
                if after is not state:
                    by_state.setdefault(after, []).append((form, stride))
        return [
            MovementMode(after, max(n for _, n in moves), (*moves,))
            for after, moves in by_state.items()
        ]

    def _find_state_after_move(self, form: AbstractForm, stride: int) -> AbstractState | None:
        perform_move = partial(perform_retreat, form.verb, form.words, form.params, stride // 2)
        rollouts = run_rollouts(self.state.build_scene, perform_move, 1)
        return self.state.read_successor(rollouts[0][0]) if rollouts else None

    @cached_property
    def stride(self) -> int:
        """The maximum distance of one move."""
        return max((mode.stride for mode in self.movement_modes), default=0)

    @cached_property
    def double_stride(self) -> int:
        """The maximum distance of two moves."""
        return max(
            (mode.stride + mode.after.action_set.stride for mode in self.movement_modes), default=0
        )

    @cached_property
    def has_only_self_actions(self) -> bool:
        """Whether it has no attack, support form or move."""
        return not any((self.attacks, self.support_forms, self.movement_modes, self.indirect_forms))

    @cached_property
    def is_empty(self) -> bool:
        return self.has_only_self_actions and not self.self_actions


def _list_verb_forms(scene: AnyScene, verb: Any) -> Iterable[AnyAttempt]:
    try:
        return list(islice(iter_forms(scene, scene.creatures[ACTOR], verb), MAX_FORMS_PER_VERB))
    except ROLLOUT_ERRORS:
        return ()


def _uses_pool(form: AbstractForm) -> bool:
    """Return whether `form` is an ability that changes a pool, and imposes no lasting effect."""
    scene = form.state.build_scene()
    abilities = get_ability_index(scene, scene.creatures[ACTOR]).actions
    return any(
        (action.spend or any(effect.counter for effect in action.effects))
        and not any(effect.condition or effect.modifiers for effect in action.effects)
        for name, ability in abilities.items()
        if form.uses_ability([name]) and (action := ability.feature.action)
    )


def _is_disallowed(
    scene: AnyScene, form: AbstractForm, candidate: AnyAttempt | None = None
) -> bool:
    try:
        attempt = candidate or build_attempt(scene, form.build_action(scene.creatures[ACTOR]))
        return bool(find_form_objection(attempt))
    except ROLLOUT_ERRORS:
        return True
