"""Formulas, faults in definitions, and warnings."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
import yaml
from abilities.duels import enumerate_outcomes, load_duel
from typer.testing import CliRunner

import fracas
from fracas.cli import app
from fracas.dice import parse
from fracas.engine.model.formulas import read_formula
from fracas.engine.model.schema import Definitions
from fracas.engine.ruleset import list_ruleset_names, load_ruleset
from fracas.errors import FileError, InputError
from fracas.files.encounters.references import ReferenceChecker
from fracas.files.encounters.stock_abilities import load_stock_abilities, override_stock_traits


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("level/2", 3),
        ("10 - level/2", 7),
        ("1 + 2*level - (3 - 1)", 13),
        ("max(1, min(level, 4), −2)", 4),
        ("level/(level - 7)", 0),
        ("(level/2) d6 + 1", parse("3d6+1")),
        ("2 × 1d6 - level", parse("1d6*2-7")),
        ("(level - 9) d6", 0),
    ],
)
def test_a_formula(text, value):
    assert read_formula(text).compute_value({"level": 7}.get) == value


@pytest.mark.parametrize(
    "text", ["", "1 +", "(1", "1d6/2", "1d6*1d6", "max(1d6, 2)", "a b", "1/0", "(" * 99, "1+" * 999]
)
def test_a_formula_that_makes_no_sense(text):
    with pytest.raises(InputError):
        read_formula(text)


@pytest.mark.parametrize(
    ("text", "sides", "value"),
    [
        ("2d6min3", (6, 6), lambda a, b: max(a, 3) + max(b, 3)),
        ("1d10max7+1", (10,), lambda a: min(a, 7) + 1),
        ("2d10halfmin2max4kh1", (10, 10), lambda a, b: min(max((max(a, b) + 1) // 2, 2), 4)),
    ],
)
def test_dice_with_a_least_or_greatest_face(text, sides, value):
    dice, expected = parse(text), enumerate_outcomes(sides, value)
    assert (str(dice), dice.distribution.probabilities()) == (text, expected)
    assert dice.mean == sum(total * chance for total, chance in expected.items())
    assert (dice.minimum, dice.maximum) == (min(expected), max(expected))
    assert dice.sample(lambda: 0.0) == value(*[1] * len(sides))
    assert dice.sample(lambda: 0.99) == value(*sides)


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ("modifiers: [{to: damage, value: strr/2}]", "did you mean 'str'"),
        ("modifiers: [{to: damage}]", "needs 'value'"),
        ("modifiers: [{to: dodge, value: 1d4}]", "has no dice"),
        ("modifiers: [{to: damage, value: 1, when: {if: hp}}]", "must compare"),
        ("modifiers: [{to: damage, value: 1, when: {not: {mode: single}}}]", "unknown fact"),
        ("modifiers: [{to: damage, value: 1, when: {facts: {save: wil}}}]", "did you mean 'will'"),
        ("triggers: [{on: hit, effects: [{cancel: yes}]}]", "only in a trigger on being-hit"),
        ("triggers: [{on: roll, effects: [{test: will}]}]", "cannot call for another"),
        ("triggers: [{on: hit, spend: luck, effects: [prone]}]", "unknown pool 'luck'"),
        ("triggers: [{on: hit, effects: [{test: wil}]}]", "did you mean 'will'"),
        ("triggers: [{on: hit, effects: [{counter: mana, by: 1}]}]", "unknown pool or counter"),
        ("triggers: [{on: hit, effects: [{success: [prone]}]}]", "need a test"),
        ("action: {cost: standard, effects: [prone]}", "unknown action 'standard'"),
        ("action: {target: area, effects: [prone]}", "burst, cone and line"),
        ("opt_in: {most: 1d6}", "dice cannot be used here"),
        ("immune: [prnoe]", "did you mean 'prone'"),
    ],
)
def test_a_bad_definition_is_reported_at_its_line(part, cause, tmp_path):
    path = tmp_path / "bad.yaml"
    path.write_text(f"ruleset: dodge-parry\ndefine:\n  feats:\n    knack:\n      {part}\n")
    with pytest.raises(FileError) as raised:
        fracas.load(path)
    assert [(fault.line, cause in fault.message) for fault in raised.value.faults] == [(5, True)]


@pytest.mark.parametrize("name", list_ruleset_names())
def test_stock_uses_only_its_rulesets_words(name):
    ruleset = load_ruleset(name)
    stock = load_stock_abilities(ruleset)
    faults = ReferenceChecker(ruleset, {}, stock).check_model(stock)
    # A pool that is only spent is for a sheet to give.
    assert [cause for path, cause in faults if path[-1] != "spend"] == []


ODD = """ruleset: dodge-parry
define:
  feats: {slayer: {modifiers: [{to: damage, value: 1, when: {trait: silver}}]}}
combatants:
  - id: a
    side: red
    hp: 5
    items: [rope, mendd, mend]
    weapons:
      - {id: axe, damage: 1d6, traits: [light, silver, vorpal]}
"""


def test_check_warns_of_what_nothing_reads(tmp_path):
    (path := tmp_path / "odd.yaml").write_text(ODD)
    result = CliRunner().invoke(app, ["check", str(path), "--json"])
    actual = [
        (w["line"], w["message"].split(": ", 1)[1]) for w in json.loads(result.stdout)["warnings"]
    ]
    assert (result.exit_code, sorted(actual)) == (
        0,
        [
            (8, "nothing reads the item 'mendd'; did you mean 'mend'?"),
            (8, "nothing reads the item 'rope'; give it a meaning under define.items"),
            (10, "nothing reads the trait 'vorpal'; give it a meaning under define.traits"),
        ],
    )
    assert "warning" in CliRunner().invoke(app, ["check", str(path)]).stdout


def test_a_name_that_ends_in_a_number_is_itself_before_it_is_a_rank():
    feats = {
        "edge": {"modifiers": [{"to": "attack", "value": "rank"}]},
        "edge-2": {"modifiers": [{"to": "attack", "value": 5}]},
    }
    odds = fracas.odds(load_duel({"feats": feats}, a={"feats": ["edge-2"]}), "a attack b")
    assert odds.targets["b"].hit == Fraction(16, 20)


def test_a_stock_trait_gives_way_to_an_older_files_own_meaning():
    shipped = Definitions.model_validate({"traits": [{"id": "keen"}, {"id": "dull"}]})
    feat = {"id": "f", "modifiers": [{"to": "damage", "value": 1, "when": {"trait": "keen"}}]}
    older = override_stock_traits(Definitions.model_validate({"feats": [feat]}), shipped, ())
    assert [trait.id for trait in older.traits] == ["keen"]
    both = Definitions.model_validate({"feats": [feat], "traits": []})
    assert override_stock_traits(both, shipped, ()).traits == ()


def test_each_definition_in_the_guides_table_loads_and_plays():
    guide = (Path(__file__).parents[2] / "docs/guides/homebrew.md").read_text("utf-8")
    rows = re.findall(r"^\| .* \| `(.*)` \|$", guide.partition("## More sentences")[2], re.M)
    feats = {f"feat-{chr(97 + n)}": yaml.load(row, yaml.BaseLoader) for n, row in enumerate(rows)}
    assert len(feats) > 15
    # The second row is about aiming, which dodge-parry lacks.
    fracas.load({"ruleset": "saga", "define": {"feats": {"aim": feats.pop("feat-b")}}})
    encounter = load_duel({"feats": feats}, a={"feats": [*feats]}, b={"feats": [*feats]}, c={})
    assert fracas.simulate(encounter, 3, tactics="basic").fights == 3
