"""Two fighters, `a` and `b`, side by side on open ground. It is a's turn."""

from common import get_creature_view

import fracas

SWORD = {"id": "sword", "kind": "melee", "damage": "1d8"}
RAPIER = {"id": "rapier", "kind": "melee", "damage": "1d6", "traits": ["finesse"]}
SPEAR = {"id": "spear", "kind": "melee", "damage": "1d6", "increment": 2, "traits": ["thrown"]}
BOW = {"id": "bow", "kind": "ranged", "damage": "1d8", "increment": 2}
DODGE_BONUS = {"to": "dodge", "value": 1, "type": "competence", "source": "dodge"}
FIELD = "\n".join(["." * 26] * 8)


def build_duel(a=(), b=(), *others, rows=FIELD, **top):
    base = {"hp": 30, "weapons": [SWORD]}
    combatants = [
        base | {"id": "a", "side": "red", "at": "A1", "initiative": 20} | dict(a),
        base | {"id": "b", "side": "blue", "at": "B1", "initiative": 10} | dict(b),
        *(base | {"side": "blue", "initiative": 5} | other for other in others),
    ]
    return {"ruleset": "dodge-parry", "map": {"rows": rows}, "combatants": combatants, **top}


def start_duel(*args, **top):
    return fracas.start(build_duel(*args, **top), seed=1)


def measure_damage(data, action, *dice):
    """The damage that b takes. A die too many fails the action."""
    played = fracas.start(data, seed=1)
    played.act(action, dice=dice)
    return 30 - get_creature_view(played)["hp"]


def get_min_face(data, action="a attack b"):
    """The least d20 that hits b, read from the exact odds."""
    return 21 - 20 * fracas.odds(data, action).targets["b"].hit
