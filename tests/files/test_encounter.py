import base64
import json
import pickle
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from files.pictures import encode_image
from PIL import Image

import fracas
from fracas.board import compute_gap
from fracas.engine.ruleset import list_ruleset_names, load_ruleset
from fracas.errors import FileError, InputError
from fracas.files.encounters.loading import load_encounter, load_stock, read_encounter
from fracas.files.encounters.saved import from_saved, to_saved

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures" / "encounters"
SHARED = Path(__file__).resolve().parents[3] / "shared"
PNG = encode_image(Image.new("RGBA", (4, 2)))
CAVE = json.dumps(
    {
        "resolution": {"map_size": {"x": 4, "y": 2}},
        "line_of_sight": [[{"x": 2, "y": 0}, {"x": 2, "y": 2}]],
        "image": base64.b64encode(PNG).decode(),
    }
)


def index_by_id(encounter):
    return {item.pop("id"): item for item in map(dict, encounter.source["combatants"])}


def test_count_numbers_ids_and_names(read):
    sheets = read("""
        combatants:
          - {name: City Guard, count: 2, side: x, hp: 1, at: [B2, [0, 3]]}
          - {id: alone, count: 1, side: x, hp: 1, at: [4, 5]}
          - {id: absent, count: 0, side: x, hp: 1}
    """).sheets
    assert [(s.id, s.name, s.at) for s in sheets] == [
        ("city-guard-1", "City Guard 1", (1, 1)),
        ("city-guard-2", "City Guard 2", (0, 3)),
        ("alone", "", (4, 5)),
    ]


def test_like_merges_mappings_and_replaces_lists(read, catalog):
    result = index_by_id(
        read("""
        define:
          creatures:
            boss: {like: goblin, hp: 20, saves: {will: 4}, dex: ~}
        combatants:
          - {id: twin, like: grik, at: A3, weapons: [Short Bow]}
          - {id: grik, like: boss, side: x, at: A1, weapons: [{id: spear, damage: 2d6}]}
          - {like: Goblin, side: y, at: A2}
    """)
    )
    spear = {"id": "spear", "damage": "1d8", "increment": 4, "traits": ["thrown"]}
    boss = {"side": "x", "hp": 20, "saves": {"reflex": 3, "will": 4}}
    bow = {"id": "short-bow", "kind": "ranged", "damage": "1d6", "hands": 2}
    assert result["grik"] == boss | {"at": "A1", "weapons": [spear | {"damage": "2d6"}]}
    assert result["twin"] == boss | {"at": "A3", "weapons": [bow]}
    assert (result["goblin"]["name"], result["goblin"]["weapons"]) == ("Cave goblin", [spear])


def test_a_definition_replaces_the_stock_and_can_be_like_it(read, catalog):
    (sheet,) = read("""
        define: {weapons: {spear: {like: spear, damage: 1d12}}}
        combatants: [{like: goblin, side: x}]
    """).sheets
    assert (str(sheet.weapons[0].damage), sheet.weapons[0].increment) == ("1d12", 4)


def test_stock_is_written_out(catalog):
    goblin = load_stock(load_ruleset("dodge-parry"))["creatures"]["goblin"]
    assert (goblin["hp"], goblin["weapons"][0]["increment"]) == (7, 4)


def test_faults_of_like(faults, catalog):
    result = faults("""
        define: {creatures: {orc: {hp: 5, armour: light}}}
        combatants:
          - {id: a, like: b}
          - {id: b, like: a}
          - {like: gobiln, side: x}
          - {id: c, like: orc, side: x, weapons: [spaer]}
          - {id: d, like: orc, side: x}
    """)
    expected = ["mean 'armor'", "cycle: a → b → a", "mean 'goblin'", "mean 'spear'"]
    assert len(result) == 4
    assert all(words in fault for words, fault in zip(expected, result, strict=True))


def test_a_fault_in_stock_is_reported_where_it_is_used(faults, catalog):
    catalog("weapons: {whip: {damage: 1, effects: [tangled]}}")
    (fault,) = faults("combatants:\n - {id: a, side: x, hp: 1,\n    weapons: [whip]}")
    assert fault.startswith("fight.yaml:4: a.weapons.whip.effects")


def test_the_source_outlives_the_catalog_and_the_files(read, catalog):
    encounter = read(
        """
        include: rules.yaml
        roster: {file: band.csv, side: x}
        map: {file: cave.dd2vtt, rows: '%'}
        """,
        rules_yaml="define: {creatures: {boss: {like: goblin, hp: 20}}}",
        band_csv="like,count\ngoblin,2\n",
        cave_dd2vtt=CAVE,
    )
    catalog("not: [readable")
    again = from_saved(json.loads(json.dumps(to_saved(encounter))), "copy")
    assert again.source == encounter.source
    assert (encounter.picture[1], again.picture) == ("image/png", None)
    assert again.board.get_terrain((0, 0)).low_cover
    assert not again.board.sees((0, 0), (3, 0))
    assert again.read_sheet({"like": "boss", "side": "x"}).weapons[0].increment == 4


def test_a_source_of_format_1_reads_as_it_always_has():
    source = json.loads((FIXTURES / "format-1.json").read_text(encoding="utf-8"))
    encounter = read_encounter(source)
    assert encounter.source == source
    scene = encounter.build_scene()
    assert [(c.id, c.at, c.hp) for c in scene.creatures.values()] == [
        ("mira", (0, 0), 12),
        ("wolf-1", (4, 1), 11),
    ]
    assert scene.board.is_open("C1")
    assert scene.board.get_terrain((0, 1)).height == 1


def test_opening_a_fight_imports_no_file_parser(tmp_path):
    fracas.start(fracas.example("crusade"), tmp_path / "a.fight", seed=1).close()
    code = (
        "import sys, fracas; fracas.Fight.open(sys.argv[1]).close();"
        "print({'yaml', 'openpyxl'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, tmp_path / "a.fight"]
    assert subprocess.check_output(command, text=True).strip() == "set()"


def test_stock_gives_no_meaning_to_the_words_of_a_fight_saved_before_it():
    gun = {"id": "gun", "kind": "basic", "damage": 1, "range": 4, "qualities": ["twin-linked"]}
    a = {"id": "a", "side": "x", "at": "A1", "hp": 5, "bs": 30, "weapons": [gun]}
    b = {"id": "b", "side": "y", "at": "E1", "hp": 5}
    encounter = read_encounter({"ruleset": "crusade", "combatants": [a, b]})
    old, new = from_saved(encounter.source, "old"), from_saved(to_saved(encounter), "new")
    before, now = (fracas.odds(e, "a attack b", react="never").targets["b"].hit for e in (old, new))
    assert now - before == Fraction(20, 100)


def test_read_sheet_reads_text_as_a_file_would(read, catalog):
    encounter = pickle.loads(pickle.dumps(read("combatants: [{id: a, side: x, hp: 3}]")))
    typed = {
        "ID": "b",
        "like": "a",
        "Str": "+2",
        "weapons": "spear, short bow",
        "saves": "{Will: 1}",
    }
    sheet = encounter.read_sheet(typed)
    assert (sheet.hp, sheet.strength, sheet.saves.will, len(sheet.weapons)) == (3, 2, 1, 2)
    with pytest.raises(InputError, match=r"^b\.conditions.*did you mean 'prone'"):
        encounter.read_sheet(typed | {"conditions": "pron"})


def test_the_including_file_wins(tmp_path):
    files = {
        "fight.yaml": """{ruleset: dodge-parry, include: ['house\\rules.yaml', house/base.yaml],
            options: {dc_base: 12}, define: {feats: {keen: {text: mine}}},
            combatants: [{id: a, at: C3}, {id: b, side: y, hp: 9}]}""",
        "house/rules.yaml": "{include: base.yaml, options: {dc_base: 11, cover_bonus: 5}}",
        "house/base.yaml": """{define: {feats: [{id: keen, text: theirs}, {id: tough}]},
            options: {cover_bonus: 1, minimum_damage: 0},
            combatants: [{id: a, side: x, hp: 5}, {id: b, side: x, hp: 5, dex: 3}]}""",
    }
    (tmp_path / "house").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    encounter = load_encounter(tmp_path / "fight.yaml")
    a, b = encounter.sheets
    assert encounter.name == "fight"
    assert encounter.source["options"] == {"dc_base": 12, "cover_bonus": 5, "minimum_damage": 0}
    assert [(feat.id, feat.text) for feat in encounter.define.feats] == [
        ("keen", "mine"),
        ("tough", ""),
    ]
    assert ((a.hp, a.at), (b.hp, b.dexterity)) == ((5, (2, 2)), (9, 0))


def test_an_included_copy_is_changed_by_the_id_that_it_took(tmp_path):
    (tmp_path / "band.yaml").write_text(
        "combatants: [{like: poacher, side: x}, {like: footpad, side: x, count: 2}]"
    )
    (tmp_path / "fight.yaml").write_text(
        "ruleset: dodge-parry\ninclude: band.yaml\n"
        "combatants: [{id: poacher, at: C3}, {id: footpad, side: y, hp: 9}]"
    )
    sheets = {sheet.id: sheet for sheet in load_encounter(tmp_path / "fight.yaml").sheets}
    assert list(sheets) == ["poacher", "footpad-1", "footpad-2", "footpad"]
    assert (sheets["poacher"].side, sheets["poacher"].at) == ("x", (2, 2))


def test_faults_of_includes(tmp_path):
    (tmp_path / "a.yaml").write_text(
        "ruleset: dodge-parry\ninclude:\n - b.yaml\n - c.yaml\n"
        "combatants: [{like: defined-in-c, side: x}, {id: a, side: x, hp: 1, feats: [also-in-c]}]"
    )
    (tmp_path / "b.yaml").write_text("options: {dc_base: x}\ninclude: ./a.yaml")
    with pytest.raises(FileError) as caught:
        load_encounter(tmp_path / "a.yaml")
    result = {(Path(f.file).name, f.line): f.message for f in caught.value.faults}
    assert result.keys() == {("a.yaml", 4), ("b.yaml", 1), ("b.yaml", 2)}
    assert "there is no file" in result["a.yaml", 4]
    assert "cycle" in result["b.yaml", 2]


@pytest.mark.parametrize("key", ["include", "roster", "map"])
def test_without_a_folder_the_disk_is_not_read(tmp_path, key):
    path = tmp_path / "there.dd2vtt"
    path.write_text({"include": "name: x", "roster": "name,side,hp\na,x,1", "map": CAVE}[key])
    data = {"ruleset": "dodge-parry", key: str(path)}
    read_encounter(data, directory=tmp_path)
    with pytest.raises(FileError, match="did not come from a folder"):
        read_encounter(data)


def test_the_open_field_fits_everybody_with_the_sides_apart(read):
    encounter = read("""
        combatants:
          - {id: a, count: 6, side: x, hp: 1}
          - {id: b, count: 3, side: y, hp: 1, space: 2}
    """)
    xs, ys = encounter.sheets[:6], encounter.sheets[6:]
    assert min(compute_gap(x.at, y.at, 1, 2) for x in xs for y in ys) > 2
    assert max(compute_gap(x.at, other.at) for x in xs for other in xs) <= 3
    assert read("combatants: [{id: a, side: x, hp: 1, at: CA90}]").board.can_fit((78, 89))


def test_creatures_are_placed_where_they_can_meet(read):
    a, ally, b = read("""
        map:
          rows: |
            ........#.....
            ....+...#.....
        combatants:
          - {id: a, side: x, hp: 1, at: A1}
          - {id: ally, side: x, hp: 1}
          - {id: b, side: y, hp: 1}
    """).sheets
    assert compute_gap(a.at, ally.at) == 1
    assert 4 < b.at[0] < 8


def test_a_creature_that_is_down_can_share_a_square(read):
    scene = read("""
        combatants:
          - {id: a, side: x, hp: 5, at: A1, now: {HP: 0}}
          - {id: b, side: x, hp: 5, at: A1}
    """).build_scene()
    assert [creature.up for creature in scene.creatures.values()] == [False, True]


def test_a_legend_can_add_to_a_usual_character(read):
    board = read("map: {rows: '%T~', legend: {'%': {cover_ap: 8}, T: Wall, ~: {dark: yes}}}").board
    crate, tree, bog = (board.get_terrain((x, 0)) for x in range(3))
    assert (crate.low_cover, crate.cover_ap, tree.name) == (True, 8, "wall")
    assert (bog.name, bog.dark) == ("difficult", True)


@pytest.mark.parametrize("name", list_ruleset_names())
def test_everything_in_stock_can_fight(name):
    shelves = load_stock(load_ruleset(name))
    combatants = [{"like": item, "side": "x"} for item in shelves.pop("creatures")]
    # A power may take its range from the weapon in hand.
    guns = [item for item, weapon in shelves.get("weapons", {}).items() if "range" in weapon]
    bearer = {"side": "y", "hp": 9} | ({"weapons": guns[:1]} if guns else {})
    for kind, shelf in shelves.items():
        combatants += [bearer | {"id": f"{kind}-{item}", kind: [item]} for item in shelf]
    encounter = read_encounter({"ruleset": name, "combatants": combatants})
    assert len(encounter.build_scene().creatures) == len(combatants)
    assert read_encounter(encounter.source).source == encounter.source


@pytest.mark.parametrize("name", ["toll-bridge", "hangar", "cargo-bay", "shrine"])
def test_the_shared_examples(name):
    if not (path := SHARED / "encounters" / f"{name}.yaml").is_file():
        pytest.skip(f"{path} is not beside this checkout")
    encounter = load_encounter(path)
    assert len(encounter.sides) == 2
    assert read_encounter(encounter.source).source == encounter.source
