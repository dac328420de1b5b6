"""Moving and charging, and the free attacks and Overwatch shots that a move provokes."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

from fracas import engine, kit
from fracas.board import Square
from fracas.engine import FORCED, Ask, Distance, Objection, Objections, Param
from fracas.errors import IllegalAction
from fracas.rules.crusade import cover, gear, legality, melee, modes, overwatch, pinning, strikes
from fracas.rules.crusade.attacks import CrusadeAttackVerb
from fracas.rules.crusade.numbers import compute_move_budget, compute_pace, to_squares
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.sheet import UNARMED
from fracas.rules.crusade.state import FULL, GRAPPLE, HALF, STILL, CrusadeCreature, Scene
from fracas.rules.crusade.verbs import ATTACK_RULING, WEAPON_OR_UNARMED, CrusadeVerb, build_cost

FREE_ATTACK = Ask("free-attack", "cr.turn", "{about} leaves the melee. Does {who} attack?", "pass")
NO_FREE_ATTACK = STILL | GRAPPLE
HALF_MOVE, FULL_MOVE = build_cost(HALF, "move"), build_cost(FULL, "move")


class CrusadeMoveState(NamedTuple):
    """A move in progress, with the ids of those that had a free attack or Overwatch shot."""

    action: str = HALF
    disengages: bool = False
    attacker_ids: tuple[str, ...] = ()
    watcher_ids: tuple[str, ...] = ()


def find_move_objection(
    scene: Scene, mover: CrusadeCreature, crawls: bool = False
) -> Objection | None:
    if denial := engine.denied(scene, mover, "move"):
        return Objection(denial.rule, f"{mover} cannot move: {denial.label}")
    if "prone" in mover.conditions and not (crawls and scene.options.crawling):
        return Objection("cr.prone", f"{mover} is prone, and must stand first")
    return None


def start_move(
    scene: Scene, mover: CrusadeCreature, path: engine.Path, move_state: CrusadeMoveState
) -> None:
    engine.lift(scene, mover, "hiding", "cr.unaware")
    engine.queue_move(scene, mover, path, move_state)


class Movement(CrusadeVerb, kit.MoveVerb[CrusadeCreature, CrusadeOptions]):
    """A verb that moves. Unless it says otherwise, it is a full action and goes a Full Move."""

    takes, disengages = FULL, False
    #: Whether the prone may make it, under option `crawling`.
    crawls = False

    def stride(self) -> int:
        return compute_move_budget(self.scene, self.actor, self.scene.options.full_move_times)

    def get_stride_rule(self) -> str:
        return self.rule

    def objections(self) -> Objections:
        return (find_move_objection(self.scene, self.actor, self.crawls),)

    def effect(self) -> None:
        move_state = CrusadeMoveState(self.cost().actions[0], self.disengages)
        start_move(self.scene, self.actor, self.path, move_state)


class CrusadeMove(Movement):
    """A Half Move, or a Full Move."""

    rule, crawls = "cr.sizes", True

    def aim_objections(self) -> Objections:
        yield from super().aim_objections()
        if "pinned" in self.actor.conditions and self.cost() == HALF_MOVE:
            yield pinning.find_move_objection(self.scene, self.actor, self.path)

    def cost(self) -> engine.Cost:
        """cr.sizes: return a Half Move if it covers the path, else a Full Move."""
        scene, mover = self.scene, self.actor
        if not self.action.targets:
            return HALF_MOVE
        path_cost = scene.board.path_cost(mover.at, self.path, mover.space)
        return FULL_MOVE if path_cost > compute_move_budget(scene, mover) else HALF_MOVE

    def distances(self) -> Sequence[Distance]:
        half = Distance(compute_move_budget(self.scene, self.actor), HALF_MOVE, "Half Move")
        return half, Distance(self.stride(), FULL_MOVE, "Full Move")

    def announce(self, log: engine.Log) -> None:
        log.heading(self.rule, f"{self.actor} makes a {self.cost().actions[0].title()} Move")


class CrusadeRun(Movement):
    """Run."""

    name, rule, does = "run", "cr.sizes", "runs"

    def stride(self) -> int:
        return compute_move_budget(self.scene, self.actor, self.scene.options.run_times)

    def effect(self) -> None:
        self.impose_round_condition("running")
        super().effect()
        self.scene.then(_finish_move, self.actor)


class Disengage(Movement):
    """Leave melee safely."""

    name, rule, does, disengages = "disengage", "cr.disengage", "disengages", True

    def stride(self) -> int:
        return compute_move_budget(self.scene, self.actor)

    def objections(self) -> Objections:
        if not melee.list_opponents(self.scene, self.actor, self.at):
            yield Objection(self.rule, f"{self.actor} is not engaged in melee")
        yield from super().objections()

    def provokes(self) -> Sequence[CrusadeCreature]:
        return ()


class Advance(Movement):
    """Move from cover to cover."""

    name, rule, does = "advance", "cr.advance", "makes a Tactical Advance"
    title = "Tactical Advance"

    def is_at_cover(self, at: Square) -> bool:
        """Whether `at` is beside low cover or a wall, or has cover from some enemy."""
        scene, mover = self.scene, self.actor
        enemies = melee.list_threats(scene, mover)
        cover_checks = (cover.is_covered(scene, mover, at, enemy) for enemy in enemies)
        return bool(cover.list_adjacent_cover(scene, at, mover.space)) or any(cover_checks)

    def objections(self) -> Objections:
        if not self.is_at_cover(self.at):
            yield Objection(self.rule, f"{self.actor} is not in cover")
        yield from super().objections()

    def aim_objections(self) -> Objections:
        yield from super().aim_objections()
        if not self.is_at_cover(self.path[-1]):
            yield Objection(self.rule, "a Tactical Advance must end in cover")

    def effect(self) -> None:
        """cr.advance: the mover keeps its starting cover for the whole move."""
        self.actor.advancing_from = self.actor.at
        super().effect()
        self.scene.then(_finish_move, self.actor)


def _finish_move(scene: Scene, mover: CrusadeCreature) -> None:
    """A step: end a Tactical Advance, and a Run that Pinning has stopped."""
    mover.advancing_from = None
    if "pinned" in mover.conditions:
        engine.lift(scene, mover, "running", "cr.pinning")


class Charge(CrusadeAttackVerb):
    """Rush a creature, by way of any squares named first, and strike."""

    name, targets = "charge", engine.WAYPOINTS
    params: ClassVar[tuple[Param, ...]] = (WEAPON_OR_UNARMED, *ATTACK_RULING)

    @classmethod
    def forms(cls, scene: Scene, actor: CrusadeCreature) -> Iterable[engine.Action]:
        weapons = (*gear.list_held_weapons(scene, actor), UNARMED)
        return [cls.form(actor, weapon=weapon.id) for weapon in weapons if weapon.melee]

    def read(self) -> None:
        self.declare_strike(self.action.get("weapon"), "charge")

    def target(self, index: int = -1) -> Any:
        return super().target(index)

    def plan_route(self) -> engine.Path:
        stride = compute_move_budget(self.scene, self.actor, self.scene.options.charge_times)
        return engine.plan_move(self.scene, self.action, stride, "cr.modes")

    def aim_objections(self) -> Objections:
        """cr.modes: a charge is 4 metres to 3 × AB, through waypoints to the last target."""
        scene, actor, options = self.scene, self.actor, self.scene.options
        target = self.action.targets[-1]
        if not isinstance(target, CrusadeCreature) or target is actor:
            raise IllegalAction("cr.modes", "a charge ends by naming the creature to attack")
        if objection := legality.find_mode_objection(actor, self.strike.weapon, "charge"):
            raise IllegalAction(*objection)
        if melee.is_adjacent(scene, actor, target):
            raise IllegalAction("cr.modes", f"{target} is adjacent: there is no room to charge")
        yield find_move_objection(scene, actor)
        self.path = self.plan_route()
        # The squares of lengths are compared, in half squares, so that nothing is rounded.
        if options.charge_measures == "target":
            geometry = actor.at, target.at, actor.space, target.space
            distance_squared = 4 * scene.board.compute_squared_distance(*geometry)
        else:
            distance_squared = scene.board.path_cost(actor.at, self.path, actor.space) ** 2
        min_metres = options.charge_least
        max_metres = options.charge_times * compute_pace(scene, actor)
        if distance_squared < 4 * to_squares(scene, min_metres) ** 2:
            reason = f"{target} is too near: a charge takes at least {min_metres} metres"
            yield Objection("cr.modes", reason)
        elif distance_squared > 4 * to_squares(scene, max_metres) ** 2:
            reason = f"{target} is beyond {actor}'s charge of {max_metres} metres"
            yield Objection("cr.modes", reason)

    def provokes(self) -> Sequence[CrusadeCreature]:
        steps = pairwise((self.actor.at, *self.plan_route()))
        enemies = [*list_free_attackers(self.scene, self.actor, *step) for step in steps]
        return list(dict.fromkeys(enemies))

    def announce(self, log: engine.Log) -> None:
        log.heading("cr.modes", f"{self.actor} charges {self.target()}")

    def effect(self) -> None:
        self.draw_stowed_weapon()
        start_move(self.scene, self.actor, self.path, CrusadeMoveState(FULL))
        self.scene.then(_end_charge, self.strike, self.target())


def _end_charge(scene: Scene, strike: modes.CrusadeStrike, target: CrusadeCreature) -> None:
    attacker = strike.attacker
    can_attack = can_continue_move(scene, attacker, CrusadeMoveState(FULL))
    if can_attack and melee.is_adjacent(scene, attacker, target):
        overwatch.queue_attack(scene, attacker, FULL, strikes.begin_attack, strike, target)


def list_free_attackers(
    scene: Scene, creature: CrusadeCreature, at: Square, to: Square
) -> list[CrusadeCreature]:
    """cr.turn: leaving melee without Disengage gives each opponent a free standard attack."""
    enemies = melee.list_opponents(scene, creature, at) if scene.options.free_attacks else ()
    return [
        enemy
        for enemy in enemies
        if not (melee.is_adjacent(scene, creature, enemy, to) or enemy.conditions & NO_FREE_ATTACK)
    ]


def offer_free_attack(scene: Scene, attacker: CrusadeCreature, target: CrusadeCreature) -> None:
    """cr.turn: a free attack uses a held melee weapon, else a pistol, else bare hands."""
    if not (target.up and attacker.can_continue(HALF)):
        return
    weapons = gear.list_held_weapons(scene, attacker)
    pistols = [gun for gun in weapons if gun.kind == "pistol" and attacker.can_fire(gun)]
    weapons = [*(weapon for weapon in weapons if weapon.melee), *pistols, UNARMED]
    candidates = (modes.CrusadeStrike(attacker, weapon, opportunity=True) for weapon in weapons)
    strike = next((c for c in candidates if not legality.find_ability_objection(scene, c)), None)
    if strike and scene.ask(attacker, FREE_ATTACK, ("attack", "pass"), target) == "attack":
        strikes.queue_reaction_attack(scene, strike, target, "cr.turn")
        melee.end_overwatch(scene, attacker)


# In these three, `mode` is a `CrusadeMoveState`, `FORCED`, or None for an ability's move.


def can_continue_move(scene: Scene, creature: CrusadeCreature, mode: Any) -> bool:
    if mode == FORCED:
        return creature.up
    has_fallen = "prone" in creature.conditions and not scene.options.crawling
    return creature.can_continue(mode.action if mode else HALF) and not has_fallen


def queue_step_reactions(scene: Scene, creature: CrusadeCreature, to: Square, mode: Any) -> Any:
    if mode == FORCED:
        return mode
    action, disengages, attacker_ids, watcher_ids = mode or CrusadeMoveState()
    for enemy in () if disengages else list_free_attackers(scene, creature, creature.at, to):
        if enemy.id not in attacker_ids:
            attacker_ids += (enemy.id,)
            scene.then(offer_free_attack, enemy, creature)
    watcher_ids = overwatch.queue_shots_before_step(scene, creature, to, watcher_ids)
    return CrusadeMoveState(action, disengages, attacker_ids, watcher_ids)


def apply_square_entry(scene: Scene, creature: CrusadeCreature, left: Square, mode: Any) -> None:
    if not scene.options.adjacent_engaged:
        melee.prune_engagements(scene, creature)
    for member in scene.creatures.values():
        if member.conditions:
            melee.unpin_if_engaged(scene, member)
            overwatch.queue_shot_after_step(scene, member, creature)
    if mode == FORCED or creature.conditions & GRAPPLE:
        melee.end_overwatch(scene, creature)
        other = melee.find_grapple_partner(scene, creature)
        # During its own push, the controller has not yet chosen whether to follow.
        controller = other if "grappled" in creature.conditions else creature
        if other and controller and not (mode == FORCED and scene.table.turn == controller.id):
            melee.end_invalid_grapple(scene, creature)
