"""A directory's party and bestiary: two files for each ruleset, which encounters include."""

import hashlib
import re
from itertools import takewhile
from pathlib import Path
from threading import Lock
from typing import Any, Literal

from fracas.engine.encounter import Encounter
from fracas.engine.ruleset import Ruleset, list_ruleset_names
from fracas.errors import InputError
from fracas.files.encounters import editable
from fracas.files.encounters.editable import Data, compact_entry, get_entry_id, read_data
from fracas.files.encounters.loading import read_encounter
from fracas.files.encounters.templates import CREATURES
from fracas.files.open_files import read_prefix
from fracas.files.parsing.access import read_file
from fracas.files.parsing.text import decode_text
from fracas.files.party import PER_FIGHT_KEYS
from fracas.files.saving import save_bytes
from fracas.files.yaml_writer import format_yaml, has_comments

LibraryKind = Literal["party", "bestiary"]
KINDS: tuple[LibraryKind, ...] = ("party", "bestiary")
#: The reason that a file was not written.
SaveConflict = Literal["changed", "comments"]
_write_lock = Lock()


def is_library(path: Path) -> bool:
    """Whether `path` is named as a party or a bestiary and, unlike an encounter, has no map."""
    ruleset, _, kind = path.name.removesuffix(".yaml").rpartition("-")
    if kind not in KINDS or ruleset not in list_ruleset_names():
        return False
    return not (path.is_file() and re.search(rb"(?m)^map:", read_prefix(path, 2**16)))


class LibraryFile:
    """A party stores its creatures in `combatants`, and a bestiary in `define.creatures`."""

    def __init__(self, directory: Path, ruleset: Ruleset[Any, Any], kind: LibraryKind) -> None:
        self.ruleset, self.kind = ruleset, kind
        self.path = directory / f"{ruleset.name}-{kind}.yaml"

    def _read_content(self) -> bytes:
        return read_file(self.path) if self.path.exists() else b""

    def compute_version(self) -> str:
        return _hash_content(self._read_content())

    def read_encounter(self) -> Encounter:
        if not is_library(self.path):
            raise InputError(f"{self.path.name} is an encounter; rename it to keep a {self.kind}")
        included = [self.path.name] if self.path.exists() else []
        return read_data({"ruleset": self.ruleset.name, "include": included}, self.path.parent)

    def read_creatures(self) -> dict[str, Data]:
        """Return each creature's complete sheet, by id."""
        source = self.read_encounter().source
        sheets = source["combatants"] if self.kind == "party" else source["define"].get(CREATURES)
        return {sheet["id"]: sheet for sheet in sheets or ()}

    def save_creature(
        self, entry: Data, define: dict[str, list[Data]], version: str, drop_comments: bool = False
    ) -> SaveConflict | None:
        """Save `entry` and its definitions, if the file is still at `version`."""
        with _write_lock:
            if _hash_content(content := self._read_content()) != version:
                return "changed"
            old_text = re.sub(r"\r\n?", "\n", decode_text(content, self.path.name)).lstrip(
                "\ufeff\n"
            )
            comments = "".join(f"{line}\n" for line in takewhile(_is_comment, old_text.split("\n")))
            if has_comments(old_text[len(comments) :]) and not drop_comments:
                return "comments"
            data = editable.read_raw_data(old_text, self.path.name, self.ruleset)
            data = {"ruleset": self.ruleset.name} | data
            text = comments + format_yaml(self._merge_entry(data, entry, define))
            read_encounter(text, self.path.name, self.path.parent, strict=False)
            save_bytes(self.path, text.encode(), overwrite=self.path.exists())
        return None

    def _merge_entry(self, data: Data, entry: Data, definitions: dict[str, list[Data]]) -> Data:
        define, party = dict(data.get("define") or {}), data.pop("combatants", None) or []
        for kind, entries in definitions.items():
            for item in entries:
                define[kind] = _upsert_entry(define.get(kind) or [], item)
        if self.kind == "bestiary":
            define[CREATURES] = _upsert_entry(define.pop(CREATURES, None) or [], entry)
        else:
            party = _upsert_entry(party, entry)
        return {k: v for k, v in (data | {"define": define, "combatants": party}).items() if v}


def _upsert_entry(entries: list[Any], entry: Data) -> list[Any]:
    """Add or replace `entry`, keeping the old per-fight keys, which saved sheets lack."""
    entries = [*map(editable.expand_bare_id, entries)]
    ids = [*map(get_entry_id, entries)]
    if entry["id"] in ids:
        old = entries[index := ids.index(entry["id"])]
        entries[index] = entry | {key: old[key] for key in PER_FIGHT_KEYS if key in old}
    else:
        entries.append(entry)
    return [*map(compact_entry, entries)]


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _hash_content(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
