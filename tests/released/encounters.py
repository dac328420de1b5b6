"""Inputs for the checks of documented names."""

SWORD = {"id": "sword", "kind": "melee", "damage": "1d8"}
BOMB = {"id": "bomb", "save": "reflex", "dc": 14, "damage": "2d6", "range": 6, "area": {"burst": 1}}
DEFAULTS = {"hp": 9, "attack": 3, "weapons": [SWORD], "tactics": "basic"}
DUEL = {
    "ruleset": "dodge-parry",
    "name": "Duel",
    "map": {"rows": ["......", "......", "....%.", "###+##", "......"]},
    "combatants": [
        DEFAULTS
        | {"id": "mira", "side": "party", "at": "B2", "initiative": 20, "specials": [BOMB]},
        DEFAULTS | {"id": "orc", "side": "horde", "at": "C2", "initiative": 10},
    ],
}
STAT_BLOCK = """Toll Guard CL 2
Medium soldier 2
Defenses Ref 14, Fort 15, Will 12
hp 24; Speed 6 squares
Melee club +5 (1d6+3)
Feats Cleave, Juggling
"""
