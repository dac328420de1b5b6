"""House rules: every number of a core rule. Each defaults to the game's own."""

from typing import Annotated

from pydantic import AfterValidator, Field

from fracas import engine
from fracas.engine import Count, DiceField, Number, Squares, option
from fracas.errors import InputError


def _check_arc(degrees: int) -> int:
    if 360 % degrees:
        raise InputError(f"an arc must divide a circle, as 30, 45, 60 and 90 do, not {degrees}")
    return degrees


Arc = Annotated[int, Field(ge=1, le=360), AfterValidator(_check_arc)]
Positive = Annotated[int, Field(ge=1, le=1000)]


class CoreOptions(engine.Options):
    evasion_modifier: Number = option(0, "cr.evasion", "The modifier of a Dodge or Parry.")
    evasions: Positive = option(1, "cr.evasion", "Evasions in a round.")
    dive_times: Squares = option(1, "cr.evade-area", "Metres of a Dodge for each point of AB.")
    evade_hits: Positive = option(1, "cr.evade-multiple", "Hits that each DoS cancels.")

    knock_down_moving: Number = option(10, "cr.knock-down", "Strength, just after a move.")
    knock_down_degrees: Squares = option(2, "cr.knock-down", "DoS to deal damage, or to fall.")
    knock_down_damage: DiceField = option("1d5-3", "cr.knock-down", "Its damage, before SB.")
    knock_down_fatigue: Count = option(1, "cr.knock-down", "The Fatigue that it deals.")
    lightning_penalty: Number = option(-10, "cr.lightning", "WS of a Lightning Attack.")
    lightning_degrees: Positive = option(1, "cr.lightning", "DoS for each further hit.")
    overwatch_arc: Arc = option(45, "cr.overwatch", "Degrees that a kill zone covers.")
    overwatch_pinning: Number = option(0, "cr.overwatch", "Pinning in a kill zone.")
    unarmed_penalty: Number = option(-20, "cr.unarmed", "WS against an armed opponent.")
    unarmed_damage: DiceField = option("1d5-3", "cr.unarmed", "Its damage, before SB.")
    unarmed_fatigue: Count = option(1, "cr.unarmed", "Fatigue from damage of at least TB.")

    secondary_penalty: Number = option(-20, "cr.two-weapons", "Attacks with the secondary hand.")
    two_weapon_penalty: Number = option(-20, "cr.wielder", "Each attack of a pair.")
    ambidextrous_penalty: Number = option(-10, "cr.wielder", "The same, if Ambidextrous.")
    two_gun_spread: Squares = option(10, "cr.wielder-limits", "Metres between two guns' targets.")

    grappled_bonus: Number = option(20, "cr.grapple-state", "Others' WS against a grappler.")
    most_assistants: Squares = option(2, "cr.grapple-state", "How many may assist one grappler.")
    grapple_damage: DiceField = option("1d5-3", "cr.grapple-control", "Damage, before SB.")
    grapple_fatigue: Count = option(1, "cr.grapple-control", "The Fatigue that Damage deals.")
    push_metres: Squares = option(1, "cr.grapple-control", "A push, before its DoS.")
    push_degree_metres: Squares = option(1, "cr.grapple-control", "Metres more for each DoS.")
    slip_modifier: Number = option(0, "cr.grapple-target", "The modifier of slipping free.")
    size_degrees: Squares = option(1, "cr.grapple-size", "DoS for each size step.")

    cover_wear: Squares = option(1, "cr.cover-damage", "The AP that cover loses to a hit.")
    darkness_ws: Number = option(-20, "cr.darkness", "WS in darkness.")
    darkness_bs: Number = option(-30, "cr.darkness", "BS in darkness.")
    darkness_concealment: Number = option(20, "cr.darkness", "Concealment in darkness.")
    fog_bs: Number = option(-20, "cr.fog", "BS against a target in fog or smoke.")
    fog_concealment: Number = option(10, "cr.fog", "Concealment in fog.")
    difficult_penalty: Number = option(-10, "cr.terrain", "WS and evasion in difficult terrain.")
    arduous_penalty: Number = option(-30, "cr.terrain", "WS and evasion in arduous terrain.")
    engaged_penalty: Number = option(-20, "cr.engaged", "BS against a target in melee.")
    short_range_divisor: Positive = option(2, "cr.range", "Short range is under range / this.")
    short_range_bonus: Number = option(10, "cr.range", "BS at short range.")
    long_range_times: Positive = option(2, "cr.range", "Long range is over this many times range.")
    long_range_penalty: Number = option(-10, "cr.range", "BS at long range.")
    extreme_range_times: Positive = option(3, "cr.range", "The same for extreme range.")
    extreme_range_penalty: Number = option(-30, "cr.range", "BS at extreme range.")
    point_blank_metres: Squares = option(2, "cr.point-blank", "Where point blank ends.")
    point_blank_margin: Squares = option(1, "cr.point-blank", "Metres that it ends before short.")
    point_blank_bonus: Number = option(30, "cr.point-blank", "BS at point blank.")
    fatigue_penalty: Number = option(-10, "cr.fatigued", "All tests, with any Fatigue.")
    ganging_odds: Positive = option(2, "cr.ganging", "The odds, to one, that give a bonus.")
    ganging_bonus: Number = option(10, "cr.ganging", "WS at those odds.")
    ganging_3_odds: Positive = option(3, "cr.ganging", "The odds that give the greater bonus.")
    ganging_3_bonus: Number = option(20, "cr.ganging", "WS at the greater odds.")
    helpless_rolls: int = option(2, "cr.helpless", "Times that damage is rolled.", ge=1, le=5)
    high_ground_bonus: Number = option(10, "cr.high-ground", "WS from higher ground.")
    prone_target_ws: Number = option(10, "cr.prone", "WS against the prone.")
    prone_target_bs: Number = option(-10, "cr.prone", "BS against the prone.")
    prone_ws: Number = option(-10, "cr.prone", "WS while prone.")
    prone_evasion: Number = option(-20, "cr.prone", "Evasion while prone.")
    stunned_bonus: Number = option(20, "cr.stunned", "WS and BS against the stunned.")
    unaware_bonus: Number = option(30, "cr.unaware", "WS and BS against the unaware.")
    scatter_distance: DiceField = option("1d5", "cr.scatter", "Metres that a miss scatters.")
    pinning_modifier: Number = option(0, "cr.pinning", "The modifier of every Pinning test.")
    pinned_penalty: Number = option(-20, "cr.pinning", "BS while pinned.")
    unpinning_modifier: Number = option(0, "cr.unpinning", "The modifier of a test to recover.")
    unpinning_bonus: Number = option(30, "cr.unpinning", "More, if not shot at or in cover.")
