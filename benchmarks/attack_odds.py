"""Exact odds of one dodge-parry attack, beside icepool on the same question.

python benchmarks/attack_odds.py
"""

from time import process_time

import icepool

import fracas

HP = 12
ROUNDS, CALLS = 10, 50


def load_encounter():
    sword = {"id": "sword", "damage": "2d6+4"}
    mira = {"id": "mira", "side": "a", "at": "A1", "hp": 30, "attack": 7, "weapons": [sword]}
    guard = {"id": "guard", "side": "b", "at": "B1", "hp": HP, "defense": 6}
    return fracas.load({"ruleset": "dodge-parry", "combatants": [mira, guard]})


def compute_with_fracas(encounter):
    odds = fracas.odds(encounter, "mira attack guard").targets["guard"]
    return odds.hit, dict(odds.damage), odds.mean_damage, odds.down


def compute_with_icepool():
    hit = icepool.d20 + 7 >= 16
    damage = hit.if_else(2 @ icepool.d6 + 4, 0)
    distribution = dict(zip(damage.outcomes(), damage.probabilities(), strict=True))
    return hit.probability(True), distribution, damage.mean(), damage.probability(">=", HP)


def main():
    encounter = load_encounter()
    assert compute_with_fracas(encounter) == compute_with_icepool()
    cases = {"Fracas": lambda: compute_with_fracas(encounter), "icepool": compute_with_icepool}
    totals = dict.fromkeys(cases, 0.0)
    for _ in range(ROUNDS):
        for name, compute_odds in cases.items():
            start = process_time()
            for _ in range(CALLS):
                compute_odds()
            totals[name] += process_time() - start
    for name, seconds in totals.items():
        print(f"{name:9}{seconds / ROUNDS / CALLS * 1e6:8.0f} µs")
    print(f"Fracas takes {totals['Fracas'] / totals['icepool']:.2f}× as long.")


if __name__ == "__main__":
    main()
