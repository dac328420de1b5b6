"""A creature's choices as buttons, one for each form, and its verbs with their parameters."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from fracas.analysis.advice.choices import describe_objection
from fracas.engine.actions.attempt import UNRESTRICTED_VERBS, spoken
from fracas.engine.choices.forms import (
    AnyAttempt,
    find_action_objection,
    find_form_objection,
    iter_forms,
    iter_variants,
    list_opt_ins,
)
from fracas.engine.choices.listing import iter_form_choices
from fracas.engine.model.actions import Action, Verb, list_words
from fracas.engine.model.costs import Cost, Objection
from fracas.engine.model.schema import iter_models
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns.execution import find_turn_objection
from fracas.mentions import strip_mentions


def list_choices_and_verbs(scene: AnyScene, creature: Creature, side: str | None) -> dict[str, Any]:
    """Return `verbs` and `choices`. A verb with no legal form has its first form's `refusal`."""
    verbs, choices = [], []
    for verb in scene.ruleset.verbs_by_name.values():
        if not verb.is_available_to(side):
            continue
        out_of_turn = find_turn_objection(scene, creature, verb)
        list_aimed = cache(partial(_list_aimed_variants, scene, creature, verb))
        verb_choices = [
            _describe_choice(form, out_of_turn, list_aimed)
            for form in iter_forms(scene, creature, verb)
            if form.action.get("with") is None
        ] or [_describe_unavailable_verb(creature, verb)]
        refusals = [choice["refusal"] for choice in verb_choices]
        choices += verb_choices
        verbs.append(
            {
                "name": verb.name,
                "words": list_words(verb.targets.words, scene, creature),
                "choices": {p.name: list_words(p.choices, scene, creature) for p in verb.params},
                "refusal": None if None in refusals else refusals[0],
            }
        )
    return {"verbs": verbs, "choices": choices}


def describe_form(form: AnyAttempt) -> dict[str, str]:
    """Return the form's name, the numbers that its label adds, and the full label."""
    name, label = _humanize_ids(form, form.form_name()), _humanize_ids(form, form.label())
    if not label.startswith(name):
        return {"name": label, "numbers": "", "label": label}
    return {"name": name, "numbers": label.removeprefix(name).lstrip(",: "), "label": label}


def _humanize_ids(form: AnyAttempt, text: str) -> str:
    """Replace item ids in `text`, as in 'Reload the stun-pistol', with spaced words."""
    text, sheet = strip_mentions(text), form.actor.sheet
    if "-" in text:
        for item_id in (*sheet.items, *(getattr(part, "id", "") for part in iter_models(sheet))):
            text = text.replace(item_id, item_id.replace("-", " "))
    return text


def split_action(action: Action) -> dict[str, Any]:
    """Return the verb, targets and parameters, each as it is written in a command."""
    params = {
        key: ("yes" if value else "no") if isinstance(value, bool) else str(value)
        for key, value in action.params
    }
    targets = str(action._replace(params=())).split()[2:]
    return {"verb": action.verb, "targets": targets, "params": params}


def _list_aimed_variants(scene: AnyScene, creature: Creature, verb: Verb) -> list[Action]:
    """Return the allowed variants of `verb` that have a target of their own, less that target."""
    return [
        form.action._replace(targets=form.action.targets[:-1])
        for form, variant in iter_variants(scene, creature, verb)
        if variant.is_aimed and not find_action_objection(scene, form.action)
    ]


def _describe_choice(
    form: AnyAttempt,
    turn_objection: Objection | None,
    list_aimed_actions: Callable[[], list[Action]],
) -> dict[str, Any]:
    objection, costs = turn_objection or find_form_objection(form), [form.cost()]
    # Skip the search for a legal square of a move or area: it is slow, and the player picks one
    # next. An undeclared verb's cost is known only once it is tried on a square.
    if not objection and form.aim == "path":
        move_costs = [distance.cost for distance in form.distances() if distance.stride]
        if affordable_costs := [cost for cost in move_costs if not form.find_cost_objection(cost)]:
            costs = affordable_costs
        else:
            rule = form.scene.ruleset.verbs_by_name[form.action.verb].rule
            objection = Objection(rule, f"{form.actor} has nowhere to go")
    elif not objection and form.aim != "area":
        first_choice = next(iter_form_choices(form))
        objection, costs = (
            first_choice.objection,
            costs if costs[0].actions else [first_choice.cost],
        )
        if objection and form.action in list_aimed_actions():  # Its only target is, say, a door.
            objection = None
    verb = form.scene.ruleset.verbs_by_name[form.action.verb]
    # A name's first part is the item used, as in 'Carbine, heavy attack'.
    item_name = _humanize_ids(form, form.form_name()).partition(", ")[0]
    return _build_button(form.action, form.aim, _format_cost_range(costs), objection) | {
        **describe_form(form),
        "group": item_name if form.listed else spoken(verb.name),
        "rare": not (form.listed and verb.is_tactical) or verb.name in UNRESTRICTED_VERBS,
        "opt_ins": [opt_in._asdict() for opt_in in list_opt_ins(form)],
    }


def _describe_unavailable_verb(creature: Creature, verb: Verb) -> dict[str, Any]:
    """Describe a verb with no form. It is still listed, so that the GM can force it."""
    objection = Objection(verb.rule, f"{creature} has no use for that now")
    aim = "creature" if verb.targets.least and verb.targets.creatures else "nothing"
    name = spoken(verb.name)
    words = {"name": name, "numbers": "", "label": name, "group": name, "rare": True}
    return _build_button(Action(creature, verb.name), aim, "", objection) | words | {"opt_ins": []}


def _build_button(
    action: Action, aim: str, cost: str, objection: Objection | None
) -> dict[str, Any]:
    refusal = describe_objection(objection)
    return split_action(action) | {"aim": aim, "spends": cost, "refusal": refusal}


def _format_cost_range(costs: list[Cost]) -> str:
    """Return text such as 'half or full action', for a move whose cost depends on distance."""
    *cheaper, last = dict.fromkeys(map(str, costs))
    return " or ".join([*(cost.removesuffix(" action") for cost in cheaper), last])
