"""The trash directory, from which deleted fights, encounters and drafts can be restored."""

import os
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from fracas.engine.model.fields import iter_numbered_names
from fracas.errors import InputError
from fracas.files.saving import publish_file, save_bytes
from fracas.web.auth.token_store import PRIVATE_DIRECTORY

MAX_LISTED = 50
_LABEL_FILENAME = ".label.json"


class TrashLabel(BaseModel):
    title: str
    kind: str
    name: str


class Trash:
    """Stores each deleted file in its own subdirectory, with a label file."""

    def __init__(self, table_directory: Path) -> None:
        self.directory = table_directory / PRIVATE_DIRECTORY / "deleted"

    def add_file(self, path: Path, kind: str, title: str) -> str:
        entry_directory = self.directory / secrets.token_hex(8)
        label = TrashLabel(title=title, kind=kind, name=path.name)
        save_bytes(entry_directory / _LABEL_FILENAME, label.model_dump_json().encode())
        for file in _list_with_journal(path):
            file.rename(entry_directory / file.name)
        return entry_directory.name

    def _iter_entries(self) -> Iterator[tuple[Path, TrashLabel]]:
        for path in self.directory.glob(f"*/{_LABEL_FILENAME}"):
            with suppress(OSError, ValidationError):
                label = TrashLabel.model_validate_json(path.read_bytes())
                if os.path.lexists(file := path.with_name(Path(label.name).name)):
                    yield file, label

    def list_entries(self) -> list[dict[str, Any]]:
        """Return up to `MAX_LISTED` entries, newest first."""
        entries: list[dict[str, Any]] = [
            {"id": file.parent.name, "deleted": file.with_name(_LABEL_FILENAME).stat().st_mtime}
            | label.model_dump()
            for file, label in self._iter_entries()
        ]
        return sorted(entries, key=lambda entry: entry["deleted"], reverse=True)[:MAX_LISTED]

    def restore_entry(self, entry_id: str, directories: dict[str, Path]) -> None:
        """Move the entry to the directory for its kind, numbering its name if that is taken."""
        for file, label in self._iter_entries():
            if file.parent.name == entry_id and (directory := directories.get(label.kind)):
                candidates = (stem + file.suffix for stem in iter_numbered_names(file.stem))
                name = next(n for n in candidates if not os.path.lexists(directory / n))
                for source in reversed(_list_with_journal(file)):
                    publish_file(source, directory / (name + source.name.removeprefix(file.name)))
                    source.unlink(missing_ok=True)
                file.with_name(_LABEL_FILENAME).unlink()
                with suppress(OSError):
                    file.parent.rmdir()
                return
        raise InputError(f"trash entry {entry_id[:80]!r} not found")


def _list_with_journal(path: Path) -> list[Path]:
    """Return `path` and its SQLite journal, if any, which is needed to recover from a crash."""
    journal = Path(f"{path}-journal")
    return [path, journal] if journal.exists() else [path]
