"""Predicates and formulas read the roll, the hit and the bearer, in play and in exact odds."""

from fractions import Fraction

import pytest

import fracas

WEAPONS = {
    "saga": {"id": "blade", "kind": "melee", "damage": "1d8"},
    "dodge-parry": {"id": "blade", "damage": "1d8"},
    "startroid": {"id": "blade", "kind": "melee", "damage": "1d8", "type": "pierce"},
    "crusade": {"id": "blade", "kind": "melee", "damage": "1d5", "type": "impact"},
}
SHEETS = {
    "saga": {"reflex": 10, "fortitude": 50, "will": 10},
    "crusade": {"ws": 40, "s": 0, "t": 0, "critical_limit": 10},
}


def build_duel(ruleset, feat=None, weapon=None, a=None, b=None, others=(), **keys):
    """Return a duel in which `a` has `feat`, and a blade with the further fields of `weapon`."""
    common = {"hp": 50} | SHEETS.get(ruleset, {})
    attacker = {"id": "a", "side": "red", "at": "B2", "initiative": 20, "feats": ["knack"]}
    attacker["weapons"] = [WEAPONS[ruleset] | (weapon or {})]
    defender = {"id": "b", "side": "blue", "at": "C2", "initiative": 10}
    combatants = [attacker | (a or {}), defender | (b or {}), *others]
    define = {"feats": [{"id": "knack"} | (feat or {})], "conditions": [{"id": "marked"}]}
    data = {"ruleset": ruleset, "define": define | keys.pop("define", {})}
    data |= {"map": {"rows": ["." * 6] * 4}, "combatants": [common | c for c in combatants]}
    return fracas.load(data | keys)


def get_marked_chance(encounter, action="a attack b", target="b"):
    odds = fracas.odds(encounter, action, react="never")
    assert odds.exact
    return odds.targets[target].conditions.get("marked", 0)


def is_marked(encounter, dice, action="a attack b", target="b"):
    with fracas.start(encounter, seed=1) as fight:
        fight.act(action, dice=dice, react="never")
        return "marked" in fight.scene.creatures[target].conditions


def build_trigger(moment, when, effects=("marked",)):
    return {"triggers": [{"on": moment, "when": when, "effects": list(effects)}]}


@pytest.mark.rule("homebrew.effect")
def test_a_roll_trigger_reads_the_die_in_a_game_that_rolls_under():
    encounter = build_duel(
        "crusade", build_trigger("roll", {"test": "attack", "if": "total >= 91"})
    )
    assert (is_marked(encounter, [90]), is_marked(encounter, [91])) == (False, True)
    assert get_marked_chance(encounter) == Fraction(10, 100)


@pytest.mark.rule("homebrew.effect")
@pytest.mark.parametrize("ruleset", ["saga", "dodge-parry"])
def test_a_roll_trigger_reads_the_total_with_modifiers_and_earlier_reactions(ruleset):
    feat = build_trigger("roll", {"if": "total <= 8"}) | {
        "modifiers": [{"to": "attack", "value": 2}]
    }
    feat["triggers"].insert(0, {"on": "roll", "effects": [{"add": 1}]})
    encounter = build_duel(ruleset, feat)
    assert (is_marked(encounter, [5]), is_marked(encounter, [6])) == (True, False)
    assert get_marked_chance(encounter) == Fraction(5, 20)


@pytest.mark.rule("homebrew.effect")
@pytest.mark.parametrize(("comparison", "faces"), [("total <= 7", 7), ("margin >= 45", 5)])
def test_a_crusade_hit_has_a_total_and_a_margin(comparison, faces):
    """WS 40 and a standard attack's +10 hit on 50 or less."""
    encounter = build_duel("crusade", build_trigger("hit", {"if": comparison}))
    assert get_marked_chance(encounter) == Fraction(faces, 100)


@pytest.mark.rule("cr.down")
@pytest.mark.parametrize(("damage_type", "expected"), [("impact", True), ("energy", False)])
def test_the_critical_table_reads_the_damage_type(damage_type, expected):
    effects = [{"condition": "marked", "when": {"damage_type": damage_type}}]
    options = {"critical_table": [{"roll": 2, "effects": effects}], "dos_damage": False}
    weapon, wounded = {"damage": "3"}, {"now": {"hp": 1}}
    encounter = build_duel("crusade", None, weapon, b=wounded, options=options)
    assert is_marked(encounter, [20]) is expected
    assert get_marked_chance(encounter) == Fraction(50, 100) * expected
    action = {"target": "enemy", "effects": [{"damage": 3, "type": "impact"}]}
    encounter = build_duel("crusade", {"action": action}, b=wounded, options=options)
    assert get_marked_chance(encounter, "a use knack b") == expected


@pytest.mark.rule("cr.zealous")
def test_zealous_hatred_gives_the_critical_table_its_hit():
    effects = [{"condition": "marked", "when": {"damage_type": "impact", "location": "head"}}]
    options = {"critical_table": [{"roll": 1, "effects": effects}]}
    encounter = build_duel("crusade", None, {"damage": "1d10"}, options=options)
    assert (is_marked(encounter, [20, 10, 1]), is_marked(encounter, [25, 10, 1])) == (True, False)


@pytest.mark.rule("homebrew.effect")
@pytest.mark.parametrize(
    ("ruleset", "when", "expected"),
    [
        ("saga", {"critical": True}, Fraction(1, 20)),
        ("dodge-parry", {"if": "total >= 18"}, Fraction(3, 20)),
        ("crusade", {"if": "degrees >= 3"}, Fraction(30, 100)),
        ("startroid", {"kind": "melee", "damage_type": "pierce"}, 1),
        ("startroid", {"kind": "ranged"}, 0),
    ],
)
def test_a_weapons_effects_read_its_hit(ruleset, when, expected):
    weapon = {"effects": [{"condition": "marked", "when": when}]}
    assert get_marked_chance(build_duel(ruleset, None, weapon)) == expected


@pytest.mark.rule("homebrew.effect")
def test_a_saga_hit_keeps_the_limb_that_was_aimed_at():
    encounter = build_duel("saga", build_trigger("hit", {"location": "head"}))
    assert is_marked(encounter, [19, 1], "a attack b limb=head")
    assert not is_marked(encounter, [19, 1])


@pytest.mark.rule("homebrew.modifier")
@pytest.mark.parametrize("ruleset", ["saga", "dodge-parry"])
def test_a_fixed_modifier_knows_its_roll(ruleset):
    def get_hit_chance(**fields):
        feat = {"modifiers": [{"to": "attack", "value": 3} | fields]}
        return fracas.odds(build_duel(ruleset, feat), "a attack b").targets["b"].hit

    assert get_hit_chance(when={"test": "attack"}) == get_hit_chance() > get_hit_chance(value=0)


@pytest.mark.rule("homebrew.effect")
def test_a_group_effect_with_no_other_creature_tests_each_member():
    effect = {"to": "enemies", "condition": "marked", "when": {"opponent_condition": "prone"}}
    prone = {"id": "c", "side": "blue", "at": "E2", "conditions": ["prone"], "initiative": 5}
    encounter = build_duel("saga", {"action": {"effects": [effect]}}, others=[prone])
    assert [is_marked(encounter, [], "a use knack", target) for target in "bc"] == [False, True]


@pytest.mark.rule("homebrew.effect")
def test_a_startroid_power_has_effects_on_a_group():
    power = {
        "id": "howl",
        "range": "personal",
        "effects": [{"to": "enemies", "condition": "marked"}],
    }
    assert is_marked(build_duel("startroid", a={"powers": [power]}), [], "a attack power=howl")


@pytest.mark.rule("homebrew.uses")
def test_a_weapons_trait_brings_its_pool():
    trigger = {"on": "hit", "spend": "charges", "effects": ["marked"]}
    define = {"traits": [{"id": "charged", "pools": {"charges": "rank"}, "triggers": [trigger]}]}
    encounter = build_duel("dodge-parry", None, {"traits": ["charged(2)"]}, define=define)
    assert is_marked(encounter, [19, 1])


@pytest.mark.rule("homebrew.modifier")
def test_half_of_strength_is_added_to_damage():
    def compute_damage(value):
        encounter = build_duel(
            "dodge-parry", {"modifiers": [{"to": "damage", "value": value}]}, a={"str": 5}
        )
        return fracas.odds(encounter, "a attack b").targets["b"].damage

    assert compute_damage("1/2*str") == compute_damage(2) != compute_damage(0)


@pytest.mark.rule("st.cm")
@pytest.mark.parametrize("formula", ["rank/4", "min(1, 1/4*rank)", "1/4 + rank/2 - 1/2"])
def test_a_formula_for_the_cm_is_not_rounded(formula):
    def compute_damage(feat):
        encounter = build_duel("startroid", feat, {"damage": "8"})
        return fracas.odds(encounter, "a attack b").targets["b"].damage

    modifiers = {"modifiers": [{"to": "cm", "value": formula}]}
    timed = build_trigger("attack", None, [modifiers | {"to": "self", "until": "this-attack"}])
    assert compute_damage(modifiers) == compute_damage(timed) == {10: 1}
