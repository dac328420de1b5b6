"""The `movement` orders, keeping distance, and waiting for the enemy."""

import pytest
from tactics.test_planner import BOW, SWORD, build_creature, build_duel, play_turn

import fracas
from fracas.analysis.simulation.spec import SimulationSpec
from fracas.board import compute_gap, format_square

cases = pytest.mark.parametrize
OPEN_ROWS = ("." * 30,) * 9
#: By ruleset: the sheets of a creature that shoots, and of one that fights in melee.
SHEETS = {
    "dodge-parry": (BOW, SWORD),
    "saga": ({"weapons": ["rifle"]}, {"weapons": [{"id": "club", "damage": "2d8"}]}),
    "startroid": ({"weapons": ["pistol"]}, {"weapons": ["knife"]}),
}


def play_verbs(fight):
    """Play one turn. Return its verbs, except `begin` and `end`."""
    start = len(fight.log())
    fight.auto()
    verbs = [entry.command.split()[1] for entry in fight.log()[start:]]
    return [verb for verb in verbs if verb not in ("begin", "end")]


def play_first_turn(data):
    """Return (the verbs of `a`'s first turn, its final square, its final gap to `b`)."""
    fight = fracas.start(data, seed=1)
    verbs = play_verbs(fight)
    a, b = fight.scene.creatures["a"], fight.scene.creatures["b"]
    return verbs, format_square(a.at), compute_gap(a.at, b.at)


def build_ordered_duel(movement, a, b, rows=OPEN_ROWS, **top):
    return build_duel(a | {"orders": {"movement": movement}}, {"hp": 90} | b, rows=rows, **top)


@cases("ruleset", SHEETS)
@cases("enemy_square", ["E3", "Z3"])
def test_hold_neither_approaches_nor_charges(ruleset, enemy_square):
    melee = SHEETS[ruleset][1]
    data = build_ordered_duel("hold", melee, melee | {"at": enemy_square}, ruleset=ruleset)
    assert play_first_turn(data)[1] == "B3"


def test_hold_attacks_from_its_square():
    data = build_ordered_duel("hold", BOW, SWORD | {"at": "F3"})
    assert play_first_turn(data)[:2] == (["attack"], "B3")


def test_hold_opens_no_door():
    assert play_turn(build_ordered_duel("hold", SWORD, {"at": "E3"}, ["..+..."] * 5)) == []


def test_hold_leaves_a_hazard_by_the_shortest_move():
    fire = {"id": "fire", "squares": ["B3"], "save": "reflex", "dc": 15, "damage": "2d6"}
    data = build_ordered_duel("hold", SWORD, SWORD | {"at": "Z3"}, hazards=[fire])
    assert play_first_turn(data)[1] in ("A3", "B2", "B4", "C3")


@cases("ruleset", SHEETS)
def test_keep_distance_attacks_and_leaves_the_enemy_s_reach(ruleset):
    ranged, melee = SHEETS[ruleset]
    pair = ranged | {"at": "M5", "speed": 6}, melee | {"at": "P5", "speed": 3}
    fight = fracas.start(build_ordered_duel("keep-distance", *pair, ruleset=ruleset), seed=1)
    assert "attack" in play_verbs(fight)
    assert {"attack", "charge"}.isdisjoint(play_verbs(fight))


def test_keep_distance_forgoes_the_attack_if_one_move_is_too_short():
    pair = BOW | {"at": "M1", "speed": 3}, SWORD | {"at": "O1", "speed": 5}
    verbs, _, gap = play_first_turn(build_ordered_duel("keep-distance", *pair, ["." * 30]))
    assert "attack" not in verbs
    assert gap > 6


def test_keep_distance_attacks_if_no_square_is_safe():
    data = build_ordered_duel("keep-distance", BOW, SWORD | {"at": "E3"}, ["......"] * 5)
    assert "attack" in play_first_turn(data)[0]


def test_keep_distance_approaches_only_to_the_edge_of_the_enemy_s_reach():
    data = build_ordered_duel("keep-distance", SWORD, SWORD | {"at": "N3", "speed": 4})
    assert play_first_turn(data)[2] == 6


@cases("ruleset", SHEETS)
def test_advance_closes_and_shoots(ruleset):
    ranged, melee = SHEETS[ruleset]
    pair = ranged | {"speed": 4}, melee | {"at": "K3"}
    verbs, _, gap = play_first_turn(build_ordered_duel("advance", *pair, ruleset=ruleset))
    assert "attack" in verbs
    assert gap == 5


def test_advance_never_retreats_from_melee():
    data = build_ordered_duel("advance", BOW | {"speed": 8}, SWORD | {"speed": 2})
    assert play_first_turn(data)[2] == 1


def test_advance_spends_the_whole_turn_on_moves_if_it_cannot_attack():
    data = build_ordered_duel("advance", SWORD | {"speed": 4}, SWORD | {"at": "M3"})
    assert play_first_turn(data)[2] == 3


# Keeping distance with no order

GUNNER = {"hp": 18, "bab": 5, "weapons": [{"id": "gun", "kind": "ranged", "damage": "2d8"}]}
BRUTE = {"hp": 80, "bab": 10, "str": 5, "weapons": [{"id": "maul", "damage": "3d10"}]}


@cases(("speed", "enemy_speed", "side_length"), [(7, 2, 13), (9, 3, 18), (7, 3, 25)])
def test_a_faster_gunner_is_never_cornered(speed, enemy_speed, side_length):
    pair = GUNNER | {"at": "C2", "speed": speed}, BRUTE | {"at": "J6", "speed": enemy_speed}
    data = build_duel(*pair, ruleset="saga", rows=["." * side_length] * side_length)
    spec = SimulationSpec(fracas.load(data))
    for number in range(3):
        spec.run_fight(number, scene=(scene := spec.build_scene(number)))
        assert (scene.creatures["a"].hp, scene.creatures["b"].up) == (18, False)


# Waiting

FOOTMAN = SWORD | {"speed": 4}


def is_waiting(data):
    """Return whether `a` ends its first turn beyond one move and attack by `b`."""
    return play_first_turn(data)[2] > FOOTMAN["speed"] + 1


def test_it_stops_outside_the_reach_of_an_enemy_that_will_come():
    assert play_first_turn(build_duel(FOOTMAN, FOOTMAN | {"at": "J3"}))[2] == 6


def test_it_waits_on_its_square_and_then_strikes_first():
    fight = fracas.start(build_duel(FOOTMAN, FOOTMAN | {"at": "H3"}), seed=1)
    assert play_verbs(fight) == []
    assert set(play_verbs(fight)) == {"move"}
    assert "attack" in play_verbs(fight)


@cases(
    "enemy",
    [
        {"orders": {"movement": "hold"}},
        {"orders": {"movement": "keep-distance"}},
        {"orders": {"never": "move"}},
        {"speed": 0},
        {"flees": "100%"},
    ],
)
def test_it_does_not_wait_for_an_enemy_that_will_not_come(enemy):
    assert not is_waiting(build_duel(FOOTMAN, FOOTMAN | {"at": "J3"} | enemy))


def test_it_does_not_wait_for_scripted_tactics():
    def end_turn(scene, actor):
        return None

    data = build_duel(FOOTMAN, FOOTMAN | {"at": "J3"})
    assert fracas.simulate(data, 1, tactics={"b": end_turn}).wins["red"] == 1


def test_it_does_not_wait_for_an_enemy_too_large_for_the_route():
    rows = ["...#........", "...#........", "............", "...#........", "...#........"]
    assert not is_waiting(build_duel(FOOTMAN, FOOTMAN | {"at": "J3", "space": 2}, rows=rows))


@cases(("side", "square"), [("red", "A1"), ("blue", "L1")])
def test_only_the_side_that_is_stronger_at_range_waits(side, square):
    archer = build_creature("archer", side, square, **BOW)
    assert is_waiting(build_duel(FOOTMAN, FOOTMAN | {"at": "J3"}, archer)) == (side == "red")


def test_it_does_not_wait_while_an_ally_is_within_the_enemy_s_reach():
    ally = build_creature("ally", "red", "L1", **FOOTMAN)
    assert not is_waiting(build_duel(FOOTMAN, FOOTMAN | {"at": "J3"}, ally))


def test_a_brief_defense_never_replaces_the_approach():
    soldier = {
        "hp": 40,
        "speed": 3,
        "weapons": [{"id": "claw", "kind": "melee", "damage": "1d4+2"}],
    }
    enemy = soldier | {"at": "F3", "orders": {"movement": "hold"}}
    fight = fracas.start(build_duel(soldier, enemy, ruleset="startroid"), seed=1)
    assert play_verbs(fight) == ["move", "attack"]


def test_a_creature_that_can_charge_counts_as_a_melee_threat():
    gunner = {"at": "M5", "bs": 50, "ag": 60, "weapons": ["lasgun"]}
    brute = {
        "at": "P5",
        "ws": 60,
        "ag": 20,
        "weapons": [{"id": "axe", "kind": "melee", "damage": "3d10"}],
    }
    fight = fracas.start(
        build_ordered_duel("keep-distance", gunner, brute, ruleset="crusade"), seed=1
    )
    play_verbs(fight)
    assert {"attack", "charge"}.isdisjoint(play_verbs(fight))


def test_it_does_not_disengage_forever_from_an_enemy_that_follows():
    gunner = {"bs": 50, "ag": 70, "weapons": ["lasgun"]}
    brute = {"ws": 60, "ag": 20, "weapons": [{"id": "axe", "kind": "melee", "damage": "3d10"}]}
    data = build_duel(gunner, brute, ruleset="crusade", rows=["." * 14] * 12)
    spec = SimulationSpec(fracas.load(data))
    spec.run_fight(0, scene=(scene := spec.build_scene(0)))
    assert len(scene.list_undefeated_sides()) == 1


def test_a_large_gunner_keeps_its_distance_among_walls():
    rows = ["." * 26] * 5 + ["......###........###......"] * 2 + ["." * 26] * 9
    pair = GUNNER | {"at": "L9", "speed": 8, "space": 2}, BRUTE | {"at": "V12", "speed": 2}
    spec = SimulationSpec(fracas.load(build_duel(*pair, ruleset="saga", rows=rows)))
    spec.run_fight(0, scene=(scene := spec.build_scene(0)))
    assert scene.list_undefeated_sides() == ["red"]


def test_keep_distance_makes_one_move_longer_than_the_searched_range():
    pair = BOW | {"at": "C1", "speed": 14}, SWORD | {"at": "A1", "speed": 13}
    verbs, _, gap = play_first_turn(build_ordered_duel("keep-distance", *pair, ["." * 40]))
    assert "attack" in verbs
    assert gap > 14
