"""Opens and creates fights from examples, the table's directory and uploads."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from fracas.api.fight import Fight
from fracas.api.loading import example
from fracas.engine.encounter import Encounter
from fracas.engine.model.fields import sanitize_line
from fracas.engine.ruleset import list_ruleset_names, load_ruleset
from fracas.errors import FracasError, InputError
from fracas.files.campaigns.adventure import list_shipped_fights
from fracas.files.campaigns.library import is_library
from fracas.files.encounters.loading import load_encounter, read_encounter
from fracas.files.fights.database import MAGIC, SUFFIX, is_fight_file
from fracas.files.maps.grid_finder import suggest_grids
from fracas.files.open_files import read_prefix
from fracas.files.pictures.source import SourcePicture, detect_media_type
from fracas.files.saving import find_free_path
from fracas.web.auth.token_store import TokenStore
from fracas.web.services.descriptions import describe_map
from fracas.web.services.file_metadata import describe_file

MAX_LISTED = 200
_ENCOUNTER_SUFFIXES = (".yaml", ".yml", ".json")
_ROSTER_SUFFIXES = (".csv", ".tsv", ".xlsx")
FightWithPath = tuple[Fight, Path]


class FightStore:
    def __init__(self, directory: Path, tokens: TokenStore | None = None) -> None:
        """A new fight starts under fog if `tokens` records that the GM left fog on."""
        self.directory, self._tokens = directory, tokens

    def describe_directory(self) -> dict[str, Any]:
        candidates = ((path, kind) for path, kind in self._iter_files() if not is_library(path))
        files = [describe_file(path, kind) for path, kind in islice(candidates, MAX_LISTED)]
        examples = [*_iter_examples()]
        return {"folder": str(self.directory.resolve()), "examples": examples, "files": files}

    def _iter_files(self) -> Iterator[tuple[Path, str]]:
        """Yield (path, kind) for each fight and encounter, newest first."""
        dated_paths = []
        for path in self.directory.iterdir() if self.directory.is_dir() else ():
            with suppress(OSError):
                if path.is_file() and not path.name.startswith("."):
                    dated_paths.append((-path.stat().st_mtime, path))
        for _, path in sorted(dated_paths):
            if path.suffix.casefold() in _ENCOUNTER_SUFFIXES:
                with suppress(OSError):
                    if b"ruleset" in read_prefix(path, 2**16).replace(b"\0", b"").lower():
                        yield path, "encounter"
            elif is_fight_file(path):
                yield path, "fight"

    def locate_file(self, name: str, expected_kind: str = "") -> tuple[Path, str]:
        """Return (path, kind). `name` is matched against the listing, and never used as a path."""
        for path, kind in self._iter_files():
            if path.name == name and expected_kind in ("", kind):
                return path, kind
        noun = expected_kind or "fight or encounter"
        raise InputError(f"there is no {noun} {name[:80]!r} in the table's folder")

    def open_file(self, name: str) -> FightWithPath:
        path, kind = self.locate_file(name)
        if kind == "fight":
            return Fight.open(path), path
        return self.start_fight(load_encounter(path, strict=False))

    def start_fight(self, encounter: Encounter, seed: int | None = None) -> FightWithPath:
        path = self._allocate_path(encounter.name)
        fog = self._tokens is not None and self._tokens.record.fog
        return Fight.start(encounter, path, seed=seed, fog=fog), path

    def _allocate_path(self, name: str) -> Path:
        with suppress(OSError):  # Writing the file reports the error.
            self.directory.mkdir(parents=True, exist_ok=True)
        return find_free_path(self.directory, name, SUFFIX)

    def open_upload(
        self, files: Mapping[str, bytes], ruleset: str, with_creatures: bool
    ) -> FightWithPath:
        """Open a fight from uploaded `files`, which may refer to each other but not to the disk."""
        for name, data in files.items():
            if data.startswith(MAGIC):
                if len(files) > 1:
                    raise InputError(f"{name} is a saved fight: upload it by itself")
                return self._store_fight(name, data)
        if len(files) == 1 and _is_map(*(upload := next(iter(files.items())))):
            return self.start_fight(_build_map_encounter(*upload, ruleset, with_creatures))
        return self.start_fight(read_uploaded_encounter(files))

    def _store_fight(self, name: str, data: bytes) -> FightWithPath:
        path = self._allocate_path(name.rpartition(".")[0] or name)
        with path.open("xb") as file:
            file.write(data)
        fight = None
        try:
            fight = Fight.open(path)
            fight.verify()
        except Exception:
            if fight:
                fight.close()
            path.unlink()
            raise
        return fight, path


def read_uploaded_encounter(files: Mapping[str, bytes]) -> Encounter:
    """Read the single root encounter in `files`, resolving its references among the others."""

    def is_referenced(name: str, sources: Iterable[str]) -> bool:
        return any(_has_reference(files[source], name) for source in sources)

    maps = [name for name, data in files.items() if _is_map(name, data)]
    texts = [n for n in files if n not in maps and not n.casefold().endswith(_ROSTER_SUFFIXES)]
    if not texts:
        raise InputError("upload one map, or an encounter with the files that it names")
    roots = [name for name in texts if not is_referenced(name, {*texts} - {name})]
    if len(roots) != 1:
        raise InputError(f"upload one encounter at a time, not {' and '.join(roots or texts)}")
    encounter = read_encounter(files[roots[0]], roots[0], None, files)
    unused = [name for name in maps if not is_referenced(name, texts)]
    if unused and "imported" not in encounter.source["map"]:
        key = "picture" if detect_media_type(files[unused[0]]) else "file"
        raise InputError(
            f"{roots[0]} does not use {unused[0]}: give it map: {{{key}: {unused[0]}}}"
        )
    return encounter


def _iter_examples() -> Iterator[dict[str, Any]]:
    for name in list_ruleset_names():
        # A broken plug-in must not break the start page.
        with suppress(FracasError, ImportError):
            encounter = example(name)
            yield {
                "ruleset": name,
                "summary": encounter.ruleset.summary,
                "name": encounter.name,
                "adventure": bool(list_shipped_fights(encounter.ruleset)),
                "map": describe_map(encounter.board, False),
                "creatures": [{"side": s.side, "at": s.at} for s in encounter.sheets],
            }


def _is_map(name: str, data: bytes) -> bool:
    is_uvtt = b'"resolution"' in data[: 2**16] and b"ruleset" not in data[: 2**16]
    return name.casefold().endswith("vtt") or is_uvtt or detect_media_type(data) is not None


def _has_reference(text: bytes, name: str) -> bool:
    """Return whether `text` mentions the file `name` outside its comments."""
    content = re.sub(rb"(?m)^\s*#.*", b"", text[: 2**20].replace(b"\0", b"")).lower()
    return re.search(rb"(?<![\w.-])" + re.escape(name.encode().lower()), content) is not None


def _build_map_encounter(
    name: str, content: bytes, ruleset: str, with_creatures: bool
) -> Encounter:
    data: dict[str, Any] = {"ruleset": load_ruleset(ruleset).name, "combatants": []}
    if with_creatures:
        source = example(ruleset).source
        sheets = [{k: v for k, v in sheet.items() if k != "at"} for sheet in source["combatants"]]
        data |= {"define": source["define"], "combatants": sheets}
    title = sanitize_line(name.rpartition(".")[0] or name)
    map_section: dict[str, Any] = {"file": name}
    if detect_media_type(content):
        grid = suggest_grids(SourcePicture(content, name))[0]
        map_section = {"picture": name, "grid": grid._asdict()}
    return read_encounter(data | {"name": title, "map": map_section}, name, None, {name: content})
