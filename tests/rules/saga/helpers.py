"""Small saga fights: `a` acts first from B2, and `b` stands beside it at C2."""

from fractions import Fraction

from common import get_creature

import fracas

SWORD = {"id": "sword", "kind": "melee", "damage": "1d8"}
GUN = {"id": "gun", "kind": "ranged", "damage": "1d8"}
OPEN = ["." * 14] * 9


def build_enemy(name, at, **fields):
    return {
        "id": name,
        "side": "blue",
        "at": at,
        "hp": 100,
        "initiative": 0,
        "threshold": 50,
    } | fields


def build_duel(a=None, b=None, *others, rows=OPEN, **top):
    """`a` has a sword; `b` is unarmed. Neither's threshold is met unless a test lowers it."""
    first = build_enemy("a", "B2", side="red", initiative=20, weapons=[SWORD]) | (a or {})
    second = build_enemy("b", "C2", initiative=10) | (b or {})
    field = {"map": {"rows": "\n".join(rows)}} if rows else {}
    return {"ruleset": "saga", "combatants": [first, second, *others]} | field | top


def start_duel(*args, **top):
    return fracas.start(build_duel(*args, **top), seed=1)


def build_armed_sheet(weapon, sheet=None, **changes):
    return {"weapons": [weapon | changes]} | (sheet or {})


def list_rolls(events, label="attack"):
    return [event for event in events if event.kind == "roll" and event.label == label]


def list_bonuses(events):
    """What was added to each attack's d20."""
    return [event.total - event.dice[0] for event in list_rolls(events)]


def measure_attack_bonus(fight, action="a attack b"):
    [added] = list_bonuses(fight.act(action, dice=[1]))
    return added


def get_defense(fight, action="a attack b"):
    return next(event.total for event in fight.act(action, dice=[1]) if event.label == "against")


def measure_damage(fight, dice, action="a attack b", name="b"):
    before = get_creature(fight, name).hp
    fight.act(action, dice=dice)
    return before - get_creature(fight, name).hp


def list_reactors(events):
    """The ids of those who made an attack of opportunity, in order."""
    created = [e for e in events if e.kind == "action" and e.rule == "saga.opportunity"]
    return [event.text.split()[0].lower() for event in created]


def end_round(fight):
    """Ends turns until it is `a`'s again."""
    fight.act(f"{fight.state()['turn']} end")
    while (turn := fight.state()["turn"]) != "a":
        fight.act(f"{turn} end")


def compute_odds(encounter, action="a attack b", name="b", **settings):
    result = fracas.odds(encounter, action, **settings)
    assert result.exact
    return result.targets[name]


def to_d20_chance(count):
    return Fraction(count, 20)
