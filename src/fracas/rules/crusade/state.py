"""Creature state: injuries, hands, ammunition, actions and grapples."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import BeforeValidator, PlainSerializer

from fracas import engine, kit
from fracas.engine import Count, Number, SquareField
from fracas.rules.crusade.options import CrusadeOptions, Locations
from fracas.rules.crusade.sheet import CrusadeSheet, CrusadeWeapon, format_item_names

HALF, FULL = "half", "full"
#: Every attack goes by this name in `done`.
ATTACK = "attack"
HELPLESS = frozenset({"helpless", "sleeping", "unconscious"})
SENSELESS = HELPLESS | {"stunned"}
UNAWARE = frozenset({"unaware", "surprised"})
GRAPPLE = frozenset({"grappled", "grappling"})
NO_REACTIONS = SENSELESS | GRAPPLE
#: cr.engaged: these conditions cancel the penalty for shooting into a melee.
STILL = SENSELESS | UNAWARE


class Ruling(NamedTuple):
    """What the GM says about one roll, and about the evasion of it."""

    bonus: Number = 0
    add: tuple[str, ...] = ()
    waive: tuple[str, ...] = ()
    evasion: Number = 0

    def merge_ruling(self, other: Ruling) -> Ruling:
        bonus, evasion = self.bonus + other.bonus, self.evasion + other.evasion
        return Ruling(bonus, self.add + other.add, self.waive + other.waive, evasion)


NO_RULING = Ruling()


class OverwatchState(NamedTuple):
    """An Overwatch. `fired` and `tested` are creature ids; `due` is shot after its next step."""

    toward: SquareField
    weapon: str
    mode: Literal["standard", "semi", "full"]
    trigger: str
    ruling: Ruling = NO_RULING
    fired: tuple[str, ...] = ()
    tested: tuple[str, ...] = ()
    due: str | None = None


def add_names(names: tuple[str, ...], *added: str) -> tuple[str, ...]:
    """Return the sorted union, so that equal states compare equal."""
    return tuple(sorted({*names, *added}))


def remove_names(names: tuple[str, ...], *removed: str) -> tuple[str, ...]:
    return tuple([name for name in names if name not in removed])


def _parse_pairs(raw_value: Any) -> Any:
    if type(raw_value) is dict:
        return sorted((str(name).casefold(), count) for name, count in raw_value.items())
    return raw_value


#: Unlike `kit.Counts`, it keeps the dot of `owner.item`, and reads a list of pairs too.
Rounds = Annotated[
    tuple[tuple[str, Count], ...], BeforeValidator(_parse_pairs), PlainSerializer(dict)
]


@dataclass(slots=True, eq=False, kw_only=True, repr=False)
class CrusadeCreature(engine.Creature):
    harmless_when: ClassVar = HELPLESS
    budget_fields: ClassVar = (*engine.Creature.budget_fields, "reaction", "evaded", "done")
    record_fields: ClassVar = (*engine.Creature.record_fields, "critical_effects")

    sheet: CrusadeSheet
    critical: Count = 0
    #: Zealous Hatred's results, as in 'head 3', for the GM to narrate.
    critical_effects: tuple[str, ...] = ()
    fatigue: Count = 0
    # A two-handed weapon is in the primary hand, and leaves the secondary empty.
    primary: str | None = None
    secondary: str | None = None
    #: Rounds left, for the weapons that are not full.
    ammo: Rounds = ()
    #: The Reload actions taken so far, for the guns that need more.
    reloading: Rounds = ()
    #: Spare clips left, for the guns that have used some.
    clips: Rounds = ()
    jammed: tuple[str, ...] = ()
    #: The items that it took from others, as `owner.item`, and that others took from it.
    taken: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    reaction: bool = True
    #: This round's evasions, counted only while it has another left.
    evaded: Count = 0
    #: This turn's actions so far.
    done: tuple[str, ...] = ()
    aim: Count = 0
    #: What it shows from cover, once it has chosen.
    exposed: Locations | None = None
    #: During a Tactical Advance, where it set out from.
    advancing_from: SquareField | None = None
    watch: OverwatchState | None = None
    #: Whom it has in a grapple that it controls.
    holds: str | None = None
    #: Kept only while it is pinned.
    shot_at: bool = False
    #: Kept only without option `adjacent_engaged`.
    struck: tuple[str, ...] = ()

    @property
    def in_grapple(self) -> bool:
        return not GRAPPLE.isdisjoint(self.conditions)

    @property
    def can_react(self) -> bool:
        """Whether its state allows a reaction, spent or not."""
        return self.can_act and not self.conditions & NO_REACTIONS

    def can_continue(self, action: str) -> bool:
        """Whether it can go on with a half or full action. cr.pinning: Pinning stops a full one."""
        pinned = action == FULL and "pinned" in self.conditions
        return self.up and not (pinned or self.conditions & NO_REACTIONS)

    def mark_shot_at(self) -> None:
        """cr.unpinning: set `shot_at` if the creature is pinned."""
        if "pinned" in self.conditions:
            self.shot_at = True

    @property
    def item_names(self) -> list[str]:
        """The names of its weapons and items, wherever they are now."""
        return [*(weapon.id for weapon in self.sheet.weapons), *self.sheet.items, *self.taken]

    def owns_item(self, name: str) -> bool:
        """Whether it has an item called `name`, carried or on the ground."""
        return self.item_names.count(name) > self.lost.count(name)

    def list_items(self, scene: Scene) -> tuple[str, ...]:
        """Return its sheet's items and those it has taken, less those lost or on the ground."""
        items, taken = self.sheet.items, self.taken
        if not (taken or (items and (self.lost or scene.table.marks))):
            return items
        absent_names = (*self.lost, *kit.list_dropped(scene, self))
        if not taken and set(items).isdisjoint(absent_names):
            return items
        counts = Counter((*items, *taken)) - Counter(absent_names)
        return tuple(map(format_item_names, counts.elements()))

    def is_holding(self, name: str) -> bool:
        return name in (self.primary, self.secondary)

    def release_item(self, name: str) -> None:
        if self.primary == name:
            self.primary = None
        if self.secondary == name:
            self.secondary = None

    def get_rounds(self, weapon: CrusadeWeapon) -> int:
        return dict(self.ammo).get(weapon.id, weapon.capacity)

    def set_rounds(self, weapon: CrusadeWeapon, rounds: int) -> None:
        if weapon.runs_out:
            self.ammo = kit.with_count(self.ammo, weapon.id, rounds, weapon.capacity)

    def can_fire(self, weapon: CrusadeWeapon) -> bool:
        return weapon.id not in self.jammed and self.get_rounds(weapon) > 0

    def get_spare_clips(self, gun: CrusadeWeapon) -> int | None:
        """Return the spare clips of `gun`, or None if they are unlimited."""
        return None if gun.clips is None else dict(self.clips).get(gun.id, gun.clips)

    def is_out_of_clips(self, gun: CrusadeWeapon) -> bool:
        """cr.guns: whether a Reload would do nothing. It clears a jam even without a clip."""
        return self.get_spare_clips(gun) == 0 and gun.id not in self.jammed


Scene = engine.Scene[CrusadeCreature, CrusadeOptions]
Creatures = tuple[CrusadeCreature, ...]
