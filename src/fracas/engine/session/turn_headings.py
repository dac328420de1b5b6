"""Keeps each side's turn headings in step with its apparent turn.

When an unseen creature's turn is shown as the next visible one, that turn's heading is due at
once, and its real heading later would be a duplicate.
"""

from collections.abc import Iterator
from dataclasses import replace

from fracas.engine.events.event import Event, TurnHeading
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns.apparent_turn import get_apparent_turn
from fracas.engine.visibility.fog_of_war import list_sides
from fracas.engine.visibility.knowledge import list_unseen_creatures


def iter_early_turns(scene: AnyScene) -> Iterator[TurnHeading]:
    """Yield, for each side, the turn that it is shown as begun although it has not."""
    table, rule, default_rules = scene.table, scene.ruleset.turn_rule, scene.ruleset.default_rules
    for side in list_sides(scene):
        if not list_unseen_creatures(scene, side):
            continue
        turn = get_apparent_turn(scene, side)
        if len(turn.may_act) != 1 or (table.begun and not turn.is_substitute):
            continue
        if turn.round > table.round or (turn.round == table.round and turn.turn in table.waiting):
            creature = scene.creatures[turn.may_act[0]]
            text = f"Round {turn.round}: {creature.name}"
            yield TurnHeading(side, turn.round, creature.id, rule, rule in default_rules, text)


def move_turn_headings(
    events: list[Event], before: list[TurnHeading], after: list[TurnHeading]
) -> list[Event]:
    """Return a command's `events`, given the early turns `before` and `after` the command."""
    events = list(events)
    for index, event in enumerate(events):
        if event.kind == "turn":
            sides = [t.side for t in before if (t.round, t.who) == (event.round, event.who)]
            events[index] = replace(event, announced_to=tuple(sides))
    if events and (new_turns := tuple(turn for turn in after if turn not in before)):
        events[-1] = replace(events[-1], early_turns=new_turns)
    return events
