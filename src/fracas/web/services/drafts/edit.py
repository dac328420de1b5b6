"""The base class of draft edits."""

from pathlib import Path
from typing import NamedTuple

from fracas.engine.encounter import Encounter
from fracas.files.encounters.editable import Data, pin_squares, read_data
from fracas.web.schemas import RequestBody


class DraftState(NamedTuple):
    """The input of an edit: a draft's data, its parsed encounter and its directory."""

    data: Data
    encounter: Encounter
    directory: Path

    @classmethod
    def from_data(cls, data: Data, directory: Path) -> DraftState:
        return cls(data, read_data(data, directory), directory)

    def replace_data(self, data: Data) -> DraftState:
        """Return the validated state for `data`, with every creature pinned to a square."""
        state = self.from_data(data, self.directory)
        pinned = pin_squares(data, state.encounter)
        if pinned == data:  # Its keys may still be in another order.
            return state._replace(data=pinned)
        return self.from_data(pinned, self.directory)


class Edit(RequestBody):
    def apply_edit(self, state: DraftState) -> Data:
        """Return the edited data. `state.data` is kept for undo, so it must not be mutated."""
        raise NotImplementedError
