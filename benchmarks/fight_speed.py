"""The CPU time of one fight under `smart`, as its caches fill, and under `basic`.

It plays each ruleset's example and first adventure fight in a new process, with no order search.
"""

from baseline import ROOT, RULESETS, get_ruleset_directory, open_worker
from parallel import build_parser, run_tasks


def time_fights(ruleset, file_stem, fight_count):
    """Return a name and seconds a fight: the first, the next `fight_count`, later, and `basic`."""
    later_count = max(1, fight_count // 4)
    batches = ((1, "smart"), (fight_count, "smart"), (later_count, "smart"), (later_count, "basic"))
    with open_worker(ROOT) as worker:
        worker("load", str(get_ruleset_directory(ruleset) / f"{file_stem}.yaml"))
        times = [worker("play", n, seed, name)[1] / n for seed, (n, name) in enumerate(batches)]
    return f"{ruleset} {file_stem}", times


def main():
    parser = build_parser(__doc__)
    parser.add_argument("--fights", type=int, default=150, help="after the first")
    parser.add_argument("--rulesets", nargs="+", choices=RULESETS, default=RULESETS)
    args = parser.parse_args()
    headings = ("first fight", f"next {args.fights}", "later", "basic")
    print(f"{'ms a fight':26}{''.join(f'{heading:>12}' for heading in headings)}")
    tasks = [(r, stem, args.fights) for stem in ("example", "adventure-1") for r in args.rulesets]
    for name, times in run_tasks(time_fights, tasks, args.workers):
        print(f"{name:26}{''.join(f'{1e3 * seconds:12.0f}' for seconds in times)}")


if __name__ == "__main__":
    main()
