"""The GM's numbers: who falls, what is left, and what was used."""

import pytest
from analysis.arena import build_arena, build_creature, build_duel, do_nothing

import fracas

KNIFE = {"id": "knife", "damage": "1"}
SWORD = {"id": "sword", "damage": "1"}


def test_a_duel_worked_by_hand():
    """Red wins 2/3 of the time. It swings 4/3 times a fight, and blue half as often."""
    result = fracas.simulate(build_duel(red={"weapons": [SWORD, KNIFE]}), 1500)
    red, blue = result.combatants.values()
    assert result.any_down == {"red": result.wins["blue"], "blue": result.wins["red"]}
    assert (red.mean_hp_left, blue.mean_hp_left) == (result.wins["red"], result.wins["blue"])
    assert red.used == {"Sword": pytest.approx(4 / 3, abs=0.06)}
    assert blue.used == {"Sword": pytest.approx(2 / 3, abs=0.06)}
    assert {"Knife", "Move"} <= set(red.unused)
    assert not {"Sword", "End turn"} & set(red.unused)


def test_any_down_counts_a_fight_once():
    sure = {"attack": 100, "hp": 500}
    mob = [build_creature(name, at, side="mob") for name, at in (("a", "A2"), ("b", "B1"))]
    assert fracas.simulate(build_arena(build_creature("red", "A1", **sure), *mob), 20).any_down == {
        "red": 0,
        "mob": 1,
    }


def test_tactics_are_named_by_id():
    result = fracas.simulate(build_duel(blue={"tactics": None}), 1, tactics={"red": do_nothing})
    assert result.to_data()["tactics"] == {"red": "do_nothing", "blue": "smart"}


def test_ammunition_left_is_the_magazine_less_the_shots():
    gun = {"id": "gun", "kind": "ranged", "damage": "1", "magazine": 50}
    post = {"id": "post", "side": "posts", "at": "D1", "hp": 1000}
    gunner = {"id": "gunner", "side": "crew", "at": "A1", "hp": 10, "weapons": [gun]}
    encounter = {"ruleset": "saga", "combatants": [gunner, post]}
    result = fracas.simulate(
        encounter, 3, round_limit=4, tactics={"*": do_nothing, "gunner": "basic"}
    )
    data = result.to_data()["combatants"]["gunner"]
    assert data["used"] == {"Gun": 4}
    assert data["supplies"] == {"gun": {"kind": "ammunition", "start": 50, "mean_left": 46}}


def test_uses_left():
    def choose_first_round_shout(scene, actor):
        if scene.table.round == 1 and "attack" in actor.actions:
            return "red maneuver blue kind=shout"

    encounter = build_duel(hp=50) | {"define": {"maneuvers": [{"id": "shout", "uses": 3}]}}
    result = fracas.simulate(encounter, 2, round_limit=2, tactics={"red": choose_first_round_shout})
    assert result.combatants["red"].supplies["shout"] == ("uses", 3, 2)
    assert result.combatants["blue"].supplies["shout"] == ("uses", 3, 3)


def test_reactions_count():
    def choose_retreat(scene, actor):
        return "runner move F1" if actor.at == (1, 0) else None

    blade = {"id": "blade", "damage": "1"}
    guard = {"id": "guard", "side": "a", "at": "A1", "hp": 50, "weapons": [blade], "initiative": 2}
    runner = {"id": "runner", "side": "b", "at": "B1", "hp": 50, "initiative": 1}
    encounter = {"ruleset": "saga", "combatants": [guard, runner]}
    result = fracas.simulate(
        encounter, 2, round_limit=1, tactics={"guard": do_nothing, "runner": choose_retreat}
    )
    assert result.combatants["guard"].used == {"Attack (reaction)": 1}


def test_compare_and_sweep_say_when_what_varied_was_never_used():
    armed = build_duel(red={"weapons": [SWORD, KNIFE]})
    assert fracas.compare(build_duel(), armed, 10).to_data()["never_used"] == ["knife"]
    assert fracas.compare(armed, build_duel(), 10).never_used == ["knife"]
    assert fracas.compare(armed, armed, 10).never_used == []
    vain = fracas.sweep(armed, {"red.weapons.knife.damage": "1,2"}, n=10)
    assert vain.to_data()["never_used"] == ["knife"]
    assert "Never used: knife" in fracas.report(vain)
    assert fracas.sweep(armed, {"red.weapons.sword.damage": "1,2"}, n=10).never_used == []


def test_one_weapons_name_inside_anothers():
    short = {"id": "short-sword", "damage": "1"}
    before, after = (
        build_duel(red={"weapons": [short]}),
        build_duel(red={"weapons": [short, SWORD]}),
    )
    assert fracas.compare(before, after, 10).never_used == ["sword"]


def test_rows_agree_with_the_totals_on_any_workers():
    alone, shared = [], []
    result = fracas.simulate(build_duel(hp=3), 60, rows=alone.extend)
    assert fracas.simulate(build_duel(hp=3), 60, rows=shared.extend, workers=2) == result
    assert alone == shared
    assert [row["fight"] for row in alone] == [*range(1, 61)]
    assert sum(row["winner"] == "red" for row in alone) / 60 == result.wins["red"]
    assert all(row["hp.red"] == 3 - row["taken.red"] for row in alone)
    assert all(row["fallen.red"] == (row["winner"] == "blue") for row in alone)


@pytest.mark.parametrize("between", [",", "; "])
def test_whole_actions_side_by_side(between):
    actions = between.join(["red attack blue", "red attack blue bonus=5", "blue attack red"])
    result = fracas.sweep(build_duel(), {"action": actions})
    assert [(row["target"], row["hit"]) for row in result.rows()] == [
        ("blue", 0.5),
        ("blue", 0.75),
        ("red", 0.5),
    ]


def test_whole_actions_against_a_number():
    vary = {"action": ["red attack blue", "blue attack red"], "action.bonus": [0, 2]}
    assert [row["hit"] for row in fracas.sweep(build_duel(), vary).rows()] == [0.5, 0.6, 0.5, 0.6]
    with pytest.raises(fracas.InputError, match="leave out the other action"):
        fracas.sweep(build_duel(), vary, "red attack blue")


def test_opt_ins_ability_reactions_and_pools_count():
    """Red has the grit for two surges, and blue may shrug at each hit until its one use is gone."""

    def attack_with_surge(scene, actor):
        if "attack" in actor.actions:
            return f"red attack blue{' with=surge' if scene.table.round < 3 else ''}"

    feats = [
        {"id": "surge", "opt_in": {"spend": {"grit": 1}}},
        {"id": "feint", "opt_in": {}},
        {
            "id": "shrug",
            "triggers": [
                {"on": "being-damaged", "ask": True, "uses": 1, "effects": [{"reduce": 1}]}
            ],
        },
    ]
    red = {"attack": 100, "feats": ["surge", "feint"], "pools": {"grit": 5}}
    encounter = build_duel(red, {"feats": ["shrug"]}, hp=50) | {"define": {"feats": feats}}
    result = fracas.simulate(encounter, 2, round_limit=3, tactics={"red": attack_with_surge})
    red, blue = result.combatants.values()
    assert (red.used, red.supplies) == ({"Sword": 3, "Surge": 2}, {"grit": ("pool", 5, 3)})
    assert "Feint" in red.unused
    assert blue.used["Shrug (reaction)"] == 1
    assert [*blue.supplies.values()] == [("uses", 1, 0)]
