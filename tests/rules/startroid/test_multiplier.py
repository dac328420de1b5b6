"""The Combat Multiplier, and the maneuvers that raise it."""

import pytest
from common import get_creature_view
from rules.startroid.firing_range import (
    BLADE,
    assert_refused,
    build_blue_sheet,
    build_bonus,
    build_red_sheet,
    define_power,
    measure_damage,
    measure_losses,
    start_fight,
)

rule = pytest.mark.rule
cases = pytest.mark.parametrize

COVER, HAZE = ["..%..."], {"rows": "...f..", "legend": {"f": {"terrain": "floor", "fog": True}}}
HELPLESS = {"conditions": ["helpless"]}


@rule("st.cover", "st.cm")
@cases(
    "where, damage",
    [
        ({"rows": COVER}, 5),
        ({"rows": [".%...."]}, 10),
        ({"map": HAZE}, 7),
        ({"map": HAZE | {"rows": "..%f.."}}, 2),
        ({"map": HAZE, "options": {"round_up": True}}, 8),
        ({"map": HAZE, "options": {"concealment_cm": -0.1}}, 9),
        ({"rows": COVER, "options": {"cover_cm": "-1/5"}}, 8),
        ({"options": {"base_cm": 2}}, 20),
    ],
)
def test_cover_and_concealment(where, damage):
    assert measure_damage(start_fight(**where)) == damage


@rule("st.cm")
def test_the_cm_is_exact():
    assert measure_damage(start_fight(gun={"damage": 30}), "a attack b cm=-2/3") == 10
    assert (
        measure_damage(start_fight({}, {"hp": 200}, gun={"damage": 100}), "a attack b cm=0.15")
        == 115
    )


@rule("st.cm")
def test_a_helpless_target_gives_a_capped_bonus():
    assert measure_damage(start_fight({}, HELPLESS)) == 20
    assert measure_damage(start_fight({}, HELPLESS, options={"helpless_cm": 0.5})) == 15
    assert measure_damage(start_fight({"bonuses": [build_bonus("cm", 1.5)]}, HELPLESS)) == 30


@rule("st.cm")
@cases("sets, others, damage", [(3, [], 30), (0.5, [], 5), (2, [4], 40), (3, [2], 30)])
def test_the_base_is_the_highest_set(sets, others, damage):
    sheet = define_power(cm=sets) | {"bonuses": [build_bonus("cm-base", value) for value in others]}
    assert measure_damage(start_fight(sheet), "a attack b power=p") == damage


@rule("st.cm")
@cases(
    "leader, options, cm",
    [
        (None, {}, 3),
        (None, {"leaderless_cap": 1}, 2),
        ({"int": 3}, {}, 4),
        ({"int": 9}, {}, 5),
        ({"int": 0}, {}, 1),
        ({"int": -2}, {}, 1),
        ({"int": 1, "bonuses": [build_bonus("int", 2)]}, {}, 4),
        ({"int": 3, "now": {"hp": 0}}, {}, 4),
        ({"int": 3, "now": {"life": 0}}, {}, 3),
        ({"int": 3, "side": "blue"}, {}, 3),
        ({"int": 3}, {"leader_caps": False}, 3),
    ],
)
def test_bonuses_are_capped_by_the_leader(leader, options, cm):
    others = [build_red_sheet("c", "A5", leader=True, initiative=0) | leader] if leader else []
    assert (
        measure_damage(
            start_fight({"bonuses": [build_bonus("cm", 4)]}, {}, *others, options=options)
        )
        == 10 * cm
    )


@rule("st.cm", "st.bonuses")
def test_bonuses_stack_and_are_capped_before_penalties():
    assert (
        measure_damage(
            start_fight({"bonuses": [build_bonus("cm", 1, "feat"), build_bonus("cm", 0.5, "feat")]})
        )
        == 20
    )
    sheet = {"bonuses": [build_bonus("cm", 5), build_bonus("cm", -1)]}
    assert measure_damage(start_fight(sheet, rows=COVER)) == 15
    assert measure_damage(start_fight(sheet), "a attack b cm=3") == 50


@rule("st.zero-cm", "st.minimum")
@cases(
    "cm, otherwise, damage",
    [(-0.99, False, 1), (-1, False, 0), (-2, False, 0), (-1, True, 1), (-2, True, 1)],
)
def test_cm_0(cm, otherwise, damage):
    fight = start_fight(gun={"ongoing": {"damage": 3}}, options={"minimum_at_zero_cm": otherwise})
    assert measure_damage(fight, f"a attack b cm={cm}") == damage
    assert get_creature_view(fight)["conditions"] == ["ongoing-pierce"] * damage


@rule("st.maneuvers")
@cases(
    "options, damage, left",
    [({}, 15, ["minor"]), ({"aim_cm": 1, "aim_action": "minor"}, 20, ["move"])],
)
def test_aim(options, damage, left):
    fight = start_fight(options=options)
    fight.act("a maneuver aim")
    assert measure_damage(fight) == damage
    assert get_creature_view(fight, "a")["actions"] == left


@rule("st.maneuvers", "st.multiple", "st.area-rolls")
def test_aim_serves_one_attack_even_if_that_is_an_area():
    fight = start_fight(define_power(attacks=2))
    fight.act("a maneuver aim")
    assert measure_damage(fight, "a attack b power=p") == 25
    fight = start_fight(
        {}, {}, build_blue_sheet("c", "E1"), gun={"kind": "area", "area": {"burst": 1}}
    )
    fight.act("a maneuver aim")
    assert measure_losses(fight, "a attack D1") == {"b": 15, "c": 15}


@rule("st.maneuvers")
def test_aim_ends_with_the_turn():
    fight = start_fight()
    for action in ("a maneuver aim", "a end", "b end"):
        fight.act(action)
    assert measure_damage(fight) == 10


@rule("st.maneuvers", "st.temporary")
@cases(
    "options, more, left",
    [
        ({}, 2, ["standard", "minor"]),
        ({"brace_bonus": 3, "brace_action": "standard"}, 3, ["move", "minor"]),
    ],
)
def test_brace_lasts_until_the_next_turn(options, more, left):
    fight = start_fight(options=options)
    fight.act("a maneuver brace")
    assert get_creature_view(fight, "a")["actions"] == left
    assert get_creature_view(fight, "a")["stats"]["psionic"] == more
    fight.act("a end")
    assert measure_losses(fight, "b attack a") == {"a": 10 - more}
    fight.act("b end")
    fight.act("a begin")
    assert get_creature_view(fight, "a")["stats"]["psionic"] == 0


@rule("st.maneuvers")
@cases(
    "at, ally, damage",
    [
        ("B3", build_red_sheet("c", "D3"), 20),
        ("B2", build_red_sheet("c", "D4"), 20),
        ("B3", build_red_sheet("c", "D4"), 10),
        ("B3", build_red_sheet("c", "E3"), 10),
        ("B3", build_blue_sheet("c", "D3"), 10),
        ("B3", build_red_sheet("c", "D3", now={"life": 0}), 10),
        ("B3", build_red_sheet("c", "D2", space=2), 20),
    ],
)
def test_flank(at, ally, damage):
    assert measure_damage(start_fight({"at": at, "weapons": [BLADE]}, {"at": "C3"}, ally)) == damage


@rule("st.maneuvers")
def test_flank_is_for_melee_needs_no_action_and_counts_once():
    assert measure_damage(start_fight({"at": "C1"}, {}, build_red_sheet("c", "E1"))) == 10
    fight = start_fight(
        {"at": "C1", "weapons": [BLADE]}, {}, build_red_sheet("c", "E1"), options={"flank_cm": 0.5}
    )
    fight.act("a maneuver flank")
    assert len(get_creature_view(fight, "a")["actions"]) == 3
    assert measure_damage(fight) == 15


@rule("st.maneuvers")
def test_maneuvers_are_data():
    close = build_bonus("cm", 1, when={"within": 1})
    define = {
        "maneuvers": [
            {"id": "point-blank", "action": "none", "effects": [{"modifiers": [close]}]},
            {"id": "kick", "action": "minor", "effects": [{"push": 1}]},
        ]
    }
    assert measure_damage(start_fight({"at": "C1"}, define=define)) == 20
    fight = start_fight({"at": "C1"}, define=define)
    fight.act("a maneuver kick b")
    assert_refused(fight, "a maneuver kick b", "st.melee")
    assert_refused(fight, "a maneuver aim b", "st.maneuvers")
    assert measure_damage(fight) == 10
