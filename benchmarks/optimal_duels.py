"""`smart` against the exact best play, in duels that are small enough to solve."""

from statistics import fmean

from parallel import build_parser, run_tasks

import fracas
from fracas.board import format_square


def build_duel(ruleset, rows, own_values, other_values):
    ends = ("A1", format_square((len(rows) - 1, 0)))
    combatants = [
        sheet | {"id": name, "side": name, "at": at, "initiative": first}
        for sheet, name, at, first in zip(
            (own_values, other_values), ("me", "foe"), ends, (2, 1), strict=True
        )
    ]
    return {"ruleset": ruleset, "map": {"rows": rows}, "combatants": combatants}


def build_dodge_parry_duel(rows, own_values, other_values=None):
    plain = {"hp": 6, "str": 1, "dex": 1, "attack": 3, "speed": 2, "weapons": ["shortsword"]}
    return build_duel("dodge-parry", rows, plain | own_values, plain | (other_values or {}))


def build_startroid_duel(rows, own_values, other_values):
    plain = {"hp": 8, "life": 1, "str": 1, "dex": 1, "speed": 1}
    return build_duel("startroid", rows, plain | own_values, plain | other_values)


def build_saga_duel(rows, own_values, other_values):
    plain = {"hp": 4, "bab": 3, "reflex": 13, "speed": 1, "threshold": 30}
    return build_duel("saga", rows, plain | own_values, plain | other_values)


BLADE = {"id": "blade", "kind": "melee", "damage": "1d4"}
GUN = {"id": "gun", "kind": "ranged", "damage": "1d4"}
DUELS = {
    "throw the spear or keep it": build_dodge_parry_duel("....", {"weapons": ["spear"]}),
    "who closes first": build_dodge_parry_duel(".....", {"hp": 4}, {"hp": 4}),
    "a bow and a club": build_dodge_parry_duel("....", {"weapons": ["shortbow", "club"]}),
    "a faster archer": build_dodge_parry_duel(
        "....", {"weapons": ["sling"], "speed": 3}, {"speed": 1}
    ),
    "a weak sling and a sword": build_dodge_parry_duel("....", {"weapons": ["longsword", "sling"]}),
    "reach": build_dodge_parry_duel("...", {"weapons": ["halberd"]}, {"hp": 9}),
    "a glare that staggers": build_dodge_parry_duel("...", {"specials": ["dread-glare"]}),
    "frost that slows": build_dodge_parry_duel("...", {"specials": ["frost-grip"]}, {"hp": 9}),
    "bolas": build_dodge_parry_duel("...", {"weapons": ["shortsword", "bolas"]}),
    "mending": build_dodge_parry_duel("..", {"feats": ["mend"]}, {"hp": 9}),
    "taking aim": build_dodge_parry_duel("..", {"feats": ["true-aim"], "attack": 0}),
    "against an archer": build_dodge_parry_duel("....", {"hp": 8}, {"weapons": ["shortbow"]}),
    "aim, brace or step back": build_startroid_duel(
        "...", {"weapons": ["pistol"]}, {"weapons": ["knife"]}
    ),
    "a stim": build_startroid_duel(
        "..", {"weapons": ["knife"], "gear": ["stim"]}, {"weapons": ["knife"]}
    ),
    "a gun and a blade": build_saga_duel("...", {"weapons": [GUN, BLADE]}, {"weapons": [BLADE]}),
}


def compare_with_optimal(name):
    encounter = fracas.load(DUELS[name])
    smart = fracas.fight_odds(encounter, workers=1)
    best = fracas.fight_odds(encounter, tactics={"me": "optimal"}, workers=1)
    assert smart.exact and best.exact, name
    return name, smart.wins["me"], best.wins["me"]


def main():
    args = build_parser(__doc__).parse_args()
    print(f"{'duel':30}{'smart':>8}{'optimal':>9}{'gap':>8}")
    gaps = {}
    for name, smart, best in run_tasks(compare_with_optimal, zip(DUELS), args.workers):
        gaps[name] = best - smart
        print(f"{name:30}{smart:8.1%}{best:9.1%}{gaps[name]:8.1%}")
    worst = max(gaps, key=gaps.get)
    print(f"Mean gap {fmean(gaps.values()):.1%}; worst {gaps[worst]:.1%}, in {worst!r}")


if __name__ == "__main__":
    main()
