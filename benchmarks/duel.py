"""Exact odds of a duel, beside icepool's direct map over both hit point totals.

python benchmarks/duel.py
"""

from statistics import median

import icepool
from timing import time_call

import fracas

HP = 30


def solve_with_fracas():
    sheet = {"hp": HP, "attack": 7, "defense": 6, "weapons": [{"id": "sword", "damage": "2d6+4"}]}
    first = sheet | {"id": "first", "side": "first", "at": "A1", "initiative": 2}
    second = sheet | {"id": "second", "side": "second", "at": "B1", "initiative": 1}
    odds = fracas.fight_odds({"ruleset": "dodge-parry", "combatants": [first, second]})
    assert odds.exact
    return odds.wins["first"]


def solve_with_icepool():
    damage = (icepool.d20 + 7 >= 16).if_else(2 @ icepool.d6 + 4, 0).simplify()

    def play_round(totals, dealt, taken):
        first, second = totals
        if not (first and second):
            return totals
        second = max(0, second - dealt)
        return max(0, first - taken) if second else first, second

    ends = icepool.map(play_round, icepool.Die([(HP, HP)]), damage, damage, repeat="inf")
    return float(ends.marginals[1].probability(0))


def main():
    # Each run reads the encounter anew. The first also pays for imports, which the median drops.
    runs = [time_call(solve_with_fracas) for _ in range(3)]
    expected, peer = time_call(solve_with_icepool)
    runs += [time_call(solve_with_fracas) for _ in range(2)]
    chance, seconds = runs[0][0], median(seconds for _, seconds in runs)
    assert abs(chance - expected) < 1e-12
    print(f"Fracas   {chance:.12f} in {seconds:7.3f} s")
    print(f"icepool  {expected:.12f} in {peer:7.3f} s")
    print(f"Fracas is {peer / seconds:.0f}× faster.")


if __name__ == "__main__":
    main()
