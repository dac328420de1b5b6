"""`effects`: what an ability, a weapon or a maneuver does."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from fracas.engine.model.bonuses import Bonus
from fracas.engine.model.fields import DiceField, Model, Name, Names, Squares, wrap_in_list
from fracas.engine.model.formulas import Amount, IntegerFormula, Turns
from fracas.engine.model.predicates import When
from fracas.errors import InputError

Bearer = Literal["target", "self", "attacker", "allies", "enemies", "another"]
#: The effects that change what is under way, and so belong to certain moments only.
INTERRUPTS = ("cancel", "reduce", "add", "reroll")
_EFFECT_FIELDS = (
    *("damage", "heal", "condition", "remove", "modifiers", "push", "pull", "disarm", "temp_hp"),
    *("gain", "lose", "counter", "test", "attack", "terrain", *INTERRUPTS),
)


class RollDefinition(Model):
    """A test of the game's own, by `name`, or else bare `dice`. A bare word is a name."""

    name: Name | None = Field(None, description="A skill, characteristic or save.")
    dice: DiceField | None = None
    dc: IntegerFormula | None = Field(None, description="What the total must meet.")
    at_most: IntegerFormula | None = Field(None, description="Bare dice succeed on this or less.")
    bonus: IntegerFormula | None = None

    @model_validator(mode="before")
    @classmethod
    def _expand_bare_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _check_fields(self) -> Self:
        if (self.name is None) == (self.dice is None):
            raise InputError("a test has either a name or dice")
        if self.dice and (self.dc is None) == (self.at_most is None):
            raise InputError("a test of bare dice has either dc or at_most")
        if self.name and self.at_most:
            raise InputError("at_most is for bare dice; a named test takes dc or bonus")
        return self


class FreeAttack(Model):
    """An attack that costs nothing: with a weapon, or with the ability's own `damage`."""

    kind: Name | None = Field(None, description="The kind of attack, such as melee.")
    weapon: Name | None = Field(None, description="Left out, the weapon in hand.")
    modifiers: tuple[Bonus, ...] = ()
    damage: Amount | None = None
    type: Name | None = Field(None, description="The type of its own damage.")
    test: Name | None = Field(None, description="What it is rolled with, if not the usual.")
    against: Name | None = Field(None, description="What it is rolled against, if not the usual.")
    traits: Names = ()


class TerrainDefinition(Model):
    """Terrain that lasts for a time."""

    kind: Literal["smoke", "fog", "dark", "difficult", "low-cover"]
    radius: IntegerFormula | None = Field(None, description="Left out, one square.")
    rounds: IntegerFormula | None = Field(None, description="Left out, the rest of the fight.")


class EffectDefinition(Model):
    """One of a list of `effects`. A bare word is a condition."""

    to: Bearer = Field("target", description="Who it happens to.")
    within: Squares | None = Field(None, description="For allies or enemies: how far, in sight.")
    when: When | None = None
    damage: Amount | None = None
    type: Name | None = Field(None, description="The type of the damage, where a game has types.")
    direct: bool = Field(False, description="Nothing reduces the damage.")
    heal: Amount | None = None
    condition: Name | None = Field(None, description="A condition to impose.")
    remove: Name | None = Field(None, description="A condition to end.")
    modifiers: tuple[Bonus, ...] = Field((), description="Bonuses that last as a condition does.")
    until: Literal["start", "end", "this-turn", "this-attack"] | None = Field(
        None, description="The start or end of a next turn, or the end of this turn or attack."
    )
    of: Literal["target", "user"] | None = Field(
        None, description="Whose turn `until` means. Left out, that of whoever bears the effect."
    )
    turns: Turns | None = Field(None, description="How many such turns it lasts.")
    next_attack: bool = Field(False, description="The bearer's next attack uses it up.")
    push: Squares = Field(0, description="Squares away from the user.")
    pull: Squares = Field(0, description="Squares toward the user.")
    disarm: bool = Field(False, description="The weapon that it holds drops.")
    gain: Names = Field((), description="Actions that it gains for the turn under way.")
    lose: Names = Field((), description="Actions that it loses for the turn under way.")
    temp_hp: Amount | None = Field(None, description="Temporary hit points. They do not add up.")
    counter: Name | None = Field(None, description="A pool, or a counter of the ruleset.")
    by: Amount | None = Field(None, description="What is added to the counter.")
    dying: bool | None = Field(None, description="One that is down starts or stops dying.")
    terrain: TerrainDefinition | None = None
    attack: FreeAttack | None = Field(None, description="The user attacks the bearer.")
    test: RollDefinition | None = Field(None, description="The bearer rolls it.")
    success: Annotated[tuple[EffectDefinition, ...], BeforeValidator(wrap_in_list)] = ()
    failure: Annotated[tuple[EffectDefinition, ...], BeforeValidator(wrap_in_list)] = ()
    cancel: bool = Field(False, description="The hit does not land.")
    reduce: Amount | None = Field(None, description="Taken off the damage under way.")
    add: Amount | None = Field(None, description="Added to the roll or the damage under way.")
    reroll: bool = Field(False, description="The roll under way is made again, and that stands.")

    @model_validator(mode="before")
    @classmethod
    def _expand_bare_condition(cls, data: Any) -> Any:
        return {"condition": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _check_fields(self) -> Self:
        if (self.success or self.failure) and not self.test:
            raise InputError("success and failure need a test")
        if (self.counter is None) != (self.by is None):
            raise InputError("counter and by go together, as in {counter: luck, by: -1}")
        if self.dying is None and not any(getattr(self, name) for name in _EFFECT_FIELDS):
            raise InputError("an effect needs damage, heal, condition, remove, modifiers or push")
        has_duration = self.condition or self.modifiers or self.temp_hp
        if not has_duration and (self.until or self.turns or self.next_attack):
            raise InputError("only a condition or modifiers can last for a time")
        if self.until == "this-attack" and (self.condition or self.temp_hp):
            raise InputError("only modifiers can last for this attack")
        if self.within is not None and self.to not in ("allies", "enemies"):
            raise InputError("within goes with to: allies or to: enemies")
        if self.to == "another" and not self.attack:
            raise InputError("to: another is for an attack")
        return self


Consequences = Annotated[tuple[EffectDefinition, ...], BeforeValidator(wrap_in_list)]
