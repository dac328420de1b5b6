"""A shipped adventure, begun and carried on from the page."""

from playwright.sync_api import expect
from web.prepare_page import DESKTOP, PreparePage


def test_the_start_page_leads_into_an_adventure(serve, visit):
    table = serve()
    plan = PreparePage(visit(table.gm.url, **DESKTOP))
    plan.create_draft("dodge-parry", "Start the adventure")
    plan.start_fight()
    table.gm.post_action("gm set ranger hp=5")
    plan.button("Next fight").click()
    plan.at("#dialog select[name=place]").select_option(label="The gatehouse (2 of 3)")
    plan.button("Prepare it", "#dialog").click()
    plan.at("#prepare").wait_for()
    plan.start_fight()
    expect(plan.at("#table")).to_contain_text("The gatehouse")
    assert table.gm.state["combatants"]["ranger"]["hp"] == 5
