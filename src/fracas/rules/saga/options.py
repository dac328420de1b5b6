"""Every number in saga's rules, and each reading of a default rule."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from fracas import engine
from fracas.board import Diagonals
from fracas.engine import Count, DiceField, Length, Model, Number, Squares, option
from fracas.errors import InputError
from fracas.rules.saga.sheet import Bands, Defense, Positive

Cost = Literal["full", "standard", "move", "swift", "free"]
FourNumbers = Annotated[tuple[Number, ...], Field(min_length=4, max_length=4)]
Multiple = Annotated[int, Field(ge=1, le=20)]
ByTier = Annotated[tuple[Multiple, ...], Field(min_length=3, max_length=3)]
Factor = Annotated[float, Field(ge=0, le=100)]


class Injury(Model):
    """One row of a group's own table of Devastating Injuries."""

    least: Count = Field(0, alias="from", description="The lowest total of the row.")
    most: Count = Field(1_000_000, alias="to", description="The highest total of the row.")
    name: engine.Text = ""
    steps: int = Field(0, ge=0, le=5, description="Steps down the condition track.")
    effects: engine.Consequences = ()

    @model_validator(mode="after")
    def _check_bounds(self) -> Self:
        if self.least > self.most:
            raise InputError(f"`from` ({self.least}) is above `to` ({self.most})")
        return self


class SizeModifiers(Model):
    fine: Number = 10
    diminutive: Number = 5
    tiny: Number = 2
    small: Number = 1
    medium: Number = 0
    large: Number = -1
    huge: Number = -2
    gargantuan: Number = -5
    colossal: Number = -10


class SagaCosts(Model):
    aim: Cost = "move"
    reload: Cost = "move"
    pick_up: Cost = "move"
    retrieve: Cost = "move"
    stand: Cost = "move"
    skill: Cost = "standard"
    escape: Cost = "standard"


class SagaOptions(engine.Options):
    diagonals: Diagonals = option("two", "board.diagonals", "What a diagonal step counts.")

    double_grip_melee: Factor = option(1.5, "saga.double-grip", "What multiplies Strength.")
    double_grip_ranged: Factor = option(2.0, "saga.double-grip", "What multiplies Dexterity.")
    single_grip_melee: Factor = option(0.5, "saga.single-grip", "What multiplies Strength.")
    single_grip_ranged: Factor = option(0.5, "saga.single-grip", "What multiplies Dexterity.")
    single_grip_melee_penalty: Number = option(-10, "saga.single-grip", "Added in melee.")
    single_grip_ranged_penalty: Number = option(-5, "saga.single-grip", "Added at range.")

    autofire_penalty: Number = option(-3, "saga.autofire", "What each shot adds to the penalty.")
    autofire_switch_penalty: Number = option(-2, "saga.autofire", "For a change of target.")
    burstfire_penalty: Number = option(-2, "saga.burstfire", "What each shot adds to the penalty.")
    burstfire_switch_penalty: Number = option(-1, "saga.burstfire", "For a change of target.")

    heavy_penalty: Number = option(-6, "saga.heavy", "What each tier adds to the penalty.")
    heavy_bab: Count = option(6, "saga.heavy", "The further BAB that each tier needs.")
    heavy_attacks: ByTier = option((2, 3, 4), "saga.heavy", "The attacks that each tier costs.")
    heavy_dice: ByTier = option((2, 3, 4), "saga.heavy", "Each tier's multiple of the dice.")
    injury_dice: ByTier = option((2, 3, 4), "saga.injury", "How many dice each tier rolls.")
    injury_die: DiceField = option("1d20", "saga.injury", "The die of a Devastating Injury.")

    head_bonus: Number = option(5, "saga.limb", "What aiming at the head adds to the defence.")
    arm_bonus: Number = option(3, "saga.limb", "The same for an arm.")
    leg_bonus: Number = option(2, "saga.limb", "The same for a leg.")
    limb_steps: int = option(1, "saga.limb-effect", "The steps that a limb moves.", ge=1, le=5)
    object_reflex: Number = option(5, "saga.object", "An object's Reflex, before its size.")
    opportunity_attacks: Count = option(1, "saga.opportunity", "How many a creature gets a round.")

    natural_rolls: bool = option(False, "saga.damage", "A 1 always misses; a 20 always hits.")
    weapon_defense: Defense = option("reflex", "saga.damage", "What weapon attacks target.")
    levels_per_damage: Positive = option(2, "saga.damage", "Levels for each point of damage.")
    minimum_damage: Count = option(1, "saga.damage", "The least that a weapon deals, before DR.")
    critical_multiplier: Length = option(2, "saga.damage", "What a critical hit multiplies by.")
    power_criticals: bool = option(False, "saga.damage", "Powers and abilities threaten on a 20.")
    unarmed_damage: DiceField = option("1d4", "saga.damage", "The dice of an unarmed strike.")

    round_toward_zero: bool = option(False, "saga.rounding", "1.5 × −1 is −1, not −2.")

    range: Length = option(20, "saga.range", "The first band of a weapon that gives none.")
    range_penalties: FourNumbers = option(
        (0, -2, -5, -10), "saga.range", "For each of the four bands."
    )
    thrown_bands: Bands = option((6, 8, 10, 12), "saga.range", "Where a throw's bands end.")
    cover_bonus: Number = option(5, "saga.range", "What cover adds to Reflex.")
    concealment_penalty: Number = option(-2, "saga.range", "For attacking a concealed target.")

    track_penalties: FourNumbers = option(
        (-1, -2, -5, -10), "saga.track", "For each of the four steps."
    )
    slowing_step: int = option(4, "saga.track", "The step that halves speed.", ge=1, le=5)
    threshold_drops: bool = option(True, "saga.track", "The threshold drops with the defences.")
    helpless_keeps_penalty: bool = option(
        True, "saga.track", "The fourth step's penalty still applies at the fifth."
    )
    recover_steps: int = option(1, "saga.track", "The steps that recover restores.", ge=1, le=5)

    limb_track: Literal["limb", "both"] = option(
        "limb", "saga.limb-track", "Whether a limb attack moves the body's track as well."
    )
    limb_penalties_add: bool = option(
        True, "saga.limb-track", "Two hurt arms, or legs, both count; else only the worse."
    )

    injury_divisor: Positive = option(20, "saga.injury-table", "The total that makes a step.")
    injury_table: tuple[Injury, ...] = option(
        (), "saga.injury-table", "Your own rows, each {from, to, name, steps, effects}."
    )

    bab_per_attack: Positive = option(6, "saga.attacks", "The BAB for each further attack.")
    multi_penalty: Number = option(-5, "saga.attacks", "For each roll after the first.")
    multi_adds_up: bool = option(True, "saga.attacks", "The rolls take 0, −5, −10; else 0, −5, −5.")

    switching: Literal["later", "shot"] = option(
        "later", "saga.switching", "A change of target counts for later shots too, or one shot."
    )
    skipped_shots_count: bool = option(
        True, "saga.switching", "Shots that are not rolled still raise later shots' penalty."
    )
    cooling: Positive | None = option(
        None, "saga.switching", "The heat lost in a turn without firing, if not all of it."
    )

    area_miss: Literal["none", "half"] = option("none", "saga.area-roll", "What a miss deals.")
    area_cover: bool = option(True, "saga.area-roll", "Cover from the area's origin counts.")

    size_modifiers: SizeModifiers = engine.declare_option_table(
        SizeModifiers, "saga.sizes", "What each size adds to Reflex."
    )
    held_bonus: Number = option(10, "saga.sizes", "What a held weapon adds to its holder's Reflex.")
    weapon_hp: Positive = option(5, "saga.sizes", "The hit points of a weapon that gives none.")
    weapon_dr: Count = option(0, "saga.sizes", "The DR of a weapon that gives none.")
    weapon_threshold: Count = option(10, "saga.sizes", "The threshold of a weapon that gives none.")
    door_hp: Positive = option(30, "saga.doors", "The hit points of a door.")
    door_dr: Count = option(10, "saga.doors", "The DR of a door.")
    door_threshold: Count = option(15, "saga.doors", "The threshold of a door.")

    reactions_return: Literal["round", "turn"] = option(
        "round", "saga.opportunity-details", "The count resets each round, or at one's own turn."
    )
    tumble_dc: Number = option(15, "saga.opportunity-details", "The Acrobatics DC to tumble.")
    parkour_dc: Number = option(15, "saga.opportunity-details", "The Athletics DC for parkour.")
    withdraw_divisor: Length = option(
        2, "saga.opportunity-details", "Withdraw divides speed by it."
    )
    combat_reflexes_minimum: Count = option(
        1, "saga.opportunity-details", "The fewest attacks that Combat Reflexes adds."
    )
    overwatch_bands: int = option(
        1, "saga.opportunity-details", "The range bands that Overwatch threatens.", ge=1, le=4
    )
    unarmed_threatens: bool = option(
        False, "saga.opportunity-details", "The unarmed threaten even without Martial Arts."
    )

    blinded_penalty: Number = option(
        -5, "saga.conditions", "Added to a blinded creature's attacks."
    )
    helpless_dexterity: Number = option(-5, "saga.conditions", "Dexterity, when helpless.")
    prone_modifier: Count = option(5, "saga.conditions", "The size of prone's three modifiers.")
    kneeling_modifier: Count = option(2, "saga.conditions", "The same for kneeling.")
    condition_turns: Length = option(
        1, "saga.conditions", "The victim's turns for which blinded and staggered last."
    )
    maneuver_defense: Defense = option("fortitude", "saga.conditions", "What maneuvers target.")
    shove_squares: Squares = option(1, "saga.conditions", "How far a shove moves its target.")

    initiative_die: DiceField = option("1d20", "saga.turn", "Rolled for initiative.")
    costs: SagaCosts = engine.declare_option_table(
        SagaCosts, "saga.turn", "The action that each of these verbs takes."
    )
    free_draw: bool = option(False, "saga.turn", "A stored weapon is used without retrieving it.")

    @field_validator("injury_table")
    @classmethod
    def _check_overlap(cls, rows: tuple[Injury, ...]) -> tuple[Injury, ...]:
        for previous, following in pairwise(sorted(rows, key=lambda row: row.least)):
            if following.least <= previous.most:
                raise InputError(
                    f"two rows hold the total {following.least}; check `from` and `to`"
                )
        return rows
