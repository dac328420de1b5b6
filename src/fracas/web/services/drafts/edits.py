"""Every edit that the page can make to a draft."""

from typing import Annotated, Any, Literal

from pydantic import Field

from fracas.errors import InputError
from fracas.files.encounters.editable import Data
from fracas.web.services.drafts import creature_edits, map_edits
from fracas.web.services.drafts.edit import DraftState, Edit

_SETTABLE_KEYS = ("name", "options", "define", "include")


class SetEdit(Edit):
    """Replaces a top-level key. A null removes it."""

    do: Literal["set"]
    key: str
    value: Any

    def apply_edit(self, state: DraftState) -> Data:
        if self.key not in (*_SETTABLE_KEYS, *state.encounter.ruleset.extras.model_fields):
            raise InputError(f"{self.key[:40]!r} cannot be set")
        if self.key == "include" and self.value:
            if not (isinstance(self.value, list) and all(isinstance(n, str) for n in self.value)):
                raise InputError("give the files to include as a list of their names")
            for name in self.value:
                if name not in (state.data.get("include") or ()):
                    map_edits.check_inside_directory(state.directory, name)
        data = state.data | {self.key: self.value}
        return {key: value for key, value in data.items() if value is not None}


AnyEdit = Annotated[
    creature_edits.AddEdit
    | creature_edits.CopyEdit
    | creature_edits.ChangeEdit
    | creature_edits.ReplaceEdit
    | creature_edits.RemoveEdit
    | map_edits.PaintEdit
    | map_edits.DrawEdit
    | map_edits.EraseEdit
    | map_edits.ToggleDoorEdit
    | map_edits.BaseMapEdit
    | SetEdit,
    Field(discriminator="do"),
]
