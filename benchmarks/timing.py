"""What the benchmarks share: processor time, and timing cases in processes of their own."""

import json
import subprocess
import sys
from fractions import Fraction
from time import process_time


def time_call(function, *arguments):
    """Return the result of `function(*arguments)`, and its CPU time in seconds."""
    start = process_time()
    return function(*arguments), process_time() - start


def to_distribution(die):
    """Convert an icepool `die` to a dict of outcome to probability."""
    return {outcome: Fraction(n, die.denominator()) for outcome, n in die.items() if n}


def time_cold_cases(cases, runs, pairs):
    """Return the best time of each case. Each run is a new process, so that no cache is warm.

    A case prepares, untimed, and returns the function to time. That gives a distribution, which
    must be the same for both cases of each of `pairs`. The new process is the calling script with
    the case as its argument, and ends here.
    """
    if sys.argv[1:]:
        answer, seconds = time_call(cases[sys.argv[1]]())
        print(json.dumps([seconds, {str(total): str(p) for total, p in answer.items()}]))
        sys.exit()
    best, answers = dict.fromkeys(cases, float("inf")), {}
    for case in [*cases] * runs:
        output = subprocess.check_output([sys.executable, sys.argv[0], case])
        seconds, answers[case] = json.loads(output)
        best[case] = min(best[case], seconds)
    for case, peer_case in pairs:
        if answers[case] != answers[peer_case]:
            sys.exit(f"{case} and {peer_case} give different answers")
    return best


def print_row(name, seconds, peer=None, question="the same question"):
    """Print `seconds`, and icepool's time `peer` if it is given."""
    row = f"{name:<28}{seconds * 1000:7.1f} ms"
    if peer:
        row += f"   icepool, {question}: {peer * 1000:6.1f} ms   {seconds / peer:5.1f}×"
    print(row)
