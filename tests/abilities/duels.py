"""Two or three creatures side by side, and odds worked out by listing every roll."""

from collections import defaultdict
from fractions import Fraction
from itertools import product

import fracas

WEAPONS = {
    "dodge-parry": {"id": "sword", "damage": "1d8"},
    "startroid": {"id": "sword", "damage": "1d8", "kind": "melee", "type": "pierce"},
}
PLACES = {"a": ("red", "B2", 30), "b": ("blue", "C2", 20), "c": ("red", "A2", 10)}


def load_duel(define=None, ruleset="dodge-parry", **changes):
    """Red a faces blue b. Naming c adds a second red behind a. Every number is 0, and hp 50."""
    sheets = []
    for name, (side, at, initiative) in PLACES.items():
        if name != "c" or name in changes:
            sheet = {"id": name, "side": side, "at": at, "initiative": initiative, "hp": 50}
            sheets.append(sheet | {"weapons": [WEAPONS[ruleset]]} | changes.pop(name, {}))
    field = {"rows": ["." * 12] * 5}
    data = {"ruleset": ruleset, "define": define or {}, "map": field, "combatants": sheets}
    return fracas.load(data | changes)


def load_feat_duel(definition, who="a", rank="", **changes):
    """A duel in which one of them has a feat called knack."""
    changes[who] = {"feats": [f"knack{rank}"]} | changes.get(who, {})
    return load_duel({"feats": {"knack": definition}}, **changes)


def enumerate_outcomes(sides, outcome):
    """The chance of each `outcome(*faces)`, over every way that these dice can fall."""
    chances = defaultdict(Fraction)
    rolls = list(product(*[range(1, n + 1) for n in sides]))
    for faces in rolls:
        chances[outcome(*faces)] += Fraction(1, len(rolls))
    return dict(chances)


def get_damage_odds(source, action="a attack b", target="b"):
    odds = fracas.odds(source, action)
    assert odds.exact
    return odds.targets[target].damage
