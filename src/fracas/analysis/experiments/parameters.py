"""A sweep's parameters: paths, their values, and each cell's encounter or action."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from typing import Any

from fracas.analysis.lineup import select_creature_ids
from fracas.engine.actions.command_parser import parse_integer, tokenize_command
from fracas.engine.encounter import MAX_COMBATANTS, Encounter
from fracas.engine.model.data_paths import replace_at_path
from fracas.engine.model.fields import MAX_NUMBER, parse_exact_number, sanitize_line, slugify_name
from fracas.engine.session.gm_sheets import parse_structured
from fracas.errors import FileError, InputError, format_suggestion

MAX_CELLS = 2_500
#: Reads an encounter from plain data, as `fracas.load` does.
EncounterReader = Callable[[Mapping[str, Any]], Encounter]
CellValues = Mapping[str, Any]

_NUMBER = r"\s*([+-]?\d+(?:\.\d+)?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.\.?{_NUMBER}(?:(?::|\.\.){_NUMBER})?")
#: The path whose values are complete actions.
ACTION_PATH = "action"
#: An action may contain commas, so a comma is a separator only before an actor and a verb.
_ACTION_SEPARATOR = re.compile(r";|,(?=\s*[^\s=,;]+\s+[^\s=,;]+(?:[\s,;]|$))")


def is_action_path(path: str) -> bool:
    return path.strip().casefold() == ACTION_PATH


def parse_values(path: str, raw_values: str | Iterable[Any]) -> tuple[Any, ...]:
    """Return the distinct values of a list, or of text: `0..5`, `10..50:5`, `[],[dodge]`."""
    if isinstance(raw_values, str) and is_action_path(path):
        parts = _ACTION_SEPARATOR.split(sanitize_line(raw_values))
        raw_values = [*filter(None, map(str.strip, parts))]
    elif isinstance(raw_values, str):
        raw_values = (*_expand_value(path, part) for part in _split_values(raw_values))
    elif not isinstance(raw_values, Iterable):
        raise InputError(f"{path} needs a list of values")
    values = tuple(islice(raw_values, MAX_CELLS + 1))
    if len(values) > MAX_CELLS:
        raise InputError(
            f"{path} has over {MAX_CELLS:,} values: take longer steps, as in 0..900:50"
        )
    if not values:
        raise InputError(f"{path} needs at least one value")
    return tuple({repr(value): value for value in values}.values())


def _split_values(text: str) -> list[str]:
    parts, depth = [""], 0
    for char in unicodedata.normalize("NFKC", sanitize_line(text)).replace("−", "-"):
        depth += (char in "[{(") - (char in "]})")
        if char == "," and not depth:
            parts.append("")
        else:
            parts[-1] += char
    return [part.strip() for part in parts if part.strip()]


def _expand_value(path: str, part: str) -> Iterable[Any]:
    if match := _RANGE.fullmatch(part):
        first, last, step = (_parse_bound(path, part) for part in match.groups("1"))
        if not step:
            raise InputError(f"the steps of {path} cannot be 0")
        step = abs(step) if first <= last else -abs(step)
        numbers = (first + i * step for i in range((last - first) // step + 1))
        return (int(n) if n.denominator == 1 else float(n) for n in numbers)
    if ".." in part:
        raise InputError(f"{part[:80]!r} is not a range such as 0..5, or 10..50:5 for steps of 5")
    if re.fullmatch(r"[+-]?\d{1,12}", part):
        return [int(part)]
    return [float(part) if re.fullmatch(r"[+-]?\d{1,7}\.\d{1,6}", part) else parse_structured(part)]


def _parse_bound(path: str, number: str) -> Fraction:
    if abs(float(number)) > MAX_NUMBER:
        raise InputError(f"a range for {path} stays within ±{MAX_NUMBER:,}")
    return Fraction(parse_exact_number(number))


def format_value(value: Any) -> str:
    """Return `value` in the syntax that a user would type."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {format_value(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(format_value, value))}]"
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def format_cell_values(values: CellValues) -> str:
    return ", ".join(f"{path}={format_value(value)}" for path, value in values.items())


@dataclass(frozen=True)
class CellBuilder:
    """Builds each cell's encounter and action from the base ones."""

    base: Encounter
    action: str | None
    read_encounter: EncounterReader
    has_begun: bool

    def parse_path(self, path: str) -> list[str]:
        """Return the keys of `path`. An option or an action parameter needs no prefix."""
        keys = [key.strip() for key in path.casefold().split(".")]
        message = f"{path[:80]!r} is not a path such as mira.str or options.diagonals"
        if not all(keys) or len(keys) > 20:
            raise InputError(message)
        if is_action_path(path):
            return keys
        if len(keys) == 1:
            options = self.base.options.model_dump(by_alias=True)
            if keys[0].replace("-", "_") in options:
                keys.insert(0, "options")
            elif self.action:
                keys.insert(0, "action")
            else:
                hint = format_suggestion(path, options) if len(options) > 20 else ""
                raise InputError(message + hint)
        if keys[0] == "action" and not (self.action and len(keys) == 2):
            raise InputError("action.NAME varies a parameter of the action given after the file")
        if self.has_begun and keys[0] not in ("action", "options"):
            raise InputError(
                f"{path[:80]}: in a fight that has begun, only options and the action can vary; "
                "sweep its encounter instead"
            )
        return keys

    def build_encounter(self, values: CellValues) -> Encounter:
        changes = [(self.parse_path(path), value) for path, value in values.items()]
        if not (changes := [change for change in changes if change[0][0] != "action"]):
            return self.base
        data = dict(self.base.source)
        try:
            # A count is changed last, so that new copies take the other change too.
            for keys, value in sorted(changes, key=lambda change: change[0][1:] == ["count"]):
                data = self._apply_change(data, keys, value)
            encounter = self.read_encounter(data)
        except FileError as error:
            raise InputError(f"{format_cell_values(values)}: {error.faults[0].message}") from None
        except InputError as error:
            raise InputError(f"{format_cell_values(values)}: {error}") from None
        base = self.base
        # Share one board, and so its sight and path caches, among all cells.
        if encounter.board.diagonals == base.board.diagonals and data["map"] is base.source["map"]:
            return replace(encounter, board=base.board)
        return encounter

    def _apply_change(self, data: dict[str, Any], keys: Sequence[str], value: Any) -> Any:
        if keys[0] in ("options", "define", *self.base.ruleset.extras.model_fields):
            return replace_at_path(data, _normalize_keys(data, keys), value)
        names, sheets = select_creature_ids(self.base.sheets, keys[0]), data["combatants"]
        if keys[1] == "id":
            raise InputError("a creature's id cannot vary")
        if keys[1:] == ["count"]:
            count = parse_integer("count", format_value(value), 0, MAX_COMBATANTS)
            return data | {"combatants": _resize_group(sheets, names, count)}

        def change_sheet(sheet: dict[str, Any]) -> Any:
            return replace_at_path(sheet, _normalize_keys(sheet, keys[1:]), value)

        return data | {"combatants": [change_sheet(s) if s["id"] in names else s for s in sheets]}

    def build_action_text(self, values: CellValues) -> str:
        overrides = (str(value) for path, value in values.items() if is_action_path(path))
        words, pairs = tokenize_command(next(overrides, self.action or ""))
        for path, value in values.items():
            if (keys := self.parse_path(path))[0] == "action" and keys[1:]:
                pairs[keys[1]] = ",".join(value) if isinstance(value, list) else format_value(value)
        params = [f"{key}=“{text}”" for key, text in pairs.items()]
        return " ".join([f"“{word}”" for word in words] + params)


def _normalize_keys(data: Any, keys: Sequence[str]) -> list[str]:
    """Return `keys` as `data` spells them: `natural-rolls` becomes `natural_rolls`."""
    if not keys or not isinstance(data, dict):
        return list(keys)
    key = keys[0].replace("-", "_")
    return [key, *_normalize_keys(data[key], keys[1:])] if key in data else list(keys)


def _resize_group(
    sheets: list[dict[str, Any]], names: list[str], count: int
) -> list[dict[str, Any]]:
    """Resize the group `names` to `count`. New members copy its last, and start by their side."""
    if len(stems := {re.sub(r"-\d+$", "", name) for name in names}) > 1:
        raise InputError("count varies one creature or one numbered group, not a mixed side")
    stem, ids = slugify_name(stems.pop()), {sheet["id"] for sheet in sheets}
    last = next(sheet for sheet in sheets if sheet["id"] == names[-1])
    template = {key: value for key, value in last.items() if key not in ("at", "name")}
    unused_ids = (
        name for n in range(2, 2 * MAX_COMBATANTS + 2) if (name := f"{stem}-{n}") not in ids
    )
    added = [template | {"id": name} for name in islice(unused_ids, max(0, count - len(names)))]
    return [sheet for sheet in sheets if sheet["id"] not in names[count:]] + added
