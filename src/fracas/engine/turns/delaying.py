"""board.delay: putting a turn off until later in the round."""

from collections.abc import Iterable
from typing import Any

from fracas.engine.actions.attempt import Attempt, Objections
from fracas.engine.events.log import Log
from fracas.engine.model.actions import Target, Targets
from fracas.engine.model.costs import Objection
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns.turn_order import start_next_turn
from fracas.errors import IllegalAction


class Delay(Attempt[Any, Any]):
    """Take your turn after another creature's, or last in the round, from now on."""

    name, rule, is_tactical = "delay", "board.delay", False
    targets = Targets(0, 1, creatures=True)

    def form_name(self) -> str:
        return "Delay"

    def list_aims(self) -> Iterable[tuple[Target, ...]]:
        return [(), *[(creature,) for creature in self._list_waiting_creatures()]]

    def _list_waiting_creatures(self) -> list[Creature]:
        waiting = filter(None, map(self.scene.creatures.get, self.scene.table.waiting))
        return [c for c in waiting if c is not self.actor and c.takes_turns]

    def objections(self) -> Objections:
        scene, actor = self.scene, self.actor
        if scene.table.turn != actor.id:
            raise IllegalAction(self.rule, f"only the turn under way can be delayed, not {actor}'s")
        if actor.actions != _get_turn_actions(scene, actor):
            yield Objection(self.rule, f"{actor} has already acted this turn")

    def aim_objections(self) -> Objections:
        predecessor = self.action.creature() if self.action.targets else None
        if predecessor and predecessor not in self._list_waiting_creatures():
            raise IllegalAction(self.rule, f"{predecessor} has no turn still to come in this round")
        return ()

    def announce(self, log: Log) -> None:
        targets = self.action.targets
        time_text = f"after {targets[0]}" if targets else "the end of the round"
        log.heading(self.rule, f"{self.actor} delays until {time_text}")

    def effect(self) -> None:
        scene, actor, table = self.scene, self.actor, self.scene.table
        order = [name for name in table.order if name != actor.id]
        waiting = [name for name in table.waiting if name != actor.id]
        if waiting:
            predecessor = self.action.creature().id if self.action.targets else waiting[-1]
            order.insert(order.index(predecessor) + 1, actor.id)
            waiting.insert(waiting.index(predecessor) + 1, actor.id)
            table.order, table.waiting = tuple(order), tuple(waiting)
            table.delayed += (actor.id,)
            start_next_turn(scene)


def _get_turn_actions(scene: AnyScene, creature: Creature) -> tuple[str, ...]:
    """Return the actions that a new turn would give `creature`."""
    scene_copy = scene.copy()
    creature_copy: Creature = scene_copy.creatures[creature.id]
    scene.ruleset.refresh(scene_copy, creature_copy)
    return creature_copy.actions
