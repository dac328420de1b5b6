"""An encounter: everything about a fight that does not change."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from fracas.board import Board, Layout, Square
from fracas.board.regions import Region, has_square
from fracas.engine.abilities.catalog import Catalog
from fracas.engine.model.schema import SHEET_LISTS, Definitions, Feature, Maneuver
from fracas.engine.model.sheet import Hazard, Sheet
from fracas.engine.model.state import AbilityIndex, Creature, Effect, Mark, Table, TerrainOverlay
from fracas.engine.ruleset import Ruleset
from fracas.engine.state.codec import read_fields
from fracas.engine.state.scene import AnyScene, Policy, Scene
from fracas.engine.turns import arrivals
from fracas.errors import Fault, InputError, format_suggestion

MAX_COMBATANTS = 2_000


@dataclass(frozen=True, eq=False)
class Encounter:
    """A validated encounter. `fracas.load` makes one from a file."""

    ruleset: Ruleset[Any, Any]
    name: str
    options: Any
    extras: Any
    define: Definitions
    board: Board
    #: One per creature, each with a square.
    sheets: tuple[Sheet, ...]
    #: The encounter as plain JSON that needs no other file. A fight file keeps this.
    source: Mapping[str, Any] = field(default_factory=dict, repr=False)
    #: The doors that start open.
    layout: Layout = field(default_factory=Layout)
    #: An imported map's picture, and its media type.
    picture: tuple[bytes, str] | None = field(default=None, repr=False)
    #: Parses the input of `gm add` and `gm set` as in a file, with `like` and stock weapons.
    read_sheet: Callable[[Mapping[str, Any]], Sheet] | None = field(default=None, repr=False)
    #: The abilities in the ruleset's catalogue. A definition with the same id replaces one.
    stock: Definitions = field(default_factory=Definitions, repr=False)
    #: Problems in the file that do not prevent loading, such as a trait that nothing reads.
    warnings: tuple[Fault, ...] = field(default=(), repr=False)
    #: In a side's view under fog of war, the squares that it has explored. Otherwise None.
    explored: Region | None = field(default=None, repr=False)

    def is_unexplored(self, square: Square) -> bool:
        return self.explored is not None and not has_square(self.explored, square, self.board.width)

    @cached_property
    def features(self) -> dict[str, dict[str, Feature]]:
        """Built-in, stock and defined features, under the sheet's list that may name them."""
        sources = (self.ruleset.definitions, self.stock, self.define)
        return {
            kind: _index_definitions(*[getattr(source, kind) for source in sources])
            for kind in (*SHEET_LISTS, "conditions")
        }

    @cached_property
    def maneuvers(self) -> dict[str, Maneuver]:
        return _index_definitions(self.ruleset.definitions.maneuvers, self.define.maneuvers)

    @cached_property
    def catalog(self) -> Catalog:
        """The index of every ability that could occur. Odds needs it complete before the fight."""
        can_move_items = self.ruleset.creature.list_items is not Creature.list_items
        catalog = Catalog(self.features, self.ruleset.bonus_rule, can_move_items)
        for condition in (*self.ruleset.definitions.conditions, *self.define.conditions):
            catalog.find_index("conditions", condition.id)
        catalog.register_definitions((*self.maneuvers.values(), self.options, self.extras))
        for sheet in self.sheets:
            catalog.index_sheet(sheet)
        return catalog

    @cached_property
    def condition_indexes(self) -> dict[str, AbilityIndex]:
        find_index, empty = self.catalog.find_index, AbilityIndex()
        return {
            name: find_index("conditions", name) or empty for name in self.features["conditions"]
        }

    @cached_property
    def hazards(self) -> tuple[Hazard, ...]:
        """The engine's own hazards. A ruleset may define this key itself, and then runs them."""
        return tuple([hazard for hazard in self.extras.hazards or () if isinstance(hazard, Hazard)])

    @cached_property
    def sides(self) -> tuple[str, ...]:
        return tuple({s.side: 0 for s in self.sheets if s.side and not s.is_object})

    @cached_property
    def house_rules(self) -> frozenset[str]:
        """The ids of the core rules that have an option with a non-default value."""
        ruleset, values = self.ruleset, self.options.model_dump(mode="json", by_alias=True)
        if not self.options.model_fields_set:
            return frozenset()
        return frozenset(
            rule.id
            for rule in ruleset.rules_by_id.values()
            if rule.core
            for name, (default, _) in ruleset.get_rule_options(rule.id).items()
            if values[name] != default
        )

    @cached_property
    def cache(self) -> dict[Any, Any]:
        """A cache for values that tactics and rules derive from the encounter alone."""
        return {}

    @cached_property
    def rule_cache(self) -> dict[Any, Any]:
        """The kit's cache of rule results, separate from `cache` as it is cleared when full."""
        return {}

    def build_fixed_fields(self, sheet: Sheet) -> dict[str, Any]:
        return {
            "id": sheet.id,
            "name": sheet.title,
            "side": None if sheet.is_object else sheet.side,
            "space": sheet.space,
            "sheet": sheet,
            "sheet_index": self.catalog.index_sheet(sheet),
        }

    def get_prototype(self, sheet: Sheet) -> Creature:
        """Return a shared, read-only creature of `sheet` with no wounds or conditions."""
        if (key := ("fresh", sheet)) not in self.cache:
            unhurt_sheet = sheet.model_copy(update={"now": {}, "conditions": ()})
            self.cache[key] = self.build_creature(unhurt_sheet)
        creature: Creature = self.cache[key]
        return creature

    def build_creature(self, sheet: Sheet) -> Creature:
        """Return the creature of `sheet` in its starting state."""
        creature_class = self.ruleset.creature
        creature = creature_class(
            **self.build_fixed_fields(sheet),
            at=sheet.at or (0, 0),
            hp=sheet.hp,
            hidden=sheet.hidden,
            initiative=sheet.initiative,
        )
        self.ruleset.equip(creature)
        arrivals.schedule_arrival(creature, 0)
        for name, value in read_fields(creature_class, sheet.now).items():
            setattr(creature, name, value)
        creature.set_effects((*creature.effects, *map(Effect, dict.fromkeys(sheet.conditions))))
        self.catalog.register_effects(creature.effects)
        return creature

    def build_scene(self) -> AnyScene:
        """Return the scene before initiative is rolled."""
        scene: AnyScene = Scene(self, map(self.build_creature, self.sheets), self._build_table())
        for creature in scene.creatures.values():
            self.ruleset.settle(scene, creature)
        return scene

    def _build_table(self) -> Table:
        table = Table(layout=self.layout)
        if resume := self.extras.resume:
            table.marks = tuple(sorted(Mark(**dict(entry)) for entry in resume.marks))
            for entry in resume.expiring:
                terrain = self.board.get_terrain(entry.square)
                before = replace(terrain, name=entry.terrain, fog=entry.fog, dark=entry.dark)
                table.overlays += (TerrainOverlay(entry.square, before, entry.round, entry.turn),)
        return table

    def get_tactics(self, name: str | None) -> Policy:
        """Return the tactics called `name`, or the ruleset's default for None."""
        classes = self.ruleset.all_tactics
        name = name.casefold() if name else self.ruleset.default_tactics
        if name not in classes:
            raise InputError(f"there are no tactics {name!r}{format_suggestion(name, classes)}")
        if (key := ("tactics", name)) not in self.cache:
            self.cache[key] = classes[name]()
        tactics: Policy = self.cache[key]
        return tactics

    def __getstate__(self) -> dict[str, Any]:
        """Omit the caches and the picture, which workers do not need."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__} | {"picture": None}


def _index_definitions[T: (Feature, Maneuver)](*groups: Iterable[T]) -> dict[str, T]:
    return {definition.id: definition for group in groups for definition in group}
