"""Tokens, Host, Origin, sizes, and what only the GM may do."""

import re
import stat
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from web.tables import RunningTable, build_duel

from fracas.web.auth.middleware import MAX_BODY_BYTES

DOCUMENTED = re.findall(
    r"^\| `(GET|POST|DELETE) api/([\w/]+)\S*` +\| (all|GM) ",
    (Path(__file__).parents[2] / "docs/reference/routes.md").read_text(encoding="utf-8"),
    re.MULTILINE,
)
ROUTES = [(method, f"api/{name}") for method, name, _ in DOCUMENTED]
ROUTES += [("GET", ""), ("GET", "js/main.js")]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    running = RunningTable(tmp_path_factory.mktemp("table"), build_duel())
    yield running
    running.stop()


def test_the_manual_lists_every_route():
    served = {
        (method.upper(), name, "all" if path.stem == "seat" else "GM")
        for path in (Path(__file__).parents[2] / "src/fracas/web/routes").glob("*.py")
        for method, name in re.findall(
            r'@router\.(get|post|put|delete)\("/api/([\w/]+)"', path.read_text(encoding="utf-8")
        )
    }
    assert len(served) > 20
    assert served == set(DOCUMENTED)


def test_every_route_checks_token_host_and_origin(table):
    http, root = table.gm.http, table.gm.url.rsplit("/", 2)[0]
    for method, route in ROUTES:
        refused = [
            http.request(method, f"{root}/{route}"),
            http.request(method, f"{root}/{'0' * 32}/{route}"),
            http.request(method, f"{table.gm.url[:-2]}/{route}"),
            http.request(method, route, headers={"host": "elsewhere.example"}),
            http.request(method, route, headers={"host": "127.0.0.1.example"}),
            http.request(method, route, headers={"origin": "http://elsewhere.example"}),
            http.request(method, route, headers={"origin": "http://127.0.0.1:1"}),
            http.request(method, route, headers={"origin": "null"}),
        ]
        assert [item.status_code for item in refused] == [403] * 8, route


def test_its_own_names_and_origin_pass(table):
    port = urlsplit(table.gm.url).port
    for host in (f"127.0.0.1:{port}", f"localhost:{port}", f"[::1]:{port}"):
        response = table.gm.http.get("", headers={"host": host, "origin": f"http://{host}"})
        assert response.status_code == 200
        assert "default-src 'self'" in response.headers["content-security-policy"]
    assert table.gm.http.get(table.gm.url[:-1], follow_redirects=True).url == table.gm.url


def test_it_listens_on_loopback_with_a_token_for_each_seat(table):
    assert table.server.listener.getsockname()[0] == "127.0.0.1"
    tokens = {side: urlsplit(seat.url).path.strip("/") for side, seat in table.seats.items()}
    assert list(tokens) == [None, "party", "horde"]
    assert len(set(tokens.values())) == 3
    assert all(len(bytes.fromhex(token)) == 16 for token in tokens.values())
    assert stat.S_IMODE(table.server.tokens.path.stat().st_mode) == 0o600
    shared = table.gm.get("encounter").content + table.server.table.path.read_bytes()
    assert not any(token.encode() in shared for token in tokens.values())


def test_players_cannot_use_the_gms_routes(table):
    for method, name, who in DOCUMENTED:
        if who == "GM":
            assert table.seats["party"].http.request(method, f"api/{name}").status_code == 403, name


@pytest.mark.parametrize(
    ("side", "text", "more", "error"),
    [
        ("horde", "mira end", {}, "Mira is not on your side"),
        ("horde", "orc attack mira", {}, "it is Mira's turn"),
        ("horde", "orc attack mira", {"force": True}, "only the GM"),
        ("party", "gm damage orc 5", {}, "only the GM"),
    ],
)
def test_players_act_only_for_their_side(table, side, text, more, error):
    before = table.gm.state
    response = table.seats[side].post_change("act", text=text, **more)
    assert response.status_code == 400
    assert error in response.json()["error"]
    assert table.gm.state == before


def test_players_set_only_their_own_reactions(table):
    response = table.seats["party"].post("reactions", creatures=["orc"], react="never")
    assert response.status_code == 400
    assert table.gm.state["combatants"]["orc"]["react"] == "ask"


@pytest.mark.parametrize("path", ["%2e%2e/app.py", "js/%2e%2e/%2e%2e/keys.py", "openapi.json"])
def test_only_the_page_is_served(table, path):
    assert table.gm.http.get(path).status_code == 404


def test_a_large_body_is_refused_however_it_is_sent(table):
    body, json = b" " * (MAX_BODY_BYTES + 1), {"content-type": "application/json"}
    assert table.gm.http.post("api/act", content=body, headers=json).status_code == 413
    assert table.gm.http.post("api/act", content=iter([body]), headers=json).status_code == 413


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"\xff", b'{"text": "mira end"}', b'{"fight": 1, "revision": "1"}'],
)
def test_a_malformed_command_is_refused(table, body):
    json = {"content-type": "application/json"}
    response = table.gm.http.post("api/act", content=body, headers=json)
    assert (response.status_code, bool(response.json()["error"])) == (400, True)


def test_replacing_the_links_shuts_out_the_old_ones(serve):
    table = serve(build_duel())
    fresh = table.gm.http.delete("api/links").json()["sides"][0]
    assert table.seats["party"].get("state").status_code == 403
    assert httpx.get(f"{fresh['url']}api/state", trust_env=False).json()["side"] == "party"
    assert table.gm.get("qr", side="party").headers["content-type"] == "image/svg+xml"
