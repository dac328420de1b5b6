"""What a creature can run out of: ammunition, limited uses and pools."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from fracas.engine.abilities.evaluation import get_pool_level
from fracas.engine.abilities.uses import list_remaining_uses
from fracas.engine.choices.forms import iter_forms
from fracas.engine.model.counts import count_of
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene

SupplyKind = Literal["ammunition", "uses", "pool"]


class Supply(NamedTuple):
    """A creature's amount of one supply at the start of a fight, and its mean at the end."""

    kind: SupplyKind
    start: int
    mean_left: float

    def to_data(self) -> dict[str, Any]:
        return self._asdict()


class SupplyTracker:
    """Reads one creature's supplies, in any later state of the fight."""

    def __init__(self, scene: AnyScene, creature: Creature) -> None:
        costs = (form.cost() for form in iter_forms(scene, creature))
        #: The weapons, powers and maneuvers that have only so many uses a fight.
        self._limits = {cost.use: cost.uses for cost in costs if cost.uses is not None}
        self._has_abilities = bool(list_remaining_uses(scene, creature))
        self.start = {
            (kind, name): amount for kind, name, amount in self.iter_supplies(scene, creature)
        }

    def iter_supplies(
        self, scene: AnyScene, creature: Creature
    ) -> Iterator[tuple[SupplyKind, str, int]]:
        for name, shots in scene.ruleset.ammunition(creature).items():
            yield "ammunition", name, shots
        uses = {name: limit - count_of(creature.used, name) for name, limit in self._limits.items()}
        if self._has_abilities:
            uses |= list_remaining_uses(scene, creature)
        for name, remaining in uses.items():
            yield "uses", name, max(0, remaining)
        for name in creature.sheet_index.pools:
            yield "pool", name, get_pool_level(creature, name)
