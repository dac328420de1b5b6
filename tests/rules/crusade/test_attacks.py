"""Tests and degrees, attack modes, locations and guns."""

import pytest
from common import get_creature
from rules.crusade.helpers import (
    GUN,
    KNIFE,
    MISS,
    PISTOL,
    SWORD,
    assert_refused,
    build_enemy,
    build_rows,
    get_hp_lost,
    get_square,
    get_target_number,
    list_hit_locations,
    list_target_numbers,
    start_duel,
    start_melee,
    start_shootout,
    take_action,
)

from fracas.errors import FileError

rule = pytest.mark.rule
cases = pytest.mark.parametrize

BLADES = {"talents": ["swift-attack", "lightning-attack"]}


@rule("cr.test")
@cases(
    ("number", "roll", "hits"),
    [(42, 9, 4), (40, 43, 0), (40, 41, 0), (40, 40, 1), (40, 31, 1), (40, 30, 2)],
)
def test_a_degree_for_success_and_each_full_ten(number, roll, hits):
    fight = start_shootout({"bs": number + 10})
    assert (
        len(list_hit_locations(take_action(fight, "a attack b mode=full", roll, *[1] * hits)))
        == hits
    )


@rule("cr.test")
@cases(
    ("ws", "roll", "options", "hit"),
    [
        (0, 1, {}, True),
        (0, 2, {}, False),
        (200, 99, {}, True),
        (200, 100, {}, False),
        (0, 5, {"always_succeeds": 5}, True),
        (200, 96, {"always_fails": 96}, False),
    ],
)
def test_the_ends_of_the_die_are_certain(ws, roll, options, hit):
    fight = start_melee({"ws": ws}, **options)
    take_action(fight, "a attack b bonus=-20", roll, *[5] * hit)
    assert get_hp_lost(fight) == 5 * hit


@rule("cr.test")
@cases(
    ("bonus", "options", "number"),
    [
        (50, {}, 100),
        (51, {}, 100),
        (49, {}, 99),
        (-70, {}, -20),
        (-71, {}, -20),
        (51, {"modifier_cap": 30}, 70),
    ],
)
def test_modifiers_are_held_to_sixty(bonus, options, number):
    assert get_target_number(start_melee(**options), f"a attack b bonus={bonus}") == number


@rule("cr.test")
def test_the_margin_of_a_degree_is_an_option():
    take_action(start_shootout(degree_margin=20), "a attack b mode=full", 10, 1, 1)


@rule("cr.modes", "cr.lightning")
@cases(
    ("mode", "number", "left"),
    [
        ("standard", 50, 1),
        ("swift", 40, 1),
        ("lightning", 30, 1),
        ("called location=head", 20, 0),
        ("all-out", 70, 0),
    ],
)
def test_melee_modes(mode, number, left):
    fight = start_melee(BLADES)
    assert list_target_numbers(take_action(fight, f"a attack b mode={mode}", MISS)) == [number]
    assert len(get_creature(fight, "a").actions) == left


@rule("cr.modes")
@cases(
    ("mode", "roll", "hits", "options"),
    [
        ("semi", 21, 1, {}),
        ("semi", 20, 2, {}),
        ("semi", 1, 2, {}),
        ("full", 21, 1, {}),
        ("full", 20, 2, {}),
        ("semi", 30, 2, {"semi_degrees": 1}),
        ("full", 20, 1, {"full_degrees": 2}),
        ("full", 40, 1, {"modes": {"full": 0}}),
    ],
)
def test_hits_of_a_burst(mode, roll, hits, options):
    take_action(start_shootout(**options), f"a attack b mode={mode}", roll, *[1] * hits)


@rule("cr.modes")
@cases(("roll", "options", "hits"), [(21, {}, 1), (20, {}, 2), (30, {"swift_degrees": 1}, 2)])
def test_hits_of_a_swift_attack(roll, options, hits):
    take_action(start_melee(BLADES, **options), "a attack b mode=swift", roll, *[1] * hits)


@rule("cr.modes", "cr.lightning")
def test_hits_are_capped_by_wsb_or_rate_of_fire():
    take_action(start_shootout(), "a attack b mode=semi bonus=60", 1, 1, 1, 1)
    take_action(start_melee(BLADES | {"ws": 39}), "a attack b mode=swift bonus=60", 1, 1, 1, 1)
    take_action(start_melee(BLADES), "a attack b mode=lightning bonus=60", 1, 1, 1, 1, 1)
    take_action(start_melee(BLADES), "a attack b mode=lightning", 11, 1, 1)


@rule("cr.modes")
@cases("action", ["mode=swift", "mode=semi", "mode=called", "mode=standard location=head"])
def test_a_mode_needs_its_talent_weapon_or_location(action):
    with assert_refused("cr.modes"):
        start_melee().act(f"a attack b {action}")


@rule("cr.modes")
def test_a_called_shot_lands_where_it_is_aimed():
    assert list_hit_locations(
        take_action(start_melee(), "a attack b location=left-leg", 10, 1)
    ) == ["left leg"]


@rule("cr.modes")
@cases("evades", [False, True])
def test_an_all_out_attack_gives_up_evasion(evades):
    fight = start_melee({}, {"weapons": [SWORD]}, all_out_evades=evades)
    take_action(fight, "a attack b mode=all-out", MISS)
    take_action(fight, "a end")
    take_action(fight, "b attack a", 5, *[MISS] * evades, 1, react="always")


@rule("cr.modes")
@cases(
    ("square", "options", "legal"),
    [
        ("F3", {}, False),
        ("G3", {}, True),
        ("L3", {}, True),
        ("M3", {}, False),
        ("G3", {"charge_measures": "move"}, False),
        ("M3", {"charge_measures": "move"}, True),
        ("F3", {"charge_least": 3}, True),
        ("M3", {"charge_times": 4}, True),
    ],
)
def test_a_charge_is_from_four_metres_to_three_times_ab(square, options, legal):
    fight = start_melee({}, {"at": square}, **options)
    if legal:
        assert list_target_numbers(take_action(fight, "a charge b", MISS)) == [60]
        assert (get_square(fight, "a"), get_creature(fight, "a").actions) == (
            chr(ord(square[0]) - 1) + "3",
            (),
        )
    else:
        with assert_refused("cr.modes"):
            fight.act("a charge b")


@rule("cr.modes")
@cases(("options", "half", "full"), [({}, 60, 70), ({"half_aim": 5, "full_aim": 30}, 55, 80)])
def test_aim_serves_the_next_attack(options, half, full):
    fight = start_shootout(**options)
    take_action(fight, "a aim")
    assert list_target_numbers(take_action(fight, "a attack b", MISS)) == [half]
    for action in ("a end", "b end", "a aim full", "a end", "b end"):
        take_action(fight, action)
    assert get_target_number(fight) == full
    take_action(fight, "a move B3")
    assert get_target_number(fight) == 50


@rule("cr.lightning")
@cases(
    ("sheet", "legal"),
    [
        (BLADES, True),
        (BLADES | {"weapons": []}, True),
        ({}, False),
        (BLADES | {"weapons": [SWORD | {"qualities": ["unbalanced"]}]}, False),
        (BLADES | {"weapons": [SWORD | {"qualities": ["unwieldy"]}]}, False),
    ],
)
def test_lightning_needs_the_talent_and_a_handy_weapon(sheet, legal):
    if legal:
        assert get_target_number(start_melee(sheet), "a attack b mode=lightning") == 30
    else:
        with assert_refused("cr.lightning"):
            start_melee(sheet).act("a attack b mode=lightning")


@rule("cr.lightning")
def test_extra_hits_are_asked_about_among_those_no_harder_to_hit():
    dark = build_enemy("d", "C2")
    fight = start_melee(
        BLADES, {}, build_enemy("c", "C4"), dark, build_enemy("e", "E3"), rows=build_rows(C2="d")
    )
    fight.act(
        "a attack b mode=lightning", dice=[5], react="ask", reactions={"b": "never", "c": "never"}
    )
    assert (fight.question.kind, fight.question.options) == ("extra-hit", ("b", "c"))
    fight.act("c")
    fight.act("c", dice=[1, 2, 3], reactions={"b": "never", "c": "never"})
    assert (get_hp_lost(fight), get_hp_lost(fight, "c")) == (1, 5)
    fight.undo(), fight.undo(), fight.undo()
    with assert_refused("cr.lightning"):
        fight.act("a attack b d mode=lightning")


@rule("cr.lightning", "cr.modes")
def test_named_targets_share_the_hits_in_turn():
    fight = start_melee(BLADES, {}, build_enemy("c", "C4"))
    take_action(fight, "a attack b c mode=lightning", 5, 1, 2, 4)
    assert (get_hp_lost(fight), get_hp_lost(fight, "c")) == (3, 4)
    take_action(start_shootout({}, {}, build_enemy("c", "J3")), "a attack b c mode=full", 20, 1, 1)
    take_action(
        start_shootout({}, {}, build_enemy("c", "K3"), burst_spread=3),
        "a attack b c mode=full",
        20,
        1,
        1,
    )
    for action in ("a attack b c mode=full", "a attack b c"):
        with assert_refused("cr.modes"):
            start_shootout({}, {}, build_enemy("c", "K3")).act(action)


@rule("cr.location", "cr.locations")
@cases(
    ("roll", "place"),
    [
        (10, "head"),
        (1, "head"),
        (11, "right arm"),
        (2, "right arm"),
        (12, "left arm"),
        (3, "left arm"),
        (13, "body"),
        (5, "body"),
        (7, "body"),
        (17, "right leg"),
        (58, "right leg"),
        (68, "left leg"),
        (99, "left leg"),
        (100, "left leg"),
    ],
)
def test_the_reversed_roll_is_the_location(roll, place):
    assert list_hit_locations(
        take_action(start_melee({"ws": 100}, always_fails=101), "a attack b", roll, 1)
    ) == [place]


@rule("cr.locations")
def test_the_bands_are_an_option():
    assert list_hit_locations(
        take_action(start_melee(locations={"head": 11}), "a attack b", 11, 1)
    ) == ["head"]
    with pytest.raises(FileError, match="bands rise"):
        start_melee(locations={"head": 50})


@rule("cr.multiple-hits", "cr.location")
@cases(
    ("roll", "options", "places"),
    [
        (10, {}, "head, head, right arm, body, right arm, body, body"),
        (12, {}, "left arm, left arm, body, head, body, left arm, left arm"),
        (14, {}, "body, body, right arm, head, right arm, body, body"),
        (19, {}, "left leg, left leg, body, left arm, head, body, body"),
        (17, {}, "right leg, right leg, body, right arm, head, body, body"),
        (14, {"limb_side": "left", "further_hits": {"body": ["leg"]}}, "body" + ", left leg" * 6),
    ],
)
def test_further_hits_follow_the_table(roll, options, places):
    fight = start_shootout({"bs": roll + 70}, **options)
    assert list_hit_locations(
        take_action(fight, "a attack b mode=full", roll, *[1] * 7)
    ) == places.split(", ")


@rule("cr.multiple-hits")
def test_three_degrees_from_a_leg_are_leg_leg_body():
    events = take_action(start_shootout({"bs": 30}), "a attack b mode=full bonus=10", 9, 1, 1, 1)
    assert list_hit_locations(events) == ["left leg", "left leg", "body"]


@rule("cr.guns")
@cases(("mode", "left"), [("standard", 29), ("semi", 27), ("full", 20)])
def test_a_shot_spends_its_rate_of_fire(mode, left):
    fight = start_shootout()
    take_action(fight, f"a attack b mode={mode}", MISS)
    assert get_creature(fight, "a").ammo == (("gun", left),)


@rule("cr.guns")
def test_the_last_rounds_cap_the_hits_and_reloading_refills():
    fight = start_shootout({"bs": 65, "now": {"ammo": {"gun": 3}}})
    take_action(fight, "a attack b mode=full", 5, 1, 1, 1)
    assert get_creature(fight, "a").ammo == (("gun", 0),)
    with assert_refused("cr.turn"):
        fight.act("a reload")
    take_action(fight, "a end"), take_action(fight, "b end")
    with assert_refused("cr.guns"):
        fight.act("a attack b")
    take_action(fight, "a reload")
    assert fight.state()["combatants"]["a"]["stats"]["both hands"] == "gun 30/30"


@rule("cr.guns")
@cases(
    ("mode", "qualities", "roll", "options", "jams"),
    [
        ("standard", [], 95, {}, False),
        ("standard", [], 96, {}, True),
        ("semi", [], 93, {}, False),
        ("semi", [], 94, {}, True),
        ("full", ["reliable"], 99, {}, False),
        ("standard", ["reliable"], 100, {}, True),
        ("standard", [], 96, {"jam": 97}, False),
        ("semi", [], 94, {"burst_jam": 95}, False),
        ("standard", ["reliable"], 99, {"reliable_jam": 99}, True),
    ],
)
def test_a_jam_misses_until_reloaded(mode, qualities, roll, options, jams):
    gun = GUN | {"qualities": qualities, "semi": 1, "full": 1}
    fight = start_shootout({"bs": 120, "weapons": [gun]}, reload_action="half", **options)
    take_action(fight, f"a attack b mode={mode}", roll, *[5] * (not jams))
    assert get_creature(fight, "a").jammed == ("gun",) * jams
    take_action(fight, "a reload")
    assert not get_creature(fight, "a").jammed


@rule("cr.guns")
def test_range_ends_at_four_times_the_weapons():
    gun = {"weapons": [GUN | {"range": 3}]}
    assert get_target_number(start_shootout(gun, {"at": "O3"})) == 20
    assert get_target_number(start_shootout(gun, {"at": "O4"}, range_times=5)) == 20
    with assert_refused("cr.guns"):
        start_shootout(gun, {"at": "O4"}).act("a attack b")


@rule("cr.guns", "cr.point-blank")
def test_in_melee_only_pistols_fire():
    with assert_refused("cr.guns"):
        start_shootout({}, {"at": "D3"}).act("a attack b")
    assert get_target_number(start_duel({"weapons": [PISTOL]})) == 60
    assert get_target_number(start_duel({"weapons": [GUN]}, only_pistols_in_melee=False)) == 60
    assert get_target_number(start_duel({"weapons": [PISTOL]}, engaged_inside=True)) == 40


@rule("cr.unarmed", "cr.modes")
def test_unarmed_is_harder_against_a_weapon():
    assert get_target_number(start_duel()) == 50
    assert get_target_number(start_duel({}, {"weapons": [GUN]})) == 30
    assert get_target_number(start_duel({}, {"weapons": [KNIFE]}, unarmed_modes=False)) == 20
    assert get_target_number(start_melee(), "a attack b weapon=unarmed") == 50
    with assert_refused("cr.unarmed"):
        start_duel({}, {"at": "E3"}).act("a attack b")


@rule("cr.unarmed", "cr.damage")
@cases(
    ("face", "armor", "options", "damage", "fatigue"),
    [
        (4, 0, {}, 0, 0),
        (5, 0, {}, 0, 1),
        (8, 0, {}, 1, 1),
        (8, 5, {}, 0, 1),
        (8, 2, {"fatigue_after_armor": True}, 0, 0),
        (8, 1, {"fatigue_after_armor": True}, 0, 1),
    ],
)
def test_a_punch_of_tb_or_more_tires(face, armor, options, damage, fatigue):
    fight = start_duel({}, {"armor": armor}, **options)
    take_action(fight, "a attack b", 5, face)
    assert (get_hp_lost(fight), get_creature(fight, "b").fatigue) == (damage, fatigue)


@rule("cr.unarmed", "cr.zealous")
def test_a_ten_behind_the_d5_is_five_and_zealous():
    for face, more in ((9, []), (10, [4])):
        fight = start_duel(zealous_hatred=False)
        take_action(fight, "a attack b", 5, face, *more)
        assert get_hp_lost(fight) == 2


@rule("cr.unarmed")
def test_a_punch_can_be_parried():
    fight = start_duel({}, {"weapons": [SWORD], "skills": {"parry": 0}})
    assert list_target_numbers(
        take_action(fight, "a attack b", 5, 30, react="always"), "parry"
    ) == [30]
    assert not get_hp_lost(fight)
