"""The startroid sheet and creature state."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from fracas import engine
from fracas.engine import Count, DiceField, Length, Model, Name, Number
from fracas.errors import InputError
from fracas.rules.startroid import field_types
from fracas.rules.startroid.field_types import DamageType, Resistance, StartroidBonus
from fracas.rules.startroid.options import StartroidOptions
from fracas.rules.startroid.weapons import Gear, StartroidPower, StartroidWeapon


class Vulnerability(Model):
    type: DamageType | None = Field(None, description="Left out, damage of any type.")
    tag: Name | None = Field(None, description="Left out, every attack of that type.")
    value: Number = Field(description="The resistance against it, such as -5.")

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        if not (self.type or self.tag):
            raise InputError("a vulnerability needs a type, a tag or both")
        if self.value > 0:
            raise InputError(f"a vulnerability is a resistance below 0: write -{self.value}")
        return self


class StartroidSheet(engine.Sheet):
    life: int = Field(10, ge=1, le=engine.MAX_NUMBER, description="Life points when uninjured.")
    level: Count = 1
    strength: Number = Field(0, alias="str", description="Resists pierce; adds to heavy weapons.")
    dexterity: Number = Field(0, alias="dex", description="Resists explosive; adds to light ones.")
    constitution: Number = Field(0, alias="con", description="Resists void.")
    wisdom: Number = Field(0, alias="wis", description="Resists psionic.")
    intelligence: Number = Field(0, alias="int", description="Resists anima; a leader's caps CM.")
    skills: dict[Name, Number] = Field(default_factory=dict, description="Each skill's bonus.")
    armor: dict[Resistance, Number] = Field(default_factory=dict, description="By damage type.")
    reach: Length = 1
    speed: engine.Squares = 6
    leader: bool = Field(False, description="Its Intelligence caps its side's CM bonuses.")
    bonuses: tuple[StartroidBonus, ...] = ()
    vulnerabilities: tuple[Vulnerability, ...] = Field((), description="What hurts it more.")
    weapons: tuple[StartroidWeapon, ...] = ()
    powers: tuple[StartroidPower, ...] = Field((), description="Its attacks besides the basic one.")
    gear: tuple[Gear, ...] = Field((), description="What it can switch on and off.")

    @field_validator("armor", mode="before")
    @classmethod
    def _check_unique_types(cls, armor: Any) -> Any:
        expand = field_types.expand_damage_type
        if isinstance(armor, dict) and len(set(map(expand, armor))) < len(armor):
            raise InputError("a damage type is given twice, once in full and once abbreviated")
        return armor

    @model_validator(mode="before")
    @classmethod
    def _bind_penalties(cls, data: Any) -> Any:
        """Bind each penalty to its `condition`, if the creature starts with that condition."""
        match data:
            case {"bonuses": list(bonuses), "conditions": list(conditions)}:
                return {**data, "bonuses": [_bind_to_condition(b, conditions) for b in bonuses]}
        return data

    @property
    def own_conditions(self) -> tuple[str, ...]:
        return tuple([bonus.condition for bonus in self.bonuses if bonus.condition])


def _bind_to_condition(bonus: Any, conditions: list[Any]) -> Any:
    if not isinstance(bonus, dict) or bonus.get("condition", ...) not in conditions:
        return bonus
    when = bonus.get("when") or {}
    if not isinstance(when, dict):
        return bonus
    return bonus | {"when": {"condition": [bonus["condition"]]} | when}


class Ongoing(NamedTuple):
    """Ongoing damage that a creature is taking. `source` is the id of whoever caused it."""

    type: DamageType
    damage: DiceField
    tags: engine.Names = ()
    source: str | None = None
    #: Gained in the victim's own turn, so a save comes before it is first taken.
    fresh: bool = False


@dataclass(slots=True, eq=False, kw_only=True, repr=False)
class StartroidCreature(engine.Creature):
    harmless_when = frozenset({"helpless"})

    sheet: StartroidSheet
    life: Count = 10
    ongoing: tuple[Ongoing, ...] = ()


Scene = engine.Scene[StartroidCreature, StartroidOptions]
