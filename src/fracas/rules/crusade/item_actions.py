"""An item that has an `action` goes through the verb `use`, whichever verb applies it."""

from fracas import engine
from fracas.board import Square
from fracas.engine import Action, Attempt
from fracas.errors import IllegalAction
from fracas.rules.crusade import gear
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.sheet import format_item_names
from fracas.rules.crusade.state import CrusadeCreature, Scene

type ItemUse = Attempt[CrusadeCreature, CrusadeOptions]


def is_worn(scene: Scene, item: str) -> bool:
    """Whether `item` is an ability with no action, such as a helmet, and so needs no hand."""
    ability = scene.catalog.find_ability("items", format_item_names(item))
    return bool(ability and not (ability.feature.action or gear.find_item_maneuver(scene, item)))


def build_action(scene: Scene, user: CrusadeCreature, item: str) -> Action | None:
    """Return the `use` of `item` without targets, or None if the item has no action."""
    ability = scene.catalog.find_ability("items", format_item_names(item))
    has_own_rule = gear.find_weapon(scene, user, item) or gear.find_item_maneuver(scene, item)
    if has_own_rule or not (ability and ability.feature.action):
        return None
    if not gear.is_carrying(scene, user, item):
        raise IllegalAction("cr.ready", f"{user} must first pick up the {format_item_names(item)}")
    return engine.action(user, "use", ability.feature.id)


def build_item_use(
    scene: Scene, action: Action, *targets: engine.Target, at: Square | None = None
) -> ItemUse:
    """Return the attempt of `action`, with `targets` added to those that it has."""
    attempt_type = scene.ruleset.verbs_by_name[action.verb].attempt
    return attempt_type(scene, action._replace(targets=action.targets + targets), at)


def apply_use(scene: Scene, use: ItemUse) -> None:
    """Announce `use` and queue its effects. The caller has checked it, and paid its actions."""
    if scene.log:
        use.announce(scene.log)
    use.effect()
