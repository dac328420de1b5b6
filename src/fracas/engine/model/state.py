"""What changes in a fight: one flat record a creature, and one for the table.

Every field holds an immutable, hashable value that Pydantic can write as JSON. Rules replace
values and never change them in place. That is what lets odds merge equal states, and a fight
file store them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, ClassVar, Literal, NamedTuple

from fracas.board import Layout, Square, Terrain
from fracas.engine.model.counts import Counts
from fracas.engine.model.fields import Count, Number, SquareField
from fracas.engine.model.modifiers import Modifier
from fracas.engine.model.predicates import When
from fracas.engine.model.schema import Aura, Bonus, Feature, Trigger
from fracas.engine.model.sheet import Sheet
from fracas.mentions import format_mention

Edge = Literal["start", "end"]
#: A creature's part in the fight, where `up` alone does not say it.
Status = Literal["fighting", "dying", "surrendered", "fled", "arriving"]
_OFF_BOARD = ("fled", "arriving")


class Until(NamedTuple):
    """An effect ends when `who` has passed this edge of its turn `turns` more times."""

    who: str
    edge: Edge
    turns: int = 1


class Grant(NamedTuple):
    """A modifier that something gives to the number named `to`, if `when` holds."""

    to: str
    modifier: Modifier
    when: When | None = None
    #: The definition, where it says more than the modifier does: a formula, or a change of dice.
    bonus: Bonus | None = None
    rank: int = 1


class Effect(NamedTuple):
    """A condition on a creature, and anything else that lasts for a time."""

    name: str
    until: Until | None = None
    source: str | None = None
    grants: tuple[Grant, ...] = ()
    next_attack: bool = False


class Ability(NamedTuple):
    """A feature as a creature has it, with the rule that explanations cite for its effects."""

    feature: Feature
    rank: int
    rule: str


class TriggerSubscription(NamedTuple):
    """A trigger that waits for its moment. Its uses are counted under `key`."""

    key: str
    ability: Ability
    trigger: Trigger


@dataclass(frozen=True, slots=True, eq=False)
class AbilityIndex:
    """The abilities of a sheet, a condition or a trait, or all those of a creature."""

    #: Modifiers and auras by statistic, and triggers by moment.
    grants: Mapping[str, tuple[Grant, ...]] = frozendict()
    triggers: Mapping[str, tuple[TriggerSubscription, ...]] = frozendict()
    auras: Mapping[str, tuple[tuple[Aura, Grant], ...]] = frozendict()
    #: The abilities that are actions, and those that are chosen for an attack, by id.
    actions: Mapping[str, Ability] = frozendict()
    opt_ins: Mapping[str, Ability] = frozendict()
    #: The size of each pool, and the conditions that the creature is immune to.
    pools: Mapping[str, int] = frozendict()
    immune: frozenset[str] = frozenset()
    #: The facts of an attack that its predicates and formulas read.
    reads: frozenset[str] = frozenset()

    def __or__(self, other: AbilityIndex) -> AbilityIndex:
        return AbilityIndex(
            _concatenate_values(self.grants, other.grants),
            _concatenate_values(self.triggers, other.triggers),
            _concatenate_values(self.auras, other.auras),
            frozendict({**self.actions, **other.actions}),
            frozendict({**self.opt_ins, **other.opt_ins}),
            frozendict({**self.pools, **other.pools}),
            self.immune | other.immune,
            self.reads | other.reads,
        )


def _concatenate_values[T](
    first: Mapping[str, tuple[T, ...]], second: Mapping[str, tuple[T, ...]]
) -> Mapping[str, tuple[T, ...]]:
    return frozendict({key: first.get(key, ()) + second.get(key, ()) for key in (*first, *second)})


@dataclass(slots=True, eq=False, kw_only=True)
class Creature:
    """A combatant. A ruleset's subclass narrows `sheet` and adds fields, each with a default."""

    #: The conditions under which it threatens nobody, such as sleep.
    harmless_when: ClassVar[frozenset[str]] = frozenset()
    #: False for a part of the map that is attacked: it bears no condition, and cannot be moved.
    is_combatant: ClassVar[bool] = True
    #: The fields that a new turn or round resets, and those that change nothing in a fight.
    #: A subclass adds its own. Every other field is part of what the creature can do.
    budget_fields: ClassVar[tuple[str, ...]] = ("actions",)
    record_fields: ClassVar[tuple[str, ...]] = ("initiative",)
    #: The fields that last from one fight to the next in every game. A rest restores the first two.
    lasting_fields: ClassVar[tuple[str, ...]] = ("pools", "used_since_rest", "used_up")

    id: str
    name: str
    side: str | None
    space: int
    sheet: Sheet
    sheet_index: AbilityIndex

    at: SquareField
    hp: Number
    #: The result of `Ruleset.is_up`. The properties below derive from it.
    up: bool = True
    status: Status = "fighting"
    #: While it is yet to arrive: how many rounds must start before it enters.
    arrives_in: Count = 0
    hidden: bool = False
    initiative: Number | None = None
    actions: tuple[str, ...] = ()
    effects: tuple[Effect, ...] = ()
    # The names in `effects`, cached because rules read them often.
    conditions: frozenset[str] = frozenset()
    #: Uses spent: in this fight, since its turn began, since a rest, and for good.
    used: tuple[tuple[str, Count], ...] = ()
    used_this_round: Counts = ()
    used_since_rest: Counts = ()
    used_up: Counts = ()
    #: What is left of each pool. One that is left out is full.
    pools: Counts = ()
    temp_hp: Count = 0

    def set_effects(self, effects: tuple[Effect, ...]) -> None:
        self.effects = effects
        self.conditions = frozenset([effect.name for effect in effects])

    def list_items(self, scene: Any) -> tuple[str, ...]:
        """Return the items that it carries now. A game in which items change hands overrides it."""
        return self.sheet.items

    @property
    def can_act(self) -> bool:
        """Whether it is in the fight: up, on a side, and neither surrendered nor away."""
        return self.up and self.status == "fighting" and self.side is not None

    @property
    def takes_turns(self) -> bool:
        """Whether its turns start and end. Those of a dying creature do, though it cannot act."""
        return self.status == ("fighting" if self.up else "dying") and self.side is not None

    @property
    def counts_for_victory(self) -> bool:
        """Whether it keeps its side from defeat, as one that is yet to arrive does."""
        return self.up and self.status in ("fighting", "arriving") and self.side is not None

    @property
    def on_board(self) -> bool:
        return self.status not in _OFF_BOARD

    @property
    def fills_square(self) -> bool:
        return self.up and self.status not in _OFF_BOARD

    @property
    def can_be_hit(self) -> bool:
        """Whether an area affects it. A creature that is down is affected only while dying."""
        return self.status not in _OFF_BOARD if self.up else self.status == "dying"

    @property
    def threatens(self) -> bool:
        """Whether it engages, flanks, outnumbers and reacts to enemies."""
        return self.can_act and self.harmless_when.isdisjoint(self.conditions)

    @property
    def idle_reason(self) -> str:
        """The reason that the creature cannot act, worded to follow 'is'."""
        if not self.up:
            return "down"
        reasons = {"fled": "gone", "arriving": "yet to arrive", "surrendered": "out of the fight"}
        return reasons.get(self.status, "an object")

    def __repr__(self) -> str:
        return f"<{self.id}>"

    def __str__(self) -> str:
        """A mention, for the text of a log line, a refusal or a question. Screens use `name`."""
        return format_mention(self.id, self.name)


class Cause(NamedTuple):
    """Where damage or healing comes from."""

    rule: str
    label: str = "damage"
    source: Creature | None = None
    type: str | None = None


#: The kind of the mark on a door that has been broken open. Its label is the door's.
BROKEN = "broken"


class Mark(NamedTuple):
    """Something that a rule leaves on a square: a dropped weapon, the wear on cover."""

    kind: str
    square: Square
    label: str = ""
    owner: str = ""
    value: int = 0


class TerrainOverlay(NamedTuple):
    """Terrain that goes back to what it was `before` when `who` starts its turn of `round`."""

    square: Square
    before: Terrain
    round: int
    who: str


@dataclass(slots=True, eq=False, kw_only=True)
class Table:
    """The part of the state that belongs to no creature."""

    round: int = 0
    turn: str | None = None
    begun: bool = False
    # Removed creatures keep their position, so that effects timed by their turns still end.
    order: tuple[str, ...] = ()
    waiting: tuple[str, ...] = ()
    #: Those among the waiting whose turn has begun and been put off.
    delayed: tuple[str, ...] = ()
    layout: Layout = Layout()  # noqa: RUF009 (a tuple)
    marks: tuple[Mark, ...] = ()
    overlays: tuple[TerrainOverlay, ...] = ()
    #: How many abilities have set each other off so far. It is 0 between actions.
    chain: int = 0


FIXED_FIELDS = ("id", "name", "side", "space", "sheet", "sheet_index")


@cache
def list_mutable_fields(record: type) -> tuple[str, ...]:
    """Return the fields of the class `record` that rules may write."""
    return tuple(field.name for field in fields(record) if field.name not in FIXED_FIELDS)


def copy_record[Record: "Creature | Table"](record: Record) -> Record:
    """Return a copy of `record`. The copy of a sandbox's proxy is an ordinary record."""
    record_type: Any = getattr(record, "stands_for", type(record))
    values = {name: getattr(record, name) for name in _list_init_fields(record_type)}
    copy: Record = record_type(**values)
    return copy


@cache
def _list_init_fields(record: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(record) if field.init)
