"""The planner weighs every choice by the rules themselves, and knows no ruleset."""

from pathlib import Path

import pytest

import fracas
from fracas.engine.state.codec import dump_scene
from fracas.tactics import health, rank
from fracas.tactics.evaluation import cache

INPUTS = Path(__file__).parents[2] / "benchmarks" / "tactics"
cases = pytest.mark.parametrize


def build_duel(a, b, *others, ruleset="dodge-parry", rows=("." * 12,) * 5, **top):
    """`a` acts first from B3, and `b` stands beside it at C3."""
    first = {"id": "a", "side": "red", "at": "B3", "hp": 30, "initiative": 20} | a
    second = {"id": "b", "side": "blue", "at": "C3", "hp": 30, "initiative": 10} | b
    combatants = [first, second, *others]
    return {"ruleset": ruleset, "map": {"rows": [*rows]}, "combatants": combatants} | top


def build_creature(name, side, at, **sheet):
    return {"id": name, "side": side, "at": at, "hp": 30, "initiative": 1} | sheet


def play_turn(data):
    """The commands of the first turn, but for `begin` and `end`."""
    fight = fracas.start(data, seed=1)
    fight.auto()
    commands = [entry.command for entry in fight.log()[1:]]
    return [command for command in commands if command.split()[1] not in ("begin", "end")]


def measure_win_rate(name, side="party", fights=12):
    return fracas.simulate(INPUTS / f"{name}.yaml", fights).wins[side]


SWORD, BOW = {"attack": 4, "weapons": ["longsword"]}, {"attack": 4, "weapons": ["longbow"]}

# No rule is restated


@cases(("only_pistols", "shoots"), [(False, True), (True, False)])
def test_a_rifleman_in_melee_shoots_if_the_options_let_him(only_pistols, shoots):
    options = {"only_pistols_in_melee": only_pistols}
    rifleman = {"bs": 60, "ws": 30, "weapons": ["lasgun"]}
    pair = rifleman | {"at": "A1"}, {"at": "B1"}
    commands = play_turn(build_duel(*pair, ruleset="crusade", rows=[".."], options=options))
    attacks = [command for command in commands if command.startswith("a attack b")]
    assert any("unarmed" not in attack for attack in attacks) == shoots, commands


@cases(("row", "power"), [(".....%......", "dread"), ("............", "hurl")])
def test_cover_is_charged_only_to_a_power_against_reflex(row, power):
    powers = [
        {"id": "dread", "defense": "will", "damage": 10},
        {"id": "hurl", "defense": "reflex", "damage": 12},
    ]
    adept = {"speed": 0, "use_the_force": 5, "powers": powers}
    target = {"at": "G3", "hp": 100, "reflex": 15, "will": 15, "threshold": 50}
    assert play_turn(build_duel(adept, target, ruleset="saga", rows=[row] * 5)) == [
        f"a force b power={power}"
    ]


@cases(("at", "commands"), [("D2", ["a special b"]), ("E2", [])])
def test_range_is_measured_to_the_nearest_square_of_a_large_target(at, commands):
    spit = {"id": "spit", "save": "reflex", "dc": 15, "damage": "2d6", "range": 2}
    assert (
        play_turn(build_duel({"speed": 0, "specials": [spit]}, {"at": at, "space": 3})) == commands
    )


# What it weighs


def test_a_fast_archer_keeps_its_distance():
    assert measure_win_rate("kite") >= 0.9


BLADE = {"attack": 5, "weapons": [{"id": "sword", "damage": "1d8"}]}


@cases(
    ("when", "own_state", "enemy_state", "round_number", "is_used"),
    [
        ({"if": "hp <= max_hp/2"}, {"hp": 15}, {}, 1, True),
        ({"if": "hp <= max_hp/2"}, {"hp": 16}, {}, 1, False),
        ({"if": "hp > 25"}, {"hp": 26}, {}, 1, True),
        ({"if": "temp_hp >= 3"}, {"temp_hp": 4}, {}, 1, True),
        ({"if": "round == 3"}, {}, {}, 3, True),
        ({"if": "round == 3"}, {}, {}, 4, False),
        ({"if": "target.hp <= 20"}, {}, {"hp": 20}, 1, True),
        ({"if": "target.hp <= 20"}, {}, {"hp": 21}, 1, False),
        ({"if": ["round >= 2", "hp < max_hp"]}, {"hp": 29}, {}, 2, True),
    ],
)
@cases("enemy_square", ["C3", "G3"])
def test_an_action_is_used_when_its_predicate_holds(
    when, own_state, enemy_state, round_number, is_used, enemy_square
):
    action = {"cost": "attack", "target": "enemy", "when": when, "effects": [{"damage": 30}]}
    actor = BLADE | {"feats": ["smite"], "now": own_state}
    enemy = BLADE | {"now": enemy_state, "at": enemy_square}
    data = build_duel(actor, enemy, define={"feats": [{"id": "smite", "action": action}]})
    fight = fracas.start(data, seed=1)
    for command in ("a end", "b end") * (round_number - 1):
        fight.act(command)
    fight.auto()
    assert any("use smite" in entry.command for entry in fight.log()) == is_used


def test_a_stance_that_unlocks_an_attack_is_taken():
    strike = {"cost": "attack", "target": "enemy", "range": 1, "effects": [{"damage": 12}]}
    define = {
        "feats": [{"id": "focus", "action": {"cost": "attack", "effects": ["focused"]}}],
        "conditions": [{"id": "focused", "action": strike}],
    }
    data = build_duel(BLADE | {"feats": ["focus"]}, BLADE, define=define)
    assert fracas.simulate(data, 5).combatants["a"].used.keys() >= {"Focus", "Focused"}


@cases(("enemy_hp", "is_used"), [(60, True), (3, False)])
def test_a_lasting_buff_is_worth_its_gain_over_the_rest_of_the_fight(enemy_hp, is_used):
    """+3 damage adds two thirds to each later turn's 4.5, and costs one turn."""
    effect = {"modifiers": [{"to": "damage", "value": 3}]}
    feat = {"id": "whet", "action": {"cost": "attack", "uses": 1, "effects": [effect]}}
    actor = BLADE | {"feats": ["whet"], "hp": 60}
    data = build_duel(actor, BLADE | {"hp": enemy_hp}, define={"feats": [feat]})
    assert ("a use whet" in play_turn(data)) == is_used


def test_a_power_that_only_hinders_is_used():
    assert measure_win_rate("hinder-b") - measure_win_rate("hinder-a") >= 0.6


def test_an_overheated_gunner_does_something_else():
    assert fracas.start(INPUTS / "idle.yaml", seed=1).suggest() != "rex end"


def test_it_does_not_throw_its_only_weapon():
    assert not any(
        "throw" in command
        for command in play_turn(build_duel({"weapons": ["spear"]}, SWORD | {"at": "L3"}))
    )


def test_it_goes_back_for_its_only_weapon():
    fight = fracas.start(build_duel(SWORD, SWORD | {"speed": 0}), seed=1)
    for command in ("a end", "b maneuver a kind=disarm", "gm place a H3", "b end"):
        fight.act(command, dice=[20] if "disarm" in command else [])
    fight.auto()
    assert fight.scene.creatures["a"].held == "longsword"


def test_it_heals_the_fallen_and_not_the_unhurt():
    priest = {"feats": ["mend"], "weapons": ["club"]}
    for hp, heals in ((0, True), (30, False)):
        friend = build_creature("c", "red", "A3", now={"hp": hp}, **SWORD)
        assert ("a use mend c" in play_turn(build_duel(priest, SWORD, friend))) == heals


def test_it_takes_a_free_bonus_before_it_attacks():
    assert play_turn(build_duel(SWORD | {"feats": ["rage"]}, SWORD))[0] == "a use rage"


def test_it_opts_in_only_where_that_pays():
    for reflex, opts in ((5, True), (24, False)):
        brute = {"bab": 5, "feats": ["power-attack"], "weapons": ["baton"]}
        target = {"hp": 100, "reflex": reflex, "threshold": 50}
        commands = play_turn(build_duel(brute, target, ruleset="saga"))
        assert any("with=power-attack" in command for command in commands) == opts, commands


def test_a_tired_champion_still_swings_though_it_could_barely_hurt_itself():
    champion = {"like": "traitor-champion", "hp": 18, "now": {"fatigue": 1}}
    fight = fracas.start(
        build_duel(champion, {"like": "trooper", "at": "D3"}, ruleset="crusade"), seed=1
    )
    fight.act("a move C3")
    assert fight.suggest() in ("a attack b", "a attack b mode=swift")


def test_it_walks_round_a_hazard():
    fire = {
        "id": "fire",
        "save": "reflex",
        "dc": 20,
        "damage": "3d6",
        "squares": ["D2", "D3", "D4"],
    }
    fight = fracas.start(build_duel(SWORD, SWORD | {"at": "F3"}, hazards=[fire]), seed=1)
    fight.auto()
    assert fight.scene.creatures["a"].hp == 30
    assert any(entry.command.startswith("a attack b") for entry in fight.log())


def test_a_gunman_leaves_a_melee_with_care():
    gunman, brawler = {"weapons": ["pistol"]}, {"bab": 8, "speed": 1, "weapons": ["powered-axe"]}
    fight = fracas.start(build_duel(gunman, brawler, ruleset="saga"), seed=1)
    fight.act("a end")
    fight.act("b end")  # Until it has had a turn it is flat-footed, and threatens nobody.
    fight.auto()
    shot, move, _ = [entry.command for entry in fight.log()[3:]]
    assert shot == "a attack b"
    assert any(careful in move for careful in ("withdraw", "tumble", "parkour"))


# What it knows and remembers


def test_where_a_hidden_enemy_stands_changes_nothing():
    def play_with_hidden_enemy(at, *others):
        return play_turn(
            build_duel(BOW, SWORD | {"at": at, "hidden": True}, *others, rows=["." * 40] * 9)
        )

    assert play_with_hidden_enemy("AN1") == play_with_hidden_enemy("AN9") != []
    seen = build_creature("c", "blue", "H3", **SWORD)
    assert play_with_hidden_enemy("AN1", seen) == play_with_hidden_enemy("AN9", seen)


def test_two_hidden_enemies_find_each_other():
    data = build_duel(
        SWORD | {"hidden": True, "hp": 5}, SWORD | {"hidden": True, "at": "L5", "hp": 5}
    )
    assert fracas.simulate(data, 5).stalemate == 0


@cases("limit", ["MAX_ROLLOUT_ENTRIES", "MAX_TABLE_ENTRIES"])
def test_cache_contents_change_no_decision(monkeypatch, limit):
    data = build_duel(SWORD | {"hp": 12}, BOW | {"at": "J2", "hp": 12})
    fracas.simulate(data, 5, seed=9)
    remembering = fracas.simulate(data, 2).to_data()
    monkeypatch.setattr(cache, limit, 100)
    monkeypatch.setattr(cache.gc, "collect", lambda: None)
    forgetting = fracas.simulate(data, 2).to_data()
    assert forgetting == remembering
    # With no room at all, only what one decision needs is ever held.
    assert cache._shared.table_counter.entries < 5000


def test_ranking_puts_the_move_first_and_changes_nothing():
    scene = fracas.start(build_duel(SWORD, SWORD | {"at": "F3"}), seed=1).scene
    before, plans = dump_scene(scene), rank(scene, scene.creatures["a"])
    assert [action.verb for action in plans[0].actions] == ["move", "attack"]
    assert [plan.worth for plan in plans] == sorted((plan.worth for plan in plans), reverse=True)
    assert dump_scene(scene) == before


@cases(
    ("ruleset", "sheet", "expected"),
    [
        ("dodge-parry", {"now": {"hp": 7, "temp_hp": 3}}, 10),
        ("dodge-parry", {"now": {"hp": 0}}, 0),
        ("startroid", {"life": 9, "now": {"hp": 7, "life": 4}}, 11),
        ("crusade", {"now": {"hp": 7}}, 8),
    ],
)
def test_health_is_the_damage_that_brings_a_creature_down(ruleset, sheet, expected):
    scene = fracas.load(build_duel({}, sheet, ruleset=ruleset)).build_scene()
    assert health(scene, scene.creatures["b"]) == expected
