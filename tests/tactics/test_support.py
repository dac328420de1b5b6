"""Actions with an indirect benefit: buffs for allies, kill zones, stances and smoke."""

import pytest
from tactics.test_planner import build_creature, build_duel, play_turn

import fracas

cases = pytest.mark.parametrize
BLADE = {"attack": 5, "weapons": [{"id": "sword", "damage": "1d8+2"}]}
ARCHER = {"attack": 7, "weapons": ["crossbow"]}


def has_word(commands, word):
    return any(word in command.split() for command in commands)


# Buffs

MODIFIERS = [{"to": "attack", "value": 4}, {"to": "damage", "value": 3}]
BLESSING = {"condition": "blessed", "turns": 5}
BUFFS = {
    "ally": {"target": "ally", "range": 3, "effects": [BLESSING]},
    "several allies": {"target": "ally", "count": 2, "range": 3, "effects": [BLESSING]},
    "group": {"effects": [BLESSING | {"to": "allies", "within": 3}]},
    "area": {"target": "area", "burst": 1, "range": 3, "effects": [BLESSING]},
    "aura": {"effects": ["banner"]},
}


def build_party(buff, ally_squares=("C2", "C4"), **ally):
    define = {
        "feats": [{"id": "buff", "action": {"cost": "attack"} | buff}],
        "conditions": [
            {"id": "blessed", "modifiers": MODIFIERS},
            {"id": "banner", "auras": {"within": 3, "modifiers": MODIFIERS}},
        ],
    }
    allies = [build_creature(at.lower(), "red", at, **BLADE | ally) for at in ally_squares]
    leader = {"weapons": ["sling"], "feats": ["buff"], "speed": 0, "hp": 60}
    enemy = BLADE | {"at": "F3", "hp": 120}
    return build_duel(leader, enemy, *allies, define=define)


@cases("buff", BUFFS.values(), ids=BUFFS)
def test_a_buff_is_given_to_allies_in_range(buff):
    assert has_word(play_turn(build_party(buff)), "buff")


@cases("buff", BUFFS.values(), ids=BUFFS)
def test_a_buff_is_not_repeated(buff):
    conditions = ["banner" if buff is BUFFS["aura"] else "blessed"]
    data = build_party(buff, conditions=conditions)
    data["combatants"][0]["conditions"] = ["blessed"]
    assert not has_word(play_turn(data), "buff")


@cases("buff", BUFFS.values(), ids=BUFFS)
def test_a_buff_is_not_given_to_allies_out_of_range(buff):
    data = build_party(buff, ally_squares=("J2", "J4"))
    data["combatants"][0]["conditions"] = ["blessed"]
    assert not has_word(play_turn(data), "buff")


@cases("buff", BUFFS.values(), ids=BUFFS)
def test_a_buff_is_not_given_when_one_attack_may_end_the_fight(buff):
    data = build_party(buff)
    data["combatants"][0] |= ARCHER
    data["combatants"][1]["now"] = {"hp": 1}
    assert not has_word(play_turn(data), "buff")


@cases("name", ["several allies", "group", "area"])
def test_a_buff_reaches_every_ally_that_it_can(name):
    fight = fracas.start(build_party(BUFFS[name]), seed=1)
    fight.auto()
    assert all("blessed" in fight.scene.creatures[ally].conditions for ally in ("c2", "c4"))


def test_an_area_buff_is_not_given_to_stronger_enemies():
    data = build_party(BUFFS["area"] | {"burst": 6}, ally_squares=("C2",))
    data["combatants"] += [build_creature(f"e{n}", "blue", f"F{n}", **BLADE) for n in (1, 2, 4, 5)]
    assert not has_word(play_turn(data), "buff")


@cases(("enemy_temp_hp", "is_used"), [(0, True), (5, False)])
def test_only_one_side_renews_an_unlimited_protection(enemy_temp_hp, is_used):
    data = build_party({"effects": [{"to": "allies", "temp_hp": 10}]})
    data["combatants"][1]["now"] = {"temp_hp": enemy_temp_hp}
    assert has_word(play_turn(data), "buff") == is_used


# Kill zones and stances

CORNER = (*["......#......."] * 4, "." * 14)
GUNNER = {"like": "trooper", "at": "A1", "hp": 11, "weapons": ["autogun"]}
ZEALOT = {"like": "zealot", "at": "H3", "hp": 11, "weapons": ["axe"]}


def test_overwatch_covers_the_route_of_an_enemy_behind_a_corner():
    fight = fracas.start(build_duel(GUNNER, ZEALOT, ruleset="crusade", rows=CORNER), seed=1)
    fight.auto()
    watcher = fight.scene.creatures["a"]
    assert watcher.watch
    [(_, _, squares)] = fight.scene.ruleset.zones(fight.scene)
    assert (6, 4) in squares


@cases(
    ("enemy", "rows"),
    [
        ({"orders": {"movement": "hold"}}, CORNER),
        ({"at": "AN1"}, [row + "." * 26 for row in CORNER]),
        ({}, CORNER[:4]),
        ({"at": "B1"}, CORNER),
    ],
    ids=["holding", "distant", "walled off", "adjacent"],
)
def test_overwatch_is_not_taken_if_no_enemy_will_enter_the_zone(enemy, rows):
    data = build_duel(GUNNER, ZEALOT | enemy, ruleset="crusade", rows=rows)
    assert not has_word(play_turn(data), "overwatch")


def test_two_gunners_behind_a_corner_do_not_stall():
    data = build_duel(GUNNER, GUNNER | {"at": "I1"}, ruleset="crusade", rows=CORNER)
    assert sum(fracas.simulate(data, 4, order_search=False).wins.values()) == 1


STANCE = {
    "feats": [
        {
            "id": "brace",
            "action": {"cost": "attack", "effects": [{"condition": "braced", "until": "start"}]},
        }
    ],
    "conditions": [
        {
            "id": "braced",
            "triggers": [{"on": "attacked", "effects": [{"attack": {"kind": "melee"}}]}],
        }
    ],
}


@cases(
    ("squares", "conditions", "is_taken"),
    [(["C2", "C4"], [], True), ([], [], False), (["C2", "C4"], ["braced"], False)],
)
def test_a_stance_is_taken_against_several_enemies_that_will_attack(squares, conditions, is_taken):
    enemy = BLADE | {"conditions": conditions}
    others = [build_creature(at.lower(), "blue", at, **enemy) for at in squares]
    data = build_duel(BLADE | {"hp": 60, "feats": ["brace"]}, enemy, *others, define=STANCE)
    assert has_word(play_turn(data), "brace") == is_taken


# Smoke


def build_smoke_fight(friend, enemy, row="." * 26, **action):
    terrain = {"kind": "smoke", "radius": 3, "rounds": 4}
    action = {"cost": "attack", "target": "area", "burst": 1, "range": 20} | action
    feat = {"id": "smoke-bomb", "action": action | {"effects": [{"terrain": terrain}]}}
    friend, enemy = friend | {"speed": 4}, enemy | {"speed": 2}
    others = [
        build_creature("c", "red", "B2", **friend),
        build_creature("d", "blue", "Z2", **enemy),
    ]
    actor = friend | {"feats": ["smoke-bomb"]}
    return build_duel(
        actor, enemy | {"at": "Z3"}, *others, rows=[row] * 5, define={"feats": [feat]}
    )


def test_smoke_is_laid_between_swordsmen_and_archers():
    fight = fracas.start(build_smoke_fight(BLADE, ARCHER), seed=1)
    fight.auto()
    creatures = fight.scene.creatures
    assert not fight.scene.board.sees(creatures["d"].at, creatures["c"].at)


@cases(
    ("friend", "enemy", "row"),
    [
        (ARCHER, BLADE, "." * 26),
        (BLADE, BLADE, "." * 26),
        (BLADE, ARCHER, "." * 20 + "*" * 3 + "..."),
    ],
    ids=["only friends shoot", "nobody shoots", "already screened"],
)
def test_smoke_is_not_laid_where_it_prevents_no_net_damage(friend, enemy, row):
    assert not has_word(play_turn(build_smoke_fight(friend, enemy, row)), "smoke-bomb")


def test_unlimited_smoke_does_not_stall_a_fight():
    wins = fracas.simulate(build_smoke_fight(BLADE, ARCHER), 4, order_search=False).wins
    assert sum(wins.values()) == 1


def test_a_weapon_with_a_smoke_trait_screens_a_charge():
    launcher = {"id": "launcher", "kind": "basic", "damage": "none", "range": 50, "clip": 2}
    actor = ZEALOT | {"at": "B3", "bs": 50, "weapons": [launcher | {"qualities": ["smoke(4)"]}]}
    others = [build_creature("c", "red", "B2") | ZEALOT | {"at": "B2"}]
    enemy = GUNNER | {"at": "AJ3", "bs": 50}
    data = build_duel(actor, enemy, *others, ruleset="crusade", rows=["." * 36] * 5)
    fight = fracas.start(data, seed=1)
    fight.auto()
    assert fight.scene.table.overlays
