"""What every ruleset's sheet and options hold."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from fracas.board import Diagonals
from fracas.engine.model.effect_definitions import Consequences
from fracas.engine.model.fields import (
    MAX_NUMBER,
    Count,
    Model,
    Name,
    Names,
    Notes,
    Number,
    Share,
    SquareField,
    Text,
    option,
)
from fracas.engine.model.resume_point import ResumePoint
from fracas.engine.model.schema import Bonus
from fracas.engine.model.token_picture import TokenPicture
from fracas.errors import InputError

RESERVED_IDS = ("gm", "answer")


Movement = Literal["hold", "keep-distance", "advance"]


class StandingOrders(Model):
    """What `smart` tactics are told."""

    prefer: Names = Field((), description="Choices to take whenever they can be taken.")
    never: Names = Field((), description="Choices never to take.")
    focus: Names = Field((), description="Enemies to attack first: ids, groups or sides.")
    movement: Movement | None = Field(
        None, description="Whether it stays on its square, keeps out of reach, or closes in."
    )
    conserve: Names = Field(
        (), description="Choices to save until it is at half health or an ally is down."
    )


class Sheet(Model):
    """A creature as its file gives it. Nothing here changes in a fight, but by the GM's hand."""

    id: Name = Field(description="What actions call it. Left out, it comes from the name.")
    name: Text = Field("", description="What explanations call it.")
    side: Name | None = Field(None, description="Creatures of one side are allies.")
    at: SquareField | None = Field(None, description="Its top-left square.")
    space: int = Field(1, ge=1, le=20, description="It fills this many squares each way.")
    hp: int = Field(ge=1, le=MAX_NUMBER, description="Hit points when unhurt.")
    initiative: Number | None = Field(None, description="Rolled if left out.")
    initiative_group: Name | None = Field(
        None, description="Creatures of one group share one initiative."
    )
    arrives: int | None = Field(None, ge=1, le=1000, description="The round in which it enters.")
    flees: Share | None = Field(
        None, description="At this share of its hit points, tactics run for the map's edge."
    )
    surrenders: Share | None = Field(
        None, description="At this share of its hit points, tactics give up."
    )
    conditions: Names = ()
    hidden: bool = Field(False, description="Other sides' players do not see it.")
    tactics: Text | None = Field(None, description="How it plays when nobody plays it.")
    orders: StandingOrders | None = Field(None, description="What smart tactics are told.")
    feats: Names = ()
    talents: Names = ()
    items: Names = ()
    traits: Names = Field((), description="Abilities of its kind, such as regeneration(2).")
    pools: dict[Name, Count] = Field(
        default_factory=dict, description="Things to spend, as in {force-points: 5}."
    )
    bonuses: tuple[Bonus, ...] = ()
    notes: Notes = Field("", description="Anything else about it. No rule reads this.")
    picture: TokenPicture | None = Field(None, description="A PNG, JPEG or WebP for its token.")
    now: dict[str, Any] = Field(
        default_factory=dict, description="How it starts, if not fresh, as in {hp: 12}."
    )

    @model_validator(mode="after")
    def _check_reserved_id(self) -> Self:
        if self.id in RESERVED_IDS:
            raise InputError(f"'{self.id}' starts a command, so it cannot be a creature's id")
        return self

    @property
    def title(self) -> str:
        return self.name or self.id.replace("-", " ").capitalize()

    @property
    def own_conditions(self) -> tuple[str, ...]:
        """Conditions to which the sheet itself gives a meaning, and so need no definition."""
        return ()

    @property
    def is_object(self) -> bool:
        """Whether it is an object, which needs no side, takes no turns and counts for no side."""
        return False


class Options(Model):
    """House rules. A ruleset adds one field, made with `option`, for each number of a rule."""

    diagonals: Diagonals = option("one", "board.diagonals", "What a diagonal step counts.")
    hazard_each_square: bool = option(
        False, "board.hazard", "A hazard strikes at each of its squares, not only on the way in."
    )


class Hazard(Model):
    """Squares that strike whoever enters them, or starts a turn there."""

    id: Name
    squares: tuple[SquareField, ...] = Field(min_length=1)
    effects: Consequences = Field((), description="What it does, such as a test and its results.")


class Extras(Model):
    """Further top-level keys of an encounter. A ruleset may add its own."""

    surprised: Names = Field(
        default=(), description="The sides or creatures that are taken by surprise."
    )
    hazards: tuple[Hazard, ...] = Field(default=(), description="Dangerous squares.")
    resume: ResumePoint | None = Field(default=None, description="An exported fight's turn order.")
