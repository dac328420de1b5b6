"""A ruleset, a map and a sheet as JSON, from which the page draws and builds its forms."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import groupby
from typing import Any, Literal, get_args, get_origin

from fracas.board import TERRAIN, Board, Terrain, format_square
from fracas.engine.actions.command_parser import format_usage
from fracas.engine.model.actions import Verb
from fracas.engine.model.state import Creature
from fracas.engine.session.gm import GM_VERBS
from fracas.engine.state.codec import list_stored_fields, write_field
from fracas.engine.state.scene import AnyScene
from fracas.files.encounters.templates import CREATURES, load_stock
from fracas.files.maps.section import serialize_terrain
from fracas.files.yaml_writer import format_flow_yaml

# These have controls of their own, or cannot be set.
_EXCLUDED_FIELDS = ("id", "now", "conditions", "effects", "up", "at", "hidden", "used", "picture")
_YES_NO = ["yes", "no"]


def _format_option(value: Any) -> str:
    """Return an option's `value` as prose, such as 'standard 10, semi 0'."""
    if isinstance(value, dict):
        return ", ".join(f"{key.replace('_', ' ')} {_format_option(v)}" for key, v in value.items())
    if isinstance(value, list):
        nested = any(isinstance(item, dict | list) for item in value)
        return ("; " if nested else ", ").join(map(_format_option, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else re.sub(r"^-", "−", str(value))


def describe_ruleset(scene: AnyScene, side: str | None) -> dict[str, Any]:
    """Return the ruleset as JSON. Only the GM (`side` None) gets the encounter's definitions."""
    encounter, ruleset = scene.encounter, scene.ruleset
    values = encounter.options.model_dump(mode="json", by_alias=True)
    data: dict[str, Any] = {
        "verbs": [
            _describe_verb(verb, side)
            for verb in ruleset.verbs_by_name.values()
            if verb.is_available_to(side)
        ],
        "rules": {
            rule.id: {
                "core": rule.core,
                "house": rule.id in encounter.house_rules,
                "text": rule.text,
                "options": [
                    {"name": name, "value": format_flow_yaml([values[name]])[1:-1], "text": text}
                    | {"shown": _format_option(values[name])}
                    for name, (_, text) in ruleset.get_rule_options(rule.id).items()
                ],
            }
            for rule in ruleset.rules_by_id.values()
        },
        "gm_verbs": [],
        "conditions": [],
        "creatures": [],
        "warnings": [],
        "terrain": [terrain.name for terrain in TERRAIN.values()],
    }
    if side is None:
        defined = [entry["id"] for entry in encounter.source["define"].get(CREATURES, ())]
        data["creatures"] = list(dict.fromkeys([*defined, *load_stock(ruleset)[CREATURES]]))
        data["warnings"] = [warning.message for warning in encounter.warnings]
        data["conditions"] = list(encounter.features["conditions"])
        data["gm_verbs"] = [
            {"name": name, "usage": verb.usage, "help": verb.help}
            for name, verb in GM_VERBS.items()
        ]
    return data


def _describe_verb(verb: Verb, side: str | None) -> dict[str, Any]:
    verb = replace(verb, params=tuple(p for p in verb.params if side is None or not p.ruling))
    fields = ("name", "help", "kind", "required", "least", "most", "ruling")
    return {
        **{key: getattr(verb, key) for key in ("name", "help", "rule", "kind", "any_time")},
        **{key: getattr(verb.targets, key) for key in ("least", "most", "creatures", "squares")},
        "usage": format_usage(verb),
        "params": [{key: getattr(param, key) for key in fields} for param in verb.params],
    }


def describe_map(board: Board, has_picture: bool) -> dict[str, Any]:
    """Return `board` as JSON, with terrain as row runs `[x, y, length]` and segments in squares."""
    runs: dict[Terrain, list[tuple[int, int, int]]] = defaultdict(list)
    for y in range(board.height):
        x = 0
        for terrain, run in groupby(board.get_terrain((x, y)) for x in range(board.width)):
            runs[terrain].append((x, y, length := len(list(run))))
            x += length
    runs.pop(Terrain(), None)
    return {
        "width": board.width,
        "height": board.height,
        "picture": has_picture,
        "terrain": [serialize_terrain(kind) | {"runs": spans} for kind, spans in runs.items()],
        "walls": [wall.to_squares() for wall in board.walls],
        "doors": [
            {
                "id": door.id,
                "open": board.is_open(door.id),
                "window": door.window,
                "at": door.square and format_square(door.square),
                "segment": door.segment and door.segment.to_squares(),
            }
            for door in board.doors
        ],
    }


def describe_sheet(creature: Creature) -> dict[str, Any]:
    """Return each field under its `gm set` key, with its value as it would be typed."""
    sheet, state_fields = creature.sheet, list_stored_fields(type(creature))
    values = sheet.model_dump(mode="json", by_alias=True) | sheet.to_data() | {"name": sheet.title}
    sheet_fields = []
    for name, field in type(sheet).model_fields.items():
        label = field.alias or name
        if label not in (*_EXCLUDED_FIELDS, "initiative"):
            key = f"sheet.{label}" if label in state_fields else label
            key = "max_hp" if label == "hp" else key
            details = {"help": field.description or "", "choices": _list_choices(field.annotation)}
            sheet_fields.append(_describe_field(key, values[label]) | details)
    state_names = [name for name in state_fields if name not in _EXCLUDED_FIELDS]
    state = [_describe_field(name, write_field(creature, name)) for name in state_names]
    return {"now": state, "sheet": sheet_fields}


def _describe_field(key: str, value: Any) -> dict[str, Any]:
    """`blank` in the result is the value of an emptied input, if it may be emptied."""
    blank, choices = "", []
    if isinstance(value, list) and len(value) > 1 and isinstance(value[0], dict):
        text, blank = "[" + ",\n ".join(map(format_flow_yaml, value)) + "]", "[]"
    elif isinstance(value, list | dict):
        text, blank = format_flow_yaml(value) if value else "", format_flow_yaml(type(value)())
    elif isinstance(value, bool):
        text, choices = "yes" if value else "no", _YES_NO
    else:
        text = "" if value is None else str(value)
    return {"key": key, "value": text, "blank": blank, "help": "", "choices": choices}


def _list_choices(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return [str(choice) for choice in get_args(annotation)]
    return _YES_NO if annotation is bool else []
