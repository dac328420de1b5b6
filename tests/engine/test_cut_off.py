"""Tactics of a creature that cannot get beside any enemy."""

import pytest

import fracas


@pytest.mark.parametrize("tactics", ["basic", "smart"])
def test_one_too_large_for_the_gap_walks_to_where_it_can_shoot_through(tactics):
    rows = ["....#...", "....#...", "....#...", "....#...", "....#...", "........"]
    ogre = {"id": "ogre", "side": "a", "at": "A1", "space": 2, "hp": 9, "initiative": 2}
    ogre |= {"attack": 30, "tactics": tactics}
    ogre["weapons"] = [{"id": "rock", "kind": "ranged", "damage": 9, "increment": 9}]
    prey = {"id": "prey", "side": "b", "at": "H5", "hp": 9, "speed": 0, "initiative": 1}
    fight = fracas.start(
        {"ruleset": "dodge-parry", "map": {"rows": rows}, "combatants": [ogre, prey]}, seed=1
    )
    assert not fight.scene.board.sees((0, 0), (7, 4), 2)
    list(fight.play_out(3))
    assert fight.state()["winner"] == "a"
