"""A fight's picture: complete, or black where a side has not explored."""

from functools import lru_cache
from itertools import product
from math import ceil
from threading import Lock
from typing import NamedTuple

lazy from PIL import Image

from fracas.board import Layout, Square
from fracas.board.regions import Region, build_rectangle, list_region_squares, list_runs
from fracas.engine.encounter import Encounter
from fracas.files.maps.pictures import (
    PicturePlacement,
    import_map_picture,
    place_over_squares,
    resample_map_picture,
)
from fracas.files.pictures.encoding import EncodedPicture, encode_picture, save_image
from fracas.files.pictures.resampling import compute_output_scale
from fracas.files.pictures.source import SUFFIXES, SourcePicture
from fracas.web.services.picture_mask import SquareMasks

MEDIA_TYPES = tuple(SUFFIXES)
#: Under fog the page asks for tiles this many squares across, so a step fetches only a few anew.
TILE_SQUARES = 8
#: Bounds the size of a tile, which a player downloads again whenever more of it is explored.
_MAX_MASKED_SQUARE_PIXELS = 128
_MAX_CACHED_TILES = 256


class MaskKey(NamedTuple):
    """The part of a side's memory that decides which pixels of a tile it is sent."""

    explored: Region
    layout: Layout


class MapPicture:
    """Its methods raise InputError if `image` cannot be decoded."""

    def __init__(self, image: bytes, media_type: str, encounter: Encounter) -> None:
        self._stored, self.media_type = EncodedPicture(image, media_type), media_type
        self._width, self._height = encounter.board.width, encounter.board.height
        self._board = encounter.board.under(Layout())
        self._pixels_per_grid = encounter.source["map"].get("imported", {}).get("pixels_per_grid")
        self._complete: EncodedPicture | None = None
        self._decoded: tuple[Image.Image, SquareMasks] | None = None
        # Prevents concurrent threads from each decoding a copy.
        self._decode_lock = Lock()
        self._get_masked_tile = lru_cache(_MAX_CACHED_TILES)(self._apply_mask)
        self._get_masked_map = lru_cache(2)(self._apply_mask)

    def compute_mask_key(self, explored: Region, layout: Layout, tile: Square | None) -> MaskKey:
        """Return `explored` and `layout`, narrowed to `tile` and one square around it."""
        if tile is None:
            return MaskKey(explored, layout)
        left, top, right, bottom = self._get_bounds(tile)
        if left >= right or top >= bottom:
            return MaskKey(0, Layout())
        columns = range(max(left - 1, 0), min(right + 1, self._width))
        rows = range(max(top - 1, 0), min(bottom + 1, self._height))
        open_doors = frozenset(
            barrier.door
            for square in product(columns, rows)
            for barrier in self._board.list_opaque_barriers(square)
            if barrier.door and self._board.under(layout).is_open(barrier.door)
        )
        painted = tuple(((x, y), t) for (x, y), t in layout.painted if x in columns and y in rows)
        bounds = build_rectangle((columns[0], rows[0]), (columns[-1], rows[-1]), self._width)
        return MaskKey(explored & bounds, Layout(open_doors, painted))

    def render_complete_picture(self) -> EncodedPicture:
        """Return the stored picture. One that 0.1.0 stored unscaled is imported first."""
        if self._complete is None:
            source, placement = self._open_source()
            is_imported = (
                placement.box[2:] == (source.width, source.height)
                and compute_output_scale(source.width, source.height) == 1
            )
            self._complete = self._stored if is_imported else import_map_picture(source, placement)
        return self._complete

    def render_masked_tile(self, key: MaskKey, tile: Square | None) -> EncodedPicture:
        """Return `tile`, or the whole picture, in opaque black except for the explored ground."""
        return (self._get_masked_tile if tile else self._get_masked_map)(key, tile)

    def _get_bounds(self, tile: Square | None) -> tuple[int, int, int, int]:
        if tile is None:
            return 0, 0, self._width, self._height
        left, top = tile[0] * TILE_SQUARES, tile[1] * TILE_SQUARES
        right, bottom = left + TILE_SQUARES, top + TILE_SQUARES
        return left, top, min(right, self._width), min(bottom, self._height)

    def _apply_mask(self, key: MaskKey, tile: Square | None) -> EncodedPicture:
        image, square_masks = self._decode_image()
        left, top, right, bottom = self._get_bounds(tile)
        width, height = image.width // self._width, image.height // self._height

        def get_pixel_box(x: int, y: int, length: int = 1) -> tuple[int, int, int, int]:
            return x * width, y * height, (x + length) * width, (y + 1) * height

        masked = Image.new(image.mode, ((right - left) * width, (bottom - top) * height), "black")
        bounds = build_rectangle((left, top), (right - 1, bottom - 1), self._width)
        for x, y, length in list_runs(key.explored & bounds, self._width):
            run = image.crop(get_pixel_box(x, y, length))
            masked.paste(run, ((x - left) * width, (y - top) * height))
        expanded = _expand_region(key.explored, self._width)
        for x, y in list_region_squares(expanded & bounds, self._width):
            if mask := square_masks.compute_mask((x, y), *key):
                box = get_pixel_box(x - left, y - top)
                masked.paste("black", box)
                masked.paste(image.crop(get_pixel_box(x, y)), box[:2], mask)
        # The format depends on the shown pixels alone, so it reveals nothing about the others.
        if masked.mode == "RGB" or masked.getchannel("A").getextrema()[0] == 255:
            return save_image(masked.convert("RGB"), "JPEG", quality=85)
        return save_image(masked, "WEBP", quality=85, method=1) if tile else encode_picture(masked)

    def _decode_image(self) -> tuple[Image.Image, SquareMasks]:
        with self._decode_lock:
            if self._decoded is None:
                source, placement = self._open_source()
                image = resample_map_picture(source, placement, _MAX_MASKED_SQUARE_PIXELS)
                size = image.width // self._width, image.height // self._height
                self._decoded = image, SquareMasks(self._board, size, image.width / source.width)
            return self._decoded

    def _open_source(self) -> tuple[SourcePicture, PicturePlacement]:
        """0.1.0 stored a map file's picture as it was, even if it ends in a partial square."""
        source = SourcePicture(self._stored.data, "the map's picture")
        columns, rows = float(self._width), float(self._height)
        square = source.width // self._width
        is_aligned = (source.width, source.height) == (square * columns, square * rows)
        if self._pixels_per_grid and not is_aligned:
            extent = source.width / self._pixels_per_grid, source.height / self._pixels_per_grid
            if (ceil(extent[0]), ceil(extent[1])) == (columns, rows):
                columns, rows = extent
        return source, place_over_squares(source, columns, rows)


def _expand_region(region: Region, width: int) -> Region:
    """Return a superset of `region` and its neighbors: rows wrap around at `width`."""
    region |= region << 1 | region >> 1
    return region | region << width | region >> width
