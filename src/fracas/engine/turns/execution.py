"""Executes an action: checks that it is the actor's turn, and then runs the verb."""

from fracas.dice import parse
from fracas.engine.abilities import opt_ins
from fracas.engine.actions.attempt import UNRESTRICTED_VERBS
from fracas.engine.model.actions import Action, Verb, accepts_dice
from fracas.engine.model.costs import Cost, Objection
from fracas.engine.model.state import Creature
from fracas.engine.state.conditions import expire_effects
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns.apparent_turn import WAITING_MESSAGE, get_apparent_turn
from fracas.engine.turns.turn_order import check_turn, give_turn, list_ready_ids
from fracas.engine.visibility.knowledge import knows_creature
from fracas.mentions import SOMEBODY

RULE = "board.turns"


def find_turn_objection(scene: AnyScene, actor: Creature, verb: Verb) -> Objection | None:
    """board.turns: return the objection to `actor` using `verb` now, apart from its own rules."""
    if not actor.can_act:
        return Objection(RULE, f"{actor} is {actor.idle_reason}")
    if verb.any_time or actor.id in (ready_ids := list_ready_ids(scene)):
        return None
    # Where a side picks its own order, the message names a visible member.
    ready = filter(None, map(scene.creatures.get, ready_ids))
    current = next(
        (creature for creature in ready if knows_creature(scene, actor.side, creature)), None
    )
    current = current or scene.creatures.get(scene.table.turn or "")
    if current is None and scene.table.turn:  # A side's copy, in an unseen creature's turn.
        if (apparent_turn := get_apparent_turn(scene, actor.side)).is_stalled:
            return Objection(RULE, WAITING_MESSAGE)
        current = scene.creatures.get(apparent_turn.turn or "")
    possessive = f"{current or SOMEBODY}'s" if scene.table.turn else "nobody's"
    return Objection(RULE, f"it is {possessive} turn, not {actor}'s")


def claim_turn(scene: AnyScene, action: Action) -> None:
    """Check that the actor may act now, and start its turn if that was unclaimed."""
    actor, verb = action.actor, scene.ruleset.verbs_by_name[action.verb]
    if objection := find_turn_objection(scene, actor, verb):
        scene.forbid(*objection)
    for target in action.targets:
        if isinstance(target, Creature) and not target.on_board:
            scene.forbid("board.space", f"{target} is not on the board")
    if not (verb.any_time or scene.table.begun) and actor.id in list_ready_ids(scene):
        give_turn(scene, actor)


def take_action(scene: AnyScene, action: Action) -> None:
    """Queue `action` with the turn checks before and after it."""
    claim_turn(scene, action)
    scene.then(perform_action, action)
    scene.then(check_turn)


def perform_action(scene: AnyScene, action: Action) -> None:
    """Run `action` with no turn checks."""
    actor, ruleset = action.actor, scene.ruleset
    # The start of a turn can defeat the creature that claimed it.
    if actor.up or scene.forced:
        verb = ruleset.verbs_by_name[action.verb]
        if scene.log:
            scene.log.actor = actor
        if ruleset.has_state_objections and action.verb not in UNRESTRICTED_VERBS:
            for objection in ruleset.objections(scene, actor, verb):
                if objection:
                    scene.forbid(*objection)
        if action.params:
            _run_with_params(scene, verb, action)
        else:
            verb.attempt.run_action(scene, actor, action)


def _run_with_params(scene: AnyScene, verb: Verb, action: Action) -> None:
    """Handle the parameters that no verb implements: dice as `bonus=`, and an attack's `with=`."""
    actor = action.actor
    if isinstance(action.get("bonus"), str) and accepts_dice(verb, "bonus"):
        if not verb.attempt.joins_bonus_dice:
            if not scene.forced and (objection := verb.attempt(scene, action).find_objection()):
                scene.forbid(*objection)
            return scene.then(_roll_bonus, verb.name, action)
        scene.catalog.extend_usage(has_bonus_dice=True)
    if action.get("with") is None or opt_ins.WITH not in verb.params:
        return verb.attempt.run_action(scene, actor, action)
    attack = verb.attempt(scene, action).attack()
    for objection in opt_ins.check_opt_ins(scene, action, attack):
        scene.forbid(*objection)
    chosen = opt_ins.parse_opt_ins(scene, action, attack)
    opt_ins.activate_opt_ins(scene, actor, chosen)
    verb.attempt.run_action(scene, actor, _replace_param(action, "with", None))
    if actions := opt_ins.list_extra_actions(chosen):
        scene.ruleset.budget.pay_cost(scene, actor, Cost(actions))
    opt_ins.pay_for_opt_ins(scene, actor, chosen)
    scene.then(opt_ins.deactivate_opt_ins, actor)


def _roll_bonus(scene: AnyScene, verb_name: str, action: Action) -> None:
    """gm.bonus: roll the dice first, and pass their total to the verb."""
    bonus = scene.roll(parse(action.get("bonus")), action.actor, "bonus")
    if log := scene.log:
        log.roll(action.actor, "gm.bonus", "bonus")
    verb = scene.ruleset.verbs_by_name[verb_name]
    _run_with_params(scene, verb, _replace_param(action, "bonus", bonus))


def _replace_param(action: Action, name: str, value: int | None) -> Action:
    params = [(key, value if key == name else old_value) for key, old_value in action.params]
    return action._replace(params=tuple([(k, v) for k, v in params if v is not None]))


def needs_turn(verb: Verb) -> bool:
    """Return False for a verb that is evaluated in the current state, such as an Overwatch shot."""
    return not (verb.any_time and verb.kind == "other")


def reset_turn_for_action(scene: AnyScene, action: Action) -> None:
    if needs_turn(scene.ruleset.verbs_by_name[action.verb]):
        reset_turn(scene, action.actor)


def reset_turn(scene: AnyScene, actor: Creature) -> None:
    """Put `actor` at the start of its turn, without rolling the dice of a turn's start."""
    table = scene.table
    if table.turn and table.turn not in scene.creatures:  # A side's copy, in an unseen turn.
        apparent_turn = get_apparent_turn(scene, actor.side)
        table.round, table.waiting = apparent_turn.round, tuple(apparent_turn.waiting)
    if table.turn != actor.id or not table.begun:
        expire_effects(scene, actor.id, "start")
        table.turn, table.begun = actor.id, True
        actor.used_this_round = ()
    scene.ruleset.refresh(scene, actor)
