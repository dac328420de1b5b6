"""Decodes a PNG in horizontal strips, because Pillow's reader holds all of its pixels at once."""

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress

lazy import numpy as np
lazy from PIL import Image, PngImagePlugin

_SIGNATURE_BYTES = 8
_BIT_DEPTH_OFFSET, _COLOR_TYPE_OFFSET = 24, 25
_INFLATE_INPUT_BYTES = 2**16
_MAX_PROFILE_BYTES = 2**24
#: The chunks besides IDAT that determine pixel values.
_HEADER_CHUNKS = (b"IHDR", b"PLTE", b"tRNS")
_CHANNELS_BY_COLOR_TYPE = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
_MODES_BY_CHANNEL_COUNT = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}


def _iter_chunks(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """Yield each chunk's type, and its bytes including the length, type and CRC fields."""
    offset = _SIGNATURE_BYTES
    while offset + 8 <= len(data):
        length, chunk_type = struct.unpack_from(">I4s", data, offset)
        if chunk_type == b"IEND":
            return
        yield chunk_type, memoryview(data)[offset : offset + length + 12]
        offset += length + 12


def open_png(data: bytes, *, with_pixels: bool = False) -> PngImagePlugin.PngImageFile:
    """Open `data`, which can then be loaded only if `with_pixels` is set.

    Pillow is given no metadata chunk, because it rejects a file for a large or invalid one.
    """
    chunks: dict[bytes, memoryview] = {}
    pixel_chunks = []
    for chunk_type, chunk in _iter_chunks(data):
        if chunk_type in (*_HEADER_CHUNKS, b"iCCP", b"eXIf"):
            chunks.setdefault(chunk_type, chunk)
        elif chunk_type == b"IDAT" and with_pixels:
            pixel_chunks.append(chunk)
    if data[12:16] != b"IHDR":
        raise SyntaxError("the first chunk is not IHDR")
    header_chunks = (chunks[kind] for kind in _HEADER_CHUNKS if kind in chunks)
    # Pillow reads a header up to the start of an IDAT chunk.
    png = b"".join([data[:_SIGNATURE_BYTES], *header_chunks, *pixel_chunks, b"\0\0\0\0IDAT"])
    image = PngImagePlugin.PngImageFile(io.BytesIO(png))
    if image.mode == "P" and not image.palette:
        raise SyntaxError("an indexed PNG has no PLTE chunk")
    if b"eXIf" in chunks:
        image.info["exif"] = bytes(chunks[b"eXIf"][8:-4])
    if b"iCCP" in chunks:
        compressed = bytes(chunks[b"iCCP"][8:-4]).partition(b"\0")[2][1:]
        with suppress(zlib.error):
            inflater = zlib.decompressobj()
            image.info["icc_profile"] = inflater.decompress(compressed, _MAX_PROFILE_BYTES)
    if data[_BIT_DEPTH_OFFSET] == 16 and (key := image.info.get("transparency")):
        # Samples are decoded to 8 bits, so the color key must be too.
        reduced_key = key >> 8 if isinstance(key, int) else tuple(n >> 8 for n in key)
        image.info["transparency"] = reduced_key
    return image


def _inflate_blocks(data: bytes, block_bytes: int, total_bytes: int) -> Iterator[bytearray]:
    """Yield the first `total_bytes` of the inflated IDAT stream, `block_bytes` at a time."""
    inflater, block = zlib.decompressobj(), bytearray()
    for payload in (chunk[8:-4] for kind, chunk in _iter_chunks(data) if kind == b"IDAT"):
        for offset in range(0, len(payload), _INFLATE_INPUT_BYTES):
            compressed = bytes(payload[offset : offset + _INFLATE_INPUT_BYTES])
            while output := inflater.decompress(
                compressed, min(block_bytes, total_bytes) - len(block)
            ):
                compressed = inflater.unconsumed_tail
                block += output
                if len(block) == min(block_bytes, total_bytes):
                    total_bytes -= len(block)
                    yield block
                    if not total_bytes:
                        return
                    block = bytearray()
    raise EOFError(f"the IDAT stream lacks its last {total_bytes - len(block)} bytes")


def decode_png_strips(data: bytes, strip_height: int) -> Iterator[Image.Image]:
    """Yield a non-interlaced PNG from the top, `strip_height` rows at a time, at 8 bits or less."""
    header = open_png(data)
    bit_depth = data[_BIT_DEPTH_OFFSET]
    channel_count = _CHANNELS_BY_COLOR_TYPE[data[_COLOR_TYPE_OFFSET]]
    row_bytes = 1 + (header.width * channel_count * bit_depth + 7) // 8
    byte_mode = _MODES_BY_CHANNEL_COUNT[channel_count]
    mode, raw_mode = header.mode, header.tile[0].args
    if bit_depth == 16:
        mode = raw_mode = byte_mode
    previous_row = b""
    for block in _inflate_blocks(data, strip_height * row_bytes, header.height * row_bytes):
        rows = np.frombuffer(block, np.uint8).reshape(-1, row_bytes)
        if bit_depth == 16:
            # A filter predicts a high byte from high bytes only, so the low bytes can be dropped.
            rows = np.hstack((rows[:, :1], rows[:, 1::2]))
        row_count, stride = len(rows), rows.shape[1] - 1
        # Filters refer to the row above, so the previous strip's last row goes first, unfiltered.
        filtered = b"\0" + previous_row.ljust(stride, b"\0") + rows.tobytes()
        byte_size = stride // channel_count, row_count + 1
        pixels = Image.frombytes(byte_mode, byte_size, zlib.compress(filtered, 0), "zip", byte_mode)
        unfiltered = pixels.tobytes()[stride:]
        previous_row = unfiltered[-stride:]
        strip = Image.frombytes(mode, (header.width, row_count), unfiltered, "raw", raw_mode)
        if header.palette:
            strip.putpalette(header.palette)
        strip.info = header.info.copy()
        yield strip
