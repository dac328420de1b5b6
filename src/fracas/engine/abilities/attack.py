"""The description of an attack that predicates and formulas read."""

from typing import Any, NamedTuple

from fracas.engine.model.records import build_record, optimize_replace
from fracas.engine.model.state import Creature, Grant


@optimize_replace
class Attack(NamedTuple):
    """An attack as predicates read it. It may have several `kinds`: ranged and thrown.

    The two creatures are of the ruleset's own class. Damage with no attacker, such as a hazard's,
    has no kinds, and its victim is both `attacker` and `target`.
    """

    attacker: Any
    target: Any
    kinds: tuple[str, ...]
    weapon: str = ""
    traits: tuple[str, ...] = ()
    opportunity: bool = False
    #: The other facts so far, by name: its mode, its range band, the degrees of success.
    facts: frozendict[str, Any] = frozendict()
    #: Once it is declared: the modifiers that last for this attack, each with its bearer's id.
    grants: tuple[tuple[str, Grant], ...] | None = None

    def get_fact(self, name: str) -> Any:
        return self.facts.get(name)

    def knowing(self, **facts: Any) -> Attack:
        """Return a copy with `facts` added. A fact whose value is None is removed."""
        attacker, target, kinds, weapon, traits, opportunity, old_facts, grants = self
        merged = {**old_facts, **facts}
        for name in facts:
            if facts[name] is None:
                del merged[name]
        values = attacker, target, kinds, weapon, traits, opportunity, frozendict(merged), grants
        return build_record(Attack, values)

    def find_opponent(self, creature: Creature) -> Any:
        """Return the other creature in the attack, or None if `creature` rolls alone."""
        if self.attacker is self.target and not self.kinds:
            return None
        return self.target if creature is self.attacker else self.attacker


def build_fact_carrier(creature: Creature) -> Attack:
    """Return an `Attack` with no kinds, to carry the facts of a test or other roll."""
    return Attack(creature, creature, ())
