"""Small crusade fights. `a` stands at C3 and acts first; `b` is its enemy, beside it at D3."""

from contextlib import contextmanager

import pytest
from common import get_creature

import fracas
from fracas.engine.choices.listing import iter_player_choices
from fracas.errors import IllegalAction

SWORD = {"id": "sword", "kind": "melee", "damage": "1d10"}
KNIFE = {"id": "knife", "kind": "melee", "damage": "1d5"}
GUN = {"id": "gun", "kind": "basic", "damage": "1d10+3", "range": 10, "semi": 3, "full": 10}
GUN |= {"clip": 30}
PISTOL = GUN | {"id": "pistol", "kind": "pistol"}
FRAG = {"id": "frag", "kind": "thrown", "damage": "2d10", "range": 10, "blast": 2}
#: Five squares from `a`: no range modifier for any of these weapons.
FAR = "H3"
#: A d100 that fails every test here, and jams nothing.
MISS = 93


def build_rows(width=20, height=9, **marks):
    """Rows of floor, with the character of each square named: `field(G3="%")`."""
    rows = [["."] * width for _ in range(height)]
    for name, char in marks.items():
        rows[int(name[1:]) - 1][ord(name[0]) - ord("A")] = char
    return "\n".join(map("".join, rows))


LEGEND = {
    "d": {"terrain": "floor", "dark": True},
    "f": {"terrain": "floor", "fog": True},
    "r": {"terrain": "difficult", "arduous": True},
    "^": {"terrain": "floor", "height": 1},
    "1": {"terrain": "low-cover", "cover_ap": 1},
    "w": {"terrain": "wall", "cover_ap": 1},
}


def build_ally(name, at, **sheet):
    return {"id": name, "side": "x", "at": at, "hp": 100, "initiative": 5, **sheet}


def build_enemy(name, at, **sheet):
    return build_ally(name, at, **sheet) | {"side": "y"}


def build_encounter(a=(), b=(), *more, rows=None, define=(), **options):
    return {
        "ruleset": "crusade",
        "options": options,
        "define": dict(define),
        "map": {"rows": rows or build_rows(), "legend": LEGEND},
        "combatants": [
            build_ally("a", "C3", initiative=20, ws=40, bs=40) | dict(a),
            build_enemy("b", "D3", initiative=10) | dict(b),
            *more,
        ],
    }


def start_duel(*sheets, **settings):
    return fracas.start(build_encounter(*sheets, **settings), seed=1)


def start_melee(a=(), b=(), *more, **settings):
    return start_duel({"weapons": [SWORD]} | dict(a), b, *more, **settings)


def start_shootout(a=(), b=(), *more, **settings):
    return start_duel({"weapons": [GUN]} | dict(a), {"at": FAR} | dict(b), *more, **settings)


def take_action(fight, action, *dice, react="never", force=False):
    """Takes an action that must use exactly these dice. Nobody reacts, unless asked to."""
    events = fight.act(action, dice=dice, react=react, force=force)
    assert sum(len(event.dice) for event in events) == len(dice), "\n".join(map(str, events))
    return events


def list_target_numbers(events, label="attack"):
    """What each test of that label had to roll at or under."""
    rolls = [event for event in events if event.kind == "roll" and event.label == label]
    return [
        sum(modifier.value for modifier in roll.modifiers if not modifier.suppressed)
        for roll in rolls
    ]


def get_target_number(fight, action="a attack b", label="attack"):
    """The number for the action's first such test. The action is taken back."""
    result = list_target_numbers(fight.act(action, react="always"), label)
    fight.undo()
    return result[0]


def get_hp_lost(fight, name="b"):
    creature = get_creature(fight, name)
    return creature.sheet.hp - creature.hp + creature.critical


def get_square(fight, name):
    return fight.state()["combatants"][name]["at"]


def list_hit_locations(events):
    wounds = [event.text for event in events if event.label == "wound"]
    return [text.split("'s ")[1].split(":")[0] for text in wounds]


def list_verbs(fight, name):
    """Anybody may give up at any time, so that is left out."""
    return {choice.action.verb for choice in iter_player_choices(fight.scene, name)} - {"surrender"}


@contextmanager
def assert_refused(rule):
    with pytest.raises(IllegalAction) as error:
        yield
    assert error.value.rule == rule
