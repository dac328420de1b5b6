"""Items that are abilities: applying them, and what happens when they change hands."""

import pytest
from common import get_conditions, get_creature
from rules.crusade.helpers import (
    SWORD,
    assert_refused,
    build_ally,
    build_enemy,
    get_hp_lost,
    start_duel,
    take_action,
)

import fracas

rule = pytest.mark.rule
cases = pytest.mark.parametrize

HEAL = {"cost": "half", "effects": [{"heal": 5}]}
ITEMS = [
    {"id": "stimm", "action": HEAL | {"per": "item"}},
    {"id": "injector", "action": HEAL | {"uses": 1}},
    {"id": "cell", "pools": {"charge": 2}, "action": HEAL | {"spend": "charge"}},
    {"id": "kit", "action": HEAL | {"cost": "full", "target": "ally", "range": 1}},
    {"id": "prod", "action": {"target": "enemy", "range": 1, "effects": ["stunned"]}},
    {"id": "scope", "modifiers": [{"to": "ws", "value": 10}]},
    {"id": "banner", "auras": {"modifiers": [{"to": "ws", "value": 10}]}},
]
DEFINE = {"items": ITEMS}
WOUNDED = {"now": {"hp": 50}}


def end_round(fight):
    for _ in fight.state()["order"]:
        take_action(fight, f"{fight.state()['turn']} end")


def start_grapple(fight):
    take_action(fight, "a grapple b", 1)
    end_round(fight)
    return fight


def take_item(fight, item):
    take_action(fight, f"a grapple option=ready item={item}", force=True)
    end_round(fight)


def get_weapon_skill(fight, name):
    return fight.state()["combatants"][name]["stats"]["WS"]


@rule("cr.ready")
@cases("action", ["use stimm", "ready stimm option=apply", "ready item=stimm option=apply"])
def test_applying_an_item_takes_its_action_and_spends_its_use(action):
    fight = start_duel(WOUNDED | {"items": ["stimm"]}, define=DEFINE)
    take_action(fight, f"a {action}")
    assert (get_creature(fight, "a").hp, get_creature(fight, "a").actions) == (55, ("half",))
    end_round(fight)
    with assert_refused("homebrew.uses"):
        fight.act("a ready stimm option=apply")


@rule("cr.ready")
def test_an_applied_item_keeps_its_targets_range_and_longer_action():
    allies = build_ally("c", "C4", **WOUNDED), build_ally("d", "C8", **WOUNDED)
    fight = start_duel({"items": ["kit"]}, {}, *allies, define=DEFINE)
    for target in "bd":
        with assert_refused("homebrew.action"):
            fight.act(f"a ready kit {target} option=apply")
    with assert_refused("cr.ready"):
        fight.act("a ready kit c")
    take_action(fight, "a ready kit c option=apply")
    assert (get_creature(fight, "c").hp, get_creature(fight, "a").actions) == (55, ())


@rule("cr.grapple-control")
def test_the_controller_uses_a_readied_item():
    fight = start_duel(WOUNDED | {"items": ["stimm", "prod"]}, define=DEFINE)
    take_action(fight, "a ready stimm")
    start_grapple(fight)
    take_action(fight, "a grapple option=use item=stimm")
    assert get_creature(fight, "a").hp == 55
    end_round(fight)
    with assert_refused("homebrew.uses"):
        fight.act("a grapple option=use item=stimm")
    take_item(fight, "prod")
    assert fracas.odds(fight, "a grapple option=use item=prod").targets["b"].conditions["stunned"]
    take_action(fight, "a grapple option=use item=prod")
    assert "stunned" in get_conditions(fight, "b")


@rule("cr.grapple-control")
def test_a_force_field_guards_whoever_has_taken_it():
    swordsman = build_enemy("c", "C4", weapons=[SWORD])
    fight = start_duel({}, {"items": ["force-field(90)"]}, swordsman)
    take_action(fight, "a grapple b", 1, 91)
    end_round(fight)

    def compute_damage(target):
        return fracas.odds(fight, f"c attack {target}").targets[target].mean_damage

    unguarded_taker, guarded_owner = compute_damage("a"), compute_damage("b")
    take_item(fight, "force-field-90")
    assert compute_damage("a") == unguarded_taker / 10
    assert compute_damage("b") == guarded_owner * 10


@rule("cr.grapple-control")
@cases(("item", "expected"), [("scope", [50, 30, 30, 30]), ("banner", [40, 30, 40, 30])])
def test_modifiers_and_auras_go_with_the_item(item, expected):
    others = build_ally("c", "H8"), build_enemy("d", "J8")
    fight = start_grapple(start_duel({}, {"items": [item]}, *others, define=DEFINE))
    take_item(fight, item)
    assert [get_weapon_skill(fight, name) for name in "abcd"] == expected


@rule("cr.grapple-control", "homebrew.uses")
@cases(
    ("items", "spent", "expected_taken", "expected_kept"),
    [
        (["stimm"], 0, 1, 0),
        (["stimm"], 1, 0, 0),
        (["stimm-3"], 1, 2, 0),
        (["stimm", "stimm", "stimm"], 1, 1, 1),
        (["injector"], 1, 0, 0),
        (["cell"], 1, 1, 0),
    ],
)
def test_remaining_uses_go_with_the_item(items, spent, expected_taken, expected_kept):
    item_id = items[0].partition("-")[0]
    fight = start_duel(WOUNDED, WOUNDED | {"items": items, "initiative": 30}, define=DEFINE)
    for _ in range(spent):
        take_action(fight, f"b use {item_id}")
    take_action(fight, "b end")
    take_item(start_grapple(fight), items[0])
    take_action(fight, "a grapple option=release")

    def count_uses(name):
        take_action(fight, f"gm set {name} hp=50")
        for _ in range(3):
            take_action(fight, f"gm turn {name}")
            if f"{name} use {item_id}" in [choice.action for choice in fracas.choices(fight, name)]:
                take_action(fight, f"{name} use {item_id}")
            take_action(fight, f"{name} end")
        return (50 - get_hp_lost(fight, name)) // 5

    assert (count_uses("a"), count_uses("b")) == (expected_taken, expected_kept)


@rule("cr.ready")
def test_a_dropped_item_does_nothing_until_it_is_picked_up():
    fight = start_duel(WOUNDED | {"items": ["scope", "stimm"]}, define=DEFINE)
    take_action(fight, "a ready scope"), take_action(fight, "a ready stimm")
    take_action(fight, "a drop scope"), take_action(fight, "a drop stimm")
    end_round(fight)
    assert get_weapon_skill(fight, "a") == 40
    for action in ("use stimm", "ready stimm option=apply"):
        with pytest.raises(fracas.InputError):
            fight.act(f"a {action}")
    take_action(fight, "a ready scope")
    assert get_weapon_skill(fight, "a") == 50
