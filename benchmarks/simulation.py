"""Attacks resolved per second on one core, beside the d20 package's rolls and dnd5e-engine.

python benchmarks/simulation.py [--peer PYTHON] [--seconds 10] [RULESET...]

PYTHON is a Python 3.12 or later that has dnd5e-engine installed.
"""

import argparse
import subprocess
from pathlib import Path
from time import process_time

import d20

import fracas
from fracas.engine.ruleset import list_ruleset_names

ROLLS = 1_000


def measure_rates(encounter, tactics, seconds):
    """Return attacks and d20 rolls per second, timed alternately. Caches start cold."""
    attacks = rolls = fight_seconds = roll_seconds = seed = 0
    fights = 20
    while fight_seconds < seconds:
        start = process_time()
        attacks += fracas.simulate(
            encounter, fights, seed=seed, tactics=tactics, order_search=False
        ).attacks
        middle = process_time()
        for _ in range(ROLLS):
            d20.roll("1d20+7")
        roll_seconds += process_time() - middle
        fight_seconds += middle - start
        rolls, seed = rolls + ROLLS, seed + 1
        if middle - start < seconds / 20:
            fights *= 2
    return attacks / fight_seconds, rolls / roll_seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rulesets", nargs="*", default=list_ruleset_names())
    parser.add_argument("--peer", metavar="PYTHON")
    parser.add_argument("--seconds", type=float, default=10)
    args = parser.parse_args()
    peer = None
    if args.peer:
        command = [args.peer, Path(__file__).with_name("simulation_peer.py"), str(args.seconds)]
        peer = float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        print(f"dnd5e-engine resolves {peer:,.0f} attacks a second.")
    print(f"{'example':34}{'tactics':8}{'attacks/s':>10}{'d20 rolls/s':>13}{'of d20':>8}", end="")
    print(f"{'slower than basic':>19}" + (f"{'× dnd5e-engine':>16}" if peer else ""))
    for name in args.rulesets:
        basic = None
        for tactics in ("basic", "smart"):
            encounter = fracas.example(name)
            rate, rolls = measure_rates(encounter, tactics, args.seconds)
            basic = basic or rate
            line = f"{f'{encounter.name} ({name})':34}{tactics:8}{rate:10,.0f}{rolls:13,.0f}"
            line += f"{rate / rolls:8.2f}{basic / rate:18.1f}×"
            print(line + (f"{rate / peer:16.0f}" if peer else ""), flush=True)


if __name__ == "__main__":
    main()
