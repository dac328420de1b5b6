"""A changed number of a core rule is marked as a house rule wherever that rule is cited."""

import pytest

import fracas
from fracas.engine import option
from fracas.rules.dodge_parry import RULESET
from fracas.rules.dodge_parry.sheet import DodgeParryOptions


class WithCoreNumbers(DodgeParryOptions):
    of_a_line: int = option(1, "dp.weapon", "A number of the rule that the attack's line cites.")
    of_a_part: int = option(1, "dp.ability", "A number of the rule that a modifier cites.")


def capture_attack_event(monkeypatch, **options):
    monkeypatch.setattr(type(RULESET), "options", WithCoreNumbers)
    sheet = {"hp": 9, "str": 1, "weapons": [{"id": "club", "damage": 1}]}
    sides = [{"id": "a", "side": "a", "at": "A1"}, {"id": "b", "side": "b", "at": "B1"}]
    data = {"ruleset": "dodge-parry", "options": options, "combatants": [s | sheet for s in sides]}
    fight = fracas.start(data, dice=[20, 1])
    return next(event for event in fight.act("a attack b", dice=[2]) if event.label == "attack")


@pytest.mark.parametrize(
    ("options", "cited"),
    [
        ({}, "[dp.weapon]"),
        ({"of_a_line": 1}, "[dp.weapon]"),
        ({"of_a_line": 2}, "[dp.weapon, house rule]"),
        ({"of_a_part": 2}, "[dp.weapon; dp.ability, house rule]"),
        ({"dc_base": 12}, "[dp.weapon]"),
    ],
)
def test_only_a_changed_core_number_is_marked(monkeypatch, options, cited):
    assert str(capture_attack_event(monkeypatch, **options)).endswith(cited)
