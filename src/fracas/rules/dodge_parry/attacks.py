"""Weapon attacks, and the attack roll that maneuvers share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fracas import engine, kit
from fracas.board import Square
from fracas.dice import Dice
from fracas.engine import Action, Attack, Check, Modifier, Modifiers, Objection, Objections, Param
from fracas.errors import IllegalAction
from fracas.kit import Result
from fracas.rules.dodge_parry import defenses
from fracas.rules.dodge_parry.sheet import (
    DodgeParryCreature,
    DodgeParryOptions,
    DodgeParryWeapon,
    Scene,
)
from fracas.rules.dodge_parry.wielding import (
    ABILITY,
    DodgeParryStrike,
    build_usage,
    list_ability_variants,
)

HANDS = Param("hands", "Hands on the weapon.", choices=("1", "2"))
THROW = Param("throw", "Throw a melee weapon.", "flag")


class DodgeParryWeaponAttack(kit.PlainVerb[DodgeParryCreature, DodgeParryOptions]):
    """Attack with a weapon."""

    name, rule, kind, aim, takes = "attack", "dp.weapon", "attack", "enemy", "attack"
    targets, params = engine.CREATURE, (kit.WEAPON, HANDS, ABILITY, THROW, engine.BONUS)
    joins_bonus_dice = True

    @classmethod
    def forms(cls, scene: Scene, actor: DodgeParryCreature) -> Iterable[Action]:
        for weapon in kit.carried(scene, actor, actor.sheet.weapons):
            name = None if weapon.id == actor.held else weapon.id
            grips = (None, "2") if weapon.hands < actor.sheet.free_hand_count else (None,)
            can_throw = weapon.kind == "melee" and "thrown" in weapon.traits
            for throw in (None, True) if can_throw else (None,):
                for hands in grips:
                    yield cls.form(actor, weapon=name, hands=hands, throw=throw)

    @classmethod
    def iter_variants(
        cls, scene: Scene, actor: DodgeParryCreature, forms: Sequence[DodgeParryWeaponAttack]
    ) -> Iterable[kit.Variant]:
        yield from list_ability_variants(actor.sheet, scene.options, forms)

    @property
    def to_hit(self) -> engine.Modifiers:
        return self.weapon_usage.strike.to_hit

    def read(self) -> None:
        """Choose the named weapon, else the held one, else the first carried one."""
        actor, action, params = self.actor, self.action, self.action.params
        name, throw = (action.get("weapon"), action.get("throw")) if params else (None, False)
        if params and action.get("ability"):
            self.listed = False  # Only an ability that is better than the usual one is listed.
        weapon = actor.sheet.weapons_by_id.get(actor.held)
        if not weapon or (name and name != weapon.id):
            weapon = self.get_carried_weapon(name)
        self.weapon, self.thrown = weapon, throw or weapon.is_always_thrown
        increments = self.count_increments() if self.thrown or weapon.kind == "ranged" else 0
        sheet, options = actor.sheet, self.scene.options
        self.weapon_usage = build_usage(
            sheet, actor.conditions, options, weapon, params, increments
        )

    def get_carried_weapon(self, name: str | None) -> DodgeParryWeapon:
        weapons = self.actor.sheet.weapons
        for weapon in kit.carried(self.scene, self.actor, weapons):
            if name in (None, weapon.id):
                return weapon
        advice = ": pick it up first" if weapons else ""
        raise IllegalAction(self.rule, f"{self.actor} has no {name or 'weapon'} to hand{advice}")

    def count_increments(self) -> int:
        """dp.range: return the distance to the target in range increments."""
        if not self.action.targets:
            return 1
        target, scene = self.action.creature(), self.scene
        distance = scene.board.distance(self.at, target.at, self.actor.space, target.space)
        return -(-distance // (self.weapon.increment or scene.options.increment)) or 1

    def form_name(self) -> str:
        return self.weapon_usage.name

    def label(self) -> str:
        bonus = engine.total(self.weapon_usage.strike.to_damage)
        damage = kit.dice_label(self.weapon.damage, bonus)
        return f"{self.form_name()} {kit.signed(engine.total(self.to_hit))}, {damage}"

    def attack(self) -> Attack:
        attacker, weapon, usage = self.actor, self.weapon, self.weapon_usage
        target = targets[0] if (targets := self.action.targets) else attacker
        return Attack(attacker, target, usage.kinds, weapon.id, weapon.traits, False, usage.facts)

    def objections(self) -> Objections:
        return self.weapon_usage.objections

    def aim_objections(self) -> Objections:
        target, weapon = self.action.creature(), self.weapon
        return (find_range_objection(self.scene, self.actor, self.at, target, weapon, self.thrown),)

    def announce(self, log: engine.Log) -> None:
        attacker, target, name = self.actor, self.action.creature(), self.weapon.id
        if self.thrown:
            log.heading(self.rule, f"{attacker} throws the {name} at {target}")
        else:
            grip = " in two hands" if self.weapon_usage.hands == 2 else ""
            log.heading(self.rule, f"{attacker} attacks {target} with the {name}{grip}")

    def effect(self) -> None:
        attack, strike = self.attack(), self.weapon_usage.strike
        if self.action.params:
            strike = strike._replace(to_hit=strike.to_hit + engine.situational(self.action))
        self.scene.then(WEAPON_ATTACK.resolve, attack, strike)
        if self.thrown:
            self.scene.then(_drop_thrown_weapon, self.actor, attack.target, attack.weapon)
        elif self.actor.held != attack.weapon:
            self.actor.held = attack.weapon


@kit.by_reach
def find_range_objection(
    scene: Scene,
    attacker: DodgeParryCreature,
    at: Square,
    target: DodgeParryCreature,
    weapon: DodgeParryWeapon,
    throw: bool,
) -> Objection | None:
    """dp.range: five increments for a thrown weapon, ten for a shot. Melee uses reach."""
    thrown = throw or weapon.is_always_thrown
    if weapon.kind == "melee" and not thrown:
        reach = engine.adjusted_number(scene, attacker, "reach", weapon.reach)
        return kit.out_of_reach(scene, attacker, at, target, reach, "dp.weapon")
    options = scene.options
    increments = options.thrown_increments if thrown else options.ranged_increments
    max_range = increments * (weapon.increment or options.increment)
    if scene.board.distance(at, target.at, attacker.space, target.space) > max_range:
        return Objection("dp.range", f"{target} is beyond the {weapon.id}'s {max_range} squares")
    return engine.find_line_objection(scene, attacker, at, target, "dp.defenses")


def roll_against_dc(scene: Scene, check: Check, dc: int) -> Result:
    """dp.damage: a natural 1 or 20 means nothing special, but for option `natural_rolls`."""
    if not scene.options.natural_rolls:
        return kit.roll_to_meet(scene, check, dc)
    threat = engine.adjusted_number(scene, check.who, "threat", check.dice.maximum, check.attack)
    return kit.roll_to_meet(scene, check, dc, True, threat)


def format_natural_note(scene: Scene, dice: Dice) -> str:
    return kit.natural_note(scene, scene.options.natural_rolls, "dp.damage", dice)


class DodgeParryWeaponCourse(
    kit.AttackCourse[DodgeParryCreature, DodgeParryOptions, DodgeParryStrike]
):
    """dp.weapon: meeting the DC deals the weapon's damage and effects."""

    rule, default_defense = "dp.weapon", "dodge"

    def roll(self, scene: Scene, attack: Attack, strike: DodgeParryStrike) -> Result:
        """dp.weapon and dp.maneuver: 1d20 + the attack modifier must meet the DC."""
        attacker, target, options = attack.attacker, attack.target, scene.options
        if strike.defense:
            used = unused = defenses.compute_defense(scene, target, attack, strike.defense)
        else:
            used, unused = defenses.choose_defense(scene, target, attack, self.default_defense)
        parts, cover = engine.adjusted(scene, attacker, "attack", strike.to_hit, attack), 0
        if scene.board.view(attacker.at, target.at, attacker.space, target.space).cover:
            cover = engine.adjusted_number(scene, target, "cover", options.cover_bonus, attack)
        dice = options.attack_die if self.rule == "dp.weapon" else options.maneuver_die
        check = Check(attacker, ("attack",), dice, parts, attack, "attack")
        result = roll_against_dc(scene, check, used.dc + cover)
        if log := scene.log:
            dc = (*used.parts, Modifier(cover, "cover", "dp.range")) if cover else used.parts
            note = ""
            if not strike.defense:
                note = defenses.format_choice_reason(target, used, unused, self.default_defense)
            log.roll(attacker, self.rule, "attack", parts, note=format_natural_note(scene, dice))
            log.sum(target, f"{self.rule}-defense", "against", dc, name=used.name, note=note)
            log.say(self.rule, "result", "a hit" if result.hits else "a miss")
        return result

    def facts(self, scene: Scene, attack: Attack, strike: DodgeParryStrike) -> Mapping[str, Any]:
        return {"dice": strike.dice}

    def damage(
        self, scene: Scene, attack: Attack, strike: DodgeParryStrike, result: Result
    ) -> None:
        if strike.dice:
            parts = engine.adjusted(scene, attack.attacker, "damage", strike.to_damage, attack)
            scene.then(_apply_damage, attack, strike.dice, parts)

    def effects(
        self, scene: Scene, attack: Attack, strike: DodgeParryStrike, result: Result
    ) -> None:
        if strike.effects:
            user, target, rule = attack.attacker, attack.target, strike.effects_rule
            engine.inflict(scene, strike.effects, user, target, rule, attack.weapon, attack)


WEAPON_ATTACK = DodgeParryWeaponCourse()


def roll_damage(
    scene: Scene,
    roller: DodgeParryCreature | None,
    dice: Dice,
    parts: Modifiers,
    attack: Attack | None,
) -> int:
    """dp.damage: a hit deals at least 1."""
    rolled_total = engine.roll_amount(scene, "damage", dice, attack, roller, "damage")
    rolled_total += engine.total(parts)
    amount = max(rolled_total, scene.options.minimum_damage)
    if log := scene.log:
        note = f"raised to {amount}" if amount > rolled_total else ""
        log.roll(roller, "dp.damage", "damage", parts, note=note)
    return amount


def _apply_damage(scene: Scene, attack: Attack, dice: Dice, parts: Modifiers) -> None:
    rolled = roll_damage(scene, attack.attacker, dice, parts, attack)
    cause = engine.Cause("dp.damage", "damage", attack.attacker)
    scene.ruleset.damage(scene, attack.target, engine.incoming(scene, attack, rolled), cause)


def _drop_thrown_weapon(
    scene: Scene, attacker: DodgeParryCreature, target: DodgeParryCreature, weapon: str
) -> None:
    """dp.range: a thrown weapon lands on its target's square."""
    kit.drop(scene, attacker, weapon, target.at, "dp.range")
    if attacker.held == weapon:
        attacker.held = None
