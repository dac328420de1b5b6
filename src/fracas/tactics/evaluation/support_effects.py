"""Rollouts of what an action does to an ally, or to an enemy during that enemy's turn."""

from typing import NamedTuple

from fracas.engine.abilities.effects.dispatch import run_effects
from fracas.engine.abilities.evaluation import FormulaScope
from fracas.engine.abilities.invocation import AbilityUse
from fracas.engine.abilities.triggers import trigger
from fracas.engine.model.schema import Aura, EffectDefinition
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import execution
from fracas.tactics.evaluation.abstract_states import AbstractState
from fracas.tactics.evaluation.action_evaluator import RANGED_DISTANCE
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.outcomes import FormOutcome, RolloutSetup, TargetTransition
from fracas.tactics.evaluation.rollouts import (
    ACTOR,
    DISTANCE_UNIT,
    TARGET,
    AttackContext,
    run_rollouts,
)


class SupportEffect(NamedTuple):
    """What a form does to a wounded creature. `healed` is negative for damage."""

    healed: float
    temp_hp: float
    transitions: tuple[TargetTransition, ...]


class GainedAura(NamedTuple):
    """An aura, with the condition that gives it."""

    condition: str
    aura: Aura
    rank: int


def measure_support_effect(
    key: tuple[AbstractForm, AbstractState, AttackContext, bool],
) -> SupportEffect | None:
    """Return the effect for (form, target, context, whether the target is an ally), if any."""
    form, target, context, is_ally = key
    setup = RolloutSetup(form.state, target, context, is_ally, is_wounded=True)

    def build_critical_scene() -> AnyScene:
        """A predicate may require fewer hit points than `wounded_hp`."""
        scene = setup.build_scene()
        scene.assumed_numbers = (scene.assumed_numbers or {}) | {(TARGET, "hp"): 0}
        return scene

    rollouts = run_rollouts(setup.build_scene, form.perform_in_probe)
    if not (rollouts := rollouts or run_rollouts(build_critical_scene, form.perform_in_probe)):
        return None
    outcome = setup.build_outcome(form, rollouts)
    temp_hp = sum([scene.creatures[TARGET].temp_hp * chance for scene, chance in rollouts])
    effect = SupportEffect(round(-outcome.damage - temp_hp, 9), temp_hp, outcome.transitions)
    return effect if any(effect) else None


def list_gained_auras(key: tuple[AbstractState, AbstractState]) -> list[GainedAura]:
    """Return the auras of the conditions that the second state has and the first lacks."""
    before, after = key
    catalog, auras = before.registry.encounter.catalog, []
    for name in sorted(after.conditions - before.conditions):
        if ability := catalog.find_ability("conditions", name):
            auras += [GainedAura(name, aura, ability.rank) for aura in ability.feature.auras]
    return auras


def find_state_in_aura(key: tuple[GainedAura, AbstractState, AbstractState]) -> AbstractState:
    """For (aura, owner, recipient), return the recipient with the aura's modifiers as an effect."""
    (name, aura, rank), owner, recipient = key

    def apply_modifiers(scene: AnyScene) -> None:
        scope = FormulaScope(scene.creatures[ACTOR], scene.creatures[TARGET], None, rank)
        effect = EffectDefinition.model_validate({"modifiers": aura.modifiers})
        run_effects(scene, [effect], AbilityUse(f"{name}-aura", "homebrew.modifier", scope))

    build = RolloutSetup(owner, recipient, DISTANCE_UNIT).build_scene
    rollouts = run_rollouts(build, apply_modifiers, 1)
    return recipient.read_successor(rollouts[0][0], TARGET) if rollouts else recipient


def measure_zone_outcome(key: tuple[AbstractForm, AbstractState]) -> FormOutcome | None:
    """For (form, enemy), return the outcome if the enemy steps toward the actor in its zone."""
    form, enemy = key
    if not (modes := enemy.action_set.movement_modes):
        return None

    def watch_approach(scene: AnyScene) -> None:
        form.perform_in_probe(scene)
        scene.run_steps()
        execution.reset_turn(scene, mover := scene.creatures[TARGET])
        (x, y), move = mover.at, modes[0].moves[0][0]
        execution.perform_action(scene, move.build_action(mover, (x - 1, y)))

    setup = RolloutSetup(form.state, enemy, RANGED_DISTANCE * DISTANCE_UNIT)
    rollouts = run_rollouts(setup.build_scene, watch_approach)
    return setup.build_outcome(form, rollouts) if rollouts else None


def measure_retaliation(key: tuple[AbstractForm, AbstractState, AttackContext]) -> float:
    """For (attack, defender, context), return the attacker's mean loss of health in its turn."""
    form, defender, context = key

    def play_turn(scene: AnyScene) -> None:
        trigger(scene, scene.creatures[ACTOR], "turn-start")
        scene.then(form.perform_in_probe)
        scene.run_steps()
        trigger(scene, scene.creatures[ACTOR], "turn-end")

    attacker = form.state
    rollouts = run_rollouts(RolloutSetup(attacker, defender, context).build_scene, play_turn)
    return sum([(attacker.full_health - attacker.get_health(s, ACTOR)) * p for s, p in rollouts])
