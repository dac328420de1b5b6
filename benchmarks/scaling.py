"""How simulation scales: with workers, with the size of the fight, and in memory.

python benchmarks/scaling.py [--seconds 15] [--armies] [workers] [size] [memory]
"""

import argparse
import subprocess
import sys
from time import perf_counter, process_time

import fracas
from fracas.board import format_square, parse_square

MEMORY = """
import resource, sys, fracas
fracas.simulate(fracas.example("dodge-parry"), int(sys.argv[1]), tactics="basic")
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def estimate_fight_count(seconds):
    encounter = fracas.example("dodge-parry")
    fracas.simulate(encounter, 100, tactics="basic")
    start = process_time()
    fracas.simulate(encounter, 200, tactics="basic")
    return int(200 * seconds / (process_time() - start))


def measure_workers(seconds):
    """Compare wall time, including the workers' startup. It needs two idle cores."""
    fights, elapsed, results = estimate_fight_count(seconds), {1: 0.0, 2: 0.0}, []
    for count in (1, 2, 2, 1):
        start = perf_counter()
        encounter = fracas.example("dodge-parry")
        results.append(fracas.simulate(encounter, fights, tactics="basic", workers=count))
        elapsed[count] += perf_counter() - start
    assert all(result == results[0] for result in results)
    print(
        f"{fights:,} fights: {elapsed[1] / 2:.2f} s on one worker, {elapsed[2] / 2:.2f} s on two."
    )
    print(f"Two workers are {elapsed[1] / elapsed[2]:.2f}× as fast as one.")


def stack_example(copies):
    """The example's map and creatures, repeated down one open field, on the same two sides."""
    data = fracas.example("dodge-parry").source
    rows, creatures = data["map"]["rows"], []
    for copy in range(copies):
        for sheet in data["combatants"]:
            x, y = parse_square(sheet["at"])
            at = format_square((x, y + copy * len(rows)))
            creatures.append(sheet | {"id": f"{sheet['id']}-{copy}", "at": at})
    return fracas.load(data | {"map": {"rows": rows * copies}, "combatants": creatures})


def measure_size(seconds):
    for tactics in ("basic", "smart"):
        encounters = {copies: stack_example(copies) for copies in (1, 10)}
        elapsed, attacks, seed = dict.fromkeys(encounters, 0.0), dict.fromkeys(encounters, 0), 0
        while sum(elapsed.values()) < seconds:
            seed += 1
            for copies, encounter in encounters.items():
                start = process_time()
                result = fracas.simulate(
                    encounter, 50 // copies, seed=seed, tactics=tactics, order_search=False
                )
                elapsed[copies] += process_time() - start
                attacks[copies] += result.attacks
        small, large = (elapsed[copies] / attacks[copies] * 1e6 for copies in encounters)
        print(
            f"{tactics}: an attack takes {small:.0f} µs, and {large:.0f} µs with ten times the "
            f"creatures and area: {large / small:.1f}×."
        )


def measure_armies(side_size=500):
    """Two blocks of the example's creatures, 50 wide and 10 squares apart, fight to the end."""
    data = fracas.example("dodge-parry").source
    sides = list(dict.fromkeys(sheet["side"] for sheet in data["combatants"]))
    depth, creatures = -(-side_size // 50), []
    for number, side in enumerate(sides):
        sheets = [sheet for sheet in data["combatants"] if sheet["side"] == side]
        for index in range(side_size):
            at = format_square((5 + index % 50, index // 50 + number * (depth + 10)))
            creatures.append(sheets[index % len(sheets)] | {"id": f"{side}-{index}", "at": at})
    field = {"rows": ["." * 60] * (2 * depth + 10)}
    encounter = fracas.load(data | {"map": field, "combatants": creatures})
    start = process_time()
    result = fracas.simulate(encounter, 1, seed=0, tactics="basic")
    ending = "the round limit" if result.stalemate else "its end"
    elapsed = process_time() - start
    print(f"{side_size} a side: {result.attacks:,} attacks, to {ending}, in {elapsed:.1f} s.")


def measure_memory(seconds):
    """Peak memory of a fresh process, which the map's bounded caches are part of."""
    max_fights = estimate_fight_count(2 * seconds)
    for fights in (max_fights // 100, max_fights // 10, max_fights):
        command = [sys.executable, "-c", MEMORY, str(fights)]
        peak = int(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        print(f"{fights:9,} fights: {peak / (2**20 if sys.platform == 'darwin' else 2**10):.1f} MB")


def main():
    parts = {"workers": measure_workers, "size": measure_size, "memory": measure_memory}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--armies", action="store_true", help="play one fight of 500 a side")
    args = parser.parse_args()
    if args.armies:
        measure_armies()
    for name in args.parts or ([] if args.armies else parts):
        parts[name](args.seconds)


if __name__ == "__main__":
    main()
