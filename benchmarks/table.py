"""The browser table's latency beside an empty request: 40 creatures, 60 × 60 squares, 8 clients.

python benchmarks/table.py [RULESET] [COMMANDS] [--fog MAP]

Two servers run on loopback, one with a history of 20 commands and one of 2,000, and are measured
alternately. Each has eight clients listening to its events, while one more plays. Each time is set
beside an empty request's, at the 95th percentile. The empty request's time is largely the client's,
so every other sample is taken with httpx and the rest with the much lighter http.client.

With `--fog`, it times one table under fog of war on a Universal VTT map: see table_fog.py.
"""

import argparse
import http.client
import json
import random
import subprocess
import sys
import tempfile
import threading
from collections import defaultdict
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import quantiles
from time import monotonic, perf_counter, sleep
from urllib.parse import urlencode, urlsplit

import httpx
import table_fog

import fracas
from fracas.tactics.basic import list_enemies_by_distance

HISTORIES = (20, 2_000)
SIDE, CREATURES, CLIENTS = 60, 40, 8
MAX_SECONDS = 120
KINDS = ("empty request", "select a creature", "preview a move", "preview an attack", "action")


def build_encounter(ruleset):
    """The example's creatures, repeated, among scattered walls and cover. None of them falls."""
    rng = random.Random(1)
    source = fracas.example(ruleset).source
    sheets = [combatant for combatant in source["combatants"] if combatant.get("side")]
    grid = [rng.choices(".#%~", (90, 3, 3, 4), k=SIDE) for _ in range(SIDE)]
    squares = rng.sample([(x, y) for x in range(15, 45) for y in range(15, 45)], CREATURES)
    combatants = []
    for number, (x, y) in enumerate(squares):
        grid[y][x] = "."
        overrides = {
            "id": f"c{number}",
            "at": [x, y],
            "hp": 100_000,
            "tactics": "basic",
            "leader": None,
        }
        sheet = sheets[number % len(sheets)] | overrides
        combatants.append({key: value for key, value in sheet.items() if value is not None})
    return {**source, "map": {"rows": ["".join(row) for row in grid]}, "combatants": combatants}


def prepare_fight(path, ruleset, history):
    """Both fights end in the same squares: the longer begins with rolls that change nothing."""
    with fracas.start(build_encounter(ruleset), seed=1) as fight:
        for _ in range(history - HISTORIES[0]):
            fight.act("gm heal c0 3d6")
        for _ in range(HISTORIES[0]):
            fight.act(fight.suggest())
        fight.save(path)


def open_connection(url):
    parts = urlsplit(url)
    return http.client.HTTPConnection(parts.hostname, parts.port, timeout=30), parts.path


def drain_events(url):
    connection, path = open_connection(url)
    with suppress(OSError, http.client.HTTPException):
        connection.request("GET", f"{path}api/events")
        stream = connection.getresponse()
        while stream.read1(2**16):
            pass


def start_server(stack, link_count, *arguments):
    """Run `fracas serve` until `stack` closes. Return its first links, starting with the GM's."""
    command = [sys.executable, "-m", "fracas", "serve", *arguments, "--port", "0", "--no-open"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    stack.enter_context(server)
    stack.callback(server.kill)
    return [server.stdout.readline().split()[-1].decode() for _ in range(link_count)]


class ServedTable:
    def __init__(self, stack, path, listeners=CLIENTS):
        links = start_server(stack, 3, path)
        for number in range(listeners):
            threading.Thread(target=drain_events, args=(links[number % 3],), daemon=True).start()
        self.fight = stack.enter_context(fracas.open_fight(path))
        self.plain, self.path = open_connection(links[0])
        self.httpx = stack.enter_context(httpx.Client(base_url=links[0], trust_env=False))
        self.times = defaultdict(list)
        self.id = self.send_request("httpx", None, "state")["fight"]
        reactions = {"creatures": [*self.fight.scene.creatures], "react": "auto"}
        self.send_request("httpx", None, "reactions", reactions)

    def send_request(self, client, kind, route, body=None):
        method, data = ("POST", json.dumps(body).encode()) if body else ("GET", None)
        headers = {"content-type": "application/json"}
        start = perf_counter()
        if client == "httpx":
            response = self.httpx.request(method, f"api/{route}", content=data, headers=headers)
            status, content = response.status_code, response.content
        else:
            self.plain.request(method, f"{self.path}api/{route}", data, headers)
            response = self.plain.getresponse()
            status, content = response.status, response.read()
        self.times[client, kind].append(perf_counter() - start)
        if status >= 300:
            sys.exit(f"{route}: {content.decode()}")
        return json.loads(content or "null")

    def play_command(self, client):
        """Send one command, after the requests that the page would send before it."""
        scene, action = self.fight.scene, self.fight.suggest()
        actor = scene.creatures[scene.table.turn]
        self.send_request(client, None, "ping")  # Waking from idle would lower every ratio.
        self.send_request(client, "empty request", "ping")
        options = self.send_request(client, "select a creature", f"creature?id={actor.id}")
        if reach := options["reach"]:
            query = urlencode({"text": f"{actor.id} move {random.choice(reach)}"})
            self.send_request(client, "preview a move", f"preview?{query}")
        # Out of turn, so that it is not merely refused for having no action left.
        for attacker in random.sample([c for c in scene.creatures.values() if c is not actor], 4):
            text = f"{attacker.id} attack {list_enemies_by_distance(scene, attacker)[0].id}"
            query, times = urlencode({"text": text}), self.times[client, "preview an attack"]
            preview = self.send_request(client, "preview an attack", f"preview?{query}")
            if preview["refusal"]:
                times.pop()
            elif preview["odds"] is None:  # Slow odds take a second request, which counts too.
                self.send_request(client, "preview an attack", f"odds?{query}")
                times[-2:] = [sum(times[-2:])]
        change = {"fight": self.id, "revision": self.fight.revision, "text": action}
        self.send_request(client, "action", "act", change)
        sleep(0.02)  # The next empty request must not be slowed by this action's events.


def print_report(tables, client, kinds, histories):
    print(f"\nWith {client}: median and 95th percentile in ms, and the latter over the empty one's")
    print(f"{'':20}" + "".join(f"{f'after {n:,} commands':>26}" for n in histories))
    for kind in kinds:
        line = f"{kind:20}"
        for table in tables:
            if len(table.times[client, kind]) > 1:
                percentiles = quantiles(table.times[client, kind], n=20, method="inclusive")
                empty = quantiles(table.times[client, "empty request"], n=20, method="inclusive")
                median, p95 = percentiles[9], percentiles[18]
                line += f"{median * 1e3:11.2f}{p95 * 1e3:8.2f}{p95 / empty[18]:6.1f}×"
        print(line)


def serve_clear_tables(stack, directory, ruleset):
    for history in HISTORIES:
        prepare_fight(directory / f"{history}.fight", ruleset, history)
    return [ServedTable(stack, directory / f"{history}.fight") for history in HISTORIES]


def serve_foggy_table(stack, directory, ruleset, map_file):
    source = table_fog.place_on_map(build_encounter(ruleset), map_file)
    with fracas.start(source, directory / "fog.fight", seed=1) as fight:
        fight.act("gm fog on")
    return ServedTable(stack, directory / "fog.fight", listeners=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("ruleset", nargs="?", default="dodge-parry")
    parser.add_argument("commands", nargs="?", type=int, default=400)
    parser.add_argument("--fog", metavar="MAP", help="a Universal VTT map")
    args, clients = parser.parse_args(), ("httpx", "http.client")
    random.seed(1)
    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if args.fog:
            tables = [serve_foggy_table(stack, directory, args.ruleset, args.fog)]
            players = [table_fog.FoggyTable(stack, tables[0])]
            kinds, histories, target = table_fog.KINDS, (1,), 40
        else:
            players = tables = serve_clear_tables(stack, directory, args.ruleset)
            kinds, histories, target = KINDS, HISTORIES, 20
        deadline, played = monotonic() + MAX_SECONDS, 0
        while played < args.commands and monotonic() < deadline:
            client = random.choice(clients)
            for player in players:
                player.play_command(client)
            played += 1
    print(f"{args.ruleset}: {played} further commands at each table. The target is {target}×.")
    for client in clients:
        print_report(tables, client, kinds, histories)


if __name__ == "__main__":
    main()
