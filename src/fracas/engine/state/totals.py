"""A listener that sums a scene's results."""

from collections import defaultdict

from fracas.engine.events.listener import Listener
from fracas.engine.model.state import Creature


class Totals(Listener):
    """The attack count, and hits, damage and the ruleset's tallies by creature id."""

    def __init__(self) -> None:
        self.attacks = 0
        self.was_hit: set[str] = set()
        self.dealt: dict[str, int] = defaultdict(int)
        self.taken: dict[str, int] = defaultdict(int)
        self.tallies: dict[tuple[str, str], int] = defaultdict(int)

    def attacked(self, target: Creature) -> None:
        self.attacks += 1

    def hit(self, target: Creature) -> None:
        self.was_hit.add(target.id)

    def hurt(self, target: Creature, amount: int, source: Creature | None) -> None:
        self.taken[target.id] += amount
        if source is not None:
            self.dealt[source.id] += amount

    def tally(self, target: Creature, name: str, amount: int) -> None:
        self.tallies[target.id, name] += amount
