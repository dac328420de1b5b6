"""Cover: what it hides, its armour points, and its wear. Wear is painted on the map."""

from dataclasses import replace

from fracas.board import Square, format_square
from fracas.rules.crusade.locations import LOCATIONS, format_locations, sort_locations
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.state import CrusadeCreature, Ruling, Scene

#: Squares that give cover, the nearest to the target first.
Cover = tuple[Square, ...]


def is_location_hidden(scene: Scene, target: CrusadeCreature, location: str) -> bool:
    """cr.cover-ap: by default, cover hides the body and legs."""
    if target.exposed is None:
        return location in scene.options.hidden_locations
    return location not in target.exposed


def get_armor_points(scene: Scene, square: Square) -> int:
    terrain = scene.board.get_terrain(square)
    if terrain.cover_ap is not None:
        return terrain.cover_ap
    return scene.options.low_cover_ap if terrain.low_cover else scene.options.wall_ap


def list_sources(
    scene: Scene, origin: Square, space: int, target: CrusadeCreature, location: str
) -> Cover:
    """Return the cover squares between `origin` and `location` of `target`."""
    if not is_location_hidden(scene, target, location):
        return ()
    sources = scene.board.view(origin, target.at, space, target.space).cover_from
    if start := target.advancing_from:
        # cr.advance: it keeps the cover that it left, a wall that hid it altogether included.
        view = scene.board.view(origin, start, space, target.space)
        initial_cover = (
            view.cover_from if view.effect else list_adjacent_cover(scene, start, target.space)
        )
        return initial_cover + sources
    return sources


def find_intact_cover(
    scene: Scene, target: CrusadeCreature, location: str, sources: Cover, ruling: Ruling
) -> tuple[Square | None, int]:
    """Return (square, AP) of the first intact cover. Cover that the GM adds has no square."""
    if "cover" in ruling.waive:
        return None, 0
    for square in sources:
        if points := get_armor_points(scene, square):
            return square, points
    is_added = "cover" in ruling.add and is_location_hidden(scene, target, location)
    return None, scene.options.low_cover_ap if is_added else 0


def list_adjacent_cover(scene: Scene, at: Square, space: int) -> Cover:
    """Return the low cover and the walls around a space."""
    board, squares = scene.board, scene.board.burst(at, 1, space)
    obstacles = [s for s in squares if board.get_terrain(s).low_cover or not board.can_fit(s)]
    return tuple([square for square in obstacles if get_armor_points(scene, square)])


def is_covered(scene: Scene, creature: CrusadeCreature, at: Square, enemy: CrusadeCreature) -> bool:
    """Whether `creature` at `at` has cover from `enemy`, or is out of its line of effect."""
    view = scene.board.view(enemy.at, at, enemy.space, creature.space)
    return not view.effect or any(get_armor_points(scene, square) for square in view.cover_from)


def apply_wear(scene: Scene, square: Square) -> None:
    """cr.cover-damage: the cover loses 1 AP. cr.cover-ap: at 0 it is gone, but a wall stays."""
    old_ap = get_armor_points(scene, square)
    new_ap = max(0, old_ap - scene.options.cover_wear)
    terrain = replace(scene.board.get_terrain(square), cover_ap=new_ap)
    if terrain.low_cover and not new_ap:
        terrain = replace(terrain, name="floor")
    scene.table.layout = scene.table.layout.paint_square(square, terrain)
    text = f"the cover at {format_square(square)}: {old_ap} → {new_ap} AP"
    scene.say("cr.cover-damage", "cover", text if new_ap else f"{text}, and is gone")


def list_firing_exposure(options: CrusadeOptions) -> tuple[str, ...]:
    """cr.cover: firing from cover normally hides body and legs, and no more."""
    return tuple([part for part in LOCATIONS if part not in options.hidden_locations])


def expose_shooter(scene: Scene, shooter: CrusadeCreature) -> None:
    if shooter.exposed is not None and scene.options.firing_exposes:
        exposed = sort_locations((*list_firing_exposure(scene.options), *shooter.exposed))
        if set(exposed) != set(shooter.exposed):
            shooter.exposed = exposed
            text = f"{shooter} leans out to fire: {format_locations(exposed)}"
            scene.say("cr.cover", "exposed", text)
