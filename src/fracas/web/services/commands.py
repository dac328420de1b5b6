"""Applies a seat's commands to a draft of the fight, and enforces its permissions."""

from functools import partial

from fracas.api.fight import Fight
from fracas.engine.actions.command_parser import parse_action, tokenize_command
from fracas.engine.session.interruption import interrupts_question
from fracas.engine.turns import turn_order
from fracas.engine.visibility.knowledge import build_known_scene
from fracas.errors import InputError
from fracas.web.auth.token_store import Seat
from fracas.web.schemas import ActRequest, AutoRequest
from fracas.web.services.planning import suggest_next_action
from fracas.web.services.player_undo import can_undo_step
from fracas.web.services.snapshot import FightSnapshot
from fracas.web.worker_pool import WorkerPool


def apply_action(fight: Fight, snapshot: FightSnapshot, seat: Seat, body: ActRequest) -> None:
    side, scene = seat.side, fight.scene
    may_type = side is None or snapshot.players_type_dice
    words = [word.casefold() for word in tokenize_command(body.text).words]
    if (question := fight.question) and not interrupts_question(scene, fight.moment, body.text):
        if (respondent := scene.creatures.get(question.who or "")) and respondent.side == side:
            seat.check_control(respondent)
        if question.kind == "dice" and not may_type and words[-1:] != ["roll"]:
            raise InputError("the GM has turned typed dice off: let the table roll")
    elif side is not None and words and words[0] not in ("gm", "answer"):
        # Parse against the side's view first, so that errors cannot name hidden creatures.
        seat.check_control(parse_action(build_known_scene(scene, side), body.text, side).actor)
    asks_dice = body.ask_dice and may_type
    # A player with characters of their own is not asked for the dice of the whole side.
    own_ids = seat.creatures if asks_dice and seat.creatures else ()
    fight.act(
        body.text,
        reactions=snapshot.reactions,
        ask_dice=asks_dice and not own_ids,
        ask_dice_for=snapshot.typists.union(own_ids),
        force=body.force,
        side=side,
    )


def undo_player_step(fight: Fight, snapshot: FightSnapshot, seat: Seat) -> None:
    if not can_undo_step(snapshot.steps, seat):
        raise InputError(
            "you can take back only a last step of your own that rolled no die and revealed nothing"
        )
    fight.undo()


def play_turn(fight: Fight, snapshot: FightSnapshot, body: AutoRequest, pool: WorkerPool) -> None:
    """Let tactics play one turn. If there is exactly one other side, it may type its dice."""
    fight.resolve_interruptible_question()
    reactions, other_sides = dict(snapshot.reactions), []
    table = fight.scene.table
    claims_turn = body.actor != table.turn and body.actor in turn_order.list_ready_ids(fight.scene)
    if turn := body.actor if claims_turn else table.turn:
        reactions[turn] = "auto" if reactions[turn] == "ask" else reactions[turn]
        other_sides = [side for side in snapshot.sides if side != fight.scene.creatures[turn].side]
    typing_side = other_sides[0] if body.ask_dice and len(other_sides) == 1 else None
    typists = snapshot.typists - {turn or ""}
    if claims_turn and not fight.question:
        fight.act(f"{turn} begin", reactions=reactions, ask_dice_for=typists)
        if fight.question or fight.scene.table.turn != turn:
            return
    suggest = partial(suggest_next_action, pool)
    with pool.pause_background_tasks():
        fight.auto(
            reactions=reactions, ask_dice_of=typing_side, ask_dice_for=typists, suggest=suggest
        )
