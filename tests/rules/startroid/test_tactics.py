"""What creatures do when nobody plays them."""

import pytest
from common import get_creature_view
from rules.startroid.firing_range import (
    BLADE,
    GUN,
    HP,
    build_blue_sheet,
    build_red_sheet,
    define_power,
    start_fight,
)

rule = pytest.mark.rule
cases = pytest.mark.parametrize

LAUNCHER = {"kind": "area", "area": {"burst": 1}}


def play_turn(fight):
    """The commands with which tactics play the first turn, but for `begin` and `end`."""
    fight.auto()
    commands = [entry.command for entry in fight.log()[1:]]
    return [command for command in commands if command.split()[1] not in ("begin", "end")]


def test_basic_guesses_at_a_hidden_enemy():
    assert "a attack D1" in play_turn(start_fight({"tactics": "basic"}, {"hidden": True}))


def test_smart_guesses_only_at_a_hidden_enemy_beside_it():
    assert "a attack B1" in play_turn(start_fight({}, {"hidden": True, "at": "B1"}))
    assert not any(
        "attack" in command for command in play_turn(start_fight({}, {"hidden": True, "at": "D1"}))
    )


def test_smart_aims_and_uses_its_best_power():
    assert play_turn(start_fight({"tactics": "basic"} | define_power(attacks=2))) == ["a attack b"]
    assert play_turn(start_fight(define_power(attacks=2))) == [
        "a maneuver aim",
        "a attack b power=p",
    ]


def test_smart_picks_the_weapon_that_is_least_resisted():
    weapons = [GUN, GUN | {"id": "beam", "type": "void", "damage": 8}]
    assert play_turn(start_fight({"weapons": weapons}, {"str": 5}))[-1] == "a attack b weapon=beam"


def test_smart_fills_a_power_with_targets():
    fight = start_fight(
        define_power(targets=2, damage="[W]+1"), {}, build_blue_sheet("c", "E1", weapons=[GUN])
    )
    assert play_turn(fight)[-1] == "a attack b c power=p"


def test_smart_flanks():
    fight = start_fight({"weapons": [BLADE]}, {"at": "C3"}, build_red_sheet("c", "D3"))
    play_turn(fight)
    assert (get_creature_view(fight, "a")["at"], get_creature_view(fight)["hp"]) == ("B3", HP - 20)


@cases("b, others", [("D1", [build_red_sheet("c", "C1")]), ("B2", [])])
def test_smart_keeps_its_side_out_of_an_area(b, others):
    fight = start_fight({}, {"at": b}, *others, gun=LAUNCHER)
    play_turn(fight)
    hurt = [name for name, combatant in fight.state()["combatants"].items() if combatant["hp"] < HP]
    assert hurt == ["b"]


def test_smart_takes_its_own_blast_rather_than_do_nothing():
    fight = start_fight({}, {"at": "B1"}, gun=LAUNCHER, rows=[".."])
    play_turn(fight)
    assert get_creature_view(fight)["hp"] < HP


def test_smart_uses_gear_and_heals():
    assert "a activate targeting-visor" in play_turn(start_fight({"gear": ["targeting-visor"]}))
    fight = start_fight(
        {"powers": ["patch-up"]}, {}, build_red_sheet("c", "A2", weapons=[GUN], now={"hp": 1})
    )
    assert "a attack c power=patch-up" in play_turn(fight)
