import pytest
from analysis.arena import build_duel

import fracas


def test_the_interval_holds_the_true_difference_and_pairing_narrows_it():
    a, b = fracas.load(build_duel()), fracas.load(build_duel({"attack": 1}))
    results = [fracas.compare(a, b, 100, seed=seed) for seed in range(50)]
    # Hitting 12 times in 20, red wins 0.6 / (1 − 0.4 × 0.5) = 3/4, up from 2/3.
    assert sum(r.wins["red"].low < 3 / 4 - 2 / 3 < r.wins["red"].high for r in results) >= 44
    assert sum(r.mean_rounds.low < 5 / 4 - 4 / 3 < r.mean_rounds.high for r in results) >= 42
    for result in results:
        change, (low, high) = result.wins["red"], result.a.intervals["red"]
        assert result.wins["blue"].value == -change.value
        assert change.high - change.low < high - low


def test_a_fight_against_itself_shows_no_change_and_no_false_certainty():
    result = fracas.compare(build_duel(), build_duel(), 100, seed=4, workers=2)
    assert result.a == result.b == fracas.simulate(build_duel(), 100, seed=4)
    assert result.wins["red"].low < result.wins["red"].value == 0 < result.wins["red"].high


def test_fights_with_no_side_in_common():
    with pytest.raises(fracas.InputError, match="no side in common"):
        fracas.compare(build_duel(), build_duel({"side": "x"}, {"side": "y"}))
