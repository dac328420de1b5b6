"""Drags, pinches and keys, in a real Chromium."""

import pytest
from playwright.sync_api import expect
from web.pages import PHONE
from web.tables import build_duel

WOLF = {"id": "wolf", "side": "horde", "at": "H3", "hp": 9, "initiative": 5}


def test_turns_are_reordered_by_dragging(serve, visit):
    gm = serve(build_duel(WOLF)).gm
    page = visit(gm.url)
    for carried, onto, order in (
        ("wolf", "orc", ["mira", "wolf", "orc"]),
        ("mira", "orc", ["wolf", "orc", "mira"]),
    ):
        with page.expect_change():
            page.at(f'#order [data-id="{carried}"]').drag_to(page.at(f'#order [data-id="{onto}"]'))
        assert gm.state["order"] == order


def test_a_pinch_zooms_and_moves_no_token(serve, visit):
    table = serve(build_duel())
    page = visit(table.seats["party"].url, **PHONE)
    page.at("#dock #more").wait_for()
    screen = page.page.context.new_cdp_session(page.page)
    (x, y), (next_x, _) = page.locate_square("B2"), page.locate_square("C2")

    def send_touch(kind, *offsets):
        points = [{"x": x + by, "y": y, "id": n} for n, by in enumerate(offsets)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    send_touch("touchStart", 0)
    send_touch("touchStart", 0, 60)
    send_touch("touchMove", 0, 90)
    send_touch("touchMove", 0, 120)
    send_touch("touchEnd")
    page.page.evaluate("new Promise(requestAnimationFrame)")
    assert page.locate_square("C2")[0] - page.locate_square("B2")[0] == pytest.approx(
        2 * (next_x - x), rel=0.01
    )
    assert table.gm.state["revision"] == 1


def test_a_choice_is_previewed_when_the_keyboard_reaches_it(serve, visit):
    gm = serve("startroid").gm
    gm.post_action("gm turn soldier")
    page = visit(gm.url)
    page.get_choice("Move").focus()
    page.page.keyboard.press("Tab")
    expect(page.at("#card h2")).to_have_text("Aim")
    # Aiming strikes nobody, so there is no chance to hit.
    expect(page.at("#card .chip")).to_contain_text("100%")
    expect(page.at("#card .figure")).to_have_count(0)


def test_a_held_weapon_is_attacked_from_a_menu(serve, visit):
    gm = serve("saga").gm
    gm.post_action("gm turn gunner")
    page = visit(gm.url)
    page.get_choice("Carbine").click()
    page.get_button("Adjust").click()
    page.page.get_by_label("Aim at a thing").select_option(label="Trooper 1’s rifle")
    with page.expect_change():
        page.at("#go").click()
    expect(page.at("#log .deed").last).to_contain_text("Trooper 1's rifle")
