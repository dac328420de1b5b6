"""The one import path of pictures. Pillow's whole-picture operations are the oracle."""

import io
import json
import random
import re
import struct
import subprocess
import sys
import zlib
from itertools import repeat

import numpy as np
import pytest
from files.pictures import build_chunk, build_png, build_uvtt, decode_image, encode_image
from PIL import Image, ImageCms, ImageOps

from fracas.engine.model.token_picture import decode_data_url
from fracas.errors import InputError
from fracas.files.encounters.loading import read_encounter
from fracas.files.pictures import resampling, source
from fracas.files.pictures.resampling import resample_overview, resample_picture
from fracas.files.pictures.source import SourcePicture

RED, BLUE = (220, 20, 20, 255), (20, 20, 220, 255)
CHANNELS_BY_COLOR_TYPE = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}


@pytest.fixture
def narrow_strips(monkeypatch):
    monkeypatch.setattr(source, "STRIP_PIXELS", 100)
    monkeypatch.setattr(resampling, "STRIP_PIXELS", 250)


def create_noise(mode, size):
    return Image.frombytes(mode, size, random.Random(1).randbytes(size[0] * size[1] * len(mode)))


def create_halves(size, right_color=BLUE):
    image = Image.new("RGBA", size, right_color)
    image.paste(RED, (0, 0, size[0] // 2, size[1]))
    return image


def load_map(ground, data):
    encounter = json.dumps({"ruleset": "saga", "map": ground})
    return read_encounter(encounter, "a.yaml", None, {"m": data})


def import_standalone_picture(data):
    return load_map({"picture": "m", "size": [4, 2]}, data).picture[0]


def import_in_map_file(data):
    return load_map({"file": "m"}, build_uvtt(data, 4, 2)).picture[0]


def import_as_token(data):
    encounter = "{ruleset: saga, combatants: [{id: a, side: s, hp: 1, picture: m}]}"
    return decode_data_url(read_encounter(encounter, "a.yaml", None, {"m": data}).sheets[0].picture)


IMPORTERS = [import_standalone_picture, import_in_map_file, import_as_token]


def assert_halves(data, left_color=RED, right_color=BLUE):
    image = decode_image(data)
    for x, expected in ((image.width // 8, left_color), (image.width * 7 // 8, right_color)):
        pixel = image.getpixel((x, image.height // 2))
        assert pixel[3] == expected[3]
        assert not pixel[3] or pixel == pytest.approx(expected, abs=8)


@pytest.mark.parametrize(
    ("color_type", "bit_depth"),
    [
        *((0, depth) for depth in (1, 2, 4, 8, 16)),
        *((3, depth) for depth in (1, 2, 4, 8)),
        *((color_type, depth) for color_type in (2, 4, 6) for depth in (8, 16)),
    ],
)
def test_every_png_pixel_format_and_filter_decodes_in_strips(narrow_strips, color_type, bit_depth):
    generator = random.Random(1)
    stride = (21 * CHANNELS_BY_COLOR_TYPE[color_type] * bit_depth + 7) // 8
    rows = [bytes([index % 5]) + generator.randbytes(stride) for index in range(43)]
    palette = [
        build_chunk(chunk_type, generator.randbytes(length << bit_depth))
        for chunk_type, length in ((b"PLTE", 3), (b"tRNS", 1))
        if color_type == 3
    ]
    data = build_png((21, 43), bit_depth, color_type, rows, *palette)
    expected = Image.open(io.BytesIO(data))
    if expected.mode == "I;16":
        expected = Image.fromarray((np.asarray(expected) >> 8).astype(np.uint8))
    actual = resample_overview(SourcePicture(data, "m"))
    assert actual.convert("RGBA").tobytes() == expected.convert("RGBA").tobytes()


@pytest.mark.parametrize("interlace", [0, 1])
@pytest.mark.parametrize(
    ("color_type", "bit_depth", "key", "pixel"),
    [
        (0, 1, [1], b"\x80"),
        (0, 4, [5], b"\x50"),
        (0, 8, [0], b"\0"),
        (0, 16, [0x1234], b"\x12\x34"),
        (2, 8, [1, 2, 3], b"\1\2\3"),
        (2, 16, [0x1234] * 3, b"\x12\x34" * 3),
    ],
)
def test_a_png_color_key_is_transparent(color_type, bit_depth, key, pixel, interlace):
    chunk = build_chunk(b"tRNS", struct.pack(f">{len(key)}H", *key))
    data = build_png((1, 1), bit_depth, color_type, [b"\0" + pixel], chunk, interlace=interlace)
    assert resample_overview(SourcePicture(data, "m")).convert("RGBA").getpixel((0, 0))[3] == 0


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("image_format", ["PNG", "WEBP"])
def test_a_box_is_measured_on_the_upright_picture(narrow_strips, orientation, image_format):
    (exif := Image.Exif())[0x0112] = orientation
    data = encode_image(create_noise("RGB", (40, 30)), image_format, exif=exif, lossless=True)
    box = -3, 5, 33, 29
    expected = ImageOps.exif_transpose(Image.open(io.BytesIO(data))).crop(box).reduce(3)
    actual = resample_picture(SourcePicture(data, "m"), box, (12, 8))
    assert np.abs(np.asarray(actual, int) - np.asarray(expected, int)).max() <= 1


@pytest.mark.parametrize("import_picture", IMPORTERS)
@pytest.mark.parametrize("image_format", ["PNG", "WEBP"])
@pytest.mark.parametrize("frame_count", [1, 2])
def test_transparency_and_the_first_frame_are_kept(import_picture, image_format, frame_count):
    image = create_halves((80, 40), (0, 0, 0, 0))
    more_frames = [Image.new("RGBA", image.size, BLUE)] * (frame_count - 1)
    data = encode_image(image, image_format, save_all=True, append_images=more_frames)
    assert_halves(import_picture(data), RED, (0, 0, 0, 0))


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_a_large_webp_decodes_to_the_same_pixels(monkeypatch, narrow_strips, mode):
    monkeypatch.setattr(source, "MAX_PILLOW_WEBP_PIXELS", 0)
    data = encode_image(image := create_noise(mode, (40, 30)), "WEBP", lossless=True, exact=True)
    assert resample_overview(SourcePicture(data, "m")).tobytes() == image.tobytes()
    with pytest.raises(InputError, match="damaged"):
        resample_overview(SourcePicture(data[:60] + bytes(len(data) - 60), "m"))


def build_exif(*entries):
    """Each entry is (tag, type, count, four bytes of value)."""
    directory = b"".join(struct.pack(">HHI4s", *entry) for entry in entries)
    return b"Exif\0\0MM\0*\0\0\0\x08" + struct.pack(">H", len(entries)) + directory + bytes(4)


UPSIDE_DOWN = 0x0112, 3, 1, b"\0\3\0\0"


@pytest.mark.parametrize("import_picture", IMPORTERS)
@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    ("exif", "expected_colors"),
    [
        (build_exif(UPSIDE_DOWN, (0x011A, 2, 3, b"72\0\0")), (BLUE, RED)),
        (build_exif(UPSIDE_DOWN, (0x8769, 4, 1, b"\xff\xff\xff\0")), (BLUE, RED)),
        (build_exif(UPSIDE_DOWN, (0x011A, 5, 1, b"\xff" * 4)), (BLUE, RED)),
        (build_exif((0x0112, 2, 2, b"3\0\0\0")), (RED, BLUE)),
        (build_exif(UPSIDE_DOWN)[:19], (RED, BLUE)),
        (b"Exif\0\0not TIFF data", (RED, BLUE)),
    ],
    ids=[
        "text resolution",
        "bad pointer",
        "resolution out of range",
        "text orientation",
        "truncated",
        "not TIFF",
    ],
)
@pytest.mark.filterwarnings("error::UserWarning")
def test_invalid_exif_data_is_no_obstacle(import_picture, image_format, exif, expected_colors):
    data = encode_image(create_halves((80, 40)).convert("RGB"), image_format, exif=exif)
    assert_halves(import_picture(data), *expected_colors)


LARGE_TEXT = zlib.compress(b"secret " * 300_000)


@pytest.mark.parametrize("import_picture", IMPORTERS)
@pytest.mark.parametrize("offset", [33, -12], ids=["before the pixels", "after the pixels"])
@pytest.mark.parametrize(
    "chunk",
    [
        build_chunk(b"zTXt", b"Comment\0\0" + LARGE_TEXT),
        build_chunk(b"iTXt", b"XML:com.adobe.xmp\0\1\0\0\0" + LARGE_TEXT),
        build_chunk(b"iCCP", b"Profile\0\0" + LARGE_TEXT),
        build_chunk(b"iCCP", b"Profile\0\0" + zlib.compress(b"not a profile")),
        build_chunk(b"tEXt", b"Comment\0secret")[:-4] + bytes(4),
        build_chunk(b"eXIf", b"MM\0*")[:-4] + bytes(4),
    ],
    ids=["zTXt", "iTXt", "large profile", "invalid profile", "text CRC", "EXIF CRC"],
)
def test_png_metadata_is_no_obstacle_and_is_dropped(import_picture, offset, chunk):
    data = encode_image(create_halves((80, 40)))
    imported = import_picture(data[:offset] + chunk + data[offset:])
    assert_halves(imported)
    assert not re.search(b"secret|Comment|XML|Profile", imported)


@pytest.mark.parametrize("image_format", ["PNG", "JPEG"])
def test_a_color_profile_is_applied(image_format):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"____").replace(b"bXYZ", b"rXYZ").replace(b"____", b"bXYZ")
    data = encode_image(create_halves((80, 40)).convert("RGB"), image_format, icc_profile=swapped)
    assert_halves(import_standalone_picture(data), BLUE, RED)


@pytest.mark.parametrize("image_format", ["PNG", "JPEG", "WEBP"])
@pytest.mark.parametrize("import_picture", [import_standalone_picture, import_in_map_file])
def test_a_large_picture_is_scaled_to_whole_pixels_a_square(
    monkeypatch, import_picture, image_format
):
    monkeypatch.setattr(resampling, "MAX_OUTPUT_PIXELS", 5_200)
    data = encode_image(create_halves((1001, 503)).convert("RGB"), image_format)
    image = decode_image(import_picture(data))
    assert image.size == (100, 50)
    assert [image.getpixel((x, 9))[0] > 128 for x in (0, 49, 50, 99)] == [True, True, False, False]


@pytest.mark.parametrize(
    ("picture_size", "map_size", "pixels_per_grid", "wall_x"),
    [
        ((1025, 400), (10.25, 4), 100, 900),
        ((1025, 450), (10.25, 4.5), None, 900),
        ((410, 160), (10.25, 4), 100, 360),
        ((1025, 400), (10, 4), 100, 900),
        ((1100, 400), (10.25, 4), 100, 900),
    ],
    ids=["partial column", "partial row too", "resized", "size rounded", "picture padded"],
)
def test_a_map_files_picture_lies_under_its_walls(picture_size, map_size, pixels_per_grid, wall_x):
    """The picture changes color at x = 9 squares."""
    (image := Image.new("RGBA", picture_size, BLUE)).paste(RED, (0, 0, wall_x, image.height))
    encounter = load_map({"file": "m"}, build_uvtt(encode_image(image), *map_size, pixels_per_grid))
    imported = decode_image(encounter.picture[0])
    edge = 9 * imported.width // encounter.board.width
    assert [imported.getpixel((x, 9))[0] > 128 for x in (edge - 1, edge)] == [True, False]
    assert imported.width * encounter.board.height == imported.height * encounter.board.width


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        (encode_image(create_noise("RGB", (40, 20)))[:-400], "damaged or truncated"),
        (encode_image(create_noise("RGB", (40, 20)), "JPEG")[:-400], "damaged or truncated"),
        (encode_image(create_noise("RGB", (40, 20)), "WEBP")[:-400], "damaged or truncated"),
        (build_png((1, 1), 8, 3, [bytes(2)]), "damaged or truncated"),
        (b"<svg onload='alert(1)'/>", "not a PNG, JPEG or WebP"),
        (build_png((20_000, 20_000), 8, 0, [], interlace=1), "the limit is 270 million"),
    ],
    ids=["PNG", "JPEG", "WebP", "no palette", "SVG", "too large"],
)
def test_a_map_file_with_an_unusable_picture_loads_with_a_warning(picture, cause):
    encounter = load_map({"file": "m"}, build_uvtt(picture, 4, 2))
    [warning] = encounter.warnings
    assert (encounter.picture, warning.file) == (None, "m")
    assert cause in warning.message


MEASURE_PEAK_MEMORY = """
import re, pathlib, fracas
pathlib.Path("imported").write_bytes(fracas.load("a.yaml").picture[0])
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""


def measure_import_megabytes(directory, picture):
    (directory / "m").write_bytes(picture)
    (directory / "a.yaml").write_text("{ruleset: saga, map: {picture: m, grid: 256}}")
    command = [sys.executable, "-c", MEASURE_PEAK_MEMORY]
    return int(subprocess.check_output(command, cwd=directory)) / 1024


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc/self/status")
def test_a_large_transparent_png_is_never_held_whole(tmp_path):
    row = b"\0" + bytes(RED) * 5120 + bytes(4 * 5120)
    picture = build_png((10_240, 7_680), 8, 6, repeat(row, 7_680))
    assert measure_import_megabytes(tmp_path, picture) < 10_240 * 7_680 * 4 / 2**20
    assert_halves((tmp_path / "imported").read_bytes(), RED, (0, 0, 0, 0))
