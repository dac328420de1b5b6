"""Attack resolution: spend the rounds, roll once, and distribute the hits."""

from collections import Counter

from fracas import engine, kit
from fracas.board import Square
from fracas.engine import Attack
from fracas.kit import Result
from fracas.rules.crusade import areas, course, cover, melee, modes
from fracas.rules.crusade.course import WEAPON_ATTACK
from fracas.rules.crusade.modes import CrusadeStrike, Target
from fracas.rules.crusade.state import Creatures, CrusadeCreature, Scene

EXTRA_HIT = engine.Ask("extra-hit", "cr.lightning", "Who takes {who}'s next extra hit?")


def begin_attack(
    scene: Scene, strike: CrusadeStrike, target: Target, extra_targets: Creatures = ()
) -> None:
    """A step: announce and resolve an attack whose cost is paid."""
    if scene.log:
        modes.announce_attack(scene, strike, target)
    resolve_attack(scene, strike, target, extra_targets)


def queue_reaction_attack(
    scene: Scene, strike: CrusadeStrike, target: CrusadeCreature, rule: str
) -> None:
    """Announce and queue a free attack or an Overwatch shot."""
    attacker = strike.attacker
    hand = modes.list_hand_modifiers(scene, attacker, strike.weapon.id == attacker.secondary)
    modes.announce_attack(scene, strike, target, rule)
    scene.then(resolve_attack, strike._replace(extra=hand, opportunity=True), target, ())


def resolve_attack(
    scene: Scene, strike: CrusadeStrike, target: Target, extra_targets: Creatures
) -> None:
    """A step: resolve `strike`. Extra hits go to `target` and `extra_targets` in rotation."""
    attacker, weapon = strike.attacker, strike.weapon
    if isinstance(target, tuple):
        square, attack = target, strike.build_attack(attacker)
        roll_strike = strike._replace(square=target)
    else:
        square, attack, roll_strike = target.at, strike.build_attack(target), strike
        melee.engage_target(scene, attacker, target)
        for creature in () if weapon.melee else (target, *extra_targets):
            creature.mark_shot_at()
    attack = WEAPON_ATTACK.declare(scene, attack, roll_strike)
    if not weapon.melee and (rounds_left := _spend_rounds(scene, attack, strike)):
        roll_strike = roll_strike._replace(rounds_left=rounds_left)
    if weapon.spray:
        areas.resolve_spray(scene, attack, strike, square)
    elif not (result := WEAPON_ATTACK.roll(scene, attack, roll_strike)).hits:
        if result.location:
            scene.then(_resolve_scatter, attack, strike, square, result._replace(hits=1))
        if attack.target is target and weapon.blast:
            # The Blast concludes for those whom it catches.
            engine.queue_attack_triggers(scene, attack, False)
        elif attack.target is target:
            WEAPON_ATTACK.conclude(scene, attack, strike, result)
    elif weapon.blast:
        for index in range(result.hits):
            hit = result._replace(hits=1, degrees=0 if index else result.degrees)
            scene.then(areas.resolve_blast, attack, strike, square, hit)
    else:
        can_distribute = extra_targets or strike.mode == "lightning"
        if result.hits > 1 and attack.target is target and can_distribute:
            scene.then(_distribute_hits, attack, strike, extra_targets, result)
        elif attack.target is target:
            scene.then(WEAPON_ATTACK.conclude, attack, strike, result)
        if weapon.thrown:
            scene.then(_land_weapon, attack, square)
        elif weapon.gun and attack.facts:
            scene.then(areas.trigger_landing, attack, square)
    if attacker.effects:
        WEAPON_ATTACK.finish(scene, attacker, strike)


def _spend_rounds(scene: Scene, attack: Attack, strike: CrusadeStrike) -> int:
    """cr.guns: spend the rounds. Return the count available if it was too low, else 0."""
    shooter, weapon = strike.attacker, strike.weapon
    rounds = shooter.get_rounds(weapon)
    required_rounds = modes.compute_rounds_needed(scene, strike, attack, "cr.guns")
    spent_rounds = min(rounds, required_rounds)
    shooter.set_rounds(weapon, rounds - spent_rounds)
    if weapon.thrown:
        shooter.release_item(weapon.id)
    elif weapon.clip and scene.log:
        scene.secret(
            shooter, "cr.guns", "ammo", f"{spent_rounds} fired: {rounds} → {rounds - spent_rounds}"
        )
    cover.expose_shooter(scene, shooter)
    return max(1, rounds) if rounds < required_rounds else 0


def _distribute_hits(
    scene: Scene, attack: Attack, strike: CrusadeStrike, extra_targets: Creatures, result: Result
) -> None:
    """cr.lightning: extra hits may go to other opponents in the melee, if no harder to hit."""
    attacker, target, targets = attack.attacker, attack.target, (attack.target, *extra_targets)
    recipients = {creature.id: creature for creature in targets}
    if not extra_targets and (enemies := melee.list_opponents(scene, attacker, excluded=targets)):
        min_rank = course.compute_hit_rank(scene, strike, target)
        for enemy in enemies:
            is_known = not engine.is_hidden_from(enemy, attacker.side)
            if is_known and course.compute_hit_rank(scene, strike, enemy) >= min_rank:
                recipients[enemy.id] = enemy
    hit_counts = Counter([target.id])
    for index in range(1, result.hits):
        if extra_targets:
            hit_counts[targets[index % len(targets)].id] += 1
        else:
            detail = strike, dict(hit_counts)
            hit_counts[scene.ask(attacker, EXTRA_HIT, tuple(recipients), target, detail)] += 1
    rule = modes.get_mode_table(scene.options)[strike.mode].rule
    for name, recipient in recipients.items():
        if hits := hit_counts[name]:
            if len(hit_counts) > 1:
                scene.say(rule, "hits", f"{course.format_hit_count(hits)} on {recipient}")
            redirected = engine.redirected(scene, attack, recipient)
            hit_strike = strike._replace(is_extra_hit=recipient is not target)
            scene.then(WEAPON_ATTACK.conclude, redirected, hit_strike, result._replace(hits=hits))


def _resolve_scatter(
    scene: Scene, attack: Attack, strike: CrusadeStrike, target_square: Square, hit: Result
) -> None:
    """cr.scatter: a missed thrown or Blast weapon can hurt what is where it lands."""
    at = areas.roll_scatter(scene, strike.attacker, target_square)
    if strike.weapon.blast:
        scene.then(areas.resolve_blast, attack, strike, at, hit)
        return
    for victim in scene.within([at])[:1]:
        scene.then(WEAPON_ATTACK.conclude, engine.redirected(scene, attack, victim), strike, hit)
    scene.then(_land_weapon, attack, at)


def _land_weapon(scene: Scene, attack: Attack, at: Square) -> None:
    if not engine.denied(scene, attack.attacker, "retrieval", attack):
        kit.drop(scene, attack.attacker, attack.weapon, at, "cr.scatter")
    areas.trigger_landing(scene, attack, at)
