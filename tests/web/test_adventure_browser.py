"""A short adventure, built and run with nothing but the page."""

from playwright.sync_api import expect
from web.prepare_page import DESKTOP, PreparePage, draw_grid_image

import fracas


def select_creature(page, name):
    page.at("#order button").filter(has_text=name).click()


def deal_damage(page, name, amount):
    select_creature(page, name)
    page.at("#creature").get_by_placeholder("5 or 2d6").fill(str(amount))
    page.press_button("Damage", "#creature")


def locate_hp(page, name):
    return page.at("#order button").filter(has_text=name).locator(".hp")


def test_two_fights_with_one_party(serve, visit):
    table = serve()
    page = visit(table.gm.url, **DESKTOP)
    plan = PreparePage(page)

    # The second fight is prepared first, and waits for the party.
    plan.create_draft("dodge-parry")
    plan.add_creature("Moor hound", "enemies", "R3", count=2)
    plan.select_creature("Moor hound 2")
    with plan.expect_change():
        page.page.get_by_label("Arrives").select_option("In round 3")
    plan.press_button("Surprised", "#sides")
    plan.save_as("The kennel")
    page.get_button("All encounters and fights").click()

    plan.create_draft("dodge-parry")
    plan.choose_picture("gate.png", draw_grid_image(20, 8))
    plan.press_button("Use this map", "#dialog")
    plan.pick_tool("Walls")
    plan.drag_between((10, 0), (10, 8))
    plan.pick_tool("Door")
    plan.drag_between((10, 3), (10, 5))
    plan.add_creature("Gate warden", "party", "A2")
    plan.fill_sheet("Ann", 20, "Old Faithful", "2d6+1")
    plan.press_button("Save", "#form")
    plan.add_creature("Footpad", "enemies", "T7")
    expect(page.at("#difficulty .verdict")).to_have_text("Easy", timeout=120_000)
    plan.save_as("The gate")
    assert not [*table.directory.glob("*.fight")]
    plan.start_fight()
    expect(page.at("#header .status")).to_contain_text("Round 1")
    page.press_button("Let tactics play")  # The wall keeps anybody from attacking yet.
    deal_damage(page, "Ann", 99)
    deal_damage(page, "Footpad", 99)
    deal_damage(page, "Gate warden", 5)
    expect(page.at("#header .status")).to_contain_text("Party won")
    left = locate_hp(page, "Gate warden").inner_text()
    assert int(left.split("/")[0]) <= 32 - 5

    page.get_button("Next fight").click()
    page.at("#dialog [name=place]").select_option("The kennel")
    page.get_button("Prepare it").click()
    expect(page.at(".carried")).to_contain_text("From The gate")
    plan.start_fight()
    expect(locate_hp(page, "Gate warden")).to_have_text(left)
    expect(page.get_token("ann")).to_contain_class("down")
    expect(page.at("#header .status")).to_contain_text("Gate warden’s turn")

    page.get_button("Next fight").click()
    page.at("#dialog [name=rest]").select_option("yes")
    page.get_button("Prepare it").click()
    expect(page.at("#sides small")).to_have_text(["32 HP", "20 HP"])

    page.get_button("All encounters and fights").click()
    expect(page.at("[aria-label=Fights] b")).to_have_text(["The kennel", "The gate"])
    ann = fracas.load(table.directory / "the-gate.yaml").sheets[1]
    assert (ann.title, str(ann.weapons[0].damage)) == ("Ann", "2d6+1")
    kennel = fracas.load(table.directory / "the-kennel.yaml")
    assert [sheet.arrives for sheet in kennel.sheets] == [None, 3]
