"""`fracas export`: a fight as JSON, as Markdown, as a roster or as a new encounter."""

import re
import sys
from json import dumps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from fracas.cli.options import AsSideOption, FightArgument
from fracas.cli.output import JsonOption, print_file, print_json, print_lines
from fracas.errors import InputError, format_suggestion
lazy from fracas.api.fight import Fight
lazy from fracas.cli.commands.fight import describe_entries
lazy from fracas.cli.render.status import format_hp, format_status, list_conditions
lazy from fracas.cli.saving import write_file
lazy from fracas.engine.events.rendering import Events
lazy from fracas.engine.events.summary import Summary
lazy from fracas.engine.model.fields import sanitize_line
lazy from fracas.files.encounters.export import export_encounter
lazy from fracas.files.fights.database import is_fight_file
lazy from fracas.files.rosters.rows import write_roster

_SUFFIXES = {"json": "json", "csv": "csv", "xlsx": "xlsx", "md": "markdown", "markdown": "markdown"}
_SUFFIXES |= {"yaml": "encounter", "yml": "encounter"}
_FORMATS = _SUFFIXES | {"encounter": "encounter", "roster": "csv"}


def export_fight(
    path: FightArgument,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write here; its suffix gives the format."),
    ] = None,
    form: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="json, markdown, csv, xlsx or encounter."),
    ] = None,
    roster_side: Annotated[
        str | None,
        Option("--side", metavar="SIDE", help="A roster of all this side, the fallen too."),
    ] = None,
    side: AsSideOption = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the output file.")] = False,
    json: JsonOption = False,
) -> None:
    """Write out a fight: its story, its survivors, or its position.

    JSON and Markdown hold the state and the log. CSV and XLSX hold a side, or all who are up, as
    a roster for the next fight. An encounter starts from where this fight stands.
    """
    form = _resolve_format(form, output, json)
    if roster_side is not None and form not in ("csv", "xlsx"):
        raise InputError("--side is for a roster (csv or xlsx); --as gives one side's view")
    if side is not None and form not in ("json", "markdown"):
        raise InputError("--as is for json and markdown; --side gives one side's roster")
    with Fight.open(path) as fight, fight.held():
        if output is None and form == "json":
            return print_json(_describe_fight(fight, side))
        content = _render_content(fight, form, side, roster_side)
    if output is None:
        if form == "xlsx" and sys.stdout.isatty():
            raise InputError("cannot print a workbook to a terminal; add --output FILE.xlsx")
        print_file(content)
        return
    if output.exists() and (is_fight_file(output) or not output.is_file()):
        raise InputError(f"{output} is a fight file or not a regular file; it was not overwritten")
    if output.exists() and not overwrite:
        raise InputError(f"{output} already exists; --overwrite replaces it")
    write_file(output, content, overwrite)
    print_json({"file": str(output), "format": form}) if json else print_lines(f"Wrote {output}.")


def _resolve_format(requested: str | None, output: Path | None, json: bool) -> str:
    implied = _SUFFIXES.get(output.suffix[1:].casefold()) if output else "json" if json else None
    if requested is None:
        if output and not implied and not json:
            remedy = f"set --format or use .{', .'.join(_SUFFIXES)}"
            raise InputError(f"cannot infer the format of {output.name}; {remedy}")
        return implied or "json"
    if (format_name := _FORMATS.get(requested.casefold())) is None:
        hint = format_suggestion(requested, _FORMATS)
        raise InputError(f"there is no format {requested[:80]!r}{hint}")
    if implied not in (None, format_name) and (requested.casefold(), implied) != ("roster", "xlsx"):
        raise InputError(f"--format {requested} is incompatible with {output or '--json'}")
    return implied or format_name


def _render_content(
    fight: Fight, format_name: str, side: str | None, roster_side: str | None
) -> str | bytes:
    if format_name == "json":
        return dumps(_describe_fight(fight, side), indent=2) + "\n"
    if format_name == "markdown":
        return _render_markdown(fight, side)
    if format_name == "encounter":
        return export_encounter(fight.scene, fight.picture)
    scene = fight.scene if roster_side is None else fight.copy_scene_with_removed()
    return write_roster(scene, format_name, roster_side)


def _describe_fight(fight: Fight, side: str | None) -> dict[str, Any]:
    # The seed would tell a player every roll to come.
    gm_data = {"seed": fight.seed, "encounter": fight.encounter.source} if side is None else {}
    return fight.state(side) | gm_data | {"entries": describe_entries(fight.log(side))}


def _render_markdown(fight: Fight, side: str | None) -> str:
    state = fight.state(side)
    lines = [f"# {_escape_markdown(state['name'])}", "", _escape_markdown(format_status(state)), ""]
    lines += ["| creature | side | at | hp | conditions |", "|---|---|---|---|---|"]
    for combatant in state["combatants"].values():
        cells = [combatant[key] for key in ("name", "side", "at")]
        cells += [format_hp(combatant), ", ".join(list_conditions(combatant))]
        lines.append(f"| {' | '.join(_escape_markdown(cell or '') for cell in cells)} |")
    is_in_list = False
    for event in Events.from_parts(entry.events for entry in fight.log(side)).iter_with_summaries():
        if isinstance(event, Summary):
            if not event.is_only_a_move:
                lines += ["", _escape_markdown(event.text)]
            continue
        text, rule = _escape_markdown(event.text), _escape_markdown(event.citation)
        if event.kind == "turn":
            lines += ["", f"## {text}"]
        elif event.kind == "action":
            lines += ["", f"**{text}** — *{rule}*"]
        else:
            if not is_in_list:
                lines.append("")
            lines.append(f"- **{_escape_markdown(event.label)}** {text} — *{rule}*")
        is_in_list = event.kind not in ("turn", "action")
    return "\n".join(lines) + "\n"


def _escape_markdown(text: str) -> str:
    """Escape `text` so that it produces no markup, HTML or link."""
    return re.sub(r"[\\`*_\[\]<>|~&#$@]|:(?=//)|(?<=www)\.", r"\\\g<0>", sanitize_line(text))
