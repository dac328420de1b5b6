"""A file as people save or type it reads the same as a clean one."""

import json
from typing import Annotated, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import Field
from ruamel.yaml import YAML

from fracas.engine import Model, Name
from fracas.errors import FileError, InputError
from fracas.files.encounters.loading import read_encounter
from fracas.files.parsing.normalization import NodeNormalizer
from fracas.files.parsing.shapes import build_shape
from fracas.files.parsing.syntax import parse_document
from fracas.files.parsing.text import parse_integer
from fracas.files.parsing.tree import FaultCollector
from fracas.files.parsing.validation import validate_node
from fracas.files.yaml_writer import format_yaml

CLEAN = """\
ruleset: dodge-parry
name: Café brawl
options: {natural_rolls: true, dc_base: 8}
map:
  rows: |
    #...%
    #....
combatants:
  - name: Émile
    side: party
    at: B1
    hp: 10
    str: -1
    armor: light
    conditions: [off-guard]
    weapons: [{id: sword, damage: 1d8-1}]
"""
EXPECTED = {
    "format": 1,
    "ruleset": "dodge-parry",
    "name": "Café brawl",
    "options": {"natural_rolls": True, "dc_base": 8},
    "map": {"rows": ["#...%", "#...."]},
    "define": {},
    "combatants": [
        {
            "id": "émile",
            "name": "Émile",
            "side": "party",
            "at": "B1",
            "hp": 10,
            "str": -1,
            "armor": "light",
            "conditions": ["off-guard"],
            "weapons": [{"id": "sword", "damage": "1d8-1"}],
        }
    ],
}


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    assert read_encounter(CLEAN.replace("\n", line_end).encode(encoding)).source == EXPECTED


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("ruleset: dodge-parry", "RuleSet: Dodge Parry"),
        ("ruleset:", "%YAML 1.2\n---\nruleset:"),
        ("natural_rolls: true", "Natural Rolls: YES"),
        ("natural_rolls: true", "natural-rolls: on"),
        ("dc_base: 8", "dcBase: 08"),
        ("hp: 10", "HP: 010"),
        ("hp: 10", "hp: +10"),
        ("hp: 10", "hp: 1e1"),
        ("hp: 10", "hp: '10.0'"),
        ("hp: 10", "hp:\xa010"),
        ("hp: 10", "hp: 10\n    dex:\n    feats: ~\n    speed: ''"),
        ("str: -1", "Strength: −1"),
        (CLEAN, f"```yaml\n{CLEAN}```\n"),
        ("str: -1", "Str: – 1"),
        ("1d8-1", "1D8–1"),
        ("light", "LIGHT"),
        ("B1", "b1"),
        ("B1", "[1, 0]"),
        ("B1", "[B1]"),
        ("[off-guard]", "Off_Guard"),
        ("[off-guard]", "[Off Guard]"),
        ("name: Émile", "name: “Émile”"),
        ("  - name", "  – name"),
        ("#...%", "#...%  \t"),
        ("#...%", "#…%"),
        ("#....", "#.."),
        ("|\n    #...%\n    #....", "['#...%', '#....']"),
        ("[{id: sword, damage: 1d8-1}]", "{id: sword, damage: 1d8-1}"),
        ("[{id: sword, damage: 1d8-1}]", "{Sword: {damage: 1d8-1}}"),
        ("id: sword", "name: Sword"),
        ("  ", "\t"),
    ],
)
def test_other_spellings(clean, typed):
    assert clean in CLEAN
    assert read_encounter(CLEAN.replace(clean, typed)).source == EXPECTED


@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_json(indent):
    data = EXPECTED | {"name": "Dragon 🐉 a/b"}
    text = json.dumps({"$schema": "x.json"} | data, indent=indent).replace("a/b", "a\\/b")
    assert read_encounter(text).source == data
    assert read_encounter(f"// saved\n{text[:-1]},\n// a remark\n}}").source == data


@pytest.mark.parametrize(
    ("name", "wanted"),
    [("no", "no"), ("08", "08"), ("1e3", "1e3"), ("Null", "null"), ("Старый Волк", "старый-волк")],
)
def test_a_name_is_text_whatever_it_looks_like(read, name, wanted):
    (sheet,) = read(f"combatants: [{{name: {name}, side: no, hp: 1e3, at: E5, hidden: no}}]").sheets
    assert (sheet.name, sheet.id, sheet.side) == (name, wanted, "no")
    assert (sheet.hp, sheet.at, sheet.hidden) == (1000, (4, 4), False)


@pytest.mark.parametrize(
    "text", ["1,000", "1.000", "1.5", "1.500", "1/2", "", "ten", "1e-1", "true"]
)
def test_what_is_not_surely_a_whole_number_is_refused(text):
    with pytest.raises(InputError):
        parse_integer(text)


@pytest.mark.parametrize(
    ("text", "number"), [("1 000", 1000), ("3,0", 3), ("1.2e1", 12), ("３", 3)]
)
def test_whole_numbers(text, number):
    assert parse_integer(text) == number


def test_mending_dashes_leaves_the_map_alone():
    typed = CLEAN.replace("  - name", "  – name").replace("#....", "#.... ")
    assert read_encounter(typed).source == EXPECTED


def test_anchors_and_merges(read):
    a, b = read("""
        combatants:
          - &base {id: a, side: x, hp: 5, dex: 2}
          - {<<: *base, id: b, hp: 6}
    """).sheets
    assert (a.hp, b.hp, b.dexterity) == (5, 6, 2)


class Part(Model):
    weight: int = 0


class Odd(Model):
    """Types that no shipped ruleset need have."""

    intellect: int = Field(0, alias="int")
    range: Annotated[int, Field(le=9)] | Literal["line-of-sight"] = 0
    armor: int | dict[Literal["left-arm", "head"], int] = 0
    parts: dict[Name, Part] = Field(default_factory=dict)
    rank: Literal[0, 10] = 0
    pair: tuple[int, bool] | None = None
    limit: int | None = 5


def read_odd_model(text):
    faults = FaultCollector()
    node = NodeNormalizer(faults).normalize_node(
        parse_document(text, "f", faults), build_shape(Odd), ()
    )
    model = validate_node(Odd, build_shape(Odd), node, (), faults).model
    faults.raise_faults()
    return model.to_data()


def test_any_model_is_read_by_its_types():
    text = """{INT: −2, Range: Line of Sight, armor: {Left_Arm: +3}, rank: +10, limit: null,
               parts: {Big Wheel: {WEIGHT: 08}}, pair: [1e1, no]}"""
    assert read_odd_model(text) == {
        "int": -2,
        "range": "line-of-sight",
        "armor": {"left-arm": 3},
        "rank": 10,
        "limit": None,
        "parts": {"big-wheel": {"weight": 8}},
        "pair": [10, False],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("range: far", "range: expected a whole number, or line-of-sight, not 'far'"),
        ("range: 10", "range: must be at most 9"),
        ("armor: {haed: 1}", "armor.haed: 'haed' is not a choice here; did you mean 'head'?"),
        ("armor: {head: x}", "armor.head: expected a whole number, not 'x'"),
        (
            "parts: {a: {wieght: 1}}",
            "parts.a.wieght: unknown field 'wieght'; did you mean 'weight'?",
        ),
    ],
)
def test_a_union_gives_one_fault(text, message):
    with pytest.raises(FileError) as caught:
        read_odd_model(text)
    assert [fault.message for fault in caught.value.faults] == [message]


WORDS = st.sampled_from(["no", "08", "1e3", "~", "null", "“a”", "0o7", "a: b", "#", "[W]", ""])
TEXTS = WORDS | st.text(st.characters(categories=["L", "N", "P", "S"]), max_size=6)
TREES = st.recursive(TEXTS, lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner))


@given(TREES)
@settings(max_examples=80, derandomize=True, deadline=None)
def test_what_is_written_reads_the_same_here_and_in_a_yaml_1_2_parser(data):
    text = format_yaml({"data": data})
    assert (
        parse_document(text, "f", FaultCollector()).to_data()
        == YAML(typ="safe", pure=True).load(text)
        == {"data": data}
    )
