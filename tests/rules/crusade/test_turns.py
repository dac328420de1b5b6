"""The turn, moving, Ready, Knock Down and two weapons."""

import pytest
from common import get_conditions, get_creature
from rules.crusade.helpers import (
    GUN,
    KNIFE,
    MISS,
    PISTOL,
    SWORD,
    assert_refused,
    build_encounter,
    build_enemy,
    build_rows,
    get_hp_lost,
    get_square,
    get_target_number,
    list_target_numbers,
    list_verbs,
    start_duel,
    start_melee,
    start_shootout,
    take_action,
)

import fracas
from fracas.errors import FileError

rule = pytest.mark.rule
cases = pytest.mark.parametrize

MELEE, BALLISTIC = "two-weapon-wielder-melee", "two-weapon-wielder-ballistic"
OFF = {"hand": "secondary"}
BLADES = [SWORD, KNIFE | OFF]
GUNS = [PISTOL, PISTOL | OFF | {"id": "spare"}]
MIXED = [SWORD, PISTOL | OFF]


def assert_legality(fight, action, rule_id, legal, *dice):
    if legal:
        take_action(fight, action, *dice)
    else:
        with assert_refused(rule_id):
            fight.act(action)


@rule("cr.turn")
@cases(("options", "face", "score"), [({}, 7, 11), ({"initiative_die": "1d20"}, 17, 21)])
def test_initiative(options, face, score):
    fight = fracas.start(
        build_encounter({"initiative": None, "ag": 49}, **options), seed=1, dice=[face]
    )
    assert get_creature(fight, "a").initiative == score


@rule("cr.turn")
@cases(
    ("first", "second", "options", "legal"),
    [
        ("move C4", "attack b", {}, True),
        ("move C4", "move C3", {}, False),
        ("move C4", "move C3", {"repeat_half_actions": True}, True),
        ("move C4", "move C8", {"repeat_half_actions": True}, False),
        ("aim", "attack b mode=all-out", {}, False),
        ("aim full", "move C4", {}, False),
        ("attack b", "knock-down b", {}, False),
        ("attack b", "grapple b", {}, False),
        ("attack b", "attack b", {"attacks_per_turn": 2}, True),
    ],
)
def test_one_full_action_or_two_different_halves(first, second, options, legal):
    fight = start_melee(**options)
    fight.act(f"a {first}")
    if legal:
        fight.act(f"a {second}")
        assert not get_creature(fight, "a").actions
    else:
        with assert_refused("cr.turn"):
            fight.act(f"a {second}")


@rule("cr.turn", "cr.unaware")
def test_the_surprised_lose_a_turn_and_are_unaware_for_the_round():
    fight = start_melee({}, {"conditions": ["surprised"], "initiative": 30})
    assert (fight.state()["turn"], get_target_number(fight)) == ("a", 80)
    take_action(fight, "a end")
    assert (fight.state()["turn"], get_conditions(fight, "b")) == ("b", [])
    fight = start_melee(
        {}, {"conditions": ["surprised"], "initiative": 30}, surprised_lose_turn=False
    )
    assert fight.state()["turn"] == "b"


@rule("cr.sizes")
@cases(
    ("sheet", "options", "half"),
    [
        ({}, {}, 3),
        ({"size": 6}, {}, 5),
        ({"size": 1}, {}, 1),
        ({"size": 6}, {"size_move": 0}, 3),
        ({"ag": 40}, {"metres_per_square": 2}, 2),
    ],
)
def test_half_and_full_moves(sheet, options, half):
    fight = start_shootout(sheet, {"at": "A9"}, **options)
    for squares, left in ((half, 1), (half + 1, 0), (2 * half, 0)):
        take_action(fight, f"a move {chr(ord('C') + squares)}3")
        assert len(get_creature(fight, "a").actions) == left
        fight.undo()
    assert_legality(fight, f"a move {chr(ord('D') + 2 * half)}3", "cr.sizes", False)


@rule("cr.sizes")
def test_a_runner_goes_six_times_as_far_and_is_hard_to_shoot():
    watcher = {"at": "O8", "weapons": [GUN]}
    assert_legality(start_duel({"ag": 20}, watcher), "a run P3", "cr.sizes", False)
    assert_legality(start_duel({"ag": 20}, watcher, run_times=7), "a run P3", "cr.sizes", True)
    assert_legality(
        start_duel({"ag": 20}, watcher, full_move_times=3), "a move I3", "cr.sizes", True
    )
    for options, shot, blow in (({}, 20, 60), ({"runner_bs": -5, "runner_ws": 5}, 35, 45)):
        fight = start_duel({"ag": 20}, watcher, build_enemy("c", "P3"), **options)
        take_action(fight, "a run O3"), take_action(fight, "a end")
        assert get_target_number(fight, "b attack a waive=engaged") == shot
        take_action(fight, "b end")
        assert get_target_number(fight, "c attack a") == blow
        take_action(fight, "c end")
        assert not get_conditions(fight, "a")


@rule("cr.prone")
def test_dropping_is_free_and_the_prone_must_stand_to_move():
    fight = start_shootout()
    take_action(fight, "a prone")
    assert len(get_creature(fight, "a").actions) == 2
    for action in ("move C4", "run C4", "charge b", "prone"):
        assert_legality(fight, f"a {action}", "cr.prone", False)
    assert not list_verbs(fight, "a") & {"move", "run", "charge", "prone", "advance"}
    take_action(fight, "a stand"), take_action(fight, "a move C4")
    assert_legality(
        start_shootout({"conditions": ["prone"]}, crawling=True), "a move C6", "cr.sizes", True
    )
    assert_legality(
        start_shootout({"conditions": ["prone"]}, crawling=True), "a move C7", "cr.sizes", False
    )


@rule("cr.turn", "cr.evasion")
def test_leaving_melee_draws_a_free_attack_from_each_that_cannot_be_evaded():
    fight = start_melee(
        {},
        {"weapons": [SWORD]},
        build_enemy("c", "D4"),
        build_enemy("d", "D2", conditions=["stunned"]),
    )
    events = take_action(fight, "a move A3", 5, 6, MISS, react="always")
    assert (list_target_numbers(events), get_hp_lost(fight, "a"), get_square(fight, "a")) == (
        [60, 40],
        6,
        "A3",
    )
    assert get_creature(fight, "b").reaction
    take_action(start_melee(), "a move C4", react="always")
    take_action(start_melee(free_attacks=False), "a move A3", react="always")


@rule("cr.disengage")
def test_disengage_is_a_safe_half_move_for_a_full_action():
    fight = start_melee()
    assert_legality(fight, "a disengage C7", "cr.disengage", False)
    take_action(fight, "a disengage C6", react="always")
    assert (get_square(fight, "a"), get_creature(fight, "a").actions) == ("C6", ())
    assert_legality(start_shootout(), "a disengage C6", "cr.disengage", False)


@rule("cr.advance")
@cases(
    ("marks", "square", "legal"),
    [
        ({"B3": "%", "J3": "%"}, "I3", True),
        ({"B3": "%", "K3": "%"}, "J3", False),
        ({"J3": "%"}, "I3", False),
        ({"B3": "%"}, "I3", False),
    ],
)
def test_an_advance_is_from_cover_to_cover_within_a_full_move(marks, square, legal):
    assert_legality(
        start_duel({}, {"at": "T9"}, rows=build_rows(**marks)),
        f"a advance {square}",
        "cr.advance",
        legal,
    )


@rule("cr.advance")
@cases(("verb", "taken"), [("advance", 1), ("move", 9)])
def test_an_advance_keeps_the_cover_left_behind(verb, taken):
    watcher = {"at": "N7", "weapons": [GUN], "initiative": 30}
    fight = start_duel({"at": "C1"}, watcher, rows=build_rows(D1="%", D2="%", D8="%"))
    take_action(fight, "b overwatch A9 trigger=enters"), take_action(fight, "b end")
    take_action(fight, f"a {verb} C7", 5, 9, 1, react="always")
    assert (get_hp_lost(fight, "a"), get_creature(fight, "a").advancing_from) == (taken, None)


@rule("cr.ready")
def test_ready_twice_only_for_different_things_and_dropping_is_free():
    fight = start_melee({"weapons": [SWORD, KNIFE, PISTOL]})
    take_action(fight, "a ready knife")
    assert (get_creature(fight, "a").primary, get_creature(fight, "a").secondary) == (
        "sword",
        "knife",
    )
    assert_legality(fight, "a ready knife", "cr.ready", False)
    take_action(fight, "a drop sword"), take_action(fight, "a ready pistol")
    assert (get_creature(fight, "a").primary, get_creature(fight, "a").actions) == ("pistol", ())
    (
        take_action(fight, "a end"),
        take_action(fight, "b end"),
        take_action(fight, "a ready pistol"),
        take_action(fight, "a ready sword"),
    )
    assert (get_creature(fight, "a").primary, fight.state()["marks"]) == ("sword", [])


@rule("cr.ready")
def test_what_lies_out_of_reach_cannot_be_fetched():
    for square, legal in (("C4", True), ("C5", False)):
        fight = start_shootout()
        take_action(fight, "a drop"), take_action(fight, f"a move {square}")
        assert_legality(fight, "a ready gun", "cr.ready", legal)


@rule("cr.ready", "cr.turn")
def test_a_stowed_weapon_is_readied_for_a_half_action():
    sheet = {"weapons": [GUN, KNIFE]}
    fight = start_duel(sheet)
    assert list_target_numbers(take_action(fight, "a attack b weapon=knife", MISS)) == [50]
    assert (get_creature(fight, "a").primary, get_creature(fight, "a").actions) == ("knife", ())
    assert_legality(start_duel(sheet), "a attack b weapon=knife mode=all-out", "cr.ready", False)
    assert_legality(
        start_duel(sheet, ready_with_attack=False), "a attack b weapon=knife", "cr.ready", False
    )
    assert_legality(start_duel(sheet, ready_swaps=False), "a ready knife", "cr.ready", False)


@rule("cr.ready")
def test_an_item_is_applied():
    define = {"maneuvers": [{"id": "patch", "uses": 1, "effects": [{"heal": "1d10"}]}]}
    fight = start_duel({"items": ["patch"], "now": {"hp": 50}}, define=define)
    (
        take_action(fight, "a ready patch option=apply", 7),
        take_action(fight, "a end"),
        take_action(fight, "b end"),
    )
    assert get_creature(fight, "a").hp == 57
    assert_legality(fight, "a ready patch option=apply", "homebrew.uses", False)


@rule("cr.knock-down", "cr.opposed")
@cases(
    ("ours", "theirs", "down", "hurt"),
    [
        (30, 31, "b", False),
        (20, 31, "b", True),
        (20, 30, "b", False),
        (10, 30, "b", True),
        (31, 30, "", False),
        (31, 20, "a", False),
        (30, 20, "", False),
        (30, 10, "a", False),
        (31, 31, "", False),
        (25, 26, "b", False),
        (26, 25, "", False),
        (25, 25, "", False),
    ],
)
def test_knock_down(ours, theirs, down, hurt):
    fight = start_duel()
    take_action(fight, "a knock-down b", ours, theirs, *[8] * hurt)
    assert [name for name in "ab" if "prone" in get_conditions(fight, name)] == list(down)
    assert (get_hp_lost(fight), get_creature(fight, "b").fatigue) == (hurt, hurt)


@rule("cr.opposed")
@cases(
    ("s", "rolls", "options", "wins"),
    [
        (40, (39, 21), {}, True),
        (39, (39, 21), {}, False),
        (40, (39, 21), {"ties": "roll"}, False),
        (30, (21, 22), {"ties": "nobody"}, False),
    ],
)
def test_equal_degrees_go_to_the_higher_bonus_then_the_lower_roll(s, rolls, options, wins):
    fight = start_duel({"s": s}, **options)
    take_action(fight, "a knock-down b", *rolls)
    assert get_conditions(fight, "b") == ["prone"] * wins


@rule("cr.knock-down")
def test_a_run_up_helps_and_the_damage_is_a_question():
    fight = start_duel({}, {"at": "E3"})
    assert_legality(fight, "a knock-down b", "cr.knock-down", False)
    take_action(fight, "a move D3")
    assert list_target_numbers(
        take_action(fight, "a knock-down b", 1, MISS, react="ask"), "strength"
    ) == [40, 30]
    take_action(fight, "no")
    assert (get_hp_lost(fight), get_conditions(fight, "b")) == (0, ["prone"])


@rule("cr.two-weapons", "cr.wielder")
def test_the_secondary_hand_takes_twenty_unless_ambidextrous():
    fight = start_duel({"weapons": BLADES})
    assert (get_target_number(fight), get_target_number(fight, "a attack b weapon=knife")) == (
        50,
        30,
    )
    assert (
        get_target_number(
            start_duel({"weapons": BLADES, "talents": ["ambidextrous"]}), "a attack b weapon=knife"
        )
        == 50
    )


@rule("cr.two-weapons")
def test_each_must_be_usable_in_one_hand():
    sheet = {"talents": [BALLISTIC]}
    assert_legality(
        start_shootout(sheet | {"weapons": [PISTOL, GUN | OFF | {"hands": 1}]}),
        "a dual b",
        "",
        True,
        MISS,
        MISS,
    )
    assert_legality(
        start_shootout(sheet | {"weapons": [GUN, PISTOL]}), "a dual b", "cr.two-weapons", False
    )
    with pytest.raises(FileError, match="takes two hands"):
        start_shootout({"weapons": [PISTOL, GUN | OFF]})


@rule("cr.wielder")
@cases(("talents", "expected"), [([MELEE], [30, 10]), ([MELEE, "ambidextrous"], [40, 40])])
def test_both_attack_at_a_penalty(talents, expected):
    for options, left in (({}, 1), ({"dual_action": "full"}, 0)):
        fight = start_duel({"weapons": BLADES, "talents": talents}, **options)
        assert list_target_numbers(take_action(fight, "a dual b", MISS, MISS)) == expected
        assert len(get_creature(fight, "a").actions) == left
    assert_legality(start_duel({"weapons": BLADES}), "a dual b", "cr.wielder", False)


@rule("cr.wielder-kinds")
@cases(
    ("weapons", "talents"),
    [
        (BLADES, [BALLISTIC]),
        (GUNS, [MELEE]),
        (MIXED, [MELEE]),
        (MIXED, [BALLISTIC]),
        ([SWORD, GUN | OFF | {"hands": 1}], [MELEE, BALLISTIC]),
    ],
)
def test_each_pair_needs_its_talents(weapons, talents):
    assert_legality(
        start_duel({"weapons": weapons, "talents": talents}), "a dual b", "cr.wielder-kinds", False
    )


@rule("cr.wielder-kinds")
def test_each_hand_has_its_own_mode_and_target():
    talents = [MELEE, BALLISTIC, "ambidextrous", "swift-attack", "lightning-attack"]
    fight = start_duel({"weapons": BLADES, "talents": talents}, {}, build_enemy("c", "B3"))
    assert list_target_numbers(
        take_action(fight, "a dual b c modes=lightning,swift", MISS, 30, 8)
    ) == [20, 30]
    assert (get_hp_lost(fight), get_hp_lost(fight, "c")) == (0, 4)
    fight = start_shootout({"weapons": GUNS, "talents": talents})
    assert list_target_numbers(take_action(fight, "a dual b modes=semi,full", MISS, MISS)) == [
        30,
        20,
    ]
    assert get_creature(fight, "a").ammo == (("pistol", 27), ("spare", 20))
    fight = start_duel({"weapons": MIXED, "talents": talents, "bs": 25}, {}, build_enemy("c", "C8"))
    assert_legality(fight, "a dual b c", "cr.wielder-kinds", False)
    assert list_target_numbers(
        take_action(fight, "a dual b modes=swift,semi first=secondary", MISS, MISS)
    ) == [25, 30]


@rule("cr.wielder-limits")
@cases(("square", "legal"), [("R3", True), ("R4", False)])
def test_two_guns_targets_are_within_ten_metres(square, legal):
    fight = start_shootout({"weapons": GUNS, "talents": [BALLISTIC]}, {}, build_enemy("c", square))
    assert_legality(fight, "a dual b c", "cr.wielder-limits", legal, MISS, MISS)


@rule("cr.wielder-limits")
def test_two_guns_suppress_one_area():
    fight = start_shootout({"weapons": GUNS, "talents": [BALLISTIC]})
    events = take_action(fight, "a suppress b dual=yes", MISS, MISS, MISS)
    assert (
        [event.kind for event in events].count("area")
        == len(list_target_numbers(events, "pinning"))
        == 1
    )


@rule("cr.wielder-kinds")
@cases(
    ("words", "order"),
    [("swift,semi", [20, 0]), ("semi,swift", [0, 20]), ("semi,swift first=primary", [20, 0])],
)
def test_a_blade_and_a_pistol_go_in_the_order_of_their_modes(words, order):
    pistol = PISTOL | {"hand": "secondary", "range": 2}
    talents = ["two-weapon-wielder-melee", BALLISTIC, "swift-attack"]
    fight = start_melee({"weapons": [SWORD, pistol], "talents": talents})
    assert list_target_numbers(take_action(fight, f"a dual b modes={words}", MISS, MISS)) == order


@rule("cr.modes")
@cases(("weapon", "verb", "number"), [(SWORD, "charge", 80), (GUN, "suppress", 40)])
def test_aim_serves_a_charge_and_suppressive_fire(weapon, verb, number):
    fight = start_shootout({"weapons": [weapon]})
    for action in ("a aim full", "a end", "b end"):
        take_action(fight, action)
    assert get_target_number(fight, f"a {verb} b") == number
