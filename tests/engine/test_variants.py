"""Variants are listed for people, and the generic suite notices one that is missing."""

import pytest

import fracas
from fracas import testing
from fracas.engine.choices.listing import iter_player_choices
from fracas.engine.ruleset import load_ruleset

RIFLE = {"id": "rifle", "kind": "ranged", "damage": "3d8", "hands": 2}


def build_encounter(ruleset, a=(), b=()):
    combatants = [
        {"id": "a", "side": "red", "at": "A1", "hp": 20, "initiative": 9, **dict(a)},
        {"id": "b", "side": "blue", "at": "B1", "hp": 20, "initiative": 5, **dict(b)},
    ]
    return {"ruleset": ruleset, "map": {"size": [9, 3]}, "combatants": combatants}


def list_actions(choices):
    return [choice.action for choice in choices]


@pytest.mark.parametrize(
    "action", ["a attack b limb=head", "a attack b hands=1", "a attack b.weapon"]
)
def test_saga_lists_and_weighs_limbs_grips_and_held_weapons(action):
    encounter = build_encounter("saga", {"bab": 5, "weapons": [RIFLE]}, {"weapons": [RIFLE]})
    assert action in list_actions(fracas.choices(encounter, "a"))
    assert action in list_actions(fracas.advise(encounter, "a").choices)


def test_taking_an_item_in_a_grapple_is_listed_with_the_need_for_leave():
    fight = fracas.start(build_encounter("crusade", {}, {"items": ["key"]}), seed=1)
    fight.act("a grapple b", dice=[1], react="never")
    barred = {choice.action: choice for choice in fracas.choices(fight, "a").barred}
    choice = barred["a grapple option=ready item=key"]
    assert choice.label == "Grapple: take the key"
    assert "GM's leave" in choice.refusal["error"]


def test_a_verb_that_is_the_gms_call_is_not_listed_for_a_player():
    fight = fracas.start(build_encounter("crusade", {"weapons": ["autogun"]}, {"at": "H1"}), seed=1)
    fight.act("a overwatch b")
    for side, expected in ((None, True), ("red", False)):
        choices = iter_player_choices(fight.scene, "a", side, barred=True)
        assert any(choice.action.verb == "trigger" for choice in choices) == expected


def test_the_generic_suite_finds_a_legal_setting_that_is_not_listed(monkeypatch):
    monkeypatch.setattr(
        load_ruleset("saga").verbs_by_name["attack"].attempt, "iter_variants", lambda *_: ()
    )
    case = next(case for case in testing.cases("saga") if case.name == "choices-complete")
    with pytest.raises(AssertionError, match="no listed choice plays as it does"):
        case.run()
