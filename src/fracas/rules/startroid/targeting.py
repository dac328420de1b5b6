"""Reach, and the legal targets of melee and ranged attacks."""

from fracas import engine
from fracas.board import Square, compute_gap, format_square
from fracas.engine import Attack, Objection, Target
from fracas.rules.startroid.bonuses import BonusCollector
from fracas.rules.startroid.profiles import SIGHT, AttackProfile
from fracas.rules.startroid.sheet import Scene, StartroidCreature

RULE = "st.targeting"
#: The search radius for listed guesses, in squares. A player may name any square in range.
MAX_GUESS_DISTANCE = 20


def is_affected(
    attacker: StartroidCreature, profile: AttackProfile, target: StartroidCreature
) -> bool:
    affects = profile.affects
    return affects == "all" or (target.side == attacker.side) == (affects == "allies")


def can_see(
    scene: Scene, attacker: StartroidCreature, at: Square, target: StartroidCreature
) -> bool:
    view = scene.board.view(at, target.at, attacker.space, target.space)
    return view.sight and not engine.is_hidden_from(target, attacker.side)


def _get_base_reach(scene: Scene, creature: StartroidCreature) -> int:
    """st.melee: 1 square, unless the creature's sheet extends it."""
    return max(scene.options.melee_reach, creature.sheet.reach)


def compute_reach(scene: Scene, creature: StartroidCreature) -> int:
    """st.melee: return the reach outside an attack, for flanking and maneuvers."""
    squares = _get_base_reach(scene, creature)
    if not engine.has_grants(scene, creature):
        return squares
    return _add_reach_bonuses(squares, BonusCollector(scene, creature))


def compute_attack_reach(scene: Scene, attacker: StartroidCreature, profile: AttackProfile) -> int:
    """st.melee: a power, feat or weapon may extend the creature's reach."""
    squares = max(_get_base_reach(scene, attacker), profile.range)
    if not (profile.grants or engine.has_grants(scene, attacker)):
        return squares
    # There is no target yet, so a predicate can ask only about the weapon and its wielder.
    attack = Attack(attacker, attacker, ("melee",), profile.name, profile.tags)
    grants = engine.list_active_grants(scene, profile.grants, attacker, attack)
    return _add_reach_bonuses(squares, BonusCollector(scene, attacker, attack, grants))


def _add_reach_bonuses(squares: int, bonuses: BonusCollector) -> int:
    return max(1, squares + engine.total(bonuses.stack_modifiers(bonuses.list_modifiers("reach"))))


def resolve_target(
    scene: Scene, attacker: StartroidCreature, at: Square, profile: AttackProfile, target: Target
) -> Target:
    """st.targeting: the square of a visible creature means that creature, not a guess."""
    if isinstance(target, tuple):
        for creature in scene.within([target]):
            if is_affected(attacker, profile, creature) and can_see(scene, attacker, at, creature):
                return creature
    return target


def find_target_objection(
    scene: Scene, attacker: StartroidCreature, at: Square, profile: AttackProfile, target: Target
) -> Objection | None:
    """st.targeting: a creature needs sight and effect. A guessed square needs only effect."""
    space = attacker.space
    if isinstance(target, StartroidCreature):
        to, size = target.at, target.space
        if target is attacker and profile.damage:
            return Objection(RULE, f"{attacker} cannot attack itself")
        if engine.is_hidden_from(target, attacker.side):
            return Objection(RULE, f"{target} is hidden: guess a square")
        if not is_affected(attacker, profile, target):
            return Objection(RULE, f"{profile.name} affects only {profile.affects}")
    else:
        assert isinstance(target, tuple)
        to, size = target, 1
        if not compute_gap(at, to, space):
            return Objection(RULE, f"{attacker} is at {format_square(to)}")
    if profile.kind == "melee":
        distance = compute_gap(at, to, space, size)
        max_distance, limit = compute_attack_reach(scene, attacker, profile), "reach"
    else:
        distance = scene.board.distance(at, to, space, size)
        max_distance, limit = profile.range, "range"
    if distance > max_distance:
        name = format_target(target)
        reason = f"{name} is {distance} squares away, beyond a {limit} of {max_distance}"
        return Objection(f"st.{profile.kind}", reason)
    view = scene.board.view(at, to, space, size)
    if not view.effect:
        return Objection(RULE, f"{attacker} has no line of effect to {format_target(target)}")
    if not view.sight and isinstance(target, StartroidCreature):
        return Objection(RULE, f"{attacker} cannot see {target}: guess a square")
    if not view.sight and profile.range == SIGHT:
        return Objection("st.ranged", f"{profile.name} reaches only what is in sight")
    return None


def list_unseen_squares(
    scene: Scene, attacker: StartroidCreature, at: Square, profile: AttackProfile
) -> list[Square]:
    """st.targeting: return the unseen squares that `attacker` may guess at, nearest first."""
    board, space = scene.board, attacker.space
    is_melee, is_unexplored = profile.kind == "melee", scene.encounter.is_unexplored
    radius = compute_attack_reach(scene, attacker, profile) if is_melee else profile.range
    squares = filter(board.can_fit, board.burst(at, min(radius, MAX_GUESS_DISTANCE), space))
    unseen = [s for s in squares if is_unexplored(s) or not board.sees(at, s, space)]
    legal = [s for s in unseen if not find_target_objection(scene, attacker, at, profile, s)]
    return sorted(legal, key=lambda square: board.compute_squared_distance(at, square, space))


def find_count_objection(profile: AttackProfile, targets: tuple[Target, ...]) -> Objection | None:
    """st.multiple: a power has only so many attacks and targets. st.two-weapons: one attack."""
    max_count, unique_count = max(profile.attacks, profile.targets), len(set(targets))
    if len(targets) > max_count:
        rule = "st.multiple" if profile.power else "st.two-weapons"
        plural = "s" if max_count > 1 else ""
        return Objection(rule, f"{profile.name} makes {max_count} attack{plural}")
    if unique_count > profile.targets:
        return Objection("st.multiple", f"{profile.name} has at most {profile.targets} target(s)")
    if profile.attacks == 1 and unique_count < len(targets):
        return Objection("st.multiple", f"{profile.name} attacks each target only once")
    return None


def format_target(target: Target) -> str:
    return format_square(target) if isinstance(target, tuple) else str(target)
