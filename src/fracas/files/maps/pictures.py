"""Fits a picture to a map's squares. Every square gets the same integer number of pixels."""

from collections import OrderedDict
from hashlib import sha256
from math import ceil
from threading import Lock
from typing import NamedTuple

lazy from PIL import Image

from fracas.board.terrain import check_size
from fracas.errors import InputError
from fracas.files.pictures.encoding import EncodedPicture, encode_picture
from fracas.files.pictures.resampling import Box, Size, compute_output_scale, resample_picture
from fracas.files.pictures.source import SourcePicture

#: An integer reduction keeps thin lines even, and is used if a square keeps this many pixels.
_SUFFICIENT_SQUARE_PIXELS = 100
_CACHE_ENTRIES = 4
# A draft's map is read again after every edit.
_import_cache: OrderedDict[tuple[bytes, Box, Size], EncodedPicture] = OrderedDict()
_import_lock = Lock()


class GridLines(NamedTuple):
    """A grid, in pixels of the upright picture: a square's side, and where two lines cross."""

    square: float
    left: float = 0
    top: float = 0


class PicturePlacement(NamedTuple):
    """The `box` of the upright picture that covers a map of `width` by `height` squares."""

    box: Box
    width: int
    height: int


def place_on_grid(source: SourcePicture, grid: GridLines) -> PicturePlacement:
    """A partial square at an edge is included if it is at least half of one."""
    left, width = _compute_span(source.width, grid.square, grid.left)
    top, height = _compute_span(source.height, grid.square, grid.top)
    check_size(width, height)
    box = left, top, left + width * grid.square, top + height * grid.square
    return PicturePlacement(box, width, height)


def count_squares(source: SourcePicture, grid: GridLines) -> tuple[int, int]:
    """Return the width and the height of the map that `place_on_grid` makes."""
    return (
        _compute_span(source.width, grid.square, grid.left)[1],
        _compute_span(source.height, grid.square, grid.top)[1],
    )


def place_over_squares(source: SourcePicture, columns: float, rows: float) -> PicturePlacement:
    """Stretch the picture over `columns` by `rows` squares, and pad a partial last square."""
    width, height = ceil(columns), ceil(rows)
    box = 0, 0, source.width * width / columns, source.height * height / rows
    return PicturePlacement(box, width, height)


def _compute_span(pixel_count: int, square: float, line: float) -> tuple[float, int]:
    """Return the offset of the first square along one axis, and the number of squares."""
    start = line % square
    start -= square if start >= square / 2 else 0
    return start, max(1, int((pixel_count - start) / square + 0.5))


def _compute_square_size(placement: PicturePlacement, max_square_pixels: int | None) -> Size:
    """Return the width and height of one square in the output."""
    (left, top, right, bottom), width, height = placement
    sides = [
        max(1, ceil(length / count - 0.01))
        for length, count in ((right - left, width), (bottom - top, height))
    ]
    scale = compute_output_scale(sides[0] * width, sides[1] * height)
    if max_square_pixels:
        scale = min(scale, max_square_pixels / max(sides))
    if min(sides) // (divisor := ceil(1 / scale)) >= _SUFFICIENT_SQUARE_PIXELS:
        return sides[0] // divisor, sides[1] // divisor
    return max(1, int(sides[0] * scale)), max(1, int(sides[1] * scale))


def resample_map_picture(
    source: SourcePicture, placement: PicturePlacement, max_square_pixels: int | None = None
) -> Image.Image:
    """Return the placed picture, within the output limits and `max_square_pixels` a square."""
    (left, top, right, bottom), width, height = placement
    if (right - left) * (bottom - top) > 4 * source.width * source.height:
        raise InputError(f"one square is larger than the whole of {source.name}")
    square_width, square_height = _compute_square_size(placement, max_square_pixels)
    return resample_picture(source, placement.box, (width * square_width, height * square_height))


def import_map_picture(source: SourcePicture, placement: PicturePlacement) -> EncodedPicture:
    """Return the picture that an encounter and its fights store. Recent results are cached."""
    key = sha256(source.data).digest(), placement.box, (placement.width, placement.height)
    with _import_lock:
        if key not in _import_cache:
            _import_cache[key] = encode_picture(resample_map_picture(source, placement))
        _import_cache.move_to_end(key)
        if len(_import_cache) > _CACHE_ENTRIES:
            _import_cache.popitem(last=False)
        return _import_cache[key]
