"""cr.pinning and cr.unpinning: Pinning tests, recovery, and limits on movement."""

from functools import partial

from fracas import engine
from fracas.board import Square
from fracas.engine import Modifier, Modifiers, Objection, Path
from fracas.rules.crusade import melee, numbers, rolls
from fracas.rules.crusade.cover import is_covered
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.state import CrusadeCreature, Scene

#: The verbs allowed before a creature pinned in the open moves: those that are free or help it to.
BEFORE_MOVING = ("move", "stand", "door", "grapple", "drop", "expose", "prone", "trigger")


def roll_pinning(
    scene: Scene, target: CrusadeCreature, pinner: CrusadeCreature, modifiers: Modifiers
) -> None:
    """A step. A Pinning test is Willpower; failure pins. The engaged would be freed at once."""
    if "pinned" in target.conditions:
        target.shot_at = True
    elif target.threatens and not melee.list_opponents(scene, target):
        base = rolls.build_modifiers(scene.options.pinning_modifier, "Pinning", "cr.pinning")
        test = rolls.build_test(scene, target, "pinning", base + modifiers)
        if not rolls.roll_test(scene, test, "cr.pinning", "pinning"):
            engine.impose(scene, target, engine.Effect("pinned", source=pinner.id), "cr.pinning")
            target.shot_at = True


def find_pinner(scene: Scene, creature: CrusadeCreature) -> CrusadeCreature | None:
    """Return the creature that pinned `creature`, if it is still a known threat."""
    pin = engine.find_effect(creature, "pinned")
    pinner = scene.creatures.get(pin.source or "") if pin else None
    if not (pinner and pinner.threatens):
        return None
    return None if pinner in engine.list_hidden_creatures(scene, creature.side) else pinner


def roll_recovery(scene: Scene, creature: CrusadeCreature) -> None:
    """A step. Test Willpower to recover, at +30 if in cover or not shot at since the last turn."""
    if not creature.threatens:
        return
    pinner, options = find_pinner(scene, creature), scene.options
    shooters = [pinner] if pinner else melee.list_threats(scene, creature)
    if (log := scene.log) and len(creature.actions) > 1 and list_escape_paths(scene, creature):
        log.say("cr.pinning", "pinned", f"{creature} stays in the open, and should have moved")
    modifiers = rolls.build_modifiers(options.unpinning_modifier, "recovering", "cr.unpinning")
    if not creature.shot_at:
        modifiers += (Modifier(options.unpinning_bonus, "not shot at", "cr.unpinning"),)
    elif all(is_covered(scene, creature, creature.at, enemy) for enemy in shooters):
        modifiers += (Modifier(options.unpinning_bonus, "in cover", "cr.unpinning"),)
    creature.shot_at = False
    test = rolls.build_test(scene, creature, "pinning", modifiers)
    if rolls.roll_test(scene, test, "cr.unpinning", "recover"):
        engine.lift(scene, creature, "pinned", "cr.unpinning")


class CrusadeEndTurn(engine.EndTurn[CrusadeCreature, CrusadeOptions]):
    """End the turn. A bonus adds to a test to recover."""

    params = (engine.BONUS,)

    def get_bonus_target(self) -> str | None:
        return "willpower" if "pinned" in self.actor.conditions else None


def _compute_distance_squared(
    scene: Scene, creature: CrusadeCreature, pinner: CrusadeCreature, at: Square
) -> int:
    return scene.board.compute_squared_distance(pinner.at, at, pinner.space, creature.space)


def list_escape_paths(scene: Scene, creature: CrusadeCreature) -> list[Path]:
    """Return the paths of a pinned `creature` without cover, best first: to cover, else away."""
    pinner = find_pinner(scene, creature)
    if not pinner or "move" in creature.done or is_covered(scene, creature, creature.at, pinner):
        return []
    if engine.denied(scene, creature, "move"):
        return []
    (blocked, occupied), space = engine.list_obstacles(scene, creature), creature.space
    budget = numbers.compute_move_budget(scene, creature)
    reachable = scene.board.compute_reachable(creature.at, budget, space, blocked).values()
    paths = [path for _, path in reachable if path]
    paths = [path for path in paths if not engine.is_overlapping(occupied, path[-1], space)]
    if cover_paths := [path for path in paths if is_covered(scene, creature, path[-1], pinner)]:
        return cover_paths
    measure = partial(_compute_distance_squared, scene, creature, pinner)
    distance = measure(creature.at)
    retreat_paths = [path for path in paths if measure(path[-1]) > distance]
    return sorted(retreat_paths, key=lambda path: -measure(path[-1]))


def _is_approaching_cover(
    scene: Scene, creature: CrusadeCreature, end: Square, pinner: CrusadeCreature
) -> bool:
    """Whether a move to `end` is on the way to cover that is near, but beyond a Half Move."""
    at, space, measure = creature.at, creature.space, scene.board.compute_squared_distance
    reach = int(2 * numbers.to_squares(scene, scene.options.near_cover))
    blocked, _ = engine.list_obstacles(scene, creature)
    reachable = scene.board.compute_reachable(at, reach, space, blocked).items()
    return any(
        is_covered(scene, creature, to, pinner)
        for to, (_, path) in reachable
        if end in path or measure(end, to) < measure(at, to)
    )


def find_move_objection(scene: Scene, creature: CrusadeCreature, path: Path) -> Objection | None:
    if not (pinner := find_pinner(scene, creature)):
        return None
    at, end, reason = creature.at, path[-1], ""
    has_cover = partial(is_covered, scene, creature, enemy=pinner)
    if has_cover(at):
        measure = partial(_compute_distance_squared, scene, creature, pinner)
        if measure(end) < measure(at) or not all(map(has_cover, path)):
            reason = "may only retreat while still in cover"
    elif (paths := list_escape_paths(scene, creature)) and all(p[-1] != end for p in paths):
        if has_cover(paths[0][-1]):
            reason = "must reach cover"
        elif not _is_approaching_cover(scene, creature, end, pinner):
            reason = f"must move toward cover, or away from {pinner}"
    return Objection("cr.pinning", f"{creature} is pinned, and {reason}") if reason else None
