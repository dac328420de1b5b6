"""A player's phone, in a real Chromium."""

import re

import pytest
from playwright.sync_api import expect
from web.rooms import load_example
from web.tables import build_duel

SIDEWAYS = {"width": 945, "height": 396}
#: What is on show and can be pressed, but is too small for a finger or sticks out sideways.
AWKWARD = """() => [...document.querySelectorAll("#table :is(button, select, input, summary, a)")]
    .filter((each) => each.checkVisibility({ visibilityProperty: true }))
    .filter((each) => {
        const { width, height, left, right } = each.getBoundingClientRect();
        return Math.min(width, height) < 43.9 || left < 0 || right > innerWidth + 0.5;
    })
    .map((each) => each.outerHTML.slice(0, 120))"""


def drag_touch(page, start, by):
    screen, (x, y) = page.page.context.new_cdp_session(page.page), start
    for kind, points in (("Start", [(x, y)]), ("Move", [(x + by, y)]), ("End", [])):
        touches = [{"x": x, "y": y} for x, y in points]
        if kind == "End":
            # A finger that is still moving starts a fling, and the next tap would only stop that.
            page.page.wait_for_timeout(200)
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})


def tap_confirm(page, name):
    """A deliberate tap, which comes too late to be the second half of a double one."""
    button = page.get_button(f"Confirm: {name}")
    button.wait_for()
    page.page.wait_for_timeout(400)
    with page.expect_change():
        button.tap()


def is_in_view(page, square):
    (x, y), stage = page.locate_square(square), page.at("#stage").bounding_box()
    return 0 < x - stage["x"] < stage["width"] and 0 < y - stage["y"] < stage["height"]


def test_no_touch_on_the_map_acts_without_a_confirmation(room):
    room.start_fight(build_duel())
    page = room.show_phone()
    x, y = page.locate_square("B2")
    drag_touch(page, (x - 18, y), -8)
    page.tap_square("B3")
    page.tap_square("B3")
    expect(page.at("#card h2")).to_have_text("Move → B3")
    drag_touch(page, (x, y), -44)
    expect(page.at("#card h2")).to_have_text("Move → A2")
    assert room.gm.state["revision"] == 1
    tap_confirm(page, "Move")
    assert room.read_last_command() == "mira move A2"


def test_two_taps_end_one_turn(room):
    room.start_fight(
        build_duel({"id": "bo", "side": "party", "at": "A1", "hp": 9, "initiative": 15})
    )
    page = room.show_phone()
    box = page.get_button("End turn").bounding_box()
    with page.expect_change():
        for _ in range(2):
            page.page.touchscreen.tap(box["x"] + box["width"] - 20, box["y"] + 20)
            page.page.wait_for_timeout(500)
    page.get_button("End turn").tap()
    expect(page.get_button("Confirm: End turn")).to_be_visible()
    assert room.gm.state["turn"] == "bo"


def test_the_result_line_is_the_summary(room):
    room.start_fight(load_example("saga"), "gm turn gunner")
    room.act_with_dice("gunner burstfire trooper-1", 19, "1 1 2", 2)
    page = room.show_phone()
    expect(page.at("#latest")).to_have_text("Gunner hits Trooper 1 once in two shots, for 7.")
    room.start_fight(load_example("saga"), "gm turn gunner")
    room.act_with_dice("gunner attack N3 weapon=grenade", 19, "1 1 1 1")
    for name in ("Trooper 1", "Trooper 2", "Trooper 4"):
        expect(page.at("#latest")).to_contain_text(name)


@pytest.mark.parametrize(
    ("ruleset", "who", "words"),
    [
        (
            "crusade",
            "renegade",
            ["Autogun", "Damage 1d10+3", "Ballistic Skill45", "Body4", "Dodge10"],
        ),
        ("saga", "knight", ["Saber", "Damage 2d8", "Powers", "Slam", "Use the force11"]),
        ("startroid", "soldier", ["Rifle", "Double tap", "Armor"]),
        ("dodge-parry", "duelist", ["Rapier", "finesse", "Armorlight", "+1 to dodge"]),
    ],
)
def test_a_player_reads_their_whole_sheet(room, ruleset, who, words):
    room.start_fight(load_example(ruleset), f"gm turn {who}")
    page = room.show_phone()
    page.get_button("Creatures").tap()
    assert page.page.evaluate(AWKWARD) == []
    page.at(f'#order [data-id="{who}"] button').tap()
    expect(page.at("#creature header")).to_be_in_viewport()
    for word in words:
        expect(page.at("#character")).to_contain_text(word)
    assert not re.search(r"[{}_=]|None|null", page.at("#character").inner_text())
    assert page.page.evaluate(AWKWARD) == []
    enemy = next(name for name, c in room.gm.state["combatants"].items() if c["side"] != "party")
    assert room.player.get("character", id=enemy).status_code == 400


def test_the_confirmation_names_the_weapon_which_outlasts_a_reload(room):
    room.start_fight(load_example("saga"), "gm turn gunner")
    page = room.show_phone()
    page.get_choice("Grenade").tap()
    page.page.reload()
    page.get_button("Trooper 1", "#dock").tap()
    expect(page.at("#card h2")).to_have_text("Grenade → Trooper 1")
    assert is_in_view(page, "M3")
    assert page.page.evaluate(AWKWARD) == []
    tap_confirm(page, "Grenade")
    assert room.read_last_command() == "gunner attack trooper-1 weapon=grenade"


def test_a_phone_on_its_side_joins_on_an_enemys_turn(room):
    room.start_fight(load_example("crusade"), "gm turn guard-1")
    page = room.show_phone(SIDEWAYS)
    page.page.reload()
    expect(page.get_button("End turn")).to_be_in_viewport(ratio=1)
    page.at("#more").scroll_into_view_if_needed()
    expect(page.at("#more")).to_be_in_viewport(ratio=0.9)
    assert is_in_view(page, room.gm.state["combatants"]["champion"]["at"])
    assert page.page.evaluate(AWKWARD) == []
    page.get_button("Log").tap()
    assert page.page.evaluate(AWKWARD) == []


def test_a_question_about_a_square_is_answered_on_the_map(room):
    frag = {"id": "frag", "kind": "thrown", "damage": "1", "range": 20, "blast": 1}
    ann = {"id": "ann", "side": "party", "at": "P3", "hp": 20, "ag": 50, "skills": {"dodge": 0}}
    bob = {"id": "bob", "side": "horde", "at": "H3", "hp": 9, "bs": 50, "weapons": [frag]}
    scene = {"ruleset": "crusade", "map": {"rows": ["." * 20] * 6}}
    room.start_fight(scene | {"combatants": [ann, bob]}, "gm turn bob")
    page = room.show_phone()
    room.gm.post("reactions", creatures=["ann"], react="ask")
    state = room.gm.post_action("bob attack P3", ask_dice=True)
    while (question := state["question"])["kind"] != "dodge-to":
        state = room.gm.post_action("answer 2" if question["kind"] == "dice" else "answer dodge")
    squares = [option.upper() for option in question["options"]]
    expect(page.at("#under .answer")).to_have_count(len(squares))
    assert all(is_in_view(page, square) for square in squares)
    assert page.page.evaluate(AWKWARD) == []
    page.tap_square(square := squares[-1])
    tap_confirm(page, square)
    assert room.gm.state["combatants"]["ann"]["at"] == square
