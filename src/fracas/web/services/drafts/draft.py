"""An encounter being edited. It is always valid, and each change is persisted first."""

import hashlib
import json
import re
from collections import deque
from collections.abc import Callable
from pathlib import Path
from threading import RLock
from typing import Any, Literal

from pydantic import BaseModel

from fracas.engine.encounter import Encounter
from fracas.engine.model.fields import sanitize_line
from fracas.errors import FileError, InputError, StaleRevision
from fracas.files.encounters.editable import (
    UNSAVED,
    Data,
    format_encounter_file,
    pin_squares,
    read_data,
)
from fracas.files.encounters.loading import read_encounter
from fracas.files.parsing.access import read_file
from fracas.files.parsing.text import decode_text
from fracas.files.saving import find_free_path, save_bytes
from fracas.files.yaml_writer import has_comments
from fracas.web.services.drafts.carry import CarrySpec, apply_carry, merge_party
from fracas.web.services.drafts.edit import DraftState

MAX_UNDO_STEPS = 200
#: The reason why a draft's file was not overwritten.
SaveObstacle = Literal["changed", "comments"]


def compute_fingerprint(content: bytes | Data) -> str:
    if not isinstance(content, bytes):
        content = json.dumps(content, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()


class DraftRecord(BaseModel):
    """The persisted state of a draft."""

    data: dict[str, Any]
    revision: int = 0
    #: The name of its file, and a fingerprint of that file as it was last read or written.
    file: str | None = None
    on_disk: str = ""
    #: A fingerprint of the data as it was last opened or saved.
    saved: str = ""
    carry: CarrySpec | None = None

    @property
    def is_unsaved(self) -> bool:
        return compute_fingerprint(self.data) != self.saved


class Draft:
    def __init__(self, path: Path, directory: Path, record: DraftRecord) -> None:
        self.id, self.path, self.directory = path.stem, path, directory
        self.encounter = self.parse_data(record.data)
        # An included file may have gained a creature since, here and after an undo.
        self.record = record.model_copy(update={"data": pin_squares(record.data, self.encounter)})
        self.undo_stack: deque[Data] = deque(maxlen=MAX_UNDO_STEPS)
        self.redo_stack: deque[Data] = deque()
        #: Held by each thread that reads or changes this.
        self.lock = RLock()

    @property
    def data(self) -> Data:
        return self.record.data

    @property
    def state(self) -> DraftState:
        return DraftState(self.data, self.encounter, self.directory)

    def parse_data(self, data: Data) -> Encounter:
        """Return the encounter that `data` describes, without changing the draft."""
        return read_data(data, self.directory)

    def reload_includes(self) -> None:
        self._set_data(self.data, self.parse_data(self.data))

    def check_revision(self, revision: int) -> None:
        if revision != self.record.revision:
            raise StaleRevision("this encounter has been changed in another window")

    def apply_edits(self, *edits: Callable[[DraftState], Data]) -> None:
        """Apply `edits` atomically, as one undo step."""
        state = self.state
        try:
            for edit in edits:
                state = state.replace_data(edit(state))
        except FileError as error:
            raise InputError(self._format_error(error)) from None
        if (old_data := self.data) != state.data:
            self._set_data(state.data, state.encounter)
            self.undo_stack.append(old_data)
            self.redo_stack.clear()

    def add_party(self, carry: CarrySpec) -> None:
        """Add a party from an earlier fight. This does not mark the draft as unsaved."""
        data, encounter, _ = self.state.replace_data(merge_party(self.state, carry))
        apply_carry(encounter, carry)
        saved = self.record.saved if self.record.is_unsaved else compute_fingerprint(data)
        self.update_record(data=data, saved=saved, carry=carry)
        self.encounter = encounter
        self.undo_stack.clear()
        self.redo_stack.clear()

    def _format_error(self, error: FileError) -> str:
        """Format `error` for the GM, without line numbers and with names instead of ids."""
        names = {sheet.id: sheet.title for sheet in self.encounter.sheets}
        messages = []
        for fault in error.faults[:3]:
            text = re.sub(r"^(\S+\.at|map\S*): ", "", fault.message)
            text = re.sub(r"(?<=overlaps )[^;]+", lambda m: names.get(m[0], m[0]), text)
            messages.append(text if fault.file == UNSAVED else str(fault))
        return "; ".join(messages)

    def undo_edit(self) -> None:
        self._step_history(self.undo_stack, self.redo_stack, "undo")

    def redo_edit(self) -> None:
        self._step_history(self.redo_stack, self.undo_stack, "redo")

    def _step_history(self, source: deque[Data], target: deque[Data], direction: str) -> None:
        if not source:
            raise InputError(f"there is nothing to {direction}")
        old_data = self.data
        self._set_data(source[-1], self.parse_data(source[-1]))
        source.pop()
        target.append(old_data)

    def _set_data(self, data: Data, encounter: Encounter) -> None:
        self.update_record(data=pin_squares(data, encounter))
        self.encounter = encounter

    def update_record(self, **changes: Any) -> None:
        record = self.record.model_copy(update=changes | {"revision": self.record.revision + 1})
        save_bytes(self.path, record.model_dump_json().encode(), overwrite=True)
        self.record = record

    def save_file(
        self, name: str | None = None, drop_comments: bool = False
    ) -> SaveObstacle | None:
        """Save to a new file if `name` is given, else overwrite. Return the obstacle, if any."""
        data, encounter = self.data, self.encounter
        if name is not None and (name := sanitize_line(name)):
            encounter = self.parse_data(data := data | {"name": name})
        if self.record.file and name is None:
            path = self.directory / self.record.file
        else:
            path = find_free_path(self.directory, encounter.name, ".yaml")
        if path.suffix.casefold() == ".json":
            text = json.dumps(data, ensure_ascii=False, indent=1) + "\n"
        else:
            text = format_encounter_file(data, encounter, self.directory)
        read_encounter(text, path.name, self.directory, strict=False)
        if exists := path.exists():
            if compute_fingerprint(old_content := read_file(path)) != self.record.on_disk:
                return "changed"
            if not drop_comments and has_comments(decode_text(old_content, path.name, "latin-1")):
                return "comments"
        save_bytes(path, content := text.encode(), overwrite=exists)
        on_disk, saved = compute_fingerprint(content), compute_fingerprint(data)
        self.update_record(data=data, file=path.name, on_disk=on_disk, saved=saved)
        self.encounter = encounter
        return None
