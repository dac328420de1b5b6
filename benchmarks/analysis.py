"""The time that three analyses take, in the working tree and at a commit, in the same run.

    python benchmarks/analysis.py [--revision HEAD] [--runs 3] [precision] [advice] [grenade]

Both trees get the commit's encounters. Each run is a new process, so no cache is warm, and the
times are CPU time without loading. The precision runs have one seed each, and their times are
averaged, because the number of fights depends on the seed. For the others, the best run counts.
"""

import argparse
import json
import os
import subprocess
import sys
from statistics import mean

from baseline import ROOT, extract_revision, open_worker
from timing import time_call

GUN = {"id": "gun", "kind": "ranged", "damage": "3d8", "range": 30, "magazine": 20}
GUNNER = {"id": "a", "side": "a", "at": "A1", "weapons": [GUN | {"autofire": 2, "burstfire": 2}]}
SHOOTOUT = {
    "ruleset": "saga",
    "combatants": [
        {"like": "trooper"} | GUNNER,
        {"like": "trooper", "id": "b", "side": "b", "at": "D1", "hp": 100},
    ],
}
TITLES = {
    "precision": "Toll bridge to ±1%",
    "advice": "Advice on a 20-shot gun",
    "grenade": "Odds of crusade's grenade",
}


def time_question(question, source, seed):
    """Return the seconds and the answer as text, from the Fracas that is first on the path."""
    from fracas import advise, load, odds, simulate

    encounter = load(source)
    if question == "precision":
        result, seconds = time_call(lambda: simulate(encounter, precision=0.01, seed=seed))
        return seconds, f"party {result.wins['party']:.1%} from {result.fights:,} fights"
    if question == "advice":
        result, seconds = time_call(advise, encounter, "a")
        return seconds, f"{result.choices[0].action}, {float(result.choices[0].damage):.2f}"
    result, seconds = time_call(odds, encounter, "renegade attack guard-1 weapon=frag")
    damage = float(result.targets["guard-1"].mean_damage)
    return seconds, f"{'exact' if result.exact else 'sampled'}, {damage:.6f} to guard-1"


def run_question(checkout, *request):
    env = os.environ | {"PYTHONPATH": str(checkout / "src")}
    command = [sys.executable, __file__, "--work"]
    return json.loads(subprocess.check_output(command, input=json.dumps(request).encode(), env=env))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", nargs="*", default=list(TITLES))
    parser.add_argument("--revision", default="HEAD")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    with extract_revision(args.revision) as baseline:
        with open_worker(baseline) as worker:
            examples = {"precision": "dodge-parry", "grenade": "crusade"}
            sources = {question: worker("example", name) for question, name in examples.items()}
        for question in args.questions:
            source, runs = sources.get(question, SHOOTOUT), {baseline: [], ROOT: []}
            for seed in range(args.runs):
                for checkout, results in runs.items():
                    results.append(run_question(checkout, question, source, seed))
            aggregate = mean if question == "precision" else min
            print(TITLES[question])
            for label, results in zip(("baseline", "current"), runs.values(), strict=True):
                seconds = aggregate(seconds for seconds, _ in results)
                print(f"  {label:9}{seconds:7.2f} s   {results[0][1]}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["--work"]:
        print(json.dumps(time_question(*json.load(sys.stdin))))
    else:
        main()
