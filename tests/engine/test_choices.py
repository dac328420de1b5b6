"""A creature's choices, against what the rules of dodge-parry allow."""

import pytest

import fracas
from fracas.engine import action, find_action_objection
from fracas.engine.choices.forms import build_attempt

SPEAR = {"id": "spear", "damage": "1d8", "increment": 2, "traits": ["thrown"]}
BOMB = {"id": "bomb", "save": "reflex", "dc": 14, "damage": "2d6", "range": 6, "uses": 1}


def build_encounter(*enemies, **own_values):
    me = {"id": "me", "side": "us", "at": "A1", "hp": 9, "str": 2, "initiative": 9} | own_values
    foes = [
        {"id": f"foe-{at}", "side": "them", "at": at, "hp": 9, "initiative": 1} for at in enemies
    ]
    rows = "\n".join(["." * 14] * 6)
    return {"ruleset": "dodge-parry", "map": {"rows": rows}, "combatants": [me, *foes]}


def compute_attack_labels(source, **settings):
    result = fracas.choices(source, "me", **settings)
    return {item.action: item.label for item in result if item.verb == "attack"}


def test_each_grip_and_throw_is_listed_on_each_target_that_it_reaches():
    # Five increments of 2 squares reach K1, and not L1.
    assert compute_attack_labels(build_encounter("B1", "K1", "L1", weapons=[SPEAR])) == {
        "me attack foe-b1": "Spear +2, 1d8+2",
        "me attack foe-b1 hands=2": "Spear, two hands +2, 1d8+4",
        "me attack foe-b1 throw=yes": "Spear, thrown +2, 1d8+2",
        "me attack foe-k1 throw=yes": "Spear, thrown +2, 1d8+2",
        "me attack foe-b1 hands=2 throw=yes": "Spear, thrown, two hands +2, 1d8+4",
        "me attack foe-k1 hands=2 throw=yes": "Spear, thrown, two hands +2, 1d8+4",
    }


def test_a_shield_leaves_one_grip():
    listed = compute_attack_labels(build_encounter("B1", weapons=[SPEAR], shield="light"))
    assert [*listed] == ["me attack foe-b1", "me attack foe-b1 throw=yes"]


def test_an_area_is_listed_once_where_it_catches_most_and_is_barred_when_spent():
    fight = fracas.start(
        build_encounter("F2", "F4", specials=[BOMB | {"area": {"burst": 1}}]), seed=1
    )
    [bomb] = [choice for choice in fracas.choices(fight, "me") if choice.verb == "special"]
    assert bomb.action in ("me special E3", "me special F3")
    assert bomb.cost == "attack action, 1 use"
    fight.act(bomb.action)
    [barred] = [choice for choice in fracas.choices(fight, "me").barred if choice.verb == "special"]
    assert barred.refusal["rule"] == "homebrew.uses"


def test_choices_are_those_of_a_fresh_turn_and_the_fallen_have_none():
    fight = fracas.start(build_encounter("B1", weapons=[SPEAR]), seed=1)
    before = compute_attack_labels(fight)
    fight.act("me attack foe-b1", dice=[1])
    assert compute_attack_labels(fight) == before
    fight.act("gm damage me 9")
    assert len(fracas.choices(fight, "me")) == 0


def test_a_side_is_not_offered_a_hidden_target():
    fight = fracas.start(build_encounter("B1", weapons=[SPEAR]), seed=1)
    fight.act("gm hide foe-b1")
    assert compute_attack_labels(fight)
    assert compute_attack_labels(fight, side="us") == {}
    with pytest.raises(fracas.InputError, match="not on the side"):
        fracas.choices(fight, "me", side="them")


def test_objections_are_judged_from_any_square_and_change_nothing():
    scene = fracas.load(build_encounter("D1", weapons=[SPEAR])).build_scene()
    me, enemy = scene.creatures.values()
    me.actions = ("attack",)
    blow = action(me, "attack", enemy)
    assert find_action_objection(scene, blow).rule == "dp.weapon"
    assert find_action_objection(scene, blow, (1, 0)).rule == "dp.weapon"
    assert find_action_objection(scene, blow, (2, 0)) is None
    assert (me.at, me.actions) == ((0, 0), ("attack",))


def test_an_area_is_known_without_running_the_action():
    scene = fracas.load(
        build_encounter("F2", specials=[BOMB | {"area": {"line": 3}}])
    ).build_scene()
    line = build_attempt(scene, action(scene.creatures["me"], "special", (5, 0)))
    assert line.area() == ((1, 0), (2, 0), (3, 0))


def test_an_action_with_two_objections_is_judged_as_play_refuses_it():
    # The shield forbids two hands, and the target is out of reach.
    fight = fracas.start(build_encounter("L1", weapons=[SPEAR], shield="light"), seed=1)
    scene = fight.scene
    attack = action(scene.creatures["me"], "attack", scene.creatures["foe-l1"], hands=2)
    with pytest.raises(fracas.IllegalAction, match="shield") as refusal:
        fight.act("me attack foe-l1 hands=2")
    assert find_action_objection(scene, attack).rule == refusal.value.rule
