"""Small dodge-parry fights whose odds can be worked out by hand."""

import os

import fracas

#: Two turns of chanting empty the pool, and the next turn then starts with a lethal blast.
RITUAL = {
    "id": "ritual",
    "pools": {"verses": 2},
    "action": {"cost": "attack", "effects": [{"counter": "verses", "by": -1}]},
    "triggers": [
        {
            "on": "turn-start",
            "when": {"if": "verses == 0"},
            "effects": [{"to": "enemies", "damage": 99}],
        }
    ],
}
RITUAL_SENTENCE = "Trial fights found better tactics: Mira uses Ritual whenever it can."


def build_creature(name, at, /, damage="1", **sheet):
    """On a side of its own. Against Dodge 10, its attack of −1 hits half the time."""
    weapons = [{"id": "sword", "damage": damage}]
    plain = {"id": name, "side": name, "at": at, "hp": 1, "attack": -1, "weapons": weapons}
    return plain | {"tactics": "basic"} | sheet


def build_arena(*combatants, **rest):
    return {"ruleset": "dodge-parry", "combatants": list(combatants), **rest}


def build_duel(red=(), blue=(), **both):
    """Red strikes first. As it stands red wins 1/2 + 1/8 + … = 2/3, in 4/3 rounds on average."""
    return build_arena(
        build_creature("red", "A1", **{"initiative": 2} | both | dict(red)),
        build_creature("blue", "B1", **{"initiative": 1} | both | dict(blue)),
    )


def build_walled_duel():
    return build_duel(blue={"at": "C1"}) | {"map": {"rows": ".#."}}


def build_ritual_duel(**mira):
    """Mira loses an exchange of blows, but nearly always lasts the three turns of the ritual."""
    sheet = {"attack": 2, "hp": 24, "weapons": [{"id": "sword", "damage": "1d8"}]}
    return {
        "ruleset": "dodge-parry",
        "map": {"rows": ".."},
        "define": {"feats": [RITUAL]},
        "combatants": [
            {"id": "mira", "side": "party", "at": "A1", "feats": ["ritual"], **sheet, **mira},
            {"id": "ogre", "side": "wild", "at": "B1", **sheet, "hp": 60},
        ],
    }


def exit_process(scene, actor):
    os._exit(1)


def do_nothing(scene, actor):
    return None


def list_first_creatures(ruleset):
    """The first creature of each side of the example."""
    example = fracas.example(ruleset)
    sheets = example.source["combatants"]
    return [next(sheet for sheet in sheets if sheet.get("side") == side) for side in example.sides]
