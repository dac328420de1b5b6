"""The course of an attack: the WS or BS test, the evasion, and what each hit does."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from fracas import engine
from fracas.engine import Attack, Modifier, Modifiers
from fracas.kit import MISS, Result, dice_label
from fracas.rules.crusade import circumstances, damage, evasion, gear, modes, numbers, rolls
from fracas.rules.crusade.circumstances import RANGES, list_attack_circumstances
from fracas.rules.crusade.locations import (
    format_location,
    format_locations,
    get_hit_location,
    list_hit_locations,
    reverse_digits,
)
from fracas.rules.crusade.modes import CrusadeStrike
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.sheet import CHARACTERISTICS, UNARMED
from fracas.rules.crusade.state import CrusadeCreature, Ruling, Scene, add_names

NO_JAM, MAX_HITS = 101, 200
TESTED_AS = {key: ("attack", CHARACTERISTICS[key].test, "tests") for key in ("ws", "bs")}


def list_declared_modifiers(scene: Scene, strike: CrusadeStrike) -> Modifiers:
    """Return the modifiers of the mode, the hand and the aim."""
    if strike.weapon is not UNARMED or scene.options.unarmed_modes or strike.mode == "lightning":
        return (modes.get_mode_table(scene.options)[strike.mode].modifier, *strike.extra)
    return strike.extra


def format_attack_numbers(scene: Scene, strike: CrusadeStrike) -> str:
    """Return the target number and damage before circumstances, as in 'BS 45, 1d10+3'."""
    weapon, parts = strike.weapon, []
    if not weapon.spray:
        score = numbers.compute_score(scene, strike.attacker, weapon.skill)
        score += engine.total(list_declared_modifiers(scene, strike))
        parts += [f"{weapon.skill.upper()} {score}"]
    if (dice := damage.get_weapon_dice(scene, weapon)) and not strike.on_hit:
        bonus = dice.constant + engine.total(damage.list_strength_modifiers(scene, strike))
        parts += [dice_label(dice.bare, bonus)]
    return ", ".join(parts)


def build_attack_test(
    scene: Scene, attack: Attack, strike: CrusadeStrike, names: Sequence[str]
) -> rolls.CrusadeTest:
    attacker, target = attack.attacker, attack.target
    skill, options = strike.weapon.skill, scene.options
    parts = list_declared_modifiers(scene, strike)
    parts += circumstances.list_modifiers(options, skill, strike.ruling, *names)
    if strike.weapon is UNARMED and gear.list_held_weapons(scene, target):
        penalty = Modifier(options.unarmed_penalty, "unarmed against a weapon", "cr.unarmed")
        parts = (penalty, *parts)
    if "size" in names:
        parts += (Modifier(options.size_step * (target.sheet.size - 4), "size", "cr.size"),)
    if engine.has_grants(scene, target, attack):
        parts += _list_defense_modifiers(scene, attack)
    if strike.power and (name := strike.power.test):
        # `build_test` adds Fatigue to every test, so remove it here.
        parts = tuple([part for part in parts if part.rule != "cr.fatigued"])
        ruling = Ruling(waive=strike.ruling.waive)
        return rolls.build_test(scene, attacker, name, parts, ruling, attack, ("attack",))
    return rolls.build_characteristic_test(scene, attacker, skill, parts, TESTED_AS[skill], attack)


def _list_defense_modifiers(scene: Scene, attack: Attack) -> Modifiers:
    """Return the target's `defense` modifiers, negated to apply to the attack."""
    if attack.target is attack.attacker:
        return ()
    parts = engine.adjusted(scene, attack.target, "defense", (), attack)
    return tuple([part._replace(value=-part.value) for part in parts])


def compute_hit_rank(
    scene: Scene, strike: CrusadeStrike, target: CrusadeCreature
) -> tuple[bool, int]:
    """Return (hits without a roll, target number). A higher result is easier to hit."""
    names = list_attack_circumstances(scene, strike, target)
    if "helpless" in names and strike.weapon.melee:
        return True, 0
    attack = build_attack(scene, strike, target, names)
    return False, build_attack_test(scene, attack, strike, names).number


def build_attack(
    scene: Scene, strike: CrusadeStrike, target: CrusadeCreature, names: Sequence[str]
) -> Attack:
    return strike.build_attack(target).knowing(**_build_facts(scene, strike, names))


def _build_facts(scene: Scene, strike: CrusadeStrike, names: Sequence[str]) -> dict[str, Any]:
    """Return the facts that abilities can read about `strike` in circumstances `names`."""
    weapon, bands = strike.weapon, [RANGES[name] for name in names if name in RANGES]
    return {
        "dice": damage.get_weapon_dice(scene, weapon),
        "damage_type": "impact" if weapon is UNARMED else weapon.type,
        "hands": 2 if weapon.two_handed else 1,
        "aiming": any(part.label == "aim" for part in strike.extra),
        "mode": strike.mode,
        "location": strike.location,
        "range": None if weapon.melee else bands[0] if bands else "normal",
        "circumstance": tuple(names),
    }


def compute_jam_threshold(scene: Scene, attack: Attack, strike: CrusadeStrike, burst: bool) -> int:
    """cr.guns: return the lowest roll that jams: 96, 94 in bursts, or 100 if Reliable."""
    jam = scene.options.burst_jam if burst else scene.options.jam
    jam = scene.options.reliable_jam if "reliable" in strike.weapon.qualities else jam
    return engine.adjusted_number(scene, strike.attacker, "jam", jam, attack, "cr.guns")


@lru_cache(maxsize=8192)
def _interpret_roll(
    roll: int,
    bonus: int,
    number: int,
    options: CrusadeOptions,
    degree_map: tuple[int, ...],
    keeps_total: bool,
    jam: int = NO_JAM,
    per_hit: int = 0,
    max_hits: int = 1,
    called_location: str | None = None,
    scatters: bool = False,
) -> Result | None:
    """Return the result of `roll`, or None for a jam. A miss that scatters has a location."""
    if roll >= jam:
        return None
    if not (degrees := rolls.compute_degrees(roll, number + bonus, options)):
        location = options.unrolled_location if called_location else get_hit_location(roll, options)
        return Result(location=location) if scatters else MISS
    hits = min(max_hits, 1 + (degrees - 1) // per_hit) if per_hit else 1
    degrees = degree_map[degrees] if degrees < len(degree_map) else degrees
    result = Result(hits, False, degrees, called_location or get_hit_location(roll, options))
    margin = max(0, number + bonus - roll)
    return result._replace(total=roll, margin=margin) if keeps_total else result


def _roll_to_hit(
    scene: Scene, attack: Attack, strike: CrusadeStrike, test: rolls.CrusadeTest, *args: Any
) -> Result:
    """Roll and log `test`. `args` are the parameters of `_interpret_roll` from `jam` on."""
    attacker = strike.attacker
    # Degrees are distinguished only if a rule reads them, so that odds can merge results.
    degree_map = () if scene.options.dos_damage else engine.degrees_read(scene, attack)
    keeps_total = engine.is_read(scene, attack, "total") or engine.is_read(scene, attack, "margin")
    result = test.roll_dice(scene, "attack", _interpret_roll, degree_map, keeps_total, *args)
    if scene.log:
        _log_attack_roll(scene, scene.log.rolls[0].total, strike, test, result)
    if result is None:
        attacker.jammed = add_names(attacker.jammed, strike.weapon.id)
        engine.trigger(scene, attacker, "jam", attack)
    elif result.hits and engine.has_grants(scene, attacker, attack):
        # Abilities change the hits once the rate of fire has capped them, but each takes a round.
        hit = attack.knowing(
            degrees=result.degrees,
            hits=result.hits,
            location=result.location,
            total=result.total,
            margin=result.margin,
        )
        hits = engine.adjusted_number(scene, attacker, "hits", result.hits, hit, "cr.modes")
        return result._replace(hits=min(hits, strike.rounds_left or MAX_HITS)) if hits > 0 else MISS
    return result or MISS


def _roll_contest(scene: Scene, attack: Attack, test: rolls.CrusadeTest, name: str) -> Result:
    """Roll an ability's attack against the target's own test of `name`."""
    opposing_test = rolls.build_test(scene, attack.target, name, attack=attack)
    winner, _, margin = rolls.roll_contest(scene, test, opposing_test, "attack")
    hit = Result(1, degrees=margin, location=scene.options.unrolled_location)
    return hit if winner is attack.attacker else MISS


def _log_attack_roll(
    scene: Scene, roll: int, strike: CrusadeStrike, test: rolls.CrusadeTest, hit: Result | None
) -> None:
    rolls.log_test(scene, test, "cr.test", "attack", "" if hit else "a jam")
    if hit is None:
        scene.say("cr.guns", "result", f"a miss: the {strike.weapon} jams")
        return
    rule = modes.get_mode_table(scene.options)[strike.mode].rule
    scene.say(rule, "result", format_hit_count(hit.hits))
    if hit.location and not (strike.on_hit or strike.location):
        location = format_location(hit.location)
        text = f"{roll:02} reversed is {reverse_digits(roll):02}: {location}"
        scene.secret(strike.attacker, "cr.location", "location", text, location)


def format_hit_count(hits: int) -> str:
    return f"{hits} hits" if hits > 1 else "a hit" if hits else "a miss"


def apply_weapon_effects(scene: Scene, attack: Attack, strike: CrusadeStrike) -> None:
    if effects := strike.weapon.effects:
        rule, name = "homebrew.effect", strike.weapon.id
        engine.inflict(scene, effects, strike.attacker, attack.target, rule, name, attack)


def _reveal_attacker(scene: Scene, attacker: CrusadeCreature) -> None:
    """A step: remove `hiding` and `unaware` after an attack."""
    engine.lift(scene, attacker, "hiding", "cr.unaware")
    engine.lift(scene, attacker, "unaware", "cr.unaware")


class CrusadeWeaponCourse(modes.Course):
    """A shot, a blow or a throw."""

    def facts(self, scene: Scene, attack: Attack, strike: CrusadeStrike) -> Mapping[str, Any]:
        names = list_attack_circumstances(scene, strike, strike.square or attack.target)
        return _build_facts(scene, strike, names)

    def roll(self, scene: Scene, attack: Attack, strike: CrusadeStrike) -> Result:
        attacker, weapon, options = strike.attacker, strike.weapon, scene.options
        names = list_attack_circumstances(scene, strike, strike.square or attack.target)
        # cr.modes: hits are capped by WSB, or by the rate of fire.
        per_hit, max_hits = modes.get_mode_table(options)[strike.mode].per_hit, 1
        if per_hit and weapon.gun:
            rate = modes.get_rate_of_fire(weapon, strike.mode)
            max_hits = min(rate, strike.rounds_left or MAX_HITS) or 1
        elif per_hit:
            max_hits = numbers.compute_bonus(scene, attacker, "ws", attack) or 1
        if waived := strike.ruling.waive:
            scene.secret(attacker, "gm.ruling", "waived", ", ".join(waived))
        if weapon.melee and "helpless" in names:
            hits = max_hits if options.helpless_most_hits else 1
            text = f"{format_hit_count(hits)} without a roll: it is helpless"
            scene.say("cr.helpless", "attack", text)
            return Result(hits, location=strike.location or options.unrolled_location)
        test = build_attack_test(scene, attack, strike, names)
        if strike.power and strike.power.against:
            return _roll_contest(scene, attack, test, strike.power.against)
        can_jam = weapon.gun and not strike.power
        jam = compute_jam_threshold(scene, attack, strike, per_hit > 0) if can_jam else NO_JAM
        location = "body" if strike.on_hit else strike.location
        args = jam, per_hit, max_hits, location, weapon.scatters
        return _roll_to_hit(scene, attack, strike, test, *args)

    def react(self, scene: Scene, attack: Attack, strike: CrusadeStrike, result: Result) -> Result:
        """cr.multiple-hits: the locations are those of all the hits, less those evaded."""
        hits, options = result.hits, scene.options
        cancelled = evasion.roll_evasion(scene, attack, strike, hits)
        if hits == 1 or cancelled == hits:
            return MISS if cancelled else result
        locations = list_hit_locations(result.location, hits, options)
        cancels_last = options.evasion_cancels == "last"
        locations = locations[: hits - cancelled] if cancels_last else locations[cancelled:]
        scene.say("cr.multiple-hits", "locations", format_locations(locations))
        return result._replace(
            hits=len(locations), location=locations[0], further_locations=locations[1:]
        )

    def damage(self, scene: Scene, attack: Attack, strike: CrusadeStrike, result: Result) -> None:
        if not strike.on_hit and damage.deals_damage(scene, attack, strike):
            degrees = 0 if strike.is_extra_hit else result.degrees
            scene.then(damage.resolve_hit, attack, strike, result.location, degrees)
            for location in result.further_locations[: result.hits - 1]:
                scene.then(damage.resolve_hit, attack, strike, location, 0)

    def effects(self, scene: Scene, attack: Attack, strike: CrusadeStrike, result: Result) -> None:
        if strike.on_hit:
            scene.then(strike.on_hit, strike, attack.target)
        else:
            apply_weapon_effects(scene, attack, strike)

    def finish(self, scene: Scene, attacker: CrusadeCreature, strike: CrusadeStrike) -> None:
        super().finish(scene, attacker, strike)
        scene.then(_reveal_attacker, attacker)


WEAPON_ATTACK = CrusadeWeaponCourse()
