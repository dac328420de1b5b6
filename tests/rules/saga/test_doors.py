"""A closed door is an object: it is attacked, worn down and broken open."""

from fractions import Fraction

import pytest

import fracas
from fracas.errors import IllegalAction

pytestmark = pytest.mark.rule("saga.doors", "saga.object")

WEAPONS = [
    {"id": "axe", "kind": "melee", "damage": "1d20"},
    {"id": "blade", "kind": "melee", "damage": "1d20", "traits": ["lightsaber"]},
    {"id": "gun", "kind": "ranged", "damage": "1d20", "autofire": 3},
]
SQUARE_DOOR = {"rows": "..#...\n..+...\n..#...\n..#..."}
THIN_DOOR = {
    "size": [6, 4],
    "walls": [[2, 0, 2, 1], [2, 2, 2, 4]],
    "doors": [[2, 1, 2, 2]],
}
on_each_map = pytest.mark.parametrize("board", [SQUARE_DOOR, THIN_DOOR], ids=["square", "thin"])


def start_fight(board=SQUARE_DOOR, at="B2", *feats, **options):
    combatants = [
        {"id": "a", "side": "red", "at": at, "hp": 20, "initiative": 9, "weapons": WEAPONS},
        {"id": "b", "side": "blue", "at": "F2", "hp": 20, "initiative": 5},
    ]
    combatants[0]["feats"] = [feat["id"] for feat in feats]
    encounter = {"ruleset": "saga", "options": options, "map": board, "combatants": combatants}
    encounter["define"] = {"feats": list(feats)}
    return fracas.start(encounter, seed=1)


def is_open(fight):
    board = fight.scene.board
    return board.is_open(board.doors[0].id)


def list_marks(fight):
    return sorted(mark["kind"] for mark in fight.state()["marks"])


def end_both_turns(fight):
    fight.act("a end"), fight.act("b end")


@on_each_map
def test_damage_past_dr_adds_up_until_the_door_breaks_open(board):
    fight = start_fight(board)
    fight.act("a attack C2", dice=[4])
    assert list_marks(fight) == []
    for _ in range(3):
        assert not is_open(fight)
        end_both_turns(fight)
        events = fight.act("a attack C2", dice=[5, 20])
    assert (is_open(fight), list_marks(fight)) == (True, ["broken", "damaged"])
    label = fight.scene.board.doors[0].label.removeprefix("door ")
    assert str(events.summary) == f"A hits door {label} for 10. Door {label} breaks open."
    fight.undo()
    assert (is_open(fight), list_marks(fight)) == (False, ["damaged"])


def test_a_lightsaber_ignores_dr_and_the_threshold_lowers_the_track():
    fight = start_fight()
    fight.act("a attack C2 weapon=blade", dice=[5, 15])
    assert list_marks(fight) == ["damaged", "weakened"]
    end_both_turns(fight)
    fight.act("a attack C2", dice=[4, 15])
    assert list_marks(fight) == ["broken", "damaged", "destroyed", "weakened"]


def test_only_the_gm_closes_a_broken_door_which_repairs_it():
    fight = start_fight(door_hp=1, door_dr=0, door_threshold=2)
    fight.act("a attack C2", dice=[5, 1])
    with pytest.raises(IllegalAction, match="broken"):
        fight.act("a door")
    fight.act("gm door C2 close")
    assert (is_open(fight), list_marks(fight)) == (False, [])


@on_each_map
@pytest.mark.parametrize(("at", "is_in_reach"), [("B1", True), ("A2", False), ("B4", False)])
def test_melee_needs_reach_and_a_shot_does_not(board, at, is_in_reach):
    fight = start_fight(board, at)
    if is_in_reach:
        fight.act("a attack C2", dice=[5, 11])
    else:
        with pytest.raises(IllegalAction, match="reach"):
            fight.act("a attack C2")
        fight.act("a attack C2 weapon=gun", dice=[5, 11])
    assert list_marks(fight) == ["damaged"]


def test_a_door_behind_a_wall_cannot_be_shot():
    fight = start_fight({"rows": ".#.#..\n.#.+..\n.#.#.."}, "A2")
    with pytest.raises(IllegalAction, match="no clear line"):
        fight.act("a attack D2 weapon=gun")


def test_shots_that_are_left_when_it_breaks_are_not_rolled():
    fight = start_fight(door_hp=5)
    fight.act("a retrieve gun"), end_both_turns(fight)
    events = fight.act("a autofire C2 shots=3", dice=[19, 15], side="red")
    assert is_open(fight)
    assert sum(event.label == "attack" for event in events) == 1


@on_each_map
def test_a_door_beside_the_attacker_is_a_listed_target(board):
    fight = start_fight(board)
    choice = next(c for c in fracas.choices(fight, "a") if "at door" in c.label)
    fight.act(choice.action, dice=[5, 11])
    assert list_marks(fight) == ["damaged"]


def test_odds_give_the_chances_to_hit_and_to_break_it():
    """Faces 5 to 19 hit and deal the die less 10. A 20 deals twice the die less 10."""
    odds = fracas.odds(start_fight(door_hp=8), "a attack C2").targets
    assert list(odds) == ["door-c2"]
    assert odds["door-c2"].hit == Fraction(16, 20)
    assert odds["door-c2"].down == Fraction(15 * 3 + 12, 400)


@on_each_map
def test_under_fog_only_sides_that_see_the_door_are_told_of_an_attack(board):
    fight = start_fight(board, door_hp=5)
    fight.act("gm fog on"), fight.act("gm fog hide A1 E4 side=blue")
    events = fight.act("a attack C2", dice=[5, 20], side="red")
    assert str(events.summary).endswith("breaks open.")
    entries = fight.log(side="blue")
    lines = [str(line) for entry in entries for line in (entry.summary, *entry.events)]
    assert not any("door" in line.casefold() for line in lines)


def test_a_saved_fight_keeps_the_damage(tmp_path):
    fight = start_fight(door_hp=15)
    fight.act("a attack C2", dice=[5, 20]), end_both_turns(fight)
    fight.save(tmp_path / "door.fight")
    with fracas.Fight.open(tmp_path / "door.fight") as reopened:
        reopened.act("a attack C2", dice=[5, 15])
        assert is_open(reopened)


@on_each_map
def test_an_ability_attacks_it_but_cannot_move_it(board):
    effects = [{"attack": {"kind": "ranged", "damage": "1d20"}}, {"push": 1}]
    feat = {"id": "bolt", "action": {"target": "enemy", "range": 3, "effects": effects}}
    fight = start_fight(board, "A2", feat)
    events = fight.act("a use bolt C2", dice=[5, 11])
    assert list_marks(fight) == ["damaged"]
    assert not any(event.kind == "move" for event in events)
