"""A form of a verb as available in an abstract state, independent of any scene."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from fracas.board import Square
from fracas.engine.actions.attempt import Attempt
from fracas.engine.choices.forms import AnyAttempt, format_with_opt_ins
from fracas.engine.model.actions import Action
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import execution
from fracas.tactics.evaluation.rollouts import ACTOR, ROLLOUT_ERRORS, TARGET
from fracas.tactics.orders import is_choice_named

if TYPE_CHECKING:
    from fracas.tactics.evaluation.abstract_states import AbstractState


class AbstractForm:
    def __init__(self, state: AbstractState, form: AnyAttempt, name_counts: Counter[Any]) -> None:
        self.state, self.aim = state, form.aim
        _, self.verb, self.words, self.params = form.action
        name = self.verb, format_with_opt_ins(form, form.form_name())
        name_counts[name] += 1
        #: A key that is stable across states, unlike `params`, which depend on the held items.
        self.name = (*name, name_counts[name])
        #: The name prefix that all forms of one weapon share.
        self.family = name[1].partition(",")[0]
        self.label = format_with_opt_ins(form, form.label())
        #: For a form with opt-ins, the verb and name of the same form without them.
        self.base_form_key = (self.verb, form.form_name()) if form.has_opt_ins() else None
        self.cost, supply = form.cost(), form.find_scarcest_supply()
        #: The name of the limited resource that it spends, if any.
        self.supply_name = supply.name if supply else None
        self.is_limited = supply is not None
        self.is_preferred = False
        #: An area centered on its user has the aim `nothing`.
        self.fills_area = form.aim == "area" or (form.aim == "nothing" and _has_area(form))
        targets = form.scene.ruleset.verbs_by_name[self.verb].targets
        self.takes_squares, self.takes_creatures = targets.squares, targets.creatures
        self.missing_target_count = targets.least - len(self.words)
        self.max_target_count = targets.most - len(self.words)
        #: Only a verb that overrides `list_aims` is given several targets.
        self.takes_several = targets.most > 1 and type(form).list_aims is not Attempt.list_aims
        self.distances = form.distances() if form.aim == "path" else ()

    def copy_for_state(self, state: AbstractState) -> AbstractForm:
        """Return the same form for `state`, which is later in the turn or has the same forms."""
        form = object.__new__(AbstractForm)
        form.__dict__.update(vars(self), state=state)
        form.__dict__.pop("paid_state", None)
        if state.orders is not self.state.orders:
            form.is_preferred = self.is_named(state.orders.prefer)
        return form

    def is_named(self, words: Sequence[str]) -> bool:
        return is_choice_named(self.verb, self.name[1], words)

    def uses_ability(self, ids: Collection[str]) -> bool:
        """Return whether the form is the action, or has the opt-in, of one of the abilities."""
        opt_ins = str(dict(self.params).get("with", "")).split(",")
        return any(str(word).partition("(")[0] in ids for word in (*self.words, *opt_ins))

    def build_action(self, actor: Creature, *targets: Any) -> Action:
        return Action(actor, self.verb, self.words + targets, self.params)

    def aim_area(self, actor: Creature, aim: Square | Creature) -> Action:
        """Return the action for an area. One that is centered on its user ignores `aim`."""
        return self.build_action(actor, *([aim] if self.aim == "area" else []))

    def aim_at_target(self, actor: Creature, target: Creature) -> Action:
        """Return the action that aims this form at the single creature `target`."""
        if self.aim == "nothing":
            return self.build_action(actor)
        if self.aim == "area" and not self.takes_creatures:
            return self.build_action(actor, target.at)
        return self.build_action(actor, *[target] * max(1, self.missing_target_count))

    def perform_in_probe(self, scene: AnyScene, target_id: str = TARGET) -> None:
        creatures = scene.creatures
        execution.perform_action(scene, self.aim_at_target(creatures[ACTOR], creatures[target_id]))

    @cached_property
    def paid_state(self) -> AbstractState | None:
        """The state after its cost is paid, or None if it cannot be paid."""
        return self.state.apply_cost(self.cost)

    @property
    def stride(self) -> int:
        """How far its user can still move after it, in half squares."""
        return self.paid_state.action_set.stride if self.paid_state else 0


def perform_retreat(verb: str, words: Any, params: Any, steps: int, scene: AnyScene) -> None:
    """Move the actor of a probe scene `steps` squares straight away from `TARGET_SQUARE`."""
    actor = scene.creatures[ACTOR]
    x, y = actor.at
    path = [(x - step, y) for step in range(1, steps + 1)]
    execution.perform_action(scene, Action(actor, verb, (*words, *path), params))


def _has_area(form: AnyAttempt) -> bool:
    try:
        return bool(form.area())
    except ROLLOUT_ERRORS:
        return False
