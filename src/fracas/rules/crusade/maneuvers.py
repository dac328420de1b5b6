"""Attacks that an opposed test decides: Knock Down, and the maneuvers that an encounter defines."""

from fracas import engine, kit
from fracas.engine import Attack
from fracas.kit import HIT, MISS, Result
from fracas.rules.crusade import course, damage, melee, modes, rolls, strikes
from fracas.rules.crusade.attacks import CrusadeAttackVerb
from fracas.rules.crusade.modes import CrusadeStrike
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.sheet import CHARACTERISTICS
from fracas.rules.crusade.state import ATTACK, HALF, CrusadeCreature, Scene
from fracas.rules.crusade.verbs import ATTACK_RULING, RULING, build_cost

HURT = engine.Ask("knock-down", "cr.knock-down", "Does {who} also deal damage to {about}?")
#: A maneuver's `defense`: a WS test that can be evaded, or an opposed test.
DEFENSES = {"evasion": "", "strength": "s", "agility": "ag", "willpower": "wp"}


class OpposedCourse(modes.Course):
    """A maneuver, or else Knock Down. It hits by winning an opposed test, and cannot be evaded."""

    def begin_attack(self, scene: Scene, strike: CrusadeStrike, target: CrusadeCreature) -> None:
        """A step: announce and resolve `strike`."""
        if strike.maneuver:
            modes.announce_attack(scene, strike, target, "cr.opposed")
        else:
            scene.heading("cr.knock-down", f"{strike.attacker} tries to knock {target} down")
        self.resolve(scene, strike.build_attack(target), strike)

    def roll(self, scene: Scene, attack: Attack, strike: CrusadeStrike) -> Result:
        attacker, target, maneuver = attack.attacker, attack.target, strike.maneuver
        key = DEFENSES[(maneuver and maneuver.defense) or "strength"]
        melee.engage_target(scene, attacker, target)
        assist_modifiers = melee.list_assist_modifiers(scene, target) if key == "s" else ()
        test = rolls.build_test(scene, attacker, key, strike.extra, strike.ruling, attack)
        opposing_test = rolls.build_test(scene, target, key, assist_modifiers, attack=attack)
        label = CHARACTERISTICS[key].test
        winner, _, margin = rolls.roll_contest(scene, test, opposing_test, label)
        if winner is attacker:
            return HIT if maneuver else Result(1, degrees=margin)
        # cr.knock-down: an attacker who loses by 2 DoS falls.
        if winner and not maneuver and margin >= scene.options.knock_down_degrees:
            engine.impose(scene, attacker, "prone", "cr.knock-down")
        return MISS

    def effects(self, scene: Scene, attack: Attack, strike: CrusadeStrike, result: Result) -> None:
        """cr.knock-down: the target falls, and by 2 DoS it may be hurt too."""
        if strike.maneuver:
            _apply_maneuver(scene, strike, attack.target)
            return
        engine.impose(scene, attack.target, "prone", "cr.knock-down")
        if result.degrees >= scene.options.knock_down_degrees:
            scene.then(_offer_knock_down_damage, attack, strike)

    def finish(self, scene: Scene, attacker: CrusadeCreature, strike: CrusadeStrike) -> None:
        course.WEAPON_ATTACK.finish(scene, attacker, strike)


OPPOSED = OpposedCourse()


def _apply_maneuver(scene: Scene, strike: CrusadeStrike, target: CrusadeCreature) -> None:
    if maneuver := strike.maneuver:
        rule = maneuver.rule or "homebrew.effect"
        engine.inflict(scene, maneuver.effects, strike.attacker, target, rule, maneuver.id)


def _offer_knock_down_damage(scene: Scene, attack: Attack, strike: CrusadeStrike) -> None:
    if scene.ask(strike.attacker, HURT, ("yes", "no"), attack.target) == "yes":
        dice, fatigue = scene.options.knock_down_damage, scene.options.knock_down_fatigue
        damage.apply_unarmed_damage(scene, attack, strike, dice, fatigue, "cr.knock-down")


class KnockDown(CrusadeAttackVerb):
    """Try to knock an opponent prone."""

    name, rule, title = "knock-down", "cr.knock-down", "Knock Down"
    targets, params = engine.CREATURE, RULING

    def read(self) -> None:
        """cr.knock-down: +10 if the attacker just spent a half action moving."""
        self.declare_strike("unarmed")
        modifier = engine.Modifier(self.scene.options.knock_down_moving, "after moving", self.rule)
        has_moved = self.actor.done[-1:] == ("move",)
        self.strike = self.strike._replace(extra=(modifier,) if has_moved else ())

    def label(self) -> str:
        test = rolls.build_test(self.scene, self.actor, "s", self.strike.extra)
        return f"Knock Down, Strength {test.number}"

    def aim_objections(self) -> engine.Objections:
        return [reason._replace(rule=self.rule) for reason in super().aim_objections() if reason]

    def effect(self) -> None:
        self.queue_attack(OPPOSED.begin_attack, self.target())


class CrusadeUseManeuver(kit.ManeuverVerb[CrusadeCreature, CrusadeOptions], CrusadeAttackVerb):
    """Use a maneuver that the encounter defines.

    It is a melee attack with its effects in place of damage.
    """

    rule, params = "homebrew.effect", (kit.MANEUVER_KIND, *ATTACK_RULING)

    def read(self) -> None:
        super().read()
        weapon = modes.choose_held_weapon(self.scene, self.actor, "charge")
        self.declare_strike(weapon.id, on_hit=_apply_maneuver, maneuver=self.maneuver)
        self.takes = self.maneuver.action or HALF
        self.opposed_test = DEFENSES[self.maneuver.defense or "evasion"]
        if self.opposed_test:
            self.strike = self.strike._replace(extra=())

    def label(self) -> str:
        return self.form_name() if self.opposed_test else super().label()

    def cost(self) -> engine.Cost:
        cost = build_cost(self.takes, ATTACK)
        return cost._replace(use=self.maneuver.id, uses=self.maneuver.uses)

    def effect(self) -> None:
        step = OPPOSED.begin_attack if self.opposed_test else strikes.begin_attack
        self.queue_attack(step, self.target())
