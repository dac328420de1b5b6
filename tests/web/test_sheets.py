"""The routes behind the sheet and the house rules."""

import json
import re
from types import SimpleNamespace

import pytest
from web.drafts import DraftClient
from web.tables import build_duel

import fracas
from fracas.engine import Ruleset
from fracas.engine.ruleset import load_ruleset
from fracas.files.encounters.templates import load_stock
from fracas.web.services.labels import group_fields
from fracas.web.services.sheets.house_rules import build_options_form
from fracas.web.services.sheets.saving import dump_sheet
from fracas.web.services.sheets.sheet_form import build_sheet_form
from fracas.web.services.sheets.validation import check_sheet

GAMES = ("saga", "startroid", "dodge-parry", "crusade")
ANN = {"name": "Ann", "side": "party", "hp": 20}


def get_form_values(draft, creature):
    return draft.gm.get("sheet/form", draft=draft.state["id"], creature=creature).json()["values"]


def post_check(draft, sheet):
    return draft.read_response(draft.gm.post("sheet/check", draft=draft.state["id"], sheet=sheet))


def iter_visible_text(data):
    """Every label, line of help and name in a form."""
    if isinstance(data, dict):
        yield from (data[key] for key in ("label", "help", "title", "text") if key in data)
        data = [item for key, item in data.items() if key not in ("value", "usual")]
    for item in data if isinstance(data, list) else ():
        yield from iter_visible_text(item)


@pytest.mark.parametrize("game", GAMES)
def test_a_form_has_each_field_once_with_help_and_no_syntax(game):
    encounter = fracas.example(game)
    form, rules = build_sheet_form(encounter), build_options_form(encounter)["form"]
    fields = [field for section in form["sections"] for field in section["fields"]]
    elsewhere = {"id", "name", "side", "at", "hidden", "arrives", "flees", "surrenders", "now"}
    elsewhere.add("picture")
    declared = {info.alias or name for name, info in encounter.ruleset.sheet.model_fields.items()}
    assert sorted(field["key"] for field in fields) == sorted(declared - elsewhere)
    assert [field["key"] for field in fields if not field["help"]] == []
    options = [field["key"] for section in rules["sections"] for field in section["fields"]]
    assert sorted(options) == sorted(encounter.options.model_dump(by_alias=True))
    assert [
        text for text in iter_visible_text([form, rules]) if re.search(r"[{}`]|\w[_=]", text)
    ] == []


def test_a_ruleset_that_declares_no_groups_gets_some():
    class Plain(SimpleNamespace):
        __hash__ = object.__hash__

    sheet = load_ruleset("dodge-parry").sheet
    result = group_fields(Plain(sheet=sheet, sheet_groups=Ruleset.sheet_groups, columns=()))
    assert list(result) == ["Statistics", "Skills", "Saves", "Weapons", "Specials"]
    assert {"hp", "str", "armor", "speed"} < set(result["Statistics"])


@pytest.mark.parametrize("game", GAMES)
def test_every_stock_creature_comes_through_the_form_unchanged(game):
    blank = fracas.load({"ruleset": game, "combatants": []})
    for name in load_stock(blank.ruleset)["creatures"]:
        sheet = blank.read_sheet({"like": name, "side": "a"})
        checked = check_sheet(blank, json.loads(json.dumps(sheet.to_data())))
        assert dump_sheet(checked.sheet) == dump_sheet(sheet)


def test_each_fault_is_at_its_field(serve):
    draft = DraftClient(serve().gm)
    sheet = ANN | {
        "dex": "lots",
        "saves": {"will": 10**9},
        "skills": {"Sleight of hand": "x"},
        "weapons": [{"id": "club", "damage": "1d6"}, {"id": "Mr. Pointy: the 2nd"}],
        "feats": [{"id": "Keen eye", "modifiers": [{"to": "attack", "value": "1d"}]}],
    }
    assert {tuple(error["path"][1:]) for error in post_check(draft, sheet)["errors"]} == {
        ("dex",),
        ("saves", "will"),
        ("skills", "Sleight of hand"),
        ("weapons", 1, "damage"),
        ("feats", 0, "modifiers", 0, "value"),
    }
    assert draft.post_route("sheet", sheet=sheet).status_code == 400
    assert post_check(draft, {"hp": 3})["errors"][0]["path"] == ["sheet", "name"]
    odd = post_check(draft, ANN | {"items": ["rope"]})
    assert (odd["errors"], odd["warnings"][0]["path"][:2]) == ([], ["sheet", "items"])


def test_derived_numbers_follow_the_sheet_and_the_house_rules(serve):
    draft = DraftClient(serve().gm)
    nimble = {"id": "Nimble", "modifiers": [{"to": "dodge", "value": 2}]}
    sheet = ANN | {"dex": 3, "feats": [nimble]}
    assert {"label": "Dodge", "value": "15"} in post_check(draft, sheet)["derived"]
    assert draft.apply_route("options", options={"dc_base": 8})["data"]["options"] == {"dc_base": 8}
    assert {"label": "Dodge", "value": "13"} in post_check(draft, sheet)["derived"]
    wrong = draft.post_route("options/check", options={"attack_die": "big"}).json()["errors"]
    assert [item["path"] for item in wrong] == [["options", "attack_die"]]
    assert "options" not in draft.apply_route("options", options={"dc_base": 10})["data"]


def test_a_changed_creature_stays_like_its_stock_while_it_can(serve):
    draft = DraftClient(serve().gm, name="saga")
    draft.add_creature("trooper", "garrison", at="B2")
    sheet = get_form_values(draft, "trooper-1")["sheet"]
    draft.apply_route("sheet", creature="trooper-1", sheet=sheet | {"hp": 99})
    entry = draft.get_field_values("entry")["trooper-1"]
    assert (entry["like"], entry["hp"], "weapons" in entry) == ("trooper", 99, False)
    del sheet["reflex"]
    draft.apply_route("sheet", creature="trooper-1", sheet=sheet)
    assert "reflex" not in get_form_values(draft, "trooper-1")["sheet"]
    assert draft.get_field_values("entry")["trooper-1"]["weapons"] == ["rifle", "knife"]
    assert draft.get_field_values("at") == {"trooper-1": "B2"}


def test_a_sheet_in_a_fight_is_one_ruling_that_keeps_any_text(serve):
    table = serve(build_duel())
    gm = table.gm
    sheet = gm.get("sheet/form", creature="orc").json()["values"]["sheet"]
    name, notes = "[Boss] O'Hara “Tusk” 🐗", 'First line\n"second": {a, b} # c\\d'
    axe = {"id": "great-axe", "damage": "3d12"}
    changed = sheet | {"name": name, "notes": notes, "hp": 50, "weapons": [axe]}
    answer = gm.post_change("sheet", creature="orc", sheet=changed, now={"hp": 7}).json()
    orc = answer["state"]["combatants"]["orc"]
    assert (orc["name"], orc["hp"], orc["max_hp"]) == (name, 7, 50)
    assert orc["stats"]["holds"] == "great-axe"
    assert gm.get("sheet/form", creature="orc").json()["values"]["sheet"]["notes"] == notes
    output = json.dumps(answer["news"])
    assert "max hp = 50" in output
    assert "3d12" not in output
    gm.post_change("undo")
    assert gm.get("sheet/form", creature="orc").json()["values"]["sheet"] == sheet
    wrong = gm.post("sheet/check", sheet=sheet, now={"hp": "few"}).json()["errors"]
    assert [item["path"] for item in wrong] == [["now", "hp"]]
    revision = gm.state["revision"]
    assert (
        gm.post_change("sheet", creature="orc", sheet=sheet).json()["state"]["revision"] == revision
    )


def test_orders_are_checked_against_every_creature_and_reported_without_internal_names():
    combatants = [
        {"id": "bo", "side": "party", "hp": 9, "orders": {"focus": "orc-1"}},
        {"id": "orc", "side": "foes", "hp": 9, "count": 3},
    ]
    encounter = fracas.load({"ruleset": "dodge-parry", "combatants": combatants})
    assert check_sheet(encounter, ANN).errors == []
    assert check_sheet(encounter, ANN | {"orders": {"focus": ["orc-2"]}}).errors == []
    (error,) = check_sheet(encounter, ANN | {"orders": {"conserve": ["zzz"]}}).errors
    assert error["text"].startswith("'zzz' is no choice of this creature")
