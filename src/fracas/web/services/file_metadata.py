"""Metadata that the start page shows for each file in the table's directory."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from fracas.api.fight import Fight
from fracas.engine.model.fields import MAX_TEXT, sanitize_line
from fracas.errors import FracasError
from fracas.files.encounters.document import parse_file, read_ruleset
from fracas.files.parsing.access import read_file
from fracas.files.parsing.text import normalize_key
from fracas.files.parsing.tree import FaultCollector


def describe_file(path: Path, kind: str) -> dict[str, Any]:
    """Return the metadata of `path`. An unreadable file has no `ruleset` key."""
    status = path.stat()
    metadata = {"name": path.name, "kind": kind, "changed": status.st_mtime, "title": path.stem}
    with suppress(FracasError, ImportError):
        metadata |= _read_metadata(path, kind, status.st_mtime_ns, status.st_size)
    return metadata


@lru_cache(1000)
def _read_metadata(path: Path, kind: str, *_version: int) -> dict[str, Any]:
    if kind == "fight":
        with Fight.open(path) as fight:
            state = fight.state()
        metadata = {key: state[key] for key in ("ruleset", "round", "decided", "winner")}
        return metadata | {"title": state["name"]}
    faults = FaultCollector()
    root = parse_file(read_file(path), path.name, faults)
    ruleset = read_ruleset(root, faults).name
    names = (node.value for key, node in root.value.items() if normalize_key(key) == "name")
    title = next((sanitize_line(name)[:MAX_TEXT] for name in names if isinstance(name, str)), "")
    return {"ruleset": ruleset, "title": title or path.stem}
