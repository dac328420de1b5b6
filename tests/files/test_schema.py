import json
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from fracas.engine.ruleset import list_ruleset_names, load_ruleset
from fracas.files.encounters.loading import read_encounter
from fracas.files.encounters.schema import build_schema, render_example_encounter

SHARED = Path(__file__).resolve().parents[3] / "shared" / "encounters"
load = YAML(typ="safe", pure=True).load


@cache
def get_validator(name):
    return Draft202012Validator(json.loads(json.dumps(build_schema(load_ruleset(name)))))


@pytest.mark.parametrize("name", list_ruleset_names())
def test_a_new_file_points_at_a_schema_that_accepts_it(name):
    ruleset = load_ruleset(name)
    text = render_example_encounter(ruleset, "./rules.schema.json")
    assert text.startswith("# yaml-language-server: $schema=./rules.schema.json\n")
    assert "$schema" not in render_example_encounter(ruleset, None)
    Draft202012Validator.check_schema(get_validator(name).schema)
    get_validator(name).validate(load(text))
    get_validator(name).validate(read_encounter(text).source)
    get_validator(name).validate({"define": load(ruleset.read_resource("catalog.yaml") or "{}")})


@pytest.mark.parametrize("name", ["toll-bridge", "hangar", "cargo-bay", "shrine"])
def test_the_shared_examples(name):
    if not (path := SHARED / f"{name}.yaml").is_file():
        pytest.skip(f"{path} is not beside this checkout")
    data = load(path.read_text(encoding="utf-8"))
    get_validator(data["ruleset"]).validate(data)


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        ("combatants: [{like: a, count: 2, at: [A1, [0, 1]], weapons: [axe, {like: b}]}]", True),
        ("define: {feats: {keen: {triggers: [{on: hit, effects: prone}]}}}", True),
        ("{include: a.yaml, roster: [a.csv, {file: b.xlsx, sheet: B}]}", True),
        ("map: {rows: [.T], legend: {T: wall}}", True),
        ("combatants: [{id: a, hpp: 1}]", False),
        ("combatants: [{id: a, armor: thick}]", False),
        ("combatants: [{id: a, hp: 0}]", False),
        ("combatants: [{id: a, now: {hpp: 1}}]", False),
        ("define: {feats: {keen: {triggers: [{on: hit, effects: [{heel: 1}]}]}}}", False),
        ("options: {dc_bass: 1}", False),
        ("ruleset: another", False),
    ],
)
def test_what_the_schema_accepts(text, valid):
    assert get_validator("dodge-parry").is_valid(load(text)) is valid
