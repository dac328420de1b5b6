"""Targeting checks and modifiers shared by most attacks."""

from typing import Any

from fracas.board import Square, format_square
from fracas.engine.model.actions import Action, Target
from fracas.engine.model.costs import Objection
from fracas.engine.model.modifiers import Modifier, Modifiers
from fracas.engine.model.sheet import Options
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene, Scene
from fracas.errors import IllegalAction


def situational(action: Action) -> Modifiers:
    """gm.bonus: return the action's `bonus=` as modifiers."""
    bonus = action.get("bonus")
    if isinstance(bonus, str):  # Dice are still to be rolled, which `roll_check` does.
        return (Modifier(0, bonus, "gm.bonus"),)
    return (Modifier(bonus, "situational", "gm.bonus"),) if bonus else ()


def find_line_objection(
    scene: AnyScene, attacker: Creature, at: Square, target: Creature, rule: str
) -> Objection | None:
    """Return an objection if `target` is the attacker, or out of sight or effect from `at`."""
    if target is attacker:
        return Objection(rule, f"{attacker} cannot attack itself")
    view = scene.board.view(at, target.at, attacker.space, target.space)
    if not view.sight:
        return Objection("board.sight", f"{attacker} cannot see {target}")
    if not view.effect:
        return Objection("board.effect", f"{attacker} has no line of effect to {target}")
    return None


def standing_at[C: Creature, O: Options](scene: Scene[C, O], target: Target, rule: str) -> C:
    """Return the creature `target`, or the visible creature on the square `target`."""
    if not isinstance(target, tuple):
        creature: Any = target
        return scene.creatures[creature.id]
    if not (occupants := [occupant for occupant in scene.within([target]) if not occupant.hidden]):
        raise IllegalAction(rule, f"there is nobody to attack at {format_square(target)}")
    return occupants[0]
