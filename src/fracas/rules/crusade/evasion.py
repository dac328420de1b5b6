"""cr.evasion: Dodge and Parry, once a round, after a hit and before damage."""

from fractions import Fraction
from functools import lru_cache

from fracas import engine
from fracas.board import Board, Square, format_square
from fracas.engine import Ask, Attack
from fracas.kit import Footprint
from fracas.rules.crusade import circumstances, gear, melee, numbers, rolls
from fracas.rules.crusade.modes import CrusadeStrike
from fracas.rules.crusade.sheet import UNARMED
from fracas.rules.crusade.state import (
    GRAPPLE,
    NO_REACTIONS,
    NO_RULING,
    CrusadeCreature,
    Ruling,
    Scene,
)

EVADE = Ask("evade", "cr.evasion", "{about} hits {who}. Evade?", declines="none")
DIVE = Ask("evade", "cr.evade-area", "{who} is caught in {about}'s attack. Evade?", "none")
WHERE = Ask("dodge-to", "board.nearest", "Where does {who} Dodge to?")
#: The circumstances of every WS test. The others depend on a target, or define `evasion`.
ANY_WS_TEST = ("darkness", "ganging", "ganging-3", "high-ground")


def can_evade(scene: Scene, strike: CrusadeStrike, target: CrusadeCreature) -> bool:
    """Evasion needs a reaction, another creature's turn, and awareness of the attack."""
    ruling, reason, rule = strike.ruling, "", "cr.evasion"
    if not target.can_act:
        return False
    if scene.table.turn == target.id:
        reason = "cannot evade in its own turn"
    elif not target.reaction:
        reason = "has no reaction left"
    elif states := target.conditions & NO_REACTIONS:
        reason = f"is {min(states)}, and cannot evade"
        rule = "cr.grapple-state" if min(states) in GRAPPLE else rule
    elif "helpless" in ruling.add:
        reason = "is helpless, and cannot evade"
    elif "unaware" not in ruling.waive and (
        "unaware" in ruling.add or circumstances.is_unaware(scene, target, strike.attacker)
    ):
        reason = "is unaware of the attack, and cannot evade"
    if reason and (log := scene.log):
        log.say(rule, "evade", f"{target} {reason}")
    return not reason


def _build_tests(
    scene: Scene, attack: Attack, strike: CrusadeStrike
) -> dict[str, rolls.CrusadeTest]:
    """Return the target's evasion tests by skill, best first."""
    target, tests = attack.target, {}
    ruling = Ruling(strike.ruling.evasion) if strike.ruling.evasion else NO_RULING
    base = rolls.build_modifiers(scene.options.evasion_modifier, "evasion", "cr.evasion")
    skills = {"dodge": base}
    if strike.weapon.melee and (balance := _find_parry_bonus(scene, target)):
        skills["parry"] = rolls.build_modifiers(*balance, "cr.qualities") + base
        skills["parry"] += _list_parry_modifiers(scene, target, strike.attacker)
    for skill, parts in skills.items():
        if denial := engine.denied(scene, target, skill, attack):
            scene.say(denial.rule, "evade", f"{denial.label}: {target} cannot {skill.capitalize()}")
        else:
            tests[skill] = rolls.build_test(scene, target, skill, parts, ruling, attack)
    prefers_parry = len(tests) > 1 and tests["parry"].number > tests["dodge"].number
    return dict(reversed(tests.items())) if prefers_parry else tests


def _list_parry_modifiers(
    scene: Scene, defender: CrusadeCreature, attacker: CrusadeCreature
) -> engine.Modifiers:
    """cr.test: a Parry uses WS, so cr.darkness, cr.ganging and cr.high-ground modify it."""
    if scene.options.parry_uses != "ws":
        return ()
    strike = CrusadeStrike(defender, UNARMED)
    names = circumstances.list_attack_circumstances(scene, strike, attacker)
    names = [name for name in names if name in ANY_WS_TEST]
    return circumstances.list_modifiers(scene.options, "ws", NO_RULING, *names)


def _find_parry_bonus(scene: Scene, target: CrusadeCreature) -> tuple[int, str] | None:
    """cr.wielder-parry: the best melee weapon in either hand, with no secondary-hand penalty."""
    options, qualities = scene.options, []
    for weapon in gear.list_held_weapons(scene, target):
        traits = weapon.qualities
        if weapon.melee and ("unwieldy" not in traits or options.unwieldy_parries):
            value = options.balanced if "balanced" in traits else 0
            value += options.unbalanced if "unbalanced" in traits else 0
            qualities.append((value, "Balanced" if "balanced" in traits else "Unbalanced"))
    return max(qualities, default=None)


def _spend_reaction(scene: Scene, attack: Attack) -> None:
    """cr.evasion: one evasion a round. It spoils an aim, and ends an Overwatch."""
    target, default = attack.target, scene.options.evasions
    limit = engine.adjusted_number(scene, target, "evasions", default, attack, "cr.evasion")
    if target.evaded + 1 < limit:
        target.evaded += 1
    else:
        target.reaction = False
    melee.end_preparations(scene, target)


def roll_evasion(scene: Scene, attack: Attack, strike: CrusadeStrike, hits: int) -> int:
    """Return how many of `hits` the target cancels. cr.evade-multiple: one for each DoS."""
    target = attack.target
    if not can_evade(scene, strike, target):
        return 0
    tests = _build_tests(scene, attack, strike)
    choice = scene.ask(target, EVADE, (*tests, "none"), strike.attacker, tests)
    if choice == "none":
        return 0
    _spend_reaction(scene, attack)
    rule = "cr.evade-multiple" if hits > 1 else "cr.evasion"
    if not (degrees := rolls.roll_test(scene, tests[choice], rule, choice, hits)):
        return 0
    cancelled = min(hits, degrees * scene.options.evade_hits)
    if log := scene.log:
        text = f"{cancelled} of {hits} hits cancelled" if hits > 1 else "the hit is a miss"
        log.say(rule, "evade", text)
    engine.trigger(scene, target, choice, attack)
    if choice == "parry":
        engine.trigger(scene, strike.attacker, "parried", attack)
    return cancelled


def list_exit_squares(
    scene: Scene, target: CrusadeCreature, area: Footprint, radius: int
) -> tuple[Square, ...]:
    """Return the nearest free squares outside the area, if its edge is within AB metres."""
    board, at, space = scene.board, target.at, target.space
    metres = numbers.compute_bonus(scene, target, "ag") * scene.options.dive_times
    max_distance = numbers.to_squares(scene, metres)
    if radius:
        depth = max(0, numbers.to_squares(scene, radius) - max_distance)
        if board.compute_squared_distance(area.origin, at, 1, space) >= depth * depth:
            # The edge itself is in the area, so the dive ends on the square just past it.
            max_distance += 1
    blocked, occupied = engine.list_obstacles(scene, target)
    for ring in _list_rings(board, at, space, max_distance, blocked):
        vacant = [square for square in ring if not engine.is_overlapping(occupied, square, space)]
        safe_squares = [square for square in vacant if not area.covers_space(scene, square, space)]
        if exits := [to for to in safe_squares if board.has_line_of_effect(at, to, space, space)]:
            return tuple(exits)
    return ()


@lru_cache(maxsize=256)
def _list_rings(
    board: Board, at: Square, space: int, max_distance: Fraction, blocked: frozenset[Square]
) -> list[list[Square]]:
    """Return the squares within a dive, grouped by their distance, the nearest first."""
    rings: dict[int | Fraction, list[Square]] = {}
    # Rough ground does not shorten a dive, so a path may cost twice its length.
    for square in board.compute_reachable(at, min(int(6 * max_distance), 120), space, blocked):
        if board.is_within(at, square, max_distance):
            rings.setdefault(board.compute_squared_distance(at, square), []).append(square)
    return [rings[distance] for distance in sorted(rings)]


def roll_area_evasion(
    scene: Scene, attack: Attack, strike: CrusadeStrike, area: Footprint, radius: int = 0
) -> None:
    """A step. cr.evade-area: a successful Dodge moves the target to the edge of the area."""
    target = attack.target
    if not (can_evade(scene, strike, target) and (tests := _build_tests(scene, attack, strike))):
        return
    if not (exits := list_exit_squares(scene, target, area, radius)):
        scene.say("cr.evade-area", "evade", f"{target} is too far from the edge to Dodge")
        return
    if scene.ask(target, DIVE, ("dodge", "none"), strike.attacker, tests) == "none":
        return
    _spend_reaction(scene, attack)
    if rolls.roll_test(scene, tests["dodge"], "cr.evade-area", "dodge"):
        squares = {format_square(square).lower(): square for square in exits}
        origin, target.at = target.at, squares[scene.ask(target, WHERE, tuple(squares))]
        if log := scene.log:
            text = f"{target} dives clear: {format_square(origin)} → {format_square(target.at)}"
            log.move(target, "cr.evade-area", text, (origin, target.at))
        scene.ruleset.entered(scene, target, origin, engine.FORCED)
        engine.trigger(scene, target, "dodge", attack)
