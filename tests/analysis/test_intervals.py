"""Estimates have no bias, and 95% intervals cover. Expectations are summed exactly, not sampled."""

from collections import Counter
from itertools import product
from math import comb
from random import Random

import pytest
from analysis.arena import build_duel
from pytest import approx

import fracas
from fracas.analysis.experiments.comparison import _estimate_rate_change
from fracas.analysis.intervals import compute_wilson_interval
from fracas.analysis.simulation import runner
from fracas.analysis.simulation.batches import BatchResult, FightSample
from fracas.analysis.simulation.dice_record import ResidualSegment
from fracas.analysis.simulation.statistics import FightStatistics, estimate_mean

RED_WIN, BLUE_WIN = FightSample("red", ()), FightSample("blue", ())


@pytest.fixture(scope="module")
def trial():
    return fracas.simulate(build_duel(), 1).spec


class ScriptedWorkers:
    """Stands in for `Workers`. It raises IndexError, with the count needed, past its `fights`."""

    stopped = False

    def __init__(self, fights):
        self.fights = fights

    def run_jobs(self, jobs, numbers):
        if numbers[-1] > len(self.fights):
            raise IndexError(numbers[-1])
        fights = self.fights[numbers[0] - 1 : numbers[-1]]
        wins = Counter(fight.winner for fight in fights)
        yield 0, BatchResult(FightStatistics(fights=len(fights), wins=wins), samples=fights)


def list_binomial_chances(count, rate):
    """Return (successes, probability) for each number of successes that is not negligible."""
    pairs = [(k, comb(count, k) * rate**k * (1 - rate) ** (count - k)) for k in range(count + 1)]
    return [pair for pair in pairs if pair[1] > 1e-6]


def test_no_fight_is_adjusted_by_a_model_that_saw_it(trial):
    """Six fights are decided by one fair roll each, which gives 64 equally likely samples."""
    background = [RED_WIN] * 21 + [BLUE_WIN] * 13
    random = Random(0)
    states = [(random.uniform(1, 5), random.uniform(1, 5)) for _ in range(6)]
    rates = []
    for rolls in product((-0.5, 0.5), repeat=len(states)):
        fights = [
            FightSample(
                "red" if roll > 0 else "blue", [ResidualSegment(state, {("red", "attack"): roll})]
            )
            for state, roll in zip(states, rolls, strict=True)
        ]
        result = runner.run_simulation(trial, ScriptedWorkers(fights + background), 40, 0.001)
        assert result.luck_gain
        rates.append(result.wins["red"])
    assert sum(rates) / len(rates) == approx((21 + 3) / 40, abs=1e-12)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_fights_with_no_recorded_rolls_keep_plain_counts(trial):
    result = runner.run_simulation(trial, ScriptedWorkers([RED_WIN, BLUE_WIN] * 20), 40, 0.001)
    assert (result.wins, result.luck_gain) == ({"red": 0.5, "blue": 0.5}, None)


def test_stopping_at_a_precision_adds_no_bias(trial, monkeypatch):
    """It follows every path of the stopping rule. Uncorrected, the bias is over 0.2 points."""
    monkeypatch.setattr("fracas.analysis.simulation.win_rates.MIN_TRAINING_FIGHTS", 10**9)
    loss_rate, precision = 0.05, 0.04
    #: By fights played and lost, the probability of getting there, and one such sample.
    probabilities, samples = Counter({(0, 0): 1.0}), {(0, 0): []}
    bias = coverage = 0.0
    while probabilities:
        played, lost = state = min(probabilities)
        probability = probabilities.pop(state)
        try:
            result = runner.run_simulation(trial, ScriptedWorkers(samples[state]), None, precision)
        except IndexError as error:
            added = error.args[0] - played
            for losses, chance in list_binomial_chances(added, loss_rate):
                if probability * chance > 1e-5:
                    next_state = played + added, lost + losses
                    probabilities[next_state] += probability * chance
                    stage = [BLUE_WIN] * losses + [RED_WIN] * (added - losses)
                    samples[next_state] = samples[state] + stage
        else:
            low, high = result.intervals["blue"]
            assert high - low <= 2 * precision
            bias += probability * (result.wins["blue"] - loss_rate)
            coverage += probability * (low <= loss_rate <= high)
    assert abs(bias) < 0.0006
    assert coverage > 0.945


def estimate_rate(count, fight_count):
    return compute_wilson_interval(count / fight_count, fight_count)


def estimate_complement(count, fight_count):
    low, high = compute_wilson_interval(1 - count / fight_count, fight_count)
    return 1 - high, 1 - low


def get_mean_interval(count, fight_count):
    return estimate_mean({0: fight_count - count, 1: count}).interval


def estimate_difference(count, fight_count):
    winners = Counter({("red", "red"): fight_count - count, ("blue", "red"): count})
    return _estimate_rate_change(winners, "red").interval


@pytest.mark.parametrize(
    ("estimate", "expected_counts"),
    [
        (estimate_rate, [0.17, 0.54, 1, 1.5, 3, 10]),
        (estimate_complement, [0.17, 0.54, 1, 1.5, 3, 10]),
        (get_mean_interval, [1, 3, 10]),
        (estimate_difference, [3.8, 6, 10]),
    ],
)
def test_intervals_cover_a_rare_event(estimate, expected_counts):
    """A count is discrete, so the coverage at one rate swings about 95%."""
    for expected_count in expected_counts:
        rate, coverage = expected_count / 1000, 0.0
        for count, probability in list_binomial_chances(1000, rate):
            low, high = estimate(count, 1000)
            coverage += probability * (low <= rate <= high)
        assert coverage > 0.915, expected_count
