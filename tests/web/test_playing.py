"""The GM's choices, cards and log, in a real Chromium."""

import re

from playwright.sync_api import expect
from web.rooms import load_example
from web.tables import build_duel, build_standoff


def build_alley(*others, **ann):
    """In crusade, Ann has a Half Move of 3 metres, and it is her turn."""
    both = {"hp": 12, "ws": 52, "s": 30, "ag": 30}
    return {
        "ruleset": "crusade",
        "map": {"rows": ["." * 22] * 3},
        "combatants": [
            both | {"id": "ann", "side": "party", "at": "A2", "initiative": 9} | ann,
            *(both | {"side": "horde", "initiative": 1} | other for other in others),
        ],
    }


def count_squares(page, band):
    return page.at(f"#under .{band} .inside").get_attribute("d").count("M")


def test_choices_are_grouped_by_weapon_and_say_their_cost_or_why_not(room):
    room.start_fight(load_example("saga"), "gm turn gunner")
    page = room.show_laptop()
    expect(page.get_choice("Carbine")).to_contain_text("Carbine +9, 3d8+3standard action, 1 shot")
    expect(page.get_choice("Autofire")).to_have_count(0)
    page.at("#more").click()
    expect(page.get_choice("Trip")).to_contain_text("10 squares away")
    page.at("#more").click()
    page.get_choice("Carbine").click()
    expect(page.get_choice("Autofire")).to_contain_text("Autofire, 3 shotsfull action, 3 shots")
    assert not re.search(r"[={}]|usual", page.at("#dock").inner_text())
    page.get_choice("Autofire").click()
    with page.expect_change():
        page.click_square("M3")
    assert room.read_last_command() == "gunner autofire trooper-1"


def test_an_opt_in_is_a_switch_and_an_ability_is_a_button(room):
    wild = {"id": "wild-swing", "opt_in": True, "modifiers": [{"to": "attack", "value": -2}]}
    wind = {"id": "breather", "action": {"uses": 2, "effects": [{"to": "self", "heal": 3}]}}
    scene = build_duel() | {"define": {"feats": [wild, wind]}}
    scene["combatants"][0]["feats"] = ["wild-swing", "breather"]
    room.start_fight(scene)
    page = room.show_laptop()
    expect(page.get_choice("Breather")).to_contain_text("Breather, 2 left")
    expect(page.at("#creature .stats")).to_contain_text("Breather2 left")
    page.get_choice("Sword").click()
    page.page.get_by_role("switch", name="Wild swing").click()
    page.hover_square("C2")
    # +3 against 13 needs a 10.
    expect(page.at("#card .figure b").first).to_have_text("55%")
    with page.expect_change():
        page.click_square("C2")
    assert room.read_last_command() == "mira attack orc with=wild-swing"


def test_attacks_on_a_target_are_ranked_and_tactics_suggest(room):
    scene = build_duel(hp=40)
    scene["combatants"][0] |= {"specials": [], "tactics": "basic"}
    scene["combatants"][0]["weapons"] = [
        {"id": "pin", "kind": "melee", "damage": "1d2"},
        {"id": "maul", "kind": "melee", "damage": "3d6", "hands": 2},
    ]
    room.start_fight(scene)
    page = room.show_laptop()
    page.hover_square("C2")
    expect(page.at("#card h2")).to_have_text("Pin → Orc")
    expect(page.at("#card button.ranked").first).to_contain_text("1. Maul65%")
    page.get_button("Suggest").click()
    expect(page.at("#card h2")).to_contain_text("→ Orc")
    assert room.gm.state["revision"] == 1
    with page.expect_change():
        page.at("#go").click()
    assert room.read_last_command().startswith("mira attack orc")


def test_a_card_leads_with_what_the_action_is_for(room):
    room.start_fight(build_alley({"id": "bob", "at": "B2"}))
    room.act_with_dice("ann grapple bob", 1)
    room.gm.post_action("gm turn bob")
    page = room.show_laptop()
    page.get_choice("Break free").hover()

    def count_degrees(roll):
        return 1 + (30 - roll) // 10 if roll <= 30 else 0

    # cr.opposed: more degrees win, and with equal Strength a tie goes to the lower roll.
    wins = sum(
        (count_degrees(a), -a) > (count_degrees(b), -b) for a in range(1, 31) for b in range(1, 101)
    )
    expect(page.at("#card .figure")).to_have_text([f"{round(wins / 100 + 1e-9, 1):g}%to get free"])


def test_a_card_shows_only_what_holds_before_the_dice(room):
    room.start_fight(load_example("saga"), "gm turn gunner")
    page = room.show_laptop()
    page.get_choice("Carbine").click()
    page.at(".choice", has_text="Autofire, 5 shots").click()
    page.hover_square("M3")
    expect(page.at("#card header")).to_contain_text("5 shots")
    expect(page.at("#card .sum .label")).to_contain_text(["Attack", "Reflex", "Damage"])
    expect(page.at("#card .sums")).not_to_contain_text("track")

    room.start_fight(build_alley({"id": "bob", "at": "B2", "armor": {"body": 1}}))
    room.act_with_dice("ann grapple bob", 1)
    room.gm.post_action("ann end")
    room.gm.post_action("gm turn ann")
    page = room.show_laptop()
    page.get_choice("Grapple: damage").hover()
    expect(page.at("#card .needs")).to_have_text(["roll 30 or under"] * 2)
    expect(page.at("#card .sums")).not_to_contain_text(re.compile("body|arm|leg|head", re.I))


def test_the_card_is_of_what_a_click_would_do(room):
    room.start_fight(build_duel(), "mira end")
    page = room.show_laptop()
    page.get_choice("Sword").click()
    page.page.keyboard.press("Escape")
    page.at("#more").click()
    page.get_choice("Surrender").hover()
    with page.expect_change():
        page.page.keyboard.press("Control+z")
    page.hover_square("C2")
    expect(page.at("#card h2")).to_have_text("Sword → Orc")
    expect(page.at("#card .figure b").first).to_have_text("65%")
    page.at("#more").click()
    # A click on a second square shows its card first, and does not act under the first one's.
    page.get_choice("Sword").click()
    page.page.keyboard.press("Escape")
    page.click_square("C2")
    page.click_square("A1")
    expect(page.at("#card h2")).to_have_text("Move → A1")
    assert room.gm.state["combatants"]["mira"]["at"] == "B2"


def test_undo_goes_on_through_a_prompt_for_dice(room):
    room.start_fight(build_duel())
    room.act_with_dice("mira attack orc", 15, 6)
    page = room.show_laptop()
    for die in ("d8", "d20"):
        with page.expect_change():
            page.page.keyboard.press("Control+z")
        expect(page.at(f"#question input[placeholder={die}]")).to_be_focused()
    with page.expect_change():
        page.page.keyboard.press("Control+z")
    assert room.gm.state["question"] is None


def test_tactics_play_the_member_that_is_selected(room):
    room.start_fight(load_example("startroid"))
    while "demo" not in (state := room.gm.state)["may_act"]:
        room.gm.post_action(f"{state['turn']} end")
    page = room.show_laptop()
    page.at('#order [data-id="demo"] button').click()
    page.press_button("Let tactics play")
    assert {"soldier", "torch", "demo"} & set(room.gm.state["waiting"]) == {"soldier", "torch"}


def test_a_move_shows_the_movers_own_risk_once(room):
    gun = {"id": "gun", "kind": "basic", "damage": "1d10", "range": 50, "clip": 9}
    watcher = {"id": "bob", "at": "V2", "bs": 40, "ag": 50, "weapons": [gun], "initiative": 20}
    room.start_fight(build_alley(watcher, {"id": "cy", "at": "H2", "side": "party"}))
    room.gm.post("reactions", creatures=["bob"], react="always")
    room.gm.post_action("bob overwatch A2")
    room.gm.post_action("gm turn ann")
    page = room.show_laptop()
    page.hover_square("C2")
    expect(page.at("#card .figure").first).to_contain_text("to be hit")
    expect(page.at("#card .problem")).to_have_text("May be attacked on the way by Bob at A2.")
    expect(page.at("#under .provoking")).to_be_attached()
    expect(page.at("#over .pin.danger")).to_have_count(1)

    room.start_fight(build_standoff(), "gm place rey D3")
    page = room.show_laptop()
    page.at('#order [data-id="rey"] button').click()
    page.page.keyboard.down("Shift")
    page.click_square("D5")
    page.page.keyboard.up("Shift")
    page.hover_square("C5")
    expect(page.at("#card h2")).to_have_text("Move → D5, C5")
    expect(page.at("#card .problem")).to_have_text("May be attacked on the way by Guard at D3.")
    expect(page.at("#over .pin.danger")).to_have_count(1)


def test_each_way_of_moving_has_its_bands(room):
    corridor = build_alley({"id": "bob", "at": "V1"}, at="A1") | {"map": {"rows": ["." * 22]}}
    room.start_fight(corridor)
    page = room.show_laptop()
    expect(page.at("#legend .key")).to_have_text(["Half Movehalf action", "Full Movefull action"])
    # Each band counts the mover's own square.
    assert (count_squares(page, "band-0"), count_squares(page, "band-1")) == (1 + 3, 1 + 6)
    page.get_choice("Run").click()
    expect(page.at("#legend .key")).to_have_text(["Runfull action"])
    assert count_squares(page, "band-0") == 1 + 18

    room.start_fight(build_standoff())
    page = room.show_laptop()
    expect(page.at("#under .provoking")).to_be_attached()
    page.get_choice("Withdraw").click()
    expect(page.at("#legend .key")).to_have_text(["Withdrawmove action"])


def test_dice_are_asked_for_in_a_players_words(room):
    room.start_fight(build_alley({"id": "bob", "at": "B2"}))
    page = room.show_laptop()
    room.gm.post_action("ann attack bob", ask_dice=True)
    page.at("#question input").fill("abc")
    page.page.keyboard.press("Enter")
    expect(page.at("#toast")).to_contain_text("A d100 shows 1 to 100")
    page.at("#question input").fill("5")
    page.press_button("Enter")
    expect(page.at("#question b")).to_have_text("Ann, damage: roll 1d10")
    page.at("#question input").fill("0")
    page.press_button("Enter")
    expect(page.at("#log .face").last).to_have_text("10")


def test_a_card_says_what_must_be_rolled(room):
    sword = {"id": "sword", "kind": "melee", "damage": "1d10"}
    room.start_fight(build_alley({"id": "bob", "at": "B2", "weapons": [sword]}))
    page = room.show_laptop()
    page.hover_square("B2")
    # WS 52, +10 for a standard attack, and −20 unarmed against a weapon.
    expect(page.at("#card .needs")).to_have_text("roll 42 or under")
    room.start_fight(build_duel())
    page = room.show_laptop()
    page.get_choice("Bomb").click()
    page.hover_square("D2")
    expect(page.at("#card .figure").first).to_contain_text("65%Orc: to fail a DC 14 save")


def test_a_card_of_three_targets_fits_and_escape_cancels_a_drag(room):
    room.start_fight(
        load_example("saga"), "gm turn gunner", "gm damage trooper-2 1", "gm set trooper-4 track=1"
    )
    page = room.show_laptop()
    page.get_choice("Grenade").click()
    page.hover_square("M3")
    page.hover_square("N3")
    expect(page.at("#card tbody tr, #card table > tr")).to_have_count(4)
    assert page.at("#card .details").evaluate("box => box.scrollHeight <= box.clientHeight")
    page.page.keyboard.press("Escape")

    before = room.gm.state["revision"]
    page.hover_square("C3")
    page.page.mouse.down()
    page.page.mouse.move(*page.locate_square("E2"), steps=3)
    expect(page.at("#over .landing").first).to_be_attached()
    page.page.keyboard.press("Escape")
    page.page.mouse.move(*page.locate_square("E3"))
    page.page.mouse.up()
    page.press_button("End turn")
    assert room.gm.state["revision"] == before + 1
    assert room.gm.state["combatants"]["gunner"]["at"] == "C3"


def test_the_log_gives_summaries_that_open(room):
    room.start_fight(build_duel())
    room.act_with_dice("mira attack orc", 15, 6)
    room.gm.post_action("mira move A1")
    page = room.show_laptop()
    attack = page.at("#log details", has_text="Mira hits Orc for 8.")
    expect(attack.locator(".face").first).to_be_hidden()
    attack.locator("summary").press("Enter")
    room.gm.post_action("mira end")
    expect(page.at(".status")).to_contain_text("Orc")
    expect(attack.locator(".face:visible")).to_have_text(["15", "6"])


def test_a_condition_in_the_gms_own_words_ends_on_time(room):
    room.start_fight(build_duel())
    page = room.show_laptop()
    for words, turns in (("-2 to hit", "1"), ("+1 blessed", "")):
        page.get_button("Condition").click()
        page.at("#dialog [name=name]").fill(words)
        page.at("#dialog [name=turns]").fill(turns)
        page.press_button("Add", "#dialog")

    def get_conditions():
        return set(room.gm.state["combatants"]["mira"]["conditions"])

    room.gm.post_action("mira end")
    room.gm.post_action("orc end")
    assert get_conditions() == {"-2 to hit", "+1 blessed"}
    room.gm.post_action("mira end")
    assert get_conditions() == {"+1 blessed"}
    page = room.show_laptop()
    page.at('#order [data-id="mira"] button').click()
    page.press_button("End +1 blessed")
    assert not get_conditions()


def test_a_turn_is_played_by_keyboard_alone(room):
    room.start_fight(build_duel(at="E2"))
    page = room.show_laptop()
    keys = page.page.keyboard
    for key in ("a", "Tab", "Enter"):
        keys.press(key)
    expect(page.get_choice("Bomb")).to_have_attribute("aria-pressed", "true")
    expect(page.get_choice("Bomb")).to_be_focused()
    with page.expect_change():
        for key in ("m", "ArrowRight", "ArrowRight", "Enter"):
            keys.press(key)
    assert room.read_last_command() == "mira special D2"
