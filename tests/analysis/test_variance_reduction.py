"""Subtracting luck must narrow the intervals, and leave them true."""

import subprocess
import sys
from math import log
from statistics import mean, pvariance

import numpy as np
import pytest
from analysis.arena import build_arena, build_creature, build_duel, build_walled_duel
from pytest import approx

import fracas
from fracas.analysis.simulation import win_rates
from fracas.analysis.simulation.control_variates import fit_logistic
from fracas.analysis.simulation.dice_record import ResidualRecorder
from fracas.dice import D20
from fracas.kit.attack import CRITICAL, HIT, MISS

#: Each needs three hits, and red strikes first. By the recursion w(a, b) = (2 w'(a, b − 1) +
#: w(a − 1, b)) / 3, where w' is red's chance with blue to strike, it wins 46/81.
THREE_HITS, RED_WINS = build_duel(hp=3), 46 / 81


def test_intervals_cover_the_exact_value():
    """95% of 60 is 57. Fewer than 52 would happen about once in 400 tries."""
    runs = [fracas.simulate(THREE_HITS, 200, precision=0.001, seed=seed) for seed in range(60)]
    covered = sum(low <= RED_WINS <= high for low, high in (run.intervals["red"] for run in runs))
    assert covered >= 52
    rates = [run.wins["red"] for run in runs]
    assert mean(rates) == approx(RED_WINS, abs=0.007)
    assert pvariance(rates, RED_WINS) < RED_WINS * (1 - RED_WINS) / 200 / 2.5


def test_a_plain_run_keeps_plain_counts():
    result = fracas.simulate(THREE_HITS, 200)
    assert result.luck_gain is None
    assert result.wins["red"] == result.any_down["blue"]


def test_three_sides_and_draws_add_up_on_any_workers():
    sides = [build_creature(name, at, hp=2) for name, at in (("a", "A1"), ("b", "B1"), ("c", "A2"))]
    settings = {"precision": 0.001, "round_limit": 5}
    result = fracas.simulate(build_arena(*sides), 500, **settings)
    assert result == fracas.simulate(build_arena(*sides), 500, **settings, workers=2)
    assert result.luck_gain > 1
    assert sum(result.wins.values()) + result.draw == approx(1)
    assert 0 < result.stalemate <= result.draw
    for side, (low, high) in result.intervals.items():
        assert 0 <= low <= result.wins[side] <= high <= 1
        assert sum(result.winning_rounds[side].values()) == approx(result.wins[side])


@pytest.mark.parametrize("ruleset", ["dodge-parry", "saga", "startroid", "crusade"])
def test_the_dice_fall_as_in_a_plain_run(ruleset):
    plain, lucky = [], []
    fracas.simulate(fracas.example(ruleset), 3, tactics="basic", rows=plain.extend)
    fracas.simulate(fracas.example(ruleset), 3, tactics="basic", rows=lucky.extend, precision=0.1)
    assert plain == lucky


def test_a_certain_result_stays_certain():
    result = fracas.simulate(build_duel(red={"attack": 100}), precision=0.02)
    assert (result.wins, result.luck_gain) == ({"red": 1, "blue": 0}, None)


@pytest.mark.parametrize(("precision", "expected_count"), [(0.2, 60), (0.03, 61), (0.01, 189)])
def test_a_certain_result_stops_when_its_interval_is_narrow_enough(precision, expected_count):
    """After n wins in n fights, Wilson's interval has the width 3.84 / (n + 3.84)."""
    result = fracas.simulate(build_duel(red={"attack": 100}), precision=precision)
    low, high = result.intervals["red"]
    assert result.fights == expected_count
    assert high - low <= 2 * precision


def test_a_certain_result_does_not_import_numpy():
    program = """
import sys, fracas
red = {"id": "red", "side": "red", "at": "A1", "hp": 999, "weapons": ["longsword"]}
blue = red | {"id": "blue", "side": "blue", "at": "B1", "hp": 1}
encounter = fracas.load({"ruleset": "dodge-parry", "combatants": [red, blue]})
result = fracas.simulate(encounter, precision=0.03, tactics="basic", workers=1)
print(result.wins["red"], "numpy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1.0 False\n"


def classify_attack(face):
    return CRITICAL if face == 20 else HIT if face >= 11 else MISS


def classify_with_reaction(face):
    return classify_attack(face), classify_attack(min(face + 5, 19))


@pytest.mark.parametrize(
    ("classify", "expected_residuals"),
    [
        # A hit scores 1 and a critical hit 2, so the mean is 11/20.
        (classify_attack, [-0.55] * 10 + [0.45] * 9 + [1.45]),
        # With the reaction, 15 faces hit. The mean of both outcomes is 13/20.
        (classify_with_reaction, [-0.65] * 5 + [-0.15] * 5 + [0.35] * 9 + [0.85]),
        # Text has no score, so the total is used.
        (str, [face - 10.5 for face in range(1, 21)]),
    ],
)
def test_a_classified_roll_records_the_residual_of_its_outcome(classify, expected_residuals):
    encounter = fracas.load(THREE_HITS)
    for face, expected_residual in enumerate(expected_residuals, 1):
        scene = encounter.build_scene()
        scene.random = lambda face=face: (face - 0.5) / 20
        recorder = ResidualRecorder(scene)
        assert scene.sort(D20, None, "attack", classify) == classify(face)
        assert recorder.segments[0].residuals == {(None, "attack"): approx(expected_residual)}


def test_the_roll_for_turn_order_is_a_control_variate():
    """Either one kills with any attack, so the coin decides. No strength changes when it falls."""
    red = {
        "id": "red",
        "side": "red",
        "at": "A1",
        "hp": 1,
        "life": 1,
        "weapons": ["breaching-maul"],
    }
    blue = red | {"id": "blue", "side": "blue", "at": "B1"}
    encounter = fracas.load({"ruleset": "startroid", "combatants": [red, blue]})
    result = fracas.simulate(encounter, 100, precision=0.01, tactics="basic")
    assert result.wins["red"] == approx(0.5, abs=0.02)
    assert result.luck_gain > 4


def test_a_frozen_model_gives_the_same_rates_on_any_workers(monkeypatch):
    monkeypatch.setattr(win_rates, "MAX_TRAINING_FIGHTS", 130)
    result = fracas.simulate(THREE_HITS, 700, precision=0.001)
    assert result == fracas.simulate(THREE_HITS, 700, precision=0.001, workers=2)
    assert result.wins["red"] == approx(RED_WINS, abs=0.03)
    assert result.luck_gain > 2.5


@pytest.mark.parametrize("fight_count", [1, 2, 30])
@pytest.mark.parametrize("encounter", [build_duel(), build_walled_duel()], ids=["dice", "no dice"])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_tiny_run_has_valid_rates(encounter, fight_count):
    result = fracas.simulate(encounter, fight_count, precision=0.01, round_limit=3)
    assert result.fights == fight_count
    assert sum(result.wins.values()) + result.draw == approx(1)
    low, high = result.intervals["red"]
    assert 0 <= low <= result.wins["red"] <= high <= 1


def test_logistic_regression_finds_the_log_odds():
    weights = fit_logistic(np.ones((4, 1)), np.array([1.0, 1, 1, 0]), penalty=0)
    assert weights == approx([log(3)])
