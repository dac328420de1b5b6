"""Limits on dice expressions, and the error for invalid or oversized ones."""

from fracas.errors import InputError

MAX_LENGTH = 4_000  # Room for MAX_TERMS of the longest term, so that all notation parses back.
MAX_NESTING = 20
MAX_TERMS = 100
MAX_DICE = 1_000
MAX_SIDES = 10_000
MAX_NUMBER = 1_000_000

MAX_TOTALS = 100_000
MAX_WORK = 5_000_000  # For a distribution. The unit is about one multiply-and-add of small ints.
MAX_ROLLS = 50_000
MAX_FACES = 500_000  # Over all the rolls of one listing.


class DiceError(InputError):
    """Dice cannot be read, or are past a limit."""


def quote_notation(text: str) -> str:
    """Return the repr of `text`, truncated for an error message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
