"""saga.doors: a closed door is an object, and breaks open at 0 hit points."""

from functools import lru_cache
from typing import ClassVar

from fracas import kit
from fracas.board import Square
from fracas.rules.saga.creature import SagaCreature, Scene
from fracas.rules.saga.options import SagaOptions
from fracas.rules.saga.sheet import SagaSheet


class SagaDoor(kit.DoorObject, SagaCreature):
    marked_fields: ClassVar = {"track": "weakened", "destroyed": "destroyed"}


@lru_cache(maxsize=64)
def _build_sheet(options: SagaOptions) -> SagaSheet:
    numbers = {"hp": options.door_hp, "dr": options.door_dr, "threshold": options.door_threshold}
    return SagaSheet.model_validate({"id": "door", "object": True, **numbers})


def find_target(
    scene: Scene, attacker: SagaCreature, at: Square, target: Square | str
) -> SagaCreature | None:
    """Return the closed door that `target` names, for an attack from `at`.

    A square names a door only if no creature but `attacker` stands on it.
    """
    occupants = () if isinstance(target, str) else scene.within([target])
    if any(occupant is not attacker for occupant in occupants):
        return None
    door = kit.find_door(scene, attacker, target)
    return door and SagaDoor(scene, attacker, at, door, _build_sheet(scene.options))
