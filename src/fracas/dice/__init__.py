"""Dice notation, rolls and exact distributions."""

from fracas.dice.distribution import Distribution
from fracas.dice.expression import Dice
from fracas.dice.limits import DiceError
from fracas.dice.notation import parse
from fracas.dice.rolling import Roll

D10 = parse("d10")
D20 = parse("d20")
D100 = parse("d100")

__all__ = ["D10", "D20", "D100", "Dice", "DiceError", "Distribution", "Roll", "parse"]
