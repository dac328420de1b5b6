"""Creates drafts, and stores them in a private directory."""

import re
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import Any

from pydantic import ValidationError

from fracas.engine.ruleset import load_ruleset
from fracas.errors import InputError
from fracas.files.campaigns.adventure import write_adventure
from fracas.files.encounters.editable import Data, read_editable_data
from fracas.files.parsing.access import read_file
from fracas.web.auth.token_store import PRIVATE_DIRECTORY
from fracas.web.services.drafts.draft import Draft, DraftRecord, compute_fingerprint
from fracas.web.services.fight_store import FightStore

BLANK_SIZE = [20, 14]
#: Cached drafts keep their undo history.
_MAX_CACHED_DRAFTS = 8
_NOT_FOUND_MESSAGE = "that encounter is no longer being prepared"


class DraftStore:
    def __init__(self, store: FightStore) -> None:
        self.store, self.directory = store, store.directory
        self.records_directory = store.directory / PRIVATE_DIRECTORY / "drafts"
        self._cache: dict[str, Draft] = {}
        self._lock = RLock()

    def find_latest_draft(self) -> Draft | None:
        """Return the draft that was used last."""
        with self._lock:
            return next(reversed(self._cache.values()), None)

    def get_draft(self, draft_id: str) -> Draft:
        with self._lock:
            if not (draft := self._cache.pop(draft_id, None)):
                draft = Draft(self.get_path(draft_id), self.directory, self.load_record(draft_id))
            return self._cache_draft(draft)

    def get_path(self, draft_id: str) -> Path:
        if not re.fullmatch("[0-9a-f]{16}", draft_id):
            raise InputError(_NOT_FOUND_MESSAGE)
        return self.records_directory / f"{draft_id}.json"

    def load_record(self, draft_id: str) -> DraftRecord:
        if not (record := _read_record(self.get_path(draft_id))):
            raise InputError(_NOT_FOUND_MESSAGE)
        return record

    def _cache_draft(self, draft: Draft) -> Draft:
        with self._lock:
            self._cache = dict([*self._cache.items(), (draft.id, draft)][-_MAX_CACHED_DRAFTS:])
        return draft

    def evict_draft(self, draft_id: str) -> None:
        with self._lock:
            self._cache.pop(draft_id, None)

    def _iter_records(self) -> Iterator[tuple[Path, DraftRecord]]:
        paths = self.records_directory.glob("*.json")
        return ((path, record) for path in paths if (record := _read_record(path)))

    def list_unsaved_drafts(self) -> list[dict[str, Any]]:
        """Describe the drafts with unsaved changes, newest first."""
        entries = [
            {"id": path.stem, "file": record.file, "changed": path.stat().st_mtime}
            | {"title": record.data.get("name"), "ruleset": record.data.get("ruleset")}
            for path, record in self._iter_records()
            if record.is_unsaved
        ]
        return sorted(entries, key=lambda entry: entry["changed"], reverse=True)

    def create_draft(self, data: Data, **fields: Any) -> Draft:
        """Create a draft from `data`, and delete uncached drafts that have no unsaved changes."""
        record = DraftRecord(data=data, saved=compute_fingerprint(data)).model_copy(update=fields)
        draft = Draft(self.get_path(secrets.token_hex(8)), self.directory, record)
        with self._lock:
            for path, old_record in self._iter_records():
                if path.stem not in self._cache and not old_record.is_unsaved:
                    path.unlink(missing_ok=True)
            draft.update_record()
            return self._cache_draft(draft)

    def create_blank_draft(self, ruleset: str) -> Draft:
        data = {"ruleset": load_ruleset(ruleset).name, "name": "New encounter"}
        return self.create_draft(data | {"map": {"size": BLANK_SIZE}, "combatants": []})

    def open_example(self, ruleset: str) -> Draft:
        if (text := load_ruleset(ruleset).read_resource("example.yaml")) is None:
            raise InputError(f"{ruleset} ships no example")
        return self.create_draft(read_editable_data(text, f"the {ruleset} example", None))

    def open_adventure(self, ruleset: str) -> Draft:
        """Write the adventure of `ruleset` to the directory, and open its first encounter."""
        adventure = write_adventure(load_ruleset(ruleset), self.directory)
        return self.open_file(adventure.encounters[0].name)

    def open_file(self, name: str) -> Draft:
        """Return a draft of the file `name`, resuming one with unsaved changes if it exists."""
        path, _ = self.store.locate_file(name, "encounter")
        for entry in self.list_unsaved_drafts():
            if entry["file"] == name:
                return self.get_draft(entry["id"])
        content = read_file(path)
        data = read_editable_data(content, name, self.directory)
        return self.create_draft(data, file=name, on_disk=compute_fingerprint(content))


def _read_record(path: Path) -> DraftRecord | None:
    with suppress(OSError, ValidationError):
        return DraftRecord.model_validate_json(path.read_bytes())
    return None
