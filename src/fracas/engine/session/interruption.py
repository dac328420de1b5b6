"""Interruptible questions: those that a player can raise at any time, and so must block nobody.

A verb with `any_time` costs no turn. If a question that it raises for the player's own side
blocked other commands, that player could suspend the fight indefinitely. Such a question stays
open only until another creature acts or the GM makes a ruling, and then gets its default answer.
"""

from collections.abc import Mapping
from typing import Any

from fracas.engine.actions.command_parser import (
    find_creature_by_name,
    parse_action,
    tokenize_command,
)
from fracas.engine.encounter import Encounter
from fracas.engine.state.codec import restore_scene
from fracas.engine.state.scene import AnyScene


def is_interruptible(
    encounter: Encounter, pending: Mapping[str, Any], respondent_id: str | None
) -> bool:
    """Return whether the suspended command `pending` is interruptible at this question."""
    if (side := pending["side"]) is None:
        return False
    scene = restore_scene(encounter, pending["before"])
    respondent = scene.creatures.get(respondent_id or "")
    verb = scene.ruleset.verbs_by_name[parse_action(scene, pending["text"], side).verb]
    return verb.any_time and respondent is not None and respondent.side == side


def has_interruptible_question(checkpoint: Mapping[str, Any]) -> bool:
    return bool(checkpoint["pending"] and checkpoint["pending"].get("interruptible"))


def interrupts_question(scene: AnyScene, checkpoint: Mapping[str, Any], text: str) -> bool:
    """Return whether the command `text` interrupts the open question instead of answering it."""
    if not has_interruptible_question(checkpoint):
        return False
    match [word.casefold() for word in tokenize_command(text).words]:
        case ["gm", *_]:
            return True
        case [actor_name, verb, *_] if actor_name != "answer" != verb:
            respondent = scene.creatures.get(checkpoint["pending"]["question"]["who"])
            return (
                find_creature_by_name(scene.creatures, actor_name) is not respondent
                and verb in scene.ruleset.verbs_by_name
            )
    return False
