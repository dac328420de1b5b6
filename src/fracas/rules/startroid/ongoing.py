"""st.ongoing: damage at the start of the victim's turn, and a saving throw at its end."""

from fractions import Fraction

from fracas import engine, kit
from fracas.dice import D20
from fracas.engine import Attack, Cause, Check, Modifiers
from fracas.rules.startroid.bonuses import BonusCollector
from fracas.rules.startroid.health import apply_damage
from fracas.rules.startroid.profiles import AttackProfile
from fracas.rules.startroid.resistances import apply_resistance, list_resistance_parts
from fracas.rules.startroid.sheet import Ongoing, Scene, StartroidCreature

DETAILS = "st.ongoing-details"


def inflict_ongoing_damage(
    scene: Scene, target: StartroidCreature, profile: AttackProfile, source: StartroidCreature
) -> None:
    """Add `profile`'s ongoing damage to `target`, keeping only the higher of one type."""
    if not (target.up and profile.ongoing):
        return
    tags = profile.tags if scene.options.ongoing_keeps_tags else ()
    new = Ongoing(profile.ongoing.type or profile.type, profile.ongoing.damage, tags, source.id)
    statistic = scene.options.ongoing_compared_by
    old = next((entry for entry in target.ongoing if entry.type == new.type), None)
    keeps_old = old and getattr(old.damage, statistic) >= getattr(new.damage, statistic)
    if not keeps_old:
        if scene.table.turn == target.id and scene.table.begun:
            new = new._replace(fresh=True)
        other_entries = [entry for entry in target.ongoing if entry.type != new.type]
        target.ongoing = tuple(sorted([*other_entries, new], key=lambda entry: entry.type))
    if log := scene.log:
        public = f"{target} has ongoing {new.type} damage"
        text = f"{public}: {(old if old and keeps_old else new).damage}"
        if old:
            text += f", and {(new if keeps_old else old).damage} does not add to it"
        log.secret(target, "st.ongoing", "ongoing", text, public)


def deal_ongoing_damage(scene: Scene, victim: StartroidCreature, ongoing: Ongoing) -> None:
    if victim.up:
        resistance = _list_resistance_parts(scene, victim, ongoing)
        amount = _roll_damage(scene, victim, ongoing, resistance)
        source = scene.creatures.get(ongoing.source or "")
        cause = Cause("st.ongoing", "ongoing damage", source, ongoing.type)
        apply_damage(scene, victim, amount, cause)


def _list_resistance_parts(scene: Scene, victim: StartroidCreature, ongoing: Ongoing) -> Modifiers:
    if not scene.options.ongoing_resisted:
        return ()
    return list_resistance_parts(scene, victim, ongoing.type, ongoing.tags)


def _roll_damage(
    scene: Scene, victim: StartroidCreature, ongoing: Ongoing, resistance: Modifiers
) -> int:
    """st.ongoing-details: resistance applies, the CM does not, and the minimum is 1."""
    rolled = scene.roll(ongoing.damage, victim, f"ongoing {ongoing.type} damage")
    if log := scene.log:
        public = f"{victim} takes ongoing {ongoing.type} damage"
        text = "" if ongoing.damage.count else str(ongoing.damage)
        log.roll(victim, "st.ongoing", "ongoing", note=ongoing.type, public=public, text=text)
    return apply_resistance(scene, victim, ongoing.type, rolled, resistance, ongoing=True)


def resolve_save(scene: Scene, victim: StartroidCreature, ongoing: Ongoing) -> None:
    if not victim.up:
        return
    if _roll_save(scene, victim, ongoing):
        victim.ongoing = tuple([entry for entry in victim.ongoing if entry != ongoing])
    elif ongoing.fresh:
        updated_ongoing = ongoing._replace(fresh=False)
        victim.ongoing = tuple(
            [updated_ongoing if entry == ongoing else entry for entry in victim.ongoing]
        )


def _roll_save(
    scene: Scene, victim: StartroidCreature, ongoing: Ongoing, reactions: bool = True
) -> bool:
    """st.ongoing-details: the save is 10 or more on 1d20 + bonuses."""
    context = Attack(victim, victim, ()).knowing(ongoing=True, damage_type=ongoing.type)
    stack = BonusCollector(scene, victim).stack_modifiers
    parts = engine.adjusted(scene, victim, "save", (), context, stack)
    dc, label = scene.options.save_target, f"save against ongoing {ongoing.type} damage"
    check = Check(victim, ("save",), D20, parts, context, label, reactions)
    saved = kit.roll_to_meet(scene, check, dc).hits > 0
    if log := scene.log:
        result = f"{victim}'s ongoing {ongoing.type} damage {'ends' if saved else 'goes on'}"
        log.roll(victim, DETAILS, "save", parts, note=f"against {dc}: {result}", public=result)
    return saved


def compute_expected_damage(scene: Scene, victim: StartroidCreature, ongoing: Ongoing) -> Fraction:
    """Return the mean total until the save, if `victim` survives with unchanged numbers.

    If no roll can save, return its remaining hit points and life points.
    """
    resistance = _list_resistance_parts(scene, victim, ongoing)
    # Cached, because odds calls this for each possible hit point total of the victim.
    means = scene.encounter.cache.setdefault(DETAILS, {})
    key = ongoing.damage, engine.total(resistance)
    if key not in means:
        means[key] = kit.mean_of(scene, _roll_damage, victim, ongoing, resistance)
    per_turn: Fraction = means[key]
    if not (chance := kit.mean_of(scene, _roll_save, victim, ongoing, False)):
        return Fraction(max(victim.hp, 0) + victim.life if per_turn else 0)
    return per_turn * (1 / chance - 1 if ongoing.fresh else 1 / chance)
