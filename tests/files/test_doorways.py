"""Doors as other map editors draw them."""

import json
import pickle

import pytest

import fracas
from fracas.board import Layout
from fracas.engine.turns.shared_verbs import toggle_door
from fracas.files.encounters.loading import read_encounter
from fracas.files.maps.uvtt import read_uvtt

OUTLINE = [(3.1, 2, 3.1, 1), (3.1, 1, 2.9, 1), (2.9, 1, 2.8, 1.6), (2.8, 1.6, 2.9, 2)]
TWICE = [(3, 1, 3, 2), (3, 2, 3, 1)]
LEAVES = [(3, 1, 3, 1.5), (3, 1.5, 3, 2)]
FIGHT = """
ruleset: dodge-parry
map: {file: m.uvtt, open: %s}
combatants:
  - {id: ana, side: a, at: C2, hp: 20, initiative: 9}
  - {id: bo, side: b, at: F2, hp: 20, initiative: 1}
"""


def build_uvtt(portals, closed=True):
    """A wall down x = 3, with a gap in its middle row."""

    def list_ends(x1, y1, x2, y2):
        return [{"x": x1, "y": y1}, {"x": x2, "y": y2}]

    flags = closed if isinstance(closed, tuple) else [closed] * len(portals)
    document = {
        "resolution": {"map_size": {"x": 6, "y": 3}},
        "line_of_sight": [list_ends(3, 0, 3, 1), list_ends(3, 2, 3, 3)],
        "portals": [
            {"bounds": list_ends(*portal), "closed": flag}
            for portal, flag in zip(portals, flags, strict=True)
        ],
    }
    return json.dumps(document).encode()


def load_encounter(portals, opened="[]", closed=True):
    return read_encounter(
        FIGHT % opened, "a.yaml", attachments={"m.uvtt": build_uvtt(portals, closed)}
    )


def is_clear(board):
    return board.sees((2, 1), (5, 1)), board.can_step((2, 1), (3, 1))


@pytest.mark.parametrize("portals", [OUTLINE, TWICE, LEAVES])
@pytest.mark.parametrize("command", ["ana door", "ana door door-2", "gm door door-2", "gm door D2"])
def test_portals_that_fill_one_doorway_are_one_door(portals, command):
    with fracas.start(load_encounter(portals)) as fight:
        [door] = fight.scene.board.doors
        assert (door.id, sorted(door.segment.to_squares()[1::2])) == ("door-1", [1, 2])
        assert is_clear(fight.scene.board) == (False, False)
        fight.act(command)
        assert is_clear(pickle.loads(pickle.dumps(fight.scene.board))) == (True, True)
        fight.act("gm door door-1")
        assert is_clear(fight.scene.board) == (False, False)


@pytest.mark.parametrize(
    "other", [(3, 2, 3, 3), (3, 2, 4, 2), (3.5, 1, 3.5, 2), (2.5, 1.5, 3.5, 1.5)]
)
def test_a_door_beside_another_is_its_own(other):
    board = read_uvtt(build_uvtt([*TWICE, other]), "m").build_board()
    assert [door.id for door in board.doors] == ["door-1", "door-3"]


@pytest.mark.parametrize("saved", [{"door-3"}, {"door-1", "door-2", "door-3", "door-4"}])
def test_a_fight_that_opened_the_parts_has_the_door_open_and_can_close_it(saved):
    assert is_clear(load_encounter(OUTLINE, sorted(saved)).build_scene().board) == (True, True)
    scene = load_encounter(OUTLINE).build_scene()
    scene.table.layout = Layout(frozenset(saved))
    assert is_clear(scene.board) == (True, True)
    toggle_door(scene, scene.board.doors[0])
    assert is_clear(scene.board) == (False, False)


@pytest.mark.parametrize(
    ("closed", "name"),
    [([True], "door-1"), ([False], "window-1"), ("True", "door-1"), ("false", "window-1")],
)
def test_closed_as_converters_write_it(closed, name):
    assert [door.id for door in read_uvtt(build_uvtt(TWICE[:1], closed), "m").doors] == [name]


@pytest.mark.parametrize("frame", [(3, 1, 3, 2), (3, 2.1, 3, 0.9), (3.1, 1.2, 3.1, 1.8)])
@pytest.mark.parametrize("command", ["ana door", "ana door D2", "gm door window-1"])
def test_a_door_over_a_window_is_one_door(frame, command):
    with fracas.start(load_encounter([frame, TWICE[0]], closed=(False, True))) as fight:
        assert [(door.id, door.window) for door in fight.scene.board.doors] == [("door-1", False)]
        assert is_clear(fight.scene.board) == (False, False)
        fight.act(command)
        assert is_clear(fight.scene.board) == (True, True)


@pytest.mark.parametrize("window", [(3, 2, 3, 2.5), (3, 2, 3, 3), (3, 2, 4, 2)])
def test_a_window_beside_a_door_is_separate(window):
    board = read_uvtt(build_uvtt([TWICE[0], window], (True, False)), "m").build_board()
    assert [door.id for door in board.doors] == ["door-1", "window-1"]
