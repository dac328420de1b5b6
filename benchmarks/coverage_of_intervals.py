"""How often the 95% intervals of `--precision` contain a duel's exact win rate, and their bias.

    python benchmarks/coverage_of_intervals.py [--runs 2000] [--precision 0.04] [--pool 40000]

Each duel's fights are played once, into a pool. Each run then draws fights from the pool, through
the real estimator and stopping rule. `--pool 0` plays new fights for every run instead.

`gain` is how many times more fights a plain count needs for the same mean squared error. `bias` is
the mean error with its own 95% interval, in points.
"""

import argparse
import gc
from collections import Counter
from math import sqrt
from statistics import mean, stdev

import numpy as np

import fracas
from fracas.analysis.simulation import runner
from fracas.analysis.simulation.batches import BatchResult, SimulationJob
from fracas.analysis.simulation.statistics import FightStatistics

FIGHTER = {"hp": 20, "str": 3, "attack": 3, "defense": 3, "weapons": ["longsword"]}
#: By name, how the second fighter differs from the first.
DUELS = {
    "even": {},
    "uneven": {"hp": 11},
    "lopsided": {"hp": 10, "attack": -2},
    "rout": {"hp": 7, "attack": -3},
}
STATE_BIN_COUNT = 16
MIN_FIGHTS_PER_BIN = 200


def load_duel(differences):
    red = FIGHTER | {"id": "red", "side": "red", "at": "A1"}
    blue = FIGHTER | {"id": "blue", "side": "blue", "at": "B1"} | differences
    return fracas.load({"ruleset": "dodge-parry", "combatants": [red, blue]})


class FightPool:
    """Stands in for `Workers`, and draws recorded fights instead of playing new ones."""

    stopped = False

    def __init__(self, spec, size, exact_rate):
        self._fights = SimulationJob(spec, records_dice=True)(range(1, size + 1)).samples
        self._cumulative_weights = calibrate_weights(self._fights, exact_rate).cumsum()
        self._generator = np.random.default_rng(0)

    def run_jobs(self, jobs, numbers):
        indices = self._cumulative_weights.searchsorted(self._generator.random(len(numbers)))
        fights = [self._fights[index] for index in indices]
        wins = Counter(fight.winner for fight in fights)
        yield 0, BatchResult(FightStatistics(fights=len(fights), wins=wins), samples=fights)


def calibrate_weights(fights, exact_rate):
    """Return sampling weights that remove the pool's own error, which would pass for bias.

    Under them red wins at `exact_rate`, and each purpose's rolls deviate from their mean by 0 on
    average, in each bin of red's share of the total strength.
    """
    rows = []
    for fight in fights:
        rows.append(row := Counter(win=(fight.winner == "red") - exact_rate))
        for strengths, deviations, _ in fight.segments:
            state_bin = int(STATE_BIN_COUNT * strengths[0] / sum(strengths))
            row.update({(purpose, state_bin): value for purpose, value in deviations.items()})
    key_counts = Counter(key for row in rows for key in row)
    keys = [key for key, count in key_counts.items() if count >= MIN_FIGHTS_PER_BIN]
    errors = np.array([[row[key] for key in keys] for row in rows])
    weights = 1 - errors @ np.linalg.lstsq(errors, np.ones(len(rows)))[0]
    return weights / weights.sum()


def simulate_runs(encounter, exact_rate, args):
    if args.pool:
        spec = fracas.simulate(encounter, 1, tactics="basic").spec
        pool = FightPool(spec, args.pool, exact_rate)
    for seed in range(args.runs):
        if args.pool:
            result = runner.run_simulation(spec, pool, None, args.precision)
        else:
            result = fracas.simulate(
                encounter, precision=args.precision, seed=seed, tactics="basic"
            )
        low, high = result.intervals["red"]
        yield result.wins["red"] - exact_rate, low <= exact_rate <= high, result.fights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--precision", type=float, default=0.04)
    parser.add_argument("--pool", type=int, default=40_000)
    parser.add_argument("--duels", nargs="+", choices=DUELS, default=DUELS)
    args = parser.parse_args()
    gc.set_threshold(100_000)
    print(f"{'duel':10}{'exact':>8}{'covered':>9}{'fights':>8}{'gain':>6}   bias")
    for name in args.duels:
        encounter = load_duel(DUELS[name])
        exact_rate = fracas.fight_odds(encounter, tactics="basic").wins["red"]
        errors, covered, counts = zip(*simulate_runs(encounter, exact_rate, args), strict=True)
        gain = exact_rate * (1 - exact_rate) / mean(error**2 for error in errors) / mean(counts)
        bias = f"{100 * mean(errors):+.2f} ± {196 * stdev(errors) / sqrt(len(errors)):.2f}"
        columns = f"{exact_rate:8.1%}{mean(covered):9.1%}{mean(counts):8.0f}{gain:6.1f}"
        print(f"{name:10}{columns}   {bias}", flush=True)


if __name__ == "__main__":
    main()
