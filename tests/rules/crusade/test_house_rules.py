"""Every number of a core rule is an option, and a changed one is marked where it counts."""

import pytest
from common import get_creature
from rules.crusade.helpers import (
    FRAG,
    GUN,
    MISS,
    PISTOL,
    SWORD,
    build_ally,
    build_enemy,
    build_rows,
    get_hp_lost,
    get_square,
    get_target_number,
    start_duel,
    start_melee,
    start_shootout,
    take_action,
)

from fracas import engine
from fracas.errors import IllegalAction
from fracas.rules.crusade.core_options import CoreOptions
from fracas.rules.crusade.options import CrusadeOptions

rule = pytest.mark.rule
cases = pytest.mark.parametrize

BOTH = ["two-weapon-wielder-ballistic"]
PAIR = {"weapons": [PISTOL, PISTOL | {"id": "second", "hand": "secondary"}], "talents": BOTH}
DEFT = PAIR | {"talents": [*BOTH, "ambidextrous"]}
LIGHTNING = {"talents": ["lightning-attack"]}
SEIZE = [("a grapple b", 5, MISS), ("a end",)]
HOLD = [*SEIZE, ("b end",)]
ATTACK = [("a attack b", MISS)]
PIN = [("a suppress b", MISS, MISS), ("a end",)]


def build_scenario(make, commands, a=(), b=(), *more, **settings):
    def play_scenario(**options):
        fight, events = make(a, b, *more, **settings, **options), []
        for command, *dice in commands:
            try:
                events += fight.act(command, dice=dice, react="always")
            except IllegalAction as error:
                return error.rule, events
        rolls = [(e.label, e.dice, sum(m.value for m in e.modifiers)) for e in events if e.dice]
        state = [(c.at, c.hp, c.fatigue, c.conditions) for c in fight.scene.creatures.values()]
        return (rolls, state, fight.scene.table.layout), events

    return play_scenario


def build_condition_sheet(name):
    return {"conditions": [name]}


EVADE = build_scenario(start_melee, [("a attack b", 5, 1)], {}, build_condition_sheet("prone"))
BURST = build_scenario(start_shootout, [("a attack b mode=full", 1, 5)])
KNOCK = build_scenario(start_duel, [("a knock-down b", 11, MISS)])
WATCH = build_scenario(
    start_shootout, [("a overwatch T3",), ("a trigger b", MISS, 1)], {}, {}, build_enemy("c", "H7")
)
PUNCH = build_scenario(start_duel, [("a attack b", 5, MISS, 9)], {}, {"weapons": [SWORD]})
DUAL = build_scenario(
    start_shootout, [("a dual b c", MISS, MISS)], PAIR, {}, build_enemy("c", "H7")
)
CRUSH = build_scenario(start_duel, [*HOLD, ("a grapple", 5, MISS, 9)])
PUSH = build_scenario(
    start_duel, [*HOLD, ("a grapple option=push", 25, MISS)], {"ag": 90, "size": 5}
)
HELD = ({}, {}, build_ally("c", "D4"))
GANG = build_scenario(start_melee, ATTACK, {}, {}, build_ally("c", "D4"))
MOB = build_scenario(start_melee, ATTACK, {}, {}, build_ally("c", "D4"), build_ally("d", "D2"))
RECOVER = build_scenario(start_shootout, [*PIN, ("b end", MISS)], rows=build_rows(G3="%"))


def build_shot_scenario(square):
    return build_scenario(
        start_shootout,
        ATTACK,
        {"weapons": [GUN | {"range": 6}]},
        {"at": square},
        rows=build_rows(24),
    )


def build_terrain_scenario(char, make, command="a attack b"):
    return build_scenario(make, [(command, MISS)], rows=build_rows(C3=char, D3=char, H3=char))


#: For each option, another value and a scene in which it counts.
CHANGES = {
    "evasion_modifier": (5, EVADE),
    "evasions": (
        2,
        build_scenario(
            start_melee,
            [("a attack b", 5, 1), ("a end",), ("c attack b", 5, 1)],
            {},
            {},
            build_ally("c", "D4", initiative=15),
        ),
    ),
    "dive_times": (0, build_scenario(start_shootout, [("a attack b", 5, 1)], {"weapons": [FRAG]})),
    "evade_hits": (2, BURST),
    "knock_down_moving": (
        5,
        build_scenario(start_duel, [("a move C4",), ("a knock-down b", MISS, MISS)]),
    ),
    "knock_down_degrees": (3, KNOCK),
    "knock_down_damage": ("1d10", KNOCK),
    "knock_down_fatigue": (2, KNOCK),
    "lightning_penalty": (
        0,
        build_scenario(start_melee, [("a attack b mode=lightning", MISS)], LIGHTNING),
    ),
    "lightning_degrees": (
        2,
        build_scenario(start_melee, [("a attack b mode=lightning", 1, MISS)], LIGHTNING),
    ),
    "overwatch_arc": (90, WATCH),
    "overwatch_pinning": (-10, WATCH),
    "unarmed_penalty": (-10, PUNCH),
    "unarmed_damage": ("1d10", PUNCH),
    "unarmed_fatigue": (2, PUNCH),
    "secondary_penalty": (-10, DUAL),
    "two_weapon_penalty": (-10, DUAL),
    "ambidextrous_penalty": (0, build_scenario(start_shootout, [("a dual b", MISS, MISS)], DEFT)),
    "two_gun_spread": (3, DUAL),
    "grappled_bonus": (10, build_scenario(start_duel, [*HOLD, ("c attack b", MISS)], *HELD)),
    "most_assistants": (0, build_scenario(start_duel, [*HOLD, ("c assist a",)], *HELD)),
    "grapple_damage": ("1d10", CRUSH),
    "grapple_fatigue": (2, CRUSH),
    "push_metres": (2, PUSH),
    "push_degree_metres": (2, PUSH),
    "size_degrees": (2, PUSH),
    "slip_modifier": (10, build_scenario(start_duel, [*SEIZE, ("b grapple option=slip", MISS)])),
    "cover_wear": (
        2,
        build_scenario(start_shootout, [("a attack b", 5, MISS, 9)], rows=build_rows(G3="%")),
    ),
    "darkness_ws": (-5, build_terrain_scenario("d", start_melee)),
    "darkness_bs": (-5, build_terrain_scenario("d", start_shootout)),
    "darkness_concealment": (5, build_terrain_scenario("d", start_shootout, "a hide")),
    "fog_bs": (-5, build_terrain_scenario("f", start_shootout)),
    "fog_concealment": (5, build_terrain_scenario("f", start_shootout, "a hide")),
    "difficult_penalty": (-5, build_terrain_scenario("~", start_melee)),
    "arduous_penalty": (-5, build_terrain_scenario("r", start_melee)),
    "engaged_penalty": (-5, build_scenario(start_shootout, ATTACK, {}, {}, build_ally("c", "H4"))),
    "short_range_divisor": (1, build_shot_scenario("H3")),
    "short_range_bonus": (5, build_scenario(start_shootout, ATTACK, {}, {"at": "G3"})),
    "long_range_times": (1, build_shot_scenario("J3")),
    "long_range_penalty": (-5, build_shot_scenario("P3")),
    "extreme_range_times": (2, build_shot_scenario("P3")),
    "extreme_range_penalty": (-5, build_shot_scenario("V3")),
    "point_blank_metres": (3, build_scenario(start_shootout, ATTACK, {}, {"at": "F3"})),
    "point_blank_margin": (
        0,
        build_scenario(start_shootout, ATTACK, {"weapons": [GUN | {"range": 5}]}, {"at": "E3"}),
    ),
    "point_blank_bonus": (5, build_shot_scenario("E3")),
    "fatigue_penalty": (-5, build_scenario(start_melee, ATTACK, {"fatigue": 1})),
    "ganging_odds": (1, build_scenario(start_melee, ATTACK)),
    "ganging_bonus": (5, GANG),
    "ganging_3_odds": (4, MOB),
    "ganging_3_bonus": (5, MOB),
    "helpless_rolls": (
        3,
        build_scenario(start_melee, [("a attack b", 1, 1)], {}, build_condition_sheet("helpless")),
    ),
    "high_ground_bonus": (5, build_scenario(start_melee, ATTACK, rows=build_rows(C3="^"))),
    "prone_target_ws": (5, EVADE),
    "prone_target_bs": (
        -5,
        build_scenario(start_shootout, ATTACK, {}, build_condition_sheet("prone")),
    ),
    "prone_ws": (-5, build_scenario(start_melee, ATTACK, build_condition_sheet("prone"))),
    "prone_evasion": (-5, EVADE),
    "stunned_bonus": (5, build_scenario(start_melee, ATTACK, {}, build_condition_sheet("stunned"))),
    "unaware_bonus": (5, build_scenario(start_melee, ATTACK, {}, build_condition_sheet("unaware"))),
    "scatter_distance": (
        "2d10",
        build_scenario(start_shootout, [("a attack N3", MISS, 2, 2)], {"weapons": [FRAG]}),
    ),
    "pinning_modifier": (5, RECOVER),
    "pinned_penalty": (-5, build_scenario(start_shootout, ATTACK, build_condition_sheet("pinned"))),
    "unpinning_modifier": (5, RECOVER),
    "unpinning_bonus": (5, RECOVER),
}


@cases(
    "name", [name for name in CoreOptions.model_fields if name not in engine.Options.model_fields]
)
def test_each_option_changes_what_happens(name):
    value, play = CHANGES[name]
    (default, before), (changed, after) = play(), play(**{name: value})
    assert default != changed
    cited = CrusadeOptions.model_fields[name].json_schema_extra["rule"]
    assert not any(event.house_rules for event in before)
    assert changed == cited or any(cited in event.house_rules for event in after)


@rule("cr.darkness", "cr.point-blank")
def test_changed_modifiers_give_the_number_to_roll():
    assert (
        get_target_number(start_shootout(rows=build_rows(H3="d"), darkness_bs=-15)) == 40 + 10 - 15
    )
    assert (
        get_target_number(
            start_shootout({}, {"at": "F3"}, point_blank_metres=3, point_blank_bonus=25)
        )
        == 75
    )
    assert get_target_number(start_shootout({}, {"at": "G3"}, point_blank_metres=3)) == 60


@rule("cr.evasion")
def test_two_evasions_a_round_and_no_third():
    others = build_ally("c", "D4", initiative=15), build_ally("d", "D2", initiative=14)
    fight = start_melee({}, {}, *others, evasions=2)
    for name in "ac":
        (
            take_action(fight, f"{name} attack b", 5, 1, react="always"),
            take_action(fight, f"{name} end"),
        )
    take_action(fight, "d attack b", 5, 1, react="always")
    assert not get_creature(fight, "b").reaction


@rule("cr.grapple-control")
def test_changed_grapple_numbers():
    fight = start_duel({"ag": 90}, grapple_damage="1d10+1", grapple_fatigue=2, push_metres=3)
    take_action(fight, "a grapple b", 5), take_action(fight, "a end"), take_action(fight, "b end")
    take_action(fight, "a grapple", 30, MISS, 6)
    assert (get_hp_lost(fight), get_creature(fight, "b").fatigue) == (6 + 1 + 3 - 3, 2)
    fight.undo()
    take_action(fight, "a grapple option=push", 30, MISS)
    assert get_square(fight, "b") == "H3"
