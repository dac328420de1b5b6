"""Exports a fight's current state as an encounter that starts from that state."""

from typing import Any

from fracas.board import Square, format_square, list_squares
from fracas.board.free_squares import find_nearest_free
from fracas.engine.model.state import Creature, Effect
from fracas.engine.state.codec import list_stored_fields, write_field
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns.arrivals import get_arrival_round
from fracas.engine.turns.surprise import SURPRISED
from fracas.errors import InputError
from fracas.files.maps.embedded_picture import encode_embedded_picture
from fracas.files.maps.rows import build_terrain_grid, is_all_floor, serialize_grid
from fracas.files.yaml_writer import Inline, format_yaml, inline_mappings
lazy from fracas.tactics import orders

# Written as the sheet's own fields, or decided again when a fight starts.
_EXCLUDED_STATE_FIELDS = ("at", "hidden", "initiative", "up", "effects", "arrives_in")


def export_encounter(scene: AnyScene, picture: tuple[bytes, str] | None = None) -> str:
    """Return self-contained YAML for `scene`. The current round becomes round 1."""
    source = scene.encounter.source
    squares = _assign_squares(scene)
    entries = {c: _export_combatant(scene, c, squares[c]) for c in scene.creatures.values()}
    data = dict(source) | {"map": _export_map(scene, picture), "combatants": [*entries.values()]}
    if data.pop("surprised", None) and (surprised := _list_surprised_ids(scene)):
        data["surprised"] = surprised
    if scene.table.round:
        data["resume"] = _describe_resume_point(scene)
    notes = "".join(
        f"# {creature.id} could not start at {format_square(creature.at)},"
        f" so is at {format_square(at)}.\n"
        for creature, at in squares.items()
        if at != creature.at
    )
    for creature, entry in entries.items():
        for kind, word, cause in _list_invalid_orders(scene, creature):
            entry["orders"][kind].remove(word)
            notes += f"# The {kind} order of {creature.id} is omitted: {cause}\n"
    return notes + format_yaml({key: value for key, value in data.items() if value != {}})


def _list_invalid_orders(scene: AnyScene, creature: Creature) -> list[tuple[str, str, str]]:
    """Return (kind, word, cause) for each order that would not load, as on a removed enemy."""
    if not creature.sheet.orders:
        return []
    own_orders = orders.NO_ORDERS.merge_with_sheet(creature.sheet)
    faults = orders.check_orders(scene, [creature], own_orders)
    return [(kind, getattr(own_orders, kind)[index], cause) for kind, index, cause in faults]


def _describe_resume_point(scene: AnyScene) -> dict[str, Any]:
    table, creatures = scene.table, scene.creatures
    fields: dict[str, Any] = {
        key: [name for name in getattr(table, key) if name in creatures]
        for key in ("order", "waiting", "delayed")
    }
    fields["begun"] = table.begun
    rolled = [creature for creature in creatures.values() if creature.initiative is not None]
    fields["initiative"] = {creature.id: creature.initiative for creature in rolled}
    fields["marks"] = [Inline(m._asdict(), square=format_square(m.square)) for m in table.marks]
    fields["expiring"] = [
        {"square": format_square(square), "round": max(0, last_round + 1 - table.round)}
        | {"turn": turn, "terrain": terrain.name, "fog": terrain.fog, "dark": terrain.dark}
        for square, terrain, last_round, turn in table.overlays
    ]
    return {key: value for key, value in fields.items() if value}


def _list_surprised_ids(scene: AnyScene) -> list[str]:
    """Return the ids of the creatures that have yet to lose a turn to surprise."""
    if not scene.table.round:
        return list(scene.encounter.extras.surprised)
    surprised = (c for c in scene.creatures.values() if SURPRISED in c.conditions)
    return [creature.id for creature in surprised] if scene.table.round == 1 else []


def _assign_squares(scene: AnyScene) -> dict[Creature, Square]:
    """Return non-overlapping squares. An interrupted move or a ruling can cause overlap."""
    board, squares, displaced = scene.board, {}, []
    taken: set[Square] = set()
    for creature in scene.creatures.values():
        space = list_squares(creature.at, creature.space)
        is_free = board.can_fit(creature.at, creature.space) and taken.isdisjoint(space)
        if is_free or (not creature.fills_square and board.has_square(space[-1])):
            squares[creature] = creature.at
            taken.update(space if creature.fills_square else ())
        else:
            displaced.append(creature)
    for creature in displaced:
        if (at := find_nearest_free(board, creature.at, creature.space, taken)) is None:
            raise InputError(f"the map has no free square for {creature}; remove a creature first")
        squares[creature] = at
        taken.update(list_squares(at, creature.space))
    return squares


def _export_combatant(scene: AnyScene, creature: Creature, at: Square) -> dict[str, Any]:
    data = creature.sheet.to_data() | {"at": format_square(at)}
    for key in ("now", "conditions", "hidden", "arrives"):
        data.pop(key, None)
    if arrival_round := get_arrival_round(scene, creature):
        data["arrives"] = arrival_round + 1 - max(1, scene.table.round)
    if creature.hidden:
        data["hidden"] = True
    initial = scene.encounter.build_creature(scene.ruleset.sheet.model_validate(data))
    now = {
        name: write_field(creature, name)
        for name in list_stored_fields(type(creature))
        if name not in _EXCLUDED_STATE_FIELDS and getattr(creature, name) != getattr(initial, name)
    }
    defined = scene.encounter.features["conditions"]
    conditions, custom_effects = [], []
    for effect, serialized in zip(creature.effects, write_field(creature, "effects"), strict=True):
        if effect == Effect(effect.name) and effect.name in defined:
            conditions += [effect.name] * (effect not in initial.effects)
        elif effect.until is None or effect.until.who in scene.creatures:
            custom_effects.append(_label_tuple_fields(effect, serialized))
    if custom_effects:
        now["effects"] = custom_effects
        conditions += [
            e.name for e in initial.effects if e in creature.effects and e.name in defined
        ]
    data |= {"conditions": conditions} if conditions else {}
    data |= {"now": now} if now else {}
    return inline_mappings(data)


def _label_tuple_fields(value: Any, serialized: Any) -> Any:
    """Return `serialized` with named tuples as mappings, for readability."""
    if not isinstance(value, tuple):
        return serialized
    items = [_label_tuple_fields(*pair) for pair in zip(value, serialized, strict=True)]
    if (defaults := getattr(value, "_field_defaults", None)) is None:
        return items
    fields = zip(value._fields, value, items, strict=True)  # type: ignore[attr-defined]
    return {name: item for name, raw, item in fields if defaults.get(name, ...) != raw}


def _export_map(scene: AnyScene, picture: tuple[bytes, str] | None) -> dict[str, Any]:
    board, original = scene.board, scene.encounter.source["map"]
    grid, data = build_terrain_grid(board), {}
    if "imported" not in original or not is_all_floor(grid):
        data = serialize_grid(grid, original.get("legend", {}))
    if doors := [door.id for door in board.doors if board.is_open(door.id)]:
        data["open"] = doors
    if "imported" in original:
        data["imported"] = dict(original["imported"])
        if picture:
            image = encode_embedded_picture(picture[0], board.width, board.height)
            data["imported"]["image"] = image
    return data
