"""A player's picture matches the GM's where it is explored, and holds nothing of the rest."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from files.pictures import build_uvtt, decode_image, encode_image
from PIL import Image, ImageDraw

import fracas
from fracas.board import Layout
from fracas.board.regions import build_rectangle
from fracas.files.encounters.loading import read_encounter
from fracas.files.pictures import resampling
from fracas.web.services.picture import MapPicture, MaskKey

COLUMNS, ROWS = 10, 4
EXPLORED = MaskKey(build_rectangle((0, 0), (2, 3), COLUMNS), Layout())


def create_encounter(picture, columns=COLUMNS, pixels_per_grid=None, **barriers):
    combatants = [
        {"id": "ann", "side": "crew", "at": "A1", "hp": 9},
        {"id": "bo", "side": "raiders", "at": "J1", "hp": 9},
    ]
    ground = {"file": "m", "walls": [[3, 0, 3, ROWS]]} | barriers
    source = json.dumps({"ruleset": "saga", "map": ground, "combatants": combatants})
    files = {"m": build_uvtt(picture, columns, ROWS, pixels_per_grid)}
    return read_encounter(source, "a.yaml", None, files)


def serve_fog_fight(serve, encounter, directory):
    """Return the GM's seat and the crew's, at a table that opens the saved fight."""
    with fracas.start(encounter, directory / "saved.fight") as fight:
        fight.act("gm fog on")
    table = serve()
    assert (
        table.gm.upload_files({"a.fight": (directory / "saved.fight").read_bytes()}).status_code
        == 200
    )
    return table.gm, table.create_seat("crew", "ann")


@pytest.mark.parametrize("background", [(0, 0, 0, 0), (0, 90, 200, 128), (0, 90, 200, 255)])
@pytest.mark.parametrize("query", [{}, {"column": 0, "row": 0}], ids=["whole", "tile"])
def test_explored_squares_look_as_the_gm_sees_them(serve, tmp_path, background, query):
    image = Image.new("RGBA", (COLUMNS * 40, ROWS * 40), background)
    ImageDraw.Draw(image).rectangle((20, 20, 380, 140), outline="black", width=8)
    gm, player = serve_fog_fight(serve, create_encounter(encode_image(image)), tmp_path)
    floor = Image.new("RGBA", (120, 160), "white")
    complete = decode_image(gm.get("picture").content)
    masked = decode_image(player.get("picture", **query).content)
    expected, actual = (
        np.asarray(Image.alpha_composite(floor, picture.crop((0, 0, 120, 160))), int)
        for picture in (complete, masked)
    )
    assert np.abs(actual - expected).mean() < 3
    assert masked.crop((176, 0, *masked.size)).getcolors()[0][1] == (0, 0, 0, 255)


@pytest.mark.parametrize("tile", [None, (0, 0)])
@pytest.mark.parametrize("max_output_pixels", [20_000_000, 30_001])
def test_unexplored_pixels_change_no_byte(monkeypatch, tile, max_output_pixels):
    monkeypatch.setattr(resampling, "MAX_OUTPUT_PIXELS", max_output_pixels)
    size = COLUMNS * 70, ROWS * 70
    noise = random.Random(max_output_pixels).randbytes(size[0] * size[1] * 4)
    image, responses = Image.frombytes("RGBA", size, noise), []
    for secret_color in ((255, 0, 0, 255), (0, 0, 0, 0)):
        image.paste(secret_color, (3 * 70, 0, *size))
        encounter = create_encounter(encode_image(image, compress_level=0))
        responses.append(
            MapPicture(*encounter.picture, encounter).render_masked_tile(EXPLORED, tile)
        )
    assert responses[0] == responses[1]


@pytest.mark.parametrize(
    ("size", "columns", "pixels_per_grid"), [((10_000, 4_000), 10, 1000), ((925, 400), 9.25, 100)]
)
def test_a_fight_that_stored_a_map_files_own_picture_serves_it_fitted(
    serve, tmp_path, monkeypatch, size, columns, pixels_per_grid
):
    """Release 0.1.0 did. The picture is white left of x = 2 squares."""
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1_000_000)
    monkeypatch.setattr(resampling, "MAX_OUTPUT_PIXELS", 400_000)
    (image := Image.new("1", size)).paste(1, (0, 0, 2 * pixels_per_grid, size[1]))
    encounter = create_encounter(b"", columns, pixels_per_grid)
    encounter = replace(encounter, picture=(encode_image(image), "image/png"))
    for seat in serve_fog_fight(serve, encounter, tmp_path):
        picture = decode_image(seat.get("picture").content)
        assert picture.size == (1000, 400)
        assert [picture.getpixel((x, 9))[0] > 128 for x in (199, 200)] == [True, False]


def create_two_rooms(top_x, bottom_x, color, square_pixels=70, kind="walls"):
    """The picture is white left of a barrier from (top_x, 0) to (bottom_x, ROWS), else `color`."""
    image = Image.new("RGB", (COLUMNS * square_pixels, ROWS * square_pixels), "white")
    x, y = np.meshgrid(np.arange(image.width) + 0.5, np.arange(image.height) + 0.5)
    is_beyond = x > top_x * square_pixels + (bottom_x - top_x) * y / ROWS
    image.paste(color, mask=Image.fromarray(is_beyond))
    barriers = {"walls": []} | {kind: [[top_x, 0, bottom_x, ROWS]]}
    return create_encounter(encode_image(image, compress_level=1), **barriers)


@pytest.mark.parametrize(
    ("top_x", "bottom_x", "square_pixels", "kind"),
    [
        (2.7, 2.7, 70, "walls"),
        (2.7, 2.7, 100, "doors"),
        (3.3, 3.3, 150, "walls"),
        (7.98, 7.98, 64, "walls"),
        (2, 6, 64, "walls"),
        (8.4, 5.3, 256, "doors"),
    ],
)
def test_pixels_beyond_a_barrier_change_no_byte(top_x, bottom_x, square_pixels, kind):
    responses = []
    for color in ("red", "blue"):
        encounter = create_two_rooms(top_x, bottom_x, color, square_pixels, kind)
        picture = MapPicture(*encounter.picture, encounter)
        explored = encounter.board.get_field_of_view((0, 0))
        responses.append(
            [
                picture.render_masked_tile(picture.compute_mask_key(explored, Layout(), tile), tile)
                for tile in (None, (0, 0), (1, 0))
            ]
        )
    assert responses[0] == responses[1]


def read_color(seat, x):
    """Return the color at `x` squares along the second row, with each channel as 0 or 1."""
    tile = decode_image(seat.get("picture", column=int(x // 8), row=0).content)
    return tuple(round(value / 255) for value in tile.getpixel((int(x % 8 * 70), 105))[:3])


BLACK, WHITE, RED = (0, 0, 0), (1, 1, 1), (1, 0, 0)


@pytest.mark.parametrize("wall_x", [2.7, 3.3, 7.7, 8.3])
def test_each_side_of_a_wall_is_shown_once_it_is_explored(serve, tmp_path, wall_x):
    gm, player = serve_fog_fight(serve, create_two_rooms(wall_x, wall_x, "red"), tmp_path)
    assert [read_color(player, wall_x + dx) for dx in (-0.2, 0.2)] == [WHITE, BLACK]
    gm.post_action("gm place ann J3")
    assert [read_color(player, wall_x + dx) for dx in (-0.2, 0.2)] == [WHITE, RED]
    assert BLACK not in {read_color(player, wall_x + dx / 70) for dx in range(-12, 13)}
    gm.post_change("undo")
    assert read_color(player, wall_x + 0.2) == BLACK


def test_a_door_that_opens_out_of_sight_changes_no_tile(serve, tmp_path):
    gm, player = serve_fog_fight(serve, create_two_rooms(2.7, 2.7, "red", kind="doors"), tmp_path)
    gm.post_action("gm damage ann 9")
    before = player.get("picture", column=0, row=0)
    gm.post_action("gm door door-1")
    after = player.get("picture", column=0, row=0)
    assert (after.content, after.headers["etag"]) == (before.content, before.headers["etag"])


@pytest.mark.parametrize(
    ("kind", "commands"),
    [
        ("walls", ["gm place ann J3"]),
        ("doors", ["gm fog hide I1 J4", "gm door door-1"]),
    ],
)
def test_the_page_reloads_a_tile_whose_own_squares_are_unchanged(
    serve, visit, tmp_path, kind, commands
):
    gm, player = serve_fog_fight(serve, create_two_rooms(7.7, 7.7, "red", kind=kind), tmp_path)
    page = visit(player.url).page
    page.locator('#ground image[href*="column=0"]').wait_for()
    page.wait_for_load_state("networkidle")
    with page.expect_response(lambda response: "picture?column=0" in response.url) as reloaded:
        for command in commands:
            gm.post_action(command)
    red, green, *_ = decode_image(reloaded.value.body()).getpixel((553, 105))
    assert (red > 200, green < 50) == (True, True)
