"""The checks that a side's players learn nothing of a hidden creature."""

import json
import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from fracas.analysis.preview import Previews
from fracas.api.fight import Fight
from fracas.api.loading import load
from fracas.board import format_square
from fracas.engine.choices.listing import iter_player_choices
from fracas.engine.encounter import Encounter
from fracas.engine.events.rendering import redact_events
from fracas.engine.model.state import Creature
from fracas.engine.session import play
from fracas.engine.session.play import Checkpoint, Command
from fracas.engine.session.view import build_view
from fracas.engine.state.codec import restore_scene
from fracas.engine.visibility.knowledge import list_unseen_creatures
from fracas.errors import InputError
from fracas.testing.session import (
    RandomSession,
    for_each_session,
    list_seeded_fights,
    open_session,
    require,
    require_same,
)

POSITION_COUNT, PROBE_COUNT = 5, 8


def check_hidden_names(encounters: Sequence[Encounter], effort: int) -> None:
    """No state, event or question that a side gets names a creature hidden from it."""
    masked_encounters = [*map(_mask_creatures, encounters)]
    for encounter, seed in list_seeded_fights(masked_encounters, 2 * effort, 7000):
        with open_session(encounter, seed) as session:
            fight = session.fight
            before = {side: _list_secret_names(fight, side) for side in encounter.sides}
            for side in encounter.sides:
                payload = [event.to_data() for event in fight.log(side)[0].events]
                _require_unnamed(payload, before[side], side)
            for events in session.play_commands(50):
                current = {side: _list_secret_names(fight, side) for side in encounter.sides}
                for side in encounter.sides:
                    _require_unnamed(state := fight.state(side), current[side], side)
                    _require_apparent_turn(fight, state, side)
                    redacted = filter(None, (event.redact_for(side) for event in events))
                    payload = [event.to_data() for event in redacted]
                    payload.append(redact_events(events, side).summary.to_data())
                    # A creature that this command hides or reveals may be named in it.
                    _require_unnamed(payload, current[side] & before[side], side)
                before = current


def _require_apparent_turn(fight: Fight, state: dict[str, Any], side: str) -> None:
    """Fail if `state` shows `side` a turn that is nobody's while a visible creature can act."""
    scene = fight.scene
    if scene.table.turn and any(scene.creatures[name].can_act for name in state["order"]):
        require(state["turn"], f"{side} can tell that it is a hidden creature's turn")


@for_each_session(
    1, 7501, "no position had room for a hidden creature", ask_percent=0, dice_percent=0
)
def check_hidden_effects(session: RandomSession) -> None:
    """A hidden creature changes none of the state, choices, previews or refusals of a player."""
    for _ in range(POSITION_COUNT):
        list(session.play_commands(3))
        session.checked_count += _compare_with_hidden_enemy(session)


def _compare_with_hidden_enemy(session: RandomSession) -> bool:
    """Add a hidden enemy near the actor, and check that its player observes no difference."""
    fight, generator = session.fight, session.generator
    scene = fight.scene
    if fight.question or fight.decided:
        return False
    actor = generator.pick_actor(scene)
    if not (enemies := scene.enemies(actor)):
        return False
    radius = generator.random.choice((1, 1, 2, 4))
    squares = [*scene.board.burst(actor.at, radius, actor.space)]
    at = format_square(generator.random.choice(squares))
    template_id = generator.random.choice(enemies).id
    command = f"gm add lurker like={template_id} at={at} hidden=yes initiative=-999"
    run_command = partial(play.run_command, fight.encounter, fight.seed)
    try:
        with_enemy, _ = run_command(fight.moment, Command(command))
    except InputError:
        return False
    without_enemy, _ = run_command(with_enemy, Command("gm remove lurker"))
    scene = restore_scene(fight.encounter, without_enemy["state"])
    texts = [f"{actor.id} move {at}"]
    for _ in range(PROBE_COUNT):
        texts.append(str(generator.generate_action(scene, scene.creatures[actor.id])))
        if action := generator.find_legal_action(scene, scene.creatures[actor.id]):
            texts.append(str(action))
    verbs = scene.ruleset.verbs_by_name.values()
    texts += [f"{actor.id} {verb.name} {at}" for verb in verbs if verb.targets.squares]
    actual = _collect_observations(fight, with_enemy, actor, texts)
    expected = _collect_observations(fight, without_enemy, actor, texts)
    require_same(actual, expected, f"after '{command}', {actor.side} is told something else")
    return True


def _collect_observations(
    fight: Fight, checkpoint: Checkpoint, actor: Creature, texts: Sequence[str]
) -> dict[str, Any]:
    """Return all that the actor's player can learn without taking an action."""
    scene, side = restore_scene(fight.encounter, checkpoint["state"]), actor.side
    previews = Previews(scene, side)
    choices = iter_player_choices(scene, actor.id, side, barred=True)
    observations: dict[str, Any] = {
        "state": build_view(scene, None, side),
        "choices": [(str(choice.action), choice.label, choice.objection) for choice in choices],
        "preview": previews.preview_creature(actor.id),
    }
    for text in texts:
        observations[f"the preview of '{text}'"] = previews.preview_action(text)
        try:
            play.run_command(fight.encounter, fight.seed, checkpoint, Command(text, side=side))
        except InputError as error:
            observations[f"the refusal of '{text}'"] = str(error)
    return observations


def _mask_creatures(encounter: Encounter) -> Encounter:
    """Hide two creatures in three, under names that no rule's text can hold by chance."""
    source = {key: value for key, value in encounter.source.items() if key != "define"}
    source_text, combatants = json.dumps(source), []
    for number, sheet in enumerate(source["combatants"]):
        sheet = sheet | {"name": f"Stranger {number}x", "hidden": number % 3 != 2}
        # An id that something else refers to has to stay.
        if source_text.count(json.dumps(sheet["id"])) == 1:
            sheet["id"] = f"stranger-{number}x"
        combatants.append(sheet)
    return load({**encounter.source, "combatants": combatants})


def _list_secret_names(fight: Fight, side: str) -> set[str]:
    names = (creature.name for creature in list_unseen_creatures(fight.scene, side))
    return {name.split()[1] for name in names if name.startswith("Stranger ")}


def _require_unnamed(data: Any, secrets: set[str], side: str) -> None:
    text = json.dumps(data, ensure_ascii=False)
    for match in re.finditer(r"stranger[ -](\d+x)", text, re.IGNORECASE):
        context = text[max(0, match.start() - 100) : match.end() + 100]
        require(match[1] not in secrets, f"{side} learns of the hidden {match[0]}: …{context}…")
