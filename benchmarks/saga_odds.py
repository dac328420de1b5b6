"""Exact odds of saga's volleys and areas, timed beside icepool.

Run it as `python benchmarks/saga_odds.py`. Every timing is the best of a few, each in a new
process so that neither library's caches are warm. Imports and loading the encounter are not timed.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

import icepool
from timing import print_row, time_cold_cases, to_distribution

import fracas

RUNS = 5
ATTACK, HP, REFLEX, THRESHOLD = 20, 60, 16, 15
PENALTY = (0, -1, -2, -5, -10, -10)
HELPLESS = 5

Distribution = dict[int, Fraction]


def load_encounter() -> Any:
    gun = {"id": "gun", "kind": "ranged", "damage": "3d8", "autofire": 2, "burstfire": 2}
    grenade = {"id": "grenade", "kind": "thrown", "damage": "4d6", "area": {"splash": 1}}
    gunner = {"id": "gunner", "side": "a", "at": "A2", "hp": 50, "bab": ATTACK}
    target = {"id": "t", "side": "b", "hp": HP, "reflex": REFLEX, "fortitude": THRESHOLD}
    squares = ["E1", "E2", "E3", "F1", "F2", "F3"]
    combatants = [
        gunner | {"weapons": [gun | {"magazine": 30}, grenade]},
        target | {"count": 6, "at": squares},
    ]
    return fracas.load({"ruleset": "saga", "combatants": combatants})


def prepare_fracas(action: str) -> Callable[[], Distribution]:
    encounter = load_encounter()

    def compute_odds() -> Distribution:
        odds = fracas.odds(encounter, f"gunner {action}")
        if not odds.exact:
            raise SystemExit(f"{action}: the odds were sampled")
        return dict(odds.targets["t-1"].damage)

    return compute_odds


def compute_volley(shots: int, shot_penalty: int) -> Distribution:
    """Return a volley's damage. The track lowers Reflex and the threshold, and 0 hp ends it."""
    damage = 3 @ icepool.d8

    @cache
    def get_damage_die(step: int, number: int) -> Any:
        reflex = REFLEX + PENALTY[step] - 5 * (step == HELPLESS)
        return (icepool.d20 + ATTACK + shot_penalty * number >= reflex).if_else(damage, 0)

    def fire_shot(taken: int, step: int, number: int) -> Any:
        if taken >= HP:
            return taken, step
        threshold = THRESHOLD + PENALTY[step]
        return icepool.Die(
            {
                (taken + n, min(HELPLESS, step + (n >= threshold))): weight
                for n, weight in get_damage_die(step, number).items()
            }
        )

    state = icepool.Die([(0, 0)])
    for number in range(1, shots + 1):
        state = state.map(lambda pair, n=number: fire_shot(*pair, n), star=False)
    return to_distribution(state.marginals[0])


def compute_plain_attacks(attacks: int) -> Distribution:
    """Independent attacks that miss, hit, or on a 20 deal double. There is no track."""
    damage = 3 @ icepool.d8
    attack_damage = icepool.d20.map(
        lambda n: 0 if n + 7 < REFLEX else 2 * damage if n == 20 else damage
    )
    return to_distribution(attacks @ attack_damage)


CASES: dict[str, Callable[[], Callable[[], Distribution]]] = {
    "burst": lambda: prepare_fracas("burstfire t-1 shots=5"),
    "icepool burst": lambda: lambda: compute_volley(5, -2),
    "autofire": lambda: prepare_fracas("autofire t-1 shots=10"),
    "icepool autofire": lambda: lambda: compute_volley(10, -3),
    "icepool plain": lambda: lambda: compute_plain_attacks(10),
    "split": lambda: prepare_fracas("autofire" + " t-1" * 5 + " t-2" * 5),
    "area": lambda: prepare_fracas("attack E2 weapon=grenade"),
}


def main() -> None:
    best = time_cold_cases(
        CASES, RUNS, [("burst", "icepool burst"), ("autofire", "icepool autofire")]
    )
    print("Both volleys agree with icepool exactly, and every answer is exact.")
    print_row("five-shot burst", best["burst"], best["icepool burst"])
    print_row("ten-shot autofire", best["autofire"], best["icepool plain"], "ten plain attacks")
    print_row("ten-shot autofire", best["autofire"], best["icepool autofire"])
    print_row("ten shots over two targets", best["split"])
    print_row("an area over six", best["area"])


if __name__ == "__main__":
    main()
