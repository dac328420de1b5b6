"""What the options in a grapple do."""

from typing import NamedTuple

from fracas import engine, kit
from fracas.board import Square, compute_direction
from fracas.engine import FORCED, Ask, Attack
from fracas.kit import MISS, Result
from fracas.rules.crusade import damage, gear, item_actions, melee, modes, numbers, rolls, strikes
from fracas.rules.crusade.modes import CrusadeStrike
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.sheet import UNARMED, format_item_names
from fracas.rules.crusade.state import NO_RULING, CrusadeCreature, Ruling, Scene

CONTROL, TARGET = "cr.grapple-control", "cr.grapple-target"
FOLLOW = Ask("follow", CONTROL, "{who} pushes {about}. Follow, or let go and stay?")
OPTION = Ask("grapple", TARGET, "{who} now controls the grapple. Which option?")


class Hold(NamedTuple):
    """A grappler's option, with the item for Ready or Use and the direction of a push."""

    option: str
    item: str | None = None
    alone: bool = False
    heading: Square | None = None
    ruling: Ruling = NO_RULING
    #: For Use, the action of the item, if it has one.
    item_action: engine.Action | None = None


def are_both_prone(creature: CrusadeCreature, opponent: CrusadeCreature) -> bool:
    return "prone" in creature.conditions and "prone" in opponent.conditions


def _build_strength_test(
    scene: Scene, creature: CrusadeCreature, ruling: Ruling = NO_RULING
) -> rolls.CrusadeTest:
    modifiers = melee.list_assist_modifiers(scene, creature)
    return rolls.build_test(scene, creature, "s", modifiers, ruling)


def _roll_opposed_strength(
    scene: Scene, creature: CrusadeCreature, opponent: CrusadeCreature, ruling: Ruling
) -> rolls.Contest:
    """cr.grapple-size: the larger creature gets one more DoS for each size step."""
    test = _build_strength_test(scene, creature, ruling)
    opposing_test = _build_strength_test(scene, opponent)
    size_degrees = (creature.sheet.size - opponent.sheet.size) * scene.options.size_degrees
    return rolls.roll_contest(scene, test, opposing_test, "strength", size_degrees)


class HoldCourse(kit.AttackCourse[CrusadeCreature, CrusadeOptions, Hold]):
    """cr.grapple-control: Damage, Throw and Push. Losing the test leaves the grapple as it is."""

    def roll(self, scene: Scene, attack: Attack, strike: Hold) -> Result:
        contest = _roll_opposed_strength(scene, attack.attacker, attack.target, strike.ruling)
        degrees = contest.degrees if scene.options.push_by == "own" else contest.margin
        return Result(1, degrees=degrees) if contest.winner is attack.attacker else MISS

    def effects(self, scene: Scene, attack: Attack, strike: Hold, result: Result) -> None:
        controller, options = attack.attacker, scene.options
        if strike.option == "damage":
            blow = CrusadeStrike(controller, UNARMED, ruling=strike.ruling)
            dice, fatigue = options.grapple_damage, options.grapple_fatigue
            scene.then(damage.apply_unarmed_damage, attack, blow, dice, fatigue, CONTROL)
        elif strike.option == "throw":
            engine.impose(scene, attack.target, "prone", CONTROL)
        else:
            metres = options.push_metres + options.push_degree_metres * result.degrees
            metres = min(metres, numbers.compute_pace(scene, controller))
            scene.then(_push_opponent, controller, attack.target, metres, strike.heading)


HOLD = HoldCourse()


def resolve_control(
    scene: Scene, controller: CrusadeCreature, opponent: CrusadeCreature, hold: Hold
) -> None:
    """A step: resolve the controller's option `hold`."""
    option, item, alone, _, ruling, item_action = hold
    scene.heading(CONTROL, f"{controller} grapples {opponent}: {option}")
    if option == "ready" and item:
        if item not in controller.item_names:
            name = item.removeprefix(f"{opponent.id}.")
            item = gear.seize_item(scene, controller, opponent, name)
        gear.draw_item(scene, controller, item, None)
    elif weapon := gear.find_weapon(scene, controller, item):
        hand = modes.list_hand_modifiers(scene, controller, item == controller.secondary)
        strike = CrusadeStrike(controller, weapon, "standard", ruling, hand)
        scene.then(strikes.begin_attack, strike, opponent)
    elif item_action:
        item_actions.apply_use(scene, item_actions.build_item_use(scene, item_action))
    elif item:
        scene.heading(CONTROL, f"{controller} applies the {format_item_names(item)}")
        if use := gear.find_item_maneuver(scene, item):
            engine.spend_use(scene, controller, item, use.uses)
        gear.apply_item(scene, controller, item)
    elif option == "stand":
        engine.lift(scene, controller, "prone", CONTROL)
        contest = None if alone else _roll_opposed_strength(scene, controller, opponent, ruling)
        if contest and contest.winner is controller:
            engine.lift(scene, opponent, "prone", CONTROL)
    elif option != "hold":
        HOLD.resolve(scene, CrusadeStrike(controller, UNARMED).build_attack(opponent), hold)


def _push_opponent(
    scene: Scene,
    controller: CrusadeCreature,
    target: CrusadeCreature,
    metres: int,
    heading: Square | None,
) -> None:
    """Move `target` `metres`, at least one square, along `heading` or else directly away."""
    (x, y), reach = target.at, numbers.to_squares(scene, metres)
    # Doubled coordinates, so that a large creature pushes from its centre.
    origin, centre = ((2 * c.at[0] + c.space, 2 * c.at[1] + c.space) for c in (controller, target))
    dx, dy = heading or (compute_direction(origin, centre) if origin != centre else (0, 0))
    path = [target.at]
    while dx or dy:
        to = x + len(path) * dx, y + len(path) * dy
        is_too_far = len(path) > 1 and not scene.board.is_within((x, y), to, reach)
        if is_too_far or not _can_step(scene, target, path[-1], to):
            break
        path.append(to)
    scene.say(CONTROL, "push", f"up to {metres} metres" if path[1:] else "the way is blocked")
    if path[1:]:
        engine.queue_move(scene, target, tuple(path[1:]), FORCED)
        scene.then(_resolve_follow, controller, target, tuple(path))


def _can_step(scene: Scene, mover: CrusadeCreature, at: Square, to: Square) -> bool:
    return scene.board.can_step(at, to, mover.space) and not engine.find_occupant(scene, mover, to)


def _resolve_follow(
    scene: Scene, controller: CrusadeCreature, opponent: CrusadeCreature, push_path: engine.Path
) -> None:
    """A step: ask whether `controller` follows the push. Staying ends the grapple."""
    (x, y), (x0, y0) = controller.at, push_path[0]
    path = tuple([(x + x1 - x0, y + y1 - y0) for x1, y1 in push_path[1:]])
    steps = zip((controller.at, *path), path, strict=False)
    is_standing = "prone" not in controller.conditions
    is_open = is_standing and all(_can_step(scene, controller, *step) for step in steps)
    answers = ("follow", "stay") if is_open else ("stay",)
    if scene.ask(controller, FOLLOW, answers, opponent) == "follow":
        engine.queue_move(scene, controller, path, FORCED)
    else:
        melee.end_grapple(scene, controller, CONTROL)


def resolve_escape(
    scene: Scene,
    creature: CrusadeCreature,
    opponent: CrusadeCreature | None,
    escape: Hold,
    follow_up: Hold | None,
) -> None:
    """A step. cr.grapple-target: break or slip free, or take control."""
    option, ruling = escape.option, escape.ruling
    if option == "slip":
        modifiers = rolls.build_modifiers(scene.options.slip_modifier, "slipping free", TARGET)
        test = rolls.build_test(scene, creature, "contortionist", modifiers, ruling)
        has_won = rolls.roll_test(scene, test, TARGET, "slip")
    elif opponent:
        has_won = _roll_opposed_strength(scene, creature, opponent, ruling).winner is creature
    else:
        test = _build_strength_test(scene, creature, ruling)
        has_won = rolls.roll_test(scene, test, TARGET, "strength")
    if has_won and option != "control":
        melee.end_grapple(scene, creature, TARGET)
        # Any half action may follow, so getting free does not count as the turn's attack.
        creature.done = (*creature.done[:-1], "escape")
    elif has_won and opponent:
        melee.start_grapple(scene, creature, opponent, TARGET)
        creature.actions = ()
        scene.then(_resolve_takeover, creature, opponent, follow_up)


def _resolve_takeover(
    scene: Scene, controller: CrusadeCreature, opponent: CrusadeCreature, hold: Hold | None
) -> None:
    """A step: resolve the new controller's option. Ready and Use are given by `then=`."""
    if hold is None:
        stand = ["stand"] if are_both_prone(controller, opponent) else []
        options = ["damage", "throw", "push", *stand, "hold"]
        hold = Hold(scene.ask(controller, OPTION, options, opponent))
    resolve_control(scene, controller, opponent, hold)
