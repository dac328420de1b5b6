"""One vocabulary of feats, conditions and effects means the same in every ruleset."""

from fractions import Fraction

import pytest
from common import get_creature_view
from engine.tables import SWORD, play_actions, start_table

import fracas
from fracas.engine.state.codec import dump_scene
from fracas.engine.turns import autoplay

rule = pytest.mark.rule
#: For each game: what makes a sheet, a melee and a ranged weapon, and a trait of the first.
GAMES = {
    "dodge-parry": (
        {},
        {"kind": "melee", "damage": "1d4", "traits": ["light"]},
        {"kind": "ranged", "damage": "1d4"},
        "light",
    ),
    "saga": (
        {"threshold": 500},
        {"kind": "melee", "damage": "1d4", "traits": ["lightsaber"]},
        {"kind": "ranged", "damage": "1d4"},
        "lightsaber",
    ),
    "startroid": (
        {"life": 500},
        {"kind": "melee", "damage": "10", "type": "pierce", "tags": ["keen"], "crit": 20},
        {"kind": "ranged", "damage": "10", "type": "pierce", "range": 10},
        "keen",
    ),
    "crusade": (
        {"ws": 50, "bs": 50, "t": 5, "s": 5},
        {"kind": "melee", "damage": "1d10", "qualities": ["balanced"], "hand": "primary"},
        {"kind": "pistol", "damage": "1d10", "range": 30, "clip": 9, "hand": "secondary"},
        "balanced",
    ),
}
MARKED = {"id": "marked"}
STAB, SHOOT = "a attack b weapon=blade", "a attack b weapon=gun"


@pytest.fixture(params=GAMES)
def game(request):
    return request.param


def build_duel(game, feature=(), a=(), b=(), conditions=(), kind="feats"):
    """`a` has the feature, called knack, and it is a's turn."""
    sheet, blade, gun, _ = GAMES[game]
    sheet = sheet | {"hp": 90, "weapons": [blade | {"id": "blade"}, gun | {"id": "gun"}]}
    own = {"id": "a", "side": "red", "at": "C1", "initiative": 99, kind: ["knack"]}
    define = {"conditions": [MARKED, *conditions]}
    define[kind] = [*define.get(kind, ()), {"id": "knack", **dict(feature)}]
    return {
        "ruleset": game,
        "map": {"rows": "." * 9},
        "define": define,
        "combatants": [
            sheet | own | dict(a),
            sheet | {"id": "b", "side": "blue", "at": "D1", "initiative": 1} | dict(b),
        ],
    }


def define_trigger(moment, *effects, **trigger):
    return {"triggers": [{"on": moment, "effects": list(effects), **trigger}]}


def compute_odds(data, action=STAB, name="b"):
    return fracas.odds(data, action, react="never").targets[name]


def start_at_first_turn(data):
    fight = fracas.start(data, seed=1)
    if fight.state()["turn"] == "b":
        fight.act("b end")
    return fight


def attack_until_hit(fight, action=STAB):
    """Forces attacks until one wounds b, and returns its events."""
    before = get_creature_view(fight, "b")["hp"]
    for _ in range(20):
        events = fight.act(action, react="never", force=True)
        if get_creature_view(fight, "b")["hp"] < before:
            return events
    pytest.fail("no attack hit")


def list_feat_modifiers(events):
    return [m for event in events for m in event.modifiers if m.label == "knack"]


def define_damage_bonus(**when):
    return {"modifiers": [{"to": "damage", "value": 4} | ({"when": when} if when else {})]}


@rule("homebrew.modifier")
@pytest.mark.parametrize("kind", ["feats", "talents", "items", "conditions"])
def test_a_modifier_is_explained_and_counts_in_odds(game, kind):
    plain, better = build_duel(game, kind=kind), build_duel(game, define_damage_bonus(), kind=kind)
    assert compute_odds(better).mean_damage > compute_odds(plain).mean_damage
    [modifier] = list_feat_modifiers(attack_until_hit(start_at_first_turn(better)))
    assert (modifier.value, modifier.rule) == (4, "homebrew.modifier")
    sheet_bonus = build_duel(game, a={"bonuses": [{"to": "damage", "value": 4}]})
    assert compute_odds(better).damage == compute_odds(sheet_bonus).damage


@rule("homebrew.modifier")
@pytest.mark.parametrize(
    ("when", "action", "changes", "counts"),
    [
        ({"kind": "melee"}, STAB, {}, True),
        ({"kind": "melee"}, SHOOT, {}, False),
        ({"kind": ["melee", "ranged"]}, SHOOT, {}, True),
        ({"trait": "its"}, STAB, {}, True),
        ({"trait": "its"}, SHOOT, {}, False),
        ({"weapon": "gun"}, SHOOT, {}, True),
        ({"weapon": "gun"}, STAB, {}, False),
        ({"within": 3}, SHOOT, {"b": {"at": "F1"}}, True),
        ({"within": 3}, SHOOT, {"b": {"at": "G1"}}, False),
        ({"beyond": 3}, SHOOT, {"b": {"at": "F1"}}, False),
        ({"beyond": 3}, SHOOT, {"b": {"at": "G1"}}, True),
        ({"condition": "marked"}, STAB, {"a": {"conditions": ["marked"]}}, True),
        ({"condition": "marked"}, STAB, {"b": {"conditions": ["marked"]}}, False),
        ({"opponent_condition": "marked"}, STAB, {"b": {"conditions": ["marked"]}}, True),
        ({"opponent_condition": "marked"}, STAB, {"a": {"conditions": ["marked"]}}, False),
        ({"opportunity": False}, STAB, {}, True),
        ({"kind": "melee", "condition": "marked"}, STAB, {}, False),
    ],
    ids=str,
)
def test_predicates(game, when, action, changes, counts):
    when = when | ({"trait": GAMES[game][3]} if "trait" in when else {})
    expected = build_duel(game, define_damage_bonus() if counts else {}, **changes)
    result = build_duel(game, define_damage_bonus(**when), **changes)
    assert compute_odds(result, action).damage == compute_odds(expected, action).damage


@rule("homebrew.effect")
def test_hit_miss_and_critical(game):
    def get_chance(moment, **trigger):
        data = build_duel(game, define_trigger(moment, "marked", **trigger))
        data["options"] = {"natural_rolls": True} if game == "dodge-parry" else {}
        return compute_odds(data).conditions.get("marked", 0)

    lands = compute_odds(build_duel(game)).hit
    assert get_chance("hit") == lands > 0
    assert get_chance("miss") == 1 - lands
    assert 0 < get_chance("critical") <= Fraction(1, 10)
    assert get_chance("hit", when={"weapon": "gun"}) == 0


@rule("homebrew.effect")
def test_damage_and_healing(game):
    plain = compute_odds(build_duel(game))
    extra = compute_odds(build_duel(game, define_trigger("hit", {"damage": "1d4"})))
    assert extra.mean_damage == plain.mean_damage + plain.hit * Fraction(5, 2)
    for hp, healed in ((50, 53), (89, 90)):
        fight = start_at_first_turn(
            build_duel(game, define_trigger("hit", {"to": "self", "heal": 3}), {"now": {"hp": hp}})
        )
        attack_until_hit(fight)
        assert get_creature_view(fight, "a")["hp"] == healed


@rule("homebrew.effect")
@pytest.mark.parametrize(
    ("effect", "start", "squares"),
    [
        ({"push": 2}, "E1", ("C1", "G1")),
        ({"pull": 5}, "G1", ("C1", "D1")),
        ({"to": "self", "push": 1}, "E1", ("B1", "E1")),
    ],
)
def test_forced_movement(game, effect, start, squares):
    fight = start_at_first_turn(build_duel(game, define_trigger("hit", effect), b={"at": start}))
    attack_until_hit(fight, SHOOT)
    assert (get_creature_view(fight, "a")["at"], get_creature_view(fight, "b")["at"]) == squares


def pass_turn(fight):
    """Ends this turn, and returns whose the next is, once it has begun."""
    fight.act(f"{fight.state()['turn']} end")
    turn = fight.state()["turn"]
    if fight.encounter.ruleset.by_side:
        fight.act(f"{turn} begin")
    return turn


@rule("homebrew.effect")
@pytest.mark.parametrize(
    ("timing", "during"),
    [
        ({"until": "this-turn"}, ""),
        ({"until": "start"}, ""),
        ({"until": "end"}, "b"),
        ({"until": "start", "of": "user"}, "b"),
        ({"until": "end", "of": "user"}, "ba"),
        ({"turns": 2}, "bab"),
        ({}, "baba"),
        ({"to": "self", "until": "end"}, "ba"),
        ({"to": "self", "until": "end", "of": "target"}, "b"),
    ],
    ids=str,
)
def test_a_timed_condition(game, timing, during):
    fight = start_at_first_turn(
        build_duel(game, define_trigger("hit", {"condition": "marked", **timing}))
    )
    bearer = "a" if "to" in timing else "b"
    attack_until_hit(fight)
    assert "marked" in get_creature_view(fight, bearer)["conditions"]
    seen = [
        pass_turn(fight) * ("marked" in get_creature_view(fight, bearer)["conditions"])
        for _ in range(4)
    ]
    assert "".join(seen) == during


@rule("homebrew.effect", "homebrew.modifier")
def test_a_timed_modifier_for_the_next_attack(game):
    effect = {"to": "self", "next_attack": True, **define_damage_bonus()}
    fight = start_at_first_turn(build_duel(game, define_trigger("hit", effect, uses=1)))
    assert list_feat_modifiers(attack_until_hit(fight)) == []
    better = compute_odds(build_duel(game, define_damage_bonus()))
    assert compute_odds(fight).mean_damage == better.mean_damage
    fight.act(STAB, force=True, react="never")
    assert compute_odds(fight).mean_damage == compute_odds(build_duel(game)).mean_damage


@rule("homebrew.effect")
@pytest.mark.parametrize(
    ("moment", "hps"), [("turn-start", [88, 88, 86]), ("turn-end", [90, 88, 88])]
)
def test_a_condition_acts_as_its_bearers_turn_starts_or_ends(game, moment, hps):
    fight = start_at_first_turn(
        build_duel(game, conditions=[{"id": "bleeding", **define_trigger(moment, {"damage": 2})}])
    )
    fight.act("gm condition b bleeding")
    assert [pass_turn(fight) and get_creature_view(fight, "b")["hp"] for _ in range(3)] == hps


@rule("homebrew.effect")
def test_effects_happen_in_the_order_written(game):
    effects = [{"remove": "marked"}, "marked"]
    assert (
        compute_odds(build_duel(game, define_trigger("hit", *effects))).conditions["marked"]
        == compute_odds(build_duel(game)).hit
    )
    assert (
        "marked"
        not in compute_odds(build_duel(game, define_trigger("hit", *reversed(effects)))).conditions
    )


@rule("homebrew.uses")
def test_limited_uses(game):
    fight = start_at_first_turn(
        build_duel(
            game, define_trigger("hit", {"to": "self", "heal": 1}, uses=2), {"now": {"hp": 50}}
        )
    )
    assert [attack_until_hit(fight) and get_creature_view(fight, "a")["hp"] for _ in range(3)] == [
        51,
        52,
        52,
    ]
    fight.act("gm set a used=[]")
    assert attack_until_hit(fight) and get_creature_view(fight, "a")["hp"] == 53
    spent = build_duel(game, define_trigger("hit", "marked", uses=0))
    assert "marked" not in compute_odds(spent).conditions


def test_homebrew_plays_and_simulates_alike(game):
    weaken = {"modifiers": [{"to": "damage", "value": -1, "when": {"kind": "melee"}}], "turns": 3}
    bleed = {"id": "bleeding", **define_trigger("turn-start", {"damage": "1d4"})}
    feature = define_trigger("hit", weaken, {"condition": "bleeding", "until": "end"}, {"push": 1})
    basic = {"tactics": "basic"}
    encounter = fracas.load(build_duel(game, feature, basic, basic, conditions=[bleed]))
    fight, scene = fracas.start(encounter, seed=3), encounter.build_scene()
    assert any(e.label == "bleeding" for events in [*fight.play_out(8)] for e in events)
    scene.set_seed(3)
    autoplay.play_fight(scene, 8)
    assert dump_scene(scene) == dump_scene(fight.scene)


@rule("homebrew.effect")
def test_a_timed_modifier_is_renewed_and_does_not_pile_up():
    crack = {"modifiers": [{"to": "dodge", "value": -1, "when": {"kind": "melee"}}]}
    fight = start_table(a={"weapons": [SWORD | {"effects": [crack]}]})
    play_actions(fight, "a attack b bonus=20", "a end", "b end", "c end", "a attack b bonus=20")
    assert fracas.odds(fight, "a attack b").targets["b"].hit == Fraction(12, 20)


@rule("homebrew.modifier")
def test_a_defenders_predicate_is_about_the_attack_on_it():
    wary = {"to": "dodge", "value": 5, "when": {"weapon": "sword", "opponent_condition": "slowed"}}
    fight = start_table(b={"bonuses": [wary]})
    assert fracas.odds(fight, "a attack b").targets["b"].hit == Fraction(11, 20)
    fight.act("gm condition a slowed")
    assert fracas.odds(fight, "a attack b").targets["b"].hit == Fraction(6, 20)
    assert get_creature_view(fight, "b")["stats"]["Dodge"] == 10


@pytest.mark.parametrize(
    ("feature", "message"),
    [
        ({"modifiers": [{"to": "damgae", "value": 1}]}, "did you mean 'damage'"),
        ({"modifiers": [{"to": "damage", "value": "__import__('os')"}]}, "expected a number"),
        (define_damage_bonus(kind="meele"), "did you mean 'melee'"),
        (define_damage_bonus(condition="markd"), "did you mean 'marked'"),
        (define_trigger("hit", "markd"), "did you mean 'marked'"),
        (define_trigger("sneeze", "marked"), "turn-start"),
        (define_trigger("hit", {"to": "self"}), "an effect needs"),
        (define_trigger("hit", {"damage": 1, "until": "end"}), "can last for a time"),
    ],
)
def test_a_definition_that_means_nothing_is_refused(game, feature, message):
    with pytest.raises(fracas.FileError, match=message):
        fracas.load(build_duel(game, feature))


@rule("homebrew.modifier")
@pytest.mark.parametrize("game", ["saga", "crusade"])
def test_a_predicate_knows_an_attack_of_opportunity(game):
    def get_damage_odds(feature):
        return (
            fracas.odds(build_duel(game, feature), "b move G1", react="always").targets["b"].damage
        )

    assert max(get_damage_odds(define_damage_bonus(opportunity=True))) > max(get_damage_odds({}))
    assert get_damage_odds(define_damage_bonus(opportunity=False)) == get_damage_odds({})
    assert (
        compute_odds(build_duel(game, define_damage_bonus(opportunity=True))).damage
        == compute_odds(build_duel(game)).damage
    )


def test_explanations_cite_a_definitions_own_rule(game):
    feature = (
        define_damage_bonus() | define_trigger("hit", "marked") | {"rule": "House rules, page 2"}
    )
    events = attack_until_hit(start_at_first_turn(build_duel(game, feature)))
    assert [modifier.rule for modifier in list_feat_modifiers(events)] == ["House rules, page 2"]
    assert [event.rule for event in events if "marked" in event.text] == ["House rules, page 2"]
