"""Enumerates a creature's forms, and finds the objections to each."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from fracas.board import Square
from fracas.engine.abilities import opt_ins
from fracas.engine.actions.attempt import Attempt
from fracas.engine.model.actions import Action, Verb
from fracas.engine.model.costs import Objection
from fracas.engine.model.fields import spoken
from fracas.engine.model.state import Creature
from fracas.engine.model.variants import Variant
from fracas.engine.state.scene import AnyScene
from fracas.errors import IllegalAction, InputError

AnyAttempt = Attempt[Any, Any]


def build_attempt(scene: AnyScene, action: Action, at: Square | None = None) -> AnyAttempt:
    """Return the `Attempt` of `action`, as if the actor stood on `at`."""
    return scene.ruleset.verbs_by_name[action.verb].attempt(scene, action, at)


def to_objection(error: InputError) -> Objection:
    return Objection(error.rule if isinstance(error, IllegalAction) else "", error.marked_message)


def find_action_objection(
    scene: AnyScene, action: Action, at: Square | None = None
) -> Objection | None:
    """Return the first objection to `action`, ignoring whose turn it is. Changes nothing."""
    try:
        return build_attempt(scene, action, at).find_objection()
    except InputError as error:
        return to_objection(error)


def iter_forms(scene: AnyScene, actor: Creature, verb: Verb | None = None) -> Iterator[AnyAttempt]:
    """Yield the forms of `verb`, or of all verbs, legal or not. None has a target yet."""
    for listed_verb in (verb,) if verb else scene.ruleset.verbs_by_name.values():
        for action in listed_verb.attempt.forms(scene, actor):
            try:
                form = build_attempt(scene, action)
            except InputError:
                continue  # The form is unavailable now, as with a dropped weapon.
            yield form
            for opt_in in list_opt_ins(form):
                for word in opt_in.list_values():
                    params = (*action.params, ("with", word))
                    yield build_attempt(scene, action._replace(params=params))


def iter_variants(
    scene: AnyScene, actor: Creature, verb: Verb
) -> Iterator[tuple[AnyAttempt, Variant]]:
    """Yield (attempt, variant) for each variant of `verb` that is available to `actor`."""
    plain_forms = [form for form in iter_forms(scene, actor, verb) if not form.has_opt_ins()]
    for variant in verb.attempt.iter_variants(scene, actor, plain_forms):
        try:
            form = build_attempt(scene, variant.action)
        except InputError:
            continue
        yield form, variant


class OptInChoice(NamedTuple):
    """An opt-in that a form accepts. `most` is the maximum amount, if it takes one."""

    id: str
    label: str
    text: str
    most: int | None

    def list_values(self) -> list[str]:
        """Return the values of `with=` to list as forms: for an amount, half and all of it."""
        if self.most is None:
            return [self.id]
        return [f"{self.id}({n})" for n in sorted({self.most // 2, self.most}) if n > 0]


def list_opt_ins(form: AnyAttempt) -> list[OptInChoice]:
    """Return the opt-ins that may be added to `form`, or none if it has some."""
    scene, action = form.scene, form.action
    verb = scene.ruleset.verbs_by_name[action.verb]
    if opt_ins.WITH not in verb.params or action.get("with") is not None:
        return []
    if not (scene.catalog.usage.has_traits or opt_ins.list_opt_ins(scene, form.actor, None)):
        return []
    choices, attack = [], form.attack()
    for name, ability in opt_ins.list_opt_ins(scene, form.actor, attack).items():
        maximum = opt_ins.compute_max_amount(scene, form.actor, ability)
        candidate = action._replace(params=(("with", f"{name}(1)" if maximum else name),))
        if not any(opt_ins.check_opt_ins(scene, candidate, attack)):
            choices.append(OptInChoice(name, spoken(name), ability.feature.text, maximum))
    return choices


def format_with_opt_ins(form: AnyAttempt, name: str) -> str:
    """Append the form's opt-ins to `name`: 'Carbine, with rapid shot'."""
    if not form.has_opt_ins():
        return name
    return f"{name}, with {form.action.get('with').replace('-', ' ').replace('(', ' (')}"


def find_form_objection(form: AnyAttempt) -> Objection | None:
    try:
        return form.find_form_objection()
    except InputError as error:
        return to_objection(error)


def aim_form(form: AnyAttempt, *targets: Any) -> Action:
    """Return the form's action with `targets` appended to its words."""
    actor, verb, words, params = form.action
    return Action(actor, verb, words + targets, params)
