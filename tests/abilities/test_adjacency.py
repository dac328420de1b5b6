"""A creature behind a thin wall is not beside its neighbor."""

import pytest
from abilities.duels import get_damage_odds, load_feat_duel
from common import get_creature_view

import fracas

pytestmark = pytest.mark.rule("board.thin-walls")


def make_map(wall_x):
    return {"rows": ["....."] * 3, "walls": [[wall_x, 0, wall_x, 3]]}


@pytest.mark.parametrize(("wall_x", "expected_maximum"), [(3.75, 18), (3.25, 8)])
def test_an_ally_behind_a_thin_wall_is_not_adjacent(wall_x, expected_maximum):
    bonus = {"to": "damage", "value": 10, "when": {"if": "target.adjacent_enemies >= 2"}}
    encounter = load_feat_duel({"modifiers": [bonus]}, c={"at": "D2"}, map=make_map(wall_x))
    assert max(get_damage_odds(encounter)) == expected_maximum


@pytest.mark.parametrize(("wall_x", "expected"), [(3.75, ["grabbed"]), (3.25, [])])
def test_a_grab_does_not_hold_through_a_thin_wall(wall_x, expected):
    combatants = [
        {"id": "a", "side": "red", "at": "B2", "hp": 9, "initiative": 2},
        {"id": "b", "side": "blue", "at": "C2", "hp": 9, "initiative": 1},
    ]
    data = {"ruleset": "saga", "map": make_map(wall_x), "combatants": combatants}
    fight = fracas.start(fracas.load(data), seed=1)
    fight.act("a maneuver b kind=grab", dice=[20])
    fight.act("gm place a D2")
    fight.act("a end")
    assert get_creature_view(fight, "b")["conditions"] == expected
