"""Rosters headed and filled in as each game's players write them."""

import pytest

import fracas
from fracas.engine import Column
from fracas.engine.ruleset import list_ruleset_names, load_ruleset
from fracas.errors import FileError
from fracas.files.encounters.loading import read_encounter
from fracas.files.rosters.ruleset_columns import RulesetColumns

GANG = (
    "Name,Side,WS,BS,S,T,Ag,Int,Per,WP,Fel,Wounds,Armour,"
    "Weapon,Weapon Damage,Weapon Range,Weapon RoF,Weapon Reload\n"
    "Pipe Rat,gang,31,28,34,33,30,22,29,26,20,10,2,slug thrower,1d10+3 I,30m,S/3/-,2 Full\n"
)


def load_roster(ruleset, roster, more=""):
    text = f"ruleset: {ruleset}\nroster: {{file: r.csv, side: a}}\n{more}"
    return read_encounter(text, "fight.yaml", attachments={"r.csv": roster.encode()})


def load_sheet(ruleset, cells):
    roster = "|".join(["Name", *cells]) + "\n" + "|".join(["Ann", *cells.values()])
    return load_roster(ruleset, roster).sheets[0]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"T": "45", "TB": "8"}, {"TB": 8, "Half Move": "3 m"}),
        ({"T": "45", "TB": "4", "Ag": "41", "Move": "4/8/12/24"}, {"TB": 4, "Half Move": "4 m"}),
        ({"Ag": "41", "Size": "Hulking", "Movement": "8/16/24/48"}, {"TB": 3, "Half Move": "8 m"}),
        ({"Half Move": "6", "Ag": "30", "AB": "6"}, {"TB": 3, "Half Move": "6 m"}),
    ],
)
def test_crusade_sheet_reaches_the_totals_that_its_row_states(cells, expected):
    roster = "|".join(["Name", "W", *cells]) + "\n" + "|".join(["Ann", "9", *cells.values()])
    scene = load_roster("crusade", roster).build_scene()
    description = scene.ruleset.describe(scene, scene.creatures["ann"])
    assert {key: description[key] for key in expected} == expected


def test_crusade_bonus_below_its_characteristic_is_a_fault():
    with pytest.raises(FileError, match=r"r\.csv:2: .*2 does not follow from Toughness 45"):
        load_sheet("crusade", {"W": "9", "T": "45", "TB": "2"})


def test_an_ordinary_crusade_stat_sheet():
    [rat] = load_roster("crusade", GANG).sheets
    assert (rat.ws, rat.bs, rat.s, rat.t, rat.ag, rat.wp) == (31, 28, 34, 33, 30, 26)
    assert (rat.intelligence, rat.per, rat.fel, rat.hp, rat.armor) == (22, 29, 20, 10, 2)
    assert rat.weapons[0].to_data() == {
        "id": "slug-thrower",
        "kind": "basic",
        "damage": "1d10+3",
        "type": "impact",
        "range": 30,
        "semi": 3,
        "full": 0,
        "reload": "full",
        "reload_actions": 2,
    }


@pytest.mark.rule("cr.guns")
def test_a_reload_of_two_full_actions_takes_two_turns():
    roster = GANG.replace("Reload\n", "Reload,Clip,now.ammo.slug-thrower,Initiative\n")
    enemy = "combatants: [{id: foe, side: b, hp: 9, initiative: 1}]"
    with fracas.start(load_roster("crusade", roster.replace("Full", "Full,6,0,9"), enemy)) as fight:
        fight.act("pipe-rat reload")
        assert dict(fight.scene.creatures["pipe-rat"].ammo) == {"slug-thrower": 0}
        for command in ("pipe-rat end", "foe end", "pipe-rat reload"):
            fight.act(command)
        rat = fight.scene.creatures["pipe-rat"]
        assert (rat.ammo, rat.reloading) == ((), ())


def test_crusade_notation():
    ann = load_sheet(
        "crusade",
        {"W": "12", "Current Wounds": "7", "Weapon Skill": "41%", "TB": "3", "Size": "Hulking"}
        | {"Armour": "Body 4, Arms 3", "Skills": "Dodge +10, Parry", "Weapon": "Machine pistol"}
        | {"RoF": "S/–/8", "Weapon 2": "pipe bomb", "Class": "Thrown", "Rng": "9 m"}
        | {"Dam": "2d10 X", "Special": "Blast (3), Tearing"},
    )
    assert (ann.hp, ann.now, ann.ws, ann.size) == (12, {"hp": 7}, 41, 5)
    assert ann.to_data()["armor"] == {"body": 4, "left-arm": 3, "right-arm": 3}
    assert ann.to_data()["skills"] == {"dodge": 10, "parry": 0}
    gun, bomb = ann.weapons
    assert (gun.kind, gun.semi, gun.full) == ("pistol", 0, 8)
    assert (bomb.kind, bomb.range, bomb.type) == ("thrown", 9, "explosive")
    assert (bomb.blast, bomb.qualities) == (3, ("tearing",))
    ann = load_sheet("crusade", {"Wounds": "9", "Armour Head": "1", "LA": "2", "Legs": "3"})
    assert ann.to_data()["armor"] == {"head": 1, "left-arm": 2, "left-leg": 3, "right-leg": 3}


def test_saga_notation():
    ann = load_sheet(
        "saga",
        {"HP": "30", "Ref": "17", "Fort": "15", "Will Defense": "13", "DT": "20", "Init": "+8"}
        | {"Str": "8 (−1)", "Cha": "14", "Base Atk": "+4", "Speed": "6 m", "Weapon": "zapper"}
        | {"Dmg": "3d6", "Crit": "19–20", "Force Power": "jolt", "Force Power Range": "6 squares"},
    )
    assert (ann.reflex, ann.fortitude, ann.will, ann.threshold) == (17, 15, 13, 20)
    assert (ann.skills["initiative"], ann.initiative, ann.strength, ann.bab) == (8, None, -1, 4)
    assert (ann.speed, ann.weapons[0].crit, ann.powers[0].range) == (4, 19, 6)


def test_startroid_notation():
    ann = load_sheet(
        "startroid",
        {"HP": "30", "LP": "8", "Pierce Armour": "2", "Armour Void": "1", "Speed": "5 sq"}
        | {"Weapon": "zapper", "Damage": "2d6 EXP", "Range": "10 squares"},
    )
    assert (ann.life, ann.armor, ann.speed) == (8, {"pierce": 2, "void": 1}, 5)
    assert (str(ann.weapons[0].damage), ann.weapons[0].type) == ("2d6", "explosive")


def test_dodge_parry_notation():
    ann = load_sheet(
        "dodge-parry",
        {"HP": "30", "Class": "Ranger", "BAB": "+3", "Fort": "+2", "Ref Save": "+4"}
        | {"Armour": "Light armour", "Speed": "30 ft.", "Weapon": "longbow", "Range": "100'"},
    )
    assert (ann.attack, ann.saves.fortitude, ann.saves.reflex, ann.armor) == (3, 2, 4, "light")
    assert (ann.speed, ann.weapons[0].increment) == (6, 20)


@pytest.mark.parametrize(
    ("ruleset", "cells", "message"),
    [
        ("dodge-parry", {"Speed": "32 ft"}, "'32 ft' is not a whole number of squares of 5 feet"),
        ("crusade", {"Weapon": "machine pistol", "RoF": "3/6"}, "such as S/3/-, not '3/6'"),
        ("crusade", {"Weapon": "machine pistol", "Range": "30 ft"}, "not '30 ft'"),
        ("crusade", {"Weapon": "machine pistol", "RoF": "S/3/-", "Semi": "2"}, "different semi"),
        ("crusade", {"Armuor Points": "3"}, "unknown column"),
        ("crusade", {"Wounds": "3"}, "'Wounds' is repeated"),
        ("saga", {"Wounds": "3"}, "unknown column 'Wounds'"),
    ],
)
def test_what_cannot_be_read_is_named(ruleset, cells, message):
    with pytest.raises(FileError, match=message) as caught:
        load_sheet(ruleset, {"HP": "9"} | cells)
    assert caught.value.faults[0].file == "r.csv"


@pytest.mark.parametrize("name", list_ruleset_names())
def test_each_declared_heading_leads_to_its_field(name):
    ruleset = load_ruleset(name)
    words = RulesetColumns(ruleset)
    for column in filter(lambda column: column.path, ruleset.columns):
        is_listed = words.shape.get_child(column.path[0]).has_ids and len(column.path) > 1
        for heading in (".".join(column.path), *column.headings):
            before = [f"{column.path[0]} 1"] if is_listed else []
            place = words.list_paths([*before, heading])[-1] or ()
            assert tuple(step for step in place if step != 0) == column.path, heading


def test_a_plugin_declares_its_own(monkeypatch):
    paces = Column("speed", "Pace", read=Column.units({"yards": 2}, "squares"))
    monkeypatch.setattr(type(load_ruleset("saga")), "columns", (Column("hp", "Vigour"), paces))
    ann = load_sheet("saga", {"Vigour": "9", "Pace": "4 yards"})
    assert (ann.hp, ann.speed) == (9, 8)
