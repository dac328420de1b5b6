import copy
import random

import pytest

from fracas.engine.ruleset import list_ruleset_names, load_ruleset
from fracas.errors import FileError
from fracas.files.encounters.loading import load_encounter, read_encounter


def test_every_fault_is_reported_at_once(faults):
    result = faults("""
        nmae: Ambush
        options: {dc_bass: 9}
        map:
          rows: |
            .#..
            ..?.
        define:
          feats:
            keen: {modifiers: [{to: atack, value: 1, when: {kind: mele, condition: pron}}]}
          items: {amulet: {}}
        combatants:
          - id: a
            side: x
            at: B1
            hpp: 3
            armor: hevy
            feats: [kean]
            items: [amulett, rope]
            tactics: basik
            dex: 1
            dex: 2
          - {id: a, at: E1, hp: 3, now: {hpp: 1}}
          - {id: b, side: x, at: A1, hp: 0, space: 1}
          - {id: c, count: 2, side: x, at: [A2, A1], hp: 1, str: much,
             weapons: [{id: w, damage: 1, effects: [stuned]}, {id: w, damage: 1}]}
    """)
    expected = [
        (2, "did you mean 'name'"),
        (3, "did you mean 'dc_base'"),
        (7, "unknown character '?' at C2"),
        (10, "did you mean 'attack'"),
        (10, "did you mean 'melee'"),
        (10, "did you mean 'prone'"),
        (15, "B1 is in a wall"),
        (16, "did you mean 'hp'"),
        (17, "did you mean 'heavy'"),
        (18, "did you mean 'keen'"),
        (19, "did you mean 'amulet'"),
        (20, "did you mean 'basic'"),
        (22, "'dex' is repeated; it was first given on line 21"),
        (23, "'a' is repeated; it is also used on line 13"),
        (23, "needs 'side'"),
        (23, "E1 is off the map, which runs from A1 to D2"),
        (23, "did you mean 'hp'"),
        (24, "hp: must be at least 1"),
        (25, "expected a whole number, not 'much'"),
        (25, "A1 overlaps b"),
        (26, "'w' is repeated"),
        (26, "unknown condition 'stuned'"),
    ]
    for line, words in expected:
        assert any(f.startswith(f"fight.yaml:{line}: ") and words in f for f in result), words
    assert len(result) == len(expected)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("combatants: [{id: a, side: x, hp: 1, HP: 2}]", ":2: a: the key 'HP' is repeated"),
        ("combatants: [{name: Smith, John, side: x, hp: 1}]", "quote text that holds a comma"),
        ("combatants: [{id: a, side: x}]", "a: needs 'hp'"),
        ("combatants: [{side: x, hp: 1}]", "combatant 1: needs 'id'"),
        ("combatants: [{id: a, side: x, hp: 1, dex:2}]", "put a space after the colon"),
        ("combatants: [{id: a, side: x, hp: 1, at: [A1, B1]}]", "set count: 2"),
        (
            "combatants: [{id: a, side: x, hp: 1, count: 3, at: [A1, B1]}]",
            "2 given for a count of 3",
        ),
        ("combatants: [{id: a, side: x, hp: 1, count: -1}]", "0 or more"),
        ("combatants: [{id: a, side: x, hp: 1, now: {hp: x}}]", "now.hp: expected a whole number"),
        ("combatants: [{id: a, side: x, hp: 1, count: 2001}]", "at most 2,000 combatants"),
        ("combatants: [{id: a, side: x, hp: 1, count: 1e20}]", "at most 2,000 combatants"),
        ("combatants: [{id: a, side: x, hp: 1, at: [999999, 2]}]", "off the map"),
        ("combatants: [{id: a, side: x, hp: 1, at: [1e30, 2]}]", "expected a square"),
        ("map: {rows: '.+'}\ncombatants: [{id: a, side: x, hp: 1, at: B1}]", "closed door"),
        ("map: {rows: '#'}\ncombatants: [{id: a, side: x, hp: 1}]", "no room"),
        ("map: {size: [2, 2]}\ncombatants: [{id: a, side: x, hp: 1, at: B1, space: 2}]", "off the"),
        ("map:\n  rows:\n    ###\n    #.#", "write rows under 'rows: |'"),
        ("map: {size: [501, 2]}", "at most 500"),
        ("map: {rows: " + "." * 501 + "}", "at most 500"),
        ("map:\n  rows:\n    - ...\n    - #..", ":5: map.rows: a row is empty"),
        ("map: {rows: .^, legend: {^: {terrain: wal}}}", "did you mean 'wall'"),
        ("map: {rows: .., legend: {ab: wall}}", "single character"),
        ("map: {rows: .+, open: [A1]}", "there is no door 'A1'"),
        ("map: {rows: ..}\nhazards: [{id: h, save: will, dc: 1, squares: [C1]}]", ":3: hazards.h"),
        (
            "define:\n  maneuvers:\n    feint:\n      action: nap",
            ":5: define.maneuvers.feint.action",
        ),
        ("define: {creatures: {a: {now: {hp: x}}}}", "a.now.hp: expected a whole number"),
        ("define: {feets: {}}", "did you mean 'feats'"),
        ("define: {feats: [{id: a}, {id: A}]}", "the id 'a' is repeated"),
        ("format: 2\nnovelty: 1", "format 2, and this Fracas reads up to 1; upgrade"),
        ("name: [a\nmap: {}", "invalid YAML or JSON"),
        ("name: a\n---\nname: b", ":4: a second document"),
        ("name: !!python/name:os.getcwd ''", "quote text that starts with !"),
        ("name: &a [*a]", "no finished &a"),
        ("name: " + "[" * 5000, "nested more than 32"),
        ("include: [" + "a," * 2001 + "]", "include: there can be at most 2,000"),
        ("name: a\0", "control character"),
    ],
    ids=lambda value: value[:40],
)
def test_one_fault(faults, text, words):
    (fault,) = faults(text)
    assert words in fault


def test_aliases_that_multiply_are_refused(faults):
    levels = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(12)]
    (fault,) = faults("\n".join(["a0: &a0 [x]", *levels]))
    assert "aliases multiply" in fault


def test_a_large_sheet_cannot_be_multiplied_by_count(faults):
    limbs = ", ".join(f"item{n}" for n in range(1000))
    (fault,) = faults(f"combatants: [{{id: a, side: x, hp: 1, count: 2000, items: [{limbs}]}}]")
    assert "more than 500,000 values" in fault


def test_endless_faults_are_cut_short(faults):
    result = faults("combatants:\n" + "".join(f"  - {{id: a{n}, hp: 1}}\n" for n in range(300)))
    assert (len(result), result[-1]) == (201, "fight.yaml: stopped after 200 faults")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "the file is empty"),
        (b"just words", "not an encounter"),
        (b"name: x", "missing field 'ruleset'"),
        (b"rulset: x", "did you mean 'ruleset'"),
        (b"ruleset: dodge-pary", "did you mean 'dodge-parry'"),
        (b'{"format": 0.3, "resolution": {}}', "the file is a map"),
        (b"#" * (4 * 2**20 + 1), "limit of 4 MB"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_what_is_not_an_encounter(data, words):
    with pytest.raises(FileError, match=words):
        read_encounter(data)


def test_data_that_holds_itself():
    data = {"ruleset": "dodge-parry"}
    data["map"] = data
    with pytest.raises(FileError, match="32 levels"):
        read_encounter(data)


def test_a_missing_file_gets_a_suggestion(tmp_path):
    (tmp_path / "Ambush.yaml").touch()
    with pytest.raises(FileError, match=r"there is no file .*did you mean 'Ambush.yaml'"):
        load_encounter(tmp_path / "ambush.yml")
    with pytest.raises(FileError, match="cannot read"):
        load_encounter(tmp_path)


JUNK = [None, "", "x", "[", "{a", -1, 1.5, True, 10**40, [], [None], [[]], {}, {"x": None}]
JUNK += [{"id": []}, {"like": {}}, ["a", {"b": 1}], "a, b", {"id": {"a": 1}}, "\ud800"]


def iter_entries(data):
    for key in range(len(data)) if isinstance(data, list) else list(data):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from iter_entries(data[key])


@pytest.mark.parametrize("name", list_ruleset_names())
def test_junk_anywhere_is_read_or_refused(name):
    source = copy.deepcopy(read_encounter(load_ruleset(name).read_resource("example.yaml")).source)
    source["combatants"][2:] = [{"like": source["combatants"][0]["id"], "id": "z", "count": 2}]
    source["combatants"][0]["now"] = {"hp": 1}
    source |= {"include": [], "roster": []}
    source["map"] |= {"legend": {"^": {"height": 1}}, "open": []}
    source["define"] |= {
        "creatures": [{"id": "c", "hp": 1}],
        "weapons": {"w": {"damage": 1}},
        "feats": [{"id": "f", "triggers": [{"on": "hit", "effects": [{"heal": 1}]}]}],
    }
    random_ = random.Random(1)
    refused = 0
    for holder, key in iter_entries(source):
        kept = holder[key]
        for holder[key] in random_.sample(JUNK, 2):
            try:
                encounter = read_encounter(source)
            except FileError:
                refused += 1
            else:
                assert len(encounter.build_scene().creatures) == len(encounter.source["combatants"])
        holder[key] = kept
    assert refused > 50


KEEN = """
define:
  feats:
    keen: {modifiers: [{to: attack, value: 1, when: {%s}}]}
combatants:
  - {id: a, side: x, hp: 3, weapons: [{id: cutlass, damage: 1d6, traits: [%s]}]}
"""


@pytest.mark.parametrize(
    ("when", "traits", "line", "meant"),
    [
        ("kind: melee", "finese", 6, "finesse"),
        ("trait: finese", "finesse", 4, "finesse"),
        ("weapon: cutlas", "", 4, "cutlass"),
        ("weapon: longswrod", "", 4, "longsword"),
    ],
)
def test_a_misspelt_trait_or_weapon_does_not_fail_in_silence(faults, when, traits, line, meant):
    [fault] = faults(KEEN % (when, traits))
    assert fault.startswith(f"fight.yaml:{line}: ")
    assert fault.endswith(f"did you mean '{meant}'?")


@pytest.mark.parametrize(
    ("when", "traits"),
    [
        ("trait: finese", "finese"),
        ("trait: silvered", "rusty"),
        ("trait: unblessed", "blessed"),
        ("weapon: longsword", ""),
        ("weapon: cutlass-2", ""),
    ],
)
def test_a_word_of_ones_own_is_no_slip(read, when, traits):
    assert read(KEEN % (when, traits)).sheets[0].weapons[0].traits == tuple(traits.split())


@pytest.mark.parametrize(("start", "key"), [("map:\n  Rows:", "Rows"), ("map:", "map")])
def test_rows_of_wall_are_not_lost_as_comments(read, faults, start, key):
    rows = "\n    ####\n    ....\n    ####\n"
    [fault] = faults(start + rows)
    assert f"write '{key}: |'" in fault
    assert read(f"{start} |{rows}").board.height == 3
    assert read(f"{start} ..#.").board.width == 4


def test_a_definition_outside_define_is_told_where_to_go(faults):
    assert faults("feats: {keen: {}}") == [
        "fight.yaml:2: feats: unknown field 'feats'; put it under define"
    ]
