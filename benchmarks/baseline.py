"""Compares the working tree's simulation with a commit's, in the same run.

    python benchmarks/baseline.py [--revision HEAD] [--tactics NAME] [--seconds 5] [RULESET...]

Both trees play the commit's examples with the same seeds, each in its own process. They alternate
in short batches, so that a busy machine slows both alike. Times are CPU time, and caches start
cold. Order search is off. The last column says whether every batch gave the same result in both.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from inspect import signature
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

ROOT = Path(__file__).resolve().parents[1]
RULESETS = ("dodge-parry", "saga", "startroid", "crusade")
RELEASE = "144890f"


def get_ruleset_directory(ruleset):
    return ROOT / "src/fracas/rules" / ruleset.replace("-", "_")


def list_adventure_paths(rulesets, numbers):
    return [get_ruleset_directory(r) / f"adventure-{n}.yaml" for r in rulesets for n in numbers]


def build_no_search_options(simulate):
    """Return the keyword arguments that disable order search, which older revisions lack."""
    return {"order_search": False} if "order_search" in signature(simulate).parameters else {}


def serve_requests():
    """Answer one JSON request per line, with the Fracas that is first on the path."""
    import fracas

    fracas.simulate(fracas.example("dodge-parry"), 1, tactics="basic")  # Imports are not timed.
    options = build_no_search_options(fracas.simulate)
    for line in sys.stdin:
        match json.loads(line):
            case ["example", ruleset]:
                response = fracas.example(ruleset).source
            case ["load", source]:
                encounter = fracas.load(source)
                response = encounter.name
            case ["play", fight_count, seed, tactics]:
                start = process_time()
                result = fracas.simulate(
                    encounter, fight_count, seed=seed, tactics=tactics, workers=1, **options
                )
                seconds = process_time() - start
                response = [result.attacks, seconds, result.to_data()["combatants"]]
        print(json.dumps(response), flush=True)


@contextmanager
def open_worker(checkout, script=__file__):
    """Yield a function that sends a request to a process that runs `script` on `checkout`."""
    env = os.environ | {"PYTHONPATH": str(checkout / "src")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, script, "--work"], env=env, **pipes) as process:

        def send_request(*request):
            print(json.dumps(request), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline() or sys.exit(f"{checkout} failed"))

        yield send_request


@contextmanager
def extract_revision(revision):
    """Yield a temporary directory that holds `src` as it is at `revision`."""
    command = ["git", "-C", ROOT, "archive", "--format=zip", revision, "src"]
    archive = subprocess.run(command, stdout=subprocess.PIPE)
    if archive.returncode:
        sys.exit(f"revision {revision!r} is not in this repository")
    with TemporaryDirectory() as directory:
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(directory)
        yield Path(directory)


def compare_rates(checkout, ruleset, tactics, seconds):
    """Return the example's name, both trees' attacks a second, and whether their results match."""
    with open_worker(checkout) as baseline, open_worker(ROOT) as current:
        source = baseline("example", ruleset)
        name = baseline("load", source)
        current("load", source)
        attacks, elapsed = {baseline: 0, current: 0}, {baseline: 0.0, current: 0.0}
        fight_count, seed, is_identical = 4, 0, True
        while max(elapsed.values()) < seconds:
            results = []
            for worker in (baseline, current) if seed % 2 else (current, baseline):
                attack_count, duration, result = worker("play", fight_count, seed, tactics)
                attacks[worker] += attack_count
                elapsed[worker] += duration
                results.append(result)
            is_identical &= results[0] == results[1]
            seed += 1
            if duration < 0.1:
                fight_count *= 2
        return name, *(attacks[worker] / elapsed[worker] for worker in attacks), is_identical


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rulesets", nargs="*", default=RULESETS)
    parser.add_argument("--revision", default="HEAD")
    parser.add_argument("--tactics", choices=("basic", "smart"), help="both by default")
    parser.add_argument("--seconds", type=float, default=5, help="for each tree, in each row")
    args = parser.parse_args()
    print(f"{'attacks a second':34}{'tactics':8}{'baseline':>10}{'current':>10}{'ratio':>8}")
    with extract_revision(args.revision) as checkout:
        for ruleset in args.rulesets:
            for tactics in [args.tactics] if args.tactics else ["basic", "smart"]:
                name, old, new, is_same = compare_rates(checkout, ruleset, tactics, args.seconds)
                row = f"{f'{name} ({ruleset})':34}{tactics:8}{old:10,.0f}{new:10,.0f}"
                print(f"{row}{new / old:7.2f}×  {'same' if is_same else 'DIFFERENT'}", flush=True)


if __name__ == "__main__":
    serve_requests() if sys.argv[1:] == ["--work"] else main()
