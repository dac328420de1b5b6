"""Display labels for a sheet's fields, and the groups that they are shown in."""

from functools import cache
from typing import Any

from fracas.engine.model.fields import spoken
from fracas.engine.model.sheet import Sheet
from fracas.engine.ruleset import Ruleset
from fracas.files.parsing.shapes import build_shape

_MAX_ABBREVIATION_LENGTH = 3
FieldPath = tuple[str, ...]
ABILITY_FIELDS = ("feats", "talents", "traits", "items")


def get_field_label(ruleset: Ruleset[Any, Any], path: FieldPath) -> str:
    """Return the label of `path`, expanding an abbreviation from the ruleset's roster columns."""
    name = path[-1]
    if len(name) > _MAX_ABBREVIATION_LENGTH:
        return spoken(name)
    for key, field in ruleset.sheet.model_fields.items():
        if (field.alias,) == path:
            return spoken(key)
    default = "Hit points" if name == "hp" else name.upper() if len(name) < 3 else spoken(name)
    for heading in (*column.headings for column in ruleset.columns if column.path == path):
        if len(heading) > _MAX_ABBREVIATION_LENGTH:
            return spoken(heading)
    return get_field_label(ruleset, (name,)) if len(path) > 1 else default


@cache
def group_fields(ruleset: Ruleset[Any, Any]) -> dict[str, tuple[str, ...]]:
    """Return `hp` and the game's own fields by heading. Those not in `sheet_groups` come last."""
    fields = build_shape(ruleset.sheet).fields
    groups = {title: tuple(keys.split()) for title, keys in ruleset.sheet_groups.items()}
    grouped = {*keys for keys in groups.values()}
    game_keys = ("hp", "space", *(key for key in fields if key not in Sheet.model_fields))
    ungrouped = [key for key in game_keys if key not in grouped]
    for key in sorted(ungrouped, key=lambda key: fields[key].has_ids):
        is_scalar = fields[key].kind not in ("list", "map", "record")
        title = "Statistics" if is_scalar else get_field_label(ruleset, (key,))
        groups[title] = (*groups.get(title, ()), key)
    return groups
