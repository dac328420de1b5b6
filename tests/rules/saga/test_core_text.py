"""Clauses of the core rules that are easy to get wrong, and the options for their numbers."""

import pytest
from common import capture_refusal_rule, get_conditions, get_creature
from rules.saga.helpers import (
    GUN,
    SWORD,
    build_armed_sheet,
    build_duel,
    build_enemy,
    compute_odds,
    end_round,
    get_defense,
    list_bonuses,
    list_reactors,
    list_rolls,
    measure_damage,
    start_duel,
    to_d20_chance,
)

import fracas
from fracas.errors import InputError

rule = pytest.mark.rule
GRENADE = {"id": "grenade", "kind": "thrown", "damage": "1d6", "area": {"splash": 1}}
PACKED = {"weapons": [SWORD, GUN | {"magazine": 5}, GRENADE], "bab": 6}
ZAP = {"id": "zap", "damage": "1d6"}
GUARD = build_armed_sheet(SWORD)


@rule("saga.provoke-action", "saga.turn")
@pytest.mark.parametrize(
    ("action", "held"),
    [
        ("attack b weapon=gun", "gun"),
        ("attack F2 weapon=grenade", "sword"),
        ("aim weapon=gun", "gun"),
        ("reload gun", "gun"),
    ],
)
def test_a_stored_weapon_is_retrieved_first_which_costs_and_provokes(action, held):
    match = start_duel(PACKED, GUARD)
    assert list_reactors(match.act(f"a {action}", dice=[1])) == ["b"]
    assert (get_creature(match, "a").held, get_creature(match, "a").actions) == (held, ("swift",))


@rule("saga.provoke-action", "saga.turn")
def test_retrieving_needs_its_own_action_and_can_be_stopped():
    match = start_duel(PACKED, GUARD)
    assert capture_refusal_rule(match, "a multi b weapon=gun") == "saga.turn"
    match.act("a withdraw A2")
    assert capture_refusal_rule(match, "a attack b weapon=gun") == "saga.turn"
    staggered = start_duel(PACKED | {"conditions": ["staggered"]})
    assert capture_refusal_rule(staggered, "a attack b weapon=gun") == "saga.conditions"
    match = start_duel(PACKED | {"hp": 1}, GUARD)
    assert len(list_rolls(match.act("a attack b weapon=gun", dice=[15, 4]))) == 1
    assert get_creature(match, "a").held == "sword"
    assert list_reactors(start_duel(PACKED, GUARD).act("a attack b")) == []


@rule("saga.heavy", "saga.attacks")
@pytest.mark.parametrize(
    ("action", "added"),
    [
        ("b b heavy=normal,normal", [18 - 6, 18 - 6 - 5]),
        ("b heavy=normal,normal", [18 - 6, 18 - 6 - 5]),
        ("b heavy=none,improved", [18, 18 - 12 - 5]),
        ("b heavy=normal", [18 - 6, 18 - 5, 18 - 10]),
    ],
)
def test_four_attacks_pay_for_two_heavy_ones(action, added):
    assert list_bonuses(start_duel({"bab": 18}, {"reflex": 99}).act(f"a multi {action}")) == added


@rule("saga.heavy")
def test_each_heavy_attack_doubles_its_dice_and_costs_two_attacks():
    both = "a multi b b heavy=normal,normal"
    assert measure_damage(start_duel({"bab": 18}), [10, 1, 2, 10, 3, 4], both) == 10
    assert capture_refusal_rule(start_duel({"bab": 17}), both) == "saga.attacks"
    assert (
        capture_refusal_rule(start_duel({"bab": 18}), "a multi b b heavy=none,none,normal")
        == "saga.heavy"
    )


@rule("saga.injury", "saga.area-roll")
@pytest.mark.parametrize(
    ("heavy", "dice", "after"),
    [
        ("heavy=normal", [20, 3, 4, 20, 20], ["track-2"]),
        ("heavy=normal", [19, 3, 4], []),
        ("", [20, 7], []),
    ],
)
def test_a_heavy_area_attack_that_threatens_injures_those_that_it_hits(heavy, dice, after):
    thrower = build_armed_sheet(GRENADE, {"bab": 6}, damage="1d8")
    match = start_duel(thrower, {"at": "F2"}, build_enemy("c", "G2", reflex=40))
    assert measure_damage(match, dice, f"a attack F2 {heavy}") == 7
    assert (get_conditions(match), get_conditions(match, "c")) == (after, [])


@rule("saga.injury")
def test_odds_of_an_injury_from_an_area():
    encounter = build_duel(build_armed_sheet(GRENADE, {"bab": 6}, crit=19), {"at": "F2"})
    assert sum(
        compute_odds(encounter, "a attack F2 heavy=normal").conditions.values()
    ) == to_d20_chance(2)


@rule("saga.limb-effect")
@pytest.mark.parametrize(
    ("built_for", "grip", "limb", "held"),
    [
        (2, 1, "left-arm", "gun"),
        (2, 1, "right-arm", None),
        (2, 2, "left-arm", None),
        (1, 1, "left-arm", "gun"),
        (1, 2, "left-arm", None),
    ],
)
def test_an_arm_drops_only_what_its_own_hand_holds(built_for, grip, limb, held):
    match = start_duel(None, build_armed_sheet(GUN, {"threshold": 5}, hands=built_for))
    match.act("a end")
    match.act(f"b attack a hands={grip}", dice=[1])
    end_round(match)
    match.act(f"a attack b limb={limb}", dice=[15, 5])
    assert get_creature(match).held == held


@rule("saga.provoke-action")
@pytest.mark.parametrize(
    ("low", "made"), [(["kneeling"], []), (["prone"], ["b"]), (["kneeling", "prone"], ["b"])]
)
def test_only_standing_from_prone_provokes(low, made):
    match = start_duel({"conditions": low}, GUARD)
    assert list_reactors(match.act("a stand", dice=[1] * len(made))) == made
    assert get_conditions(match, "a") == []


@rule("saga.limb", "saga.force")
@pytest.mark.parametrize(("verb", "field"), [("force", "powers"), ("ability", "abilities")])
def test_a_power_may_be_aimed_at_a_limb(verb, field):
    action = f"a {verb} b limb=left-leg"
    assert get_defense(start_duel({field: [ZAP]}), action) == 12
    match = start_duel({field: [ZAP]}, {"threshold": 5})
    assert measure_damage(match, [12, 5], action) == 5
    assert get_conditions(match) == ["kneeling", "left-leg-1"]
    assert (
        capture_refusal_rule(start_duel({field: [ZAP | {"area": {"splash": 1}}]}), action)
        == "saga.limb"
    )


@rule("saga.conditions")
def test_nobody_rolls_to_escape_a_helpless_holder():
    match = start_duel({"conditions": ["grabbed"]}, {"conditions": ["helpless"]})
    assert list_rolls(match.act("a escape b")) == []
    assert get_conditions(match, "a") == []


@rule("saga.autofire", "saga.conditions")
def test_a_shooter_who_becomes_helpless_stops_firing():
    faint = {"on": "miss", "effects": [{"condition": "helpless", "to": "self"}]}
    shooter = build_armed_sheet(GUN, {"feats": ["faint"]}, autofire=3)
    match = start_duel(shooter, define={"feats": [{"id": "faint", "triggers": [faint]}]})
    assert len(list_rolls(match.act("a autofire b", dice=[1]))) == 1


@rule("saga.sizes")
def test_a_hidden_creature_s_weapon_is_no_target():
    with pytest.raises(InputError):
        start_duel(None, GUARD | {"hidden": True}).act("a attack b.weapon")


@rule("saga.attack")
def test_choices_name_each_weapon_and_mode_with_its_numbers():
    sheet = {"bab": 6, "dex": 3, "level": 6, "weapons": [GUN | {"hands": 2, "autofire": 3}]}
    sheet["weapons"].append(GRENADE | {"magazine": 2})
    costs = {
        choice.label: str(choice.cost)
        for choice in fracas.choices(build_duel(sheet, {"at": "F2"}), "a")
    }
    assert costs["Gun +9, 1d8+3"] == "standard action"
    assert costs["Gun, heavy attack +3, 2d8+3"] == "full action"
    assert costs["Gun, autofire, 3 shots"] == "full action"
    assert costs["Grenade +9, 1d6+3, 2 left"] == "move + standard actions, 1 shot"


RIFLE = build_armed_sheet(GUN, {"dex": 4}, hands=2, autofire=2, burstfire=2)
AXE = build_armed_sheet(SWORD, {"str": 4}, hands=2)


@pytest.mark.parametrize(
    ("options", "a", "action", "added"),
    [
        ({"double_grip_melee": 2}, {"str": 4}, "attack b hands=2", [8]),
        ({"double_grip_ranged": 1.25}, build_armed_sheet(GUN, {"dex": 4}), "attack b hands=2", [5]),
        ({"single_grip_melee": 1}, AXE, "attack b hands=1", [4 - 10]),
        ({"single_grip_ranged": 0}, RIFLE, "attack b hands=1", [-5]),
        ({"single_grip_melee_penalty": -4}, AXE, "attack b hands=1", [2 - 4]),
        ({"single_grip_ranged_penalty": -1}, RIFLE, "attack b hands=1", [2 - 1]),
        ({"autofire_penalty": -1}, RIFLE, "autofire b", [3, 2]),
        ({"burstfire_penalty": -4}, RIFLE, "burstfire b", [0, -4]),
        ({"autofire_switch_penalty": -5}, RIFLE, "autofire b c", [1, 4 - 6 - 5]),
        ({"burstfire_switch_penalty": -5}, RIFLE, "burstfire b c", [2, 4 - 4 - 5]),
        ({"heavy_penalty": -4}, {"bab": 12}, "attack b heavy=improved", [12 - 8]),
        ({"heavy_bab": 3, "heavy_attacks": [1, 2, 3]}, {"bab": 3}, "attack b heavy=normal", [-3]),
        ({"heavy_attacks": [1, 2, 3]}, {"bab": 6}, "multi b heavy=normal", [0, 1]),
    ],
)
def test_house_rules_of_the_roll(options, a, action, added):
    match = start_duel(a, {"reflex": 99}, build_enemy("c", "D2", reflex=99), options=options)
    events = match.act(f"a {action}")
    assert list_bonuses(events) == added
    assert any("house rule" in str(event) for event in events)


@pytest.mark.parametrize(
    ("options", "b", "limb", "defence"),
    [
        ({"head_bonus": 8}, None, "limb=head", 18),
        ({"arm_bonus": 1}, None, "limb=left-arm", 11),
        ({"leg_bonus": 0}, None, "limb=left-leg", 10),
        ({"object_reflex": 9}, {"object": True, "side": None}, "", 9),
    ],
)
def test_house_rules_of_the_defence(options, b, limb, defence):
    assert get_defense(start_duel(None, b, options=options), f"a attack b {limb}") == defence


@pytest.mark.parametrize(
    ("options", "how", "dice", "damage", "after"),
    [
        ({"heavy_dice": [3, 4, 5]}, "heavy=normal", [15, 1, 1, 1], 3, []),
        ({"injury_dice": [3, 4, 5]}, "heavy=normal", [20, 1, 1, 20, 20, 20], 2, ["track-3"]),
        ({"injury_die": "1d100"}, "heavy=normal", [20, 1, 1, 40, 40], 2, ["track-4"]),
        ({"limb_steps": 2}, "limb=left-arm", [15, 5], 5, ["left-arm-2"]),
    ],
)
def test_house_rules_of_harm(options, how, dice, damage, after):
    match = start_duel({"bab": 6}, {"threshold": 5}, options=options)
    assert measure_damage(match, dice, f"a attack b {how}") == damage
    assert get_conditions(match) == after


@pytest.mark.parametrize("allowed", [0, 1, 2])
def test_a_house_rule_for_attacks_of_opportunity(allowed):
    match = start_duel(None, GUARD, options={"opportunity_attacks": allowed})
    assert sum(len(list_reactors(match.act("a skill action=free"))) for _ in range(3)) == allowed


@rule("saga.turn")
def test_a_sheet_takes_every_ability_and_any_skill():
    skills = {"Treat Injury": 9, "Use the Force": "+7"}
    match = start_duel({"con": 2, "int": 1, "wis": -1, "Charisma": 3, "skills": skills})
    sheet = get_creature(match, "a").sheet
    assert (sheet.constitution, sheet.intelligence, sheet.wisdom, sheet.charisma) == (2, 1, -1, 3)
    assert (sheet.use_the_force, sheet.skills) == (7, {"treat-injury": 9})
    events = match.act("a skill treat-injury dc=15", dice=[6])
    assert [roll.total for roll in list_rolls(events, "treat-injury")] == [15]
    with pytest.raises(InputError, match="give only one"):
        start_duel({"skills": skills, "use_the_force": 3})


def test_a_roster_keeps_any_skill(tmp_path):
    roster = tmp_path / "crew.csv"
    roster.write_text('Name,HP,Wis,Acrobatics,Skills\nAnn,9,14 (+2),4,"Treat Injury +9"\n')
    file = tmp_path / "crew.yaml"
    file.write_text("ruleset: saga\nroster: {file: crew.csv, side: red}\n")
    match = fracas.start(file)
    sheet = get_creature(match, "ann").sheet
    assert (sheet.wisdom, sheet.skills) == (2, {"acrobatics": 4, "treat-injury": 9})
