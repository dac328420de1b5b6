"""Dodge and Parry, and the attacks that fill an area."""

import pytest
from common import get_creature
from rules.crusade.helpers import (
    FRAG,
    GUN,
    KNIFE,
    MISS,
    PISTOL,
    SWORD,
    assert_refused,
    build_ally,
    build_enemy,
    build_rows,
    get_hp_lost,
    get_square,
    list_hit_locations,
    list_target_numbers,
    start_duel,
    start_melee,
    start_shootout,
    take_action,
)

rule = pytest.mark.rule
cases = pytest.mark.parametrize

NIMBLE = {"skills": {"dodge": 10}}
FLAMER = {"id": "flamer", "kind": "basic", "damage": "1d10", "range": 8, "qualities": ["spray"]}


def start_grenade_fight(b=(), *more, **settings):
    return start_shootout({"weapons": [FRAG]}, b, *more, **settings)


@rule("cr.evasion")
@cases(("roll", "taken"), [(40, 0), (41, 5)])
def test_a_dodge_turns_a_hit_into_a_miss(roll, taken):
    fight = start_shootout({}, NIMBLE)
    take_action(fight, "a attack b", 5, roll, *[5] * bool(taken), react="always")
    assert get_hp_lost(fight) == taken


@rule("cr.evasion", "cr.qualities")
@cases(
    ("make", "weapon", "options", "offered"),
    [
        (start_melee, SWORD, {}, ("dodge", "parry", "none")),
        (start_shootout, SWORD, {}, ("dodge", "none")),
        (start_melee, GUN, {}, ("dodge", "none")),
        (start_melee, SWORD | {"qualities": ["unwieldy"]}, {}, ("dodge", "none")),
        (
            start_melee,
            SWORD | {"qualities": ["unwieldy"]},
            {"unwieldy_parries": True},
            ("dodge", "parry", "none"),
        ),
    ],
)
def test_it_is_a_question_after_the_hit_and_before_damage(make, weapon, options, offered):
    fight = make({}, {"weapons": [weapon]}, **options)
    take_action(fight, "a attack b", 5, react="ask")
    assert (fight.question.who, fight.question.options) == ("b", offered)
    take_action(fight, "none", 5)
    assert (get_hp_lost(fight), get_creature(fight, "b").reaction) == (5, True)


@rule("cr.evasion", "cr.turn")
def test_one_evasion_a_round_which_returns_with_the_turn():
    fight = start_shootout(
        {},
        NIMBLE,
        build_ally("c", "C5", weapons=[GUN], initiative=15),
        build_ally("d", "C7", weapons=[GUN]),
    )
    take_action(fight, "a attack b", 5, 1, react="always"), take_action(fight, "a end")
    (
        take_action(fight, "c attack b", 5, 4, react="always"),
        take_action(fight, "c end"),
        take_action(fight, "b end"),
    )
    take_action(fight, "d attack b", 5, 1, react="always")
    assert get_hp_lost(fight) == 4


@rule("cr.test", "cr.qualities", "cr.wielder-parry")
@cases(
    ("weapons", "skills", "options", "number"),
    [
        ([SWORD], {}, {}, 30),
        ([SWORD], {}, {"untrained": -10}, 40),
        ([SWORD], {"parry": 20}, {}, 70),
        ([SWORD | {"qualities": ["balanced"]}], {"parry": 0}, {}, 60),
        ([SWORD | {"qualities": ["unbalanced"]}], {"parry": 0}, {}, 40),
        ([SWORD | {"qualities": ["balanced"]}], {"parry": 0}, {"balanced": 5}, 55),
        ([SWORD | {"qualities": ["unbalanced"]}], {"parry": 0}, {"unbalanced": -5}, 45),
        ([SWORD], {"parry": 10}, {"parry_uses": "ag"}, 40),
        ([PISTOL, SWORD | {"hand": "secondary"}], {"parry": 0}, {}, 50),
        ([KNIFE, SWORD | {"hand": "secondary", "qualities": ["balanced"]}], {"parry": 0}, {}, 60),
    ],
)
def test_parry(weapons, skills, options, number):
    fight = start_melee({}, {"ws": 50, "weapons": weapons, "skills": skills}, **options)
    assert list_target_numbers(take_action(fight, "a attack b", 5, 1, react="always"), "parry") == [
        number
    ]


@rule("cr.test")
def test_dodge_takes_its_characteristic_and_the_gms_modifier():
    fight = start_shootout({}, NIMBLE | {"ws": 50}, dodge_uses="ws")
    assert list_target_numbers(
        take_action(fight, "a attack b evasion=-15", 5, 1, react="always"), "dodge"
    ) == [45]


@rule("cr.wielder-parry")
def test_two_blades_still_parry_once_and_a_stowed_one_not_at_all():
    pair = {
        "weapons": [SWORD, KNIFE | {"hand": "secondary"}],
        "talents": ["two-weapon-wielder-melee"],
        "skills": {"parry": 0},
    }
    fight = start_duel(pair, pair)
    take_action(fight, "a dual b", 5, 1, 1, 4, react="always")
    assert get_hp_lost(fight) == 2
    fight = start_melee({}, {"weapons": [GUN, SWORD]})
    take_action(fight, "a attack b", 5, react="ask")
    assert "parry" not in fight.question.options


@rule("cr.evade-multiple", "cr.multiple-hits")
@cases(
    ("roll", "options", "places"),
    [
        (41, {}, ["body", "body", "right arm"]),
        (31, {}, ["body", "body"]),
        (30, {}, ["body"]),
        (20, {}, []),
        (1, {}, []),
        (30, {"evasion_cancels": "first"}, ["right arm"]),
    ],
)
def test_each_degree_cancels_a_hit(roll, options, places):
    fight = start_shootout({}, NIMBLE, **options)
    assert (
        list_hit_locations(
            take_action(fight, "a attack b mode=full", 5, roll, *[1] * len(places), react="always")
        )
        == places
    )


@rule("cr.evade-multiple")
def test_a_parry_cancels_blows_by_degrees():
    fight = start_melee(
        {"talents": ["lightning-attack"]}, {"weapons": [SWORD], "skills": {"parry": 0}}
    )
    assert (
        len(
            list_hit_locations(
                take_action(fight, "a attack b mode=lightning", 5, 20, 1, react="always")
            )
        )
        == 1
    )


@rule("cr.qualities")
def test_a_blast_hits_all_in_its_radius_with_one_roll():
    crowd = (
        build_enemy("edge", "J3"),
        build_enemy("out", "J4"),
        build_ally("pal", "H5"),
        build_enemy("walled", "H1"),
    )
    rows = build_rows(G2="#", H2="#", I2="#")
    fight = start_grenade_fight({}, *crowd, rows=rows)
    take_action(fight, "a attack H3", 10, 4, 5)
    assert [get_hp_lost(fight, name) for name in ("b", "edge", "out", "pal", "walled")] == [
        6,
        6,
        0,
        6,
        0,
    ]
    with assert_refused("cr.ready"):
        fight.act("a ready frag")
    fight = start_grenade_fight({}, build_enemy("edge", "J3"), blast_rolls_once=False)
    take_action(fight, "a attack b", 10, 4, 5, 2, 2)
    assert (get_hp_lost(fight), get_hp_lost(fight, "edge")) == (6, 1)


@rule("cr.cover", "cr.qualities")
def test_cover_from_a_blast_is_seen_from_its_centre():
    for centre, taken in (("F3", 1), ("J3", 9)):
        fight = start_grenade_fight(rows=build_rows(G3="%"))
        take_action(fight, f"a attack {centre}", 5, 6, 6)
        assert get_hp_lost(fight) == taken


@rule("cr.evade-area")
@cases(("roll", "square", "taken"), [(40, "I3", 0), (41, "H3", 6)])
def test_a_dodge_moves_to_the_edge(roll, square, taken):
    fight = start_grenade_fight(NIMBLE, rows=build_rows(H2="=", H4="=", I2="#", I4="#"))
    take_action(fight, "a attack F3", 10, roll, *[4, 5] * bool(taken), react="always")
    assert (get_square(fight, "b"), get_hp_lost(fight)) == (square, taken)


@rule("cr.evade-area")
@cases(
    ("blast", "centre", "ag", "dives"),
    [
        (2, "H3", 19, False),
        (2, "H3", 20, True),
        (3, "H3", 29, False),
        (3, "H3", 30, True),
        (3, "I3", 19, False),
        (3, "I3", 20, True),
        # √2 from the centre, the edge is 1.6 metres away.
        (3, "I4", 19, False),
        (3, "I4", 20, True),
    ],
)
def test_it_fails_without_a_roll_beyond_ab_metres(blast, centre, ag, dives):
    fight = start_shootout({"weapons": [FRAG | {"blast": blast}]}, {"ag": ag})
    take_action(fight, f"a attack {centre}", 10, *((1,) if dives else (4, 5)), react="always")
    assert (get_hp_lost(fight), get_square(fight, "b") == "H3") == (
        (0, False) if dives else (6, True)
    )


@rule("cr.evade-area", "board.nearest")
def test_the_dodger_chooses_between_edges():
    fight = start_grenade_fight(NIMBLE)
    take_action(fight, "a attack F3", 10, react="ask"), take_action(fight, "dodge", 1, react="ask")
    assert set(fight.question.options) == {"h2", "h4", "i3"}
    take_action(fight, "H4")
    assert get_square(fight, "b") == "H4"


@rule("cr.qualities")
def test_spray_has_no_bs_test_and_each_target_tests_agility():
    crowd = (
        build_enemy("c", "K3"),
        build_enemy("long", "L3"),
        build_enemy("d", "G4"),
        build_enemy("wide", "F4"),
    )
    fight = start_shootout({"weapons": [FLAMER]}, {}, *crowd)
    take_action(fight, "a attack b", 30, 31, 8, 31, 9)
    assert [get_hp_lost(fight, name) for name in ("b", "c", "long", "d", "wide")] == [0, 5, 0, 6, 0]
    fight = start_shootout({"weapons": [FLAMER]}, {}, build_enemy("wide", "F4"), spray_arc=45)
    take_action(fight, "a attack b", 30, 31, 8)
    assert get_hp_lost(fight, "wide") == 5


@rule("cr.evade-area")
def test_spray_can_still_be_dodged():
    fight = start_shootout({"weapons": [FLAMER]}, NIMBLE)
    take_action(fight, "a attack b", 31, 40, react="always")
    assert (get_square(fight, "b") in ("H1", "H5", "G1", "G5", "F2", "F4"), get_hp_lost(fight)) == (
        True,
        0,
    )


def capture_landing_square(fight, *dice, aim="K5"):
    events = take_action(fight, f"a attack {aim}", MISS, *dice)
    return next(event.text.split()[-1] for event in events if "lands at" in event.text)


def start_long_throw(**settings):
    return start_duel({"at": "A5", "weapons": [FRAG]}, {"at": "T1"}, **settings)


@rule("cr.scatter", "cr.scatter-diagram")
@cases(
    ("face", "square"),
    list(enumerate(["M3", "N5", "M7", "K2", "K8", "I3", "I3", "H5", "I7", "I7"], 1)),
)
def test_the_diagram_is_seen_along_the_throw(face, square):
    # A d10 of 6 is 3 metres, which is two squares on a diagonal.
    assert capture_landing_square(start_long_throw(), 6, face) == square


@rule("cr.scatter", "cr.scatter-diagram")
def test_scatter_turns_with_the_throw_and_stops_at_a_wall():
    assert capture_landing_square(start_long_throw(), 2, 5, aim="A9") == "A9"
    assert capture_landing_square(start_long_throw(), 2, 4, aim="A9") == "B9"
    assert capture_landing_square(start_long_throw(), 10, 2) == "P5"
    assert capture_landing_square(start_long_throw(rows=build_rows(N5="#")), 10, 2) == "M5"
    assert capture_landing_square(start_long_throw(scatter_diagram=["short"] * 10), 10, 2) == "F5"


@rule("cr.scatter")
@cases(("faces", "square"), [((2, 5), "M7"), ((8, 8), "H5"), ((4, 1), "K2"), ((5, 2), "K5")])
def test_zero_gravity_rolls_for_each_axis(faces, square):
    assert capture_landing_square(start_long_throw(zero_gravity=True), 6, *faces) == square


@rule("cr.scatter")
def test_a_miss_hurts_what_it_lands_on_and_a_bullet_does_not_scatter():
    fight = start_grenade_fight({}, build_enemy("c", "M3"))
    take_action(fight, "a attack b", MISS, 10, 2, 4, 5)
    assert (get_hp_lost(fight), get_hp_lost(fight, "c")) == (0, 6)
    dart = {"id": "dart", "kind": "thrown", "damage": "1d10", "range": 10}
    fight = start_shootout({"weapons": [dart]}, {}, build_enemy("c", "I3"))
    take_action(fight, "a attack b", MISS, 1, 2, 7)
    assert (get_hp_lost(fight, "c"), fight.state()["marks"][0]["at"]) == (7, "I3")
    take_action(start_shootout(), "a attack b", MISS)


@rule("cr.high-ground", "cr.darkness", "cr.ganging", "cr.terrain", "cr.test")
@cases(
    ("squares", "ally_squares", "expected_parry", "expected_dodge"),
    [
        ({}, [], 50, 30),
        ({"D3": "^"}, [], 60, 30),
        ({"C3": "^"}, [], 50, 30),
        ({"C3": "d", "D3": "d"}, [], 30, 30),
        ({"D3": "r"}, [], 20, 0),
        ({}, ["C2"], 60, 30),
        ({}, ["C2", "C4"], 70, 30),
    ],
)
def test_a_parry_takes_the_circumstances_of_a_ws_test(
    squares, ally_squares, expected_parry, expected_dodge
):
    defender = {"ws": 50, "skills": {"parry": 0, "dodge": 0}, "weapons": [SWORD]}
    allies = [build_enemy(f"ally-{index}", square) for index, square in enumerate(ally_squares)]
    fight = start_melee({}, defender, *allies, rows=build_rows(**squares))
    take_action(fight, "a attack b", 1, react="ask")
    assert list_target_numbers(take_action(fight, "parry", 100, 1), "parry") == [expected_parry]
    fight.undo()
    assert list_target_numbers(take_action(fight, "dodge", 100, 1), "dodge") == [expected_dodge]
