"""How soon the table's estimates and tactics answer, on the shipped adventures.

python benchmarks/table_estimates.py [RULESET ...] [--fights 1 2 3] [--wait SECONDS]

Each encounter is opened in two new servers, as a draft and as a fight, and left for `--wait`
seconds. Times are elapsed, so the machine must be otherwise idle. The columns are:

  how hard      seconds until *How hard is it?* has a rate (target: 5)
  winning       seconds until *Who is winning?* has a rate (target: 5)
  tactics       the median and maximum seconds of *Let tactics play*, over one round (target: 1)
  later         seconds until *Who is winning?* has a rate, directly after that round
  action        the median and 95th percentile ms of a player's action: at an idle table, and
                while an estimate runs. The two are measured alternately.
"""

import argparse
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter, sleep

import httpx
from table import drain_events, start_server

import fracas
from fracas.engine.ruleset import list_ruleset_names, load_ruleset
from fracas.files.campaigns.adventure import write_adventure

POLL_INTERVAL = 0.05
#: The GM's pause between turns, in which the table starts to estimate the new position.
SECONDS_BETWEEN_TURNS = 1.5
ACTION_BLOCK_COUNT, ACTIONS_PER_BLOCK = 3, 20


class TimedClient:
    def __init__(self, stack, url):
        self.http = stack.enter_context(httpx.Client(base_url=url, trust_env=False, timeout=600))
        threading.Thread(target=drain_events, args=(url,), daemon=True).start()

    def send_request(self, method, route, **body):
        response = self.http.request(method, f"api/{route}", json=body or None)
        if response.is_error:
            raise SystemExit(f"{route}: {response.text}")
        return response.json()

    def time_change(self, route, **body):
        view = self.send_request("GET", "state")
        stamp, start = (
            {"fight": view["fight"], "revision": view["state"]["revision"]},
            perf_counter(),
        )
        self.send_request("POST", route, **stamp, **body)
        return perf_counter() - start

    def time_estimate(self, route, **body):
        """Return the seconds from requesting an estimate until it has a `result`."""
        start = perf_counter()
        status = self.send_request("POST", route, **body)
        while "result" not in status:
            if not status["running"]:
                raise SystemExit(f"{route}: {status}")
            sleep(POLL_INTERVAL)
            status = self.send_request("GET", route)
        return perf_counter() - start


def measure_draft(path, wait_seconds):
    with ExitStack() as stack:
        gm = TimedClient(stack, *start_server(stack, 1, "--folder", path.parent))
        draft = gm.send_request("POST", "drafts", kind="file", name=path.name)
        sleep(wait_seconds)
        return gm.time_estimate("draft/difficulty", id=draft["id"], side=draft["sides"][0])


def time_player_actions(gm, player, actor):
    """Return the seconds of each action. Changes this frequent start no precomputation."""
    times = []
    for _ in range(ACTIONS_PER_BLOCK):
        times.append(player.time_change("act", text=f"{actor} end"))
        gm.time_change("undo")
        sleep(0.02)
    return times


def measure_fight(path, wait_seconds):
    """Return the times of the forecast, the turns, the later forecast, and both sets of actions."""
    fight_path, idle_times, busy_times, turn_times = path.with_suffix(".fight"), [], [], []
    with fracas.start(path, fight_path, seed=1) as fight, ExitStack() as stack:
        sides = fight.encounter.sides
        links = start_server(stack, 1 + len(sides), fight_path)
        gm, *players = (TimedClient(stack, link) for link in links)
        gm.send_request("POST", "reactions", creatures=[*fight.scene.creatures], react="auto")
        sleep(wait_seconds)
        forecast_seconds, first_round = gm.time_estimate("forecast"), fight.scene.table.round
        gm.send_request("DELETE", "forecast")
        while fight.scene.table.round == first_round and not fight.decided:
            sleep(SECONDS_BETWEEN_TURNS)
            turn_times.append(gm.time_change("auto"))
        later_seconds = gm.time_estimate("forecast")
        actor = fight.scene.creatures[fight.scene.table.turn]
        player = players[sides.index(actor.side)]
        for _ in range(ACTION_BLOCK_COUNT):
            gm.time_change("act", text=f"gm heal {actor.id} 1")
            gm.send_request("POST", "forecast")
            busy_times += time_player_actions(gm, player, actor.id)
            gm.send_request("DELETE", "forecast")
            idle_times += time_player_actions(gm, player, actor.id)
    return forecast_seconds, turn_times, later_seconds, idle_times, busy_times


def format_latency(times):
    return f"{median(times) * 1e3:9.1f}{quantiles(times, n=20, method='inclusive')[18] * 1e3:6.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("rulesets", nargs="*", default=list_ruleset_names())
    parser.add_argument("--fights", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--wait", type=float, default=30, metavar="SECONDS")
    args = parser.parse_args()
    print(f"{'':15}{'how hard':>9}{'winning':>9}{'tactics':>13}{'later':>7}", end="")
    print(f"{'action, idle':>15}{'action, busy':>15}")
    for ruleset in args.rulesets:
        for number in args.fights:
            with tempfile.TemporaryDirectory() as directory:
                adventure = write_adventure(load_ruleset(ruleset), Path(directory))
                path = adventure.encounters[number - 1]
                difficulty = measure_draft(path, args.wait)
                forecast, turns, later, idle, busy = measure_fight(path, args.wait)
            line = f"{path.stem:15}{difficulty:9.2f}{forecast:9.2f}{median(turns):7.2f}"
            line += f"{max(turns):6.2f}{later:7.2f}{format_latency(idle)}{format_latency(busy)}"
            print(line, flush=True)


if __name__ == "__main__":
    main()
