"""How long an action takes to reach eight seats under fog of war. `table.py --fog MAP` runs this.

Forty creatures stand on a Universal VTT map, and each seat plays five. Tactics choose each action,
and its player sends it, or the GM if the player could not. The clock stops when the last seat has
the new snapshot on its WebSocket. It stops again when every seat whose side has explored has also
fetched its map, as the page does before it draws. The target is 40× an empty request.
"""

import json
import random
import re
import socket
from collections import deque
from pathlib import Path
from time import perf_counter, sleep

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from fracas.files.encounters.loading import read_encounter

SEATS = 8
KINDS = ("empty request", "action reaches all", "… with their maps")


def place_on_map(source, path):
    """Return the encounter `source`, with its creatures on random squares of the map at `path`."""
    files = {"map.uvtt": Path(path).read_bytes()}
    source = {**source, "map": {"file": "map.uvtt"}}
    board = read_encounter(source | {"combatants": []}, "the map", None, files).board
    free = [
        (x, y) for x in range(board.width) for y in range(board.height) if board.can_fit((x, y))
    ]
    squares = random.Random(1).sample(free, len(source["combatants"]))
    placed = zip(source["combatants"], squares, strict=True)
    source["combatants"] = [sheet | {"at": list(at)} for sheet, at in placed]
    return read_encounter(source, "the map", None, files)


class SocketSeat:
    """A page's connections. It has no thread, so that the clients do not slow one another."""

    def __init__(self, stack, url):
        self.url, self.messages, self.layout, self.revision = url, deque(), None, None
        address = parse_uri(f"ws{url.removeprefix('http')}api/events")
        self.socket = stack.enter_context(socket.create_connection((address.host, address.port)))
        self.protocol = ClientProtocol(address, max_size=None)
        self.protocol.send_request(self.protocol.connect())

    def wait_for_snapshot(self, revision):
        """Receive messages until the snapshot of `revision`, and keep it unparsed."""
        while self.revision != revision:
            while self.messages:
                if re.search(rb'"revision":%d\b' % revision, message := self.messages.popleft()):
                    self.snapshot, self.revision = message, revision
                    return
            self.socket.sendall(b"".join(self.protocol.data_to_send()))
            self.protocol.receive_data(self.socket.recv(2**20))
            for event in self.protocol.events_received():
                if isinstance(event, Frame) and event.opcode is Opcode.TEXT:
                    self.messages.append(bytes(event.data))


class FoggyTable:
    def __init__(self, stack, table):
        self.table, self.fight, self.seat_of = table, table.fight, {}
        self.gm = str(table.httpx.base_url)
        creatures, sides = self.fight.scene.creatures.values(), self.fight.encounter.sides
        self.seats = []
        for side in sides:
            member_ids, seat_count = (
                [c.id for c in creatures if c.side == side],
                SEATS // len(sides),
            )
            for names in (member_ids[start::seat_count] for start in range(seat_count)):
                links = table.send_request(
                    "httpx", None, "links", {"side": side, "creatures": names}
                )
                self.seats.append(seat := SocketSeat(stack, links["seats"][-1]["url"]))
                seat.side = side
                self.seat_of |= dict.fromkeys(names, seat)
        self.wait_for_seats()
        for seat in self.seats:
            seat.layout = json.loads(seat.snapshot)["layout"]

    def wait_for_seats(self):
        """Each side has its own revision, so it is requested first. The time includes that."""
        urls = {seat.side: seat.url for seat in self.seats}
        states = {side: self.table.httpx.get(f"{url}api/state") for side, url in urls.items()}
        revisions = {side: state.json()["state"]["revision"] for side, state in states.items()}
        for seat in self.seats:
            seat.wait_for_snapshot(revisions[seat.side])

    def send_request(self, client, url, route, body=None):
        """Send a request to the seat at `url`, and return whether it succeeded."""
        method, data = ("POST", json.dumps(body).encode()) if body else ("GET", None)
        headers, address = {"content-type": "application/json"}, f"{url}api/{route}"
        if client == "httpx":
            return self.table.httpx.request(
                method, address, content=data, headers=headers
            ).is_success
        self.table.plain.request(method, "/" + address.split("/", 3)[3], data, headers)
        response = self.table.plain.getresponse()
        response.read()
        return response.status < 300

    def play_command(self, client):
        times, revision = self.table.times, self.fight.revision
        change = {"fight": self.table.id, "text": self.fight.suggest()}
        actor = self.fight.scene.table.turn
        self.send_request(client, self.seat_of[actor].url, f"creature?id={actor}")
        self.table.send_request(client, None, "ping")  # Waking from idle would lower every ratio.
        self.table.send_request(client, KINDS[0], "ping")
        player = self.seat_of[actor]
        for url, seat_revision in ((player.url, player.revision), (self.gm, revision)):
            start = perf_counter()
            if self.send_request(client, url, "act", change | {"revision": seat_revision}):
                break
        else:
            raise SystemExit(f"{change['text']} was refused")
        self.wait_for_seats()
        times[client, KINDS[1]].append(reached := perf_counter() - start)
        layouts = [json.loads(seat.snapshot)["layout"] for seat in self.seats]
        start = perf_counter()
        for seat, layout in zip(self.seats, layouts, strict=True):
            if seat.layout != layout:
                self.send_request(client, seat.url, "map")
                seat.layout = layout
        times[client, KINDS[2]].append(reached + perf_counter() - start)
        sleep(0.02)
