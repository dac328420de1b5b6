"""The commands for writing encounters: new, import, check, schema and stock."""

import sys
from collections import Counter
from json import dumps
from pathlib import Path
from typing import Annotated, Any

from rich.text import Text
from typer import Argument, Exit, Option

from fracas.cli.options import FileArgument, RulesetArgument
from fracas.cli.output import (
    JsonOption,
    create_table,
    print_file,
    print_json,
    print_lines,
    quote_argument,
)
from fracas.errors import FileError, InputError, format_suggestion
lazy from fracas.api.fight import Fight
lazy from fracas.cli.saving import write_file
lazy from fracas.cli.sources import load_state, open_source
lazy from fracas.engine.model.fields import slugify_name
lazy from fracas.engine.ruleset import load_ruleset
lazy from fracas.files.encounters import schema as schemas
lazy from fracas.files.encounters import templates
lazy from fracas.files.encounters.stock_abilities import load_stock_abilities
lazy from fracas.files.importers.stat_blocks import read_stat_blocks
lazy from fracas.files.limits import MAX_BYTES
lazy from fracas.files.parsing.access import read_file
lazy from fracas.files.yaml_writer import format_yaml


def create_encounter(
    name: RulesetArgument,
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="Without it, the example is printed.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Write a commented example encounter. It never overwrites.

    Its JSON Schema goes beside it, so that an editor can complete it as you type.
    """
    ruleset = load_ruleset(name)
    if file is None:
        text = schemas.render_example_encounter(ruleset)
        print_json({"text": text}) if json else print_file(text)
        return
    if file.suffix.casefold() in (".json", ".fight"):
        raise InputError(
            f"the example is YAML with comments; use the file name {file.with_suffix('.yaml')}"
        )
    schema_path = file.parent / f"{ruleset.name}.schema.json"
    write_file(file, schemas.render_example_encounter(ruleset, schema_path.name))
    if not schema_path.exists():
        write_file(schema_path, dumps(schemas.build_schema(ruleset), indent=1) + "\n")
    if json:
        print_json({"file": str(file), "schema": str(schema_path)})
    else:
        print_lines(f"Wrote {file}. Its schema, for editors, is {schema_path}.")
        print_lines(f"Next: fracas play {quote_argument(file)}")


def import_stat_blocks(
    name: RulesetArgument,
    file: Annotated[Path, Argument(metavar="FILE", help="Pasted text, or - for standard input.")],
    side: Annotated[
        str | None, Option("--side", metavar="SIDE", help="Their side. Default: enemies.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Print stat blocks as an encounter, and list what was left out or assumed."""
    ruleset, is_stdin = load_ruleset(name), str(file) == "-"
    text = sys.stdin.buffer.read(MAX_BYTES) if is_stdin else read_file(file)
    imported = read_stat_blocks(ruleset, text, "the text" if is_stdin else str(file), side)
    print_json(imported.to_data()) if json else print_file(imported.to_yaml())


def check_file(file: FileArgument, json: JsonOption = False) -> None:
    """Report every fault in a file with its line, and warn of words that nothing reads."""
    try:
        with open_source(file) as source:
            scene, state, _ = load_state(source)
            if is_fight := isinstance(source, Fight):
                source.verify()
    except FileError as error:
        if not json:
            raise
        print_json({"ok": False, "faults": [f._asdict() for f in error.faults], "warnings": []})
        print_lines(*map(str, error.faults), stderr=True)
        raise Exit(2) from None
    warnings = scene.encounter.warnings
    kind = "fight" if is_fight else "encounter"
    sides = Counter(c["side"] for c in state["combatants"].values() if c["side"])
    if json:
        details = {"kind": kind, "ruleset": state["ruleset"], "name": state["name"], "sides": sides}
        warning_data = [warning._asdict() for warning in warnings]
        print_json({"ok": True, "faults": [], "warnings": warning_data, **details})
        return
    for warning in warnings:
        print_lines(str(warning._replace(message=f"warning: {warning.message}")))
    count = ", ".join(f"{side} {number}" for side, number in sides.items()) or "no sides"
    size = f"{scene.board.width} × {scene.board.height}"
    print_lines(
        f"{file}: no faults. {state['name']}, a {state['ruleset']} {kind}; {size} map; {count}."
    )


def print_schema(name: RulesetArgument, json: JsonOption = False) -> None:
    """Print the JSON Schema of a ruleset's encounter files."""
    data = schemas.build_schema(load_ruleset(name))
    print_json(data) if json else print_file(dumps(data, indent=2) + "\n")


def print_stock(
    name: RulesetArgument,
    entry_id: Annotated[
        str | None, Argument(metavar="[ID]", help="Id of the entry to print, or `party`.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """List the creatures, gear and abilities that a ruleset ships."""
    ruleset = load_ruleset(name)
    entries_by_kind = templates.load_stock(ruleset)
    for kind, entries in load_stock_abilities(ruleset).to_data().items():
        entries_by_kind[kind] = {item["id"]: item for item in entries if item.pop("rule")}
    if entry_id == "party" and (party := ruleset.read_resource("party.yaml")) and not json:
        return print_file(party)
    if entry_id is not None:
        key, ids = slugify_name(entry_id), [*entries for entries in entries_by_kind.values()]
        entries_by_kind = {
            kind: {key: entries[key]} for kind, entries in entries_by_kind.items() if key in entries
        }
        if not entries_by_kind:
            hint = format_suggestion(entry_id, ids)
            raise InputError(f"ruleset {name} has no stock entry {entry_id[:80]!r}{hint}")
    if json:
        print_json(entries_by_kind)
    elif entry_id is not None:
        print_file(
            format_yaml({kind: list(entries.values()) for kind, entries in entries_by_kind.items()})
        )
    else:
        for kind, entries in entries_by_kind.items():
            if rows := [(f"  {key}", _summarize_entry(entry)) for key, entry in entries.items()]:
                print_lines(Text(kind, "bold"), create_table("", "", rows=rows), "")
        print_lines("Use one with `like: ID`, or list an ability on a sheet.")
        print_lines(f"`fracas stock {name} ID` shows it in full.")


def _summarize_entry(entry: dict[str, Any]) -> str:
    if "text" in entry:
        return str(entry["text"])
    parts = []
    for key, value in entry.items():
        if isinstance(value, list):
            names = [item.get("id") if isinstance(item, dict) else item for item in value]
            value = "/".join(str(item) for item in names if item is not None)
        if key not in ("id", "name") and not isinstance(value, dict) and value != "":
            parts.append(key if value is True else f"{key} {value}")
    return ", ".join(parts)
