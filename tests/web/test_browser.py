"""The table in a real Chromium."""

import re

import pytest
from playwright.sync_api import expect
from web.pages import PHONE
from web.tables import RunningTable, build_cave_map, build_duel, build_standoff

import fracas
from fracas.board import compute_gap, parse_square
from fracas.engine.ruleset import load_ruleset

RULESETS = ["crusade", "dodge-parry", "saga", "startroid"]


def answer_questions(page, gm):
    """Gives the first answer to every question."""
    while gm.state["question"]:
        with page.expect_change():
            page.at("#question .answers button").first.click()


def take_turn(page, gm):
    """Attacks if anybody can be attacked, after a move toward the enemy if need be."""
    state = gm.state
    name, everybody = state["turn"], state["combatants"]
    me = everybody[name]
    enemies = {
        k: c for k, c in everybody.items() if c["up"] and c["side"] not in (None, me["side"])
    }

    def find_target():
        refusals = {
            k: gm.get("preview", text=f"{name} attack {k}").json()["refusal"] for k in enemies
        }
        return next(
            (enemies[enemy]["at"] for enemy, refusal in refusals.items() if not refusal), None
        )

    def click_action_target(square):
        page.select_creature(gm.state["combatants"][name]["at"])
        with page.expect_change():
            page.click_square(square)
        answer_questions(page, gm)

    goal = parse_square(next(iter(enemies.values()))["at"])
    if not find_target():
        reach = gm.get("creature", id=name).json()["reach"]
        click_action_target(min(reach, key=lambda square: compute_gap(parse_square(square), goal)))
    if target := gm.state["turn"] == name and find_target():
        click_action_target(target)
    if gm.state["turn"] == name:
        page.press_button("End turn")
        answer_questions(page, gm)
    return bool(target)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_round_is_played_by_mouse(serve, visit, ruleset):
    gm = serve(ruleset).gm
    page = visit(gm.url)
    page.at("#more").click()
    choices = gm.get("creature", id=gm.state["turn"]).json()["choices"]
    assert {choice["verb"] for choice in choices} == set(load_ruleset(ruleset).verbs_by_name)
    expect(page.at("#dock .choice")).to_have_count(len({choice["group"] for choice in choices}))
    page.at("#more").click()
    attacks = 0
    while gm.state["round"] == 1 and not gm.state["decided"]:
        attacks += take_turn(page, gm)
    assert attacks > 0
    expect(page.at(".status")).to_contain_text("Round 2")
    for name, creature in gm.state["combatants"].items():
        shown = page.at(f'#order [data-id="{name}"] .hp')
        expect(shown).to_have_text(f"{creature['hp']}/{creature['max_hp']}")


def test_odds_typed_dice_undo_and_a_reload(serve, visit):
    gm = serve(build_duel()).gm
    page, orc = visit(gm.url), '#order [data-id="orc"] .hp'
    page.hover_square("C2")
    # +5 against 13 needs an 8, and then deals 3 to 10.
    expect(page.at("#card .figure b")).to_have_text(["65%", "4.2", "0%"])
    expect(page.at("#card .bar > span")).to_have_text([str(n) for n in range(3, 11)])
    expect(page.at("#card .sum").first).to_contain_text("+3 attack+2 Strength")

    page.get_button("Type dice").click()
    page.select_creature("B2")
    with page.expect_change():
        page.click_square("C2")
    page.page.keyboard.type("21\n")
    expect(page.at("#toast")).to_contain_text("d20 cannot show 21")
    with page.expect_change():
        page.at("#question input").fill("8")
        page.page.keyboard.press("Enter")
    page.page.reload()
    page.at("#question input[placeholder=d8]").fill("6")
    page.press_button("Enter")
    expect(page.at(orc)).to_have_text("909/917")
    expect(page.at("#log .face")).to_have_text(["8", "6"])
    expect(page.at("#log .summary")).to_have_text("Mira hits Orc for 8.")

    page.get_button("dp.weapon", "#log").first.click()
    expect(page.at("#dialog")).to_contain_text(
        load_ruleset("dodge-parry").rules_by_id["dp.weapon"].text
    )
    page.get_button("Close", "#dialog").click()
    page.press_button("Undo")
    expect(page.at(orc)).to_have_text("917/917")
    expect(page.at("#log .face")).to_have_text(["8"])
    page.press_button("Redo")
    expect(page.at(orc)).to_have_text("909/917")

    page.get_button("End turn").dblclick(delay=150)
    expect(page.at(".status")).to_contain_text("Orc’s turn")
    assert gm.state["round"] == 1


def test_a_player_answers_a_reaction_across_a_restart(serve, visit):
    table = serve(build_standoff())
    gm, watch = visit(table.gm.url), visit(table.seats["watch"].url, **PHONE)
    gm.select_creature("D4")
    gm.hover_square("B4")
    expect(gm.at("#card")).to_contain_text("May be attacked on the way by Guard at D4")
    expect(gm.at("#under .provoking")).to_be_attached()
    gm.click_square("B4")
    expect(watch.at("#question .answers")).to_be_visible()

    table.stop()
    expect(watch.at("#offline")).to_be_visible()
    again = RunningTable(table.directory, build_standoff(), port=table.server.address.port)
    try:
        expect(watch.at("#offline")).to_be_hidden()
        watch.at("#question .answers button").first.tap()
        expect(gm.at("#log .face").first).to_be_visible()
        expect(gm.at("#question")).to_be_empty()
        assert again.gm.state["combatants"]["rey"]["at"] == "B4"
    finally:
        again.stop()


def test_a_player_on_a_phone(serve, visit):
    name = "<img src=x onerror=alert(1)>"
    lurker = {"id": "lurker", "side": "horde", "at": "F3", "hp": 5, "hidden": True, "initiative": 1}
    table = serve(build_duel(lurker, name=name))
    page = visit(table.seats["party"].url, **PHONE)
    page.tap_square("C2")
    expect(page.at("#card .sum")).to_contain_text("+3 attack")
    assert table.gm.state["revision"] == 1
    with page.expect_change():
        page.get_button("Confirm: Sword", "#card").tap()
    expect(page.at("#latest")).to_contain_text(re.compile(f"^Mira \\w+ {re.escape(name)}"))
    assert page.at("img[src=x]").count() == page.get_button("Undo").count() == 0
    assert not re.search("lurker|917", page.page.content(), re.IGNORECASE)
    assert page.page.evaluate("document.documentElement.scrollWidth") == 390
    table.gm.post_action("gm reveal lurker")
    expect(page.get_token("lurker")).to_be_visible()


def test_the_gms_rulings(serve, visit):
    gm = serve(build_duel()).gm
    page = visit(gm.url)

    def get_orc():
        return gm.state["combatants"]["orc"]

    with page.expect_change():
        page.drag_token("C2", "H3")
    assert get_orc()["at"] == "H3"
    page.get_button("Sheet").click()
    page.at("#form .naming input").fill('Old "Tusk"')
    page.at("#form").get_by_label("Dexterity").fill("lots")
    page.get_button("Save").click()
    expect(page.at("#form .entry:has(.problem)")).to_contain_text("Dexterity")
    page.at("#form").get_by_label("Dexterity").fill("5")
    page.press_button("Save")
    assert (get_orc()["name"], get_orc()["stats"]["Dodge"]) == ('Old "Tusk"', 15)

    page.get_button("Condition").click()
    page.at("#dialog [name=name]").fill("On fire!")
    page.at("#dialog [name=until]").select_option("end")
    page.press_button("Add", "#dialog")
    assert list(get_orc()["durations"]) == ["On fire!"]
    page.press_button("End On fire!")
    page.press_button("Earlier in the order")
    page.press_button("Hide", "#creature")
    assert (gm.state["order"], get_orc()["hidden"], get_orc()["conditions"]) == (
        ["orc", "mira"],
        True,
        [],
    )

    page.select_creature("B2")
    page.hover_square("H3")
    expect(page.at("#card")).to_contain_text("out of a reach of 1")
    page.click_square("H3")
    page.press_button("Allow anyway")
    expect(page.at("#log")).to_contain_text("allowed although")

    page.get_button("Paint terrain").click()
    page.get_button("Low cover").click()
    with page.expect_change():
        page.drag_token("E1", "G1")
    page.get_button("Open and close doors").click()
    with page.expect_change():
        page.click_square("D5")
    board = gm.get("map").json()
    assert {"terrain": "low-cover", "runs": [[4, 0, 3]]} in board["terrain"]
    assert board["doors"][0]["open"]

    page.get_button("Add a creature").click()
    page.at("#dialog [name=like]").select_option("mira")
    page.at("#dialog [name=side]").fill("party")
    page.get_button("Choose a square").click()
    with page.expect_change():
        page.click_square("A4")
    page.get_button("Done").click()
    page.get_token("mira-2").click()
    page.press_button("Remove")
    assert list(gm.state["combatants"]) == ["mira", "orc"]
    page.press_button("Let tactics play")
    assert gm.state["turn"] == "orc"


def test_the_keyboard_the_command_box_and_an_area(serve, visit, monkeypatch):
    monkeypatch.setattr("fracas.web.routes.seat.ODDS_TIMEOUT", -1)  # As if its odds were slow.
    gm = serve(build_duel()).gm
    page = visit(gm.url)
    keys = page.page.keyboard
    page.at("#dock #more").wait_for()
    with page.expect_change():
        for key in ("m", "ArrowDown", "ArrowDown", "Enter", "Enter"):
            keys.press(key)
    assert gm.state["combatants"]["mira"]["at"] == "B4"
    page.get_choice("Bomb").click()
    page.hover_square("D2")
    expect(page.at("#over .caught")).to_have_count(1)
    # The orc has no Reflex bonus, so it fails a DC of 14 on 13 faces.
    expect(page.at("#card .figure b").first).to_have_text("65%")
    page.hover_square("H2")
    expect(page.at("#tag")).to_contain_text("catches 0")
    with page.expect_change():
        keys.press("Control+z")
    with page.expect_change():
        for key in ("/", *"mi", "Tab", *"mov", "Tab", *"A1", "Enter"):
            keys.press(key)
    assert gm.state["combatants"]["mira"]["at"] == "A1"
    page.get_button("Light or dark").click()
    expect(page.at("html")).to_have_attribute("data-theme", "dark")


def test_an_uploaded_map_and_who_is_winning(serve, visit):
    page = visit(serve().gm.url)
    page.at('[data-example="saga"]').click()
    page.get_button("Other fights").click()
    expect(page.at(".files b")).to_have_text("Hangar ambush")
    upload = {"name": "cave.dd2vtt", "mimeType": "application/json", "buffer": build_cave_map()}
    page.at("#start input[type=file]").set_input_files(upload)
    page.at("#dialog [name=ruleset]").select_option("dodge-parry")
    page.at("#dialog [name=kind]").select_option("example")
    page.get_button("Prepare").click()
    expect(page.at("#plan-ground image")).to_be_visible()
    page.get_button("Start the fight").click()
    expect(page.at("#ground image")).to_be_visible()
    expect(page.at("#ground .door.shut")).to_have_count(1)
    page.type_command("gm remove brute bandit-1 bandit-2")
    page.type_command("gm set bandit-3 hp=1")
    page.get_button("Who is winning?").click()
    expect(page.at("#forecast .win b")).to_have_text(["100%", "0%"], timeout=60_000)
    expect(page.at("#forecast .win small")).to_have_text(
        [re.compile(r"^\d\d–100$"), re.compile("^0–[1-9]")]
    )
    page.get_button("Players").click()
    expect(page.at("#dialog img").first).not_to_have_js_property("naturalWidth", 0)


def test_forms_write_the_same_words_as_the_command_line(serve, visit):
    table = serve("crusade")
    table.gm.post("reactions", creatures=list(table.gm.state["combatants"]), react="never")
    table.gm.post_action("gm turn renegade")
    page = visit(table.gm.url)

    def read_last_command():
        with fracas.open_fight(table.server.table.path) as fight:
            return fight.log(last=1)[0].command

    page.get_choice("Expose").click()
    page.get_button("Adjust").click()
    page.at("[name=target]").first.select_option("head")
    page.at("[name=target]").last.select_option("body")
    with page.expect_change():
        page.at("#go").click()
    assert read_last_command() == "renegade expose head body"

    page.get_choice("Autogun").click()
    page.get_choice("Semi-auto").click()
    page.at("[name=add]").first.select_option("fog")
    page.at("[name=add]").last.select_option("prone")
    page.page.keyboard.down("Shift")
    page.click_square("R2")
    page.page.keyboard.up("Shift")
    with page.expect_change():
        page.click_square("R3")
    assert read_last_command() == "renegade attack guard-1 guard-2 mode=semi add=fog,prone"
