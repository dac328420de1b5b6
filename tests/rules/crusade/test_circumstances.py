"""What the board does to a test. Unmodified, each standard attack here needs 50."""

import pytest
from common import get_conditions
from rules.crusade.helpers import (
    GUN,
    MISS,
    PISTOL,
    assert_refused,
    build_ally,
    build_enemy,
    build_rows,
    get_target_number,
    list_target_numbers,
    list_verbs,
    start_melee,
    start_shootout,
    take_action,
)

rule = pytest.mark.rule
cases = pytest.mark.parametrize


@rule("cr.darkness", "cr.fog", "cr.readings")
@cases(
    ("char", "ws", "bs", "hide"),
    [("d", 30, 20, 50), ("f", 50, 30, 40), ("*", 50, 30, 30), (".", 50, 50, 30)],
)
def test_darkness_fog_and_smoke(char, ws, bs, hide):
    assert get_target_number(start_melee(rows=build_rows(D3=char))) == ws
    assert get_target_number(start_shootout(rows=build_rows(H3=char))) == bs
    inside = start_shootout({"skills": {"concealment": 0}}, rows=build_rows(C3=char))
    assert (get_target_number(inside), get_target_number(inside, "a hide", "hide")) == (50, hide)


@rule("cr.readings")
@cases(("whose", "ours", "theirs"), [("attacker", 20, 50), ("either", 20, 20)])
def test_whose_square_decides_darkness(whose, ours, theirs):
    assert get_target_number(start_shootout(rows=build_rows(C3="d"), darkness_at=whose)) == ours
    assert get_target_number(start_shootout(rows=build_rows(H3="d"), darkness_at=whose)) == theirs


@rule("cr.terrain")
@cases(("char", "change"), [("~", -10), ("r", -30), ("%", 0)])
def test_rough_ground_hampers_blows_and_evasion_but_not_shots(char, change):
    assert get_target_number(start_melee(rows=build_rows(C3=char))) == 50 + change
    assert get_target_number(start_shootout(rows=build_rows(C3=char))) == 50
    fight = start_melee({}, {"skills": {"dodge": 10}}, rows=build_rows(D3=char))
    events = take_action(fight, "a attack b", 5, MISS, 1, react="always")
    assert (list_target_numbers(events), list_target_numbers(events, "dodge")) == (
        [50],
        [40 + change],
    )


@rule("cr.engaged", "cr.readings")
@cases(
    ("square", "state", "number"),
    [
        ("I4", [], 30),
        ("J3", [], 50),
        ("I3", ["stunned"], 50),
        ("I3", ["helpless"], 50),
        ("I3", ["unaware"], 50),
        ("I3", ["prone"], 30),
    ],
)
def test_shooting_into_a_melee(square, state, number):
    assert (
        get_target_number(start_shootout({}, {}, build_ally("c", square, conditions=state)))
        == number
    )


@rule("cr.engaged")
def test_only_enemies_that_are_up_and_in_reach_engage():
    assert get_target_number(start_shootout({}, {}, build_enemy("c", "I3"))) == 50
    assert get_target_number(start_shootout({}, {}, build_ally("c", "I3", fatigue=9))) == 50
    assert (
        get_target_number(
            start_shootout({}, {}, build_ally("c", "I4"), rows=build_rows(I3="#", H4="#"))
        )
        == 50
    )


@rule("cr.engaged", "cr.readings")
def test_by_option_only_a_blow_engages():
    fight = start_shootout(
        {}, {}, build_ally("c", "I3", initiative=30), adjacent_engaged=False, free_attacks=False
    )
    take_action(fight, "c end")
    assert get_target_number(fight) == 50
    fight.undo()
    take_action(fight, "c attack b", MISS), take_action(fight, "c end")
    assert get_target_number(fight) == 30
    fight.undo()
    take_action(fight, "c move J3 I3"), take_action(fight, "c end")
    assert get_target_number(fight) == 50


@rule("cr.range")
@cases(
    ("reach", "square", "number"),
    [
        (10, "G3", 60),
        (10, "H3", 50),
        (11, "H3", 60),
        (10, "F7", 50),
        (10, "F6", 60),
        (4, "K3", 50),
        (4, "K4", 40),
        (4, "O3", 40),
        (4, "O4", 20),
    ],
)
def test_range_bands(reach, square, number):
    assert (
        get_target_number(start_shootout({"weapons": [GUN | {"range": reach}]}, {"at": square}))
        == number
    )


@rule("cr.point-blank", "cr.guns")
@cases(
    ("reach", "square", "options", "number"),
    [
        (10, "E3", {}, 80),
        (10, "E4", {}, 60),
        (6, "E3", {}, 80),
        (5, "E3", {}, 60),
        (4, "E3", {}, 50),
        (10, "E3", {"range_bonuses_add": True}, 90),
        (10, "E3", {"metres_per_square": 2}, 60),
        (5, "F3", {"metres_per_square": 0.5}, 80),
        (5, "G3", {"metres_per_square": 0.5}, 60),
    ],
)
def test_point_blank(reach, square, options, number):
    assert (
        get_target_number(
            start_shootout({"weapons": [GUN | {"range": reach}]}, {"at": square}, **options)
        )
        == number
    )


@rule("cr.fatigued")
@cases(("fatigue", "change"), [(0, 0), (1, -10), (3, -10)])
def test_any_fatigue_is_ten_off_every_test(fatigue, change):
    tired = {"fatigue": fatigue}
    assert (
        get_target_number(start_melee(tired))
        == get_target_number(start_shootout(tired))
        == 50 + change
    )
    assert get_target_number(start_melee(tired), "a knock-down b", "strength") == 30 + change
    assert list_target_numbers(
        take_action(start_melee({}, tired), "a attack b", 5, MISS, 1, react="always"), "dodge"
    ) == [10 + change]
    assert get_conditions(start_melee(tired), "a") == ["fatigued"] * bool(fatigue)


@rule("cr.ganging")
@cases(
    ("friends", "foes", "number"),
    [(0, 0, 50), (1, 0, 60), (2, 0, 70), (3, 0, 70), (2, 1, 50), (3, 1, 60), (0, 1, 50)],
)
def test_outnumbering(friends, foes, number):
    others = [build_ally(f"f{i}", at) for i, at in enumerate(["E3", "D2", "D4"][:friends])]
    others += [build_enemy("c", "B3")] * foes
    assert get_target_number(start_melee({}, {}, *others)) == number
    assert get_target_number(start_melee({"weapons": [PISTOL]}, {}, *others)) == 60


@rule("cr.high-ground")
@cases(("marks", "number"), [({"C3": "^"}, 60), ({"D3": "^"}, 50), ({"C3": "^", "D3": "^"}, 50)])
def test_higher_ground_helps_blows(marks, number):
    assert get_target_number(start_melee(rows=build_rows(**marks))) == number
    assert get_target_number(start_shootout(rows=build_rows(**marks))) == 50


@rule("cr.prone")
def test_prone():
    prone = {"conditions": ["prone"]}
    assert (get_target_number(start_melee({}, prone)), get_target_number(start_melee(prone))) == (
        60,
        40,
    )
    assert (
        get_target_number(start_shootout({}, prone)),
        get_target_number(start_shootout(prone)),
    ) == (40, 50)
    assert get_target_number(start_shootout({}, prone | {"at": "E3"})) == 80
    assert get_target_number(start_shootout({}, prone | {"at": "F3"})) == 50
    fight = start_melee({}, prone | {"skills": {"dodge": 10}})
    assert list_target_numbers(
        take_action(fight, "a attack b", 5, MISS, 1, react="always"), "dodge"
    ) == [20]


@rule("cr.size", "cr.sizes")
@cases(
    ("size", "options", "number"),
    [(1, {}, 20), (3, {}, 40), (5, {}, 60), (9, {}, 100), (5, {"size_step": 5}, 55)],
)
def test_size_modifies_shots_only(size, options, number):
    fight = start_shootout({}, {"size": size}, **options)
    assert (get_target_number(fight), get_target_number(fight, "a attack b waive=size")) == (
        number,
        50,
    )
    assert get_target_number(start_melee({}, {"size": size})) == 50


@cases(
    ("state", "number"),
    [
        pytest.param("stunned", 70, marks=rule("cr.stunned")),
        pytest.param("unaware", 80, marks=rule("cr.unaware")),
        pytest.param("surprised", 80, marks=rule("cr.unaware")),
    ],
)
def test_the_stunned_and_unaware_are_easy_and_do_not_evade(state, number):
    for make in (start_melee, start_shootout):
        fight = make({}, {"conditions": [state]})
        assert (
            get_target_number(fight, f"a attack b waive={state.replace('surprised', 'unaware')}")
            == 50
        )
        assert list_target_numbers(take_action(fight, "a attack b", 5, 1, react="always")) == [
            number
        ]


@rule("cr.stunned")
def test_the_stunned_take_no_action():
    fight = start_melee({"conditions": ["stunned"]})
    with assert_refused("cr.stunned"):
        fight.act("a attack b")
    assert list_verbs(fight, "a") == {"end"}


@rule("cr.unaware")
@cases(("roll", "char", "number"), [(30, "f", 80), (41, "f", 50), (30, ".", 50)])
def test_hiding_catches_out_those_with_no_clear_view(roll, char, number):
    fight = start_shootout({"skills": {"concealment": 0}}, rows=build_rows(C3=char))
    take_action(fight, "a hide", roll)
    assert list_target_numbers(take_action(fight, "a attack b", MISS)) == [number]
    assert not get_conditions(fight, "a")


@cases(
    ("ruling", "number"),
    [
        ("waive=darkness", 60),
        ("waive=darkness,range", 50),
        ("add=fog,stunned", 30),
        ("add=point-blank", 50),
        ("add=darkness", 30),
        ("bonus=-5", 25),
    ],
)
def test_the_gm_adds_or_waives_any_on_one_roll(ruling, number):
    fight = start_shootout({}, {"at": "G3"}, rows=build_rows(G3="d"))
    assert (get_target_number(fight, f"a attack b {ruling}"), get_target_number(fight)) == (
        number,
        30,
    )


@rule("cr.point-blank", "cr.prone")
def test_a_ruling_on_point_blank_carries_its_consequences():
    assert get_target_number(start_shootout({}, {"at": "E3"}), "a attack b waive=point-blank") == 60
    assert get_target_number(start_shootout({}, {"at": "E3"}), "a attack b waive=range") == 50
    prone = {"conditions": ["prone"]}
    assert (
        get_target_number(start_shootout({}, prone | {"at": "E3"}), "a attack b waive=point-blank")
        == 50
    )
    assert get_target_number(start_shootout({}, prone), "a attack b add=point-blank") == 80
