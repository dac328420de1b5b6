"""The adventure that a ruleset ships: `adventure-1.yaml` and so on, which include `party.yaml`."""

import re
from itertools import count, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from fracas.engine.ruleset import Ruleset
from fracas.errors import InputError
from fracas.files.saving import save_bytes

PARTY_FILE = "party.yaml"


class AdventureFiles(NamedTuple):
    party: Path
    #: In the order in which they are fought.
    encounters: list[Path]
    #: Those of the files that were there already.
    existing: list[Path]


def list_shipped_fights(ruleset: Ruleset[Any, Any]) -> list[str]:
    """Return the text of each encounter in the adventure of `ruleset`, if any, in order."""
    texts = (ruleset.read_resource(f"adventure-{number}.yaml") for number in count(1))
    return [text for text in takewhile(bool, texts) if text]


def write_adventure(ruleset: Ruleset[Any, Any], directory: Path) -> AdventureFiles:
    """Write the adventure to `directory`, with file names prefixed by the ruleset.

    An existing file is left unchanged, since players may have edited the party.
    """
    fights, sheets = list_shipped_fights(ruleset), ruleset.read_resource(PARTY_FILE)
    if not fights or sheets is None:
        raise InputError(f"ruleset {ruleset.name} has no adventure")
    # With a ruleset of its own, the table would list the file as an encounter.
    sheets = re.sub(r"(?m)^ruleset:.*\n", "", sheets)
    encounters = [directory / f"{ruleset.name}-{n}.yaml" for n in range(1, len(fights) + 1)]
    party = directory / f"{ruleset.name}-{PARTY_FILE}"
    if party.exists() and not _is_party_included(encounters[0], party):
        # That is the GM's own party, whose members these fights could not place.
        party = directory / f"{ruleset.name}-adventurers.yaml"
    texts = dict(zip([*encounters, party], [*fights, sheets], strict=True))
    existing = [path for path in texts if path.exists()]
    # The table lists the newest file first, so the first fight is written last.
    for path in reversed(texts):
        if path not in existing:
            save_bytes(path, texts[path].replace(PARTY_FILE, party.name).encode())
    return AdventureFiles(party, encounters, existing)


def _is_party_included(encounter: Path, party: Path) -> bool:
    try:
        return party.name.encode() in encounter.read_bytes()
    except OSError:
        return False
