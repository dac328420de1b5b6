"""The basic tactics of saga."""

from collections.abc import Iterator

from fracas import engine, kit
from fracas.board import Square, compute_gap
from fracas.engine import Action
from fracas.rules.saga import areas, gear, moves, weapons
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.minor_actions import LOW_POSTURES
from fracas.rules.saga.options import SagaOptions
from fracas.rules.saga.sheet import SagaWeapon
from fracas.rules.saga.verbs import TURN
from fracas.tactics import Tactics

STANDARD = kit.cost_of("standard")


def _is_serviceable(scene: Scene, actor: SagaCreature, weapon: SagaWeapon) -> bool:
    """Return whether `weapon` can attack again: now, or after reloading or cooling."""
    has_ammo = weapon.can_reload or gear.get_ammo(actor, weapon) > 0
    return has_ammo and gear.is_usable(scene, actor, weapon)


def _get_main_weapon(scene: Scene, actor: SagaCreature) -> SagaWeapon:
    """Return the held weapon if it is serviceable, and else a spare."""
    held = actor.sheet.weapons_by_id.get(actor.held)
    # Only a thrown weapon cannot be refilled, so check others only after limb or weapon damage.
    is_damaged = actor.limb_tracks or actor.weapon_damage or actor.weapon_tracks
    if held and (not (is_damaged or held.kind == "thrown") or _is_serviceable(scene, actor, held)):
        return held
    return _get_spare_weapon(scene, actor)


def _get_spare_weapon(scene: Scene, actor: SagaCreature) -> SagaWeapon:
    """Return a carried weapon, preferring one with no area, or else the unarmed strike."""
    carried_weapons = gear.list_carried_weapons(scene, actor)
    usable_weapons = [weapon for weapon in carried_weapons if _is_serviceable(scene, actor, weapon)]
    return min(
        usable_weapons, key=lambda weapon: bool(weapon.area), default=actor.sheet.unarmed_weapon
    )


class SagaBasicTactics(Tactics[SagaCreature, SagaOptions]):
    def is_done(self, scene: Scene, actor: SagaCreature) -> bool:
        return not actor.actions or actor.is_helpless

    def strikes(self, scene: Scene, actor: SagaCreature, at: Square, target: SagaCreature) -> bool:
        weapon, aim = _get_main_weapon(scene, actor), target.at
        if not (area := weapon.area):
            return not weapons.list_reach_objections(scene, actor, at, target, weapon)
        # An area is aimed at the target's own square, and only where that can be seen.
        if area.starts_at_attacker:
            in_range = compute_gap(at, aim, actor.space, target.space) > 0
        else:
            in_range = not weapons.find_range_objection(scene, actor, at, weapon, aim, 1)
        view = scene.board.view(at, aim, actor.space, 1)
        if not (in_range and view.sight and view.effect):
            return False
        return aim in areas.AimedArea(actor, at, area, aim).list_squares(scene)

    def attack(self, scene: Scene, actor: SagaCreature, target: SagaCreature) -> Action | None:
        if TURN.find_objection(scene, actor, STANDARD):
            return None
        if any(scene.ruleset.objections(scene, actor, scene.ruleset.verbs_by_name["attack"])):
            return None
        weapon = _get_main_weapon(scene, actor)
        if gear.find_shots_objection(actor, weapon, 1):
            return None
        if weapon.id == actor.held:
            return Action(actor, "attack", (target,))
        if gear.needs_retrieval(scene, actor, weapon):
            return None
        return Action(actor, "attack", (target,), (("weapon", weapon.id),))

    def find_preparation(self, scene: Scene, actor: SagaCreature) -> Action | None:
        for action in self.iter_preparations(scene, actor):
            if not engine.find_action_objection(scene, action):
                return action
        return None

    def iter_preparations(self, scene: Scene, actor: SagaCreature) -> Iterator[Action]:
        """Yield the actions to take before attacking, the most urgent first."""
        for kind in ("head", "leg", "arm") if actor.limb_tracks else ():
            if actor.has_lost(kind):
                yield engine.action(actor, "recover", limb=actor.sheet.limbs_by_kind[kind][0])
        if actor.conditions and not actor.conditions.isdisjoint(LOW_POSTURES):
            yield Action(actor, "stand")
        if not actor.held:
            yield from _iter_rearm_actions(scene, actor)
        weapon = _get_main_weapon(scene, actor)
        if gear.needs_retrieval(scene, actor, weapon):
            yield Action(actor, "retrieve", (weapon.id,))
        elif not gear.get_ammo(actor, weapon):
            name = None if weapon.id == actor.held else weapon.id
            yield engine.action(actor, "reload", weapon=name)
        # Escape a grab if no enemy is in range. A free escape would be retried without end.
        if actor.conditions and moves.is_grabbed(scene, actor):
            is_futile = scene.options.costs.escape == "free" or actor.has_lost("head")
            if not (is_futile or self.can_strike_any_enemy(scene, actor)):
                yield Action(actor, "escape")


def _iter_rearm_actions(scene: Scene, actor: SagaCreature) -> Iterator[Action]:
    """Yield actions that pick up a dropped weapon. With no other weapon, move toward it."""
    dropped = kit.on_the_ground(scene, actor)
    if not dropped or actor.has_lost("arm"):
        return
    if kit.within_grasp(scene, actor):
        yield Action(actor, "pick-up")
    elif not gear.list_carried_weapons(scene, actor) and (
        stride := scene.ruleset.stride(scene, actor)
    ):
        board, square = scene.board, next(iter(dropped.values()))
        obstacles = engine.list_obstacles(scene, actor)
        route = board.find_approach(actor.at, square, actor.space, 1, 1, *obstacles)
        path = board.trim_path(actor.at, route or (), stride, actor.space)
        for end in range(len(path), 0, -1):
            yield Action(actor, "move", path[:end])
