"""No seat waits for another, however slow its request."""

import json
import pkgutil
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager

import pytest
from web.tables import RunningTable, build_duel, iter_snapshots

import fracas
from fracas.errors import StaleRevision
from fracas.web import request_queues

PATIENCE = 60


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    running = RunningTable(tmp_path_factory.mktemp("table"), build_duel())
    yield running
    running.stop()


@contextmanager
def block_call(name, request):
    """Sends a request, whose first call of the named function lasts as long as this block."""
    real, began, release = pkgutil.resolve_name(name), threading.Event(), threading.Event()

    def wait_for_release(*args, **more):
        if not began.is_set():
            began.set()
            release.wait()
        return real(*args, **more)

    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(1) as pool:
        patch.setattr(name, wait_for_release)
        sent = pool.submit(request)
        try:
            assert began.wait(PATIENCE)
            yield sent
            assert not sent.done()
        finally:
            release.set()


def build_get(route, **query):
    return lambda seat: seat.get(route, **query)


def build_change(route, **body):
    return lambda seat: seat.post_change(route, **body)


def upload_duel(seat):
    return seat.upload_files({"duel.json": json.dumps(build_duel()).encode()})


PREVIEWS, STORE = "fracas.analysis.preview.Previews", "fracas.web.services.fight_store.FightStore"
ADVANCE, UNPACK = "fracas.engine.session.play.run_command", "fracas.api.fight.Fight._decode_entry"
SLOW = {
    "act": ("horde", ADVANCE, build_change("act", text="orc end"), 400),
    "ruling": (None, ADVANCE, build_change("act", text="gm damage orc 1"), 409),
    "tactics": (None, "fracas.engine.turns.autoplay.suggest_action", build_change("auto"), 409),
    "preview": (
        "horde",
        f"{PREVIEWS}.preview_action",
        build_get("preview", text="orc move D2"),
        200,
    ),
    "creature": ("horde", f"{PREVIEWS}.preview_creature", build_get("creature", id="orc"), 200),
    "odds": (None, f"{PREVIEWS}.compute_odds", build_get("odds", text="orc attack mira"), 200),
    "log": ("horde", UNPACK, build_get("log", last=5000), 200),
    "map": ("horde", "fracas.web.services.descriptions.describe_map", build_get("map"), 200),
    "ruleset": (
        "horde",
        "fracas.web.services.descriptions.describe_ruleset",
        build_get("ruleset"),
        200,
    ),
    "picture": (
        "horde",
        "fracas.web.routes.seat._build_picture_response",
        build_get("picture"),
        404,
    ),
    "forecast": (
        None,
        "fracas.web.services.estimates.Estimates.get_forecast",
        build_get("forecast"),
        200,
    ),
    "export": (None, "fracas.web.routes.gm.export_encounter", build_get("encounter"), 200),
    "shelf": (None, f"{STORE}.describe_directory", build_get("shelf"), 200),
    "upload": (None, f"{STORE}.open_upload", upload_duel, 200),
}


@pytest.mark.parametrize("kind", SLOW)
def test_a_player_plays_while_another_seats_request_is_slow(table, kind):
    side, name, request, status = SLOW[kind]
    player = table.seats["party"]
    assert upload_duel(table.gm).status_code == 200
    with player.http.stream("GET", "api/events") as response:
        heard = iter_snapshots(response)
        next(heard)
        with block_call(name, lambda: request(table.seats[side])) as sent:
            assert "A2" in player.get("creature", id="mira").json()["reach"]
            assert player.get("preview", text="mira move A2").json()["path"] == ["B2", "A2"]
            assert player.post_action("mira move A2")["combatants"]["mira"]["at"] == "A2"
            assert next(heard)["state"]["combatants"]["mira"]["at"] == "A2"
            for route in ("log", "map", "ruleset"):
                assert player.get(route).status_code == 200
    assert sent.result().status_code == status
    assert table.gm.state["combatants"]["orc"]["hp"] == 917


def test_a_seat_cannot_queue_work_without_end(table, monkeypatch):
    monkeypatch.setattr(request_queues, "MAX_WAITING", 2)
    horde = table.seats["horde"]
    with ThreadPoolExecutor(2) as pool, block_call(UNPACK, lambda: horde.get("log")):
        more = [pool.submit(horde.get, "log") for _ in range(2)]
        assert next(as_completed(more)).result().status_code == 429
    assert sorted(item.result().status_code for item in more) == [200, 429]


def test_a_draft_changes_nothing_until_it_is_accepted():
    with fracas.start(build_duel(), seed=1) as fight:
        draft, rival = fight.create_draft(), fight.create_draft()
        draft.act("gm damage orc 7")
        draft.act("gm damage orc 100")
        draft.undo()
        rival.act("gm damage orc 1")
        assert fight.state()["combatants"]["orc"]["hp"] == 917
        fight.commit_draft(draft)
        assert (fight.state(), fight.log()) == (draft.state(), draft.log())
        with pytest.raises(StaleRevision):
            fight.commit_draft(rival)
        assert fight.state()["combatants"]["orc"]["hp"] == 910
        fight.redo()
        assert fight.state()["combatants"]["orc"]["hp"] == 810
