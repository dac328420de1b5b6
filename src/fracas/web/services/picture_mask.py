"""Which pixels of a square a side is sent, where an opaque thin wall or door crosses the square.

Each pixel has at most one owner, and is sent once that square is explored. The owner is the square
itself if a straight line from its standing point reaches the pixel, else a neighbor whose does.
"""

from functools import lru_cache
from math import ceil, dist

lazy import numpy as np
lazy from numpy.typing import NDArray
lazy from PIL import Image, ImageDraw

from fracas.board import Board, Layout, Square, list_squares
from fracas.board.regions import Region, has_square
from fracas.board.terrain import SOLID, get_terrain_bits
from fracas.board.visibility_polygon import compute_sectors
from fracas.board.walls import UNIT, crosses_square

#: Covers the rounding of polygons, and resampling that blends both sides of a wall into one pixel.
_MIN_MARGIN_PIXELS = 3
#: A pixel of a stored JPEG depends on the rest of its 8 × 8 block.
_JPEG_REACH_PIXELS = 7
#: In squares. Without it, the margin would cover most of a square in a coarse picture.
_MAX_MARGIN = 1 / 6
_NO_OWNER = 9  # Follows the indices of a 3 × 3 neighborhood.
_CACHED_SQUARES = 512
_CACHED_POLYGONS = 4096


class SquareMasks:
    """Computes masks of `size` pixels for the squares of `board`, under any layout.

    `scale` is the ratio of the masked picture's width to the stored picture's.
    """

    def __init__(self, board: Board, size: tuple[int, int], scale: float) -> None:
        self._board, self._size = board, size
        margin = _MIN_MARGIN_PIXELS + ceil(_JPEG_REACH_PIXELS * scale)
        #: Pixels this near to a hidden one are hidden too.
        self._margin = max(_MIN_MARGIN_PIXELS, min(margin, int(min(size) * _MAX_MARGIN)))
        self._padding = self._margin + 2
        self._get_owner_bits = lru_cache(_CACHED_SQUARES)(self._compute_owner_bits)
        self._get_polygon = lru_cache(_CACHED_POLYGONS)(self._compute_polygon)

    def compute_mask(self, square: Square, explored: Region, layout: Layout) -> Image.Image | None:
        """Return a bitmap with the shown pixels set, or None if `square` is undivided."""
        barriers = self._board.under(layout).list_opaque_barriers(square)
        if not any(crosses_square(barrier.segment, square) for barrier in barriers):
            return None
        hidden_bits = 1 << _NO_OWNER
        for index, neighbor in enumerate(_list_neighborhood(square)):
            hidden_bits |= (not has_square(explored, neighbor, self._board.width)) << index
        return Image.fromarray(self._get_owner_bits(square, layout) & hidden_bits == 0)

    def _compute_owner_bits(self, square: Square, layout: Layout) -> NDArray[np.uint16]:
        """Return, for each pixel, the bit set of the owners within the margin of it."""
        owners = self._draw_owners(square, layout)
        # Rounding leaves gaps of a pixel or two between the polygons on either side of a wall.
        is_unowned = owners == _NO_OWNER
        is_gap = is_unowned & _dilate_array(~is_unowned, 1)
        bits = np.left_shift(~is_gap, owners, dtype=np.uint16)
        bits |= np.left_shift(_dilate_array(is_unowned & ~is_gap, 1), _NO_OWNER, dtype=np.uint16)
        interior = slice(self._padding, -self._padding)
        return _dilate_array(bits, self._margin)[interior, interior]

    def _draw_owners(self, square: Square, layout: Layout) -> NDArray[np.uint8]:
        """Return the neighborhood index of each pixel's owner, with padding on each side."""
        (x, y), (width, height), board = square, self._size, self._board.under(layout)

        def convert_to_pixels(point: tuple[float, float]) -> tuple[int, int]:
            return (
                round((point[0] - x) * width - 0.5) + self._padding,
                round((point[1] - y) * height - 0.5) + self._padding,
            )

        # A solid square is seen from both sides of a thin wall, so it owns nothing. A diagonal
        # neighbor's lines pass through the two squares that it shares with `square`.
        neighborhood = _list_neighborhood(square)
        solid = {at for at in neighborhood if get_terrain_bits(board.get_terrain(at)) & SOLID}
        polygons = {
            index: list(map(convert_to_pixels, self._get_polygon(at, layout)))
            for index, at in enumerate(neighborhood)
            if board.has_square(at)
            and at not in solid
            and solid.isdisjoint({(at[0], y), (x, at[1])} - {square})
        }
        padded_size = width + 2 * self._padding, height + 2 * self._padding
        image = Image.new("L", padded_size, _NO_OWNER)
        draw, own_index = ImageDraw.Draw(image), neighborhood.index(square)
        if own_index in polygons:
            draw.polygon(polygons[own_index], 0)
        # The neighbor that is nearest to the remainder takes precedence, so it is drawn last.
        left, top, right, bottom = image.getbbox() or (0, 0, 0, 0)
        remainder_center = (left + right) / 2, (top + bottom) / 2
        centers = [convert_to_pixels((column + 0.5, row + 0.5)) for column, row in neighborhood]
        for index in sorted(
            polygons, key=lambda i: (i == own_index, -dist(centers[i], remainder_center))
        ):
            draw.polygon(polygons[index], index)
        return np.asarray(image)

    def _compute_polygon(self, square: Square, layout: Layout) -> list[tuple[float, float]]:
        """Return the visibility polygon of `square` within its neighborhood, in squares."""
        board, (x, y) = self._board.under(layout), square
        barriers = dict.fromkeys(
            barrier
            for neighbor in _list_neighborhood(square)
            for barrier in board.list_opaque_barriers(neighbor)
        )
        origin_x, origin_y = origin = board.get_standing_point(square)
        box = (x - 1) * UNIT, (y - 1) * UNIT, (x + 2) * UNIT, (y + 2) * UNIT
        vertices = []
        for start, end, (a, b, c), _ in compute_sectors(origin, box, barriers):
            for dx, dy in (start, end):
                scale = c / (a * dx + b * dy)
                vertices.append(((origin_x + dx * scale) / UNIT, (origin_y + dy * scale) / UNIT))
        return vertices


def _list_neighborhood(square: Square) -> list[Square]:
    return list(list_squares((square[0] - 1, square[1] - 1), 3))


def _dilate_array[T: (np.bool, np.uint16)](values: NDArray[T], radius: int) -> NDArray[T]:
    """Return the bitwise OR of the elements within `radius` rows and columns of each element."""
    result = values.copy()
    for view in (result, result.T) * radius:
        view[1:] |= view[:-1]
        view[:-1] |= view[1:]
    return result
