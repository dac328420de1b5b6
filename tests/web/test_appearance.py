"""What the page shows can be read, and is not misleading."""

import pytest
from playwright.sync_api import expect
from web.pages import PHONE
from web.tables import build_duel


def test_conditions_are_spelt_out_on_tokens(serve, visit):
    gm = serve("saga").gm
    gm.post_action("gm set gunner track=1")
    gm.post_action("gm condition knight 'Blinded by sand' custom=yes")
    gm.post_action("gm condition knight cursed custom=yes")
    page = visit(gm.url)
    expect(page.get_token("gunner").locator("text")).to_have_text(["Gu", "track 1"])
    expect(page.get_token("knight").locator("text")).to_have_text(["Kn", "Blinde… +1"])


@pytest.mark.parametrize("device", [{}, PHONE], ids=["laptop", "phone"])
def test_the_dock_clips_neither_the_name_nor_the_map(serve, visit, device):
    gm = serve("crusade").gm
    gm.post_action("gm turn renegade")
    page = visit(gm.url, **device)
    page.at("#dock #more").wait_for()
    assert page.at(".lead > b").evaluate("name => name.scrollWidth <= name.clientWidth")
    stage, dock = page.at("#stage").bounding_box(), page.at("#dock").bounding_box()
    assert stage["y"] + stage["height"] <= dock["y"]


def test_the_card_says_when_a_reaction_lowers_the_odds(serve, visit):
    gm = serve("crusade").gm
    gm.post_action("gm turn renegade")
    page = visit(gm.url)
    page.hover_square("R2")
    # 45 BS, +10 for a standard attack and +10 for short range; the guard Dodges 3 times in 10.
    expect(page.at("#card .needs")).to_have_text("roll 65 or under")
    expect(page.at("#card .figure b").first).to_have_text("45.5%")
    expect(page.at("#card")).to_contain_text("reaction by Guard 1")
    gm.post("reactions", creatures=["guard-1"], react="never")
    expect(page.at("#card .figure b").first).to_have_text("65%")
    expect(page.at("#card")).not_to_contain_text("reaction")


def test_nobody_has_won_while_the_gm_sets_up(serve, visit):
    gm = serve({"ruleset": "dodge-parry", "combatants": []}).gm
    page = visit(gm.url)
    expect(page.at(".status")).to_have_text("No creatures yet")
    page.get_button("Add the first creature").click()
    page.at("#dialog [name=side]").fill("party")
    page.get_button("Choose a square").click()
    with page.expect_change():
        page.click_square("B2")
    expect(page.at(".status b")).to_have_text("No enemy on the map")
    gm.post_action("gm add rat at=D4 side=vermin hp=1")
    gm.post_action("gm damage rat 50")
    expect(page.at(".status b")).to_have_text("Party won")


def test_emptying_a_box_on_a_sheet(serve, visit):
    gm = serve(build_duel()).gm
    page = visit(gm.url)
    page.get_button("Sheet").click()
    page.at("#form [aria-label=Specials] .remove").click()
    page.at("#form").get_by_label("Hit points", exact=True).fill("")
    page.get_button("Save").click()
    expect(page.at("#form .entry .problem")).to_have_text("Fill this in")
    page.at("#form").get_by_label("Hit points", exact=True).fill("20")
    page.at("#form").get_by_label("Dexterity").fill("")
    page.press_button("Save")
    assert "no special" in gm.get("preview", text="mira special C2").json()["refusal"]["error"]
