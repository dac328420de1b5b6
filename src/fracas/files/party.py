"""board.carry: a side's creatures as data for their next fight, with what lasts of their state."""

from dataclasses import replace
from typing import Any

from fracas.engine.model.fields import slugify_name
from fracas.engine.model.state import Creature
from fracas.engine.state.codec import write_field
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import carryover
from fracas.errors import InputError, format_suggestion

#: The keys of a sheet that belong to one fight alone.
PER_FIGHT_KEYS = ("at", "initiative", "hidden", "arrives", "conditions", "now")


def list_side_members(scene: AnyScene, side: str) -> list[Creature]:
    """Return every creature of `side`, up or down."""
    creatures = scene.creatures.values()
    if not (members := [creature for creature in creatures if creature.side == slugify_name(side)]):
        sides = dict.fromkeys(creature.side for creature in creatures if creature.side)
        raise InputError(f"there is no side {side[:80]!r}{format_suggestion(side, sides)}")
    return members


def export_base_sheet(creature: Creature) -> dict[str, Any]:
    return {k: v for k, v in creature.sheet.to_data().items() if k not in PER_FIGHT_KEYS}


def add_lasting_state(scene: AnyScene, creature: Creature, sheet: dict[str, Any]) -> dict[str, Any]:
    """Return `sheet` with the lasting state of `creature` in `now` and `conditions`."""
    replaced = (*carryover.list_lasting_fields(scene), "used", "effects")
    now = {name: value for name, value in sheet.get("now", {}).items() if name not in replaced}
    state = carryover.get_lasting_state(scene, creature)
    now |= {name: write_field(replace(creature, **state), name) for name in state}
    lasting = carryover.list_lasting_conditions(scene, creature)
    defined = scene.encounter.features["conditions"]
    conditions = [name for name in creature.sheet.conditions if name in creature.conditions]
    conditions += [name for name in lasting if name in defined and name not in conditions]
    if custom_effects := [{"name": name} for name in lasting if name not in conditions]:
        now["effects"] = custom_effects
    fields = {key: value for key, value in sheet.items() if key not in ("now", "conditions")}
    return fields | {k: v for k, v in (("conditions", conditions), ("now", now)) if v}
