"""Reflex, Fortitude, Will, the damage threshold and DR."""

from functools import lru_cache

from fracas import engine
from fracas.engine import Attack, Modifier, Modifiers
from fracas.rules.saga import track
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.sheet import SagaSheet

DENIED_DEXTERITY = ("flat-footed", "surprised", "blinded")


@lru_cache(maxsize=4096)
def _get_base_modifier(sheet: SagaSheet, name: str) -> Modifiers:
    return (Modifier(getattr(sheet, name), "base", "saga.attack"),)


def get_size_modifier(scene: Scene, size: str) -> Modifier:
    return Modifier(getattr(scene.options.size_modifiers, size), size, "saga.sizes")


def compute_defense(
    scene: Scene,
    target: SagaCreature,
    name: str,
    attack: Attack | None = None,
    extra: Modifiers = (),
) -> Modifiers:
    """Return the defence `name`. `extra` holds modifiers for this attack only, such as cover."""
    sheet = target.sheet
    parts = _compute_reflex(scene, target) if name == "reflex" else _get_base_modifier(sheet, name)
    parts += track.get_modifiers(scene, target.track) + extra
    return engine.adjusted(scene, target, name, parts, attack)


def _compute_reflex(scene: Scene, target: SagaCreature) -> Modifiers:
    """saga.conditions: the flat-footed and blinded lose a bonus; the helpless count −5."""
    sheet, options = target.sheet, scene.options
    if sheet.inanimate:
        size = get_size_modifier(scene, sheet.size)
        return Modifier(options.object_reflex, "object", "saga.object"), size
    base = _get_base_modifier(sheet, "reflex")
    if target.is_helpless:
        change = options.helpless_dexterity - sheet.dexterity
        return *base, Modifier(change, "helpless", "saga.conditions")
    if sheet.dexterity > 0 and target.conditions:
        for name in DENIED_DEXTERITY:
            if name in target.conditions:
                return *base, Modifier(-sheet.dexterity, name, "saga.conditions")
    return base


def compute_threshold(
    scene: Scene, target: SagaCreature, attack: Attack | None = None
) -> Modifiers:
    """saga.track: return the threshold, which defaults to Fortitude and drops with the track."""
    name = "fortitude" if target.sheet.threshold is None else "threshold"
    parts = _get_base_modifier(target.sheet, name)
    if name == "fortitude":
        parts = engine.adjusted(scene, target, name, parts)
    if scene.options.threshold_drops:
        parts += track.get_modifiers(scene, target.track)
    return engine.adjusted(scene, target, "threshold", parts, attack)


def compute_dr(scene: Scene, target: SagaCreature, attack: Attack | None = None) -> int:
    return max(0, engine.adjusted_number(scene, target, "dr", target.sheet.dr, attack))
