"""`resume`: the state of an exported fight that belongs to no creature and no map."""

from typing import Literal

from pydantic import Field

from fracas.engine.model.fields import Count, Model, Name, Names, Number, SquareField, Text


class MarkEntry(Model):
    """Something on a square, such as a dropped weapon."""

    kind: Name
    square: SquareField
    label: Text = ""
    owner: Text = ""
    value: Number = 0


class ExpiringTerrain(Model):
    """A square that reverts to `terrain`, `fog` and `dark` as `turn` starts its turn of `round`."""

    square: SquareField
    round: Count
    turn: Text = ""
    terrain: Literal["floor", "smoke", "difficult", "low-cover"] = "floor"
    fog: bool = False
    dark: bool = False


class ResumePoint(Model):
    """Where a fight goes on from. Its round counts as round 1. Unknown ids are skipped."""

    order: Names = Field((), description="The turn order.")
    waiting: Names = Field((), description="Those yet to finish this round's turn, the next first.")
    delayed: Names = Field((), description="Those among them who have put off their turn.")
    begun: bool = Field(False, description="The turn of the first that is waiting has started.")
    initiative: dict[Name, Number] = Field(default_factory=dict)
    marks: tuple[MarkEntry, ...] = ()
    expiring: tuple[ExpiringTerrain, ...] = ()
