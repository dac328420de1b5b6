"""The table's estimates, and the workers that compute them and plan turns."""

import json
import os
import signal

import pytest
from web.drafts import DraftClient
from web.tables import RunningTable, build_duel, wait_until

import fracas
from fracas.analysis.simulation.order_search.search import OrderSearch
from fracas.analysis.simulation.runner import run_simulation
from fracas.analysis.simulation.spec import SimulationSpec
from fracas.analysis.simulation.workers import Workers
from fracas.engine.turns import autoplay
from fracas.web.jobs import Job
from fracas.web.services import estimates, win_estimate

#: Either side can win, in a few rounds.
CLOSE_DUEL = build_duel(hp=8, attack=3)
CLOSE_DUEL["combatants"][0]["hp"] = 6


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        # A result then has the fewest fights that make it precise.
        patch.setattr(win_estimate, "SAMPLING_SECONDS", 0)
        patch.setattr(estimates, "POLL_INTERVAL", 0.05)
        patch.setattr("fracas.web.worker_pool.MAX_TABLE_WORKERS", 1)
        running = RunningTable(tmp_path_factory.mktemp("table"), precompute=True)
        yield running
        running.stop()


@pytest.fixture
def gm(table):
    """The GM's client, with a new fight open."""
    response = table.gm.upload_files({"duel.json": json.dumps(CLOSE_DUEL).encode()})
    assert response.status_code == 200, response.text
    return table.gm


def get_worker_pid(table):
    return table.server.estimates.pool.run_urgent_task(os.getpid)


def request_forecast(gm):
    gm.post("forecast")
    return gm.wait_for_job("forecast")


def test_the_forecast_equals_simulate_from_the_same_position(table, gm):
    gm.post_action("gm damage orc 1")
    status = request_forecast(gm)
    expected = fracas.simulate(table.server.table.path, status["result"]["fights"])
    assert 0 < expected.wins["party"] < 1
    expected_data = json.loads(json.dumps(expected.to_data()))
    for key in ("wins", "intervals", "combatants", "tactics", "adopted_orders"):
        assert status["result"][key] == expected_data[key]
    assert status["revision"] == gm.state["revision"]


@pytest.mark.parametrize(("side", "options"), [("party", {}), ("horde", {"clever": False})])
def test_the_difficulty_equals_simulate(table, side, options):
    (path := table.directory / "draft.json").write_text(json.dumps(CLOSE_DUEL))
    draft = DraftClient(table.gm, "file", path.name)
    table.gm.post("draft/difficulty", id=draft.state["id"], side=side, **options)
    result = table.gm.wait_for_job("draft/difficulty")["result"]
    expected = fracas.simulate(path, result["fights"])
    assert (result["side"], result["win"]) == (side, expected.wins[side])
    assert result["interval"] == list(expected.intervals[side])
    assert result["any_down"] == expected.any_down[side]


def test_both_estimates_play_and_describe_the_adopted_orders(table, monkeypatch):
    orders = {"mira": ("never:attack", "never:bomb")}
    monkeypatch.setattr(OrderSearch, "find_cached_orders", lambda _: orders)
    encounter = build_duel(hp=2, attack=9)
    encounter["combatants"][0]["hp"] = 1
    (path := table.directory / "orders.json").write_text(json.dumps(encounter))
    draft = DraftClient(table.gm, "file", path.name)
    table.gm.post("draft/difficulty", id=draft.state["id"], side="party")
    difficulty = table.gm.wait_for_job("draft/difficulty")["result"]
    draft.start_fight()
    forecast = request_forecast(table.gm)["result"]
    assert (difficulty["win"], difficulty["level"], forecast["wins"]["party"]) == (0, "deadly", 0)
    for result in (difficulty, forecast):
        assert result["adopted_orders"] == {"mira": ["never:attack", "never:bomb"]}
        assert "Mira never uses" in result["orders_description"]


def test_a_draft_with_one_side_gets_an_error(table):
    draft = DraftClient(table.gm)
    draft.add_creature("poacher", "party")
    table.gm.post("draft/difficulty", id=draft.state["id"], side="party")
    assert "two sides" in table.gm.wait_for_job("draft/difficulty")["error"]


def test_interim_totals_equal_the_final_statistics():
    totals = win_estimate.RowTotals()
    expected = fracas.simulate(CLOSE_DUEL, 30, tactics="basic", rows=totals.add_rows)
    summary = totals.summarize_rows()
    for key in ("fights", "wins", "intervals", "draw", "mean_rounds", "any_down"):
        assert summary[key] == getattr(expected, key)
    assert summary["combatants"]["orc"] == {"down": expected.combatants["orc"].down.value}


def test_no_rate_is_reported_until_it_is_within_fifteen_points(gm, monkeypatch):
    statuses, report_status = [], Job.report_status

    def record_status(job, **changes):
        report_status(job, **changes)
        statuses.append(job.status)

    monkeypatch.setattr(Job, "report_status", record_status)
    gm.post_action("gm set mira max_hp=1000000")
    assert request_forecast(gm)["result"]["wins"]["party"] == 1
    # Wilson's lower bound for n wins in n fights is n / (n + 1.96²), which reaches 0.85 at 22.
    statuses = [s for s in statuses if "fights" in s and s["revision"] == gm.state["revision"]]
    assert {status["fights"] >= 22 for status in statuses} == {False, True}
    assert all(("result" in status) == (status["fights"] >= 22) for status in statuses)
    lower_bounds = [status["intervals"]["party"][0] for status in statuses]
    assert lower_bounds == sorted(lower_bounds)
    assert lower_bounds[0] < 0.85 < lower_bounds[-1]


def test_the_current_revision_is_estimated_before_it_is_requested(table, gm):
    revision = gm.post_action("gm damage orc 2")["revision"]
    stamp, jobs = gm.get_stamp(), table.server.estimates._jobs

    def is_precomputed():
        job = jobs.find_job("precomputed")
        return job and job.key == (stamp["fight"], revision) and not job.status["running"]

    wait_until(is_precomputed)
    status = gm.post("forecast").json()
    assert (status["running"], status["revision"]) == (False, revision)
    assert status["result"]["fights"] >= 22


def test_a_worker_plans_the_same_turn_as_the_server(table, gm, monkeypatch):
    get_worker_pid(table)
    gm.post_action("gm place orc J2")
    fight = table.server.table.get_fight()
    expected, expected_action = fight.create_draft(), fight.suggest()
    expected.auto()
    monkeypatch.setattr(autoplay, "choose_action", None)  # The server can no longer plan.
    assert gm.get("suggestion", id="mira").json()["verb"] == expected_action.split()[1]
    assert gm.post_change("auto").status_code == 200
    assert table.server.table.get_fight().moment == expected.moment


def test_an_endless_fight_is_preempted_and_cancelled_in_the_same_worker(table, gm, monkeypatch):
    pid, marker = get_worker_pid(table), table.directory / ".started"

    def end_turn(scene, actor):
        marker.touch()

    def simulate_endlessly(source, *_, workers, **__):
        tactics = dict.fromkeys(("mira", "orc"), end_turn)
        spec = SimulationSpec(source.encounter, tactics_specs=tactics, round_limit=10**12)
        run_simulation(spec, Workers(workers), 1)

    with monkeypatch.context() as patch:
        patch.setattr(win_estimate, "simulate", simulate_endlessly)
        gm.post_action("gm damage orc 3")
        gm.post("forecast")
        wait_until(marker.exists)
        marker.unlink()
        assert gm.get("suggestion", id="mira").status_code == 200
        wait_until(marker.exists)  # The preempted task has started again.
        assert not gm.http.delete("api/forecast").json()["running"]
    gm.post_action("gm damage orc 1")
    assert "result" in request_forecast(gm)
    assert get_worker_pid(table) == pid


def test_a_killed_worker_is_replaced(table, gm):
    request_forecast(gm)
    os.kill(pid := get_worker_pid(table), signal.SIGTERM)
    assert gm.post_change("auto").status_code == 200
    assert "result" in request_forecast(gm)
    assert get_worker_pid(table) != pid
