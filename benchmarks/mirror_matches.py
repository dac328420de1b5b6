"""This tree's planner against a revision's, in mirror matches, and its stalemates against itself.

Each side of each adventure fight plays its own reflection. Every seed is played twice, with the
planners swapped, so equal planners score exactly 50%. A draw counts as half a win. Neither planner
has order search. `--generated N` plays N generated encounters in place of the adventures.
"""

from collections import Counter
from statistics import fmean

import planner_peer
from baseline import (
    RELEASE,
    RULESETS,
    extract_revision,
    list_adventure_paths,
    open_worker,
)
from encounter_generator import SIDES, generate_encounter
from paired_fights import (
    average_outcomes,
    estimate_sample_mean,
    format_estimate,
    play_fight,
    play_swapped_pairs,
)
from parallel import build_parser, run_tasks

import fracas
from fracas.analysis.simulation.spec import SimulationSpec
from fracas.board import format_square, parse_square
from fracas.tactics import Smart


def reflect_square(name, width, space=1):
    x, y = parse_square(name)
    return format_square((width - x - space, y))


def build_mirror_match(data, side):
    """Return the encounter in which `side` of the encounter `data` fights its reflection.

    The map is cropped to the side's half, or to as much more as its creatures need, and reflected.
    """
    rows, width = data["map"]["rows"], len(data["map"]["rows"][0])
    sheets = [sheet for sheet in data["combatants"] if sheet.get("side") == side]
    hazards = data.get("hazards", [])
    if fmean(parse_square(sheet["at"])[0] for sheet in sheets) >= width / 2:
        rows = [row[::-1] for row in rows]
        sheets = [s | {"at": reflect_square(s["at"], width, s.get("space", 1))} for s in sheets]
        hazards = [
            hazard | {"squares": [reflect_square(name, width) for name in hazard["squares"]]}
            for hazard in hazards
        ]
    half = max(width // 2, *(parse_square(s["at"])[0] + s.get("space", 1) for s in sheets))

    def copy_sheet(sheet, new_side):
        renamed = {k: f"{new_side}-{sheet[k]}" for k in ("id", "initiative_group") if k in sheet}
        return sheet | renamed | {"side": new_side}

    combatants = [copy_sheet(sheet, SIDES[0]) for sheet in sheets] + [
        copy_sheet(s, SIDES[1]) | {"at": reflect_square(s["at"], 2 * half, s.get("space", 1))}
        for s in sheets
    ]
    mirrored_hazards = [
        hazard | {"squares": squares + [reflect_square(name, 2 * half) for name in squares]}
        for hazard in hazards
        if (squares := [name for name in hazard["squares"] if parse_square(name)[0] < half])
    ]
    return fracas.load(
        {key: value for key, value in data.items() if key != "surprised"}
        | {
            "map": data["map"] | {"rows": [row[:half] + row[:half][::-1] for row in rows]},
            "hazards": mirrored_hazards,
            "combatants": combatants,
        }
    )


def iter_matches(ruleset, args):
    """Yield (name, mirror match) for `ruleset`."""
    if args.generated:
        for number in range(RULESETS.index(ruleset), args.generated, len(RULESETS)):
            encounter = generate_encounter(number, mirrored=True)
            yield encounter.name, encounter
        return
    for path in list_adventure_paths([ruleset], args.adventures):
        adventure = fracas.load(path)
        for side in adventure.sides:
            yield f"{ruleset} {path.stem}, {side}", build_mirror_match(adventure.source, side)


def play_ruleset(ruleset, checkout, args):
    """Print a row for each match. One process plays them all, so that they share its caches.

    Return the pairs' outcomes, the self-play outcomes, and the revision's actions and refusals.
    """
    all_pairs, all_self_play, action_count, refusals = [], [], 0, Counter()
    with open_worker(checkout, planner_peer.__file__) as send_request:
        for index, (name, encounter) in enumerate(iter_matches(ruleset, args)):
            opponent = planner_peer.RevisionPlanner(send_request, encounter)
            seed = args.seed + index
            pairs = play_swapped_pairs(encounter, Smart(), opponent, range(args.pairs), seed=seed)
            spec = SimulationSpec(encounter, seed=seed)
            self_play = [play_fight(spec, number, SIDES[0]) for number in range(args.pairs)]
            mean, self_mean = average_outcomes(pairs), average_outcomes(self_play)
            print(
                f"{name:38}{mean.score:7.1%}{mean.margin:+8.2f}{mean.rounds:8.1f}"
                f"{mean.is_stalemate:12.1%}{self_mean.is_stalemate:14.1%}"
                f"{opponent.refusals.total():9}",
                flush=True,
            )
            all_pairs += pairs
            all_self_play += self_play
            action_count += opponent.action_count
            refusals += opponent.refusals
    return all_pairs, all_self_play, action_count, refusals


def main():
    parser = build_parser(__doc__)
    parser.add_argument("--revision", default=RELEASE)
    parser.add_argument("--pairs", type=int, default=12, help="seeds for each match")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rulesets", nargs="+", choices=RULESETS, default=RULESETS)
    parser.add_argument("--adventures", nargs="+", type=int, choices=(1, 2, 3), default=(1, 2, 3))
    parser.add_argument("--generated", type=int, metavar="N", help="across all four rulesets")
    args = parser.parse_args()
    print(
        f"{f'against {args.revision}':38}{'wins':>7}{'margin':>8}{'rounds':>8}"
        f"{'stalemates':>12}{'in self-play':>14}{'refused':>9}",
        flush=True,
    )
    with extract_revision(args.revision) as checkout:
        # The slowest ruleset is last in RULESETS, and starts first.
        tasks = [(ruleset, checkout, args) for ruleset in reversed(args.rulesets)]
        pair_lists, self_play_lists, action_counts, refusal_counters = zip(
            *run_tasks(play_ruleset, tasks, args.workers), strict=True
        )
    pairs = [*outcomes for outcomes in pair_lists]
    self_play = [*outcomes for outcomes in self_play_lists]
    wins = estimate_sample_mean(pair.score for pair in pairs)
    print(f"Wins {format_estimate(wins)} of {2 * len(pairs)} fights")
    print(
        f"Stalemates {average_outcomes(pairs).is_stalemate:.1%}, and"
        f" {average_outcomes(self_play).is_stalemate:.1%} of {len(self_play)} fights in self-play"
    )
    refusals = sum(refusal_counters, Counter())
    print(f"The rules refused {refusals.total()} of the revision's {sum(action_counts)} actions")
    for reason, count in refusals.most_common(10):
        print(f"{count:6}  {reason}")


if __name__ == "__main__":
    main()
