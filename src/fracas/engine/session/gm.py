"""The GM's verbs, which only the board's rules restrict."""

import re
from collections.abc import Callable
from typing import NamedTuple

from fracas.board import TERRAIN, Square, format_square, is_square, parse_terrain
from fracas.board.explored import list_door_squares
from fracas.dice import parse
from fracas.engine.abilities.catalog import parse_ranked_name
from fracas.engine.actions.command_parser import (
    CommandTokens,
    find_creature_by_name,
    parse_board_square,
    parse_boolean,
    parse_choice,
    parse_creature,
    parse_integer,
)
from fracas.engine.events.log import RULING_RULE, Event
from fracas.engine.model.fields import MAX_TEXT, slugify_name
from fracas.engine.model.state import Cause, Creature, Edge, Effect
from fracas.engine.session import gm_fog, gm_sheets
from fracas.engine.state.conditions import impose, lift, next_turn_of
from fracas.engine.state.movement import collect_occupied_squares
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import carryover, joining, turn_order
from fracas.engine.turns.shared_verbs import toggle_door
from fracas.errors import IllegalAction, InputError, format_suggestion

GmHandler = Callable[[AnyScene, list[str], dict[str, str]], None]


class GmVerb(NamedTuple):
    handler: GmHandler
    usage: str
    help: str
    min_words: int
    max_words: int = 10_000
    #: The accepted keys, or None to accept any.
    keys: tuple[str, ...] | None = ()


def run_gm_command(scene: AnyScene, tokens: CommandTokens) -> None:
    """Run `gm VERB …`."""
    _, *words = tokens.words
    verb = GM_VERBS[parse_choice("the GM's verb", words[0] if words else "", GM_VERBS)]
    has_unknown_key = verb.keys is not None and tokens.pairs.keys() - set(verb.keys)
    if has_unknown_key or not verb.min_words <= len(words) - 1 <= verb.max_words:
        raise InputError(f"usage: gm {verb.usage}")
    verb.handler(scene, words[1:], tokens.pairs)
    scene.then(scene.ruleset.tidy)
    scene.then(turn_order.check_turn)


def _log_ruling(scene: AnyScene, text: str) -> None:
    scene.heading(RULING_RULE, f"The GM {text}")


def _roll_amount(scene: AnyScene, words: list[str], pairs: dict[str, str]) -> int:
    if (len(words) > 1) == ("amount" in pairs):
        raise InputError("expected one amount, as a number or as dice")
    dice = parse(pairs.get("amount") or " ".join(words[1:]))
    if dice.maximum < 0:
        raise InputError("the amount cannot be negative: {dice}")
    amount = scene.roll(dice, None, "the GM's dice")
    if scene.log:
        scene.log.roll(None, RULING_RULE, "amount")
    return max(0, amount)


def _damage_creatures(scene: AnyScene, words: list[str], pairs: dict[str, str]) -> None:
    """Apply one roll to every target. Armour and resistance need a type, or `reduced=yes`."""
    count = len(words) if "amount" in pairs else max(1, _count_creature_words(scene, words[:-1]))
    targets = _parse_creatures(scene, words[:count])
    damage_type = slugify_name(pairs.get("type", "")) or None
    reduced = parse_boolean("reduced", pairs.get("reduced", "yes" if damage_type else "no"))
    _log_ruling(scene, f"damages {', '.join(map(str, targets))}")
    amount = _roll_amount(scene, words[count - 1 :], pairs)
    deal_damage = scene.ruleset.terms.deal_effect_damage
    for target in targets:
        scene.then(deal_damage, target, amount, Cause(RULING_RULE, type=damage_type), not reduced)


def _count_creature_words(scene: AnyScene, words: list[str]) -> int:
    """Return how many leading `words` name creatures. Dice may contain spaces: 2d6 + 3."""
    is_dice = (
        not find_creature_by_name(scene.creatures, word)
        and re.match(r"[-+−(\d]|d[\d%]", word.casefold())
        for word in words
    )
    return next((index for index, matches in enumerate(is_dice) if matches), len(words))


def _heal_creature(scene: AnyScene, words: list[str], pairs: dict[str, str]) -> None:
    target = parse_creature(scene.creatures, words[0])
    _log_ruling(scene, f"heals {target}")
    scene.ruleset.heal(scene, target, _roll_amount(scene, words, pairs), Cause(RULING_RULE))


def _set_condition(scene: AnyScene, words: list[str], pairs: dict[str, str]) -> None:
    target = parse_creature(scene.creatures, words[0])
    text = " ".join(words[1:])
    is_removal = parse_boolean("remove", pairs.get("remove", "no"))
    # A sign adds or ends a condition, unless it is part of the GM's own words: "-2 to hit".
    if not (text in target.conditions or text[1:2].isdigit()):
        is_removal, text = is_removal or text.startswith(("-", "−")), text.lstrip("+-−")
    known_names = [*scene.encounter.features["conditions"], *sorted(target.conditions)]
    slug, name_index = slugify_name(text), dict.fromkeys(known_names)
    name = slug if parse_ranked_name(slug, name_index) else text
    if not name or len(name) > MAX_TEXT:
        raise InputError(f"a condition's name must have 1 to {MAX_TEXT} characters")
    _log_ruling(scene, f"rules on {target}")
    if is_removal:
        if name not in target.conditions:
            hint = format_suggestion(name, sorted(target.conditions))
            raise InputError(f"{target} does not have the condition {name!r}{hint}")
        lift(scene, target, name, RULING_RULE)
        return
    is_known = parse_ranked_name(name, name_index)
    if not (is_known or parse_boolean("custom", pairs.get("custom", "no"))):
        hint = format_suggestion(name, known_names, cutoff=0.75)
        if "did you mean" in hint:
            raise InputError(f"there is no condition {name!r}{hint} Or add custom=yes to keep it")
    until = None
    if pairs.keys() & {"until", "of", "turns"}:
        ending = parse_choice("until", pairs.get("until", "end"), ("start", "end"))
        edge: Edge = "start" if ending == "start" else "end"
        owner = parse_creature(scene.creatures, pairs.get("of", target.id))
        if owner.id not in scene.table.order:
            raise InputError(
                f"{owner} takes no turns: set of= to the creature whose turn ends the condition"
            )
        count = parse_integer("turns", pairs.get("turns", "1"), 1, 1000)
        until = next_turn_of(scene, owner, edge, count)
    impose(scene, target, Effect(name, until), RULING_RULE)


def _place_creature(scene: AnyScene, words: list[str], pairs: dict[str, str]) -> None:
    target = parse_creature(scene.creatures, words[0])
    if (len(words) > 1) == ("at" in pairs):
        raise InputError("expected one destination square")
    target.at = parse_board_square(scene, pairs.get("at") or words[-1])
    if not target.on_board:
        target.status, target.arrives_in = "fighting", 0
    gm_sheets.check_space(scene, target)
    _log_ruling(scene, f"places {target} at {format_square(target.at)}")


def _parse_creatures(scene: AnyScene, words: list[str]) -> list[Creature]:
    return list(dict.fromkeys(parse_creature(scene.creatures, word) for word in words))


def _remove_creatures(scene: AnyScene, words: list[str], pairs: dict[str, str]) -> None:
    for target in _parse_creatures(scene, words):
        _log_ruling(scene, f"removes {target}")
        del scene.creatures[target.id]


def _rest_side(scene: AnyScene, words: list[str], pairs: dict[str, str]) -> None:
    sides = {creature.side: 0 for creature in scene.creatures.values() if creature.side}
    side = parse_choice("the side", slugify_name(" ".join(words)), list(sides))
    _log_ruling(scene, f"lets {side} rest")
    for creature in scene.creatures.values():
        if creature.side == side:
            carryover.rest_creature(scene, creature)


def _hide_creatures(scene: AnyScene, words: list[str], pairs: dict[str, str]) -> None:
    for target in _parse_creatures(scene, words):
        target.hidden = True
        _log_ruling(scene, f"hides {target}")


def _reveal_creatures(scene: AnyScene, words: list[str], pairs: dict[str, str]) -> None:
    for target in _parse_creatures(scene, words):
        target.hidden = False
        _log_ruling(scene, f"reveals {target}")


def _set_door(scene: AnyScene, words: list[str], pairs: dict[str, str]) -> None:
    board, door_name = scene.board, words[0].casefold()
    doors = [named_door] if (named_door := board.find_door(door_name)) else []
    if not doors and is_square(door_name):
        doors = list(board.list_doors_at(parse_board_square(scene, door_name)))
    if len(doors) != 1:
        hint = format_suggestion("", [door.id for door in doors or board.doors])
        raise InputError(f"there is {'more than one' if doors else 'no'} door at {words[0]}{hint}")
    is_open = board.is_open(doors[0].id)
    should_open = parse_boolean("open", pairs["open"]) if "open" in pairs else not is_open
    if len(words) > 1:
        should_open = parse_choice("a door", words[1], ("open", "close", "closed")) == "open"
    if scene.log:
        text = f"The GM {'opens' if should_open else 'closes'} {doors[0].label}"
        squares = tuple(map(format_square, list_door_squares(board, doors[0])))
        scene.log.add(Event("action", RULING_RULE, text, squares=squares))
    if should_open != is_open:
        toggle_door(scene, doors[0])


def _paint_terrain(scene: AnyScene, words: list[str], pairs: dict[str, str]) -> None:
    names = [terrain.name for terrain in TERRAIN.values()]
    base = TERRAIN.get(words[0]) or parse_terrain(parse_choice("terrain", words[0], names))
    terrain = gm_sheets.apply_terrain_properties(base, pairs)
    squares: list[Square] = [parse_board_square(scene, word) for word in words[1:]]
    # Blocking terrain is not painted on occupied squares.
    occupants = scene.within(squares) if terrain.blocks_move else []
    occupied = collect_occupied_squares(occupants)
    if not (squares := [square for square in squares if square not in occupied]):
        raise IllegalAction("board.space", f"{occupants[0]} is standing there")
    for square in squares:
        scene.table.layout = scene.table.layout.paint_square(square, terrain)
    _log_ruling(scene, f"paints {terrain.name} on {', '.join(map(format_square, squares))}")


def _reorder_turns(scene: AnyScene, words: list[str], pairs: dict[str, str]) -> None:
    table = scene.table
    leading_ids = [creature.id for creature in _parse_creatures(scene, words)]
    if turnless_ids := [name for name in leading_ids if name not in table.order]:
        raise InputError(f"{turnless_ids[0]} takes no turns")
    order = leading_ids + [name for name in table.order if name not in leading_ids]
    if scene.ruleset.by_side:
        side_by_id = {n: c.side if (c := scene.creatures.get(n)) else None for n in order}
        sides = list(dict.fromkeys(side_by_id.values()))
        order.sort(key=lambda name: sides.index(side_by_id[name]))
    order = joining.reinsert_arrivals(scene, order, leading_ids)
    turn_order.set_turn_order(scene, order, table.waiting)
    _log_ruling(scene, "changes the turn order")


def _assign_turn(scene: AnyScene, words: list[str], pairs: dict[str, str]) -> None:
    target, table = parse_creature(scene.creatures, words[0]), scene.table
    if not target.can_act:
        raise InputError(f"{target} cannot take a turn")
    _log_ruling(scene, f"gives the turn to {target}")
    waiting = [name for name in table.waiting if name != target.id]
    table.waiting = (*waiting[:1], target.id, *waiting[1:])
    if table.turn == target.id or not table.begun:
        turn_order.give_turn(scene, target)
    else:
        turn_order.end_turn(scene)
        scene.then(_claim_turn, target)


def _claim_turn(scene: AnyScene, target: Creature) -> None:
    if scene.table.turn == target.id and not scene.table.begun:
        turn_order.begin_turn(scene, target)


GM_VERBS = {
    "set": GmVerb(
        gm_sheets.set_fields, "set ID field=value…", "Change a sheet or a number.", 1, 1, None
    ),
    "damage": GmVerb(
        _damage_creatures,
        "damage ID… AMOUNT [type=NAME] [reduced=yes]",
        "Deal damage. Armour and resistance count only with a type, or reduced=yes.",
        1,
        keys=("amount", "type", "reduced"),
    ),
    "heal": GmVerb(_heal_creature, "heal ID AMOUNT", "Restore hit points.", 1, keys=("amount",)),
    "rest": GmVerb(_rest_side, "rest SIDE", "Restore hit points, uses, pools and ammunition.", 1),
    "condition": GmVerb(
        _set_condition,
        "condition ID NAME [until=start|end] [of=ID] [turns=N] [remove=yes] [custom=yes]",
        "Impose or end a condition, a rule's or your own words.",
        2,
        keys=("until", "of", "turns", "remove", "custom"),
    ),
    "place": GmVerb(
        _place_creature, "place ID SQUARE", "Put a creature on a square.", 1, 2, ("at",)
    ),
    "add": GmVerb(
        gm_sheets.add_creature,
        "add ID at=SQUARE [like=ID] [field=value…]",
        "Add a creature.",
        0,
        2,
        None,
    ),
    "remove": GmVerb(_remove_creatures, "remove ID…", "Take creatures out of the fight.", 1),
    "hide": GmVerb(_hide_creatures, "hide ID…", "Hide creatures from other sides' players.", 1),
    "reveal": GmVerb(_reveal_creatures, "reveal ID…", "Show hidden creatures.", 1),
    "door": GmVerb(
        _set_door, "door SQUARE|ID [open|close]", "Open or close a door.", 1, 2, ("open",)
    ),
    "paint": GmVerb(
        _paint_terrain,
        "paint TERRAIN SQUARE… [height=N] [dark=yes] [fog=yes] [arduous=yes] [cover_ap=N]",
        "Change the terrain.",
        2,
        keys=("height", "dark", "fog", "arduous", "cover_ap"),
    ),
    "fog": GmVerb(
        gm_fog.set_fog,
        gm_fog.USAGE,
        "Turn fog of war on or off. Reveal or hide a rectangle, or leave it to sight again.",
        1,
        3,
        ("side",),
    ),
    "order": GmVerb(_reorder_turns, "order ID…", "Put these first in the turn order.", 1),
    "turn": GmVerb(
        _assign_turn, "turn ID", "End this turn, and give the next to a creature.", 1, 1
    ),
}
