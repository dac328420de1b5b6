"""Fits the planner's `Weights` by self-play, and tests the result against the present record.

The method is SPSA on a log scale. A perturbation multiplies or divides each weight by a constant,
and plays the opposite perturbation in the mirror match of a generated encounter, with sides
swapped on paired seeds. Its score is the margin of health, minus a penalty for long fights and
stalemates against itself. Each iteration draws new encounters, and the test uses others.

`--set NAME=VALUE...` fits nothing. It tests those changes against the present record, and also
reports the CPU time of each record in self-play.
"""

import random
from argparse import ArgumentTypeError
from dataclasses import fields, replace
from math import copysign, exp, hypot
from time import process_time

from encounter_generator import SIDES, generate_encounter
from paired_fights import (
    average_outcomes,
    estimate_sample_mean,
    format_estimate,
    play_fight,
    play_swapped_pairs,
)
from parallel import build_parser, run_tasks

from fracas.analysis.simulation.spec import SimulationSpec
from fracas.tactics import Smart
from fracas.tactics.evaluation.cache import clear_caches
from fracas.tactics.weights import DEFAULT_WEIGHTS, Weights

FITTED_FIELDS = [field.name for field in fields(Weights) if field.metadata.get("fitted", True)]
#: A weight whose name has one of these suffixes is at most 1.
FRACTION_SUFFIXES = ("_fraction", "_share", "_discount", "_threshold", "_efficiency")
#: In log units: the size of a perturbation, and the step for each standard error of a gradient.
PERTURBATION, STEP_SIZE = 0.4, 0.15
#: A weight moves only by the part of its gradient's z-score between these, which limits drift.
MIN_Z_SCORE, MAX_Z_SCORE = 1.0, 4.0
#: In units of the margin of health.
ROUND_PENALTY, STALEMATE_PENALTY = 0.005, 0.5
#: These fights are short, so a longer one is a stalemate, and only wastes time.
ROUND_LIMIT = 30
#: Other benchmarks use the encounters below the first number, so those are held out too.
FIRST_TRAINING_NUMBER, FIRST_TEST_NUMBER = 1_000, 1_000_000


def build_planner(values):
    return Smart(weights=replace(DEFAULT_WEIGHTS, **values))


def scale_weights(values, log_factors):
    """Return `values`, each multiplied by the exponential of its entry in `log_factors`."""
    scaled = {name: value * exp(log_factors[name]) for name, value in values.items()}
    return {n: min(v, 1.0) if n.endswith(FRACTION_SUFFIXES) else v for n, v in scaled.items()}


def play_self(encounter, planner, numbers):
    """Return the mean outcome of the fights `numbers`, with `planner` on both sides."""
    spec, lineup = SimulationSpec(encounter, round_limit=ROUND_LIMIT), dict.fromkeys(SIDES, planner)
    return average_outcomes([play_fight(spec, number, SIDES[0], lineup) for number in numbers])


# Fitting


def sample_perturbations(number, values, args):
    """Return (sign by weight, score) for several perturbations, played in encounter `number`."""
    encounter, rng = generate_encounter(number, mirrored=True), random.Random(f"signs {number}")
    samples = []
    for _ in range(args.perturbations):
        signs = {name: rng.choice((-1, 1)) for name in values}
        planners = [
            build_planner(scale_weights(values, {n: size * sign for n, sign in signs.items()}))
            for size in (PERTURBATION, -PERTURBATION)
        ]
        numbers = rng.sample(range(1_000_000), args.pairs)
        pairs = play_swapped_pairs(encounter, *planners, numbers, round_limit=ROUND_LIMIT)
        # The length of a fight between two records cannot be attributed to either of them.
        self_play = (play_self(encounter, planner, numbers[::4]) for planner in planners)
        penalties = [
            ROUND_PENALTY * outcome.rounds + STALEMATE_PENALTY * outcome.is_stalemate
            for outcome in self_play
        ]
        samples.append((signs, average_outcomes(pairs).margin - penalties[0] + penalties[1]))
    return samples


def compute_z_scores(samples):
    """Return, by weight, the score's gradient in standard errors under the null hypothesis."""
    norm = hypot(*(score for _, score in samples)) or 1
    return {
        name: sum(signs[name] * score for signs, score in samples) / norm for name in samples[0][0]
    }


def fit_weights(args):
    """Return the fitted values of `args.fields`."""
    values = {name: getattr(DEFAULT_WEIGHTS, name) for name in args.fields}
    for iteration in range(args.iterations):
        first = FIRST_TRAINING_NUMBER + args.offset + iteration * args.encounters
        tasks = [(number, values, args) for number in range(first, first + args.encounters)]
        z_scores = compute_z_scores(
            [*samples for samples in run_tasks(sample_perturbations, tasks, args.workers)]
        )
        steps = {
            name: STEP_SIZE * copysign(max(0, min(abs(z), MAX_Z_SCORE) - MIN_Z_SCORE), z)
            for name, z in z_scores.items()
        }
        values = scale_weights(values, steps)
        print(f"Iteration {iteration + 1}")
        for name in sorted(filter(steps.get, steps), key=lambda name: -abs(z_scores[name])):
            print(f"    {name:28}z {z_scores[name]:+5.1f}   now {values[name]:.3g}")
    return {name: float(f"{value:.2g}") for name, value in values.items()}


# Testing


def time_self_play(number, values, fight_count):
    """Return the CPU seconds of `fight_count` fights from cold, and of as many after them."""
    clear_caches()
    encounter, planner, times = generate_encounter(number, mirrored=True), build_planner(values), []
    for first in (0, fight_count):
        start = process_time()
        play_self(encounter, planner, range(first, first + fight_count))
        times.append(process_time() - start)
    return times


def compare_in_encounter(number, values, args):
    """Return the name, the outcomes against the present record and in self-play, and CPU times."""
    times = {}
    if args.set:
        records = [("present", {}), ("changed", values)]
        random.Random(number).shuffle(records)  # The first also fills the engine's caches.
        times = {name: time_self_play(number, record, args.pairs) for name, record in records}
    encounter, planner = generate_encounter(number, mirrored=True), build_planner(values)
    numbers = range(args.pairs)
    pairs = play_swapped_pairs(encounter, planner, Smart(), numbers, round_limit=ROUND_LIMIT)
    return encounter.name, average_outcomes(pairs), play_self(encounter, planner, numbers), times


def print_comparison(values, args):
    """Test `values` against the present record. An interval treats an encounter as one sample."""
    first = FIRST_TEST_NUMBER + args.offset
    tasks = [(number, values, args) for number in range(first, first + args.test_encounters)]
    rows = []
    for name, *row in run_tasks(compare_in_encounter, tasks, args.workers):
        rows.append(row)
        print(f"{name:22}wins {row[0].score:6.1%}   margin {row[0].margin:+.2f}")
    outcomes, self_play, times = zip(*rows, strict=True)
    wins = estimate_sample_mean(outcome.score for outcome in outcomes)
    margin = estimate_sample_mean(outcome.margin for outcome in outcomes)
    self_mean = average_outcomes(self_play)
    print(f"Wins {format_estimate(wins)}, margin {format_estimate(margin, '+.3f')}")
    print(f"In self-play: {self_mean.rounds:.1f} rounds, {self_mean.is_stalemate:.1%} stalemates")
    for index, label in enumerate(("from cold", "after those") if args.set else ()):
        present, changed = (sum(t[name][index] for t in times) for name in ("present", "changed"))
        print(
            f"CPU for {args.pairs} fights an encounter {label}: {changed:.2f} s,"
            f" against {present:.2f} s at present ({changed / present:.2f}×)"
        )


def parse_assignment(text):
    """Return (name, value) for `NAME=VALUE`. The value has the type of the field's default."""
    name, value = text.split("=")
    if name not in {field.name for field in fields(Weights)}:
        raise ArgumentTypeError(f"Weights has no field {name!r}")
    return name, type(getattr(DEFAULT_WEIGHTS, name))(value)


def main():
    parser = build_parser(__doc__)
    parser.add_argument("--set", nargs="+", type=parse_assignment, metavar="NAME=VALUE")
    parser.add_argument(
        "--fields", nargs="+", choices=FITTED_FIELDS, default=FITTED_FIELDS, metavar="NAME"
    )
    parser.add_argument("--iterations", type=int, default=5)
    parser.add_argument("--encounters", type=int, default=24, help="for each iteration")
    parser.add_argument("--perturbations", type=int, default=4, help="for each encounter")
    parser.add_argument("--pairs", type=int, default=12, help="seeds for each match")
    parser.add_argument("--test-encounters", type=int, default=60)
    parser.add_argument("--offset", type=int, default=0, help="added to each encounter's number")
    args = parser.parse_args()
    values = dict(args.set) if args.set else fit_weights(args)
    print("class Weights:")
    for name, value in values.items():
        if value != (present := getattr(DEFAULT_WEIGHTS, name)):
            print(f"    {name}: {type(value).__name__} = {value}  # was {present}")
    print_comparison(values, args)


if __name__ == "__main__":
    main()
