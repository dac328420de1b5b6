"""Test tables: a real server on a free loopback port, in a thread."""

import json
import threading
import time

import httpx

import fracas
from fracas.web.server import TableServer

WAIT_TIMEOUT = 120


def wait_until(predicate):
    deadline = time.monotonic() + WAIT_TIMEOUT
    while not predicate():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


class SeatClient:
    """An HTTP client for one seat's link."""

    def __init__(self, url):
        self.url = url
        self.http = httpx.Client(base_url=url, trust_env=False, verify=False, timeout=30)

    def get(self, route, **query):
        return self.http.get(f"api/{route}", params=query)

    def post(self, route, **body):
        return self.http.post(f"api/{route}", json=body)

    @property
    def state(self):
        return self.get("state").json()["state"]

    def get_stamp(self):
        snapshot = self.get("state").json()
        return {"fight": snapshot["fight"], "revision": snapshot["state"]["revision"]}

    def post_change(self, route, **body):
        return self.post(route, **self.get_stamp(), **body)

    def post_action(self, text, **body):
        response = self.post_change("act", text=text, **body)
        assert response.status_code == 200, response.text
        return response.json()["state"]

    def wait_for_job(self, route):
        """Poll `route` until its job has finished, and return the last status."""
        wait_until(lambda: not self.get(route).json()["running"])
        return self.get(route).json()

    def upload_files(self, files, **query):
        sizes = {"name": list(files), "size": [len(data) for data in files.values()]}
        return self.http.post("api/upload", params=sizes | query, content=b"".join(files.values()))


class RunningTable:
    def __init__(self, directory, encounter=None, port=0, precompute=False):
        if isinstance(encounter, str):
            encounter = fracas.example(encounter)
        source = encounter and fracas.load(encounter)
        file = source and directory / "encounter.yaml"
        self.directory = directory
        self.server = TableServer(directory, file, source, port=port, seed=1)
        self.thread = threading.Thread(
            target=self.server.serve_forever, args=(precompute,), daemon=True
        )
        self.thread.start()
        self.seats = {side: SeatClient(url) for side, url in self.server.list_links()}
        self.gm = self.seats[None]

    def create_seat(self, side, *creatures, screen=False):
        """Create a link for `creatures` or for a shared screen, and return its client."""
        created = self.gm.post("links", side=side, creatures=creatures, screen=screen)
        assert created.status_code == 200, created.text
        link = created.json()["seats"][-1]
        self.seats[link["id"]] = seat = SeatClient(link["url"])
        seat.id = link["id"]
        return seat

    def stop(self):
        for seat in self.seats.values():
            seat.http.close()
        self.server.should_exit = True
        self.thread.join()


def iter_snapshots(response):
    """Yield the snapshots in a server-sent event stream."""
    for line in response.iter_lines():
        if line.startswith("data: {"):
            yield json.loads(line.removeprefix("data: "))


def build_duel(*others, **orc):
    """Mira is +5 against the orc's Dodge of 13, for 1d8 + 2. It is her turn."""
    sword = [{"id": "sword", "kind": "melee", "damage": "1d8"}]
    bomb = {"id": "bomb", "save": "reflex", "dc": 14, "damage": "2d6", "area": {"burst": 1}}
    mira = {"id": "mira", "side": "party", "at": "B2", "hp": 30, "str": 2, "attack": 3}
    enemy = {"id": "orc", "side": "horde", "at": "C2", "hp": 917, "dex": 3, "initiative": 10}
    return {
        "ruleset": "dodge-parry",
        "name": "Duel",
        "map": {"rows": ["............"] * 4 + ["###+########"] + ["............"]},
        "combatants": [
            mira | {"initiative": 20, "weapons": sword, "specials": [bomb]},
            enemy | {"weapons": sword} | orc,
            *others,
        ],
    }


def build_standoff():
    """In saga, Rey provokes the guard by stepping away. It is her turn."""
    blade = [{"id": "blade", "kind": "melee", "damage": "1d6"}]
    shared_fields = {"hp": 40, "reflex": 12, "fortitude": 30, "weapons": blade}
    return {
        "ruleset": "saga",
        "name": "Standoff",
        "combatants": [
            shared_fields | {"id": "rey", "side": "crew", "at": "D4", "initiative": 20},
            shared_fields | {"id": "guard", "side": "watch", "at": "E4", "initiative": 10},
        ],
    }


def build_cave_map():
    """A Universal VTT map of 12 × 8 squares, with a wall, a door and a picture of one pixel."""

    def list_points(*points):
        return [{"x": x, "y": y} for x, y in points]

    picture = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptV"
    picture += "AAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg=="
    size = {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 12, "y": 8}, "pixels_per_grid": 64}
    data = {
        "format": 0.3,
        "resolution": size,
        "line_of_sight": [list_points((6, 0), (6, 3)), list_points((6, 4), (6, 8))],
        "portals": [{"bounds": list_points((6, 3), (6, 4)), "closed": True}],
        "image": picture,
    }
    return json.dumps(data).encode()
