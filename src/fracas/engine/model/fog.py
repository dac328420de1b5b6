"""What fog of war keeps for each side. `visibility/fog_of_war.py` computes what a side sees."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from fracas.board import Board, Layout
from fracas.board.regions import Region


class FogState(NamedTuple):
    """One side's knowledge of the map."""

    explored: Region = 0
    #: The doors and the paint as the side last saw them.
    layout: Layout = Layout()
    #: What the GM shows it, and keeps from it, wherever its creatures stand.
    revealed: Region = 0
    veiled: Region = 0


class MoveKnowledge(NamedTuple):
    """The map as a player's side knows it, on which one creature's move is planned."""

    mover: str
    board: Board
    #: The ids of the creatures that the side does not know of.
    unknown_ids: frozenset[str]


#: By side. It is replaced, and never changed in place.
Fog = Mapping[str, FogState]
_REGIONS = ("explored", "revealed", "veiled")
_LAYOUT = TypeAdapter(Layout)


def dump_fog(fog: Fog) -> dict[str, Any]:
    """Return `fog` as plain JSON, with each region in hexadecimal."""
    return {
        side: {name: f"{getattr(state, name):x}" for name in _REGIONS}
        | {"open": sorted(state.layout.toggled)}
        | {"painted": _LAYOUT.dump_python(state.layout, mode="json")[1]}
        for side, state in fog.items()
    }


def read_fog(data: Mapping[str, Any]) -> Fog:
    return {
        side: FogState(
            layout=_LAYOUT.validate_python([fields["open"], fields["painted"]]),
            **{name: int(fields[name], 16) for name in _REGIONS},
        )
        for side, fields in data.items()
    }
