"""board.joins: where a creature goes in a turn order that has been rearranged."""

import pytest
from common import get_creature_view
from engine.tables import pass_turns, play_actions, start_table

import fracas

pytestmark = pytest.mark.rule("board.joins")
ADD = "gm add d at=D4 side=blue hp=5"
PACK = {"initiative_group": "pack"}
AWAITED = {"side": "blue", "at": "D4", "initiative": 22, "arrives": 2}


def start_fight(ruleset, sides=("red", "blue", "red")):
    """Return a fight of a, b and c, with initiatives 30, 20 and 10."""
    combatants = [
        {"id": name, "side": side, "at": f"A{row}", "hp": 9, "initiative": 40 - 10 * row}
        for row, (name, side) in enumerate(zip("abc", sides, strict=True), 1)
    ]
    data = {"ruleset": ruleset, "map": {"rows": ["....."] * 5}, "combatants": combatants}
    return fracas.start(fracas.load(data), seed=1)


def get_order(fight, key="order"):
    return "".join(fight.state()[key])


@pytest.mark.parametrize("ruleset", ["dodge-parry", "saga", "crusade"])
@pytest.mark.parametrize(
    ("change", "initiative", "expected_order", "expected_waiting"),
    [
        ("gm order c", 22, "cadb", "acdb"),
        ("gm order c", 15, "cabd", "acbd"),
        ("gm order c", 5, "cabd", "acbd"),
        ("gm order c", 40, "cdab", "acdb"),
        ("gm order c", 10, "cdab", "acdb"),
        ("gm order b c", 25, "dbca", "adbc"),
        ("a delay", 15, "bdca", "bdca"),
        ("a delay", 25, "dbca", "bca"),
        ("a delay b", 25, "badc", "badc"),
    ],
)
def test_a_new_creature_is_placed_among_those_still_in_initiative_order(
    ruleset, change, initiative, expected_order, expected_waiting
):
    fight = start_fight(ruleset)
    play_actions(fight, change, f"{ADD} initiative={initiative}")
    assert (get_order(fight), get_order(fight, "waiting")) == (expected_order, expected_waiting)


def test_a_changed_initiative_is_placed_like_a_new_one():
    fight = start_table(d={"side": "blue", "at": "D4", "initiative": 5})
    play_actions(fight, "gm order c", "gm set d initiative=22")
    assert pass_turns(fight, 6) == "a1 c1 d1 b1 c2 a2"


def test_a_new_member_follows_its_group_and_not_an_equal():
    fight = start_table(b={"initiative": 10}, c=PACK)
    play_actions(fight, "gm order c", "gm add d like=c at=D4")
    assert get_order(fight) == "cdab"


def test_a_new_creature_does_not_split_a_group():
    fight = start_table(b=PACK, c=PACK | {"initiative": 20})
    play_actions(fight, "gm order b c", f"{ADD} initiative=20")
    assert get_order(fight) == "bcda"


def test_a_creature_that_joins_a_group_takes_its_initiative():
    fight = start_table(a=PACK)
    fight.act("gm set c initiative_group=pack")
    assert (get_order(fight), get_creature_view(fight, "c")["initiative"]) == ("acb", 30)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (["gm order c a b"], "c2 a2 d2 b2"),
        (["gm order b c a d"], "b2 c2 a2 d2"),
        (["gm order d", "gm order c"], "c2 d2 a2 b2"),
    ],
)
def test_an_awaited_creature_keeps_its_initiative_unless_it_is_moved(changes, expected):
    fight = start_table(d=AWAITED)
    play_actions(fight, *changes)
    pass_turns(fight, 3)
    assert pass_turns(fight, 4) == expected


def test_an_object_that_is_given_a_side_rolls_initiative():
    fight = start_fight("saga")
    fight.act("gm add d at=D4 hp=5 object=yes")
    fight.act("gm set d side=blue object=no", dice=[15])
    assert get_order(fight) == "abdc"


def test_a_new_creature_does_not_inherit_a_removed_ones_delay():
    fight = start_table()
    play_actions(fight, "a delay", "gm remove a", "gm add a like=c at=A1 initiative=15")
    assert fight.state()["delayed"] == []


@pytest.mark.parametrize(
    ("changes", "expected_order", "expected_waiting"),
    [
        (["gm order c", f"{ADD} initiative=99"], "cabd", "acbd"),
        (["gm order c", "gm add d at=D4 side=gold hp=5 initiative=22"], "cadb", "acdb"),
        (["gm add d at=D4 side=gold hp=5"], "abcd", "abcd"),
        (["gm set c initiative=25"], "acb", "acb"),
        (["gm add d like=a at=D4", "gm set c initiative=99"], "cadb", "adcb"),
    ],
)
def test_sides_are_placed_by_their_best_initiative(changes, expected_order, expected_waiting):
    fight = start_fight("startroid", ("red", "blue", "green"))
    play_actions(fight, *changes)
    assert (get_order(fight), get_order(fight, "waiting")) == (expected_order, expected_waiting)
