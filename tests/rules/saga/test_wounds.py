"""The condition track, limbs and objects."""

import pytest
from common import capture_refusal_rule, get_conditions, get_creature, get_creature_view
from rules.saga.helpers import (
    GUN,
    SWORD,
    build_armed_sheet,
    build_duel,
    compute_odds,
    end_round,
    get_defense,
    list_rolls,
    measure_attack_bonus,
    measure_damage,
    start_duel,
    to_d20_chance,
)

rule = pytest.mark.rule
FRAIL = {"threshold": 5}


def build_track_sheet(step, **sheet):
    return sheet | {"now": {"track": step}}


def set_limb_tracks(**steps):
    return {"now": {"limb_tracks": {name.replace("_", "-"): n for name, n in steps.items()}}}


@rule("saga.track")
@pytest.mark.parametrize(
    ("target", "damage", "step"),
    [
        (FRAIL, 4, 0),
        (FRAIL, 5, 1),
        (FRAIL | {"dr": 2}, 6, 0),
        (FRAIL | {"dr": 2}, 7, 1),
        ({"threshold": None, "fortitude": 7}, 6, 0),
        ({"threshold": None, "fortitude": 7}, 7, 1),
        (build_track_sheet(2, threshold=5), 2, 2),
        (build_track_sheet(2, threshold=5), 3, 3),
        (build_track_sheet(4, threshold=5, dr=8), 8, 4),
        (build_track_sheet(4, threshold=5), 1, 5),
        (build_track_sheet(5, threshold=5), 8, 5),
    ],
)
def test_damage_after_dr_that_meets_the_threshold_moves_one_step(target, damage, step):
    match = start_duel(None, target)
    match.act("a attack b", dice=[10, damage])
    assert get_creature(match).track == step


@rule("saga.track")
@pytest.mark.parametrize(("step", "penalty"), [(0, 0), (1, -1), (2, -2), (3, -5), (4, -10)])
def test_a_step_lowers_attacks_defences_and_skills(step, penalty):
    match = start_duel(build_track_sheet(step))
    stats = get_creature_view(match, "a")["stats"]
    assert [stats[name] for name in ("Reflex", "Fortitude", "Will")] == [10 + penalty] * 3
    [check] = list_rolls(match.act("a skill athletics action=move", dice=[10]), "athletics")
    assert (check.total, measure_attack_bonus(match)) == (10 + penalty, penalty)


@rule("saga.track")
def test_the_fourth_step_halves_speed():
    start_duel(build_track_sheet(3)).act("a move B8")
    start_duel(build_track_sheet(4)).act("a move B5")
    assert capture_refusal_rule(start_duel(build_track_sheet(4)), "a move B6") == "saga.track"


@rule("saga.track", "saga.conditions")
def test_the_fifth_step_is_helpless_until_the_track_rises():
    match = start_duel(None, build_track_sheet(4, threshold=5, dex=2, reflex=20))
    match.act("a attack b", dice=[10, 1])
    assert get_conditions(match) == ["helpless"]
    assert get_creature_view(match)["stats"]["Reflex"] == 20 - 2 - 5 - 10
    match.act("a end")
    assert (
        capture_refusal_rule(match, "b recover")
        == capture_refusal_rule(match, "b move D2")
        == "saga.conditions"
    )
    match.act("gm set b track=4")
    assert get_conditions(match) == ["track-4"]


@rule("saga.track")
def test_recover_takes_a_full_round_and_restores_a_step():
    assert capture_refusal_rule(start_duel(), "a recover") == "saga.track"
    match = start_duel(build_track_sheet(2))
    match.act("a recover")
    assert (get_creature(match, "a").track, get_creature_view(match, "a")["actions"]) == (1, [])
    match = start_duel(set_limb_tracks(head=2, left_leg=1))
    match.act("a recover limb=left-leg")
    assert get_conditions(match, "a") == ["head-2"]


@rule("saga.limb")
@pytest.mark.parametrize(("limb", "rise"), [("head", 5), ("left-arm", 3), ("right-leg", 2)])
def test_a_limb_is_harder_to_hit_and_takes_normal_damage(limb, rise):
    assert measure_damage(start_duel(), [9 + rise], f"a attack b limb={limb}") == 0
    assert measure_damage(start_duel(), [10 + rise, 6], f"a attack b limb={limb}") == 6


@rule("saga.limb")
def test_the_target_must_have_the_limb():
    match = start_duel(None, {"limbs": ["head", "hind-leg"]})
    assert capture_refusal_rule(match, "a attack b limb=left-arm") == "saga.limb"
    assert get_defense(match, "a attack b limb=hind-leg") == 12


@rule("saga.limb-effect", "saga.limb-track")
@pytest.mark.parametrize(
    ("limb", "dice", "after"),
    [
        ("head", [19, 4], []),
        ("head", [19, 5], ["head-1", "staggered"]),
        ("head", [20, 2], []),
        ("head", [20, 3], ["blinded", "head-1", "staggered"]),
        ("left-leg", [19, 4], []),
        ("left-leg", [20, 5], ["kneeling", "left-leg-1"]),
    ],
)
def test_a_limb_hit_at_the_threshold(limb, dice, after):
    match = start_duel(None, FRAIL)
    match.act(f"a attack b limb={limb}", dice=dice)
    assert get_conditions(match) == after


@rule("saga.limb-effect")
@pytest.mark.parametrize(
    ("limb", "hands", "damage", "holds"),
    [
        ("right-arm", 1, 4, "gun"),
        ("right-arm", 1, 5, None),
        ("left-arm", 1, 5, "gun"),
        ("left-arm", 2, 5, None),
    ],
)
def test_an_arm_drops_what_it_holds(limb, hands, damage, holds):
    match = start_duel(None, build_armed_sheet(GUN, FRAIL, hands=hands))
    match.act(f"a attack b limb={limb}", dice=[15, damage])
    assert get_creature(match).held == holds
    assert [mark["at"] for mark in match.state()["marks"]] == ([] if holds else ["C2"])


@rule("saga.limb-track")
def test_a_limb_attack_may_move_both_tracks():
    match = start_duel(None, FRAIL, options={"limb_track": "both"})
    match.act("a attack b limb=left-arm", dice=[15, 5])
    assert get_conditions(match) == ["left-arm-1", "track-1"]


@rule("saga.limb-track")
@pytest.mark.parametrize(
    ("hurt", "action", "added"),
    [
        (set_limb_tracks(head=2), "attack b", -2),
        (set_limb_tracks(head=2), "maneuver b kind=trip", -2),
        (set_limb_tracks(right_arm=3), "attack b", -5),
        (set_limb_tracks(right_arm=3), "maneuver b kind=trip", 0),
        (set_limb_tracks(left_arm=3), "attack b", 0),
        (set_limb_tracks(left_arm=3, right_arm=1), "attack b hands=2", -6),
        (set_limb_tracks(right_arm=5, left_arm=1), "attack b", -1),
        (set_limb_tracks(left_leg=4), "attack b", 0),
    ],
)
def test_a_limb_s_penalty_falls_on_what_it_does(hurt, action, added):
    assert measure_attack_bonus(start_duel(hurt), f"a {action}") == added


@rule("saga.limb-track")
@pytest.mark.parametrize(("adds", "total"), [(True, 7), (False, 8)])
def test_legs_hinder_acrobatics_and_athletics(adds, total):
    for skill in ("acrobatics", "athletics"):
        match = start_duel(
            set_limb_tracks(left_leg=2, right_leg=1), options={"limb_penalties_add": adds}
        )
        assert list_rolls(match.act(f"a skill {skill}", dice=[10]), skill)[0].total == total


@rule("saga.limb-track")
def test_a_limb_at_the_last_step_is_useless():
    useless = "saga.limb-track"
    assert (
        measure_attack_bonus(start_duel(set_limb_tracks(left_arm=4)), "a attack b hands=2") == -10
    )
    assert (
        capture_refusal_rule(start_duel(set_limb_tracks(left_arm=5)), "a attack b hands=2")
        == useless
    )
    assert (
        measure_attack_bonus(
            start_duel(build_armed_sheet(GUN, set_limb_tracks(left_arm=5), hands=2))
        )
        == -5
    )
    assert (
        capture_refusal_rule(start_duel(set_limb_tracks(left_arm=5, right_arm=5)), "a attack b")
        == useless
    )
    assert capture_refusal_rule(start_duel(set_limb_tracks(head=5)), "a attack b") == useless
    assert (
        capture_refusal_rule(start_duel(set_limb_tracks(left_leg=5)), "a move B3 tumble=yes")
        == useless
    )
    assert capture_refusal_rule(start_duel(set_limb_tracks(left_leg=5)), "a move B6") == useless
    assert (
        capture_refusal_rule(start_duel(set_limb_tracks(left_leg=5, right_leg=5)), "a move B3")
        == useless
    )


def build_crate(**sheet):
    return {"object": True, "side": None, "hp": 6, "threshold": 7} | sheet


@rule("saga.object", "saga.sizes")
def test_an_object_s_reflex_is_5_and_its_size():
    sizes = [
        "fine",
        "diminutive",
        "tiny",
        "small",
        "medium",
        "large",
        "huge",
        "gargantuan",
        "colossal",
    ]
    reflexes = [get_defense(start_duel(None, build_crate(size=size, hp=99))) for size in sizes]
    assert reflexes == [15, 10, 7, 6, 5, 4, 3, 0, -5]


@rule("saga.object")
@pytest.mark.parametrize(
    ("sheet", "damage", "after"),
    [
        ({}, 5, []),
        ({}, 6, ["disabled", "down"]),
        ({}, 7, ["destroyed", "track-1", "down"]),
        ({"dr": 1}, 7, ["disabled", "down"]),
        ({"hp": 20}, 7, ["track-1"]),
    ],
)
def test_an_object_is_disabled_or_destroyed(sheet, damage, after):
    match = start_duel(None, build_crate(**sheet))
    match.act("a attack b", dice=[5, damage])
    assert get_conditions(match) == after
    assert get_creature_view(match, "a")["actions"] == ["move", "swift"]


@rule("saga.object")
def test_a_lightsaber_ignores_an_object_s_dr_and_no_other():
    saber = build_armed_sheet(SWORD, traits=["lightsaber"])
    assert measure_damage(start_duel(saber, build_crate(dr=3)), [10, 5]) == 5
    assert measure_damage(start_duel(None, build_crate(dr=3)), [10, 5]) == 2
    assert measure_damage(start_duel(saber, {"dr": 3}), [10, 5]) == 2


@rule("saga.object")
def test_an_object_takes_no_turns_and_has_no_limbs():
    match = start_duel(None, build_crate())
    assert match.state()["order"] == ["a"]
    assert capture_refusal_rule(match, "a attack b limb=head") == "saga.limb"
    assert capture_refusal_rule(match, "a maneuver b kind=trip") == "saga.object"


@rule("saga.sizes")
def test_a_held_weapon_has_its_holder_s_reflex_and_10_and_its_size():
    holder = build_armed_sheet(GUN, {"reflex": 12}, size="tiny")
    assert get_defense(start_duel(None, holder), "a attack b.weapon") == 24
    assert compute_odds(build_duel({"bab": 8}, holder), "a attack b.gun").hit == to_d20_chance(5)


@rule("saga.sizes", "saga.object")
@pytest.mark.parametrize(
    ("hp", "damage", "after"),
    [(5, 5, []), (5, 6, ["gun-disabled"]), (5, 7, ["gun-destroyed"]), (9, 7, ["gun-1"])],
)
def test_a_held_weapon_breaks_as_an_object_does(hp, damage, after):
    match = start_duel({"bab": 10}, build_armed_sheet(GUN, hp=hp, dr=1, threshold=6))
    assert measure_damage(match, [10, damage], "a attack b.weapon") == 0
    assert get_conditions(match) == after
    match.act("a end")
    if after and hp == 5:
        assert capture_refusal_rule(match, "b attack a weapon=gun") == "saga.object"
    else:
        assert measure_attack_bonus(match, "b attack a") == -len(after)


@rule("saga.object", "saga.injury-table")
@pytest.mark.parametrize(("taken", "after"), [(4, "gun-1"), (5, "gun-disabled")])
def test_an_injury_leaves_a_weapon_disabled_only_if_it_has_no_hit_points(taken, after):
    match = start_duel(
        {"bab": 20}, build_armed_sheet(GUN, {"now": {"weapon_damage": {"gun": taken}}}, hp=5, dr=9)
    )
    match.act("a attack b.weapon heavy=normal", dice=[20, 1, 1, 10, 10], force=True)
    assert get_conditions(match) == [after]


@rule("saga.conditions", "saga.limb-effect")
def test_blinded_and_staggered_end_after_the_victim_s_next_turn():
    match = start_duel(None, FRAIL)
    match.act("a attack b limb=head", dice=[20, 5])
    match.act("a end")
    assert get_conditions(match) == ["blinded", "head-1", "staggered"]
    end_round(match)
    assert get_conditions(match) == ["head-1"]
