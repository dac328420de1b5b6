"""Estimates what one creature's forms do to another, by rollouts of the real rules."""

from bisect import bisect_left
from functools import partial
from typing import Any, NamedTuple

from fracas.engine.choices.forms import build_attempt, find_action_objection
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import execution
from fracas.tactics.evaluation.abstract_states import AbstractState
from fracas.tactics.evaluation.creature_types import StateRegistry
from fracas.tactics.evaluation.forms import AbstractForm, perform_retreat
from fracas.tactics.evaluation.lazy_dict import LazyDict
from fracas.tactics.evaluation.outcomes import FormOutcome, RolloutSetup
from fracas.tactics.evaluation.rollouts import (
    ACTOR,
    BLOCKED,
    COMPANY_MASK,
    DISTANCE_UNIT,
    MAX_DISTANCE,
    OBSTRUCTION_MASK,
    PAIRED,
    RANKING_DISTANCES,
    ROLLOUT_COUNT,
    ROLLOUT_ERRORS,
    TARGET,
    THIRD,
    AttackContext,
    record_rollouts,
    run_rollouts,
)
from fracas.tactics.evaluation.samples import (
    RolloutResult,
    RolloutSample,
    SampleSet,
    replay_samples,
    select_sensitive_samples,
)

#: Damage per turn is the greater of melee damage and damage from this many squares.
RANGED_DISTANCE = 4
#: A form is evaluated at the next of these distances, or the nearest to it that is legal.
DISTANCE_BANDS = (1, 2, 4, 6, 10, 16, 30, 60, MAX_DISTANCE)
#: A creature with many attacks is evaluated at fewer distances, with fewer rollouts.
COARSE_BANDS, REDUCED_ROLLOUT_COUNT = (1, 2, 10, 30, 60, MAX_DISTANCE), 4
#: A move away from an enemy is evaluated for at most this many squares.
MAX_RETREAT_STEPS = 4


def round_up_to_band(context: AttackContext) -> AttackContext:
    """Return `context` with its distance rounded up to one of `DISTANCE_BANDS`."""
    distance, flags = divmod(context, DISTANCE_UNIT)
    return DISTANCE_BANDS[bisect_left(DISTANCE_BANDS, distance)] * DISTANCE_UNIT + flags


class _Evaluation(NamedTuple):
    outcome: FormOutcome
    samples: SampleSet
    #: Whether it holds for any target on which its samples end in the same way.
    is_portable: bool


class ActionEvaluators(LazyDict[tuple[AbstractState, AbstractState, bool], "ActionEvaluator"]):
    """Keyed by actor, target and whether they are on one side. They do not depend on weights."""

    def __init__(self, states: StateRegistry) -> None:
        super().__init__(states.counter, self._build_evaluator)
        self.states = states

    def _build_evaluator(self, key: tuple[AbstractState, AbstractState, bool]) -> ActionEvaluator:
        actor, target, friendly = key
        initial = actor.initial
        return ActionEvaluator(
            *key,
            None if actor is initial else self[initial, target, friendly],
            None if friendly or target is initial else self[actor, initial, False],
        )


class ActionEvaluator:
    """Evaluates the forms of one refreshed state against another.

    `outcomes[name, context]` is None for an illegal form. A `friendly` target is on the actor's
    side, at low hit points so that healing is measurable.
    """

    def __init__(
        self,
        actor: AbstractState,
        target: AbstractState,
        friendly: bool,
        initial_evaluator: ActionEvaluator | None,
        mirror_evaluator: ActionEvaluator | None,
    ) -> None:
        #: The evaluator of the actor's initial state. A form with the same label reuses its result.
        self._initial_evaluator = initial_evaluator
        #: The evaluator on the actor's mirror, on which the ranges of forms are measured.
        self._mirror_evaluator = mirror_evaluator
        self.actor, self.target, self.friendly = actor, target, friendly
        counter = actor.registry.counter
        action_set, is_large = actor.action_set, actor.creature_type.has_many_attacks
        self._bands: tuple[int, ...] = COARSE_BANDS if is_large else DISTANCE_BANDS
        self._rollout_count = REDUCED_ROLLOUT_COUNT if is_large else ROLLOUT_COUNT
        #: Keyed by name, because a form is the same before and after a move.
        self.forms = {form.name: form for form in (*action_set.attacks, *action_set.support_forms)}
        self.outcomes = LazyDict(counter, self._find_outcome)
        self._evaluations = LazyDict(counter, self._evaluate_form)
        self.legality = LazyDict(counter, self._is_legal)
        #: By form: whether it is legal at some distance.
        self.usability = LazyDict(counter, self._is_usable)
        #: Whether a form deals more total damage to two targets than to one.
        self.multi_target = LazyDict(counter, self._is_multi_target)
        self.multipliers = LazyDict(counter, self._compute_multiplier)
        self._provoked_damage = LazyDict(counter, self._compute_provoked_damage)

    def _build_setup(self, form: AbstractForm, context: AttackContext) -> RolloutSetup:
        is_wounded = self.friendly and not form.fills_area
        return RolloutSetup(self.actor, self.target, context, self.friendly, is_wounded)

    def _is_legal(self, key: tuple[AbstractForm, AttackContext]) -> bool:
        form, scene = key[0], self._build_setup(*key).build_scene()
        action = form.aim_at_target(scene.creatures[ACTOR], scene.creatures[TARGET])
        try:
            if find_action_objection(scene, action):
                return False
            if form.fills_area:
                return scene.creatures[TARGET] in scene.within(build_attempt(scene, action).area())
        except ROLLOUT_ERRORS:
            return False
        return True

    def _find_outcome(self, key: tuple[Any, AttackContext]) -> FormOutcome | None:
        evaluation = self._find_evaluation(*key)
        return evaluation.outcome if evaluation else None

    def _find_evaluation(self, name: Any, context: AttackContext) -> _Evaluation | None:
        form, (distance, flags) = self.forms.get(name), divmod(context, DISTANCE_UNIT)
        if not form or context & OBSTRUCTION_MASK == BLOCKED or distance > MAX_DISTANCE:
            return None
        mirror = self._mirror_evaluator
        evaluator = mirror if mirror and mirror.usability[form] else self
        if not evaluator.legality[form, context]:
            return None
        band = self._bands[bisect_left(self._bands, distance)]
        farthest = evaluator.find_legality_boundary(form, context, band)
        return self._evaluations[form, farthest * DISTANCE_UNIT + flags]

    def _is_usable(self, form: AbstractForm) -> bool:
        return any(self.legality[form, n * DISTANCE_UNIT] for n in (1, *RANKING_DISTANCES))

    def find_legality_boundary(self, form: AbstractForm, context: AttackContext, limit: int) -> int:
        """Return the greatest distance up to `limit` with the same legality as `context`."""
        nearest, flags = divmod(context, DISTANCE_UNIT)

        def is_different(distance: int) -> bool:
            legality = self.legality
            return legality[form, distance * DISTANCE_UNIT + flags] != legality[form, context]

        if not is_different(limit):
            return limit
        return bisect_left(range(limit), True, nearest + 1, key=is_different) - 1

    def _evaluate_form(self, key: tuple[AbstractForm, AttackContext]) -> _Evaluation | None:
        form, setup = key[0], self._build_setup(*key)
        if evaluation := (
            self._copy_initial_evaluation(*key)
            or self._derive_from_neighbor(form, setup)
            or self._derive_from_initial(form, setup)
            or self._derive_from_mirror(form, setup)
        ):
            return evaluation
        # An area may scatter, which takes more rolls.
        count = ROLLOUT_COUNT if form.fills_area else self._rollout_count
        rollouts = record_rollouts(setup.build_scene, form.perform_in_probe, count)
        if not rollouts:
            return None
        samples = [RolloutSample(rolls, setup.read_result(scene)) for scene, _, rolls in rollouts]
        outcome = setup.build_outcome(form, [run[:2] for run in rollouts])
        # A condition that comes with damage may depend on the target's threshold.
        is_portable = all(sample.result.up for sample in samples) and all(
            not outcome.damage and change.after.equipped_state is self.target
            for change in outcome.transitions
        )
        self.actor.registry.counter.entries += 5
        sample_set = select_sensitive_samples(samples, [chance for _, chance, _ in rollouts])
        return _Evaluation(outcome, sample_set, is_portable)

    def _copy_initial_evaluation(
        self, form: AbstractForm, context: AttackContext
    ) -> _Evaluation | None:
        initial = self._initial_evaluator
        original = initial.forms.get(form.name) if initial and not self.actor.deltas else None
        if not (initial and original and original.label == form.label):
            return None
        source = initial._find_evaluation(form.name, context)
        if not source or source.outcome.actor_state is not initial.actor:
            return None
        return source._replace(outcome=source.outcome._replace(actor_state=self.actor))

    def _derive_from_neighbor(self, form: AbstractForm, setup: RolloutSetup) -> _Evaluation | None:
        if source := self._find_neighbor_evaluation(form, setup.context):
            return self._replay_evaluation(source, form, setup)
        if not setup.context & OBSTRUCTION_MASK:
            return None
        source = self._find_evaluation(form.name, setup.context & ~OBSTRUCTION_MASK)
        evaluation = source and self._replay_evaluation(source, form, setup)
        # Cover that leaves the chance to hit unchanged may shield locations that the sample missed.
        return evaluation if source and evaluation and evaluation[0] is not source[0] else None

    def _derive_from_initial(self, form: AbstractForm, setup: RolloutSetup) -> _Evaluation | None:
        initial = self._initial_evaluator
        source = initial and initial._find_evaluation(form.name, setup.context)
        return self._replay_evaluation(source, form, setup, True) if source else None

    def _derive_from_mirror(self, form: AbstractForm, setup: RolloutSetup) -> _Evaluation | None:
        mirror, target = self._mirror_evaluator, self.target
        if not mirror or target is not target.initial or setup.context & OBSTRUCTION_MASK:
            return None
        source = mirror._find_evaluation(form.name, setup.context)
        if not (source and source.is_portable):
            return None
        transitions = [
            t._replace(before=target, after=target.apply_deltas(t.after.deltas).refreshed)
            for t in source.outcome.transitions
        ]
        outcome = source.outcome._replace(transitions=tuple(transitions))
        return self._replay_evaluation(source._replace(outcome=outcome), form, setup)

    def _replay_evaluation(
        self,
        source: _Evaluation,
        form: AbstractForm,
        setup: RolloutSetup,
        is_other_actor: bool = False,
    ) -> _Evaluation | None:
        """Return `source` adapted to `setup`, or None if its samples end in another way there."""
        compared_fields = len(RolloutResult._fields) - is_other_actor
        replay = replay_samples(
            source.samples,
            setup.build_scene,
            form.perform_in_probe,
            setup.read_result,
            compared_fields,
        )
        if not replay:
            return None
        outcome = source.outcome.scale_chances(replay.scale, self.actor.registry.counter)
        if is_other_actor:
            actor_fields = setup.read_actor_outcome(form, replay.scene, outcome.self_damage)
            outcome = FormOutcome(*outcome[:4], *actor_fields)
        return _Evaluation(outcome, replay.samples, source.is_portable)

    def _find_neighbor_evaluation(
        self, form: AbstractForm, context: AttackContext
    ) -> _Evaluation | None:
        """Return the evaluation one band nearer to the distance at which forms are ranked."""
        distance, flags = divmod(context, DISTANCE_UNIT)
        index = bisect_left(self._bands, distance)
        if distance <= 2:
            distances = [RANGED_DISTANCE, 1] if distance == 2 else [RANGED_DISTANCE]
        else:
            distances = [band for band in self._bands[index - 1 : index] if band >= RANGED_DISTANCE]
        evaluations = (
            self._find_evaluation(form.name, band * DISTANCE_UNIT + flags) for band in distances
        )
        return next(filter(None, evaluations), None)

    def _compute_multiplier(
        self, key: tuple[Any, AttackContext, AbstractState, AbstractState]
    ) -> float | None:
        """Return the damage multiplier for other states of the two, or for a third creature.

        The form's baseline damage must be positive. None means that the form becomes illegal.
        """
        name, context, actor, target = key
        baseline = self._find_evaluation(name, context & ~COMPANY_MASK)
        assert baseline is not None
        setup = RolloutSetup(actor, target, context, self.friendly)
        build, perform = setup.build_scene, self.forms[name].perform_in_probe
        if replay := replay_samples(baseline.samples, build, perform, setup.read_result, 1):
            return replay.scale
        count = ROLLOUT_COUNT if self.forms[name].fills_area else self._rollout_count
        rollouts = run_rollouts(build, perform, count)
        remaining = sum([target.get_health(scene, TARGET) * chance for scene, chance in rollouts])
        damage = max(0.0, round(target.full_health - remaining, 9))
        return damage / baseline.outcome.damage if rollouts else None

    def get_provoked_damage(self, move: AbstractForm, stride: int) -> float:
        """Return the mean damage that the actor takes for moving away from the target."""
        steps = min(MAX_RETREAT_STEPS, stride // 2)
        return self._provoked_damage[move.verb, move.words, move.params, steps]

    def _compute_provoked_damage(self, key: tuple[str, Any, Any, int]) -> float:
        build = RolloutSetup(self.actor, self.target, DISTANCE_UNIT, self.friendly).build_scene
        rollouts = run_rollouts(build, partial(perform_retreat, *key), ROLLOUT_COUNT // 2)
        before = self.actor.full_health
        return sum((before - self.actor.get_health(scene, ACTOR)) * p for scene, p in rollouts)

    def _is_multi_target(self, key: tuple[Any, AttackContext]) -> bool:
        form, context = self.forms[key[0]], key[1] & ~COMPANY_MASK
        setup = RolloutSetup(self.actor, self.target, context | PAIRED, self.friendly)

        def attack_both_targets(scene: AnyScene) -> None:
            actor, *targets = scene.creatures.values()
            execution.perform_action(scene, form.build_action(actor, *targets))

        single, target = self.outcomes[form.name, context], self.target
        before = target.full_health
        total_damage = sum(
            (before - target.get_health(scene, name)) * p
            for scene, p in run_rollouts(setup.build_scene, attack_both_targets)
            for name in (TARGET, THIRD)
        )
        return single is not None and total_damage > 1.5 * single.damage > 0
