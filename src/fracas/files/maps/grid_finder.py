"""Ranks the likely grids of a picture, for the GM to choose from and correct."""

from math import isclose

from fracas.board import MAX_SIDE
from fracas.files.maps import grid_detection
from fracas.files.maps.grid_names import NamedGrid, parse_named_grids
from fracas.files.maps.pictures import GridLines
from fracas.files.pictures.resampling import resample_overview
from fracas.files.pictures.source import SourcePicture

_DEFAULT_SQUARE_COUNT = 30
_MAX_SUGGESTIONS = 5
_MARGIN_TOLERANCE = 0.15  # squares
#: The square sizes, in pixels, that map editors and virtual tabletops export by default.
_COMMON_SQUARES = (70, 140, 100, 256, 200, 150, 50, 72, 128, 300, 60, 64)
_COMMON_SQUARE_COUNTS = range(8, 81)


def suggest_grids(source: SourcePicture) -> list[GridLines]:
    """Return at least one grid, most likely first, from `source.name` and the drawn lines."""
    overview = resample_overview(source)
    scale = source.width / overview.width
    profiles = grid_detection.compute_edge_profiles(overview)
    detected = grid_detection.detect_grids(profiles)
    drawn = [_scale_grid(grid, scale, source) for grid in reversed(detected)]
    blank_margin = grid_detection.measure_blank_margin(profiles) * scale
    named = sorted(
        parse_named_grids(source.name, source.width, source.height),
        key=lambda grid: (not grid.is_likely, not _matches_margin(grid, blank_margin), grid.margin),
    )
    candidates = [
        *(
            _align_named_grid(named_grid, drawn_grid, source)
            for named_grid in named
            for drawn_grid in drawn
            if _is_same_size(named_grid.square, drawn_grid)
        ),
        # A count of squares overrules drawn lines, which may be a texture. A size in feet does not.
        *(GridLines(grid.square) for grid in named[:1] if grid.is_likely and not grid.is_feet),
        *drawn,
        *(GridLines(grid.square) for grid in named if grid.is_likely or not grid.margin),
        *(grid._replace(square=grid.square * 2) for grid in drawn[:1]),
        *(grid._replace(square=grid.square / 2) for grid in drawn if len(drawn) == 1),
    ]
    longest_side = max(source.width, source.height)
    minimum_square = max(2, longest_side / MAX_SIDE)
    candidates = [grid for grid in candidates if grid.square >= minimum_square] or [
        *map(GridLines, _list_common_squares(source)),
        GridLines(max(2, longest_side / _DEFAULT_SQUARE_COUNT)),
    ]
    grids: list[GridLines] = []
    for candidate in candidates:
        if not any(_is_same_size(candidate.square, grid) for grid in grids):
            grids.append(GridLines(*(round(value, 2) for value in candidate)))
    return grids[:_MAX_SUGGESTIONS]


def _scale_grid(grid: GridLines, scale: float, source: SourcePicture) -> GridLines:
    """Convert `grid` to source pixels, and round away errors below the detector's resolution."""
    square, tolerance = grid.square * scale, 1.5 * scale
    total_drift = abs(square - round(square)) * max(source.width, source.height) / square
    if total_drift < max(tolerance, square / 50):
        square = round(square)
    offsets = (offset * scale % square for offset in grid[1:])
    return GridLines(square, *(0 if min(n, square - n) <= tolerance else n for n in offsets))


def _list_common_squares(source: SourcePicture) -> list[int]:
    return [
        square
        for square in _COMMON_SQUARES
        if all(
            side % square == 0 and side // square in _COMMON_SQUARE_COUNTS
            for side in (source.width, source.height)
        )
    ]


def _is_same_size(square: float, grid: GridLines) -> bool:
    return isclose(square, grid.square, rel_tol=0.005)


def _matches_margin(grid: NamedGrid, blank_margin: float) -> bool:
    return abs(blank_margin / grid.square - grid.margin) < _MARGIN_TOLERANCE


def _align_named_grid(named: NamedGrid, drawn: GridLines, source: SourcePicture) -> GridLines:
    """Use the drawn lines' offsets, unless the named squares fill the picture's width exactly."""
    column_count = source.width / named.square
    if isclose(column_count, round(column_count)):
        return GridLines(named.square)
    return drawn._replace(square=named.square)
