"""The attack that an ability makes with its own damage."""

from fracas.board import Square, compute_gap
from fracas.engine.abilities.attack import Attack
from fracas.engine.abilities.invocation import AbilityAttack
from fracas.engine.actions.attempt import Attempt, Objections
from fracas.engine.actions.targeting import find_line_objection, standing_at
from fracas.engine.model.actions import Action
from fracas.engine.model.costs import Objection
from fracas.engine.model.sheet import Options
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import Scene


class AbilityAttempt[C: Creature, O: Options](Attempt[C, O]):
    """A ruleset's `ability_attempt`. The ability has its own cost, heading and range check.

    A game lists this class after its own attack verb among the bases, and its `read` declares the
    attack from `self.ability`. By default, it calls `Terms.power_attack`.
    """

    name, rule = "attack", "homebrew.action"

    def __init__(
        self, scene: Scene[C, O], action: Action, ability: AbilityAttack, at: Square | None = None
    ) -> None:
        self.ability = ability
        super().__init__(scene, action, at)

    def get_target(self) -> C:
        """Return the creature that the action names, or the actor if it is a form."""
        if not self.action.targets:
            return self.actor
        return standing_at(self.scene, self.action.targets[0], self.rule)

    def attack(self) -> Attack:
        name, _, kind, dice, definition, *_ = self.ability
        attack = Attack(self.actor, self.get_target(), (kind,), name, definition.traits)
        return attack.knowing(dice=dice, damage_type=definition.type)

    def aim_objections(self) -> Objections:
        actor, target, ability = self.actor, self.get_target(), self.ability
        if ability.area:
            return
        needs_adjacency = ability.kind == "melee" and ability.range is None
        if needs_adjacency and compute_gap(self.at, target.at, actor.space, target.space) > 1:
            yield Objection(self.rule, f"{target} is out of reach")
        yield find_line_objection(self.scene, actor, self.at, target, self.rule)

    def effect(self) -> None:
        ability, terms = self.ability, self.scene.ruleset.terms
        terms.power_attack(
            self.scene, self.attack(), ability.dice, ability.definition, ability.rule
        )
