"""The state of a fight as JSON, for the GM or for one side's players."""

from typing import Any

from fracas.board import format_square
from fracas.board.regions import has_square, list_runs
from fracas.engine.abilities.evaluation import get_pool_level
from fracas.engine.abilities.sources import get_sheet_index
from fracas.engine.abilities.uses import list_remaining_uses
from fracas.engine.events.label_sources import LabelSources
from fracas.engine.events.secret_labels import Redactor
from fracas.engine.model.state import Creature
from fracas.engine.session.questions import Question
from fracas.engine.state.conditions import format_duration
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import arrivals
from fracas.engine.turns.apparent_turn import get_apparent_turn
from fracas.engine.visibility import fog_of_war
from fracas.engine.visibility.knowledge import (
    build_known_scene,
    get_visible_creatures,
    render_for_side,
)

_WAITING = Question("waiting", None, "Waiting for an answer", ())


def build_view(
    scene: AnyScene, question: Question | None, side: str | None, interruptible: bool = False
) -> dict[str, Any]:
    """Return the state as JSON. With a `side`, omit hidden creatures and other sides' numbers.

    `question` is already worded for that side. Other sides do not wait for an `interruptible` one.
    """
    table, visible_creatures = scene.table, get_visible_creatures(scene, side)
    sides, width = scene.list_undefeated_sides(), scene.board.width
    explored = visible = -1  # Every square.
    if scene.fog is not None and side is not None:
        explored = fog_of_war.get_fog_memory(scene, side).explored
        visible = fog_of_war.compute_visible_region(scene, side)
    turn, known_scene = get_apparent_turn(scene, side), build_known_scene(scene, side)
    label_sources = LabelSources(scene)
    respondent = scene.creatures.get(question.who or "") if question else None
    if question and side is not None and (respondent is None or respondent.side != side):
        question = None if interruptible or turn.is_substitute else _WAITING
    if question is None and turn.is_stalled:
        question, interruptible = _WAITING, False
    flags = {"interruptible": True} if interruptible else {}
    return {
        "ruleset": scene.ruleset.name,
        "name": scene.encounter.name,
        "round": turn.round,
        "turn": turn.turn,
        "may_act": [] if question is _WAITING else turn.may_act,
        "order": [name for name in table.order if name in visible_creatures],
        "waiting": turn.waiting,
        "delayed": [name for name in table.delayed if name in visible_creatures],
        "question": question.to_data() | flags if question else None,
        "decided": len(sides) < 2,
        "winner": sides[0] if len(sides) == 1 else None,
        "combatants": {
            name: _serialize_creature(scene, known_scene, label_sources, creature, side)
            for name, creature in visible_creatures.items()
        },
        "marks": [
            {"kind": mark.kind, "at": format_square(mark.square), "label": mark.label}
            for mark in table.marks
            if (not mark.owner or mark.owner in visible_creatures)
            and has_square(visible, mark.square, width)
        ],
        "zones": [
            {"label": label, "owner": owner and owner.id, "squares": names}
            for label, owner, squares in scene.ruleset.zones(scene)
            if owner is None or side in (None, owner.side)
            if (names := [format_square(at) for at in squares if has_square(explored, at, width)])
        ],
    } | ({} if scene.fog is None else {"fog": _serialize_fog(scene, side)})


def _serialize_fog(scene: AnyScene, side: str | None) -> dict[str, Any]:
    """Return each side's regions as runs along rows. Only the GM gets the GM's marks."""
    fog_by_side, width = {}, scene.board.width
    for side_name in [side] if side else fog_of_war.list_sides(scene):
        memory = fog_of_war.get_fog_memory(scene, side_name)
        visible = fog_of_war.compute_visible_region(scene, side_name)
        regions = {"explored": memory.explored, "in_sight": visible}
        if side is None:
            regions |= {"revealed": memory.revealed, "hidden": memory.veiled}
        fog_by_side[side_name] = {key: list_runs(region, width) for key, region in regions.items()}
    return fog_by_side


def _serialize_creature(
    scene: AnyScene,
    known_scene: AnyScene,
    label_sources: LabelSources,
    creature: Creature,
    side: str | None,
) -> dict[str, Any]:
    """Return `creature` as JSON. `stats` use `known_scene`, so they omit unseen auras."""
    conditions = scene.ruleset.conditions(creature)
    names = " ".join((*conditions, *creature.conditions))
    redactor = Redactor(label_sources.find_in_text(names), side)
    public = {
        "name": creature.name,
        "side": creature.side,
        "at": format_square(creature.at),
        "space": creature.space,
        "up": creature.up,
        "status": creature.status,
        "conditions": redactor.redact_names(conditions),
        "durations": {
            redactor.redact_text(effect.name): render_for_side(
                scene, side, format_duration(scene, effect.until)
            )
            for effect in creature.effects
            if effect.until
        },
    }
    if side not in (None, creature.side):
        return public
    return public | {
        "hp": creature.hp,
        "max_hp": creature.sheet.hp,
        "hidden": creature.hidden,
        "arrives": arrivals.get_arrival_round(scene, creature),
        "initiative": creature.initiative,
        "temp_hp": creature.temp_hp,
        "pools": {
            name: {"left": get_pool_level(creature, name), "size": size}
            for name, size in get_sheet_index(scene, creature).pools.items()
        },
        "uses": list_remaining_uses(scene, creature),
        "actions": list(creature.actions),
        "stats": {
            name: render_for_side(scene, side, value) if isinstance(value, str) else value
            for name, value in scene.ruleset.describe(known_scene, creature).items()
        },
    }
