"""Conditions, maneuvers and the turn."""

import pytest
from common import capture_refusal_rule, get_conditions, get_creature
from rules.saga.helpers import (
    GUN,
    SWORD,
    build_armed_sheet,
    build_duel,
    end_round,
    get_defense,
    list_bonuses,
    measure_attack_bonus,
    measure_damage,
    start_duel,
)

import fracas

rule = pytest.mark.rule


@rule("saga.conditions")
@pytest.mark.parametrize(
    ("names", "dex", "reflex"),
    [
        (["flat-footed"], 3, 12),
        (["flat-footed"], -2, 15),
        (["blinded"], 3, 12),
        (["blinded", "flat-footed"], 3, 12),
        (["helpless", "blinded"], 3, 7),
        (["helpless"], -2, 12),
    ],
)
def test_dexterity_is_lost_from_reflex(names, dex, reflex):
    assert get_defense(start_duel(None, {"conditions": names, "dex": dex, "reflex": 15})) == reflex


@rule("saga.conditions")
@pytest.mark.parametrize(
    ("weapon", "own", "other", "added"),
    [
        (SWORD, ["blinded"], [], -5),
        (SWORD, ["prone"], [], -5),
        (GUN, ["prone"], [], 0),
        (SWORD, [], ["prone"], 5),
        (GUN, [], ["prone"], -5),
        (SWORD, ["kneeling"], [], -2),
        (SWORD, [], ["kneeling"], 2),
        (GUN, [], ["kneeling"], -2),
        (SWORD, [], ["kneeling", "prone"], 5),
    ],
)
def test_conditions_change_attack_rolls(weapon, own, other, added):
    assert (
        measure_attack_bonus(
            start_duel(build_armed_sheet(weapon, {"conditions": own}), {"conditions": other})
        )
        == added
    )


@rule("saga.conditions")
def test_surprise_lasts_until_the_first_turn():
    match = start_duel(None, {"conditions": ["surprised"], "dex": 3})
    assert get_conditions(match) == ["flat-footed", "surprised"]
    assert get_defense(match) == 7
    match.act("a end")
    assert get_conditions(match) == []
    match.act("gm condition a surprised")
    assert get_conditions(match, "a") == ["flat-footed", "surprised"]
    match.act("b end")
    assert get_conditions(match, "a") == []


@rule("saga.conditions")
def test_the_staggered_have_one_standard_action_for_one_turn():
    match = start_duel({"conditions": ["staggered"], "bab": 6})
    assert capture_refusal_rule(match, "a multi b") == "saga.conditions"
    match.act("a move B3")
    assert capture_refusal_rule(match, "a attack b") == "saga.conditions"
    end_round(match)
    assert len(list_bonuses(match.act("a multi b"))) == 2


@rule("saga.conditions")
def test_aiming_ignores_cover_on_the_next_shot_alone():
    assert capture_refusal_rule(start_duel(), "a aim") == "saga.conditions"
    match = start_duel(build_armed_sheet(GUN, burstfire=2), {"at": "E2"}, rows=["...%.."] * 3)
    match.act("a aim")
    end_round(match)
    events = match.act("a burstfire b", dice=[1, 1])
    assert [event.total for event in events if event.label == "against"] == [10, 15]


@rule("saga.conditions", "saga.maneuver")
def test_a_disarmed_weapon_lies_until_it_is_picked_up():
    assert capture_refusal_rule(start_duel(), "a maneuver b kind=disarm") == "saga.conditions"
    assert (
        capture_refusal_rule(start_duel(None, {"at": "D2"}), "a maneuver b kind=trip")
        == "saga.maneuver"
    )
    match = start_duel(None, build_armed_sheet(GUN))
    match.act("a maneuver b kind=disarm", dice=[10])
    match.act("a end")
    assert capture_refusal_rule(match, "b attack a weapon=gun") == "saga.attack"
    match.act("b withdraw E2")
    assert capture_refusal_rule(match, "b pick-up") == "saga.provoke-action"
    match.act("gm place b D2")
    match.act("b pick-up")
    assert (get_creature(match).held, match.state()["marks"]) == ("gun", [])


def start_grab():
    match = start_duel({"fortitude": 14}, {"maneuver_bonus": 2})
    match.act("a maneuver b kind=grab", dice=[10])
    return match


@rule("saga.conditions")
@pytest.mark.parametrize(("face", "after"), [(11, ["grabbed"]), (12, [])])
def test_a_grab_holds_until_an_escape(face, after):
    match = start_grab()
    match.act("a end")
    assert (
        capture_refusal_rule(match, "b move D2")
        == capture_refusal_rule(match, "b withdraw D2")
        == "saga.conditions"
    )
    match.act("b escape", dice=[face])
    assert get_conditions(match) == after


@rule("saga.conditions")
@pytest.mark.parametrize("release", ["a move A2", "gm remove a", "gm set a track=5"])
def test_a_grab_ends_with_its_holder_gone(release):
    match = start_grab()
    match.act(release)
    if match.state()["turn"] == "a":
        match.act("a end")
    assert get_conditions(match) == []


@rule("saga.turn")
def test_initiative_is_the_skill_else_dexterity():
    first = {"initiative": None, "dex": 9, "skills": {"initiative": 0}}
    match = fracas.start(build_duel(first, {"initiative": None, "dex": 2}), dice=[10, 9])
    assert [get_creature(match, name).initiative for name in "ab"] == [10, 11]
    assert match.state()["order"] == ["b", "a"]


@rule("saga.turn")
def test_an_action_trades_down_and_never_up():
    match = start_duel()
    match.act("a move B3")
    match.act("a move B2")
    assert (
        capture_refusal_rule(match, "a move B3")
        == capture_refusal_rule(match, "a attack b")
        == "saga.turn"
    )
    end_round(match)
    match.act("a attack b")
    assert capture_refusal_rule(match, "a attack b") == "saga.turn"
    for _ in range(2):
        match.act("a skill action=swift")
    assert capture_refusal_rule(match, "a skill action=swift") == "saga.turn"


@rule("saga.turn")
def test_a_stored_weapon_is_drawn_freely_only_if_the_option_says_so():
    both = {"weapons": [SWORD, GUN]}
    match = start_duel(both, options={"free_draw": True})
    match.act("a attack b weapon=gun")
    assert (get_creature(match, "a").held, get_creature(match, "a").actions) == (
        "gun",
        ("move", "swift"),
    )
    match = start_duel(both)
    match.act("a retrieve gun")
    assert measure_damage(match, [10, 3]) == 3
    assert (get_creature(match, "a").held, get_creature(match, "a").actions) == ("gun", ("swift",))
