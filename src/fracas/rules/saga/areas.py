"""Area attacks: four shapes, one attack roll and one damage roll."""

from collections.abc import Sequence
from typing import NamedTuple

from fracas import engine, kit
from fracas.board import Square, compute_gap, format_square, list_squares
from fracas.dice import D20
from fracas.engine import Attack, Objection, format_number
from fracas.errors import IllegalAction
from fracas.kit import Result
from fracas.rules.saga import gear, strikes, wounds
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.sheet import SagaArea
from fracas.rules.saga.strikes import COURSE, NO_THREAT, SagaStrike

RULE = "saga.area-roll"
#: For each target: the attack on it, the shared roll's result, and its pending damage.
TargetOutcomes = tuple[tuple[Attack, Result, wounds.SagaDamage | None], ...]


class AimedArea(NamedTuple):
    """An area that an attacker on the square `at` aims at the square `aim`."""

    attacker: SagaCreature
    at: Square
    area: SagaArea
    aim: Square
    turned: bool = False

    @property
    def origin(self) -> tuple[Square, int]:
        """The space from which line of effect and cover are measured. A splash has its own."""
        return (self.aim, 1) if self.area.shape == "splash" else (self.at, self.attacker.space)

    def list_squares(self, scene: Scene) -> tuple[Square, ...]:
        """saga.burst, saga.cone, saga.line and saga.splash, limited to line of effect."""
        board, (attacker, at, area, aim, turned) = scene.board, self
        if area.burst:
            width, height = area.burst[0], area.burst[-1]
            shape = board.block(aim, *((height, width) if turned else (width, height)))
        elif area.cone:
            shape = board.cone(at, aim, area.cone, attacker.space)
        elif area.line:
            shape = board.line(at, aim, area.line, 1, attacker.space)
        else:
            shape = board.burst(aim, area.splash or 0)
        origin, space = self.origin
        squares = [square for square in shape if board.can_fit(square)]
        return kit.Footprint(origin, squares, space).list_squares(scene)

    def find_objection(self, scene: Scene) -> Objection | None:
        """Check the aim: a cone or line needs a direction, a burst or splash line of effect."""
        board, (attacker, at, area, aim, _) = scene.board, self
        if area.starts_at_attacker:
            if not compute_gap(at, aim, attacker.space):
                reason = f"{format_square(aim)} gives no direction; aim elsewhere"
                raise IllegalAction(f"saga.{area.shape}", reason)
            return None
        is_reachable = area.burst or (
            board.can_fit(aim) and board.has_line_of_effect(at, aim, attacker.space)
        )
        if is_reachable and self.list_squares(scene):
            return None
        return Objection(RULE, f"{attacker} has no line of effect to {format_square(aim)}")

    def has_cover(self, scene: Scene, target: SagaCreature) -> bool:
        origin, space = self.origin
        applies = scene.options.area_cover and origin not in list_squares(target.at, target.space)
        return applies and scene.board.view(origin, target.at, space, target.space).cover


def resolve_area_attack(
    scene: Scene, attacker: SagaCreature, aimed: AimedArea, strike: SagaStrike
) -> None:
    """saga.area-roll: one attack roll and one damage roll for everything in the area."""
    shape, squares = aimed.area.shape, aimed.list_squares(scene)
    if strike.weapon:
        gear.spend_shot(scene, attacker, strike.weapon)
    targets = scene.within(squares)
    if log := scene.log:
        text = f"a {shape} of {len(squares)} squares catches {kit.names_in_sight(targets)}"
        log.area(f"saga.{shape}", text, squares)
    attack_targets(scene, aimed, strike, targets)


def attack_targets(
    scene: Scene, aimed_area: AimedArea, strike: SagaStrike, targets: Sequence[SagaCreature]
) -> None:
    """Roll one attack against all of `targets`, which are in `aimed_area`."""
    attacker = aimed_area.attacker
    attacks = [COURSE.declare(scene, strike.build_attack(attacker, t), strike) for t in targets]
    results = _roll_attack(scene, aimed_area, strike, attacks) if attacks else ()
    outcomes = []
    for attack, result in zip(attacks, results, strict=True):
        dice = strike.dice if result.hits or scene.options.area_miss == "half" else None
        damage = strikes.build_damage(scene, attack, strike, dice, critical=False) if dice else None
        outcomes.append((attack, result, damage))
    # The attack modifiers are dropped, since odds are faster with less state in a step.
    scene.then(_roll_damage, attacker, strike._replace(parts=()), tuple(outcomes))
    COURSE.finish(scene, attacker, strike)


def _roll_attack(
    scene: Scene, aimed: AimedArea, strike: SagaStrike, attacks: list[Attack]
) -> Sequence[Result]:
    """Return the result for each of `attacks`. An area targets squares, so ignore concealment."""
    attacker, natural, first = aimed.attacker, scene.options.natural_rolls, attacks[0]
    bonuses = [strikes.compute_attack_bonus(scene, a, strike, concealed=False) for a in attacks]
    defenses = [
        strikes.compute_defense(scene, attack, strike, aimed.has_cover(scene, attack.target))
        for attack in attacks
    ]
    shared = tuple([part for part in bonuses[0] if all(part in bonus for bonus in bonuses)])
    # An area has no critical hits, but a heavy attack still threatens, for saga.injury.
    threat = strikes.compute_threat_face(scene, first, strike) if strike.injury_dice else NO_THREAT
    sums = tuple(zip(map(engine.total, bonuses), map(engine.total, defenses), strict=True))
    check = engine.Check(attacker, strikes.list_roll_names(strike), D20, shared, first, "attack")
    results = kit.roll_to_meet_each(scene, check, sums, natural, threat)
    if log := scene.log:
        face = sum(roll.total for roll in log.rolls)
        note = kit.natural_note(scene, natural, "saga.damage")
        log.roll(attacker, strike.rule, "attack", shared, note=note)
        for attack, bonus, defense, result in zip(attacks, bonuses, defenses, results, strict=True):
            target = attack.target
            if target_parts := [part for part in bonus if part not in shared]:
                text = engine.format_sum(target_parts, format_number(face + engine.total(shared)))
                total_text = format_number(face + engine.total(bonus))
                log.secret(attacker, RULE, "attack", f"{text} = {total_text} against {target}")
            name = f"{target}'s {strike.defense.capitalize()}"
            log.sum(target, "saga.attack", "against", defense, name=name)
            log.say(RULE, "result", f"a {'hit' if result.hits else 'miss'} on {target}")
    return results


def _roll_damage(
    scene: Scene, attacker: SagaCreature, strike: SagaStrike, outcomes: TargetOutcomes
) -> None:
    rolled = 0
    if strike.dice and any(damage for _, _, damage in outcomes):
        # Dice that abilities add can depend on the target, so each target rolls those itself.
        throw = engine.changed_dice(scene, attacker, ("damage",), strike.dice, outcomes[0][0])
        rolled = engine.roll_throw(scene, throw, attacker, "damage")
        if log := scene.log:
            log.roll(attacker, RULE, "damage", strike.damage_parts)
    # Each target is a separate step, so that odds can finish one before the next.
    for attack, result, damage in outcomes:
        target_strike = strike._replace(rolled=rolled, pending_damage=damage)
        scene.then(AREA_COURSE.conclude, attack, target_strike, result)


class SagaAreaCourse(strikes.SagaAttackCourse):
    """Resolves one target, after the shared attack and damage rolls."""

    def damage(self, scene: Scene, attack: Attack, strike: SagaStrike, result: Result) -> None:
        if not (damage := strike.pending_damage):
            return
        parts = damage.parts + engine.extra_dice(scene, "damage", attack)
        full_damage = max(raw_damage := strike.rolled + engine.total(parts), damage.minimum)
        amount = full_damage if result.hits else full_damage // 2
        logged_damage = strike.rolled + engine.total(strike.damage_parts)
        if (log := scene.log) and amount != logged_damage:
            text = engine.format_sum(
                parts[len(strike.damage_parts) :], format_number(logged_damage)
            )
            text += f", at least {full_damage}" if full_damage > raw_damage else ""
            text += "" if result.hits else ", halved on a miss"
            log.secret(attack.attacker, RULE, "damage", f"{text}: {amount} to {attack.target}")
        wounds.apply_hit(scene, attack, amount, damage)

    def resolve_miss(self, scene: Scene, attack: Attack, strike: SagaStrike) -> None:
        if scene.options.area_miss == "half":
            self.damage(scene, attack, strike, kit.MISS)


AREA_COURSE = SagaAreaCourse()
