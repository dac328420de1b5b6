"""cr.modes: the attack modes, and a declared attack."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from fracas import engine, kit
from fracas.board import Square, format_square
from fracas.engine import Attack, Maneuver, Modifier, Modifiers
from fracas.rules.crusade import gear, locations
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.sheet import UNARMED, CrusadeWeapon
from fracas.rules.crusade.state import FULL, HALF, NO_RULING, CrusadeCreature, Ruling, Scene

HALF_MODES = ("standard", "swift", "lightning", "semi", "full")
MELEE_MODES = ("swift", "lightning", "all-out", "charge")
Target = CrusadeCreature | Square


class AttackMode(NamedTuple):
    """`per_hit` is the DoS for each hit after the first, or 0 if there is only ever one."""

    title: str
    takes: str
    per_hit: int
    rule: str
    modifier: Modifier


@lru_cache(maxsize=64)
def get_mode_table(options: CrusadeOptions) -> dict[str, AttackMode]:
    def build_mode(
        title: str, takes: str, value: int, per_hit: int = 0, rule: str = "cr.modes"
    ) -> AttackMode:
        return AttackMode(title, takes, per_hit, rule, Modifier(value, title, rule))

    value, penalty, degrees = options.modes, options.lightning_penalty, options.lightning_degrees
    suppress = build_mode("suppressive fire", FULL, value.suppress, options.suppress_degrees)
    return {
        "standard": build_mode("standard attack", HALF, value.standard),
        "swift": build_mode("Swift Attack", HALF, value.swift, options.swift_degrees),
        "lightning": build_mode("Lightning Attack", HALF, penalty, degrees, "cr.lightning"),
        "semi": build_mode("semi-auto", HALF, value.semi, options.semi_degrees),
        "full": build_mode("full-auto", HALF, value.full, options.full_degrees),
        "called": build_mode("called shot", FULL, value.called),
        "all-out": build_mode("all-out attack", FULL, value.all_out),
        "charge": build_mode("charge", FULL, value.charge),
        "suppress-semi": suppress,
        "suppress-full": suppress,
    }


@lru_cache(maxsize=4096)
def get_rate_of_fire(weapon: CrusadeWeapon, mode: str) -> int:
    """Return the rounds that a mode fires; 0 if the weapon has no such mode."""
    return weapon.semi if mode.endswith("semi") else weapon.full if mode.endswith("full") else 1


@engine.optimize_replace
class CrusadeStrike(NamedTuple):
    """One attack with one weapon. `extra` holds the modifiers that its declaration settled."""

    attacker: CrusadeCreature
    weapon: CrusadeWeapon
    mode: str = "standard"
    ruling: Ruling = NO_RULING
    extra: Modifiers = ()
    #: The location of a called shot.
    location: str | None = None
    #: A free attack, or an Overwatch shot.
    opportunity: bool = False
    #: What a hit does in place of damage.
    on_hit: Callable[[Scene, CrusadeStrike, CrusadeCreature], None] | None = None
    maneuver: Maneuver | None = None
    #: The circumstances, if they were fixed before the roll.
    circumstances: tuple[str, ...] | None = None
    #: An ability's own attack.
    power: engine.FreeAttack | None = None
    #: Whether the attack's first hit went to another target.
    is_extra_hit: bool = False
    #: Used only by the roll: the rounds left, if too few, and the square that was aimed at.
    rounds_left: int = 0
    square: Square | None = None

    def build_attack(self, target: CrusadeCreature) -> Attack:
        """Return the attack as homebrew predicates see it."""
        kinds, name, traits = _classify_attack(self.weapon, self.mode, self.maneuver, self.on_hit)
        return Attack(self.attacker, target, kinds, name, traits, self.opportunity)


Course = kit.AttackCourse[CrusadeCreature, CrusadeOptions, CrusadeStrike]


@lru_cache(maxsize=4096)
def _classify_attack(
    weapon: CrusadeWeapon, mode: str, maneuver: Maneuver | None, on_hit: object
) -> tuple[tuple[str, ...], str, tuple[str, ...]]:
    """Return the attack's (kinds, name, traits)."""
    kinds = [*weapon.kinds, mode]
    if on_hit:
        kinds.append("maneuver" if maneuver else "grapple")
    if weapon is UNARMED:
        kinds.append("unarmed")
    elif mode.startswith("suppress"):
        kinds.append("suppress")
    traits = (*weapon.qualities, "blast") if weapon.blast else weapon.qualities
    return tuple(kinds), (maneuver or weapon).id, traits


def compute_rounds_needed(
    scene: Scene, strike: CrusadeStrike, attack: Attack | None, rule: str = ""
) -> int:
    """cr.guns: a burst spends its rate of fire, if so much is left."""
    rate = get_rate_of_fire(strike.weapon, strike.mode) or 1
    if not engine.has_grants(scene, strike.attacker, attack):
        return rate
    attack = attack or strike.build_attack(strike.attacker).knowing(mode=strike.mode)
    return max(0, engine.adjusted_number(scene, strike.attacker, "ammunition", rate, attack, rule))


def count_shots(scene: Scene, strike: CrusadeStrike) -> int:
    """Return the rounds that `strike` costs: 0 for a weapon with unlimited ammunition."""
    if not (strike.weapon.gun and strike.weapon.clip):
        return 0
    rounds = strike.attacker.get_rounds(strike.weapon)
    return min(compute_rounds_needed(scene, strike, None), rounds)


def choose_held_weapon(scene: Scene, creature: CrusadeCreature, mode: str) -> CrusadeWeapon:
    """Return the first held weapon that the mode suits. With none, bare hands or the first held."""
    weapons = gear.list_held_weapons(scene, creature)
    if mode in MELEE_MODES:
        return next((weapon for weapon in weapons if weapon.melee), UNARMED)
    for weapon in weapons:
        if get_rate_of_fire(weapon, mode):
            return weapon
    return weapons[0] if weapons else UNARMED


def list_hand_modifiers(scene: Scene, creature: CrusadeCreature, is_secondary: bool) -> Modifiers:
    """cr.two-weapons: the secondary hand takes −20. cr.wielder: Ambidextrous removes that."""
    if is_secondary and "ambidextrous" not in creature.sheet.talents:
        return (Modifier(scene.options.secondary_penalty, "secondary hand", "cr.two-weapons"),)
    return ()


def list_aim_modifiers(creature: CrusadeCreature, spent_aim: int = 0) -> Modifiers:
    aim = spent_aim or creature.aim
    return (Modifier(aim, "aim", "cr.modes"),) if aim else ()


def format_target(target: Target) -> str:
    return format_square(target) if isinstance(target, tuple) else str(target)


def announce_attack(scene: Scene, strike: CrusadeStrike, target: Target, rule: str = "") -> None:
    """Log a heading such as 'Mira fires the lasgun at Guard 1: semi-auto'."""
    weapon, name = strike.weapon, format_target(target)
    mode = get_mode_table(scene.options)[strike.mode]
    if strike.maneuver:
        phrase = f"tries to {strike.maneuver.id} {name}"
    elif strike.on_hit:
        phrase, rule = f"tries to grapple {name}", "cr.grapple-start"
    elif weapon.melee:
        phrase = f"attacks {name} " + ("unarmed" if weapon is UNARMED else f"with the {weapon}")
    else:
        phrase = f"{'fires' if weapon.gun else 'throws'} the {weapon} at {name}"
    suffix = "" if strike.mode == "standard" else f": {mode.title}"
    suffix += f" to the {locations.format_location(strike.location)}" if strike.location else ""
    scene.heading(rule or mode.rule, f"{strike.attacker} {phrase}{suffix}")


@lru_cache(maxsize=1024)
def format_attack_name(options: CrusadeOptions, weapon: CrusadeWeapon, mode: str) -> str:
    """Return a name such as 'Lasgun, semi-auto'."""
    suffix = "" if mode == "standard" else f", {get_mode_table(options)[mode].title}"
    return engine.spoken(str(weapon)) + suffix
