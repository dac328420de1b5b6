"""Fracas's exceptions. An `InputError` is a user error, and gives exit status 2."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from fracas.mentions import list_mentioned_ids, strip_mentions


class FracasError(Exception):
    """The base of every error that Fracas raises on purpose."""


class InputError(FracasError, ValueError):
    """Invalid input from a command or a file. Nothing was changed."""

    #: The message with its creature mentions marked up. `str` gives it as plain text.
    marked_message = ""

    def __init__(self, *args: object) -> None:
        if args and isinstance(args[-1], str):
            self.marked_message = args[-1]
            args = (*args[:-1], strip_mentions(self.marked_message))
        super().__init__(*args)

    @property
    def mentions(self) -> tuple[str, ...]:
        """The ids of the creatures that the message mentions."""
        return list_mentioned_ids(self.marked_message)


class IllegalAction(InputError):
    """A rule forbids the action. Nothing was changed."""

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(rule, reason)
        self.rule = rule
        self.reason: str = self.args[1]

    def __str__(self) -> str:
        return f"{self.reason} ({self.rule})"


class StaleRevision(InputError):
    """The command was made against an earlier revision. Nothing was changed."""


class FightFileChanged(StaleRevision):
    """An open fight's file was deleted, moved or replaced. The message names the saved copy."""


class Fault(NamedTuple):
    """One error in a file."""

    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        location = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{location}: {self.message}"


class FileError(InputError):
    """A file is invalid. `faults` lists every error found in it."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(faults)
        super().__init__(self.faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def format_suggestion(word: str, candidates: Iterable[str], cutoff: float = 0.6) -> str:
    """Return an error suffix with the closest of `candidates` to `word`, or else a short list."""
    names = list(candidates)
    if matches := get_close_matches(word[:80].casefold(), names, n=1, cutoff=cutoff):
        return f"; did you mean '{matches[0]}'?"
    return f"; choose from {', '.join(names)}" if 0 < len(names) <= 24 else ""


def join_words(words: Iterable[str], conjunction: str = "or") -> str:
    """Return `words` as a phrase, such as 'full, standard or move'."""
    *leading, final = words
    return f"{', '.join(leading)} {conjunction} {final}" if leading else final
