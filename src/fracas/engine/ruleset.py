"""The `Ruleset` base class: its declarations, and the hooks that the engine calls."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property
from importlib.metadata import EntryPoints, entry_points
from importlib.resources import files
from sys import modules
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from fracas.board import BOARD_RULES, Square
from fracas.engine.abilities.effects.dispatch import inflict
from fracas.engine.abilities.opt_ins import WITH
from fracas.engine.abilities.terms import Terms
from fracas.engine.abilities.triggers import trigger
from fracas.engine.actions.ability_attempt import AbilityAttempt
from fracas.engine.actions.attempt import Objections
from fracas.engine.model.actions import Action, Verb
from fracas.engine.model.columns import Column
from fracas.engine.model.costs import Cost, Objection
from fracas.engine.model.schema import Definitions
from fracas.engine.model.sheet import Extras, Hazard, Options, Sheet
from fracas.engine.model.state import Cause, Creature
from fracas.engine.state.conditions import soak
from fracas.engine.state.displacement import move_to_free_square
from fracas.engine.state.scene import Policy, Scene
from fracas.engine.turns import shared_verbs, turn_order
from fracas.errors import InputError, format_suggestion, join_words
from fracas.rule_text import Rule

if TYPE_CHECKING:
    from fracas.engine.encounter import Encounter

ENTRY_POINT_GROUP = "fracas.rulesets"
FaultPath = tuple[str | int, ...]

SHARED_RULES = (
    *BOARD_RULES,
    Rule("gm.ruling", True, "The GM may change any creature, square or turn at any time."),
    Rule("gm.force", True, "The GM may allow an action that a rule forbids."),
    Rule("gm.bonus", True, "Any roll takes a situational modifier, given as bonus=N."),
    Rule("homebrew.modifier", True, "A defined modifier counts whenever its `when` holds."),
    Rule("homebrew.effect", True, "Defined effects happen in the order written."),
    Rule("homebrew.uses", True, "What has limited uses stops working when they are spent."),
    Rule("homebrew.opt-in", True, "An opt-in counts in the one action that names it in with=."),
    Rule("homebrew.action", True, "An ability that is an action has its own cost and targets."),
    Rule("homebrew.test", True, "A creature may test a skill, characteristic or save at any time."),
    Rule("homebrew.chain", True, "Abilities set each other off at most 12 times in a row."),
    Rule("homebrew.stock", False, "A stock ability works as the ruleset's catalogue defines it."),
)


#: Tactics that every ruleset has unless it overrides the name. `fracas.tactics` registers them.
SHARED_TACTICS: dict[str, type[Policy]] = {}


class ActionBudget(Protocol):
    """Checks and pays costs from a creature's actions. `kit.Budget` implements it."""

    def find_objection(self, scene: Any, creature: Any, cost: Cost) -> Objection | None: ...
    def pay_cost(self, scene: Any, creature: Any, cost: Cost) -> None: ...


class Ruleset[C: Creature, O: Options](ABC):
    """A game. Its package exports one instance through the `fracas.rulesets` entry points."""

    name: ClassVar[str]
    summary: ClassVar[str]
    sheet: ClassVar[type[Sheet]]
    creature: ClassVar[type[Creature]]
    options: ClassVar[type[Options]] = Options
    extras: ClassVar[type[Extras]] = Extras
    rules: ClassVar[tuple[Rule, ...]]
    verbs: ClassVar[tuple[Verb, ...]]
    tactics: ClassVar[Mapping[str, type[Policy]]]
    #: The budget that pays each verb's cost, and the cost of a plain move or of a door.
    budget: ClassVar[ActionBudget]
    move_cost: ClassVar[Cost] = Cost(("move",))
    #: Built-in feats, talents, items, conditions and maneuvers, as `define` would give them.
    builtins: ClassVar[Mapping[str, Any]] = {}
    #: What a bonus's `to` and a predicate's `kind` may be, and an effect's damage `type`.
    bonus_targets: ClassVar[tuple[str, ...]] = ("attack", "damage")
    attack_kinds: ClassVar[tuple[str, ...]] = ("melee", "ranged")
    #: What a defined maneuver's `action` and `defense` may be. None leaves them unchecked.
    maneuver_actions: ClassVar[tuple[str, ...] | None] = None
    maneuver_defenses: ClassVar[tuple[str, ...] | None] = None
    #: Its vocabulary for abilities: numbers, counters, tests and the facts of an attack.
    terms: ClassVar[Terms[Any, Any]] = Terms()
    #: How an ability's own attack goes through the rules of the game's attack verb.
    ability_attempt: ClassVar[type[AbilityAttempt[Any, Any]]] = AbilityAttempt
    #: The rules cited for a sheet's own `bonuses`, for turns, and for going down.
    bonus_rule: ClassVar[str] = "homebrew.modifier"
    turn_rule: ClassVar[str] = "board.turns"
    down_rule: ClassVar[str] = "board.turns"
    #: Whether the members of a side act in any order. `order_turns` must then group them.
    by_side: ClassVar[bool] = False
    #: The creature's fields that last from one fight to the next.
    carried: ClassVar[tuple[str, ...]] = ("hp",)
    #: The creature's fields that a rest resets.
    rested: ClassVar[tuple[str, ...]] = ("hp",)
    #: The built-in conditions that outlast a fight. All defined ones do.
    lasting_conditions: ClassVar[tuple[str, ...]] = ()
    #: The conditions that the surprised have until their first turn.
    when_surprised: ClassVar[tuple[str, ...]] = ()
    #: Whether its own rules say what the condition `surprised` costs, in place of board.surprise.
    has_surprise_rule: ClassVar[bool] = False
    #: The headings and notation of the game's own stat sheets, for rosters.
    columns: ClassVar[tuple[Column, ...]] = ()
    #: The subclass of `kit.StatBlock` that `fracas import` uses, if any.
    stat_blocks: ClassVar[type[Any] | None] = None
    #: The headings of the sheet on a screen, each with its fields: {"Defenses": "hp armor"}.
    sheet_groups: ClassVar[Mapping[str, str]] = {}
    #: The names that its rules give to `scene.tally`.
    tallies: ClassVar[tuple[str, ...]] = ()

    # Setting up

    def check(self, sheet: Any, encounter: Encounter) -> Iterable[tuple[FaultPath, str]]:
        """Yield (path, message) for faults in `sheet` that depend on the rest of `encounter`."""
        return ()

    def check_encounter(self, encounter: Encounter) -> Iterable[tuple[FaultPath, str]]:
        """Yield (path from the root, message) for faults in options, extras and definitions."""
        allowed = {"action": self.maneuver_actions, "defense": self.maneuver_defenses}
        for index, maneuver in enumerate(encounter.define.maneuvers):
            for field, words in allowed.items():
                if words and getattr(maneuver, field) not in (None, *words):
                    path = ("define", "maneuvers", index, field)
                    yield path, f"the {field} is {join_words(words)}"

    def equip(self, creature: C) -> None:
        """Initialize the fields that derive from the sheet: the weapon in hand, full magazines."""

    def refit(self, creature: C, old: Any) -> None:
        """Repair the fields that no longer fit after the GM replaced the sheet `old`."""
        if getattr(old, "weapons", None) is not None:
            before, after = (s.to_data().get("weapons") for s in (old, creature.sheet))
            if before != after:
                self.equip(creature)

    # Turns

    @abstractmethod
    def initiative(self, scene: Scene[C, O], creature: C) -> int:
        """Roll, log and return the initiative of `creature`."""

    def order_turns(self, scene: Scene[C, O]) -> None:
        """Set `scene.table.order`, at once or through steps."""
        turn_order.order_by_initiative(scene)

    @abstractmethod
    def refresh(self, scene: Scene[C, O], creature: C) -> None:
        """Give `creature` the actions of a new turn. It rolls nothing."""

    def turn_starts(self, scene: Scene[C, O], creature: C) -> None:
        """Called as a turn starts, after `refresh`."""

    def turn_ends(self, scene: Scene[C, O], creature: C) -> None:
        """Called as a turn ends, before effects expire."""

    def round_ends(self, scene: Scene[C, O]) -> None:
        """Called after the last turn of a round. It rolls nothing."""

    def objections(self, scene: Scene[C, O], creature: C, verb: Verb) -> Objections:
        """Yield what the creature's state forbids, for any verb but `begin` and `end`."""
        return ()

    @cached_property
    def has_state_objections(self) -> bool:
        """Whether the ruleset overrides `objections`. If not, actions skip the call."""
        return type(self).objections is not Ruleset.objections

    # Movement. `mode` is whatever the verb gave to `queue_move`, or `FORCED`.

    def provokes(self, scene: Scene[C, O], creature: C, at: Square, to: Square) -> list[C]:
        """Return the creatures that could attack an ordinary move from `at` to `to`."""
        return []

    def parting_attack(self, scene: Scene[C, O], attacker: C, target: C) -> None:
        """Resolve the attack of a creature from `provokes` on a `target` that leaves the map."""

    def stride(self, scene: Scene[C, O], creature: C) -> int:
        """Return how far a plain `move` may go now, in half squares; 0 if it is barred."""
        move, max_stride = self.verbs_by_name["move"].attempt(scene, Action(creature, "move")), 0
        if not move.find_form_objection():
            for index, (stride, cost, _) in enumerate(move.distances()):
                # The form's own cost, which has just been checked, is that of the first distance.
                if not index or not move.find_cost_objection(cost):
                    max_stride = stride
        return max_stride

    def can_move(self, scene: Scene[C, O], creature: C, mode: Any) -> bool:
        """Whether an interrupted move continues."""
        return creature.up

    def leaving(self, scene: Scene[C, O], creature: C, to: Square, mode: Any) -> Hashable:
        """Return the next mode, before each square of a move. Steps queued here interrupt it."""
        return mode  # type: ignore[no-any-return]

    def entered(self, scene: Scene[C, O], creature: C, left: Square, mode: Any) -> None:
        """Called after each square of a move, forced or not."""

    # Damage

    def damage(self, scene: Scene[C, O], target: C, amount: int, cause: Cause) -> None:
        """Apply final damage, after all reductions, from an attack or from the GM."""
        scene.hurt(target, amount, cause.source)
        unabsorbed = soak(scene, target, amount, cause.rule) if target.temp_hp else amount
        old_hp = target.hp
        target.hp = max(0, old_hp - unabsorbed)
        if log := scene.log:
            log.damage(target, cause.rule, "hp", amount, old_hp)
        self.settle(scene, target)

    def suffer(self, scene: Scene[C, O], target: C, amount: int, cause: Cause) -> None:
        """Apply the damage of a defined effect. Override it to add resistance."""
        self.damage(scene, target, amount, cause)

    def hazard_strikes(self, scene: Scene[C, O], hazard: Any, target: C) -> None:
        """board.hazard: apply the hazard's effects to `target`."""
        if log := scene.log:
            log.heading("board.hazard", f"The {hazard.id} strikes {target}")
        inflict(scene, hazard.effects, None, target, "board.hazard", hazard.id)

    def heal(self, scene: Scene[C, O], target: C, amount: int, cause: Cause) -> None:
        old_hp = target.hp
        target.hp = max(old_hp, min(target.sheet.hp, old_hp + amount))
        if log := scene.log:
            log.healing(target, cause.rule, "hp", amount, old_hp)
        self.settle(scene, target)

    def disarm(self, scene: Scene[C, O], target: C, rule: str) -> None:
        """Make `target` drop its weapon, if the game allows that."""

    def is_up(self, scene: Scene[C, O], creature: C) -> bool:
        return creature.hp > 0

    def settle(self, scene: Scene[C, O], creature: C) -> None:
        """Update `up` from the creature's numbers. GM verbs also call it."""
        if (up := self.is_up(scene, creature)) != creature.up:
            creature.up = up
            if up and creature.status == "dying":
                creature.status = "fighting"
            if log := scene.log:
                state = "up" if up else "down"
                log.say(self.down_rule, state, f"{creature} is {state}")
            if up:
                move_to_free_square(scene, creature)
            else:
                trigger(scene, creature, "down")

    def tidy(self, scene: Scene[C, O]) -> None:
        """After a GM verb, end invalid states, such as a grapple with a removed creature."""

    # Display

    def conditions(self, creature: C) -> list[str]:
        """Return the conditions that anyone can see, and that odds reports."""
        down_conditions = ["down", "dying"] if creature.status == "dying" else ["down"]
        return sorted(creature.conditions) + ([] if creature.up else down_conditions)

    def is_noun_condition(self, name: str) -> bool:
        """Whether a summary says "gains", not "is now", for a `name` that `conditions` derives."""
        return False

    def describe(self, scene: Scene[C, O], creature: C) -> dict[str, str | int]:
        """Return key statistics for the creature's own side: defenses, weapon, ammunition."""
        return {}

    def ammunition(self, creature: C) -> dict[str, int]:
        """Return the shots left in each weapon that has limited ammunition, by id."""
        return {}

    def zones(self, scene: Scene[C, O]) -> Iterable[tuple[str, C | None, Iterable[Square]]]:
        """Return (label, owner, squares) for each area to draw: a kill zone, a hazard."""
        return [(hazard.id, None, hazard.squares) for hazard in scene.encounter.hazards]

    def explored_extras(self, extras: Any, explored: Callable[[Square], bool]) -> Any:
        """Return `extras` without what lies under fog of war, for a player's previews."""
        hazards = [hazard for hazard in extras.hazards or () if isinstance(hazard, Hazard)]
        if not hazards:
            return extras
        explored_hazards = [
            hazard.model_copy(update={"squares": squares})
            for hazard in hazards
            if (squares := tuple(filter(explored, hazard.squares)))
        ]
        return extras.model_copy(update={"hazards": tuple(explored_hazards)})

    def sees_through_smoke(self, options: O) -> bool:
        """Whether a creature behind smoke can be targeted, so that fog of war must show it."""
        return False

    def forecast(self, scene: Scene[C, O], creature: C) -> Mapping[str, int | Fraction]:
        """Return statistics of `creature` after an action. Odds reports the mean of each."""
        return {}

    # Derived from the declarations

    @cached_property
    def verbs_by_name(self) -> dict[str, Verb]:
        declared = {verb.name: _add_opt_in_param(verb) for verb in self.verbs}
        shared = shared_verbs.declare_shared_verbs(self.by_side)
        return declared | {verb.name: verb for verb in shared if verb.name not in declared}

    @cached_property
    def all_tactics(self) -> dict[str, type[Policy]]:
        """Its own tactics, and the planner as `smart` unless it has others of that name."""
        return {**self.tactics, **SHARED_TACTICS, **self.tactics}  # Its own are listed first.

    @property
    def default_tactics(self) -> str:
        """The name of the tactics for a creature whose sheet names none."""
        return "smart" if "smart" in self.tactics else "basic"

    @cached_property
    def rules_by_id(self) -> dict[str, Rule]:
        return {rule.id: rule for rule in (*self.rules, *SHARED_RULES)}

    @cached_property
    def default_rules(self) -> frozenset[str]:
        return frozenset(rule.id for rule in self.rules_by_id.values() if not rule.core)

    @cached_property
    def definitions(self) -> Definitions:
        return Definitions.model_validate(self.builtins)

    def get_rule_options(self, rule: str) -> dict[str, tuple[Any, str]]:
        """Return (default as JSON, description) for each option of `rule`, by name."""
        defaults = _dump_defaults(self.options)
        return {
            field.alias or name: (defaults[field.alias or name], field.description or "")
            for name, field in self.options.model_fields.items()
            if field.json_schema_extra == {"rule": rule}
        }

    def read_resource(self, name: str) -> str | None:
        """Return the text of the file `name` in the ruleset's package, or None."""
        if not (package := modules[type(self).__module__].__package__):
            return None
        file = files(package) / name
        return file.read_text(encoding="utf-8") if file.is_file() else None

    def __reduce__(self) -> tuple[Any, ...]:
        return load_ruleset, (self.name,)


def _add_opt_in_param(verb: Verb) -> Verb:
    if verb.kind != "attack" or any(param.name == WITH.name for param in verb.params):
        return verb
    return replace(verb, params=(*verb.params, WITH))


@cache
def _dump_defaults(options: type[Options]) -> dict[str, Any]:
    return options().model_dump(mode="json", by_alias=True)


@cache
def _load_entry_points() -> EntryPoints:
    return entry_points(group=ENTRY_POINT_GROUP)


def list_ruleset_names() -> tuple[str, ...]:
    """Return the names of the installed rulesets, without importing them."""
    return tuple(sorted(set(_load_entry_points().names)))


@cache
def load_ruleset(name: str) -> Ruleset[Any, Any]:
    key = name.strip().casefold().replace("_", "-").replace(" ", "-")
    for entry in _load_entry_points().select(name=key):
        ruleset: Ruleset[Any, Any] = entry.load()
        return ruleset
    hint = format_suggestion(key, list_ruleset_names())
    raise InputError(f"there is no ruleset {name[:80]!r}{hint}")
