"""Runs rollouts of an action on an empty probe board, to measure its effect under the rules.

A rollout depends only on its creatures and their `AttackContext`, so its result is the same in
every process and in any order of evaluation.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from fracas.board import Board, Layout, Square, Terrain
from fracas.engine.encounter import Encounter
from fracas.engine.model.state import Creature, Mark, Table
from fracas.engine.state.scene import AnyScene, Ask, Scene
from fracas.errors import InputError
from fracas.tactics.evaluation.rolls import RollHistory
from fracas.tactics.evaluation.stratified_dice import RolloutBudgetError, StratifiedDiceSource

#: The distance between two creatures, the obstruction between them, and any third creature. It keys
#: many caches, so it is packed as `distance * DISTANCE_UNIT + company + obstruction`.
AttackContext = int
DISTANCE_UNIT = 32
CLEAR, COVER, HAZE, SMOKE, BLOCKED = range(5)
OBSTRUCTION_MASK = 7
#: Company: the actor's ally is beside the target, or flanks it, or the target has a neighbor.
HELPED, FLANKED, PAIRED = 8, 16, 24
COMPANY_MASK = 24
#: All greater distances are treated as this one.
MAX_DISTANCE = 200
#: A ranged form is ranked at the first of these distances at which it is legal.
RANKING_DISTANCES = (4, 2, 6, 10)

#: How many rollouts sample an action's outcomes.
ROLLOUT_COUNT = 8
#: The ids of the creatures in a rollout.
ACTOR, TARGET, THIRD = "actor", "target", "third"
TARGET_SQUARE = (MAX_DISTANCE + 60, 4)
#: A creature's state can refer to one that is absent from the rollout, so a lookup may fail.
ROLLOUT_ERRORS = (InputError, LookupError)

#: Each rollout builds a new scene and then acts in it.
SceneFactory = Callable[[], AnyScene]
SceneAction = Callable[[AnyScene], None]

_OBSTRUCTIONS = {COVER: Terrain("low-cover"), HAZE: Terrain(fog=True), SMOKE: Terrain("smoke")}


class ProbeBoard:
    """The encounter's rules on an empty board, with an obstruction before `TARGET_SQUARE`."""

    def __init__(self, encounter: Encounter) -> None:
        self._encounter = encounter
        self._variants: dict[tuple[int, int], Encounter] = {}

    def get_encounter(self, obstruction: int, space: int) -> Encounter:
        """Return the variant for `obstruction`, sized for `space` so that areas stay small."""
        if (variant := self._variants.get((obstruction, space))) is None:
            real, (x, y), terrain = self._encounter, TARGET_SQUARE, {}
            width, height = x + 2 * space + 4, 2 * y + 2 * space - 1
            if obstruction in _OBSTRUCTIONS:
                column = x if obstruction == HAZE else x - 1
                terrain = {(column, row): _OBSTRUCTIONS[obstruction] for row in range(height)}
            board = Board(width, height, terrain, diagonals=real.board.diagonals)
            variant = self._variants[obstruction, space] = replace(
                real, board=board, layout=Layout(), sheets=(), extras=real.ruleset.extras()
            )
            vars(variant)["catalog"] = real.catalog
        return variant


def get_actor_square(distance: int, space: int) -> Square:
    """Return the square that puts a creature of size `space` at `distance` from the target."""
    return TARGET_SQUARE[0] - distance - space + 1, TARGET_SQUARE[1]


def build_probe_scene(
    encounter: Encounter,
    creatures: Sequence[Creature],
    marks: tuple[Mark, ...] = (),
    layout: Layout | None = None,
) -> AnyScene:
    """Return a scene in which it is the first creature's turn."""
    order = tuple([creature.id for creature in creatures])
    table = Table(round=1, turn=order[0], begun=True, order=order, waiting=order, marks=marks)
    if layout:
        table.layout = layout
    scene: AnyScene = Scene(encounter, creatures, table)
    scene.keeps_records = False
    return scene.install_parts(answers=_choose_first_option)


def _choose_first_option(
    creature: Any, ask: Ask, options: Sequence[str], subject: Any = None, detail: Any = None
) -> str:
    return options[0]


def run_rollouts(
    build: SceneFactory, perform: SceneAction, count: int = ROLLOUT_COUNT
) -> list[tuple[AnyScene, float]]:
    """Return (final scene, probability) for each rollout. It is empty if `perform` is refused."""
    return [(scene, chance) for scene, chance, _ in record_rollouts(build, perform, count)]


def record_rollouts(
    build: SceneFactory, perform: SceneAction, count: int
) -> list[tuple[AnyScene, float, RollHistory]]:
    """Return (final scene, probability, rolls) for each rollout."""
    source, runs = StratifiedDiceSource(count), []
    try:
        for _ in source.iter_paths():
            scene = build().install_parts(chance=source)
            before = _list_injuries(scene)
            perform(scene)
            scene.run_steps()
            runs.append((scene, source.rolls))
            if _list_injuries(scene) == before:
                source.mark_inert()
        return [(scene, p, rolls) for (scene, rolls), p in zip(runs, source.weights, strict=True)]
    except RolloutBudgetError:
        return record_rollouts(build, perform, 1)
    except ROLLOUT_ERRORS:
        return []


def _list_injuries(scene: AnyScene) -> list[Any]:
    """Return every creature's hit points, and the effects on all but the actor."""
    creatures = scene.creatures.values()
    return [(c.hp, c.temp_hp, c.id == ACTOR or c.effects) for c in creatures]
