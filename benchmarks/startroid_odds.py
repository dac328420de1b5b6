"""Exact odds of a startroid burst over many targets, beside icepool.

python benchmarks/startroid_odds.py

Both sides work out, for each target, the damage, the life points lost and the chance of going
down, and must agree exactly. icepool is given the rule as a formula, with each target's CM and
resistance worked out in advance. Fracas starts from a loaded encounter and the action's text.
"""

import icepool
from timing import time_call, to_distribution

import fracas

ROUNDS = 10
STRENGTH, CRIT, LIFE = 3, 19, 6
SQUARES = [(x, y) for y in range(5) for x in range(4, 9) if (x, y) != (6, 2)]


def list_targets(count):
    """Return `count` distinct (square, hit points, explosive resistance, is helpless) tuples."""
    return [(at, 10 + n, n % 7, n % 3 == 0) for n, at in enumerate(SQUARES[:count])]


def load_encounter(count):
    launcher = {"id": "launcher", "kind": "area", "weight": "heavy", "type": "explosive"}
    launcher |= {"damage": "2+3d6", "range": 8, "area": {"burst": 2}, "crit": CRIT}
    sheets = [{"id": "demo", "side": "a", "at": "A3", "hp": 30, "str": STRENGTH}]
    sheets[0]["weapons"] = [launcher]
    for n, (at, hp, resistance, helpless) in enumerate(list_targets(count)):
        sheet = {"id": f"t{n}", "side": "b", "at": at, "hp": hp, "life": LIFE, "dex": resistance}
        sheets.append(sheet | {"conditions": ["helpless"] * helpless})
    rows = "\n".join(["." * 10] * 5)
    return fracas.load({"ruleset": "startroid", "map": {"rows": rows}, "combatants": sheets})


def compute_with_fracas(encounter):
    odds = fracas.odds(encounter, "demo attack G3")
    assert odds.exact
    return [(t.damage, t.tallies["life_lost"], t.down) for t in odds.targets.values()]


def compute_target_odds(rolled, critical, hp, resistance, cm):
    damage = rolled.map(lambda total: max(1, total * cm - resistance))
    lost = icepool.map(lambda d, crit: min(LIFE, d if crit else max(0, d - hp)), damage, critical)
    return to_distribution(damage), to_distribution(lost), lost.probability(LIFE)


def compute_with_icepool(count):
    rolled, critical = 3 @ icepool.d6 + 2 + STRENGTH, icepool.d20 >= CRIT
    return [
        compute_target_odds(rolled, critical, hp, resistance, 1 + helpless)
        for _, hp, resistance, helpless in list_targets(count)
    ]


def main():
    print(f"{'targets':>7}{'Fracas ms':>12}{'icepool ms':>12}{'ratio':>8}")
    for count in (6, 12, 24):
        encounter, fracas_seconds, peer_seconds = load_encounter(count), 0, 0
        for _ in range(ROUNDS):
            result, seconds = time_call(compute_with_fracas, encounter)
            expected, peer = time_call(compute_with_icepool, count)
            fracas_seconds += seconds
            peer_seconds += peer
            assert result == expected
        milliseconds = "".join(
            f"{1000 * item / ROUNDS:12.1f}" for item in (fracas_seconds, peer_seconds)
        )
        print(f"{count:7}{milliseconds}{fracas_seconds / peer_seconds:7.1f}×")


if __name__ == "__main__":
    main()
