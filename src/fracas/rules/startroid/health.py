"""Hit points, life points, and the conditions that follow from them."""

from fracas import engine
from fracas.engine import Cause
from fracas.rules.startroid.field_types import expand_damage_type
from fracas.rules.startroid.resistances import apply_resistance, list_resistance_parts
from fracas.rules.startroid.sheet import Scene, StartroidCreature

LIFE_LOST = "life_lost"


def apply_damage(
    scene: Scene, target: StartroidCreature, amount: int, cause: Cause, critical: bool = False
) -> None:
    """st.turn: what hit points cannot take comes off life points. st.critical: all of it does."""
    scene.hurt(target, amount, cause.source)
    if target.temp_hp and not critical:
        amount = engine.soak(scene, target, amount, cause.rule)
    overflow, log = amount, scene.log
    if not critical and (hp := target.hp) > 0:
        target.hp = max(0, hp - amount)
        overflow = amount - hp if scene.options.overflow else 0
        if log:
            log.secret(target, cause.rule, "hp", f"{target} {hp} → {target.hp}")
    if overflow > 0:
        life = target.life
        target.life = max(0, life - overflow)
        scene.tally(target, LIFE_LOST, life - target.life)
        if log:
            rule = "st.critical" if critical else "st.turn"
            log.secret(target, rule, "life", f"{target} {life} → {target.life}")
    scene.ruleset.settle(scene, target)


def apply_effect_damage(scene: Scene, target: StartroidCreature, amount: int, cause: Cause) -> None:
    """Apply an effect's damage, with no CM. Typed damage is resisted, to a minimum of 1."""
    if cause.type and amount:
        kind = expand_damage_type(cause.type)
        parts = list_resistance_parts(scene, target, kind, ())
        amount = apply_resistance(scene, target, kind, amount, parts)
    apply_damage(scene, target, amount, cause)


def update_wound_conditions(scene: Scene, creature: StartroidCreature) -> None:
    """st.turn: at 0 hp it is exhausted. st.critical: any loss of life is a permanent injury."""
    if (applies := creature.hp <= 0) != ("exhausted" in creature.conditions):
        (engine.impose if applies else engine.lift)(scene, creature, "exhausted", "st.turn")
    if (applies := creature.life < creature.sheet.life) != ("injured" in creature.conditions):
        (engine.impose if applies else engine.lift)(scene, creature, "injured", "st.critical")
