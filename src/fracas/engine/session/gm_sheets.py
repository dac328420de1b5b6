"""The GM's verbs that read sheets: `gm set` and `gm add`."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import starmap
from typing import Any, NamedTuple

from pydantic import ValidationError
lazy import yaml

from fracas.board import Terrain, format_square
from fracas.engine.actions.command_parser import (
    find_creature_by_name,
    parse_boolean,
    parse_creature,
    parse_integer,
)
from fracas.engine.encounter import MAX_COMBATANTS
from fracas.engine.events.log import RULING_RULE
from fracas.engine.model.data_paths import replace_at_path
from fracas.engine.model.fields import sanitize_line, slugify_name
from fracas.engine.model.sheet import Sheet
from fracas.engine.model.state import Creature, Effect
from fracas.engine.state.codec import format_validation_error, list_stored_fields, read_fields
from fracas.engine.state.displacement import move_to_free_square
from fracas.engine.state.movement import find_occupant
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import arrivals, joining, turn_order
from fracas.errors import IllegalAction, InputError, format_suggestion

MAX_NESTING = 10
MAX_LOGGED_LENGTH = 40


def set_fields(scene: AnyScene, words: list[str], pairs: dict[str, str]) -> None:
    """Set creature fields, or else sheet fields. `max_hp` is the sheet's `hp`."""
    creature = parse_creature(scene.creatures, words[0])
    if not pairs:
        raise InputError("gm set requires a field and a value, as in: gm set mira hp=12")
    for key, text in pairs.items():
        if not text:
            raise InputError(f"{key}= needs a value, with no space before it; [] is an empty list")
    previous = _get_order_keys(scene, creature)
    values = {_normalize_field_name(key): parse_structured(text) for key, text in pairs.items()}
    changes = [f"{key} = {text}" for key, text in pairs.items() if key != "fields"]
    if not isinstance(field_values := values.pop("fields", {}), dict):
        raise InputError("fields= takes a mapping, as in fields={hp: 3, sheet.level: 2}")
    values |= {_normalize_field_name(key): value for key, value in field_values.items()}
    if log := scene.log:
        log.heading(RULING_RULE, f"The GM changes {creature}")
        changes += starmap(_format_change, field_values.items())
        log.secret(creature, RULING_RULE, "set", ", ".join(changes))
    if pool_values := {k[6:]: values.pop(k) for k in list(values) if k.startswith("pools.")}:
        values["pools"] = pool_values
    if isinstance(pools := values.get("pools"), dict) and pools:
        levels = {_find_pool(creature, name): level for name, level in pools.items()}
        values["pools"] = dict(creature.pools) | levels
    state = {key: values.pop(key) for key in list_stored_fields(type(creature)) if key in values}
    if {"id", "up", "effects", "now"} & {key.partition(".")[0] for key in (*state, *values)}:
        raise InputError("id, up, effects and now cannot be set; try hp=, or gm condition")
    conditions = values.pop("conditions", None)
    old_orders = creature.sheet.orders
    if values:
        _edit_sheet(scene, creature, values)
    state = {k: v.replace("−", "-") if isinstance(v, str) else v for k, v in state.items()}
    for name, value in read_fields(type(creature), state).items():
        setattr(creature, name, value)
    if conditions is not None:
        names = _read_sheet(scene, creature.sheet.to_data() | {"conditions": conditions}).conditions
        creature.set_effects(tuple(map(Effect, sorted(set(names)))))
        scene.encounter.catalog.register_effects(creature.effects)
    scene.ruleset.settle(scene, creature)
    if creature.sheet.orders != old_orders:
        _check_orders(scene, creature)
    if {"at", "space", "sheet.space"} & {*pairs, *field_values}:
        check_space(scene, creature)
    elif "status" in state:
        move_to_free_square(scene, creature)
    if creature.side:
        _update_order(scene, creature, previous, "initiative" in state)


class _OrderKeys(NamedTuple):
    """The values that decide a creature's index in the turn order."""

    side: str | None
    group: str | None
    side_initiative: float


def _get_order_keys(scene: AnyScene, creature: Creature) -> _OrderKeys:
    side_initiative = joining.get_best_initiative(scene, creature.side)
    return _OrderKeys(creature.side, creature.sheet.initiative_group, side_initiative)


def _update_order(
    scene: AnyScene, creature: Creature, previous: _OrderKeys, is_initiative_set: bool
) -> None:
    side, group, side_initiative = _get_order_keys(scene, creature)
    if creature.id not in scene.table.order:
        joining.join_order(scene, creature)
    elif scene.ruleset.by_side:
        if side != previous.side:
            joining.move_creature(scene, creature)
        elif side and side_initiative != previous.side_initiative:
            joining.move_side(scene, side)
    elif is_initiative_set or (
        group != previous.group and turn_order.share_group_initiative(scene, creature)
    ):
        joining.move_creature(scene, creature)


def _format_change(key: str, value: Any) -> str:
    """Return one entry of `fields=` for the log. A list or a long text is only named."""
    name = "max hp" if key == "sheet.hp" else key.removeprefix("sheet.").replace("_", " ")
    is_short = isinstance(value, str) and len(value) <= MAX_LOGGED_LENGTH and value != "null"
    return f"{name} = {sanitize_line(value)}" if is_short else name


def _normalize_field_name(key: str) -> str:
    """Replace hyphens with underscores, except in a pool's name."""
    field, pools, name = key.partition("pools.")
    return field.replace("-", "_") + pools + name


def _find_pool(creature: Creature, name: str) -> str:
    for pool in (pools := creature.sheet_index.pools):
        if pool.replace("_", "-") == slugify_name(name).replace("_", "-"):
            return pool
    hint = format_suggestion(name, pools) or "; give it one with sheet.pools.NAME=SIZE"
    raise InputError(f"{creature} has no pool {name[:80]!r}{hint}")


def _edit_sheet(scene: AnyScene, creature: Creature, values: Mapping[str, Any]) -> None:
    old_sheet, data = creature.sheet, creature.sheet.to_data()
    data.pop("now", None)  # The starting state may not fit the new sheet, and is no longer used.
    for key, value in values.items():
        path = key.removeprefix("sheet.").split(".")
        data = replace_at_path(data, ["hp"] if key == "max_hp" else path, value)
    if (sheet := _read_sheet(scene, data)).id != old_sheet.id:
        raise InputError("a creature's id cannot change")
    for name, value in scene.encounter.build_fixed_fields(sheet).items():
        setattr(creature, name, value)
    if sheet.hp != old_sheet.hp and creature.up:
        creature.hp = sheet.hp if creature.hp == old_sheet.hp else min(creature.hp, sheet.hp)
    scene.ruleset.refit(creature, old_sheet)
    if sheet.arrives != old_sheet.arrives:
        if creature.status == "arriving":
            arrivals.enter_board(scene, creature)
        arrivals.schedule_arrival(creature, scene.table.round)


def add_creature(scene: AnyScene, positional_args: list[str], keyword_args: dict[str, str]) -> None:
    if len(scene.creatures) >= MAX_COMBATANTS:
        raise InputError(f"a fight holds at most {MAX_COMBATANTS:,} creatures")
    keyword_args = dict(zip(("id", "at"), positional_args, strict=False)) | keyword_args
    data: dict[str, Any] = {}
    if template := find_creature_by_name(scene.creatures, keyword_args.get("like", "")):
        unique_keys = ("id", "name", "at", "initiative", "arrives", "now", "conditions")
        data = {k: v for k, v in template.sheet.to_data().items() if k not in unique_keys}
        del keyword_args["like"]
    for key, text in keyword_args.items():
        data = replace_at_path(data, key.split("."), parse_structured(text))
    if "at" not in data or not ("id" in data or "name" in data):
        raise InputError(
            "gm add requires a name and a square, as in: gm add wolf at=C4 side=wild hp=11"
        )
    data.setdefault("id", slugify_name(str(data.get("name"))))
    sheet = _read_sheet(scene, data)
    if sheet.id in scene.creatures:
        raise InputError(f"there is already a creature {sheet.id!r}")
    creature = scene.creatures[sheet.id] = scene.encounter.build_creature(sheet)
    if creature.status == "arriving":
        creature.status, creature.arrives_in = "fighting", 0
        arrivals.schedule_arrival(creature, scene.table.round)
    check_space(scene, creature)
    scene.heading(RULING_RULE, f"The GM adds {creature} at {format_square(creature.at)}")
    scene.ruleset.settle(scene, creature)
    if any(key.startswith("orders") for key in keyword_args):
        _check_orders(scene, creature)
    if creature.side:
        joining.join_order(scene, creature)


def _check_orders(scene: AnyScene, creature: Creature) -> None:
    if message := scene.encounter.get_tactics(None).find_order_fault(scene, creature):
        raise InputError(message)


def check_space(scene: AnyScene, creature: Creature) -> None:
    square_label = format_square(creature.at)
    if not scene.board.can_fit(creature.at, creature.space):
        raise IllegalAction("board.space", f"{creature} cannot stand at {square_label}")
    if creature.fills_square and (occupant := find_occupant(scene, creature, creature.at)):
        scene.forbid("board.space", f"{occupant} is at {square_label}")


def apply_terrain_properties(terrain: Terrain, pairs: Mapping[str, str]) -> Terrain:
    minimums = {"height": -1000, "cover_ap": 0}
    changes: dict[str, Any] = {
        key: parse_integer(key, text, minimums[key], 1000)
        if key in minimums
        else parse_boolean(key, text)
        for key, text in pairs.items()
    }
    return replace(terrain, **changes)


def _read_sheet(scene: AnyScene, data: Mapping[str, Any]) -> Sheet:
    try:
        parse_sheet = scene.encounter.read_sheet or scene.ruleset.sheet.model_validate
        sheet = parse_sheet(data)
    except ValidationError as error:
        raise InputError(format_validation_error(error)) from None
    if not (sheet.side or sheet.is_object):
        raise InputError(f"{sheet.title} needs a side")
    return sheet


def parse_structured(text: str) -> Any:
    """Parse a bracketed `text` as a YAML list or mapping, and return any other unchanged."""
    if not text.startswith(("[", "{")) or text.casefold().startswith("[w]"):
        return text
    depth = 0
    try:
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING or isinstance(event, yaml.AliasEvent):
                raise InputError(
                    f"a value can have at most {MAX_NESTING} nesting levels and no aliases"
                )
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError:
        raise InputError(f"{text[:80]!r} is not a valid YAML list or mapping") from None
