"""board.carry: an encounter with one side brought in from an earlier fight."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from fracas.engine.encounter import Encounter
from fracas.engine.model.fields import slugify_name
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import carryover
from fracas.errors import InputError, format_suggestion
from fracas.files.encounters.loading import read_encounter
from fracas.files.party import add_lasting_state, export_base_sheet, list_side_members


def add_side(
    encounter: Encounter, old_scene: AnyScene, side: str, excluded: Collection[str] = ()
) -> Encounter:
    """Return `encounter` with a sheet and a square for each member of `side`, but no state."""
    if old_scene.ruleset.name != encounter.ruleset.name:
        raise InputError(
            f"{old_scene.encounter.name} is a {old_scene.ruleset.name} fight, "
            f"and {encounter.name} is for {encounter.ruleset.name}"
        )
    party = {creature.id: creature for creature in list_side_members(old_scene, side)}
    for name in excluded:
        if name not in party:
            raise InputError(
                f"the side has no creature {name[:80]!r}{format_suggestion(name, party)}"
            )
    retained = [sheet for sheet in encounter.sheets if sheet.id not in excluded]
    for sheet in retained:
        if sheet.id in party and sheet.side != slugify_name(side):
            raise InputError(
                f"{encounter.name} already has a creature {sheet.id!r} on another side; rename one"
            )
    skipped_ids = {*(sheet.id for sheet in encounter.sheets), *excluded}
    newcomers = [creature for creature in party.values() if creature.id not in skipped_ids]
    combatants = [sheet.to_data() for sheet in retained] + [*map(export_base_sheet, newcomers)]
    # The party's definitions are added, unless the encounter has one with the same id.
    define = dict(encounter.source["define"])
    for kind, entries in old_scene.encounter.source["define"].items():
        existing = define.get(kind, [])
        required = _filter_definitions(kind, entries, party.values())
        existing_ids = {entry["id"] for entry in existing}
        if added := [entry for entry in required if entry["id"] not in existing_ids]:
            define[kind] = [*existing, *added]
    return _rebuild_encounter(encounter, define=define, combatants=combatants)


def _filter_definitions(kind: str, entries: list[Any], party: Collection[Creature]) -> list[Any]:
    """Any creature can use a maneuver, so keep only those that `party` has as items."""
    if kind != "maneuvers":
        return entries
    return [entry for entry in entries if any(entry["id"] in c.sheet.items for c in party)]


def carry_side(
    encounter: Encounter,
    old_scene: AnyScene,
    side: str,
    rest: bool = False,
    without: Collection[str] = (),
) -> Encounter:
    """Return `encounter` with `side` as it ended `old_scene`, after a rest if `rest`."""
    old_scene, without = old_scene.copy(), [slugify_name(name) for name in without]
    joined = add_side(encounter, old_scene, side, without)
    scene, party = joined.build_scene(), list_side_members(old_scene, side)
    sheets = {sheet.id: sheet.to_data() for sheet in joined.sheets}
    for previous in party:
        if creature := scene.creatures.get(previous.id):
            if rest:
                carryover.rest_creature(old_scene, previous)
            carryover.carry_creature(old_scene, previous, scene, creature)
            sheets[creature.id] = add_lasting_state(scene, creature, sheets[creature.id])
    return _rebuild_encounter(joined, combatants=list(sheets.values()))


def _rebuild_encounter(encounter: Encounter, **changes: Any) -> Encounter:
    new_encounter = read_encounter({**encounter.source, **changes}, encounter.name, strict=False)
    return replace(new_encounter, picture=encounter.picture)
