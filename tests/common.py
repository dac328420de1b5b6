"""Helpers that the tests of several packages share."""

import json
from fractions import Fraction

import pytest

import fracas


def get_creature(fight, name="b"):
    return fight.scene.creatures[name]


def get_creature_view(fight, name="b", side=None):
    return fight.state(side)["combatants"][name]


def get_hp(fight, name):
    return get_creature_view(fight, name)["hp"]


def get_conditions(fight, name="b"):
    return get_creature_view(fight, name)["conditions"]


def capture_refusal_rule(fight, action):
    """Return the rule that forbids `action`, and assert that the refusal changes nothing."""
    before = fight.state()
    with pytest.raises(fracas.IllegalAction) as caught:
        fight.act(action)
    assert fight.state() == before
    return caught.value.rule


def format_events(events):
    return "\n".join(map(str, events))


def list_log_lines(fight, side):
    return [event.text for entry in fight.log(side)[1:] for event in entry.events]


def dump_side_view(fight, side):
    """Return the state and the log that `side` can read, as case-folded JSON."""
    log = [(entry.command, entry.events.to_data()) for entry in fight.log(side)]
    return json.dumps([fight.state(side), log]).casefold()


def to_distribution(die):
    """Return the probability of each possible outcome of an icepool `die`."""
    return {outcome: Fraction(count, die.denominator()) for outcome, count in die.items() if count}
