"""saga.attack: one roll against one defence, whichever of the six actions makes it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from fracas import engine, kit
from fracas.dice import D20, Dice
from fracas.engine import Attack, Modifier, Modifiers
from fracas.kit import Result
from fracas.rules.saga import defenses, gear, track, wounds
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.doors import SagaDoor
from fracas.rules.saga.options import SagaOptions
from fracas.rules.saga.sheet import SagaWeapon, get_limb_kind

#: The threat range of an attack that has none. No face of a d20 reaches it.
NO_THREAT = 21
#: saga.range: what abilities call the four bands.
BANDS = ("point-blank", "short", "medium", "long")


@engine.optimize_replace
class SagaStrike(NamedTuple):
    """An attack as declared. State that may change before the roll is read only at the roll."""

    rule: str
    #: The id of the weapon, power or maneuver.
    name: str
    kinds: tuple[str, ...]
    parts: Modifiers
    defense: str
    traits: tuple[str, ...] = ()
    dice: Dice | None = None
    damage_parts: Modifiers = ()
    effects: engine.Consequences = ()
    #: The lowest threatening face.
    threat: int = NO_THREAT
    weapon: SagaWeapon | None = None
    hands: int = 0
    #: For a heavy attack, how many dice its Devastating Injury rolls.
    injury_dice: int = 0
    #: The verb that makes it, where that is multi, autofire or burstfire.
    mode: str = "single"
    #: The target's limb, or the weapon in its hand, if the attack is aimed at one.
    limb: str | None = None
    held: SagaWeapon | None = None
    #: Once an area's damage dice are rolled: their total, and what it does to this one target.
    rolled: int = 0
    pending_damage: wounds.SagaDamage | None = None

    def add_modifier(self, part: Modifier) -> SagaStrike:
        return self._replace(parts=(*self.parts, part))

    def build_attack(
        self, attacker: SagaCreature, target: SagaCreature, opportunity: bool = False
    ) -> Attack:
        return Attack(attacker, target, self.kinds, self.name, self.traits, opportunity)

    def format_target(self, target: SagaCreature) -> str:
        """Return the log's name for `target`, or for its limb or weapon."""
        part = self.held.id if self.held else track.format_limb(self.limb or "")
        return f"{target}'s {part}" if part else str(target)

    def is_target_gone(self, target: SagaCreature) -> bool:
        """Return whether an earlier attack of this action took out `target`, or its weapon."""
        return not target.can_be_hit or bool(self.held and target.held != self.held.id)


# Attack bonus and defence


def get_power_threat(scene: Scene) -> int:
    """Return the lowest threatening face of a power or an ability."""
    return 20 if scene.options.power_criticals else NO_THREAT


def list_roll_names(strike: SagaStrike) -> tuple[str, ...]:
    """Return the names by which abilities refer to `strike`'s attack roll."""
    if strike.rule == "saga.force":
        return "attack", "force", "use-the-force"
    return ("attack", "maneuver") if strike.rule == "saga.maneuver" else ("attack",)


def _get_posture_modifiers(
    scene: Scene, creature: SagaCreature, sign: int, suffix: str = ""
) -> Modifiers:
    """saga.conditions: prone is worth 5 and kneeling 2, for the attack or against it."""
    name, value = "prone", scene.options.prone_modifier
    if name not in creature.conditions:
        name, value = "kneeling", scene.options.kneeling_modifier
    applies = value and name in creature.conditions
    return (Modifier(sign * value, name + suffix, "saga.conditions"),) if applies else ()


def compute_attack_bonus(
    scene: Scene, attack: Attack, strike: SagaStrike, concealed: bool
) -> Modifiers:
    """Return the declared modifiers, and those of both creatures' current state."""
    attacker, target, kinds = attack.attacker, attack.target, strike.kinds
    parts = strike.parts + track.get_modifiers(scene, attacker.track)
    is_close = "melee" in kinds or "maneuver" in kinds
    if attacker.limb_tracks:
        for kind, count in (("head", 1), ("arm", strike.hands)):
            limbs = attacker.list_working_limbs(kind)[:count]
            parts += engine.stack(track.get_limb_modifiers(scene, attacker, limbs))
    if strike.weapon and attacker.weapon_tracks:
        step = kit.count_of(attacker.weapon_tracks, strike.name)
        parts += track.get_modifiers(scene, step, f"damaged {strike.name}")
    if "blinded" in attacker.conditions:
        parts += (Modifier(scene.options.blinded_penalty, "blinded", "saga.conditions"),)
    if attacker.conditions and is_close:
        parts += _get_posture_modifiers(scene, attacker, -1)
    if target.conditions and (is_close or "ranged" in kinds):
        parts += _get_posture_modifiers(scene, target, +1 if is_close else -1, " target")
    if concealed:
        parts += (Modifier(scene.options.concealment_penalty, "concealment", "saga.range"),)
    return engine.adjusted(scene, attacker, list_roll_names(strike), parts, attack)


def _is_aimed(attacker: SagaCreature, strike: SagaStrike) -> bool:
    return "aiming" in attacker.conditions and bool(strike.weapon and not strike.weapon.is_melee)


def compute_defense(scene: Scene, attack: Attack, strike: SagaStrike, in_cover: bool) -> Modifiers:
    """Return the target's defence, with the modifiers for this attack only."""
    options, target, extra = scene.options, attack.target, []
    # saga.range: cover adds to Reflex. saga.conditions: an aimed shot ignores it.
    if in_cover and strike.defense == "reflex":
        if _is_aimed(attack.attacker, strike):
            extra.append(Modifier(options.cover_bonus, "cover", "saga.conditions", "aimed", True))
        else:
            extra.append(Modifier(options.cover_bonus, "cover", "saga.range"))
    if held := strike.held:
        # saga.sizes: a held weapon has its holder's Reflex + 10 + its size modifier.
        extra.append(Modifier(options.held_bonus, "held weapon", "saga.sizes"))
        extra.append(defenses.get_size_modifier(scene, held.size))
        step = kit.count_of(target.weapon_tracks, held.id)
        extra += track.get_modifiers(scene, step, "its own track")
    elif limb := strike.limb:
        # saga.limb: the defence rises by 5 for the head, 3 for an arm and 2 for a leg.
        bonus = {"head": options.head_bonus, "arm": options.arm_bonus, "leg": options.leg_bonus}
        extra.append(Modifier(bonus[get_limb_kind(limb)], track.format_limb(limb), "saga.limb"))
    return defenses.compute_defense(scene, target, strike.defense, attack, tuple(extra))


def compute_threat_face(scene: Scene, attack: Attack, strike: SagaStrike) -> int:
    """Return the lowest face that threatens. Abilities widen only an existing threat range."""
    if strike.threat == NO_THREAT:
        return NO_THREAT
    return engine.adjusted_number(scene, attack.attacker, "threat", strike.threat, attack)


# Damage and stages


def _get_no_critical_rule(strike: SagaStrike) -> str:
    """Return the rule that denies `strike` critical damage, or an empty string."""
    if strike.injury_dice:
        return "saga.injury"
    return f"saga.{strike.mode}" if strike.mode in ("autofire", "burstfire") else ""


def build_damage(
    scene: Scene, attack: Attack, strike: SagaStrike, dice: Dice, critical: bool
) -> wounds.SagaDamage:
    options, attacker, target, held = scene.options, attack.attacker, attack.target, strike.held
    if held:
        dr = options.weapon_dr if held.dr is None else held.dr
    else:
        dr = defenses.compute_dr(scene, target, attack)
    multiplier = 1
    if critical and not _get_no_critical_rule(strike):
        base = options.critical_multiplier
        multiplier = engine.adjusted_number(scene, attacker, "critical-multiplier", base, attack)
    return wounds.SagaDamage(
        dice=dice,
        parts=engine.adjusted(scene, attacker, "damage", strike.damage_parts, attack),
        # saga.damage: a weapon deals at least 1, and a critical hit doubles the damage.
        minimum=options.minimum_damage if strike.weapon else 0,
        multiplier=multiplier,
        dr=dr,
        # saga.object: lightsabers ignore an object's DR.
        ignores_dr="lightsaber" in strike.traits and bool(held or target.sheet.inanimate),
        # saga.limb-effect: a critical hit to the head also blinds.
        blinds=critical and strike.limb is not None,
        limb=strike.limb,
        held=held,
    )


class SagaAttackCourse(kit.AttackCourse[SagaCreature, SagaOptions, SagaStrike]):
    """The d20, then damage, a Devastating Injury, the attack's effects, and triggers."""

    def facts(self, scene: Scene, attack: Attack, strike: SagaStrike) -> Mapping[str, Any]:
        attacker, target, weapon, limb = attack.attacker, attack.target, strike.weapon, strike.limb
        band = None
        if weapon and not weapon.is_melee and target is not attacker:
            band = BANDS[gear.get_band_index(scene, attacker, weapon, target.at, target.space)]
        return {
            "dice": (weapon.damage if weapon else None) or strike.dice,
            "hands": strike.hands,
            "mode": (strike.mode, "heavy") if strike.injury_dice else strike.mode,
            "range": band,
            "location": (limb, get_limb_kind(limb)) if limb else None,
            "defense": strike.defense,
            "aiming": _is_aimed(attacker, strike),
        }

    def roll(self, scene: Scene, attack: Attack, strike: SagaStrike) -> Result:
        attacker, target = attack.attacker, attack.target
        door_view = target.view if isinstance(target, SagaDoor) else None
        view = door_view or scene.board.view(attacker.at, target.at, attacker.space, target.space)
        parts = compute_attack_bonus(scene, attack, strike, concealed=view.concealment)
        defense = compute_defense(scene, attack, strike, in_cover=view.cover)
        check = engine.Check(attacker, list_roll_names(strike), D20, parts, attack, "attack")
        natural, threat = scene.options.natural_rolls, compute_threat_face(scene, attack, strike)
        result = kit.roll_to_meet(scene, check, engine.total(defense), natural, threat)
        if log := scene.log:
            note = kit.natural_note(scene, natural, "saga.damage")
            log.roll(attacker, strike.rule, "attack", parts, note=note)
            rule = "saga.object" if target.sheet.inanimate else "saga.attack"
            name = strike.defense.capitalize()
            log.sum(target, "saga.sizes" if strike.held else rule, "against", defense, name=name)
            if not result.critical:
                log.say("saga.attack", "result", "a hit" if result.hits else "a miss")
            elif rule := _get_no_critical_rule(strike):
                log.say(rule, "result", "a hit in the threat range, with no critical damage")
            else:
                log.say("saga.damage", "result", "a critical hit")
        return result

    def damage(self, scene: Scene, attack: Attack, strike: SagaStrike, result: Result) -> None:
        if strike.dice:
            damage = build_damage(scene, attack, strike, strike.dice, result.critical)
            scene.then(wounds.roll_damage, attack, damage)

    def effects(self, scene: Scene, attack: Attack, strike: SagaStrike, result: Result) -> None:
        attacker, target, effects = attack.attacker, attack.target, strike.effects
        if result.critical and strike.injury_dice:
            scene.then(wounds.roll_injury, attack, strike.injury_dice, strike.held)
        if effects and not strike.held:
            engine.inflict(scene, effects, attacker, target, strike.rule, strike.name, attack)

    def finish(self, scene: Scene, attacker: SagaCreature, strike: SagaStrike) -> None:
        if _is_aimed(attacker, strike):
            engine.lift(scene, attacker, "aiming", "saga.conditions")
        super().finish(scene, attacker, strike)


COURSE = SagaAttackCourse()
