"""The planner works out each thing once, and still tells apart what differs."""

import gc

import pytest
from tactics.test_planner import SWORD, build_creature, build_duel, play_turn

import fracas
from fracas.board import Layout, Terrain
from fracas.dice import parse
from fracas.tactics import Smart
from fracas.tactics.evaluation.cache import get_evaluation_cache
from fracas.tactics.evaluation.rollouts import record_rollouts
from fracas.tactics.evaluation.samples import (
    RolloutResult,
    RolloutSample,
    replay_samples,
    select_sensitive_samples,
)

cases = pytest.mark.parametrize
D20, D6 = parse("d20"), parse("d6")


def build_attack(says_its_number, needed=11, bonus=0, parry=False):
    """An attack on `b`. Its roll may keep to itself the number that it needs."""

    def run_attack(scene):
        if says_its_number:
            hits = scene.meets(D20, needed, None, "attack")
        else:
            hits = scene.roll(D20, None, "attack") >= needed
        if hits and not (parry and scene.meets(D20, 20, None, "parry")):
            scene.creatures["b"].hp -= scene.roll(D6, None, "damage") + bonus

    return run_attack


def replay_attack(says_its_number, **change):
    """Return the scale that a replay finds for the changed attack, or None."""
    return compute_scale(build_attack(says_its_number), build_attack(says_its_number, **change))


def compute_scale(attack, changed_attack):
    build = fracas.load(build_duel({}, {})).build_scene

    def read_result(scene):
        return RolloutResult(30 - scene.creatures["b"].hp, True, (), None)

    runs = record_rollouts(build, attack, 8)
    samples = select_sensitive_samples(
        [RolloutSample(rolls, read_result(scene)) for scene, _, rolls in runs],
        [chance for _, chance, _ in runs],
    )
    assert len(samples.samples) <= len(runs) / 3
    replay = replay_samples(samples, build, changed_attack, read_result)
    return replay and replay.scale


@cases("says_its_number", [True, False])
@cases("change", [{}, {"bonus": 1}, {"bonus": -1}, {"parry": True}], ids=str)
def test_a_replay_detects_a_change_of_damage_or_of_rolls(says_its_number, change):
    assert replay_attack(says_its_number, **change) == (None if change else 1)


@cases(("needed", "hitting_faces"), [(10, 11), (12, 9), (19, 2)])
def test_a_replay_scales_by_the_chance_to_hit(needed, hitting_faces):
    assert replay_attack(True, needed=needed) == pytest.approx(hitting_faces / 10)
    assert replay_attack(False, needed=needed) is None


@cases("damages", [(8, 4), (4, 8), (8, 0)], ids=["partial-parry", "confirmed-critical", "parry"])
@cases("threshold", [6, 16])
def test_a_replay_weights_both_results_of_a_second_test(damages, threshold):
    def build_tested_attack(second_threshold):
        def run_attack(scene):
            if scene.meets(D20, 11, None, "attack"):
                is_success = scene.meets(D20, second_threshold, None, "second test")
                scene.creatures["b"].hp -= damages[is_success]

        return run_attack

    chance = (21 - threshold) / 20
    expected = (damages[0] * (1 - chance) + damages[1] * chance) / (sum(damages) / 2)
    scale = compute_scale(build_tested_attack(11), build_tested_attack(threshold))
    assert scale == pytest.approx(expected)


@cases(("at", "reaches"), [("I3", True), ("J3", True), ("K3", False)])
def test_a_range_that_ends_among_like_distances_is_kept(at, reaches):
    spit = {"id": "spit", "save": "reflex", "dc": 15, "damage": "2d6", "range": 8}
    commands = play_turn(build_duel({"speed": 0, "specials": [spit]}, {"at": at}))
    assert commands == (["a special b"] if reaches else [])


@cases(
    ("ruleset", "sheet", "field", "alike"),
    [("crusade", {"t": 60}, "fatigue", True), ("saga", {}, "track", False)],
)
def test_steps_of_a_number_are_one_stance_if_they_come_to_the_same(ruleset, sheet, field, alike):
    """Any Fatigue is −10 to tests, whereas each step on the track is worse than the last."""
    scene = fracas.load(build_duel(sheet, {}, ruleset=ruleset)).build_scene()
    creature, stances = scene.creatures["a"], []
    for steps in (0, 1, 2):
        setattr(creature, field, steps)
        stances.append(get_evaluation_cache(scene).states.get_state(scene, creature))
    assert stances[0] is not stances[1]
    assert (stances[1] is stances[2]) == alike


@cases(
    ("now", "same"),
    [
        (Terrain("low-cover", cover_ap=3), True),
        (Terrain("low-cover", cover_ap=0), False),
        (Terrain("smoke"), False),
    ],
)
def test_the_map_is_learned_again_only_when_cover_is_worn_through_or_changed(now, same):
    scene = fracas.load(build_duel({}, {}, rows=["....%..."] * 5)).build_scene()
    terrain, changed = (
        get_evaluation_cache(scene).terrain,
        scene.board.under(Layout().paint_square((4, 2), now)),
    )
    assert (terrain[changed] is terrain[scene.board]) == same


@cases(
    ("third", "hurt"),
    [(build_creature("c", "blue", "J3"), {"b", "c"}), (build_creature("c", "red", "G3"), {"b"})],
    ids=["to catch an enemy", "to spare an ally"],
)
def test_an_area_is_shifted(third, hurt):
    bomb = {
        "id": "bomb",
        "save": "reflex",
        "dc": 40,
        "damage": 10,
        "range": 12,
        "area": {"burst": 1},
    }
    fight = fracas.start(build_duel({"speed": 0, "specials": [bomb]}, {"at": "H3"}, third), seed=1)
    fight.auto()
    assert {creature.id for creature in fight.scene.creatures.values() if creature.hp < 30} == hurt


def test_a_decision_leaves_nothing_for_the_garbage_collector():
    scene = fracas.start(build_duel(SWORD, SWORD | {"at": "F3"}), seed=1).scene
    smart, actor = Smart(), scene.creatures["a"]
    smart.choose_action(scene, actor)
    gc.collect(0)
    assert smart.choose_action(scene, actor).verb == "move"
    assert gc.collect(0) == 0
