"""One use of an ability, and what its attacks inherit from the action that invoked it."""

from typing import NamedTuple

from fracas.board import Square
from fracas.dice import Dice
from fracas.engine.abilities.evaluation import FormulaScope
from fracas.engine.model.actions import Params
from fracas.engine.model.effect_definitions import FreeAttack


class AbilityArea(NamedTuple):
    """The `squares` that an ability fills, from the `space` squares each way at `origin`."""

    origin: Square
    squares: tuple[Square, ...]
    space: int
    #: The radius of a burst, in the game's unit. None for a cone or a line.
    radius: int | None
    #: The action's `range`, in the game's unit, if it has one.
    range: int | None = None


class Invocation(NamedTuple):
    """The arguments of the verb `use`, as the effects of its ability read them."""

    #: The parameters that its attacks take, such as `bonus`.
    params: Params = ()
    #: The action's `range`, where it names creatures.
    range: int | None = None
    area: AbilityArea | None = None
    #: The square that was named in place of a creature that the user cannot see.
    guessed_square: Square | None = None


class AbilityUse(NamedTuple):
    """One use of an ability. The scope's owner is its user, if any, and its other the target."""

    name: str
    rule: str
    scope: FormulaScope
    #: None unless the ability is an action.
    invocation: Invocation | None = None

    def replace_target(self, target: object) -> AbilityUse:
        return self._replace(scope=self.scope._replace(other=target))


class AbilityAttack(NamedTuple):
    """An attack that has its own damage. It takes the place of a weapon in the game's rules."""

    name: str
    rule: str
    #: One of the ruleset's `attack_kinds`.
    kind: str
    dice: Dice
    definition: FreeAttack
    #: In the game's unit. None is the default reach in melee, and otherwise no limit.
    range: int | None
    area: AbilityArea | None
