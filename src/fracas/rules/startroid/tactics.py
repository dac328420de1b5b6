"""Basic tactics: the basic attack on the nearest enemy, even if its area includes others."""

from fracas import engine, kit
from fracas.board import Square, compute_gap
from fracas.engine import Action, Target
from fracas.rules.startroid import areas
from fracas.rules.startroid.options import StartroidOptions
from fracas.rules.startroid.profiles import AttackProfile, get_basic_attack
from fracas.rules.startroid.sheet import Scene, StartroidCreature
from fracas.rules.startroid.targeting import find_target_objection, is_affected
from fracas.rules.startroid.turn import TURN
from fracas.tactics import Tactics


@kit.by_reach
def _find_aim_square(
    scene: Scene,
    actor: StartroidCreature,
    at: Square,
    enemy: StartroidCreature,
    profile: AttackProfile,
    is_known: bool,
) -> Square | None:
    """Return a square to aim at from `at` so that the attack includes `enemy`, or None."""
    if not is_affected(actor, profile, enemy):
        return None
    if not profile.area:
        square = areas.get_nearest_square(enemy.at, enemy.space, at)
        objection = find_target_objection(scene, actor, at, profile, enemy if is_known else square)
        return None if objection else square
    if compute_gap(at, enemy.at, actor.space, enemy.space) > profile.range + profile.area.size:
        return None  # The enemy is beyond any placement of the area.
    caster = areas.AreaCaster(scene.board, at, actor.space, profile)
    square, footprint, objection = areas.place_area(scene, caster, enemy, None)
    if objection or not footprint.covers_space(scene, enemy.at, enemy.space):
        return None
    # A hidden enemy is targeted by the blast's top-left square, which must be on the map.
    return square if is_known or min(square) >= 0 else None


class StartroidBasicTactics(Tactics[StartroidCreature, StartroidOptions]):
    def is_done(self, scene: Scene, actor: StartroidCreature) -> bool:
        if not TURN.find_objection(scene, actor, scene.ruleset.move_cost):
            return False
        return not (actor.actions and self.find_preparation(scene, actor))

    def strikes(
        self, scene: Scene, actor: StartroidCreature, at: Square, target: StartroidCreature
    ) -> bool:
        is_known = not engine.is_hidden_from(target, actor.side)
        profile = get_basic_attack(scene, actor)
        return _find_aim_square(scene, actor, at, target, profile, is_known) is not None

    def attack(
        self, scene: Scene, actor: StartroidCreature, target: StartroidCreature
    ) -> Action | None:
        if TURN.find_objection(scene, actor, kit.cost_of(scene.options.attack_action)):
            return None
        aim: Target | None = target
        if engine.is_hidden_from(target, actor.side):
            profile = get_basic_attack(scene, actor)
            aim = _find_aim_square(scene, actor, actor.at, target, profile, False)
        return Action(actor, "attack", (aim,)) if aim else None

    def find_preparation(self, scene: Scene, actor: StartroidCreature) -> Action | None:
        if scene.table.marks and kit.within_grasp(scene, actor):
            return Action(actor, "pick-up")
        return None
