"""Under fog of war, no answer to a player holds anything that their side has not seen."""

import base64
import io
import json
import re
from random import Random

import pytest
from PIL import Image
from playwright.sync_api import expect
from web.pages import PHONE

import fracas
from fracas.board import Terrain, format_square, list_squares, parse_square
from fracas.board.walls import split_by_square

WIDTH, HEIGHT, PIXELS = 14, 9, 16
EVERYWHERE = [(x, y) for y in range(HEIGHT) for x in range(WIDTH)]
ROWS = [
    "..............",
    ".%.......#..~.",
    ".........#....",
    "...#.....#.%..",
    "...#..........",
    "..........*...",
    "........##*...",
    ".~~...........",
    "..............",
]


def build_dungeon(ruleset):
    """The example's two sides, in rooms that a wall with a door and a gap divides."""

    def list_points(*points):
        return [{"x": x, "y": y} for x, y in points]

    picture = io.BytesIO()
    Image.new("RGB", (WIDTH * PIXELS, HEIGHT * PIXELS), "white").save(picture, "PNG")
    size = {"x": WIDTH, "y": HEIGHT}
    uvtt = {
        "resolution": {"map_size": size, "pixels_per_grid": PIXELS},
        "line_of_sight": [
            list_points((6, 0), (6, 2)),
            list_points((6, 3), (6.4, 7)),
            list_points((11, 7), (14, 7.5)),
        ],
        "portals": [{"bounds": list_points((6, 2), (6, 3)), "closed": True}],
        "image": base64.b64encode(picture.getvalue()).decode(),
    }
    example = fracas.example(ruleset)
    places = dict(zip(example.sides, (["A1", "C2", "A5"], ["M1", "K3", "M9"]), strict=True))
    combatants = [
        {key: value for key, value in sheet.items() if key != "leader"}
        | {"at": places[sheet["side"]].pop(0), "tactics": "basic"}
        for sheet in example.source["combatants"]
        if places.get(sheet.get("side"))
    ]
    source = {"ruleset": ruleset, "define": example.source["define"], "combatants": combatants}
    source["map"] = {"file": "dungeon.uvtt", "rows": ROWS}
    return {"dungeon.json": json.dumps(source).encode(), "dungeon.uvtt": json.dumps(uvtt).encode()}


def serve_dungeon(serve, ruleset):
    table = serve(ruleset)
    assert (uploaded := table.gm.upload_files(build_dungeon(ruleset))).status_code == 200, (
        uploaded.text
    )
    table.gm.post_action("gm fog on")
    return table


class SightOracle:
    """What a side has had the chance to see, asked of the board one square at a time."""

    def __init__(self, fight, side):
        self.fight, self.side, self.explored, self.now = fight, side, set(), set()
        self.places, self.entries = {}, None
        self.update_sight()

    def _list_visible_squares(self, at, space):
        scene = self.fight.scene
        board, layout = scene.board, scene.board.layout
        if scene.ruleset.sees_through_smoke(scene.options):
            for square in EVERYWHERE:
                if board.get_terrain(square).name == "smoke":
                    layout = layout.paint_square(square, Terrain())
            board = board.under(layout)
        return {square for square in EVERYWHERE if board.sees(at, square, space)}

    def update_sight(self):
        """`lately` is all that was in sight at some time during the last command."""
        creatures, before = self.fight.scene.creatures, self.now
        own = [creature for creature in creatures.values() if creature.side == self.side]
        self.now = {
            square for creature in own for square in list_squares(creature.at, creature.space)
        }
        self.now = self.now.union(
            *(self._list_visible_squares(c.at, c.space) for c in own if c.can_act)
        )
        self.lately, trodden = self.now | before, dict(self.places)
        for event in self.fight.log(last=1)[0].events:
            if event.kind == "move":
                mover, way = creatures[event.who], [*map(parse_square, event.squares)]
                trodden[mover.id] = trodden.get(mover.id, set()) | set(way)
                if mover.side == self.side:
                    self.lately = self.lately.union(
                        *(self._list_visible_squares(at, mover.space) for at in way)
                    )
        self.explored |= self.lately
        self.places = {name: set(list_squares(c.at, c.space)) for name, c in creatures.items()}
        self.seen = {name for name, squares in self.places.items() if squares & self.now}
        self.glimpsed = self.seen | {n for n, squares in trodden.items() if squares & self.lately}

    def check_payload(self, data, squares, creatures):
        text = json.dumps(data, ensure_ascii=False)
        assert set(map(parse_square, re.findall(r"\b[A-N][1-9]\b", text))) <= squares, text
        for name, creature in self.fight.scene.creatures.items():
            if name not in creatures:
                assert f'"{name}"' not in text
                assert not re.search(rf"\b{re.escape(creature.name)}\b(?! \d)", text), text

    def check_snapshot(self, snapshot):
        state = snapshot["state"]
        assert set(state["combatants"]) == self.seen
        (fog,) = state["fog"].values()
        assert expand_runs(fog["in_sight"]) == self.now
        assert expand_runs(fog["explored"]) <= self.explored
        self.check_payload(state, self.explored, self.seen)
        # A command that adds no entry for the side leaves it with the entries that it already had.
        entries = snapshot["news"] and snapshot["news"]["entries"]
        if entries != self.entries:
            self.check_payload(snapshot["news"], self.lately, self.glimpsed)
        self.entries = entries

    def check_map(self, seat):
        ground = seat.get("map").json()
        for kind in ground["terrain"]:
            assert expand_runs(kind["runs"]) <= self.explored
        for a, b, c, d in ground["walls"] + [door["segment"] for door in ground["doors"]]:
            # A slanted wall is also seen from the neighbors of a square that it crosses.
            limit = 0.501 if a == c or b == d else 1.501
            for x, y in ((a + (c - a) * n / 20, b + (d - b) * n / 20) for n in range(21)):
                assert any(
                    max(abs(x - i - 0.5), abs(y - j - 0.5)) < limit for i, j in self.explored
                )
        picture = Image.open(io.BytesIO(seat.get("picture").content)).convert("L")
        levels = picture.reduce(PIXELS)
        crossed = {(6, y) for y in range(3, 7)} | {(x, 7) for x in range(11, 14)}
        assert all(levels.getpixel(at) > (64 if at in crossed else 200) for at in self.now)
        # Explored ground extends into a neighbor up to a slanted wall, which cuts off under half.
        for x, y in set(EVERYWHERE) - self.explored:
            is_adjacent = any(max(abs(x - i), abs(y - j)) == 1 for i, j in self.explored)
            assert levels.getpixel((x, y)) <= (127 if (x, y) in crossed and is_adjacent else 5)


def expand_runs(runs):
    return {(x + i, y) for x, y, length in runs for i in range(length)}


def collect_observations(seat, actor, others, squares):
    """Everything that a player can learn for free."""
    texts = [f"{actor} {verb} {format_square(at)}" for verb in ("move", "attack") for at in squares]
    texts += [f"{actor} attack {name}" for name in others]
    answers = [seat.get("preview", text=text).json() for text in texts]
    answers += [
        seat.post_change("act", text=text).json()
        for text, answer in zip(texts, answers, strict=True)
        if answer["refusal"]
    ]
    answers += [seat.get("creature", id=name).json() for name in (actor, *others[:1])]
    answers += [seat.get("reach", text=f"{actor} move A1").json()]
    answers += [seat.get("map").json(), seat.get("log", last=500).json()["entries"]]
    return [*answers, seat.state | {"revision": 0}]


def list_unseen_rulings(eyes, rng):
    """Rulings that change only what the side cannot see."""
    scene = eyes.fight.scene
    taken = set().union(*eyes.places.values())
    # Terrain fills a whole square, so on one that a thin wall crosses it shows from both sides.
    taken |= {square for wall in scene.board.walls for square, _ in split_by_square(wall)}
    free = [at for at in EVERYWHERE if at not in eyes.now | taken and scene.board.can_fit(at)]
    free = [format_square(at) for at in free if scene.board.get_terrain(at).name == "floor"]
    rng.shuffle(free)
    strangers = [name for name in scene.creatures if name not in eyes.seen]
    if len(free) < 12:
        return []
    return [f"gm place {name} {free.pop()}" for name in strangers] + [
        f"gm paint wall {' '.join(free[::3])}",
        f"gm paint difficult {' '.join(free[1::3])}",
    ]


@pytest.mark.parametrize("ruleset", ["crusade", "dodge-parry", "saga", "startroid"])
def test_a_whole_fight_tells_a_player_nothing_unseen(serve, ruleset):
    table, rng, meddled = serve_dungeon(serve, ruleset), Random(1), 0
    gm = table.gm
    gm.post("reactions", creatures=list(gm.state["combatants"]), react="auto")
    with fracas.open_fight(table.server.table.path) as fight:
        sides = {side: SightOracle(fight, side) for side in fight.encounter.sides}
        stamp = gm.get_stamp()
        for number in range(600):
            text, actor = fight.suggest(), fight.scene.creatures[fight.scene.table.turn]
            eyes, seat = sides[actor.side], table.seats[actor.side]
            if number % 12 == 1 and meddled < 3 and (rulings := list_unseen_rulings(eyes, rng)):
                others = [n for n, c in fight.scene.creatures.items() if c.side != actor.side]
                asked = seat, actor.id, others, rng.sample(sorted(set(EVERYWHERE) - eyes.now), 4)
                before = collect_observations(*asked)
                for ruling in rulings:
                    gm.post_action(ruling)
                assert collect_observations(*asked) == before
                for _ in rulings:
                    gm.post_change("undo")
                meddled += 1
            # Tactics see everything, so the GM takes the actions that a player could not.
            command = stamp | {"revision": fight.revision, "text": text}
            if seat.post_change("act", text=text).status_code != 200:
                assert gm.post("act", **command).status_code == 200
            for side, oracle in sides.items():
                oracle.update_sight()
                oracle.check_snapshot(table.seats[side].get("state").json())
                if number % 12 == 0:
                    oracle.check_map(table.seats[side])
            if fight.decided:
                break
        assert fight.decided
        assert meddled


def test_a_tile_holds_only_what_is_explored_and_undo_blanks_it_again(serve):
    table = serve_dungeon(serve, "dodge-parry")
    player = next(seat for side, seat in table.seats.items() if side)

    def get_tile():
        return player.get("picture", column=1, row=0)

    before = get_tile().content
    table.gm.post_action("gm fog reveal N1")
    shown = Image.open(io.BytesIO(get_tile().content)).convert("L").reduce(PIXELS)
    assert (shown.size, shown.getpixel((5, 0)), shown.getpixel((4, 0))) == ((6, 8), 255, 0)
    table.gm.post_change("undo")
    assert get_tile().content == before
    assert player.get("picture", column=9, row=9).status_code == 404


def test_the_next_fight_starts_under_the_fog_that_the_gm_left_on(serve):
    gm = serve_dungeon(serve, "dodge-parry").gm
    assert "fog" in gm.post("open", kind="example", name="saga").json()["state"]
    gm.post_action("gm fog off")
    assert "fog" not in gm.post("open", kind="example", name="saga").json()["state"]


def test_a_step_that_explores_cannot_be_taken_back(serve):
    table = serve_dungeon(serve, "dodge-parry")
    name, hero = next(iter(table.gm.state["combatants"].items()))
    player = table.seats[hero["side"]]
    for ruling in (f"gm place {name} F7", f"gm turn {name}"):
        table.gm.post_action(ruling)
    player.post_action(f"{name} move G8")
    assert player.post_change("back").status_code == 400
    for _ in range(3):
        table.gm.post_change("undo")
    for ruling in ("gm fog reveal A1 N9", f"gm place {name} F7", f"gm turn {name}"):
        table.gm.post_action(ruling)
    player.post_action(f"{name} move G8")
    assert player.post_change("back").status_code == 200


def test_the_gm_turns_fog_on_and_reveals_a_room(serve, visit):
    table = serve("dodge-parry")
    table.gm.upload_files(build_dungeon("dodge-parry"))
    side = next(side for side in table.seats if side)
    gm, player = visit(table.gm.url), visit(table.seats[side].url, **PHONE)
    (lurker,) = [
        name for name, combatant in table.gm.state["combatants"].items() if combatant["at"] == "M1"
    ]
    token = player.get_token(lurker)
    expect(token).to_have_count(1)
    gm.get_button("Fog of war").click()
    gm.press_button("Turn fog on")
    expect(token).to_have_count(0)
    expect(player.at("#fog .unexplored")).to_be_visible()
    expect(player.at("#ground image").first).to_have_attribute("href", re.compile("column=0"))
    gm.click_square("L1")
    with gm.expect_change():
        gm.click_square("N2")
    expect(token).to_have_count(1)
    gm.press_button("Undo")
    expect(token).to_have_count(0)
