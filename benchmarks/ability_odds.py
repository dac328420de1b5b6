"""Exact odds of one attack with three abilities on each side, beside the same attack without.

Each figure is the best of several runs on an encounter that is already loaded.
"""

from timing import time_call

import fracas

RUNS = 15
SAVE = {"name": "reflex", "dc": "total"}
FEATS = {
    "ambush": {"modifiers": [{"to": "damage", "value": "2d6"}]},
    "swing": {
        "opt_in": {"most": 4},
        "modifiers": [{"to": "attack", "value": "-rank"}, {"to": "damage", "value": "rank"}],
    },
    "keen": {"modifiers": [{"to": "attack", "roll_twice": "better"}]},
    "luck": {"triggers": [{"on": "roll", "ask": True, "uses": 1, "effects": [{"add": "1d6"}]}]},
    "hide": {"modifiers": [{"to": "damage-taken", "value": -2}]},
    "screen": {"triggers": [{"on": "being-damaged", "effects": [{"reduce": "con"}]}]},
    "turn": {
        "triggers": [
            {
                "on": "being-hit",
                "ask": True,
                "effects": [{"to": "self", "test": SAVE, "success": [{"cancel": True}]}],
            }
        ]
    },
}
CASES = {
    "no reaction": (["ambush", "swing", "keen"], ["hide", "screen", "hard-to-kill"]),
    "a reaction to the hit": (["ambush", "swing", "keen"], ["hide", "screen", "turn"]),
    "reactions to the roll and the hit": (["ambush", "swing", "luck"], ["hide", "screen", "turn"]),
}


def time_odds(attacker, target):
    sheets = [
        {"id": "a", "side": "red", "at": "A1", "attack": 4, "feats": attacker},
        {"id": "b", "side": "blue", "at": "B1", "dex": 4, "con": 2, "feats": target},
    ]
    combatants = [sheet | {"hp": 30, "weapons": ["greatsword"]} for sheet in sheets]
    data = {"ruleset": "dodge-parry", "define": {"feats": FEATS}, "combatants": combatants}
    action = "a attack b with=swing(2)" if "swing" in attacker else "a attack b"
    encounter = fracas.load(data)
    runs = [time_call(fracas.odds, encounter, action) for _ in range(RUNS)]
    assert runs[0][0].exact
    return min(time for _, time in runs)


if __name__ == "__main__":
    for name, sides in CASES.items():
        plain, full = time_odds([], []), time_odds(*sides)
        print(f"{name}: {full * 1000:.1f} ms, plain {plain * 1000:.2f} ms, {full / plain:.1f}×")
