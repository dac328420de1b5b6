"""Blasts, bursts and lines."""

import pytest
from common import get_creature_view
from rules.startroid.firing_range import (
    assert_refused,
    build_blue_sheet,
    build_bonus,
    build_encounter,
    build_red_sheet,
    define_power,
    measure_damage,
    measure_losses,
    start_fight,
)

import fracas

rule = pytest.mark.rule
cases = pytest.mark.parametrize


def build_area(kind, reach=None, **shape):
    return {"kind": kind, "area": shape, "range": reach}


def capture_area_squares(fight, action):
    return {name for event in fight.act(action) if event.kind == "area" for name in event.squares}


def list_block_squares(columns, rows):
    return {f"{column}{row}" for column in columns for row in rows}


@rule("st.burst", "st.area")
def test_burst_1_is_nine_squares():
    assert capture_area_squares(
        start_fight(gun=build_area("area", 6, burst=1)), "a attack E5"
    ) == list_block_squares("DEF", "456")


@rule("st.burst", "st.close")
@cases("action", ["a attack", "a attack D4", "a attack a", "a attack b"])
def test_a_close_burst_spares_its_maker(action):
    fight = start_fight(
        {"at": "D4"}, {"at": "F6"}, build_blue_sheet("c", "G4"), gun=build_area("close", burst=2)
    )
    assert measure_losses(fight, action) == {"b": 10}


@rule("st.close")
def test_a_close_origin_is_in_the_makers_space():
    fight = start_fight(
        {"space": 2}, {"at": "C3"}, build_blue_sheet("c", "D1"), gun=build_area("close", burst=1)
    )
    assert_refused(fight, "a attack C2", "st.close")
    assert_refused(fight, "a attack c", "st.close")
    assert measure_losses(fight, "a attack B2") == {"b": 10}


@rule("st.burst")
@cases(
    "kind, spares, lost",
    [("area", None, 10), ("area", True, None), ("close", None, None), ("close", False, 10)],
)
def test_whether_a_burst_spares_its_maker(kind, spares, lost):
    fight = start_fight(define_power(spares_self=spares), gun=build_area(kind, 5, burst=1))
    assert measure_losses(fight, "a attack A1 power=p").get("a") == lost


@rule("st.area")
def test_an_origin_is_within_range_but_its_burst_may_go_beyond():
    gun = build_area("area", 2, burst=1)
    assert measure_damage(start_fight(gun=gun), "a attack C1") == 10
    assert_refused(start_fight(gun=gun), "a attack D1", "st.area")


@rule("st.area")
def test_an_origin_needs_effect_and_not_sight():
    gun = build_area("area", 6, burst=1)
    assert measure_damage(start_fight(gun=gun, rows=[".*...."]), "a attack E1") == 10
    assert_refused(start_fight(gun=gun, rows=[".=...."]), "a attack E1", "st.area")
    assert_refused(start_fight(gun=gun, rows=["..#..."]), "a attack C1", "st.area")
    assert_refused(
        start_fight(gun=gun | {"range": "sight"}, rows=[".*...."]), "a attack E1", "st.area"
    )


@rule("st.origin-effect")
@cases("between, damage", [(".", 10), ("*", 7), ("=", 0), ("#", 0)])
def test_an_area_needs_effect_from_its_origin(between, damage):
    fight = start_fight(
        {}, {"at": "F1"}, gun=build_area("area", 6, burst=2), rows=[f"....{between}.."]
    )
    assert measure_damage(fight, "a attack D1") == damage


@rule("st.origin-effect")
def test_an_area_goes_round_a_corner_that_its_maker_cannot():
    rows = ["....", "###.", "###.", "...."]
    fight = start_fight({}, {"at": "D4"}, gun=build_area("area", 6, burst=3), rows=rows)
    assert_refused(fight, "a attack D4", "st.area")
    assert measure_damage(fight, "a attack D1") == 10


@rule("st.origin-effect")
@cases("affects, hit", [("all", "abc"), ("enemies", "b"), ("allies", "ac")])
def test_affects(affects, hit):
    fight = start_fight(
        {},
        {},
        build_red_sheet("c", "B2"),
        gun=build_area("area", 6, burst=2) | {"affects": affects},
    )
    assert measure_losses(fight, "a attack B1") == dict.fromkeys(hit, 10)


@rule("st.area-rolls")
def test_each_target_has_its_own_roll_and_cm():
    gun = build_area("area", 6, burst=1) | {"damage": "1d6"}
    fight = start_fight(
        {}, {}, build_blue_sheet("c", "E2", space=2, conditions=["helpless"]), gun=gun
    )
    assert measure_losses(fight, "a attack E2", dice=[3, 5]) == {"b": 3, "c": 10}


@rule("st.area-rolls", "st.cm")
def test_an_area_strikes_all_at_once():
    leader = build_red_sheet("c", "C2", leader=True, int=3, hp=1, life=1)
    data = build_encounter(
        {"bonuses": [build_bonus("cm", 3)]}, {}, leader, gun=build_area("area", 6, burst=1)
    )
    data["combatants"].reverse()
    assert measure_damage(fracas.start(data), "a attack D2") == 40


@rule("st.cm", "st.cover")
@cases(
    "origin, options, damage",
    [("D1", {}, 5), ("G1", {}, 10), ("G1", {"cover_from_origin": False}, 5)],
)
def test_cover_is_judged_from_the_origin(origin, options, damage):
    gun = build_area("area", 6, burst=2)
    fight = start_fight({}, {"at": "F1"}, gun=gun, rows=["....%..."], options=options)
    assert measure_damage(fight, f"a attack {origin}") == damage


@rule("st.blast")
@cases(
    "corner, covered",
    [("E3", list_block_squares("EFG", "345")), ("A1", list_block_squares("ABC", "123"))],
)
def test_a_blast_is_a_block_beside_the_origin(corner, covered):
    assert (
        capture_area_squares(
            start_fight({"at": "D4"}, gun=build_area("close", blast=3)), f"a attack {corner}"
        )
        == covered
    )


@rule("st.blast")
@cases("corner", ["F3", "D3", "B2", "D6"])
def test_a_blast_neither_covers_its_origin_nor_leaves_a_gap(corner):
    assert_refused(
        start_fight({"at": "D4"}, gun=build_area("close", blast=3)),
        f"a attack {corner}",
        "st.blast",
    )


@rule("st.blast")
def test_a_blast_aimed_at_a_creature_covers_it_if_it_can():
    gun = build_area("close", blast=3)
    assert measure_damage(start_fight({"at": "D4"}, {"at": "G5"}, gun=gun)) == 10
    assert_refused(start_fight({"at": "D4"}, {"at": "H5"}, gun=gun), "a attack b", "st.blast")


@rule("st.blast", "st.area")
def test_an_area_blast_lies_beside_an_origin_in_range():
    gun = build_area("area", 3, blast=2)
    assert capture_area_squares(start_fight(gun=gun), "a attack E1") == list_block_squares(
        "EF", "12"
    )
    assert_refused(start_fight(gun=gun), "a attack F1", "st.area")
    assert_refused(start_fight(gun=gun), "a attack E1 origin=C1", "st.blast")


@rule("st.line")
@cases(
    "width, aim, covered",
    [
        (1, "E4", list_block_squares("EFGHI", "4")),
        (1, "I4", list_block_squares("EFGHI", "4")),
        (1, "F6", {"E5", "F6", "G7", "H8", "I9"}),
        (2, "E4", list_block_squares("EFGHI", "45")),
        (3, "D5", list_block_squares("CDE", "56789")),
    ],
)
def test_a_line_aimed_at_a_creature_runs_its_whole_range(width, aim, covered):
    fight = start_fight({"at": "D4"}, {"at": aim}, gun=build_area("close", 5, line=width))
    assert capture_area_squares(fight, "a attack b") == covered


@rule("st.line")
@cases(
    "width, aim, covered",
    [
        (1, "E4", {"E4"}),
        (1, "I4", list_block_squares("EFGHI", "4")),
        (1, "F6", {"E5", "F6"}),
        (3, "D6", list_block_squares("CDE", "56")),
    ],
)
def test_a_line_aimed_at_a_square_ends_there(width, aim, covered):
    fight = start_fight({"at": "D4"}, {"at": aim}, gun=build_area("close", 5, line=width))
    assert capture_area_squares(fight, f"a attack {aim}") == covered


@rule("st.line")
def test_a_line_is_aimed_at_a_square_in_range():
    fight = start_fight(
        {}, {"at": "F1"}, build_blue_sheet("c", "G1"), gun=build_area("close", 5, line=1)
    )
    assert_refused(fight, "a attack G1", "st.line")
    assert_refused(fight, "a attack A1", "st.line")
    assert measure_losses(fight, "a attack E1") == {}
    fight.undo()
    assert measure_losses(fight, "a attack F1") == {"b": 10}


@rule("st.line")
def test_a_slanting_line_keeps_to_its_range_where_diagonals_count_two():
    fight = start_fight(
        {}, {"at": "B2"}, gun=build_area("close", 5, line=1), options={"diagonals": "two"}
    )
    assert capture_area_squares(fight, "a attack b") == {"B2", "C3"}


@rule("st.line", "st.area")
def test_an_area_line_runs_from_the_origin_given():
    assert capture_area_squares(
        start_fight(gun=build_area("area", 3, line=1)), "a attack C4 origin=C1"
    ) == list_block_squares("C", "234")


@rule("st.process")
def test_a_powers_effects_on_its_user_happen_once():
    sheet = define_power(effects=[{"to": "self", "heal": 2}, {"push": 1}]) | {"now": {"hp": 50}}
    fight = start_fight(sheet, {}, build_blue_sheet("c", "E2"), gun=build_area("area", 6, burst=1))
    assert measure_losses(fight, "a attack D2 power=p") == {"a": -2, "b": 10, "c": 10}
    assert get_creature_view(fight)["at"] == "E1"


@rule("st.blast")
@cases("at", ["A1", "A2", "B1"])
@cases("tactics", ["basic", "smart"])
def test_a_blast_aimed_at_a_creature_may_hang_over_the_edge(at, tactics):
    fight = start_fight(
        {"at": "B2", "tactics": tactics, "speed": 0}, {"at": at}, gun=build_area("close", blast=3)
    )
    assert measure_losses(fight, "a attack b") == {"b": 10}
    fight.undo()
    fight.auto()
    assert get_creature_view(fight)["hp"] < 100


@rule("st.close")
def test_a_range_of_0_suits_only_what_needs_none():
    assert (
        measure_damage(
            start_fight({}, {"at": "B1"}, gun=build_area("close", 0, burst=1)), "a attack A1"
        )
        == 10
    )
    with pytest.raises(fracas.FileError, match="needs a range"):
        start_fight(define_power(range=0))
