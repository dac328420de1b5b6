"""Maps a roster's headings to field paths in a sheet."""

import re
from collections.abc import Iterator
from typing import Any

from fracas.engine.model.fields import slugify_name
from fracas.engine.ruleset import FaultPath
from fracas.files.parsing.shapes import Shape
from fracas.files.parsing.text import normalize_key
from fracas.files.rosters.cells import Cell
lazy from fracas.files.yaml_writer import format_flow_yaml

_SYNONYMS = {
    "hitpoints": "hp",
    "maxhp": "hp",
    "currenthp": "now.hp",
    "square": "at",
    "position": "at",
}
_NOTES = ("note", "comment", "remark", "description", "player")


def is_note(heading: str) -> bool:
    """Whether `heading` marks a comment column."""
    return heading.startswith("#") or normalize_key(heading).removesuffix("s") in _NOTES


def to_singular(plural: str) -> str:
    return plural[:-3] + "y" if plural.endswith("ies") else re.sub("(?<=s)es$|s$", "", plural)


def find_column_path(heading: str, sheet: Shape) -> FaultPath | None:
    """Return the path of `heading`, such as ("weapons", 1, "damage") for `Weapon 2.damage`.

    A nested field's bare name serves if it is unique: `Reflex` may be ("saves", "reflex").
    """
    if not heading or len(heading) > 200:
        return None
    synonym = _SYNONYMS.get(normalize_key(heading), "")
    if path := _resolve_heading(heading, sheet) or _resolve_heading(synonym, sheet):
        return path
    nested = [
        (key, name)
        for key, shape in sheet.fields.items()
        if key != "now" and (name := _get_spellings(shape).get(normalize_key(heading)))
    ]
    return nested[0] if len(nested) == 1 else None


def _get_spellings(shape: Shape) -> dict[str, Any]:
    if shape.kind == "union":
        return {**_get_spellings(part) for part in shape.parts}
    keys = shape.parts[0] if shape.kind == "map" else shape
    return keys.spellings if shape.kind in ("map", "record", "tuple") else {}


def _resolve_heading(text: str, shape: Shape, is_gear: bool = False) -> FaultPath | None:
    """Split `text` at dots or spaces, and take the longest matching field."""
    if shape.kind == "union":
        return next(filter(None, (_resolve_heading(text, part) for part in shape.parts)), None)
    if shape.kind == "map" or shape.is_pairs:
        key, _, tail = text.partition(".")
        key = _get_spellings(shape).get(normalize_key(key), key.strip().casefold())
        return _extend_path((str(key),), tail, shape.get_child(key))
    ends = [match.start() for match in re.finditer(r"[\s._:-]+|$", text)]
    for end in reversed(ends[:8]):
        word, tail = normalize_key(text[:end]), text[end:].lstrip(" ._:-")
        if is_gear and word in ("like", "name") and not tail:
            return (word,)
        key = shape.spellings.get(word, "") if shape.fields else ""
        if key and (match := _extend_path((key,), tail, shape.fields[key])):
            return match
        stem, number = re.findall(r"^(.*?)\.?#?([1-9]\d{0,2})?$", word, re.DOTALL)[0]
        for key, child in shape.fields.items():
            names = (name for name, field in shape.spellings.items() if field == key)
            if child.kind != "list" or not any(stem in (name, to_singular(name)) for name in names):
                continue
            item_path = key, int(number or 1) - 1
            if match := _extend_path(item_path, tail, child.parts[0], child.has_ids):
                return match
    takes_any_name = shape.model and shape.model.model_config.get("extra") == "allow"
    name = slugify_name(text) if takes_any_name and "." not in text else ""
    return (name,) if name else None


def _extend_path(
    path: FaultPath, tail: str, shape: Shape, is_gear: bool = False
) -> FaultPath | None:
    if not tail:
        return path
    return (*path, *suffix) if (suffix := _resolve_heading(tail, shape, is_gear)) else None


def iter_headings(sheet: Shape) -> Iterator[str]:
    """Yield the headings to suggest for an unknown one."""
    for key, shape in sheet.fields.items():
        yield key
        if shape.has_ids:
            yield to_singular(key)
            yield from (f"{to_singular(key)}.{name}" for name in shape.parts[0].fields)
        yield from (f"{key}.{name}" for name in _get_spellings(shape).values())
    yield from (word for word, key in sheet.spellings.items() if word != normalize_key(key))


def flatten_value(value: Any, shape: Shape, heading: str = "") -> Iterator[tuple[str, Cell]]:
    """Yield (heading, cell) pairs that parse back to `value`."""
    prefix = f"{heading}." if heading else ""
    if isinstance(value, dict) and value and all(key == slugify_name(key) for key in value):
        for key, item in value.items():
            yield from flatten_value(item, shape.get_child(key), prefix + key)
    elif isinstance(value, list) and value and shape.has_ids:
        for number, item in enumerate(value, 1):
            name = to_singular(heading) + (f" {number}" if number > 1 else "")
            yield from flatten_value(item, shape.parts[0], name)
    elif isinstance(value, list) and value and _is_word_list(value, shape):
        yield heading, value[0] if len(value) == 1 else ", ".join(map(str, value))
    elif isinstance(value, dict | list):
        is_mapping = shape.is_pairs and len({pair[0] for pair in value}) == len(value) > 0
        yield heading, format_flow_yaml(dict(value) if is_mapping else value)
    elif isinstance(value, bool):
        yield heading, "yes" if value else "no"
    elif value is not None or shape.nullable:
        yield heading, value if isinstance(value, int) else "null" if value is None else str(value)


def _is_word_list(items: list[Any], shape: Shape) -> bool:
    plain = shape.kind == "list" and shape.parts[0].kind in ("name", "choice", "whole")
    return plain and None not in items and (len(items) == 1 or isinstance(items[0], str))
