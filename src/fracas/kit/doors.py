"""Closed doors as the targets of attacks, in a game where objects can be attacked."""

from dataclasses import fields
from typing import Any, ClassVar, cast

from fracas.board import Door, Square, View, compute_gap
from fracas.board.explored import list_door_squares
from fracas.engine.model.sheet import Sheet
from fracas.engine.model.state import BROKEN, Creature, Mark
from fracas.engine.odds.sandbox import ObjectCells
from fracas.engine.state.scene import AnyScene

#: The kind of the mark whose value is the hit points that a door has lost.
DAMAGED = "damaged"


class DoorObject:
    """A door as a creature record, for one action. Mix it in before the game's `Creature`.

    It is not among the scene's creatures. Its hit points and `marked_fields` are stored in the
    table's marks, and a write to any other field is ignored: no door is pushed or stunned.
    """

    __slots__ = ()
    is_combatant: ClassVar[bool] = False
    #: The game's own integer or boolean fields that persist, each with the kind of its mark.
    marked_fields: ClassVar[dict[str, str]] = {}

    scene: AnyScene
    attacker: Creature
    door: Door
    #: The attacker's view of its side of the door, or None if it cannot attack that side.
    view: View | None
    id: str
    sheet: Any

    def __init__(
        self, scene: AnyScene, attacker: Creature, at: Square, door: Door, sheet: Sheet
    ) -> None:
        """`at` is the square from which `attacker` attacks."""
        prototype: Any = scene.encounter.get_prototype(sheet)
        values = {field.name: getattr(prototype, field.name) for field in fields(prototype)}
        values |= {"id": door.label.replace(" ", "-").casefold(), "name": door.label}
        values |= {"scene": scene, "attacker": attacker, "door": door}
        values["at"], values["view"] = _locate_door(scene, at, attacker.space, door)
        for name, value in values.items():
            object.__setattr__(self, name, value)
        if log := scene.log:
            log.record_object(cast(Creature, self), list_door_squares(scene.board, door))

    def __getattribute__(self, name: str) -> Any:
        if name == "hp":
            return self.sheet.hp - self._read_mark(DAMAGED)
        if name == "up":
            return not self._read_mark(BROKEN)
        if kind := type(self).marked_fields.get(name):
            return self._read_mark(kind)
        return object.__getattribute__(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "hp":
            self._write_mark(DAMAGED, self.sheet.hp - value)
        elif name == "up" and not (value or self._read_mark(BROKEN)):
            self._break_open()
        elif kind := self.marked_fields.get(name):
            self._write_mark(kind, int(value))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DoorObject) and other.door == self.door

    def __hash__(self) -> int:
        return hash(self.door)

    @property
    def cells(self) -> ObjectCells:
        """The sandbox cells that count hits on the door."""
        return ObjectCells(self.attacker, self.id)

    def _read_mark(self, kind: str) -> int:
        key = kind, self.door.label
        return next((m.value for m in self.scene.table.marks if (m.kind, m.label) == key), 0)

    def _write_mark(self, kind: str, value: int) -> None:
        table, label = self.scene.table, self.door.label
        marks = [mark for mark in table.marks if (mark.kind, mark.label) != (kind, label)]
        if value:
            square = list_door_squares(self.scene.board, self.door)[0]
            marks.append(Mark(kind, square, label, value=value))
        table.marks = tuple(sorted(marks))

    def _break_open(self) -> None:
        scene: Any = self.scene
        self._write_mark(BROKEN, 1)
        scene.table.layout = scene.table.layout.toggle(self.door.id)
        scene.tally(self, ObjectCells.DOWN, 1)
        scene.say("board.move", "door", f"{self} breaks open")


def list_doors_in_reach(scene: AnyScene, attacker: Creature) -> list[Door]:
    """Return the closed doors that `attacker` stands beside."""
    board = scene.board
    doors = board.list_doors_beside(attacker.at, attacker.space)
    return [door for door in doors if not board.is_open(door.id)]


def find_door(scene: AnyScene, attacker: Creature, target: Square | str) -> Door | None:
    """Return the closed door with the id `target`, or the nearest on or along that square."""
    board = scene.board
    if isinstance(target, str):
        doors = [door] if (door := board.find_door(target)) else []
    else:
        doors = [d for d in board.list_doors_at(target) if target in list_door_squares(board, d)]

    def measure_distance(door: Door) -> int:
        squares = list_door_squares(board, door)
        return min(board.compute_squared_distance(attacker.at, square) for square in squares)

    closed_doors = (door for door in doors if not board.is_open(door.id))
    return min(closed_doors, key=measure_distance, default=None)


def _locate_door(scene: AnyScene, at: Square, space: int, door: Door) -> tuple[Square, View | None]:
    """Return the square that range to `door` is measured to, and the best view of its near side."""
    board = scene.board
    door_squares = list_door_squares(board, door)
    near_squares = door_squares if door.segment else board.burst(door_squares[0], 1)
    views = (board.view(at, square, space) for square in near_squares if board.can_fit(square))
    clear_views = (view for view in views if view.sight and view.effect)
    view = min(clear_views, key=lambda view: (view.cover, view.concealment), default=None)
    if door not in board.list_doors_beside(at, space):
        # A thin door runs along two squares, and is as far away as the one behind it.
        far_squares = [s for s in door_squares if not board.has_line_of_effect(at, s, space)]
        door_squares = far_squares or door_squares
    return min(door_squares, key=lambda square: compute_gap(at, square, space)), view
