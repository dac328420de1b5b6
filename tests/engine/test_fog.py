"""Fog of war: what a side sees and remembers, and what it leaves unchanged."""

import shutil
from pathlib import Path

import pytest

import fracas
from fracas.board import format_square
from fracas.engine.visibility.knowledge import build_known_scene
from fracas.errors import InputError

ROWS = [
    "....#.....",
    "....+.....",
    "....#.....",
    "###.######",
    "..........",
    "..........",
]
SWORD = [{"id": "sword", "kind": "melee", "damage": "1d8"}]


def start_cellar_fight(path=None, **more):
    """Mira is in the left room. The orc is in the right one, behind a closed door."""
    both = {"hp": 30, "weapons": SWORD, "speed": 8}
    creatures = [
        both | {"id": "mira", "side": "party", "at": "A1", "initiative": 20},
        both | {"id": "orc", "side": "horde", "at": "H2", "initiative": 10},
    ]
    source = {"ruleset": "dodge-parry", "map": {"rows": ROWS}, "combatants": creatures}
    fight = fracas.start(source | more, path, seed=1)
    fight.act("gm fog on")
    return fight


def get_fog_squares(fight, which, side="party"):
    runs = fight.state(side)["fog"][side][which]
    return {format_square((x + i, y)) for x, y, length in runs for i in range(length)}


def list_log_lines(fight, side="party", last=1):
    return [event.text for entry in fight.log(side, last) for event in entry.events]


def test_a_side_sees_through_a_door_only_while_it_is_open():
    fight = start_cellar_fight()
    fight.act("gm place mira B2")
    assert list(fight.state("party")["combatants"]) == ["mira"]
    assert "E2" in get_fog_squares(fight, "in_sight")
    assert "F2" not in get_fog_squares(fight, "explored")
    fight.act("gm door E2")
    assert list(fight.state("party")["combatants"]) == ["mira", "orc"]
    fight.act("gm door E2")
    assert list(fight.state("party")["combatants"]) == ["mira"]
    assert "H2" in get_fog_squares(fight, "explored") - get_fog_squares(fight, "in_sight")


def test_undo_takes_back_what_was_explored_and_a_file_keeps_it(tmp_path):
    with start_cellar_fight(tmp_path / "cellar.fight") as fight:
        before = get_fog_squares(fight, "explored")
        fight.act("mira move D5 D3", side="party")
        after = get_fog_squares(fight, "explored")
        assert "A6" in after - before - get_fog_squares(fight, "in_sight")
        fight.undo()
        assert get_fog_squares(fight, "explored") == before
        fight.redo()
    with fracas.open_fight(tmp_path / "cellar.fight") as fight:
        assert get_fog_squares(fight, "explored") == after


def test_ground_is_remembered_as_it_was_last_seen():
    fight = start_cellar_fight()
    fight.act("gm place mira A6")
    for ruling in ("gm paint difficult A1", "gm door E2"):
        fight.act(ruling)
        assert list_log_lines(fight) == []
    board = build_known_scene(fight.scene, "party").board
    assert (board.get_terrain((0, 0)).name, board.is_open("E2")) == ("floor", False)
    fight.act("gm place mira B1")
    board = build_known_scene(fight.scene, "party").board
    assert (board.get_terrain((0, 0)).name, board.is_open("E2")) == ("difficult", True)


def test_a_fight_saved_under_fog_still_opens(tmp_path):
    """The door was shut and B1 was painted again after Mira left. J6 is revealed, A3 hidden."""
    saved = shutil.copy(Path(__file__).parents[1] / "fixtures/fog/cellar.fight", tmp_path)
    with fracas.open_fight(saved) as fight:
        board, marked = build_known_scene(fight.scene, "party").board, fight.state()["fog"]["party"]
        assert (board.get_terrain((1, 0)).name, board.is_open("E2")) == ("difficult", True)
        assert (marked["revealed"], marked["hidden"]) == ([(9, 5, 1)], [(0, 2, 1)])
        assert list_log_lines(fight, last=2) == []


def test_a_creature_that_is_down_sees_nothing():
    fight = start_cellar_fight()
    fight.act("gm damage mira 100")
    assert get_fog_squares(fight, "in_sight") == {"A1"}


def test_the_gm_reveals_and_hides_a_region_for_one_side():
    fight = start_cellar_fight()
    fight.act("gm fog reveal J3 G1 side=party")
    assert list_log_lines(fight) == []
    assert "orc" in fight.state("party")["combatants"]
    fight.act("gm fog sight G1 J3")
    assert "orc" not in fight.state("party")["combatants"]
    assert "H2" in get_fog_squares(fight, "explored")
    fight.act("gm fog hide A1 H2 side=party")
    assert get_fog_squares(fight, "explored").isdisjoint({"B1", "H2"})
    assert {"A1", "A3"} <= get_fog_squares(fight, "in_sight")
    assert "H2" in get_fog_squares(fight, "in_sight", "horde")


@pytest.mark.parametrize(
    "words", ["on", "reveal", "off A1", "off side=party", "hide Z99", "hide A1 side=nobody", "up"]
)
def test_a_fog_ruling_that_makes_no_sense_is_refused(words):
    with pytest.raises(InputError):
        start_cellar_fight().act(f"gm fog {words}")


def test_a_move_is_told_only_as_far_as_it_was_seen():
    fight = start_cellar_fight()
    for ruling in (
        "gm place mira D1",
        "gm place orc A5",
        "mira end",
        "orc move B5 C5 D5 E5 F5 G5 H5",
    ):
        fight.act(ruling)
    (move,) = [event for event in fight.log("party", 1)[0].events if event.kind == "move"]
    assert move.text == "Orc: an unseen square → an unseen square"
    assert "D5" in move.squares
    assert set(move.squares) <= get_fog_squares(fight, "in_sight")


def test_what_was_logged_before_the_fog_is_withheld_while_it_is_on():
    fight = start_cellar_fight()
    assert list_log_lines(fight, last=None) == ["The GM turns fog of war on"]
    fight.act("gm fog off")
    assert any("Mira" in line for line in list_log_lines(fight, last=None))


@pytest.mark.parametrize("obstacle", ["gm paint wall A5", "gm place orc A5"])
def test_a_move_into_the_unknown_is_taken_and_stops_at_what_is_there(obstacle):
    fight = start_cellar_fight()
    fight.act("gm place mira D2")
    fight.act(obstacle)
    fight.act("mira move D5 C5 B5 A5", side="party")
    assert fight.state()["combatants"]["mira"]["at"] == "B5"


def test_a_preview_holds_no_unexplored_hazard():
    pit = {"id": "pit", "save": "reflex", "dc": 14, "damage": "1d6", "squares": ["B1", "A5"]}
    (known,) = build_known_scene(
        start_cellar_fight(hazards=[pit]).scene, "party"
    ).encounter.extras.hazards
    assert known.squares == ((1, 0),)


def test_fog_changes_nothing_for_tactics_odds_or_simulation():
    foggy, clear = start_cellar_fight(), start_cellar_fight()
    clear.act("gm fog off")
    assert fracas.simulate(foggy, 5, seed=1).wins == fracas.simulate(clear, 5, seed=1).wins
    played = [[e.text for turn in item.play_out() for e in turn] for item in (foggy, clear)]
    assert played[0] == played[1]
    assert foggy.decided
