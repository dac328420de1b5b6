"""The command that writes out a ruleset's adventure."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from fracas.cli.options import RulesetArgument
from fracas.cli.output import JsonOption, print_json, print_lines, quote_argument
from fracas.errors import InputError
lazy from fracas.engine.ruleset import load_ruleset
lazy from fracas.files.campaigns.adventure import write_adventure


def export_adventure(
    name: RulesetArgument,
    folder: Annotated[
        Path, Argument(metavar="[FOLDER]", help="Without it, this folder.", show_default=False)
    ] = Path(),
    json: JsonOption = False,
) -> None:
    """Write a ruleset's adventure: a party, and its fights. It never overwrites."""
    if folder.is_file():
        raise InputError(f"{folder} is a file; an adventure requires a directory")
    party, encounters, existing = write_adventure(load_ruleset(name), folder)
    if json:
        lists = {"encounters": [*map(str, encounters)], "kept": [*map(str, existing)]}
        print_json({"party": str(party), **lists})
        return
    for path in (party, *encounters):
        kept_message = f"{path} already exists, and is left as it is."
        print_lines(kept_message if path in existing else f"Wrote {path}.")
    print_lines(f"Next: fracas play {quote_argument(encounters[0])}")
