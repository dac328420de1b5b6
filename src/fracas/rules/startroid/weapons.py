"""Weapons, powers and gear, as a file gives them."""

import re
import unicodedata
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, PlainSerializer, PlainValidator, WithJsonSchema, model_validator

from fracas import kit
from fracas.dice import Dice, DiceError, parse
from fracas.engine import Consequences, Count, DiceField, Exact, Length, Model, Name, Names
from fracas.errors import InputError
from fracas.rules.startroid.field_types import Attribute, Cost, DamageType, StartroidBonus

MAX_AREA = 50
MAX_ATTACKS = 50
Kind = Literal["melee", "ranged", "close", "area"]
Affects = Literal["all", "enemies", "allies"]
AREA_KINDS = ("close", "area")
Size = Annotated[int, Field(ge=1, le=MAX_AREA)]
Radius = Annotated[int, Field(ge=0, le=MAX_AREA)]
Face = Annotated[int, Field(ge=1, le=20)]
#: 0 says that there is none, as for a close burst.
Range = Annotated[int, Field(ge=0, le=1000)]
AttackCount = Annotated[int, Field(ge=1, le=MAX_ATTACKS)]

_WEAPON_TERM = re.compile(r"(?:^|\+) *(?:([1-9]\d?) *[*x×]? *)?(?:\[ *w *\]|w) *(?=[+-]|$)")


class DamageFormula(NamedTuple):
    """A power's damage: a count of `[W]`, plus `extra_dice`. With neither, it deals no damage."""

    weapons: int
    extra_dice: Dice | None

    def __str__(self) -> str:
        terms = (f"{self.weapons}[W]" if self.weapons else "", str(self.extra_dice or ""))
        return "+".join(filter(None, terms)).replace("+-", "-") or "none"


def _parse_formula(value: object) -> DamageFormula:
    if isinstance(value, DamageFormula):
        return value
    if isinstance(value, list) and len(value) == 1:  # YAML reads an unquoted [W] as a list.
        value = f"[{value[0]}]"
    text = re.sub("[‐-—−]", "-", unicodedata.normalize("NFKC", str(value))).casefold().strip()
    if text == "none":
        return DamageFormula(0, None)
    weapon_multiplier = sum(int(count or 1) for count in _WEAPON_TERM.findall(text))
    extra_dice = _WEAPON_TERM.sub("", text).strip()
    try:
        return DamageFormula(
            weapon_multiplier, parse(extra_dice) if extra_dice or not weapon_multiplier else None
        )
    except DiceError:
        if weapon_multiplier or "w" in text or "[" in text:
            raise InputError(f"expected damage such as 2[W]+3, not {str(value)[:40]!r}") from None
        raise


FormulaField = Annotated[
    DamageFormula,
    PlainValidator(_parse_formula),
    PlainSerializer(str),
    WithJsonSchema({"type": ["string", "integer", "array"], "examples": ["2[W]+3", "none"]}),
]


class StartroidArea(kit.AreaShape):
    blast: Size | None = Field(None, description="A block this many squares each way.")
    burst: Radius | None = Field(None, description="Reaches this far round the origin.")
    line: Size | None = Field(None, description="This wide, and as long as the range.")

    @property
    def size(self) -> int:
        return self.blast or self.line or self.burst or 0


class OngoingDamage(Model):
    damage: DiceField
    type: DamageType | None = Field(None, description="Left out, the attack's own.")


class AttackSource(Model):
    """What weapons and powers share."""

    id: Name
    kind: Kind | None = None
    weight: Literal["light", "heavy"] | None = Field(
        None, description="Light adds Dexterity to damage, and heavy Strength."
    )
    type: DamageType | None = Field(None, description="The damage type.")
    reach: Length | None = Field(None, description="How far it reaches in melee.")
    area: StartroidArea | None = None
    affects: Affects | None = Field(None, description="Whom its area catches.")
    spares_self: bool | None = Field(None, description="Whether its area spares its maker.")
    tags: Names = Field((), description="What vulnerabilities and feats ask for, such as fire.")
    crit: Face | None = Field(None, description="The lowest d20 face that is critical.")
    ongoing: OngoingDamage | None = Field(None, description="Damage that goes on each turn.")
    bonuses: tuple[StartroidBonus, ...] = Field((), description="They count for its own attacks.")
    effects: Consequences = ()

    @model_validator(mode="after")
    def _check_area_kind(self) -> Self:
        if self.area and self.kind not in (None, *AREA_KINDS):
            raise InputError(f"a {self.kind} attack has no area; make its kind close or area")
        return self


class StartroidWeapon(AttackSource):
    damage: DiceField
    range: Range | Literal["sight"] | None = None


class StartroidPower(AttackSource):
    """What it leaves out comes from the weapon."""

    damage: FormulaField | None = Field(None, description="Such as 2[W]+3, or none.")
    range: Range | Literal["weapon", "sight", "personal"] | None = None
    weapon: Name | None = Field(None, description="The weapon that it needs, or none.")
    ability: Attribute | Literal["none"] | None = Field(None, description="Added to its damage.")
    action: Cost = Field("standard", description="What using it takes.")
    targets: AttackCount | None = Field(None, description="At most this many different targets.")
    attacks: AttackCount = Field(
        1, description="Attacks to share out. With 1, each target gets one."
    )
    cm: Exact | None = Field(None, description="The base that it sets for the CM.")
    uses: Count | None = Field(None, description="Times a fight; without it, at will.")

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        if self.targets and 1 < self.attacks < self.targets:
            raise InputError(f"{self.attacks} attacks cannot reach {self.targets} targets")
        if self.range == "personal" and (self.area or self.attacks > 1 or (self.targets or 1) > 1):
            raise InputError("a personal power affects only its user: no area, targets or attacks")
        return self


class Gear(Model):
    """Its bonuses count while it is active."""

    id: Name
    active: bool = Field(False, description="Worn or switched on when the fight starts.")
    action: Cost = Field("minor", description="What it takes to switch on or off.")
    bonuses: tuple[StartroidBonus, ...] = ()
    turns: Length | None = Field(None, description="It runs out as this many more turns start.")
    uses: Count | None = Field(None, description="Times a fight; without it, at will.")
    effects: Consequences = Field((), description="What happens to its user on activation.")
