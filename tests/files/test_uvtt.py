import json
from base64 import b64encode, encodebytes
from dataclasses import replace
from pathlib import Path

import pytest
from files.pictures import decode_image, encode_image
from PIL import Image

from fracas.board import TERRAIN, UNIT, Layout
from fracas.errors import FileError
from fracas.files.maps.uvtt import MAX_VALUES, ImportedMap, read_uvtt

MAPS = Path(__file__).resolve().parents[3] / "shared" / "maps"


def list_points(*numbers):
    return [{"x": x, "y": y} for x, y in zip(numbers[::2], numbers[1::2], strict=True)]


def build_export(**changes):
    """A 4 × 3 crop at (10, 20), split at x = 2.25 by a wall with a door and a window."""
    document = {
        "format": 0.3,
        "resolution": {
            "map_origin": {"x": 10, "y": 20},
            "map_size": {"x": 4, "y": 3},
            "pixels_per_grid": 64,
        },
        "line_of_sight": [list_points(12.25, 5, 12.25, 21, 12.25, 21), list_points(0, 0, 5, 5)],
        "portals": [
            {
                "position": {"x": 0, "y": 0},
                "bounds": list_points(12.25, 21, 12.25, 22),
                "closed": True,
            },
            {"bounds": list_points(12.25, 22, 12.25, 23), "closed": False},
            {"bounds": list_points(50, 1, 50, 2), "closed": True},
        ],
    }
    return json.dumps(document | changes, indent=1)


def read_map(text):
    return read_uvtt(text.encode(), "cave.dd2vtt")


def test_walls_are_shifted_clipped_and_not_snapped():
    assert read_map(build_export()).to_data() == {
        "width": 4,
        "height": 3,
        "pixels_per_grid": 64,
        "walls": [[2.25, 0, 2.25, 1]],
        "doors": [[2.25, 1, 2.25, 2]],
        "windows": [[2.25, 2, 2.25, 3]],
    }


def test_a_wall_with_both_ends_outside_keeps_its_middle():
    imported = read_map(build_export(objects_line_of_sight=[list_points(8, 20, 16, 24)]))
    assert [0, 1, 4, 3] in imported.to_data()["walls"]


def test_a_window_blocks_movement_and_a_door_opens():
    board = read_map(build_export()).build_board(terrain={(0, 0): TERRAIN["~"]})
    assert board.get_terrain((0, 0)).difficult
    assert board.view((0, 2), (3, 2))[:2] == (True, False)
    assert board.route((0, 1), [(3, 1)]) is None
    assert board.under(Layout().toggle("door-1")).route((1, 1), [(2, 1)]) == ((2, 1),)


@pytest.mark.parametrize(("crack", "sight"), [(0.008, False), (0.012, True)])
def test_a_hairline_crack_between_wall_ends_is_sealed(crack, sight):
    walls = [list_points(12, 20, 12, 21.5), list_points(12, 21.5 + crack, 12, 23)]
    assert (
        read_map(build_export(line_of_sight=walls, portals=[])).build_board().sees((0, 1), (3, 1))
        == sight
    )


def test_other_exporters_leave_fields_out():
    sparse = {
        "format": 1.0,
        "resolution": {"map_size": {"x": 2.5, "y": 2.0}},
        "line_of_sight": None,
        "portals": [{"bounds": list_points(1, 0, 1, 1)}],
    }
    data = read_map(json.dumps(sparse)).to_data()
    assert data == {"width": 3, "height": 2, "walls": [], "doors": [[1, 0, 1, 1]], "windows": []}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_any_encoding_and_line_ending_reads_the_same(encoding):
    text = build_export(name="NAME").replace("NAME", "café").replace("\n", "\r\n")
    assert read_uvtt(text.encode(encoding), "cave.uvtt") == read_map(build_export())


@pytest.mark.parametrize("image_format", ["PNG", "WEBP", "JPEG"])
@pytest.mark.parametrize("prefix", ["", "data:image/png;base64,"])
@pytest.mark.parametrize("encode_base64", [b64encode, encodebytes], ids=["one line", "wrapped"])
def test_a_picture_is_known_by_its_contents(image_format, prefix, encode_base64):
    picture = encode_image(Image.new("RGB", (40, 30), "white"), image_format)
    imported = read_map(build_export(image=prefix + encode_base64(picture).decode().rstrip("=\n")))
    assert decode_image(imported.image).getcolors() == [(1200, (255, 255, 255, 255))]


@pytest.mark.parametrize("bad", ["NaN", "-Infinity", "1e999", "9" * 5000, '"far"', "true", "[]"])
def test_a_bad_number_is_named_with_its_line(bad):
    text = build_export(objects_line_of_sight=[list_points(1, 2, 3, 777)])
    line = text[: text.index("777")].count("\n") + 1
    with pytest.raises(FileError, match=rf"^cave.dd2vtt:{line}: objects_line_of_sight\[0\]\[1\].y"):
        read_map(text.replace("777", bad))


BAD = {
    "empty": "",
    "truncated": build_export()[:200],
    "nested too deeply": "[" * 200_000,
    "values": "[" + "0," * (MAX_VALUES + 1) + "0]",
    "must be an object": "[]",
    "no 'resolution'": "{}",
    "map_size is missing": build_export(resolution={}),
    "from 1 to 500": build_export(resolution={"map_size": {"x": 501, "y": 1}}),
    "must be a list": build_export(line_of_sight=7),
    "two points, not 0": build_export(portals=[{"position": {"x": 1, "y": 1}}]),
    "true or false": build_export(portals=[{"bounds": list_points(0, 0, 1, 1), "closed": "no"}]),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_with_its_cause(cause):
    with pytest.raises(FileError, match=f"^cave.dd2vtt.*{cause}"):
        read_map(BAD[cause])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"wals": []}, "did you mean 'walls'"),
        ({"width": None}, "width is missing"),
        ({"width": 2.5}, "whole number"),
        ({"height": 501}, "1 to 500"),
        ({"walls": [[1, 2, 3]]}, "four numbers"),
        ({"doors": [[1, 2, 3, float("nan")]]}, r"doors\[0\]\[3\]"),
    ],
)
def test_plain_data_is_checked(changes, cause):
    with pytest.raises(FileError, match=f"^fight.yaml:7: .*{cause}"):
        ImportedMap.from_data({"width": 4, "height": 4} | changes, "fight.yaml", 7)


def read_real_map(name):
    path = MAPS / f"{name}.dd2vtt"
    if not path.exists():
        pytest.skip(f"{path.name} is somebody else's map, and is not part of the project")
    return read_uvtt(path.read_bytes(), path.name)


@pytest.mark.parametrize(
    ("name", "size", "portals", "media_type"),
    [
        ("uvtt2fgu-sample", (10, 10), 2, "image/jpeg"),
        ("godot-test", (20, 20), 3, "image/jpeg"),
        ("red-tower", (10, 12), 4, None),
        ("headmaster", (10, 10), 6, None),
    ],
)
def test_real_maps(name, size, portals, media_type):
    imported = read_real_map(name)
    assert (imported.width, imported.height) == size
    assert (len(imported.doors), imported.media_type) == (portals, media_type)
    for x1, y1, x2, y2 in imported.walls:
        assert (x1, y1) != (x2, y2)
        assert 0 <= min(x1, x2) <= max(x1, x2) <= size[0] * UNIT
        assert 0 <= min(y1, y2) <= max(y1, y2) <= size[1] * UNIT
    saved = json.loads(json.dumps(imported.to_data()))
    assert ImportedMap.from_data(saved) == replace(imported, image=None, media_type=None)


def test_a_real_door_blocks_until_it_is_opened():
    board = read_real_map(
        "godot-test"
    ).build_board()  # the first portal runs from (11, 6) to (12, 6)
    opened = board.under(Layout().toggle("door-1"))
    assert (board.sees((11, 5), (11, 6)), board.can_step((11, 5), (11, 6))) == (False, False)
    assert (opened.sees((11, 5), (11, 6)), opened.can_step((11, 5), (11, 6))) == (True, True)
