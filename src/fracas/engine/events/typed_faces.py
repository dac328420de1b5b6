"""Distinguishes the die faces that a user typed from those that Fracas rolled."""

from collections.abc import Sequence


class TypedFace(int):
    """A face that a user typed. It is a plain number to the rules, and marked in the log."""


class RolledFace(int):
    """A face that Fracas rolled beforehand. Given among typed dice, it is not marked."""


def format_typed_note(faces: Sequence[int]) -> str:
    """Return a roll's suffix: ' (typed)', or ' (typed: 6)' if only some `faces` were."""
    typed = [str(face) for face in faces if isinstance(face, TypedFace)]
    if not typed:
        return ""
    return " (typed)" if len(typed) == len(faces) else f" (typed: {', '.join(typed)})"
