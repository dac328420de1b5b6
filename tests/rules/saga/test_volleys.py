"""Autofire and burstfire, ammunition and heat."""

import icepool
import pytest
from common import capture_refusal_rule, get_creature, get_creature_view, to_distribution
from rules.saga.helpers import (
    GUN,
    build_armed_sheet,
    build_duel,
    build_enemy,
    compute_odds,
    end_round,
    list_bonuses,
    measure_damage,
    start_duel,
)

import fracas

rule = pytest.mark.rule
REPEATER = GUN | {"autofire": 3, "burstfire": 2}
UNTOUCHABLE = {"reflex": 40}


def get_supply(match):
    return get_creature_view(match, "a")["stats"]["gun"]


def start_with_two_enemies(**top):
    return start_duel(
        build_armed_sheet(REPEATER), UNTOUCHABLE, build_enemy("c", "C3", **UNTOUCHABLE), **top
    )


@rule("saga.autofire", "saga.burstfire", "saga.switching")
@pytest.mark.parametrize(
    ("action", "switching", "added"),
    [
        ("autofire b", "later", [-3, -6, -9]),
        ("autofire b shots=4", "later", [-3, -6, -9, -12]),
        ("autofire b c c b", "later", [-3, -8, -11, -16]),
        ("autofire b c c b", "shot", [-3, -8, -9, -14]),
        ("burstfire b shots=3", "later", [-2, -4, -6]),
        ("burstfire b c c b", "later", [-2, -5, -7, -10]),
        ("burstfire b c c b", "shot", [-2, -5, -6, -9]),
    ],
)
def test_penalties(action, switching, added):
    match = start_with_two_enemies(options={"switching": switching})
    assert list_bonuses(match.act(f"a {action}")) == added
    assert get_creature_view(match, "a")["actions"] == []


@rule("saga.autofire", "saga.burstfire")
@pytest.mark.parametrize(("mode", "least"), [("autofire", 3), ("burstfire", 2)])
def test_a_mode_has_a_least_and_a_most(mode, least):
    name = f"saga.{mode}"
    assert capture_refusal_rule(start_duel(build_armed_sheet(GUN)), f"a {mode} b shots=3") == name
    assert (
        capture_refusal_rule(
            start_duel(build_armed_sheet(REPEATER)), f"a {mode} b shots={least - 1}"
        )
        == name
    )
    assert capture_refusal_rule(start_with_two_enemies(), f"a {mode} b c b shots=4") == name
    for limit in ("magazine", "overheat"):
        match = start_duel(build_armed_sheet(REPEATER, **{limit: 5}), UNTOUCHABLE)
        assert capture_refusal_rule(match, f"a {mode} b shots=6") == name
        assert len(list_bonuses(match.act(f"a {mode} b shots=5"))) == 5
    moved = start_duel(build_armed_sheet(REPEATER))
    moved.act("a move A2")
    assert capture_refusal_rule(moved, f"a {mode} b") == "saga.turn"


@rule("saga.autofire", "saga.burstfire")
@pytest.mark.parametrize("mode", ["autofire", "burstfire"])
def test_no_critical_damage(mode):
    assert (
        measure_damage(
            start_duel(build_armed_sheet(REPEATER)), [20, 5, 1, 1], f"a {mode} b shots=3"
        )
        == 5
    )


@rule("saga.switching")
@pytest.mark.parametrize(("misses", "left"), [(0, 7), (2, 7), (3, 6)])
def test_shots_at_the_fallen_are_kept_but_for_the_minimum(misses, left):
    match = start_duel(build_armed_sheet(REPEATER, {"bab": 10}, magazine=10), {"hp": 1})
    events = match.act("a autofire b shots=6", dice=[1] * misses + [20, 1])
    assert len(list_bonuses(events)) == misses + 1
    assert get_supply(match) == f"{left} of 10 left"


@rule("saga.switching")
@pytest.mark.parametrize(("counted", "added"), [(True, -9 - 2), (False, -6 - 2)])
def test_whether_a_skipped_shot_raises_the_penalty(counted, added):
    options = {"skipped_shots_count": counted}
    match = start_duel(
        build_armed_sheet(REPEATER), {"hp": 1}, build_enemy("c", "C3"), options=options
    )
    assert list_bonuses(match.act("a autofire b b c", dice=[20, 1, 1])) == [-3, added]


@rule("saga.switching")
@pytest.mark.parametrize(("cooling", "heat"), [(None, 0), (3, 1)])
def test_heat_clears_after_a_turn_without_firing(cooling, heat):
    match = start_duel(
        build_armed_sheet(REPEATER, overheat=4), UNTOUCHABLE, options={"cooling": cooling}
    )
    match.act("a autofire b")
    end_round(match)
    assert capture_refusal_rule(match, "a burstfire b") == "saga.burstfire"
    match.act("a attack b")
    end_round(match)
    assert capture_refusal_rule(match, "a attack b") == "saga.switching"
    end_round(match)
    assert get_supply(match) == f"heat {heat} of 4"


@rule("saga.ranged")
def test_an_empty_magazine_must_be_reloaded():
    match = start_duel(build_armed_sheet(GUN, magazine=1))
    match.act("a attack b")
    end_round(match)
    assert capture_refusal_rule(match, "a attack b") == "saga.ranged"
    match.act("a reload")
    assert get_supply(match) == "1 of 1 left"
    assert len(list_bonuses(match.act("a attack b"))) == 1


@rule("saga.ranged")
def test_thrown_weapons_run_out_for_good():
    match = start_duel(build_armed_sheet(GUN, kind="thrown", magazine=1))
    match.act("a attack b")
    end_round(match)
    assert (
        capture_refusal_rule(match, "a attack b")
        == capture_refusal_rule(match, "a reload")
        == "saga.ranged"
    )


@rule("saga.autofire", "saga.track")
def test_a_step_down_the_track_helps_the_next_shot():
    match = start_duel(build_armed_sheet(REPEATER), {"threshold": 5})
    # 13 − 3 meets Reflex 10 and 5 the threshold; then 15 − 6 meets 9, and 4 the threshold.
    match.act("a autofire b", dice=[13, 5, 15, 4, 16])
    assert (get_creature(match).hp, get_creature(match).track) == (91, 2)


def compute_volley(penalties, hp):
    """(damage, track) after shots of 2d6 at +12 on Reflex 14 and threshold 8."""

    def fire_shot(state, face, damage, penalty):
        taken, step = state
        worse = (0, 1, 2, 5, 10, 10)[step]
        if taken >= hp or face + 12 + penalty < 14 - worse - 5 * (step == 5):
            return state
        return taken + damage, min(5, step + (damage >= 8 - worse))

    state = icepool.Die([(0, 0)])
    for penalty in penalties:
        state = icepool.map(fire_shot, state, icepool.d20, 2 @ icepool.d6, penalty, star=False)
    return state


GUNNER = build_armed_sheet(REPEATER, {"bab": 12}, damage="2d6", magazine=30)
TARGET = {"reflex": 14, "threshold": 8}


@rule("saga.autofire", "saga.track")
def test_odds_of_a_volley_follow_the_track():
    result = compute_odds(build_duel(GUNNER, TARGET | {"hp": 45}), "a autofire b shots=6")
    expected = compute_volley([-3, -6, -9, -12, -15, -18], 45)
    assert result.damage == to_distribution(expected.marginals[0])
    assert result.conditions["helpless"] == expected.marginals[1].probability(5)
    assert result.down == expected.marginals[0].probability(">=", 45)


@rule("saga.burstfire", "saga.switching")
def test_odds_of_a_split_volley():
    encounter = build_duel(GUNNER, TARGET | {"hp": 12}, build_enemy("c", "C3", hp=12, **TARGET))
    result = fracas.odds(encounter, "a burstfire b b b c c")
    assert result.exact
    assert result.targets["b"].damage == to_distribution(
        compute_volley([-2, -4, -6], 12).marginals[0]
    )
    assert result.targets["c"].damage == to_distribution(compute_volley([-9, -11], 12).marginals[0])
