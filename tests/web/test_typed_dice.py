"""Who may type dice, and who is asked for them."""

from playwright.sync_api import expect
from web.tables import build_duel


def test_the_server_takes_no_typed_die_once_the_gm_turns_them_off(serve):
    table = serve(build_duel())
    party = table.seats["party"]
    assert party.post_action("mira attack orc", ask_dice=True)["question"]["dice"] == [20]
    table.gm.post("settings", players_type_dice=False)
    for text in ("answer 20", "20", "mira answer 20", "answer 20 roll", ""):
        assert party.post_change("act", text=text).status_code == 400
    assert "typed dice off" in party.post_change("act", text="answer 20").json()["error"]
    assert party.post_change("act", text="answer roll").status_code == 200
    table.gm.post_change("undo")
    assert table.gm.post_action("answer 1")["question"] is None
    table.gm.post_change("undo")
    table.gm.post_change("undo")
    assert party.post_action("mira attack orc", ask_dice=True)["question"] is None


def test_the_gm_turns_typed_dice_off_and_on(serve, visit):
    table = serve(build_duel())
    gm, player = visit(table.gm.url), visit(table.seats["party"].url)
    expect(player.get_button("Type dice")).to_be_visible()
    gm.get_button("Players").click()
    gm.page.get_by_label("Players may type their own dice").uncheck()
    expect(player.get_button("Type dice")).to_have_count(0)
    gm.page.get_by_label("Players may type their own dice").check()
    expect(player.get_button("Type dice")).to_be_visible()
