"""Builds the scene of a form's rollouts, and summarizes their final scenes."""

from functools import partial
from math import sqrt
from typing import Any, NamedTuple

from fracas.engine.state.scene import AnyScene
from fracas.tactics.evaluation.abstract_states import AbstractState
from fracas.tactics.evaluation.action_sets import EffectSpan, compute_effect_span
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.lazy_dict import EntryCounter, LazyDict
from fracas.tactics.evaluation.rollouts import (
    ACTOR,
    COMPANY_MASK,
    DISTANCE_UNIT,
    FLANKED,
    OBSTRUCTION_MASK,
    PAIRED,
    TARGET,
    TARGET_SQUARE,
    THIRD,
    AttackContext,
    build_probe_scene,
    get_actor_square,
)
from fracas.tactics.evaluation.samples import RolloutResult

#: Only this many of a target's most probable successor states count, above this probability.
MAX_TRANSITIONS, MIN_TRANSITION_CHANCE = 2, 0.04


class TargetTransition(NamedTuple):
    """A possible change of the target's abstract state."""

    before: AbstractState
    after: AbstractState
    chance: float
    span: EffectSpan | None


class FormOutcome(NamedTuple):
    #: By the target's health: the fraction of its strength that it loses.
    strength_loss: LazyDict[int, float]
    #: The mean loss of health. Healing is negative.
    damage: float
    transitions: tuple[TargetTransition, ...]
    #: The mean damage to the actor, and its most probable successor state.
    self_damage: float
    actor_state: AbstractState
    actor_span: EffectSpan | None
    #: Whether it moves the actor next to the target, as a charge does.
    closes_distance: bool

    def scale_chances(self, scale: float, counter: EntryCounter) -> FormOutcome:
        """Return the outcome if each effect on the target is `scale` times as probable."""
        if scale == 1:
            return self
        losses = self.strength_loss
        return self._replace(
            strength_loss=LazyDict(counter, lambda health: min(1.0, scale * losses[health])),
            damage=scale * self.damage,
            transitions=tuple(
                [t._replace(chance=min(1.0, scale * t.chance)) for t in self.transitions]
            ),
        )


def _compute_strength_loss(losses: dict[int, float], health: int) -> float:
    """Return the fraction of sqrt(`health`) lost. `losses` maps a loss to its probability."""
    remaining = sum([p * sqrt(health - loss) for loss, p in losses.items() if loss < health])
    return 1 - remaining / sqrt(health)


class RolloutSetup(NamedTuple):
    """The starting conditions of a rollout, with which its final scene is compared."""

    actor: AbstractState
    target: AbstractState
    context: AttackContext
    #: Whether the target is on the actor's side, and whether it starts at its `wounded_hp`.
    friendly: bool = False
    is_wounded: bool = False

    def build_scene(self) -> AnyScene:
        actor, target, context, friendly, is_wounded = self
        at = get_actor_square(context // DISTANCE_UNIT, actor.space)
        side, hp = ACTOR if friendly else TARGET, target.wounded_hp if is_wounded else None
        creatures = [
            actor.build_creature(ACTOR, ACTOR, at),
            target.build_creature(TARGET, side, TARGET_SQUARE, hp),
        ]
        if company := context & COMPANY_MASK:
            x, y = TARGET_SQUARE
            third_square = (x + target.space, y) if company == FLANKED else (x, y + target.space)
            third = target if company == PAIRED else actor.initial
            third_side = side if company == PAIRED else ACTOR
            creatures.append(third.build_creature(THIRD, third_side, third_square))
        marks = actor.build_marks(ACTOR, at) if actor.owned_marks else ()
        marks += target.build_marks(TARGET, TARGET_SQUARE) if target.owned_marks else ()
        space = max(actor.space, target.space)
        encounter = actor.probe_board.get_encounter(context & OBSTRUCTION_MASK, space)
        scene = build_probe_scene(encounter, creatures, marks)
        actor.assume_variables(scene, ACTOR)
        if not is_wounded:
            target.assume_variables(scene, TARGET)
        return scene

    def read_result(self, scene: AnyScene) -> RolloutResult:
        user, defender, target = scene.creatures[ACTOR], scene.creatures[TARGET], self.target
        after = target.read_successor(scene, TARGET).refreshed
        changes: tuple[Any, ...] = ()
        if after is not target:
            changes = (after.deltas, after.equipped_state is target.equipped_state)
        actor = self.actor.read_successor(scene), user.hp, self._has_closed_distance(scene)
        return RolloutResult(self._compute_health_loss(scene), defender.up, changes, actor)

    def build_outcome(
        self, form: AbstractForm, rollouts: list[tuple[AnyScene, float]]
    ) -> FormOutcome:
        """Aggregate `rollouts`, which are (scene, probability) pairs."""
        actor, self_damage = self.actor, 0.0
        losses: dict[int, float] = {}
        for scene, chance in rollouts:
            loss = self._compute_health_loss(scene)
            losses[loss] = losses.get(loss, 0) + chance
            # Whether an area includes its user depends on the real aim.
            if scene.creatures[ACTOR].hp != actor.creature_type.sheet.hp and not form.fills_area:
                self_damage += chance * (actor.full_health - actor.get_health(scene, ACTOR))
        likeliest = max(rollouts, key=lambda run: (run[0].creatures[ACTOR].up, run[1]))[0]
        strength_loss = LazyDict(actor.registry.counter, partial(_compute_strength_loss, losses))
        damage = sum(loss * chance for loss, chance in losses.items())
        return FormOutcome(
            strength_loss,
            damage,
            self._list_transitions(rollouts),
            self_damage,
            *self.read_actor_outcome(form, likeliest, self_damage),
        )

    def read_actor_outcome(
        self, form: AbstractForm, scene: AnyScene, self_damage: float
    ) -> tuple[AbstractState, EffectSpan | None, bool]:
        """Return the last three fields of a `FormOutcome`."""
        actor, user = self.actor, scene.creatures[ACTOR]
        # Spent ammunition and uses do not count as a change of state.
        successor = actor.creature_type.copy_counts(actor.read_successor(scene), actor).refreshed
        if (form.fills_area and user.hp != actor.creature_type.sheet.hp) or self_damage:
            successor = actor
        return successor, compute_effect_span(user, actor), self._has_closed_distance(scene)

    def _list_transitions(
        self, rollouts: list[tuple[AnyScene, float]]
    ) -> tuple[TargetTransition, ...]:
        target = self.target
        states: dict[tuple[AbstractState, EffectSpan | None], float] = {}
        for scene, chance in rollouts:
            defender = scene.creatures[TARGET]
            after = target.read_successor(scene, TARGET)
            if after is not target and defender.up and after.refreshed is not target:
                state = after.refreshed, compute_effect_span(defender, target)
                states[state] = states.get(state, 0) + chance
        likeliest = sorted(states.items(), key=lambda state: -state[1])[:MAX_TRANSITIONS]
        transitions = (TargetTransition(target, after, p, span) for (after, span), p in likeliest)
        return tuple([t for t in transitions if t.chance >= MIN_TRANSITION_CHANCE])

    def _compute_health_loss(self, scene: AnyScene) -> int:
        target = self.target
        hp = target.wounded_hp if self.is_wounded else target.creature_type.sheet.hp
        before = hp + target.health_model.reserve if target.up else 0
        return before - target.get_health(scene, TARGET)

    def _has_closed_distance(self, scene: AnyScene) -> bool:
        beside = get_actor_square(1, self.actor.space)
        return self.context >= 2 * DISTANCE_UNIT and scene.creatures[ACTOR].at == beside
