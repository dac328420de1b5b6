"""What a real character's sheet and weapons need."""

import pytest
from common import get_conditions, get_creature
from rules.crusade.helpers import (
    FRAG,
    GUN,
    MISS,
    SWORD,
    assert_refused,
    build_encounter,
    build_enemy,
    get_hp_lost,
    get_target_number,
    start_duel,
    start_melee,
    start_shootout,
    take_action,
)

import fracas
from fracas.errors import InputError

rule = pytest.mark.rule
cases = pytest.mark.parametrize
STUNS = {"damage": "none", "effects": ["stunned"]}


def end_round(fight):
    take_action(fight, "a end"), take_action(fight, "b end")


@rule("cr.guns")
def test_a_reload_of_two_full_actions_takes_one_spare_clip():
    gun = GUN | {"clip": 1, "clips": 1, "reload_actions": 2}
    fight = start_shootout({"weapons": [gun], "now": {"ammo": {"gun": 0}}})
    take_action(fight, "a reload"), end_round(fight)
    with assert_refused("cr.guns"):
        fight.act("a attack b")
    take_action(fight, "a reload"), end_round(fight)
    take_action(fight, "a attack b", MISS), end_round(fight)
    assert get_creature(fight, "a").clips == (("gun", 0),)
    with assert_refused("cr.guns"):
        fight.act("a reload")


@rule("cr.guns")
def test_without_a_clip_a_reload_only_clears_the_jam():
    fight = start_shootout({"weapons": [GUN | {"clips": 0}]})
    take_action(fight, "a attack b", 96), end_round(fight), take_action(fight, "a reload")
    assert (get_creature(fight, "a").jammed, get_creature(fight, "a").ammo) == ((), (("gun", 29),))


def test_basic_tactics_give_up_a_gun_that_has_no_clip_left():
    sheet = {"weapons": [GUN | {"clips": 0}, SWORD], "now": {"ammo": {"gun": 0}}}
    fight = start_shootout(sheet | {"tactics": "basic"})
    take_action(fight, fight.suggest()), take_action(fight, fight.suggest())
    assert get_creature(fight, "a").primary == "sword"


@rule("cr.range", "cr.guns")
@cases("written", [{"range": "SB x 2"}, {"range": "2×SB"}, {"range": None, "range_sb": 2}])
@cases(("strength", "number"), [(19, 40), (20, 50), (59, 50), (60, 60)])
def test_a_range_in_multiples_of_sb(written, strength, number):
    knife = FRAG | {"blast": 0} | written
    assert get_target_number(start_shootout({"s": strength, "weapons": [knife]})) == number


@rule("cr.damage")
@cases(
    ("weapon", "roll"), [(GUN, 5), (FRAG | {"blast": 4}, 5), (GUN | {"qualities": "spray"}, MISS)]
)
def test_a_weapon_without_damage_has_only_its_effects(weapon, roll):
    fight = start_shootout({"weapons": [weapon | STUNS]})
    take_action(fight, "a attack b", roll)
    assert (get_hp_lost(fight), get_conditions(fight, "b")) == (0, ["stunned"])


@rule("cr.down")
@cases(("face", "up"), [(3, True), (4, False)])
def test_one_creature_has_a_critical_limit_of_its_own(face, up):
    fight = start_melee({}, {"hp": 1, "critical_limit": 3}, build_enemy("c", "C4", hp=1))
    take_action(fight, "a attack b", 5, face), take_action(fight, "gm damage c 2")
    assert (get_creature(fight, "b").up, get_creature(fight, "c").up) == (up, False)


@rule("cr.down")
@cases(("roll", "face", "left"), [(10, 8, ["stunned"]), (10, 7, []), (5, 8, []), (10, 1, [])])
def test_critical_damage_picks_a_row_of_the_table(roll, face, left):
    table = [{"roll": 7, "location": "head", "effects": ["stunned"]}]
    fight = start_melee({}, {"hp": 1}, critical_limit=20, critical_table=table)
    take_action(fight, "a attack b", roll, face)
    assert get_conditions(fight, "b") == left
    assert get_creature(fight, "b").critical_effects == (("head 7",) if left else ())


@rule("cr.down")
def test_a_critical_effect_s_own_damage_picks_no_further_row():
    table = [{"roll": 10, "effects": [{"damage": 1}]}]
    fight = start_duel({}, {"hp": 1}, critical_limit=100, critical_table=table)
    fight.act("gm damage b 13")
    assert get_creature(fight, "b").critical == 13


def test_a_sheet_takes_any_skill_and_keeps_it():
    fight = start_duel({"skills": {"Tech Use": 10, "dodge": 0}})
    skills = get_creature(fight, "a").sheet.skills
    assert [skills.find_modifier(name) for name in ("tech-use", "dodge", "medicae")] == [
        10,
        0,
        None,
    ]
    assert skills.to_data() == {"tech-use": 10, "dodge": 0}


@cases(
    ("sheet", "message"),
    [
        ({"skills": {"dodg": 0}}, "did you mean 'dodge'"),
        ({"skills": {"medicae": 15}}, "0, 10, 20 or 30"),
        ({"weapons": [SWORD | {"clips": 2}]}, "only a gun with a clip"),
        ({"weapons": [{"id": "stick"}]}, "damage"),
    ],
)
def test_a_slip_on_a_sheet_is_named(sheet, message):
    with pytest.raises(InputError, match=message):
        fracas.load(build_encounter(sheet))


def test_a_roster_gives_them_in_the_game_s_words(tmp_path):
    (tmp_path / "gang.csv").write_text(
        "Name,Side,At,Wounds,Skills,Weapons\n"
        'Ann,x,A1,10,"Dodge +10, Tech-Use +20, Awareness",'
        '"{id: smoke, kind: thrown, damage: none, range: SBx3}"\n'
    )
    file = tmp_path / "fight.yaml"
    file.write_text("ruleset: crusade\nroster: gang.csv\n")
    sheet = get_creature(fracas.start(file, seed=1), "ann").sheet
    assert sheet.skills.to_data() == {"dodge": 10, "tech-use": 20, "awareness": 0}
    assert (sheet.weapons[0].damage, sheet.weapons[0].range_sb) == (None, 3)
