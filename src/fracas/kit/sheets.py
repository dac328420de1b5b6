"""Sheet models shared by several rulesets."""

from functools import cached_property
from typing import Self

from pydantic import Field, model_validator

from fracas.engine.model.columns import Column
from fracas.engine.model.fields import Model, Number
from fracas.engine.model.sheet import Sheet
from fracas.errors import InputError, join_words

#: The d20 abilities as a file writes them, each with its field on a `D20Sheet`.
D20_ABILITIES = {
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "cha": "charisma",
}
D20_COLUMNS = tuple(
    Column(ability, f"{ability.title()} Mod", read=Column.modifier) for ability in D20_ABILITIES
)


class D20Sheet(Sheet):
    """A sheet with the six ability modifiers. `D20_COLUMNS` reads them from a roster."""

    strength: Number = Field(0, alias="str", description="The Strength modifier.")
    dexterity: Number = Field(0, alias="dex", description="The Dexterity modifier.")
    constitution: Number = Field(0, alias="con", description="The Constitution modifier.")
    intelligence: Number = Field(0, alias="int", description="The Intelligence modifier.")
    wisdom: Number = Field(0, alias="wis", description="The Wisdom modifier.")
    charisma: Number = Field(0, alias="cha", description="The Charisma modifier.")


class AreaShape(Model):
    """An area in a file. A subclass has a field for each shape, and a file gives exactly one."""

    def _list_set_fields(self) -> list[str]:
        return [name for name in type(self).model_fields if getattr(self, name) not in (None, ())]

    @model_validator(mode="after")
    def _check_one_shape(self) -> Self:
        if len(self._list_set_fields()) != 1:
            raise InputError(f"an area is one of {join_words(type(self).model_fields, 'and')}")
        return self

    @cached_property
    def shape(self) -> str:
        """The name of the field that is given."""
        return self._list_set_fields()[0]
