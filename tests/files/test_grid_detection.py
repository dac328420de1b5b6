"""The grids that are suggested for a picture, from its name and its drawn lines."""

import random

import pytest
from files.pictures import encode_image
from PIL import Image, ImageDraw

from fracas.files.maps.grid_finder import suggest_grids
from fracas.files.pictures import resampling
from fracas.files.pictures.source import SourcePicture


def create_floor(width=900, height=600):
    noise = Image.frombytes("L", (width, height), random.Random(1).randbytes(width * height))
    return noise.point(lambda shade: 150 + shade // 12)


def draw_grid(image, square, left=0, top=0, color=110, width=1):
    pen = ImageDraw.Draw(image)
    for index in range(int(max(image.size) / square) + 1):
        x, y = round(left + index * square), round(top + index * square)
        pen.line((x, 0, x, image.height), color, width)
        pen.line((0, y, image.width, y), color, width)
    return image


def find_grids(image, name="crypt.png"):
    return suggest_grids(SourcePicture(encode_image(image, compress_level=1), name))


@pytest.mark.parametrize(("square", "left", "top"), [(50, 0, 0), (37.5, 12, 30), (70, 41, 9)])
@pytest.mark.parametrize("max_output_pixels", [20_000_000, 135_000])
def test_a_drawn_grid_is_found_in_the_files_own_pixels(
    monkeypatch, square, left, top, max_output_pixels
):
    monkeypatch.setattr(resampling, "MAX_OUTPUT_PIXELS", max_output_pixels)
    grid = find_grids(draw_grid(create_floor(), square, left, top))[0]
    assert grid.square == pytest.approx(square, abs=0.1)
    assert grid[1:] == pytest.approx((left, top), abs=2)


@pytest.mark.parametrize("tiles_per_square", [2, 3, 4])
def test_floor_tiles_are_the_second_choice(tiles_per_square):
    tile = 72 // tiles_per_square
    image = draw_grid(draw_grid(create_floor(), tile, 4, 4, color=142), 72, 4 + tile, 4)
    grids = find_grids(image)
    assert grids[0] == pytest.approx((72, 4 + tile, 4), abs=1)
    assert tile in [grid.square for grid in grids]


def test_tiles_as_strong_as_the_grid_leave_the_grid_as_a_choice():
    assert [grid.square for grid in find_grids(draw_grid(create_floor(), 35))][:2] == [35, 70]


def test_black_lines_on_a_transparent_background_are_found():
    image = draw_grid(Image.new("RGBA", (900, 600)), 45, color="black")
    assert find_grids(image)[0] == (45, 0, 0)


@pytest.mark.parametrize(
    ("name", "size", "expected_squares"),
    [
        ("Crypt [18x12].png", (900, 600), [50]),
        ("Crypt 12 × 18.png", (900, 600), [50]),
        ("Crypt 75ppi.png", (900, 600), [75]),
        ("Crypt [75x50].png", (900, 600), [60, 12]),
        ("Deck [100x50].png", (1440, 840), [60]),
        ("Crypt 18x18.png", (910, 610), [30.33]),
        ("Crypt 910x610.png", (910, 610), [30.33]),
        ("Crypt.png", (980, 630), [70, 32.67]),
    ],
)
def test_without_lines_the_name_and_the_size_decide(name, size, expected_squares):
    assert [grid.square for grid in find_grids(create_floor(*size), name)] == expected_squares


def test_a_size_in_feet_leaves_out_a_blank_margin():
    ImageDraw.Draw(image := Image.new("RGBA", (1440, 1440))).rectangle(
        (116, 116, 1323, 1323), outline="black", width=8
    )
    assert [grid.square for grid in find_grids(image, "Deck [100x100].png")] == [60, 72, 14.4]


@pytest.mark.parametrize(
    ("name", "line_spacing", "expected_square"),
    [("[75x50]", 60, 60), ("[75x50]", 43, 43), ("45x30", 20, 20), ("9x6", 25, 100)],
)
def test_the_name_and_the_lines_check_each_other(name, line_spacing, expected_square):
    assert find_grids(draw_grid(create_floor(), line_spacing), name)[0].square == expected_square
