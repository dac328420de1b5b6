"""A modifier to a number plays exactly as the same change to the sheet does."""

from copy import deepcopy

import pytest

import fracas
from fracas.testing.random_play import CommandGenerator

GUN = {"id": "gun", "kind": "pistol", "damage": "1d10", "range": 30, "semi": 3}
CHARACTERISTICS = ("ws", "bs", "s", "t", "ag", "wp")
#: By ruleset: the sheet, and the amount added to each of its numbers that is a modifier's `to`.
CASES = {
    "crusade": (
        dict.fromkeys(CHARACTERISTICS, 30) | {"armor": 0, "weapons": [GUN, "sword"]},
        dict.fromkeys(CHARACTERISTICS, 20) | {"armor": 2},
    ),
    "saga": (
        {"reflex": 10, "fortitude": 6, "dr": 0, "speed": 2, "weapons": ["saber"]},
        {"reflex": 4, "fortitude": 6, "dr": 2, "speed": 2},
    ),
    "startroid": (
        dict.fromkeys(("str", "dex", "con", "speed", "reach"), 1) | {"weapons": ["knife"]},
        dict.fromkeys(("str", "dex", "con", "speed", "reach"), 2),
    ),
    "dodge-parry": (
        {"attack": 1, "speed": 2, "weapons": ["club"]},
        {"attack": 4, "speed": 2},
    ),
}
SQUARES = {"a": "B3", "b": "C3", "c": "F3", "d": "D4"}


def start_fight(ruleset, changed_fields, seed):
    """Every creature but `b` gets `changed_fields`."""
    sheet = deepcopy(CASES[ruleset][0])
    combatants = [
        sheet
        | {"id": name, "side": "red" if name in "ac" else "blue", "at": square, "hp": 200}
        | (changed_fields if name != "b" else {})
        for name, square in SQUARES.items()
    ]
    encounter = {"ruleset": ruleset, "map": {"size": [9, 6]}, "combatants": combatants}
    return fracas.start(encounter, seed=seed)


def start_pair(ruleset, seed=1):
    sheet, amounts = CASES[ruleset]
    raised_fields = {name: sheet[name] + amount for name, amount in amounts.items()}
    bonuses = [{"to": name, "value": amount} for name, amount in amounts.items()]
    return [start_fight(ruleset, fields, seed) for fields in (raised_fields, {"bonuses": bonuses})]


def list_actions(fight, name):
    return [choice.action for choice in fracas.choices(fight, name)]


def list_rolls(events):
    return [(event.who, event.label, event.total, event.at_most) for event in events if event.dice]


def get_outcome(fight):
    creatures = fight.state()["combatants"].values()
    return [(creature["at"], creature["hp"], creature["conditions"]) for creature in creatures]


@pytest.mark.parametrize("ruleset", CASES)
def test_random_play_is_the_same(ruleset):
    on_sheet, by_modifier = start_pair(ruleset)
    player = CommandGenerator(1)
    for _ in range(30):
        actor = player.pick_actor(on_sheet.scene).id
        actions = list_actions(on_sheet, actor)
        assert list_actions(by_modifier, actor) == actions
        playable = [a for a in actions if a.split()[1] not in ("flee", "surrender", "delay", "end")]
        for action in (*player.random.sample(playable, len(playable[:1])), f"{actor} end"):
            rolls = [list_rolls(fight.act(action)) for fight in (on_sheet, by_modifier)]
            assert rolls[0] == rolls[1], action
        assert get_outcome(by_modifier) == get_outcome(on_sheet)


@pytest.mark.rule("st.maneuvers", "st.melee")
def test_a_modifier_to_reach_lets_an_ally_flank():
    on_sheet, by_modifier = (fracas.odds(f, "a attack b") for f in start_pair("startroid"))
    unflanked_fields = dict.fromkeys(("str", "dex", "con"), 3)
    unflanked = fracas.odds(start_fight("startroid", unflanked_fields, 1), "a attack b")
    assert by_modifier == on_sheet != unflanked
