"""Test modifiers from the board and conditions. The GM can add or waive each by name."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from fracas import engine, kit
from fracas.board import Board, Square, Terrain, compute_gap, list_squares
from fracas.engine import Modifier, Modifiers
from fracas.rules.crusade import melee, numbers
from fracas.rules.crusade.modes import CrusadeStrike, Target
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.state import HELPLESS, STILL, UNAWARE, CrusadeCreature, Ruling, Scene


class Circumstance(NamedTuple):
    """The option that modifies each kind of test. At most one of a `group` applies."""

    rule: str
    label: str
    ws: str = ""
    bs: str = ""
    evasion: str = ""
    concealment: str = ""
    other: str = ""
    group: str = ""


def _build_terrain_circumstance(name: str) -> Circumstance:
    label, penalty = f"{name} terrain", f"{name}_penalty"
    return Circumstance("cr.terrain", label, ws=penalty, evasion=penalty, group="terrain")


_build_range_band = partial(Circumstance, group="range")


CIRCUMSTANCES = {
    "darkness": Circumstance(
        "cr.darkness", "darkness", "darkness_ws", "darkness_bs", concealment="darkness_concealment"
    ),
    "fog": Circumstance("cr.fog", "fog", bs="fog_bs", concealment="fog_concealment", group="fog"),
    "smoke": Circumstance("cr.fog", "smoke", bs="fog_bs", group="fog"),
    "difficult": _build_terrain_circumstance("difficult"),
    "arduous": _build_terrain_circumstance("arduous"),
    "engaged": Circumstance("cr.engaged", "into a melee", bs="engaged_penalty"),
    "point-blank": _build_range_band("cr.point-blank", "point blank", bs="point_blank_bonus"),
    "short-range": _build_range_band("cr.range", "short range", bs="short_range_bonus"),
    "long-range": _build_range_band("cr.range", "long range", bs="long_range_penalty"),
    "extreme-range": _build_range_band("cr.range", "extreme range", bs="extreme_range_penalty"),
    "fatigued": Circumstance("cr.fatigued", "Fatigue", *["fatigue_penalty"] * 5),
    "ganging": Circumstance("cr.ganging", "{0} to one", ws="ganging_bonus", group="ganging"),
    "ganging-3": Circumstance("cr.ganging", "{1} to one", ws="ganging_3_bonus", group="ganging"),
    "high-ground": Circumstance("cr.high-ground", "higher ground", ws="high_ground_bonus"),
    "prone": Circumstance("cr.prone", "prone target", ws="prone_target_ws", bs="prone_target_bs"),
    "self-prone": Circumstance("cr.prone", "prone", ws="prone_ws", evasion="prone_evasion"),
    "stunned": Circumstance("cr.stunned", "stunned target", ws="stunned_bonus", bs="stunned_bonus"),
    "unaware": Circumstance("cr.unaware", "unaware target", ws="unaware_bonus", bs="unaware_bonus"),
    "grappled": Circumstance("cr.grapple-state", "grappling target", ws="grappled_bonus"),
    "pinned": Circumstance("cr.pinning", "pinned", bs="pinned_penalty"),
    "running": Circumstance("cr.sizes", "running target", ws="runner_ws", bs="runner_bs"),
    # These have no single fixed modifier.
    "size": Circumstance("cr.size", "size"),
    "helpless": Circumstance("cr.helpless", "helpless target"),
    "cover": Circumstance("cr.cover", "cover"),
}
#: What abilities call the range bands.
RANGES = {n: n.removesuffix("-range") for n, c in CIRCUMSTANCES.items() if c.group == "range"}
#: The GM cannot add `size`; `bonus=` represents a different size.
ADDABLE = tuple(name for name in CIRCUMSTANCES if name != "size")
WAIVABLE = (*CIRCUMSTANCES, "range", "terrain")


def apply_ruling(names: list[str], ruling: Ruling) -> list[str]:
    """Return `names` with `ruling` applied. An added one replaces the rest of its group."""
    for added_name in ruling.add:
        if circumstance := CIRCUMSTANCES.get(added_name):
            group = circumstance.group or added_name
            names = [name for name in names if (CIRCUMSTANCES[name].group or name) != group]
            names.append(added_name)
    return [n for n in names if {n, CIRCUMSTANCES[n].group}.isdisjoint(ruling.waive)]


def _spell_number(number: int) -> str:
    return ("one", "two", "three", "four", "five", "six")[number - 1] if number < 7 else str(number)


@lru_cache(maxsize=4096)
def list_modifiers(options: CrusadeOptions, test: str, ruling: Ruling, *names: str) -> Modifiers:
    """Return the modifiers that circumstances `names` and `ruling` give to a kind of `test`."""
    min_odds, high_odds = map(_spell_number, (options.ganging_odds, options.ganging_3_odds))
    circumstances = [CIRCUMSTANCES[name] for name in apply_ruling(list(names), ruling)]
    parts = tuple(
        Modifier(getattr(options, option), entry.label.format(min_odds, high_odds), entry.rule)
        for entry in circumstances
        if (option := getattr(entry, test))
    )
    return (*parts, Modifier(ruling.bonus, "situational", "gm.bonus")) if ruling.bonus else parts


def _compute_terrain(board: Board, at: Square, space: int) -> Terrain:
    """Merge the terrain of a space. It is dark, foggy or difficult if any square is."""
    if space == 1:
        return board.get_terrain(at)
    terrains = [*map(board.get_terrain, list_squares(at, space))]
    names = {terrain.name for terrain in terrains}
    return Terrain(
        "smoke" if "smoke" in names else "difficult" if "difficult" in names else "floor",
        max(terrain.height for terrain in terrains),
        any(terrain.dark for terrain in terrains),
        any(terrain.fog for terrain in terrains),
        any(terrain.arduous for terrain in terrains),
    )


def list_own_circumstances(scene: Scene, creature: CrusadeCreature) -> list[str]:
    """Return the circumstances of the `creature` that makes a test."""
    terrain = _compute_terrain(scene.board, creature.at, creature.space)
    conditions = creature.conditions
    names = ["arduous"] if terrain.arduous else ["difficult"] if terrain.name == "difficult" else []
    if creature.fatigue or "fatigued" in conditions:
        names.append("fatigued")
    if "prone" in conditions:
        names.append("self-prone")
    if "pinned" in conditions:
        names.append("pinned")
    return names


def _list_visibility(terrain: Terrain) -> list[str]:
    names = ["fog"] if terrain.fog else ["smoke"] if terrain.name == "smoke" else []
    return ["darkness", *names] if terrain.dark else names


def list_hiding_circumstances(scene: Scene, creature: CrusadeCreature) -> list[str]:
    terrain = _compute_terrain(scene.board, creature.at, creature.space)
    return list_own_circumstances(scene, creature) + _list_visibility(terrain)


def is_unaware(scene: Scene, target: CrusadeCreature, attacker: CrusadeCreature) -> bool:
    """cr.unaware: true also if `attacker` is unknown to `target`, or hiding from its view."""
    if target.conditions & UNAWARE or engine.is_hidden_from(attacker, target.side):
        return True
    if "hiding" not in attacker.conditions:
        return False
    view = scene.board.view(target.at, attacker.at, target.space, attacker.space)
    return view.cover or view.concealment or not view.sight


def list_attack_circumstances(scene: Scene, strike: CrusadeStrike, target: Target) -> Sequence[str]:
    """Return the fixed circumstances of `strike`, or else those from the board and its ruling."""
    if strike.circumstances is not None:
        return strike.circumstances
    attacker, weapon, ruling = strike.attacker, strike.weapon, strike.ruling
    options, is_shot = scene.options, not weapon.melee
    to, to_space = (target, 1) if isinstance(target, tuple) else (target.at, target.space)
    reach = numbers.compute_range(scene, attacker, weapon) if is_shot else None
    geometry = attacker.at, attacker.space, to, to_space, reach
    visibility, ranges, is_higher = kit.remembered(
        scene, _compute_board_circumstances, scene.board, options, *geometry
    )
    names = [*visibility, *list_own_circumstances(scene, attacker)]
    if ruling.waive:
        ranges = [name for name in ranges if name not in ruling.waive]
    if not isinstance(target, tuple):
        if target.conditions or attacker.conditions or attacker.hidden:
            is_point_blank = is_shot and ("point-blank" in ranges or "point-blank" in ruling.add)
            names += _list_target_states(scene, attacker, target, is_point_blank)
        members = melee.list_melee_members(scene, target)
        if not is_shot:
            names += _list_ganging_names(options, members, attacker, target)
            names += ["high-ground"] if is_higher else []
        elif target.sheet.size != 4:
            names.append("size")
        if is_shot and len(members) > 1:
            if attacker in members and melee.is_adjacent(scene, attacker, target):
                ranges = [name for name in ranges if name != "point-blank"]
            is_penalized = options.engaged_inside or attacker not in members
            if is_penalized and not any(member.conditions & STILL for member in members):
                names.append("engaged")
    names += ranges if options.range_bonuses_add else ranges[:1]
    return apply_ruling(names, ruling) if ruling.add or ruling.waive else names


def _compute_board_circumstances(
    board: Board,
    options: CrusadeOptions,
    at: Square,
    space: int,
    to: Square,
    to_space: int,
    reach: int | None,
) -> tuple[list[str], list[str], bool]:
    """Return (visibility names, range bands for `reach`, whether `at` is higher than `to`)."""
    origin, terrain = _compute_terrain(board, at, space), _compute_terrain(board, to, to_space)
    dark = {"target": terrain.dark, "attacker": origin.dark, "either": origin.dark or terrain.dark}
    visibility = _list_visibility(replace(terrain, dark=dark[options.darkness_at]))
    if reach is None:
        return visibility, [], origin.height > terrain.height
    if options.smoke_between and not (terrain.fog or terrain.name == "smoke"):
        view = board.view(at, to, space, to_space)
        is_concealed = view.concealment
        if terrain.dark and at != to:
            # Darkness conceals too, so in the dark the smoke itself is looked for.
            line = board.line(at, to, compute_gap(at, to))
            is_concealed = any(board.get_terrain(square).name == "smoke" for square in line)
        if (is_concealed and at != to) or (view.effect and not view.sight):
            visibility.append("smoke")
    distance_squared = board.compute_squared_distance(at, to, space, to_space)
    return visibility, _list_range_bands(options, reach, distance_squared), False


def _list_range_bands(options: CrusadeOptions, reach: int, distance_squared: int) -> list[str]:
    """cr.range and cr.point-blank, best first. `distance_squared` is in squares.

    Squared lengths are compared, and short range is multiplied out, so nothing is rounded.
    """
    metres, divisor = distance_squared * options.metres_per_square**2, options.short_range_divisor
    if (scaled := metres * divisor * divisor) < reach * reach:
        short_limit = reach - divisor * options.point_blank_margin
        limit = min(divisor * options.point_blank_metres, short_limit)
        return ["point-blank", "short-range"] if scaled <= limit * abs(limit) else ["short-range"]
    if metres > (options.extreme_range_times * reach) ** 2:
        return ["extreme-range"]
    return ["long-range"] if metres > (options.long_range_times * reach) ** 2 else []


def _list_target_states(
    scene: Scene, attacker: CrusadeCreature, target: CrusadeCreature, is_point_blank: bool
) -> list[str]:
    conditions = target.conditions
    states = {
        "prone": "prone" in conditions and not is_point_blank,
        "stunned": "stunned" in conditions,
        "unaware": is_unaware(scene, target, attacker),
        "helpless": conditions & HELPLESS,
        "running": "running" in conditions,
        "grappled": target.in_grapple and not attacker.in_grapple,
    }
    return [name for name, is_active in states.items() if is_active]


def _list_ganging_names(
    options: CrusadeOptions,
    members: list[CrusadeCreature],
    attacker: CrusadeCreature,
    target: CrusadeCreature,
) -> list[str]:
    """cr.ganging: the attacker's side against the target's, over the whole melee."""
    if len(members) <= options.ganging_odds:
        return []
    sides = [member.side for member in members]
    odds = sides.count(attacker.side) // sides.count(target.side)
    if odds >= options.ganging_3_odds:
        return ["ganging-3"]
    return ["ganging"] if odds >= options.ganging_odds else []
