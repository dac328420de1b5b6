"""The receiver of the results that rules report to a scene."""

from fracas.engine.model.state import Creature


class Listener:
    """Receives the results that odds and simulation count. This class ignores them."""

    def attacked(self, target: Creature) -> None:
        """Report an attack on `target`, whatever its outcome."""

    def hit(self, target: Creature) -> None:
        """Report a hit on `target`, after any reaction."""

    def hurt(self, target: Creature, amount: int, source: Creature | None) -> None:
        """Report damage after all reductions, not capped by the hit points of `target`."""

    def tally(self, target: Creature, name: str, amount: int) -> None:
        """Add to a ruleset's counter, such as life points lost. Odds gives its distribution."""
