"""A saga creature's mutable state."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from pydantic import Field

from fracas import engine, kit
from fracas.engine import Count, Name
from fracas.kit import Counts
from fracas.rules.saga.options import SagaOptions
from fracas.rules.saga.sheet import SagaSheet, SagaWeapon

#: The last step of any condition track: a helpless creature, a useless limb.
LAST_STEP = 5


@dataclass(slots=True, eq=False, kw_only=True, repr=False)
class SagaCreature(engine.Creature):
    harmless_when: ClassVar = frozenset({"helpless"})
    budget_fields: ClassVar = (*engine.Creature.budget_fields, "fired", "reacted")
    record_fields: ClassVar = (*engine.Creature.record_fields, "destroyed", "destroyed_weapons")

    sheet: SagaSheet
    track: Annotated[int, Field(ge=0, le=LAST_STEP)] = 0
    limb_tracks: Counts = ()
    held: Name | None = None
    #: The hands on the held weapon, if they are not as many as it is built for.
    grip: Annotated[int, Field(ge=1, le=2)] | None = None
    #: Shots left in each weapon that is not full.
    ammo: Counts = ()
    heat: Counts = ()
    #: Shots since its turn began.
    fired: Counts = ()
    #: Attacks of opportunity this round.
    reacted: Count = 0
    weapon_damage: Counts = ()
    weapon_tracks: Counts = ()
    destroyed_weapons: tuple[Name, ...] = ()
    destroyed: bool = False

    @property
    def is_helpless(self) -> bool:
        return self.track == LAST_STEP or "helpless" in self.conditions

    @property
    def is_able(self) -> bool:
        """Whether it can continue an action, react, or maintain a grab."""
        return self.threatens and self.track < LAST_STEP

    @property
    def wielded_weapon(self) -> SagaWeapon | None:
        """The weapon in its hand, unless that is a part of its body."""
        weapon = self.sheet.weapons_by_id.get(self.held)
        return weapon if weapon and weapon.kind != "unarmed" else None

    def list_working_limbs(self, kind: str) -> list[str]:
        """saga.limb-track: return the limbs of `kind` that are not useless."""
        limbs = self.sheet.limbs_by_kind[kind]
        return [limb for limb in limbs if kit.count_of(self.limb_tracks, limb) < LAST_STEP]

    def has_lost(self, kind: str) -> bool:
        """Return whether it has limbs of this `kind`, and every one is useless."""
        limbs = self.limb_tracks and self.sheet.limbs_by_kind[kind]
        return bool(limbs) and not self.list_working_limbs(kind)

    def has_useless_leg(self) -> bool:
        legs = self.limb_tracks and self.sheet.limbs_by_kind["leg"]
        return bool(legs) and len(self.list_working_limbs("leg")) < len(legs)

    def has_two_hands(self) -> bool:
        """Return whether two arms work. A creature with no arms has built-in weapons."""
        arms = self.sheet.limbs_by_kind["arm"]
        return not arms or len(self.list_working_limbs("arm") if self.limb_tracks else arms) > 1


Scene = engine.Scene[SagaCreature, SagaOptions]
