"""House rules: every number and reading of a default rule."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from fracas import engine
from fracas.board import Diagonals
from fracas.engine import (
    Count,
    DiceField,
    Exact,
    Model,
    Number,
    Squares,
    declare_option_table,
    option,
)
from fracas.errors import InputError
from fracas.rules.crusade.core_options import Arc, CoreOptions, Positive

Location = Literal["head", "body", "left-arm", "right-arm", "left-leg", "right-leg"]
Part = Literal["head", "arm", "body", "leg"]
Cost = Literal["half", "full"]
Bearing = Literal[
    "long", "long-right", "right", "short-right", "short", "short-left", "left", "long-left"
]
Percent = Annotated[int, Field(ge=0, le=101)]
Parts = Annotated[tuple[Part, ...], Field(min_length=1)]
Locations = Annotated[tuple[Location, ...], BeforeValidator(engine.wrap_in_list)]


def _check_square_size(metres: Any) -> Any:
    if not 1 <= 10 * metres <= 1000:
        raise InputError(f"a square is from 0.1 to 100 metres, not {metres}")
    return metres


class ModeModifiers(Model):
    standard: Number = 10
    swift: Number = 0
    semi: Number = 0
    full: Number = -10
    called: Number = -20
    all_out: Number = Field(30, alias="all-out")
    charge: Number = 20
    suppress: Number = -20


class LocationBands(Model):
    """The highest reversed roll of each location. The left leg takes the rest."""

    head: Percent = 10
    right_arm: Percent = Field(20, alias="right-arm")
    left_arm: Percent = Field(30, alias="left-arm")
    body: Percent = 70
    right_leg: Percent = Field(85, alias="right-leg")

    @model_validator(mode="after")
    def _check_band_order(self) -> Self:
        if not self.head <= self.right_arm <= self.left_arm <= self.body <= self.right_leg:
            raise InputError("the bands rise: head, right-arm, left-arm, body, right-leg")
        return self


class FurtherHits(Model):
    head: Parts = ("head", "arm", "body", "arm", "body")
    arm: Parts = ("arm", "body", "head", "body", "arm")
    body: Parts = ("body", "arm", "head", "arm", "body")
    leg: Parts = ("leg", "body", "arm", "head", "body")


class Critical(Model):
    """A row of the critical table."""

    roll: int = Field(
        ge=1, le=10, description="The result of the 1d5, or the critical damage in all."
    )
    location: Locations = Field((), description="Left out, any location.")
    effects: engine.Consequences


class CrusadeOptions(CoreOptions):
    diagonals: Diagonals = option("euclidean", "board.diagonals", "What a diagonal step counts.")
    metres_per_square: Annotated[Exact, AfterValidator(_check_square_size)] = option(
        1, "cr.readings", "How many metres a square is."
    )

    modifier_cap: Count = option(60, "cr.test", "The most that modifiers add or take away.")
    always_succeeds: Percent = option(1, "cr.test", "This roll or less always succeeds.")
    always_fails: Percent = option(100, "cr.test", "This roll or more always fails.")
    degree_margin: Positive = option(10, "cr.test", "The margin for each further DoS.")
    untrained: Number = option(-20, "cr.test", "The modifier of an untrained skill.")
    dodge_uses: Literal["ag", "ws"] = option("ag", "cr.test", "Dodge's characteristic.")
    parry_uses: Literal["ag", "ws"] = option("ws", "cr.test", "Parry's characteristic.")
    contortionist_uses: Literal["ag", "s"] = option(
        "ag", "cr.test", "Contortionist's characteristic."
    )

    ties: Literal["bonus", "roll", "nobody"] = option(
        "bonus", "cr.opposed", "Equal DoS go to the higher bonus then the lower roll, or as named."
    )
    assist_bonus: Number = option(10, "cr.opposed", "What each assistant gives.")
    assist_action: Cost = option("half", "cr.opposed", "What assisting until the next turn takes.")

    modes: ModeModifiers = declare_option_table(
        ModeModifiers, "cr.modes", "Each attack mode's modifier."
    )
    swift_degrees: Positive = option(2, "cr.modes", "DoS for each further Swift hit.")
    semi_degrees: Positive = option(2, "cr.modes", "DoS for each further semi-auto hit.")
    full_degrees: Positive = option(1, "cr.modes", "DoS for each further full-auto hit.")
    suppress_degrees: Positive = option(2, "cr.modes", "DoS for each further suppressive hit.")
    burst_spread: Squares = option(2, "cr.modes", "Metres between the named targets of a burst.")
    all_out_evades: bool = option(False, "cr.modes", "An all-out attacker may still evade.")
    charge_least: Squares = option(4, "cr.modes", "The shortest charge, in metres.")
    charge_times: Positive = option(3, "cr.modes", "The longest charge, in Half Moves.")
    charge_measures: Literal["target", "move"] = option(
        "target", "cr.modes", "A charge's length is the distance to the target, or the move."
    )
    semi_pinning: Number = option(-10, "cr.modes", "Pinning under semi-auto suppressive fire.")
    full_pinning: Number = option(-20, "cr.modes", "Pinning under full-auto suppressive fire.")
    semi_arc: Arc = option(30, "cr.modes", "Degrees that semi-auto suppressive fire covers.")
    full_arc: Arc = option(45, "cr.modes", "Degrees that full-auto suppressive fire covers.")
    half_aim: Count = option(10, "cr.modes", "What a half action of aiming gives.")
    full_aim: Count = option(20, "cr.modes", "What a full action of aiming gives.")
    unarmed_modes: bool = option(
        True, "cr.modes", "An unarmed attack and a grapple take their mode's modifier."
    )

    locations: LocationBands = declare_option_table(
        LocationBands, "cr.locations", "The highest reversed roll of each location."
    )
    unrolled_location: Location = option("body", "cr.locations", "Where a hit with no roll lands.")
    further_hits: FurtherHits = declare_option_table(
        FurtherHits, "cr.multiple-hits", "The second hit onward, by the first's location."
    )
    limb_side: Literal["left", "right"] = option(
        "right", "cr.multiple-hits", "The side of a limb, after a first hit that has no side."
    )
    evasion_cancels: Literal["last", "first"] = option(
        "last", "cr.multiple-hits", "Which hits an evasion cancels first."
    )

    thrown_strength: bool = option(True, "cr.damage", "A throw that does not explode adds SB.")
    pen_lowers_cover: bool = option(True, "cr.damage", "Penetration meets cover before armour.")
    fatigue_after_armor: bool = option(
        False, "cr.damage", "Unarmed Fatigue compares the damage left after armour."
    )
    dos_damage: bool = option(False, "cr.damage", "DoS may replace a die of the first hit.")

    zealous_hatred: bool = option(True, "cr.zealous", "A 10 on a weapon's die sets it off.")
    zealous_damage: Count = option(1, "cr.zealous", "What it deals if the hit dealt nothing.")
    critical_table: tuple[Critical, ...] = option(
        (), "cr.zealous", "Rows of {roll, location, effects}. Without one the GM narrates."
    )
    critical_limit: Positive = option(1, "cr.down", "Down at this much critical damage.")
    fatigue_limit: Number = option(0, "cr.down", "Down with Fatigue above TB plus this.")

    size_step: Number = option(10, "cr.sizes", "BS for each size step from 4.")
    size_move: Number = option(1, "cr.sizes", "Metres of Half Move for each size step from 4.")
    full_move_times: Positive = option(2, "cr.sizes", "A Full Move, in Half Moves.")
    run_times: Positive = option(6, "cr.sizes", "A Run, in Half Moves.")
    runner_bs: Number = option(-20, "cr.sizes", "BS against a runner.")
    runner_ws: Number = option(20, "cr.sizes", "WS against a runner.")
    crawling: bool = option(False, "cr.sizes", "The prone may make a plain move at half pace.")

    low_cover_ap: Squares = option(8, "cr.cover-ap", "The AP of low cover.")
    wall_ap: Squares = option(16, "cr.cover-ap", "The AP of a wall's edge.")
    hidden_locations: Locations = option(
        ("body", "left-leg", "right-leg"), "cr.cover-ap", "What cover hides, until one chooses."
    )
    firing_exposes: bool = option(True, "cr.cover-ap", "Firing shows all but those locations.")
    cover_in_melee: bool = option(False, "cr.cover-ap", "Cover stops blows as well as shots.")
    shots_need_sight: bool = option(False, "cr.cover-ap", "A shot needs line of sight too.")
    smoke_between: bool = option(
        True, "cr.cover-ap", "Smoke on the way counts as a target in smoke."
    )

    range_times: Positive = option(4, "cr.guns", "Range ends at this many times the weapon's.")
    range_bonuses_add: bool = option(False, "cr.guns", "Point blank adds to short range.")
    jam: Percent = option(96, "cr.guns", "A single shot jams on this or more.")
    burst_jam: Percent = option(94, "cr.guns", "A burst jams on this or more.")
    reliable_jam: Percent = option(100, "cr.guns", "A Reliable gun jams on this or more.")
    reload_action: Cost = option("full", "cr.guns", "What reloading takes.")
    only_pistols_in_melee: bool = option(True, "cr.guns", "The engaged fire only pistols.")
    engaged_inside: bool = option(
        False, "cr.guns", "The penalty for shooting into a melee applies inside it too."
    )

    balanced: Number = option(10, "cr.qualities", "Parry with a Balanced weapon.")
    unbalanced: Number = option(-10, "cr.qualities", "Parry with an Unbalanced weapon.")
    unwieldy_parries: bool = option(False, "cr.qualities", "An Unwieldy weapon can Parry.")
    tearing_dice: int = option(1, "cr.qualities", "Spare dice of a Tearing weapon.", ge=0, le=5)
    spray_arc: Arc = option(30, "cr.qualities", "Degrees that Spray covers.")
    blast_rolls_once: bool = option(True, "cr.qualities", "One damage roll serves a whole Blast.")

    scatter_diagram: Annotated[tuple[Bearing, ...], Field(min_length=10, max_length=10)] = option(
        (
            *("long-left", "long", "long-right", "left", "right"),
            *("short-left", "short-left", "short", "short-right", "short-right"),
        ),
        "cr.scatter-diagram",
        "The directions for 1 to 10, seen along the throw.",
    )
    zero_gravity: bool = option(False, "cr.scatter-diagram", "Direction is rolled for each axis.")

    initiative_die: DiceField = option("1d10", "cr.turn", "Rolled and added to AB.")
    repeat_half_actions: bool = option(False, "cr.turn", "A turn's half actions may be the same.")
    attacks_per_turn: int = option(1, "cr.turn", "Attacks in one turn.", ge=1, le=2)
    dual_action: Cost = option("half", "cr.turn", "What attacking with both hands takes.")
    free_attacks: bool = option(True, "cr.turn", "Leaving melee gives opponents a free attack.")
    pinned_half_actions: int = option(1, "cr.turn", "Half actions of the pinned.", ge=1, le=2)
    surprised_lose_turn: bool = option(True, "cr.turn", "The surprised lose their first turn.")
    ready_with_attack: bool = option(
        True, "cr.turn", "Attacking with a stowed weapon first spends a half action to Ready it."
    )
    ready_swaps: bool = option(False, "cr.turn", "Drawing a thing also stows what was in the way.")
    drop_to_attack: bool = option(
        True, "cr.turn", "Attacking with a stowed weapon drops what is in the way of it."
    )

    adjacent_engaged: bool = option(
        True, "cr.readings", "Adjacent enemies are engaged even before one strikes the other."
    )
    darkness_at: Literal["target", "attacker", "either"] = option(
        "target", "cr.readings", "Whose square decides darkness."
    )
    helpless_doubles_bonuses: bool = option(
        False, "cr.readings", "Against the helpless, fixed bonuses count twice too."
    )
    helpless_most_hits: bool = option(
        True, "cr.readings", "Swift and Lightning Attacks score their most hits on the helpless."
    )
    helpless_shots: bool = option(
        False, "cr.readings", "Shots at the helpless roll damage twice, as blows do."
    )
    push_by: Literal["own", "margin"] = option(
        "own", "cr.readings", "A push uses the winner's own DoS, or the difference."
    )
    overwatch_fires: Literal["each", "once", "always"] = option(
        "always",
        "cr.readings",
        "Overwatch fires every time, once at each creature, or once in all.",
    )
    near_cover: Squares = option(10, "cr.readings", "Metres within which cover is near the pinned.")
    overwatch_pins_zone: bool = option(
        True, "cr.readings", "Everyone in the zone tests against Pinning, not only the target."
    )
    overwatch_pins_once: bool = option(
        True, "cr.readings", "Overwatch makes a creature test only once a round."
    )
