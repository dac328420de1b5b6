"""What predicates and formulas can read in each context, so that loading can refuse the rest.

A set of facts holds the names that an `Attack` has facts for, such as `mode` or `margin`, and
these, which describe the context itself:

- `attack`: an attack is under way, with a kind, a weapon and traits;
- `opportunity`: it may be an attack of opportunity;
- `other`: there is another creature;
- `attacker`, `defender`: the end of the attack at which a modifier's bearer may be.
"""

from collections.abc import Mapping
from typing import ClassVar

from fracas.engine.model.effect_definitions import EffectDefinition

type Facts = frozenset[str]

NO_FACTS: Facts = frozenset()
ATTACKER, DEFENDER = frozenset({"attacker"}), frozenset({"defender"})
#: What every attack has. A number that is read for a weapon, with no target, has only `attack`.
ANY_ATTACK = frozenset({"attack", "other"})
#: What damage has, whether it comes from an attack or from an effect.
ANY_DAMAGE = frozenset({"damage", "damage_type"})
_ANY_ROLL = frozenset({"test", "failed", "total"})
_WITHOUT_ATTACK = ("down", "fight-start", "turn-start", "turn-end")
_BEFORE_HIT = ("attack", "attacked", "miss", "missed")
_AFTER_DAMAGE = ("damaging", "hit", "critical", "wound")
_AFTER_ANY_DAMAGE = ("being-damaged", "wounded", "fell")


class FactSupply:
    """A ruleset's `Terms.fact_supply`. A subclass sets the class attributes.

    A method returns None for a context that is not declared, in which any fact is accepted.
    """

    #: The facts of an attack as it is declared, and those that its roll adds when it hits.
    declared: ClassVar[Facts] = ANY_ATTACK
    result: ClassVar[Facts] = NO_FACTS
    #: The facts of a test that only the test's `success` and `failure` read.
    test_result: ClassVar[Facts] = frozenset({"margin"})
    #: The facts of a roll that is no attack's, besides `test`.
    test: ClassVar[Facts] = NO_FACTS
    #: The facts that are first known as damage is dealt.
    damage: ClassVar[Facts] = frozenset({"damage"})
    #: The values of `damage_type` that the game names. An effect may have any other.
    damage_types: ClassVar[tuple[str, ...]] = ()
    #: The facts of each bonus target that is no test.
    targets: ClassVar[Mapping[str, Facts]] = {}
    #: The facts of each of the ruleset's own moments, and of any that overrides the default.
    moments: ClassVar[Mapping[str, Facts]] = {}
    #: The bonus targets that the rules pass to `denied`, each with the facts that it has there.
    deniable: ClassVar[Mapping[str, Facts]] = {}
    #: Those of `deniable` that are no number, so that nothing else can change them.
    deny_only: ClassVar[tuple[str, ...]] = ()

    @property
    def hit_facts(self) -> Facts:
        return self.declared | self.result

    def get_moment_facts(self, moment: str) -> Facts | None:
        """Return what a trigger on `moment` can read."""
        if moment in self.moments:
            return self.moments[moment]
        by_stage = {
            _WITHOUT_ATTACK: NO_FACTS,
            _BEFORE_HIT: self.declared,
            ("roll",): self.declared | self.test | _ANY_ROLL,
            ("being-hit",): self.hit_facts,
            _AFTER_DAMAGE: self.hit_facts | self.damage,
            _AFTER_ANY_DAMAGE: self.hit_facts | self.damage | ANY_DAMAGE,
        }
        return next((facts for moments, facts in by_stage.items() if moment in moments), None)

    def get_target_facts(self, target: str) -> Facts | None:
        """Return what a modifier to `target`, which is no test, can read."""
        if target == "damage-taken":
            return self.hit_facts | self.damage | ANY_DAMAGE | DEFENDER
        return self.targets.get(target)

    def get_scaling_facts(self) -> Facts:
        """Return what `times`, `least` and `most` on `damage` can read. `incoming` applies them."""
        return self.hit_facts | ATTACKER | (self.damage - {"damage"})

    def get_test_facts(self) -> Facts:
        """Return what a modifier to a test can read. An effect may call for one at any moment."""
        facts = self.hit_facts | self.damage | self.test | ANY_DAMAGE | ATTACKER | DEFENDER
        return facts.union({"test"}, *self.moments.values())

    def get_opt_in_facts(self) -> Facts:
        """Return what the `when` of an opt-in can read."""
        return self.declared - {"opportunity"}

    def get_effect_facts(self, source: object, effect: EffectDefinition) -> Facts:
        """Return what `effect` can read, one of the `effects` of `source`, such as a weapon."""
        return self.hit_facts
