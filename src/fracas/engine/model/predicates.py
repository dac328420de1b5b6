"""`when`: the predicate under which a part of an ability applies."""

from functools import cached_property
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, PlainSerializer, WithJsonSchema

from fracas.engine.model.fields import Model, Name, Names, Squares, wrap_in_list
from fracas.engine.model.formulas import Comparison


def _convert_to_pairs(value: object) -> object:
    return tuple(value.items()) if isinstance(value, dict) else value


Facts = Annotated[
    tuple[tuple[Name, Names], ...],
    BeforeValidator(_convert_to_pairs),
    PlainSerializer(dict),
    WithJsonSchema({"type": "object"}),
]


class When(Model):
    """Holds when every field given does. A list means any one of its items."""

    model_config = ConfigDict(populate_by_name=True)

    kind: Names = Field((), description="The kind of attack, such as melee or ranged.")
    trait: Names = Field((), description="A trait, tag or quality of the weapon or power.")
    weapon: Names = Field((), description="The id of the weapon or power.")
    within: Squares | None = Field(None, description="The other creature is at most this far.")
    beyond: Squares | None = Field(None, description="The other creature is farther than this.")
    condition: Names = Field((), description="A condition of the owner.")
    opponent_condition: Names = Field((), description="A condition of the other creature.")
    opportunity: bool | None = Field(
        None, description="Only attacks of opportunity (true), or only other attacks (false)."
    )
    opponent_trait: Names = Field((), description="A trait, feat or talent of the other creature.")
    holding: Names = Field((), description="The id or a trait of something that the owner holds.")
    mode: Names = Field((), description="How the attack is made, such as single or autofire.")
    range: Names = Field((), description="The range band, such as short.")
    location: Names = Field((), description="The hit location or limb.")
    damage_type: Names = Field((), description="The type of the damage.")
    test: Names = Field((), description="What is being rolled, such as attack or a skill.")
    facts: Facts = Field((), description="Any other of the ruleset's facts, as in {class: basic}.")
    aiming: bool | None = Field(None, description="Whether the attack was aimed.")
    critical: bool | None = Field(None, description="Whether it is a critical hit.")
    wounded: bool | None = Field(None, description="Whether damage got through.")
    failed: bool | None = Field(None, description="Whether the roll fails as it stands.")
    dying: bool | None = Field(None, description="Whether the owner is dying.")
    comparisons: Annotated[tuple[Comparison, ...], BeforeValidator(wrap_in_list)] = Field(
        (), alias="if", description="Comparisons that must all hold, such as hp <= max_hp/2."
    )
    none_of: Annotated[tuple[When, ...], BeforeValidator(wrap_in_list)] = Field(
        (), alias="not", description="Predicates of which none holds."
    )
    any_of: Annotated[tuple[When, ...], BeforeValidator(wrap_in_list)] = Field(
        (), alias="any", description="Predicates of which at least one holds."
    )

    @cached_property
    def active_fields(self) -> tuple[tuple[str, Any], ...]:
        """The fields that are set, with their values."""
        values = ((name, getattr(self, name)) for name in When.model_fields)
        return tuple((name, value) for name, value in values if value not in ((), None))

    # Compared by value, so that a timed effect equals its copy loaded from a fight file.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, When) and self.active_fields == other.active_fields

    def __hash__(self) -> int:
        return hash(self.active_fields)
