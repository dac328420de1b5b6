"""A map that is a picture, and thin walls that are drawn on a map or erased from it."""

import io
import json
import struct
import zlib

import pytest
from files.pictures import encode_image
from PIL import Image
from web.tables import build_cave_map

import fracas
from fracas.files.encounters.loading import read_encounter

RED, BLUE = (220, 20, 20), (20, 20, 220)


def build_marked_image(width, height, box):
    image = Image.new("RGB", (width, height), BLUE)
    image.paste(RED, box)
    return image


def load_map(ground, files=None):
    return read_encounter(json.dumps({"ruleset": "saga", "map": ground}), "a.yaml", None, files)


def list_red_squares(encounter):
    """Those that are red to within three pixels of their corners."""
    image, board = Image.open(io.BytesIO(encounter.picture[0])), encounter.board
    wide, high = image.width / board.width, image.height / board.height
    return {
        (x, y)
        for x in range(board.width)
        for y in range(board.height)
        for corners in [((x * wide + 3, y * high + 3), ((x + 1) * wide - 4, (y + 1) * high - 4))]
        if all(image.getpixel(corner)[0] > 150 for corner in corners)
    }


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_picture_is_cut_along_its_grid(kind):
    # Upright lines at 10, 50 … 210 leave 10 and 19 pixels over, both under half a square.
    # Level lines at 25, 65 and 105 leave 25 and 20, both at least half of one.
    files = {"m": encode_image(build_marked_image(229, 125, (90, 25, 130, 65)), kind)}
    encounter = load_map({"picture": "m", "grid": {"square": 40, "left": 50, "top": 25}}, files)
    assert (encounter.board.width, encounter.board.height) == (5, 4)
    assert list_red_squares(encounter) == {(2, 1)}


def test_a_photograph_is_turned_upright_and_loses_its_notes():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Secret Camera"  # To be turned a quarter clockwise.
    files = {"m.jpg": encode_image(build_marked_image(120, 80, (0, 0, 40, 40)), "JPEG", exif=exif)}
    encounter = load_map({"picture": "m.jpg", "grid": 40}, files)
    assert (encounter.board.width, encounter.board.height) == (2, 3)
    assert list_red_squares(encounter) == {(1, 0)}
    assert b"Secret" not in encounter.picture[0]


@pytest.mark.parametrize(
    ("mode", "colour", "kind"),
    [("I;16", 0x8000, "PNG"), ("LA", (128, 200), "PNG"), ("CMYK", (0, 0, 0, 127), "JPEG")],
)
def test_any_kind_of_pixel_keeps_its_shade(mode, colour, kind):
    files = {"m": encode_image(Image.new(mode, (60, 40), colour), kind)}
    picture = load_map({"picture": "m", "size": [6, 2]}, files).picture[0]
    assert Image.open(io.BytesIO(picture)).getpixel((9, 9))[0] == pytest.approx(128, abs=4)


def forge_png_size(width, height):
    """A PNG whose header gives that size, with the pixels of a tiny one."""
    data = encode_image(Image.new("L", (4, 4)))
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


PLAIN = encode_image(build_marked_image(120, 80, (0, 0, 9, 9)))


@pytest.mark.parametrize(
    ("more", "data", "error"),
    [
        ({"grid": 70}, forge_png_size(40_000, 30_000), "40,000 × 30,000 pixels, .* 1,000 million"),
        ({"grid": 70}, forge_png_size(65_536, 10), "65,535 a side"),
        ({"grid": 70}, forge_png_size(90_000, 90_000), "the limit"),
        ({"grid": 70}, PLAIN[:70], "damaged or truncated"),
        ({"grid": 70}, b"GIF89a", "not a PNG, JPEG or WebP"),
        ({}, PLAIN, "120 × 80 pixels; set the square size"),
        ({"grid": 0}, PLAIN, "grid"),
        ({"grid": 90_000}, PLAIN, "larger than the whole"),
        ({"grid": 40, "size": [3, 2]}, PLAIN, "give grid or size, not both"),
        ({"grid": 40, "walls": [[0, 0, 1]]}, PLAIN, "walls"),
        ({"grid": 40, "walls": [[0, 0, 1, "nan"]]}, PLAIN, "walls"),
    ],
    ids=range(11),
)
def test_a_picture_that_cannot_be_used_says_why(more, data, error):
    with pytest.raises(fracas.FileError, match=rf"a\.yaml:1: map.*{error}"):
        load_map({"picture": "m.png"} | more, {"m.png": data})


def test_drawn_lines_block_and_a_fight_keeps_them(tmp_path):
    lines = {"walls": [[1, 0, 1, 1]], "doors": [[1, 1, 1, 2]], "windows": [[1, 2, 1, 3]]}
    fracas.start(load_map({"size": [2, 3]} | lines), tmp_path / "a.fight").close()
    with fracas.open_fight(tmp_path / "a.fight") as fight:
        board = fight.scene.board
        assert not any(board.can_step((0, y), (1, y)) for y in range(3))
        assert [board.sees((0, y), (1, y)) for y in (0, 2)] == [False, True]
        fight.act("gm door door-1")
        assert fight.scene.board.can_step((0, 1), (1, 1))


def test_imported_lines_are_erased_from_either_end():
    ground = {"file": "c.uvtt", "erased": [[6, 3, 6, 0], [6, 3, 6, 4]], "doors": [[0, 1, 1, 1]]}
    board = load_map(ground, {"c.uvtt": build_cave_map()}).board
    assert [wall.to_squares() for wall in board.walls] == [(6, 4, 6, 8)]
    assert [(d.id, d.segment.to_squares()) for d in board.doors] == [("door-1", (0, 1, 1, 1))]
