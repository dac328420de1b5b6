"""What each side knows. Every view, log line, refusal and preview for players depends on it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from fracas.board import Square
from fracas.board.regions import has_square
from fracas.engine.model.state import Creature
from fracas.engine.visibility import fog_of_war
from fracas.mentions import list_mentioned_ids, strip_mentions

if TYPE_CHECKING:
    from fracas.engine.state.scene import AnyScene

#: The sides that know of something. None means all sides.
Sides = tuple[str, ...] | None


def list_informed_sides(scene: AnyScene, creature: Creature, path: Sequence[Square] = ()) -> Sides:
    """Return the sides that know the position of `creature`, or None for all.

    This is the only definition of that rule. Under fog of war, it includes a side that saw the
    creature on any square of `path`.
    """
    if _is_secret(creature):
        return (creature.side,) if creature.side else ()
    if scene.fog is None:
        return None
    occupied = fog_of_war.compute_occupied_region(scene, creature, path)
    return tuple(
        side
        for side in fog_of_war.list_sides(scene)
        if side == creature.side or fog_of_war.compute_visible_region(scene, side) & occupied
    )


def _is_secret(creature: Creature) -> bool:
    return creature.hidden or creature.status == "arriving"


def knows_creature(scene: AnyScene, side: str | None, creature: Creature) -> bool:
    """Whether `side` knows of `creature`. `side=None` is the GM."""
    if scene.fog is None and not creature.hidden:
        return True
    return side is None or (sides := list_informed_sides(scene, creature)) is None or side in sides


def get_visible_creatures(scene: AnyScene, side: str | None) -> Mapping[str, Creature]:
    """Return the creatures that `side` knows of, by id."""
    if side is None:
        return scene.creatures
    unseen = set(list_unseen_creatures(scene, side))
    return {key: creature for key, creature in scene.creatures.items() if creature not in unseen}


def list_unseen_creatures(scene: AnyScene, side: str | None) -> list[Creature]:
    """Return the creatures that `side` does not know of: `list_informed_sides` in bulk."""
    if side is None:
        return []
    others = [creature for creature in scene.creatures.values() if creature.side != side]
    if scene.fog is None:
        return [creature for creature in others if _is_secret(creature)]
    visible_region = fog_of_war.compute_visible_region(scene, side)
    return [
        creature
        for creature in others
        if _is_secret(creature)
        or not visible_region & fog_of_war.compute_occupied_region(scene, creature)
    ]


def is_hidden_from(creature: Creature, side: str | None) -> bool:
    """Whether the GM has hidden `creature` from `side`. Rules ask this: fog changes no rule."""
    return creature.hidden and side not in (None, creature.side)


def list_hidden_creatures(scene: AnyScene, side: str | None) -> list[Creature]:
    return [c for c in scene.creatures.values() if c.hidden and is_hidden_from(c, side)]


class KnownCreatures(dict[str, Any]):
    """The creatures of a scene that a side knows of, by id.

    A rule that already holds another creature's id, as a grapple does, can still look it up.
    """

    def __init__(
        self, scene: AnyScene, side: str | None, scene_copy: AnyScene | None = None
    ) -> None:
        """If `scene_copy` is given, the values are its creatures."""
        self._all_creatures = (scene_copy or scene).creatures
        visible_ids = get_visible_creatures(scene, side)
        super().__init__({key: self._all_creatures[key] for key in visible_ids})

    def __missing__(self, name: str) -> Any:
        return self._all_creatures[name]


def build_explored_scene(scene: AnyScene, side: str | None) -> AnyScene:
    """Return a read-only scene with every creature, on the map as `side` knows it."""
    table, encounter = scene.copy(()).table, scene.encounter
    if scene.fog is not None and side is not None:
        encounter = fog_of_war.get_explored_encounter(scene, side)
        visible, width = fog_of_war.compute_visible_region(scene, side), scene.board.width
        table.layout = encounter.layout
        table.marks = tuple(mark for mark in table.marks if has_square(visible, mark.square, width))
    return type(scene)(encounter, scene.creatures.values(), table)


def build_known_scene(scene: AnyScene, side: str | None) -> AnyScene:
    """Return a read-only scene without the creatures and terrain unknown to `side`."""
    if side is None or (scene.fog is None and not list_unseen_creatures(scene, side)):
        return scene
    known_scene = build_explored_scene(scene, side)
    known_scene.creatures = KnownCreatures(scene, side)
    return known_scene


def render_for_side(scene: AnyScene, side: str | None, text: str) -> str:
    """Return `text` without markers, and with "somebody" for each creature unknown to `side`."""
    creatures = filter(None, map(scene.creatures.get, list_mentioned_ids(text)))
    return strip_mentions(text, {c.id for c in creatures if not knows_creature(scene, side, c)})
