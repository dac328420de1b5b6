"""Arguments and options that several commands share."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from fracas.errors import InputError
lazy from fracas.engine.actions.command_parser import find_creature_by_name, parse_faces
lazy from fracas.engine.state.scene import AnyScene

FileArgument = Annotated[
    Path,
    Argument(metavar="FILE", help="An encounter, a fight, or a ruleset's name for its example."),
]
FightArgument = Annotated[
    Path, Argument(metavar="FIGHT", help="A fight file, from `fracas start`.")
]
RulesetArgument = Annotated[str, Argument(metavar="RULESET", help="`fracas rules` lists them.")]
ActionArgument = Annotated[
    list[str] | None,
    Argument(metavar="ACTION", help="ACTOR VERB [TARGET...] [key=value...], quoted or not."),
]
AsSideOption = Annotated[
    str | None, Option("--as", metavar="SIDE", help="Only what this side's players may know.")
]
OptionalSeed = Annotated[
    int | None, Option("--seed", metavar="N", help="The same seed gives the same dice.")
]
DiceOption = Annotated[
    list[str] | None,
    Option("--dice", metavar="17,4,5", help="Faces in the order rolled. The rest are rolled."),
]
AskDiceOption = Annotated[
    bool, Option("--ask-dice", help="Ask for physical dice, a roll at a time.")
]
ReactOption = Annotated[
    Literal["auto", "ask", "always", "never"] | None,
    Option("--react", case_sensitive=False, help="Who takes reactions: auto is tactics."),
]
ForceOption = Annotated[bool, Option("--force", help="Allow what a rule forbids.")]


def parse_dice_option(dice: Sequence[str] | None) -> tuple[int, ...]:
    return parse_faces(",".join(dice or ()))


def join_arguments(words: Sequence[str] | None, scene: AnyScene | None = None) -> str:
    """Join shell `words` into one command, restoring the quotes that the shell removed."""
    words = words or ()
    for word in words:
        if word.startswith("--"):
            raise InputError(f"there is no option {word[:80]!r}; --help lists the options")
    if len(words) == 1 or scene is None:
        return " ".join(words)

    def restore_quotes(word: str) -> str:
        quote = "'" if '"' in word else '"'
        if match := re.fullmatch(r"""([^\s=]+)=([^"'\[{][^=]*\s[^=]*)""", word):
            return f"{match[1]}={quote}{match[2]}{quote}"
        is_name = " " in word and find_creature_by_name(scene.creatures, word)
        return f"{quote}{word}{quote}" if is_name else word

    return " ".join(map(restore_quotes, words))
