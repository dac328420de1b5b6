"""Adventures: a side that goes from fight to fight in a simulation."""

import pytest

import fracas

pytestmark = pytest.mark.rule("board.carry")
SWORD = {"id": "sword", "damage": 1}
HERO = {"id": "hero", "side": "party", "at": "A1", "hp": 3, "initiative": 1, "weapons": [SWORD]}


def build_room(name, *party, sure=True, hp=1):
    """A rat bites first. If `sure`, everybody hits, so the hero loses the rat's hit points."""
    rat = HERO | {"id": name, "side": f"{name}s", "at": "B1", "hp": hp, "initiative": 2}
    combatants = [item | {"attack": 99 * sure} for item in (*party, rat)]
    return {"ruleset": "dodge-parry", "map": {"rows": ".."}, "name": name, "combatants": combatants}


def simulate_rooms(*rooms, n=3, **settings):
    settings = {"tactics": "basic", "side": "party"} | settings
    return fracas.simulate(rooms[0], n, then=rooms[1:], **settings)


ROOMS = (
    build_room("rat", HERO),
    build_room("bat", HERO),
    build_room("cat", HERO),
    build_room("dog", HERO),
)


def test_wounds_add_up_until_the_side_loses():
    result = simulate_rooms(*ROOMS)
    assert [stage.fights for stage in result.stages] == [3, 3, 3, 0]
    assert [stage.combatants["hero"].mean_hp_left for stage in result.stages[:3]] == [2, 1, 0]
    assert result.wins == {"party": 0, "rats": 0, "bats": 0, "cats": 1, "dogs": 0}
    assert (result.mean_rounds, result.combatants["hero"].mean_taken) == (3, 3)
    assert [stage["name"] for stage in result.to_data()["stages"]] == ["rat", "bat", "cat", "dog"]


@pytest.mark.rule("board.rest")
@pytest.mark.parametrize(("after", "wins"), [(1, 0), (2, 1), (3, 0)])
def test_a_rest_counts_where_it_is_put(after, wins):
    assert simulate_rooms(*ROOMS, rest_after=[after]).wins["party"] == wins


def test_it_agrees_with_exact_odds_of_one_long_fight():
    """Two rats in turn are the fight in which a rat has two lives, as each bites first."""
    first, second = build_room("rat", HERO, sure=False), build_room("bat", HERO, sure=False)
    exact = fracas.fight_odds(build_room("rat", HERO, sure=False, hp=2), tactics="basic")
    low, high = simulate_rooms(first, second, n=1000).intervals["party"]
    assert low < exact.wins["party"] < high


def test_the_first_stage_is_the_plain_simulation_and_workers_change_nothing():
    rooms = build_room("rat", HERO, sure=False), build_room("bat", sure=False)
    result = simulate_rooms(*rooms, n=60, seed=4)
    plain = fracas.simulate(rooms[0], 60, seed=4, tactics="basic")
    assert result.stages[0].to_data() == plain.to_data()
    assert simulate_rooms(*rooms, n=60, seed=4, workers=2).to_data() == result.to_data()


def test_a_replay_tells_each_fight():
    events = fracas.replay(ROOMS[0], 1, then=ROOMS[1:], side="party", tactics="basic")
    output = [event.text for event in events if event.text.startswith(("Fight", "The fight"))]
    assert output[-2:] == ["Fight 3: cat", "The fight is decided: cats won"]


def test_tactics_may_name_a_side_of_one_fight():
    result = simulate_rooms(*ROOMS[:2], tactics={"*": "basic", "bats": lambda scene, actor: None})
    assert result.combatants["hero"].mean_taken == 1


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"side": None}, "needs both"),
        ({"side": "prty"}, "did you mean 'party'"),
        ({"rest_after": [4]}, "after 1 to 3"),
        ({"tactics": {"owls": "basic"}}, "no creature or side 'owls'"),
    ],
)
def test_what_makes_no_adventure_is_refused(settings, fault):
    with pytest.raises(fracas.InputError, match=fault):
        simulate_rooms(*ROOMS, **settings)
