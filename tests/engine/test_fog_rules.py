"""Fog of war changes no rule, for the GM or for a player."""

import pytest
from common import get_hp

import fracas
from fracas.errors import InputError


def start_fog_fight(ruleset, row, attacker, *enemies, options=None):
    """`a` of red is at A1 and acts first. `enemies` are the sheets of `b` and `c` of blue."""
    sheets = [{"id": "a", "side": "red", "at": "A1", "hp": 20, "initiative": 9} | attacker]
    for name, sheet in zip("bc", enemies, strict=False):
        sheets.append({"id": name, "side": "blue", "hp": 20, "initiative": 1} | sheet)
    data = {"ruleset": ruleset, "map": {"rows": row}, "combatants": sheets}
    fight = fracas.start(data | {"options": options or {}}, seed=1)
    fight.act("gm fog on")
    return fight


@pytest.mark.rule("st.targeting")
def test_gm_and_tactics_attack_a_creature_that_fog_hides():
    pistol = {"weapons": [{"id": "pistol", "damage": 5, "range": 8}]}
    fight = start_fog_fight("startroid", "........", pistol | {"tactics": "basic"}, {"at": "D1"})
    fight.act("gm fog hide A1 H1")
    assert fight.suggest() == "a attack b"
    fight.act("a attack b")
    assert get_hp(fight, "b") == 15


def test_cleave_reaches_a_creature_that_fog_hides():
    cleaver = {"feats": ["cleave"], "weapons": [{"id": "axe", "damage": 5}]}
    fight = start_fog_fight("saga", "..\n..", cleaver, {"at": "B1", "hp": 1}, {"at": "B2"})
    fight.act("gm fog hide A1 B2")
    fight.act("a attack b", dice=[15, 15])
    assert get_hp(fight, "c") == 15


@pytest.mark.rule("cr.fog")
@pytest.mark.parametrize("target", ["b", "J1"])
def test_player_shoots_through_smoke(target):
    fight = start_fog_fight(
        "crusade", "....*.....", {"bs": 50, "weapons": ["autogun"]}, {"at": "J1"}
    )
    events = fight.act(f"a attack {target}", side="red", dice=[51])
    assert "− 20 smoke + 10 short range = 50" in str(events[2])


def test_smoke_hides_a_creature_where_shots_need_sight():
    options = {"shots_need_sight": True}
    shooter = {"weapons": ["autogun"]}
    fight = start_fog_fight("crusade", "....*.....", shooter, {"at": "J1"}, options=options)
    with pytest.raises(InputError, match="'b' is not something that attack can target"):
        fight.act("a attack b", side="red")


@pytest.mark.rule("st.targeting")
def test_guess_is_listed_wherever_the_enemy_is():
    def list_attacks(square):
        fight = start_fog_fight("startroid", "..*.....", {"weapons": ["pistol"]}, {"at": square})
        choices = fracas.choices(fight, "a", side="red")
        attacks = [choice.action for choice in choices if choice.verb == "attack"]
        fight.act(attacks[0], side="red")
        return attacks

    assert list_attacks("D1") == list_attacks("G1") == ["a attack C1"]
