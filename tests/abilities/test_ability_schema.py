"""Each part of the vocabulary, against rolls listed by hand. A plain attack hits on 10 for 1d8."""

from fractions import Fraction

import pytest
from abilities.duels import WEAPONS, enumerate_outcomes, get_damage_odds, load_duel, load_feat_duel
from common import format_events, get_creature_view

import fracas
from fracas.errors import IllegalAction, InputError


def define_modifier(**fields):
    return {"modifiers": [fields]}


def define_trigger(on, *effects, **fields):
    return {"triggers": [{"on": on, "effects": [*effects], **fields}]}


def enumerate_hits(sides, amount):
    return enumerate_outcomes((20, *sides), lambda d20, *faces: amount(*faces) if d20 >= 10 else 0)


@pytest.mark.rule("homebrew.modifier")
@pytest.mark.parametrize(
    ("change", "sides", "amount"),
    [
        ({"value": "rank d4"}, (8, 4, 4), lambda a, b, c: a + b + c),
        ({"value": "weapon_die"}, (8, 8), lambda a, b: a + b),
        ({"value": "max_hp/8 + target.hp/50"}, (8,), lambda a: a + 7),
        ({"value": "min(rank, 1) d4 - 1d2"}, (8, 4, 2), lambda a, b, c: max(1, a + b - c)),
        ({"least_face": "rank + 1"}, (8,), lambda a: max(a, 3)),
        ({"most_face": 6}, (8,), lambda a: min(a, 6)),
        ({"reroll": 2}, (8, 8), lambda a, b: b if a <= 2 else a),
        ({"roll_twice": "worse"}, (8, 8), min),
        ({"spare": 2}, (8, 8, 8), max),
        ({"times": 2}, (8,), lambda a: 2 * a),
        ({"times": "1/2"}, (8,), lambda a: a // 2),
        ({"least": 4}, (8,), lambda a: max(a, 4)),
    ],
)
def test_changes_to_damage(change, sides, amount):
    encounter = load_feat_duel(define_modifier(to="damage", **change), rank="(2)")
    assert get_damage_odds(encounter) == enumerate_hits(sides, amount)


def test_several_dice_rolled_twice_or_again():
    pair = {"weapons": [{"id": "axe", "damage": "2d4"}]}
    twice = load_feat_duel(define_modifier(to="damage", roll_twice="better"), a=pair)
    assert get_damage_odds(twice) == enumerate_hits((4,) * 4, lambda a, b, c, d: max(a + b, c + d))
    again = load_feat_duel(define_modifier(to="damage", reroll=1), a=pair)
    expected = enumerate_hits(
        (4,) * 4, lambda a, b, c, d: (c if a == 1 else a) + (d if b == 1 else b)
    )
    assert get_damage_odds(again) == expected
    fight = fracas.start(again, seed=1)
    fight.act("a attack b", dice=[10, 1, 3, 4])
    assert get_creature_view(fight, "b")["hp"] == 43


def test_extra_damage_joins_the_hit():
    define = {
        "feats": {
            "sneak": define_modifier(to="damage", value="1d4"),
            "hide": define_modifier(to="damage-taken", value=-3),
        }
    }
    encounter = load_duel(define, a={"feats": ["sneak"]}, b={"feats": ["hide"]})
    assert get_damage_odds(encounter) == enumerate_hits((8, 4), lambda a, b: max(0, a + b - 3))


@pytest.mark.parametrize("written", ["proven(3)", "Proven (3)", "proven-3"])
def test_a_rank_on_a_weapons_trait(written):
    weapons = [WEAPONS["dodge-parry"] | {"traits": [written]}, {"id": "club", "damage": "1d8"}]
    proven = {"traits": {"proven": define_modifier(to="damage", least_face="rank")}}
    encounter = load_duel(proven, a={"weapons": weapons})
    assert get_damage_odds(encounter) == enumerate_hits((8,), lambda d8: max(d8, 3))
    assert get_damage_odds(encounter, "a attack b weapon=club") == enumerate_hits(
        (8,), lambda d8: d8
    )


def test_a_held_weapons_trait_counts_in_defence():
    weapons = [WEAPONS["dodge-parry"] | {"traits": ["guard"]}]
    guard = {"traits": {"guard": define_modifier(to="dodge", value=2)}}
    assert get_damage_odds(load_duel(guard, b={"weapons": weapons}))[0] == Fraction(11, 20)
    assert get_damage_odds(load_duel(guard, b={"weapons": weapons, "now": {"held": None}}))[
        0
    ] == Fraction(9, 20)


@pytest.mark.parametrize(
    ("change", "a", "b", "needed"),
    [
        ({"to": "dodge", "of": "opponent", "value": -3}, {}, {}, 7),
        ({"to": "attack", "ignore": "prone"}, {"conditions": ["prone"]}, {}, 10),
        ({"to": "attack", "ignore": "range"}, {"conditions": ["prone"]}, {}, 12),
        ({"to": "parry", "of": "opponent", "deny": True}, {}, {"shield": "tower"}, 10),
        ({"to": "attack", "value": "dodge - 8"}, {}, {}, 8),
        ({"to": "reach", "value": 1}, {}, {"at": "D2"}, 10),
    ],
)
def test_other_numbers(change, a, b, needed):
    assert get_damage_odds(load_feat_duel(define_modifier(**change), a=a, b=b))[0] == Fraction(
        needed - 1, 20
    )


def test_a_number_that_asks_for_itself_ends():
    assert get_damage_odds(load_feat_duel(define_modifier(to="dodge", value="dodge/10"), "b"))[
        0
    ] == Fraction(10, 20)


@pytest.mark.parametrize(
    ("when", "changes", "holds"),
    [
        ({"if": "hp <= max_hp/2"}, {"a": {"now": {"hp": 25}}}, True),
        ({"if": "hp <= max_hp/2"}, {"a": {"now": {"hp": 26}}}, False),
        ({"if": ["hands == 1", "distance < 2"]}, {}, True),
        ({"if": "target.adjacent_enemies >= 2"}, {"c": {"at": "C1"}}, True),
        ({"if": "target.adjacent_enemies >= 2"}, {"c": {}}, False),
        ({"not": {"kind": "melee"}}, {}, False),
        ({"not": [{"kind": "ranged"}, {"beyond": 1}]}, {}, True),
        ({"any": [{"kind": "ranged"}, {"holding": "sword"}]}, {}, True),
        ({"any": [{"kind": "ranged"}, {"holding": "light"}]}, {}, False),
        ({"opponent_trait": "undead"}, {"b": {"traits": ["undead"]}}, True),
        ({"opponent_trait": "undead"}, {}, False),
        ({"facts": {"increment": 0}}, {}, True),
    ],
)
def test_predicates(when, changes, holds):
    encounter = load_feat_duel(define_modifier(to="damage", value=10, when=when), **changes)
    assert get_damage_odds(encounter) == enumerate_hits((8,), lambda d8: d8 + 10 * holds)


def test_the_margin_of_a_hit():
    encounter = load_feat_duel(define_modifier(to="damage", value="margin/5"))
    assert get_damage_odds(encounter) == enumerate_outcomes(
        (20, 8), lambda d, e: e + (d - 10) // 5 if d >= 10 else 0
    )


POWER = {
    "opt_in": {"when": {"kind": "melee"}, "most": "attack"},
    "modifiers": [{"to": "attack", "value": "-rank"}, {"to": "damage", "value": "rank*hands"}],
}


@pytest.mark.rule("homebrew.opt-in")
def test_an_opt_in_counts_only_when_chosen():
    encounter = load_feat_duel(POWER, a={"attack": 4})
    assert get_damage_odds(encounter) == enumerate_outcomes(
        (20, 8), lambda d20, d8: d8 * (d20 >= 6)
    )
    chosen = get_damage_odds(encounter, "a attack b hands=2 with=knack(3)")
    assert chosen == enumerate_outcomes((20, 8), lambda d20, d8: (d8 + 6) * (d20 >= 9))
    fight = fracas.start(encounter, seed=1)
    assert "− 3 knack" in format_events(fight.act("a attack b with=knack(3)", dice=[9, 1]))
    assert (get_creature_view(fight, "b")["hp"], get_creature_view(fight, "a")["conditions"]) == (
        46,
        [],
    )


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("a attack b with=knack(5)", "from 1 to 4"),
        ("a attack b with=knack(0)", "from 1 to 4"),
        ("a attack b with=knak", "did you mean 'knack'"),
        ("a attack b with=knack,knack", "twice"),
        ("a maneuver b kind=trip with=knack", "does not suit"),
    ],
)
def test_an_opt_in_is_refused(action, reason):
    with pytest.raises(IllegalAction, match=reason):
        fracas.start(load_feat_duel(POWER, a={"attack": 4}), seed=1).act(action)


def test_an_opt_in_has_its_price():
    priced = {"opt_in": {"cost": "move", "spend": {"ki": 2}}} | define_modifier(
        to="damage", value=1
    )
    fight = fracas.start(load_feat_duel(priced, a={"pools": {"ki": 3}}), seed=1)
    fight.act("a attack b with=knack")
    assert (
        get_creature_view(fight, "a")["actions"],
        get_creature_view(fight, "a")["pools"]["ki"]["left"],
    ) == ([], 1)
    fight.act("gm set a actions=[attack, move]")
    with pytest.raises(IllegalAction, match="takes 2 of ki"):
        fight.act("a attack b with=knack")


def test_choices_list_opt_ins_and_uses():
    encounter = load_feat_duel(POWER, a={"attack": 4, "talents": ["mend"]})
    result = {choice.action: choice for choice in fracas.choices(encounter, "a")}
    assert [(opt_in["id"], opt_in["most"]) for opt_in in result["a attack b"].opt_ins] == [
        ("knack", 4)
    ]
    assert {item.opted for item in result.values()} == {None, "knack(2)", "knack(4)"}
    assert not result["a maneuver b kind=trip"].opt_ins
    mend = result["a use mend a"]
    assert (mend.label, mend.cost) == ("Mend, 2 left", "attack action")


LUCK = define_trigger("roll", {"add": "1d6"}, ask=True, spend="luck")


def test_adding_to_a_roll_after_seeing_it():
    encounter = load_feat_duel(LUCK, a={"pools": {"luck": 1}})
    assert get_damage_odds(encounter) == enumerate_outcomes(
        (20, 6, 8), lambda d20, d6, d8: d8 * (d20 + d6 >= 10)
    )
    fight = fracas.start(encounter, seed=1)
    fight.act("a attack b", dice=[7], react="ask")
    assert "d20 [7]" in fight.question.prompt
    fight.act("yes", dice=[3, 5])
    assert (
        get_creature_view(fight, "b")["hp"],
        get_creature_view(fight, "a")["pools"]["luck"]["left"],
    ) == (45, 0)


@pytest.mark.parametrize(("face", "left"), [(3, 1), (4, 0), (9, 0), (10, 1)])
def test_tactics_spend_on_a_roll_only_where_it_could_help(face, left):
    fight = fracas.start(load_feat_duel(LUCK, a={"pools": {"luck": 1}}), seed=1)
    fight.act("a attack b", dice=[face])
    assert get_creature_view(fight, "a")["pools"]["luck"]["left"] == left


def test_rolling_again():
    again = define_trigger("roll", {"reroll": True}, ask=True, when={"failed": True})
    expected = enumerate_outcomes(
        (20, 20, 8), lambda first, second, d8: d8 * (max(first, second) >= 10)
    )
    assert get_damage_odds(load_feat_duel(again)) == expected


def test_spoiling_an_enemys_roll():
    jinx = define_trigger("roll", {"reduce": "1d4"}, ask=True, of="enemy", within=1)
    assert get_damage_odds(load_feat_duel(jinx, "b")) == enumerate_outcomes(
        (20, 4, 8), lambda a, b, c: c * (a - b >= 10)
    )


def test_cancelling_a_hit_with_a_test_that_gets_harder():
    test = {"name": "reflex", "dc": "total", "bonus": "-5*tries"}
    effect = {"to": "self", "test": test, "success": [{"cancel": True}]}
    encounter = load_feat_duel(define_trigger("being-hit", effect, ask=True, per="round"), "b")
    assert get_damage_odds(encounter) == enumerate_outcomes(
        (20, 20, 8), lambda a, b, d8: d8 * (a >= 10 and b < a)
    )
    fight = fracas.start(encounter, seed=1)
    fight.act("a attack b", dice=[12, 12])
    fight.act("a attack b", dice=[12, 16, 3], force=True)
    assert get_creature_view(fight, "b")["hp"] == 47
    fight.act("a end")
    assert "tries" not in format_events(fight.act("a attack b", dice=[12, 12], force=True))
    assert get_creature_view(fight, "b")["hp"] == 47


def test_reducing_damage_from_a_pool_that_wears_out():
    worn = {"to": "self", "counter": "screen", "by": -5, "when": {"if": "damage > screen"}}
    screen = {"pools": {"screen": "rank"}} | define_trigger(
        "being-damaged", {"reduce": "screen"}, worn
    )
    encounter = load_feat_duel(screen, "b", "(6)")
    assert get_damage_odds(encounter) == enumerate_hits((8,), lambda d8: max(0, d8 - 6))
    fight = fracas.start(encounter, seed=1)
    for d8, hp, left in ((6, 50, 6), (7, 49, 1), (7, 43, 0)):
        fight.act("a attack b", dice=[10, d8], force=True)
        assert (
            get_creature_view(fight, "b")["hp"],
            get_creature_view(fight, "b")["pools"]["screen"]["left"],
        ) == (hp, left)


def test_a_test_follows_only_damage_that_got_through():
    venom = {"test": {"name": "fortitude", "dc": 15}, "failure": [{"damage": "margin"}]}
    define = {
        "feats": {
            "venom": define_trigger("wound", venom),
            "hide": define_modifier(to="damage-taken", value=-4),
        }
    }
    encounter = load_duel(define, a={"feats": ["venom"]}, b={"feats": ["hide"]})
    assert get_damage_odds(encounter) == enumerate_hits(
        (8, 20), lambda d8, save: d8 - 4 + max(0, max(0, 15 - save) - 4) if d8 > 4 else 0
    )


def test_striking_back():
    blow = {"attack": {"kind": "melee", "modifiers": [{"to": "attack", "value": -2}]}}
    encounter = load_feat_duel(define_trigger("missed", blow, ask=True), "b")
    expected = enumerate_outcomes((20, 20, 8), lambda a, b, d8: d8 * (a < 10 and b >= 12))
    assert get_damage_odds(encounter, target="a") == expected


@pytest.mark.parametrize(("at", "offered"), [("A2", True), ("F2", False)])
def test_cleaving_needs_somebody_in_reach(at, offered):
    cleave = define_trigger("fell", {"to": "another", "attack": {"kind": "melee"}}, ask=True)
    fight = fracas.start(load_feat_duel(cleave, b={"hp": 4}, c={"side": "blue", "at": at}), seed=1)
    if offered:
        expected = enumerate_outcomes(
            (20, 8, 20, 8), lambda a, b, c, d: d * (a >= 10 and b >= 4 and c >= 10)
        )
        assert get_damage_odds(fight, target="c") == expected
    fight.act("a attack b", dice=[10, 4], react="ask")
    assert bool(fight.question) == offered


@pytest.mark.rule("homebrew.chain")
@pytest.mark.parametrize("effect", [{"damage": 1}, {"attack": {"damage": 1}}])
def test_triggers_that_set_each_other_off_end(effect):
    sure = {"feats": ["knack"], "attack": 30, "hp": 100}
    fight = fracas.start(load_feat_duel(define_trigger("wounded", effect), a=sure, b=sure), seed=1)
    for before in (200, 187):
        assert "12 times" in format_events(fight.act("a attack b", dice=[10, 1], force=True))
        assert (
            get_creature_view(fight, "a")["hp"] + get_creature_view(fight, "b")["hp"] == before - 13
        )


@pytest.mark.rule("homebrew.action")
def test_an_item_is_used_up():
    potion = {"action": {"per": "item", "effects": [{"heal": "1d4 + max_hp/10"}]}}
    hurt = {"items": ["potion(2)", "potion"], "now": {"hp": 1}}
    fight = fracas.start(load_duel({"items": {"potion": potion}}, a=hurt), seed=1)
    for _ in range(3):
        fight.act("a use potion", dice=[2])
    assert (get_creature_view(fight, "a")["hp"], get_creature_view(fight, "a")["uses"]) == (
        22,
        {"potion": 0},
    )
    with pytest.raises(IllegalAction, match="no use"):
        fight.act("a use potion")


def test_an_area_with_a_save_and_terrain_for_a_time():
    save = {"test": {"name": "reflex", "dc": 12}, "failure": [{"damage": "1d4"}]}
    smoke = {"terrain": {"kind": "smoke", "radius": 1, "rounds": 2}}
    bomb = {"action": {"target": "area", "burst": 1, "range": 4, "effects": [save, smoke]}}
    encounter = load_feat_duel(bomb)
    assert get_damage_odds(encounter, "a use knack D2") == enumerate_outcomes(
        (20, 4), lambda d, e: e * (d < 12)
    )
    fight = fracas.start(encounter, seed=1)
    fight.act("a use knack E2")
    seen = []
    for name in "abab":
        seen.append(fight.scene.board.get_terrain((5, 2)).name)
        fight.act(f"{name} end")
    assert [*seen, fight.scene.board.get_terrain((5, 2)).name] == ["smoke"] * 4 + ["floor"]


def test_an_abilitys_own_attack():
    bolt = {"action": {"target": "enemy", "effects": [{"attack": {"damage": "1d6+int"}}]}}
    encounter = load_feat_duel(bolt, a={"int": 3}, b={"at": "H2"})
    assert get_damage_odds(encounter, "a use knack b") == enumerate_hits((6,), lambda d6: d6 + 3)
    encounter = load_feat_duel(bolt, ruleset="startroid", a={"int": 3}, b={"at": "H2"})
    assert get_damage_odds(encounter, "a use knack b") == enumerate_outcomes(
        (6,), lambda d6: d6 + 3
    )


def test_immunity_and_actions_gained_and_lost():
    assert (
        not fracas.odds(load_feat_duel({"immune": "prone"}, "b"), "a maneuver b kind=trip")
        .targets["b"]
        .conditions
    )
    quick = define_trigger("turn-start", {"gain": "attack", "lose": "move"})
    assert get_creature_view(fracas.start(load_feat_duel(quick), seed=1), "a")["actions"] == [
        "attack",
        "attack",
    ]


def test_a_timed_formula_survives_the_fight_file(tmp_path):
    boon = {"modifiers": [{"to": "damage", "value": "str d4", "when": {"not": {"if": "hp < 9"}}}]}
    encounter = load_feat_duel({"action": {"target": "ally", "effects": [boon]}}, "c", c={"str": 2})
    with fracas.start(encounter, tmp_path / "f.fracas", seed=1) as fight:
        fight.act("c use knack a", force=True)
    with fracas.Fight.open(tmp_path / "f.fracas") as fight:
        assert get_damage_odds(fight) == enumerate_hits((8, 4, 4), lambda a, b, c: a + b + c)


@pytest.mark.rule("homebrew.test")
@pytest.mark.parametrize(("face", "verdict"), [(8, "succeeds"), (7, "fails")])
def test_a_plain_test(face, verdict):
    keen = define_modifier(to="stealth", value=1)
    fight = fracas.start(load_feat_duel(keen, "b", b={"skills": {"stealth": 4}}), seed=1)
    assert verdict in format_events(fight.act("b test stealth dc=15 bonus=1d4", dice=[face, 2]))
    odds = fracas.odds(fight, "b test stealth dc=15").targets["b"]
    assert odds.tallies["passed"] == enumerate_outcomes((20,), lambda d20: int(d20 + 5 >= 15))
    with pytest.raises(InputError, match="did you mean 'stealth'"):
        fight.act("b test stelth")


@pytest.mark.rule("gm.bonus")
def test_a_bonus_of_dice():
    expected = enumerate_outcomes((20, 4, 8), lambda d20, d4, d8: d8 * (d20 - d4 >= 10))
    assert get_damage_odds(load_duel(), "a attack b bonus=-1d4") == expected
    expected = enumerate_outcomes((8, 4), lambda d8, d4: d8 + d4)
    assert get_damage_odds(load_duel(ruleset="startroid"), "a attack b bonus=1d4") == expected


def test_a_bonus_of_dice_on_a_verb_that_does_not_join_them():
    fight = fracas.start(load_duel(a={"conditions": ["grappled"]}), seed=1)
    fight.act("a escape bonus=1d4", dice=[3, 7])
    assert get_creature_view(fight, "a")["conditions"] == []


@pytest.mark.rule("gm.ruling")
def test_the_gm_damages_several_through_resistance():
    fight = fracas.start(load_duel(ruleset="startroid", b={"armor": {"pierce": 3}}), seed=1)
    fight.act("gm damage a b 1d6 + 1 type=pierce", dice=[6])
    assert [get_creature_view(fight, name)["hp"] for name in "ab"] == [43, 46]
    fight.act("gm damage a b amount=5")
    assert [get_creature_view(fight, name)["hp"] for name in "ab"] == [38, 41]
    with pytest.raises(InputError, match="did you mean 'pierce'"):
        fight.act("gm damage a 3 type=peirce")
    with pytest.raises(InputError, match="no creature 'z'"):
        fight.act("gm damage a z 3")


def test_the_gm_sets_one_pool_and_leaves_the_others():
    fight = fracas.start(load_duel(a={"pools": {"force-points": 5, "ki": 2}}), seed=1)
    for change in ("pools.ki=1", "pools={force-points: 3}", "sheet.pools.ki=4"):
        fight.act(f"gm set a {change}")
    pools = get_creature_view(fight, "a")["pools"]
    assert pools == {"force-points": {"left": 3, "size": 5}, "ki": {"left": 1, "size": 4}}
