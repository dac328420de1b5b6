"""Lists a creature's choices: each form on each target, with its cost or its objection."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from fracas.engine.actions.attempt import Aim
from fracas.engine.choices import forms, target_search
from fracas.engine.choices.forms import AnyAttempt, OptInChoice
from fracas.engine.model.actions import Action, Verb
from fracas.engine.model.costs import Cost, Objection
from fracas.engine.model.state import Creature
from fracas.engine.model.variants import Variant
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import execution, turn_order
from fracas.engine.visibility.knowledge import build_known_scene

#: A move that is illegal on this many squares is listed as barred.
MAX_DESTINATIONS = 400


class ActionChoice(NamedTuple):
    """One action. With an `objection` it is barred, and may lack a target."""

    action: Action
    #: The name of its form, and the same with its numbers.
    form: str
    label: str
    cost: Cost
    aim: Aim
    objection: Objection | None = None
    #: For a move, how far this cost goes, in half squares.
    stride: int = 0
    #: The opt-ins that may be added to it in `with=`. Each alone is also a choice of its own.
    opt_ins: tuple[OptInChoice, ...] = ()
    #: For a variant, its note, which ends its label.
    variant: str | None = None


def iter_choices(
    scene: AnyScene, actor: Creature, verb: Verb | None = None, *, barred: bool = False
) -> Iterator[ActionChoice]:
    """Yield the legal choices of `actor`, ignoring whose turn it is.

    With `barred`, a form with no legal target is yielded once, with its objection. A variant is
    yielded only if it is legal.
    """
    for form in forms.iter_forms(scene, actor, verb):
        for choice in iter_form_choices(form):
            if barred or not choice.objection:
                yield choice
    for listed_verb in (verb,) if verb else scene.ruleset.verbs_by_name.values():
        for form, variant in forms.iter_variants(scene, actor, listed_verb):
            choices = iter_variant_choices(form, variant)
            yield from (choice for choice in choices if not choice.objection)


def iter_variant_choices(form: AnyAttempt, variant: Variant) -> Iterator[ActionChoice]:
    """Yield `variant`, whose attempt is `form`, on each target that allows it, or else barred."""
    if variant.is_aimed:
        choices = _iter_legal_choices(form, _build_base_choice(form), [form.action])
    else:
        choices = iter_form_choices(form)
    for choice in choices:
        label = ", ".join(filter(None, (choice.label, variant.note)))
        yield choice._replace(label=label, variant=variant.note)


def iter_form_choices(form: AnyAttempt) -> Iterator[ActionChoice]:
    """Yield `form` on each legal target, or else once as barred."""
    base = _build_base_choice(form)._replace(opt_ins=tuple(forms.list_opt_ins(form)))
    if objection := forms.find_form_objection(form):
        yield base._replace(objection=objection)
    elif (aims := form.list_aims()) is not None:
        actions = [forms.aim_form(form, *targets) for targets in aims]
        yield from _iter_legal_choices(form, base, actions)
    elif form.aim == "path":
        yield from _iter_moves(form, base)
    elif form.aim == "nothing":
        yield from _iter_legal_choices(form, base, [form.action])
    elif form.aim == "area":
        yield from _iter_legal_choices(form, base, target_search.list_area_actions(form, 1))
    else:
        yield from _iter_legal_choices(form, base, target_search.list_creature_actions(form))


def _build_base_choice(form: AnyAttempt) -> ActionChoice:
    name = forms.format_with_opt_ins(form, form.form_name())
    # A label's numbers leave out what an opt-in changes, so they would mislead beside one.
    label = name if form.has_opt_ins() else form.label()
    return ActionChoice(form.action, name, label, form.compute_total_cost(), form.aim)


def _iter_legal_choices(
    form: AnyAttempt, base: ActionChoice, actions: Iterable[Action]
) -> Iterator[ActionChoice]:
    scene, first_objection, has_legal = form.scene, None, False
    for action in actions:
        if objection := forms.find_action_objection(scene, action):
            first_objection = first_objection or objection
        else:
            has_legal = True
            cost = forms.build_attempt(scene, action).compute_total_cost()
            yield base._replace(action=action, cost=cost)
    if not has_legal:
        rule = scene.ruleset.verbs_by_name[form.action.verb].rule
        reason = "nowhere to go" if form.aim == "path" else "no target for that"
        objection = first_objection or Objection(rule, f"{form.actor} has {reason}")
        yield base._replace(objection=objection)


def _iter_moves(form: AnyAttempt, base: ActionChoice) -> Iterator[ActionChoice]:
    """Yield one choice for each distance that has its own cost."""
    min_cost = 0
    for stride, cost, label in form.distances():
        choice = base._replace(label=label or base.label, cost=cost, stride=stride)
        if objection := form.find_cost_objection(cost):
            yield choice._replace(objection=objection)
        else:
            moves = target_search.iter_destinations(form, min_cost, stride)
            yield next(_iter_legal_choices(form, choice, islice(moves, MAX_DESTINATIONS)))
        min_cost = stride


def copy_scene_for_actor(
    scene: AnyScene, actor: str, side: str | None = None, new_turn: bool = True
) -> AnyScene:
    """Return a copy of `scene` as `side` knows it, in which to list `actor`'s choices.

    With `new_turn`, or if the actor has yet to start its turn, the turn has just begun.
    """
    scene_copy: AnyScene = build_known_scene(scene, side).copy()
    creature = scene_copy.creatures[actor]
    is_starting = new_turn or (not scene.table.begun and actor in turn_order.list_ready_ids(scene))
    if creature.can_act and is_starting:
        execution.reset_turn(scene_copy, creature)
    return scene_copy


def iter_player_choices(
    scene: AnyScene,
    actor: str,
    side: str | None = None,
    *,
    new_turn: bool = False,
    barred: bool = False,
) -> Iterator[ActionChoice]:
    """Yield the choices shown to a person, which are barred outside the actor's turn."""
    scene_copy = copy_scene_for_actor(scene, actor, side, new_turn)
    creature = scene_copy.creatures[actor]
    for verb in scene_copy.ruleset.verbs_by_name.values():
        if not verb.is_available_to(side):
            continue
        if not (objection := execution.find_turn_objection(scene_copy, creature, verb)):
            yield from iter_choices(scene_copy, creature, verb, barred=barred)
        elif barred:
            for form in forms.iter_forms(scene_copy, creature, verb):
                yield _build_base_choice(form)._replace(objection=objection)
