"""The four shapes, and the one roll that serves them."""

from fractions import Fraction

import pytest
from common import capture_refusal_rule, get_conditions, get_creature
from rules.saga.helpers import (
    GUN,
    build_armed_sheet,
    build_duel,
    build_enemy,
    compute_odds,
    list_bonuses,
    list_rolls,
    start_duel,
    to_d20_chance,
)

import fracas

rule = pytest.mark.rule
GRENADE = {"id": "grenade", "kind": "thrown", "damage": "2d6", "area": {"splash": 1}}


def capture_area_squares(area, aim, **top):
    match = start_duel(build_armed_sheet(GUN, {"at": "E5"}, area=area), {"at": "A1"}, **top)
    [drawn] = [event for event in match.act(f"a attack {aim}") if event.kind == "area"]
    return " ".join(drawn.squares)


@rule("saga.burst")
def test_a_burst_is_a_block_from_its_top_left_square():
    assert capture_area_squares({"burst": [2, 3]}, "H2") == "H2 I2 H3 I3 H4 I4"
    assert capture_area_squares({"burst": [2, 3]}, "H2 turn=yes") == "H2 I2 J2 H3 I3 J3"
    assert capture_area_squares({"burst": 2}, "H2") == "H2 I2 H3 I3"


@rule("saga.cone", "saga.area-roll")
def test_a_cone_widens_by_two_or_is_a_block_on_a_diagonal():
    assert capture_area_squares({"cone": 3}, "E1") == "C2 D2 E2 F2 G2 D3 E3 F3 E4"
    assert capture_area_squares({"cone": 2}, "F6") == "F6 G6 F7 G7"
    assert (
        capture_refusal_rule(start_duel(build_armed_sheet(GUN, area={"cone": 2})), "a attack B2")
        == "saga.cone"
    )


@rule("saga.line")
def test_a_line_runs_its_length_and_stops_at_a_wall():
    assert capture_area_squares({"line": 4}, "F5") == "F5 G5 H5 I5"
    assert capture_area_squares({"line": 2}, "H8") == "F6 G7"
    assert capture_area_squares({"line": 4}, "F5", rows=[".......#.."] * 6) == "F5 G5"


@rule("saga.splash")
def test_a_splash_reaches_its_radius():
    assert capture_area_squares({"splash": 1}, "H2") == "G1 H1 I1 G2 H2 I2 G3 H3 I3"
    assert capture_area_squares({"splash": 0}, "H2") == "H2"
    assert len(capture_area_squares({"splash": 2}, "I5").split()) == 25


@rule("saga.area-roll")
def test_an_area_needs_line_of_effect_but_not_sight():
    field = [".......=.."] * 6
    assert capture_area_squares({"splash": 1}, "G2", rows=field) == "F1 G1 F2 G2 F3 G3"
    assert capture_area_squares({"splash": 0}, "I2", rows=[".......*.."] * 6) == "I2"
    for area in ({"splash": 1}, {"burst": [2, 2]}):
        assert (
            capture_refusal_rule(
                start_duel(build_armed_sheet(GUN, area=area), rows=field), "a attack I2"
            )
            == "saga.area-roll"
        )


def build_crowd(**top):
    others = (
        build_enemy("c", "F3", reflex=15, dr=2),
        build_enemy("friend", "E2", side="red"),
        build_enemy("far", "H2"),
    )
    return build_duel(
        build_armed_sheet(GRENADE, {"str": 4, "level": 2}), {"at": "F2"}, *others, **top
    )


@rule("saga.area-roll", "saga.damage")
@pytest.mark.parametrize(
    ("face", "miss", "lost"),
    [
        (14, "none", [9, 0, 9, 0]),
        (15, "none", [9, 7, 9, 0]),
        (20, "none", [9, 7, 9, 0]),
        (14, "half", [9, 2, 9, 0]),
    ],
)
def test_one_attack_roll_and_one_damage_roll(face, miss, lost):
    match = fracas.start(build_crowd(options={"area_miss": miss}), seed=1)
    events = match.act("a attack F2", dice=[face, 3, 5])
    assert len(list_rolls(events)) == len(list_rolls(events, "damage")) == 1
    assert [100 - get_creature(match, name).hp for name in ("b", "c", "friend", "far")] == lost


@rule("saga.area-roll")
def test_damage_is_not_rolled_when_all_are_missed():
    assert not list_rolls(
        fracas.start(build_crowd(), seed=1).act("a attack F2", dice=[9]), "damage"
    )


@rule("saga.area-roll")
def test_odds_over_six_are_exact():
    six = [
        build_enemy(f"t{n}", at, reflex=10 + n)
        for n, at in enumerate(["E1", "E2", "E3", "F1", "F3"], 1)
    ]
    result = fracas.odds(build_duel(build_armed_sheet(GRENADE), {"at": "F2"}, *six), "a attack F2")
    assert result.exact
    assert [target.hit for target in result.targets.values()] == [
        to_d20_chance(11 - n) for n in range(6)
    ]
    assert result.targets["t5"].damage[7] == to_d20_chance(6) * Fraction(1, 6)


@rule("saga.area-roll", "saga.range")
@pytest.mark.parametrize(
    ("aim", "counts", "hits"), [("E2", True, 6), ("H2", True, 11), ("E2", False, 11)]
)
def test_cover_is_taken_from_the_origin(aim, counts, hits):
    thrower, options = build_armed_sheet(GRENADE, area={"splash": 2}), {"area_cover": counts}
    encounter = build_duel(thrower, {"at": "G2"}, rows=[".....%..."] * 3, options=options)
    assert compute_odds(encounter, f"a attack {aim}").hit == to_d20_chance(hits)


@rule("saga.range", "saga.splash")
def test_range_is_to_the_square_aimed_at():
    assert list_bonuses(
        start_duel(build_armed_sheet(GRENADE), {"at": "I2"}).act("a attack H2")
    ) == [0]
    assert list_bonuses(
        start_duel(build_armed_sheet(GRENADE), {"at": "I2"}).act("a attack I2")
    ) == [-2]
    assert (
        capture_refusal_rule(start_duel(build_armed_sheet(GRENADE)), "a attack N3") == "saga.range"
    )


@rule("saga.force", "saga.cone")
def test_a_power_s_effects_fall_on_each_that_it_hits():
    wave = {"id": "wave", "defense": "will", "area": {"cone": 2}, "effects": ["prone"]}
    match = start_duel(
        {"powers": [wave]}, None, build_enemy("c", "D1", will=11), build_enemy("d", "D3")
    )
    match.act("a force b", dice=[10])
    assert [get_conditions(match, name) for name in "bcd"] == [["prone"], [], ["prone"]]


@rule("saga.burst")
def test_an_area_targets_squares_and_comes_once():
    match = start_duel(build_armed_sheet(GRENADE, {"bab": 6}), build_armed_sheet(GUN))
    assert capture_refusal_rule(match, "a attack b limb=head") == "saga.limb"
    assert capture_refusal_rule(match, "a attack b.weapon") == "saga.burst"
    assert capture_refusal_rule(match, "a multi b b") == "saga.attacks"
