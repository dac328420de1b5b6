"""A link for each player, taking a step back, the shared screen, and viewing as a seat."""

import pytest
from playwright.sync_api import expect
from web.pages import PHONE
from web.tables import SeatClient, build_duel, build_standoff

from fracas.web.auth.token_store import TokenStore

SWORD = [{"id": "sword", "kind": "melee", "damage": "1d8"}]
BOB = {"id": "bob", "side": "party", "at": "K4", "hp": 20, "initiative": 15, "weapons": SWORD}
HEX = [{"id": "hex", "save": "reflex", "dc": 14, "damage": "1d6", "range": 12}]


def read_refusal(response):
    assert response.status_code in (400, 403)
    return response.json()["error"]


def test_a_link_plays_only_its_own_characters(serve):
    table = serve(build_duel(BOB))
    bob = table.create_seat("party", "Bob")
    assert bob.get("state").json()["seat"]["creatures"] == ["bob"]
    assert read_refusal(bob.post_change("act", text="mira end")) == "Mira is another player's"
    assert "another" in read_refusal(bob.post("reactions", creatures=["mira"], react="never"))
    table.seats["party"].post_action("mira attack orc", ask_dice=True)
    assert read_refusal(bob.post_change("act", text="answer 20")) == "Mira is another player's"
    table.gm.post_action("answer 1")
    table.gm.post_action("mira end")
    assert bob.post_action("bob move J4")["combatants"]["bob"]["at"] == "J4"


@pytest.mark.parametrize(
    "link",
    [
        {"side": "party"},
        {"side": "nobody", "screen": True},
        {"side": "party", "creatures": ["orc"]},
        {"side": "party", "creatures": ["nobody"]},
        {"side": "party", "creatures": ["mira"], "screen": True},
    ],
)
def test_a_link_that_makes_no_sense_is_refused(serve, link):
    gm = serve(build_duel()).gm
    assert read_refusal(gm.post("links", **link))
    assert gm.get("links").json()["seats"] == []


def test_links_are_kept_until_they_are_replaced_or_removed(serve):
    table = serve(build_duel(BOB))
    mira, bob = table.create_seat("party", "mira"), table.create_seat("party", "bob")
    assert table.create_seat("party", "bob").url == bob.url
    stored = TokenStore.from_directory(
        table.directory, str((table.directory / "encounter.yaml").resolve())
    )
    assert stored.find_seat(bob.url.split("/")[-2]).creatures == ("bob",)
    assert table.gm.get("qr", seat=bob.id).headers["content-type"] == "image/svg+xml"
    table.gm.http.delete("api/links", params={"seat": bob.id})
    assert [seat.get("state").status_code for seat in (mira, bob)] == [200, 403]
    (renewed,) = table.gm.http.delete("api/links").json()["seats"]
    assert mira.get("state").status_code == 403
    assert SeatClient(renewed["url"]).get("state").json()["seat"]["creatures"] == ["mira"]


def test_a_player_who_types_dice_is_asked_while_tactics_play(serve):
    table = serve(build_standoff())
    table.create_seat("watch", "guard").post("dice", typed=True)
    table.gm.post_action("gm set rey weapons=[]")
    table.gm.post("reactions", creatures=["guard"], react="always")
    question = table.gm.post_change("auto").json()["state"]["question"]
    assert (question["who"], question["dice"]) == ("guard", [20])


def test_a_player_who_types_dice_is_asked_when_the_gm_forces_a_save(serve):
    table = serve(build_duel(BOB, specials=HEX, initiative=30))
    gm = table.gm
    mira = table.create_seat("party", "mira")
    table.create_seat("party", "bob")
    for seat in (mira, table.seats["party"]):
        seat.post("dice", typed=True)
    assert gm.post_action("orc special bob use=hex")["question"] is None
    gm.post_change("undo")
    assert gm.post_action("orc special mira use=hex")["question"]["who"] == "mira"
    assert mira.post_action("answer 3")["question"] is None
    assert "d20 [3]" in mira.get("log", last=1).text
    for _ in range(2):
        gm.post_change("undo")
    gm.post("settings", players_type_dice=False)
    assert gm.post_action("orc special mira use=hex")["question"] is None


def can_undo(seat):
    return seat.get("state").json()["seat"]["may_take_back"]


def test_a_player_takes_back_their_own_steps_in_turn(serve):
    table = serve(build_duel(BOB))
    mira, bob = table.create_seat("party", "mira"), table.create_seat("party", "bob")
    before = mira.state
    mira.post_action("mira move A2")
    mira.post_action("mira end")
    assert "only a last step of your own" in read_refusal(bob.post_change("back"))
    assert mira.post_change("back").json()["state"]["turn"] == "mira"
    assert mira.post_change("back").json()["state"] | {"revision": before["revision"]} == before
    assert read_refusal(mira.post_change("back"))


def test_a_step_stands_once_it_has_rolled_or_somebody_else_has_acted(serve):
    table = serve(build_duel(BOB))
    mira = table.create_seat("party", "mira")
    mira.post_action("mira attack orc", ask_dice=True)
    assert can_undo(mira)
    mira.post_action("answer 1")
    assert not can_undo(mira)
    for _ in range(2):
        table.gm.post_change("undo")
    mira.post_action("mira attack orc")
    assert read_refusal(mira.post_change("back"))
    mira.post_action("mira end")
    assert can_undo(mira)
    table.gm.post_action("gm heal orc 1")
    assert read_refusal(mira.post_change("back"))


def test_a_step_that_draws_an_enemys_reaction_stands(serve):
    crew = serve(build_standoff()).seats["crew"]
    crew.post_action("rey move B4")
    assert read_refusal(crew.post_change("back"))


def test_a_screen_and_a_borrowed_seat_only_watch(serve):
    table = serve(build_duel(hidden=True))
    screen, mira = table.create_seat("party", screen=True), table.create_seat("party", "mira")
    borrowed = SeatClient(f"{table.gm.url}as/{mira.id}/")
    for seat in (screen, borrowed):
        assert seat.state == mira.state
        assert list(seat.state["combatants"]) == ["mira"]
        assert "only watches" in read_refusal(seat.post_change("act", text="mira end"))
        assert seat.get("links").status_code == 403
    horde = table.gm.get("links").json()["sides"][1]["id"]
    assert mira.http.get(f"as/{horde}/api/state").status_code == 403
    assert table.gm.http.get("as/00/api/state").status_code == 403


def test_the_gm_seats_a_player_who_is_then_called_and_asked(serve, visit):
    table = serve(build_duel(BOB, specials=HEX))
    gm = visit(table.gm.url)
    gm.get_button("Players").click()
    gm.get_button("Add a player").click()
    gm.page.get_by_role("checkbox", name="Bob").check()
    gm.get_button("Make the link").click()
    expect(gm.at(".link[open] summary")).to_have_text("Bob")
    gm.page.wait_for_function("() => document.querySelector('.link[open] img').naturalWidth")
    bob = visit(gm.at(".link[open] .address").inner_text(), **PHONE)
    expect(bob.at("#dock")).to_contain_text("Bob")
    expect(bob.at(".status")).to_contain_text("Mira’s turn")

    table.gm.post_action("mira attack orc", ask_dice=True)
    expect(bob.at("#question")).to_contain_text("Waiting for Mira")
    table.gm.post_action("answer 1")
    table.gm.post_action("mira end")
    expect(bob.at(".status")).to_contain_text("Your turn: Bob")
    expect(bob.page).to_have_title("Your turn · Duel · Fracas")
    bob.press_button("End turn")
    bob.press_button("Take back")
    assert table.gm.state["turn"] == "bob"
    expect(bob.get_button("Take back")).to_be_disabled()

    bob.get_button("Type dice").tap()
    expect(bob.get_button("Type dice")).to_have_attribute("aria-pressed", "true")
    table.gm.post_action("bob end")
    table.gm.post_action("orc special bob use=hex")
    bob.at("input.die").fill("4")
    bob.press_button("Enter")
    assert "d20 [4]" in table.gm.get("log", last=1).text

    gm.at(".link[open]").get_by_role("link", name="View as this seat").click()
    expect(gm.at("#borrowed")).to_contain_text("You see what Bob sees")
    expect(gm.at("#tools")).to_be_hidden()
    gm.page.get_by_role("link", name="Back to the GM’s view").click()
    expect(gm.at("#tools")).to_be_visible()


def test_the_shared_screen_follows_the_fight_and_has_no_controls(serve, visit):
    table = serve(build_duel())
    gm = visit(table.gm.url)
    gm.get_button("Players").click()
    gm.get_button("Add a shared screen").click()
    gm.get_button("Make the link").click()
    expect(gm.at(".link[open] summary")).to_have_text("Shared screen for Party")
    screen = visit(gm.at(".link[open] .address").inner_text())
    table.gm.post_action("mira attack orc", ask_dice=True)
    expect(screen.at("#log")).to_contain_text("Mira attacks Orc")
    expect(screen.at("#question")).to_contain_text("Waiting for Mira")
    expect(screen.at(":is(button, input, select, a):not([inert] *):visible")).to_have_count(0)


def test_the_gm_picks_the_address_that_links_name(serve, visit):
    table = serve(build_duel())
    # It still listens on loopback alone. The dialog is only told that there is a second name.
    table.server.address.public, table.server.address.requested_host = True, "localhost"
    gm = visit(table.gm.url)
    gm.get_button("Players").click()
    gm.page.get_by_label("Phones reach this computer at").select_option("localhost")
    expect(gm.at(".link[open] .address")).to_contain_text("http://localhost:")
