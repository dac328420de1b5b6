"""A part of an ability that cannot work where it is written is a fault, with its line."""

import json

import pytest

import fracas
from fracas.engine.ruleset import list_ruleset_names, load_ruleset
from fracas.errors import FileError, InputError
from fracas.files.encounters.ability_checks import AbilityChecks
from fracas.files.encounters.editable import read_data, read_editable_data
from fracas.files.encounters.ineffective import iter_ineffective_parts
from fracas.files.encounters.loading import load_stock, read_encounter
from fracas.files.encounters.stock_abilities import load_stock_abilities
from fracas.web.services.fight_store import FightStore
from fracas.web.services.sheets.validation import check_sheet

HEAL = "effects: [{heal: 1}]"


def build_text(ruleset, fields):
    """Return an encounter whose fifth line holds the `fields` of a feat."""
    return f"ruleset: {ruleset}\ndefine:\n  feats:\n    - id: knack\n      {fields}\n"


def build_trigger(moment, fields=HEAL):
    return f"triggers: [{{on: {moment}, {fields}}}]"


def build_modifier(target, fields):
    return f"modifiers: [{{to: {target}, {fields}}}]"


def build_effect(moment, fields):
    return build_trigger(moment, f"effects: [{{{fields}}}]")


def list_faults(text):
    with pytest.raises(FileError) as raised:
        read_encounter(text, "duel.yaml")
    return list(raised.value.faults)


# fmt: off
INEFFECTIVE_FEATS = [
    ("saga", build_trigger("turn-start", f"when: {{kind: melee}}, {HEAL}"), "needs an attack"),
    ("saga", build_trigger("down", f"when: {{not: {{within: 1}}}}, {HEAL}"), "another creature"),
    ("saga", build_trigger("attack", f"when: {{critical: no}}, {HEAL}"), "'critical' is not known"),
    ("saga", build_trigger("hit", f"when: {{failed: yes}}, {HEAL}"), "needs a trigger on roll"),
    ("saga", build_trigger("hit", f"when: {{if: degrees > 2}}, {HEAL}"), "'degrees' is not known"),
    ("saga", build_trigger("roll", f"when: {{if: margin < 3}}, {HEAL}"), "'margin' is not known"),
    ("saga", build_trigger("roll", f"when: {{test: atack}}, {HEAL}"), "did you mean 'attack'"),
    ("crusade", build_trigger("roll", f"when: {{test: t}}, {HEAL}"), "no roll is called 't'"),
    ("crusade", build_trigger("hit", f"when: {{critical: yes}}, {HEAL}"), "trigger on hit"),
    ("saga", build_trigger("hit", f"within: 2, {HEAL}"), "within goes with of: ally"),
    ("saga", build_trigger("hit", f"per: round, {HEAL}"), "limits nothing without uses"),
    ("saga", build_trigger("down", f"ask: yes, {HEAL}"), "never asked"),
    ("saga", build_effect("being-hit", "heal: damage"), "needs the amount of damage"),
    ("saga", build_effect("fell", "temp_hp: 5"), "add to: self"),
    ("saga", build_effect("down", "condition: prone"), "heal it first"),
    ("saga", build_effect("hit", "heal: tries"), "needs a trigger with per: round"),
    ("saga", build_effect("turn-start", "to: attacker, damage: 1"), "to: attacker cannot work"),
    ("saga", build_effect("turn-start", "push: 1"), "push cannot work"),
    ("saga", build_effect("fight-start", "gain: move"), "gain cannot work on fight-start"),
    ("saga", build_effect("hit", "heal: 1, direct: yes"), "direct needs damage"),
    ("saga", build_effect("hit", "condition: prone, of: user"), "needs until or turns"),
    ("saga", build_effect("hit", "condition: prone, until: this-turn, turns: 2"), "turns cannot"),
    ("saga", build_effect("hit", "test: con, failure: [{damage: degrees}]"), "after this test"),
    ("saga", build_effect("attack", "until: this-attack, " + build_modifier("attack", "value: 2")),
     "gives it to the defender"),
    ("saga", build_effect(
        "being-hit", "to: self, until: this-attack, " + build_modifier("reflex", "value: 2")
     ), "read before the hit"),
    ("saga", build_modifier("attack", "value: margin"), "in a modifier to attack"),
    ("saga", build_modifier("damage", "value: 1, when: {wounded: yes}"), "amount of damage"),
    ("saga", build_modifier("speed", "value: target.level"), "needs another creature"),
    ("saga", build_modifier("speed", "of: opponent, value: -1"), "of: opponent cannot work"),
    ("saga", build_modifier("attack", "deny: yes"), "deny works on threshold"),
    ("saga", build_modifier("damage", "value: 1/2*d6"), "1/2 is rounded down to 0"),
    ("saga", build_modifier("damage", "value: mode"), "mode is a word"),
    ("saga", build_modifier("damage", "value: skills.stelth"), "did you mean 'stealth'"),
    ("saga", build_modifier("dr", "value: 1, when: {holding: lightsabre}"), "mean 'lightsaber'"),
    ("saga", build_modifier("dr", "value: 1, when: {within: 2, beyond: 2}"), "nothing is within"),
    ("startroid", build_modifier("damage", "value: 2, when: {critical: yes}"), "'critical'"),
    ("startroid", build_modifier("cm", "value: 1, when: {damage_type: pierse}"), "mean 'pierce'"),
    ("dodge-parry", build_modifier("attack", "value: 2, when: {aiming: yes}"), "'aiming'"),
    ("crusade", build_modifier("range", "times: 2, when: {mode: full}"), "'mode' is not known"),
    ("crusade", build_modifier("attack", "deny: yes, when: {beyond: 9}"), "that denies attack"),
    ("crusade", build_modifier("retrieval", "value: 1"), "takes only deny"),
    ("crusade", build_modifier("wp", "roll_twice: better"), "wp is a score"),
    ("crusade", "pools: {faith: wpb}", "wpb cannot size a pool"),
    ("saga", "opt_in: {when: {critical: yes}}", "in an opt-in"),
    ("saga", "opt_in: {most: target.level}", "in the limits of an opt-in"),
    ("saga", f"action: {{range: 6, {HEAL}}}", "range needs a target"),
    ("saga", f"action: {{target: area, cone: 3, count: 2, {HEAL}}}", "count cannot work"),
    ("saga", f"action: {{target: enemy, when: {{kind: melee}}, {HEAL}}}", "needs an attack"),
    ("saga", "auras: {when: {kind: melee}, modifiers: [{to: dr, value: 1}]}", "an aura's own"),
    ("saga", "auras: {modifiers: [{to: dr, of: opponent, value: 1}]}", "use to: enemies"),
]
EFFECTIVE_FEATS = [
    ("dodge-parry", build_modifier("attack", "value: 2, when: {opportunity: no}")),
    ("dodge-parry", build_modifier("attack", "value: 2, when: {not: {aiming: yes}}")),
    ("saga", build_effect("down", "heal: 1, condition: prone")),
    ("startroid", build_modifier("damage", "times: 2, when: {critical: yes}")),
    ("saga", build_trigger("turn-start", f"of: enemy, when: {{within: 1}}, {HEAL}")),
    ("saga", build_effect("turn-start", "to: enemies, within: 1, push: 1")),
    ("saga", build_effect("turn-start", "test: con, failure: [{damage: margin}]")),
    ("saga", build_effect("hit", build_modifier("speed", "value: -margin"))),
    ("crusade", build_trigger("roll", f"when: {{test: dodge, if: hits > 1}}, {HEAL}")),
]
# fmt: on


@pytest.mark.parametrize(("ruleset", "fields", "cause"), INEFFECTIVE_FEATS)
def test_an_ineffective_part_of_a_feat_is_a_fault_at_its_line(ruleset, fields, cause):
    faults = list_faults(build_text(ruleset, fields))
    assert [(fault.file, fault.line) for fault in faults] == [("duel.yaml", 5)]
    assert cause in faults[0].message


@pytest.mark.parametrize(("ruleset", "fields"), EFFECTIVE_FEATS)
def test_a_part_that_can_work_is_accepted(ruleset, fields):
    assert read_encounter(build_text(ruleset, fields)).warnings == ()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hazards: [{id: pit, squares: [A1], effects: [{damage: wp}]}]", "in a hazard"),
        ("hazards: [{id: pit, squares: [A1], effects: [{push: 1}]}]", "push cannot work"),
        ("combatants: [{id: a, side: x, hp: 9, bonuses: [{to: pen, value: rank}]}]", "a rank"),
        ("define: {conditions: [{id: raging, pools: {rage: 2}}]}", "cannot bring pools"),
        ("define: {maneuvers: [{id: trip, effects: [{damage: degrees}]}]}", "this maneuver's"),
        ("options: {critical_table: [{roll: 1, effects: [{damage: damage}]}]}", "amount of damage"),
        ("options: {critical_table: [{roll: 1, effects: [{damage: tbb}]}]}", "did you mean 'tb'"),
        ("options: {critical_table: [{roll: 1, effects: [stuned]}]}", "did you mean 'stunned'"),
    ],
)
def test_an_ineffective_part_outside_a_feat_is_a_fault_at_its_line(line, cause):
    faults = list_faults(f"ruleset: crusade\n{line}\n")
    assert [(fault.line, cause in fault.message) for fault in faults] == [(2, True)]


@pytest.mark.parametrize("ruleset_name", list_ruleset_names())
def test_all_stock_can_work(ruleset_name):
    ruleset = load_ruleset(ruleset_name)
    definitions = (load_stock_abilities(ruleset), ruleset.definitions)
    assert list(iter_ineffective_parts(definitions, AbilityChecks(ruleset))) == []
    combatants = [{"like": name, "side": "red"} for name in load_stock(ruleset)["creatures"]]
    assert fracas.load({"ruleset": ruleset_name, "combatants": combatants}).warnings == ()


# What an earlier release accepted

BONUS = {"to": "speed", "value": 1, "when": {"kind": "melee"}}
CAUSE = "kind cannot work in a modifier to speed: it needs an attack"
STORED = {
    "ruleset": "saga",
    "combatants": [
        {"id": "ana", "like": "trooper", "side": "party", "bonuses": [BONUS]},
        {"id": "bo", "like": "trooper", "side": "foes"},
    ],
}


def list_causes(encounter):
    return [warning.message.partition(": ")[2] for warning in encounter.warnings]


def test_a_saved_fight_opens_with_a_warning_and_takes_edits(tmp_path):
    path = tmp_path / "old.fight"
    fracas.start(read_encounter(STORED, strict=False), path, seed=1).close()
    with fracas.Fight.open(path) as fight:
        assert list_causes(fight.encounter) == [CAUSE]
        fight.act("gm set ana sheet.hp=99")
        assert fight.scene.creatures["ana"].sheet.hp == 99
        with pytest.raises(InputError, match="in a modifier to reach"):
            fight.act("gm set bo bonuses=[{to: reach, value: margin}]")


def test_the_tables_files_open_with_a_warning(tmp_path):
    text = json.dumps(STORED)
    assert list_causes(read_data(read_editable_data(text, "old.yaml", tmp_path), tmp_path)) == [
        CAUSE
    ]
    (tmp_path / "old.yaml").write_text(text)
    fight, _ = FightStore(tmp_path).open_file("old.yaml")
    with fight:
        assert list_causes(fight.encounter) == [CAUSE]


def test_the_sheet_form_refuses_only_a_new_fault():
    encounter = read_encounter(STORED, strict=False)
    sheet = encounter.sheets[0].to_data()
    assert check_sheet(encounter, sheet).errors == []
    errors = check_sheet(encounter, sheet | {"bonuses": [BONUS | {"to": "reach"}]}).errors
    assert [error["path"] for error in errors] == [["sheet", "bonuses", 0, "when", "kind"]]
