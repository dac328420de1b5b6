"""Base classes of common verbs. A ruleset subclasses each with its own numbers and rule."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

from fracas.engine.abilities.modifiers import adjusted_number
from fracas.engine.actions.attempt import Aim, Attempt, Objections, Purpose, spoken
from fracas.engine.choices.forms import find_action_objection
from fracas.engine.events.log import Log
from fracas.engine.model.actions import CREATURE, WAYPOINTS, Action, Param, Targets
from fracas.engine.model.costs import Cost, Distance
from fracas.engine.model.schema import Maneuver
from fracas.engine.model.sheet import Options
from fracas.engine.model.state import Creature, Effect
from fracas.engine.state.conditions import find_effect, lift
from fracas.engine.state.movement import Path, plan_move, queue_move
from fracas.engine.state.scene import AnyScene, Scene
from fracas.errors import IllegalAction
from fracas.kit.budget import cost_of
from fracas.kit.inventory import on_the_ground, take_up, within_grasp

WEAPON = Param("weapon", "Which weapon.", choices=lambda _, a: [w.id for w in a.sheet.weapons])


class PlainVerb[C: Creature, O: Options](Attempt[C, O]):
    """Its cost, name and heading are attributes: of the class, or set in `read` for one form."""

    #: The action that it takes.
    takes = "free"
    #: The display name, if it differs from the verb's name.
    title = ""
    #: Its heading, after the actor's name: "stands up". Without one it has no heading.
    does = ""

    def form_name(self) -> str:
        return self.title or spoken(self.name)

    def cost(self) -> Cost:
        return cost_of(self.takes)

    def announce(self, log: Log) -> None:
        if self.does:
            log.heading(self.rule, f"{self.actor} {self.does}")


# The next three do not extend `PlainVerb`, which would override the cost, name and heading from
# a game's own base class. A game may list `PlainVerb` after them among its bases.


class MoveVerb[C: Creature, O: Options](Attempt[C, O]):
    """A move through waypoints, as far as `stride` allows. It takes the ruleset's `move_cost`."""

    name, kind, targets = "move", "move", WAYPOINTS
    #: Its heading, after the actor's name.
    does = "moves"
    aim: Aim = "path"

    def stride(self) -> int:
        """Return the maximum distance in half squares; by default, from the sheet's `speed`."""
        sheet: Any = self.actor.sheet
        return 2 * max(0, adjusted_number(self.scene, self.actor, "speed", sheet.speed))

    def get_stride_rule(self) -> str:
        """Return the id of the rule to cite when the path is too long."""
        return "board.move"

    def plan_path(self) -> Path:
        """Return the path. Raise `IllegalAction` if it is blocked or too long."""
        return plan_move(self.scene, self.action, self.stride(), self.get_stride_rule())

    @cached_property
    def path(self) -> Path:
        return self.plan_path()

    def aim_objections(self) -> Objections:
        self.path = self.plan_path()
        return ()

    def cost(self) -> Cost:
        return self.scene.ruleset.move_cost

    def distances(self) -> Sequence[Distance]:
        return (Distance(self.stride(), self.cost()),)

    def provokes(self) -> Sequence[C]:
        scene, mover = self.scene, self.actor
        steps = pairwise((mover.at, *self.path))
        attackers = (*scene.ruleset.provokes(scene, mover, *step) for step in steps)
        return list(dict.fromkeys(attackers))

    def announce(self, log: Log) -> None:
        log.heading(self.rule, f"{self.actor} {self.does}")

    def effect(self) -> None:
        queue_move(self.scene, self.actor, self.path)


MANEUVER_KIND = Param(
    "kind", "Which maneuver.", choices=lambda scene, _: scene.encounter.maneuvers, required=True
)


class ManeuverVerb[C: Creature, O: Options](Attempt[C, O]):
    """One form for each maneuver that the game or the encounter defines, named by `kind=`."""

    name, kind, targets = "maneuver", "attack", CREATURE
    aim: Aim = "enemy"
    #: The action that a maneuver takes, unless its definition names another.
    usual_action: str
    maneuver: Maneuver

    @classmethod
    def forms(cls, scene: Scene[C, O], actor: C) -> Iterable[Action]:
        return [cls.form(actor, kind=name) for name in scene.encounter.maneuvers]

    def read(self) -> None:
        self.maneuver = self.scene.encounter.maneuvers[self.action.get("kind")]

    def form_name(self) -> str:
        return spoken(self.maneuver.id)

    def is_disarm_only(self) -> bool:
        """Return whether every effect disarms, so that the target must hold something."""
        effects = self.maneuver.effects
        return bool(effects) and all(effect.disarm for effect in effects)

    def cost(self) -> Cost:
        maneuver = self.maneuver
        return cost_of(maneuver.action or self.usual_action, use=maneuver.id, uses=maneuver.uses)


class PickUpVerb[C: Creature, O: Options](Attempt[C, O]):
    """One form for each of the actor's weapons on the ground, named as a word or by `weapon=`."""

    name, targets = "pick-up", Targets(0, 1, words=on_the_ground)
    weapon: str

    @classmethod
    def forms(cls, scene: Scene[C, O], actor: C) -> Iterable[Action]:
        return [cls.form(actor, weapon) for weapon in within_grasp(scene, actor)]

    def read(self) -> None:
        action, reachable = self.action, within_grasp(self.scene, self.actor)
        self.weapon = action.get("weapon") or action.get_word() or next(iter(reachable), "")
        if self.weapon not in reachable:
            subject = f"the {self.weapon} does not lie" if self.weapon else "no dropped weapon lies"
            raise IllegalAction(self.rule, f"{subject} within {self.actor}'s grasp")

    def form_name(self) -> str:
        return f"Pick up the {self.weapon}"

    def announce(self, log: Log) -> None:
        log.heading(self.rule, f"{self.actor} picks up the {self.weapon}")

    def effect(self) -> None:
        take_up(self.scene, self.actor, self.weapon)


class StandVerb[C: Creature, O: Options](PlainVerb[C, O]):
    """Ends the condition `prone`."""

    name, does = "stand", "stands up"

    def read(self) -> None:
        if "prone" not in self.actor.conditions:
            raise IllegalAction(self.rule, f"{self.actor} is not prone")

    def effect(self) -> None:
        lift(self.scene, self.actor, "prone", self.rule)


class EscapeVerb[C: Creature, O: Options](PlainVerb[C, O]):
    """An attempt to get out of a hold. Its target, if it has one, is whoever holds the actor."""

    name, targets, does = "escape", Targets(0, 1, creatures=True), "tries to escape"
    #: The condition that a hold imposes.
    condition: str
    hold: Effect

    def read(self) -> None:
        if not (hold := find_effect(self.actor, self.condition)):
            raise IllegalAction(self.rule, f"{self.actor} is not {self.condition}")
        self.hold = hold

    def purpose(self) -> Purpose:
        return Purpose("to get free", loses=self.condition)


def if_allowed(scene: AnyScene, action: Action) -> Action | None:
    """Return `action`, or None if its verb has an objection. For basic tactics."""
    return None if find_action_objection(scene, action) else action
