"""The charts of a report, each as SVG."""

import io
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from itertools import cycle
from math import ceil
from typing import Any, NamedTuple

import matplotlib
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from fracas.analysis.simulation.statistics import Estimate
from fracas.board import Board, Square, Terrain, format_square

#: Okabe and Ito's colours, which stay apart for colour-blind readers.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
NEUTRAL_COLOR = "#888888"
FIGURE_WIDTH = 9.0
MAX_HISTOGRAM_BINS = 40
_STYLE: Any = {
    # Names are not formulas, and browser fonts cover more scripts than Matplotlib's.
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "fracas",
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}
_TERRAIN_COLORS = {
    "wall": "#3a3a3a",
    "door": "#9a6b3c",
    "forcefield": "#b79ad6",
    "smoke": "#cfcfcf",
    "low-cover": "#a9a48f",
    "difficult": "#cfe3e8",
}


class Series(NamedTuple):
    name: str
    color: str
    #: By x coordinate.
    points: Mapping[Any, Estimate]


def assign_colors(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(names, cycle(PALETTE), strict=False))


def _render_as_svg[**P](draw: Callable[P, Figure]) -> Callable[P, bytes]:
    @wraps(draw)
    def render_svg(*args: P.args, **kwargs: P.kwargs) -> bytes:
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
            # Matplotlib warns of glyphs that only the browser has.
            warnings.simplefilter("ignore", UserWarning)
            buffer = io.BytesIO()
            draw(*args, **kwargs).savefig(buffer, format="svg", metadata={"Date": None}, dpi=150)
        return buffer.getvalue()

    return render_svg


def _truncate_label(text: str) -> str:
    return text if len(text) <= 32 else text[:31] + "…"


def _create_panels(count: int, columns: int, height: float) -> tuple[Figure, list[Any]]:
    columns = min(count, columns)
    rows = ceil(count / columns)
    figure = Figure(figsize=(FIGURE_WIDTH, rows * height + 0.4))
    panels = list(figure.subplots(rows, columns, squeeze=False).flat)
    for unused in panels[count:]:
        unused.remove()
    return figure, panels[:count]


@_render_as_svg
def draw_intervals(rows: Sequence[tuple[str, str, Estimate]], is_change: bool = False) -> Figure:
    """Draw a bar with its interval for each rate or, with `is_change`, each difference."""
    figure, (panel,) = _create_panels(1, 1, 0.3 * len(rows) + 0.2)
    for y, (_, color, rate) in enumerate(rows):
        panel.barh(y, rate.value, 0.6, color=color, alpha=0.75)
        panel.plot(rate.interval, [y, y], color="black", marker="|", linewidth=1)
    panel.set_yticks(range(len(rows)), [_truncate_label(name) for name, _, _ in rows])
    panel.invert_yaxis()
    panel.xaxis.set_major_formatter(PercentFormatter(1))
    if is_change:
        widest = 1.15 * max(abs(end) for _, _, rate in rows for end in rate.interval)
        panel.set_xlim(-widest, widest)
        panel.axvline(0, color=NEUTRAL_COLOR, linewidth=0.8)
    else:
        panel.set_xlim(0, 1)
    return figure


@_render_as_svg
def draw_histograms(
    distributions: Sequence[tuple[str, str, Mapping[int, float]]], x_label: str
) -> Figure:
    """Draw a panel for each (name, color, distribution), on a shared x scale."""
    values = [value for _, _, shares in distributions for value in shares] or [0]
    low, high = min(0, *values), max(values)
    step = ceil((high - low + 1) / MAX_HISTOGRAM_BINS)
    edges = [edge - 0.5 for edge in range(low, high + step + 1, step)]
    figure, panels = _create_panels(len(distributions), 4, 1.6)
    for panel, (name, color, shares) in zip(panels, distributions, strict=True):
        panel.hist([*shares], edges, weights=[*shares.values()], color=color, histtype="stepfilled")
        panel.set_title(_truncate_label(name))
        panel.xaxis.set_major_locator(
            MaxNLocator(5 if len(distributions) > 2 else 12, integer=True)
        )
        panel.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5]))
        panel.yaxis.set_major_formatter(PercentFormatter(1, 0))
    figure.supxlabel(x_label, fontsize=9)
    return figure


@_render_as_svg
def draw_curves(
    charts: Sequence[tuple[str, Sequence[Series], bool]],
    x_label: str,
    names: Sequence[str] = (),
    goal: float | None = None,
) -> Figure:
    """Draw a panel of lines with intervals for each (title, series, is_rate).

    With `names`, the x coordinates are their indexes, and points are not joined.
    """
    figure, panels = _create_panels(len(charts), 2, 3.2)
    for panel, (title, lines, is_rate) in zip(panels, charts, strict=True):
        handles = []
        for index, line in enumerate(lines):
            xs = sorted(line.points)
            value, low, high = ([line.points[x][part] for x in xs] for part in range(3))
            if names:
                xs = [x + (index - (len(lines) - 1) / 2) * 0.3 / len(lines) for x in xs]
                panel.vlines(xs, low, high, color=line.color)
            else:
                panel.fill_between(xs, low, high, color=line.color, alpha=0.18, linewidth=0)
            style = ("o" if len(xs) <= 30 or names else "") + ("" if names else "-")
            handles += panel.plot(xs, value, style, color=line.color, markersize=4)
        panel.legend(handles, [_truncate_label(line.name) for line in lines])
        panel.set(title=title, xlabel=x_label)
        panel.grid(axis="y", alpha=0.3)
        if names:
            rotation = 30 * (sum(map(len, names)) > 45)
            panel.set_xticks(range(len(names)), [*map(_truncate_label, names)], rotation=rotation)
            panel.set_xlim(-0.5, len(names) - 0.5)
        elif all(isinstance(x, int) for line in lines for x in line.points):
            panel.xaxis.set_major_locator(MaxNLocator(integer=True))
        if is_rate:
            panel.set_ylim(-0.02, 1.02)
            panel.yaxis.set_major_formatter(PercentFormatter(1))
            if goal is not None:
                panel.axhline(goal, color=NEUTRAL_COLOR, linestyle="--", linewidth=1)
    return figure


@_render_as_svg
def draw_heatmap(
    title: str, axes: Mapping[str, Sequence[str]], cells: Sequence[Sequence[float]], is_rate: bool
) -> Figure:
    """Draw `cells` with the first of `axes` as rows. A missing value is NaN."""
    (y_label, rows), (x_label, columns) = axes.items()
    figure, (panel,) = _create_panels(1, 1, min(7.0, 1.2 + 0.35 * len(rows)))
    maximum = 1 if is_rate else max((v for row in cells for v in row if v > 0), default=1)
    image = panel.imshow(
        cells, cmap="Blues", vmin=0, vmax=maximum, aspect="auto", interpolation="none"
    )
    figure.colorbar(image, format=PercentFormatter(1) if is_rate else None)
    for axis, names in ((panel.xaxis, columns), (panel.yaxis, rows)):
        tick_step = ceil(len(names) / 20)
        axis.set_ticks(range(0, len(names), tick_step), [*map(_truncate_label, names[::tick_step])])
    panel.set(title=title, xlabel=x_label, ylabel=y_label)
    if max(len(rows), len(columns)) <= 16:
        for y, row in enumerate(cells):
            for x, value in ((x, value) for x, value in enumerate(row) if value >= 0):
                text = f"{value:.0%}" if is_rate else f"{value:.1f}"
                color = "white" if value > 0.55 * maximum else "black"
                panel.text(x, y, text, ha="center", va="center", color=color)
    return figure


@_render_as_svg
def draw_fall_map(
    board: Board, sides: Sequence[tuple[str, str, Mapping[Square, float], Sequence[Square]]]
) -> Figure:
    """For each side, draw the map, its start squares, and its defeat rate on each square."""
    squares = [square for *_, rates, starts in sides for square in (*rates, *starts)] or [(0, 0)]
    (left, right), (top, bottom) = (
        (max(0, min(coordinates) - 20), min(size, max(coordinates) + 21))
        for coordinates, size in zip(
            zip(*squares, strict=True), (board.width, board.height), strict=True
        )
    )
    width, height = right - left, bottom - top
    ground = [
        [_get_terrain_color(board.get_terrain((x, y))) for x in range(left, right)]
        for y in range(top, bottom)
    ]
    column_count = 2 if width < 3 * height and len(sides) > 1 else 1
    panel_height = min(5.0, (FIGURE_WIDTH / column_count - 0.4) * height / width)
    figure, panels = _create_panels(len(sides), column_count, panel_height + 0.3)
    square = max(3.0, 72 * panel_height / height)
    max_rate = max((rate for *_, rates, _ in sides for rate in rates.values()), default=1)
    for panel, (name, color, rates, starts) in zip(panels, sides, strict=True):
        panel.imshow(ground, extent=(left, right, bottom, top), interpolation="none")
        doors = [door.segment for door in board.doors if door.segment]
        for segments, line_color in (
            (board.walls, _TERRAIN_COLORS["wall"]),
            (doors, _TERRAIN_COLORS["door"]),
        ):
            ends = (segment.to_squares() for segment in segments)
            panel.add_collection(LineCollection([[e[:2], e[2:]] for e in ends], colors=line_color))
        sizes = [square**2 * rate / max_rate for rate in rates.values()]
        panel.scatter(*_list_centers(rates), sizes, color, alpha=0.75, linewidths=0)
        panel.scatter(*_list_centers(starts), (square / 3) ** 2, "black", marker="x", linewidths=1)
        panel.set(title=_truncate_label(name), xlim=(left, right), ylim=(bottom, top))
        columns = FuncFormatter(lambda x, _: format_square((int(x), 0)).rstrip("1"))
        rows = FuncFormatter(lambda y, _: str(int(y) + 1))
        for axis, low, high, names in (
            (panel.xaxis, left, right, columns),
            (panel.yaxis, top, bottom, rows),
        ):
            axis.set_ticks([i + 0.5 for i in range(low, high, ceil((high - low) / 24))])
            axis.set_major_formatter(names)
        panel.tick_params(length=0, labelsize=7)
        panel.spines[:].set(visible=True, color="#bbbbbb")
    return figure


def _get_terrain_color(terrain: Terrain) -> tuple[float, float, float]:
    return to_rgb(_TERRAIN_COLORS.get(terrain.name, "#ece5d2" if terrain.height else "#fafaf7"))


def _list_centers(squares: Iterable[Square]) -> tuple[list[float], list[float]]:
    return [x + 0.5 for x, _ in squares], [y + 0.5 for _, y in squares]
