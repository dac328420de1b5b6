"""Revisions, live updates, reactions, and a killed server."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from web.tables import SeatClient, build_duel, build_standoff, iter_snapshots

import fracas
from fracas.errors import InputError
from fracas.files.encounters.loading import read_encounter
from fracas.files.yaml_writer import format_yaml
from fracas.web.auth.address import open_listener


def test_a_command_sent_many_times_applies_once(serve):
    gm = serve(build_duel()).gm
    stamp = gm.get_stamp()
    with ThreadPoolExecutor(6) as pool:
        sent = pool.map(lambda _: gm.post("act", **stamp, text="gm damage orc 7"), range(6))
    assert sorted(response.status_code for response in sent) == [200] + [409] * 5
    assert gm.state["combatants"]["orc"]["hp"] == 910
    for route in ("undo", "redo", "auto"):
        assert gm.post(route, **stamp).status_code == 409


def test_a_command_for_another_fight_is_stale(serve):
    gm = serve("dodge-parry").gm
    stamp = gm.get_stamp()
    gm.post("open", kind="example", name="dodge-parry")
    assert gm.get_stamp()["revision"] == stamp["revision"]
    assert gm.post("act", **stamp, text="gm damage brute 7").status_code == 409


def test_listeners_hear_of_every_change_even_from_outside(serve):
    table = serve(build_duel())
    with table.seats["party"].http.stream("GET", "api/events") as response:
        heard = iter_snapshots(response)
        assert next(heard)["state"]["combatants"]["mira"]["hp"] == 30
        table.gm.post_action("gm damage mira 4")
        news = next(heard)
        assert news["state"]["combatants"]["mira"]["hp"] == 26
        assert news["news"]["entries"][0]["events"][0]["text"] == "The GM damages Mira"
        with fracas.open_fight(table.server.table.path) as fight:
            fight.act("gm heal mira 1")
        table.gm.get("state")
        assert next(heard)["state"]["combatants"]["mira"]["hp"] == 27


@pytest.mark.parametrize(
    ("react", "asked", "attacked"),
    [("ask", True, False), ("always", False, True), ("never", False, False)],
)
def test_reactions_follow_each_creatures_setting(serve, react, asked, attacked):
    table = serve(build_standoff())
    table.seats["watch"].post("reactions", creatures=["guard"], react=react)
    odds = table.gm.get("odds", text="rey move B4").json()["targets"]
    assert ("rey" in odds) == (react != "never")
    assert bool(table.seats["crew"].post_action("rey move B4")["question"]) == asked
    events = table.gm.get("log", last=1).json()["entries"][0]["events"]
    assert any(event["kind"] == "roll" and event["who"] == "guard" for event in events) == attacked


def test_the_saved_encounter_starts_from_the_present(serve):
    gm = serve(build_duel()).gm
    gm.post_action("mira move E3")
    gm.post_action("gm damage orc 17")
    saved = fracas.start(read_encounter(gm.get("encounter").content)).state()["combatants"]
    assert (saved["mira"]["at"], saved["orc"]["hp"]) == ("E3", 900)


@pytest.mark.parametrize("ruleset", ["crusade", "dodge-parry", "saga", "startroid"])
def test_a_sheet_can_be_set_to_what_its_form_shows(serve, ruleset):
    gm = serve(ruleset).gm
    name = next(iter(gm.state["combatants"]))
    before = gm.get("sheet", id=name).json()
    fields = [field for part in before.values() for field in part if field["value"]]
    gm.post_action(
        f"gm set {name} " + " ".join(f"{item['key']}=“{item['value']}”" for item in fields)
    )
    assert len(fields) > 10
    assert gm.get("sheet", id=name).json()["now"] == before["now"]


def test_a_port_in_use_is_refused_unless_none_was_asked_for():
    first, address = open_listener("127.0.0.1", 0, None)
    with first:
        with pytest.raises(InputError, match=f"port {address.port} is in use"):
            open_listener("127.0.0.1", address.port, None)
        second, other = open_listener("127.0.0.1", None, address.port)
        second.close()
    assert other.port != address.port


@contextmanager
def run_server(folder, *options):
    command = [sys.executable, "-m", "fracas", "serve", "standoff.yaml", "--no-open", *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield dict(process.stdout.readline().split() for _ in range(3))
        finally:
            process.kill()


def test_a_killed_server_resumes_in_the_middle_of_a_reaction(tmp_path):
    (tmp_path / "standoff.yaml").write_text(format_yaml(build_standoff()))
    with run_server(tmp_path, "--port", "0") as links:
        assert list(links) == ["GM:", "crew:", "watch:"]
        gm, crew, watch = map(SeatClient, links.values())
        crew.post("reactions", creatures=["rey"], react="never")
        crew.post_action("rey move B4")
        before = gm.get("state").json()["state"]
        assert before["question"]["who"] == "guard"
    with run_server(tmp_path, "--port", str(urlsplit(gm.url).port)) as again:
        assert again == links
        assert gm.state == before
        assert gm.state["combatants"]["rey"]["react"] == "never"
        assert crew.post_change("act", text="answer no").status_code == 400
        after = watch.post_action("answer no")
    assert (after["question"], after["combatants"]["rey"]["at"]) == (None, "B4")
    assert [path.name for path in tmp_path.glob("*.fight")] == ["standoff.fight"]
