"""The arguments of an effect handler."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from fracas.engine.abilities.evaluation import evaluate_dice
from fracas.engine.abilities.invocation import AbilityUse
from fracas.engine.model.formulas import Amount
from fracas.engine.model.modifiers import Modifier
from fracas.engine.model.records import optimize_replace
from fracas.engine.model.schema import EffectDefinition
from fracas.engine.model.state import Cause, Creature, Grant
from fracas.engine.state.scene import AnyScene


@dataclass(slots=True)
class InterruptChanges:
    """What effects do to the attack, the roll or the damage that they interrupt."""

    cancelled: bool = False
    reroll: bool = False
    #: What is added to the roll or the damage, and the modifiers for this attack, by bearer.
    added: list[Modifier] = field(default_factory=list)
    grants: list[tuple[str, Grant]] = field(default_factory=list)
    #: If this is the last addition to a roll: the outcome with 0, 1, 2… added.
    outcomes: tuple[Any, ...] = ()


@optimize_replace
class EffectContext(NamedTuple):
    """One `effect` as it is applied to `bearer`. `changes` is None unless it interrupts."""

    scene: AnyScene
    effect: EffectDefinition
    bearer: Creature
    use: AbilityUse
    changes: InterruptChanges | None = None

    @property
    def cause(self) -> Cause:
        return Cause(self.use.rule, self.use.name, self.use.scope.owner, self.effect.type)

    def roll_formula(self, formula: Amount | None, outcomes: tuple[Any, ...] = ()) -> int:
        """Return the total of `formula`, or 0. Odds merges totals with equal `outcomes`."""
        if not formula:
            return 0
        scene, _, bearer, use, _ = self
        dice = evaluate_dice(scene, formula, use.scope)
        if not dice.count:
            return dice.constant
        # A roll with no visible target would reveal a hidden creature.
        roller = bearer if bearer.hidden else use.scope.owner
        total = scene.sort(dice, roller, use.name, _get_min_equivalent_total, outcomes)
        if log := scene.log:
            total = log.rolls[-1].total
            log.roll(roller, use.rule, use.name)
        return total


def _get_min_equivalent_total(total: int, outcomes: tuple[Any, ...]) -> int:
    return outcomes.index(outcomes[total]) if 0 <= total < len(outcomes) else total
