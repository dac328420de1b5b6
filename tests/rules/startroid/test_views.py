"""What a side's players may know."""

import json
import re

import pytest
from common import format_events, get_creature_view
from rules.startroid.firing_range import (
    GUN,
    build_blue_sheet,
    start_fight,
)

import fracas

rule = pytest.mark.rule
cases = pytest.mark.parametrize


#: Every number of the target's, and the damage of 1000 − 322 that it takes, is unmistakable.
SECRETIVE = {"hp": 900, "life": 777, "str": 211, "armor": {"pierce": 111}}
SECRETS = re.compile(r"\b(900|777|211|111|322|678|222|99|178|44)\b")
CANNON = {"damage": 1000, "ongoing": {"damage": 500}, "effects": [{"damage": 366, "type": "pie"}]}
LURKER = build_blue_sheet("lurker", "E1", hidden=True, weapons=[GUN])


def dump_side_view(fight, side):
    log = [event.to_data() for entry in fight.log(side) for event in entry.events]
    return json.dumps([log, fight.state(side)])


@rule("st.verdict")
@cases("crit", [None, 1])
def test_the_attacker_gets_the_verdict_and_none_of_the_numbers(crit):
    fight = start_fight({}, SECRETIVE, gun=CANNON | {"crit": crit})
    output = format_events(fight.act("a attack b", side="red"))
    assert "effective against B" in output
    assert "= 1000" in output
    for action in ("a end", "b end", "gm damage b 99", "gm heal b 44", "gm set b life=777"):
        fight.act(action)
    assert SECRETS.findall(dump_side_view(fight, "red")) == []
    for side in (None, "blue"):
        assert {"322", "678", "178"} <= set(SECRETS.findall(dump_side_view(fight, side)))


@rule("st.verdict")
def test_an_area_does_not_give_away_a_hidden_creature():
    gun = {"kind": "area", "area": {"burst": 1}, "damage": "1d6", "crit": 1}
    gun |= {"ongoing": {"damage": 2}, "effects": [{"damage": "1d4"}, {"push": 1}]}
    alone, lurked = start_fight(gun=gun), start_fight({}, {}, LURKER | {"at": "E2"}, gun=gun)
    output = [fight.act("a attack D1", side="red", dice=[3, 5, 2]) for fight in (alone, lurked)]
    assert output[0] == output[1]
    assert alone.state("red") == lurked.state("red")
    assert "injured" in get_creature_view(lurked, "lurker")["conditions"]


@rule("st.verdict", "st.targeting")
def test_a_good_guess_gets_its_verdict_but_no_name():
    fight = start_fight({}, {}, LURKER, gun={"crit": 1, "damage": 5, "ongoing": {"damage": 2}})
    with pytest.raises(fracas.InputError, match="not something"):
        fight.act("a attack lurker", side="red")
    assert "very effective against somebody at E1" in format_events(
        fight.act("a attack E1", side="red")
    )
    for action in ("a end", "lurker end"):
        fight.act(action)
    assert "lurker" not in dump_side_view(fight, "red").casefold()


@rule("st.verdict")
def test_the_victim_of_a_hidden_attacker_reads_only_its_own_numbers():
    fight = start_fight({}, {}, LURKER)
    fight.act("a end")
    fight.act("lurker attack a")
    assert "lurker" not in dump_side_view(fight, "red").casefold()
    assert fight.log("red")[-1].events[-1].text == "A 100 → 90"
