"""st.cm: the Combat Multiplier."""

from fractions import Fraction

from fracas import engine
from fracas.board import Square, compute_gap
from fracas.engine import Attack, Modifier, Modifiers
from fracas.rules.startroid.bonuses import BonusCollector
from fracas.rules.startroid.profiles import AttackProfile
from fracas.rules.startroid.sheet import Scene, StartroidCreature
from fracas.rules.startroid.targeting import compute_reach


def list_cm_parts(
    scene: Scene, attack: Attack, profile: AttackProfile, bases: Modifiers, changes: Modifiers
) -> Modifiers:
    """Return the CM's base, bonuses and penalties. The cap applies to the bonuses alone."""
    options, attacker, target = scene.options, attack.attacker, attack.target
    if profile.base_cm is not None:
        bases += (Modifier(profile.base_cm, profile.name, "st.cm"),)
    if bases:
        best = max(bases, key=lambda part: part.value)
        base = Modifier(best.value, f"base ({best.label})", "st.cm")
    else:
        base = Modifier(options.base_cm, "base", "st.cm")
    if "helpless" in target.conditions:
        changes += (Modifier(options.helpless_cm, "helpless target", "st.cm"),)
    if not changes:
        return (base,)
    changes = BonusCollector(scene, attacker).stack_modifiers(changes)
    bonuses = [part for part in changes if part.value > 0]
    limit, cap_source = compute_cm_cap(scene, attacker)
    if (bonus_total := engine.compute_exact_total(bonuses)) > limit:
        bonuses.append(Modifier(limit - bonus_total, f"over the cap ({cap_source})", "st.cm"))
    return (base, *bonuses, *[part for part in changes if part.value < 0])


def compute_cm_cap(scene: Scene, attacker: StartroidCreature) -> tuple[int | Fraction, str]:
    """Return (cap, source): the Intelligence of the side's leader, or 2 with no leader up."""
    totals = [
        engine.compute_exact_total(
            BonusCollector(scene, creature).list_attribute_parts("int", "st.cm")
        )
        for creature in scene.creatures.values()
        if creature.sheet.leader and creature.side == attacker.side and creature.can_act
    ]
    if totals and scene.options.leader_caps:
        return max(0, *totals), "the leader's Intelligence"
    return max(0, scene.options.leaderless_cap), "no leader"


def list_cover_modifiers(
    scene: Scene, source: Square, space: int, target: StartroidCreature, is_guessed: bool = False
) -> Modifiers:
    """st.cover: return the CM penalties. A target not visible from `source` is concealed."""
    options = scene.options
    view = scene.board.view(source, target.at, space, target.space)
    parts: Modifiers = ()
    if view.cover:
        parts += (Modifier(options.cover_cm, "cover", "st.cover"),)
    if is_guessed and options.guess_conceals:
        parts += (Modifier(options.concealment_cm, "concealment (a guessed square)", "st.cover"),)
    elif view.concealment or not (view.sight or is_guessed):
        parts += (Modifier(options.concealment_cm, "concealment", "st.cover"),)
    return parts


def is_flanking(scene: Scene, attacker: StartroidCreature, target: StartroidCreature) -> bool:
    """st.maneuvers: an ally that can reach the target is on its opposite side, or corner."""
    x, y = _compute_side(attacker.at, attacker.space, target)
    at, size = target.at, target.space
    for ally in scene.allies(attacker):
        if (
            _compute_side(ally.at, ally.space, target) == (-x, -y)
            and compute_gap(ally.at, at, ally.space, size) <= compute_reach(scene, ally)
            and ally.threatens
            and ally is not target
            and scene.board.has_line_of_effect(ally.at, at, ally.space, size)
        ):
            return True
    return False


def _compute_side(at: Square, space: int, target: StartroidCreature) -> tuple[int, int]:
    """Return the (x, y) side of `target` that a space is on: −1 before, 0 level, 1 past."""
    (x, y), (left, top), size = at, target.at, target.space
    return (x >= left + size) - (x + space <= left), (y >= top + size) - (y + space <= top)
