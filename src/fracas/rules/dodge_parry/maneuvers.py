"""Maneuvers, and escaping a grapple."""

from collections.abc import Iterable, Sequence

from fracas import engine, kit
from fracas.board import compute_gap
from fracas.engine import BONUS, Attack, Objection, Objections
from fracas.rules.dodge_parry.attacks import DodgeParryWeaponCourse
from fracas.rules.dodge_parry.sheet import DodgeParryCreature, DodgeParryOptions, Scene
from fracas.rules.dodge_parry.wielding import (
    ABILITY,
    DodgeParryStrike,
    Wielder,
    list_ability_variants,
)

KINDS = "dp.maneuver-kinds"


class ManeuverCourse(DodgeParryWeaponCourse):
    """dp.maneuver: it rolls as a weapon attack does, but only imposes its effects."""

    rule, default_defense = "dp.maneuver", "parry"

    def effects(
        self, scene: Scene, attack: Attack, strike: DodgeParryStrike, result: kit.Result
    ) -> None:
        if attack.weapon == "shove" and not strike.effects:
            distance = scene.options.shove_squares
            engine.queue_forced_move(scene, attack.target, attack.attacker, distance, KINDS)
        super().effects(scene, attack, strike, result)


MANEUVER = ManeuverCourse()


class ManeuverRoll(engine.Attempt[DodgeParryCreature, DodgeParryOptions]):
    """dp.best-ability: a maneuver uses the held melee weapon's ability, else Strength."""

    @classmethod
    def iter_variants(
        cls, scene: Scene, actor: DodgeParryCreature, forms: Sequence[ManeuverRoll]
    ) -> Iterable[kit.Variant]:
        yield from list_ability_variants(actor.sheet, scene.options, forms)

    def read(self) -> None:
        actor, action = self.actor, self.action
        held = actor.sheet.weapons_by_id.get(actor.held)
        self.weapon = held if held and held.kind == "melee" else None
        wielder = Wielder(actor.sheet, actor.conditions, self.scene.options)
        requested = action.get("ability")
        ability, self.ability_objection = wielder.choose_melee_ability(self.weapon, requested)
        self.to_hit = wielder.list_attack_modifiers(ability) + engine.situational(action)
        self.listed = not requested
        super().read()

    def objections(self) -> Objections:
        return (self.ability_objection,)


class DodgeParryUseManeuver(ManeuverRoll, kit.ManeuverVerb[DodgeParryCreature, DodgeParryOptions]):
    """Trip, grapple, disarm or shove."""

    rule, params, usual_action = "dp.maneuver", (kit.MANEUVER_KIND, ABILITY, BONUS), "attack"
    joins_bonus_dice = True

    def label(self) -> str:
        return f"{self.form_name()} {kit.signed(engine.total(self.to_hit))}"

    def aim_objections(self) -> Objections:
        target, reach = self.action.creature(), self.weapon.reach if self.weapon else 1
        reach = engine.adjusted_number(self.scene, self.actor, "reach", reach)
        yield kit.out_of_reach(self.scene, self.actor, self.at, target, reach, self.rule)
        if self.is_disarm_only() and not target.held:
            yield Objection(KINDS, f"{target} holds no weapon")

    def announce(self, log: engine.Log) -> None:
        log.heading(self.rule, f"{self.actor} tries to {self.maneuver.id} {self.action.creature()}")

    def attack(self) -> Attack:
        target = self.action.creature() if self.action.targets else self.actor
        return Attack(self.actor, target, ("maneuver",), self.maneuver.id)

    def effect(self) -> None:
        maneuver, rule = self.maneuver, self.maneuver.rule or KINDS
        strike = DodgeParryStrike(self.to_hit, maneuver.effects, rule, defense=maneuver.defense)
        self.scene.then(MANEUVER.resolve, self.attack(), strike)


class DodgeParryEscape(ManeuverRoll, kit.EscapeVerb[DodgeParryCreature, DodgeParryOptions]):
    """Break out of a grapple."""

    rule, takes, params, condition = KINDS, "attack", (ABILITY, BONUS), "grappled"

    def list_holders(self) -> list[DodgeParryCreature]:
        if self.hold.source:
            return [c for c in self.scene.creatures.values() if c.id == self.hold.source]
        # A file or the GM can impose a grapple with no source: any adjacent enemy may hold it.
        at, space, enemies = self.actor.at, self.actor.space, self.scene.enemies(self.actor)
        adjacent = (c for c in enemies if compute_gap(at, c.at, space, c.space) <= 1)
        has_effect = self.scene.board.has_line_of_effect
        return [enemy for enemy in adjacent if has_effect(enemy.at, at, enemy.space, space)]

    def aim_objections(self) -> Objections:
        if self.action.targets and (named := self.action.creature()) not in self.list_holders():
            yield Objection(KINDS, f"{named} is not holding {self.actor}")

    def effect(self) -> None:
        """dp.maneuver-kinds: grappled until an escape maneuver succeeds."""
        holders = [self.action.creature()] if self.action.targets else self.list_holders()
        holder = next(iter(holders), None)
        if holder and holder.threatens:
            attack = Attack(self.actor, holder, ("maneuver",), "escape")
            strike = DodgeParryStrike(self.to_hit)
            self.scene.then(MANEUVER.escape, attack, strike, "grappled", KINDS)
        else:
            engine.lift(self.scene, self.actor, "grappled", KINDS)


def release_grapples(scene: Scene, holder: DodgeParryCreature) -> None:
    """dp.maneuver-kinds: a grapple on an enemy ends when the grappler falls."""
    # Read only enemies, so that odds can still evaluate an area's targets one at a time.
    for enemy in scene.enemies(holder):
        hold = enemy.effects and engine.find_effect(enemy, "grappled")
        if hold and hold.source == holder.id:
            engine.lift(scene, enemy, "grappled", KINDS)
