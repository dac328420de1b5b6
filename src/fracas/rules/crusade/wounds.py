"""What damage and Fatigue do to a creature: wounds, critical effects, and going down."""

from fracas import engine
from fracas.dice import parse
from fracas.engine import Attack, Cause
from fracas.rules.crusade import numbers
from fracas.rules.crusade.locations import LOCATIONS, format_location
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.state import CrusadeCreature, Scene

#: cr.zealous: every d5 is a d10 halved, rounded up.
D5 = parse("d5").halved_d5()
CRITICAL_EFFECT = "critical-effect"
#: Critical damage past this reads the critical table's last row.
MAX_CRITICAL_ROW = 10


def describe_hit(scene: Scene, attack: Attack, location: str) -> Attack | None:
    """Return `attack` with its location, or None if no rule reads it, so odds can merge hits."""
    if scene.options.critical_table or engine.can_modify_statistic(scene, "critical-damage"):
        return attack.knowing(location=location)
    return None


def _find_critical_row(
    roll: int, location: str, is_recorded: bool, options: CrusadeOptions
) -> tuple[int | None, int]:
    """Return (index of the critical table's row or None, `roll` if `is_recorded` else 0)."""
    for index, row in enumerate(options.critical_table):
        if row.roll == roll and (not row.location or location in row.location):
            return index, roll if is_recorded else 0
    return None, roll if is_recorded else 0


def roll_zealous_hatred(
    scene: Scene,
    attacker: CrusadeCreature,
    target: CrusadeCreature,
    location: str,
    attack: Attack | None,
) -> None:
    """cr.zealous: 1d5 is rolled and recorded as a critical effect on that location."""
    options, is_recorded, body_part = scene.options, scene.keeps_records, format_location(location)
    row, result = scene.sort(
        D5, attacker, "critical effect", _find_critical_row, location, is_recorded, options
    )
    if is_recorded:
        target.critical_effects += (f"{body_part} {result}",)
    if log := scene.log:
        text = f"Zealous Hatred: critical effect {log.rolls[-1].total} on {target}'s {body_part}"
        log.roll(attacker, "cr.zealous", "zealous", note=text, public=text)
    if row is not None:
        effects = options.critical_table[row].effects
        engine.inflict(scene, effects, attacker, target, "cr.zealous", CRITICAL_EFFECT, attack)


def apply_fatigue(scene: Scene, target: CrusadeCreature, fatigue: int, rule: str) -> None:
    target.fatigue += fatigue
    text = f"{target} takes {'one' if fatigue == 1 else fatigue} Fatigue"
    scene.secret(target, rule, "fatigue", f"{text}: {target.fatigue} in all", text)
    scene.ruleset.settle(scene, target)


def apply_wounds(
    scene: Scene, target: CrusadeCreature, amount: int, cause: Cause, attack: Attack | None = None
) -> None:
    """cr.down: damage past 0 wounds is recorded as critical damage.

    For a hit, `attack` is from `describe_hit`, and the label of `cause` may be its location.
    """
    scene.hurt(target, amount, cause.source)
    amount, old_hp = engine.soak(scene, target, amount, cause.rule), max(0, target.hp)
    target.hp = max(0, old_hp - amount)
    if log := scene.log:
        log.damage(target, cause.rule, "wounds", amount, old_hp)
    if (excess := amount - old_hp) > 0:
        if not attack:
            hit = Attack(cause.source or target, target, ()).knowing(damage_type=cause.type)
            attack = describe_hit(scene, hit, scene.options.unrolled_location)
        excess = engine.adjusted_number(scene, target, "critical-damage", excess, attack, "cr.down")
    if excess > 0:
        target.critical += excess
        text = f"{excess} past 0 wounds: {target.critical} critical damage in all"
        scene.secret(target, "cr.down", "critical", text)
        # A critical effect's own damage gives no further one, or they could go on for ever.
        if scene.options.critical_table and target.up and cause.label != CRITICAL_EFFECT:
            _apply_critical_effect(scene, target, cause, attack)
        scene.ruleset.settle(scene, target)


def _apply_critical_effect(
    scene: Scene, target: CrusadeCreature, cause: Cause, attack: Attack | None
) -> None:
    """cr.down: the critical damage in all picks a row of the critical table."""
    options, level = scene.options, min(target.critical, MAX_CRITICAL_ROW)
    location = cause.label if cause.label in LOCATIONS else options.unrolled_location
    if (row := _find_critical_row(level, location, False, options)[0]) is None:
        return
    if scene.keeps_records:
        target.critical_effects += (f"{format_location(location)} {level}",)
    text = f"critical effect {level} on {target}'s {format_location(location)}"
    scene.say("cr.down", "critical", text)
    effects = options.critical_table[row].effects
    engine.inflict(scene, effects, cause.source, target, "cr.down", CRITICAL_EFFECT, attack)


def is_up(scene: Scene, creature: CrusadeCreature) -> bool:
    """cr.down: down with any critical damage, or with Fatigue above TB."""
    options = scene.options
    max_fatigue = numbers.compute_bonus(scene, creature, "t") + options.fatigue_limit
    max_fatigue = max(0, engine.adjusted_number(scene, creature, "fatigue-limit", max_fatigue))
    limit = creature.sheet.critical_limit or options.critical_limit
    limit = max(1, engine.adjusted_number(scene, creature, "critical-limit", limit))
    return creature.critical < limit and creature.fatigue <= max_fatigue
