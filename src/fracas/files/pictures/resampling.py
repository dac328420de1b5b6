"""Crops, scales and orients a picture strip by strip, so only the result is held whole."""

import io
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from math import ceil, floor, sqrt

lazy from PIL import ExifTags, Image, ImageCms, ImageOps

from fracas.files.pictures.source import STRIP_PIXELS, SourcePicture

MAX_OUTPUT_PIXELS = 20_000_000
MAX_OUTPUT_SIDE = 16_000  # Browsers display nothing much larger.

#: Left, top, right and bottom, in pixels. It may extend beyond the picture.
type Box = tuple[float, float, float, float]
type Size = tuple[int, int]


def compute_output_scale(width: float, height: float) -> float:
    """Return the largest factor, up to 1, that brings this size within the output limits."""
    return min(1, sqrt(MAX_OUTPUT_PIXELS / (width * height)), MAX_OUTPUT_SIDE / max(width, height))


def resample_picture(source: SourcePicture, box: Box, size: Size) -> Image.Image:
    """Return `box` of the upright picture, scaled to `size`, as sRGB without metadata.

    The mode is RGBA if any pixel is transparent, else RGB. Outside the picture, pixels are
    transparent if it has an alpha channel. Raises InputError if it cannot be decoded.
    """
    left, top, right, bottom = _map_to_stored_box(source, box)
    width, height = size[::-1] if source.orientation >= 5 else size
    with source.guard_decoder():
        max_reduction = min((right - left) / width, (bottom - top) / height)
        strips, reduction = source.decode_pixels(max_reduction)
        reduced_box = left / reduction, top / reduction, right / reduction, bottom / reduction
        image = _resample_strips(strips, source.mode, reduced_box, (width, height))
        del strips  # Releases a buffered picture before the copies below are made.
        image.getexif()[ExifTags.Base.Orientation] = source.orientation
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode == "RGBA" and image.getchannel("A").getextrema()[0] == 255:
            image = image.convert("RGB")
        image = _convert_to_srgb(image, source.metadata.get("icc_profile"))
    image.info.clear()
    return image


def resample_overview(source: SourcePicture) -> Image.Image:
    """Return the whole upright picture, scaled down if it exceeds the output limits."""
    scale = compute_output_scale(source.width, source.height)
    size = max(1, int(source.width * scale)), max(1, int(source.height * scale))
    return resample_picture(source, (0, 0, source.width, source.height), size)


def _map_to_stored_box(source: SourcePicture, box: Box) -> Box:
    left, top, right, bottom = box
    width, height = source.stored_size
    if source.orientation >= 5:
        left, top, right, bottom = top, left, bottom, right
    if source.orientation in (2, 3, 7, 8):
        left, right = width - right, width - left
    if source.orientation in (3, 4, 6, 7):
        top, bottom = height - bottom, height - top
    return left, top, right, bottom


def _resample_strips(strips: Iterator[Image.Image], mode: str, box: Box, size: Size) -> Image.Image:
    """Fill the output in bands of rows, each from a window on the strips that it overlaps."""
    left, top, right, bottom = box
    width, height = size
    row_scale = (bottom - top) / height
    window_left, window_width = floor(left), ceil(right) - floor(left)
    band_height = max(1, int(STRIP_PIXELS / (window_width * max(1, row_scale))))
    output = Image.new(mode, size)
    buffered_strips: deque[tuple[int, Image.Image]] = deque()
    decoded_height = 0
    for first_row in range(0, height, band_height):
        row_count = min(band_height, height - first_row)
        band_top = top + first_row * row_scale
        band_bottom = band_top + row_count * row_scale
        window_top, window_bottom = floor(band_top), ceil(band_bottom)
        while decoded_height < window_bottom and (strip := next(strips, None)):
            buffered_strips.append((decoded_height, strip))
            decoded_height += strip.height
            while len(buffered_strips) > 1 and buffered_strips[1][0] <= window_top:
                buffered_strips.popleft()
        window = Image.new(mode, (window_width, window_bottom - window_top))
        for strip_top, strip in buffered_strips:
            window.paste(strip, (-window_left, strip_top - window_top))
        x, y = window_left, window_top
        band_box = left - x, band_top - y, right - x, band_bottom - y
        # BOX reads no pixel outside an output pixel's own area, which fog of war relies on.
        band = window.resize((width, row_count), Image.Resampling.BOX, band_box)
        output.paste(band, (0, first_row))
    return output


def _convert_to_srgb(image: Image.Image, icc_profile: bytes | None) -> Image.Image:
    """An `icc_profile` that is invalid, or is for another color space, is ignored."""
    mode = "RGB" if image.mode == "CMYK" else image.mode
    if icc_profile:
        with suppress(ImageCms.PyCMSError):
            profiles = io.BytesIO(icc_profile), ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(image, *profiles, outputMode=mode) or image
    return image if image.mode == mode else image.convert(mode)
