"""The crusade sheet: characteristics, skills, armour and weapons."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from fracas import engine
from fracas.engine import Consequences, Count, DiceField, FaultPath, Model, Name, Names, Squares
from fracas.errors import InputError
from fracas.rules.crusade.core_options import Positive
from fracas.rules.crusade.options import Cost

Hand = Literal["primary", "secondary"]
Characteristic = Annotated[int, Field(ge=0, le=1000)]
RateOfFire = Annotated[int, Field(ge=0, le=100)]
QUALITIES = ("unbalanced", "unwieldy", "balanced", "tearing", "spray", "reliable")


class CharacteristicNames(NamedTuple):
    """What a characteristic is called on the sheet, in an explanation, as a test and as a bonus."""

    field: str
    title: str
    test: str
    bonus: str


CHARACTERISTICS = {
    "ws": CharacteristicNames("ws", "WS", "weapon-skill", "wsb"),
    "bs": CharacteristicNames("bs", "BS", "ballistic-skill", "bsb"),
    "s": CharacteristicNames("s", "Strength", "strength", "sb"),
    "t": CharacteristicNames("t", "Toughness", "toughness", "tb"),
    "ag": CharacteristicNames("ag", "Agility", "agility", "ab"),
    "int": CharacteristicNames("intelligence", "Intelligence", "intelligence", "ib"),
    "per": CharacteristicNames("per", "Perception", "perception", "pb"),
    "wp": CharacteristicNames("wp", "Willpower", "willpower", "wpb"),
    "fel": CharacteristicNames("fel", "Fellowship", "fellowship", "fb"),
}


def _check_skill(modifier: int) -> int:
    if modifier not in (0, 10, 20, 30):
        raise InputError(f"a skill is at 0, 10, 20 or 30, not {modifier}; omit it if untrained")
    return modifier


Skill = Annotated[int, AfterValidator(_check_skill)]


class CrusadeSkills(Model):
    """The four that the rules test, and any other by its name."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Skill | None] = Field(init=False)

    dodge: Skill | None = None
    parry: Skill | None = None
    contortionist: Skill | None = None
    concealment: Skill | None = None

    @model_validator(mode="before")
    @classmethod
    def _normalize_keys(cls, raw_value: Any) -> Any:
        if isinstance(raw_value, dict):
            return {engine.slugify_name(str(name)): value for name, value in raw_value.items()}
        return raw_value

    def find_modifier(self, name: str) -> int | None:
        """Return the modifier of skill `name`, or None if it is untrained."""
        modifier: int | None = self.__dict__.get(name, self.__pydantic_extra__.get(name))
        return modifier


class Armor(Model):
    """Armour points by location. One left out has none."""

    head: Count = 0
    body: Count = 0
    left_arm: Count = Field(0, alias="left-arm")
    right_arm: Count = Field(0, alias="right-arm")
    left_leg: Count = Field(0, alias="left-leg")
    right_leg: Count = Field(0, alias="right-leg")


class Unnatural(Model):
    """Points that are added to a characteristic's bonus."""

    ws: Count = 0
    bs: Count = 0
    s: Count = 0
    t: Count = 0
    ag: Count = 0
    intelligence: Count = Field(default=0, alias="int")
    per: Count = 0
    wp: Count = 0
    fel: Count = 0


def parse_sb_multiple(text: str) -> str | None:
    """Return the multiplier of a range written as 'SB x 3' or '3 × SB'."""
    compact = "".join(text.casefold().split())
    match = re.fullmatch(r"sb(?:[x×*](\d+)m?)?|(\d+)[x×*]?sb", compact)
    return (match[1] or match[2] or "1") if match else None


def format_item_names(*items: str) -> str:
    """Join `items` without their `owner.` prefix, as the owner may be hidden from the reader."""
    return " and the ".join([item.rpartition(".")[2] for item in items])


class CrusadeWeapon(Model):
    id: Name
    kind: Literal["melee", "pistol", "basic", "heavy", "thrown"] = "melee"
    damage: DiceField | None = Field(
        description="Dice, or none for a weapon that only has effects."
    )
    type: Literal["energy", "explosive", "impact", "rending"] | None = Field(
        None, description="The damage type, which abilities may ask about."
    )
    pen: Count = Field(0, description="Penetration.")
    range: Positive | None = Field(None, description="In metres. All but melee weapons need one.")
    range_sb: Positive | None = Field(
        None, title="Range × SB", description="In place of range: metres for each SB."
    )
    semi: RateOfFire = Field(0, title="Semi-auto", description="Rounds in a semi-auto burst.")
    full: RateOfFire = Field(0, title="Full auto", description="Rounds in a full-auto burst.")
    clip: Positive | None = Field(
        None, description="Rounds, or how many are carried to throw. Left out: endless, or one."
    )
    clips: Count | None = Field(None, description="Spare clips for a gun. Left out: endless.")
    hands: int | None = Field(None, ge=1, le=2, description="2 for basic and heavy, else 1.")
    hand: Hand | None = Field(None, description="It starts held there.")
    blast: Squares = Field(0, description="The radius, in metres.")
    reload: Cost | None = Field(None, description="What reloading takes, if not the usual.")
    reload_actions: int = Field(1, ge=1, le=100, description="How many of those: 2 for 2 Full.")
    qualities: Names = Field((), description=f"{', '.join(QUALITIES)}, or any trait.")
    effects: Consequences = ()

    @model_validator(mode="before")
    @classmethod
    def _parse_shorthand(cls, data: Any) -> Any:
        """Parse `damage: none` and `range: SB x 3`."""
        if not isinstance(data, dict):
            return data
        if str(data.get("damage")).casefold() in ("none", "-", "–", "—") and "damage" in data:
            data = data | {"damage": None}
        if times := parse_sb_multiple(str(data.get("range"))):
            return data | {"range": None, "range_sb": times}
        return data

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        if not self.melee and not (self.range or self.range_sb):
            raise InputError(f"a {self.kind} weapon needs a range")
        if self.clips is not None and not (self.gun and self.clip):
            raise InputError(f"clips is {self.clips}, but only a gun with a clip has spare clips")
        if self.melee and self.fills_area:
            raise InputError("a melee weapon has neither Blast nor Spray; give its kind")
        if (self.semi or self.full) and not self.gun:
            raise InputError("only a pistol, basic or heavy weapon has a rate of fire")
        return self

    def __str__(self) -> str:
        return format_item_names(self.id)

    def build_attack(self, user: engine.Creature) -> engine.Attack:
        """Return a targetless attack, to adjust a statistic such as the weapon's range."""
        return engine.Attack(user, user, self.kinds, self.id, self.qualities)

    @property
    def kinds(self) -> tuple[str, ...]:
        return ("melee",) if self.melee else ("ranged", self.kind)

    @cached_property
    def melee(self) -> bool:
        return self.kind == "melee"

    @cached_property
    def thrown(self) -> bool:
        return self.kind == "thrown"

    @cached_property
    def gun(self) -> bool:
        return not (self.melee or self.thrown)

    @cached_property
    def skill(self) -> str:
        return "ws" if self.melee else "bs"

    @cached_property
    def spray(self) -> bool:
        return "spray" in self.qualities

    @cached_property
    def fills_area(self) -> bool:
        return bool(self.blast) or self.spray

    @cached_property
    def scatters(self) -> bool:
        """cr.scatter: a missed thrown or Blast weapon lands somewhere."""
        return bool(self.blast) or self.thrown

    @cached_property
    def runs_out(self) -> bool:
        return bool(self.clip) or self.thrown

    @cached_property
    def capacity(self) -> int:
        """A gun with no `clip` never runs out: more than any burst is always left."""
        return self.clip or (1 if self.thrown else 1000)

    @property
    def two_handed(self) -> bool:
        return self.hands == 2 if self.hands else self.kind in ("basic", "heavy")


#: Bare hands. Option `unarmed_damage` gives the dice that they roll.
UNARMED = CrusadeWeapon.model_validate({"id": "unarmed", "damage": "1d5-3"})


class CrusadeSheet(engine.Sheet):
    ws: Characteristic = Field(30, description="Weapon Skill.")
    bs: Characteristic = Field(30, description="Ballistic Skill.")
    s: Characteristic = Field(30, description="Strength.")
    t: Characteristic = Field(30, description="Toughness.")
    ag: Characteristic = Field(30, description="Agility.")
    intelligence: Characteristic = Field(30, alias="int", description="Intelligence.")
    per: Characteristic = Field(30, description="Perception.")
    wp: Characteristic = Field(30, description="Willpower.")
    fel: Characteristic = Field(30, description="Fellowship.")
    unnatural: Unnatural = Field(default_factory=Unnatural, description="Added to each bonus.")
    skills: CrusadeSkills = Field(
        default_factory=CrusadeSkills, description="One left out is untrained."
    )
    armor: Count | Armor = Field(0, description="Armour points: one number, or by location.")
    size: int = Field(4, ge=1, le=10, description="4 is a human's.")
    fatigue: Count = Field(0, description="The Fatigue that it starts with.")
    critical_limit: Positive | None = Field(None, description="Its own, in place of the option.")
    primary_hand: Literal["left", "right"] = Field("right", description="The hand that it favours.")
    weapons: tuple[CrusadeWeapon, ...] = ()

    @cached_property
    def bonus(self) -> dict[str, int]:
        """Each characteristic's bonus, before abilities."""
        return {
            name: getattr(self, field) // 10 + getattr(self.unnatural, field)
            for name, (field, *_) in CHARACTERISTICS.items()
        }

    def get_armor(self, location: str) -> int:
        armor = self.armor
        return armor if isinstance(armor, int) else int(getattr(armor, location.replace("-", "_")))


def check_sheet(
    sheet: CrusadeSheet, encounter: engine.Encounter
) -> Iterator[tuple[FaultPath, str]]:
    """Yield faults for misspelt skills and qualities, and for invalid starting hands."""
    for skill in sheet.skills.model_extra or ():
        for match in get_close_matches(skill, list(CrusadeSkills.model_fields), 1, 0.8):
            yield ("skills", skill), f"unknown skill {skill!r}; did you mean '{match}'?"
    hands: dict[str, str] = {}
    for index, weapon in enumerate(sheet.weapons):
        if weapon.id == UNARMED.id:
            yield ("weapons", index, "id"), "'unarmed' means bare hands; choose another id"
        if weapon.hand == "secondary" and weapon.two_handed:
            yield ("weapons", index, "hand"), f"the {weapon.id} takes two hands; give hands: 1"
        elif weapon.hand:
            for hand in ("primary", "secondary") if weapon.two_handed else (weapon.hand,):
                if (held_id := hands.setdefault(hand, weapon.id)) != weapon.id:
                    yield ("weapons", index, "hand"), f"the {hand} hand holds the {held_id}"
        path = ("weapons", index, "qualities")
        for name in weapon.qualities:
            if name == "blast":
                yield path, "give Blast its radius, as in blast: 3"
            for match in get_close_matches(name, QUALITIES, 1, 0.8):
                is_trait = encounter.catalog.find_ability("traits", name)
                if name not in (match, f"un{match}") and not is_trait:
                    yield path, f"unknown quality {name!r}; did you mean '{match}'?"
