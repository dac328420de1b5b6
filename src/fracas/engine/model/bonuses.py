"""`modifiers`: the ways in which an ability changes a number, or the dice of a roll."""

from functools import cached_property
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from fracas.engine.model.fields import Exact, Model, Name, Names, Text
from fracas.engine.model.formulas import Formula, IntegerFormula, Size
from fracas.engine.model.modifiers import Modifier
from fracas.engine.model.predicates import When
from fracas.errors import InputError

DICE_CHANGES = ("least_face", "most_face", "reroll", "roll_twice", "spare")
_CHANGES = ("times", "least", "most", "ignore", "deny", *DICE_CHANGES)


class Bonus(Model):
    """A bonus, with a negative value a penalty, or some other change to a number or a roll."""

    to: Name = Field(description="The number that it changes, such as attack or damage.")
    value: Size = Field(0, description="What it adds: a number, dice or a formula.")
    type: Name | None = Field(None, description="Bonuses of one type do not add up.")
    source: Text = Field("", description="What the explanation calls it.")
    when: When | None = None
    of: Literal["self", "opponent"] = Field("self", description="Whose number it is.")
    times: Exact | None = Field(None, description="Multiplies the sum, rounding down: 2, 1/2.")
    least: IntegerFormula | None = Field(None, description="The sum is at least this.")
    most: IntegerFormula | None = Field(None, description="The sum is at most this.")
    ignore: Names = Field((), description="Parts of the sum that do not count, by label or rule.")
    deny: bool = Field(False, description="It cannot be used at all, as with a Parry.")
    least_face: IntegerFormula | None = Field(
        None, description="Each die counts for at least this."
    )
    most_face: IntegerFormula | None = Field(None, description="Each die counts for at most this.")
    reroll: IntegerFormula | None = Field(
        None, description="A die up to this is rolled again, once."
    )
    roll_twice: Literal["better", "worse"] | None = Field(None, description="Which roll is kept.")
    spare: IntegerFormula | None = Field(
        None, description="So many more dice, and as many are dropped."
    )

    @model_validator(mode="after")
    def _require_change(self) -> Self:
        if "value" not in self.model_fields_set and not self.changes:
            raise InputError("a modifier needs 'value', or another change such as times")
        return self

    @cached_property
    def changes(self) -> tuple[str, ...]:
        """The fields, other than `value`, by which it changes something."""
        values = ((name, getattr(self, name)) for name in _CHANGES)
        return tuple(n for n, value in values if value is not False and value not in (None, ()))

    @property
    def is_plain(self) -> bool:
        """Whether it only adds a fixed number to one of its owner's."""
        return not (self.changes or isinstance(self.value, Formula) or self.of == "opponent")

    @property
    def changes_dice(self) -> bool:
        """Whether it adds dice to a roll, or changes how they are rolled."""
        has_dice = isinstance(self.value, Formula) and self.value.has_dice
        return has_dice or not set(self.changes).isdisjoint(DICE_CHANGES)

    def to_modifier(self, label: str, rule: str) -> Modifier:
        """Return its fixed value as part of a sum. `label` is used if it has no `source`."""
        value = 0 if isinstance(self.value, Formula) else self.value
        return Modifier(value, self.source or label, rule, self.type or "")

    @cached_property
    def _field_values(self) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name in Bonus.model_fields)

    # Compared by value, so that a timed effect equals its copy loaded from a fight file.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bonus) and self._field_values == other._field_values

    def __hash__(self) -> int:
        return hash(self._field_values)
