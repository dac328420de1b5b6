"""A firing range: `a` of side red shoots first, at `b` of side blue."""

import pytest

import fracas

GUN = {"id": "gun", "kind": "ranged", "weight": "light", "damage": 10, "type": "pierce", "range": 6}
BLADE = {"id": "blade", "kind": "melee", "weight": "heavy", "damage": 10, "type": "pierce"}
HP = 100


def build_red_sheet(name, at, **sheet):
    return {"id": name, "side": "red", "at": at, "hp": HP, "initiative": 2} | sheet


def build_blue_sheet(name, at, **sheet):
    return {"id": name, "side": "blue", "at": at, "hp": HP, "initiative": 1} | sheet


def build_encounter(a=None, b=None, *others, gun=None, rows=None, **top):
    shooter = build_red_sheet("a", "A1", weapons=[GUN | (gun or {})]) | (a or {})
    target = build_blue_sheet("b", "D1", weapons=[GUN]) | (b or {})
    return {
        "ruleset": "startroid",
        "map": {"rows": "\n".join(rows or ["." * 12] * 12)},
        "combatants": [shooter, target, *others],
        **top,
    }


def start_fight(*args, **kwargs):
    return fracas.start(build_encounter(*args, **kwargs), seed=1)


def measure_losses(fight, action, **settings):
    """The hit points that each creature loses to an action."""
    before = {name: combatant["hp"] for name, combatant in fight.state()["combatants"].items()}
    fight.act(action, **settings)
    after = fight.state()["combatants"]
    return {name: hp - after[name]["hp"] for name, hp in before.items() if hp != after[name]["hp"]}


def measure_damage(fight, action="a attack b", **settings):
    return measure_losses(fight, action, **settings).get("b", 0)


def assert_refused(fight, action, rule):
    before = fight.state()
    with pytest.raises(fracas.IllegalAction) as caught:
        fight.act(action)
    assert caught.value.rule == rule
    assert fight.state() == before


def build_bonus(to, value, kind=None, **more):
    return {"to": to, "value": value} | ({"type": kind} if kind else {}) | more


def define_power(**fields):
    return {"powers": [{"id": "p"} | fields]}
