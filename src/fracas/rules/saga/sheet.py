"""The saga sheet."""

from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from fracas import engine, kit
from fracas.engine import Count, DiceField, Length, Model, Name, Names, Number, Squares
from fracas.errors import InputError

Defense = Literal["reflex", "fortitude", "will"]
DEFENSES = get_args(Defense)
WeaponKind = Literal["melee", "ranged", "thrown", "improvised", "unarmed"]
Size = Literal[
    "fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal"
]
Positive = Annotated[int, Field(ge=1, le=1_000_000)]
MAX_SHOTS = 200
Shots = Annotated[int, Field(ge=1, le=MAX_SHOTS)]
FORCE = "use-the-force"
ROLLED_SKILLS = ("acrobatics", "athletics", "initiative")
LIMB_KINDS = ("head", "arm", "leg")
HUMANOID = ("head", "left-arm", "right-arm", "left-leg", "right-leg")


def _check_bands(bands: tuple[int, ...]) -> tuple[int, ...]:
    if len(bands) != 4 or any(near > far for near, far in pairwise(bands)):
        raise InputError("give four distances, nearest first, as in [6, 8, 10, 12]")
    return bands


Bands = Annotated[tuple[Length, ...], AfterValidator(_check_bands)]


def get_limb_kind(limb: str) -> str:
    """Return head, arm or leg, whichever is in the name `limb`."""
    return next((word for word in limb.split("-") if word in LIMB_KINDS), "")


class SagaArea(kit.AreaShape):
    burst: Annotated[tuple[Length, ...], BeforeValidator(engine.wrap_in_list)] = Field(
        (), max_length=2, description="A block: its width and height."
    )
    cone: Length | None = None
    line: Length | None = None
    splash: Squares | None = Field(None, description="Reaches this far round a square.")

    @property
    def starts_at_attacker(self) -> bool:
        """Whether the area starts at the attacker, with a direction and no range."""
        return bool(self.cone or self.line)

    @property
    def orientations(self) -> tuple[bool | None, ...]:
        """The values of turn= that give different squares."""
        return (None, True) if len(set(self.burst)) > 1 else (None,)


class SagaWeapon(Model):
    id: Name
    kind: WeaponKind = "melee"
    damage: DiceField | None = Field(None, description="Only an unarmed strike may leave it out.")
    hands: int = Field(1, ge=1, le=2, description="What it is built for, and the usual grip.")
    upgrade: Number = Field(0, description="Added to attack rolls.")
    crit: int = Field(20, ge=1, le=20, description="The lowest threatening face.")
    reach: Length = 1
    range: Length | None = Field(None, description="Squares in the first band; 20 if left out.")
    bands: Bands | None = Field(None, description="Where each of its four range bands ends.")
    autofire: Shots | None = Field(None, description="The fewest shots, if it has the mode.")
    burstfire: Shots | None = Field(None, description="The fewest shots, if it has the mode.")
    magazine: Positive | None = Field(None, description="Shots; if thrown, how many are carried.")
    overheat: Positive | None = Field(None, description="Shots until it must cool.")
    traits: Names = Field((), description="lightsaber, or one that a feat asks for.")
    area: SagaArea | None = None
    effects: engine.Consequences = ()
    size: Size = Field("medium", description="For attacks on the weapon itself.")
    hp: Positive | None = Field(None, description="For attacks on the weapon itself.")
    dr: Count | None = Field(None, description="For attacks on the weapon itself.")
    threshold: Count | None = Field(None, description="For attacks on the weapon itself.")

    @model_validator(mode="after")
    def _check_fields(self) -> Self:
        if self.damage is None and self.kind != "unarmed":
            raise InputError("a weapon needs damage, such as 2d6")
        if (self.autofire or self.burstfire) and self.is_melee:
            raise InputError("autofire and burstfire are for a weapon of kind: ranged")
        return self

    @cached_property
    def is_melee(self) -> bool:
        return self.kind not in ("ranged", "thrown")

    @property
    def takes_second_hand(self) -> bool:
        """Whether it is built for one hand, and could sensibly be gripped in two."""
        return self.hands == 1 and self.kind not in ("thrown", "unarmed")

    @property
    def can_reload(self) -> bool:
        """Whether it can be reloaded. A thrown weapon's magazine is the number carried."""
        return self.kind == "ranged" or (self.is_melee and bool(self.magazine))

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        """What a predicate's `kind` matches."""
        kinds = dict.fromkeys(("melee" if self.is_melee else "ranged", self.kind))
        return (*kinds, "area") if self.area else tuple(kinds)


UNARMED = SagaWeapon.model_validate({"id": "unarmed", "kind": "unarmed"})


class SagaPower(Model):
    """A Force power or an ability."""

    id: Name
    defense: Defense = Field("reflex", description="What its roll must meet.")
    damage: DiceField | None = None
    range: Squares | None = Field(None, description="Left out, anywhere in sight.")
    area: SagaArea | None = None
    effects: engine.Consequences = ()
    provokes: bool = Field(False, description="Using it provokes attacks of opportunity.")
    traits: Names = Field((), description="Any that a feat asks for.")
    uses: Count | None = Field(None, description="Times a fight; without it, at will.")


_SKILL_SCHEMAS: dict[str, Any] = {name: {"type": ["integer", "null"]} for name in ROLLED_SKILLS}


class SagaSheet(kit.D20Sheet):
    level: Count = 0
    bab: Count = Field(0, description="The base attack bonus.")
    reflex: Number = Field(10, description="What weapon attacks must meet.")
    fortitude: Number = Field(10, description="What attacks on its body must meet.")
    will: Number = Field(10, description="What attacks on its mind must meet.")
    threshold: Number | None = Field(None, description="Left out, Fortitude.")
    dr: Count = Field(0, description="Damage reduction.")
    maneuver_bonus: Number = Field(0, description="Added to maneuver rolls.")
    use_the_force: Number = Field(0, title="Use the Force", description="What Force powers roll.")
    skills: dict[Name, Number | None] = Field(
        default_factory=dict,
        description="Any skill's bonus. One left out is 0, but initiative is Dexterity.",
        json_schema_extra={"properties": {**_SKILL_SCHEMAS}},
    )
    limbs: Names = Field(HUMANOID, description="Each has head, arm or leg in its name.")
    speed: Squares = 6
    inanimate: bool = Field(False, alias="object", description="An object takes no turns.")
    size: Size = Field("medium", description="An object's Reflex comes from this.")
    weapons: tuple[SagaWeapon, ...] = ()
    powers: tuple[SagaPower, ...] = Field((), description="Its Force powers.")
    abilities: tuple[SagaPower, ...] = Field((), description="Attacks with no weapon or Force.")

    @field_validator("limbs")
    @classmethod
    def _check_limbs(cls, limbs: tuple[str, ...]) -> tuple[str, ...]:
        for limb in limbs:
            if sum(word in LIMB_KINDS for word in limb.split("-")) != 1:
                advice = "list them as in [head, left-arm]"
                raise InputError(f"{limb!r} is not one head, arm or leg; {advice}")
        return tuple(dict.fromkeys(limbs))

    @model_validator(mode="after")
    def _assign_bare_counts(self) -> Self:
        for field in ("ammo", "heat"):
            if self.default_gun_id and isinstance(shots := self.now.get(field), int | str):
                self.now[field] = {self.default_gun_id: shots}
        return self

    @model_validator(mode="before")
    @classmethod
    def _extract_force_skill(cls, data: Any) -> Any:
        """Move Use the Force from `skills`, where stat blocks list it, to `use_the_force`."""
        skills = data.get("skills") if isinstance(data, dict) else None
        if not isinstance(skills, dict):
            return data
        names = [key for key in skills if engine.slugify_name(str(key).replace("_", " ")) == FORCE]
        if not names or (bonus := skills[names[0]]) is None:
            return data
        if str(data.get("use_the_force", bonus)).lstrip("+") != str(bonus).lstrip("+"):
            raise InputError("use_the_force and the skill Use the Force differ; give only one")
        other_skills = {name: value for name, value in skills.items() if name not in names}
        return data | {"skills": other_skills, "use_the_force": bonus}

    @property
    def default_gun_id(self) -> str | None:
        """The weapon that a bare number means, as in ammo=3: the first that counts its shots."""
        return next((w.id for w in self.weapons if w.magazine or w.overheat), None)

    @property
    def force_modifier(self) -> engine.Modifier:
        return engine.Modifier(self.use_the_force, "Use the Force", "saga.force")

    @property
    def is_object(self) -> bool:
        return self.inanimate

    @cached_property
    def weapons_by_id(self) -> dict[str | None, SagaWeapon]:
        return {weapon.id: weapon for weapon in self.weapons}

    @cached_property
    def unarmed_weapon(self) -> SagaWeapon:
        return next((weapon for weapon in self.weapons if weapon.kind == "unarmed"), UNARMED)

    @cached_property
    def limbs_by_kind(self) -> dict[str, tuple[str, ...]]:
        """The limbs by kind, with the weapon arm first. An object has only those that it lists."""
        limbs = () if self.inanimate and "limbs" not in self.model_fields_set else self.limbs
        ordered = sorted(limbs, key=lambda limb: "right" not in limb)
        return {kind: tuple(x for x in ordered if get_limb_kind(x) == kind) for kind in LIMB_KINDS}
