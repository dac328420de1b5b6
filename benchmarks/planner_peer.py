"""Lets the planner of another revision play in this tree's fights.

The revision's own code runs in a subprocess. Before each action it is sent the scene's JSON state,
and it returns a command, which this tree's rules check and execute.
"""

import json
import sys
from collections import Counter
from pkgutil import resolve_name

import fracas
lazy from fracas.engine.actions.command_parser import parse_action
lazy from fracas.engine.choices.forms import find_action_objection
lazy from fracas.engine.state.codec import dump_scene
lazy from fracas.tactics.basic import get_basic_tactics


class RevisionPlanner:
    """Tactics that forward to `send_request`, a `baseline.open_worker` that runs this script.

    `basic` answers questions, as it does for a planner without orders. It also replaces each
    action that this tree's rules refuse, and `refusals` counts those by reason.
    """

    def __init__(self, send_request, encounter):
        self.send_request = send_request
        self.action_count = 0
        self.refusals = Counter()
        send_request("load", encounter.source)

    def choose_action(self, scene, actor):
        if (command := self.send_request("choose", dump_scene(scene), actor.id)) is None:
            return None
        self.action_count += 1
        try:
            action = parse_action(scene, command)
            objection = find_action_objection(scene, action)
        except fracas.InputError as error:
            objection = error
        if not objection:
            return action
        self.refusals[f"{command.split()[1]}: {objection}"] += 1
        return get_basic_tactics(scene).choose_action(scene, actor)

    def choose_retreat(self, scene, actor):
        return get_basic_tactics(scene).choose_retreat(scene, actor)

    def choose_answer(self, scene, *question):
        return get_basic_tactics(scene).choose_answer(scene, *question)


def serve_requests():
    """Answer one JSON request per line, with the Fracas that is first on the path."""
    planner = resolve_name("fracas.tactics:Smart")()
    # These internal names changed after the release 144890f.
    restore_name, choose_action = (
        ("fracas.engine.state.codec:restore_scene", planner.choose_action)
        if hasattr(planner, "choose_action")
        else ("fracas.engine.scene.codec:restore", planner.choose)
    )
    restore_scene = resolve_name(restore_name)
    for line in sys.stdin:
        match json.loads(line):
            case ["load", source]:
                encounter = fracas.load(source)
                response = encounter.name
            case ["choose", state, actor_id]:
                scene = restore_scene(encounter, state)
                action = choose_action(scene, scene.creatures[actor_id])
                response = action and str(action)
        print(json.dumps(response), flush=True)


if __name__ == "__main__":
    serve_requests()
