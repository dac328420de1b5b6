"""The planner uses an ability when the state that it reads makes it the best choice."""

import pytest
from tactics.test_planner import BLADE, build_creature, build_duel, play_turn

cases = pytest.mark.parametrize

WEAK_HIT = {"damage": 1}
ANGRY = {"conditions": ["angry"]}
ALLY = build_creature("c", "red", "C2", **BLADE)
#: A predicate, and the changes to (actor, enemy, other creatures) that make it hold.
PREDICATES = {
    "own hit points": ({"if": "hp <= 15"}, {"now": {"hp": 15}}, {}, []),
    "own condition": ({"condition": "angry"}, ANGRY, {}, []),
    "target's hit points": ({"if": "target.hp <= 20"}, {}, {"now": {"hp": 20}}, []),
    "target's condition": ({"opponent_condition": "angry"}, {}, ANGRY, []),
    "both hit points": ({"if": "hp < target.hp"}, {"now": {"hp": 14}}, {}, []),
    "both conditions": ({"condition": "angry", "opponent_condition": "angry"}, ANGRY, ANGRY, []),
    "target's neighbors": ({"if": "target.adjacent_enemies >= 2"}, {}, {}, [ALLY]),
}


def build_feat(kind, when):
    """Return a feat that adds 20 damage if `when` holds, and is otherwise illegal or weak."""
    action = {"cost": "attack", "target": "enemy", "range": 1}
    bonus = {"to": "damage", "value": 20}
    return {
        "action": {"action": action | {"when": when, "effects": [{"damage": 20}]}},
        "effect": {"action": action | {"effects": [WEAK_HIT, {"damage": 20, "when": when}]}},
        "opt-in": {"opt_in": {"when": when}, "modifiers": [bonus]},
        "modifier": {
            "opt_in": True,
            "modifiers": [{"to": "attack", "value": -2}, bonus | {"when": when}],
        },
    }[kind]


def is_feat_used(feat, actor, enemy, others):
    define = {"feats": {"trick": feat}, "conditions": {"angry": {"text": "It has no effect."}}}
    actor = BLADE | {"feats": ["trick"], "orders": {"movement": "hold"}} | actor
    commands = play_turn(build_duel(actor, BLADE | enemy, *others, define=define))
    return any("trick" in command for command in commands)


@cases("kind", ["action", "effect", "opt-in", "modifier"])
@cases("name", PREDICATES)
def test_an_attack_is_used_only_when_its_predicate_holds(kind, name):
    when, *changes = PREDICATES[name]
    assert is_feat_used(build_feat(kind, when), *changes)
    assert not is_feat_used(build_feat(kind, when), {}, {}, [])


@cases(
    ("when", "actor", "others"),
    [
        ({"condition": "angry"}, ANGRY, []),
        ({"if": ["adjacent_allies >= 1", "hp < max_hp"]}, {}, [ALLY]),
    ],
)
def test_healing_is_used_when_its_predicate_holds(when, actor, others):
    feat = {"action": {"uses": 1, "when": when, "effects": [{"heal": 10}]}}
    assert is_feat_used(feat, actor | {"now": {"hp": 10}}, {}, others)


@cases("target", ["self", "ally"])
@cases(("hp", "is_used"), [(3, True), (4, False)])
def test_healing_is_used_below_a_low_threshold(target, hp, is_used):
    wounded = {"now": {"hp": hp}}
    when = {"if": "hp <= 3" if target == "self" else "target.hp <= 3"}
    feat = {"action": {"target": target, "uses": 1, "when": when, "effects": [{"heal": 10}]}}
    actor, others = (wounded, []) if target == "self" else ({}, [ALLY | wounded])
    assert is_feat_used(feat, actor, {}, others) == is_used
