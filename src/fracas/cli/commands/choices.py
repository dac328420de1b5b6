"""`fracas choices`: what a creature may do."""

from typing import Annotated

import typer

from fracas.cli.options import FileArgument
from fracas.cli.output import JsonOption, create_table, print_json, print_lines
lazy from fracas.analysis.advice.choices import ChoiceList
lazy from fracas.api import loading
lazy from fracas.cli.sources import open_source


def print_choices(
    file: FileArgument,
    actor: Annotated[str, typer.Argument(help="The creature whose choices to list.")],
    barred: Annotated[
        bool, typer.Option("--barred", help="Also list illegal actions, with the reason for each.")
    ] = False,
    side: Annotated[str | None, typer.Option(help="List only what this side knows of.")] = None,
    json: JsonOption = False,
) -> None:
    """List what a creature may do from where it stands, as if its turn had just begun."""
    with open_source(file) as source:
        result = loading.choices(source, actor, side=side)
    if json:
        print_json(result.to_data())
    else:
        show_choices(result, barred or not result.choices)


def show_choices(result: ChoiceList, barred: bool = False) -> None:
    """Print one row per form. A form with several targets shows the nearest."""
    rows = create_table("choice", "costs", "type", "or on")
    forms: dict[tuple[str, str, str], list[str]] = {}
    for choice in result:
        if choice.opted or choice.variant:
            continue
        actions = forms.setdefault((choice.verb, choice.label, choice.cost), [])
        actions.append(choice.target if actions and choice.target else choice.action)
    for (_, label, cost), (action, *targets) in forms.items():
        suffix = f" and {len(targets) - 3} more" if len(targets) > 3 else ""
        rows.add_row(label, cost, action, ", ".join(targets[:3]) + suffix)
    print_lines(rows if forms else f"{result.actor} can do nothing.")
    _show_opt_ins(result)
    _show_variants(result)
    if barred and result.barred:
        rows = create_table("barred", "because")
        for choice in result.barred:
            refusal = choice.refusal or {}
            if not (choice.opted or choice.variant):
                rows.add_row(choice.label, f"{refusal['error']} ({refusal['rule']})")
        print_lines("", rows)


def _show_opt_ins(result: ChoiceList) -> None:
    """Print one row per opt-in, however many attacks it applies to."""
    rows = create_table("an attack may add", "type", "which is")
    opt_ins = {opt_in["id"]: opt_in for choice in result for opt_in in choice.opt_ins}
    for name, opt_in in opt_ins.items():
        label, maximum = opt_in["label"], opt_in["most"]
        if maximum:
            label, name = f"{label}, up to {maximum}", f"{name}({maximum})"
        rows.add_row(label, f"with={name}", opt_in["text"])
    if opt_ins:
        print_lines("", rows)


def _show_variants(result: ChoiceList) -> None:
    """Print one row per variant, with its first action as the example."""
    examples: dict[str, str] = {}
    for choice in result:
        if choice.variant:
            examples.setdefault(choice.variant, choice.action)
    if examples:
        print_lines("", create_table("a choice may also be", "as in", rows=examples.items()))
