"""Exact odds of crusade's bursts and Blasts in its example encounter, timed beside icepool.

Run it as `python benchmarks/crusade_odds.py`. Every timing is the best of a few, each in a new
process so that neither library's caches are warm. Imports and loading the encounter are not timed.
"""

import icepool
from timing import print_row, time_cold_cases, to_distribution

import fracas

RUNS = 7
BURST = "renegade attack guard-1 mode=full"
#: BS 45, −10 for full-auto and +10 for short range; the guard's Dodge, armour and TB; low cover.
TO_HIT, DODGE, SOAK, COVER = 45, 30, 4 + 3, 8
FURTHER_HIT_LOCATIONS = {
    "head": ["head", "arm", "body", "arm", "body"],
    "arm": ["arm", "body", "head", "body", "arm"],
    "body": ["body", "arm", "head", "arm", "body"],
    "leg": ["leg", "body", "arm", "head", "body"],
}


def prepare_fracas(action):
    encounter = fracas.example("crusade")

    def compute_odds():
        odds = fracas.odds(encounter, action)
        if not odds.exact:
            raise SystemExit(f"{action}: the odds were sampled")
        return dict(odds.targets["guard-1"].damage)

    return compute_odds


def compute_plain_shots():
    """Ten independent shots that miss, or hit armour. No bursts, evasion, locations or cover."""
    damage = (icepool.d10 + 3 - SOAK).clip(0, None)
    return to_distribution(10 @ (icepool.d100 <= TO_HIT).if_else(damage, 0))


def compute_burst():
    """Return the damage distribution of BURST, with the rules written for this one case."""

    def count_degrees(roll, number):
        return 1 + (number - roll) // 10 if roll <= number else 0

    def list_covered_hits(roll, dodge):
        number = int(f"{roll % 100:02}"[::-1]) or 100
        first = "head" if number <= 10 else "arm" if number <= 30 else "body"
        first = "leg" if number > 70 else first
        hits = [first, *FURTHER_HIT_LOCATIONS[first]][
            : max(0, count_degrees(roll, TO_HIT) - count_degrees(dodge, DODGE))
        ]
        return tuple(part in ("body", "leg") for part in hits)

    def apply_hit(state, face, is_covered):
        taken, cover = state
        dealt = max(face + 3 - SOAK - cover * is_covered, face == 10)
        return taken + dealt, cover - (is_covered and face + 3 > cover > 0)

    def resolve_volley(hits):
        state = icepool.Die([(0, COVER)])
        for is_covered in hits:
            state = icepool.map(
                lambda s, face, h=is_covered: apply_hit(s, face, h), state, icepool.d10
            )
        return state.marginals[0]

    return to_distribution(
        icepool.map(list_covered_hits, icepool.d100, icepool.d100).map(resolve_volley, star=False)
    )


CASES = {
    "burst": lambda: prepare_fracas(BURST),
    "icepool plain": lambda: compute_plain_shots,
    "icepool burst": lambda: compute_burst,
    "ten hits": lambda: prepare_fracas(f"{BURST} bonus=60"),
    "suppress": lambda: prepare_fracas("renegade suppress guard-1"),
    "grenade": lambda: prepare_fracas("renegade attack guard-1 weapon=frag"),
}


def main():
    best = time_cold_cases(CASES, RUNS, [("burst", "icepool burst")])
    print("The burst agrees with icepool exactly, and every answer is exact.")
    print_row("ten-round burst", best["burst"], best["icepool plain"], "ten plain attacks")
    print_row("ten-round burst", best["burst"], best["icepool burst"])
    print_row(
        "with all ten able to hit", best["ten hits"], best["icepool plain"], "ten plain attacks"
    )
    print_row("suppressive fire", best["suppress"])
    print_row("a grenade, with scatter", best["grenade"])


if __name__ == "__main__":
    main()
