"""A draft's map: uploads, paint and thin walls, and what the saved file makes of them."""

import io

from PIL import Image
from web.drafts import DraftClient
from web.tables import build_cave_map, build_duel

import fracas
from fracas.board import Terrain
from fracas.files.yaml_writer import format_yaml


def build_picture(kind="PNG"):
    Image.new("RGB", (300, 200), "green").save(data := io.BytesIO(), kind)
    return data.getvalue()


def test_a_picture_with_walls_and_paint_loads_on_the_command_line(serve):
    table = serve()
    draft = DraftClient(table.gm)
    draft.add_creature("footpad", "gang", at="T14")
    stored = draft.upload_file("../../Crypt 6x4.PNG", build_picture()).json()
    assert stored == {"picture": "maps/crypt-6x4.png", "grid": {"square": 50, "left": 0, "top": 0}}
    assert draft.upload_file("Crypt 6x4.png", build_picture()).json() == stored
    draft.apply_edit("ground", **stored)
    draft.apply_edit("change", ids=["footpad-1"], fields={"at": "B1"})
    draft.apply_edit("paint", squares=["A1", "B1", "C1"], tile={"terrain": "wall"})
    draft.apply_edit("paint", squares=["B1"], tile={"terrain": "smoke", "height": 2})
    draft.apply_edit("draw", kind="walls", ends=[4, 0, 4, 4])
    draft.apply_edit("draw", kind="doors", ends=[4, 2, 4, 1])

    encounter = fracas.load(table.directory / draft.apply_route("save")["file"])
    board, wall = encounter.board, Terrain("wall")
    assert (board.width, board.height, encounter.picture[1]) == (6, 4, "image/jpeg")
    assert [board.get_terrain((x, 0)) for x in range(3)] == [wall, Terrain("smoke", height=2), wall]
    assert [item.to_squares() for item in board.walls] == [(4, 0, 4, 1), (4, 2, 4, 4)]
    again = DraftClient(table.gm, "file", draft.state["file"])
    assert again.state["map"] == draft.state["map"]
    assert again.state["ground"]["grid"] == stored["grid"]
    again.start_fight()
    assert table.gm.get("picture").content == encounter.picture[0]


def test_imported_lines_are_erased_and_the_right_doors_stay_open(serve):
    table = serve()
    draft = DraftClient(table.gm)
    draft.apply_edit("ground", **draft.upload_file("cave.dd2vtt", build_cave_map()).json())
    draft.apply_edit("draw", kind="doors", ends=[6, 6, 6, 7])
    draft.apply_edit("swing", door="door-2")
    ground = draft.apply_edit("erase", lines=[[6, 3, 6, 4], [6, 0, 6, 3], [6, 7, 6, 8]])["map"]
    assert ground["walls"] == [[6, 4, 6, 6]]
    assert [(door["segment"], door["open"]) for door in ground["doors"]] == [([6, 6, 6, 7], True)]
    assert DraftClient(table.gm, "file", draft.apply_route("save")["file"]).state["map"] == ground


def test_resizing_keeps_what_fits_and_finds_squares_for_the_rest(serve):
    draft = DraftClient(serve().gm)
    draft.add_creature("footpad", "gang", at="B2")
    draft.add_creature("footpad", "gang", at="T14")
    draft.apply_edit("paint", squares=["A1", "K9"], tile={"terrain": "wall"})
    ground = draft.apply_edit("ground", size=[4, 3], keep=True)["map"]
    assert ground["terrain"] == [{"terrain": "wall", "runs": [[0, 0, 1]]}]
    assert draft.get_field_values("at") == {"footpad-1": "B2", "footpad-2": "B1"}
    assert "no room" in draft.capture_refusal("ground", size=[1, 1])
    assert "from 1 to 500" in draft.capture_refusal("ground", size=[501, 1])


def test_a_bad_map_is_not_kept(serve):
    table = serve()
    draft = DraftClient(table.gm)
    for name, data in (
        ("a.png", build_picture()[:90]),
        ("a.gif", build_picture("GIF")),
        ("a.uvtt", b"{"),
    ):
        response = draft.upload_file(name, data)
        assert (response.status_code, name in response.json()["error"]) == (400, True)
    assert not (table.directory / "maps").exists()


def test_the_first_upload_route_takes_a_picture_too(serve):
    gm = serve().gm
    assert (
        gm.upload_files({"Crypt 15x10.webp": build_picture("WEBP")}, ruleset="saga").status_code
        == 200
    )
    assert gm.get("map").json()["width"] == 15
    assert gm.get("picture").status_code == 200


def test_an_uploaded_encounter_is_prepared_with_its_map(serve):
    table = serve()
    text = format_yaml(build_duel() | {"map": {"file": "cave.dd2vtt", "open": ["door-1"]}}).encode()
    sizes = {"name": ["duel.yaml", "cave.dd2vtt"], "size": [len(text), len(build_cave_map())]}
    draft = table.gm.http.post(
        "api/drafts/upload", params=sizes, content=text + build_cave_map()
    ).json()
    assert table.gm.get("state").json()["fight"] is None
    saved = table.gm.post("draft/save", id=draft["id"], revision=draft["revision"]).json()
    encounter = fracas.load(table.directory / saved["file"])
    assert (len(encounter.board.walls), encounter.layout.toggled) == (2, {"door-1"})
    assert encounter.picture
