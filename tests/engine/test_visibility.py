"""What each side's players are told."""

import pytest
from common import dump_side_view, get_creature_view, list_log_lines
from engine.tables import assert_refused, play_actions, start_table

LURKER = {"name": "Lurker", "side": "blue", "at": "A2", "hidden": True, "initiative": 25}


def test_each_side_reads_its_own_numbers_only():
    fight = start_table(a={"str": 3}, b={"dex": 7, "hp": 91})
    fight.act("a attack b", dice=[19, 2])
    assert list_log_lines(fight, "red") == [
        "A attacks B with the sword",
        "d20 [19] + 3 Strength = 22 (typed)",
        "a hit",
        "d4 [2] + 3 Strength = 5 (typed)",
        "B takes 5",
    ]
    assert list_log_lines(fight, "blue") == [
        "A attacks B with the sword",
        "Dodge 17 = 10 + 7 Dexterity, as Parry 10 is no higher",
        "a hit",
        "B takes 5: 91 → 86",
    ]
    assert get_creature_view(fight, "b", "blue")["hp"] == 86
    assert not {"hp", "max_hp", "stats", "initiative"} & get_creature_view(fight, "b", "red").keys()


@pytest.mark.parametrize(
    "actions",
    [
        ["a end", "lurker move A3", "lurker end"],
        ["a end", "lurker attack a bonus=20"],
        ["a end", "lurker maneuver a kind=grapple bonus=20"],
        ["gm condition a slowed of=lurker"],
        ["gm condition a slowed of=lurker", "gm remove lurker"],
        ["gm damage lurker 99", "gm heal lurker 1", "gm place lurker D4", "gm turn lurker"],
        ["gm add lurker-2 like=lurker at=D4"],
        ["a maneuver lurker kind=disarm bonus=20"],
    ],
    ids=str,
)
def test_a_hidden_creature_is_known_to_its_side_alone(actions):
    fight = start_table(lurker=LURKER)
    play_actions(fight, *actions)
    assert "lurker" in dump_side_view(fight, "blue")
    assert "lurker" not in dump_side_view(fight, "red")


def test_the_victim_of_a_hidden_attacker_reads_its_own_wounds():
    fight = start_table(lurker=LURKER)
    fight.act("a end")
    assert fight.state("red")["turn"] == "b"
    fight.act("lurker attack a", dice=[20, 3])
    assert list_log_lines(fight, "red")[-1] == "A takes 3: 20 → 17"


def test_a_player_cannot_find_a_hidden_creature_by_asking():
    fight = start_table(lurker=LURKER)
    assert "did you mean" not in str(assert_refused(fight, "a attack lurke", side="red"))
    assert_refused(fight, "a attack lurker", "not something that attack can target", side="red")
    fight.act("a end", side="red")
    assert_refused(fight, "c end", "it is B's turn", side="red")


def test_revealing_shows_the_creature_but_not_its_past():
    fight = start_table(lurker=LURKER)
    play_actions(fight, "a end", "lurker move A3", "gm reveal lurker")
    assert get_creature_view(fight, "lurker", "red")["at"] == "A3"
    assert list_log_lines(fight, "red") == ["Round 1: B", "The GM reveals Lurker"]


@pytest.mark.parametrize(
    ("hidden", "seen"), [("Guard 1", "Guard 12"), ("Guard", "Guard 2"), ("Goblin", "Old Goblin")]
)
def test_a_hidden_name_does_not_hide_a_longer_one(hidden, seen):
    fight = start_table(a={"name": seen}, lurker=LURKER | {"name": hidden})
    play_actions(fight, "a move B2", "gm place lurker D4")
    assert list_log_lines(fight, "red") == [f"{seen} moves", f"{seen}: A1 → B2"]
