"""st.damage: one attack on one target. It is multiplied, then resisted."""

from fractions import Fraction
from typing import NamedTuple

from fracas import engine, kit
from fracas.board import Square, format_square
from fracas.dice import D20
from fracas.engine import Attack, Cause, Log, Modifiers
from fracas.kit import Result
from fracas.rules.startroid import health, maneuvers, ongoing, resistances
from fracas.rules.startroid.bonuses import BonusCollector, get_base_attribute
from fracas.rules.startroid.field_types import AFTER_CM, CM_BASE
from fracas.rules.startroid.multiplier import is_flanking, list_cm_parts
from fracas.rules.startroid.options import StartroidOptions
from fracas.rules.startroid.profiles import AttackProfile
from fracas.rules.startroid.sheet import Scene, StartroidCreature


class AttackUse(NamedTuple):
    """One use of a weapon or a power, on however many targets."""

    attacker: StartroidCreature
    profile: AttackProfile
    #: The modifiers from `cm=` and `bonus=`. The cap on CM bonuses does not apply.
    to_cm: Modifiers = ()
    to_damage: Modifiers = ()


class StartroidStrike(NamedTuple):
    """An attack on one target, with every number but the dice."""

    profile: AttackProfile
    cm: Modifiers
    before_cm: Modifiers
    after_cm: Modifiers
    resistance: Modifiers
    #: The target's name for the attacker's side: the guessed square if the target is hidden.
    target_label: StartroidCreature | str
    #: None (the GM) if a roll would reveal that an area includes a hidden creature.
    roller: StartroidCreature | None


def build_attack(
    attacker: StartroidCreature, target: StartroidCreature, profile: AttackProfile, flanking: bool
) -> Attack:
    kinds = (profile.kind, "flanking") if flanking else (profile.kind,)
    facts = frozendict(dice=profile.damage, damage_type=profile.type)
    return Attack(attacker, target, kinds, profile.name, profile.tags, False, facts)


def prepare_strike(
    scene: Scene,
    use: AttackUse,
    target: StartroidCreature,
    cover: Modifiers,
    guess: Square | None = None,
) -> tuple[Attack, StartroidStrike]:
    """st.damage: add the ability and damage bonuses, some of which come after the multiplier."""
    attacker, profile, to_cm, to_damage = use
    flanking = profile.kind == "melee" and is_flanking(scene, attacker, target)
    attack = COURSE.declare(scene, build_attack(attacker, target, profile, flanking))
    passive = kit.remembered(scene, maneuvers.list_passive_grants, scene.encounter)
    grants = engine.list_active_grants(scene, profile.grants + passive, attacker, attack)
    ability = profile.ability
    before: Modifiers
    if grants or engine.has_grants(scene, attacker):
        bonuses = BonusCollector(scene, attacker, attack, grants)
        before = bonuses.list_attribute_parts(ability, "st.damage") if ability else ()
        early, late = bonuses.list_modifiers("damage"), bonuses.list_modifiers(AFTER_CM)
        bases, changes = bonuses.list_modifiers(CM_BASE), bonuses.list_modifiers("cm")
        stacked = bonuses.stack_modifiers(early + late)
        before, after = before + stacked[: len(early)], stacked[len(early) :]
    else:
        before = (get_base_attribute(attacker.sheet, ability, "st.damage"),) if ability else ()
        after = bases = changes = ()
    is_hidden = not engine.knows_creature(scene, attacker.side, target)
    cm = list_cm_parts(scene, attack, profile, bases, changes) + cover + to_cm
    resistance = resistances.list_resistance_parts(
        scene, target, profile.type, profile.tags, attack
    )
    target_label = f"somebody at {format_square(guess)}" if is_hidden and guess else target
    roller = None if is_hidden and not guess else attacker
    before += to_damage
    return attack, StartroidStrike(profile, cm, before, after, resistance, target_label, roller)


def multiply_damage(options: StartroidOptions, damage: int, cm: int | Fraction) -> int:
    """st.cm: the CM is kept exact, and the product rounds down."""
    if (numerator := cm.numerator) <= 0:
        return 0
    product, denominator = damage * numerator, cm.denominator
    return -(-product // denominator) if options.round_up else product // denominator


def compute_verdict(options: StartroidOptions, damage: int, resistance: int, dealt: int) -> str:
    """st.verdict-bands: ineffective if it dealt 1, very effective if under a quarter was taken."""
    barely_resisted = resistance < damage * options.very_effective_below
    if dealt <= options.ineffective_damage and (options.ineffective_first or not barely_resisted):
        return "ineffective"
    return "very effective" if barely_resisted else "effective"


class StartroidCourse(kit.AttackCourse[StartroidCreature, StartroidOptions, StartroidStrike]):
    """st.process: nobody rolls to hit, so the attack's roll is its damage."""

    def resolve_area_target(self, scene: Scene, attack: Attack, strike: StartroidStrike) -> None:
        """Roll and conclude the attack on one target of an area."""
        self.conclude(scene, attack, strike, self.roll(scene, attack, strike))

    def roll(self, scene: Scene, attack: Attack, strike: StartroidStrike) -> Result:
        """st.zero-cm: at CM 0 or below an attack deals nothing."""
        options, dice, before = scene.options, strike.profile.damage, strike.before_cm
        cm = engine.compute_exact_total(strike.cm)
        assert dice is not None
        rolled = engine.roll_amount(scene, "damage", dice, attack, strike.roller, "damage", before)
        rolled += engine.total(before)
        if log := scene.log:
            log.sum(strike.roller, "st.cm", "CM", strike.cm, note=f"against {strike.target_label}")
            note = _format_weapon_dice(strike.profile)
            log.roll(strike.roller, "st.damage", "damage", before, note=note)
        if cm.numerator <= 0 and not options.minimum_at_zero_cm:
            return kit.MISS
        damage = multiply_damage(options, rolled, cm) + engine.total(strike.after_cm)
        if log and (cm != 1 or strike.after_cm):
            _log_product(log, options, strike, rolled, damage)
        return Result(1, _is_critical(scene, attack, strike), damage=damage)

    def damage(self, scene: Scene, attack: Attack, strike: StartroidStrike, result: Result) -> None:
        """st.damage: subtract the resistance. st.verdict: the attacker learns only the verdict."""
        target, parts = attack.target, strike.resistance
        damage = engine.incoming(scene, attack, result.damage)
        if damage == 0 < result.damage:  # An ability absorbed it, so no minimum applies.
            return scene.hurt(target, 0, attack.attacker)
        dealt = resistances.apply_resistance(scene, target, strike.profile.type, damage, parts)
        if log := scene.log:
            verdict = compute_verdict(scene.options, damage, engine.total(parts), dealt)
            log.say("st.verdict", "verdict", f"{verdict} against {strike.target_label}")
        cause = Cause("st.damage", "damage", attack.attacker)
        health.apply_damage(scene, target, dealt, cause, result.critical)

    def effects(
        self, scene: Scene, attack: Attack, strike: StartroidStrike, result: Result
    ) -> None:
        apply_hit_effects(scene, attack.attacker, attack.target, strike.profile, attack)

    def resolve_miss(self, scene: Scene, attack: Attack, strike: StartroidStrike) -> None:
        scene.secret(strike.roller, "st.zero-cm", "dealt", "nothing, at a CM of 0 or below")
        scene.say("st.verdict", "verdict", f"ineffective against {strike.target_label}")


COURSE = StartroidCourse()


def _is_critical(scene: Scene, attack: Attack, strike: StartroidStrike) -> bool:
    """st.critical: a few weapons and powers make an extra roll."""
    if not (threat := strike.profile.crit):
        return False
    threat = engine.adjusted_number(scene, attack.attacker, "threat", threat, attack)
    critical = scene.meets(D20, threat, strike.roller, "critical hit")
    if log := scene.log:
        note = f"{'a critical hit' if critical else 'no critical hit'} (it takes {threat})"
        public = f"a critical hit on {strike.target_label}" if critical and strike.roller else ""
        log.roll(strike.roller, "st.critical", "critical", note=note, public=public)
    return critical


def apply_hit_effects(
    scene: Scene,
    attacker: StartroidCreature,
    target: StartroidCreature,
    profile: AttackProfile,
    attack: Attack | None = None,
) -> None:
    if profile.ongoing:
        ongoing.inflict_ongoing_damage(scene, target, profile, attacker)
    if profile.effects:
        rule = "st.process" if profile.damage else "st.temporary"
        engine.inflict(scene, profile.effects, attacker, target, rule, profile.name, attack)


def _log_product(
    log: Log, options: StartroidOptions, strike: StartroidStrike, rolled: int, damage: int
) -> None:
    cm = max(engine.compute_exact_total(strike.cm), 0)
    text = engine.format_sum(strike.after_cm, " × ".join(map(engine.format_number, (rolled, cm))))
    rounding = f", rounded {'up' if options.round_up else 'down'}" if rolled * cm % 1 else ""
    text += f" = {engine.format_number(damage)}{rounding}"
    log.secret(strike.roller, "st.damage", "times CM", text)


def _format_weapon_dice(profile: AttackProfile) -> str:
    formula = profile.power.damage if profile.power else None
    if formula and formula.weapons and profile.weapon and formula != (1, None):
        return f"{formula} with [W] {profile.weapon.damage} (st.weapon-dice)"
    return ""
