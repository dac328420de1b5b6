"""Classifies the forms whose benefit is indirect: buffs for allies, zones, stances and screens."""

from typing import NamedTuple

from fracas.engine.abilities.catalog import list_traits
from fracas.engine.model.effect_definitions import TerrainDefinition
from fracas.engine.model.schema import EffectDefinition, iter_models
from fracas.engine.state.scene import AnyScene
from fracas.tactics.evaluation import support_effects
from fracas.tactics.evaluation.abstract_states import AbstractState
from fracas.tactics.evaluation.action_evaluator import ActionEvaluators
from fracas.tactics.evaluation.action_sets import MAX_DURATION, SelfAction
from fracas.tactics.evaluation.creature_types import CreatureType
from fracas.tactics.evaluation.forms import AbstractForm
from fracas.tactics.evaluation.lazy_dict import LazyDict
from fracas.tactics.evaluation.outcomes import FormOutcome, RolloutSetup
from fracas.tactics.evaluation.rollouts import (
    COVER,
    DISTANCE_UNIT,
    HAZE,
    RANKING_DISTANCES,
    SMOKE,
    AttackContext,
    run_rollouts,
)

#: How many rollouts reveal what kind of effect a form has.
CLASSIFICATION_ROLLOUT_COUNT = 4
#: The moments at which a stance can harm an enemy during that enemy's turn.
_DEFENSIVE_MOMENTS = ("attacked", "missed", "being-hit", "being-damaged", "wounded")


class Screen(NamedTuple):
    """Terrain that a form lays, which obstructs attacks."""

    obstruction: int
    rounds: int
    outcome: FormOutcome


class FormRole(NamedTuple):
    """The indirect effects of `form`, which is the form of a base state."""

    form: AbstractForm
    #: A context in which it reaches a creature.
    context: AttackContext
    helps_allies: bool
    sets_zone: bool
    screen: Screen | None


class SupportSet(NamedTuple):
    """The forms of one state that have an indirect benefit, each with its role."""

    buffs: list[tuple[AbstractForm, FormRole]]
    zones: list[tuple[AbstractForm, FormRole]]
    screens: list[tuple[AbstractForm, FormRole]]
    #: The self actions that give the actor an aura, and those that give it a harmful reaction.
    auras: list[SelfAction]
    stances: list[SelfAction]


class SupportModels(LazyDict[AbstractState, SupportSet | None]):
    """By state: its forms with an indirect benefit, or None. They do not depend on weights."""

    def __init__(self, evaluators: ActionEvaluators) -> None:
        self.evaluators, counter = evaluators, evaluators.states.counter
        super().__init__(counter, self._build_support_set)
        self._roles = LazyDict(counter, self._classify_form)
        self._terrain_weapon_ids = LazyDict(counter, _list_terrain_weapon_ids)
        #: By condition name.
        self.is_stance = LazyDict(counter, self._is_stance)
        self.effects = LazyDict(counter, support_effects.measure_support_effect)
        self.gained_auras = LazyDict(counter, support_effects.list_gained_auras)
        self.states_in_aura = LazyDict(counter, support_effects.find_state_in_aura)
        self.zone_outcomes = LazyDict(counter, support_effects.measure_zone_outcome)
        self.retaliation = LazyDict(counter, support_effects.measure_retaliation)

    def _build_support_set(self, state: AbstractState) -> SupportSet | None:
        action_set, rows = state.action_set, []
        attacks = [form for form in action_set.attacks if not form.base_form_key]
        forms = [form for form in attacks if form.fills_area]
        for weapon_id in self._terrain_weapon_ids[state.creature_type]:
            forms += [f for f in attacks if f.aim == "enemy" and f.is_named([weapon_id])][:1]
        for form in dict.fromkeys([*forms, *action_set.indirect_forms]):
            if role := self._roles[get_base_form(form)]:
                rows.append((form, role))
        self_actions = action_set.self_actions
        result = SupportSet(
            buffs=[row for row in rows if row[1].helps_allies],
            zones=[row for row in rows if row[1].sets_zone],
            screens=[row for row in rows if row[1].screen],
            auras=[action for action in self_actions if self.gained_auras[state, action.after]],
            stances=[
                action
                for action in self_actions
                if any(self.is_stance[name] for name in action.after.conditions - state.conditions)
            ],
        )
        return result if any(result) else None

    def _is_stance(self, condition: str) -> bool:
        """Return whether `condition` has a trigger that can attack or damage an enemy."""
        ability = self.evaluators.states.encounter.catalog.find_ability("conditions", condition)
        return any(
            isinstance(effect, EffectDefinition) and bool(effect.attack or effect.damage)
            for trigger in (ability.feature.triggers if ability else ())
            if trigger.of == "enemy" or trigger.on in _DEFENSIVE_MOMENTS
            for effect in iter_models(trigger)
        )

    def _classify_form(self, form: AbstractForm) -> FormRole | None:
        state = form.state
        legality = self.evaluators[state, state.initial, False].legality
        contexts = (distance * DISTANCE_UNIT for distance in (*RANKING_DISTANCES, 1))
        is_aimed = form.fills_area or form.aim == "enemy"
        context = next((c for c in contexts if is_aimed and legality[form, c]), DISTANCE_UNIT)
        setup = RolloutSetup(state, state.initial, context, form.aim != "enemy", is_wounded=True)
        rollouts = run_rollouts(
            setup.build_scene, form.perform_in_probe, CLASSIFICATION_ROLLOUT_COUNT
        )
        if not rollouts:
            return None
        outcome, scenes = setup.build_outcome(form, rollouts), [scene for scene, _ in rollouts]
        if outcome.damage > 0:
            return None
        # An effect on `allies` may have a predicate that the mirror target fails.
        is_buff = (
            bool(outcome.damage or outcome.transitions) or form in state.action_set.indirect_forms
        )
        return FormRole(
            form,
            context,
            helps_allies=is_buff and (form.fills_area or form.aim == "nothing"),
            sets_zone=any(owner for _, owner, _ in scenes[0].ruleset.zones(scenes[0])),
            screen=next(filter(None, (_read_screen(scene, outcome) for scene in scenes)), None),
        )


def get_base_form(form: AbstractForm) -> AbstractForm:
    """Return the same form in the base state, whose rollouts the other states share."""
    return form.state.base_state.action_set.forms_by_name.get(form.name, form)


def _list_terrain_weapon_ids(creature_type: CreatureType) -> list[str]:
    """Return the ids of the weapons and powers with a trait that lays terrain."""
    catalog, sheet = creature_type.registry.encounter.catalog, creature_type.sheet
    return [
        weapon.id
        for weapon in iter_models(sheet)
        if weapon is not sheet and hasattr(weapon, "id")
        for name in list_traits(weapon)
        if (trait := catalog.find_ability("traits", name))
        if any(isinstance(part, TerrainDefinition) for part in iter_models(trait.feature))
    ]


def _read_screen(scene: AnyScene, outcome: FormOutcome) -> Screen | None:
    """Return the obstructing terrain that a rollout laid in `scene`, if any."""
    table = scene.table
    rounds = table.overlays[0].round - table.round if table.overlays else MAX_DURATION
    for _, terrain in table.layout.painted:
        if terrain.name == "smoke":
            return Screen(SMOKE, rounds, outcome)
        if terrain.low_cover or terrain.fog or terrain.dark:
            return Screen(COVER if terrain.low_cover else HAZE, rounds, outcome)
    return None
