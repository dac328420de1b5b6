"""The `conserve` order, and saving a limited use for a better opportunity."""

import pytest
from tactics.test_planner import build_creature, build_duel, play_turn

import fracas

cases = pytest.mark.parametrize


@cases(("hp", "ally_hp", "is_used"), [(40, 1, False), (21, 1, False), (20, 1, True), (40, 0, True)])
def test_conserve_ends_at_half_health_or_with_a_fallen_ally(hp, ally_hp, is_used):
    actor = {"hp": 40, "now": {"hp": hp}, "weapons": ["rifle", "pistol"]}
    ally = build_creature("ally", "red", "A1") | {"now": {"hp": ally_hp}}
    data = build_duel(actor | {"orders": {"conserve": "rifle"}}, {"at": "H3"}, ally, ruleset="saga")
    fight = fracas.start(data)
    plan = fracas.tactics.rank(fight.scene, fight.scene.creatures["a"])[0]
    assert ("pistol" not in " ".join(map(str, plan.actions))) == is_used


@cases(("hp", "expected"), [(21, "no"), (20, "yes")])
def test_conserve_declines_a_reaction_above_half_health(hp, expected):
    jedi = {"weapons": ["saber"], "talents": ["deflect"], "orders": {"conserve": "deflect"}}
    jedi |= {"at": "H3", "hp": 40, "now": {"hp": hp}}
    scene = fracas.start(build_duel({"weapons": ["rifle"]}, jedi, ruleset="saga")).scene
    ask = fracas.engine.Ask("ability", "homebrew.effect", "", "no")
    assert scene.ask_tactics(scene.creatures["b"], ask, ("yes", "no"), None, "deflect") == expected


BLADE = {"attack": 5, "weapons": [{"id": "sword", "damage": "1d8+2"}]}
MINION = {"hp": 5, "attack": 2, "weapons": ["dagger"]}
STRIKE = {"cost": "attack", "target": "enemy", "range": 1, "effects": [{"damage": "6d8"}]}
SMITES = {
    "action": {"action": STRIKE | {"uses": 1}},
    "pool": {"pools": {"zeal": 3}, "action": STRIKE | {"spend": {"zeal": 2}}},
    "opt-in": {"opt_in": {"uses": 1}, "modifiers": [{"to": "damage", "value": "6d8"}]},
}


def is_smite_used(smite, enemy, *others, **actor):
    sheet = BLADE | {"hp": 45, "feats": ["smite"]} | actor
    data = build_duel(sheet, enemy, *others, define={"feats": [{"id": "smite"} | smite]})
    return "smite" in " ".join(play_turn(data))


def build_boss(**sheet):
    return build_creature("boss", "blue", "L3", hp=60, **BLADE | sheet)


@cases("smite", SMITES.values(), ids=SMITES)
@cases("arrival", [{}, {"arrives": 3}])
def test_a_single_use_is_saved_for_a_boss(smite, arrival):
    assert not is_smite_used(smite, MINION, build_boss(**arrival))


@cases("smite", SMITES.values(), ids=SMITES)
def test_a_single_use_is_spent_on_the_boss(smite):
    assert is_smite_used(smite, BLADE | {"hp": 60}, build_creature("c", "blue", "L3", **MINION))


@cases(
    ("limit", "others", "actor"),
    [
        ({"uses": 1}, [], {}),
        ({"uses": 12}, [build_boss()], {}),
        ({"uses": 1, "per": "round"}, [build_boss()], {}),
        ({"uses": 1}, [build_boss(arrives=9)], {"now": {"hp": 2}}),
    ],
    ids=["last enemy", "many uses", "restored each round", "about to fall"],
)
def test_a_use_is_spent_if_no_later_turn_needs_it(limit, others, actor):
    assert is_smite_used({"action": STRIKE | limit}, MINION, *others, **actor)


def test_a_free_attack_with_limited_uses_is_made_as_well_as_the_ordinary_one():
    smite = {"id": "smite", "action": STRIKE | {"cost": [], "uses": 1, "per": "round"}}
    data = build_duel(BLADE | {"feats": ["smite"]}, BLADE | {"hp": 90}, define={"feats": [smite]})
    assert sorted(play_turn(data)) == ["a attack b", "a use smite b"]


@cases(("group_size", "is_thrown"), [(0, True), (4, False)])
def test_a_bomb_is_saved_for_a_group(group_size, is_thrown):
    bomb = {"like": "firebomb", "damage": "4d6", "dc": 18, "uses": 1}
    group = [
        build_creature(f"c{n}", "blue", f"T{n + 1}", **MINION | {"hp": 10})
        for n in range(group_size)
    ]
    archer = {"attack": 5, "weapons": ["longbow"], "specials": [bomb]}
    data = build_duel(archer, MINION | {"at": "G3"}, *group, rows=["." * 20] * 5)
    assert ("special" in " ".join(play_turn(data))) == is_thrown
