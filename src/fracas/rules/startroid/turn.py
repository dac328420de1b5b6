"""st.turn: sides take turns, and each creature has a standard, a move and a minor action."""

from fracas import kit
from fracas.dice import parse
from fracas.engine import Cost, EndTurn, Param
from fracas.rules.startroid.field_types import ACTIONS
from fracas.rules.startroid.options import StartroidOptions
from fracas.rules.startroid.sheet import Scene, StartroidCreature

TURN = kit.Budget[StartroidCreature, StartroidOptions](ACTIONS, "st.turn")


def order_sides(scene: Scene) -> None:
    """Order the sides by their best initiative if the file gives any, else by a coin flip."""
    creatures = list(scene.creatures.values())
    has_initiative = any(creature.initiative is not None for creature in creatures)
    if has_initiative:
        creatures.sort(key=lambda c: (c.initiative is None, -(c.initiative or 0)))
    sides = list(dict.fromkeys(creature.side for creature in creatures if creature.side))
    if not has_initiative and len(sides) > 1 and scene.options.coin_flip:
        first = scene.roll(parse(f"d{len(sides)}"), None, "which side starts") - 1
        sides = sides[first:] + sides[:first]
        if log := scene.log:
            result = f"{sides[0]} goes first"
            log.roll(None, "st.turn", "coin", note=result, public=result)
    scene.table.order = tuple([c.id for side in sides for c in creatures if c.side == side])


def format_uses_left(creature: StartroidCreature, cost: Cost) -> str:
    """Return the label suffix for a limited-use `cost`, such as ', 2 left'."""
    if cost.uses is None:
        return ""
    return f", {max(0, cost.uses - kit.count_of(creature.used, cost.use))} left"


class StartroidMove(kit.MoveVerb[StartroidCreature, StartroidOptions]):
    """Move up to your speed."""

    rule = "st.turn"


class StartroidPickUp(
    kit.PickUpVerb[StartroidCreature, StartroidOptions],
    kit.PlainVerb[StartroidCreature, StartroidOptions],
):
    """Pick up your weapon from beside you."""

    rule, takes = "st.turn", "minor"


class StartroidEndTurn(EndTurn[StartroidCreature, StartroidOptions]):
    """End the turn, and roll its saves."""

    params = (Param("bonus", "A situational modifier to saves against ongoing damage.", "number"),)

    def get_bonus_target(self) -> str | None:
        return "save" if self.actor.ongoing else None
