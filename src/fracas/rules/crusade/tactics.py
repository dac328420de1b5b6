"""Basic tactics for crusade creatures."""

from collections.abc import Sequence

from fracas import engine, kit
from fracas.board import Square
from fracas.engine import Action
from fracas.rules.crusade import gear, legality, melee, pinning, turn
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.sheet import UNARMED, CrusadeWeapon
from fracas.rules.crusade.state import ATTACK, HALF, SENSELESS, CrusadeCreature, Scene
from fracas.rules.crusade.verbs import build_cost
from fracas.tactics import Tactics, find_nearest_enemy, list_enemies_by_distance


def _build_attack(actor: CrusadeCreature, weapon: CrusadeWeapon, target: CrusadeCreature) -> Action:
    params = () if weapon.id == actor.primary else (("weapon", weapon.id),)
    return Action(actor, "attack", (target,), params)


def _can_reach(
    scene: Scene, actor: CrusadeCreature, weapon: CrusadeWeapon, enemy: CrusadeCreature
) -> bool:
    at = actor.at
    return at != enemy.at and not legality.find_reach_objection(scene, actor, at, weapon, enemy)


class CrusadeBasicTactics(Tactics[CrusadeCreature, CrusadeOptions]):
    def choose_weapon(self, scene: Scene, actor: CrusadeCreature) -> CrusadeWeapon:
        """Return the first weapon that `actor` still has and, if engaged, can use in melee."""
        weapons = gear.list_weapons(scene, actor)
        if weapons and weapons[0].melee and weapons[0].id == actor.primary:
            return weapons[0]
        if opponents := melee.list_opponents(scene, actor):
            weapons.sort(key=lambda weapon: not actor.is_holding(weapon.id))
        for weapon in weapons:
            if opponents and legality.find_gun_objection(scene, actor, weapon, actor.at):
                continue
            has_no_clips = weapon.clips is not None and actor.is_out_of_clips(weapon)
            if has_no_clips and not actor.get_rounds(weapon):
                continue
            is_ready = actor.is_holding(weapon.id) and not weapon.thrown
            if is_ready or gear.is_at_hand(scene, actor, weapon.id):
                return weapon
        return UNARMED

    def strikes(
        self, scene: Scene, actor: CrusadeCreature, at: Square, target: CrusadeCreature
    ) -> bool:
        weapon = self.choose_weapon(scene, actor)
        return not legality.find_reach_objection(scene, actor, at, weapon, target)

    def attack(
        self, scene: Scene, actor: CrusadeCreature, target: CrusadeCreature
    ) -> Action | None:
        return kit.if_allowed(scene, _build_attack(actor, self.choose_weapon(scene, actor), target))

    def choose_action(self, scene: Scene, actor: CrusadeCreature) -> Action | None:
        if HALF not in actor.actions or ATTACK in actor.done:
            return None
        if conditions := actor.conditions:
            if conditions & SENSELESS or "surprised" in conditions:
                return None
            if (preparation := self.find_preparation(scene, actor)) or actor.in_grapple:
                return preparation
        weapon = self.choose_weapon(scene, actor)
        if weapon is not UNARMED and not actor.is_holding(weapon.id):
            return self.choose_draw_action(scene, actor, weapon)
        if weapon.gun and not actor.can_fire(weapon):
            return kit.if_allowed(scene, Action(actor, "reload", (weapon.id,)))
        target = find_nearest_enemy(scene, actor)
        if not (target and _can_reach(scene, actor, weapon, target)):
            enemies = list_enemies_by_distance(scene, actor)
            target = next((c for c in enemies[1:6] if _can_reach(scene, actor, weapon, c)), None)
            if not target:
                return self.choose_advance(scene, actor, enemies)
        # Only a condition, an ability or having nothing left to throw could still forbid it.
        needs_check = conditions or weapon.thrown or engine.has_grants(scene, actor)
        action = _build_attack(actor, weapon, target)
        return kit.if_allowed(scene, action) if needs_check else action

    def choose_advance(
        self, scene: Scene, actor: CrusadeCreature, enemies: Sequence[CrusadeCreature]
    ) -> Action | None:
        if "pinned" in actor.conditions and pinning.find_pinner(scene, actor):
            return None
        step = super().choose_advance(scene, actor, enemies)
        return kit.if_allowed(scene, step) if step and step.verb == "door" else step

    def find_preparation(self, scene: Scene, actor: CrusadeCreature) -> Action | None:
        if actor.in_grapple:
            return kit.if_allowed(scene, Action(actor, "grapple"))
        if "prone" in actor.conditions and (stand := kit.if_allowed(scene, Action(actor, "stand"))):
            return stand
        if "pinned" in actor.conditions and (paths := pinning.list_escape_paths(scene, actor)):
            return kit.if_allowed(scene, Action(actor, "move", paths[0]))
        return None

    def choose_draw_action(
        self, scene: Scene, actor: CrusadeCreature, weapon: CrusadeWeapon
    ) -> Action | None:
        """Draw `weapon`, or first free a hand: by stowing, or in melee by a free drop."""
        if turn.TURN.find_objection(scene, actor, build_cost(HALF, f"ready {weapon.id}")):
            return None
        hand = weapon.hand or "primary"
        if not gear.find_hands_objection(scene, actor, weapon.id, hand):
            return kit.if_allowed(scene, engine.action(actor, "ready", weapon.id, hand=hand))
        item = gear.choose_hand(scene, actor, weapon.id, hand)[1][0]
        stow, drop = (Action(actor, verb, (item,)) for verb in ("ready", "drop"))
        return drop if melee.list_opponents(scene, actor) else kit.if_allowed(scene, stow) or drop
