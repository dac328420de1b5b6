"""The stock abilities of dodge-parry and startroid, against rolls listed by hand."""

from fractions import Fraction

import pytest
from abilities.duels import enumerate_outcomes, get_damage_odds, load_duel
from common import format_events, get_creature_view

import fracas
from fracas.engine.ruleset import load_ruleset
from fracas.errors import IllegalAction

BOTH = ("dodge-parry", "startroid")
pytestmark = pytest.mark.rule("homebrew.stock")


def start_duel(ruleset, feat, who="a", **changes):
    changes[who] = {"feats": [feat]} | changes.get(who, {})
    return fracas.start(load_duel(ruleset=ruleset, **changes), seed=1)


def pass_turns(fight, *names):
    for name in names:
        fight.act(f"{name} end")


def test_rage_in_dodge_parry():
    fight = start_duel("dodge-parry", "rage")
    assert "default" in format_events(fight.act("a use rage"))
    assert get_damage_odds(fight) == enumerate_outcomes(
        (20, 8), lambda d20, d8: d8 + 2 if d20 >= 10 else 0
    )
    fight.act("a end")
    assert get_damage_odds(fight, "b attack a", "a") == enumerate_outcomes(
        (20, 8), lambda d20, d8: d8 * (d20 >= 9)
    )


def test_rage_in_startroid():
    fight = start_duel("startroid", "rage")
    fight.act("a use rage")
    assert get_damage_odds(fight) == enumerate_outcomes((8,), lambda d8: d8 + 2)
    assert get_creature_view(fight, "a")["stats"]["explosive"] == -1


@pytest.mark.parametrize("ruleset", BOTH)
def test_rage_soaks_ten_and_lasts_five_turns_once_a_fight(ruleset):
    fight = start_duel(ruleset, "rage")
    fight.act("a use rage")
    fight.act("gm damage a 4")
    assert (get_creature_view(fight, "a")["temp_hp"], get_creature_view(fight, "a")["hp"]) == (
        6,
        50,
    )
    pass_turns(fight, *"abababab")
    assert "rage" in get_creature_view(fight, "a")["conditions"]
    pass_turns(fight, *"ab")
    assert (
        get_creature_view(fight, "a")["conditions"],
        get_creature_view(fight, "a")["temp_hp"],
    ) == ([], 0)
    with pytest.raises(IllegalAction, match="no use of rage"):
        fight.act("a use rage")
    fight.act("gm set a temp_hp=10")
    fight.act("gm damage a 13")
    assert (get_creature_view(fight, "a")["temp_hp"], get_creature_view(fight, "a")["hp"]) == (
        0,
        47,
    )


@pytest.mark.parametrize(("at", "reaches"), [("E2", True), ("F2", False)])
def test_blessing_reaches_three_squares(at, reaches):
    priest = {"feats": ["blessing"], "at": at}
    hits = enumerate_outcomes((20, 4, 8), lambda d20, d4, d8: d8 * (d20 + d4 * reaches >= 10))
    assert get_damage_odds(load_duel(c=priest)) == hits
    assert get_damage_odds(load_duel(ruleset="startroid", c=priest)) == enumerate_outcomes(
        (8, 4), lambda d8, d4: d8 + d4 * reaches
    )


def test_blessing_helps_saves_but_not_its_owner_nor_an_enemy():
    hex_ = {"specials": [{"id": "hex", "save": "will", "dc": 15, "damage": 6, "on_save": "none"}]}
    blessed = load_duel(b=hex_, c={"feats": ["blessing"]})
    assert get_damage_odds(blessed, "b special a", "a") == enumerate_outcomes(
        (20, 4), lambda d, e: 6 * (d + e < 15)
    )
    assert get_damage_odds(blessed, "b special c", "c") == enumerate_outcomes(
        (20,), lambda d: 6 * (d < 15)
    )
    assert get_damage_odds(blessed, "b attack a", "a")[0] == Fraction(9, 20)


def test_blessing_takes_typed_dice_after_the_d20_and_ends_with_its_owner():
    fight = start_duel("dodge-parry", "blessing", "c")
    assert "d20 [7] + d4 [3] blessing" in format_events(fight.act("a attack b", dice=[7, 3, 5]))
    assert get_creature_view(fight, "b")["hp"] == 45
    fight.act("gm damage c 50")
    assert get_damage_odds(fight)[0] == Fraction(9, 20)


@pytest.mark.parametrize(
    ("ruleset", "sides", "aimed", "plain"),
    [
        ("dodge-parry", (20, 20, 8), lambda x, y, d8: d8 * (max(x, y) >= 10), [9]),
        ("startroid", (8, 8), max, [3]),
    ],
)
def test_true_aim(ruleset, sides, aimed, plain):
    fight = start_duel(ruleset, "true-aim")
    fight.act("a use true-aim")
    assert "move" not in get_creature_view(fight, "a")["actions"]
    assert get_damage_odds(fight) == enumerate_outcomes(sides, aimed)
    assert "true-aim" in format_events(fight.act("a attack b", dice=[1, 2]))
    pass_turns(fight, *"ab")
    assert "true-aim" not in format_events(fight.act("a attack b", dice=plain))


@pytest.mark.parametrize("ruleset", BOTH)
def test_mend_heals_the_fallen_within_six_squares_twice(ruleset):
    fight = start_duel(ruleset, "mend", c={"at": "I2"})
    fight.act("gm damage c 100")
    with pytest.raises(IllegalAction, match="range of 6"):
        fight.act("a use mend c")
    with pytest.raises(IllegalAction, match="for an ally"):
        fight.act("a use mend b")
    fight.act("gm place c H2")
    assert fracas.odds(fight, "a use mend c").targets["c"].down == 0
    fight.act("a use mend c", dice=[3, 4])
    assert (get_creature_view(fight, "c")["hp"], get_creature_view(fight, "c")["up"]) == (7, True)
    fight.act("gm remove c")
    pass_turns(fight, *"ab")
    fight.act("a use mend")
    pass_turns(fight, *"ab")
    with pytest.raises(IllegalAction, match="no use of mend"):
        fight.act("a use mend")


@pytest.mark.parametrize("ruleset", BOTH)
@pytest.mark.parametrize(
    ("faces", "rises"), [((10, 9, 20, 1, 10), True), ((9, 10, 10, 1, 9), False)]
)
def test_hard_to_kill(ruleset, faces, rises):
    fight = start_duel(ruleset, "hard-to-kill", "b", c={"side": "blue"})
    fight.act("gm damage b 100")
    for face in faces:
        assert "dying" in get_creature_view(fight, "b")["conditions"]
        fight.act("a end", dice=[face])
        if not get_creature_view(fight, "b")["up"]:
            fight.act("c end")
    now = get_creature_view(fight, "b")
    assert (now["up"], "dying" in now["conditions"]) == (rises, False)
    assert now["stats"].get("life", now["hp"]) == rises


@pytest.mark.parametrize("ruleset", BOTH)
def test_the_odds_of_hard_to_kills_last_roll(ruleset):
    fight = start_duel(ruleset, "hard-to-kill", "b", c={"side": "blue"})
    fight.act("gm damage b 100")
    fight.act("gm set b pools.rolls-to-rise=1")
    assert (
        fracas.odds(fight, "a end").targets["b"].down
        == enumerate_outcomes((20,), lambda d: d < 10)[True]
    )


@pytest.mark.parametrize(("at", "less"), [("A2", 3), ("E2", 0)])
def test_interpose_shields_an_adjacent_ally(at, less):
    guarded = load_duel(ruleset="startroid", c={"feats": ["interpose"], "at": at})
    assert get_damage_odds(guarded, "b attack a", "a") == enumerate_outcomes(
        (8,), lambda d8: max(1, d8 - less)
    )


def test_interpose_is_a_question_once_a_round():
    fight = start_duel("startroid", "interpose", "c")
    pass_turns(fight, *"ac")
    fight.act("b attack a", react="ask")
    assert (fight.question.who, fight.question.options) == ("c", ("yes", "no"))
    fight.act("yes", dice=[8])
    assert get_creature_view(fight, "a")["hp"] == 45
    fight.act("b attack a", react="ask", dice=[8], force=True)
    assert (fight.question, get_creature_view(fight, "a")["hp"]) == (None, 37)


@pytest.mark.parametrize(("at", "bonus"), [("G2", 2), ("H2", 0)])
def test_rally(at, bonus):
    torch = {"id": "torch", "damage": 1, "ongoing": {"damage": 3, "type": "anima"}}
    fight = start_duel("startroid", "rally", "c", b={"weapons": [torch]}, c={"at": at})
    chance = enumerate_outcomes((20,), lambda d20: d20 + bonus >= 10)[True]
    assert fracas.odds(fight, "b attack a").targets["a"].means["mean_ongoing"] == 3 / chance
    fight.act("b attack a", force=True)
    fight.act("a end", dice=[10 - bonus])
    assert "ongoing-anima" not in get_creature_view(fight, "a")["conditions"]


@pytest.mark.parametrize(("ruleset", "foe"), [("dodge-parry", "footpad"), ("startroid", "trooper")])
def test_the_party_loads_without_warnings_and_fights(ruleset, foe, tmp_path):
    (tmp_path / "party.yaml").write_text(load_ruleset(ruleset).read_resource("party.yaml"))
    path = tmp_path / "fight.yaml"
    enemies = f"[{{like: {foe}, side: foes, count: 2}}]"
    path.write_text(f"ruleset: {ruleset}\ninclude: [party.yaml]\ncombatants: {enemies}")
    encounter = fracas.load(path)
    party = [sheet for sheet in encounter.sheets if sheet.side == "party"]
    assert (len(party), all(member.feats for member in party), encounter.warnings) == (4, True, ())
    assert fracas.simulate(encounter, 10, tactics="basic").wins["party"] > 0.5


def test_a_groups_own_definition_replaces_the_stock_in_any_list():
    own = {"talents": {"blessing": {"modifiers": [{"to": "damage", "value": 10}]}}}
    assert min(get_damage_odds(load_duel(own, a={"feats": ["blessing"]})).keys() - {0}) == 11
