"""The numbers and readings of startroid's rules."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from fracas import engine
from fracas.engine import Count, DiceField, Exact, Length, Name, Number, option
from fracas.errors import InputError, format_suggestion
from fracas.rules.startroid import field_types
from fracas.rules.startroid.field_types import Cost, Resistance, TurnAction, expand_damage_type


def _check_extra_type(name: str) -> str:
    if expand_damage_type(name) in field_types.RESISTED_BY:
        raise InputError(f"damage type {name!r} is already built in")
    return name


ExtraType = Annotated[Name, AfterValidator(_check_extra_type)]
Actions = Annotated[tuple[TurnAction, ...], Field(min_length=1, max_length=10)]


class StartroidOptions(engine.Options):
    attack_action: TurnAction = option(
        "standard", "st.process", "The action that an attack takes, unless a power names its own."
    )
    melee_reach: Length = option(1, "st.melee", "The reach that every creature has, in squares.")
    levels_per_resistance: Length = option(
        2, "st.resistance", "The levels that it takes to add 1 to every resistance."
    )
    minimum_damage: Count = option(1, "st.minimum", "The least that an attack deals.")
    ineffective_damage: Count = option(
        1, "st.verdict", "An attack that deals no more than this is ineffective."
    )

    minimum_at_zero_cm: bool = option(False, "st.zero-cm", "An attack at CM 0 still deals 1.")

    base_cm: Exact = option(1, "st.cm", "The CM's base, where no power sets one.")
    leaderless_cap: Exact = option(2, "st.cm", "The cap on CM bonuses with no leader up.")
    leader_caps: bool = option(True, "st.cm", "A leader's Intelligence is the cap.")
    helpless_cm: Exact = option(1, "st.cm", "Added to the CM against a helpless target.")
    cover_cm: Exact = option(Fraction(-1, 2), "st.cm", "Added to the CM for cover.")
    concealment_cm: Exact = option(Fraction(-1, 4), "st.cm", "Added to the CM for concealment.")
    guess_conceals: bool = option(True, "st.cm", "A creature in a guessed square is concealed.")
    cover_from_origin: bool = option(
        True, "st.cm", "An area judges cover from its origin, not from its maker."
    )
    round_up: bool = option(False, "st.cm", "Damage times CM rounds up.")

    aim_cm: Exact = option(Fraction(1, 2), "st.maneuvers", "What aiming adds to the CM.")
    aim_action: Cost = option("move", "st.maneuvers", "The action that aiming takes.")
    brace_bonus: Number = option(2, "st.maneuvers", "What bracing adds to all resistances.")
    brace_action: Cost = option("move", "st.maneuvers", "The action that bracing takes.")
    flank_cm: Exact = option(1, "st.maneuvers", "What flanking adds to the CM.")

    repeat_fixed_part: bool = option(True, "st.weapon-dice", "2[W] doubles the fixed part too.")
    unarmed_damage: DiceField = option(
        "1", "st.weapon-dice", "[W] with no weapon: melee, heavy, pierce."
    )

    vulnerability: Literal["replaces", "adds"] = option(
        "replaces", "st.specific", "What a vulnerability's value does to the resistance."
    )

    save_target: Number = option(10, "st.ongoing-details", "What 1d20 + bonuses must meet.")
    ongoing_resisted: bool = option(True, "st.ongoing-details", "Resistance applies to it.")
    ongoing_minimum: Count = option(1, "st.ongoing-details", "The least that it deals in a turn.")
    ongoing_compared_by: Literal["mean", "maximum"] = option(
        "mean", "st.ongoing-details", "What makes one amount higher than another."
    )
    ongoing_keeps_tags: bool = option(
        True, "st.ongoing-details", "It has its attack's tags, so fire goes on being fire."
    )
    extra_types: dict[ExtraType, Resistance] = option(
        {"acid": "anima"},
        "st.ongoing-details",
        "Further damage types, each with the resistance that it meets.",
        max_length=100,
    )

    very_effective_below: Exact = option(
        Fraction(1, 4), "st.verdict-bands", "Very effective: resistance took less than this share."
    )
    ineffective_first: bool = option(
        True, "st.verdict-bands", "An attack that deals 1 is ineffective, even if unresisted."
    )

    turn_actions: Actions = option(field_types.ACTIONS, "st.turn", "The actions of a turn.")
    coin_flip: bool = option(True, "st.turn", "Without it, the first side in the file starts.")
    overflow: bool = option(True, "st.turn", "The rest of a hit that exhausts comes off life.")

    def find_type_error(self, damage_type: str) -> str | None:
        """Return an error message if `damage_type` is neither built in nor in `extra_types`."""
        valid_types = (*field_types.RESISTED_BY, *self.extra_types)
        if expand_damage_type(damage_type) in valid_types:
            return None
        return f"unknown damage type {damage_type!r}{format_suggestion(damage_type, valid_types)}"
