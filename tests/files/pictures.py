"""Generates picture files, and map files that embed them."""

import io
import json
import struct
import zlib
from base64 import b64encode

from PIL import Image


def encode_image(image, image_format="PNG", **options):
    image.save(buffer := io.BytesIO(), image_format, **options)
    return buffer.getvalue()


def decode_image(data):
    return Image.open(io.BytesIO(data)).convert("RGBA")


def build_chunk(chunk_type, payload):
    body = chunk_type + payload
    return struct.pack(">I", len(payload)) + body + struct.pack(">I", zlib.crc32(body))


def build_png(size, bit_depth, color_type, rows, *chunks, interlace=0):
    """Each of `rows` starts with its filter byte. They are compressed one at a time."""
    compressor = zlib.compressobj(1)
    pixels = b"".join(map(compressor.compress, rows)) + compressor.flush()
    header = struct.pack(">IIBBBBB", *size, bit_depth, color_type, 0, 0, interlace)
    middle = len(pixels) // 2
    return b"".join(
        [
            b"\x89PNG\r\n\x1a\n",
            build_chunk(b"IHDR", header),
            *chunks,
            build_chunk(b"IDAT", pixels[:middle]),
            build_chunk(b"IDAT", pixels[middle:]),
            build_chunk(b"IEND", b""),
        ]
    )


def build_uvtt(picture, columns, rows, pixels_per_grid=None):
    resolution = {"map_size": {"x": columns, "y": rows}, "pixels_per_grid": pixels_per_grid}
    return json.dumps({"resolution": resolution, "image": b64encode(picture).decode()}).encode()
