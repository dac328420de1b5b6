"""Formats a creature's complete sheet for its player, in its ruleset's terms."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from pydantic import BaseModel

from fracas.engine.model.fields import spoken
from fracas.engine.model.modifiers import format_number
from fracas.engine.model.schema import Bonus
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.web.services.labels import ABILITY_FIELDS, FieldPath, get_field_label, group_fields

_ABILITY_KEYS = (*ABILITY_FIELDS, "bonuses", "pools")
_COMPOUND_TYPES = (tuple, BaseModel, Mapping)


def describe_character(scene: AnyScene, creature: Creature) -> dict[str, Any]:
    """Return the sheet's sections. Each has `facts` (label and value) or `entries` with facts."""
    sheet, formatter = creature.sheet, _SheetFormatter(scene)
    values = _get_field_values(sheet)
    sections: list[dict[str, Any]] = []
    for title, keys in (group_fields(scene.ruleset) | {"": _ABILITY_KEYS}).items():
        scalars = {key: values[key] for key in keys if not isinstance(values[key], _COMPOUND_TYPES)}
        sections.append({"title": title, "facts": formatter.list_facts(scalars, ()), "entries": []})
        for key in (key for key in keys if key not in scalars):
            value, path, facts, entries = values[key], (key,), [], []
            if isinstance(value, tuple):
                entries = [formatter.describe_entry(item, path) for item in value]
            else:
                facts = formatter.list_facts(_get_field_values(value), path)
            label = formatter.get_label(path)
            sections.append({"title": label, "facts": facts, "entries": entries})
    sections = [section for section in sections if section["facts"] or section["entries"]]
    # Sections with detailed entries, such as weapons, come first.
    sections.sort(key=lambda section: not any(entry["facts"] for entry in section["entries"]))
    return {"sections": sections, "notes": sheet.notes}


def _get_field_values(
    record: BaseModel | Mapping[str, Any], with_defaults: bool = True
) -> dict[str, Any]:
    """Return the values of `record` by file key, omitting unset defaults unless `with_defaults`."""
    if isinstance(record, Mapping):
        return dict(record)
    return {
        field.alias or name: getattr(record, name)
        for name, field in type(record).model_fields.items()
        if with_defaults
        or name in record.model_fields_set
        or getattr(record, name) != field.default
    } | (record.model_extra or {})


class _SheetFormatter:
    def __init__(self, scene: AnyScene) -> None:
        self.catalog = scene.encounter.catalog
        self.get_label = partial(get_field_label, scene.ruleset)

    def list_facts(self, values: Mapping[str, Any], path: FieldPath) -> list[dict[str, str]]:
        return [
            {"label": self.get_label((*path, key)), "value": text}
            for key, value in values.items()
            if (text := self.format_value(value, (*path, key)))
        ]

    def describe_entry(self, value: Any, path: FieldPath) -> dict[str, Any]:
        if isinstance(value, Bonus) or not isinstance(value, BaseModel):
            is_ability = isinstance(value, str) and path[0] in self.catalog.features
            ability = self.catalog.find_ability(path[0], str(value)) if is_ability else None
            text = ability.feature.text if ability else ""
            name = spoken(value) if isinstance(value, str) else self.format_value(value, path)
            return {"name": name, "text": text, "facts": []}
        values = _get_field_values(value, with_defaults=False)
        name, text = values.pop("id", ""), values.pop("text", "")
        return {"name": spoken(name), "text": text, "facts": self.list_facts(values, path)}

    def format_value(self, value: Any, path: FieldPath) -> str:
        """Return `value` as text, or an empty string if it should be omitted."""
        if value is None or isinstance(value, bool):
            return "yes" if value else ""
        if isinstance(value, int):
            return format_number(value)
        if isinstance(value, Bonus):
            return self._format_bonus(value, path)
        if isinstance(value, BaseModel | Mapping):
            values = _get_field_values(value, with_defaults=False)
            return ", ".join(self._iter_phrases(values, path))
        if isinstance(value, tuple | list | frozenset) and not hasattr(value, "_fields"):
            separator = "; " if any(isinstance(item, BaseModel) for item in value) else ", "
            return separator.join(filter(None, (self.format_value(item, path) for item in value)))
        # A hyphen joins the words of an id, but in dice or a formula it is a minus.
        return re.sub(r"(?<=[a-z]{2})-(?=[a-z]{2})", " ", str(value))

    def _iter_phrases(self, values: Mapping[str, Any], path: FieldPath) -> Iterator[str]:
        for fact in self.list_facts(values, path):
            label = fact["label"] if fact["label"].isupper() else fact["label"].lower()
            yield label if fact["value"] == "yes" else f"{label} {fact['value']}"

    def _format_bonus(self, bonus: Bonus, path: FieldPath) -> str:
        """Return text such as '+1 to dodge (competence), when kind melee'."""
        values = _get_field_values(bonus, with_defaults=False)
        amount = self.format_value(values.pop("value", None), path)
        target = self.format_value(values.pop("to"), path)
        sign = "" if amount[:1] in "−-" else "+"
        head = f"{sign}{amount} to {target}" if amount else spoken(target)
        details = ", ".join(filter(None, (values.pop("source", ""), values.pop("type", ""))))
        head = f"{head} ({details})" if details else head
        return ", ".join([head, *self._iter_phrases(values, path)])
