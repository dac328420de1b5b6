"""Melee engagement and grapples, and the states that end when they change."""

from collections.abc import Container

from fracas import engine
from fracas.board import Square, compute_gap
from fracas.rules.crusade.state import (
    SENSELESS,
    UNAWARE,
    CrusadeCreature,
    Scene,
    add_names,
    remove_names,
)


def is_adjacent(
    scene: Scene, source: CrusadeCreature, target: CrusadeCreature, at: Square | None = None
) -> bool:
    """Whether `source`, at its own square or at `at`, can reach `target`."""
    geometry = at or source.at, target.at, source.space, target.space
    return compute_gap(*geometry) <= 1 and scene.board.has_line_of_effect(*geometry)


def list_opponents(
    scene: Scene,
    creature: CrusadeCreature,
    at: Square | None = None,
    excluded: Container[CrusadeCreature] = (),
) -> list[CrusadeCreature]:
    """cr.readings: adjacent enemies are engaged. cr.grapple-state: so are grapplers.

    One who is helpless or down engages nobody, and nobody is engaged with it.
    """
    x, y = at = at or creature.at
    side, space, opponents = creature.side, creature.space, []
    for enemy in scene.around(at, space) if scene.spatial_index else scene.creatures.values():
        if enemy.side != side:
            x2, y2 = enemy.at
            if (
                -enemy.space <= x2 - x <= space
                and -enemy.space <= y2 - y <= space
                and enemy not in excluded
                and enemy.threatens
                and scene.board.has_line_of_effect(at, enemy.at, space, enemy.space)
                and (scene.options.adjacent_engaged or _have_fought(creature, enemy))
            ):
                opponents.append(enemy)
    return opponents if opponents and creature.threatens else []


def _have_fought(creature: CrusadeCreature, enemy: CrusadeCreature) -> bool:
    return enemy.id in creature.struck or creature.id in enemy.struck


def list_threats(scene: Scene, creature: CrusadeCreature) -> list[CrusadeCreature]:
    return [enemy for enemy in scene.enemies(creature) if enemy.threatens]


def engage_target(scene: Scene, attacker: CrusadeCreature, target: CrusadeCreature) -> None:
    """cr.engaged: an attacker and an adjacent target are engaged, whatever the options say."""
    if not scene.options.adjacent_engaged and target.id not in attacker.struck:
        if is_adjacent(scene, attacker, target):
            attacker.struck = add_names(attacker.struck, target.id)
        for creature in (attacker, target):
            unpin_if_engaged(scene, creature)


def prune_engagements(scene: Scene, mover: CrusadeCreature) -> None:
    for creature in scene.creatures.values():
        for attacker, target in ((mover, creature), (creature, mover)):
            if target.id in attacker.struck and not is_adjacent(scene, attacker, target):
                attacker.struck = remove_names(attacker.struck, target.id)


def list_melee_members(scene: Scene, member: CrusadeCreature) -> list[CrusadeCreature]:
    """Return every creature joined to `member` by a chain of engagements, itself first."""
    members = [member]
    for creature in members:
        members += list_opponents(scene, creature, None, members)
    return members


def unpin_if_engaged(scene: Scene, creature: CrusadeCreature) -> None:
    """cr.unpinning: being engaged in melee frees the pinned at once."""
    if "pinned" in creature.conditions and list_opponents(scene, creature):
        engine.lift(scene, creature, "pinned", "cr.unpinning")
        creature.shot_at = False


def find_grapple_partner(scene: Scene, creature: CrusadeCreature) -> CrusadeCreature | None:
    """Return the other grappler. None if the GM imposed `grappled` without a source."""
    hold = engine.find_effect(creature, "grappled")
    return scene.creatures.get(creature.holds or (hold and hold.source) or "")


def start_grapple(
    scene: Scene, controller: CrusadeCreature, target: CrusadeCreature, rule: str
) -> None:
    for member in (controller, target):
        end_grapple(scene, member, rule)
        end_overwatch(scene, member)
    engine.impose(scene, controller, "grappling", rule)
    engine.impose(scene, target, engine.Effect("grappled", source=controller.id), rule)
    controller.holds = target.id
    controller.done += ("grapple",)


def end_grapple(scene: Scene, creature: CrusadeCreature, rule: str) -> None:
    """End the grapple of `creature`, for both members."""
    partner = find_grapple_partner(scene, creature)
    is_mutual = partner and find_grapple_partner(scene, partner) is creature
    for member in (creature, partner) if partner and is_mutual else (creature,):
        engine.lift(scene, member, "grappling", rule)
        engine.lift(scene, member, "grappled", rule)
        if member.holds:
            member.holds = None


def end_invalid_grapple(scene: Scene, creature: CrusadeCreature) -> None:
    """End a grapple whose members are not adjacent, or whose controller is incapacitated."""
    hold = engine.find_effect(creature, "grappled")
    is_controller = creature.holds or "grappling" in creature.conditions
    if is_controller or (hold and hold.source):
        partner = find_grapple_partner(scene, creature)
        can_act = creature.can_act and partner and partner.can_act
        is_valid = can_act and partner and is_adjacent(scene, creature, partner)
        if partner and is_valid and is_controller:
            can_hold = "grappling" in creature.conditions and not creature.conditions & SENSELESS
            is_valid = can_hold and "grappled" in partner.conditions
        if not is_valid:
            end_grapple(scene, creature, "cr.grapple-state")


def is_adjacent_to_grapple(
    scene: Scene, assistant: CrusadeCreature, grappler: CrusadeCreature, at: Square
) -> bool:
    members = (grappler, find_grapple_partner(scene, grappler))
    return any(member and is_adjacent(scene, assistant, member, at) for member in members)


def list_assistants(scene: Scene, grappler: CrusadeCreature) -> list[CrusadeCreature]:
    """Return the creatures that declared assistance to `grappler` and can still give it."""
    return [
        assistant
        for assistant in scene.creatures.values()
        if (effect := engine.find_effect(assistant, "assisting"))
        and effect.source == grappler.id
        and assistant.can_react
        and not assistant.conditions & UNAWARE
        and is_adjacent_to_grapple(scene, assistant, grappler, assistant.at)
    ]


def list_assist_modifiers(scene: Scene, grappler: CrusadeCreature) -> engine.Modifiers:
    """cr.grapple-state: up to two others assist its Strength tests. cr.opposed: each gives +10."""
    assistants = list_assistants(scene, grappler) if grappler.in_grapple else []
    bonus = engine.Modifier(scene.options.assist_bonus, "assisted", "cr.opposed")
    return (bonus,) * min(len(assistants), scene.options.most_assistants)


def end_overwatch(scene: Scene, creature: CrusadeCreature) -> None:
    """cr.overwatch: any action or reaction by the watcher ends it."""
    if creature.watch:
        creature.watch = None
        engine.lift(scene, creature, "overwatch", "cr.overwatch")


def end_preparations(scene: Scene, creature: CrusadeCreature) -> None:
    """cr.modes: a reaction spoils an aim. cr.overwatch: it ends an Overwatch."""
    if creature.aim:
        creature.aim = 0
    end_overwatch(scene, creature)
