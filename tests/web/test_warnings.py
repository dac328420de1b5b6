"""The GM is told which of the encounter's words nothing reads."""

from playwright.sync_api import expect
from web.tables import build_duel


def test_only_the_gm_is_told_of_an_item_that_does_nothing(serve, visit):
    table = serve(build_duel(items=["lucky-rope"]))
    gm, player = visit(table.gm.url), visit(table.seats["party"].url)
    notice = gm.page.locator("#toast")
    expect(notice).to_contain_text("no effect in this fight: Lucky rope")
    expect(player.get_button("Type dice")).to_be_visible()
    expect(player.page.locator("#toast")).to_be_empty()
    gm.get_button("Dismiss").click()
    expect(notice).to_be_empty()
