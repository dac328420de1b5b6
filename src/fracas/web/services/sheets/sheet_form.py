"""A creature's sheet as a form, and the values that fill it."""

from collections import Counter

from fracas.engine.encounter import Encounter
from fracas.engine.model.schema import SHEET_LISTS, Feature
from fracas.engine.model.sheet import Sheet
from fracas.engine.model.state import Creature
from fracas.engine.state.codec import write_field
from fracas.files.encounters.editable import Data
from fracas.files.parsing.shapes import build_shape, get_gear_shapes, get_sheet_shape
from fracas.web.services.labels import ABILITY_FIELDS, group_fields
from fracas.web.services.sheets.controls import Control, ControlBuilder
from fracas.web.services.sheets.suggestions import build_suggestions, get_stock

_EMPTY_VALUES: dict[str, object] = {"flag": False, "map": {}, "names": [], "list": [], "rows": []}
_SETUP_FIELDS = ("initiative", "initiative_group", "conditions")


def build_sheet_form(encounter: Encounter, creature: Creature | None = None) -> Data:
    """With `creature`, the form is for a running fight: it has state, and allows no definitions."""
    ruleset = encounter.ruleset
    controls, shape = ControlBuilder(ruleset), build_shape(ruleset.sheet)

    def build_field(key: str) -> Control:
        control = controls.build_field(shape, (key,))
        if key in get_gear_shapes(ruleset):
            control["offers"] = f"stock {key}"
            _set_main_fields(controls.records[control["record"]], encounter, key)
        elif key in SHEET_LISTS and not creature:
            control["record"] = controls.register_record(build_shape(Feature), ("ability",))
        elif key in ("notes", "tactics"):
            control["kind"] = "lines" if key == "notes" else "name"
        return control

    grouped = group_fields(ruleset) | {
        "Feats and items": ABILITY_FIELDS,
        "Bonuses and points": ("bonuses", "pools"),
        "Running it": (*(() if creature else _SETUP_FIELDS), "tactics", "orders", "notes"),
    }
    sections = [
        {"title": title, "of": "sheet", "fields": [build_field(key) for key in keys]}
        for title, keys in grouped.items()
    ]
    if creature:
        sections.insert(0, _build_state_section(controls, encounter, creature))
    return {
        "name": build_field("name"),
        "sections": sections,
        "records": controls.records,
        "offers": build_suggestions(encounter),
        "starters": _list_ability_templates(encounter),
        "can_paste": ruleset.stat_blocks is not None,
    }


def _set_main_fields(record: Data, encounter: Encounter, kind: str) -> None:
    """Set `record['main']` to the required fields and those in at least a fifth of the stock."""
    if entries := get_stock(encounter.ruleset)[kind].values():
        key_counts = Counter(key for entry in entries for key in entry)
        common = {key for key, count in key_counts.items() if count * 5 >= len(entries)}
        record["main"] = [f["key"] for f in record["fields"] if f["required"] or f["key"] in common]


def get_editable_state(encounter: Encounter, creature: Creature) -> Data:
    """Return the state of `creature` that the GM may set, mainly what outlasts the fight."""
    names = dict.fromkeys(("hp", "temp_hp", "initiative", *encounter.ruleset.carried, "pools"))
    shapes = get_sheet_shape(encounter.ruleset).fields["now"].fields
    values = {name: write_field(creature, name) for name in names if name in shapes}
    return {name: dict(v) if shapes[name].is_pairs else v for name, v in values.items()}


def _build_state_section(
    controls: ControlBuilder, encounter: Encounter, creature: Creature
) -> Data:
    shape, fields = get_sheet_shape(encounter.ruleset).fields["now"], []
    gear = [*getattr(creature.sheet, key) for key in get_gear_shapes(encounter.ruleset)]
    for key in get_editable_state(encounter, creature):
        control = controls.build_field(shape, ("now", key), Creature)
        control["help"] = control["help"] or "As it stands now, in this fight."
        if control["kind"] in ("map", "names") and not control["offers"]:
            # A count such as `limb_tracks` is of the sheet's `limbs`. Most are of its gear.
            items = getattr(creature.sheet, f"{key.partition('_')[0]}s", None) or gear
            control["suggested"] = [getattr(item, "id", item) for item in items]
        fields.append(control | {"usual": _EMPTY_VALUES.get(control["kind"])})
    main = [field["key"] for field in fields if field["kind"] == "number"]
    controls.records["now"] = {"fields": fields, "main": main}
    return {"title": "In this fight", "of": "now", "fields": [], "record": "now"}


def _list_ability_templates(encounter: Encounter) -> list[Data]:
    ruleset = encounter.ruleset
    budget = getattr(ruleset, "budget", None)
    action = {"cost": list(budget.turn[:1]) if budget else [], "uses": 1}
    templates: dict[str, Data] = {
        "A bonus to something": {"modifiers": [{"value": 1, "to": ruleset.bonus_targets[0]}]},
        "An action that heals": {
            "action": action | {"target": "ally", "range": 1, "effects": [{"heal": "1d6"}]}
        },
        "An action that deals damage": {
            "action": action | {"target": "enemy", "range": 6, "effects": [{"damage": "1d6"}]}
        },
        "An effect on a hit": {"triggers": [{"on": "hit", "effects": [{}]}]},
    }
    return [{"name": name, "value": value} for name, value in templates.items()]


def inline_abilities(encounter: Encounter, sheet: Sheet) -> Data:
    """Return the data of `sheet`, with each custom ability's name replaced by its definition."""
    data = sheet.to_data()
    for kind in SHEET_LISTS:
        definitions = {ability.id: ability.to_data() for ability in getattr(encounter.define, kind)}
        if kind in data:
            data[kind] = [definitions.get(name, name) for name in data[kind]]
    return data
