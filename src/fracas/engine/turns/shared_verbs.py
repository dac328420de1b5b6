"""The verbs that are the same in every ruleset."""

from collections.abc import Iterable
from typing import Any

from fracas.board import Door, list_squares
from fracas.engine.actions.ability_verbs import PlainTestVerb, UseAbility
from fracas.engine.actions.attempt import Attempt, Objections, declare
from fracas.engine.actions.targeting import situational
from fracas.engine.events.log import Log
from fracas.engine.model.actions import Action, Targets, Verb
from fracas.engine.model.costs import Cost, Objection
from fracas.engine.model.sheet import Options
from fracas.engine.model.state import BROKEN, Creature, Effect, Grant
from fracas.engine.state.conditions import impose, this_turn
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns.delaying import Delay
from fracas.engine.turns.departures import Flee, Surrender
from fracas.engine.turns.turn_order import end_turn
from fracas.errors import IllegalAction


def declare_shared_verbs(by_side: bool) -> tuple[Verb, ...]:
    """Return the shared verbs. With `by_side`, members act in any order, so there is no delay."""
    shared = declare(UseAbility, PlainTestVerb, UseDoor, Flee, Surrender)
    return shared + (declare(EndTurn, BeginTurn) if by_side else declare(Delay, EndTurn))


class EndTurn[C: Creature, O: Options](Attempt[C, O]):
    """End the turn."""

    name, rule = "end", "board.turns"

    def form_name(self) -> str:
        return "End turn"

    def get_bonus_target(self) -> str | None:
        """Return the end-of-turn rolls that get `bonus=`, in a game whose `end` takes it."""
        return None

    def effect(self) -> None:
        scene = self.scene
        if self.action.params and (to := self.get_bonus_target()):
            for bonus in situational(self.action):
                effect = Effect(f"{to} bonus", this_turn(scene), None, (Grant(to, bonus),))
                impose(scene, self.actor, effect, "gm.bonus")
        end_turn(scene)


class BeginTurn(Attempt[Any, Any]):
    """Start your turn, and do nothing yet.

    Any verb first claims the turn, so this one needs no effect of its own.
    """

    name, rule = "begin", "board.turns"

    def form_name(self) -> str:
        return "Start turn"


def _list_adjacent_doors(scene: AnyScene, actor: Creature) -> list[str]:
    return [door.id.casefold() for door in scene.board.list_doors_beside(actor.at, actor.space)]


class UseDoor(Attempt[Any, Any]):
    """Open or close a door beside you."""

    name, rule = "door", "board.move"
    targets = Targets(0, 1, squares=True, words=_list_adjacent_doors)

    @classmethod
    def forms(cls, scene: AnyScene, actor: Creature) -> Iterable[Action]:
        return [cls.form(actor, door) for door in _list_adjacent_doors(scene, actor)]

    def read(self) -> None:
        board, actor = self.scene.board, self.actor
        doors = board.list_doors_beside(self.at, actor.space)
        for target in self.action.targets:
            target_doors = board.list_doors_at(target) if isinstance(target, tuple) else ()
            doors = tuple(d for d in doors if d in target_doors or d.id.casefold() == target)
        if not doors:
            raise IllegalAction(self.rule, f"there is no such door beside {actor}")
        if len(doors) > 1:
            raise IllegalAction(self.rule, f"say which door: {', '.join(d.id for d in doors)}")
        self.door, self.is_open = doors[0], board.is_open(doors[0].id)

    def form_name(self) -> str:
        return f"{'Close' if self.is_open else 'Open'} {self.door.label}"

    def objections(self) -> Objections:
        _check_doorway(self.scene, self.door)
        if _is_broken(self.scene, self.door):
            return (Objection(self.rule, f"{self.door.label} is broken, and cannot be closed"),)
        return ()

    def cost(self) -> Cost:
        return self.scene.ruleset.move_cost

    def announce(self, log: Log) -> None:
        verb_text = "closes" if self.is_open else "opens"
        log.heading(self.rule, f"{self.actor} {verb_text} {self.door.label}")

    def effect(self) -> None:
        toggle_door(self.scene, self.door)


def toggle_door(scene: AnyScene, door: Door) -> None:
    """Open a closed door, or close and repair an open one that no creature stands in."""
    _check_doorway(scene, door)
    if _is_broken(scene, door):
        scene.table.marks = tuple([mark for mark in scene.table.marks if mark.label != door.label])
    scene.table.layout = scene.board.layout.toggle(door.id)


def _is_broken(scene: AnyScene, door: Door) -> bool:
    return any((mark.kind, mark.label) == (BROKEN, door.label) for mark in scene.table.marks)


def _check_doorway(scene: AnyScene, door: Door) -> None:
    board, toggled_board = (
        scene.board,
        scene.encounter.board.under(scene.board.layout.toggle(door.id)),
    )
    for creature in scene.creatures.values():
        squares = list_squares(creature.at, creature.space)
        is_near = any(door in board.list_doors_at(at) for at in squares)
        if (
            is_near
            and creature.fills_square
            and not toggled_board.can_fit(creature.at, creature.space)
        ):
            raise IllegalAction("board.space", f"{creature} is in the doorway")
