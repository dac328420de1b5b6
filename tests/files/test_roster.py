import csv
import datetime
import io
import zipfile

import pytest
from openpyxl import Workbook, load_workbook

from fracas.engine.ruleset import list_ruleset_names, load_ruleset
from fracas.errors import InputError
from fracas.files.encounters.loading import load_stock, read_encounter
from fracas.files.rosters.rows import write_roster

CLEAN = "name,side,hp,str,saves.reflex,now.hp\nÉmile,party,30,3,-1,12\nWolf,wild,11,,,\n"
EXPECTED = [
    {"id": "émile", "name": "Émile", "side": "party", "hp": 30, "str": 3}
    | {"saves": {"reflex": -1}, "now": {"hp": 12}},
    {"id": "wolf", "name": "Wolf", "side": "wild", "hp": 11},
]


def list_sheets(encounter, *without):
    drop = ("at", *without)
    return [{k: v for k, v in c.items() if k not in drop} for c in encounter.source["combatants"]]


def build_workbook(tabs, edit=None):
    book = Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Our party, spring\n,,,\n\n" + CLEAN.replace("\nW", "\n,,,,,\n\nW"),
        "".join(f",{line},\n" for line in CLEAN.splitlines()),
        CLEAN + "Total,,41,3,,\nSource: the back of an envelope\n",
        CLEAN.replace("Wolf", CLEAN.splitlines()[0] + "\nWolf"),
        CLEAN.replace(",3,-1", ",+3,–1").replace("30", "30.0").replace("11,,,", "11,-,n/a"),
        CLEAN.replace(
            "name,side,hp,str,saves.reflex,now.hp", "NAME,Side,Hit Points,STR,Reflex,Now HP"
        ),
        CLEAN.replace("now.hp", "now.hp,Remarks,#age").replace("12", '12,"owes me,\n5 gold",40'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_csv_as_spreadsheets_save_it(read, text, encoding):
    data = text.replace("\n", "\r\n").encode(encoding)
    assert list_sheets(read("roster: r.csv", r_csv=data)) == EXPECTED


def test_notes_are_kept_with_their_lines(read):
    data = b'name,side,hp,Notes\r\nWolf,wild,11,"owes me,\r\n5 gold"\r\n'
    assert list_sheets(read("roster: r.csv", r_csv=data))[0]["notes"] == "owes me,\n5 gold"


def test_a_stated_encoding_and_side(read):
    data = "name;hp;side\nВолк;5;\nЛиса;5;own".encode("cp1251")
    result = read("roster: {file: r.csv, encoding: cp1251, side: wild}", r_csv=data).sheets
    assert [(sheet.name, sheet.side) for sheet in result] == [("Волк", "wild"), ("Лиса", "own")]


def test_xlsx(read):
    rows = [["Party"], [], *csv.reader(io.StringIO(CLEAN))]
    rows[3][2:4] = 30.0, 3
    data = build_workbook({"About": [["name", "cost"], ["rope", 1]], "Party": rows})
    assert list_sheets(read("roster: r.xlsx", r_xlsx=data)) == EXPECTED


def test_a_merged_cell_belongs_to_each_of_its_rows(read):
    rows = [["side", "name", "hp"], ["x", "a", 1], [None, "b", 1], ["y", "c", 1]]
    data = build_workbook({"A": rows}, lambda book: book["A"].merge_cells("A2:A3"))
    assert [sheet.side for sheet in read("roster: r.xlsx", r_xlsx=data).sheets] == ["x", "x", "y"]


def test_two_rosters_in_a_workbook_need_a_choice(read, faults):
    data = build_workbook(
        {tab: [["name", "side", "hp"], [tab, "x", 1]] for tab in ("Heroes", "Foes")}
    )
    assert "Heroes, Foes; select one" in faults("roster: r.xlsx", r_xlsx=data)[0]
    assert "no sheet 'foe'" in faults("roster: {file: r.xlsx, sheet: foe}", r_xlsx=data)[0]
    assert read("roster: {file: r.xlsx, sheet: FOES}", r_xlsx=data).sheets[0].id == "foes"


@pytest.mark.parametrize(
    ("cell", "words"),
    [("=1+1", "no saved result"), ("#REF!", "error #REF!"), (datetime.date(2024, 1, 4), "a date")],
)
def test_a_cell_without_a_value_is_not_taken_for_empty(faults, cell, words):
    data = build_workbook({"A": [["name", "side", "hp", "dex"], ["a", "x", 1, cell]]})
    (fault,) = faults("roster: r.xlsx", r_xlsx=data)
    assert fault.startswith("r.xlsx:2: a.dex: ")
    assert words in fault


def test_workbooks_that_cannot_be_read(faults):
    large = io.BytesIO()
    with zipfile.ZipFile(large, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(25 * 2**20))
    assert "unpacks to over" in faults("roster: r.xlsx", r_xlsx=large.getvalue())[0]
    assert "damaged" in faults("roster: r.xlsx", r_xlsx=build_workbook({"A": []})[:500])[0]
    assert "old or locked" in faults("roster: r.xls", r_xls=b"\xd0\xcf\x11\xe0....")[0]


def test_weapon_columns(read, catalog):
    text = """
        name,side,hp,weapon,Weapon Damage,weapon 2,weapon 2.damage,weapons,condition
        a,x,1,Spear,,Old Club,1d4,,prone
        b,x,1,spear,2d6,,,,
        c,x,1,,,,,"short bow, spear",
        d,x,1,,1d3,,,,
    """
    result = read("roster: r.csv", r_csv=text).sheets
    assert [[(w.id, str(w.damage), w.increment) for w in sheet.weapons] for sheet in result] == [
        [("spear", "1d8", 4), ("old-club", "1d4", None)],
        [("spear", "2d6", 4)],
        [("short-bow", "1d6", None), ("spear", "1d8", 4)],
        [("weapon", "1d3", None)],
    ]
    assert result[0].conditions == ("prone",)


def test_an_entry_gives_a_roster_creature_its_square(read, faults):
    result = read("roster: r.csv\ncombatants: [{id: wolf, at: C7}]", r_csv=CLEAN).sheets
    assert (len(result), result[1].hp, result[1].at) == (2, 11, (2, 6))
    (fault,) = faults("roster: r.csv\ncombatants: [{id: wolf, side: x, hp: 1}]", r_csv=CLEAN)
    assert "'wolf' is repeated; it is also used on line 3 of fight.yaml" in fault


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name,side,hp,armer\na,x,1,light\nb,x,1,light", "r.csv:1: unknown column 'armer'; did"),
        ("name,side,hp,damage\na,x,1,1d4", "did you mean 'weapon.damage'"),
        ("name,side,hp,HP\na,x,1,2", "r.csv:1: the column 'HP' is repeated"),
        ("title\n\nname,side,hp\na,x,1\n\nb,x,lots", "r.csv:6: b.hp: expected a whole number"),
        ("name,side,hp\na,x,1,5", "r.csv:2: '5' is in column D, which has no heading"),
        ('name,side,hp\n"a,x,1\nb,x,1', "r.csv:2: a quote"),
        ("name;side;hp\na;x;1.000", "could mean 1 or 1000"),
        ("a,x,1", "no row names the columns"),
        ("", "the file is empty"),
        ("name,side,hp\n" + "a,x,1\n" * 5000, "at most 2,000 creatures"),
    ],
    ids=lambda value: value[:30],
)
def test_faults(faults, text, words):
    (fault,) = faults("roster: r.csv", r_csv=text)
    assert words in fault


NAMES = [
    "=1+1",
    "+3",
    "-",
    "@home",
    "'=x",
    "'Tis",
    "007",
    "1/4",
    "TRUE",
    'a,"b";c',
    "null",
    "Total",
]


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_names_stay_text_and_read_back(read, form):
    entries = [{"id": f"c{i}", "name": name, "side": "x", "hp": 1} for i, name in enumerate(NAMES)]
    data = write_roster(
        read_encounter({"ruleset": "dodge-parry", "combatants": entries}).build_scene(), form
    )
    assert [sheet.name for sheet in read("roster: r", r=data).sheets] == NAMES
    if form == "csv":
        cells = [row[1] for row in csv.reader(io.StringIO(data.decode("utf-8-sig")))]
        assert not [cell for cell in cells if cell[0] in "=+-@01"]
    else:
        assert {row[1].data_type for row in load_workbook(io.BytesIO(data)).active.rows} == {"s"}


def test_survivors_are_written_or_all_of_one_side(read, tmp_path):
    scene = read("""
        combatants:
          - {id: hurt, side: x, hp: 9, initiative: 3, at: A1, now: {hp: 4}}
          - {id: down, side: x, hp: 9, now: {hp: 0}}
          - {id: foe, side: y, hp: 9}
    """).build_scene()
    write_roster(scene, tmp_path / "next.CSV", side="X")
    whole_side = "id,name,side,hp,now.hp\nhurt,,x,9,4\ndown,,x,9,0\n"
    assert (tmp_path / "next.CSV").read_text("utf-8-sig") == whole_side
    with pytest.raises(InputError, match="there is no side 'z'"):
        write_roster(scene, "csv", side="z")
    with pytest.raises(InputError, match=r"\.csv or an \.xlsx"):
        write_roster(scene, tmp_path / "next.ods")


@pytest.mark.parametrize("form", ["csv", "xlsx"])
@pytest.mark.parametrize("name", list_ruleset_names())
def test_survivors_carry_over_in_every_ruleset(name, form, bloodied):
    ruleset = load_ruleset(name)
    combatants = [{"like": creature, "side": "x"} for creature in load_stock(ruleset)["creatures"]]
    for scene in (
        bloodied(name),
        read_encounter({"ruleset": name, "combatants": combatants}).build_scene(),
    ):
        data = {"ruleset": name, "roster": "r", "define": scene.encounter.source["define"]}
        after = read_encounter(data, attachments={"r": write_roster(scene, form)}).build_scene()
        survivors = [c for c in scene.creatures.values() if c.up and c.side]
        assert list(after.creatures) == [c.id for c in survivors]
        for old, new in zip(survivors, after.creatures.values(), strict=True):
            for field in ruleset.carried:
                assert getattr(new, field) == getattr(old, field)
            dropped = dict.fromkeys(["at", "now", "initiative", "hidden", "conditions"])
            assert new.sheet.to_data() | dropped == old.sheet.to_data() | dropped


@pytest.mark.parametrize(("name", "field"), [("saga", "magazine"), ("crusade", "clip")])
def test_ammunition_columns_in_any_order(name, field):
    gun = f"{'ranged' if name == 'saga' else 'pistol'},1d6,9,9"
    columns = [
        f"weapon {n}.{key}" for n in (1, 2) for key in ("id", "kind", "damage", "range", field)
    ]
    text = f"name,side,hp,Now.Ammo.Z,now.ammo.a,{','.join(columns)}\nm,x,5,+3,04,z,{gun},a,{gun}"
    encounter = read_encounter({"ruleset": name, "roster": "r"}, attachments={"r": text.encode()})
    assert encounter.build_scene().creatures["m"].ammo == (("a", 4), ("z", 3))
