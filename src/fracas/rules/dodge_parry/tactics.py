"""Basic tactics: the weapon in hand, or else the first that the creature can wield."""

from fracas import kit
from fracas.board import Square
from fracas.engine import Action
from fracas.rules.dodge_parry.attacks import find_range_objection
from fracas.rules.dodge_parry.sheet import (
    DodgeParryCreature,
    DodgeParryOptions,
    DodgeParryWeapon,
    Scene,
)
from fracas.rules.dodge_parry.turn import ATTACK, MOVE, TURN
from fracas.tactics import Tactics


def _find_spare_weapon(scene: Scene, actor: DodgeParryCreature) -> DodgeParryWeapon | None:
    return next(iter(kit.carried(scene, actor, actor.sheet.wieldable_weapons.values())), None)


class DodgeParryBasicTactics(Tactics[DodgeParryCreature, DodgeParryOptions]):
    def is_done(self, scene: Scene, actor: DodgeParryCreature) -> bool:
        return "attack" not in actor.actions and "prone" not in actor.conditions

    def strikes(
        self, scene: Scene, actor: DodgeParryCreature, at: Square, target: DodgeParryCreature
    ) -> bool:
        weapon = actor.sheet.wieldable_weapons.get(actor.held) or _find_spare_weapon(scene, actor)
        return bool(weapon and not find_range_objection(scene, actor, at, target, weapon, False))

    def attack(
        self, scene: Scene, actor: DodgeParryCreature, target: DodgeParryCreature
    ) -> Action | None:
        if TURN.find_objection(scene, actor, ATTACK):
            return None
        if actor.held in actor.sheet.wieldable_weapons:
            return Action(actor, "attack", (target,))
        spare = _find_spare_weapon(scene, actor)
        return Action(actor, "attack", (target,), (("weapon", spare.id),)) if spare else None

    def find_preparation(self, scene: Scene, actor: DodgeParryCreature) -> Action | None:
        if (actor.held and not actor.conditions) or TURN.find_objection(scene, actor, MOVE):
            return None
        if "prone" in actor.conditions:
            return Action(actor, "stand")
        if not actor.held and kit.within_grasp(scene, actor):
            return Action(actor, "pick-up")
        if "grappled" in actor.conditions and not TURN.find_objection(scene, actor, ATTACK):
            return None if self.can_strike_any_enemy(scene, actor) else Action(actor, "escape")
        return None
