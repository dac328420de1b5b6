"""Attacks that fill squares: Blast, Spray, and where a miss scatters to."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, get_args

from fracas import engine, kit
from fracas.board import Board, Square, compute_direction, compute_gap, format_square
from fracas.dice import D10
from fracas.engine import Attack
from fracas.kit import HIT, MISS, Footprint, Result
from fracas.rules.crusade import course, cover, damage, evasion, numbers, rolls
from fracas.rules.crusade.locations import LOCATIONS
from fracas.rules.crusade.modes import CrusadeStrike
from fracas.rules.crusade.options import Bearing, CrusadeOptions
from fracas.rules.crusade.state import CrusadeCreature, Ruling, Scene

#: The eight unit steps, clockwise on the map, in the same order as `Bearing`.
COMPASS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))


@lru_cache(maxsize=256)
def _build_cached_arc(
    board: Board, at: Square, to: Square, degrees: int, reach: int, space: int
) -> Footprint:
    squares = board.arc(at, to, degrees, reach, space) if compute_gap(at, to, space) else ()
    return Footprint(at, frozenset(squares), space)


def build_arc(
    scene: Scene, shooter: CrusadeCreature, at: Square, toward: Square, degrees: int, metres: int
) -> Footprint:
    reach = numbers.to_squares(scene, metres)
    return _build_cached_arc(scene.encounter.board, at, toward, degrees, reach, shooter.space)


def build_cone(scene: Scene, strike: CrusadeStrike, at: Square, toward: Square) -> Footprint:
    metres = numbers.compute_range(scene, strike.attacker, strike.weapon)
    return build_arc(scene, strike.attacker, at, toward, scene.options.spray_arc, metres)


def build_disc(scene: Scene, centre: Square, metres: int) -> Footprint:
    squares = scene.board.disc(centre, numbers.to_squares(scene, metres))
    return Footprint(centre, frozenset(squares))


def list_squares_by_row(scene: Scene, area: Footprint) -> list[Square]:
    return sorted(area.list_squares(scene), key=lambda square: square[::-1])


def log_area(scene: Scene, area: Footprint, rule: str, text: str) -> None:
    if log := scene.log:
        log.area(rule, text, list_squares_by_row(scene, area))


class AreaHit(NamedTuple):
    """An area attack on one creature. A Blast sets cover `sources`, and may set `damage_roll`."""

    strike: CrusadeStrike
    sources: cover.Cover | None = None
    damage_roll: damage.RolledDamage | None = None


class CrusadeAreaCourse(kit.AttackCourse[CrusadeCreature, CrusadeOptions, AreaHit]):
    """Targets Dodge out of an area before it resolves, so a hit is not evaded again."""

    def roll(self, scene: Scene, attack: Attack, strike: AreaHit) -> Result:
        """cr.qualities: Spray's target tests Agility or is hit. `bonus=` makes that harder."""
        victim, ruling = attack.target, Ruling(-strike.strike.ruling.bonus)
        test = rolls.build_test(scene, victim, "ag", ruling=ruling, attack=attack)
        is_avoided = victim.threatens and rolls.roll_test(scene, test, "cr.qualities", "spray")
        return MISS if is_avoided else HIT

    def damage(self, scene: Scene, attack: Attack, strike: AreaHit, result: Result) -> None:
        weapon_strike, sources, damage_roll = strike
        if damage_roll is None and not damage.deals_damage(scene, attack, weapon_strike):
            return
        if sources is None:
            scene.then(damage.resolve_hit, attack, weapon_strike, result.location, 0)
            return
        if damage_roll is None:
            damage_roll = damage.roll_damage(scene, attack, weapon_strike)
        elif parts := engine.adjusted(scene, weapon_strike.attacker, "damage", (), attack):
            if log := scene.log:
                name = f"to {attack.target}, more:"
                log.sum(weapon_strike.attacker, "cr.damage", "damage", parts, name=name)
            amount = damage_roll.amount + engine.total(parts)
            damage_roll = damage_roll._replace(amount=max(0, amount))
        damage.apply_damage(scene, attack, weapon_strike, result.location, sources, damage_roll)

    def effects(self, scene: Scene, attack: Attack, strike: AreaHit, result: Result) -> None:
        course.apply_weapon_effects(scene, attack, strike.strike)


AREA = CrusadeAreaCourse()


def compute_blast_radius(scene: Scene, attack: Attack, strike: CrusadeStrike) -> int:
    metres = engine.adjusted_number(scene, strike.attacker, "blast", strike.weapon.blast, attack)
    return max(0, metres)


def resolve_blast(
    scene: Scene, attack: Attack, strike: CrusadeStrike, centre: Square, hit: Result
) -> None:
    """A step. cr.qualities: Blast hits everyone within its radius, with one damage roll."""
    area = build_disc(scene, centre, metres := compute_blast_radius(scene, attack, strike))
    victims = area.list_creatures(scene)
    if scene.log:
        text = f"a Blast of {metres} m at {format_square(centre)}"
        log_area(scene, area, "cr.qualities", f"{text} catches {kit.names_in_sight(victims)}")
    attacks = tuple([engine.redirected(scene, attack, victim) for victim in victims])
    for victim_attack in attacks:
        victim_attack.target.mark_shot_at()
        scene.then(evasion.roll_area_evasion, victim_attack, strike, area, metres)
    if victims:
        hit = _canonicalize_location(scene, victims, hit, area)
        scene.then(_resolve_blast_cover, attacks, strike, area, hit)
    if engine.can_trigger_on(scene, "lands"):  # The step stops odds from merging earlier states.
        scene.then(trigger_landing, attack, centre)


def trigger_landing(scene: Scene, attack: Attack, at: Square) -> None:
    """A step: fire the `lands` trigger for a projectile that lands on `at`."""
    engine.trigger(scene, attack.attacker, "lands", attack.knowing(square=at))


def _resolve_blast_cover(
    scene: Scene, attacks: tuple[Attack, ...], strike: CrusadeStrike, area: Footprint, hit: Result
) -> None:
    # Later steps do not depend on the centre, so odds can merge landing squares.
    covered_attacks = []
    for attack in attacks:
        victim = attack.target
        if area.covers_space(scene, victim.at, victim.space):
            sources = cover.list_sources(scene, area.origin, 1, victim, hit.location)
            covered_attacks.append((attack, sources))
        else:
            AREA.conclude(scene, attack, AreaHit(strike), MISS)
    if covered_attacks:
        hit = _canonicalize_location(scene, [attack.target for attack in attacks], hit)
        scene.then(_resolve_blast_damage, strike, tuple(covered_attacks), hit)


def _canonicalize_location(
    scene: Scene, victims: list[CrusadeCreature], hit: Result, area: Footprint | None = None
) -> Result:
    """Return `hit` on the first location with equal protection, so odds can merge results.

    Protection is armour, and also cover from `area` if that is not yet resolved.
    """
    is_needed = scene.keeps_records or scene.options.critical_table
    if is_needed or engine.can_read_fact(scene, "location"):
        return hit

    def list_protection(location: str) -> list[object]:
        return [
            (c.sheet.get_armor(location), area and cover.is_location_hidden(scene, c, location))
            for c in victims
        ]

    hit_protection = list_protection(hit.location)
    location = next(name for name in LOCATIONS if list_protection(name) == hit_protection)
    return hit._replace(location=location)


def _resolve_blast_damage(
    scene: Scene, strike: CrusadeStrike, attacks: Sequence[tuple[Attack, cover.Cover]], hit: Result
) -> None:
    damage_roll, first_attack = None, attacks[0][0].knowing(degrees=hit.degrees)
    denial = strike.weapon.damage and engine.denied(scene, strike.attacker, "damage", first_attack)
    if scene.options.blast_rolls_once and strike.weapon.damage and not denial:
        damage_roll = damage.roll_damage(scene, first_attack, strike, hit.degrees, shared=True)
    for attack, sources in attacks:
        scene.then(AREA.conclude, attack, AreaHit(strike, sources, damage_roll), hit)


def resolve_spray(scene: Scene, attack: Attack, strike: CrusadeStrike, toward: Square) -> None:
    """cr.qualities: Spray covers a cone with no BS test."""
    area = build_cone(scene, strike, strike.attacker.at, toward)
    metres = numbers.compute_range(scene, strike.attacker, strike.weapon)
    log_area(scene, area, "cr.qualities", f"Spray covers {scene.options.spray_arc}° for {metres} m")
    for victim in area.list_creatures(scene):
        victim.mark_shot_at()
        scene.then(_roll_spray_test, engine.redirected(scene, attack, victim), strike, area)


def _roll_spray_test(scene: Scene, attack: Attack, strike: CrusadeStrike, area: Footprint) -> None:
    if AREA.roll(scene, attack, AreaHit(strike)).hits:
        scene.then(evasion.roll_area_evasion, attack, strike, area)
        scene.then(_conclude_spray, attack, strike, area)
    else:
        AREA.conclude(scene, attack, AreaHit(strike), MISS)


def _conclude_spray(scene: Scene, attack: Attack, strike: CrusadeStrike, area: Footprint) -> None:
    is_hit = area.covers_space(scene, attack.target.at, attack.target.space)
    result = Result(1, location=scene.options.unrolled_location) if is_hit else MISS
    AREA.conclude(scene, attack, AreaHit(strike), result)


def _get_bearing_index(roll: int, options: CrusadeOptions) -> int:
    """Return the bearing of `roll`, in 45° steps clockwise from the throw."""
    return get_args(Bearing).index(options.scatter_diagram[roll - 1])


def _get_axis_offset(roll: int, axis: int, options: CrusadeOptions) -> int:
    return COMPASS[_get_bearing_index(roll, options)][axis]


def roll_scatter(scene: Scene, thrower: CrusadeCreature, target: Square) -> Square:
    """cr.scatter: 1d5 metres in a 1d10 direction. In zero gravity, one direction for each axis."""
    options, at = scene.options, target

    def log_roll(note: str, label: str = "direction", rule: str = "cr.scatter") -> None:
        if scene.log:
            scene.log.roll(thrower, rule, label, note=note)

    metres = scene.roll(options.scatter_distance.halved_d5(), thrower, "scatter distance")
    log_roll("in metres", "scatter")
    if options.zero_gravity:
        dx = scene.sort(D10, thrower, "scatter, long or short", _get_axis_offset, 0, options)
        log_roll(("neither long nor short", "long", "short")[dx])
        dy = scene.sort(D10, thrower, "scatter, left or right", _get_axis_offset, 1, options)
        log_roll(("neither left nor right", "right", "left")[dy])
        bearing = COMPASS.index((dx, dy)) if dx or dy else None
    else:
        bearing = scene.sort(D10, thrower, "scatter direction", _get_bearing_index, options)
        log_roll(get_args(Bearing)[bearing].replace("-", " and "), rule="cr.scatter-diagram")
    if bearing is not None:
        heading = compute_direction(thrower.at, target) if thrower.at != target else COMPASS[0]
        step = COMPASS[(COMPASS.index(heading) + bearing) % 8]
        at = _find_landing_square(scene, target, step, metres)
    scene.say("cr.scatter", "scatter", f"it lands at {format_square(at)}")
    return at


def _find_landing_square(scene: Scene, start: Square, step: Square, metres: int) -> Square:
    """Return the square along `step` nearest to `metres` away. A wall stops the flight."""
    board, at = scene.board, start
    measure = board.compute_squared_distance
    distance_squared = numbers.to_squares(scene, max(0, metres)) ** 2
    while True:
        to = at[0] + step[0], at[1] + step[1]
        has_passed = measure(start, at) + measure(start, to) > 2 * distance_squared
        is_open = not has_passed and board.has_square(to) and board.can_fit(to)
        if not (is_open and board.has_line_of_effect(at, to)):
            return at
        at = to
