"""board.carry and board.rest: what lasts from one fight to the next, and what a rest restores."""

from typing import Any

from fracas.engine.model.state import Creature, Effect
from fracas.engine.state.scene import AnyScene

CARRY, REST = "board.carry", "board.rest"
#: The fields that a rest resets in every ruleset.
RESTED_FIELDS = ("pools", "used_since_rest", "used_this_round", "temp_hp")


def list_lasting_fields(scene: AnyScene) -> tuple[str, ...]:
    ruleset = scene.ruleset
    return (*ruleset.carried, *ruleset.creature.lasting_fields)


def list_lasting_conditions(scene: AnyScene, creature: Creature) -> list[str]:
    """Return conditions with no duration, except the game's transient ones, such as prone."""
    permanent = (e for e in creature.effects if not (e.until or e.grants or e.next_attack))
    names = [name for name in dict.fromkeys(e.name for e in permanent) if is_lasting(scene, name)]
    return [name for name in names if name not in creature.sheet.own_conditions]


def is_lasting(scene: AnyScene, condition: str) -> bool:
    """Return whether `condition` outlasts a fight, if nothing ends it."""
    ruleset = scene.ruleset
    if condition in ruleset.lasting_conditions:
        return True
    return all(condition != definition.id for definition in ruleset.definitions.conditions)


def list_spent_items(scene: AnyScene, creature: Creature) -> tuple[tuple[str, int], ...]:
    """Return the use count of each maneuver that consumes one of `creature`'s items."""
    items, maneuvers = creature.sheet.items, scene.encounter.maneuvers
    return tuple([pair for pair in creature.used if pair[0] in items and pair[0] in maneuvers])


def get_lasting_state(scene: AnyScene, creature: Creature) -> dict[str, Any]:
    """Return the lasting fields in which `creature` differs from its sheet's prototype."""
    prototype = scene.encounter.get_prototype(creature.sheet)
    values = {name: getattr(creature, name) for name in list_lasting_fields(scene)}
    values["used"] = list_spent_items(scene, creature)
    return {name: value for name, value in values.items() if value != getattr(prototype, name)}


def carry_creature(
    old_scene: AnyScene, source: Creature, scene: AnyScene, creature: Creature
) -> None:
    """Copy the lasting state of `source`, in `old_scene`, to `creature`, in `scene`."""
    prototype = scene.encounter.get_prototype(creature.sheet)
    state = get_lasting_state(old_scene, source)
    for name in (*list_lasting_fields(scene), "used"):
        setattr(creature, name, state.get(name, getattr(prototype, name)))
    creature.hp = min(creature.hp, creature.sheet.hp)
    if state.keys() - {"hp"}:
        # The sheet may have changed between the fights, and lack a weapon that the state names.
        scene.ruleset.refit(creature, source.sheet)
    lasting = list_lasting_conditions(old_scene, source)
    cured = {name for name in source.sheet.conditions if is_lasting(old_scene, name)} - set(lasting)
    retained = [effect for effect in creature.effects if effect.name not in cured]
    added = [Effect(name) for name in lasting if name not in creature.conditions]
    creature.set_effects((*retained, *added))


def rest_creature(scene: AnyScene, creature: Creature) -> None:
    """Reset the fields that the ruleset declares, and end all but lasting conditions."""
    ruleset, prototype = scene.ruleset, scene.encounter.get_prototype(creature.sheet)
    hp, lasting = creature.hp, list_lasting_conditions(scene, creature)
    ended = sorted(creature.conditions.difference(lasting))
    for name in (*ruleset.rested, *RESTED_FIELDS):
        setattr(creature, name, getattr(prototype, name))
    creature.used = list_spent_items(scene, creature)
    creature.set_effects(tuple(map(Effect, lasting)))
    if log := scene.log:
        wounds = f": {hp} → {creature.hp} hit points" if hp != creature.hp else ""
        log.secret(creature, REST, "rest", f"{creature} rests{wounds}", f"{creature} rests")
        for name in ended:
            log.say(REST, "condition", f"{creature}: {name} ends")
    ruleset.settle(scene, creature)
