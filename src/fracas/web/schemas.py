"""Request bodies."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from fracas.engine.state.scene import React


class RequestBody(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class ChangeRequest(RequestBody):
    fight: str
    revision: int
    #: An idempotency key: a retry of a committed change is not rejected as stale.
    id: str = Field(default="", max_length=64)


class TurnRequest(ChangeRequest):
    ask_dice: bool = False


class AutoRequest(TurnRequest):
    #: The creature to play, if several may act. The default is the first.
    actor: str | None = None


class ActRequest(TurnRequest):
    text: str
    force: bool = False


class ReactionsRequest(RequestBody):
    creatures: list[str]
    react: React


class DiceRequest(RequestBody):
    typed: bool


class SettingsRequest(RequestBody):
    players_type_dice: bool


class OpenRequest(RequestBody):
    kind: Literal["example", "file"]
    name: str = Field(max_length=1000)
