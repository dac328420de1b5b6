"""`fracas advise`: a creature's plans for a turn and its attacks, the best first."""

from typing import Annotated, Any

import typer

from fracas.analysis.formatting import format_count, format_percent
from fracas.cli import analysis_options
from fracas.cli.options import FileArgument
from fracas.cli.output import JsonOption, print_json, print_lines, render_histogram
from fracas.cli.progress import ProgressBar
lazy from fracas.analysis.advice.ranking import Advice
lazy from fracas.analysis.exact.action_odds import TargetOdds
lazy from fracas.analysis.reports.tables import TextTable
lazy from fracas.api import analysis
lazy from fracas.cli.sources import open_source

DEFAULT_TOP = 10


def advise_creature(
    file: FileArgument,
    actor: Annotated[str, typer.Argument(help="The creature to advise.")],
    by: Annotated[
        str,
        typer.Option(metavar="damage|down", help="Rank attacks by damage, or by creatures downed."),
    ] = "damage",
    top: Annotated[
        int,
        typer.Option(min=1, help="Maximum number of results to print. JSON output includes all."),
    ] = DEFAULT_TOP,
    json: JsonOption = False,
) -> None:
    """Give a creature's best plans for a turn, and rank its attacks by their exact odds."""
    criterion: Any = by.casefold()
    with open_source(file) as source, ProgressBar() as bar:
        advice = analysis.advise(source, actor, by=criterion, check_canceled=bar.refresh_bar)
    if json:
        print_json(advice.to_data())
    else:
        show_advice(advice, top)


def show_advice(advice: Advice, max_rows: int = DEFAULT_TOP) -> None:
    _show_attacks(advice, max_rows)
    if advice.plans:
        print_lines("", "The best plans for the whole turn, by what smart tactics weigh:")
    for number, plan in enumerate(advice.plans[:max_rows], 1):
        print_lines(f"{number:>3}. {', then '.join(plan.actions)}")
        for name, odds in plan.odds.targets.items():
            print_lines(f"       {name}: {_format_effects(odds, plan.odds.exact)}")


def _format_effects(odds: TargetOdds, exact: bool) -> str:
    parts = [f"hit {format_percent(odds.hit)}"] if odds.hit else []
    if odds.mean_damage:
        parts.append(f"damage {float(odds.mean_damage):.2f}")
    if healing := odds.means.get("mean_healing"):
        parts.append(f"healing {float(healing):.2f}")
    chances = {"down": odds.down, **odds.conditions}
    parts += [f"{name} {format_percent(chance)}" for name, chance in chances.items() if chance]
    return ", ".join(parts or ["unharmed"]) + ("" if exact else " (sampled)")


def _show_attacks(advice: Advice, max_rows: int) -> None:
    if not advice.choices:
        print_lines(f"{advice.actor} has no legal attack on an enemy from where it stands.")
        return
    choices = advice.choices[:max_rows]
    rows, count = [], format_count(len(advice.choices), "attack")
    for choice in choices:
        marker = "" if choice.odds.exact else "~"
        hit = max((odds.hit for odds in choice.odds.targets.values()), default=0)
        cells = format_percent(hit), f"{float(choice.damage):.2f}", f"{float(choice.down):.3f}"
        notes = [f"harms {', '.join(choice.allies)}"] if choice.allies else []
        if choice.alike:
            notes.append(f"and {len(choice.alike)} alike")
        rows.append((choice.action, *(marker + cell for cell in cells), "; ".join(notes)))
    heading = f"The best {len(choices)} of {count}" if len(choices) < len(advice.choices) else count
    print_lines(f"{heading}, as if the turn had just begun")
    analysis_options.print_table(TextTable(("action", "hit", "damage", "downs", ""), rows))
    print_lines("", "Damage and downs are means. Overkill is left out, and allies count against.")
    if any(choice.alike for choice in choices):
        print_lines("Attacks that are alike have the same odds. --json lists them.")
    if not all(choice.odds.exact for choice in choices):
        print_lines("Figures marked ~ are sampled: there are too many outcomes to follow them all.")
    if targets := choices[0].odds.targets:
        name, odds = max(targets.items(), key=lambda pair: pair[1].mean_damage)
        print_lines("", f"The best, against {name}:", render_histogram(odds.damage, "damage", 12))
