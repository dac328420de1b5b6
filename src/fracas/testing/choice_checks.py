"""Checks of choices: all that is listed is allowed, and all that is allowed is listed."""

from collections.abc import Iterator, Sequence
from functools import cache

from fracas.engine.abilities.opt_ins import WITH
from fracas.engine.actions.command_parser import parse_action
from fracas.engine.choices.forms import build_attempt, find_action_objection
from fracas.engine.choices.listing import ActionChoice, copy_scene_for_actor, iter_player_choices
from fracas.engine.model.actions import Action, Value, Verb, list_words
from fracas.engine.model.state import Creature
from fracas.engine.odds.dry_run import DryRun
from fracas.engine.state.codec import dump_scene
from fracas.engine.state.dice_sources import HIGH
from fracas.engine.state.scene import AnyScene
from fracas.testing.session import (
    RandomSession,
    for_each_session,
    require,
    require_same,
)

POSITION_COUNT, PROBE_COUNT = 6, 12
#: An unlisted setting is tried on at most this many of its verb's listed actions.
MAX_BASE_ACTIONS = 4
#: Settings are checked at one position in this many.
SETTINGS_INTERVAL = 3
#: A parameter's name and value, or None and a word that is the verb's first target.
type ActionSetting = tuple[str | None, Value]


def _iter_positions(session: RandomSession) -> Iterator[tuple[AnyScene, Creature]]:
    """Yield scenes of a random fight, each with a creature whose turn has begun."""
    fight, generator = session.fight, session.generator
    for _ in range(POSITION_COUNT):
        session.advance_fight(4)
        is_new_turn = generator.roll_chance(60)
        actor = (generator.pick_creature if is_new_turn else generator.pick_actor)(fight.scene)
        if actor.can_act:
            scene = copy_scene_for_actor(fight.scene, actor.id, new_turn=is_new_turn)
            yield scene, scene.creatures[actor.id]


@for_each_session(2, 9000, "no creature had a choice", dice_percent=0)
def check_choices_accepted(session: RandomSession) -> None:
    """Every listed choice reads back from its text and is accepted. Listing changes nothing."""
    for scene, actor in _iter_positions(session):
        before, dry_run = dump_scene(scene), DryRun(scene)
        for choice in iter_player_choices(scene, actor.id):
            session.checked_count += 1
            text = str(choice.action)
            refusal = dry_run.find_error(parse_action(scene, text))
            require(refusal is None, f"'{text}' is listed, but refused: {refusal}")
            require(choice.label and choice.form, f"'{text}' has no label")
        message = f"asking for {actor.id}'s choices changed the fight"
        require_same(before, dump_scene(scene), message)


@for_each_session(2, 10_000, "probing found no legal action", dice_percent=0)
def check_choices_complete(session: RandomSession) -> None:
    """Every legal action that is probed has its form listed, and so has every legal setting."""
    for index, (scene, actor) in enumerate(_iter_positions(session)):
        listed = list(iter_player_choices(scene, actor.id, barred=True))
        if index % SETTINGS_INTERVAL == 0:
            _require_settings_listed(scene, actor, listed)
        for _ in range(PROBE_COUNT):
            if action := session.generator.probe_action(scene, actor):
                session.checked_count += 1
                _require_listed(scene, action, listed)


def _require_listed(scene: AnyScene, action: Action, listed: Sequence[ActionChoice]) -> None:
    objection = find_action_objection(scene, action)
    require(not objection, f"'{action}' is accepted, but has the objection {objection}")
    form = build_attempt(scene, action)
    if not form.listed:
        return
    name = form.form_name()
    matches = [c for c in listed if (c.action.verb, c.form) == (action.verb, name)]
    require(matches, f"'{action}' is legal, but its form {name!r} is not listed")
    # A form may lack a sensible target where probing found an odd one, such as an ally.
    # But a form that is barred on all targets cannot also have been legal.
    forms = [build_attempt(scene, choice.action) for choice in matches if choice.objection]
    is_allowed = len(forms) < len(matches) or any(not form.find_form_objection() for form in forms)
    require(is_allowed, f"'{action}' is legal, but {name!r} is barred: {matches[0].objection}")


def _require_settings_listed(
    scene: AnyScene, actor: Creature, listed: Sequence[ActionChoice]
) -> None:
    """Each word and parameter value is in a listed choice, is illegal, or plays as one does.

    Form names cannot show this, because two forms that play differently may share a name.
    """
    dry_run = DryRun(scene)

    @cache
    def play_action(action: Action) -> list[str] | None:
        """Return the log of `action`, or None if it is illegal, unlisted or only spends actions."""
        if dry_run.find_error(action) or not build_attempt(scene, action).listed:
            return None
        events = dry_run.run_action(action, HIGH).events
        is_idle = _dump_without_budget(dry_run.scene) == _dump_without_budget(scene)
        return None if is_idle and not any(e.dice for e in events) else [e.text for e in events]

    for verb in scene.ruleset.verbs_by_name.values():
        choices = [choice for choice in listed if choice.action.verb == verb.name]
        allowed_actions = [choice.action for choice in choices if not choice.objection]
        if not allowed_actions:
            continue
        base_actions = allowed_actions[:: 1 + len(allowed_actions) // MAX_BASE_ACTIONS]
        listed_settings = {*_list_used_settings(choice.action) for choice in choices}
        for setting in _iter_settings(scene, actor, verb):
            for base in () if setting in listed_settings else base_actions:
                if (events := play_action(action := _apply_setting(base, setting))) is None:
                    continue
                variants = (_apply_setting(base, s) for s in listed_settings if s[0] == setting[0])
                candidates = (base, *variants, *allowed_actions)
                is_listed = any(play_action(candidate) == events for candidate in candidates)
                require(is_listed, f"'{action}' is legal, but no listed choice plays as it does")


def _dump_without_budget(scene: AnyScene) -> object:
    state = dump_scene(scene)
    for fields in state["creatures"].values():
        for name in scene.ruleset.creature.budget_fields:
            fields.pop(name, None)
    return state


def _iter_settings(scene: AnyScene, actor: Creature, verb: Verb) -> Iterator[ActionSetting]:
    """Yield the verb's words, and the values of its parameters that are the actor's to choose."""
    ally_ids = [name for name, creature in scene.creatures.items() if creature.side == actor.side]
    for word in list_words(verb.targets.words, scene, actor):
        # An ally is not listed as a target, so neither is its item, as in `ally.weapon`.
        if word.partition(".")[0] not in ally_ids:
            yield None, word
    for param in verb.params:
        if param.kind == "flag" and not param.ruling:
            yield from ((param.name, True), (param.name, False))
        elif param.kind == "choice" and not param.ruling and param is not WITH:
            yield from ((param.name, word) for word in list_words(param.choices, scene, actor))


def _list_used_settings(action: Action) -> list[ActionSetting]:
    return [*((None, word) for word in action.targets if isinstance(word, str)), *action.params]


def _apply_setting(action: Action, setting: ActionSetting) -> Action:
    name, value = setting
    if name is None:
        return action._replace(targets=(str(value), *action.targets[1:]))
    other_params = [pair for pair in action.params if pair[0] != name]
    return action._replace(params=(*other_params, (name, value)))
