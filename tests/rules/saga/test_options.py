"""Each option's other value. Those that need a longer story are tested beside their rules."""

import pytest
from common import capture_refusal_rule, get_conditions, get_creature, get_creature_view
from rules.saga.helpers import (
    GUN,
    SWORD,
    build_armed_sheet,
    end_round,
    get_defense,
    list_bonuses,
    list_reactors,
    measure_attack_bonus,
    measure_damage,
    start_duel,
)

from fracas.rules.saga import RULESET

COVER = ["...%.."] * 3
SMOKE = ["....", "..*.", "...."]
FAR = {"at": "E2"}
GUARD = build_armed_sheet(SWORD)
ZAP = {"powers": [{"id": "zap", "damage": "1d6"}]}
SMASH = "a attack b.weapon"


def test_every_default_rule_has_options():
    for rule in RULESET.rules:
        assert rule.core or RULESET.get_rule_options(rule.id), rule.id


@pytest.mark.parametrize(
    ("options", "a", "b", "action", "added"),
    [
        ({"round_toward_zero": True}, {"str": -1}, None, "attack b hands=2", -1),
        ({"range": 2}, build_armed_sheet(GUN), FAR, "attack b", -2),
        ({"range_penalties": [1, 0, 0, 0]}, build_armed_sheet(GUN), FAR, "attack b", 1),
        (
            {"thrown_bands": [1, 2, 3, 4]},
            build_armed_sheet(GUN, kind="thrown"),
            FAR,
            "attack b",
            -5,
        ),
        ({"track_penalties": [-3, -4, -5, -6]}, {"now": {"track": 1}}, None, "attack b", -3),
        ({"blinded_penalty": -8}, {"conditions": ["blinded"]}, None, "attack b", -8),
        ({"prone_modifier": 4}, None, {"conditions": ["prone"]}, "attack b", 4),
        ({"kneeling_modifier": 1}, None, {"conditions": ["kneeling"]}, "attack b", 1),
    ],
)
def test_options_of_the_roll(options, a, b, action, added):
    assert measure_attack_bonus(start_duel(a, b, options=options), f"a {action}") == added


@pytest.mark.parametrize(
    ("options", "b", "action", "defence"),
    [
        ({"weapon_defense": "will"}, {"will": 17}, "attack b", 17),
        ({"maneuver_defense": "reflex"}, {"reflex": 17}, "maneuver b kind=trip", 17),
        ({"helpless_dexterity": -2}, {"conditions": ["helpless"]}, "attack b", 8),
        ({"helpless_keeps_penalty": False}, {"now": {"track": 5}}, "attack b", 5),
        ({"size_modifiers": {"medium": 3}}, {"object": True, "side": None}, "attack b", 8),
        ({"held_bonus": 4}, GUARD, "attack b.weapon", 14),
    ],
)
def test_options_of_the_defence(options, b, action, defence):
    assert get_defense(start_duel(None, b, options=options), f"a {action}") == defence


def test_options_of_cover_and_concealment():
    assert (
        get_defense(start_duel(build_armed_sheet(GUN), FAR, rows=COVER, options={"cover_bonus": 2}))
        == 12
    )
    assert measure_attack_bonus(start_duel(rows=SMOKE, options={"concealment_penalty": -4})) == -4


@pytest.mark.parametrize(
    ("options", "a", "action", "dice", "damage"),
    [
        ({"levels_per_damage": 1}, {"level": 5}, "attack b", [10, 1], 6),
        ({"minimum_damage": 0}, {"str": -3}, "attack b", [15, 1], 0),
        ({"critical_multiplier": 3}, None, "attack b", [20, 4], 12),
        ({"power_criticals": True}, ZAP, "force b", [20, 4], 8),
        ({"unarmed_damage": "2d6"}, {"weapons": []}, "attack b", [10, 6, 5], 11),
    ],
)
def test_options_of_damage(options, a, action, dice, damage):
    assert measure_damage(start_duel(a, options=options), dice, f"a {action}") == damage


@pytest.mark.parametrize(
    ("options", "b", "action", "dice", "after"),
    [
        (
            {"threshold_drops": False},
            {"threshold": 5, "now": {"track": 1}},
            "a attack b",
            [10, 4],
            ["track-1"],
        ),
        ({"injury_divisor": 10}, None, "a attack b heavy=normal", [20, 1, 1, 15, 15], ["track-3"]),
        ({}, GUARD, SMASH, [15, 5], ["sword-disabled"]),
        ({"weapon_hp": 6}, GUARD, SMASH, [15, 5], []),
        ({"weapon_dr": 1}, GUARD, SMASH, [15, 5], []),
        ({"weapon_threshold": 5}, GUARD, SMASH, [15, 5], ["sword-destroyed"]),
    ],
)
def test_options_of_harm(options, b, action, dice, after):
    match = start_duel({"bab": 6}, b, options=options)
    match.act(action, dice=dice)
    assert get_conditions(match) == after


@pytest.mark.parametrize(
    ("options", "b", "action", "dice", "made"),
    [
        ({"tumble_dc": 5}, GUARD, "move A2 tumble=yes", [5], []),
        ({"parkour_dc": 5}, GUARD, "move A2 parkour=yes", [5], []),
        ({"withdraw_divisor": 1}, GUARD, "withdraw B8", [], []),
        ({"unarmed_threatens": True}, None, "move A2", [], ["b"]),
        (
            {"overwatch_bands": 2},
            build_armed_sheet(GUN, FAR | {"feats": ["overwatch"]}, range=2),
            "skill",
            [],
            ["b"],
        ),
        (
            {"combat_reflexes_minimum": 0},
            GUARD | {"feats": ["combat-reflexes"], "now": {"reacted": 1}},
            "skill",
            [],
            [],
        ),
    ],
)
def test_options_of_opportunity(options, b, action, dice, made):
    assert list_reactors(start_duel(None, b, options=options).act(f"a {action}", dice=dice)) == made


def test_options_of_the_turn():
    match = start_duel(
        {"bab": 4}, {"reflex": 40}, options={"bab_per_attack": 2, "multi_penalty": -1}
    )
    assert list_bonuses(match.act("a multi b")) == [4, 3, 2]
    match = start_duel({"now": {"track": 3}}, options={"slowing_step": 3, "recover_steps": 2})
    assert capture_refusal_rule(match, "a move B6") == "saga.track"
    match.act("a recover")
    assert get_creature(match, "a").track == 1
    match = start_duel(
        build_armed_sheet(GUN), options={"costs": {"aim": "swift"}, "shove_squares": 3}
    )
    match.act("a aim")
    match.act("a maneuver b kind=shove", dice=[10])
    assert (get_creature_view(match, "a")["actions"], get_creature_view(match)["at"]) == (
        ["move"],
        "F2",
    )
    match = start_duel({"initiative": None}, options={"initiative_die": "77"})
    assert get_creature(match, "a").initiative == 77


def test_conditions_may_last_longer():
    match = start_duel({"conditions": ["blinded"]}, options={"condition_turns": 2})
    end_round(match)
    assert get_conditions(match, "a") == ["blinded"]
    end_round(match)
    assert get_conditions(match, "a") == []
