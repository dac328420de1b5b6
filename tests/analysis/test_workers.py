import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from analysis.arena import build_arena, build_creature, build_duel, exit_process

import fracas
from fracas.analysis.simulation import workers

#: It has no `__main__` guard, and its ruleset has the name of an installed one.
UNGUARDED_SCRIPT = """
import dataclasses, os, numpy, fracas
lazy import math

print("started")
os.fork = None
encounter = fracas.load({duel!r})

class BlueGoesFirst(type(encounter.ruleset)):
    def initiative(self, scene, creature):
        return 20 if creature.id == "blue" else 1

def attack_if_unhurt(scene, actor):
    return "basic" if math.isclose(actor.hp, 2) else None

encounter = dataclasses.replace(encounter, ruleset=BlueGoesFirst())
results = [fracas.simulate(encounter, 9, tactics=attack_if_unhurt, workers=n) for n in (1, 2)]
print(results[0] == results[1], results[1].wins["blue"])
"""


def test_workers_use_definitions_of_a_script_without_running_it_again(tmp_path):
    """Every attack hits, so whoever strikes first is never attacked."""
    encounter = build_arena(
        *[build_creature(*item, hp=2, attack=50) for item in (("red", "A1"), ("blue", "B1"))]
    )
    script_path = tmp_path / "script.py"
    script_path.write_text(UNGUARDED_SCRIPT.format(duel=encounter))
    process = subprocess.run(
        [sys.executable, "-Werror", script_path], capture_output=True, text=True
    )
    assert (process.stdout, process.stderr) == ("started\nTrue 1.0\n", "")


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_workers_ignore_ctrl_c_as_they_start_and_exit_with_their_parent():
    code = """
import os, signal, time
from fracas.analysis.simulation.processes import open_process_pool

signal.signal(signal.SIGINT, lambda *_: None)
with open_process_pool(2) as pool:
    os.killpg(0, signal.SIGINT)
    print(pool.submit(abs, -7).result(), flush=True)
    pool.submit(time.sleep, 600)
    os._exit(0)
"""
    # The workers hold the captured pipes, so `run` returns only once they have exited.
    settings = {"capture_output": True, "start_new_session": True, "timeout": 120}
    assert subprocess.run([sys.executable, "-c", code], **settings).stdout == b"7\n"


def test_a_local_worker_that_dies_is_reported():
    with pytest.raises(fracas.FracasError, match="workers were lost"):
        fracas.simulate(build_duel(), 10, tactics=exit_process, workers=2)


def test_workers_can_be_started_from_a_thread():
    with ThreadPoolExecutor() as threads:
        result = threads.submit(fracas.simulate, build_duel(), 30, workers=2).result()
    assert result == fracas.simulate(build_duel(), 30)


def test_a_cluster_that_loses_a_worker_gives_the_same_result():
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    fight = fracas.load(build_duel(hp=9, damage="1d6"))
    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    # Without a dashboard the scheduler still serves its status, on a free port of the loopback.
    local["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        victim, killed_at = cluster.workers[0].pid, []

        def kill_worker(done, planned):
            if done > planned // 4 and not killed_at:
                os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
                killed_at.append(done)

        result = fracas.simulate(
            fight, 1000, scheduler=cluster.scheduler_address, progress=kill_worker
        )
    assert killed_at[0] < 800
    assert result == fracas.simulate(fight, 1000)


def test_a_scheduler_that_does_not_answer(monkeypatch):
    pytest.importorskip("distributed", reason="needs the dask extra")
    monkeypatch.setattr(workers, "SCHEDULER_TIMEOUT", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(fracas.InputError, match="no Dask scheduler answers at tcp://127"):
            fracas.simulate(build_duel(), scheduler=address)


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(fracas.InputError, match=r"\[dask\]"):
        fracas.simulate(build_duel(), scheduler="never used")
