"""Speed, the movement verbs, grabs, and the squares at which a move provokes."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from fracas import engine, kit
from fracas.board import Square, compute_gap, format_square
from fracas.engine import BONUS, Action, Log, Modifiers, Objection, Objections, Param, Path
from fracas.errors import IllegalAction
from fracas.rules.saga import gear, opportunity, skills
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.options import SagaOptions


def compute_speed(scene: Scene, creature: SagaCreature) -> int:
    """Return the speed. The track's fourth step halves it, and so does a useless leg."""
    squares = max(0, engine.adjusted_number(scene, creature, "speed", creature.sheet.speed))
    if creature.track >= scene.options.slowing_step:
        squares //= 2
    if creature.has_useless_leg():
        squares = 0 if creature.has_lost("leg") else squares // 2
    return squares


def is_grabbed(scene: Scene, creature: SagaCreature) -> bool:
    """Return whether a grab holds: its source is able and within reach, or the GM set it."""
    if "grabbed" not in creature.conditions:
        return False
    hold = engine.find_effect(creature, "grabbed")
    if not hold or hold.source is None or hold.until:
        return True
    holder = scene.creatures.get(hold.source)
    if not holder or not holder.is_able:
        return False
    spaces = holder.at, creature.at, holder.space, creature.space
    in_reach = compute_gap(*spaces) <= gear.compute_reach(scene, holder)
    return in_reach and scene.board.has_line_of_effect(*spaces)


def end_lapsed_grab(scene: Scene, creature: SagaCreature) -> None:
    if "grabbed" in creature.conditions and not is_grabbed(scene, creature):
        engine.lift(scene, creature, "grabbed", "saga.conditions")


class SagaMoveState(NamedTuple):
    """The state of a move that an enemy could interrupt."""

    #: Enemies that have not reacted yet: saga.combat-reflexes makes a whole move one action.
    enemy_ids: tuple[str, ...]
    #: Whether leaving a threatened square is safe. Passing through an opponent still is not.
    is_careful: bool
    #: The speed divisor, and the speed at the start of the move.
    divisor: int
    speed: int
    #: The squares so far, from the first to the one being entered.
    visited: Path


class SagaMoveVerb(
    kit.MoveVerb[SagaCreature, SagaOptions], kit.PlainVerb[SagaCreature, SagaOptions]
):
    rule = "saga.provoke-move"
    #: The speed divisor.
    divisor = 1

    def stride(self) -> int:
        return 2 * (compute_speed(self.scene, self.actor) // self.divisor)

    def get_stride_rule(self) -> str:
        if self.divisor > 1:
            return "saga.opportunity-details"
        if self.actor.track >= self.scene.options.slowing_step:
            return "saga.track"
        return "saga.limb-track" if self.actor.has_useless_leg() else "board.move"

    def plan_path(self) -> Path:
        """Route around enemies where speed allows, and otherwise through them."""
        try:
            return super().plan_path()
        except IllegalAction:
            stride, rule = self.stride(), self.get_stride_rule()
            return engine.plan_move(self.scene, self.action, stride, rule, past_enemies=True)

    def objections(self) -> Objections:
        if is_grabbed(self.scene, self.actor):
            yield Objection("saga.conditions", f"{self.actor} is grabbed, and cannot move")


class SagaMove(SagaMoveVerb):
    """Move up to your speed."""

    params = (
        Param("tumble", "Roll Acrobatics so as not to provoke.", "flag"),
        Param("parkour", "Roll Athletics so as not to provoke.", "flag"),
        BONUS,
    )
    #: The skill that it rolls so as not to provoke, if any.
    skill = ""

    @classmethod
    def forms(cls, scene: Scene, actor: SagaCreature) -> Iterable[Action]:
        return cls.form(actor), cls.form(actor, tumble=True), cls.form(actor, parkour=True)

    def read(self) -> None:
        tumble, parkour = self.action.get("tumble"), self.action.get("parkour")
        if tumble and parkour:
            raise IllegalAction(self.rule, "a move may use tumble or parkour, not both")
        if tumble:
            self.skill, self.title, self.does = "acrobatics", "Tumble", "tumbles"
        elif parkour:
            self.skill, self.title, self.does = "athletics", "Parkour", "moves by parkour"

    def objections(self) -> Objections:
        if self.skill and self.actor.has_useless_leg():
            yield Objection("saga.limb-track", f"{self.actor} cannot do that with a useless leg")
        yield from super().objections()

    def announce(self, log: Log) -> None:
        log.heading("saga.turn", f"{self.actor} {self.does}")

    def effect(self) -> None:
        scene, actor = self.scene, self.actor
        end_lapsed_grab(scene, actor)
        if self.skill:
            scene.then(_roll_evasion, actor, self.path, self.skill, engine.situational(self.action))
        else:
            _start_move(scene, actor, self.path, is_careful=False)


class Withdraw(SagaMoveVerb):
    """Move at half speed without provoking."""

    name, does = "withdraw", "withdraws"

    def read(self) -> None:
        self.divisor = self.scene.options.withdraw_divisor

    def provokes(self) -> Sequence[SagaCreature]:
        """Only passing through an opponent provokes."""
        scene, mover = self.scene, self.actor
        steps = pairwise((mover.at, *self.path))
        origins = [at for at, to in steps if _is_crossing(scene, mover, to)]
        return list(dict.fromkeys(*opportunity.list_threats(scene, mover, at) for at in origins))

    def effect(self) -> None:
        end_lapsed_grab(self.scene, self.actor)
        _start_move(self.scene, self.actor, self.path, is_careful=True, divisor=self.divisor)


def _start_move(
    scene: Scene, mover: SagaCreature, path: Path, is_careful: bool, divisor: int = 1
) -> None:
    enemy_ids = []
    for enemy in opportunity.list_ready_enemies(scene, mover):
        gap = compute_gap(enemy.at, mover.at, enemy.space, mover.space)
        if "overwatch" in enemy.sheet.feats or gap < len(path) + gear.compute_reach(scene, enemy):
            enemy_ids.append(enemy.id)
    speed = compute_speed(scene, mover)
    move = SagaMoveState(tuple(enemy_ids), is_careful, divisor, speed, (mover.at,))
    engine.queue_move(scene, mover, path, move if enemy_ids else None)


def _roll_evasion(
    scene: Scene, mover: SagaCreature, path: Path, skill: str, bonus: Modifiers
) -> None:
    """saga.provoke-move: one check serves the move. Athletics also pushes through opponents."""
    dc = scene.options.tumble_dc if skill == "acrobatics" else scene.options.parkour_dc
    passed = skills.roll_check(scene, mover, skill, dc, bonus, "saga.provoke-move")
    if passed and skill == "athletics":
        engine.queue_move(scene, mover, path)
    else:
        _start_move(scene, mover, path, passed)


def _is_crossing(scene: Scene, mover: SagaCreature, to: Square) -> bool:
    """Return whether a step to `to` passes through an enemy."""
    return any(not compute_gap(to, e.at, mover.space, e.space) for e in scene.enemies(mover))


def leave_square(
    scene: Scene, mover: SagaCreature, to: Square, move: SagaMoveState
) -> SagaMoveState:
    """saga.provoke-move: the attack comes before the step out of a threatened square."""
    at, space, enemy_ids = mover.at, mover.space, move.enemy_ids
    threats = [
        n for n in enemy_ids if opportunity.find_threat_weapon(scene, scene.creatures[n], at, space)
    ]
    if threats and ((is_crossing := _is_crossing(scene, mover, to)) or not move.is_careful):
        rule, activity = "saga.provoke-move", f"leaving {format_square(at)}"
        if is_crossing:
            rule, activity = "saga.provoke-action", f"passing through {format_square(to)}"
        for name in threats:
            scene.then(opportunity.offer_attack, scene.creatures[name], mover, rule, activity)
        enemy_ids = tuple([name for name in enemy_ids if name not in threats])
    move = move._replace(enemy_ids=enemy_ids, visited=(*move.visited, to))
    if not scene.queued and _is_out_of_speed(scene, mover, move):
        text = f"{mover} is too slow now to go farther"
        scene.then(engine.Scene.say, "saga.track", "slowed", text)
    return move


def _is_out_of_speed(scene: Scene, mover: SagaCreature, move: SagaMoveState) -> bool:
    """Return whether a hit during `move` lowered the speed below the cost of its path so far."""
    if (speed := compute_speed(scene, mover)) >= move.speed:
        return False
    cost = scene.board.path_cost(move.visited[0], move.visited[1:], mover.space)
    return cost > 2 * (speed // move.divisor)


def can_move(scene: Scene, mover: SagaCreature, move: SagaMoveState) -> bool:
    """saga.opportunity-details: return whether `mover` can continue `move`."""
    is_stopped = is_grabbed(scene, mover) or _is_out_of_speed(scene, mover, move)
    return mover.is_able and not is_stopped
