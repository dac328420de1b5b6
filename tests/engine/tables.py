"""Small fights for testing the engine: dodge-parry, with a few things that it lacks."""

from dataclasses import replace

import pytest

import fracas
from fracas.dice import parse
from fracas.engine import CREATURE, Ask, Attempt, Cause, Param, declare
from fracas.rules.dodge_parry import DodgeParry

D6 = parse("d6")
DUCK = Ask("duck", "dp.defenses", "{who}, duck what {about} threw?", declines="stay")
SHAPE = Ask("shape", "dp.defenses", "{who}, which shape?")
SWORD = {"id": "sword", "damage": "1d4"}
FIELD = "\n".join(["." * 8] * 5)


class Lob(Attempt):
    """Throw something."""

    name, rule, aim, targets = "lob", "dp.weapon", "creature", CREATURE
    params = (
        Param("note", "", "text"),
        Param("spin", "", "exact", least=-2, most=2),
        Param("with", "", "list", ("salt", "black-pepper")),
    )

    def effect(self):
        self.scene.then(_resolve_lob, self.actor, self.action.creature())


def _resolve_lob(scene, actor, target):
    """Rolls, asks each of them something, and rolls again, all in one step."""
    amount = _roll_die(scene, actor)
    if scene.ask(target, DUCK, ("duck", "stay"), actor) == "duck":
        amount = max(0, amount - _roll_die(scene, target))
    if amount and scene.ask(actor, SHAPE, ("round", "sharp")) == "sharp":
        amount += 10
    scene.ruleset.damage(scene, target, amount, Cause("dp.damage"))


def _roll_die(scene, who):
    face = scene.roll(D6, who, "lob")
    if scene.log:
        scene.log.roll(who, "dp.damage", "lob")
    return face


class Lobbing(DodgeParry):
    verbs = (*DodgeParry.verbs, *declare(Lob))


class BySide(Lobbing):
    by_side = True

    def order_turns(self, scene):
        sides = scene.encounter.sides
        creatures = sorted(scene.creatures.values(), key=lambda c: sides.index(c.side))
        scene.table.order = tuple(creature.id for creature in creatures)


def load_encounter(rows=FIELD, ruleset=Lobbing, top=(), **changes):
    """Red a at A1, blue b at B1 and red c at H5, acting in that order. A keyword changes one."""
    sheets = {
        "a": {"side": "red", "at": "A1", "initiative": 30},
        "b": {"side": "blue", "at": "B1", "initiative": 20},
        "c": {"side": "red", "at": "H5", "initiative": 10},
    }
    combatants = [
        {"id": name, "hp": 20, "weapons": [SWORD]} | sheets.get(name, {}) | changes.get(name, {})
        for name in sheets | changes
        if changes.get(name, {}) is not None
    ]
    data = {"ruleset": "dodge-parry", "map": {"rows": rows}, "combatants": combatants}
    return replace(fracas.load(data | dict(top)), ruleset=ruleset())


def start_table(*args, **changes):
    return fracas.start(load_encounter(*args, **changes), seed=1)


def play_actions(fight, *actions):
    return [event for action in actions for event in fight.act(action)]


def format_turn(fight):
    state = fight.state()
    return f"{state['turn']}{state['round']}"


def pass_turns(fight, count):
    """Whose turn it is and in which round, as so many turns are ended: 'a1 b1 c1 a2'."""
    seen = []
    for _ in range(count):
        seen.append(format_turn(fight))
        fight.act(f"{fight.state()['turn']} end")
    return " ".join(seen)


def assert_refused(fight, action, match=None, **settings):
    """The error, having checked that nothing changed."""
    before = fight.revision, fight.moment
    with pytest.raises(fracas.InputError, match=match) as caught:
        fight.act(action, **settings)
    assert (fight.revision, fight.moment) == before
    return caught.value
