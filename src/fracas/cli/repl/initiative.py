"""Prompts for initiative dice, before there is a fight that could be suspended."""

from random import Random

from fracas.cli.output import print_error, print_lines
from fracas.cli.repl.line_input import LineReader
from fracas.dice import Dice, Roll
from fracas.engine.actions.command_parser import parse_faces
from fracas.engine.encounter import Encounter
from fracas.engine.events.typed_faces import RolledFace
from fracas.engine.model.state import Creature
from fracas.engine.state.dice_sources import FaceDiceSource
from fracas.engine.turns import turn_order
from fracas.errors import InputError


def ask_initiative(
    encounter: Encounter, side: str | None, seed: int | None, reader: LineReader
) -> list[int]:
    """Return every face, in the order in which starting the fight consumes them."""
    faces: list[int] = []
    random = Random(None if seed is None else f"initiative {seed}")

    def roll_dice(dice: Dice, creature: Creature | None, reason: str) -> Roll:
        roll = dice.roll(lambda sides: RolledFace(random.randint(1, sides)))
        if dice.count and (side is None or (creature and creature.side == side)):
            print_lines(f"{creature.name if creature else 'The GM'}, {reason}: roll {dice.bare}")
            roll = _read_roll(dice, reader) or roll
        faces.extend(roll.faces)
        return roll

    scene = encounter.build_scene()
    scene.install_parts(chance=FaceDiceSource(scene, roll_dice))
    turn_order.open_fight(scene)
    scene.run_steps()
    return faces


def _read_roll(dice: Dice, reader: LineReader) -> Roll | None:
    hint = "Enter alone rolls for you"
    while (line := reader.read_line("dice> ", hint=hint).casefold()) != "quit":
        if line in ("", "roll"):
            return None
        try:
            if len(faces := list(parse_faces(line))) != dice.count:
                raise InputError(f"expected {dice.count} face(s), or 'roll'")
            return dice.roll(lambda _: faces.pop(0))
        except InputError as error:
            if not reader.is_interactive:
                raise
            print_error(error)
    raise EOFError
