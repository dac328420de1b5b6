"""Each command as a user runs it. Numbers are worked out by hand from the duel in conftest."""

import csv
import json
from importlib.metadata import version
from pathlib import Path

import openpyxl
import pytest
from markdown_it import MarkdownIt

from fracas.engine.ruleset import list_ruleset_names, load_ruleset

every_ruleset = pytest.mark.parametrize("ruleset", list_ruleset_names())


def get_hp(result, name="guard"):
    return result.json["combatants"][name]["hp"]


def test_version(fracas):
    assert fracas("--version") == (0, f"fracas {version('fracas')}\n", "")


@pytest.mark.parametrize("args", [["nonsense"], ["show"], ["show", "x", "--nope"], []])
def test_usage_errors_exit_with_2(fracas, args):
    status, out, err = fracas(*args)
    assert (status, out) == (2, "")
    assert "Usage: fracas" in err


@every_ruleset
def test_a_new_file_checks_and_cites_its_schema(fracas, ruleset):
    assert fracas("new", ruleset, "a.yaml").status == 0
    assert f"$schema={ruleset}.schema.json" in Path("a.yaml").read_text("utf-8").splitlines()[0]
    assert json.loads(Path(f"{ruleset}.schema.json").read_text()) == fracas("schema", ruleset).json
    assert fracas("check", "a.yaml", "--json").json["ruleset"] == ruleset


def test_new_never_overwrites_and_without_a_file_prints(fracas, duel):
    before = duel.read_bytes()
    assert fracas("new", "dodge-parry", duel).status == 2
    assert "ruleset: dodge-parry" in fracas("new", "dodge-parry").out
    assert (list(Path().iterdir()), duel.read_bytes()) == ([duel], before)


def test_check_reports_every_fault_with_its_line(fracas):
    Path("bad.yaml").write_text(
        "ruleset: dodge-parry\ncombatants:\n"
        "- {id: a, side: x, hpp: 3}\n- {id: b, side: y, hp: 3, dexx: 1}\n"
    )
    status, out, err = fracas("check", "bad.yaml")
    assert (status, out) == (2, "")
    assert all(part in err for part in ("bad.yaml:3:", "'hp'", "bad.yaml:4:", "'dex'"))
    status, out, _ = fracas("check", "bad.yaml", "--json")
    assert (status, [fault["line"] for fault in json.loads(out)["faults"]]) == (2, [3, 4])


def test_start_takes_initiative_dice_and_never_overwrites(fracas):
    Path("a.yaml").write_text(
        "ruleset: dodge-parry\ncombatants: [{id: a, side: x, hp: 9}, {id: b, side: y, hp: 9}]"
    )
    assert fracas("start", "a.yaml", "f", "--dice", "3,17", "--json").json["order"] == ["b", "a"]
    before = Path("f").read_bytes()
    assert fracas("start", "a.yaml", "f").status == 2
    assert Path("f").read_bytes() == before
    assert fracas("start", "a.yaml", "g", "--dice", "21").status == 2
    assert not Path("g").exists()


@pytest.mark.parametrize(
    "words",
    [
        ["mira attack guard weapon=axe", "--dice", "10,5"],
        ["mira", "attack", "guard", "weapon=axe", "--dice", "10 5"],
        ["--dice", "10", "MIRA", "attack guard", "--dice=5"],
    ],
)
def test_act_takes_an_action_quoted_or_not(fracas, fight, words):
    result = fracas("act", fight, *words, "--json")
    assert get_hp(result) == 7
    assert [event["dice"] for event in result.json["events"] if event["dice"]] == [[10], [5]]


def test_the_shells_quotes_and_dashes_survive(fracas, fight):
    assert (
        fracas("act", fight, "gm", "add", "wolf", "C1", "like=guard", "name=Big bad wolf").status
        == 0
    )
    assert fracas("act", fight, "gm", "condition", "Big bad wolf", "prone").status == 0
    wolf = fracas("act", fight, "gm", "condition", "wolf", "-prone", "--json").json["combatants"][
        "wolf"
    ]
    assert (wolf["name"], wolf["conditions"]) == ("Big bad wolf", [])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["guard attack mira"], "board.turns"),
        (["mira attack guard", "--dice", "21"], "d20 cannot show 21"),
        (["mira attack guard", "--dice", "2,4"], "left over"),
        (["mira attack guard", "--dice", "x"], "whole number"),
        (["mira attack gaurd"], "did you mean 'guard'"),
        (["gm condition guard dazed", "--forse"], "no option '--forse'"),
        (["gm condition guard \udcff"], "not text"),
        (["mira end", "--as", "nobody"], "no side"),
        (["gm damage guard 3", "--as", "party"], "only the GM"),
        ([], "ACTOR VERB"),
    ],
)
def test_a_refused_action_changes_nothing(fracas, fight, words, cause):
    before = fight.read_bytes()
    status, out, err = fracas("act", fight, *words)
    assert (status, out, fight.read_bytes()) == (2, "", before)
    assert cause in err


def test_force_allows_what_a_rule_forbids(fracas, fight):
    assert (
        get_hp(
            fracas("act", fight, "guard attack mira", "--force", "--dice=15,3", "--json"), "mira"
        )
        == 27
    )


def test_an_open_question_says_how_to_answer(fracas, fight):
    asked = fracas("act", fight, "mira attack guard", "--ask-dice").out
    assert "roll 1d20" in asked
    assert "fracas act duel.fight answer N" in asked
    assert "fracas act duel.fight answer roll" in fracas("show", fight).out
    assert fracas("act", fight, "mira end").status == 2
    assert fracas("act", fight, "answer", "12", "--json").json["question"]["dice"] == [8]
    assert get_hp(fracas("act", fight, "--dice", "8", "--json")) == 4


def test_undo_and_redo_step_through_the_log(fracas, fight):
    first = fracas("act", fight, "mira attack guard", "--json").json["events"]
    fracas("act", fight, "mira end")
    assert fracas("undo", fight, 3).status == 2
    assert fracas("undo", fight, 2, "--json").json["undone"] == ["mira end", "mira attack guard"]
    assert "Redone: mira attack guard" in fracas("redo", fight).out
    entries = fracas("log", fight, "--json").json["entries"]
    assert [entry["command"] for entry in entries] == ["start", "mira attack guard"]
    fracas("undo", fight)
    assert fracas("act", fight, "mira attack guard", "--json").json["events"] == first
    assert "nothing to redo" in fracas("redo", fight).err


def test_a_blow_from_hiding_has_a_heading_of_its_own(fracas, fight):
    fracas("act", fight, "gm add spy A2 like=guard hidden=yes")
    fracas("act", fight, "gm turn spy")
    assert fracas("act", fight, "spy attack mira", "--dice", "15,3").status == 0
    events = fracas("log", fight, "--as", "party", "--json").json["entries"][-1]["events"]
    assert events[0]["text"] == "Somebody unseen acts"
    assert "30 → 27" in events[-1]["text"]


def test_the_fallen_keep_their_numbers(fracas, fight):
    fracas("act", fight, "gm damage guard 12")
    [row] = [line for line in fracas("show", fight).out.splitlines() if "0/12" in line]
    assert "Dodge 10" in row


@pytest.mark.parametrize("json_flag", [[], ["--json"]])
def test_a_player_learns_neither_enemy_numbers_nor_hidden_creatures(fracas, fight, json_flag):
    fracas("act", fight, "gm set guard hp=4321 max_hp=4321")
    fracas("act", fight, "gm place sniper C2")
    commands = [
        ["act", fight, "mira attack guard", "--dice", "15,1"],
        ["show", fight],
        ["show", fight, "--preview", "mira special C1"],
        ["log", fight],
        ["export", fight, *([] if json_flag else ["--format", "markdown"])],
    ]
    for command in commands:
        seen = fracas(*command, "--as", "party", *json_flag)
        assert seen.status == 0, seen.err
        assert "guard" in seen.out.lower()
        assert not any(secret in seen.out.lower() for secret in ("sniper", "4321", "4320", "seed"))
    for command in commands[1:]:
        seen = fracas(*command, *json_flag).out.lower()
        assert "sniper" in seen
        assert "4320" in seen


def test_odds_are_those_of_the_dice(fracas, duel, fight):
    fracas("act", fight, "mira attack guard", "--dice", "1")
    for file in (duel, fight):
        result = fracas("odds", file, "mira attack guard", "--json").json
        guard = result["targets"]["guard"]
        assert (result["exact"], guard["hit"], guard["damage"]["0"]) == (True, 0.55, 0.45)
        assert guard["mean_damage"] == pytest.approx(0.55 * 4.5)
    assert "55.0%" in fracas("odds", duel, "mira", "attack", "guard").out
    assert fracas("odds", duel).status == fracas("odds", duel, "mira end", "--fight").status == 2


def test_sight_between_ids_and_squares(fracas, duel):
    clear = {"distance": 1, "sight": True, "effect": True, "cover": False, "concealment": False}
    assert fracas("sight", duel, "mira", "b1", "--json").json == clear
    walled = fracas("sight", duel, "C3", "E3", "--json").json
    assert (walled["distance"], walled["sight"], walled["effect"]) == (2, False, False)
    assert "off the map" in fracas("sight", duel, "mira", "Z99").err


def test_roll(fracas):
    result = fracas("roll", "2d6", "--odds", "--json").json
    assert (result["mean"], result["distribution"]["7"]) == (7, pytest.approx(1 / 6))
    rolled = fracas("roll", "3d6", "-1", "--seed", 4, "--json").json
    assert (len(rolled["dice"]), sum(rolled["dice"]) - 1) == (3, rolled["total"])
    assert fracas("roll", "3d6-1", "--seed", 4).out.endswith(f"= {rolled['total']}\n")
    assert fracas("roll", "2d").status == 2


@every_ruleset
def test_rules_lists_every_rule_option_and_verb(fracas, ruleset):
    declared, text = load_ruleset(ruleset), fracas("rules", ruleset).out
    for rule in declared.rules_by_id.values():
        assert f"{rule.id}  {'core' if rule.core else 'default'}" in text
    for name, field in declared.options.model_fields.items():
        assert f"option {field.alias or name}:" in text
    assert list(fracas("rules", ruleset, "--json").json["verbs"]) == list(declared.verbs_by_name)
    assert max(map(len, text.splitlines())) <= 80


def test_one_rule(fracas):
    (rule,) = fracas("rules", "board.diagonals", "--json").json["rules"]
    assert rule["options"]["diagonals"]["defaults"]["dodge-parry"] == "alternate"
    assert "did you mean 'board.sight'" in fracas("rules", "board.sihgt").err


@every_ruleset
def test_stock_lists_creatures_that_a_file_can_use(fracas, ruleset):
    name = next(iter(fracas("stock", ruleset, "--json").json["creatures"]))
    assert name in fracas("stock", ruleset).out
    assert f"id: {name}" in fracas("stock", ruleset, name).out
    Path("a.yaml").write_text(f"ruleset: {ruleset}\ncombatants: [{{id: x, side: y, like: {name}}}]")
    assert fracas("check", "a.yaml").status == 0
    assert fracas("stock", ruleset, "no-such-thing").status == 2


def test_export_in_each_format(fracas, fight):
    fracas("act", fight, "mira attack guard", "--dice", "15,5")
    fracas("act", fight, "gm damage sniper 100")
    assert fracas("export", fight).json["entries"][1]["command"] == "mira attack guard"
    for name in ("a.json", "a.md", "a.csv", "a.xlsx", "a.yaml"):
        assert fracas("export", fight, "-o", name).status == 0
    assert json.loads(Path("a.json").read_text()) == fracas("export", fight, "--json").json
    assert "| Guard | watch | B1 | 7/12 |" in Path("a.md").read_text("utf-8")
    rows = csv.DictReader(Path("a.csv").read_text("utf-8-sig").splitlines())
    assert [row["id"] for row in rows] == ["mira", "guard"]
    assert openpyxl.load_workbook("a.xlsx").active.max_row == 3
    assert get_hp(fracas("show", "a.yaml", "--json")) == 7
    assert "guard" not in fracas("export", fight, "--format", "csv", "--side", "party").out


def test_export_overwrites_only_when_told_and_never_a_fight(fracas, fight):
    Path("a.md").write_text("notes")
    before = fight.read_bytes()
    assert fracas("export", fight, "-o", "a.md").status == 2
    assert fracas("export", fight, "-o", "b.md", "--format", "csv").status == 2
    assert fracas("export", fight, "-o", fight, "--format", "json", "--overwrite").status == 2
    assert (Path("a.md").read_text(), fight.read_bytes()) == ("notes", before)
    assert fracas("export", fight, "-o", "a.md", "--overwrite").status == 0
    assert Path("a.md").read_text("utf-8").startswith("# Duel")


def test_names_stay_text_in_markdown(fracas, fight):
    name = "<b>*a*</b> | [x](http://y) `z` &amp; ~~q~~"
    assert fracas("act", fight, f"gm set guard name='{name}'").status == 0
    fracas("act", fight, "mira attack guard", "--dice", "15,5")
    text = fracas("export", fight, "--format", "markdown").out
    html = MarkdownIt().enable(["table", "strikethrough"]).render(text)
    assert "<td>&lt;b&gt;*a*&lt;/b&gt; | [x](http://y) `z` &amp;amp; ~~q~~</td>" in html
    assert not any(tag in html for tag in ("<b>", "<a ", "<code>", "<s>"))


def test_import_prints_an_encounter_that_loads(fracas):
    Path("rat.txt").write_text("Rat CL 1\nhp 3\nLanguages none but squeaks\n", "utf-8")
    status, out, _ = fracas("import", "saga", "rat.txt", "--side", "Vermin")
    assert (status, "line 3: Languages" in out) == (0, True)
    Path("rat.yaml").write_text(out, "utf-8")
    assert "vermin" in fracas("check", "rat.yaml")[1]
