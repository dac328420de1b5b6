"""The turn, conditions, and the verbs that are not attacks."""

from fracas import kit
from fracas.engine import Cost, Objection, Objections
from fracas.rules.dodge_parry.sheet import DodgeParryCreature, DodgeParryOptions, Scene

ATTACK, MOVE = Cost(("attack",)), Cost(("move",))


class DodgeParryBudget(kit.Budget[DodgeParryCreature, DodgeParryOptions]):
    """dp.turn: one move and one attack, and the attack can be traded for a second move."""

    def condition_objection(
        self, scene: Scene, creature: DodgeParryCreature, cost: Cost
    ) -> Objection | None:
        """dp.conditions: the staggered get a move or an attack, not both."""
        if "staggered" in creature.conditions and len(creature.actions) < len(self.turn):
            return Objection("dp.conditions", f"{creature} is staggered, and has acted already")
        return None


TURN = DodgeParryBudget(("attack", "move"), "dp.turn")


class DodgeParryMove(kit.MoveVerb[DodgeParryCreature, DodgeParryOptions]):
    """Move up to your speed."""

    rule = "dp.turn"

    def stride(self) -> int:
        """dp.conditions: slowed is half speed, in whole squares."""
        speed = super().stride() // 2
        return 2 * (speed // 2 if "slowed" in self.actor.conditions else speed)

    def get_stride_rule(self) -> str:
        return "dp.conditions" if "slowed" in self.actor.conditions else "board.move"

    def objections(self) -> Objections:
        if "grappled" in self.actor.conditions:
            yield Objection("dp.conditions", f"{self.actor} is grappled, and cannot move")


class DodgeParryStand(kit.StandVerb[DodgeParryCreature, DodgeParryOptions]):
    """Stand up."""

    rule, takes = "dp.turn", "move"


class DodgeParryPickUp(
    kit.PickUpVerb[DodgeParryCreature, DodgeParryOptions],
    kit.PlainVerb[DodgeParryCreature, DodgeParryOptions],
):
    """Pick up your weapon from beside you."""

    rule, takes, params = "dp.maneuver-kinds", "move", (kit.WEAPON,)

    def effect(self) -> None:
        super().effect()
        self.actor.held = self.weapon
