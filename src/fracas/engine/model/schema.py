"""The schema in which abilities, conditions and maneuvers are defined."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from fracas.engine.model.bonuses import Bonus as Bonus
from fracas.engine.model.effect_definitions import Consequences as Consequences
from fracas.engine.model.effect_definitions import EffectDefinition as EffectDefinition
from fracas.engine.model.fields import Count, Model, Name, Names, Squares, Text, wrap_in_list
from fracas.engine.model.formulas import Formula, IntegerFormula, Uses
from fracas.engine.model.predicates import When as When
from fracas.errors import InputError

#: The lists of a sheet that name abilities, and the fields of a weapon or power that do.
SHEET_LISTS = ("feats", "talents", "items", "traits")
TRAIT_FIELDS = ("traits", "tags", "qualities")
#: The moments that every game has. A ruleset's `Terms` may add its own, such as `parry`.
MOMENTS = (
    *("attack", "attacked", "roll", "being-hit", "damaging", "being-damaged"),
    *("hit", "critical", "miss", "missed", "wound", "wounded", "fell", "down"),
    *("fight-start", "turn-start", "turn-end"),
)


def _expand_bare_pool(value: object) -> object:
    return {value: 1} if isinstance(value, str) else value


class UseLimit(Model):
    """What limits a trigger, an action or an opt-in, and what each use of it takes."""

    when: When | None = None
    uses: Uses | None = Field(None, description="How often; without it, at will.")
    per: Literal["fight", "round", "rest", "item"] = Field(
        "fight", description="When its uses come back. Those of an item never do."
    )
    spend: Annotated[dict[Name, IntegerFormula], BeforeValidator(_expand_bare_pool)] = Field(
        default_factory=dict, description="What it takes from pools. A bare name takes 1."
    )


class Trigger(UseLimit):
    """Effects that follow some moment. With `ask`, it is a reaction that its owner may decline."""

    on: Name = Field(description=f"One of the ruleset's own moments, or {', '.join(MOMENTS)}.")
    of: Literal["self", "ally", "enemy"] = Field("self", description="Whose moment it is.")
    within: Squares | None = Field(None, description="How near that ally or enemy must be.")
    ask: bool = Field(False, description="Its owner is asked, and must be able to act.")
    effects: Consequences


class OptIn(UseLimit):
    """The ability counts only in an attack that names it in `with=`."""

    cost: Names = Field((), description="Actions that it takes besides the attack's.")
    most: IntegerFormula | None = Field(
        None, description="The greatest amount, where one is chosen."
    )


class ActionDefinition(UseLimit):
    """The ability is an action of its own: `ACTOR use ABILITY [TARGET…]`."""

    cost: Names = Field((), description="The actions that it takes. Left out, it is free.")
    target: Literal["self", "ally", "enemy", "creature", "area"] = "self"
    range: IntegerFormula | None = Field(
        None, description="In squares. Left out, anywhere in sight."
    )
    count: IntegerFormula | None = Field(
        None, description="How many creatures it may name. Usually 1."
    )
    burst: IntegerFormula | None = Field(
        None, description="An area reaches this far round a square."
    )
    cone: IntegerFormula | None = None
    line: IntegerFormula | None = None
    provokes: bool | None = Field(
        None, description="Using it provokes attacks. Left out, only an item that is used up does."
    )
    label: Text = Field("", description="What its button says, if not the ability's name.")
    effects: Consequences

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        if 3 - [self.burst, self.cone, self.line].count(None) != (self.target == "area"):
            raise InputError("target: area goes with one of burst, cone and line")
        return self


class Aura(Model):
    """Modifiers for those around, while the owner is in the fight."""

    to: Literal["allies", "enemies", "all"] = "allies"
    within: IntegerFormula | None = Field(None, description="In squares. Left out, any distance.")
    sight: bool = Field(False, description="Only those whom the owner can see.")
    with_self: bool = Field(False, description="The owner has the modifiers too.")
    when: When | None = None
    modifiers: tuple[Bonus, ...] = Field(min_length=1)


def _parse_opt_in(value: Any) -> Any:
    word = str(value).casefold() if isinstance(value, bool | str) else ""
    return {} if word in ("yes", "true") else None if word in ("no", "false") else value


class Feature(Model):
    """A feat, talent, item, trait or condition."""

    id: Name
    text: Text = Field("", description="What it does, in a line.")
    modifiers: tuple[Bonus, ...] = ()
    triggers: tuple[Trigger, ...] = ()
    rule: Text = Field("", description="The rule that explanations cite for it.")
    rank: Count = Field(1, description="Its rank where a sheet gives none.")
    opt_in: Annotated[OptIn | None, BeforeValidator(_parse_opt_in)] = None
    action: ActionDefinition | None = None
    auras: Annotated[tuple[Aura, ...], BeforeValidator(wrap_in_list)] = ()
    pools: dict[Name, IntegerFormula] = Field(
        default_factory=dict, description="Pools that it brings."
    )
    immune: Names = Field((), description="Conditions that its owner cannot be given.")
    noun: bool = Field(False, description="For a condition: summaries say 'gains', not 'is now'.")


class Maneuver(Model):
    """A kind of maneuver. Each ruleset's page says how its `maneuver` verb uses one."""

    id: Name
    text: Text = ""
    action: Name | None = Field(None, description="The action that it takes, if not the usual.")
    defense: Name | None = Field(None, description="What it is rolled against, if not the usual.")
    uses: Count | None = Field(None, description="Times a fight; without it, at will.")
    effects: Consequences = ()
    rule: Text = Field("", description="The rule that explanations cite for it.")


class Definitions(Model):
    """What an encounter defines under `define`. One with a built-in id replaces the built-in."""

    feats: tuple[Feature, ...] = ()
    talents: tuple[Feature, ...] = ()
    items: tuple[Feature, ...] = ()
    traits: tuple[Feature, ...] = ()
    conditions: tuple[Feature, ...] = ()
    maneuvers: tuple[Maneuver, ...] = ()


def iter_models(value: object) -> Iterator[BaseModel]:
    """Yield every model that was written in `value`, itself included."""
    if isinstance(value, BaseModel):
        yield value
        value = [getattr(value, name) for name in value.model_fields_set]
    if isinstance(value, tuple | list):
        for item in value:
            if isinstance(item, BaseModel | tuple):
                yield from iter_models(item)


def iter_formulas(model: BaseModel) -> Iterator[tuple[str, Formula]]:
    """Yield each formula in the fields of `model` itself, with the field's name in a file."""
    for name in sorted(model.model_fields_set):
        value, field = getattr(model, name), type(model).model_fields.get(name)
        values = value.values() if isinstance(value, dict) else value
        for item in values if isinstance(value, dict | tuple) else (value,):
            if isinstance(item, Formula):
                yield (field and field.alias) or name, item
