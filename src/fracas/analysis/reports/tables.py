"""Results as tables of text, which the terminal and the reports both show."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fracas.analysis.exact.action_odds import Odds
from fracas.analysis.exact.fight_odds import FightOdds
from fracas.analysis.experiments.comparison import Comparison
from fracas.analysis.experiments.parameters import format_cell_values, format_value, is_action_path
from fracas.analysis.experiments.sweep import Sweep, SweepCell
from fracas.analysis.formatting import format_count, format_percent
from fracas.analysis.reports.orders import format_adopted_orders
from fracas.analysis.simulation.adventure import Adventure
from fracas.analysis.simulation.runner import Simulation
from fracas.analysis.simulation.statistics import Estimate
from fracas.analysis.simulation.usage import list_possessions, list_unused_possessions
from fracas.engine.state.scene import AnyScene
from fracas.errors import join_words


class TextTable(NamedTuple):
    """The first `name_columns` columns hold names, and the others numbers."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    name_columns: int = 1


def format_interval(bounds: Sequence[float]) -> str:
    return f"{100 * bounds[0]:.1f}–{100 * bounds[1]:.1f}%"


def build_outcome_table(result: Simulation) -> TextTable:
    rows = []
    for side, rate in result.wins.items():
        interval = format_interval(result.intervals[side])
        rows.append((side, format_percent(rate), interval, str(result.first_win.get(side, ""))))
    if result.draw:
        interval = format_interval(result.draw_interval)
        rows.append(("(draw)", format_percent(result.draw), interval, str(result.first_draw)))
    return TextTable(("side", "wins", "95% interval", "as in fight"), rows)


def build_creature_table(result: Simulation) -> TextTable:
    rows = []
    for name, record in result.combatants.items():
        damage = f"{record.mean_dealt:.1f}", f"{record.mean_taken:.1f}"
        hp_left = f"{record.mean_hp_left:.1f} of {result.spec.start.creatures[name].sheet.hp}"
        rows.append((name, record.side or "", *damage, format_percent(record.down.value), hp_left))
    return TextTable(("creature", "side", "deals", "takes", "goes down", "hp left"), rows, 2)


def build_usage_table(result: Simulation) -> TextTable:
    """Tabulate what each creature chose, what it had left, and what it owns but never chose."""
    start, rows = result.spec.start, []
    for name, record in result.combatants.items():
        used = [f"{form} {_format_mean_count(count)}" for form, count in record.used.items()]
        remaining = [
            f"{_humanize_id(label)} {supply.mean_left:.1f} of {supply.start}"
            for label, supply in record.supplies.items()
        ]
        possessions = list_possessions(start, start.creatures[name])
        unused = [*map(_humanize_id, list_unused_possessions(record, possessions))]
        lines = {"uses": used or ["nothing"], "has left": remaining, "never uses": unused}
        for index, (label, parts) in enumerate(line for line in lines.items() if line[1]):
            if record.side:
                rows.append(("" if index else name, label, "; ".join(parts)))
    return TextTable(("creature", "", "in a fight, on average"), rows, 3)


def build_optimal_table(result: FightOdds) -> TextTable:
    """Tabulate what the creatures that play `optimal` choose, and what they never do."""
    rows = []
    for name, (used, unused, untried) in result.optimal.items():
        taken = "; ".join(f"{form} {_format_mean_count(count)}" for form, count in used.items())
        rows.append((name, "uses", taken or "nothing"))
        if unused:
            rows.append(("", "never uses", "; ".join(unused)))
        if untried:
            rows.append(("", "not tried", "; ".join(untried)))
    return TextTable(("creature", "", "in a fight, playing its best"), rows, 3)


def format_region_limit(result: FightOdds) -> str:
    """Return a sentence on how far `optimal` could move the fight, or '' if it had no limit."""
    if result.margin is None:
        return ""
    distance_text = f"within {format_count(result.margin, 'square')} of" if result.margin else "on"
    return (
        f"Sidesteps and pushes were tried only {distance_text} the squares that ordinary play uses."
    )


def _format_mean_count(count: float) -> str:
    return "<0.01" if count < 0.005 else f"{count:.2f}" if count < 0.1 else f"{count:.1f}"


def _humanize_id(name: str) -> str:
    return name.partition(".")[0].replace("-", " ")


def format_variance_reduction(result: Simulation) -> str:
    if not result.luck_gain:
        return ""
    effective_size = format_count(int(float(f"{result.fights * result.luck_gain:.2g}")))
    return (
        "Luck is subtracted from the win rates, which are"
        f" as precise as a count of {effective_size}."
    )


def format_losses(result: Simulation) -> str:
    chances = ", ".join(f"{side} {format_percent(p)}" for side, p in result.any_down.items())
    return f"The chance that anybody ends down: {chances}."


def format_tactics(names: Mapping[str, str], scene: AnyScene) -> str:
    """Return a sentence that names each creature's tactics, by side if a side is uniform."""
    if len(set(names.values())) == 1:
        return f"Tactics: {next(iter(names.values()))}."
    members_by_tactics: dict[str, list[str]] = {}
    for name, tactics_name in names.items():
        side = scene.creatures[name].side
        is_uniform = all(
            names[other] == tactics_name for other in names if scene.creatures[other].side == side
        )
        members_by_tactics.setdefault(tactics_name, []).append(side if is_uniform else name)
    parts = (
        f"{tactics_name} for {', '.join(dict.fromkeys(members))}"
        for tactics_name, members in members_by_tactics.items()
    )
    return f"Tactics: {'; '.join(parts)}."


def list_order_notes(result: Simulation | Comparison | Sweep) -> list[str]:
    """Return sentences on the adopted orders. Variants with the same orders share a sentence."""
    samples: dict[str, Simulation | None]
    if isinstance(result, Adventure):
        samples = {f"fight {number}": stage for number, stage in enumerate(result.stages, 1)}
    elif isinstance(result, Simulation):
        samples = {"": result}
    elif isinstance(result, Comparison):
        samples = {"A": result.a, "B": result.b}
    else:
        samples = {f"({format_cell_values(cell.values)})": cell.sample for cell in result.cells}
    labels_by_text: dict[str, list[str]] = {}
    for label, sample in samples.items():
        if sample and sample.adopted_orders:
            text = format_adopted_orders(sample.adopted_orders, sample.spec.start)
            labels_by_text.setdefault(text, []).append(label)
    return [
        text
        if len(labels) == len(samples)
        else f"In {join_words(labels, 'and')}, {text[0].lower()}{text[1:]}"
        for text, labels in labels_by_text.items()
    ]


def format_unused_warning(result: Comparison | Sweep) -> str:
    """Return a warning if something that was varied was never used, else ''."""
    if not (names := [*map(_humanize_id, result.never_used)]):
        return ""
    return (
        f"Never used: {', '.join(names)}. The tactics chose {'them' if names[1:] else 'it'} "
        "in no fight, so these figures do not show what a player could gain."
    )


def format_fight_length(result: Simulation) -> str:
    low, high = result.mean_rounds_interval
    text = f"A fight lasts {result.mean_rounds:.2f} rounds on average ({low:.2f}–{high:.2f})."
    if result.stalemate:
        share, last = format_percent(result.stalemate), result.spec.last_round
        text += f" {share} were undecided after round {last}, and are draws."
    return text


def build_difference_table(result: Comparison) -> TextTable:
    a, b = result.a, result.b

    def format_rate_row(
        name: str, first: float, second: float, change: Estimate
    ) -> tuple[str, ...]:
        points, *bounds = (f"{100 * value:+.1f}" for value in change)
        return name, format_percent(first), format_percent(second), points, " to ".join(bounds)

    rows = [
        format_rate_row(f"{side} wins", a.wins.get(side, 0), b.wins.get(side, 0), change)
        for side, change in result.wins.items()
    ]
    if a.draw or b.draw:
        rows.append(format_rate_row("draws", a.draw, b.draw, result.draw))
    change_text, *bounds = (f"{value:+.2f}" for value in result.mean_rounds)
    rows.append(
        ("rounds", f"{a.mean_rounds:.2f}", f"{b.mean_rounds:.2f}", change_text, " to ".join(bounds))
    )
    return TextTable(("", "A", "B", "B − A", "95% interval"), rows)


def format_verdict(result: Comparison) -> str:
    side, change = max(result.wins.items(), key=lambda pair: round(pair[1].value, 12))
    if change.low > 0:
        return f"B favours {side}, by {100 * change.value:.1f} points."
    side, change = min(result.wins.items(), key=lambda pair: pair[1].value)
    if change.high < 0:
        return f"B sets {side} back, by {-100 * change.value:.1f} points."
    return "These fights show no change in who wins. More fights would narrow the interval."


def build_sweep_table(result: Sweep) -> TextTable:
    paths = [*result.vary]
    if result.action:
        rows = [
            (*_format_cell_labels(cell), *row)
            for cell in result.cells
            for row in _format_target_rows(cell)
        ]
        return TextTable((*paths, "target", "hit", "mean damage", "down"), rows, len(paths) + 1)
    sides = [*dict.fromkeys(side for cell in result.cells for side in cell.wins)]
    rows = [
        (*_format_cell_labels(cell), *_format_win_columns(cell, sides)) for cell in result.cells
    ]
    return TextTable((*paths, *sides, "draw", "rounds"), rows, len(paths))


def _format_cell_labels(cell: SweepCell) -> list[str]:
    return [*map(format_value, cell.values.values())]


def _format_target_rows(cell: SweepCell) -> list[tuple[str, ...]]:
    if not isinstance(odds := cell.result, Odds):
        return [(f"illegal: {cell.illegal}", "", "", "")]
    prefix = "" if odds.exact else "~"
    rows: list[tuple[str, ...]] = []
    for name, target in odds.targets.items():
        hit, down = (prefix + format_percent(chance) for chance in (target.hit, target.down))
        rows.append((name, hit, f"{prefix}{float(target.mean_damage):.2f}", down))
    return rows or [("nobody", "", "", "")]


def _format_win_columns(cell: SweepCell, sides: Sequence[str]) -> list[str]:
    result, sample = cell.result, cell.sample
    assert result and not isinstance(result, Odds)
    columns = []
    for side in sides:
        text = format_percent(result.wins[side]) if side in result.wins else ""
        if sample and text:
            low, high = sample.intervals[side]
            text += f" ±{50 * (high - low):.1f}"
        columns.append(text)
    return [*columns, format_percent(result.draw), f"{result.mean_rounds:.2f}"]


def format_sweep_method(result: Sweep) -> str:
    """Return a sentence that says whether the sweep is exact or sampled."""
    if not result.cells:
        return "No cell was completed"
    if result.action:
        is_sampled = any(cell.result and not cell.result.exact for cell in result.cells)
        caveat = ", but sampled where marked ~" if is_sampled else ""
        subject = "each action" if is_action_path(result.action) else f"'{result.action}'"
        return f"Exact odds of {subject}{caveat}"
    if not (samples := [cell.sample for cell in result.cells if cell.sample]):
        return "Exact odds of the whole fight"
    first = samples[0]
    text = f"{format_count(first.fights)} a cell, seed {first.seed}; ± is half a 95% interval"
    return text if len(samples) == len(result.cells) else f"Exact odds, or else {text}"


def format_sweep_match(result: Sweep) -> str:
    if not (match := result.until):
        return ""
    nearest = f"{next(iter(result.vary))}={format_value(match.value)}"
    rate_text = f"{match.side} wins {format_percent(match.rate)}"
    if match.reached:
        return f"{nearest} comes nearest to {format_percent(match.target)}: {rate_text}."
    target = format_percent(match.target)
    return f"No value tried reaches {target}. At the nearest, {nearest}, {rate_text}."
