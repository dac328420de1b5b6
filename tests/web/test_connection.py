"""Lost requests, sleeping pages, many windows, and a browser that stores nothing."""

import pytest
from playwright.sync_api import expect
from web.pages import TablePage
from web.tables import build_duel
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect


def test_a_command_sent_again_with_its_id_counts_once_and_succeeds(serve):
    table = serve(build_duel())
    command = table.gm.get_stamp() | {"text": "gm damage orc 7", "id": "one"}
    answers = [table.gm.post("act", **command) for _ in range(2)]
    assert [answer.json()["state"]["combatants"]["orc"]["hp"] for answer in answers] == [910, 910]
    assert table.gm.post("act", **command | {"id": "two"}).status_code == 409
    assert table.seats["party"].post("act", **command).status_code == 409


def test_the_socket_is_guarded_as_every_route_is(serve):
    table = serve(build_duel(hidden=True))
    link = table.seats["party"].url.replace("http", "ws", 1)
    for url, origin in (
        (f"{link[:-2]}/api/events", None),
        (f"{link}api/events", "http://elsewhere.example"),
        (f"{link}api/state", None),
    ):
        with pytest.raises(InvalidStatus, match="403"), connect(url, origin=origin, proxy=None):
            pass
    with connect(f"{link}api/events", proxy=None) as socket:
        assert socket.recv() == table.seats["party"].get("state").text
        table.gm.http.delete("api/links")
        with pytest.raises(ConnectionClosed):
            while socket.recv() == "":
                pass


@pytest.fixture
def context(browser):
    with browser.new_context(reduced_motion="reduce") as created:
        yield created


@pytest.mark.parametrize("arrives", [True, False])
def test_a_command_with_no_answer_is_sent_again_and_counts_once(serve, context, arrives):
    table, held = serve(build_duel()), []
    context.clock.install()
    page = TablePage(context.new_page(), table.gm.url)

    def drop_response(route):
        if arrives:
            table.gm.post("act", **route.request.post_data_json)
        held.append(route)
        page.page.evaluate("() => { window.held = true; }")

    # The second try is held too, so that the notice can be read.
    page.page.route("**/api/act", drop_response, times=2)
    page.at("#command input").fill("gm damage orc 7")
    page.page.keyboard.press("Enter")
    page.page.wait_for_function("() => window.held")
    with page.page.expect_request("**/api/act"):
        context.clock.run_for(9_000)
    expect(page.at("#offline")).to_contain_text("has not answered")
    context.clock.run_for(9_000)
    expect(page.at("#table")).not_to_have_attribute("aria-busy", "true")
    expect(page.at("#offline")).to_be_hidden()
    expect(page.at("#toast")).to_be_empty()
    assert table.gm.state["combatants"]["orc"]["hp"] == 910


@pytest.mark.parametrize("woken", ["by time", "by being shown"])
def test_a_page_that_slept_catches_up(serve, context, woken):
    table = serve(build_duel())
    context.clock.install()
    context.add_init_script("""
        window.sockets = [];
        window.WebSocket = class extends WebSocket {
            constructor(url) { super(url); sockets.push(this); }
        };
    """)
    page = TablePage(context.new_page(), table.seats["party"].url)
    page.page.evaluate("() => sockets.forEach((socket) => { socket.onmessage = null; })")
    table.gm.post_action("gm damage mira 4")
    table.gm.post_action("gm place mira H3")
    if woken == "by time":
        context.clock.run_for(8_000)
    else:
        context.clock.pause_at(page.page.evaluate("Date.now()") / 1000 + 1)
        page.page.evaluate("() => document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.at("#log")).to_contain_text("The GM damages Mira")
    expect(page.at("#creature")).to_contain_text("H3")
    expect(page.at("#offline")).to_be_hidden()


def test_six_windows_in_one_browser_all_play(serve, context):
    table = serve(build_duel())
    pages = [TablePage(context.new_page(), table.gm.url) for _ in range(6)]
    pages[-1].type_command("gm damage orc 7")
    for page in pages:
        expect(page.at("#log")).to_contain_text("The GM damages Orc")


def test_the_page_works_where_site_storage_is_blocked(serve, context):
    context.add_init_script("""
        for (const name of ["localStorage", "sessionStorage"])
            Object.defineProperty(window, name, {
                get() { throw new DOMException("denied", "SecurityError"); },
            });
    """)
    page = TablePage(context.new_page(), serve(build_duel()).gm.url)
    page.get_button("Light or dark").click()
    expect(page.at("html")).to_have_attribute("data-theme", "dark")
    page.get_button("Type dice").click()
    page.type_command("mira attack orc")
    expect(page.at("input.die")).to_be_visible()
    assert page.errors == []
