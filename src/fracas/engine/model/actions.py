"""Verbs as a ruleset declares them, and actions as people and tactics take them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from fracas.board import Square, format_square
from fracas.engine.model.records import optimize_replace
from fracas.engine.model.state import Creature

if TYPE_CHECKING:
    from fracas.engine.actions.attempt import Attempt
    from fracas.engine.state.scene import AnyScene

Target = Creature | Square | str
Value = str | int | bool | Fraction
Params = tuple[tuple[str, Value], ...]
Words = tuple[str, ...] | Callable[["AnyScene", Any], Iterable[str]]


@dataclass(frozen=True, eq=False)
class Param:
    """A `key=value` that a verb takes. `choices` may depend on the scene and the actor.

    A `list` is choices with commas between; `exact` is a number that need not be an integer.
    """

    name: str
    help: str
    kind: Literal["choice", "list", "number", "exact", "flag", "text"] = "choice"
    choices: Words = ()
    required: bool = False
    least: int = -1000
    most: int = 1000
    #: The GM's call, not the actor's choice: players cannot give it, and advice leaves it alone.
    ruling: bool = False


@dataclass(frozen=True)
class Targets:
    """What may follow a verb: creatures, squares, or `words` of its own."""

    least: int = 0
    most: int = 0
    creatures: bool = False
    squares: bool = False
    words: Words = ()


NO_TARGET = Targets()
CREATURE = Targets(1, 1, creatures=True)
ANYTHING = Targets(1, 1, creatures=True, squares=True)
WAYPOINTS = Targets(1, 500, creatures=True, squares=True)
BONUS = Param("bonus", "A situational modifier to the roll: a number or dice.", "number")


@dataclass(frozen=True, kw_only=True)
class Verb:
    """Something that a creature can do. `declare` makes one from a subclass of `Attempt`."""

    name: str
    attempt: type[Attempt[Any, Any]]
    help: str
    rule: str
    targets: Targets = NO_TARGET
    params: tuple[Param, ...] = ()
    kind: Literal["attack", "move", "other"] = "other"
    any_time: bool = False
    #: The GM's call, not the actor's choice: players cannot use the verb, and tactics never do.
    ruling: bool = False

    @property
    def is_tactical(self) -> bool:
        """False for fleeing, surrender, delay and a `ruling`, which tactics never evaluate."""
        return not self.ruling and self.attempt.is_tactical

    def is_available_to(self, side: str | None) -> bool:
        """Whether a player of `side` may use the verb. `None` is the GM."""
        return side is None or not self.ruling


@optimize_replace
class Action(NamedTuple):
    """A parsed `ACTOR VERB [TARGET…] [key=value…]`. `str` formats it as a command."""

    actor: Creature
    verb: str
    targets: tuple[Target, ...] = ()
    params: Params = ()

    def get(self, name: str) -> Any:
        """Return the value of the parameter `name`, or None."""
        for key, value in self.params:
            if key == name:
                return value
        return None

    def get_number(self, name: str, default: int = 0) -> int:
        value = self.get(name)
        # Dice that were given as a bonus count for nothing until they are rolled.
        is_dice = name == "bonus" and isinstance(value, str) and "d" in value
        return default if value is None or is_dice else int(value)

    def creature(self, index: int = 0) -> Any:
        """Return the target at `index`, which the verb declared to be a creature."""
        return self.targets[index]

    def get_word(self) -> str | None:
        """Return the first target, if it is one of the verb's own words."""
        return self.targets[0] if self.targets and isinstance(self.targets[0], str) else None

    def get_square(self, index: int = 0) -> Square:
        """Return the square of the target at `index`; for a creature, its top-left one."""
        return get_target_square(self.targets[index])

    def __str__(self) -> str:
        words = [self.actor.id, self.verb, *map(_format_target, self.targets)]
        return " ".join(words + [f"{key}={_format_value(value)}" for key, value in self.params])


def action(actor: Creature, verb: str, *targets: Target, **params: Value | None) -> Action:
    """Build an action, omitting each parameter that is None."""
    pairs = tuple([(key, value) for key, value in params.items() if value is not None])
    return Action(actor, verb, targets, pairs)


def accepts_dice(verb: Verb, name: str) -> bool:
    """gm.bonus: a `bonus=` that is a number may be dice instead."""
    return name == "bonus" and any(p.name == name and p.kind == "number" for p in verb.params)


def get_target_square(target: Target) -> Square:
    if isinstance(target, str):
        raise TypeError(f"target must be a creature or a square, not the word {target!r}")
    return target if isinstance(target, tuple) else target.at


def list_words(words: Words, scene: AnyScene, actor: Creature) -> tuple[str, ...]:
    return words if isinstance(words, tuple) else tuple(words(scene, actor))


def _format_target(target: Target) -> str:
    if isinstance(target, Creature):
        return target.id
    return target if isinstance(target, str) else format_square(target)


def _format_value(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = str(value)
    return f'"{text}"' if " " in text or not text else text


def rebind_action(scene: AnyScene, action: Action) -> Action:
    """Return `action` with its creatures replaced by those of `scene`."""
    creatures = scene.creatures
    targets = [creatures[t.id] if isinstance(t, Creature) else t for t in action.targets]
    return Action(creatures[action.actor.id], action.verb, tuple(targets), action.params)
