"""`terrain`: squares that an effect changes, temporarily or permanently."""

from dataclasses import replace

from fracas.board import Terrain, format_square
from fracas.engine.abilities.effects.context import EffectContext
from fracas.engine.abilities.evaluation import evaluate_int_or_none, evaluate_integer
from fracas.engine.model.state import TerrainOverlay
from fracas.engine.state.scene import AnyScene

MAX_RADIUS = 50
_OPEN_TERRAIN = ("floor", "smoke", "difficult", "low-cover")


def lay_terrain(context: EffectContext) -> None:
    """Cover each open square of a burst. Laying terrain again never shortens its duration."""
    scene, effect, bearer, (_, rule, scope, _), _ = context
    assert effect.terrain is not None
    table, board, kind = scene.table, scene.board, effect.terrain.kind
    centre = (scope.attack and scope.attack.get_fact("square")) or bearer.at
    rounds = evaluate_int_or_none(scene, effect.terrain.rounds, scope)
    radius = min(evaluate_integer(scene, effect.terrain.radius, scope), MAX_RADIUS)
    burst = scene.ruleset.terms.burst(scene, centre, radius)
    squares = [at for at in burst if board.has_line_of_effect(centre, at)]
    squares = [at for at in squares if board.get_terrain(at).name in _OPEN_TERRAIN]
    overlays = {overlay.square: overlay for overlay in table.overlays}
    painted = dict(table.layout.painted)
    for square in squares:
        current, previous = board.get_terrain(square), overlays.pop(square, None)
        painted[square] = _overlay_terrain(current, kind)
        if rounds is not None:
            end_round = max(table.round + rounds, previous.round if previous else 0)
            original = previous.before if previous else current
            overlays[square] = TerrainOverlay(square, original, end_round, table.turn or "")
    table.layout = table.layout._replace(painted=tuple(sorted(painted.items())))
    table.overlays = tuple(overlays[square] for square in sorted(overlays))
    if log := scene.log:
        duration = "" if rounds is None else f", for {rounds} round{'s' if rounds != 1 else ''}"
        log.area(rule, f"{kind} round {format_square(centre)}{duration}", squares)


def _overlay_terrain(terrain: Terrain, kind: str) -> Terrain:
    if kind in ("fog", "dark"):
        return replace(terrain, fog=True) if kind == "fog" else replace(terrain, dark=True)
    return replace(terrain, name=kind)


def expire_overlays(scene: AnyScene, creature_id: str) -> None:
    """Restore the terrain whose duration ends as the turn of `creature_id` starts."""
    table = scene.table
    expired = [o for o in table.overlays if o.round + (o.who != creature_id) <= table.round]
    if expired:
        painted = dict(table.layout.painted)
        painted |= {overlay.square: overlay.before for overlay in expired}
        table.layout = table.layout._replace(painted=tuple(sorted(painted.items())))
        table.overlays = tuple(overlay for overlay in table.overlays if overlay not in expired)
        if log := scene.log:
            log.say("homebrew.effect", "terrain", "the ground is as it was")
