"""The CPU time of a win rate to ±3 points in each adventure fight, beside a revision's.

Every figure is from cold, in a new process, and includes loading the file. The trees alternate.

total     `simulate(precision=0.03, workers=1)` with the defaults, which include order search
first     one fight with no order search
searched  in the `total` run, the time until its first fight has ended. Its ratio is to the
          revision's `first`

`--memory FIGHTS` instead plays each selected fight that many times, in this tree, and prints the
peak memory as it goes.
"""

import json
import resource
import sys
from pathlib import Path
from statistics import geometric_mean
from time import process_time

from baseline import (
    RELEASE,
    ROOT,
    RULESETS,
    build_no_search_options,
    extract_revision,
    list_adventure_paths,
    open_worker,
)
from parallel import build_parser, run_tasks

lazy import fracas

MEMORY_REPORT_COUNT = 10


def get_peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure_simulation(path, options):
    """Return the figures of `simulate(path, **options)`, in a process that has run nothing else."""
    simulate, first_fight_times = fracas.simulate, []  # The import is not timed.
    start = process_time()

    def record_progress(done, planned):
        if done and not first_fight_times:
            first_fight_times.append(process_time() - start)

    result = simulate(path, workers=1, progress=record_progress, **options)
    return {
        "total": process_time() - start,
        "searched": first_fight_times[0],
        "fights": result.fights,
        "wins": result.wins["party"],
        "megabytes": get_peak_megabytes(),
    }


def print_memory_growth(path, fight_count):
    next_report = interval = fight_count / MEMORY_REPORT_COUNT

    def print_progress(done, planned):
        nonlocal next_report
        if done >= next_report:
            next_report = (done // interval + 1) * interval
            row = f"{format_fight_name(path):16}{done:9,} fights{get_peak_megabytes():7.0f} MB"
            print(row, file=sys.stderr, flush=True)  # Standard output carries the response.

    fracas.simulate(path, fight_count, workers=1, progress=print_progress)


def serve_request():
    """Answer one JSON request, with the Fracas that is first on the path."""
    match json.loads(input()):
        case ["precision", path, precision]:
            response = measure_simulation(path, {"precision": precision})
        case ["first", path]:
            options = {"n": 1} | build_no_search_options(fracas.simulate)
            response = measure_simulation(path, options)["total"]
        case ["memory", path, fight_count]:
            response = print_memory_growth(Path(path), fight_count)
    print(json.dumps(response))


def request_from_new_process(checkout, *request):
    with open_worker(checkout, __file__) as send_request:
        return send_request(*request)


def format_fight_name(path):
    return f"{path.parent.name} {path.stem.removeprefix('adventure-')}"


def compare_trees(path, checkouts, precision):
    """Return the fight's name and, by checkout, its figures. `checkouts` run in the order given."""
    first = {tree: request_from_new_process(tree, "first", str(path)) for tree in checkouts}
    return format_fight_name(path), {
        tree: request_from_new_process(tree, "precision", str(path), precision)
        | {"first": first[tree]}
        for tree in checkouts
    }


def print_comparison(paths, args):
    print(f"Each pair is {args.revision}, then this tree. Times are CPU seconds.")
    print(
        f"{'':14}{'total':>14}{'ratio':>7}{'first':>14}{'ratio':>7}{'searched':>10}{'ratio':>7}"
        f"{'fights':>12}{'party wins':>16}{'peak MB':>10}"
    )
    all_ratios, peaks = [], []
    with extract_revision(args.revision) as checkout:
        tasks = [
            (path, (checkout, ROOT) if index % 2 else (ROOT, checkout), args.precision)
            for index, path in enumerate(paths)
        ]
        for name, figures in run_tasks(compare_trees, tasks, args.workers):
            old, new = figures[checkout], figures[ROOT]
            total, first = new["total"] / old["total"], new["first"] / old["first"]
            searched = new["searched"] / old["first"]
            all_ratios.append((total, first, searched))
            peaks.append((old["megabytes"], new["megabytes"]))
            print(
                f"{name:14}{old['total']:7.1f}{new['total']:7.1f}{total:7.2f}"
                f"{old['first']:7.2f}{new['first']:7.2f}{first:7.2f}"
                f"{new['searched']:10.2f}{searched:7.2f}{old['fights']:6}{new['fights']:6}"
                f"{old['wins']:8.1%}{new['wins']:8.1%}{old['megabytes']:5.0f}{new['megabytes']:5.0f}"
            )
    total, first, searched = map(geometric_mean, zip(*all_ratios, strict=True))
    print(f"{'geometric mean':14}{total:21.2f}{first:21.2f}{searched:17.2f}")
    old_peak, new_peak = map(max, zip(*peaks, strict=True))
    print(f"The highest peak is {new_peak:.0f} MB, and {old_peak:.0f} MB in {args.revision}")


def main():
    parser = build_parser(__doc__)
    parser.add_argument("--revision", default=RELEASE)
    parser.add_argument("--precision", type=float, default=0.03)
    parser.add_argument("--rulesets", nargs="+", choices=RULESETS, default=RULESETS)
    parser.add_argument("--adventures", nargs="+", type=int, choices=(1, 2, 3), default=(1, 2, 3))
    parser.add_argument("--memory", type=int, metavar="FIGHTS")
    args = parser.parse_args()
    paths = list_adventure_paths(args.rulesets, args.adventures)
    if args.memory:
        tasks = [(ROOT, "memory", str(path), args.memory) for path in paths]
        list(run_tasks(request_from_new_process, tasks, args.workers))
    else:
        print_comparison(paths[::-1], args)  # The slowest fights start first.


if __name__ == "__main__":
    serve_request() if sys.argv[1:] == ["--work"] else main()
