"""Renders a result as one self-contained HTML page with no scripts."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from html import escape
from math import nan
from typing import Any

from fracas.analysis.experiments.comparison import Comparison
from fracas.analysis.experiments.parameters import format_cell_values, format_value
from fracas.analysis.experiments.sweep import Sweep, SweepCell
from fracas.analysis.formatting import format_count
from fracas.analysis.intervals import compute_wilson_interval
from fracas.analysis.reports import charts, tables
from fracas.analysis.reports.charts import NEUTRAL_COLOR, Series
from fracas.analysis.simulation.runner import Simulation
from fracas.analysis.simulation.statistics import Estimate
from fracas.board import parse_square

#: The limits of a chart. Tables are never truncated.
MAX_PANELS, MAX_LINES = 24, 7
#: By the statistic that a sweep charts: its title, and whether it is a rate.
_SWEEP_STATISTICS = {
    "wins": ("Wins", True),
    "mean_damage": ("Mean damage", False),
    "hit": ("Hit", True),
    "down": ("Down", True),
}

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff;
       max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { margin-bottom: 0 }
h2 { margin: 2.2rem 0 .3rem; font-size: 1.2rem }
p { margin: .3rem 0 .8rem }
img { width: 100% }
div { overflow-x: auto; margin: .8rem 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .8rem; text-align: right; border-bottom: 1px solid #ddd }
.name { text-align: left }
</style>"""


def render_report(result: Simulation | Sweep | Comparison) -> str:
    if isinstance(result, Simulation):
        title, body = result.spec.encounter.name, _render_simulation(result)
    elif isinstance(result, Sweep):
        title, body = result.name, _render_sweep(result)
    else:
        names = dict.fromkeys(simulation.spec.encounter.name for simulation in (result.a, result.b))
        title, body = " and ".join(names), _render_comparison(result)
    heading = _render_tag("title", title), _render_tag("h1", title)
    return "\n".join([_HEAD, *heading, *body, "</html>\n"])


def _render_tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _render_table(table: tables.TextTable) -> str:
    def render_row(tag: str, texts: Sequence[str]) -> str:
        cells = ""
        for index, text in enumerate(texts):
            attribute = ' class="name"' if index < table.name_columns else ""
            cells += f"<{tag}{attribute}>{escape(text)}</{tag}>"
        return f"<tr>{cells}</tr>\n"

    rows = "".join(render_row("td", values) for values in table.rows)
    return f"<div><table>\n{render_row('th', table.headings)}{rows}</table></div>"


def _render_image(svg: bytes, alt: str) -> str:
    return f'<img alt="{escape(alt)}" src="data:image/svg+xml;base64,{b64encode(svg).decode()}">'


def _render_run_settings(result: Simulation) -> str:
    ruleset = result.spec.encounter.ruleset.name
    text = f"{format_count(result.fights)} under {ruleset}, seed {result.seed}"
    stopped = ", stopped early" if result.stopped else ""
    tactics_text = tables.format_tactics(result.tactics, result.spec.start)
    return _render_tag("p", f"{text}{stopped}. Intervals are 95% ones. {tactics_text}")


def _render_order_notes(result: Simulation | Sweep | Comparison) -> list[str]:
    return [_render_tag("p", note) for note in tables.list_order_notes(result)]


def _render_simulation(result: Simulation) -> Iterator[str]:
    colors = charts.assign_colors(result.wins)
    yield _render_run_settings(result)
    yield from _render_order_notes(result)
    yield _render_tag("h2", "Who wins")
    yield _render_table(tables.build_outcome_table(result))
    summary = f"{tables.format_fight_length(result)} {tables.format_variance_reduction(result)}"
    yield _render_tag("p", summary.strip())
    lines = [
        Series(side, colors[side], _compute_win_curve(result, side))
        for side in [*result.wins][:MAX_LINES]
    ]
    yield _render_image(charts.draw_curves([("Has won by", lines, True)], "round"), "Win curves")
    yield _render_tag("h2", "Each creature")
    yield _render_tag("p", "Mean damage in a fight, and the chance of being down when it ends.")
    yield _render_table(tables.build_creature_table(result))
    yield _render_tag("p", tables.format_losses(result))
    records = [(n, colors[r.side], r) for n, r in result.combatants.items() if r.side][:MAX_PANELS]
    down_rates = [(name, color, record.down) for name, color, record in records]
    yield _render_image(charts.draw_intervals(down_rates), "The chance of going down")
    yield _render_tag("h2", "What they use")
    yield _render_table(tables.build_usage_table(result))
    for direction in ("dealt", "taken"):
        damage_distributions = [
            (name, color, getattr(record, direction)) for name, color, record in records
        ]
        svg = charts.draw_histograms(damage_distributions, f"damage {direction} in a fight")
        yield _render_tag("h2", f"Damage {direction}")
        yield _render_image(svg, f"Damage {direction}")
    yield from _render_fall_map(result, colors, "Where they fall")


def _compute_win_curve(result: Simulation, side: str) -> dict[int, Estimate]:
    """Return, by round, the fraction of all fights that `side` has won by its end."""
    rate, points = 0.0, {}
    for number in range(min(result.rounds, default=1) - 1, max(result.rounds, default=1) + 1):
        rate = min(1.0, rate + result.winning_rounds.get(side, {}).get(number, 0.0))
        points[number] = Estimate(rate, *compute_wilson_interval(rate, result.fights))
    return points


def _render_fall_map(result: Simulation, colors: Mapping[str, str], heading: str) -> Iterator[str]:
    start = result.spec.start
    sides = [
        (
            side,
            colors[side],
            {parse_square(name): rate for name, rate in squares.items()},
            [creature.at for creature in start.creatures.values() if creature.side == side],
        )
        for side, squares in [*result.falls.items()][:MAX_LINES]
    ]
    yield _render_tag("h2", heading)
    yield _render_tag(
        "p", "A disc's area is how often a creature goes down there. Each × is a start."
    )
    svg = charts.draw_fall_map(start.board, sides)
    yield _render_image(svg, "The map, with where each side falls")


def _render_comparison(result: Comparison) -> Iterator[str]:
    colors, variants = charts.assign_colors(result.wins), {"A": result.a, "B": result.b}
    variant_colors = charts.assign_colors(variants) | {"A": NEUTRAL_COLOR}
    yield _render_run_settings(result.a)
    yield from _render_order_notes(result)
    yield _render_tag("h2", "What changes from A to B")
    yield _render_tag(
        "p", f"Each fight was played both ways with the same dice. {tables.format_verdict(result)}"
    )
    yield _render_table(tables.build_difference_table(result))
    if warning := tables.format_unused_warning(result):
        yield _render_tag("p", warning)
    changes = [(side, colors[side], change) for side, change in result.wins.items()][:MAX_PANELS]
    svg = charts.draw_intervals(changes, is_change=True)
    yield _render_image(svg, "The change in each win rate")
    panels = []
    for side in [*result.wins][:MAX_LINES]:
        curves = {key: _compute_win_curve(variant, side) for key, variant in variants.items()}
        lines = [Series(key, variant_colors[key], curve) for key, curve in curves.items()]
        panels.append((f"{side} has won by", lines, True))
    yield _render_image(charts.draw_curves(panels, "round"), "Win curves")
    for key, simulation in variants.items():
        yield _render_tag("h2", f"Each creature in {key}: {simulation.spec.encounter.name}")
        yield _render_table(tables.build_creature_table(simulation))
        tactics_text = tables.format_tactics(simulation.tactics, simulation.spec.start)
        yield _render_tag("p", f"{tables.format_losses(simulation)} {tactics_text}")
        yield _render_table(tables.build_usage_table(simulation))
        distributions = [
            (n, colors[r.side], r.taken) for n, r in simulation.combatants.items() if r.side
        ]
        svg = charts.draw_histograms(distributions[:MAX_PANELS], "damage taken")
        yield _render_image(svg, "Damage taken")
        yield from _render_fall_map(simulation, colors, f"Where they fall in {key}")


def _render_sweep(result: Sweep) -> Iterator[str]:
    stopped = " It was stopped early." if result.stopped else ""
    yield _render_tag("p", f"{tables.format_sweep_method(result)}.{stopped}")
    yield from _render_order_notes(result)
    if warning := tables.format_unused_warning(result):
        yield _render_tag("p", warning)
    if result.until:
        yield _render_tag("p", tables.format_sweep_match(result))
    all_names = (*(cell.wins or cell.targets) for cell in result.cells)
    names = [*dict.fromkeys(all_names)][:MAX_LINES]
    statistics = ("mean_damage", "hit", "down") if result.action else ("wins",)
    if names:
        render = _render_grids if len(result.vary) > 1 else _render_curves
        yield from render(result, names, statistics)
    colors = charts.assign_colors(names)
    distributions = [
        (f"{format_cell_values(cell.values)}: {name}", colors.get(name, NEUTRAL_COLOR), shares)
        for cell in result.cells
        for name, odds in cell.targets.items()
        if (shares := {value: float(p) for value, p in odds.damage.items()})
    ]
    if 0 < len(distributions) <= MAX_PANELS:
        yield _render_tag("h2", "Damage")
        svg = charts.draw_histograms(distributions, "damage")
        yield _render_image(svg, "The distribution of damage")
    yield _render_tag("h2", "Every cell")
    yield _render_table(tables.build_sweep_table(result))


def _collect_points(
    cells: Sequence[SweepCell], path: str, ticks: Sequence[str], statistic: str, name: str
) -> dict[Any, Estimate]:
    pairs = ((cell.values[path], cell.find_estimate(statistic, name)) for cell in cells)
    return {ticks.index(format_value(x)) if ticks else x: point for x, point in pairs if point}


def _list_tick_labels(values: Sequence[Any]) -> list[str]:
    """Return the labels of an axis, or an empty list if its `values` are numbers."""
    is_numeric = all(type(value) in (int, float) for value in values)
    return [] if is_numeric else [*map(format_value, values)]


def _render_curves(result: Sweep, names: Sequence[str], statistics: Sequence[str]) -> Iterator[str]:
    ((path, values),) = result.vary.items()
    ticks, colors = _list_tick_labels(values), charts.assign_colors(names).items()
    panels = []
    for statistic in statistics:
        title, is_rate = _SWEEP_STATISTICS[statistic]
        collect = partial(_collect_points, result.cells, path, ticks, statistic)
        lines = [Series(name, color, collect(name)) for name, color in colors]
        panels.append((title, lines, is_rate))
    goal = result.until.target if result.until else None
    svg = charts.draw_curves(panels, path, ticks, goal)
    yield _render_image(svg, f"The figures below against {path}")


def _render_grids(result: Sweep, names: Sequence[str], statistics: Sequence[str]) -> Iterator[str]:
    (path, values), (second_path, second_values) = result.vary.items()
    title, is_rate = _SWEEP_STATISTICS[statistic := statistics[0]]
    ticks, width = _list_tick_labels(values), len(second_values)
    if width <= MAX_LINES:
        colors = charts.assign_colors(format_cell_values({second_path: v}) for v in second_values)
        panels = []
        for name in names:
            lines = []
            for index, (key, color) in enumerate(colors.items()):
                points = _collect_points(result.cells[index::width], path, ticks, statistic, name)
                lines.append(Series(key, color, points))
            panels.append((f"{title}: {name}", lines, is_rate))
        yield _render_image(charts.draw_curves(panels, path, ticks), f"{title} against {path}")
    axes = {key: [*map(format_value, axis_values)] for key, axis_values in result.vary.items()}
    for name in names:
        estimates = (cell.find_estimate(statistic, name) for cell in result.cells)
        numbers = [estimate.value if estimate else nan for estimate in estimates]
        numbers += [nan] * (len(values) * width - len(numbers))
        grid = [numbers[start : start + width] for start in range(0, len(numbers), width)]
        caption = f"{title}: {name}"
        yield _render_image(charts.draw_heatmap(caption, axes, grid, is_rate), caption)
