"""The dodge-parry sheet, options and creature state."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

from pydantic import Field, model_validator

from fracas import engine, kit
from fracas.board import Diagonals
from fracas.engine import Count, DiceField, Length, Model, Name, Names, Number, Squares, option
from fracas.errors import InputError

Save = Literal["fortitude", "reflex", "will"]
Shield = Literal["none", "buckler", "light", "heavy", "tower"]
#: dp.conditions: prone and grappled creatures are off-guard.
OFF_GUARD = frozenset({"off-guard", "prone", "grappled"})


class DodgeParryWeapon(Model):
    id: Name
    kind: Literal["melee", "ranged"] = "melee"
    damage: DiceField
    hands: int = Field(1, ge=1, le=2, description="The hands that it needs.")
    reach: Length = 1
    increment: Length | None = Field(None, description="Squares in each range increment.")
    traits: Names = Field((), description="light, finesse, thrown, or one that a feat asks for.")
    effects: engine.Consequences = ()

    @cached_property
    def is_always_thrown(self) -> bool:
        return self.kind == "ranged" and "thrown" in self.traits


class DodgeParryArea(kit.AreaShape):
    burst: Squares | None = Field(None, description="Reaches this far round a square.")
    cone: Length | None = None
    line: Length | None = None


class Threat(Model):
    """What a saving throw is rolled against."""

    id: Name
    save: Save = Field(description="The saving throw that it calls for.")
    dc: Number = Field(description="What that must meet.")
    damage: DiceField | None = None
    on_save: Literal["half", "none"] = Field("half", description="The damage on a success.")
    effects: engine.Consequences = ()


class Special(Threat):
    range: Squares | None = Field(None, description="Left out, anywhere in line of effect.")
    area: DodgeParryArea | None = None
    uses: Count | None = Field(None, description="Times a fight; without it, at will.")


class DodgeParryHazard(Threat, engine.Hazard):
    save: Save | None = None  # type: ignore[assignment]
    dc: Number = 0

    @model_validator(mode="after")
    def _check_save_fields(self) -> Self:
        if (fields := self.model_fields_set & {"save", "dc", "damage"}) and {"save", "dc"} - fields:
            raise InputError("a hazard has both save and dc, or else only effects")
        return self


class Saves(Model):
    fortitude: Number = 0
    reflex: Number = 0
    will: Number = 0


class DodgeParrySheet(kit.D20Sheet):
    skills: dict[Name, Number] = Field(default_factory=dict, description="Each skill's bonus.")
    attack: Number = Field(0, description="Added to attack rolls.")
    defense: Number = Field(0, description="Added to both DCs.")
    saves: Saves = Field(default_factory=Saves, description="Added to saving throws.")
    armor: Literal["none", "light", "medium", "heavy"] = Field(
        "none", description="The weight of the armour that it wears."
    )
    shield: Shield = Field("none", description="It adds to Parry.")
    load: Literal["light", "medium", "heavy"] = Field("light", description="How much it carries.")
    speed: Squares = 6
    weapons: tuple[DodgeParryWeapon, ...] = ()
    specials: tuple[Special, ...] = Field((), description="Attacks that call for a save.")

    @cached_property
    def weapons_by_id(self) -> dict[str | None, DodgeParryWeapon]:
        return {weapon.id: weapon for weapon in self.weapons}

    @property
    def free_hand_count(self) -> int:
        """dp.shield: a shield other than a buckler takes a hand."""
        return 2 if self.shield in ("none", "buckler") else 1

    @cached_property
    def wieldable_weapons(self) -> dict[str | None, DodgeParryWeapon]:
        """The weapons that it has the hands for, by id."""
        return {
            weapon.id: weapon for weapon in self.weapons if weapon.hands <= self.free_hand_count
        }


class ShieldBonuses(Model):
    buckler: Count = 1
    light: Count = 1
    heavy: Count = 2
    tower: Count = 3


class DodgeParryOptions(engine.Options):
    diagonals: Diagonals = option("alternate", "board.diagonals", "What a diagonal step counts.")
    attack_die: DiceField = option("1d20", "dp.weapon", "What a weapon attack rolls.")
    maneuver_die: DiceField = option("1d20", "dp.maneuver", "What a maneuver rolls.")
    save_die: DiceField = option("1d20", "dp.save", "What a saving throw rolls.")
    two_handed_multiplier: engine.Exact = option(
        2, "dp.two-handed", "Two hands multiply the ability bonus to damage, rounding down."
    )
    thrown_strength_increments: Count = option(
        1, "dp.thrown", "Within how many range increments a throw may use Strength."
    )
    dc_base: Number = option(10, "dp.dc", "What each DC starts from.")
    shield_bonuses: ShieldBonuses = engine.declare_option_table(
        ShieldBonuses, "dp.shield", "Each shield's bonus to Parry."
    )
    best_ability: bool = option(True, "dp.best-ability", "A higher ability is used unasked.")
    minimum_damage: Count = option(1, "dp.damage", "The least that a hit deals.")
    double_negative_ability: bool = option(False, "dp.damage", "Two hands double a penalty too.")
    natural_rolls: bool = option(False, "dp.damage", "A 1 always fails; a 20 always succeeds.")
    increment: Length = option(6, "dp.range", "The range increment of a weapon that gives none.")
    range_penalty: Number = option(-2, "dp.range", "For each range increment after the first.")
    thrown_increments: Length = option(5, "dp.range", "How many increments a throw can go.")
    ranged_increments: Length = option(10, "dp.range", "How many increments a shot can go.")
    cover_bonus: Number = option(2, "dp.range", "What cover adds to the DC.")
    half_rounds_up: bool = option(False, "dp.save", "Half damage rounds up.")
    shove_squares: Squares = option(1, "dp.maneuver-kinds", "How far a shove moves its target.")
    off_guard_penalty: Number = option(0, "dp.conditions", "Added to an off-guard target's DCs.")
    prone_penalty: Number = option(-2, "dp.conditions", "Added to a prone creature's attacks.")
    initiative_die: DiceField = option("1d20", "dp.turn", "Rolled and added to Dexterity.")


class DodgeParryExtras(engine.Extras):
    hazards: tuple[DodgeParryHazard, ...] = ()


@dataclass(slots=True, eq=False, kw_only=True, repr=False)
class DodgeParryCreature(engine.Creature):
    sheet: DodgeParrySheet
    held: Name | None = None

    @property
    def is_off_guard(self) -> bool:
        """dp.conditions: the fallen are off-guard too."""
        return not (OFF_GUARD.isdisjoint(self.conditions) and self.up)


Scene = engine.Scene[DodgeParryCreature, DodgeParryOptions]
